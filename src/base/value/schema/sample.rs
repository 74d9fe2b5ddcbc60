//! A deserializer that makes up a value of any type.
//!
//! Serde stops at its first error. To learn what it makes of one field, those before it need values.

use serde::de::value::{MapDeserializer, SeqDeserializer, StrDeserializer};
use serde::de::{self, DeserializeSeed, EnumAccess, IntoDeserializer, VariantAccess, Visitor};

use crate::base::value::{ValueError, is_mark};

/// Texts for types that parse theirs: identifiers, addresses, dates, versions and colours.
const TEXTS: &[&str] = &[
    "1",
    "a",
    "00000000-0000-0000-0000-000000000000",
    "0.0.0.0",
    "0.0.0.0:1",
    "::",
    "a:a",
    "a/a.a",
    "a@a.a",
    "1970-01-01",
    "1970-01-01T00:00:00Z",
    "1.0.0",
    "#000000",
    "00000000000000000000000000000000",
    "1s",
    "",
];
const NUMBERS: &[u8] = &[1, 0, 2, 3, 4, 10, 100];
/// A type that contains itself is given up at this depth.
const DEPTH: u8 = 16;

/// One way of answering a type's questions. If the type refuses it, [`Sample::next`] may do.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    /// Picks among texts, variants and lengths. The one past the texts is serde's compact form.
    variety: u8,
    number: u16,
    depth: u8,
}

impl Sample {
    pub const FIRST: Sample = Sample::of_number(NUMBERS[0] as u16);

    pub(super) const fn of_number(number: u16) -> Sample {
        Sample { variety: 0, number, depth: 0 }
    }

    pub fn next(self) -> Option<Sample> {
        let variety = usize::from(self.variety) + 1;
        let number = NUMBERS[variety % NUMBERS.len()].into();
        (variety <= TEXTS.len()).then_some(Sample { variety: variety as u8, number, depth: 0 })
    }

    pub(super) fn all() -> impl Iterator<Item = Sample> {
        std::iter::successors(Some(Sample::FIRST), |sample| sample.next())
    }

    fn text(self) -> &'static str {
        TEXTS[usize::from(self.variety) % TEXTS.len()]
    }

    fn deeper(self) -> Result<Sample, ValueError> {
        match self.depth < DEPTH {
            true => Ok(Sample { depth: self.depth + 1, ..self }),
            false => Err(ValueError::new("the type contains itself")),
        }
    }
}

macro_rules! numbers {
    ($($method:ident $visit:ident $type:ty,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
            visitor.$visit(self.number as $type)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Sample {
    type Error = ValueError;

    numbers! {
        deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16, deserialize_i32 visit_i32 i32,
        deserialize_i64 visit_i64 i64, deserialize_i128 visit_i128 i128, deserialize_f32 visit_f32 f32,
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16, deserialize_u32 visit_u32 u32,
        deserialize_u64 visit_u64 u64, deserialize_u128 visit_u128 u128, deserialize_f64 visit_f64 f64,
    }
    serde::forward_to_deserialize_any!(ignored_any);

    fn is_human_readable(&self) -> bool {
        usize::from(self.variety) < TEXTS.len()
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        match self.variety {
            0 => self.deserialize_u64(visitor),
            4 => self.deserialize_seq(visitor),
            5 => self.deserialize_map(visitor),
            6 => self.deserialize_bool(visitor),
            _ => self.deserialize_str(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_bool(self.number != 0)
    }

    fn deserialize_char<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_char('a')
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_str(self.text())
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        self.deserialize_str(visitor)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        self.deserialize_str(visitor)
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_bytes(&[0; 16])
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        self.deserialize_bytes(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_none()
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        visitor.visit_newtype_struct(self.deeper()?)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        self.deserialize_tuple(if self.depth < 2 { usize::from(self.variety % 4) } else { 0 }, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_seq(SeqDeserializer::new(std::iter::repeat_n(self.deeper()?, length)))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_map(MapDeserializer::new(std::iter::empty::<(Sample, Sample)>()))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        // A port takes the number for its slot, and so needs no value of its type.
        self.deserialize_tuple(if is_mark(fields) { 1 } else { fields.len() }, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        let name = variants.iter().cycle().nth(self.variety.into()).unwrap_or(&"");
        visitor.visit_enum(SampleVariant { name, content: self.deeper()? })
    }
}

impl IntoDeserializer<'_, ValueError> for Sample {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

struct SampleVariant {
    name: &'static str,
    content: Sample,
}

impl<'de> EnumAccess<'de> for SampleVariant {
    type Error = ValueError;
    type Variant = Sample;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Sample), ValueError> {
        Ok((seed.deserialize(StrDeserializer::<ValueError>::new(self.name))?, self.content))
    }
}

impl<'de> VariantAccess<'de> for Sample {
    type Error = ValueError;

    fn unit_variant(self) -> Result<(), ValueError> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, ValueError> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, ValueError> {
        de::Deserializer::deserialize_tuple(self, length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &[&str], visitor: V) -> Result<V::Value, ValueError> {
        self.tuple_variant(fields.len(), visitor)
    }
}
