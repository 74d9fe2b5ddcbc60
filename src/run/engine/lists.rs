//! Sequences and selectors that need more than jumps.

use super::{Engine, Probe, Ticked};
use crate::base::status::Outcome::{self, Failure, Running, Skipped, Success};
use crate::base::value::Cause;
use crate::run::leaf::Leaf;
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
        if is_first {
            (run.count, run.time) = (if remembers { self.frames[control.own as usize].count } else { 0 }, 0);
        }
        let outcome = self.walk(control, run, decisive, yields, |_, position| position);
        if remembers {
            self.frames[control.own as usize].count = run.count % control.regions.len() as u32;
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
            run.time = 0;
            self.draw_order(control, order)?;
        }
        Ok(self.walk(control, run, decisive, false, |frames, position| {
            frames[(control.own + position) as usize].count
        }))
    }

    /// Ticks children from position `run.count` on. `run.time` counts those that were skipped.
    #[inline(always)]
    fn walk(
        &mut self,
        control: &Control,
        run: &mut Frame,
        decisive: Outcome,
        yields: bool,
        child_at: impl Fn(&[Frame], u32) -> u32,
    ) -> Outcome {
        let length = control.regions.len() as u32;
        while run.count < length {
            let child = child_at(self.frames, run.count) as usize;
            let is_instant = yields && !self.is_running(control, child);
            let outcome = self.child(control, child);
            if outcome == Running || outcome == decisive {
                return outcome;
            }
            run.count += 1;
            if outcome == Skipped {
                run.time = run.time.saturating_add(1);
            } else if is_instant && run.count < length {
                return Running;
            }
        }
        match decisive {
            _ if run.time == u64::from(length) => Skipped,
            Success => Failure,
            _ => Success,
        }
    }

    /// Gives each child a key, and sorts the control's own frames by it. Ties keep the written order.
    fn draw_order(&mut self, control: &Control, order: &Order) -> Result<(), Cause> {
        let entries = &mut self.frames[control.own as usize..][..control.regions.len()];
        for (child, entry) in entries.iter_mut().enumerate() {
            entry.count = child as u32;
            entry.time = match order {
                Order::Shuffled => self.memory.random.bits(),
                // The child whose exponential clock rings first wins, in proportion to its weight.
                Order::Weighted(weights) => {
                    match weights[child].number(self.memory.slots_mut(), &mut self.budget)? {
                        0.0 => u64::MAX,
                        weight if weight > 0.0 => sortable(self.memory.random.exponential() / weight),
                        _ => return Err(Cause::Other("a `_weight` is negative, or not a number")),
                    }
                }
                Order::Scored(scores) => {
                    match scores[child].number(self.memory.slots_mut(), &mut self.budget)? {
                        score if score.is_nan() => return Err(Cause::Other("a `_score` is not a number")),
                        score => !sortable(score),
                    }
                }
            };
        }
        entries.sort_unstable_by_key(|entry| (entry.time, entry.count));
        Ok(())
    }
}

/// Bits that are in the same order as the numbers.
fn sortable(number: f64) -> u64 {
    // Adding zero turns -0 into 0.
    let bits = (number + 0.0).to_bits();
    if bits >> 63 == 1 { !bits } else { bits | 1 << 63 }
}
