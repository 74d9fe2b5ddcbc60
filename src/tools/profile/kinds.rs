//! Usage by kind, which counts a tick once however many nodes of the kind ran in it.
//!
//! A tick gathers one bit for each kind that it uses. Few different sets of bits occur, so whole sets
//! are counted in a small cache, and taken apart only when they leave it.

use std::collections::HashMap;

use super::stamp::Stamp;
use crate::base::index::Table;
use crate::base::kind::Kind;
use crate::run::nodes::{NodeId, NodeTable};

const BITS: usize = 63;
const CACHE_BITS: u32 = 6;

#[derive(Clone)]
pub(super) struct KindUsage {
    /// For each node, the number of its kind, or `None` if it is the only one of that kind.
    kinds: Table<NodeId, Option<usize>>,
    /// For each numbered kind. The first [`BITS`] leave out what is in the cache; the rest are stamped.
    used: Box<[Stamp]>,
    /// Sets of kinds, and the number of ticks that used exactly that set.
    cache: Box<[(u64, u64); 1 << CACHE_BITS]>,
}

impl KindUsage {
    pub fn new(tree: &NodeTable) -> KindUsage {
        let mut members: HashMap<(Option<Kind>, String), Vec<NodeId>> = HashMap::new();
        for node in tree.iter() {
            let kind = node.kind();
            let key = if kind.is_builtin() && kind != Kind::SubTree && !kind.is_family() {
                (Some(kind), String::new())
            } else if node.ignores_case() {
                (None, node.tag().to_ascii_lowercase())
            } else {
                (None, node.tag().to_owned())
            };
            members.entry(key).or_default().push(node.id);
        }
        let mut shared: Vec<Vec<NodeId>> = members.into_values().filter(|nodes| nodes.len() > 1).collect();
        shared.sort_unstable();
        let mut kinds = tree.alongside(None);
        for (number, nodes) in shared.iter().enumerate() {
            nodes.iter().for_each(|&node| kinds[node] = Some(number));
        }
        KindUsage {
            kinds,
            used: vec![Stamp::default(); shared.len()].into(),
            cache: Box::new([(0, 0); 1 << CACHE_BITS]),
        }
    }

    /// The bit of a node's kind: 0 if it needs none, and `None` if the bits ran out and it must be stamped.
    pub fn bit(&self, node: NodeId) -> Option<u64> {
        match self.kinds[node] {
            None => Some(0),
            Some(kind) => (kind < BITS).then(|| 1 << kind),
        }
    }

    #[inline]
    pub fn stamp(&mut self, node: NodeId, tick: u64) {
        if let Some(kind) = self.kinds[node].filter(|&kind| kind >= BITS) {
            self.used[kind].note(tick);
        }
    }

    pub fn stamps(&mut self) -> impl Iterator<Item = &mut Stamp> {
        self.used.iter_mut()
    }

    #[inline(always)]
    pub fn note(&mut self, set: u64) {
        let index = (set.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CACHE_BITS)) as usize;
        if self.cache[index].0 != set {
            self.evict(index, set);
        }
        self.cache[index].1 += 1;
    }

    #[cold]
    fn evict(&mut self, index: usize, newcomer: u64) {
        let (mut set, ticks) = std::mem::replace(&mut self.cache[index], (newcomer, 0));
        while set != 0 {
            self.used[set.trailing_zeros() as usize].ticks += ticks;
            set &= set - 1;
        }
    }

    fn total(&self, kind: usize) -> u64 {
        let cached = self.cache.iter().filter(|(set, _)| kind < BITS && set >> kind & 1 == 1);
        self.used[kind].ticks + cached.map(|(_, ticks)| ticks).sum::<u64>()
    }

    /// The ticks that used a node's kind. `None` if it is the only one of its kind.
    pub fn ticks_used(&self, node: NodeId) -> Option<u64> {
        self.kinds[node].map(|kind| self.total(kind))
    }

    pub fn add(&mut self, other: &KindUsage) {
        (0..self.used.len().min(other.used.len()))
            .for_each(|kind| self.used[kind].ticks += other.total(kind));
    }
}
