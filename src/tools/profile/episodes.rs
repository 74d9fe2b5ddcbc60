//! Sampling error from the episodes that a test marks.
//!
//! Episodes differ only by chance, so whatever is scripted in them drops out of the spread between them.
//! Sums are all that is kept, and so there can be any number.

use super::amounts::{Amounts, FEWEST_SAMPLES, Measure, variance_of_share};
use crate::base::index::Table;
use crate::run::nodes::NodeId;

/// Over the episodes that have ended: a node's amounts, or those of the episodes themselves.
#[derive(Clone, Copy, Default)]
struct Sums {
    /// The episodes in which it had any ticks.
    episodes: u64,
    amounts: Amounts,
    squares: Amounts,
    /// Of its amount and the whole episode's.
    products: Amounts,
}

impl Sums {
    /// Counts all of `total` that is not yet counted as one more episode, of this `length`.
    fn ending(self, total: Amounts, length: Amounts) -> Sums {
        let new = total - self.amounts;
        Sums {
            episodes: self.episodes + u64::from(new.ticks > 0.0),
            amounts: total,
            squares: self.squares + new.times(new),
            products: self.products + new.times(length),
        }
    }

    fn add(&mut self, other: &Sums) {
        self.episodes += other.episodes;
        self.amounts += other.amounts;
        self.squares += other.squares;
        self.products += other.products;
    }
}

#[derive(Clone, Default)]
pub(super) struct Episodes {
    whole: Sums,
    /// Empty until an episode ends.
    nodes: Table<NodeId, Sums>,
}

impl Episodes {
    /// Ends an episode, given the totals so far. Without a tick there is none to end.
    pub fn end(&mut self, whole: Amounts, nodes: impl ExactSizeIterator<Item = Amounts>) {
        let length = whole - self.whole.amounts;
        if length.ticks > 0.0 {
            self.make_room(nodes.len());
            self.whole = self.whole.ending(whole, length);
            self.nodes.iter_mut().zip(nodes).for_each(|(sums, total)| *sums = sums.ending(total, length));
        }
    }

    pub fn add(&mut self, other: &Episodes) {
        self.make_room(other.nodes.len());
        self.whole.add(&other.whole);
        self.nodes.iter_mut().zip(other.nodes.iter()).for_each(|(ours, theirs)| ours.add(theirs));
    }

    fn make_room(&mut self, nodes: usize) {
        if self.nodes.is_empty() {
            self.nodes = vec![Sums::default(); nodes].into();
        }
    }

    /// How many there are in a run of so many ticks, the open one included, if that is enough to go by.
    pub fn count_with_open(&self, ticks: u64) -> Option<u64> {
        let is_one_open = ticks as f64 > self.whole.amounts.ticks;
        Some(self.whole.episodes + u64::from(is_one_open)).filter(|&count| count >= FEWEST_SAMPLES)
    }

    pub fn that_used(&self, node: NodeId) -> u64 {
        self.nodes[node].episodes
    }

    /// The variance of a node's share.
    pub fn variance(&self, node: NodeId, measure: Measure) -> f64 {
        let (own, whole) = (self.nodes[node], self.whole.amounts.of(measure));
        let share = own.amounts.of(measure) / whole;
        // The sum of (amount - share × length)², multiplied out.
        let squares = own.squares.of(measure) - 2.0 * share * own.products.of(measure)
            + share * share * self.whole.squares.of(measure);
        variance_of_share(squares, self.whole.episodes as f64, whole)
    }
}
