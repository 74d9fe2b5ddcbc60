//! Every node that is neither a leaf nor derived.

use std::ops::Range;

use smallvec::SmallVec;

use crate::base::status::Outcome;
use crate::base::value::Value;
use crate::run::script::Script;

pub(crate) struct Control {
    pub rule: Rule,
    pub node: u32,
    /// One for each child; a reactive node or a guard has one in all.
    pub regions: SmallVec<[Region; 1]>,
    /// The regions' frames. They are halted, left to right, when the control ends.
    pub frames: Range<u32>,
    /// The first of the control's own frames: see [`Rule::scratch_frames`] and [`Rule::outlives_runs`].
    pub own: u32,
}

/// A run of instructions that a control calls.
#[derive(Clone, Copy)]
pub(crate) struct Region {
    pub entry: u32,
    pub frame: u32,
    /// Its number of nodes, which is what a repeat of it costs.
    pub size: u32,
}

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
    /// `borrows`: a `When` that halts the displaced branch of the region above its guard.
    Reactive {
        can_skip: bool,
        borrows: bool,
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
        variable: Source,
        cases: Box<[Source]>,
    },
    TryCatch {
        catch_on_halt: bool,
    },
    Loop(Looping),
    LoopUntil,
    /// `copy` is a hidden key with this run's copy of the list.
    LoopOver {
        queue: Source,
        copy: u32,
        item: Option<u32>,
        parse: fn(&str) -> Option<Value>,
        if_empty: Outcome,
    },
    /// `target` is a node.
    Learn {
        on: Outcome,
        target: u32,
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
        left: Source,
        right: Source,
        as_text: bool,
        otherwise: Outcome,
    },
    /// Without a child, it succeeds on an update.
    Updated {
        slot: u32,
        otherwise: Outcome,
    },
    Constant(Outcome),
    Set {
        slot: u32,
        value: Source,
    },
    /// `None` for a key that belongs to the tree above.
    Unset(Option<u32>),
    Script(Script),
    ScriptCondition(Script),
    Guard(Box<Conditions>),
    Custom(u32),
}

/// How long a list remembers its position after a failure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Recall {
    Never,
    UntilHalted,
    Always,
}

pub(crate) enum Order {
    Shuffled,
    Weighted(Box<[Script]>),
    Scored(Box<[Script]>),
}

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
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pace {
    WhenBudgetIsSpent,
    AfterInstantRound,
    AfterEveryRound,
}

#[derive(Clone, Copy)]
pub(crate) enum Count {
    Fixed(i64),
    Key(u32),
}

#[derive(Clone, Copy)]
pub(crate) enum Time {
    Nanoseconds(u64),
    /// A plain number in the key counts this many nanoseconds.
    Key {
        slot: u32,
        unit: u32,
    },
}

pub(crate) enum Source {
    Fixed(Value),
    Key(u32),
}

/// A node's pre- and post-conditions.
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

impl Rule {
    /// Whether several children may run at once, so that each needs frames of its own.
    pub fn is_concurrent(&self) -> bool {
        matches!(self, Rule::Parallel { .. } | Rule::ParallelAll { .. } | Rule::WhileDoElse | Rule::Custom(_))
    }

    /// Frames that it needs for itself while it runs.
    pub fn scratch_frames(&self, children: u32) -> u32 {
        match self {
            Rule::Ordered { .. } => children,
            Rule::Custom(_) => 1,
            _ => 0,
        }
    }

    /// Whether it has one frame that nothing else uses, for state that outlives a run.
    pub fn outlives_runs(&self) -> bool {
        match self {
            Rule::List { recall, .. } => *recall != Recall::Never,
            other => matches!(other, Rule::Cooldown(_) | Rule::RunOnce { .. } | Rule::Updated { .. }),
        }
    }

    /// Whether it may be skipped, given whether any and all of its children may.
    pub fn can_skip(&self, any_child: bool, all_children: bool) -> bool {
        match self {
            Rule::List { .. } | Rule::Ordered { .. } | Rule::Parallel { .. } | Rule::ParallelAll { .. } => {
                all_children
            }
            Rule::Reactive { can_skip, .. } => *can_skip,
            Rule::RunOnce { then_skip } => *then_skip || any_child,
            Rule::Precondition { otherwise, .. }
            | Rule::Check { otherwise, .. }
            | Rule::Updated { otherwise, .. }
            | Rule::LoopOver { if_empty: otherwise, .. } => *otherwise == Outcome::Skipped || any_child,
            Rule::Guard(conditions) => {
                conditions.skip_if.is_some() || conditions.only_while.is_some() || any_child
            }
            Rule::Loop(looping) => looping.passes_skip && any_child,
            Rule::LoopUntil | Rule::Custom(_) => false,
            _ => any_child,
        }
    }
}
