//! The game's own types: one registration for saving, printing, literals, comparison, fields and lists.

mod buffer;
mod built_in;
mod code;
mod equal;
mod named;
mod part;
mod print;
mod step;
mod walk;

use std::any::TypeId;
use std::collections::BTreeMap;
use std::fmt;

pub(crate) use buffer::Buffer;
use built_in::BUILT_IN;
pub(crate) use code::{Code, Form, ListCode, SerdeCode};
pub(crate) use named::Type;
pub(crate) use part::{Content, Part};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub(crate) use step::{AXES, Step};

use super::{Opaque, Storable, Value};
use crate::base::error::{quote, short_type_name};

/// The game's own types, so that trees can name, compare and print their values, and saves can hold them.
///
/// A registration covers `Vec<T>` too. Numbers, `bool`, `String` and `Duration` are known already.
///
/// ```
/// # use tickwood::{In, Leaf, Library, Status, Tick, Types};
/// #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
/// enum Alert { Calm, Combat }
///
/// #[derive(serde::Deserialize)]
/// enum Npc { Pose { mood: In<Alert> } }
/// # impl Leaf<()> for Npc { fn tick(&self, _: &mut (), _: &mut Tick) -> Status { Status::Success } }
///
/// let types = Types::new().with::<Alert>("Alert");
/// let mut library = Library::new();
/// library.add_types(&types).add_xml("npc.xml", r#"
///     <BehaviorTree><Pose mood="{alert}" _post="alert := 'Combat'"/></BehaviorTree>"#)?;
/// let mut agent = library.main_tree::<Npc>()?.spawn(0);
/// agent.tick(&mut (), Default::default());
/// assert_eq!(agent.get("alert")?, Some(Alert::Combat));
/// assert!(agent.save(&types).is_ok());
/// # Ok::<(), tickwood::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Types {
    /// The lists that registrations imply come first, so that a name which the game chose wins.
    registered: Vec<Registration>,
    /// Those that only a palette tells of.
    described: BTreeMap<String, Type>,
}

/// The first name of [`Types`].
pub type SaveTypes = Types;

#[derive(Clone)]
struct Registration {
    id: TypeId,
    code: Code,
    named: Type,
    is_implied: bool,
}

/// What tree files call the built-in types, and what saves do.
const PLAIN_NAMES: [(&str, &str); 5] =
    [("bool", "bool"), ("int", "i64"), ("real", "f64"), ("text", "String"), ("duration", "Duration")];

impl Types {
    /// Only the types that need no registering.
    pub fn new() -> Types {
        Types::default()
    }

    /// Adds a type, which is saved, printed, read from text and compared through serde.
    ///
    /// Its name must stay the same from release to release. A type with several is saved under the last,
    /// and restored from any.
    ///
    /// # Panics
    /// If another type has this name.
    #[must_use]
    #[track_caller]
    pub fn with<T: Storable + Serialize + DeserializeOwned>(mut self, name: &str) -> Types {
        self.register(name, Code::of::<T>(), Code::of_list::<T>());
        self
    }

    /// Adds a type without serde, such as an entity. It is compared and printed, and has no literal or field.
    ///
    /// It cannot be saved, unless [`Types::with`] adds it too. It is then still compared by its `PartialEq`.
    ///
    /// # Panics
    /// If another type has this name.
    #[must_use]
    #[track_caller]
    pub fn with_handle<T: Storable + fmt::Debug + PartialEq>(mut self, name: &str) -> Types {
        self.register(name, Code::of_handle::<T>(), Code::of_handles::<T>());
        self
    }

    #[track_caller]
    fn register(&mut self, name: &str, code: Code, list_code: Code) {
        let id = (code.id)();
        let chosen = self.chosen().filter(|other| other.named.name() == name).map(|other| other.id);
        let built_in = BUILT_IN.iter().filter(|other| other.name == name).map(|other| (other.code.id)());
        assert!(
            chosen.chain(built_in).all(|other| other == id),
            "`{}` cannot be saved as {}, because another type has that name",
            (code.rust_name)(),
            quote(name),
        );
        self.insert(&format!("{name}[]"), list_code, true);
        self.insert(name, code, false);
    }

    /// Every name of a type has all the code that any registration of it brought.
    fn insert(&mut self, name: &str, code: Code, is_implied: bool) {
        let id = (code.id)();
        let code = self.code_for(id).map_or(code, |earlier| earlier.merged(code));
        self.registered.retain(|other| other.id != id || other.named.name() != name);
        for other in self.registered.iter_mut().filter(|other| other.id == id) {
            other.code = code;
            other.named = Type::new(other.named.name(), code);
        }
        let place = self.registered.partition_point(|other| other.is_implied || !is_implied);
        self.registered.insert(place, Registration { id, code, named: Type::new(name, code), is_implied });
    }

    fn chosen(&self) -> impl Iterator<Item = &Registration> + Clone {
        self.registered.iter().filter(|registration| !registration.is_implied)
    }

    /// Adds another's types. Where both have a name, the other's wins.
    pub(crate) fn absorb(&mut self, other: &Types) {
        for Registration { code, named, is_implied, .. } in &other.registered {
            self.insert(named.name(), *code, *is_implied);
        }
    }

    /// Adds a type of a palette's. One that is registered under its name comes first.
    pub(crate) fn describe(&mut self, described: Type) {
        self.described.insert(described.name().to_owned(), described);
    }

    /// The types that the game has named, without the lists that they imply.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Type> + Clone {
        let is_unregistered =
            |described: &&Type| self.chosen().all(|other| other.named.name() != described.name());
        self.chosen()
            .map(|registration| &registration.named)
            .chain(self.described.values().filter(is_unregistered))
    }

    /// The names that a file may use, each also with `[]`.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.iter().map(Type::name).chain(PLAIN_NAMES.map(|(plain, _)| plain))
    }

    /// The type that a file or a save calls `Alert`, `Vec2[]`, `int` or `f32`.
    pub(crate) fn named(&self, name: &str) -> Option<Type> {
        if let Some(found) = self.registered.iter().rfind(|registration| registration.named.name() == name) {
            return Some(found.named.clone());
        }
        let item = name.strip_suffix("[]").unwrap_or(name);
        if let Some(described) = self.described.get(item) {
            return Some(if item == name { described.clone() } else { described.described_list() });
        }
        let stored = PLAIN_NAMES.iter().find(|(plain, _)| *plain == item).map_or(item, |(_, stored)| stored);
        let built_in = BUILT_IN.iter().find(|built_in| built_in.name == stored)?;
        Some(Type::new(name, if item == name { built_in.code } else { built_in.list_code }))
    }

    /// Under the name that a save gives it.
    pub(crate) fn with_id(&self, id: TypeId) -> Option<Type> {
        self.find(|code| (code.id)() == id)
    }

    /// The type of a port, which gives only its `std::any::type_name`.
    pub(crate) fn with_rust_name(&self, rust_name: &str) -> Option<Type> {
        self.find(|code| (code.rust_name)() == rust_name)
    }

    /// As [`Types::with_rust_name`], for a port that may be a palette's. Those leave out paths where they can.
    pub(crate) fn of_port(&self, port_name: &str) -> Option<Type> {
        let registered = match port_name.contains("::") {
            true => self.with_rust_name(port_name),
            false => self.find(|code| short_type_name((code.rust_name)()) == port_name),
        };
        let with_port_name =
            |name: &str| self.described.values().find(|described| described.rust_name() == name);
        let item = port_name.strip_prefix("Vec<").and_then(|rest| rest.strip_suffix('>'));
        registered
            .or_else(|| with_port_name(port_name).cloned())
            .or_else(|| Some(with_port_name(item?)?.described_list()))
    }

    fn find(&self, is_wanted: impl Fn(&Code) -> bool) -> Option<Type> {
        // The name that a list would have may be one that the game gave to another type.
        let keeps_its_name = |found: &&Registration| {
            !found.is_implied || self.chosen().all(|other| other.named.name() != found.named.name())
        };
        let found = self.registered.iter().filter(|registration| is_wanted(&registration.code));
        if let Some(found) = found.rev().find(keeps_its_name) {
            return Some(found.named.clone());
        }
        BUILT_IN.iter().find_map(|built_in| match built_in {
            _ if is_wanted(&built_in.code) => Some(Type::new(built_in.name, built_in.code)),
            _ if is_wanted(&built_in.list_code) => {
                Some(Type::new(&format!("{}[]", built_in.name), built_in.list_code))
            }
            _ => None,
        })
    }

    /// The type of a list's items, if that is known.
    pub(crate) fn item_of(&self, list: &Type) -> Option<Type> {
        match list.code() {
            Some(code) => self.with_id((code.list?.item)()),
            None => self.named(list.name().strip_suffix("[]")?),
        }
    }

    /// What can be done with a value, if its type is known. It does not allocate.
    pub(crate) fn code_of(&self, value: &Opaque) -> Option<&Code> {
        self.code_for(value.held_type())
    }

    fn code_for(&self, id: TypeId) -> Option<&Code> {
        match self.registered.iter().find(|registration| registration.id == id) {
            Some(registration) => Some(&registration.code),
            None => BUILT_IN
                .iter()
                .flat_map(|built_in| [&built_in.code, &built_in.list_code])
                .find(|code| (code.id)() == id),
        }
    }

    /// How to get at the length and the items of a `Vec` whose type is known.
    pub(crate) fn list_code_of(&self, value: &Opaque) -> Option<&'static ListCode> {
        self.code_of(value)?.list
    }

    /// The name of a value that is a variant without fields, of a registered enum.
    pub(crate) fn variant_of(&self, value: &Value) -> Option<&'static str> {
        let Value::Opaque(whole) = value else { return None };
        Part { code: self.code_of(whole)?.serde?, whole, path: &[] }.variant()
    }

    /// About how many bytes a copy of the value moves. What an unknown type owns cannot be seen.
    pub(crate) fn bytes_of(&self, value: &Opaque) -> usize {
        let owned = match value.get::<String>() {
            Some(text) => text.len(),
            None if value.owns_memory() => self.code_of(value).map_or(0, |code| code.heap_bytes(value)),
            None => 0,
        };
        owned.saturating_add(value.size())
    }

    /// A value as its literal, or as its type's name in angle brackets if that type is unknown.
    pub(crate) fn show<'a>(&'a self, value: &'a Value) -> Shown<'a> {
        Shown { types: self, value }
    }
}

pub(crate) struct Shown<'a> {
    types: &'a Types,
    value: &'a Value,
}

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let printed = match self.value {
            Value::Opaque(held) if self.value.as_text().is_none() => {
                self.types.code_of(held).and_then(|code| code.print(held))
            }
            _ => None,
        };
        match printed {
            Some(text) => f.write_str(text.as_str()),
            None => fmt::Display::fmt(self.value, f),
        }
    }
}

impl fmt::Debug for Types {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let built_in = BUILT_IN.iter().map(|built_in| built_in.name);
        f.debug_set().entries(built_in).entries(self.iter().map(Type::name)).finish()
    }
}
