//! Digests by which a save finds its nodes again in an edited tree.

use serde::{Deserialize, Serialize};

use super::{NodeRef, Shape, hash_name};
use crate::base::kind::Kind;

/// A digest of a node and all below it. It is stored, so the way it is worked out must never change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Print {
    /// Any edit changes it.
    pub exact: u64,
    /// The lowest hashes of its labels and attributes: a fair sample, of which a small edit changes little.
    traits: Vec<u16>,
}

const TRAITS: usize = 16;

fn lowest(mut traits: Vec<u16>) -> Vec<u16> {
    traits.sort_unstable();
    traits.dedup();
    traits.truncate(TRAITS);
    traits
}

impl Print {
    /// The share of their traits that only one of the two has, in thousandths.
    pub fn distance(&self, other: &Print) -> usize {
        let both = [self, other].map(|print| &print.traits[..print.traits.len().min(TRAITS)]);
        let sample = lowest(both.concat());
        let unshared = sample.iter().filter(|hash| !both.iter().all(|traits| traits.contains(hash)));
        1000 * unshared.count() / sample.len().max(1)
    }
}

fn mix(first: u64, second: u64) -> u64 {
    (first.rotate_left(29) ^ second).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The same for every spelling of a built-in.
pub(crate) fn kind_of(node: NodeRef<'_>) -> String {
    match node.kind() {
        Kind::Leaf => format!("leaf {}", node.tag()),
        Kind::Custom => format!("composite {}", node.tag()),
        Kind::SubTree => format!("tree {}", node.tag()),
        kind => format!("{kind:?}"),
    }
}

impl Shape {
    /// One for each node. Every agent's save needs them, so they are kept.
    pub fn prints(&self) -> &[Print] {
        self.prints.get_or_init(|| prints(self))
    }
}

fn prints(shape: &Shape) -> Vec<Print> {
    let short = |hash: u64| (hash >> 48) as u16;
    let mut prints = vec![Print::default(); shape.nodes.len()];
    for node in shape.all_nodes().rev() {
        let mut exact = mix(hash_name(&kind_of(node)), hash_name(node.name().unwrap_or("")));
        let mut traits = vec![short(exact)];
        for (name, value) in node.attributes() {
            // Editors rewrite these, and reorder the rest. The list is part of the format, so it cannot grow.
            if !value.is_empty() && !["_description", "_collapsed", "_uid", "_fullpath"].contains(&name) {
                let hash = mix(hash_name(name), hash_name(value));
                exact = exact.wrapping_add(hash);
                traits.push(short(hash));
            }
        }
        for child in node.children().map(|child| &prints[child.index()]) {
            exact = mix(exact, child.exact);
            traits.extend(&child.traits);
        }
        prints[node.index()] = Print { exact, traits: lowest(traits) };
    }
    prints
}
