use std::mem;

use super::{Engine, Probe, Ticked, keys};
use crate::base::status::Outcome::{self, Failure, Running, Skipped, Success};
use crate::base::value::Cause;
use crate::run::leaf::Leaf;
use crate::run::program::{Control, Frame, Looping, Pace, Rule};

impl<L: Leaf<W>, W: ?Sized, P: Probe> Engine<'_, L, W, P> {
    /// Every loop with one child. `run.count` is the number of finished rounds.
    pub(super) fn repeat(&mut self, control: &Control, run: &mut Frame, looping: &Looping) -> Ticked {
        let limit = match looping.times.map(|times| keys::count(self.memory.slots(), times)).transpose()? {
            None => u64::MAX,
            Some(-1) if looping.may_be_endless => u64::MAX,
            Some(times) => u32::try_from(times)
                .map_err(|_| Cause::Other("a number of rounds is negative or too large"))?
                .into(),
        };
        while u64::from(run.count) < limit {
            let is_instant = !self.is_running(control, 0);
            let outcome = self.child(control, 0);
            if outcome == Running
                || Some(outcome) == looping.ends_on
                || (outcome == Skipped && looping.passes_skip)
            {
                return Ok(outcome);
            }
            run.count = run.count.saturating_add(1);
            let waits = looping.pace == Pace::AfterEveryRound
                || (looping.pace == Pace::AfterInstantRound && is_instant);
            if u64::from(run.count) < limit && (waits || !self.spend(control.regions[0].size)) {
                return Ok(Running);
            }
        }
        Ok(looping.on_limit)
    }

    /// `run.count` is the current child.
    pub(super) fn loop_until(&mut self, control: &Control, run: &mut Frame) -> Outcome {
        let mut is_instant = run.count == 0 && !self.is_running(control, 0);
        loop {
            while (run.count as usize) < control.regions.len() {
                match (self.child(control, run.count as usize), run.count) {
                    (outcome @ Running, _) | (outcome @ Success, 0) | (outcome @ Failure, 1..) => {
                        return outcome;
                    }
                    _ => run.count += 1,
                }
            }
            run.count = 0;
            if mem::replace(&mut is_instant, true)
                || !self.spend(control.regions.iter().map(|region| region.size).sum())
            {
                return Running;
            }
        }
    }

    /// `run.count` is how far into its copy of the list the loop has come.
    pub(super) fn loop_over(&mut self, control: &Control, run: &mut Frame, is_first: bool) -> Ticked {
        let Rule::LoopOver { queue, copy, item, parse, if_empty } = &control.rule else { return Ok(Failure) };
        if !self.is_running(control, 0) {
            let slots = self.memory.slots_mut();
            let Some(next) = keys::next_item(slots, queue, *copy, is_first, &mut run.count, *parse)? else {
                return Ok(*if_empty);
            };
            if let Some(item) = item {
                *slots[*item as usize].write() = next;
            }
        }
        Ok(if self.child(control, 0) == Failure { Failure } else { Running })
    }
}
