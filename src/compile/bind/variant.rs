//! An element as a serde data format: one variant of the game's enum.

use std::marker::PhantomData;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, EnumAccess, MapAccess, VariantAccess, Visitor};

use super::attempt::{Offer, Stop, Target, read_element};
use super::attribute::{Field, Given};
use super::catalog::{BARE_VALUE, Catalog, Entry};
use super::probe::Found;
use super::{Element, unknown_node};
use crate::base::error::{Diagnostic, Error, list};
use crate::base::value::ValueError;
use crate::base::value::schema::Sample;

impl Catalog {
    #[cold]
    fn no_such_leaf(&self, element: &Element<'_>) -> Diagnostic {
        let error = unknown_node(element.document, element.item, &self.names());
        match self.members(element.tag()) {
            members if members.is_empty() => error,
            members => error.with_help(format!(
                "a variant that holds an enum is a group of leaves, and this one has {}; for one leaf with a choice, the game names the field",
                list(members)
            )),
        }
    }

    /// Makes a leaf of an element.
    pub fn bind<L: DeserializeOwned>(&self, element: &mut Element<'_>) -> Result<L, Error> {
        let Some(entry) = self.entry(element.tag(), element.is_loose()) else {
            return Err(self.no_such_leaf(element).into());
        };
        read_element(&GamesLeaf { catalog: self, entry, leaf: PhantomData }, element)
    }

    /// A leaf with made-up values in the fields that it cannot do without.
    pub(super) fn make_up<L: DeserializeOwned>(&self, entry: &Entry, bare: &mut Element<'_>) -> Option<L> {
        let (target, mut offers) = (GamesLeaf { catalog: self, entry, leaf: PhantomData }, Vec::new());
        loop {
            match target.read(bare, &offers) {
                Ok(leaf) => return Some(leaf),
                Err(Stop::Missing(field)) if offers.len() < entry.fields.len() => {
                    offers.push((field, Offer::Filler(Sample::FIRST)))
                }
                Err(Stop::Refused(index, _)) => {
                    let Offer::Filler(sample) = &mut offers[index].1 else { return None };
                    *sample = sample.next()?;
                }
                Err(Stop::Missing(_) | Stop::Whole(_)) => return None,
            }
        }
    }
}

/// One variant of the game's enum `L`.
struct GamesLeaf<'c, L> {
    catalog: &'c Catalog,
    entry: &'c Entry,
    leaf: PhantomData<L>,
}

impl<L: DeserializeOwned> Target<'static> for GamesLeaf<'_, L> {
    type Leaf = L;

    #[inline]
    fn names(&self) -> &[&'static str] {
        self.entry.fields
    }

    fn holds_children(&self, field: &'static str) -> bool {
        matches!(self.catalog.field(self.entry, field), Found::Children)
    }

    #[inline]
    fn read(&self, element: &mut Element<'_>, offers: &[(&'static str, Offer)]) -> Result<L, Stop<'static>> {
        let mut variant =
            Variant { element, entry: self.entry, depth: 0, fields: offers, next: 0, reading: None };
        L::deserialize(&mut variant).map_err(|error| match (variant.reading, error.missing) {
            (Some(index), _) => Stop::Refused(index, error),
            (None, Some(field)) => Stop::Missing(field),
            (None, None) => Stop::Whole(error),
        })
    }
}

struct Variant<'v, 'a> {
    element: &'v mut Element<'a>,
    entry: &'v Entry,
    /// How much of the entry's path has been followed.
    depth: usize,
    fields: &'v [(&'static str, Offer)],
    next: usize,
    /// The field whose value is being read, which is to blame for an error.
    reading: Option<usize>,
}

impl<'de> de::Deserializer<'de> for &mut Variant<'_, '_> {
    type Error = ValueError;

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct seq tuple tuple_struct map identifier ignored_any
    }

    /// The catalog lets only unit types get here.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        visitor.visit_map(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        visitor.visit_enum(self)
    }
}

impl<'de> EnumAccess<'de> for &mut Variant<'_, '_> {
    type Error = ValueError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), ValueError> {
        let name = self.entry.path.get(self.depth).copied().unwrap_or_default();
        self.depth += 1;
        Ok((seed.deserialize(StrDeserializer::<ValueError>::new(name))?, self))
    }
}

impl<'de> VariantAccess<'de> for &mut Variant<'_, '_> {
    type Error = ValueError;

    fn unit_variant(self) -> Result<(), ValueError> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, ValueError> {
        match self.fields {
            _ if !self.entry.is_bare_value || self.depth < self.entry.path.len() => seed.deserialize(self),
            [] => seed
                .deserialize(Field::new(self.element, Given::Absent))
                .map_err(|_| de::Error::missing_field(BARE_VALUE[0])),
            _ => self.next_value_seed(seed),
        }
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_unit()
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_map(self)
    }
}

impl<'de> MapAccess<'de> for Variant<'_, '_> {
    type Error = ValueError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, ValueError> {
        self.fields.get(self.next).map(|(name, _)| seed.deserialize(StrDeserializer::new(name))).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, ValueError> {
        let offer = self.fields.get(self.next).map_or(Offer::Given(Given::Absent), |&(_, offer)| offer);
        self.reading = Some(self.next).filter(|&index| index < self.fields.len());
        let value = match offer {
            Offer::Given(given) => seed.deserialize(Field::new(self.element, given))?,
            Offer::Filler(sample) => seed.deserialize(sample)?,
        };
        (self.reading, self.next) = (None, self.next + 1);
        Ok(value)
    }
}
