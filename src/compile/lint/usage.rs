//! Who reads and who writes each key of a tree.

use std::collections::{HashMap, HashSet};

use super::slips::{folded, is_one_letter_off};
use crate::base::error::{Edit, Span};
use crate::base::index::Table;
use crate::base::kind::Kind;
use crate::base::value::{Access, SlotId, parse_bool};
use crate::compile::passes::Origin;
use crate::read::outline::key_reference;
use crate::read::tokens::{Token, tokens};
use crate::run::nodes::{NodeId, NodeRef};
use crate::run::program::{KeyUse, Shape};

/// How many names on either side of a key, in alphabetical order, are searched for a slip.
const NEIGHBOURS: usize = 32;

#[derive(Clone, Default)]
pub(super) struct Usage<'a> {
    pub uses: Vec<&'a KeyUse>,
    pub reads: usize,
    pub writes: usize,
    /// Uses that may be either, as all ports are without a palette.
    pub either: usize,
    /// Whether it gets a value from the game, a squad or a literal, or has a `Key`.
    pub is_supplied: bool,
    /// Another key of its scope whose name is a slip away.
    pub lookalike: Option<SlotId>,
}

impl Usage<'_> {
    pub fn may_have_a_value(&self) -> bool {
        self.is_supplied || self.writes + self.either > 0
    }

    pub fn is_read_in_vain(&self) -> bool {
        self.reads > 0 && !self.may_have_a_value()
    }

    pub fn is_only_written(&self) -> bool {
        self.writes > 0 && self.reads + self.either == 0
    }
}

pub(super) struct Keys<'a> {
    pub shape: &'a Shape,
    pub origin: &'a Origin,
    pub usages: Table<SlotId, Usage<'a>>,
    by_name: HashMap<(Option<NodeId>, &'a str), SlotId>,
    names: HashSet<&'a str>,
}

/// The `SubTree` whose tree a node stands in. `None` in the outermost tree.
pub(super) fn call_of(node: NodeRef<'_>) -> Option<NodeRef<'_>> {
    node.ancestors().skip(1).find(|above| above.kind() == Kind::SubTree)
}

impl<'a> Keys<'a> {
    pub fn of(shape: &'a Shape, origin: &'a Origin) -> Self {
        let mut usages = shape.keys.alongside(Usage::default());
        for (slot, key) in shape.keys.entries() {
            let is_games = key.name.starts_with('$') || origin.context.declared_keys.contains(&*key.name);
            usages[slot].is_supplied =
                key.has_initial_value || key.declaration.is_some() || (key.owner.is_none() && is_games);
        }
        for used in &shape.uses {
            let usage = &mut usages[used.slot];
            usage.uses.push(used);
            match used.access {
                Access::Read => usage.reads += 1,
                Access::Write => usage.writes += 1,
                Access::ReadWrite => usage.either += 1,
            }
        }
        let by_name = shape.keys.entries().map(|(slot, key)| ((key.owner, &*key.name), slot)).collect();
        let names = shape.keys.iter().map(|key| &*key.name).collect();
        let mut keys = Keys { shape, origin, usages, by_name, names };
        keys.find_lookalikes();
        keys
    }

    fn find_lookalikes(&mut self) {
        let keys = &self.shape.keys;
        let mut sorted: Vec<_> =
            keys.entries().map(|(slot, key)| (key.owner, folded(&key.name), slot)).collect();
        sorted.sort_unstable();
        for (position, (owner, letters, slot)) in sorted.iter().enumerate() {
            let later = sorted[position + 1..].iter().take(NEIGHBOURS).take_while(|other| other.0 == *owner);
            for (_, others_letters, other) in later {
                if letters == others_letters || is_one_letter_off(&keys[*slot].name, &keys[*other].name) {
                    self.usages[*slot].lookalike.get_or_insert(*other);
                    self.usages[*other].lookalike.get_or_insert(*slot);
                }
            }
        }
    }

    /// Whether a key could be what a reader meant. A literal that no node of its sub-tree names is the slip itself.
    pub fn is_worth_suggesting(&self, slot: SlotId) -> bool {
        let usage = &self.usages[slot];
        usage.may_have_a_value() && (self.shape.keys[slot].owner.is_none() || !usage.uses.is_empty())
    }

    pub fn name(&self, slot: SlotId) -> &'a str {
        &self.shape.keys[slot].name
    }

    /// Whether a key of any scope has this name.
    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// The key that a name would mean at a node, unless a caller passes it in.
    pub fn seen_from(&self, node: NodeRef<'_>, name: &str) -> Option<SlotId> {
        let call = call_of(node);
        self.by_name.get(&(call.map(|call| call.id), name)).copied().or_else(|| {
            let is_on = |flag| call.and_then(|call| parse_bool(call.attribute(flag)?)) == Some(true);
            self.seen_from(call.filter(|_| is_on("_autoremap") || is_on("__shared_blackboard"))?, name)
        })
    }

    /// The key's first use, and the node that it is in.
    pub fn first_use(&self, slot: SlotId) -> Option<(&'a KeyUse, NodeRef<'a>)> {
        self.usages[slot].uses.first().map(|&used| (used, self.shape.nodes.node(used.node)))
    }

    /// Where the attribute of a use spells its key's name, leaving out any `@`.
    pub fn spellings(&self, used: &KeyUse) -> Vec<Span> {
        let node = self.shape.nodes.node(used.node);
        let (document, name) = (self.origin.document(node), self.name(used.slot));
        let attributes = document.attributes(self.origin.item(node));
        let Some(attribute) = attributes.iter().find(|given| given.value_at == used.at) else {
            return Vec::new();
        };
        let (text, written) = (document.text(attribute.value), document.written(used.at));
        let is_it = |word: &str| word.strip_prefix('@').unwrap_or(word) == name;
        if let Some(key) = key_reference("", text) {
            let start = written.rfind(name).filter(|_| is_it(key));
            return Vec::from_iter(start.map(|start| Span::new(used.at.start as usize + start, name.len())));
        }
        let words = tokens(text).filter(|(token, _)| matches!(token, Token::Name(word) if is_it(word)));
        document.places_within(attribute, words.map(|(_, at)| at.end - name.len()..at.end))
    }

    /// Gives a key another name, unless a sub-tree knows it by a third or is passed it.
    pub fn rename(&self, slot: SlotId, name: &str) -> Option<Vec<Edit>> {
        let (mut edits, mut done) = (Vec::new(), HashSet::new());
        for used in &self.usages[slot].uses {
            let node = self.shape.nodes.node(used.node);
            if !done.insert((self.origin.items[node.id], used.at)) {
                continue;
            }
            let (document, places) = (self.origin.document(node), self.spellings(used));
            let is_global = document.source.text[..places.first()?.start as usize].ends_with('@');
            if !is_global && self.seen_from(node, self.name(slot)) != Some(slot) {
                return None;
            }
            edits.extend(places.into_iter().map(|at| document.replace(at, name)));
        }
        Some(edits)
    }
}
