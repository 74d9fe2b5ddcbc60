//! What a control does, with all that a tick needs from its attributes.

use super::CustomId;
use crate::base::status::Outcome;
use crate::base::value::{SlotId, Value, parse_bool, parse_literal};
use crate::run::nodes::NodeId;
use crate::run::script::Script;

#[derive(Debug)]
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
        catch_on_halt: bool,
    },
    Loop(Looping),
    LoopUntil,
    LoopOver(Queue),
    Learn {
        on: Outcome,
        target: NodeId,
    },
    Sleep(Time),
    Delay(Time),
    Timeout(Time),
    Cooldown(Time),
    RunOnce {
        then_skip: bool,
    },
    Precondition {
        condition: Script,
        otherwise: Outcome,
    },
    Check {
        left: Operand,
        right: Operand,
        as_text: bool,
        otherwise: Outcome,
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
    /// `None`, or -1 where `may_be_endless`, for no limit.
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
pub(crate) enum Time {
    Nanoseconds(u64),
    /// A plain number in the key counts this many nanoseconds.
    Key {
        slot: SlotId,
        unit: u32,
    },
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
    pub if_empty: Outcome,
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
