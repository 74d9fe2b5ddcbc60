//! Calling the game's leaves: the innermost loop.

use std::cell::Cell;
use std::time::Duration;

use super::Probe;
use crate::base::status::{Outcome, Status};
use crate::base::value::Cause;
use crate::run::leaf::{Leaf, Memory, Tick};
use crate::run::program::{Frame, Instruction, Op, Targets};

/// Keeps a fault on the agent, and tells the observer. `pc` is any of its node's instructions.
#[cold]
#[inline(never)]
pub(super) fn fault(memory: &mut Memory, probe: &mut impl Probe, pc: u32, cause: Cause) {
    memory.rare_mut().fault = Some((pc, cause));
    probe.fault(pc, cause);
}

/// All that a leaf needs. It is always inlined away, so that these stay in registers.
pub(super) struct Leaves<'a, W: ?Sized, P> {
    pub world: &'a mut W,
    pub memory: &'a mut Memory,
    pub probe: &'a mut P,
    pub dt: Duration,
}

pub(super) enum Stop {
    Running(Frame),
    /// Before an instruction that was not ticked, or at an exit.
    At(u32),
}

impl<W: ?Sized, P: Probe> Leaves<'_, W, P> {
    /// Calls one of the game's methods with the state of the run that `run` describes.
    #[inline(always)]
    pub fn lend<R>(
        &mut self,
        run: &mut Frame,
        is_first: bool,
        call: impl FnOnce(&mut W, &mut Tick) -> R,
    ) -> R {
        let (started, state, owner, noted) = (run.time, run.count, run.pc, Cell::new(None));
        let mut tick =
            Tick { memory: self.memory, dt: self.dt, started, state, owner, is_first, fault: noted };
        let result = call(self.world, &mut tick);
        run.count = tick.state;
        if let Some(cause) = tick.fault.get() {
            fault(self.memory, self.probe, owner, cause);
        }
        result
    }

    /// Returns where to go next, or `None` while the leaf runs.
    #[inline(always)]
    pub fn tick<L: Leaf<W>>(
        &mut self,
        leaf: &L,
        targets: &Targets,
        run: &mut Frame,
        is_first: bool,
    ) -> Option<u32> {
        let status = self.lend(
            run,
            is_first,
            #[inline(always)]
            |world, tick| leaf.tick(world, tick),
        );
        let (outcome, next) = match status {
            Status::Running => {
                self.probe.outcome(run.pc, Outcome::Running, self.memory);
                return None;
            }
            Status::Success => (Outcome::Success, targets.success),
            Status::Failure => {
                // Keeps this a branch. As a conditional move, each leaf would wait for the one before it.
                std::hint::black_box(());
                (Outcome::Failure, targets.failure)
            }
        };
        self.memory.release(run.count);
        self.probe.outcome(run.pc, outcome, self.memory);
        Some(next)
    }

    /// Starts leaf after leaf, up to a control or the end of `code`; in a reactive region also up to a
    /// takeover. `last` is left at the last one that was ticked.
    #[inline(always)]
    pub fn start<const REACTIVE: bool, L: Leaf<W>>(
        &mut self,
        code: &[Instruction<L>],
        mut pc: u32,
        last: &mut u32,
    ) -> Stop {
        let clock = self.memory.clock;
        while let Some(Instruction { op: Op::Leaf(leaf), targets, takeover, .. }) = code.get(pc as usize)
            && (!REACTIVE || *takeover == 0)
        {
            let mut run = Frame::starting(pc, clock);
            *last = pc;
            let Some(next) = self.tick(leaf, targets, &mut run, true) else { return Stop::Running(run) };
            pc = next;
        }
        Stop::At(pc)
    }
}
