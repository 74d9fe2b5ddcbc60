//! What is worked out about a compiled tree only when something asks, so that a load does not pay for it.

use std::any::Any;
use std::sync::OnceLock;

use super::Shape;
use crate::base::value::SlotId;
use crate::run::nodes::NodeId;

/// So few keys are found faster one by one than through an index.
const SCANNED_KEYS: usize = 32;

#[derive(Default)]
pub(crate) struct Lookups {
    /// Sorted by owner and name.
    sorted_keys: OnceLock<Box<[SlotId]>>,
    /// Set once an agent has been reloaded onto this tree.
    has_arrivals: OnceLock<()>,
}

/// A place for what reloading has worked out, whose type belongs to a later stage.
pub(crate) type ReloadNotes = OnceLock<Box<dyn Any + Send + Sync>>;

impl Shape {
    /// The slot of a key. `owner` is `None` for the keys that the game sees.
    pub fn slot_named(&self, owner: Option<NodeId>, name: &str) -> Option<SlotId> {
        let identity = |slot: SlotId| (self.keys[slot].owner, &*self.keys[slot].name);
        if self.keys.len() <= SCANNED_KEYS {
            return self
                .keys
                .ids()
                .rfind(|&slot| identity(slot) == (owner, name) && !self.keys[slot].is_lodging);
        }
        let sorted = self.lookups.sorted_keys.get_or_init(|| {
            let mut slots: Box<[SlotId]> =
                self.keys.ids().filter(|&key| !self.keys[key].is_lodging).collect();
            slots.sort_by_key(|&slot| identity(slot));
            slots
        });
        let end = sorted.partition_point(|&slot| identity(slot) <= (owner, name));
        sorted[..end].last().copied().filter(|&slot| identity(slot) == (owner, name))
    }

    pub fn note_arrival(&self) {
        self.lookups.has_arrivals.get_or_init(|| ());
    }

    /// Whether any agent has been reloaded onto this tree.
    pub fn has_arrivals(&self) -> bool {
        self.lookups.has_arrivals.get().is_some()
    }
}
