//! Runs a program over one agent's frames and memory.

mod branches;
mod custom;
mod guards;
mod halt;
mod keys;
mod lists;
mod loops;
mod parallel;
mod probe;
mod reactive;
mod timers;

use std::time::Duration;

pub(crate) use halt::running_nodes;
pub(crate) use probe::Probe;

use crate::leaf::{Leaf, Memory, Tick};
use crate::limits;
use crate::program::{Control, Frame, Instruction, NONE, Op, Program, Region, Rule, exit_outcome};
use crate::status::{Outcome, Status};
use crate::value::Cause;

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
    let Some(frame) = frames.first_mut() else { return Outcome::Failure };
    let (mut run, mut is_first) = resume(frame, program.entry, memory.clock);
    loop {
        let Some(instruction) = program.code.get(run.pc as usize) else {
            frame.pc = NONE;
            return exit_outcome(run.pc);
        };
        let Op::Leaf(leaf) = &instruction.op else {
            return Engine::new(program, frames, memory, world, probe, dt).run_from(0, run, is_first);
        };
        let Some(next) =
            instruction.targets.after(tick_leaf(leaf, world, memory, probe, dt, &mut run, is_first))
        else {
            *frame = run;
            return Outcome::Running;
        };
        (run, is_first) = (Frame::starting(next, memory.clock), true);
    }
}

/// Where a region goes on, and whether that is a fresh start.
#[inline(always)]
fn resume(frame: &Frame, entry: u32, clock: u64) -> (Frame, bool) {
    if frame.is_running() { (*frame, false) } else { (Frame::starting(entry, clock), true) }
}

/// Calls one of the game's methods with the state of the run that `run` describes.
#[inline(always)]
fn with_tick<R>(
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

#[inline(always)]
fn tick_leaf<L: Leaf<W>, W: ?Sized, P: Probe>(
    leaf: &L,
    world: &mut W,
    memory: &mut Memory,
    probe: &mut P,
    dt: Duration,
    run: &mut Frame,
    is_first: bool,
) -> Outcome {
    let status = with_tick(memory, dt, run, is_first, |tick| leaf.tick(world, tick));
    if status != Status::Running {
        memory.release(run.count);
    }
    probe.outcome(run.pc, status.into(), memory);
    status.into()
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
    fn region(&mut self, region: &Region) -> Outcome {
        let (run, is_first) = resume(&self.frames[region.frame as usize], region.entry, self.memory.clock);
        self.run_from(region.frame, run, is_first)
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

    #[inline(never)]
    fn run_from(&mut self, frame: u32, mut run: Frame, mut is_first: bool) -> Outcome {
        let code = &*self.program.code;
        loop {
            let Some(instruction) = code.get(run.pc as usize) else {
                self.frames[frame as usize].pc = NONE;
                return exit_outcome(run.pc);
            };
            let Some(next) = instruction.targets.after(self.step(instruction, &mut run, is_first)) else {
                self.frames[frame as usize] = run;
                return Outcome::Running;
            };
            (run, is_first) = (Frame::starting(next, self.memory.clock), true);
        }
    }

    #[inline(always)]
    fn step(&mut self, instruction: &Instruction<L>, run: &mut Frame, is_first: bool) -> Outcome {
        match &instruction.op {
            Op::Leaf(leaf) => tick_leaf(leaf, self.world, self.memory, self.probe, self.dt, run, is_first),
            Op::Control(index) => {
                let control = &self.program.controls[*index as usize];
                if let Rule::Reactive { can_skip, borrows } = control.rule {
                    // It leaves no child running and cannot fault, so it needs none of the rest.
                    let outcome = self.reactive(&control.regions[0], can_skip, borrows);
                    self.probe.outcome(run.pc, outcome, self.memory);
                    return outcome;
                }
                // A copy, so that the caller's can stay in registers.
                let mut own = *run;
                let outcome = self.control(control, &mut own, is_first);
                *run = own;
                outcome
            }
        }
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
            Rule::Switch { variable, cases } => Ok(self.switch(control, run, variable, cases)),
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
                Ok(self.check(control, [left, right], *as_text, *otherwise))
            }
            Rule::Updated { slot, otherwise } => Ok(self.updated(control, *slot, *otherwise)),
            Rule::Constant(outcome) => Ok(*outcome),
            Rule::Set { slot, value } => {
                keys::set(self.memory.slots_mut(), *slot, value).map(|()| Outcome::Success)
            }
            Rule::Unset(slot) => Ok(keys::unset(self.memory.slots_mut(), *slot)),
            Rule::Script(script) => script.run(self.memory.slots_mut()).map(|_| Outcome::Success),
            Rule::ScriptCondition(script) => script.holds(self.memory.slots_mut()).map(Outcome::from),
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

    #[cold]
    fn fault(&mut self, node: u32, cause: Cause) {
        self.memory.rare_mut().fault = Some((node, cause));
        self.probe.fault(node, cause);
    }
}
