//! The types that need no registering.
//!
//! Every game compiles and links their code. Most of a type's code is for reading it, so the narrow
//! whole numbers share that of the wide ones.

use std::any::{TypeId, type_name};
use std::time::Duration;

use serde::Serialize;
use serde::de::{DeserializeOwned, Error};

use super::code::{Code, ListCode, SerdeCode, is_small, walk};
use crate::base::error::short_type_name;
use crate::base::value::schema::{Scalar, Schema};
use crate::base::value::{Opaque, Storable, ValueError, parse_literal};

pub(super) struct BuiltIn {
    /// Its name in a save.
    pub name: &'static str,
    pub code: Code,
    pub list_code: Code,
}

trait Plain: Storable + Serialize + PartialEq {
    /// The type that it is read as.
    type Wide: DeserializeOwned;

    fn narrow(wide: Self::Wide) -> Option<Self>;

    fn schema() -> Schema {
        let scalar = Scalar::ALL.iter().find(|scalar| scalar.type_name() == type_name::<Self>());
        Schema::Scalar(*scalar.expect("each of them is a scalar"))
    }
}

impl<T: Plain> Plain for Vec<T> {
    type Wide = Vec<T::Wide>;

    fn narrow(wide: Self::Wide) -> Option<Self> {
        let mut items = Vec::with_capacity(wide.len());
        for item in wide {
            items.push(T::narrow(item)?);
        }
        Some(items)
    }

    fn schema() -> Schema {
        Schema::List(Box::new(T::schema()))
    }
}

macro_rules! built_in {
    ($($type:ty: $wide:ty),*) => {
        $(impl Plain for $type {
            type Wide = $wide;

            fn narrow(wide: $wide) -> Option<$type> {
                TryFrom::try_from(wide).ok()
            }
        })*

        pub(super) static BUILT_IN: &[BuiltIn] = &[$(BuiltIn {
            name: stringify!($type),
            code: code_of::<$type>(None),
            list_code: code_of::<Vec<$type>>(Some(&ListCode::of::<$type>())),
        }),*];
    };
}

built_in! {
    String: String, Duration: Duration, i8: i64, i16: i64, i32: i64, i64: i64, i128: i128, isize: i64,
    u8: u64, u16: u64, u32: u64, u64: u64, u128: u128, usize: u64, f32: f32, f64: f64, bool: bool
}

const fn code_of<T: Plain>(list: Option<&'static ListCode>) -> Code {
    let serde = const {
        &SerdeCode {
            walk: walk::<T>,
            read: |text, value| read::<T>(text).map(|read| value.set(read)),
            equals_literal: |value, text| Some(*value.get::<T>()? == read::<T>(text).ok()?),
            schema: T::schema,
            json: json_of_texts,
            encode: |value, _| {
                rmp_serde::to_vec_named(value.get::<T>().expect("this code was picked by its type"))
            },
            decode: |data, _| T::narrow(decode_wide(data)?).map(Opaque::new).ok_or_else(out_of_range::<T, _>),
        }
    };
    Code {
        id: TypeId::of::<T>,
        rust_name: type_name::<T>,
        equal: |left, right| Some(left.get::<T>()? == right.get::<T>()?),
        is_small: is_small::<T>(),
        serde: Some(serde),
        debug: None,
        list,
    }
}

fn read<T: Plain>(text: &str) -> Result<T, ValueError> {
    T::narrow(read_wide(text)?).ok_or_else(out_of_range::<T, _>)
}

#[inline(never)]
fn read_wide<Wide: DeserializeOwned>(text: &str) -> Result<Wide, ValueError> {
    parse_literal(text)
}

#[inline(never)]
fn decode_wide<Wide: DeserializeOwned>(data: &[u8]) -> Result<Wide, rmp_serde::decode::Error> {
    rmp_serde::from_slice(data)
}

fn out_of_range<T, E: Error>() -> E {
    E::custom(["a number does not fit `", &short_type_name(type_name::<T>()), "`"].concat())
}

/// Of these types, only a list of texts may have no plain literal.
fn json_of_texts(value: &Opaque) -> Option<String> {
    serde_json::to_string(value.get::<Vec<String>>()?).ok()
}
