//! Controls that run their children again and again.

use super::{Engine, Probe, Ticked, keys};
use crate::base::status::Outcome::{self, Failure, Running, Skipped, Success};
use crate::base::value::Cause;
use crate::run::leaf::Leaf;
use crate::run::program::views::{AtChild, Progress};
use crate::run::program::{Control, ForEach, Frame, Looping, Operand, Pace, Queue};

impl<L: Leaf<W>, W: ?Sized, P: Probe> Engine<'_, L, W, P> {
    /// Every loop with one child.
    pub(super) fn repeat(&mut self, control: &Control, run: &mut Frame, looping: &Looping) -> Ticked {
        let limit = match looping.times.map(|times| keys::count(self.memory.slots(), times)).transpose()? {
            None => u64::MAX,
            Some(-1) if looping.may_be_endless => u64::MAX,
            Some(..0) if looping.may_be_endless => 0,
            Some(times) => u32::try_from(times)
                .map_err(|_| Cause::Other("a number of rounds is negative or too large"))?
                .into(),
        };
        let Progress(mut rounds) = run.get();
        while u64::from(rounds) < limit {
            let is_instant = !self.is_running(control, 0);
            let outcome = self.child(control, 0);
            if outcome == Running
                || Some(outcome) == looping.ends_on
                || (outcome == Skipped && looping.passes_skip)
            {
                return Ok(outcome);
            }
            rounds = rounds.saturating_add(1);
            run.set(Progress(rounds));
            let waits = looping.pace == Pace::AfterEveryRound
                || (looping.pace == Pace::AfterInstantRound && is_instant);
            if u64::from(rounds) < limit && (waits || !self.spend(control.regions[0].size)) {
                return Ok(Running);
            }
        }
        Ok(looping.on_limit)
    }

    /// The first child is the exit condition, and the others are the body.
    pub(super) fn loop_until(&mut self, control: &Control, run: &mut Frame) -> Outcome {
        let AtChild(mut first) = run.get();
        let mut began_in_this_tick = first == 0 && !self.is_running(control, 0);
        loop {
            for child in first..control.regions.len() {
                let outcome = self.child(control, child);
                let ends_loop = outcome == if child == 0 { Success } else { Failure };
                if outcome == Running || ends_loop {
                    run.set(AtChild(child));
                    return outcome;
                }
            }
            let cost = control.regions.iter().map(|region| region.size);
            if began_in_this_tick || !self.spend(cost.sum()) {
                run.set(AtChild(0));
                return Running;
            }
            first = 0;
            began_in_this_tick = true;
        }
    }

    pub(super) fn for_each(
        &mut self,
        control: &Control,
        run: &mut Frame,
        is_first: bool,
        each: &ForEach,
    ) -> Ticked {
        if is_first {
            self.with_keys(|machine| match &each.list {
                Operand::Fixed(list) => machine.store_copy(each.copy, list),
                Operand::Key(list) => machine.store_key(each.copy, *list),
            })?;
        }
        let length = self.with_keys(|machine| machine.count_items(each.copy))?;
        let Progress(mut position) = run.get();
        if is_first && each.resumes {
            let Progress(halted_at) = self.frames[control.own].get();
            self.frames[control.own].set(Progress(0));
            position = if (halted_at as usize) < length { halted_at } else { 0 };
        }
        while (position as usize) < length {
            run.set(Progress(position));
            if let Some(item) = each.item.filter(|_| !self.is_running(control, 0)) {
                self.with_keys(|machine| machine.store_item(each.copy, position as usize, item))?;
                self.probe.wrote(control.node, self.memory);
            }
            if let outcome @ (Running | Failure) = self.child(control, 0) {
                return Ok(outcome);
            }
            position = position.saturating_add(1);
            if (position as usize) < length && !self.spend(control.regions[0].size) {
                run.set(Progress(position));
                return Ok(Running);
            }
        }
        Ok(Success)
    }

    pub(super) fn loop_over(
        &mut self,
        control: &Control,
        run: &mut Frame,
        is_first: bool,
        queue: &Queue,
    ) -> Ticked {
        if !self.is_running(control, 0) {
            let Progress(mut position) = run.get();
            if !self.with_keys(|machine| keys::take_item(machine, queue, is_first, &mut position))? {
                return queue.if_empty.get(self.memory.slots());
            }
            run.set(Progress(position));
            self.probe.wrote(control.node, self.memory);
        }
        Ok(if self.child(control, 0) == Failure { Failure } else { Running })
    }
}
