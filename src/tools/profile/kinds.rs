//! Usage by kind, which counts a tick once however many nodes of the kind ran in it.
//!
//! The nodes that one spelling of a kind finds are a *group*. A node may be in several: a sub-tree is
//! both a `SubTree` and a `Patrol`. A tick gathers one bit for each group that it uses. Few different sets
//! of bits occur, so whole sets are counted in a small cache, and taken apart only when they leave it.

use std::collections::HashMap;
use std::sync::Arc;

use super::stamp::Stamp;
use crate::base::index::Table;
use crate::run::nodes::{NodeId, NodeTable};

/// Any further groups are stamped.
const GROUPS_WITH_BITS: usize = 63;
const CACHE_BITS: u32 = 6;

#[derive(Clone)]
pub(super) struct KindUsage {
    /// The groups of more than one node, sorted.
    groups: Arc<[Vec<NodeId>]>,
    /// For each node, its groups that have no bit. Empty if all groups have one.
    stamped: Table<NodeId, Vec<usize>>,
    /// For each group. Those with a bit leave out what is in the cache.
    used: Box<[Stamp]>,
    /// Sets of groups, and the number of ticks that used exactly that set.
    cache: Box<[(u64, u64); 1 << CACHE_BITS]>,
}

/// What `NodeRef::is_of_kind` finds for every text, where that is more than one node.
fn groups(nodes: &NodeTable) -> Vec<Vec<NodeId>> {
    let mut by_text: HashMap<&str, Vec<NodeId>> = HashMap::new();
    let mut in_any_case: HashMap<String, Vec<NodeId>> = HashMap::new();
    for node in nodes.iter() {
        match node.ignores_case() {
            true => in_any_case.entry(node.tag().to_ascii_lowercase()).or_default().push(node.id),
            false => by_text.entry(node.tag()).or_default().push(node.id),
        }
        if !node.kind().is_family() {
            node.kind().tags().iter().for_each(|tag| by_text.entry(tag).or_default().push(node.id));
        }
    }
    let mut groups = Vec::new();
    for (text, mut group) in by_text {
        group.extend(in_any_case.get(&text.to_ascii_lowercase()).into_iter().flatten());
        group.sort_unstable();
        group.dedup();
        groups.push(group);
    }
    groups.extend(in_any_case.into_values());
    groups.retain(|group| group.len() > 1);
    groups.sort_unstable();
    groups.dedup();
    groups
}

impl KindUsage {
    pub fn new(nodes: &NodeTable) -> KindUsage {
        let groups = groups(nodes);
        let mut stamped = Table::default();
        if groups.len() > GROUPS_WITH_BITS {
            stamped = nodes.alongside(Vec::new());
        }
        for (number, group) in groups.iter().enumerate().skip(GROUPS_WITH_BITS) {
            group.iter().for_each(|&node| stamped[node].push(number));
        }
        KindUsage {
            used: vec![Stamp::default(); groups.len()].into(),
            groups: groups.into(),
            stamped,
            cache: Box::new([(0, 0); 1 << CACHE_BITS]),
        }
    }

    /// For each node, the bits of its groups.
    pub fn bits(&self, nodes: &NodeTable) -> Table<NodeId, u64> {
        let mut bits = nodes.alongside(0);
        for (number, group) in self.groups.iter().enumerate().take(GROUPS_WITH_BITS) {
            group.iter().for_each(|&node| bits[node] |= 1 << number);
        }
        bits
    }

    pub fn needs_stamp(&self, node: NodeId) -> bool {
        self.stamped.get(node).is_some_and(|groups| !groups.is_empty())
    }

    #[inline]
    pub fn stamp(&mut self, node: NodeId, tick: u64) {
        if let Some(groups) = self.stamped.get(node) {
            for &group in groups {
                self.used[group].note(tick);
            }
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

    fn total(&self, group: usize) -> u64 {
        let cached = self.cache.iter().filter(|(set, _)| group < GROUPS_WITH_BITS && set >> group & 1 == 1);
        self.used[group].ticks + cached.map(|(_, ticks)| ticks).sum::<u64>()
    }

    /// The ticks that used any node of a kind, given all its nodes in order. `None` if it has only one.
    pub fn ticks_used(&self, nodes: &[NodeId]) -> Option<u64> {
        self.groups.binary_search_by(|group| group[..].cmp(nodes)).ok().map(|group| self.total(group))
    }

    pub fn add(&mut self, other: &KindUsage) {
        for group in 0..self.used.len().min(other.used.len()) {
            self.used[group].ticks += other.total(group);
        }
    }
}
