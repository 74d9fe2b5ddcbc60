//! Which node of an edited tree is which node of the old one.
//!
//! A path alone misleads: a new unnamed `Sequence` takes the path of the one after it, and a wrapper
//! changes every path below it. So likeness decides first, and the path only where that is ambiguous.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::base::index::{Id, Table};
use crate::run::nodes::{NodeId, NodeRef, NodeTable};

/// What two nodes may have in common, the most telling first.
#[derive(Clone, Copy, Default)]
struct Likeness {
    whole_branch: u64,
    labels_of_branch: u64,
    first_child: u64,
    attributes: u64,
    label: u64,
}

type Clue = fn(&Likeness) -> u64;

const CLUES: [Clue; 5] =
    [|it| it.whole_branch, |it| it.labels_of_branch, |it| it.first_child, |it| it.attributes, |it| it.label];

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

struct Side<'a> {
    tree: &'a NodeTable,
    likeness: Vec<Likeness>,
    partners: Table<NodeId, Option<NodeId>>,
}

impl<'a> Side<'a> {
    fn new(tree: &'a NodeTable) -> Self {
        let mut likeness = vec![Likeness::default(); tree.len()];
        for node in tree.iter().rev() {
            let below =
                |clue: Clue| node.children().map(|child| clue(&likeness[child.index()])).collect::<Vec<_>>();
            let (label, labels_below) = (hash(node.label()), below(|it| it.labels_of_branch));
            let attributes = hash((label, node.attributes().collect::<BTreeMap<_, _>>()));
            likeness[node.index()] = Likeness {
                whole_branch: hash((attributes, below(|it| it.whole_branch))),
                labels_of_branch: hash((label, &labels_below)),
                first_child: hash((label, labels_below.first())),
                attributes,
                label,
            };
        }
        Side { tree, likeness, partners: tree.alongside(None) }
    }

    /// The free children of `parent`, or the root. With `is_deep`, also what lies below through free nodes.
    fn free(&self, parent: Option<NodeId>, is_deep: bool) -> Vec<NodeRef<'a>> {
        let (mut next, end) = match parent {
            Some(parent) => (parent.plus(1), self.tree.node(parent).end()),
            None => (NodeId::ROOT, self.partners.end()),
        };
        let mut free = Vec::new();
        while next < end {
            let (node, is_free) = (self.tree.node(next), self.partners[next].is_none());
            free.extend(is_free.then_some(node));
            next = if is_free && is_deep { next.plus(1) } else { node.end() };
        }
        free
    }
}

struct Matcher<'a> {
    sides: [Side<'a>; 2],
    /// Pairs whose children are yet to be matched.
    pending: Vec<[Option<NodeId>; 2]>,
}

impl Matcher<'_> {
    /// Pairs free nodes that share a key, in order, where both sides have equally many.
    fn pair(
        &mut self,
        parents: [Option<NodeId>; 2],
        is_deep: bool,
        key: impl Fn(&Likeness, NodeRef<'_>) -> u64,
    ) {
        let mut groups: BTreeMap<u64, [Vec<NodeId>; 2]> = BTreeMap::new();
        for (number, side) in self.sides.iter().enumerate() {
            for node in side.free(parents[number], is_deep) {
                groups.entry(key(&side.likeness[node.index()], node)).or_default()[number].push(node.id);
            }
        }
        for [olds, news] in groups.into_values().filter(|[olds, news]| olds.len() == news.len()) {
            for (old, new) in olds.into_iter().zip(news) {
                self.sides[0].partners[old] = Some(new);
                self.sides[1].partners[new] = Some(old);
                self.pending.push([Some(old), Some(new)]);
            }
        }
    }
}

/// For each node of `new`, its partner in `old`.
pub(super) fn match_nodes(old: &NodeTable, new: &NodeTable) -> Table<NodeId, Option<NodeId>> {
    let mut matcher = Matcher { sides: [Side::new(old), Side::new(new)], pending: vec![[None, None]] };
    while let Some(parents) = matcher.pending.pop() {
        for is_deep in [false, true] {
            for clue in CLUES {
                matcher.pair(parents, is_deep, |likeness, _| clue(likeness));
            }
        }
        matcher.pair(parents, false, |likeness, node| hash((likeness.label, node.ordinal())));
    }
    let [_, new] = matcher.sides;
    new.partners
}
