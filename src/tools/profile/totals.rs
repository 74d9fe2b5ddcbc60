//! From what a tick counts of instructions to the figures of nodes.

use std::time::Duration;

use super::amounts::{Amounts, Measure};
use super::counter::{Cell, Ledger, Totals};
use super::episodes::Episodes;
use super::usage::Extent;
use super::{NodeUsage, Profile};
use crate::base::index::{Id, Table};
use crate::base::status::Outcome;
use crate::run::nodes::NodeRef;
use crate::run::program::{Pc, Shape};

/// Fills in each instruction's totals. A derived node gets the outcomes that end it, and its children's time.
///
/// Those children stand in one region, so only one of them is running at a time. Parallel branches have
/// regions of their own, under a control that counts its own time.
fn sum_up(shape: &Shape, cells: &[Cell], totals: &mut Table<Pc, Totals>) {
    totals.iter_mut().zip(cells).for_each(|(totals, cell)| *totals = cell.totals);
    for pc in shape.nodes.iter().rev().map(|node| Pc::of(node.id)) {
        let (link, child) = (&shape.links[pc], totals[pc]);
        let Some(up) = link.up else { continue };
        totals[up].nanoseconds += child.nanoseconds;
        for (count, passed) in child.outcomes.into_iter().zip(link.passes) {
            if let Some(passed) = passed {
                totals[up].outcomes[passed as usize] += count;
            }
        }
    }
}

/// Each node's amounts so far. `totals` have been summed up.
fn amounts<'a>(
    shape: &'a Shape,
    ledger: &'a Ledger,
    totals: &'a Table<Pc, Totals>,
) -> impl ExactSizeIterator<Item = Amounts> + 'a {
    shape
        .own_pcs
        .iter()
        .zip(ledger.tallies.iter())
        .map(|(&pc, tally)| Amounts::new(tally.ticks_used(totals[pc].visits()), totals[pc].nanoseconds))
}

fn duration(nanoseconds: u128) -> Duration {
    const SECOND: u128 = 1_000_000_000;
    Duration::new(u64::try_from(nanoseconds / SECOND).unwrap_or(u64::MAX), (nanoseconds % SECOND) as u32)
}

impl Profile {
    pub(super) fn extent(&self) -> Extent {
        let episodes = self.episodes.count_with_open(self.ledger.ticks);
        Extent { ticks: self.ledger.ticks, time: duration(self.ledger.nanoseconds), episodes }
    }

    #[cold]
    pub(super) fn close_batch(&mut self) {
        sum_up(&self.shape, &self.cells, &mut self.scratch);
        self.batches.close(self.ledger.amounts(), amounts(&self.shape, &self.ledger, &self.scratch));
    }

    /// Marks the ticks since the last call, or since the start, as one episode.
    ///
    /// Episodes are stretches of a test that differ only by chance: one scene played with another seed each
    /// time, or one agent each. With 8 or more, the sampling error is the spread between them, so the phases
    /// that they share no longer count as chance. Any ticks after the last call are one more.
    pub fn end_episode(&mut self) {
        sum_up(&self.shape, &self.cells, &mut self.scratch);
        self.episodes.end(self.ledger.amounts(), amounts(&self.shape, &self.ledger, &self.scratch));
    }

    /// The counts of every node, parents first.
    pub fn nodes(&self) -> Vec<NodeUsage<'_>> {
        let mut totals = self.scratch.clone();
        sum_up(&self.shape, &self.cells, &mut totals);
        let episodes = self.extent().episodes.map(|_| {
            let mut episodes = self.episodes.clone();
            episodes.end(self.ledger.amounts(), amounts(&self.shape, &self.ledger, &totals));
            episodes
        });
        let mut nodes: Vec<NodeUsage<'_>> = Vec::with_capacity(self.shape.nodes.len());
        for node in self.shape.nodes.iter() {
            let parent_ticks = node.parent().map_or(self.ticks(), |parent| nodes[parent.index()].ticks_used);
            let mut counts = self.count(node, parent_ticks, &totals);
            counts.episodes_used = episodes.as_ref().map_or(0, |episodes| episodes.that_used(node.id));
            counts.usage_error = self.error(&counts, Measure::Ticks, episodes.as_ref());
            counts.time_error = self.error(&counts, Measure::Time, episodes.as_ref());
            nodes.push(counts);
        }
        nodes
    }

    /// All but what comes from sampling.
    fn count<'a>(&self, node: NodeRef<'a>, parent_ticks: u64, totals: &Table<Pc, Totals>) -> NodeUsage<'a> {
        let (own, tally) = (totals[self.shape.own_pcs[node.id]], &self.ledger.tallies[node.id]);
        // The instruction in the condition's place, since a pre-condition may answer for it.
        let times_held = || totals[Pc::of(node.id.plus(1))].outcomes[Outcome::Success as usize];
        NodeUsage {
            node,
            ticks_used: tally.ticks_used(own.visits()),
            visits: own.visits(),
            successes: own.outcomes[Outcome::Success as usize],
            failures: own.outcomes[Outcome::Failure as usize],
            running: own.outcomes[Outcome::Running as usize],
            skips: own.outcomes[Outcome::Skipped as usize],
            bypasses: tally.bypasses,
            halts: tally.halts,
            learn_calls: tally.lessons,
            faults: tally.faults,
            time_running: duration(own.nanoseconds),
            ticks_held: super::has_condition(node).then(|| tally.ticks_held(times_held())),
            episodes_used: 0,
            parent_ticks,
            usage_error: 0.0,
            time_error: 0.0,
            run: self.extent(),
        }
    }

    /// One standard error of a node's share, in percentage points.
    fn error(&self, counts: &NodeUsage<'_>, measure: Measure, episodes: Option<&Episodes>) -> f64 {
        let variance = match episodes {
            _ if counts.share(measure).is_none() => 0.0,
            Some(episodes) => episodes.variance(counts.node.id, measure),
            None => self.batches.variance(counts, measure),
        };
        100.0 * variance.min(1.0).sqrt()
    }
}
