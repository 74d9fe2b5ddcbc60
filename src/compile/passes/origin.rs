//! The files that a tree was compiled from. Messages need them, and a running agent does not.

use std::sync::Arc;

use crate::base::error::{Diagnostic, Source};
use crate::base::index::Table;
use crate::read::library::Context;
use crate::read::outline::{Document, Item};
use crate::run::nodes::{NodeId, NodeRef};

/// A node as it is written. Every use of a sub-tree has the same ones.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ItemRef {
    pub document: u32,
    pub item: u32,
}

pub(crate) struct Origin {
    pub documents: Vec<Arc<Document>>,
    pub context: Arc<Context>,
    pub items: Table<NodeId, ItemRef>,
    /// Those of compiling. Lints are worked out on demand.
    pub warnings: Vec<(ItemRef, Diagnostic)>,
    /// Those about a `<Key>`, each with its file.
    pub key_warnings: Vec<(Arc<Source>, Diagnostic)>,
}

impl Origin {
    pub fn document(&self, node: NodeRef<'_>) -> &Document {
        &self.documents[self.items[node.id].document as usize]
    }

    pub fn item(&self, node: NodeRef<'_>) -> &Item {
        &self.document(node).items[self.items[node.id].item as usize]
    }
}
