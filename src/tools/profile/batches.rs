//! Sampling error, by batch means.
//!
//! Ticks are not independent: an enemy stays in sight, and a leaf runs on. So the run is cut into
//! batches, and the error comes from how much a node's usage differs between them.

use super::{NodeUsage, Profile, usage};
use crate::base::index::Id;
use crate::run::program::Shape;

const MOST_BATCHES: usize = 32;
const FEWEST_BATCHES: usize = 8;
const SHORTEST_BATCH: u64 = 64;

/// The counts so far, at the end of a batch.
#[derive(Clone)]
struct Mark {
    ticks: u64,
    used: Box<[u64]>,
}

/// All its memory is taken up front, so that closing a batch inside a tick allocates nothing.
#[derive(Clone)]
pub(super) struct Batches {
    marks: Vec<Mark>,
    due: u64,
    spare: Vec<Box<[u64]>>,
    outcomes: Box<[[u64; 4]]>,
}

impl Batches {
    pub fn new(shape: &Shape) -> Self {
        Batches {
            marks: Vec::with_capacity(MOST_BATCHES + 1),
            due: SHORTEST_BATCH,
            spare: (0..=MOST_BATCHES).map(|_| vec![0; shape.nodes.len()].into()).collect(),
            outcomes: vec![[0; 4]; shape.links.len()].into(),
        }
    }

    /// Ends a batch after `ticks`, with each node's ticks of use until then.
    fn push(&mut self, ticks: u64, counts: impl Iterator<Item = u64>) {
        if ticks == self.marks.last().map_or(0, |last| last.ticks) {
            return;
        }
        let mut used = self.spare.pop().expect("there is one more row than there are batches");
        used.iter_mut().zip(counts).for_each(|(used, count)| *used = count);
        let mark = Mark { ticks, used };
        self.due = mark.ticks + SHORTEST_BATCH.max(mark.ticks / 24);
        self.marks.push(mark);
        if self.marks.len() > MOST_BATCHES {
            let start = |batch: usize| batch.checked_sub(1).map_or(0, |before| self.marks[before].ticks);
            let shortest_pair =
                (0..MOST_BATCHES).min_by_key(|&batch| self.marks[batch + 1].ticks - start(batch));
            self.spare.push(self.marks.remove(shortest_pair.unwrap_or(0)).used);
        }
    }

    /// One standard error of a node's usage, in percentage points.
    pub fn error(&self, counts: &NodeUsage<'_>, ticks: u64) -> f64 {
        let (share, total) = (counts.usage() / 100.0, ticks.max(1) as f64);
        let earlier = self.marks.iter().filter(|mark| mark.ticks < ticks);
        let ends = earlier.map(|mark| (mark.ticks, mark.used[counts.node.index()]));
        let (mut start, mut squares, mut batches) = ((0, 0), 0.0, 0.0);
        for end in ends.chain([(ticks, counts.ticks_used)]) {
            squares += ((end.1 - start.1) as f64 - share * (end.0 - start.0) as f64).powi(2);
            (start, batches) = (end, batches + 1.0);
        }
        let independent = share * (1.0 - share) / total;
        let runs = counts.successes + counts.failures + counts.skips + counts.halts;
        let run_length = (counts.ticks_used as f64 / runs.max(1) as f64).max(1.0);
        // Batches that are too few or too short hide the spread. Then each of the node's runs is one sample.
        let are_enough = batches >= FEWEST_BATCHES as f64;
        let floor =
            independent * if are_enough && 2.0 * run_length < total / batches { 1.0 } else { run_length };
        let spread = if are_enough { squares * batches / (batches - 1.0) / (total * total) } else { 0.0 };
        100.0 * spread.max(floor).sqrt()
    }
}

impl Profile {
    /// Called between ticks.
    #[inline(always)]
    pub(super) fn close_batch_if_due(&mut self) {
        if self.ledger.ticks >= self.batches.due {
            self.close_batch();
        }
    }

    #[cold]
    fn close_batch(&mut self) {
        let mut outcomes = std::mem::take(&mut self.batches.outcomes);
        usage::count_outcomes(self, &mut outcomes);
        let visits = self.shape.own_pcs.iter().map(|pc| outcomes[pc.index()].iter().sum());
        let used = self.ledger.tallies.iter().zip(visits).map(|(tally, visits)| tally.ticks_used(visits));
        self.batches.push(self.ledger.ticks, used);
        self.batches.outcomes = outcomes;
    }

    /// Puts the batches of `other` after its own. Called before their counts are added.
    pub(super) fn append_batches(&mut self, other: &Profile) {
        self.close_batch();
        let ours: Vec<u64> = usage::derive(self).iter().map(|counts| counts.ticks_used).collect();
        for mark in &other.batches.marks {
            let used = mark.used.iter().zip(&ours).map(|(theirs, ours)| theirs + ours);
            self.batches.push(self.ledger.ticks + mark.ticks, used);
        }
    }
}
