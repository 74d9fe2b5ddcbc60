//! One field of a leaf as a serde data format: a literal, a port or the node's children.

use serde::de::value::SeqDeserializer;
use serde::de::{self, DeserializeSeed, IntoDeserializer, SeqAccess, Visitor};

use super::Element;
use crate::base::value::{
    Access, CHILDREN_MARK, IN_MARK, Literal, Value, ValueError, is_duration, port_access,
};
use crate::read::outline::{Attribute, key_reference};
use crate::run::leaf::Wire;

/// The Rust type of a port's key.
#[derive(Clone, Copy)]
pub(crate) enum KeyType<'m> {
    Games(&'static str),
    /// As a palette names it, if it does.
    Modelled(Option<&'m str>),
}

#[derive(Clone, Copy)]
pub(super) enum Given {
    Text(Attribute),
    /// The second try at a text, in which numbers stand for variants.
    Numbered(Attribute),
    /// Satisfies an `Option` and [`Children`](crate::Children), and nothing else.
    Absent,
}

pub(super) struct Field<'e, 'a> {
    element: &'e mut Element<'a>,
    given: Given,
    /// What a port's key holds, when a palette says so in the game's place.
    pub modelled_type: Option<KeyType<'e>>,
}

impl<'e, 'a> Field<'e, 'a> {
    #[inline]
    pub fn new(element: &'e mut Element<'a>, given: Given) -> Self {
        Field { element, given, modelled_type: None }
    }

    #[inline]
    fn attribute(&self) -> Result<Attribute, ValueError> {
        match self.given {
            Given::Text(attribute) | Given::Numbered(attribute) => Ok(attribute),
            Given::Absent => Err(ValueError::new("the attribute is missing")),
        }
    }

    #[inline]
    fn literal_of<'t>(&self, text: &'t str) -> Literal<'t> {
        match self.given {
            Given::Numbered(_) => Literal::numbering_variants(text),
            Given::Text(_) | Given::Absent => Literal::new(text),
        }
    }

    /// The attribute's text, and the key that it names.
    #[inline]
    fn text(&self, attribute: &Attribute) -> (&'a str, Option<&'a str>) {
        let document = self.element.document;
        let text = document.text(attribute.value);
        (text, if text.ends_with('}') { key_reference(document.text(attribute.name), text) } else { None })
    }

    #[inline]
    fn literal(&self) -> Result<Literal<'a>, ValueError> {
        match self.text(&self.attribute()?) {
            (text, None) => Ok(self.literal_of(text)),
            (_, Some(key)) => Err(ValueError::key_for_literal(key)),
        }
    }

    /// The number or time that the attribute names, if it is one of the game's constants.
    #[cold]
    fn constant(&self) -> Option<String> {
        let attribute = self.attribute().ok()?;
        let value = self.element.wiring.constant(self.element.document.text(attribute.value))?;
        value.as_text().is_none().then(|| value.to_string())
    }

    fn port<'de, V: Visitor<'de>>(
        self,
        access: Access,
        takes_literal: bool,
        type_name: &'static str,
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        let attribute = self.attribute()?;
        let (text, key) = self.text(&attribute);
        let is_bare_key = || !takes_literal && self.element.document.bare_key(&attribute, access).is_some();
        if key.is_none() && !is_bare_key() {
            if !takes_literal {
                return Err(ValueError::literal_for_key(self.element.document.text(attribute.name), text));
            }
            let parts = PortParts { wire: Some(Wire::Literal), value: Some(self) };
            return visitor.visit_seq(parts).map_err(|error| error.or_meant_key(text));
        }
        let key_type = self.modelled_type.unwrap_or(KeyType::Games(type_name));
        let (slot, initial) = self.element.wiring.port(&attribute, access, key_type)?;
        if initial.is_some() && !takes_literal && access != Access::Write {
            self.element.wiring.refuse_text(slot)?;
        }
        // Only the game's own leaf keeps the slot, and only it has settled the key's type.
        let kept = if self.modelled_type.is_none() { self.element.wiring.final_slot(slot) } else { slot };
        let value = initial.as_ref().and_then(Value::as_text).map(|text| self.literal_of(text));
        visitor
            .visit_seq(PortParts { wire: Some(Wire::Key(kept)), value })
            .map_err(|error| self.element.wiring.passed_in(slot, error))
    }
}

struct PortParts<D> {
    wire: Option<Wire>,
    value: Option<D>,
}

impl<'de, D: de::Deserializer<'de>> SeqAccess<'de> for PortParts<D> {
    type Error = D::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, D::Error> {
        match self.wire.take() {
            Some(wire) => seed.deserialize(wire.to_number().into_deserializer()).map(Some),
            None => self.value.take().map(|value| seed.deserialize(value)).transpose(),
        }
    }
}

macro_rules! literals {
    ($($method:ident($($argument:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value, ValueError> {
            self.literal()?.$method($($argument,)* visitor)
        }
    )*};
}

macro_rules! numbers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
            let literal = self.literal()?;
            let constant = if literal.is_word() { self.constant() } else { None };
            constant.as_deref().map_or(literal, Literal::new).$method(visitor)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Field<'_, '_> {
    type Error = ValueError;

    numbers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128 deserialize_f32
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128 deserialize_f64
    }
    literals! {
        deserialize_any() deserialize_bool() deserialize_char() deserialize_str() deserialize_string()
        deserialize_bytes() deserialize_byte_buf() deserialize_unit() deserialize_seq() deserialize_map()
        deserialize_identifier() deserialize_ignored_any()
        deserialize_unit_struct(name: &'static str)
        deserialize_tuple(length: usize)
        deserialize_tuple_struct(name: &'static str, length: usize)
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        match self.given {
            Given::Text(attribute) | Given::Numbered(attribute) if !attribute.value.is_empty() => {
                visitor.visit_some(self)
            }
            _ => visitor.visit_none(),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        if let Some(access) = port_access(fields) {
            self.port(access, fields == IN_MARK, name, visitor)
        } else if fields == CHILDREN_MARK {
            visitor.visit_seq(SeqDeserializer::new([self.element.take_children()].into_iter()))
        } else {
            let constant = if is_duration(name, fields) { self.constant() } else { None };
            constant
                .as_deref()
                .map_or(self.literal()?, Literal::new)
                .deserialize_struct(name, fields, visitor)
        }
    }
}
