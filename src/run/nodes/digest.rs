//! Digests by which a save finds its nodes again in an edited tree.

use super::{NodeId, NodeRef, NodeTable};
use crate::base::index::Table;
use crate::base::kind::Kind;

/// A digest of a node and all below it. It is stored, so the way it is worked out must never change.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Digest {
    /// Any edit changes it.
    pub exact: u64,
    /// The lowest hashes of its labels and attributes: a fair sample, of which a small edit changes little.
    pub traits: Vec<u16>,
}

const TRAITS: usize = 16;

fn lowest(mut traits: Vec<u16>) -> Vec<u16> {
    traits.sort_unstable();
    traits.dedup();
    traits.truncate(TRAITS);
    traits
}

impl Digest {
    /// The share of their traits that only one of the two has, in thousandths.
    pub fn distance(&self, other: &Digest) -> usize {
        let both = [self, other].map(|digest| &digest.traits[..digest.traits.len().min(TRAITS)]);
        let sample = lowest(both.concat());
        let unshared = sample.iter().filter(|hash| !both.iter().all(|traits| traits.contains(hash)));
        1000 * unshared.count() / sample.len().max(1)
    }
}

fn mix(first: u64, second: u64) -> u64 {
    (first.rotate_left(29) ^ second).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// FNV-1a, which is the same on every platform and in every release.
pub(crate) fn hash_name(name: &str) -> u64 {
    name.bytes()
        .fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

impl<'a> NodeRef<'a> {
    /// Its kind as a save names it, which is the same for every spelling of a built-in.
    pub(crate) fn stored_kind(self) -> String {
        let known_by_tag = [(Kind::Leaf, "leaf"), (Kind::Custom, "composite"), (Kind::SubTree, "tree")];
        match known_by_tag.iter().find(|(kind, _)| *kind == self.kind()) {
            Some((_, word)) => format!("{word} {}", self.tag()),
            None => format!("{:?}", self.kind()),
        }
    }

    /// Every agent's save needs these, so the tree keeps them.
    pub(crate) fn digest(self) -> &'a Digest {
        &self.table.digests.get_or_init(|| digests(self.table))[self.id]
    }

    /// The exact digest that it would have if its children had these.
    pub(crate) fn digest_over(self, children: impl Iterator<Item = u64>) -> u64 {
        children.fold(self.attribute_hashes().fold(self.label_hash(), u64::wrapping_add), mix)
    }

    fn label_hash(self) -> u64 {
        mix(hash_name(&self.stored_kind()), hash_name(self.name().unwrap_or("")))
    }

    fn attribute_hashes(self) -> impl Iterator<Item = u64> {
        // Editors rewrite these, and reorder the rest. The list is part of the format, so it cannot grow.
        const IGNORED: [&str; 4] = ["_description", "_collapsed", "_uid", "_fullpath"];
        let counted = self.attributes().filter(|(name, value)| !value.is_empty() && !IGNORED.contains(name));
        counted.map(|(name, value)| mix(hash_name(name), hash_name(value)))
    }
}

fn digests(nodes: &NodeTable) -> Table<NodeId, Digest> {
    let short = |hash: u64| (hash >> 48) as u16;
    let mut digests = nodes.alongside(Digest::default());
    for node in nodes.iter().rev() {
        let children = node.children().map(|child| &digests[child.id]);
        let exact = node.digest_over(children.clone().map(|child| child.exact));
        let own_traits = std::iter::once(node.label_hash()).chain(node.attribute_hashes()).map(short);
        let traits = own_traits.chain(children.flat_map(|child| child.traits.iter().copied())).collect();
        digests[node.id] = Digest { exact, traits: lowest(traits) };
    }
    digests
}
