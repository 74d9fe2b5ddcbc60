//! Sequences and selectors that need more than jumps.

use super::{Engine, Probe, Ticked};
use crate::base::index::Id;
use crate::base::status::Outcome::{self, Failure, Running, Skipped, Success};
use crate::base::value::Cause;
use crate::run::leaf::Leaf;
use crate::run::program::views::{AtChild, Drawn, ListRun};
use crate::run::program::{Control, Frame, Order, Recall};

impl<L: Leaf<W>, W: ?Sized, P: Probe> Engine<'_, L, W, P> {
    pub(super) fn list(
        &mut self,
        control: &Control,
        run: &mut Frame,
        is_first: bool,
        decisive: Outcome,
        yields: bool,
        recall: Recall,
    ) -> Outcome {
        let remembers = recall != Recall::Never;
        if is_first && remembers {
            let AtChild(position) = self.frames[control.own].get();
            run.set(ListRun { position, skipped: 0 });
        }
        let outcome = self.walk(control, run, decisive, yields, |_, position| position);
        if remembers {
            let ListRun { position, .. } = run.get();
            let is_at_end = position == control.regions.len();
            self.frames[control.own].set(AtChild(if is_at_end { 0 } else { position }));
        }
        outcome
    }

    pub(super) fn ordered(
        &mut self,
        control: &Control,
        run: &mut Frame,
        is_first: bool,
        decisive: Outcome,
        order: &Order,
    ) -> Ticked {
        if is_first {
            self.draw_order(control, order)?;
        }
        Ok(self.walk(control, run, decisive, false, |frames, position| {
            frames[control.own.plus(position)].get::<Drawn>().child
        }))
    }

    /// Ticks children from where the run stands. `child_at` gives the child at each position.
    #[inline(always)]
    pub(super) fn walk(
        &mut self,
        control: &Control,
        run: &mut Frame,
        decisive: Outcome,
        yields: bool,
        child_at: impl Fn(&[Frame], usize) -> usize,
    ) -> Outcome {
        let length = control.regions.len();
        let mut list: ListRun = run.get();
        while list.position < length {
            let child = child_at(self.frames, list.position);
            let may_yield = yields && !self.is_running(control, child);
            let outcome = self.child(control, child);
            if outcome == Running || outcome == decisive {
                return outcome;
            }
            list.position += 1;
            list.skipped += usize::from(outcome == Skipped);
            run.set(list);
            if may_yield && outcome != Skipped && list.position < length {
                return Running;
            }
        }
        if list.skipped == length {
            return Skipped;
        }
        if decisive == Success { Failure } else { Success }
    }

    /// Gives each child a rank, and sorts the control's own frames by it.
    fn draw_order(&mut self, control: &Control, order: &Order) -> Result<(), Cause> {
        for child in 0..control.regions.len() {
            let rank = self.rank(order, child)?;
            self.frames[control.own.plus(child)].set(Drawn { rank, child });
        }
        if !matches!(order, Order::Shuffled) {
            self.probe.ranked(control.node, self.memory);
        }
        self.frames[control.own.index()..][..control.regions.len()].sort_unstable_by_key(Frame::get::<Drawn>);
        Ok(())
    }

    /// The lowest goes first.
    #[inline(always)]
    fn rank(&mut self, order: &Order, child: usize) -> Result<u64, Cause> {
        match order {
            Order::Shuffled => Ok(self.memory.random.bits()),
            // The child whose exponential clock rings first wins, in proportion to its weight.
            Order::Weighted(weights) => match self.with_keys(|machine| weights[child].number(machine))? {
                0.0 => Ok(u64::MAX),
                weight if weight > 0.0 => Ok(sortable(self.memory.random.exponential() / weight)),
                _ => Err(Cause::Other("a `_weight` is negative, or not a number")),
            },
            Order::Scored(scores) => match self.with_keys(|machine| scores[child].number(machine))? {
                score if score.is_nan() => Err(Cause::Other("a `_score` is not a number")),
                score => Ok(!sortable(score)),
            },
        }
    }
}

/// Bits that are in the same order as the numbers.
fn sortable(number: f64) -> u64 {
    // Adding zero turns -0 into 0.
    let bits = (number + 0.0).to_bits();
    if bits >> 63 == 1 { !bits } else { bits | 1 << 63 }
}
