//! What the next tick would do, found without doing it, so that an agent knows for how long it may sleep.
//!
//! It assumes that no key has been written since the last tick began. So a running control that reads keys
//! decides as it did then. What is checked again is walked through here, and must change nothing. Whatever
//! this cannot foresee is [`Restless`], which is never wrong.

use super::{is_pending, keys};
use crate::base::status::Outcome::{self, Failure, Running, Skipped, Success};
use crate::base::value::{Cause, SlotId};
use crate::run::leaf::Memory;
use crate::run::nodes::NodeId;
use crate::run::program::views::{CoolingUntil, Deadline, HeldResult, SeenWrites, Succeeded};
use crate::run::program::{
    Answer, Conditions, Control, Cooling, Frame, FrameId, Listener, Op, Pc, Program, Recall, Region, Rule,
    Takeover, Time,
};
use crate::run::script::{Script, Work};

/// A node that needs the next tick, however soon that comes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Restless {
    pub node: NodeId,
    pub hindrance: Hindrance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hindrance {
    /// A leaf or composite of the game's is running, and has not promised to wait.
    Busy,
    /// A leaf is checked again on every tick.
    Rechecked,
    /// An expression that is checked again assigns, or draws a random number.
    HasEffects,
    TimeIsUp,
    /// It will start or end something.
    MovesOn,
}

type Foreseen<T> = Result<T, Restless>;

/// The earliest clock at which a tick of a running agent can matter. `u64::MAX` if only a write can.
#[inline]
pub(crate) fn next_deadline<L>(program: &Program<L>, frames: &[Frame], memory: &Memory) -> Foreseen<u64> {
    let mut lookahead = Lookahead { program, frames, memory, deadline: u64::MAX };
    lookahead.stays(FrameId::ROOT)?;
    Ok(lookahead.deadline)
}

/// Whether the leftmost running leaf has not promised to wait. That is the usual reason to stay awake, and
/// this finds it far sooner than [`next_deadline`].
#[inline]
pub(crate) fn is_busy<L>(program: &Program<L>, frames: &[Frame], memory: &Memory) -> bool {
    let mut pc = frames[FrameId::ROOT].pc;
    while let Some(instruction) = program.code.get(pc) {
        let Op::Control(control) = instruction.op else { return memory.wait_of(pc).is_none() };
        let below = &program.controls[control].frames;
        if below.is_empty() {
            break;
        }
        pc = frames[below.start].pc;
    }
    false
}

struct Lookahead<'a, L> {
    program: &'a Program<L>,
    frames: &'a [Frame],
    memory: &'a Memory,
    deadline: u64,
}

fn moves_on<T>(control: &Control) -> Foreseen<T> {
    Err(Restless { node: control.node, hindrance: Hindrance::MovesOn })
}

/// What is running.
impl<L> Lookahead<'_, L> {
    fn restless<T>(&self, pc: Pc, hindrance: Hindrance) -> Foreseen<T> {
        Err(Restless { node: self.program.shape.links[pc].node, hindrance })
    }

    /// Notes that a node changes at a clock, which must lie ahead.
    fn until(&mut self, deadline: u64, node: NodeId) -> Foreseen<()> {
        self.deadline = self.deadline.min(deadline);
        if deadline > self.memory.clock {
            Ok(())
        } else {
            Err(Restless { node, hindrance: Hindrance::TimeIsUp })
        }
    }

    fn is_running(&self, region: &Region) -> bool {
        self.frames[region.frame].is_running()
    }

    /// The running instruction of a frame goes on as it is.
    fn stays(&mut self, frame: FrameId) -> Foreseen<()> {
        let run = self.frames[frame];
        if let Some(control) = self.program.control_at(run.pc) {
            return self.control_stays(control, run);
        }
        match self.memory.wait_of(run.pc).filter(|&deadline| deadline > self.memory.clock) {
            Some(deadline) => self.until(deadline, self.program.shape.links[run.pc].node),
            None => self.restless(run.pc, Hindrance::Busy),
        }
    }

    /// Of children that take turns, one is running and goes on.
    fn child_stays(&mut self, control: &Control) -> Foreseen<()> {
        match control.regions.first().filter(|region| self.is_running(region)) {
            Some(region) => self.stays(region.frame),
            None => moves_on(control),
        }
    }

    fn control_stays(&mut self, control: &Control, run: Frame) -> Foreseen<()> {
        let is_child_running = control.regions.first().is_some_and(|region| self.is_running(region));
        match &control.rule {
            Rule::Reactive { .. } => self.reactive_stays(control),
            Rule::Parallel { .. } | Rule::ParallelAll { .. } => self.parallel_stays(control),
            Rule::WhileDoElse => self.while_stays(control),
            Rule::Sleep(_) | Rule::Delay(_) if !is_child_running => {
                self.until(run.get::<Deadline>().0.unwrap_or(0), control.node)
            }
            Rule::Timeout(_) => {
                self.child_stays(control)?;
                run.get::<Deadline>().0.map_or(Ok(()), |deadline| self.until(deadline, control.node))
            }
            // They answer `Running` in their child's place.
            Rule::Precondition { .. } | Rule::Check { .. } | Rule::Updated { .. } if !is_child_running => {
                if self.control_answers(control)? == Running {
                    Ok(())
                } else {
                    moves_on(control)
                }
            }
            Rule::Guard(conditions) => {
                self.child_stays(control)?;
                let Some(condition) = &conditions.only_while else { return Ok(()) };
                if self.holds(condition, control)? == Ok(true) { Ok(()) } else { moves_on(control) }
            }
            Rule::OnEvent(rule) if rule.restarts && self.has_event(control, rule.slot) => moves_on(control),
            Rule::Custom(_) => self.restless(run.pc, Hindrance::Busy),
            Rule::List { .. }
            | Rule::Ordered { .. }
            | Rule::IfThenElse
            | Rule::Switch { .. }
            | Rule::Choose(_)
            | Rule::TryCatch { .. }
            | Rule::Loop(_)
            | Rule::LoopUntil
            | Rule::LoopOver(_)
            | Rule::ForEach(_)
            | Rule::Learn { .. }
            | Rule::Sleep(_)
            | Rule::Delay(_)
            | Rule::Cooldown(_)
            | Rule::Every(_)
            | Rule::OnEvent(_)
            | Rule::RunOnce { .. }
            | Rule::Precondition { .. }
            | Rule::Check { .. }
            | Rule::Updated { .. }
            | Rule::Constant(_)
            | Rule::Set { .. }
            | Rule::Unset(_)
            | Rule::Script(_)
            | Rule::ScriptCondition(_) => self.child_stays(control),
        }
    }

    fn reactive_stays(&mut self, control: &Control) -> Foreseen<()> {
        // First, because a busy leaf is the usual reason and the cheapest to find.
        self.child_stays(control)?;
        let region = &control.regions[0];
        let gate = self.program.code[self.frames[region.frame].pc].gate;
        if self.pass(region.entry, gate)?.0 == gate { Ok(()) } else { moves_on(control) }
    }

    /// A child that was skipped is asked again on every tick.
    fn parallel_stays(&mut self, control: &Control) -> Foreseen<()> {
        for region in &control.regions {
            let frame = &self.frames[region.frame];
            let has_finished = frame.has_finished_with(Success) || frame.has_finished_with(Failure);
            if frame.is_running() {
                self.stays(region.frame)?;
            } else if !has_finished && self.answers(region)? != Skipped {
                return moves_on(control);
            }
        }
        Ok(())
    }

    fn while_stays(&mut self, control: &Control) -> Foreseen<()> {
        let condition = &control.regions[0];
        if self.is_running(condition) {
            return self.stays(condition.frame);
        }
        let branch = branch_after(self.answers(condition)?).and_then(|branch| control.regions.get(branch));
        match branch.filter(|branch| self.is_running(branch)) {
            Some(branch) => self.stays(branch.frame),
            None => moves_on(control),
        }
    }
}

/// The child that an `IfThenElse` or a `WhileDoElse` picks after its condition.
fn branch_after(condition: Outcome) -> Option<usize> {
    condition.is_result().then_some(if condition == Success { 1 } else { 2 })
}

/// What is checked again: it starts, and ends at once without changing anything.
impl<L> Lookahead<'_, L> {
    /// Follows the jumps from `pc` to `gate` or beyond. Also tells whether all on the way was skipped.
    fn pass(&mut self, mut pc: Pc, gate: Pc) -> Foreseen<(Pc, bool)> {
        let mut all_skipped = true;
        while pc < gate
            && let Some(instruction) = self.program.code.get(pc)
        {
            let Op::Control(control) = instruction.op else { return self.restless(pc, Hindrance::Rechecked) };
            let control = &self.program.controls[control];
            let displaces = match instruction.takeover {
                Takeover::Later | Takeover::Offered => false,
                Takeover::Now => true,
                Takeover::UnlessCooling(cooldown) => {
                    let CoolingUntil(until) = self.frames[self.program.controls[cooldown].own].get();
                    self.until(until.unwrap_or(0), control.node).is_err()
                }
            };
            if displaces {
                return moves_on(control);
            }
            let outcome = self.control_answers(control)?;
            all_skipped &= outcome == Skipped;
            pc = instruction.targets.after(outcome).map_or_else(|| moves_on(control), Ok)?;
        }
        Ok((pc, all_skipped))
    }

    fn answers(&mut self, region: &Region) -> Foreseen<Outcome> {
        Ok(self.pass(region.entry, Pc::NOWHERE)?.0.exit_outcome())
    }

    /// A child that is not there fails.
    fn child_answers(&mut self, control: &Control, child: usize) -> Foreseen<Outcome> {
        control.regions.get(child).map_or(Ok(Failure), |region| self.answers(region))
    }

    /// The inner error is a fault, which fails the node on every tick alike.
    fn holds(&self, condition: &Script, control: &Control) -> Foreseen<Result<bool, Cause>> {
        let holds = condition.holds_without_effects(self.memory.slots(), &self.program.shape.typing);
        holds.ok_or(Restless { node: control.node, hindrance: Hindrance::HasEffects })
    }

    fn has_event(&self, control: &Control, slot: SlotId) -> bool {
        let listener = Listener { slot, frame: control.own };
        is_pending(self.program, &listener, self.frames[control.own].get(), self.memory)
    }

    /// The child's answer if it is admitted, and `otherwise` if it is not.
    fn admit(
        &mut self,
        control: &Control,
        is_admitted: Result<bool, Cause>,
        otherwise: Answer,
    ) -> Foreseen<Outcome> {
        match is_admitted {
            Ok(true) => self.child_answers(control, 0),
            Ok(false) => Ok(otherwise.get(self.memory.slots()).unwrap_or(Failure)),
            Err(_) => Ok(Failure),
        }
    }

    fn control_answers(&mut self, control: &Control) -> Foreseen<Outcome> {
        let (slots, typing) = (self.memory.slots(), &self.program.shape.typing);
        let work = &mut Work::default();
        match &control.rule {
            Rule::Constant(outcome) => Ok(*outcome),
            Rule::ScriptCondition(condition) => Ok((self.holds(condition, control)? == Ok(true)).into()),
            Rule::OnEvent(rule) if !self.has_event(control, rule.slot) => Ok(Failure),
            Rule::Every(_) => {
                let held: HeldResult = self.frames[control.own].get();
                self.until(held.until, control.node).map(|()| held.succeeded.into())
            }
            Rule::Cooldown(cooling) => self.cooldown_answers(control, cooling),
            Rule::Reactive { can_skip, .. } => {
                let (exit, all_skipped) = self.pass(control.regions[0].entry, Pc::NOWHERE)?;
                Ok(if *can_skip && all_skipped { Skipped } else { exit.exit_outcome() })
            }
            Rule::List { decisive, yields: false, recall: Recall::Never } => {
                self.list_answers(control, *decisive)
            }
            Rule::Guard(conditions) => self.guard_answers(control, conditions),
            Rule::Precondition { condition, otherwise } => {
                self.admit(control, self.holds(condition, control)?, *otherwise)
            }
            Rule::Check { left, right, as_text, otherwise } => {
                self.admit(control, keys::are_same(slots, typing, [left, right], *as_text, work), *otherwise)
            }
            Rule::Switch { variable, cases } => match keys::choose_case(slots, typing, variable, cases, work)
            {
                Ok(case) => self.child_answers(control, case),
                Err(_) => Ok(Failure),
            },
            Rule::IfThenElse | Rule::WhileDoElse => {
                let branch = branch_after(self.child_answers(control, 0)?);
                branch.map_or(Ok(Failure), |branch| self.child_answers(control, branch))
            }
            Rule::Updated { slot, otherwise } => {
                let SeenWrites(seen) = self.frames[control.own].get();
                let is_updated = slots[*slot].value.is_set() && slots[*slot].writes != seen;
                if is_updated { moves_on(control) } else { Ok(*otherwise) }
            }
            Rule::RunOnce { then_skip } => match self.frames[control.own].get() {
                Succeeded(Some(succeeded)) => {
                    Ok(if then_skip.get(slots) { Skipped } else { succeeded.into() })
                }
                Succeeded(None) if self.child_answers(control, 0)? == Skipped => Ok(Skipped),
                Succeeded(None) => moves_on(control),
            },
            Rule::Timeout(Time::Nanoseconds(_)) => self.child_answers(control, 0),
            Rule::Custom(_) => Err(Restless { node: control.node, hindrance: Hindrance::Rechecked }),
            Rule::Set { .. } | Rule::Unset(_) | Rule::Script(_) => {
                Err(Restless { node: control.node, hindrance: Hindrance::HasEffects })
            }
            Rule::List { .. }
            | Rule::Ordered { .. }
            | Rule::Parallel { .. }
            | Rule::ParallelAll { .. }
            | Rule::TryCatch { .. }
            | Rule::Loop(_)
            | Rule::LoopUntil
            | Rule::LoopOver(_)
            | Rule::ForEach(_)
            | Rule::Learn { .. }
            | Rule::Sleep(_)
            | Rule::Delay(_)
            | Rule::Timeout(_)
            | Rule::Choose(_)
            | Rule::OnEvent(_) => moves_on(control),
        }
    }

    fn cooldown_answers(&mut self, control: &Control, cooling: &Cooling) -> Foreseen<Outcome> {
        match self.frames[control.own].get() {
            CoolingUntil(Some(until)) if until > self.memory.clock => {
                self.until(until, control.node).map(|()| Failure)
            }
            CoolingUntil(None) if cooling.from_spawning => moves_on(control),
            CoolingUntil(_) => {
                let outcome = self.child_answers(control, 0)?;
                if cooling.follows(outcome) { moves_on(control) } else { Ok(outcome) }
            }
        }
    }

    fn list_answers(&mut self, control: &Control, decisive: Outcome) -> Foreseen<Outcome> {
        let mut all_skipped = true;
        for region in &control.regions {
            let outcome = self.answers(region)?;
            if outcome == decisive {
                return Ok(outcome);
            }
            all_skipped &= outcome == Skipped;
        }
        Ok(if all_skipped { Skipped } else { (decisive == Failure).into() })
    }

    fn guard_answers(&mut self, control: &Control, conditions: &Conditions) -> Foreseen<Outcome> {
        let mut verdict = None;
        for (_, script, trigger, outcome) in conditions.checks() {
            let Some(script) = script.as_ref().filter(|_| verdict.is_none()) else { continue };
            let Ok(holds) = self.holds(script, control)? else { return Ok(Failure) };
            verdict = (holds == trigger).then_some(outcome);
        }
        let outcome = verdict.map_or_else(|| self.child_answers(control, 0), Ok)?;
        let on_result = if outcome == Success { &conditions.on_success } else { &conditions.on_failure };
        if outcome.is_result() && (on_result.is_some() || conditions.post.is_some()) {
            return Err(Restless { node: control.node, hindrance: Hindrance::HasEffects });
        }
        Ok(outcome)
    }
}
