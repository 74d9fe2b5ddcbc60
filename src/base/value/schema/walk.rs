//! One experiment on a type: a deserializer that follows a path into it, and tries something there.

use std::any::type_name;
use std::cell::RefCell;
use std::marker::PhantomData;

use serde::de::value::{MapDeserializer, StrDeserializer};
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, Expected, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};

use super::{Sample, Scalar};
use crate::base::value::{Literal, ValueError, discriminant};

type Names = &'static [&'static str];

/// From a type to one of its parts.
pub(super) enum Step {
    /// Into an `Option` or a newtype.
    Inside,
    /// To the item of a list or tuple that follows these.
    ItemAfter(Vec<Sample>),
    Field(&'static str),
    Variant(&'static str),
}

/// What to do at the end of a path.
#[derive(Clone, Copy)]
pub(super) enum Trial<'a> {
    /// Note what the type asks for, and refuse it.
    Listen,
    Sample(Sample),
    Literal(Literal<'a>),
    /// Give a struct just these fields.
    Fields(&'a [(&'static str, Sample)]),
    /// Give a struct or an enum this name, and note which field or variant it stands for.
    Name(&'static str),
}

#[derive(Clone, Copy)]
pub(super) enum Request {
    Scalar(Scalar),
    Unit,
    /// A variant without data.
    Nothing,
    Option,
    Newtype,
    List,
    Tuple(usize),
    Struct(&'static str, Names),
    Enum(&'static str, Names),
    SelfDescribed,
    /// Bytes, and other things that each format reads in its own way.
    Other,
}

/// What came of a trial. Nothing is set if the path's end was not reached.
#[derive(Default)]
pub(super) struct Outcome {
    pub request: Option<Request>,
    /// The type at the end of the path.
    pub wanted_type: &'static str,
    /// The visitor that came with the request, and the type that it makes.
    pub visitor_type: &'static str,
    pub visited_type: &'static str,
    pub expecting: String,
    pub knows_name: bool,
    /// The same for a name and its aliases.
    pub identity: Option<u64>,
    pub result: Option<Result<(), ValueError>>,
}

pub(super) fn run<T: DeserializeOwned>(path: &[Step], trial: Trial<'_>) -> Outcome {
    let outcome = RefCell::default();
    _ = Walk { path, trial, outcome: &outcome }.enter(PhantomData::<T>);
    outcome.into_inner()
}

/// Whether serde's derive wrote this visitor.
pub(super) fn is_derived(visitor_type: &str) -> bool {
    // What follows the name is its lifetimes and parameters.
    visitor_type.split("::deserialize::").skip(1).any(|rest| rest.starts_with("__Visitor"))
}

fn stop<T>() -> Result<T, ValueError> {
    Err(ValueError::new("the trial is over"))
}

#[derive(Clone, Copy)]
struct Walk<'a> {
    path: &'a [Step],
    trial: Trial<'a>,
    outcome: &'a RefCell<Outcome>,
}

impl<'a> Walk<'a> {
    /// Hands a part of the type its deserializer.
    fn enter<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, ValueError> {
        if !self.path.is_empty() {
            return seed.deserialize(self);
        }
        let result = match self.trial {
            Trial::Sample(sample) => seed.deserialize(sample),
            Trial::Literal(literal) => seed.deserialize(literal),
            Trial::Listen | Trial::Fields(_) | Trial::Name(_) => seed.deserialize(self),
        };
        let mut outcome = self.outcome.borrow_mut();
        outcome.wanted_type = type_name::<S::Value>();
        outcome.result = Some(result.as_ref().map(drop).map_err(Clone::clone));
        result
    }

    fn answer<'de, V: Visitor<'de>>(self, request: Request, visitor: V) -> Result<V::Value, ValueError> {
        let Some((step, path)) = self.path.split_first() else { return self.try_out(request, visitor) };
        let rest = Walk { path, ..self };
        match (step, request) {
            (Step::Inside, Request::Option) => rest.enter(Part::Some(visitor)),
            // As a list of one, a derived newtype lets the type inside it be seen.
            (Step::Inside, _) if is_derived(type_name::<V>()) => {
                visitor.visit_seq(Items { before: &[], rest })
            }
            (Step::Inside, _) => rest.enter(Part::Newtype(visitor)),
            (Step::ItemAfter(before), _) => visitor.visit_seq(Items { before, rest }),
            (Step::Field(name), _) => {
                visitor.visit_map(Named { name, rest: Some(rest), outcome: self.outcome })
            }
            (Step::Variant(name), _) => {
                visitor.visit_enum(Named { name, rest: Some(rest), outcome: self.outcome })
            }
        }
    }

    fn try_out<'de, V: Visitor<'de>>(self, request: Request, visitor: V) -> Result<V::Value, ValueError> {
        let outcome = self.outcome;
        match (self.trial, request) {
            (Trial::Fields(fields), _) => visitor.visit_map(MapDeserializer::new(fields.iter().copied())),
            (Trial::Name(name), Request::Enum(..)) => visitor.visit_enum(Named { name, rest: None, outcome }),
            (Trial::Name(name), _) => visitor.visit_map(Named { name, rest: None, outcome }),
            _ => {
                let mut outcome = outcome.borrow_mut();
                outcome.request = Some(request);
                outcome.visitor_type = type_name::<V>();
                outcome.visited_type = type_name::<V::Value>();
                outcome.expecting = (&visitor as &dyn Expected).to_string();
                stop()
            }
        }
    }
}

macro_rules! requests {
    ($($method:ident($($argument:tt: $type:ty),*) $request:expr,)*) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value, ValueError> {
            self.answer($request, visitor)
        }
    )*};
}

macro_rules! scalars {
    ($($method:ident $scalar:ident,)*) => {
        requests! { $($method() Request::Scalar(Scalar::$scalar),)* }
    };
}

impl<'de> de::Deserializer<'de> for Walk<'_> {
    type Error = ValueError;

    scalars! {
        deserialize_bool Bool, deserialize_char Char, deserialize_str Text, deserialize_string Text,
        deserialize_i8 I8, deserialize_i16 I16, deserialize_i32 I32, deserialize_i64 I64, deserialize_i128 I128,
        deserialize_u8 U8, deserialize_u16 U16, deserialize_u32 U32, deserialize_u64 U64, deserialize_u128 U128,
        deserialize_f32 F32, deserialize_f64 F64,
    }
    requests! {
        deserialize_any() Request::SelfDescribed,
        deserialize_map() Request::SelfDescribed,
        deserialize_bytes() Request::Other,
        deserialize_byte_buf() Request::Other,
        deserialize_identifier() Request::Other,
        deserialize_ignored_any() Request::Other,
        deserialize_unit() Request::Unit,
        deserialize_unit_struct(_: &'static str) Request::Unit,
        deserialize_option() Request::Option,
        deserialize_newtype_struct(_: &'static str) Request::Newtype,
        deserialize_seq() Request::List,
        deserialize_tuple(length: usize) Request::Tuple(length),
        deserialize_tuple_struct(_: &'static str, length: usize) Request::Tuple(length),
        deserialize_struct(name: &'static str, fields: Names) Request::Struct(name, fields),
        deserialize_enum(name: &'static str, variants: Names) Request::Enum(name, variants),
    }
}

/// The parts for which serde has a visitor and no seed.
enum Part<V> {
    Some(V),
    Newtype(V),
    TupleVariant(usize, V),
    StructVariant(Names, V),
}

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for Part<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        match self {
            Part::Some(visitor) => visitor.visit_some(deserializer),
            Part::Newtype(visitor) => visitor.visit_newtype_struct(deserializer),
            Part::TupleVariant(length, visitor) => deserializer.deserialize_tuple(length, visitor),
            Part::StructVariant(fields, visitor) => deserializer.deserialize_struct("", fields, visitor),
        }
    }
}

struct Items<'a> {
    before: &'a [Sample],
    rest: Walk<'a>,
}

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = ValueError;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, ValueError> {
        match self.before.split_off_first() {
            Some(&sample) => seed.deserialize(sample).map(Some),
            None => self.rest.enter(seed).and_then(|_| stop()),
        }
    }
}

/// One field or variant. With no `rest`, only its name is tried.
struct Named<'a> {
    name: &'static str,
    rest: Option<Walk<'a>>,
    outcome: &'a RefCell<Outcome>,
}

impl<'a> Named<'a> {
    fn offer<'de, S: DeserializeSeed<'de>>(&self, seed: S) -> Result<(S::Value, Walk<'a>), ValueError> {
        let found = seed.deserialize(StrDeserializer::<ValueError>::new(self.name))?;
        if let Some(rest) = self.rest {
            return Ok((found, rest));
        }
        let mut outcome = self.outcome.borrow_mut();
        outcome.knows_name = true;
        // The derive reads a name into an enum of its own, with one variant for all its aliases.
        outcome.identity = type_name::<S::Value>().contains("::__Field").then(|| discriminant(&found));
        stop()
    }
}

impl<'de> MapAccess<'de> for Named<'_> {
    type Error = ValueError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, ValueError> {
        self.offer(seed).map(|(key, _)| Some(key))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, ValueError> {
        self.rest.take().map(|rest| rest.enter(seed));
        stop()
    }
}

impl<'de, 'a> EnumAccess<'de> for Named<'a> {
    type Error = ValueError;
    type Variant = Walk<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Walk<'a>), ValueError> {
        self.offer(seed)
    }
}

impl<'de> VariantAccess<'de> for Walk<'_> {
    type Error = ValueError;

    fn unit_variant(self) -> Result<(), ValueError> {
        self.outcome.borrow_mut().request = Some(Request::Nothing);
        stop()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, ValueError> {
        self.enter(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, ValueError> {
        self.enter(Part::TupleVariant(length, visitor))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value, ValueError> {
        self.enter(Part::StructVariant(fields, visitor))
    }
}
