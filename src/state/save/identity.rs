//! Which node of an edited tree is which node of the old one.
//!
//! A node is known by its kind, its name and its parent. Siblings that share those are told apart by
//! what they contain and by their neighbours, so their numbers may shift.

use std::collections::{HashMap, VecDeque};

use serde::{Deserialize, Serialize};

use crate::run::program::{NodeRef, Print, Shape, kind_of};

/// Beyond this many pairs of edited twins, they are paired in order instead of by likeness.
const COMPARED_PAIRS: usize = 4096;

/// A node of the old tree. Marks come parents first, and a node has all of its children or none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Mark {
    /// An index among the marks, as is every reference to a node in a snapshot.
    pub parent: Option<u32>,
    pub kind: String,
    pub name: String,
    pub print: Print,
}

/// Describes as much of a tree as it takes to find some of its nodes again.
pub(super) struct Marker<'a> {
    shape: &'a Shape,
    pub marks: Vec<Mark>,
    /// For each mark, its node.
    pub nodes: Vec<u32>,
    indices: HashMap<u32, u32>,
}

impl<'a> Marker<'a> {
    pub fn new(shape: &'a Shape) -> Self {
        let (marks, nodes, indices) = Default::default();
        let mut marker = Marker { shape, marks, nodes, indices };
        marker.add(shape.node(0), None);
        marker
    }

    /// The index of a node's mark. Its ancestors, and its and their siblings, are marked with it.
    pub fn mark(&mut self, node: u32) -> u32 {
        if !self.indices.contains_key(&node) {
            let parent = self.shape.nodes[node as usize].parent;
            let mark = self.mark(parent);
            self.shape.node(parent).children().for_each(|child| self.add(child, Some(mark)));
        }
        self.indices[&node]
    }

    fn add(&mut self, node: NodeRef<'_>, parent: Option<u32>) {
        self.indices.insert(node.index, self.marks.len() as u32);
        self.nodes.push(node.index);
        self.marks.push(describe(node, parent));
    }
}

fn describe(node: NodeRef<'_>, parent: Option<u32>) -> Mark {
    let name = node.name().unwrap_or("").to_owned();
    Mark { parent, kind: kind_of(node), name, print: node.shape.prints()[node.index()].clone() }
}

impl Mark {
    pub fn name_or_tag(&self) -> &str {
        let tag = self.kind.split_once(' ').map_or(&*self.kind, |(_, tag)| tag);
        if self.name.is_empty() { tag } else { &self.name }
    }

    fn label(&self) -> (&str, &str) {
        (&self.kind, &self.name)
    }

    fn content(&self) -> ((&str, &str), u64) {
        (self.label(), self.print.exact)
    }
}

/// Where the marks are in a new tree. No two have the same node, and a mark's node is of its kind.
pub(super) struct Matches<'a> {
    marks: &'a [Mark],
    children: Vec<Vec<u32>>,
    shape: &'a Shape,
    is_taken: Vec<bool>,
    found: Vec<Option<u32>>,
    /// As `found`, without the nodes that the edit moved to another parent.
    in_place: Vec<Option<u32>>,
}

impl<'a> Matches<'a> {
    pub fn new(marks: &'a [Mark], shape: &'a Shape) -> Self {
        let mut children = vec![Vec::new(); marks.len()];
        for (index, mark) in marks.iter().enumerate() {
            if let Some(parent) = mark.parent.filter(|&parent| (parent as usize) < index) {
                children[parent as usize].push(index as u32);
            }
        }
        let (is_taken, found) = (vec![false; shape.nodes.len()], vec![None; marks.len()]);
        let mut matches = Matches { marks, children, shape, is_taken, found, in_place: Vec::new() };
        if marks.first().is_some_and(|root| root.label() == matches.describe(0).label()) {
            matches.settle(0, 0);
        }
        matches.in_place = matches.found.clone();
        if matches.found.contains(&None) {
            matches.find_moved();
        }
        matches
    }

    /// A mark's node, if it still has the same ancestors.
    pub fn in_place(&self, mark: u32) -> Option<u32> {
        *self.in_place.get(mark as usize)?
    }

    /// A mark's node, wherever it is now.
    pub fn anywhere(&self, mark: u32) -> Option<u32> {
        *self.found.get(mark as usize)?
    }

    pub fn children(&self, mark: u32) -> &[u32] {
        &self.children[mark as usize]
    }

    fn describe(&self, node: u32) -> Mark {
        describe(self.shape.node(node), None)
    }

    /// Records a match, and matches the children.
    fn settle(&mut self, mark: u32, node: u32) {
        (self.found[mark as usize], self.is_taken[node as usize]) = (Some(node), true);
        let old = self.children(mark).to_vec();
        if old.is_empty() {
            // What lies below had no state, and must not inherit that of a deleted twin.
            return self.is_taken[node as usize..self.shape.nodes[node as usize].end as usize].fill(true);
        }
        let children = self.shape.node(node).children().map(|child| child.index);
        let new: Vec<u32> = children.filter(|&child| !self.is_taken[child as usize]).collect();
        let described: Vec<Mark> = new.iter().map(|&child| self.describe(child)).collect();
        let marks = self.marks;
        let siblings: Vec<&Mark> = old.iter().map(|&child| &marks[child as usize]).collect();
        for (child, partner) in old.into_iter().zip(pair(&siblings, &described.iter().collect::<Vec<_>>())) {
            if let Some(partner) = partner {
                self.settle(child, new[partner]);
            }
        }
    }

    /// A node that has another parent is found if it is unchanged, or has a name.
    fn find_moved(&mut self) {
        let free = (0..self.shape.nodes.len() as u32).filter(|&node| !self.is_taken[node as usize]);
        let free: Vec<(u32, Mark)> = free.map(|node| (node, self.describe(node))).collect();
        let clues = |mark: &Mark| [Some(mark.print.exact), None].into_iter().take(1 + mark.name.len());
        let mut candidates: HashMap<_, VecDeque<u32>> = HashMap::new();
        for (node, mark) in &free {
            clues(mark).for_each(|clue| candidates.entry((mark.label(), clue)).or_default().push_back(*node));
        }
        for (index, mark) in self.marks.iter().enumerate() {
            for clue in clues(mark) {
                while self.found[index].is_none()
                    && let Some(node) =
                        candidates.get_mut(&(mark.label(), clue)).and_then(VecDeque::pop_front)
                {
                    if !self.is_taken[node as usize] {
                        self.settle(index as u32, node);
                    }
                }
            }
        }
    }
}

/// For each old sibling, its position among the new ones. The surest evidence is used first.
fn pair(old: &[&Mark], new: &[&Mark]) -> Vec<Option<usize>> {
    let mut pairs = Pairs { partners: vec![None; old.len()], is_taken: vec![false; new.len()] };
    let is_same = |&(from, to): &(usize, usize)| old[from].content() == new[to].content();
    let start = (0..old.len()).zip(0..new.len()).take_while(is_same);
    let end = (0..old.len()).rev().zip((0..new.len()).rev()).take_while(is_same);
    start.chain(end).for_each(|(from, to)| pairs.join(from, to));

    for neighbours in [&[-1, 1][..], &[-1], &[1], &[]] {
        let setting = |siblings: &[&Mark], at: usize| -> Vec<Option<u64>> {
            let print = |&step| Some(siblings.get(at.checked_add_signed(step)?)?.print.exact);
            neighbours.iter().map(print).collect()
        };
        let groups = pairs.groups(
            |from| (old[from].content(), setting(old, from)),
            |to| (new[to].content(), setting(new, to)),
        );
        groups
            .into_iter()
            .flat_map(|(from, to)| from.into_iter().zip(to))
            .for_each(|(a, b)| pairs.join(a, b));
    }

    for (from, to) in pairs.groups(|from| old[from].label(), |to| new[to].label()) {
        let mut candidates: Vec<(usize, usize)> = match from.len().saturating_mul(to.len()) {
            0..=COMPARED_PAIRS => from.iter().flat_map(|&a| to.iter().map(move |&b| (a, b))).collect(),
            _ => from.into_iter().zip(to).collect(),
        };
        candidates.sort_by_cached_key(|&(a, b)| old[a].print.distance(&new[b].print));
        candidates.into_iter().for_each(|(from, to)| pairs.join(from, to));
    }
    pairs.partners
}

struct Pairs {
    partners: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Pairs {
    /// Does nothing if either already has a partner.
    fn join(&mut self, from: usize, to: usize) {
        if self.partners[from].is_none() && !self.is_taken[to] {
            (self.partners[from], self.is_taken[to]) = (Some(to), true);
        }
    }

    /// The old and new siblings that are still single, by key. The groups do not overlap, so their order is moot.
    fn groups<K: Eq + std::hash::Hash>(
        &self,
        old: impl Fn(usize) -> K,
        new: impl Fn(usize) -> K,
    ) -> Vec<(Vec<usize>, Vec<usize>)> {
        let mut groups: HashMap<K, (Vec<usize>, Vec<usize>)> = HashMap::new();
        for from in (0..self.partners.len()).filter(|&from| self.partners[from].is_none()) {
            groups.entry(old(from)).or_default().0.push(from);
        }
        for to in (0..self.is_taken.len()).filter(|&to| !self.is_taken[to]) {
            groups.entry(new(to)).or_default().1.push(to);
        }
        groups.into_values().collect()
    }
}
