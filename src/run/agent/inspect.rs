//! All of an agent's keys as text, for debuggers and consoles.

use std::collections::HashMap;
use std::fmt;

use super::Agent;
use crate::base::error::{Diagnostic, Error, did_you_mean, list, one_line, quote, short_type_name};
use crate::base::kind::Flow;
use crate::base::limits;
use crate::base::value::{SlotId, Type, Value, ValueError};
use crate::run::nodes::NodeRef;
use crate::run::program::{Frame, Shape};

/// How many keys an error offers in place of an address that was wrong.
const OFFERED_KEYS: usize = 8;

/// One key with its type and its value as text, from [`Agent::keys`] or [`Trace::keys`](crate::Trace::keys).
///
/// `Display` gives `address: type = value`.
///
/// ```
/// # use tickwood::{In, Tree};
/// # #[derive(serde::Deserialize)] enum Npc { Walk { speed: In<f32> } }
/// let tree = Tree::<Npc>::from_xml(r#"
///     <root BTCPP_format="4">
///       <BehaviorTree ID="Guard"><SubTree ID="Patrol" pace="1.5"/></BehaviorTree>
///       <BehaviorTree ID="Patrol"><Walk speed="{pace}"/></BehaviorTree>
///     </root>"#)?;
/// let mut agent = tree.spawn(0);
/// agent.set_from_text("Patrol/pace", "2.5")?;
/// let pace = &agent.keys()[0];
/// assert_eq!((pace.name(), pace.type_name(), pace.value()), ("pace", Some("f32"), Some("2.5")));
/// assert_eq!(pace.to_string(), "/Patrol/pace: f32 = 2.5");
/// # Ok::<(), tickwood::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct KeyView<'a> {
    pub(crate) name: &'a str,
    pub(crate) sub_tree: Option<NodeRef<'a>>,
    pub(crate) type_name: Option<String>,
    pub(crate) value: Option<String>,
}

impl<'a> KeyView<'a> {
    /// Its name, as the tree that has it writes it. A squad's key starts with `$`.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// What [`Agent::set_from_text`] knows it by: its name, after the path of its sub-tree if it has one.
    pub fn address(&self) -> String {
        key_address(self.sub_tree, self.name)
    }

    /// The type that the tree gives it, or else that of its value. A registered type has the name that it was given.
    pub fn type_name(&self) -> Option<&str> {
        self.type_name.as_deref()
    }

    /// Its value as a literal, or as its type's name in angle brackets if that is not registered. `None` if it is unset.
    pub fn value(&self) -> Option<&str> {
        self.value.as_deref()
    }
}

impl fmt::Display for KeyView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let of_type = self.type_name().map(|name| format!(": {name}")).unwrap_or_default();
        f.pad(&one_line(&format!("{}{of_type} = {}", self.address(), self.value().unwrap_or("<unset>"))))
    }
}

impl fmt::Debug for KeyView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

pub(crate) fn key_address(sub_tree: Option<NodeRef<'_>>, name: &str) -> String {
    sub_tree.map_or_else(|| name.to_owned(), |call| format!("{}/{name}", call.path()))
}

impl Shape {
    /// The keys that a tree can name, and not those in which a built-in keeps something for itself.
    pub(crate) fn visible_keys(&self) -> impl Iterator<Item = SlotId> {
        self.keys
            .ids()
            .filter(|&slot| !self.keys[slot].is_lodging)
            .filter(|&slot| self.sub_tree_of(slot).is_none_or(|owner| owner.kind().flow() == Flow::Call))
    }

    fn sub_tree_of(&self, slot: SlotId) -> Option<NodeRef<'_>> {
        self.keys[slot].owner.map(|owner| self.nodes.node(owner))
    }

    pub(crate) fn key_address(&self, slot: SlotId) -> String {
        key_address(self.sub_tree_of(slot), &self.keys[slot].name)
    }

    /// The type of a key that holds `value`, or else the name of one that is not registered. `None` if any will do.
    fn type_of(&self, slot: SlotId, value: &Value) -> Option<Result<Type, &'static str>> {
        let types = &self.typing.types;
        match (self.typing.of_key(slot), self.keys[slot].type_name, value) {
            (Some(known), ..) => Some(Ok(known.clone())),
            (None, Some(rust_name), _) => Some(types.with_rust_name(rust_name).ok_or(rust_name)),
            (None, None, Value::Opaque(held)) => {
                Some(types.with_id(held.held_type()).ok_or(held.type_name()))
            }
            (None, None, _) => None,
        }
    }

    pub(crate) fn type_name_of(&self, slot: SlotId, value: &Value) -> Option<String> {
        if let Some(found) = self.type_of(slot, value) {
            return Some(found.map_or_else(short_type_name, |known| known.name().to_owned()));
        }
        let name = match value {
            Value::Bool(_) => "bool",
            Value::Int(_) | Value::Huge(_) => "int",
            Value::Real(_) | Value::Single(_) => "real",
            Value::Text(_) => "text",
            Value::Unset | Value::Cleared(_) | Value::Opaque(_) => return None,
        };
        Some(name.to_owned())
    }

    /// The key of the main tree with this name, or else a sub-tree's own, as `address of the call/name`.
    fn find_key(&self, address: &str) -> Result<SlotId, Diagnostic> {
        if let Some(slot) = self.slot_named(None, address.strip_prefix('@').unwrap_or(address)) {
            return Ok(slot);
        }
        // A key's name may have a `/` too, so the names say where the address of the call ends.
        let mut calls = HashMap::new();
        let found: Vec<SlotId> = (self.visible_keys())
            .filter(|&slot| {
                let call =
                    address.strip_suffix(&*self.keys[slot].name).and_then(|rest| rest.strip_suffix('/'));
                call.zip(self.sub_tree_of(slot)).is_some_and(|(call, owner)| {
                    let matches = calls.entry(call).or_insert_with(|| self.nodes.matches(call));
                    matches.binary_search_by_key(&owner.id, |node| node.id).is_ok()
                })
            })
            .collect();
        match found[..] {
            [slot] => Ok(slot),
            [] => Err(self.no_such_key(address)),
            _ => {
                let error = self.nodes.error(format!("{} keys answer to {}", found.len(), quote(address)));
                Err(error.with_help(self.offer(found.into_iter())))
            }
        }
    }

    /// The key at an address, and the slot in which an agent with these frames has it.
    fn find_present_key(&self, address: &str, frames: &[Frame]) -> Result<(SlotId, SlotId), Diagnostic> {
        let key = self.find_key(address)?;
        if !self.presence(frames)(key) {
            let error =
                self.nodes.error(format!("the key {} exists only while its tree is chosen", quote(address)));
            return Err(
                error.with_help("it starts afresh on each entry, so change its default, or pass a key in")
            );
        }
        Ok((key, self.slot_of(key)))
    }

    fn no_such_key(&self, address: &str) -> Diagnostic {
        let name = address.rsplit('/').next().unwrap_or(address);
        let namesakes = || self.visible_keys().filter(|&slot| &*self.keys[slot].name == name);
        let names = self.visible_keys().take(limits::SUGGESTED_FROM).map(|slot| &*self.keys[slot].name);
        let help = namesakes().next().map(|_| self.offer(namesakes())).or_else(|| did_you_mean(name, names));
        self.nodes.error(format!("the tree has no key {}", quote(address))).maybe_help(help)
    }

    fn offer(&self, slots: impl Iterator<Item = SlotId>) -> String {
        let addresses: Vec<String> = slots.take(OFFERED_KEYS).map(|slot| self.key_address(slot)).collect();
        format!("it has {}", list(addresses.iter().map(String::as_str)))
    }

    /// Reads `text` for a key that now holds `present`.
    fn read_for(&self, slot: SlotId, present: &Value, text: &str) -> Result<Value, ValueError> {
        match self.type_of(slot, present) {
            Some(Ok(known)) => known.read(text),
            Some(Err(rust_name)) => {
                let name = short_type_name(rust_name);
                Err(ValueError::new(format!("its type `{name}` is not registered")).with_help(format!(
                    "give `Library::add_types` a `Types` with `.with::<{name}>(\"a name\")`"
                )))
            }
            None if present.as_text().is_some() => Ok(Value::Text(text.into())),
            None => {
                let plain = Value::parse_number(text).or_else(|| text.trim().parse().ok().map(Value::Bool));
                Ok(plain.unwrap_or_else(|| Value::Text(text.into())))
            }
        }
    }
}

impl<L> Agent<L> {
    /// All its keys, set or not, with those of its sub-trees. [`KeyView`] has an example.
    /// A candidate of a `SubTree` with `among` has keys only while it runs.
    ///
    /// Its `$` keys are the squad's inside [`Squad::lend`](crate::Squad::lend), and its own elsewhere.
    pub fn keys(&self) -> Vec<KeyView<'_>> {
        let Some(program) = &self.program else { return Vec::new() };
        let shape = &program.shape;
        let view = |slot: SlotId| {
            let value = &self.memory.slots()[shape.slot_of(slot)].value;
            KeyView {
                name: &shape.keys[slot].name,
                sub_tree: shape.sub_tree_of(slot),
                type_name: shape.type_name_of(slot, value),
                value: value.is_set().then(|| shape.typing.types.show(value).to_string()),
            }
        };
        let is_present = shape.presence(&self.frames);
        shape.visible_keys().filter(|&key| is_present(key)).map(view).collect()
    }

    /// Writes a key from a literal, as in a tree file. [`KeyView`] has an example.
    ///
    /// A sub-tree's own key follows the address of its call, as in `Patrol/pace`. The text is read as the key's
    /// type, or as that of its value. Otherwise it is a number, else `true` or `false`, else text.
    ///
    /// # Errors
    /// If the address finds no single key, the text is no value of its type, or that type is not registered.
    /// The key then stays as it is.
    pub fn set_from_text(&mut self, address: &str, text: &str) -> Result<(), Error> {
        let shape = self.shape_with_keys()?;
        let (key, slot) = shape.find_present_key(address, &self.frames)?;
        let value = shape.read_for(key, &self.memory.slots()[slot].value, text).map_err(|error| {
            let message =
                format!("the key {} cannot be set to {}: {}", quote(address), quote(text), error.message);
            shape.nodes.error(message).maybe_help(error.help)
        })?;
        *self.memory.slots_mut()[slot].write() = value;
        Ok(())
    }

    /// Clears the key at an address, whatever its type. The address is as for [`Agent::set_from_text`].
    ///
    /// # Errors
    /// If the address finds no single key.
    pub fn unset(&mut self, address: &str) -> Result<(), Error> {
        let (_, slot) = self.shape_with_keys()?.find_present_key(address, &self.frames)?;
        self.memory.slots_mut()[slot].write().clear();
        Ok(())
    }
}
