//! Behaviour trees for games: designers write XML, leaves are the game's own enum, and a test can
//! say how much each node is used.
//!
//! ```
//! use std::time::Duration;
//! use tickwood::{Leaf, Profile, Status, Tick, Tree};
//!
//! #[derive(serde::Deserialize)]
//! enum Sheep { IsHungry, Graze, Doze }
//!
//! impl Leaf<u32> for Sheep {
//!     fn tick(&self, belly: &mut u32, _: &mut Tick) -> Status {
//!         match self {
//!             Sheep::IsHungry => return (*belly == 0).into(),
//!             Sheep::Graze => *belly += 3,
//!             Sheep::Doze => *belly -= 1,
//!         }
//!         Status::Success
//!     }
//! }
//!
//! let tree = Tree::<Sheep>::from_xml(
//!     "<BehaviorTree><Selector><When><IsHungry/><Graze/></When><Doze/></Selector></BehaviorTree>",
//! )?;
//! let (mut sheep, mut belly, mut profile) = (tree.spawn(7), 0, Profile::new(&tree));
//! for _ in 0..100 {
//!     sheep.tick_with(&mut belly, Duration::from_millis(16), &mut profile);
//! }
//! profile.assert_usage("Graze", 20.0..=30.0);
//! # Ok::<(), tickwood::Error>(())
//! ```
//!
//! Its goals, in order: a run is deterministic and never panics; a mistake in a file is found at load
//! and explained; a tick costs little more than hand-written code; what a game does not use is free.
//!
//! A first game needs six types: [`Leaf`], [`Tick`] and [`Status`] to write leaves, [`Tree`] to load a tree,
//! [`Agent`] to run it, and [`Profile`] to test it. The rest can wait until you want it:
//!
//! | To | Use |
//! |---|---|
//! | Write leaves | [`Leaf`], [`Tick`], the ports [`In`], [`InKey`], [`Out`] and [`InOut`], [`leaf_groups!`] |
//! | Load trees | [`Tree`]; [`Library`] for several files; [`Node`] to build one in Rust |
//! | Run them | [`Agent`], or a [`Crowd`] of them |
//! | Save them | [`Save`] |
//! | Use your own types in trees and saves | [`Types`] |
//! | Test them | [`Profile`], [`Mocks`], [`Trace`] |
//! | Watch them think, in a browser | `Debugger` and `Watch`, with the `debugger` feature |
//! | Write composites | [`Children`] |
//! | Feed an editor | [`Palette`], [`SyntaxTree`] |
//!
//! The manual is in the package's `docs` folder, and [`Kind`] lists the built-in nodes.
#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations, clippy::missing_errors_doc)]

// A folder imports only from those above it, and `run` only from `base`.
mod base;

mod read;

mod run;

mod compile;

mod state;

mod tools;

pub use base::declaration::KeyDeclaration;
pub use base::error::{Diagnostic, Edit, Error, display_path};
pub use base::kind::Kind;
pub use base::output::OutputFile;
pub use base::status::Status;
pub use base::value::{SaveTypes, Storable, Types, parse_duration};
pub use compile::bind::Element;
pub use compile::tree::Tree;
pub use read::library::Library;
pub use read::outline::{Node, Palette};
pub use read::syntax::{SyntaxKind, SyntaxNode, SyntaxTree};
pub use run::agent::{Agent, AsKey, Event, Key, KeyView, Observer, Squad, Wakefulness};
pub use run::crowd::{AgentId, Batch, Crowd, Member};
pub use run::leaf::{Children, In, InKey, InOut, Leaf, Out, Port, PortMut, Step, Tick, Turn};
pub use run::nodes::NodeRef;
pub use run::program::Fault;
pub use state::save::{CrowdSave, Save};
#[cfg(feature = "debugger")]
pub use tools::debugger::{Debugger, Watch};
pub use tools::mock::{Mock, Mocked, Mocks};
pub use tools::profile::{Change, Comparison, NodeUsage, Profile, SavedProfile, Tolerance, Verdict};
pub use tools::render::HtmlReport;
pub use tools::trace::{Explanation, Trace};

/// What the command's language server needs of the insides. It is no part of the API, and may change.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod editor {
    pub use crate::tools::editor::{
        NodeHelp, PortHelp, TypeHelp, Vocabulary, add_unsaved, profiled_id, wiring,
    };
}

/// The manual's Rust blocks run as doctests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    mod readme {}
    #[doc = include_str!("../docs/convert.md")]
    mod convert {}
    #[cfg(feature = "debugger")]
    #[doc = include_str!("../docs/debugger.md")]
    mod debugger {}
    #[doc = include_str!("../docs/embedding.md")]
    mod embedding {}
    #[doc = include_str!("../docs/nodes.md")]
    mod nodes {}
    #[doc = include_str!("../docs/sleep.md")]
    mod sleep {}
    #[doc = include_str!("../docs/palettes.md")]
    mod palettes {}
    #[doc = include_str!("../docs/smart-objects.md")]
    mod smart_objects {}
    #[doc = include_str!("../docs/testing.md")]
    mod testing {}
    #[doc = include_str!("../docs/tuning.md")]
    mod tuning {}
    #[doc = include_str!("../docs/types.md")]
    mod types {}
    #[doc = include_str!("../docs/xml.md")]
    mod xml {}
}
