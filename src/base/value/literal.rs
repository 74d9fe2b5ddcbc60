//! The text of one attribute, as a serde data format.

use std::fmt;
use std::str::FromStr;

use serde::de::value::SeqDeserializer;
use serde::de::{self, DeserializeOwned, IntoDeserializer, Visitor};

use super::read_duration;
use crate::base::error::{Diagnostic, Error, did_you_mean, list, quote};

/// Why a text is not a value of the wanted type.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}{}", help.as_ref().map(|help| format!("; {help}")).unwrap_or_default())]
pub(crate) struct ValueError {
    pub message: String,
    pub help: Option<String>,
    /// The field that serde found absent, when that is the error.
    pub missing: Option<&'static str>,
}

impl ValueError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        ValueError { message: message.into(), help: None, missing: None }
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        ValueError { help: Some(help.into()), ..self }
    }

    pub(crate) fn not_a_choice<'a>(text: &str, choices: impl Iterator<Item = &'a str> + Clone) -> Self {
        let help =
            did_you_mean(text, choices.clone()).unwrap_or_else(|| format!("write one of {}", list(choices)));
        ValueError::new(format!("{} is not one of the choices", quote(text))).with_help(help)
    }

    /// For a bad literal in a port, where a word is likely a key without its braces.
    pub(crate) fn or_meant_key(self, text: &str) -> Self {
        let is_word = Literal::new(text).is_word() && text.chars().all(|c| c.is_alphanumeric() || c == '_');
        let hint = || format!("a key is written in braces: {}", quote(&format!("{{{text}}}")));
        ValueError { help: self.help.or_else(|| is_word.then(hint)), ..self }
    }

    pub(crate) fn key_for_literal(key: &str) -> Self {
        ValueError::new(format!("this attribute takes a literal, not the key {}", quote(key)))
            .with_help("write the value itself; to allow keys, the game makes the field an `In<…>`")
    }

    pub(crate) fn literal_for_key(text: &str) -> Self {
        let braced = format!("{{{}}}", text.trim_matches(['{', '}']));
        ValueError::new("this port takes a key").with_help(format!("write it in braces: {}", quote(&braced)))
    }
}

impl From<ValueError> for Error {
    fn from(error: ValueError) -> Error {
        Diagnostic::about("", error.message).maybe_help(error.help).into()
    }
}

impl de::Error for ValueError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        ValueError::new(message.to_string())
    }

    fn missing_field(field: &'static str) -> Self {
        ValueError { missing: Some(field), ..ValueError::new(format!("`{field}` is missing")) }
    }

    fn unknown_variant(variant: &str, expected: &'static [&'static str]) -> Self {
        ValueError::not_a_choice(variant, expected.iter().copied())
    }
}

pub(crate) fn parse_literal<T: DeserializeOwned>(text: &str) -> Result<T, ValueError> {
    T::deserialize(Literal::new(text))
}

/// Recognises `Duration` by the struct that its `Deserialize` asks for.
pub(crate) fn is_duration(name: &str, fields: &[&str]) -> bool {
    name == "Duration" && fields == ["secs", "nanos"]
}

pub(crate) fn parse_bool(text: &str) -> Option<bool> {
    match text.trim() {
        text if text == "1" || text.eq_ignore_ascii_case("true") => Some(true),
        text if text == "0" || text.eq_ignore_ascii_case("false") => Some(false),
        _ => None,
    }
}

/// Lists are `1;2;3`, and lists inside them `1,2;3,4`.
const SEPARATORS: [char; 2] = [';', ','];

#[derive(Clone, Copy)]
pub(crate) struct Literal<'a> {
    text: &'a str,
    /// How many lists this is inside.
    nesting: usize,
    /// Stands in for a missing or bad attribute, so that the ones after it are still checked.
    is_filler: bool,
}

impl<'a> Literal<'a> {
    pub const FILLER: Literal<'static> = Literal { text: "1", nesting: 0, is_filler: true };

    pub fn new(text: &'a str) -> Self {
        Literal { text, nesting: 0, is_filler: false }
    }

    /// Whether it starts as a name does, and not as a number.
    #[inline]
    pub fn is_word(self) -> bool {
        self.text.starts_with(|c: char| c.is_alphabetic() || c == '_')
    }

    fn integer<T: FromStr + TryFrom<i128>>(self, range: fmt::Arguments<'_>) -> Result<T, ValueError> {
        let hexadecimal = || i128::from_str_radix(self.text.strip_prefix("0x")?, 16).ok();
        // Spreadsheets and editors write whole numbers as `3.0`.
        let padded =
            || self.text.split_once('.').filter(|(_, rest)| rest.bytes().all(|b| b == b'0'))?.0.parse().ok();
        let unusual = || hexadecimal().or_else(padded)?.try_into().ok();
        self.text
            .parse()
            .ok()
            .or_else(unusual)
            .ok_or_else(|| self.not_a(&format!("a whole number from {range}")))
    }

    fn real<T: FromStr + Into<f64> + Copy>(self) -> Result<T, ValueError> {
        let spelled_infinite = || self.text.to_ascii_lowercase().contains("inf");
        let is_sound = |real: f64| real.is_finite() || (real.is_infinite() && spelled_infinite());
        self.text.parse().ok().filter(|&real: &T| is_sound(real.into())).ok_or_else(|| self.not_a("a number"))
    }

    #[cold]
    fn not_a(self, expected: &str) -> ValueError {
        let error = ValueError::new(format!("{} is not {expected}", quote(self.text)));
        let with_point = self.text.replace(',', ".");
        if self.text.contains(',') && self.text.split(',').all(|part| part.trim().parse::<f64>().is_ok()) {
            let as_list = quote(&self.text.replace(',', ";"));
            return match with_point.parse::<f64>() {
                Ok(_) => error.with_help(format!(
                    "write a fraction as {}, and a list as {as_list}",
                    quote(&with_point)
                )),
                Err(_) => error.with_help(format!("write a list as {as_list}")),
            };
        }
        match self.text.contains(['{', '}']) {
            true => error.with_help("a key is written `{name}`, with nothing around it"),
            false => error,
        }
    }

    fn items<'de, V: Visitor<'de>>(self, length: Option<usize>, visitor: V) -> Result<V::Value, ValueError> {
        let Some(&separator) = SEPARATORS.get(self.nesting) else {
            return Err(ValueError::new("lists nest two deep at most, as in `1,2;3,4`"));
        };
        let mut items: Vec<&str> = match self.is_filler {
            true => vec![self.text; length.unwrap_or(0)],
            false => self.text.split_terminator(separator).map(str::trim).collect(),
        };
        if let Some(length) = length.filter(|&length| length != items.len()) {
            let error = self.not_a(&format!("a list of {length} items"));
            let help = format!("it has {}; items are separated by `{separator}`", items.len());
            return Err(ValueError { help: error.help.or(Some(help)), ..error });
        }
        let nesting = self.nesting + 1;
        let mut sequence =
            SeqDeserializer::new(items.drain(..).map(|text| Literal { text, nesting, ..self }));
        let value = visitor.visit_seq(&mut sequence)?;
        sequence.end().map(|()| value)
    }
}

macro_rules! integers {
    ($($method:ident $visit:ident $int:ty,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
            visitor.$visit(self.integer(format_args!("{} to {}", <$int>::MIN, <$int>::MAX))?)
        }
    )*};
}

macro_rules! texts {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
            visitor.visit_str(self.text)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Literal<'_> {
    type Error = ValueError;

    integers! {
        deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16, deserialize_i32 visit_i32 i32,
        deserialize_i64 visit_i64 i64, deserialize_i128 visit_i128 i128,
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16, deserialize_u32 visit_u32 u32,
        deserialize_u64 visit_u64 u64, deserialize_u128 visit_u128 u128,
    }
    texts! {
        deserialize_str deserialize_string deserialize_char deserialize_identifier
        deserialize_bytes deserialize_byte_buf deserialize_ignored_any
    }
    serde::forward_to_deserialize_any!(map);

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, ValueError> {
        Err(ValueError::new("the game's type for this attribute cannot be read from text").with_help(
            "maps, `#[serde(untagged)]` and `#[serde(flatten)]` hide types from the loader; use plain fields",
        ))
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_bool(parse_bool(self.text).ok_or_else(|| self.not_a("`true` or `false`"))?)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_f32(self.real()?)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_f64(self.real()?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        if self.text.is_empty() || self.is_filler { visitor.visit_none() } else { visitor.visit_some(self) }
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
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        self.items(None, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, ValueError> {
        self.items(Some(length), visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        self.items(Some(length), visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        if is_duration(name, fields) {
            let duration = read_duration(if self.is_filler { "0" } else { self.text })?;
            let parts = [duration.as_secs(), duration.subsec_nanos().into()];
            return visitor.visit_seq(SeqDeserializer::new(parts.into_iter()));
        }
        if fields.first().is_some_and(|field| field.starts_with('$')) {
            return Err(ValueError::new("a port must be a field of the leaf itself, not part of a list"));
        }
        self.items(Some(fields.len()), visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        let chosen = variants.first().filter(|_| self.is_filler).map_or(self.text, |first| first);
        visitor.visit_enum(chosen.into_deserializer())
    }
}

impl<'de, 'a> IntoDeserializer<'de, ValueError> for Literal<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
