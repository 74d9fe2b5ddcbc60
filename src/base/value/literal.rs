//! The text of one attribute, as a serde data format.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use serde::de::value::{SeqDeserializer, StrDeserializer, U32Deserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Error, SeqAccess, Visitor};

use super::{ValueError, is_mark, read_duration};
use crate::base::error::{clip, one_line, quote};

pub(crate) fn parse_literal<T: DeserializeOwned>(text: &str) -> Result<T, ValueError> {
    Literal::read(text, T::deserialize)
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

/// The number that Rust gives an enum's variant.
pub(crate) fn discriminant<T>(value: &T) -> u64 {
    /// Hashing is the only way to that number for a type that is not known.
    struct Catch(u64);

    impl Hasher for Catch {
        fn write(&mut self, bytes: &[u8]) {
            let append = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
            self.0 = match cfg!(target_endian = "big") {
                true => bytes.iter().fold(0, append),
                false => bytes.iter().rev().fold(0, append),
            };
        }

        fn finish(&self) -> u64 {
            self.0
        }
    }

    let mut catch = Catch(0);
    std::mem::discriminant(value).hash(&mut catch);
    catch.finish()
}

/// Lists are `1;2;3`, and lists inside them `1,2;3,4`.
pub(crate) const SEPARATORS: [char; 2] = [';', ','];

#[derive(Clone, Copy)]
pub(crate) struct Literal<'a> {
    text: &'a str,
    /// How many lists this is inside.
    nesting: usize,
    numbers_variants: bool,
}

impl<'a> Literal<'a> {
    pub fn new(text: &'a str) -> Self {
        Literal { text, nesting: 0, numbers_variants: false }
    }

    /// A literal in which a number stands for a variant. This is only ever a second try, because an enum
    /// with `#[serde(other)]` takes a number as one more word.
    pub fn numbering_variants(text: &'a str) -> Self {
        Literal { numbers_variants: true, ..Literal::new(text) }
    }

    /// Gives `read` the text, and if need be a second try.
    #[inline]
    pub fn read<T>(
        text: &'a str,
        mut read: impl FnMut(Self) -> Result<T, ValueError>,
    ) -> Result<T, ValueError> {
        match read(Literal::new(text)) {
            Err(error) if error.is_number_for_enum => read(Literal::numbering_variants(text)),
            result => result,
        }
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

    /// The JSON after `json:`, as BehaviorTree.CPP has it, if that starts with one of the `openings`.
    #[inline]
    fn json(self, openings: fn(char) -> bool) -> Option<Json<'a>> {
        let json = self.text.strip_prefix("json:").filter(|_| self.nesting == 0)?;
        json.trim_start().starts_with(openings).then_some(Json(json))
    }

    fn items(self) -> Result<Items<'a>, ValueError> {
        let Some(&separator) = SEPARATORS.get(self.nesting) else {
            return Err(ValueError::new("lists nest two deep at most, as in `1,2;3,4`"));
        };
        let rest = self.text.split_terminator(separator);
        Ok(Items { count: rest.clone().count(), rest, list: self, asked: 0 })
    }

    /// Reads a struct with so many `names`. Aliases are among them, so it may have fewer fields.
    fn fields<'de, V: Visitor<'de>>(self, names: usize, visitor: V) -> Result<V::Value, ValueError> {
        let mut items = self.items()?;
        let result = visitor.visit_seq(&mut items);
        let Items { count, asked, .. } = items;
        match result {
            Ok(value) if asked == count || (asked > count && count == names) => Ok(value),
            Ok(_) => Err(items.wrong_length(asked)),
            Err(error) if asked > count && count < names => {
                // The derive has just said that it expected "struct Point with 2 elements".
                let length = error.message.rsplit(' ').nth(1).and_then(|word| word.parse().ok());
                Err(items.wrong_length(length.unwrap_or(names)))
            }
            Err(error) => Err(error),
        }
    }

    /// The variant at a position, provided that Rust gives it this number too.
    fn numbered_variant<'de, V: Visitor<'de>>(
        self,
        number: u32,
        variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        let chosen = visitor.visit_enum(U32Deserializer::new(number));
        // A schema lists no variants here. It knows which numbers pass the test below.
        if variants.is_empty() {
            return chosen;
        }
        let names_are_words = variants.iter().all(|name| name.parse::<u32>().is_err());
        let chosen = chosen.ok().filter(|value| names_are_words && discriminant(value) == u64::from(number));
        chosen.ok_or_else(|| ValueError::not_a_choice(self.text, variants.iter().copied()))
    }
}

/// The items of a list, which counts how many it was asked for.
struct Items<'a> {
    list: Literal<'a>,
    rest: std::str::SplitTerminator<'a, char>,
    count: usize,
    asked: usize,
}

impl Items<'_> {
    fn visit_all<'de, V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, ValueError> {
        let value = visitor.visit_seq(&mut self)?;
        if self.asked < self.count { Err(self.wrong_length(self.asked)) } else { Ok(value) }
    }

    #[cold]
    fn wrong_length(&self, length: usize) -> ValueError {
        let error =
            self.list.not_a(&format!("a list of {length} item{}", if length == 1 { "" } else { "s" }));
        let help =
            format!("it has {}; items are separated by `{}`", self.count, SEPARATORS[self.list.nesting]);
        // A lone word is more likely a key without its braces.
        let is_lone_word = self.count == 1 && self.list.is_word();
        ValueError { help: error.help.or((!is_lone_word).then_some(help)), ..error }
    }
}

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = ValueError;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, ValueError> {
        self.asked += 1;
        let item = |text| Literal { text, nesting: self.list.nesting + 1, ..self.list };
        self.rest.next().map(|text| seed.deserialize(item(text.trim()))).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.count.saturating_sub(self.asked))
    }
}

struct Json<'a>(&'a str);

impl Json<'_> {
    #[cold]
    fn read<T>(self, read: impl FnOnce(serde_json::Value) -> serde_json::Result<T>) -> Result<T, ValueError> {
        let value = serde_json::from_str(self.0)
            .map_err(|error| ValueError::new(format!("what follows `json:` is not JSON: {error}")))?;
        read(value).map_err(|error| {
            let cause = one_line(&clip(&ValueError::custom(error).message, 200));
            ValueError::new(format!("this JSON does not fit the game's type: {cause}"))
        })
    }
}

fn opens_compound(first: char) -> bool {
    matches!(first, '[' | '{')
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

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        match self.json(|_| true) {
            Some(json) => json.read(|value| value.deserialize_any(visitor)),
            None => Err(ValueError::new("the game's type for this attribute cannot be read from text").with_help(
                "write it as `json:…`; maps, `#[serde(untagged)]` and `#[serde(flatten)]` hide types from the loader",
            )),
        }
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
        if self.text.is_empty() { visitor.visit_none() } else { visitor.visit_some(self) }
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
        match self.json(opens_compound) {
            Some(json) => json.read(|value| value.deserialize_seq(visitor)),
            None => self.items()?.visit_all(visitor),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, ValueError> {
        if let Some(json) = self.json(opens_compound) {
            return json.read(|value| value.deserialize_tuple(length, visitor));
        }
        let items = self.items()?;
        if items.count == length { items.visit_all(visitor) } else { Err(items.wrong_length(length)) }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        if is_duration(name, fields) {
            let duration = read_duration(self.text)?;
            let parts = [duration.as_secs(), duration.subsec_nanos().into()];
            return visitor.visit_seq(SeqDeserializer::new(parts.into_iter()));
        }
        if is_mark(fields) {
            return Err(ValueError::new("a port must be a field of the leaf itself, not part of a list"));
        }
        match self.json(opens_compound) {
            Some(json) => json.read(|value| value.deserialize_struct("", &[], visitor)),
            None => self.fields(fields.len(), visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        if let Some(json) = self.json(|first| matches!(first, '{' | '"')) {
            return json.read(|value| value.deserialize_enum("", &[], visitor));
        }
        match self.text.parse() {
            Ok(number) if self.numbers_variants => self.numbered_variant(number, variants, visitor),
            number => visitor
                .visit_enum(StrDeserializer::new(self.text))
                .map_err(|error| ValueError { is_number_for_enum: number.is_ok(), ..error }),
        }
    }
}
