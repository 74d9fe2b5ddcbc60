//! Which node of an edited tree is which node of the old one.
//!
//! A node is known by its kind, its name and its parent. Siblings that share those are told apart by
//! what they contain and by their neighbours, so their numbers may shift.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use super::mark::{Mark, MarkId};
use super::siblings::pair;
use crate::base::index::{Id, Table};
use crate::run::nodes::{NodeId, NodeTable};

/// Where the marks are in a new tree. No two have the same node, and a mark's node is of its kind.
pub(super) struct Matches<'a> {
    pub places: Cow<'a, Places>,
    pub moves: Cow<'a, Moves>,
}

/// The marks that still have the same ancestors. Which other nodes are marked has no bearing on these.
#[derive(Clone)]
pub(super) struct Places {
    children: Table<MarkId, Vec<MarkId>>,
    in_place: Table<MarkId, Option<NodeId>>,
    /// Whether a node in place has other attributes now. It is only known if its children are marked.
    is_edited: Table<MarkId, bool>,
}

/// The marks that the edit gave other ancestors.
pub(super) type Moves = BTreeMap<MarkId, NodeId>;

impl Matches<'_> {
    pub fn new(marks: Vec<Mark>, tree: &NodeTable) -> Matches<'static> {
        let marks = &marks.into_iter().map(|mark| mark.spelled_for(tree)).collect::<Vec<_>>();
        let children = children_of(marks);
        let mut search = Search::from_root(marks, &children, tree);
        let in_place = search.found.clone();
        if in_place.contains(&None) {
            search.find_moved();
        }
        let moved = search.found.entries().filter(|&(mark, _)| in_place[mark].is_none());
        let moves = moved.filter_map(|(mark, node)| Some((mark, (*node)?))).collect();
        let places = Places::assemble(marks, tree, children, in_place);
        Matches { places: Cow::Owned(places), moves: Cow::Owned(moves) }
    }

    /// A mark's node, if it still has the same ancestors.
    pub fn in_place(&self, mark: MarkId) -> Option<NodeId> {
        self.places.of(mark)
    }

    /// A mark's node, wherever it is now.
    pub fn anywhere(&self, mark: MarkId) -> Option<NodeId> {
        self.in_place(mark).or_else(|| self.moves.get(&mark).copied())
    }

    /// A key's owner in the new tree, where `Some(None)` is the main tree. `None` if the edit removed it.
    pub fn owner(&self, old: Option<MarkId>) -> Option<Option<NodeId>> {
        old.map_or(Some(None), |mark| self.anywhere(mark).map(Some))
    }

    pub fn children(&self, mark: MarkId) -> &[MarkId] {
        &self.places.children[mark]
    }

    /// Whether the attributes of a node above a running one have changed.
    pub fn is_edited(&self, mark: MarkId) -> bool {
        self.places.is_edited[mark]
    }

    /// The same matches for marks that have other numbers, below `count`.
    pub fn renumbered(&self, count: usize, number: impl Fn(MarkId) -> MarkId) -> Matches<'static> {
        let in_place: Table<MarkId, _> = vec![None; count].into();
        let mut places = Places {
            children: in_place.alongside(Vec::new()),
            is_edited: in_place.alongside(false),
            in_place,
        };
        for mark in self.places.in_place.ids() {
            places.children[number(mark)] = self.children(mark).iter().map(|&child| number(child)).collect();
            places.in_place[number(mark)] = self.in_place(mark);
            places.is_edited[number(mark)] = self.is_edited(mark);
        }
        let moves = self.moves.iter().map(|(&mark, &node)| (number(mark), node)).collect();
        Matches { places: Cow::Owned(places), moves: Cow::Owned(moves) }
    }
}

impl Places {
    /// The marks are [spelled for](Mark::spelled_for) `tree`.
    pub fn new(marks: &[Mark], tree: &NodeTable) -> Places {
        let children = children_of(marks);
        let in_place = Search::from_root(marks, &children, tree).found;
        Places::assemble(marks, tree, children, in_place)
    }

    fn assemble(
        marks: &[Mark],
        tree: &NodeTable,
        children: Table<MarkId, Vec<MarkId>>,
        in_place: Table<MarkId, Option<NodeId>>,
    ) -> Places {
        let exact = |mark: &MarkId| marks[mark.index()].digest.exact;
        let is_edited = |(mark, node): (MarkId, &Option<NodeId>)| {
            node.is_some_and(|node| {
                tree.node(node).digest_over(children[mark].iter().map(exact)) != exact(&mark)
            })
        };
        Places { is_edited: in_place.entries().map(is_edited).collect(), children, in_place }
    }

    pub fn of(&self, mark: MarkId) -> Option<NodeId> {
        *self.in_place.get(mark)?
    }

    /// For each mark, whether any search could find it under another parent.
    pub fn may_have_moved(&self, marks: &[Mark], tree: &NodeTable) -> Table<MarkId, bool> {
        let mut is_free = tree.alongside(true);
        self.in_place.iter().flatten().for_each(|&node| is_free[node] = false);
        let free: Vec<Mark> = tree
            .iter()
            .filter(|node| is_free[node.id])
            .map(|node| Mark::of(node, None).spelled_for(tree))
            .collect();
        let free_clues: HashSet<_> = free.iter().flat_map(clues).collect();
        let mut may_have_moved = self.in_place.alongside(false);
        for (id, mark) in self.in_place.ids().zip(marks).filter(|&(id, _)| self.of(id).is_none()) {
            may_have_moved[id] = mark.parent.is_some_and(|parent| may_have_moved[parent])
                || clues(mark).any(|clue| free_clues.contains(&clue));
        }
        may_have_moved
    }
}

fn children_of(marks: &[Mark]) -> Table<MarkId, Vec<MarkId>> {
    let mut children: Table<MarkId, Vec<MarkId>> = vec![Vec::new(); marks.len()].into();
    for (id, mark) in children.ids().zip(marks) {
        if let Some(parent) = mark.parent.filter(|&parent| parent < id) {
            children[parent].push(id);
        }
    }
    children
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

impl<'a> Search<'a> {
    /// Finds the marks that are in place.
    fn from_root(marks: &'a [Mark], children: &'a Table<MarkId, Vec<MarkId>>, tree: &'a NodeTable) -> Self {
        let found = children.alongside(None);
        let mut search = Search { marks, children, tree, is_taken: tree.alongside(false), found };
        if marks.first().is_some_and(|root| root.label() == search.describe(NodeId::ROOT).label()) {
            search.settle(MarkId::new(0), NodeId::ROOT);
        }
        search
    }

    fn describe(&self, node: NodeId) -> Mark {
        Mark::of(self.tree.node(node), None).spelled_for(self.tree)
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
