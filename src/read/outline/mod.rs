//! Trees as they were written, before sub-trees are expanded and leaves are bound.

mod document;
mod edits;
mod node;
mod palette;

pub(crate) use document::{
    Attribute, Body, Definition, Dialect, Document, Include, Item, among_entries, key_reference, text_in,
};

pub(crate) use edits::written_attribute;
pub use node::Node;
pub use palette::Palette;
pub(crate) use palette::{Constant, Detail, Incidental, Model, PortModel, Role, Supplies, TypeModel};
