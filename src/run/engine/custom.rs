//! Drives the game's own composites, step by step.

use super::{Engine, Probe, Ticked};
use crate::base::status::{Outcome, Status};
use crate::base::value::Cause;
use crate::run::leaf::{Leaf, Step, Tick, Turn};
use crate::run::program::views::{ChildStep, GameRun, PutOff};
use crate::run::program::{Control, CustomId, Frame};

const NO_SUCH_CHILD: Cause = Cause::Other("`Leaf::step` named a child that this node does not have");

impl<L: Leaf<W>, W: ?Sized, P: Probe> Engine<'_, L, W, P> {
    pub(super) fn custom(
        &mut self,
        control: &Control,
        run: &mut Frame,
        is_first: bool,
        custom: CustomId,
    ) -> Ticked {
        if is_first {
            run.set(GameRun::starting(self.memory.clock));
            self.frames[control.own].set(PutOff(None));
        }
        let node = &self.program.customs[custom];
        let ticked = self.drive(control, run, is_first, node);
        if ticked.is_err() && !is_first {
            // It has returned `Running` and now gets no say in its end, so it is told.
            self.halt_children(control);
            self.caller().call(run, false, |world, tick| node.halt(world, tick));
        }
        if ticked != Ok(Outcome::Running) {
            self.memory.release(run.get::<GameRun>().state);
        }
        ticked
    }

    /// One pass from left to right, and one halt for each child, are free. Anything more is a repeat.
    fn drive(&mut self, control: &Control, run: &mut Frame, is_first: bool, node: &L) -> Ticked {
        let PutOff(mut put_off) = self.frames[control.own].get();
        self.frames[control.own].set(PutOff(None));
        let mut turn = Turn::Start;
        let mut first_free_child = 0;
        let mut free_halts = control.regions.len();
        loop {
            let ask = |world: &mut W, tick: &mut Tick| node.step(world, tick, turn);
            let step = match put_off.take() {
                Some(step) => step,
                None => match self.caller().call(run, is_first, ask) {
                    Step::Tick(child) => ChildStep { child, is_halt: false },
                    Step::Halt(child) => ChildStep { child, is_halt: true },
                    Step::Return(status) => return Ok(status.into()),
                    Step::Fault(reason) => return Err(Cause::Other(reason)),
                },
            };
            let ChildStep { child, is_halt } = step;
            let region = control.regions.get(child).ok_or(NO_SUCH_CHILD)?;
            let is_paid_for = match is_halt {
                true => free_halts > 0 || self.spend(1),
                false => child >= first_free_child || self.spend(region.size),
            };
            if !is_paid_for {
                self.frames[control.own].set(PutOff(Some(step)));
                return Ok(Outcome::Running);
            }
            self.probe.wrote(control.node, self.memory);
            turn = if is_halt {
                free_halts = free_halts.saturating_sub(1);
                self.halt_frame(region.frame);
                Turn::Halted { child }
            } else {
                first_free_child = first_free_child.max(child + 1);
                Turn::Ticked { child, status: self.region(region).status().unwrap_or(Status::Success) }
            };
        }
    }
}
