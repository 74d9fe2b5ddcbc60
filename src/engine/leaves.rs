//! Calling the game's leaves: the innermost loop.

use std::time::Duration;

use super::Probe;
use crate::leaf::{Leaf, Memory, Tick};
use crate::program::{Frame, Instruction, Op, Targets};
use crate::status::{Outcome, Status};

/// Calls one of the game's methods with the state of the run that `run` describes.
#[inline(always)]
pub(super) fn with_tick<R>(
    memory: &mut Memory,
    dt: Duration,
    run: &mut Frame,
    is_first: bool,
    call: impl FnOnce(&mut Tick) -> R,
) -> R {
    let mut tick = Tick { memory, dt, started: run.time, state: run.count, owner: run.pc, is_first };
    let result = call(&mut tick);
    run.count = tick.state;
    result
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
    /// Returns where to go next, or `None` while the leaf runs.
    #[inline(always)]
    pub fn tick<L: Leaf<W>>(
        &mut self,
        leaf: &L,
        targets: &Targets,
        run: &mut Frame,
        is_first: bool,
    ) -> Option<u32> {
        let status = with_tick(self.memory, self.dt, run, is_first, |tick| leaf.tick(self.world, tick));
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
