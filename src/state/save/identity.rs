//! Which node of an edited tree is which node of the old one.
//!
//! A node is known by its kind, its name and its parent. Siblings that share those are told apart by
//! what they contain and by their neighbours, so their numbers may shift.

use std::collections::{HashMap, VecDeque};

use super::mark::{Mark, MarkId};
use super::siblings::pair;
use crate::base::index::{Id, Table};
use crate::run::nodes::{NodeId, NodeTable};

/// Where the marks are in a new tree. No two have the same node, and a mark's node is of its kind.
pub(super) struct Matches {
    children: Table<MarkId, Vec<MarkId>>,
    found: Table<MarkId, Option<NodeId>>,
    /// As `found`, without the nodes that the edit moved to another parent.
    in_place: Table<MarkId, Option<NodeId>>,
}

impl Matches {
    pub fn new(marks: &[Mark], tree: &NodeTable) -> Matches {
        let mut children: Table<MarkId, Vec<MarkId>> = vec![Vec::new(); marks.len()].into();
        for (id, mark) in children.ids().zip(marks) {
            if let Some(parent) = mark.parent.filter(|&parent| parent < id) {
                children[parent].push(id);
            }
        }
        let found = children.alongside(None);
        let mut search = Search { marks, children: &children, tree, is_taken: tree.alongside(false), found };
        if marks.first().is_some_and(|root| root.label() == search.describe(NodeId::ROOT).label()) {
            search.settle(MarkId::new(0), NodeId::ROOT);
        }
        let in_place = search.found.clone();
        if in_place.contains(&None) {
            search.find_moved();
        }
        let found = search.found;
        Matches { children, found, in_place }
    }

    /// A mark's node, if it still has the same ancestors.
    pub fn in_place(&self, mark: MarkId) -> Option<NodeId> {
        *self.in_place.get(mark)?
    }

    /// A mark's node, wherever it is now.
    pub fn anywhere(&self, mark: MarkId) -> Option<NodeId> {
        *self.found.get(mark)?
    }

    pub fn children(&self, mark: MarkId) -> &[MarkId] {
        &self.children[mark]
    }
}

struct Search<'a> {
    marks: &'a [Mark],
    children: &'a Table<MarkId, Vec<MarkId>>,
    tree: &'a NodeTable,
    is_taken: Table<NodeId, bool>,
    found: Table<MarkId, Option<NodeId>>,
}

/// What a node that has moved is known by: its content and, if it has a name, its label alone.
fn clues(mark: &Mark) -> impl Iterator<Item = ((&str, &str), Option<u64>)> {
    let by_content = (mark.label(), Some(mark.digest.exact));
    let by_name = (!mark.name.is_empty()).then_some((mark.label(), None));
    std::iter::once(by_content).chain(by_name)
}

impl Search<'_> {
    fn describe(&self, node: NodeId) -> Mark {
        Mark::of(self.tree.node(node), None)
    }

    /// Records a match, and matches the children.
    fn settle(&mut self, mark: MarkId, node: NodeId) {
        self.found[mark] = Some(node);
        self.is_taken[node] = true;
        let old = &self.children[mark];
        if old.is_empty() {
            // What lies below had no state, and must not inherit that of a deleted twin.
            return node.up_to(self.tree.node(node).end()).for_each(|below| self.is_taken[below] = true);
        }
        let new: Vec<NodeId> = self.tree.children(node).filter(|&child| !self.is_taken[child]).collect();
        let new_marks: Vec<Mark> = new.iter().map(|&child| self.describe(child)).collect();
        let old_marks: Vec<&Mark> = old.iter().map(|child| &self.marks[child.index()]).collect();
        for (&child, partner) in old.iter().zip(pair(&old_marks, &new_marks.iter().collect::<Vec<_>>())) {
            if let Some(partner) = partner {
                self.settle(child, new[partner]);
            }
        }
    }

    /// A node that has another parent is found if it is unchanged, or has a name.
    fn find_moved(&mut self) {
        let free = self.is_taken.ids().filter(|&node| !self.is_taken[node]);
        let free: Vec<(NodeId, Mark)> = free.map(|node| (node, self.describe(node))).collect();
        let mut candidates: HashMap<_, VecDeque<NodeId>> = HashMap::new();
        for (node, mark) in &free {
            clues(mark).for_each(|clue| candidates.entry(clue).or_default().push_back(*node));
        }
        for (id, mark) in self.found.ids().zip(self.marks) {
            for clue in clues(mark) {
                while self.found[id].is_none()
                    && let Some(node) = candidates.get_mut(&clue).and_then(VecDeque::pop_front)
                {
                    if !self.is_taken[node] {
                        self.settle(id, node);
                    }
                }
            }
        }
    }
}
