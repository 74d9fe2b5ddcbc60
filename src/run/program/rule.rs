//! What a control does, with all that a tick needs from its attributes.

use super::needs::{LastingState, Needs, RunState, Skipping, Ticking};
use super::{Answer, Choice, ControlId, CustomId, Flag, Time};
use crate::base::status::Outcome;
use crate::base::value::{SlotId, Value, parse_bool, parse_literal};
use crate::run::nodes::NodeId;
use crate::run::script::Script;

#[derive(Debug)]
// A tag of its own is quicker to read than one that is packed into a field.
#[repr(u8)]
pub(crate) enum Rule {
    /// A sequence or selector that cannot be derived. It ends on `decisive`.
    List {
        decisive: Outcome,
        yields: bool,
        recall: Recall,
    },
    Ordered {
        decisive: Outcome,
        order: Order,
    },
    /// `takes_over`: a `When` inside a guard, which halts the running branch of the selector above.
    Reactive {
        can_skip: bool,
        takes_over: bool,
    },
    Parallel {
        successes: Count,
        failures: Count,
    },
    ParallelAll {
        max_failures: Count,
    },
    IfThenElse,
    WhileDoElse,
    Switch {
        variable: Operand,
        cases: Box<[Operand]>,
    },
    TryCatch {
        catch_on_halt: Flag,
    },
    Loop(Looping),
    LoopUntil,
    LoopOver(Queue),
    ForEach(ForEach),
    Learn {
        on: Outcome,
        target: NodeId,
    },
    Sleep(Time),
    Delay(Time),
    Timeout(Time),
    Cooldown(Cooling),
    Every(Time),
    OnEvent(OnEvent),
    RunOnce {
        then_skip: Flag,
    },
    Precondition {
        condition: Script,
        otherwise: Answer,
    },
    Check {
        left: Operand,
        right: Operand,
        as_text: bool,
        otherwise: Answer,
    },
    /// Without a child, it succeeds on an update.
    Updated {
        slot: SlotId,
        otherwise: Outcome,
    },
    Constant(Outcome),
    Set {
        slot: SlotId,
        value: Operand,
    },
    /// `None` for a key that belongs to the tree above.
    Unset(Option<SlotId>),
    Script(Script),
    ScriptCondition(Script),
    Guard(Box<Conditions>),
    Custom(CustomId),
    Choose(Box<Choice>),
}

impl Rule {
    pub fn needs(&self) -> Needs {
        use RunState::{AtChild, Deadline, DrawnList, FinishedChildren, ListRun, Nothing, Progress};
        use Skipping::{ByItself, Never, WithAllChildren, WithAnyChild};
        use Ticking::{Freely, InTurn, Repeatedly, SideBySide};
        let skips_if = |by_itself: bool| if by_itself { ByItself } else { WithAnyChild };
        let answering = |otherwise: &Answer| skips_if(otherwise.may_skip());
        let (children, skipping, running, lasting) = match self {
            Rule::List { recall: Recall::Never, .. } => (InTurn, WithAllChildren, ListRun, None),
            Rule::List { .. } => (InTurn, WithAllChildren, ListRun, Some(LastingState::AtChild)),
            Rule::Ordered { .. } => (InTurn, WithAllChildren, DrawnList, None),
            Rule::Reactive { can_skip, .. } => {
                (InTurn, if *can_skip { ByItself } else { Never }, Nothing, None)
            }
            Rule::Parallel { .. } | Rule::ParallelAll { .. } => {
                (SideBySide, WithAllChildren, FinishedChildren, None)
            }
            Rule::IfThenElse | Rule::Switch { .. } => (InTurn, WithAnyChild, AtChild, None),
            Rule::Choose(_) => (InTurn, WithAnyChild, RunState::Chosen, None),
            Rule::WhileDoElse => (SideBySide, WithAnyChild, Nothing, None),
            // Its last child can run, and then again when the node is halted.
            Rule::TryCatch { .. } => (Repeatedly, WithAnyChild, ListRun, None),
            Rule::Loop(looping) => {
                let children = if looping.pace == Pace::AfterEveryRound { InTurn } else { Repeatedly };
                (children, if looping.passes_skip { WithAnyChild } else { Never }, Progress, None)
            }
            Rule::ForEach(each) => {
                (Repeatedly, Never, Progress, each.resumes.then_some(LastingState::Progress))
            }
            Rule::LoopUntil => (Repeatedly, Never, AtChild, None),
            Rule::LoopOver(queue) => (InTurn, answering(&queue.if_empty), Progress, None),
            Rule::Sleep(time) | Rule::Delay(time) => (InTurn, WithAnyChild, Deadline(*time), None),
            Rule::Timeout(time) => (InTurn, WithAnyChild, RunState::TimeLimit(*time), None),
            Rule::Cooldown(cooling) => {
                (InTurn, WithAnyChild, Nothing, Some(LastingState::CoolingUntil(*cooling)))
            }
            Rule::Every(time) => (InTurn, WithAnyChild, Nothing, Some(LastingState::HeldResult(*time))),
            Rule::OnEvent(rule) => {
                (InTurn, WithAllChildren, ListRun, Some(LastingState::Listening(rule.slot)))
            }
            Rule::RunOnce { then_skip } => {
                (InTurn, skips_if(then_skip.may_hold()), Nothing, Some(LastingState::Succeeded))
            }
            Rule::Precondition { otherwise, .. } | Rule::Check { otherwise, .. } => {
                (InTurn, answering(otherwise), Nothing, None)
            }
            Rule::Updated { otherwise, .. } => {
                (InTurn, skips_if(*otherwise == Outcome::Skipped), Nothing, Some(LastingState::SeenWrites))
            }
            Rule::Learn { .. } => (InTurn, WithAnyChild, Nothing, None),
            Rule::Constant(_)
            | Rule::Set { .. }
            | Rule::Unset(_)
            | Rule::Script(_)
            | Rule::ScriptCondition(_) => (InTurn, Never, Nothing, None),
            Rule::Guard(conditions) => {
                let by_itself = conditions.skip_if.is_some() || conditions.only_while.is_some();
                (InTurn, skips_if(by_itself), Nothing, None)
            }
            Rule::Custom(_) => (Freely, Never, RunState::GameComposite, None),
        };
        Needs { children, skipping, running, lasting }
    }
}

/// How long a list remembers its position after a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Recall {
    Never,
    UntilHalted,
    Always,
}

#[derive(Debug)]
pub(crate) enum Order {
    Shuffled,
    Weighted(Box<[Script]>),
    Scored(Box<[Script]>),
}

#[derive(Debug)]
pub(crate) struct Looping {
    /// `None` for no limit. Where `may_be_endless`, so is -1, and any other negative number is 0.
    pub times: Option<Count>,
    pub may_be_endless: bool,
    /// The child's result that ends the loop early, with that result.
    pub ends_on: Option<Outcome>,
    pub on_limit: Outcome,
    /// Whether a skipped child skips the loop, as opposed to counting as a round.
    pub passes_skip: bool,
    pub pace: Pace,
}

/// When a loop with rounds left waits for the next tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pace {
    WhenBudgetIsSpent,
    AfterInstantRound,
    AfterEveryRound,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Count {
    Fixed(i64),
    Key(SlotId),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cooling {
    pub time: Time,
    /// The child's result that starts it. `None` for either.
    pub on: Option<Outcome>,
    pub from_spawning: bool,
}

impl Cooling {
    #[inline]
    pub fn follows(&self, outcome: Outcome) -> bool {
        self.on.map_or(outcome.is_result(), |on| on == outcome)
    }
}

#[derive(Debug)]
pub(crate) struct OnEvent {
    pub slot: SlotId,
    pub restarts: bool,
    /// Whether it is a branch of a reactive selector, whose running branch it halts before it starts.
    pub takes_over: bool,
    /// The `Cooldown` that heads its children. While that is cooling, the running branch is spared.
    pub unless_cooling: Option<ControlId>,
}

#[derive(Debug)]
pub(crate) struct ForEach {
    pub list: Operand,
    /// A hidden key with this run's copy of the list.
    pub copy: SlotId,
    pub item: Option<SlotId>,
    /// Whether a run that follows a halt starts at the item that was halted.
    pub resumes: bool,
}

/// What a `LoopInt` and its like run over.
#[derive(Debug)]
pub(crate) struct Queue {
    pub list: Operand,
    /// A hidden key with this run's copy of the list.
    pub copy: SlotId,
    /// The key that gets each item.
    pub item: Option<SlotId>,
    pub item_type: ItemType,
    pub if_empty: Answer,
}

/// What the items of a `LoopInt` and its like are read as.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ItemType {
    Int,
    Real,
    Bool,
    Text,
}

impl ItemType {
    pub fn parse(self, text: &str) -> Option<Value> {
        match self {
            ItemType::Int => parse_literal(text).ok().map(Value::Int),
            ItemType::Real => parse_literal(text).ok().map(Value::Real),
            ItemType::Bool => parse_bool(text).map(Value::Bool),
            ItemType::Text => Some(Value::Text(text.into())),
        }
    }
}

/// An attribute that is a literal or a key.
#[derive(Debug)]
pub(crate) enum Operand {
    Fixed(Value),
    Key(SlotId),
}

/// A node's pre- and post-conditions.
#[derive(Debug)]
pub(crate) struct Conditions {
    pub failure_if: Option<Script>,
    pub success_if: Option<Script>,
    pub skip_if: Option<Script>,
    pub only_while: Option<Script>,
    pub on_success: Option<Script>,
    pub on_failure: Option<Script>,
    pub post: Option<Script>,
    pub on_halted: Option<Script>,
}

impl Conditions {
    /// Each pre-condition in turn: its attribute, its script, the value at which it answers, and its answer.
    #[inline(always)]
    pub fn checks(&self) -> [(&'static str, &Option<Script>, bool, Outcome); 4] {
        [
            ("_failureIf", &self.failure_if, true, Outcome::Failure),
            ("_successIf", &self.success_if, true, Outcome::Success),
            ("_skipIf", &self.skip_if, true, Outcome::Skipped),
            ("_while", &self.only_while, false, Outcome::Skipped),
        ]
    }
}
