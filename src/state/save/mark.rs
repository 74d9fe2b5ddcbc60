//! How a snapshot describes the nodes of its tree, so that they can be found in an edited one.

use std::collections::HashMap;

use crate::base::index::{Table, id};
use crate::run::nodes::{Digest, NodeId, NodeRef, NodeTable};

id! {
    /// A node of the old tree, as a snapshot refers to it. One from a save may point nowhere.
    pub(super) struct MarkId;
}

/// A node of the old tree. Marks come parents first, and a node has all of its children or none.
pub(super) struct Mark {
    pub parent: Option<MarkId>,
    pub kind: String,
    pub name: String,
    pub digest: Digest,
}

impl Mark {
    pub fn of(node: NodeRef<'_>, parent: Option<MarkId>) -> Mark {
        let name = node.name().unwrap_or("").to_owned();
        Mark { parent, kind: node.stored_kind(), name, digest: node.digest().clone() }
    }

    /// Spells a leaf that has aliases in `tree` in one way, so that a file may change from one to another.
    pub fn spelled_for(mut self, tree: &NodeTable) -> Mark {
        if let Some((word @ ("leaf" | "composite"), tag)) = self.kind.split_once(' ')
            && let Some(main_name) = tree.main_name(tag)
        {
            self.kind = format!("{word} {main_name}");
        }
        self
    }

    pub fn label(&self) -> (&str, &str) {
        (&self.kind, &self.name)
    }

    pub fn content(&self) -> ((&str, &str), u64) {
        (self.label(), self.digest.exact)
    }
}

/// Describes as much of a tree as it takes to find some of its nodes again.
pub(super) struct Marker<'a> {
    tree: &'a NodeTable,
    pub marks: Vec<Mark>,
    pub nodes: Table<MarkId, NodeId>,
    marked: HashMap<NodeId, MarkId>,
}

impl<'a> Marker<'a> {
    pub fn new(tree: &'a NodeTable) -> Self {
        let mut marker = Marker { tree, marks: Vec::new(), nodes: Table::default(), marked: HashMap::new() };
        marker.add(NodeId::ROOT, None);
        marker
    }

    /// A node's mark. Its ancestors, and its and their siblings, are marked with it.
    pub fn mark(&mut self, node: NodeId) -> MarkId {
        if !self.marked.contains_key(&node)
            && let Some(parent) = self.tree.node(node).parent_id()
        {
            let parents_mark = self.mark(parent);
            for child in self.tree.children(parent) {
                self.add(child, Some(parents_mark));
            }
        }
        self.marked[&node]
    }

    fn add(&mut self, node: NodeId, parent: Option<MarkId>) {
        self.marked.insert(node, self.nodes.push(node));
        self.marks.push(Mark::of(self.tree.node(node), parent));
    }
}
