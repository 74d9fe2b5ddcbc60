//! Learns the shape of the game's leaf type without making a value of it.
//!
//! A probe follows a path of variant names, and fails with what serde asked for at its end.

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, EnumAccess, MapAccess, VariantAccess, Visitor};

use super::attribute::PortParts;
use crate::base::value::{Access, is_duration};
use crate::run::leaf::{CHILDREN_MARK, ONE_CHILD_MARK, Wire, port_access, takes_literal};

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("{self:?}")]
pub(super) enum Found {
    Enum(&'static [&'static str]),
    Struct(&'static [&'static str]),
    Unit,
    /// Something that one attribute holds, with the name of its type.
    Value(&'static str),
    Port(Access, &'static str),
    Children {
        is_single: bool,
    },
    TupleVariant,
    /// `flatten`, `untagged` and the like.
    Hidden,
}

impl de::Error for Found {
    fn custom<T>(_: T) -> Self {
        Found::Hidden
    }
}

/// What `L` asks for at the end of `path`, or in one `field` of the struct there.
pub(super) fn probe<L: DeserializeOwned>(
    path: &[&'static str],
    field: Option<&'static str>,
    wants_literal: bool,
) -> Found {
    L::deserialize(Probe { path, field, wants_literal }).err().unwrap_or(Found::Hidden)
}

#[derive(Clone, Copy)]
struct Probe<'p> {
    path: &'p [&'static str],
    field: Option<&'static str>,
    /// Whether to look through an `In` or an `Option`, to what a literal is read as.
    wants_literal: bool,
}

macro_rules! found {
    ($($method:ident($($type:ty),*) $found:expr,)*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $type,)* _: V) -> Result<V::Value, Found> {
            Err($found)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Probe<'_> {
    type Error = Found;

    found! {
        deserialize_any() Found::Hidden, deserialize_map() Found::Hidden,
        deserialize_identifier() Found::Hidden, deserialize_ignored_any() Found::Hidden,
        deserialize_unit() Found::Unit, deserialize_unit_struct(&'static str) Found::Unit,
        deserialize_bool() Found::Value("bool"), deserialize_char() Found::Value("char"),
        deserialize_i8() Found::Value("i8"), deserialize_i16() Found::Value("i16"),
        deserialize_i32() Found::Value("i32"), deserialize_i64() Found::Value("i64"),
        deserialize_u8() Found::Value("u8"), deserialize_u16() Found::Value("u16"),
        deserialize_u32() Found::Value("u32"), deserialize_u64() Found::Value("u64"),
        deserialize_i128() Found::Value("i128"), deserialize_u128() Found::Value("u128"),
        deserialize_f32() Found::Value("f32"), deserialize_f64() Found::Value("f64"),
        deserialize_str() Found::Value("String"), deserialize_string() Found::Value("String"),
        deserialize_bytes() Found::Value("String"), deserialize_byte_buf() Found::Value("String"),
        deserialize_seq() Found::Value("List"), deserialize_tuple(usize) Found::Value("List"),
        deserialize_tuple_struct(&'static str, usize) Found::Value("List"),
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Found> {
        visitor.visit_some(self).map_err(|found| match found {
            Found::Enum(_) if !self.wants_literal => Found::Value("String"),
            Found::Struct(_) => Found::Value("List"),
            other => other,
        })
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Found> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Found> {
        match port_access(fields) {
            Some(_) if self.wants_literal && takes_literal(fields) => {
                visitor.visit_seq(PortParts { wire: Some(Wire::Literal), value: Some(self) })
            }
            Some(access) => Err(Found::Port(access, name)),
            None if fields == CHILDREN_MARK || fields == ONE_CHILD_MARK => {
                Err(Found::Children { is_single: fields == ONE_CHILD_MARK })
            }
            None if is_duration(name, fields) => Err(Found::Value(name)),
            None => self.struct_variant(fields, visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Found> {
        if !self.path.is_empty() {
            return visitor.visit_enum(self);
        }
        // With `#[serde(other)]`, any word will do.
        let is_open = self.wants_literal && visitor.visit_enum(StrDeserializer::<Found>::new("\0")).is_ok();
        Err(if is_open { Found::Value("String") } else { Found::Enum(variants) })
    }
}

impl<'de> EnumAccess<'de> for Probe<'_> {
    type Error = Found;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Found> {
        Ok((seed.deserialize(StrDeserializer::new(self.path[0]))?, Probe { path: &self.path[1..], ..self }))
    }
}

impl<'de> VariantAccess<'de> for Probe<'_> {
    type Error = Found;

    fn unit_variant(self) -> Result<(), Found> {
        Err(Found::Unit)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Found> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, _: V) -> Result<V::Value, Found> {
        Err(Found::TupleVariant)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Found> {
        if self.field.is_some() { visitor.visit_map(self) } else { Err(Found::Struct(fields)) }
    }
}

impl<'de> MapAccess<'de> for Probe<'_> {
    type Error = Found;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Found> {
        self.field.take().map(|field| seed.deserialize(StrDeserializer::new(field))).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Found> {
        seed.deserialize(*self)
    }
}
