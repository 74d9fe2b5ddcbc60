//! Runs a program over one agent's frames and memory.

mod branches;
mod choice;
mod custom;
mod events;
mod guards;
mod halt;
mod keys;
mod leaves;
mod lists;
mod lookahead;
mod loops;
mod parallel;
mod probe;
mod reactive;
mod rules;
mod shortcuts;
mod timers;

use std::time::Duration;

pub(crate) use events::{attend, is_pending};
pub(crate) use keys::time as time_in_key;
use leaves::{LeafCaller, Stop};
pub(crate) use lookahead::{Hindrance, Restless, is_busy, next_deadline};
pub(crate) use probe::Probe;
use shortcuts::Resumed;

use crate::base::index::Id;
use crate::base::limits;
use crate::base::status::Outcome;
use crate::base::value::Cause;
use crate::run::leaf::{Leaf, Memory};
use crate::run::nodes::NodeId;
use crate::run::program::{Control, ControlId, Frame, FrameId, Frames, Instruction, Op, Pc, Program, Region};

/// A control's outcome, or the fault that fails it.
type Ticked = Result<Outcome, Cause>;

/// Everything that one tick or one halt works on.
pub(crate) struct Engine<'a, L, W: ?Sized, P> {
    program: &'a Program<L>,
    frames: &'a mut [Frame],
    memory: &'a mut Memory,
    world: &'a mut W,
    probe: &'a mut P,
    dt: Duration,
    /// Node visits that repeats may still spend.
    budget: u32,
    /// The frame of a reactive selector whose running branch an `OnEvent` or a guarded `When` is to halt, if it starts.
    offered: Option<FrameId>,
}

/// Ticks the root. Leaves in the root's own region run here, without the cost of an [`Engine`].
#[inline(always)]
pub(crate) fn tick<L: Leaf<W>, W: ?Sized, P: Probe>(
    program: &Program<L>,
    frames: &mut Frames,
    memory: &mut Memory,
    world: &mut W,
    probe: &mut P,
    dt: Duration,
) -> Outcome {
    let mut caller = LeafCaller { world, memory, probe, dt };
    let frame = frames.root_mut();
    let mut pc = program.entry;
    if let Some(instruction) = program.code.get(frame.pc) {
        let Op::Leaf(leaf) = &instruction.op else {
            return match &program.reactive_root {
                Some(region) => reactive::resume_root(program, region, frames, caller),
                None => Engine::new(program, frames, memory, world, probe, dt).resume_root(instruction),
            };
        };
        let Some(next) = caller.tick(leaf, &instruction.targets, frame, false) else {
            return Outcome::Running;
        };
        frame.stop();
        pc = next;
    }
    // Read once, so that the compiler knows that the test for an exit repeats the loop's own.
    let code: &[Instruction<L>] = &program.code;
    match caller.start_leaves(code, pc) {
        Stop::Running(run) => {
            *frame = run;
            Outcome::Running
        }
        Stop::At(pc) if pc.index() >= code.len() => pc.exit_outcome(),
        Stop::At(pc) => Engine::new(program, frames, memory, world, probe, dt).run(FrameId::ROOT, pc),
    }
}

impl<'a, L: Leaf<W>, W: ?Sized, P: Probe> Engine<'a, L, W, P> {
    #[inline(always)]
    pub fn new(
        program: &'a Program<L>,
        frames: &'a mut [Frame],
        memory: &'a mut Memory,
        world: &'a mut W,
        probe: &'a mut P,
        dt: Duration,
    ) -> Self {
        debug_assert_eq!(frames.len(), program.frames);
        Engine { program, frames, memory, world, probe, dt, budget: limits::VISITS_PER_TICK, offered: None }
    }

    #[inline(always)]
    fn parts(&mut self) -> (&'a Program<L>, &mut [Frame], LeafCaller<'_, W, P>) {
        let caller = LeafCaller { world: self.world, memory: self.memory, probe: self.probe, dt: self.dt };
        (self.program, self.frames, caller)
    }

    #[inline(always)]
    fn caller(&mut self) -> LeafCaller<'_, W, P> {
        self.parts().2
    }

    #[inline(always)]
    fn region(&mut self, region: &Region) -> Outcome {
        self.run(region.frame, region.entry)
    }

    /// Ticks a control's child.
    #[inline(always)]
    fn child(&mut self, control: &Control, position: usize) -> Outcome {
        self.region(&control.regions[position])
    }

    #[inline(always)]
    fn is_running(&self, control: &Control, position: usize) -> bool {
        self.frames[control.regions[position].frame].is_running()
    }

    /// Resumes the control that is running in the root's frame.
    #[inline(never)]
    fn resume_root(&mut self, running: &'a Instruction<L>) -> Outcome {
        let (program, frames, mut caller) = self.parts();
        match caller.resume_directly(program, frames, FrameId::ROOT, running) {
            Resumed::StillRunning => Outcome::Running,
            Resumed::Finished(_) | Resumed::NeedsRule => self.run(FrameId::ROOT, program.entry),
        }
    }

    /// Resumes a region, or starts it at `entry` if it is not running.
    #[inline(never)]
    fn run(&mut self, frame: FrameId, entry: Pc) -> Outcome {
        let code: &[Instruction<L>] = &self.program.code;
        let mut pc = entry;
        let mut run = self.frames[frame];
        if let Some(instruction) = code.get(run.pc.index()) {
            let Some(next) = self.resume(instruction, &mut run) else {
                self.frames[frame] = run;
                return Outcome::Running;
            };
            self.frames[frame].stop();
            pc = next;
        } else if let Some(next) = run.where_to_go_on() {
            self.frames[frame].stop();
            pc = next;
        }
        self.frames[frame] = loop {
            let stop = match self.caller().start_leaves(code, pc) {
                Stop::Running(leaf) => break leaf,
                Stop::At(stop) => stop,
            };
            let Some(Instruction { op: Op::Control(control), targets, .. }) = code.get(stop.index()) else {
                return stop.exit_outcome();
            };
            if let Some(next) = self.pass_scripts(*control, stop) {
                pc = next;
                continue;
            }
            let mut run = Frame::starting(stop);
            match targets.after(self.call(*control, &mut run, true)) {
                Some(next) => pc = next,
                None => break run,
            }
        };
        Outcome::Running
    }

    /// Ticks a running instruction. Returns where to go next, or `None` while it runs.
    #[inline(always)]
    fn resume(&mut self, instruction: &Instruction<L>, run: &mut Frame) -> Option<Pc> {
        match &instruction.op {
            Op::Leaf(leaf) => self.caller().tick(leaf, &instruction.targets, run, false),
            Op::Control(control) => instruction.targets.after(self.call(*control, run, false)),
            Op::Derived => unreachable!("no jump leads to a derived node"),
        }
    }

    #[inline(always)]
    fn call(&mut self, control: ControlId, run: &mut Frame, is_first: bool) -> Outcome {
        // A copy, so that the caller's can stay in registers.
        let mut copy = *run;
        let outcome = self.control(&self.program.controls[control], &mut copy, is_first);
        run.copy_state(&copy);
        outcome
    }

    #[inline(never)]
    fn control(&mut self, control: &Control, run: &mut Frame, is_first: bool) -> Outcome {
        let outcome = self.follow_rule(control, run, is_first).unwrap_or_else(|cause| {
            self.fault(control.node, cause);
            Outcome::Failure
        });
        if outcome != Outcome::Running {
            self.halt_children(control);
        }
        self.probe.outcome(run.pc, outcome, self.memory);
        outcome
    }

    fn are_children_idle(&self, control: &Control) -> bool {
        control.child_frames().all(|frame| self.frames[frame].pc == Pc::NOWHERE)
    }

    /// Draws on the budget for one more round. `false` once it is spent.
    #[inline]
    fn spend(&mut self, visits: u32) -> bool {
        let is_enough = self.budget >= visits;
        self.budget = self.budget.saturating_sub(visits);
        is_enough
    }

    fn fault(&mut self, node: NodeId, cause: Cause) {
        leaves::fault(self.memory, self.probe, Pc::of(node), cause);
    }
}
