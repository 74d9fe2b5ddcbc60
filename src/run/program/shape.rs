//! How instructions, nodes and keys relate. Observers need this, and it does not name the leaf type.

use std::sync::Arc;

use super::{Fault, KeyInfo, KeyUse, Lodger, Lookups, Pc};
use crate::base::index::Table;
use crate::base::status::Outcome;
use crate::base::value::{Cause, SlotId};
use crate::run::nodes::{NodeId, NodeRef, NodeTable};
use crate::run::script::Typing;

pub(crate) struct Shape {
    pub nodes: Arc<NodeTable>,
    /// Each node's own instruction. That is the one in its place, unless a guard stands there.
    pub own_pcs: Table<NodeId, Pc>,
    /// The nodes that may tick a child twice in one tick, in order.
    pub repeaters: Vec<NodeId>,
    pub links: Table<Pc, Link>,
    pub keys: Table<SlotId, KeyInfo>,
    /// The last of the keys, in order of their candidates.
    pub lodgers: Vec<Lodger>,
    /// In order of nodes.
    pub uses: Vec<KeyUse>,
    pub lookups: Lookups,
    pub typing: Typing,
}

/// How an instruction's outcome bears on the derived node above it.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub node: NodeId,
    /// The instruction of the parent, if that is derived.
    pub up: Option<Pc>,
    /// For each outcome here, the parent's. `None` where the parent goes on to another child.
    pub passes: [Option<Outcome>; 4],
}

impl Shape {
    /// The node that an instruction belongs to, as its own or as its guard.
    pub fn owner(&self, pc: Pc) -> NodeRef<'_> {
        self.nodes.node(self.links[pc].node)
    }

    /// The node whose own instruction this is. `None` for a guard.
    #[inline]
    pub fn node_at(&self, pc: Pc) -> Option<NodeId> {
        Some(self.links[pc].node).filter(|&node| self.own_pcs[node] == pc)
    }

    /// An instruction, and those of the derived nodes above it in its region.
    #[inline]
    pub fn climb(&self, pc: Pc) -> impl Iterator<Item = Pc> + '_ {
        std::iter::successors(Some(pc), |&pc| self.links[pc].up)
    }

    /// The nodes that are ticked with an instruction: its own, and the derived ones above it.
    #[inline]
    pub fn nodes_at(&self, pc: Pc) -> impl Iterator<Item = NodeId> {
        self.climb(pc).filter_map(|pc| self.node_at(pc))
    }

    /// The nodes that are halted with an instruction, given that none before `first_halted` is.
    pub fn halted_with(&self, pc: Pc, first_halted: NodeId) -> impl Iterator<Item = NodeId> {
        self.nodes_at(pc).take_while(move |&node| node >= first_halted)
    }

    pub fn uses_of(&self, node: NodeId) -> &[KeyUse] {
        let start = self.uses.partition_point(|used| used.node < node);
        &self.uses[start..self.uses.partition_point(|used| used.node <= node)]
    }

    /// The keys that the game can reach, with their slots.
    pub fn root_keys(&self) -> impl Iterator<Item = (SlotId, &KeyInfo)> {
        self.keys.entries().filter(|(_, key)| key.owner.is_none())
    }

    pub fn fault(&self, node: NodeId, cause: Cause) -> Fault<'_> {
        Fault {
            node: self.nodes.node(node),
            keys: &self.keys,
            cause: cause.with_slot(|slot| self.key_in(slot, node)),
        }
    }
}
