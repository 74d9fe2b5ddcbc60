//! The blackboard at each tick: what it held before the oldest record, and what each record changed.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use crate::base::error::clip;
use crate::base::index::Id;
use crate::base::kind::Flow;
use crate::base::value::{Slot, SlotId};
use crate::run::program::{Frame, Shape};

pub(super) const VALUE_CHARACTERS: usize = 120;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct TracedKey {
    pub name: String,
    /// The index of the `SubTree` whose own key it is.
    pub sub_tree: Option<u32>,
    /// Before the oldest record that is kept.
    pub held: Held,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Held {
    pub type_name: Option<String>,
    pub value: Option<String>,
    /// Whether it is the key of a candidate that is not running.
    #[serde(default)]
    pub is_absent: bool,
}

/// A key's place among the traced ones, and what it now holds.
pub(crate) type Change = (u32, Held);

pub(super) fn keys_of(shape: &Shape) -> Vec<TracedKey> {
    let traced = |slot: SlotId| TracedKey {
        name: shape.keys[slot].name.to_string(),
        sub_tree: shape.keys[slot].owner.map(|owner| owner.index() as u32),
        held: Held::default(),
    };
    shape.visible_keys().map(traced).collect()
}

/// What a live agent's keys held at the end of the last record, in the order of [`keys_of`].
#[derive(Clone, Default)]
pub(super) struct Watcher {
    keys: Vec<Watched>,
}

#[derive(Clone)]
struct Watched {
    slot: SlotId,
    /// `None` until it has been seen.
    writes: Option<u32>,
    /// `None` until it has been recorded for this tree.
    held: Option<Held>,
    /// A squad's values are swapped in, a queue is drained and a lodger is renewed, and none of it shows in the count of writes.
    changes_unseen: bool,
}

impl Watcher {
    /// `writes_before` gives the count of writes that a key of the main tree had before a reload.
    pub fn new(shape: &Shape, writes_before: impl Fn(&str) -> Option<u32>) -> Watcher {
        let mut is_queue = shape.keys.alongside(false);
        for used in &shape.uses {
            is_queue[used.slot] |= shape.nodes.node(used.node).kind().flow() == Flow::Iterates;
        }
        let watched = |slot: SlotId| {
            let key = &shape.keys[slot];
            let writes = if key.owner.is_none() { writes_before(&key.name) } else { None };
            let changes_unseen = is_queue[slot] || key.name.starts_with('$') || shape.lodger(slot).is_some();
            Watched { slot, writes, held: None, changes_unseen }
        };
        Watcher { keys: shape.visible_keys().map(watched).collect() }
    }

    pub fn counts_of_writes(&self) -> impl Iterator<Item = Option<u32>> {
        self.keys.iter().map(|key| key.writes)
    }

    /// The keys that were written since the last record, with their values.
    pub fn written_between_ticks(&self, shape: &Shape, slots: &[Slot]) -> Vec<(String, String)> {
        let was_written = |key: &&Watched| {
            let slot = &slots[shape.slot_of(key.slot)];
            // What a sub-tree's key holds at first is its caller's literal, and a default is no write.
            let is_the_games =
                || shape.keys[key.slot].owner.is_none() && slot.value.is_set() && slot.writes != 0;
            key.writes.map_or_else(is_the_games, |seen| seen != slot.writes)
        };
        let describe = |key: &Watched| {
            let value = shape.typing.types.show(&slots[shape.slot_of(key.slot)].value).to_string();
            (shape.key_address(key.slot), clip(&value, VALUE_CHARACTERS))
        };
        self.keys.iter().filter(was_written).map(describe).collect()
    }

    /// Looks at the keys after a tick or a halt, and returns those that have changed.
    pub fn look(&mut self, shape: &Shape, frames: &[Frame], slots: &[Slot]) -> Vec<Change> {
        let (mut changes, mut printed) = (Vec::new(), String::new());
        let is_present = shape.presence(frames);
        for (place, key) in (0..).zip(&mut self.keys) {
            if !is_present(key.slot) {
                key.writes = None;
                let absent = Held { is_absent: true, ..Held::default() };
                if key.held.replace(absent.clone()).is_none_or(|before| !before.is_absent) {
                    changes.push((place, absent));
                }
                continue;
            }
            let Slot { value, writes } = &slots[shape.slot_of(key.slot)];
            let was_written = key.writes.replace(*writes) != Some(*writes);
            let before = key.held.as_ref().map(|held| held.value.as_deref());
            let is_long = before.flatten().is_some_and(|text| text.chars().count() >= VALUE_CHARACTERS);
            if is_long && value.is_set() && !was_written && !key.changes_unseen {
                // Printing it again on every tick would take as long as the value is.
                continue;
            }
            printed.clear();
            _ = write!(printed, "{}", shape.typing.types.show(value));
            let now = value.is_set().then_some(&*printed);
            if was_written || before != Some(now) {
                let type_name = shape.type_name_of(key.slot, value);
                let held =
                    Held { type_name, value: now.map(|text| clip(text, VALUE_CHARACTERS)), is_absent: false };
                if key.held.as_ref() != Some(&held) {
                    changes.push((place, held.clone()));
                    key.held = Some(held);
                }
            }
        }
        changes
    }
}
