//! From an element to one of the game's leaves.

mod attribute;
mod catalog;
mod element;
mod palette;
mod probe;
mod variant;

pub(crate) use catalog::Catalog;
pub use element::Element;
pub(crate) use element::{Wiring, is_editors_attribute, unknown_node};
