//! How a kind of node comes to its result.
//!
//! Warnings, explanations and pictures go by this and not by the kind, so most new kinds need no line in them.

use crate::base::status::Outcome;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flow {
    /// The game's code decides.
    Game,
    /// It has the result of the tree that it calls.
    Call,
    /// It ticks one child after another.
    List(List),
    /// It turns its child's success and failure into these.
    Maps { success: Outcome, failure: Outcome },
    /// It ticks all its children side by side.
    Parallel,
    /// Its first child picks one of the others: once in a run, or again on every tick.
    Asks { again: bool },
    /// It picks among its children by a rule of its own.
    Picks,
    /// It runs its children round after round. A child's result `ends_on` ends it early.
    Repeats { ends_on: Option<Outcome>, endless: Endless },
    /// It runs its child for each item of a list, and may be skipped if there is none.
    Iterates,
    /// It has its child's result, and acts on it.
    Watches,
    /// It decides whether its child runs. `refusal` says why it did not, after the node's name.
    Admits { refusal: &'static str, may_skip: bool },
    /// It fails until an event starts it, and then runs its children as a sequence.
    Listens,
    /// It has no child, and takes time.
    Waits,
    /// It has no child, and only asks.
    Condition,
    /// It has no child, and ends at once with this result.
    Instant(Outcome),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct List {
    /// The child's result that ends the list: failure for a sequence, and success for a selector.
    pub decisive: Outcome,
    pub sorting: Sorting,
    pub rechecks: Rechecks,
    /// Whether it may wait for the next tick between two children.
    pub may_pause: bool,
}

/// The order in which a list takes its children.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sorting {
    Written,
    /// Drawn on each entry, by `_weight`.
    Random,
    /// By `_score`, on each entry.
    Scored,
}

/// The children that a list ticks again while a later one is running.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rechecks {
    Nothing,
    FirstChild,
    Everything,
}

/// When a loop has no limit on its rounds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Endless {
    Never,
    Always,
    /// When this attribute is left out.
    Without(&'static str),
    /// When this attribute is -1.
    AtMinusOne(&'static str),
}

impl List {
    pub(super) const SEQUENCE: List = List {
        decisive: Outcome::Failure,
        sorting: Sorting::Written,
        rechecks: Rechecks::Nothing,
        may_pause: false,
    };
    pub(super) const SELECTOR: List = List { decisive: Outcome::Success, ..List::SEQUENCE };

    pub(super) const fn sorted(self, sorting: Sorting) -> Flow {
        Flow::List(List { sorting, ..self })
    }

    pub(super) const fn rechecking(self, rechecks: Rechecks) -> Flow {
        Flow::List(List { rechecks, ..self })
    }

    pub(super) const fn pausing(self) -> Flow {
        Flow::List(List { may_pause: true, ..self })
    }
}

impl Flow {
    #[inline]
    pub fn list(self) -> Option<List> {
        if let Flow::List(list) = self { Some(list) } else { None }
    }

    /// What a kind that only passes its child's outcome on makes of it.
    #[inline]
    pub fn map(self, outcome: Outcome) -> Outcome {
        let Flow::Maps { success, failure } = self else { return outcome };
        match outcome {
            Outcome::Success => success,
            Outcome::Failure => failure,
            Outcome::Running | Outcome::Skipped => outcome,
        }
    }

    /// The child's result that ends a list or a loop early.
    pub fn ends_on(self) -> Option<Outcome> {
        if let Flow::Repeats { ends_on, .. } = self {
            return ends_on;
        }
        self.list().map(|list| list.decisive)
    }
}
