//! Keys become slots. Each use of a sub-tree is a scope.

use std::collections::HashMap;
use std::sync::Arc;

use super::declared::DeclaredSlots;
use crate::base::declaration::Written;
use crate::base::error::{Span, quote, short_type_name};
use crate::base::index::{Table, id};
use crate::base::value::{Access, Slot, SlotId, Value, ValueError, is_number_type, parse_bool};
use crate::run::nodes::{NodeId, hash_name};
use crate::run::program::{KeyInfo, KeyUse};

id! {
    /// The main tree, or one use of a sub-tree.
    pub(super) struct ScopeId;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sharing {
    Nothing,
    /// `_autoremap`: every key but those that start with `_`.
    Public,
    /// `__shared_blackboard`
    Everything,
}

struct Scope<'a> {
    /// The `SubTree` that opened it. `None` for the root's.
    call: Option<NodeId>,
    parent: ScopeId,
    sharing: Sharing,
    /// The keys that its nodes named, and its caller did not pass in.
    own: Vec<&'a str>,
}

pub(super) struct Scopes<'a> {
    /// The root's is the first.
    scopes: Table<ScopeId, Scope<'a>>,
    /// Each name's slot, and whether a node has named it.
    slots: HashMap<(ScopeId, &'a str), (SlotId, bool)>,
    pub infos: Table<SlotId, KeyInfo>,
    pub uses: Vec<KeyUse>,
    /// The Rust types that the game's palette gives keys. Mocks do not read them, so they bind nobody who sets a key.
    pub modelled_types: HashMap<SlotId, String>,
    /// Literals stay text until every port has had its say on the type.
    initial: Table<SlotId, Option<Value>>,
    /// The first values that are defaults, as opposed to a caller's literals.
    pub defaults: HashMap<SlotId, Written>,
    pub declarations: DeclaredSlots<'a>,
}

impl<'a> Scopes<'a> {
    pub const ROOT: ScopeId = ScopeId(0);

    pub fn new() -> Self {
        let root = Scope { call: None, parent: Self::ROOT, sharing: Sharing::Nothing, own: Vec::new() };
        Scopes {
            scopes: vec![root].into(),
            slots: HashMap::new(),
            infos: Table::default(),
            uses: Vec::new(),
            modelled_types: HashMap::new(),
            initial: Table::default(),
            defaults: HashMap::new(),
            declarations: DeclaredSlots::default(),
        }
    }

    pub fn open_scope(&mut self, call: NodeId, parent: ScopeId, sharing: Sharing) -> ScopeId {
        self.scopes.push(Scope { call: Some(call), parent, sharing, own: Vec::new() })
    }

    /// The slot that a name means in a scope. `@name` is the root's, and `$name` the squad's.
    pub fn slot(&mut self, mut scope: ScopeId, mut name: &'a str) -> SlotId {
        if name.starts_with(['@', '$']) {
            (scope, name) = (Self::ROOT, name.strip_prefix('@').unwrap_or(name));
        }
        loop {
            if let Some((slot, is_named)) = self.slots.get_mut(&(scope, name)) {
                *is_named = true;
                return *slot;
            }
            match self.scopes[scope] {
                Scope { sharing: Sharing::Everything, parent, .. } => scope = parent,
                Scope { sharing: Sharing::Public, parent, .. } if !name.starts_with('_') => scope = parent,
                _ => {
                    self.scopes[scope].own.push(name);
                    return self.create(scope, name, None);
                }
            }
        }
    }

    /// Whether a name means a key in a scope, without making it one.
    pub fn has(&self, mut scope: ScopeId, mut name: &str) -> bool {
        if name.starts_with(['@', '$']) {
            (scope, name) = (Self::ROOT, name.strip_prefix('@').unwrap_or(name));
        }
        while !self.slots.contains_key(&(scope, name)) {
            match self.scopes[scope] {
                Scope { sharing: Sharing::Everything, parent, .. } => scope = parent,
                Scope { sharing: Sharing::Public, parent, .. } if !name.starts_with('_') => scope = parent,
                _ => return false,
            }
        }
        true
    }

    /// A key of this very scope.
    pub fn create(&mut self, scope: ScopeId, name: &'a str, literal: Option<&str>) -> SlotId {
        let slot = self.hidden(self.scopes[scope].call, name);
        self.infos[slot].has_initial_value = literal.is_some();
        self.initial[slot] = literal.map(|text| Value::Text(text.into()));
        self.alias(scope, name, slot);
        slot
    }

    /// A slot that belongs to a node, and that no name leads to.
    pub fn hidden(&mut self, owner: Option<NodeId>, name: &str) -> SlotId {
        self.infos.push(KeyInfo {
            name: name.into(),
            owner,
            type_name: None,
            has_initial_value: false,
            declaration: None,
            is_lodging: false,
            hash: hash_name(name),
        });
        self.initial.push(None)
    }

    pub fn alias(&mut self, scope: ScopeId, name: &'a str, slot: SlotId) {
        self.slots.insert((scope, name), (slot, false));
    }

    /// Whether a key was passed into a scope, and no node there has named it.
    pub fn is_unused(&self, scope: ScopeId, name: &'a str) -> bool {
        matches!(self.slots.get(&(scope, name)), Some((_, false)))
    }

    /// The slot of a key that was passed into a scope.
    pub fn passed_in(&self, scope: ScopeId, name: &'a str) -> Option<SlotId> {
        self.slots.get(&(scope, name)).map(|&(slot, _)| slot)
    }

    pub fn not_passed_in(&self, scope: ScopeId) -> &[&'a str] {
        &self.scopes[scope].own
    }

    /// Whether a slot is the scope's own, and not remapped from above.
    pub fn is_local(&self, mut scope: ScopeId, slot: SlotId) -> bool {
        while self.scopes[scope].sharing == Sharing::Everything {
            scope = self.scopes[scope].parent;
        }
        self.infos[slot].owner == self.scopes[scope].call
    }

    pub fn initial(&self, slot: SlotId) -> Option<Value> {
        self.initial[slot].clone()
    }

    pub fn initial_text(&self, slot: SlotId) -> Option<&str> {
        self.initial[slot].as_ref()?.as_text()
    }

    pub fn set_default(&mut self, slot: SlotId, default: Written) {
        self.infos[slot].has_initial_value = true;
        self.initial[slot] = Some(Value::Text(Arc::clone(&default.text)));
        self.defaults.insert(slot, default);
    }

    /// For a value that has been refused, so that no port refuses it again.
    pub fn forget_initial(&mut self, slot: SlotId) {
        self.initial[slot] = None;
    }

    /// The Rust type that a key has been given, by the game or by its palette.
    pub fn type_name(&self, slot: SlotId) -> Option<&str> {
        self.infos[slot].type_name.or_else(|| self.modelled_types.get(&slot).map(String::as_str))
    }

    pub fn has_default(&self, slot: SlotId) -> bool {
        self.defaults.contains_key(&slot)
    }

    /// Whether a slot was made for this very scope, or is a squad's, which all scopes have alike.
    pub fn is_own_or_squads(&self, scope: ScopeId, slot: SlotId) -> bool {
        self.infos[slot].owner == self.scopes[scope].call || self.infos[slot].name.starts_with('$')
    }

    pub fn note_use(&mut self, node: NodeId, slot: SlotId, access: Access, at: Span) {
        let repeats =
            |last: &KeyUse| (last.slot, last.access, last.at, last.node) == (slot, access, at, node);
        if !self.uses.last().is_some_and(repeats) {
            self.uses.push(KeyUse { node, slot, access, at });
        }
    }

    /// Records a port's type. `place` words where an earlier use stands.
    pub fn declare_type(
        &mut self,
        slot: SlotId,
        type_name: &'static str,
        place: impl Fn(&KeyUse) -> String,
    ) -> Result<(), ValueError> {
        let earlier = *self.infos[slot].type_name.get_or_insert(type_name);
        self.agree(slot, type_name, earlier, place)
    }

    /// Records the type that the game's palette gives a port.
    pub fn declare_modelled_type(
        &mut self,
        slot: SlotId,
        type_name: &str,
        place: impl Fn(&KeyUse) -> String,
    ) -> Result<(), ValueError> {
        self.modelled_types.entry(slot).or_insert_with(|| type_name.to_owned());
        self.agree(slot, type_name, &self.modelled_types[&slot], place)
    }

    #[inline]
    fn agree(
        &self,
        slot: SlotId,
        type_name: &str,
        earlier: &str,
        place: impl Fn(&KeyUse) -> String,
    ) -> Result<(), ValueError> {
        if earlier == type_name || (is_number_type(earlier) && is_number_type(type_name)) {
            return Ok(());
        }
        let short = [type_name, earlier].map(short_type_name);
        let [here, there] =
            if short[0] == short[1] { [type_name, earlier] } else { [&*short[0], &*short[1]] };
        let first = self.uses.iter().find(|used| used.slot == slot).map(place).unwrap_or_default();
        Err(ValueError::new(format!(
            "the key {} is `{here}` here, but `{there}` elsewhere",
            quote(&self.infos[slot].name)
        ))
        .with_help(format!("it is first used at {first}; give one of the two another key")))
    }

    /// A literal as the type that ports have given its key.
    pub fn typed(&self, slot: SlotId, text: &str) -> Option<Value> {
        match self.infos[slot].type_name? {
            "bool" => parse_bool(text).map(Value::Bool),
            number if is_number_type(number) => Value::parse_number(text),
            _ => None,
        }
    }

    /// A new agent's blackboard. A literal whose key has no type is an integer, else a real, else text.
    pub fn slots(&self) -> Box<[Slot]> {
        let slot = |(index, initial): (SlotId, &Option<Value>)| {
            let Some((text, literal)) =
                initial.as_ref().and_then(|literal| Some((literal.as_text()?, literal)))
            else {
                return Slot::default();
            };
            let value = match self.infos[index].type_name {
                Some(_) => self.typed(index, text),
                None => Value::parse_number(text),
            };
            // A default is no write.
            Slot {
                value: value.unwrap_or_else(|| literal.clone()),
                writes: (!self.has_default(index)).into(),
            }
        };
        self.initial.entries().map(slot).collect()
    }
}
