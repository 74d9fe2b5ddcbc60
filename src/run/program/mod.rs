//! A compiled tree: what the engine runs, and what observers need to make sense of it.
//!
//! Instruction `i` belongs to node `i`, and nodes are numbered parents first. Sequences, selectors,
//! inverters, forcers and sub-trees are *derived*: they become their children's jump targets, and
//! their own instruction is never reached. A node with pre- or post-conditions has a guard in its
//! place, and its own instruction after the last node's.

mod choice;
mod fault;
mod frame;
mod frames;
mod instruction;
mod invariants;
mod keys;
mod listing;
mod lookups;
mod needs;
mod rule;
mod setting;
mod shape;
mod slots;
mod time;
pub(crate) mod views;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use choice::{Candidate, Choice, Lodger};
pub use fault::Fault;
pub(crate) use frame::{Frame, FrameId};
pub(crate) use frames::Frames;
pub(crate) use instruction::{Instruction, Op, Pc, Takeover, Targets};
pub(crate) use keys::{KeyInfo, KeyUse};
pub(crate) use lookups::{Lookups, ReloadNotes};
pub(crate) use needs::{LastingState, RunState};
pub(crate) use rule::{
    Conditions, Cooling, Count, ForEach, ItemType, Looping, OnEvent, Operand, Order, Pace, Queue, Recall,
    Rule,
};
pub(crate) use setting::{Answer, Flag};
pub(crate) use shape::{Link, Shape};
pub(crate) use slots::Purpose;
use smallvec::SmallVec;
pub(crate) use time::{Time, nanoseconds};
pub(crate) use views::StateHandle;

use crate::base::index::{Table, id};
use crate::base::value::{Slot, SlotId};
use crate::run::nodes::NodeId;

id! {
    pub(crate) struct ControlId;
}

id! {
    /// One of the game's own composites.
    pub(crate) struct CustomId;
}

pub(crate) struct Program<L> {
    pub code: Table<Pc, Instruction<L>>,
    /// Where the root's region starts. Its frame is [`FrameId::ROOT`].
    pub entry: Pc,
    /// The region of the root, if that is reactive and cannot be skipped. Most games' roots are, so a
    /// tick goes there directly.
    pub reactive_root: Option<Region>,
    pub controls: Table<ControlId, Control>,
    pub customs: Table<CustomId, L>,
    /// One for each `OnEvent`.
    pub listeners: Box<[Listener]>,
    /// How many frames an agent has.
    pub frames: usize,
    /// A new agent's blackboard.
    pub slots: Box<[Slot]>,
    pub shape: Arc<Shape>,
    pub reload_notes: ReloadNotes,
}

/// A node that is neither a leaf nor derived.
pub(crate) struct Control {
    pub rule: Rule,
    pub node: NodeId,
    /// One for each child; a reactive node or a guard has one in all.
    pub regions: SmallVec<[Region; 1]>,
    /// The regions' frames. They are halted, left to right, when the control ends.
    pub frames: Range<FrameId>,
    /// The first frame that the control has to itself, if its rule needs any.
    pub own: FrameId,
}

/// The key that an `OnEvent` listens to, and the frame of its own in which it keeps track.
pub(crate) struct Listener {
    pub slot: SlotId,
    pub frame: FrameId,
}

/// A run of instructions that a control calls.
#[derive(Clone, Copy)]
pub(crate) struct Region {
    pub entry: Pc,
    pub frame: FrameId,
    /// Its number of nodes, which is what a repeat of it costs.
    pub size: u32,
}

impl<L> Program<L> {
    /// The control at an instruction, unless that is a leaf or derived.
    pub fn control_at(&self, pc: Pc) -> Option<&Control> {
        match self.code.get(pc)?.op {
            Op::Control(control) => Some(&self.controls[control]),
            Op::Leaf(_) | Op::Derived => None,
        }
    }

    /// The game's value at an instruction: a leaf, or one of its own composites.
    pub fn leaf_at(&self, pc: Pc) -> Option<&L> {
        if let Op::Leaf(leaf) = &self.code.get(pc)?.op {
            return Some(leaf);
        }
        let Rule::Custom(custom) = self.control_at(pc)?.rule else { return None };
        Some(&self.customs[custom])
    }

    /// Visits an agent's running frames, parents first and from left to right.
    ///
    /// `visit` returns whether to go on to the frames below.
    pub fn walk_running(&self, frames: &[Frame], visit: &mut impl FnMut(FrameId, Frame) -> bool) {
        self.walk_from(FrameId::ROOT, frames, visit);
    }

    fn walk_from(&self, id: FrameId, frames: &[Frame], visit: &mut impl FnMut(FrameId, Frame) -> bool) {
        let frame = frames[id];
        if frame.is_running()
            && visit(id, frame)
            && let Some(control) = self.control_at(frame.pc)
        {
            control.child_frames().for_each(|below| self.walk_from(below, frames, visit));
        }
    }

    /// Every node that is running, parents first.
    pub fn running_nodes(&self, frames: &[Frame]) -> Vec<NodeId> {
        let mut nodes = Vec::new();
        self.walk_running(frames, &mut |_, frame| {
            nodes.extend(self.shape.nodes_at(frame.pc));
            true
        });
        nodes.sort_unstable();
        nodes
    }
}

impl Control {
    #[inline(always)]
    pub fn child_frames(&self) -> impl Iterator<Item = FrameId> + use<> {
        FrameId::range(self.frames.clone())
    }
}
