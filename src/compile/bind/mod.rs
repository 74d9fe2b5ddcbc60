//! From an element to one of the game's leaves.

mod attempt;
mod attribute;
mod catalog;
mod defaults;
mod element;
mod modelled;
mod palette;
mod probe;
mod variant;

pub(crate) use attribute::KeyType;
pub(crate) use catalog::Catalog;
pub use element::Element;
pub(crate) use element::{Wiring, is_editors_attribute, unknown_node};
pub(crate) use modelled::judge;
