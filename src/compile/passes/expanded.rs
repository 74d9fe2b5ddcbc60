//! What expanding hands on to emitting.

use super::LeafId;
use crate::base::index::Table;
use crate::base::value::{Slot, SlotId};
use crate::run::nodes::{NodeId, NodeTable};
use crate::run::program::{Control, ControlId, CustomId, KeyInfo, KeyUse, Lodger, Op};
use crate::run::script::Typing;

/// A tree that has been checked, and only lacks its jumps and frames.
pub(super) struct Expanded {
    pub nodes: NodeTable,
    pub drafts: Table<NodeId, Draft>,
    pub controls: Table<ControlId, Control>,
    pub customs: Table<CustomId, LeafId>,
    pub keys: Table<SlotId, KeyInfo>,
    pub lodgers: Vec<Lodger>,
    pub uses: Vec<KeyUse>,
    pub slots: Box<[Slot]>,
    pub typing: Typing,
}

#[derive(Clone, Copy)]
pub(super) struct Draft {
    pub op: Op<LeafId>,
    /// The control with its pre- and post-conditions.
    pub guard: Option<ControlId>,
    /// For a `When`: whether it halts the displaced branch before its body ticks.
    pub preempts: bool,
}
