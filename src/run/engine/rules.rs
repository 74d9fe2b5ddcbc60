//! What each rule does when it is ticked, and when it is halted.

use super::{Engine, Probe, Ticked, keys};
use crate::base::status::Outcome::{self, Success};
use crate::run::leaf::Leaf;
use crate::run::program::views::{AtChild, ListRun, Progress};
use crate::run::program::{Control, Frame, Recall, Rule};

impl<L: Leaf<W>, W: ?Sized, P: Probe> Engine<'_, L, W, P> {
    /// `run` is the control's to keep until it ends, and holds two zeros when `is_first`.
    #[inline(always)]
    pub(super) fn follow_rule(&mut self, control: &Control, run: &mut Frame, is_first: bool) -> Ticked {
        match &control.rule {
            Rule::List { decisive, yields, recall } => {
                Ok(self.list(control, run, is_first, *decisive, *yields, *recall))
            }
            Rule::Ordered { decisive, order } => self.ordered(control, run, is_first, *decisive, order),
            Rule::Reactive { can_skip, takes_over } => {
                Ok(self.reactive(&control.regions[0], *can_skip, *takes_over))
            }
            Rule::Parallel { successes, failures } => self.parallel(control, *successes, *failures),
            Rule::ParallelAll { max_failures } => self.parallel_all(control, *max_failures),
            Rule::IfThenElse => self.if_then_else(control, run),
            Rule::WhileDoElse => self.while_do_else(control),
            Rule::Switch { variable, cases } => self.switch(control, run, variable, cases),
            Rule::Choose(choice) => self.choose(control, run, is_first, choice),
            Rule::TryCatch { .. } => Ok(self.try_catch(control, run)),
            Rule::Loop(looping) => self.repeat(control, run, looping),
            Rule::LoopUntil => Ok(self.loop_until(control, run)),
            Rule::LoopOver(queue) => self.loop_over(control, run, is_first, queue),
            Rule::ForEach(each) => self.for_each(control, run, is_first, each),
            Rule::Learn { on, target } => Ok(self.learn(control, *on, *target)),
            Rule::Sleep(time) | Rule::Delay(time) => self.delay(control, run, is_first, *time),
            Rule::Timeout(time) => self.timeout(control, run, is_first, *time),
            Rule::Cooldown(cooling) => self.cooldown(control, cooling),
            Rule::Every(time) => self.every(control, *time),
            Rule::OnEvent(rule) => Ok(self.on_event(control, run, is_first, rule)),
            Rule::RunOnce { then_skip } => Ok(self.run_once(control, *then_skip)),
            Rule::Precondition { condition, otherwise } => self.precondition(control, condition, *otherwise),
            Rule::Check { left, right, as_text, otherwise } => {
                self.check(control, [left, right], *as_text, *otherwise)
            }
            Rule::Updated { slot, otherwise } => Ok(self.updated(control, *slot, *otherwise)),
            Rule::Constant(outcome) => Ok(*outcome),
            Rule::Set { slot, value } => self.set(*slot, value).map(|()| Success),
            Rule::Unset(slot) => Ok(keys::unset(self.memory.slots_mut(), *slot)),
            Rule::Script(script) => self.execute(script).map(|()| Success),
            Rule::ScriptCondition(script) => self.holds(script).map(Outcome::from),
            Rule::Guard(conditions) => self.guard(control, is_first, conditions),
            Rule::Custom(custom) => self.custom(control, run, is_first, *custom),
        }
    }

    /// The few controls that do something when halted.
    pub(super) fn after_halt(&mut self, control: &Control, run: Frame) {
        match &control.rule {
            Rule::List { recall, .. } => {
                if *recall == Recall::UntilHalted {
                    self.frames[control.own].set(AtChild(0));
                }
            }
            Rule::TryCatch { catch_on_halt } => {
                let catch = control.regions.len() - 1;
                if catch_on_halt.get(self.memory.slots()) && run.get::<ListRun>().position < catch {
                    self.child(control, catch);
                    self.halt_children(control);
                }
            }
            Rule::ForEach(each) => {
                if each.resumes {
                    self.frames[control.own].set(run.get::<Progress>());
                }
            }
            Rule::Guard(conditions) => {
                if let Err(cause) = self.run_script(&conditions.on_halted) {
                    self.fault(control.node, cause);
                }
            }
            Rule::Ordered { .. }
            | Rule::Reactive { .. }
            | Rule::Parallel { .. }
            | Rule::ParallelAll { .. }
            | Rule::IfThenElse
            | Rule::WhileDoElse
            | Rule::Switch { .. }
            | Rule::Choose(_)
            | Rule::Loop(_)
            | Rule::LoopUntil
            | Rule::LoopOver(_)
            | Rule::Learn { .. }
            | Rule::Sleep(_)
            | Rule::Delay(_)
            | Rule::Timeout(_)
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
            | Rule::ScriptCondition(_)
            | Rule::Custom(_) => {}
        }
    }
}
