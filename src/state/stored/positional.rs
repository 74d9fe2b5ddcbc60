//! Reading a format in an encoding such as postcard, which knows fields only by position.
//!
//! There a field that an older version lacks cannot take its default, so the version must decide what follows it.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeOwned, Deserializer, Error, MapAccess, SeqAccess, Visitor};

pub(crate) trait Positional: DeserializeOwned {
    /// Those of the latest version.
    const FIELDS: &'static [&'static str];

    fn from_fields<'de, A: SeqAccess<'de>>(fields: &mut Fields<A>) -> Result<Self, A::Error>;

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("Stored", Self::FIELDS, Reader(PhantomData))
    }
}

pub(crate) struct Fields<A>(A);

impl<'de, A: SeqAccess<'de>> Fields<A> {
    pub fn take<T: DeserializeOwned>(&mut self) -> Result<T, A::Error> {
        self.0.next_element()?.ok_or_else(|| A::Error::custom("it ends too early"))
    }
}

struct Reader<T>(PhantomData<T>);

impl<'de, T: Positional> Visitor<'de> for Reader<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a profile or a trace")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, fields: A) -> Result<T, A::Error> {
        T::from_fields(&mut Fields(fields))
    }
}
