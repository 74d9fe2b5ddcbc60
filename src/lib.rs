//! Behaviour trees for games.
#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

// In the order that data flows. A module imports only from those above it.
mod limits;
mod status;

mod error;

mod value;

mod expr;

mod outline;

mod xml;

mod library;

mod leaf;

mod bind;

mod program;

mod compile;
mod engine;
mod lint;

mod agent;

mod tree;

mod crowd;
mod save;

mod mock;

mod stored;

mod profile;
mod trace;

mod check;
mod render;

#[cfg(doctest)]
#[doc = include_str!("../docs/xml.md")]
mod xml_page {}

pub use agent::{Agent, AsKey, Event, Key, Observer, Squad};
pub use bind::Element;
pub use crowd::{AgentId, Batch, Crowd, Member};
pub use error::{Diagnostic, Error};
pub use leaf::{Children, In, InOut, Leaf, Out, Port, PortMut, Step, Tick, Turn};
pub use library::Library;
pub use mock::{Mock, MockScript, Mocked, Mocks};
pub use outline::{Kind, Node, Palette};
pub use profile::{Change, Comparison, NodeUsage, Profile, SavedProfile, Verdict};
pub use program::{Fault, NodeRef};
pub use render::HtmlReport;
pub use save::{Save, SaveTypes};
pub use status::Status;
pub use trace::{Explanation, Trace};
pub use tree::Tree;
pub use value::{Storable, ValueError, parse_duration};

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
mod embedding {}

#[cfg(doctest)]
#[doc = include_str!("../docs/testing.md")]
mod testing {}
