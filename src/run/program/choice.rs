//! Sub-trees that are chosen while running, and the slots that they share.
//!
//! Only one candidate of a choice runs at a time, so their own keys are *lodgers* in the same few slots.
//! A lodger has a number of its own in [`Shape::keys`] and [`Shape::uses`], which lies beyond an agent's slots.
//! Rules and leaves know only the slot.

use std::ops::Range;

use super::views::AtChild;
use super::{ControlId, Frame, KeyInfo, Program, Shape};
use crate::base::index::Id;
use crate::base::kind::Kind;
use crate::base::value::{Slot, SlotId};
use crate::run::nodes::NodeId;

/// A `SubTree` with `among`.
#[derive(Debug)]
pub(crate) struct Choice {
    /// The key that holds the ID.
    pub slot: SlotId,
    /// Each ID with the position of its candidate, sorted.
    pub ids: Box<[(Box<str>, usize)]>,
    /// One for each child.
    pub candidates: Box<[Candidate]>,
}

#[derive(Debug)]
pub(crate) struct Candidate {
    pub node: NodeId,
    /// Its own keys, in [`Shape::lodgers`].
    pub lodgers: Range<usize>,
    /// The controls that count the writes to those keys.
    pub watchers: Vec<ControlId>,
}

/// One of a candidate's own keys.
pub(crate) struct Lodger {
    pub candidate: NodeId,
    pub slot: SlotId,
    /// What the slot holds on each entry.
    pub first: Slot,
    /// Whether it is always written before it is read. What it holds is then left there, to be used again.
    pub is_scratch: bool,
}

impl Choice {
    pub fn position_of(&self, id: &str) -> Option<usize> {
        self.ids.binary_search_by(|(other, _)| (**other).cmp(id)).ok().map(|found| self.ids[found].1)
    }
}

impl Lodger {
    #[inline]
    pub fn move_in(&self, slots: &mut [Slot]) {
        if self.is_scratch {
            return;
        }
        let slot = &mut slots[self.slot];
        slot.writes = self.first.writes;
        if self.first.value.is_set() { slot.value.copy_from(&self.first.value) } else { slot.value.clear() }
    }
}

impl Shape {
    /// The number of the first lodger, which is also how many slots an agent has.
    #[inline]
    fn first_lodger(&self) -> usize {
        self.keys.len() - self.lodgers.len()
    }

    #[inline]
    pub fn lodger(&self, key: SlotId) -> Option<&Lodger> {
        self.lodgers.get(key.index().checked_sub(self.first_lodger())?)
    }

    /// Where an agent keeps a key.
    #[inline]
    pub fn slot_of(&self, key: SlotId) -> SlotId {
        self.lodger(key).map_or(key, |lodger| lodger.slot)
    }

    /// The own keys of a node, if that is a candidate.
    fn lodgers_of(&self, node: NodeId) -> impl Iterator<Item = SlotId> + use<> {
        let start = self.lodgers.partition_point(|lodger| lodger.candidate < node);
        let end = self.lodgers.partition_point(|lodger| lodger.candidate <= node);
        (self.first_lodger() + start..self.first_lodger() + end).map(SlotId::new)
    }

    /// The key that a node finds in a slot.
    pub fn key_in(&self, slot: SlotId, node: NodeId) -> SlotId {
        if !self.keys.get(slot).is_some_and(|key| key.is_lodging) {
            return slot;
        }
        let mut in_reach = self.nodes.node(node).ancestors().flat_map(|above| self.lodgers_of(above.id));
        in_reach.find(|&key| self.slot_of(key) == slot).unwrap_or(slot)
    }

    /// The own keys of the candidates that are running, in rising order.
    pub fn present_lodgers(&self, frames: &[Frame]) -> Vec<SlotId> {
        let chosen = |frame: &Frame| {
            let choice =
                self.node_at(frame.pc).filter(|&node| self.nodes.node(node).kind() == Kind::SubTreeChoice)?;
            self.nodes.children(choice).nth(frame.get::<AtChild>().0)
        };
        let frames = if self.lodgers.is_empty() { &[] } else { frames };
        let candidates = frames.iter().filter(|frame| frame.is_running()).filter_map(chosen);
        let mut keys: Vec<SlotId> = candidates.flat_map(|candidate| self.lodgers_of(candidate)).collect();
        keys.sort_unstable();
        keys
    }

    /// Tells whether an agent has a key at present. A lodger is there only while its candidate runs.
    pub fn presence(&self, frames: &[Frame]) -> impl Fn(SlotId) -> bool + use<'_> {
        let lodgers = self.present_lodgers(frames);
        move |key| self.lodger(key).is_none() || lodgers.binary_search(&key).is_ok()
    }

    /// The keys that an agent has at present. [`Shape::slot_of`] tells where.
    pub fn present_keys(&self, frames: &[Frame]) -> impl Iterator<Item = (SlotId, &KeyInfo)> {
        let lasting = self.keys.entries().take(self.first_lodger()).filter(|(_, key)| !key.is_lodging);
        lasting.chain(self.present_lodgers(frames).into_iter().map(|key| (key, &self.keys[key])))
    }
}

impl<L> Program<L> {
    /// What a key holds before anything writes it.
    pub fn first_state(&self, key: SlotId) -> &Slot {
        self.shape.lodger(key).map_or_else(|| &self.slots[key], |lodger| &lodger.first)
    }
}
