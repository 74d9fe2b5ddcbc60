//! One step of a program, and where it leads.

use super::ControlId;
use crate::base::index::{Id, id};
use crate::base::status::Outcome;
use crate::run::nodes::NodeId;

id! {
    /// An instruction's address. Beyond all code lie the exits, and then [`Pc::NOWHERE`].
    pub(crate) struct Pc;
}

impl Pc {
    const FIRST_EXIT: u32 = 0xFFFF_FF00;

    /// Where a frame stands between its leaf's finishing and its region's going on. No game code runs meanwhile.
    pub(super) const GOING_ON: Pc = Pc(Pc::FIRST_EXIT - 1);

    /// Where an idle frame stands.
    pub const NOWHERE: Pc = Pc(u32::MAX);

    /// The instruction in a node's place: its guard if it has one, and else its own.
    #[inline(always)]
    pub fn of(node: NodeId) -> Pc {
        Pc::new(node.index())
    }

    /// The node in whose place this instruction stands. The inverse of [`Pc::of`].
    #[inline(always)]
    pub fn node(self) -> NodeId {
        NodeId::new(self.index())
    }

    /// The target that ends a region. It lies beyond any code, so the bounds check finds it for free.
    pub const fn exit(outcome: Outcome) -> Pc {
        Pc(Pc::FIRST_EXIT + outcome as u32)
    }

    #[inline(always)]
    pub fn is_instruction(self) -> bool {
        self.0 < Pc::FIRST_EXIT
    }

    /// The inverse of [`Pc::exit`].
    #[inline(always)]
    pub fn exit_outcome(self) -> Outcome {
        debug_assert!(!self.is_instruction() && self != Pc::NOWHERE, "{self:?} is no exit");
        match self.0 % 4 {
            0 => Outcome::Success,
            1 => Outcome::Failure,
            2 => Outcome::Running,
            _ => Outcome::Skipped,
        }
    }
}

pub(crate) struct Instruction<L> {
    pub op: Op<L>,
    pub targets: Targets,
    /// In a reactive region: the start of the branch that holds this instruction.
    pub gate: Pc,
    pub takeover: Takeover,
}

#[derive(Clone, Copy)]
pub(crate) enum Op<L> {
    Leaf(L),
    Control(ControlId),
    /// No jump leads here.
    Derived,
}

/// In a reactive selector: what becomes of a later branch that is running, when this instruction is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Takeover {
    /// Nothing yet. It is halted once this branch turns out to succeed or run.
    Later,
    /// The body of a `When` starts here, so it is halted first.
    Now,
    /// The same, unless the `Cooldown` that heads the body is cooling.
    UnlessCooling(ControlId),
    /// The control here decides: an `OnEvent`, or a guard with that or a `When` inside it.
    Offered,
}

/// Where to go after each way of finishing: an instruction, or an exit.
#[derive(Clone, Copy)]
pub(crate) struct Targets {
    pub success: Pc,
    pub failure: Pc,
    pub skipped: Pc,
}

impl Targets {
    pub const EXITS: Targets = Targets {
        success: Pc::exit(Outcome::Success),
        failure: Pc::exit(Outcome::Failure),
        skipped: Pc::exit(Outcome::Skipped),
    };

    /// `None` while running.
    #[inline(always)]
    pub fn after(&self, outcome: Outcome) -> Option<Pc> {
        match outcome {
            Outcome::Success => Some(self.success),
            Outcome::Failure => Some(self.failure),
            Outcome::Skipped => Some(self.skipped),
            Outcome::Running => None,
        }
    }
}
