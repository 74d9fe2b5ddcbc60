//! Controls that read the agent's clock.

use super::{Engine, Probe, Ticked, keys};
use crate::base::status::Outcome::{Failure, Running, Success};
use crate::base::value::Cause;
use crate::run::leaf::Leaf;
use crate::run::program::views::{CoolingUntil, Deadline};
use crate::run::program::{Control, Frame, FrameId, Time};

impl<L: Leaf<W>, W: ?Sized, P: Probe> Engine<'_, L, W, P> {
    #[inline]
    fn deadline(&self, time: Time) -> Result<u64, Cause> {
        Ok(self.memory.clock.saturating_add(keys::nanoseconds(self.memory.slots(), time)?))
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

    pub(super) fn cooldown(&mut self, control: &Control, time: Time) -> Ticked {
        if self.is_cooling(control.own) {
            return Ok(Failure);
        }
        let outcome = self.child(control, 0);
        if outcome == Success {
            let until = self.deadline(time)?;
            self.frames[control.own].set(CoolingUntil(until));
        }
        Ok(outcome)
    }

    #[inline]
    pub(super) fn is_cooling(&self, cooldown: FrameId) -> bool {
        let CoolingUntil(until) = self.frames[cooldown].get();
        self.memory.clock < until
    }
}
