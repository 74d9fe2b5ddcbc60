//! What is known at load of the value of a key, a field or an expression.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::time::Duration;

use super::super::site::Unit;
use crate::base::error::{quote, short_type_name};
use crate::base::index::Table;
use crate::base::value::schema::{Scalar, Schema};
use crate::base::value::{SlotId, Type, Types, Value, is_number_type};
use crate::read::library::Context;

#[derive(Clone)]
pub(super) enum Sort {
    Unknown,
    /// A number or a boolean.
    Number,
    Text,
    Game(Rc<GameType>),
    /// A port's type that has not been registered, by its short name.
    Unregistered(Rc<str>),
}

pub(super) struct GameType {
    pub named: Type,
    /// `None` for a handle.
    pub schema: Option<Schema>,
}

/// What scripts can do with one of the game's types.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Nature {
    /// It only wraps a number, or is a time.
    Number,
    Text,
    List,
    /// It can be equal or not, and may have fields.
    Other,
    /// Its `Deserialize` does not tell.
    Unsure,
}

impl GameType {
    pub fn nature(&self) -> Nature {
        let Some(schema) = &self.schema else {
            return if self.named.is_list() { Nature::List } else { Nature::Other };
        };
        match schema.core() {
            Schema::List(_) => Nature::List,
            Schema::Enum(_) | Schema::Struct(_) | Schema::Tuple(_) | Schema::Unit => Nature::Other,
            // What it reads need not be what it writes.
            _ if matches!(schema, Schema::Custom { .. }) => Nature::Unsure,
            Schema::Scalar(scalar) if is_textual(*scalar) => Nature::Text,
            Schema::Scalar(_) => Nature::Number,
            _ => Nature::Unsure,
        }
    }

    pub fn is_time(&self) -> bool {
        self.schema.as_ref().is_some_and(|schema| *schema.core() == Schema::Scalar(Scalar::Duration))
    }

    pub fn is_same(&self, other: &GameType) -> bool {
        match (self.named.code(), other.named.code(), &self.schema, &other.schema) {
            (Some(one), Some(other), ..) => (one.id)() == (other.id)(),
            _ if self.nature() == Nature::Unsure || other.nature() == Nature::Unsure => true,
            (.., Some(one), Some(other)) => one.core() == other.core(),
            _ => self.named.name() == other.named.name(),
        }
    }

    /// The names of its variants, if it is an enum.
    pub fn variants(&self) -> impl Iterator<Item = &str> {
        let variants = match self.schema.as_ref().map(Schema::core) {
            Some(Schema::Enum(found)) => &found.variants[..],
            _ => &[],
        };
        variants.iter().flat_map(|variant| variant.names())
    }
}

fn is_textual(scalar: Scalar) -> bool {
    let name = short_type_name(scalar.type_name());
    matches!(scalar, Scalar::Char | Scalar::Text | Scalar::Path) || name.contains("Addr")
}

impl Sort {
    /// "a number", or "a `Vec2`".
    pub fn describe(&self) -> String {
        match self {
            Sort::Unknown => "a value".to_owned(),
            Sort::Number => "a number".to_owned(),
            Sort::Text => "text".to_owned(),
            Sort::Game(game) => format!("a value of type {}", quote(game.named.name())),
            Sort::Unregistered(name) => format!("a value of type {}", quote(name)),
        }
    }

    /// Whether it is certain that it cannot be used as a number.
    pub fn is_no_number(&self) -> bool {
        matches!(self, Sort::Game(game) if matches!(game.nature(), Nature::Text | Nature::List | Nature::Other))
    }
}

/// The sorts of one tree's keys.
pub(super) struct Sorts<'a> {
    context: &'a Context,
    of_keys: Table<SlotId, Sort>,
    /// Each type's schema is worked out once.
    games: HashMap<String, Rc<GameType>>,
    /// Whether the game has said which types it registers. Without it, nobody can tell.
    pub knows_types: bool,
}

impl<'a> Sorts<'a> {
    pub fn new(unit: &Unit<'a>) -> Self {
        let context = &*unit.library.context;
        let knows_types = unit.knows_types();
        let mut sorts = Sorts { context, of_keys: Table::default(), games: HashMap::new(), knows_types };
        let mut by_name: BTreeMap<&str, Sort> = BTreeMap::new();
        for (slot, key) in unit.keys.infos.entries() {
            let name = key.type_name.or_else(|| unit.keys.modelled_types.get(&slot).map(String::as_str));
            let sort = name.map(|name| by_name.entry(name).or_insert_with(|| sorts.of_port(name)).clone());
            sorts.of_keys.push(sort.unwrap_or(Sort::Unknown));
        }
        sorts
    }

    pub fn types(&self) -> &'a Types {
        &self.context.types
    }

    fn of_port(&mut self, rust_name: &str) -> Sort {
        if rust_name == "bool" || is_number_type(rust_name) {
            return Sort::Number;
        }
        if rust_name == "String" || rust_name == std::any::type_name::<String>() {
            return Sort::Text;
        }
        match self.types().of_port(rust_name) {
            Some(named) => self.of_type(named),
            None => Sort::Unregistered(short_type_name(rust_name).into()),
        }
    }

    pub fn of_type(&mut self, named: Type) -> Sort {
        let game = self.games.entry(named.name().to_owned());
        Sort::Game(Rc::clone(game.or_insert_with(|| Rc::new(GameType { schema: named.schema(), named }))))
    }

    pub fn of_key(&self, slot: SlotId) -> Sort {
        self.of_keys.get(slot).cloned().unwrap_or(Sort::Unknown)
    }

    /// Gives a sort to a key that has none.
    pub fn infer(&mut self, slot: SlotId, sort: impl FnOnce(&mut Self) -> Sort) {
        if let Sort::Unknown = self.of_key(slot) {
            self.of_keys[slot] = sort(self);
        }
    }

    pub fn item_of(&mut self, list: &Type) -> Sort {
        self.types().item_of(list).map_or(Sort::Unknown, |item| self.of_port(item.rust_name()))
    }

    /// Only a type of the game's tells which `Vec` its list is.
    pub fn list_of(&mut self, item: &Sort) -> Sort {
        let Sort::Game(game) = item else { return Sort::Unknown };
        let list = self.types().named(&format!("{}[]", game.named.name()));
        list.map_or(Sort::Unknown, |list| self.of_type(list))
    }

    #[inline]
    pub fn is_of_game(&self, slot: SlotId) -> bool {
        matches!(self.of_keys.get(slot), Some(Sort::Game(_)))
    }

    pub fn of_value(&mut self, value: &Value) -> Sort {
        match value {
            _ if value.as_text().is_some() => Sort::Text,
            Value::Opaque(held) => {
                self.types().with_id(held.held_type()).map_or(Sort::Unknown, |named| self.of_type(named))
            }
            _ if value.is_set() => Sort::Number,
            _ => Sort::Unknown,
        }
    }

    /// The sort of a field: the registered type that has its schema, if there is one.
    pub fn of_schema(&mut self, schema: &Schema, field: &str) -> Sort {
        match schema.core() {
            Schema::Scalar(Scalar::Duration) => return self.of_value(&Value::of(Duration::ZERO)),
            Schema::Scalar(_) | Schema::SelfDescribed { .. } | Schema::Opaque { .. }
                if matches!(schema, Schema::Custom { .. }) =>
            {
                return Sort::Unknown;
            }
            Schema::Scalar(scalar) => return if is_textual(*scalar) { Sort::Text } else { Sort::Number },
            Schema::SelfDescribed { .. } | Schema::Opaque { .. } => return Sort::Unknown,
            _ => {}
        }
        let has_schema =
            |game: &&Rc<GameType>| game.schema.as_ref().is_some_and(|own| own.core() == schema.core());
        // Only structs and enums have their names in their schemas, so only those can be told by them.
        let name = match schema.core() {
            Schema::Struct(found) => Some(&found.name),
            Schema::Enum(found) => Some(&found.name),
            _ => None,
        };
        let registered = self.registered().iter().find(has_schema).filter(|_| name.is_some()).cloned();
        Sort::Game(registered.unwrap_or_else(|| {
            let named = Type::described(name.map_or(field, String::as_str), "", Some(schema.clone()));
            Rc::new(GameType { named, schema: Some(schema.clone()) })
        }))
    }

    /// Every type that the game has named.
    pub fn registered(&mut self) -> Vec<Rc<GameType>> {
        let sorts = self.types().iter().map(|named| self.of_type(named.clone()));
        sorts.filter_map(|sort| if let Sort::Game(game) = sort { Some(game) } else { None }).collect()
    }

    pub fn types_of_keys(&self) -> Table<SlotId, Option<Type>> {
        let named = |sort: &Sort| if let Sort::Game(game) = sort { Some(game.named.clone()) } else { None };
        if self.games.is_empty() { Table::default() } else { self.of_keys.iter().map(named).collect() }
    }

    /// The game's constants that are numbers.
    pub fn numbers(&self) -> BTreeMap<String, Value> {
        let is_number = |value: &Value| value.as_text().is_none() && value.to_text().is_some();
        let numbers = self.context.constants.iter().filter(|(_, value)| is_number(value));
        numbers.map(|(name, value)| (name.clone(), value.clone())).collect()
    }

    pub fn is_constant(&self, name: &str) -> bool {
        self.context.constants.contains_key(name)
    }
}

pub(super) fn how_to_register(short_name: &str) -> String {
    let item = short_name.strip_prefix("Vec<").and_then(|rest| rest.strip_suffix('>')).unwrap_or(short_name);
    format!(
        "the game adds `.with::<{item}>(\"a name\")` to the `Types` that it gives to `Library::add_types`"
    )
}
