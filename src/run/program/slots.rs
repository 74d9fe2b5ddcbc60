//! Finds every script and every slot that a rule holds. No pattern for slots has `..`, so that a new field
//! cannot be overlooked.

use super::{Conditions, Cooling, Count, ForEach, Looping, OnEvent, Operand, Order, Queue, Rule, Time};
use crate::base::value::SlotId;
use crate::run::script::Script;

type Visit<'v> = &'v mut dyn FnMut(&mut SlotId);

/// What a script is run for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Effect,
    /// A condition, a score or a weight.
    Number,
}

impl Rule {
    pub fn each_script(&mut self, visit: &mut dyn FnMut(&mut Script, Purpose)) {
        match self {
            Rule::Script(script) => visit(script, Purpose::Effect),
            Rule::ScriptCondition(condition) | Rule::Precondition { condition, .. } => {
                visit(condition, Purpose::Number)
            }
            Rule::Ordered { order: Order::Weighted(ranks) | Order::Scored(ranks), .. } => {
                ranks.iter_mut().for_each(|rank| visit(rank, Purpose::Number));
            }
            Rule::Guard(conditions) => conditions.each_script(visit),
            Rule::Ordered { order: Order::Shuffled, .. }
            | Rule::List { .. }
            | Rule::Reactive { .. }
            | Rule::Parallel { .. }
            | Rule::ParallelAll { .. }
            | Rule::IfThenElse
            | Rule::WhileDoElse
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
            | Rule::Timeout(_)
            | Rule::Cooldown(_)
            | Rule::Every(_)
            | Rule::OnEvent(_)
            | Rule::RunOnce { .. }
            | Rule::Check { .. }
            | Rule::Updated { .. }
            | Rule::Constant(_)
            | Rule::Set { .. }
            | Rule::Unset(_)
            | Rule::Custom(_) => {}
        }
    }

    /// The key whose writes it counts from one run to the next.
    pub fn watched_key(&self) -> Option<SlotId> {
        let (Rule::Updated { slot, otherwise: _ } | Rule::OnEvent(OnEvent { slot, .. })) = self else {
            return None;
        };
        Some(*slot)
    }

    pub fn each_slot(&mut self, visit: Visit<'_>) {
        match self {
            Rule::Ordered { decisive: _, order: Order::Weighted(ranks) | Order::Scored(ranks) } => {
                ranks.iter_mut().for_each(|rank| rank.each_slot(visit));
            }
            Rule::Parallel { successes, failures } => {
                [successes, failures].into_iter().for_each(|count| count.each_slot(visit))
            }
            Rule::ParallelAll { max_failures } => max_failures.each_slot(visit),
            Rule::Switch { variable, cases } => {
                cases.iter_mut().chain([variable]).for_each(|operand| operand.each_slot(visit))
            }
            Rule::Loop(Looping {
                times,
                may_be_endless: _,
                ends_on: _,
                on_limit: _,
                passes_skip: _,
                pace: _,
            }) => {
                times.iter_mut().for_each(|times| times.each_slot(visit));
            }
            Rule::LoopOver(Queue { list, copy, item, item_type: _, if_empty: _ }) => {
                list.each_slot(visit);
                item.iter_mut().chain([copy]).for_each(visit);
            }
            Rule::ForEach(ForEach { list, copy, item, resumes: _ }) => {
                list.each_slot(visit);
                item.iter_mut().chain([copy]).for_each(visit);
            }
            Rule::Sleep(time)
            | Rule::Delay(time)
            | Rule::Timeout(time)
            | Rule::Every(time)
            | Rule::Cooldown(Cooling { time, on: _, from_spawning: _ }) => time.each_slot(visit),
            Rule::OnEvent(OnEvent { slot, restarts: _, takes_over: _, unless_cooling: _ })
            | Rule::Updated { slot, otherwise: _ }
            | Rule::Unset(Some(slot)) => visit(slot),
            Rule::Choose(choice) => visit(&mut choice.slot),
            Rule::Check { left, right, as_text: _, otherwise: _ } => {
                [left, right].into_iter().for_each(|operand| operand.each_slot(visit))
            }
            Rule::Set { slot, value } => {
                visit(slot);
                value.each_slot(visit);
            }
            Rule::Script(script)
            | Rule::ScriptCondition(script)
            | Rule::Precondition { condition: script, otherwise: _ } => {
                script.each_slot(visit);
            }
            Rule::Guard(conditions) => conditions.each_script(&mut |script, _| script.each_slot(visit)),
            Rule::List { decisive: _, yields: _, recall: _ }
            | Rule::Ordered { decisive: _, order: Order::Shuffled }
            | Rule::Reactive { can_skip: _, takes_over: _ }
            | Rule::IfThenElse
            | Rule::WhileDoElse
            | Rule::TryCatch { catch_on_halt: _ }
            | Rule::LoopUntil
            | Rule::Learn { on: _, target: _ }
            | Rule::RunOnce { then_skip: _ }
            | Rule::Constant(_)
            | Rule::Unset(None)
            | Rule::Custom(_) => {}
        }
    }
}

impl Conditions {
    fn each_script(&mut self, visit: &mut dyn FnMut(&mut Script, Purpose)) {
        let Conditions {
            failure_if,
            success_if,
            skip_if,
            only_while,
            on_success,
            on_failure,
            post,
            on_halted,
        } = self;
        for condition in [failure_if, success_if, skip_if, only_while].into_iter().flatten() {
            visit(condition, Purpose::Number);
        }
        for script in [on_success, on_failure, post, on_halted].into_iter().flatten() {
            visit(script, Purpose::Effect);
        }
    }
}

impl Count {
    fn each_slot(&mut self, visit: Visit<'_>) {
        match self {
            Count::Key(slot) => visit(slot),
            Count::Fixed(_) => {}
        }
    }
}

impl Operand {
    fn each_slot(&mut self, visit: Visit<'_>) {
        match self {
            Operand::Key(slot) => visit(slot),
            Operand::Fixed(_) => {}
        }
    }
}

impl Time {
    fn each_slot(&mut self, visit: Visit<'_>) {
        match self {
            Time::Key { slot, unit: _ } => visit(slot),
            Time::Nanoseconds(_) | Time::Between { shortest: _, longest: _ } => {}
        }
    }
}
