//! Drives the game's own composites, step by step.

use super::{Engine, Probe, Ticked};
use crate::base::status::{Outcome, Status};
use crate::base::value::Cause;
use crate::run::leaf::{Leaf, Step, Tick, Turn};
use crate::run::program::{Control, Frame};

/// In the control's own frame: the step that the budget put off until the next tick. `time` is its child.
const NOTHING_PENDING: u32 = 0;
pub(crate) const TICK_PENDING: u32 = 1;
pub(crate) const HALT_PENDING: u32 = 2;

impl<L: Leaf<W>, W: ?Sized, P: Probe> Engine<'_, L, W, P> {
    pub(super) fn custom(
        &mut self,
        control: &Control,
        run: &mut Frame,
        is_first: bool,
        index: u32,
    ) -> Ticked {
        let node = &self.program.customs[index as usize];
        let ticked = self.drive(control, run, is_first, node);
        if ticked.is_err() && !is_first {
            // It has returned `Running` and now gets no say in its end, so it is told.
            self.halt_children(control);
            self.leaves().lend(run, false, |world, tick| node.halt(world, tick));
        }
        if ticked != Ok(Outcome::Running) {
            self.memory.release(run.count);
        }
        ticked
    }

    /// One pass from left to right, and one halt for each child, are free. Anything more is a repeat.
    fn drive(&mut self, control: &Control, run: &mut Frame, is_first: bool, node: &L) -> Ticked {
        let pending = &mut self.frames[control.own as usize];
        let mut put_off = match std::mem::replace(&mut pending.count, NOTHING_PENDING) {
            TICK_PENDING if !is_first => Some(Step::Tick(pending.time as usize)),
            HALT_PENDING if !is_first => Some(Step::Halt(pending.time as usize)),
            _ => None,
        };
        let (mut turn, mut first_free, mut free_halts) = (Turn::Start, 0, control.regions.len());
        loop {
            let ask = |world: &mut W, tick: &mut Tick| node.step(world, tick, turn);
            let (kind, child) = match put_off.take().unwrap_or_else(|| self.leaves().lend(run, is_first, ask))
            {
                Step::Tick(child) => (TICK_PENDING, child),
                Step::Halt(child) => (HALT_PENDING, child),
                Step::Return(status) => return Ok(status.into()),
                Step::Fault(reason) => return Err(Cause::Other(reason)),
            };
            let region = control
                .regions
                .get(child)
                .ok_or(Cause::Other("`Leaf::step` named a child that this node does not have"))?;
            let (is_free, cost) =
                if kind == TICK_PENDING { (child >= first_free, region.size) } else { (free_halts > 0, 1) };
            if !is_free && !self.spend(cost) {
                let pending = &mut self.frames[control.own as usize];
                (pending.count, pending.time) = (kind, child as u64);
                return Ok(Outcome::Running);
            }
            turn = if kind == TICK_PENDING {
                first_free = first_free.max(child + 1);
                Turn::Ticked { child, status: self.region(region).status().unwrap_or(Status::Success) }
            } else {
                free_halts = free_halts.saturating_sub(1);
                self.halt_frame(region.frame);
                Turn::Halted { child }
            };
        }
    }
}
