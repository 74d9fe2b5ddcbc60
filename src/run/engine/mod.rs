//! Runs a program over one agent's frames and memory.

mod branches;
mod custom;
mod guards;
mod halt;
mod keys;
mod leaves;
mod lists;
mod loops;
mod parallel;
mod probe;
mod reactive;
mod timers;

use std::time::Duration;

pub(crate) use custom::{HALT_PENDING, TICK_PENDING};
pub(crate) use halt::running_nodes;
use leaves::{Leaves, Stop};
pub(crate) use probe::Probe;

use crate::base::limits;
use crate::base::status::Outcome;
use crate::base::value::Cause;
use crate::run::leaf::{Leaf, Memory};
use crate::run::program::{Control, Frame, Instruction, NONE, Op, Program, Region, Rule, exit_outcome};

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
    /// The branch that a reactive selector has left for a guarded `When` to halt.
    lent: Frame,
}

/// Ticks the root. Leaves in the root's own region run here, without the cost of an [`Engine`].
#[inline(always)]
pub(crate) fn tick<L: Leaf<W>, W: ?Sized, P: Probe>(
    program: &Program<L>,
    frames: &mut [Frame],
    memory: &mut Memory,
    world: &mut W,
    probe: &mut P,
    dt: Duration,
) -> Outcome {
    let mut leaves = Leaves { world, memory, probe, dt };
    let Some(frame) = frames.first_mut() else { return Outcome::Failure };
    let mut pc = program.entry;
    if let Some(instruction) = program.code.get(frame.pc as usize) {
        let Op::Leaf(leaf) = &instruction.op else {
            return match &program.reactive_root {
                Some(region) => tick_reactive(program, region, frames, leaves),
                None => Engine::new(program, frames, memory, world, probe, dt).run(0, pc),
            };
        };
        let Some(next) = leaves.tick(leaf, &instruction.targets, frame, false) else {
            return Outcome::Running;
        };
        (pc, frame.pc) = (next, NONE);
    }
    match leaves.start::<false, L>(&program.code, pc, &mut 0) {
        Stop::Running(run) => {
            *frame = run;
            Outcome::Running
        }
        Stop::At(pc) if pc as usize >= program.code.len() => exit_outcome(pc),
        Stop::At(pc) => Engine::new(program, frames, memory, world, probe, dt).run(0, pc),
    }
}

/// Resumes a [`Program::reactive_root`].
#[inline(always)]
fn tick_reactive<L: Leaf<W>, W: ?Sized, P: Probe>(
    program: &Program<L>,
    region: &Region,
    frames: &mut [Frame],
    mut leaves: Leaves<'_, W, P>,
) -> Outcome {
    let cursor =
        reactive::glide(&program.code, &mut frames[region.frame as usize], region.entry, &mut leaves);
    let Leaves { world, memory, probe, dt } = leaves;
    let Some(cursor) = cursor else {
        probe.outcome(program.entry, Outcome::Running, memory);
        return Outcome::Running;
    };
    Engine::new(program, frames, memory, world, probe, dt).react_at_root(region, cursor)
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
        Engine {
            program,
            frames,
            memory,
            world,
            probe,
            dt,
            budget: limits::VISITS_PER_TICK,
            lent: Frame::IDLE,
        }
    }

    #[inline(always)]
    fn leaves(&mut self) -> Leaves<'_, W, P> {
        Leaves { world: self.world, memory: self.memory, probe: self.probe, dt: self.dt }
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
        self.frames[control.regions[position].frame as usize].is_running()
    }

    /// Resumes a region, or starts it at `entry` if it is not running.
    #[inline(never)]
    fn run(&mut self, frame: u32, entry: u32) -> Outcome {
        let (code, frame) = (&*self.program.code, frame as usize);
        let mut pc = entry;
        let mut run = self.frames[frame];
        if let Some(instruction) = code.get(run.pc as usize) {
            let Some(next) = self.step(instruction, &mut run, false) else {
                self.frames[frame] = run;
                return Outcome::Running;
            };
            (pc, self.frames[frame].pc) = (next, NONE);
        }
        loop {
            match self.leaves().start::<false, L>(code, pc, &mut 0) {
                Stop::Running(leaf) => run = leaf,
                Stop::At(stop) => {
                    let Some(instruction @ Instruction { op: Op::Control(index), .. }) =
                        code.get(stop as usize)
                    else {
                        return exit_outcome(stop);
                    };
                    run = Frame::starting(stop, self.memory.clock);
                    if let Some(next) = instruction.targets.after(self.call(*index, &mut run, true)) {
                        pc = next;
                        continue;
                    }
                }
            }
            self.frames[frame] = run;
            return Outcome::Running;
        }
    }

    /// Ticks one instruction. Returns where to go next, or `None` while it runs.
    #[inline(always)]
    fn step(&mut self, instruction: &Instruction<L>, run: &mut Frame, is_first: bool) -> Option<u32> {
        match &instruction.op {
            Op::Leaf(leaf) => self.leaves().tick(leaf, &instruction.targets, run, is_first),
            Op::Control(index) => instruction.targets.after(self.call(*index, run, is_first)),
        }
    }

    #[inline(always)]
    fn call(&mut self, control: u32, run: &mut Frame, is_first: bool) -> Outcome {
        // A copy, so that the caller's can stay in registers.
        let mut own = *run;
        let outcome = self.control(&self.program.controls[control as usize], &mut own, is_first);
        (run.count, run.time) = (own.count, own.time);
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

    #[inline(always)]
    fn follow_rule(&mut self, control: &Control, run: &mut Frame, is_first: bool) -> Ticked {
        match &control.rule {
            Rule::List { decisive, yields, recall } => {
                Ok(self.list(control, run, is_first, *decisive, *yields, *recall))
            }
            Rule::Ordered { decisive, order } => self.ordered(control, run, is_first, *decisive, order),
            Rule::Reactive { can_skip, borrows } => {
                Ok(self.reactive(&control.regions[0], *can_skip, *borrows))
            }
            Rule::Parallel { successes, failures } => self.parallel(control, *successes, *failures),
            Rule::ParallelAll { max_failures } => self.parallel_all(control, *max_failures),
            Rule::IfThenElse => self.if_then_else(control, run),
            Rule::WhileDoElse => self.while_do_else(control),
            Rule::Switch { variable, cases } => self.switch(control, run, variable, cases),
            Rule::TryCatch { .. } => Ok(self.try_catch(control, run, is_first)),
            Rule::Loop(looping) => self.repeat(control, run, looping),
            Rule::LoopUntil => Ok(self.loop_until(control, run)),
            Rule::LoopOver { .. } => self.loop_over(control, run, is_first),
            Rule::Learn { on, target } => Ok(self.learn(control, *on, *target)),
            Rule::Sleep(time) | Rule::Delay(time) => self.delay(control, run, is_first, *time),
            Rule::Timeout(time) => self.timeout(control, run, is_first, *time),
            Rule::Cooldown(time) => self.cooldown(control, *time),
            Rule::RunOnce { then_skip } => Ok(self.run_once(control, *then_skip)),
            Rule::Precondition { condition, otherwise } => self.precondition(control, condition, *otherwise),
            Rule::Check { left, right, as_text, otherwise } => {
                self.check(control, [left, right], *as_text, *otherwise)
            }
            Rule::Updated { slot, otherwise } => Ok(self.updated(control, *slot, *otherwise)),
            Rule::Constant(outcome) => Ok(*outcome),
            Rule::Set { slot, value } => {
                keys::set(self.memory.slots_mut(), *slot, value).map(|()| Outcome::Success)
            }
            Rule::Unset(slot) => Ok(keys::unset(self.memory.slots_mut(), *slot)),
            Rule::Script(script) => {
                script.run(self.memory.slots_mut(), &mut self.budget).map(|_| Outcome::Success)
            }
            Rule::ScriptCondition(script) => {
                script.holds(self.memory.slots_mut(), &mut self.budget).map(Outcome::from)
            }
            Rule::Guard(conditions) => self.guard(control, is_first, conditions),
            Rule::Custom(index) => self.custom(control, run, is_first, *index),
        }
    }

    /// Draws on the budget for one more round. `false` once it is spent.
    #[inline]
    fn spend(&mut self, visits: u32) -> bool {
        let is_enough = self.budget >= visits;
        self.budget = self.budget.saturating_sub(visits);
        is_enough
    }

    fn fault(&mut self, node: u32, cause: Cause) {
        leaves::fault(self.memory, self.probe, node, cause);
    }
}
