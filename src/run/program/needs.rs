//! What a rule can need of the compiler, of profiles and of saves.

use super::{Cooling, Time};
use crate::base::value::SlotId;

/// Every field is spelled out for every rule, so that nothing is true of a new one by default.
#[derive(Clone, Copy)]
pub(crate) struct Needs {
    pub children: Ticking,
    pub skipping: Skipping,
    pub running: RunState,
    /// State that outlives a run. It has a frame that nothing else uses.
    pub lasting: Option<LastingState>,
}

/// How a control ticks its children.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ticking {
    /// One runs at a time, so they share their frames. None is ticked twice in a tick.
    InTurn,
    /// As `InTurn`, but one may be ticked again in the same tick.
    Repeatedly,
    /// Several may run at once, so each has frames of its own.
    SideBySide,
    /// Both side by side and repeatedly.
    Freely,
}

/// When a control is skipped.
#[derive(Clone, Copy)]
pub(crate) enum Skipping {
    Never,
    WithAllChildren,
    WithAnyChild,
    ByItself,
}

/// What a running control remembers, by the name of its [view](super::views).
#[derive(Clone, Copy)]
pub(crate) enum RunState {
    Nothing,
    ListRun,
    /// A `ListRun`, and a frame of its own for each place of its `Drawn` order.
    DrawnList,
    AtChild,
    /// An `AtChild` that no other child can stand in for.
    Chosen,
    /// Its children's frames say which have finished.
    FinishedChildren,
    Progress,
    Deadline(Time),
    /// A `Deadline` that a time of zero leaves unset.
    TimeLimit(Time),
    /// A `GameRun`, and a frame of its own for a step that is `PutOff`.
    GameComposite,
}

/// What a control remembers from one run to the next, by the name of its [view](super::views).
#[derive(Clone, Copy)]
pub(crate) enum LastingState {
    AtChild,
    CoolingUntil(Cooling),
    HeldResult(Time),
    Listening(SlotId),
    Progress,
    Succeeded,
    SeenWrites,
}

impl Needs {
    /// Whether several children may run at once.
    pub fn is_concurrent(self) -> bool {
        matches!(self.children, Ticking::SideBySide | Ticking::Freely)
    }

    /// Whether a child may be ticked twice in one tick.
    pub fn repeats(self) -> bool {
        matches!(self.children, Ticking::Repeatedly | Ticking::Freely)
    }

    /// Whether the control may be skipped, given whether any and all of its children may.
    pub fn can_skip(self, any_child: bool, all_children: bool) -> bool {
        match self.skipping {
            Skipping::Never => false,
            Skipping::WithAllChildren => all_children,
            Skipping::WithAnyChild => any_child,
            Skipping::ByItself => true,
        }
    }

    /// How many frames the control has to itself while it runs.
    pub fn scratch_frames(self, children: usize) -> usize {
        match self.running {
            RunState::DrawnList => children,
            RunState::GameComposite => 1,
            RunState::Nothing
            | RunState::ListRun
            | RunState::AtChild
            | RunState::Chosen
            | RunState::FinishedChildren
            | RunState::Progress
            | RunState::Deadline(_)
            | RunState::TimeLimit(_) => 0,
        }
    }
}
