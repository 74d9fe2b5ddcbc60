//! Pairs the old children of a node with its new ones.

use std::collections::HashMap;

use super::mark::Mark;

/// Beyond this many pairs of edited twins, they are paired in order instead of by likeness.
const COMPARED_PAIRS: usize = 4096;

/// For each old sibling, its position among the new ones. The surest evidence is used first.
pub(super) fn pair(old: &[&Mark], new: &[&Mark]) -> Vec<Option<usize>> {
    let mut pairs = Pairs { partners: vec![None; old.len()], is_taken: vec![false; new.len()] };
    let is_same = |&(from, to): &(usize, usize)| old[from].content() == new[to].content();
    let start = (0..old.len()).zip(0..new.len()).take_while(is_same);
    let end = (0..old.len()).rev().zip((0..new.len()).rev()).take_while(is_same);
    start.chain(end).for_each(|(from, to)| pairs.join(from, to));

    for neighbours in [&[-1, 1][..], &[-1], &[1], &[]] {
        let setting = |siblings: &[&Mark], at: usize| -> Vec<Option<u64>> {
            let digest = |&step| Some(siblings.get(at.checked_add_signed(step)?)?.digest.exact);
            neighbours.iter().map(digest).collect()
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
        candidates.sort_by_cached_key(|&(a, b)| old[a].digest.distance(&new[b].digest));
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
