//! Decides which slot of an agent each key gets, when the candidates of a choice share theirs.
//!
//! While a tree is compiled, every key has a number of its own. Leaves are given their final slots at once,
//! since they cannot be changed later. All else is renumbered at the end.

use std::any::type_name;
use std::collections::HashMap;

use super::scope::Scopes;
use crate::base::index::Id;
use crate::base::kind::Kind;
use crate::base::value::{SlotId, is_number_type};
use crate::run::nodes::{NodeId, NodeTable};

/// A slot is shared only by keys of one type, because scripts look a key's type up by its slot.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Class {
    /// Numbers, booleans and text need no such look-up.
    Plain,
    Typed(String),
    /// A `ForEach`'s copy of a list of this type.
    CopyOf(String),
}

impl Class {
    pub fn of(rust_name: Option<&str>) -> Class {
        let is_plain =
            |name: &str| is_number_type(name) || ["bool", "String", type_name::<String>()].contains(&name);
        rust_name.filter(|name| !is_plain(name)).map_or(Class::Plain, |name| Class::Typed(name.to_owned()))
    }
}

#[derive(Default)]
pub(super) struct Lodgings {
    /// How many keys there were at the first choice. They keep their numbers. `None` until then.
    unmoved: Option<usize>,
    /// The slots of the later keys, as far as they have been asked for.
    slots: HashMap<SlotId, SlotId>,
    slot_count: usize,
    /// The slots that the candidates of a choice share.
    pools: HashMap<(NodeId, Class), Vec<SlotId>>,
    /// How many of those a candidate has taken.
    taken: HashMap<(NodeId, Class), usize>,
}

/// The innermost candidate that a node is, or is in.
pub(super) fn candidate_around(node: NodeId, nodes: &NodeTable) -> Option<NodeId> {
    let mut outwards = nodes.node(node).ancestors();
    Some(outwards.find(|above| above.parent().is_some_and(|parent| parent.kind() == Kind::SubTreeChoice))?.id)
}

impl Lodgings {
    pub fn note_choice(&mut self, keys: &Scopes<'_>) {
        if self.unmoved.is_none() {
            self.slot_count = keys.infos.len();
            self.unmoved = Some(self.slot_count);
        }
    }

    pub fn has_choices(&self) -> bool {
        self.unmoved.is_some()
    }

    /// How many slots have been given out.
    pub fn slot_count(&self) -> usize {
        self.slot_count
    }

    /// Where an agent keeps a key that a port has given its type.
    #[inline]
    pub fn slot_for(&mut self, key: SlotId, keys: &Scopes<'_>, nodes: &NodeTable) -> SlotId {
        if self.has_choices() { self.slot_as(key, Class::of(keys.type_name(key)), keys, nodes) } else { key }
    }

    /// The class counts only the first time that a key is asked about.
    pub fn slot_as(&mut self, key: SlotId, class: Class, keys: &Scopes<'_>, nodes: &NodeTable) -> SlotId {
        if self.unmoved.is_none_or(|unmoved| key.index() < unmoved) {
            return key;
        }
        if let Some(&slot) = self.slots.get(&key) {
            return slot;
        }
        let candidate = keys.infos[key].owner.and_then(|owner| candidate_around(owner, nodes));
        let slot = self.take(candidate, class, nodes);
        self.slots.insert(key, slot);
        slot
    }

    /// A slot that nothing else uses while this candidate runs. Without one, a slot that nothing else ever uses.
    fn take(&mut self, candidate: Option<NodeId>, class: Class, nodes: &NodeTable) -> SlotId {
        let Some((candidate, choice)) =
            candidate.and_then(|node| Some((node, nodes.node(node).parent_id()?)))
        else {
            self.slot_count += 1;
            return SlotId::new(self.slot_count - 1);
        };
        let taken = self.taken.entry((candidate, class.clone())).or_default();
        let position = std::mem::replace(taken, *taken + 1);
        let pool = (choice, class);
        if let Some(&slot) = self.pools.get(&pool).and_then(|slots| slots.get(position)) {
            return slot;
        }
        let slot = self.take(candidate_around(choice, nodes), pool.1.clone(), nodes);
        self.pools.entry(pool).or_default().push(slot);
        slot
    }
}
