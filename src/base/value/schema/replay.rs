//! A schema in the place of its type: it asks a deserializer what the type would, and refuses what it would.

use std::cell::Cell;
use std::fmt;

use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, EnumAccess, Error, IgnoredAny, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};

use super::{Certainty, Enum, Field, Need, Port, Schema, Struct, Variant};
use crate::base::error::{quote, wrong_arity};
use crate::base::value::{Access, CHILDREN_MARK, IN_KEY_MARK, IN_MARK, IN_OUT_MARK, OUT_MARK, ValueError};

/// Serde wants the names of fields to be static. Our readers only count them.
const BLANK_NAMES: &[&str] = &[""; 1024];

#[derive(Clone, Copy)]
pub(super) struct Replay<'c, 's> {
    pub schema: &'s Schema,
    pub certainty: &'c Cell<Certainty<'s>>,
}

impl<'s> Replay<'_, 's> {
    fn of(self, schema: &'s Schema) -> Self {
        Replay { schema, ..self }
    }

    /// The outermost of the game's types is the one that a designer knows.
    fn leave_to(self, type_name: &'s str) {
        if self.certainty.get() == Certainty::Certain {
            self.certainty.set(Certainty::UpTo(type_name));
        }
    }

    fn items<'de, A: SeqAccess<'de>>(self, schemas: &'s [Schema], mut items: A) -> Result<(), A::Error> {
        for (index, schema) in schemas.iter().enumerate() {
            items
                .next_element_seed(self.of(schema))?
                .ok_or_else(|| A::Error::invalid_length(index, &self))?;
        }
        Ok(())
    }

    fn fields_in_order<'de, A: SeqAccess<'de>>(self, of: &'s Struct, mut items: A) -> Result<(), A::Error> {
        for (index, field) in of.fields.iter().enumerate() {
            match items.next_element_seed(self.of(&field.schema))? {
                Some(()) => {}
                None if field.need == Need::Required => {
                    let expected = format!("struct {} with {} elements", of.name, of.fields.len());
                    return Err(A::Error::invalid_length(index, &expected.as_str()));
                }
                // A default will do here, and an `Option` will not. The schema does not tell them apart.
                None => self.leave_to(&of.name),
            }
        }
        Ok(())
    }
}

fn mark(port: &Port) -> &'static [&'static str] {
    match port.access {
        Access::Read if port.literal.is_some() => IN_MARK,
        Access::Read => IN_KEY_MARK,
        Access::Write => OUT_MARK,
        Access::ReadWrite => IN_OUT_MARK,
    }
}

impl<'de> DeserializeSeed<'de> for Replay<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.schema {
            Schema::Scalar(scalar) => scalar.read(deserializer),
            Schema::Unit => <()>::deserialize(deserializer),
            Schema::Option(_) => deserializer.deserialize_option(self),
            Schema::List(_) => deserializer.deserialize_seq(self),
            Schema::Tuple(items) => deserializer.deserialize_tuple(items.len(), self),
            Schema::Struct(of) => {
                let names = of.fields.iter().flat_map(Field::names).count();
                deserializer.deserialize_struct("", &BLANK_NAMES[..names.min(BLANK_NAMES.len())], self)
            }
            Schema::Enum(_) => deserializer.deserialize_enum("", &[], self),
            Schema::Custom { name, shape } => {
                // An absent `Option` too goes through the game's code.
                self.leave_to(name);
                self.of(shape).deserialize(deserializer)
            }
            Schema::SelfDescribed { name } => {
                self.leave_to(name);
                deserializer.deserialize_any(IgnoredAny).map(drop)
            }
            Schema::Opaque { name } => {
                self.leave_to(name);
                _ = IgnoredAny::deserialize(deserializer);
                Ok(())
            }
            Schema::Port(port) => deserializer.deserialize_struct("", mark(port), self),
            Schema::Children { .. } => deserializer.deserialize_struct("", CHILDREN_MARK, self),
        }
    }
}

impl<'de> Visitor<'de> for Replay<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.schema {
            Schema::Struct(of) => write!(f, "struct {}", of.name),
            Schema::Enum(of) => write!(f, "enum {}", of.name),
            Schema::Tuple(items) => write!(f, "a tuple of size {}", items.len()),
            _ => f.write_str("a sequence"),
        }
    }

    fn visit_none<E: Error>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let Schema::Option(inner) = self.schema else { return Err(D::Error::custom("unexpected option")) };
        self.of(inner).deserialize(deserializer)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        match self.schema {
            Schema::List(item) => {
                while items.next_element_seed(self.of(item))?.is_some() {}
                Ok(())
            }
            Schema::Tuple(schemas) => self.items(schemas, items),
            Schema::Struct(of) => self.fields_in_order(of, items),
            Schema::Port(port) => {
                items.next_element::<IgnoredAny>()?;
                port.literal
                    .iter()
                    .try_for_each(|literal| items.next_element_seed(self.of(literal)).map(drop))
            }
            &Schema::Children { fewest, most } => {
                let count = items.next_element()?.unwrap_or(0);
                wrong_arity(count, fewest, most.unwrap_or(usize::MAX))
                    .map(A::Error::custom)
                    .map_or(Ok(()), Err)
            }
            _ => Err(A::Error::custom("unexpected list")),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let Schema::Struct(of) = self.schema else { return Err(A::Error::custom("unexpected map")) };
        let mut given = Vec::new();
        while let Some(name) = entries.next_key::<String>()? {
            match of.field(&name) {
                Some(field) if given.contains(&&field.name) => {
                    return Err(A::Error::custom(format!("duplicate field `{}`", field.name)));
                }
                Some(field) => {
                    given.push(&field.name);
                    entries.next_value_seed(self.of(&field.schema))?;
                }
                None if of.denies_unknown_fields => {
                    return Err(A::Error::custom(format!("unknown field {}", quote(&name))));
                }
                None => _ = entries.next_value::<IgnoredAny>()?,
            }
        }
        for field in of.fields.iter().filter(|field| !given.contains(&&field.name)) {
            match field.need {
                Need::Required => return Err(A::Error::custom(format!("missing field `{}`", field.name))),
                Need::Unknown => self.leave_to(&of.name),
                Need::Optional => {}
            }
        }
        Ok(())
    }

    fn visit_enum<A: EnumAccess<'de>>(self, choice: A) -> Result<(), A::Error> {
        let Schema::Enum(of) = self.schema else { return Err(A::Error::custom("unexpected enum")) };
        let (variant, content) = choice.variant_seed(VariantName(of))?;
        match variant.and_then(|variant| variant.content.as_ref()) {
            Some(schema @ Schema::Struct(fields)) if fields.name.is_empty() => {
                content.struct_variant(&[], self.of(schema))
            }
            Some(schema) => content.newtype_variant_seed(self.of(schema)),
            None => content.unit_variant(),
        }
    }
}

/// Reads which variant is meant. `None` for a word that only an open enum takes.
struct VariantName<'s>(&'s Enum);

impl VariantName<'_> {
    fn refusal<E: Error>(&self, text: &str) -> E {
        ValueError::not_a_choice(text, self.0.variants.iter().flat_map(Variant::names)).through_serde()
    }
}

impl<'de, 's> DeserializeSeed<'de> for VariantName<'s> {
    type Value = Option<&'s Variant>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl<'s> Visitor<'_> for VariantName<'s> {
    type Value = Option<&'s Variant>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("variant identifier")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Self::Value, E> {
        let found = self.0.variant(name);
        if found.is_some() || self.0.is_open {
            return Ok(found);
        }
        Err(self.refusal(name))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Self::Value, E> {
        let found = self.0.variants.iter().find(|variant| variant.number.map(u64::from) == Some(number));
        found.map(Some).ok_or_else(|| self.refusal(&number.to_string()))
    }
}
