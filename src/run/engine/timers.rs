//! Controls that read the agent's clock.

use super::{Engine, Probe, Ticked, keys};
use crate::base::status::Outcome::{Failure, Running, Success};
use crate::base::value::{Cause, SlotId};
use crate::run::leaf::Leaf;
use crate::run::program::views::{CoolingUntil, Deadline, HeldResult};
use crate::run::program::{Control, ControlId, Cooling, Frame, Rule, Time};

impl<L: Leaf<W>, W: ?Sized, P: Probe> Engine<'_, L, W, P> {
    /// How long a timer lasts this time.
    #[inline]
    fn length(&mut self, time: Time) -> Result<u64, Cause> {
        match time {
            Time::Nanoseconds(nanoseconds) => Ok(nanoseconds),
            Time::Between { shortest, longest } => {
                Ok(shortest + self.memory.random.below(longest - shortest))
            }
            Time::Key { slot, unit } => self.length_in_key(slot, unit),
        }
    }

    #[inline(never)]
    fn length_in_key(&mut self, slot: SlotId, unit: u32) -> Result<u64, Cause> {
        let time = keys::time(self.memory.slots(), slot, unit)?;
        self.length(time)
    }

    #[inline]
    fn deadline(&mut self, time: Time) -> Result<u64, Cause> {
        Ok(self.length(time)?.saturating_add(self.memory.clock))
    }

    /// `Delay`, and `Sleep`, which is one without a child.
    pub(super) fn delay(&mut self, control: &Control, run: &mut Frame, is_first: bool, time: Time) -> Ticked {
        if is_first {
            run.set(Deadline(Some(self.deadline(time)?)));
        }
        let Deadline(deadline) = run.get();
        if deadline.is_some_and(|deadline| self.memory.clock < deadline) {
            return Ok(Running);
        }
        Ok(control.regions.first().map_or(Success, |child| self.region(child)))
    }

    /// As in BehaviorTree.CPP, a time of 0 disables it.
    pub(super) fn timeout(
        &mut self,
        control: &Control,
        run: &mut Frame,
        is_first: bool,
        time: Time,
    ) -> Ticked {
        if is_first {
            let deadline = self.deadline(time)?;
            run.set(Deadline((deadline > self.memory.clock).then_some(deadline)));
        } else if let Deadline(Some(deadline)) = run.get()
            && self.memory.clock >= deadline
        {
            return Ok(Failure);
        }
        Ok(self.child(control, 0))
    }

    pub(super) fn cooldown(&mut self, control: &Control, cooling: &Cooling) -> Ticked {
        if self.is_cooling(control, cooling)? {
            return Ok(Failure);
        }
        let outcome = self.child(control, 0);
        if cooling.follows(outcome) {
            let until = self.deadline(cooling.time)?;
            self.frames[control.own].set(CoolingUntil(Some(until)));
        }
        Ok(outcome)
    }

    /// The first cooling counts from the agent's spawning, but its length is settled only now, when the
    /// game has had the chance to write its key.
    #[inline]
    fn is_cooling(&mut self, control: &Control, cooling: &Cooling) -> Result<bool, Cause> {
        let until = match self.frames[control.own].get() {
            CoolingUntil(Some(until)) => until,
            CoolingUntil(None) if !cooling.from_spawning => return Ok(false),
            CoolingUntil(None) => {
                let until = self.length(cooling.time)?;
                self.frames[control.own].set(CoolingUntil(Some(until)));
                until
            }
        };
        Ok(self.memory.clock < until)
    }

    /// Whether a `Cooldown` that was ticked now would fail without ticking its child.
    pub(super) fn would_refuse(&mut self, cooldown: ControlId) -> bool {
        let control = &self.program.controls[cooldown];
        let Rule::Cooldown(cooling) = &control.rule else { return false };
        self.is_cooling(control, cooling).unwrap_or(true)
    }

    pub(super) fn every(&mut self, control: &Control, time: Time) -> Ticked {
        let held: HeldResult = self.frames[control.own].get();
        if self.memory.clock < held.until {
            return Ok(held.succeeded.into());
        }
        let faults = self.memory.faults();
        let outcome = self.child(control, 0);
        if outcome.is_result() && self.memory.faults() == faults {
            let until = self.deadline(time)?;
            self.frames[control.own].set(HeldResult { until, succeeded: outcome == Success });
        }
        Ok(outcome)
    }
}
