//! Follows the blackboard through a trace's records.

use std::collections::HashMap;

use crate::base::index::Id;
use crate::run::agent::key_address;
use crate::run::nodes::{NodeId, NodeRef};
use crate::tools::trace::{Chapter, Record};

/// As a write spells the value of a key that has none.
const UNSET: &str = "<unset>";

pub(super) struct Board {
    /// Each key's address and value. The traced keys come first, in their order.
    pub entries: Vec<(String, String)>,
    by_address: HashMap<String, usize>,
    /// For each name: the keys that have it, with the call whose own each one is.
    by_name: HashMap<String, Vec<(Option<NodeId>, usize)>>,
}

impl Board {
    /// As it was before the chapter's oldest record.
    pub fn new(chapter: &Chapter) -> Board {
        let mut board = Board { entries: Vec::new(), by_address: HashMap::new(), by_name: HashMap::new() };
        for key in chapter.keys.iter().flatten() {
            let call = key.sub_tree.map(|call| NodeId::new(call as usize));
            let place = board.add(key_address(call.map(|call| chapter.tree.node(call)), &key.name));
            board.entries[place].1 = key.held.value.as_deref().unwrap_or(UNSET).to_owned();
            board.by_name.entry(key.name.clone()).or_default().push((call, place));
        }
        board
    }

    fn add(&mut self, address: String) -> usize {
        self.by_address.insert(address.clone(), self.entries.len());
        self.entries.push((address, UNSET.to_owned()));
        self.entries.len() - 1
    }

    /// A trace of version 1 lists no keys, so each is added when it is first written.
    pub fn place_of(&mut self, address: &str) -> usize {
        self.by_address.get(address).copied().unwrap_or_else(|| self.add(address.to_owned()))
    }

    /// The key that a node wrote. Its event has only a name, which the calls around the node may each have too.
    pub fn place_of_write(&mut self, writer: NodeRef<'_>, name: &str, record: &Record) -> usize {
        let namesakes = self.by_name.get(name).map_or(&[][..], Vec::as_slice);
        let is_in_reach = |&&(call, _): &&(Option<NodeId>, usize)| {
            call.is_none_or(|call| writer.table.node(call).contains(writer))
        };
        // The record's changes are in the order of their keys.
        let has_changed =
            |place| record.changes.binary_search_by_key(&place, |&(key, _)| key as usize).is_ok();
        let likeliest =
            namesakes.iter().filter(is_in_reach).max_by_key(|&&(call, place)| (has_changed(place), call));
        match likeliest {
            Some(&(_, place)) => place,
            None => self.place_of(name),
        }
    }

    /// Sets a key, and gives its address.
    pub fn set(&mut self, place: usize, value: &str) -> &str {
        value.clone_into(&mut self.entries[place].1);
        &self.entries[place].0
    }

    /// The changes of a record that its writes have not made: defaults, a squad's values, a queue that drains.
    pub fn unwritten_changes<'r>(&self, record: &'r Record) -> Vec<(usize, &'r str)> {
        let changes =
            record.changes.iter().map(|(key, held)| (*key as usize, held.value.as_deref().unwrap_or(UNSET)));
        changes
            .filter(|&(place, value)| self.entries.get(place).is_some_and(|(_, old)| old != value))
            .collect()
    }
}
