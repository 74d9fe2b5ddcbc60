//! An element as a serde data format: one variant of the game's enum.

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, EnumAccess, MapAccess, VariantAccess, Visitor};
use smallvec::SmallVec;

use super::attribute::{Field, Given};
use super::catalog::{BARE_VALUE, Catalog, Entry};
use super::probe::Found;
use super::{Element, unknown_node};
use crate::base::error::{Diagnostic, Error, Warning, closest, list, quote};
use crate::base::value::ValueError;
use crate::read::outline::Attribute;

/// The fields that are offered to serde, and what was wrong with the element so far.
#[derive(Default)]
struct Attempt {
    fields: SmallVec<[(&'static str, Given); 4]>,
    errors: Vec<Diagnostic>,
}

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
        let mut attempt = Attempt::default();
        attempt.gather(entry, element);
        self.persist(entry, element, &mut attempt).ok_or_else(|| Error::of(attempt.errors))
    }

    /// The fields that a leaf cannot do without, given an element that has none.
    pub(super) fn missed_fields<L: DeserializeOwned>(
        &self,
        entry: &Entry,
        bare: &mut Element<'_>,
    ) -> Vec<&'static str> {
        let mut attempt = Attempt::default();
        self.persist::<L>(entry, bare, &mut attempt);
        attempt
            .fields
            .iter()
            .filter(|(_, given)| matches!(given, Given::Filler))
            .map(|&(field, _)| field)
            .collect()
    }

    /// Serde stops at its first error, so this tries again past each.
    #[inline]
    fn persist<L: DeserializeOwned>(
        &self,
        entry: &Entry,
        element: &mut Element<'_>,
        attempt: &mut Attempt,
    ) -> Option<L> {
        loop {
            let mut variant =
                Variant { element, entry, depth: 0, fields: &attempt.fields, next: 0, reading: None };
            let (leaf, reading) = (L::deserialize(&mut variant), variant.reading);
            match leaf {
                Ok(leaf) if attempt.errors.is_empty() => return Some(leaf),
                Err(error) if attempt.recover(self, entry, element, &error, reading) => {}
                _ => return None,
            }
        }
    }
}

impl Attempt {
    #[inline]
    fn gather(&mut self, entry: &Entry, element: &mut Element<'_>) {
        let (document, item, is_loose) = (element.document, element.item, element.is_loose());
        for attribute in element.own_attributes().filter(|attribute| !attribute.value.is_empty()) {
            let name = document.text(attribute.name);
            let unknown = || document.unknown_attribute(item, attribute, entry.fields);
            match entry
                .fields
                .iter()
                .find(|&&field| field == name || (is_loose && field.eq_ignore_ascii_case(name)))
            {
                Some(field) => self.fields.push((field, Given::Text(*attribute))),
                // The authors' editor leaves attributes of its own on leaves.
                None if is_loose => element.wiring.warn(Warning::UnknownAttribute.into(), &unknown),
                None => self.errors.push(unknown()),
            }
        }
        if !item.name.is_empty() && entry.fields.contains(&"name") {
            let name = Attribute { name: item.name, value: item.name, name_at: item.at, value_at: item.at };
            self.fields.push(("name", Given::Text(name)));
        }
    }

    /// Notes an error, and changes the fields so that another attempt gets further. `false` if none would.
    #[cold]
    fn recover(
        &mut self,
        catalog: &Catalog,
        entry: &Entry,
        element: &Element<'_>,
        error: &ValueError,
        reading: Option<usize>,
    ) -> bool {
        match (reading.map(|index| (index, self.fields[index].1)), error.missing) {
            (Some((_, Given::Filler)), _) => return false,
            (Some((index, Given::Text(attribute))), _) => {
                self.errors.push(element.document.bad_value(&attribute, error.clone()));
                self.fields[index].1 = Given::Filler;
            }
            (None, Some(field)) if self.fields.iter().all(|&(other, _)| other != field) => {
                let given = self.supply(catalog, entry, element, field);
                self.fields.push((field, given));
            }
            _ => {
                let colon = if error.message.starts_with("takes ") { "" } else { ":" };
                self.errors.push(
                    element
                        .document
                        .error(element.item.at, format!("{}{colon} {}", quote(element.tag()), error.message)),
                );
                return false;
            }
        }
        true
    }

    /// What to offer for a field that serde cannot do without.
    fn supply(
        &mut self,
        catalog: &Catalog,
        entry: &Entry,
        element: &Element<'_>,
        field: &'static str,
    ) -> Given {
        let name_of = |attribute: &Attribute| element.document.text(attribute.name);
        // An empty attribute counts as absent, unless the field has no default.
        if let Some(empty) = element.own_attributes().find(|attribute| name_of(attribute) == field) {
            return Given::Text(*empty);
        }
        if matches!(catalog.field(entry, field), Found::Children { .. }) {
            return Given::Absent;
        }
        let is_slip = |name: &str| {
            !entry.fields.contains(&name) && closest(name, entry.fields.iter().copied()) == Some(field)
        };
        if self.errors.is_empty() || !element.own_attributes().any(|attribute| is_slip(name_of(attribute))) {
            self.errors.push(element.missing(field));
        }
        Given::Filler
    }
}

struct Variant<'v, 'a> {
    element: &'v mut Element<'a>,
    entry: &'v Entry,
    /// How much of the entry's path has been followed.
    depth: usize,
    fields: &'v [(&'static str, Given)],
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
                .deserialize(Field { element: self.element, given: Given::Absent })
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
        let given = self.fields.get(self.next).map_or(Given::Absent, |&(_, given)| given);
        self.reading = Some(self.next).filter(|&index| index < self.fields.len());
        let value = seed.deserialize(Field { element: self.element, given })?;
        (self.reading, self.next) = (None, self.next + 1);
        Ok(value)
    }
}
