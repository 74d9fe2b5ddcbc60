//! A description of one of the game's types, learned from its `Deserialize`.
//!
//! A schema can stand in for the type where the game is not at hand: it asks a deserializer what the
//! type would ask, so a literal is judged by the reader that the game itself uses.

mod learn;
mod replay;
mod sample;
mod scalar;
mod walk;

use std::cell::Cell;

use serde::de::{DeserializeOwned, DeserializeSeed, Deserializer};
use serde::{Deserialize, Serialize};

pub(crate) use sample::Sample;
pub(crate) use scalar::Scalar;

use super::{Access, Literal, ValueError};

/// What a type reads. Boxes and newtypes read what they hold, and so leave no trace here.
///
/// Its serde form is part of the palette's format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Schema {
    Scalar(Scalar),
    Unit,
    Option(Box<Schema>),
    List(Box<Schema>),
    Tuple(Vec<Schema>),
    Struct(Struct),
    Enum(Enum),
    /// The type reads a `shape`, and code of its own then has the last word: a `Uuid`, or `try_from`.
    Custom {
        name: String,
        shape: Box<Schema>,
    },
    /// A map, or a type that asks what the input holds. Only a `json:` literal can say.
    SelfDescribed {
        name: String,
    },
    /// Nothing is known but its name: it contains itself, or forgives errors, or lies past a limit.
    Opaque {
        name: String,
    },
    /// Only among a leaf's fields.
    Port(Port),
    /// Only among a leaf's fields.
    Children {
        fewest: usize,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        most: Option<usize>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Struct {
    /// Empty for the fields of a variant.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// In the order in which a literal gives them.
    pub fields: Vec<Field>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub denies_unknown_fields: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Field {
    pub name: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    pub schema: Schema,
    #[serde(default, skip_serializing_if = "is_default")]
    pub need: Need,
}

/// Whether a field may be left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Need {
    #[default]
    Required,
    Optional,
    /// Serde names only the first field that it misses, and no value could be made for one before this.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Enum {
    pub name: String,
    pub variants: Vec<Variant>,
    /// With `#[serde(other)]`, any word will do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_open: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Variant {
    /// Serde does not say which of several names is the variant's own, so this may be an alias.
    pub name: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// The number that a literal may give in place of the name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<u32>,
    /// `None` for a variant without data.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub content: Option<Schema>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Port {
    pub access: Access,
    /// The Rust type of its key. Palettes of version 1 do not have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub type_name: Option<String>,
    /// `None` if it takes only a key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub literal: Option<Box<Schema>>,
}

/// How far a schema can vouch for input in which it found no fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Certainty<'s> {
    Certain,
    /// The game's type of this name may yet refuse it.
    UpTo(&'s str),
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Schema {
    pub fn of<T: DeserializeOwned>() -> Schema {
        learn::learn(walk::run::<T>)
    }

    /// What `parse_literal` would say of the text, were it given the type itself.
    pub fn judge(&self, text: &str) -> Result<Certainty<'_>, ValueError> {
        Literal::read(text, |literal| self.replay(literal))
    }

    /// Reads from a deserializer as the type would, and keeps nothing.
    pub fn replay<'de, D: Deserializer<'de>>(&self, deserializer: D) -> Result<Certainty<'_>, D::Error> {
        let certainty = Cell::new(Certainty::Certain);
        replay::Replay { schema: self, certainty: &certainty }.deserialize(deserializer)?;
        Ok(certainty.get())
    }

    /// Without the options and the game's own checks around it.
    pub fn core(&self) -> &Schema {
        match self {
            Schema::Option(inner) | Schema::Custom { shape: inner, .. } => inner.core(),
            other => other,
        }
    }
}

/// Serde sorts a name in among its aliases, and messages list them so.
fn in_serdes_order<'a>(name: &'a String, aliases: &'a [String]) -> impl Iterator<Item = &'a str> + Clone {
    let (before, after) = aliases.split_at(aliases.partition_point(|alias| alias < name));
    before.iter().chain([name]).chain(after).map(String::as_str)
}

impl Field {
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        in_serdes_order(&self.name, &self.aliases)
    }
}

impl Variant {
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        in_serdes_order(&self.name, &self.aliases)
    }
}

impl Struct {
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.names().any(|known| known == name))
    }
}

impl Enum {
    pub fn variant(&self, name: &str) -> Option<&Variant> {
        self.variants.iter().find(|variant| variant.names().any(|known| known == name))
    }
}
