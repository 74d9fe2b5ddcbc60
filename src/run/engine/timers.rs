//! Controls that read the agent's clock. They keep their deadline in `time`.

use super::{Engine, Probe, Ticked, keys};
use crate::base::status::Outcome::{Failure, Running, Success};
use crate::base::value::Cause;
use crate::run::leaf::Leaf;
use crate::run::program::{Control, Frame, Time};

impl<L: Leaf<W>, W: ?Sized, P: Probe> Engine<'_, L, W, P> {
    #[inline]
    fn deadline(&self, time: Time) -> Result<u64, Cause> {
        Ok(self.memory.clock.saturating_add(keys::nanoseconds(self.memory.slots(), time)?))
    }

    /// `Delay`, and `Sleep`, which is one without a child.
    pub(super) fn delay(&mut self, control: &Control, run: &mut Frame, is_first: bool, time: Time) -> Ticked {
        if is_first {
            run.time = self.deadline(time)?;
        }
        Ok(match control.regions.first() {
            _ if self.memory.clock < run.time => Running,
            Some(child) => self.region(child),
            None => Success,
        })
    }

    /// `run.count` is 1 if the timer is set: as in BehaviorTree.CPP, a time of 0 disables it.
    pub(super) fn timeout(
        &mut self,
        control: &Control,
        run: &mut Frame,
        is_first: bool,
        time: Time,
    ) -> Ticked {
        if is_first {
            run.time = self.deadline(time)?;
            run.count = (run.time > self.memory.clock).into();
        } else if run.count == 1 && self.memory.clock >= run.time {
            return Ok(Failure);
        }
        Ok(self.child(control, 0))
    }

    pub(super) fn cooldown(&mut self, control: &Control, time: Time) -> Ticked {
        if self.is_cooling_down(control) {
            return Ok(Failure);
        }
        let outcome = self.child(control, 0);
        if outcome == Success {
            self.frames[control.own as usize].time = self.deadline(time)?;
        }
        Ok(outcome)
    }

    #[inline]
    pub(super) fn is_cooling_down(&self, cooldown: &Control) -> bool {
        self.memory.clock < self.frames[cooldown.own as usize].time
    }
}
