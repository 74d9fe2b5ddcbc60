use super::{Cause, Value};
use crate::base::index::{Id, id, indexes};

id! {
    /// A key's place on the blackboard of every agent of one tree.
    pub(crate) struct SlotId;
}

indexes!(SlotId => Slot);

/// One key of one agent's blackboard.
#[derive(Clone, Default)]
pub(crate) struct Slot {
    pub value: Value,
    /// Wraps. Nodes that wait for an update only compare it for equality.
    pub writes: u32,
}

impl Slot {
    /// Whether it has a value that nobody wrote.
    pub fn holds_default(&self) -> bool {
        self.writes == 0 && self.value.is_set()
    }

    /// The value, for writing.
    #[inline]
    pub fn write(&mut self) -> &mut Value {
        self.writes = self.writes.wrapping_add(1);
        &mut self.value
    }
}

/// The value in a slot, which must have been set.
#[inline]
pub(crate) fn read(slots: &[Slot], slot: SlotId) -> Result<&Value, Cause> {
    slots.get(slot.index()).map(|slot| &slot.value).filter(|value| value.is_set()).ok_or(Cause::Unset(slot))
}

/// How a node uses a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Access {
    Read,
    Write,
    ReadWrite,
}

/// Some slots in one word. It cannot tell apart those that lie a multiple of 64 from each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SlotSet(u64);

impl SlotSet {
    pub const EMPTY: SlotSet = SlotSet(0);

    #[inline(always)]
    pub fn of(slot: SlotId) -> SlotSet {
        SlotSet(1 << (slot.0 % u64::BITS))
    }

    #[inline(always)]
    pub fn union(self, other: SlotSet) -> SlotSet {
        SlotSet(self.0 | other.0)
    }

    pub fn may_hold(self, slot: SlotId) -> bool {
        self.union(SlotSet::of(slot)) == self
    }
}
