//! Sampling error by batch means, for a run whose episodes are not marked.
//!
//! Ticks are not independent: an enemy stays in sight, and a leaf runs on. So the run is cut into
//! batches, and the error comes from how much a node's share differs between them.

use super::NodeUsage;
use super::amounts::{Amounts, FEWEST_SAMPLES, Measure, variance_of_share};
use crate::base::index::Table;
use crate::run::nodes::{NodeId, NodeTable};

const MOST_BATCHES: usize = 32;
const SHORTEST_BATCH: u64 = 64;
/// A new batch is this fraction of the run so far, so that all have about one length.
const GROWTH: u64 = 24;

/// [`Amounts`] in half the space, since each node has one for each batch.
#[derive(Clone, Copy, Default)]
struct Part {
    ticks: f32,
    time: f32,
}

impl Part {
    fn new(amounts: Amounts) -> Part {
        Part { ticks: amounts.ticks as f32, time: amounts.time as f32 }
    }

    fn amounts(self) -> Amounts {
        Amounts { ticks: self.ticks.into(), time: self.time.into() }
    }
}

#[derive(Clone)]
struct Batch {
    length: Amounts,
    parts: Table<NodeId, Part>,
}

/// All its memory is taken up front, so that closing a batch inside a tick allocates nothing.
#[derive(Clone)]
pub(super) struct Batches {
    /// Those in use come first. There is one to spare.
    batches: Vec<Batch>,
    in_use: usize,
    /// The sums of all closed batches. What a profile has beyond them is the open one.
    closed_length: Amounts,
    closed: Table<NodeId, Amounts>,
    /// The count of ticks at which the open batch ends.
    pub due: u64,
}

impl Batches {
    pub fn new(nodes: &NodeTable) -> Self {
        let empty = Batch { length: Amounts::default(), parts: nodes.alongside(Part::default()) };
        Batches {
            batches: vec![empty; MOST_BATCHES + 1],
            in_use: 0,
            closed_length: Amounts::default(),
            closed: nodes.alongside(Amounts::default()),
            due: SHORTEST_BATCH,
        }
    }

    /// Closes the open batch, given the totals so far. Without a tick there is none to close.
    pub fn close(&mut self, whole: Amounts, nodes: impl Iterator<Item = Amounts>) {
        let length = whole - self.closed_length;
        if length.ticks > 0.0 {
            let parts = self.batches[self.in_use].parts.iter_mut();
            for ((part, closed), total) in parts.zip(self.closed.iter_mut()).zip(nodes) {
                *part = Part::new(total - *closed);
                *closed = total;
            }
            self.keep_spare(length);
        }
    }

    /// Puts the closed batches of `other` after its own.
    pub fn append(&mut self, other: &Batches) {
        self.closed.iter_mut().zip(other.closed.iter()).for_each(|(ours, theirs)| *ours += *theirs);
        for batch in &other.batches[..other.in_use] {
            self.batches[self.in_use].parts.copy_from_slice(&batch.parts);
            self.keep_spare(batch.length);
        }
    }

    /// Takes the spare batch, whose parts have been filled in, into use.
    fn keep_spare(&mut self, length: Amounts) {
        self.batches[self.in_use].length = length;
        self.in_use += 1;
        self.closed_length += length;
        let ticks = self.closed_length.ticks as u64;
        self.due = ticks + SHORTEST_BATCH.max(ticks / GROWTH);
        if self.in_use > MOST_BATCHES {
            self.join_shortest_neighbours();
        }
    }

    fn join_shortest_neighbours(&mut self) {
        let ticks = |batch: usize| self.batches[batch].length.ticks as u64;
        let first = (0..MOST_BATCHES).min_by_key(|&first| ticks(first) + ticks(first + 1)).unwrap_or(0);
        let freed = self.batches.remove(first + 1);
        let joined = &mut self.batches[first];
        joined.length += freed.length;
        for (ours, theirs) in joined.parts.iter_mut().zip(freed.parts.iter()) {
            *ours = Part::new(ours.amounts() + theirs.amounts());
        }
        self.batches.push(freed);
        self.in_use -= 1;
    }

    /// The variance of a node's share.
    pub fn variance(&self, counts: &NodeUsage<'_>, measure: Measure) -> f64 {
        let (node, own, whole) = (counts.node.id, counts.amounts(), counts.run.amounts());
        let share = (own.of(measure) / whole.of(measure)).min(1.0);
        let closed =
            self.batches[..self.in_use].iter().map(|batch| (batch.parts[node].amounts(), batch.length));
        let open = (own - self.closed[node], whole - self.closed_length);
        let (mut squares, mut batches) = (0.0, 0.0);
        for (part, length) in closed.chain([open]).filter(|(_, length)| length.ticks > 0.0) {
            squares += (part.of(measure) - share * length.of(measure)).powi(2);
            batches += 1.0;
        }
        // Batches that are too few or too short hide the spread. Then each of the node's runs is one sample.
        let if_ticks_were_independent = share * (1.0 - share) / whole.ticks.max(1.0);
        let run_length = (own.ticks / counts.runs().max(1) as f64).max(1.0);
        if batches < FEWEST_SAMPLES as f64 {
            return if_ticks_were_independent * run_length;
        }
        let are_too_short = 2.0 * run_length >= whole.ticks / batches;
        let floor = if_ticks_were_independent * if are_too_short { run_length } else { 1.0 };
        variance_of_share(squares, batches, whole.of(measure)).max(floor)
    }
}
