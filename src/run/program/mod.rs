//! A compiled tree: what the engine runs, and what observers need to make sense of it.
//!
//! Instruction `i` belongs to node `i`, and nodes are numbered parents first. Sequences, selectors,
//! inverters, forcers and sub-trees are *derived*: they become their children's jump targets, and
//! their own instruction is never reached. A node with pre- or post-conditions has a guard in its
//! place, and its own instruction after the last node's.

mod address;
mod control;
mod fault;
mod keys;
mod node_ref;
mod print;
mod shape;
mod text;

use std::sync::Arc;

pub(crate) use control::{
    Conditions, Control, Count, Looping, Order, Pace, Recall, Region, Rule, Source, Time,
};
pub use fault::Fault;
pub(crate) use keys::{KeyInfo, KeyUse, ROOT_SCOPE, hash_name};
pub use node_ref::NodeRef;
pub(crate) use print::{Print, kind_of};
pub(crate) use shape::{Link, NodeInfo, Shape};

use crate::base::status::Outcome;
use crate::base::value::Slot;

/// No node, control or instruction.
pub(crate) const NONE: u32 = u32::MAX;

pub(crate) struct Program<L> {
    pub code: Box<[Instruction<L>]>,
    /// Where the root's region starts. Its frame is the first.
    pub entry: u32,
    /// The region of the root, if that is reactive and cannot be skipped. Most games' roots are, so a
    /// tick goes there directly.
    pub reactive_root: Option<Region>,
    pub controls: Box<[Control]>,
    /// The game's own composites, which [`Rule::Custom`] indexes.
    pub customs: Box<[L]>,
    pub frames: usize,
    /// A new agent's blackboard.
    pub slots: Box<[Slot]>,
    pub shape: Arc<Shape>,
}

pub(crate) struct Instruction<L> {
    pub op: Op<L>,
    pub targets: Targets,
    /// In a reactive region: the start of the branch that holds this instruction.
    pub gate: u32,
    /// In a reactive region, on the first instruction of a pre-empting `When`'s body: that body's
    /// first node. Or [`LENDS`], or 0.
    pub takeover: u32,
}

/// Marks a guard around a pre-empting `When`, which halts the old branch from a region of its own.
pub(crate) const LENDS: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(crate) enum Op<L> {
    Leaf(L),
    /// An index into [`Program::controls`], or [`NONE`] for a derived node.
    Control(u32),
}

impl<L> Program<L> {
    /// The control at an instruction, unless that is a leaf or derived.
    pub fn control_at(&self, pc: u32) -> Option<&Control> {
        match self.code.get(pc as usize)?.op {
            Op::Control(index) => self.controls.get(index as usize),
            Op::Leaf(_) => None,
        }
    }

    /// The game's value at an instruction: a leaf, or one of its own composites.
    pub fn leaf_at(&self, pc: u32) -> Option<&L> {
        match (&self.code.get(pc as usize)?.op, self.control_at(pc)) {
            (Op::Leaf(leaf), _) => Some(leaf),
            (_, Some(Control { rule: Rule::Custom(index), .. })) => self.customs.get(*index as usize),
            _ => None,
        }
    }
}

/// Where to go after each way of finishing: an instruction, or an [`exit`].
#[derive(Clone, Copy)]
pub(crate) struct Targets {
    pub success: u32,
    pub failure: u32,
    pub skipped: u32,
}

impl Targets {
    pub const EXITS: Targets = Targets {
        success: exit(Outcome::Success),
        failure: exit(Outcome::Failure),
        skipped: exit(Outcome::Skipped),
    };

    /// `None` while running.
    #[inline(always)]
    pub fn after(&self, outcome: Outcome) -> Option<u32> {
        match outcome {
            Outcome::Success => Some(self.success),
            Outcome::Failure => Some(self.failure),
            Outcome::Skipped => Some(self.skipped),
            Outcome::Running => None,
        }
    }
}

const FIRST_EXIT: u32 = 0xFFFF_FF00;

/// The target that ends a region. It lies beyond any code, so the bounds check finds it for free.
pub(crate) const fn exit(outcome: Outcome) -> u32 {
    FIRST_EXIT + outcome as u32
}

#[inline(always)]
pub(crate) fn exit_outcome(target: u32) -> Outcome {
    match target % 4 {
        0 => Outcome::Success,
        1 => Outcome::Failure,
        2 => Outcome::Running,
        _ => Outcome::Skipped,
    }
}

/// The state of a region: its running instruction, and two words that are that instruction's to use.
///
/// Controls also use frames to hold an order of children, and state that outlives a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Frame {
    /// [`NONE`] when idle. A parallel node marks a finished child with its [`exit`].
    pub pc: u32,
    /// A leaf's state handle, a loop's count, or the position of the current child.
    pub count: u32,
    /// The clock when a leaf started, a timer's deadline, or a list's count of skipped children.
    pub time: u64,
}

impl Frame {
    pub const IDLE: Frame = Frame { pc: NONE, count: 0, time: 0 };

    #[inline(always)]
    pub fn starting(pc: u32, clock: u64) -> Frame {
        Frame { pc, count: 0, time: clock }
    }

    #[inline(always)]
    pub fn is_running(&self) -> bool {
        self.pc < FIRST_EXIT
    }
}
