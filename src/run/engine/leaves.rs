//! Calling the game's leaves: the innermost loop.
//!
//! A debug build does not force these inline. It would give their locals a place in every level of a deep tree.

use std::cell::Cell;
use std::time::Duration;

use super::Probe;
use crate::base::index::Id;
use crate::base::status::{Outcome, Status};
use crate::base::value::Cause;
use crate::run::leaf::{Leaf, Memory, Tick};
use crate::run::program::views::GameRun;
use crate::run::program::{Frame, Instruction, Op, Pc, Takeover, Targets};

/// Keeps a fault on the agent, and tells the observer. `pc` is any of its node's instructions.
#[cold]
#[inline(never)]
pub(super) fn fault(memory: &mut Memory, probe: &mut impl Probe, pc: Pc, cause: Cause) {
    memory.note_fault(pc, cause);
    probe.fault(pc, cause);
}

/// All that a leaf needs. It is always inlined away, so that these stay in registers.
pub(super) struct LeafCaller<'a, W: ?Sized, P> {
    pub world: &'a mut W,
    pub memory: &'a mut Memory,
    pub probe: &'a mut P,
    pub dt: Duration,
}

pub(super) enum Stop {
    Running(Frame),
    /// Before an instruction that was not ticked, or at an exit.
    At(Pc),
}

impl<W: ?Sized, P: Probe> LeafCaller<'_, W, P> {
    /// Calls one of the game's methods with the state of the run that `run` describes.
    #[inline(always)]
    pub fn call<R>(
        &mut self,
        run: &mut Frame,
        is_first: bool,
        method: impl FnOnce(&mut W, &mut Tick) -> R,
    ) -> R {
        let GameRun { started, state } = run.get();
        let owner = run.pc;
        let mut tick = Tick {
            memory: self.memory,
            dt: self.dt,
            started,
            state,
            owner,
            is_first,
            fault: Cell::new(None),
        };
        let result = method(self.world, &mut tick);
        run.set(GameRun { started, state: tick.state });
        match tick.fault.get() {
            None => {}
            Some(Cause::FoundUnset(slots)) => self.probe.found_unset(owner, slots),
            Some(cause) => fault(self.memory, self.probe, owner, cause),
        }
        result
    }

    /// Returns where to go next, or `None` while the leaf runs.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn tick<L: Leaf<W>>(
        &mut self,
        leaf: &L,
        targets: &Targets,
        run: &mut Frame,
        is_first: bool,
    ) -> Option<Pc> {
        let status = self.call(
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
        self.memory.release(run.get::<GameRun>().state);
        self.probe.outcome(run.pc, outcome, self.memory);
        Some(next)
    }

    /// Starts leaf after leaf, up to a control or an exit.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn start_leaves<L: Leaf<W>>(&mut self, code: &[Instruction<L>], entry: Pc) -> Stop {
        self.start_while(code, entry, |_, _| true)
    }

    /// The same in a reactive region, where it also stops at `gate` and at a takeover.
    ///
    /// `latest` is left at the last leaf that was ticked.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn start_leaves_before<L: Leaf<W>>(
        &mut self,
        code: &[Instruction<L>],
        entry: Pc,
        gate: Pc,
        latest: &mut Pc,
    ) -> Stop {
        let before_gate = &code[..code.len().min(gate.index())];
        self.start_while(before_gate, entry, |pc, instruction| {
            let is_plain = instruction.takeover == Takeover::Later;
            if is_plain {
                *latest = pc;
            }
            is_plain
        })
    }

    #[inline(always)]
    fn start_while<L: Leaf<W>>(
        &mut self,
        code: &[Instruction<L>],
        mut pc: Pc,
        mut may_start: impl FnMut(Pc, &Instruction<L>) -> bool,
    ) -> Stop {
        let fresh = GameRun::starting(self.memory.clock);
        while let Some(instruction @ Instruction { op: Op::Leaf(leaf), targets, .. }) = code.get(pc.index())
            && may_start(pc, instruction)
        {
            let mut run = Frame::starting(pc).with(fresh);
            let Some(next) = self.tick(leaf, targets, &mut run, true) else { return Stop::Running(run) };
            pc = next;
        }
        Stop::At(pc)
    }
}
