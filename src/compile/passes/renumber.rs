//! Gives the keys of a tree with choices their final numbers: an agent's slots first, and then the lodgers.

use std::collections::{HashMap, HashSet};
use std::mem;

use super::expanded::Expanded;
use super::lodging::{Class, Lodgings, candidate_around};
use super::scope::Scopes;
use crate::base::index::{Id, Table};
use crate::base::value::{Slot, SlotId, Type, Value};
use crate::run::nodes::{NodeId, NodeTable};
use crate::run::program::{Control, ControlId, KeyInfo, Lodger, Operand, Rule};
use crate::run::script::Typing;

/// What becomes of each key.
pub(super) struct Plan {
    slots: Table<SlotId, SlotId>,
    slot_count: usize,
    /// The candidates' own keys, in the order of their candidates.
    lodgers: Vec<(NodeId, SlotId)>,
    copies: HashSet<SlotId>,
}

/// The key in which a `ForEach` keeps its list, and that list's type if it is known.
fn copied_list<'t>(control: &Control, typing: &'t Typing) -> Option<(SlotId, &'t str)> {
    let Rule::ForEach(each) = &control.rule else { return None };
    match &each.list {
        Operand::Key(list) => Some((each.copy, typing.of_key(*list)?.rust_name())),
        Operand::Fixed(Value::Opaque(list)) => Some((each.copy, list.type_name())),
        Operand::Fixed(_) => None,
    }
}

impl Plan {
    /// `None` for a tree without choices, whose keys stay as they are.
    pub fn of(
        lodgings: &mut Lodgings,
        keys: &Scopes<'_>,
        nodes: &NodeTable,
        controls: &[Control],
        typing: &Typing,
    ) -> Option<Plan> {
        if !lodgings.has_choices() {
            return None;
        }
        let copies: HashMap<SlotId, &str> =
            controls.iter().filter_map(|control| copied_list(control, typing)).collect();
        // A `ForEach` may have given a type to a key that no port names.
        let type_name = |key| keys.type_name(key).or_else(|| typing.of_key(key).map(Type::rust_name));
        let class = |key| {
            copies.get(&key).map_or_else(|| Class::of(type_name(key)), |&list| Class::CopyOf(list.to_owned()))
        };
        let slots = keys.infos.ids().map(|key| lodgings.slot_as(key, class(key), keys, nodes)).collect();
        let lodger = |(key, info): (SlotId, &KeyInfo)| Some((candidate_around(info.owner?, nodes)?, key));
        let mut lodgers: Vec<_> = keys.infos.entries().filter_map(lodger).collect();
        lodgers.sort_unstable();
        Some(Plan { slots, slot_count: lodgings.slot_count(), lodgers, copies: copies.into_keys().collect() })
    }

    pub fn apply(&self, tree: &mut Expanded) {
        self.introduce_lodgers(tree);
        for control in tree.controls.iter_mut() {
            control.rule.each_slot(&mut |slot| *slot = self.slots[*slot]);
        }
        let mut numbers = self.slots.clone();
        for (position, &(_, key)) in self.lodgers.iter().enumerate() {
            numbers[key] = SlotId::new(self.slot_count + position);
        }
        tree.uses.iter_mut().for_each(|used| used.slot = numbers[used.slot]);
        let literals = mem::take(&mut tree.typing.literals).into_iter();
        tree.typing.literals = literals.map(|(key, text)| (numbers[key], text)).collect();
        self.move_keys(tree, &numbers);
    }

    /// Tells each choice which keys its candidates have, and which controls watch those.
    fn introduce_lodgers(&self, tree: &mut Expanded) {
        let candidates: HashMap<SlotId, NodeId> =
            self.lodgers.iter().map(|&(node, key)| (key, node)).collect();
        let mut watchers: HashMap<NodeId, Vec<ControlId>> = HashMap::new();
        for (id, control) in tree.controls.entries() {
            if let Some(&candidate) = control.rule.watched_key().and_then(|key| candidates.get(&key)) {
                watchers.entry(candidate).or_default().push(id);
            }
        }
        for control in tree.controls.iter_mut() {
            let Rule::Choose(choice) = &mut control.rule else { continue };
            for candidate in &mut choice.candidates {
                let before = |bound: NodeId| self.lodgers.partition_point(|&(node, _)| node < bound);
                candidate.lodgers = before(candidate.node)..before(candidate.node.plus(1));
                candidate.watchers = watchers.remove(&candidate.node).unwrap_or_default();
            }
        }
    }

    fn move_keys(&self, tree: &mut Expanded, numbers: &Table<SlotId, SlotId>) {
        let lodger = |&(candidate, key): &(NodeId, SlotId)| Lodger {
            candidate,
            slot: self.slots[key],
            is_scratch: self.copies.contains(&key),
            first: tree.slots[key].clone(),
        };
        tree.lodgers = self.lodgers.iter().map(lodger).collect();

        // For each new number, the old key that it takes after. A shared slot has the type of any of its lodgers.
        let mut sources = vec![SlotId::new(0); self.slot_count + self.lodgers.len()];
        for key in numbers.ids() {
            sources[self.slots[key].index()] = key;
            sources[numbers[key].index()] = key;
        }
        let is_lodging = |number: usize| numbers[sources[number]].index() != number;
        let info = |number: usize| match &tree.keys[sources[number]] {
            lodger if is_lodging(number) => KeyInfo::lodging(lodger),
            key => key.clone(),
        };
        let first = |number: usize| {
            if is_lodging(number) { Slot::default() } else { tree.slots[sources[number]].clone() }
        };
        (tree.keys, tree.slots) =
            ((0..sources.len()).map(info).collect(), (0..self.slot_count).map(first).collect());
        if !tree.typing.of_keys.is_empty() {
            tree.typing.of_keys = sources.iter().map(|&key| tree.typing.of_key(key).cloned()).collect();
        }
    }
}
