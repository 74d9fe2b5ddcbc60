//! Finds the names of the game's leaves and their fields. Every load does this, so it learns no more.
//!
//! A probe follows a path of variant names, and fails with what serde asked for at its end.

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, EnumAccess, MapAccess, VariantAccess, Visitor};

use crate::base::value::{CHILDREN_MARK, discriminant, is_duration, is_mark};

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("{self:?}")]
pub(super) enum Found {
    Enum(&'static [&'static str]),
    Struct(&'static [&'static str]),
    Unit,
    /// Something that one attribute holds.
    Value,
    Children,
    TupleVariant,
    /// The number of the variant at the end of the path, which all its aliases share.
    Variant(u64),
    /// `flatten`, `untagged` and the like.
    Hidden,
}

impl de::Error for Found {
    fn custom<T>(_: T) -> Self {
        Found::Hidden
    }
}

/// In place of a field, it asks for [`Found::Variant`].
pub(super) const WHICH_VARIANT: &str = "$variant";

/// What `L` asks for at the end of `path`, or in one `field` of the struct there.
pub(super) fn probe<L: DeserializeOwned>(path: &[&'static str], field: Option<&'static str>) -> Found {
    L::deserialize(Probe { path, field }).err().unwrap_or(Found::Hidden)
}

#[derive(Clone, Copy)]
struct Probe<'p> {
    path: &'p [&'static str],
    field: Option<&'static str>,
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
        deserialize_bool() Found::Value, deserialize_char() Found::Value,
        deserialize_i8() Found::Value, deserialize_i16() Found::Value,
        deserialize_i32() Found::Value, deserialize_i64() Found::Value,
        deserialize_u8() Found::Value, deserialize_u16() Found::Value,
        deserialize_u32() Found::Value, deserialize_u64() Found::Value,
        deserialize_i128() Found::Value, deserialize_u128() Found::Value,
        deserialize_f32() Found::Value, deserialize_f64() Found::Value,
        deserialize_str() Found::Value, deserialize_string() Found::Value,
        deserialize_bytes() Found::Value, deserialize_byte_buf() Found::Value,
        deserialize_seq() Found::Value, deserialize_tuple(usize) Found::Value,
        deserialize_tuple_struct(&'static str, usize) Found::Value,
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Found> {
        visitor.visit_some(self).map_err(|found| match found {
            Found::Enum(_) | Found::Struct(_) => Found::Value,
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
        match fields {
            CHILDREN_MARK => Err(Found::Children),
            _ if is_mark(fields) || is_duration(name, fields) => Err(Found::Value),
            _ => self.struct_variant(fields, visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Found> {
        if self.path.is_empty() { Err(Found::Enum(variants)) } else { visitor.visit_enum(self) }
    }
}

impl<'de> EnumAccess<'de> for Probe<'_> {
    type Error = Found;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Found> {
        let variant = seed.deserialize(StrDeserializer::new(self.path[0]))?;
        if self.field == Some(WHICH_VARIANT) && self.path.len() == 1 {
            // The derive reads a name into an enum of its own. Code that was written by hand may do anything.
            let is_derived = std::any::type_name::<S::Value>().contains("::__Field");
            return Err(if is_derived { Found::Variant(discriminant(&variant)) } else { Found::Hidden });
        }
        Ok((variant, Probe { path: &self.path[1..], ..self }))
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
