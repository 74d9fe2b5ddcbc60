//! Values as they are stored.

use std::any::{TypeId, type_name};
use std::fmt;
use std::time::Duration;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::wire::Stored;
use crate::base::error::{Diagnostic, quote, short_type_name};
use crate::base::value::{Opaque, Storable, Value};

/// How deeply a stored value may nest, so that a damaged one cannot exhaust the stack.
const VALUE_DEPTH: usize = 128;

/// The game's types that may be in a [`Save`](crate::Save), which has an example.
///
/// Each type on a blackboard, or in a leaf's state or memory, needs a name that stays the same from
/// release to release. Numbers, `bool`, `String` and `Duration` are known already.
#[derive(Clone)]
pub struct SaveTypes {
    types: Vec<Registered>,
}

#[derive(Clone)]
struct Registered {
    name: String,
    id: TypeId,
    holds: fn(&Opaque) -> bool,
    write: fn(&Opaque) -> Result<Vec<u8>, rmp_serde::encode::Error>,
    read: fn(&[u8]) -> Result<Opaque, rmp_serde::decode::Error>,
}

impl SaveTypes {
    /// Only the types that need no registering.
    pub fn new() -> SaveTypes {
        macro_rules! known {
            ($($type:ty),*) => { SaveTypes { types: Vec::new() }$(.with::<$type>(stringify!($type)))* };
        }
        known!(
            i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize, f32, f64, bool, String, Duration
        )
    }

    /// Adds a type. One with several names is saved under the last, and restored from any.
    ///
    /// # Panics
    /// If another type has this name.
    #[must_use]
    #[track_caller]
    pub fn with<T: Storable + Serialize + DeserializeOwned>(mut self, name: &str) -> SaveTypes {
        let id = TypeId::of::<T>();
        assert!(
            self.types.iter().all(|other| other.name != name || other.id == id),
            "`{}` cannot be saved as {}, because another type has that name",
            type_name::<T>(),
            quote(name),
        );
        self.types.push(Registered {
            name: name.to_owned(),
            id,
            holds: |value| value.get::<T>().is_some(),
            write: |value| rmp_serde::to_vec_named(value.get::<T>().expect("it was picked by its type")),
            read: |data| rmp_serde::from_slice::<T>(data).map(Opaque::new),
        });
        self
    }

    pub(super) fn store(&self, value: &Value, place: &dyn Fn() -> String) -> Result<Stored, Diagnostic> {
        Ok(match value {
            Value::Unset => Stored::Unset,
            Value::Bool(flag) => Stored::Bool(*flag),
            Value::Int(int) => Stored::Int(*int),
            Value::Huge(int) => Stored::Huge(*int),
            Value::Real(real) => Stored::Real(format!("{real:?}")),
            Value::Text(text) => Stored::Text(text.to_string()),
            Value::Opaque(value) => {
                let short = || short_type_name(value.type_name());
                let known = self.types.iter().rfind(|known| (known.holds)(value)).ok_or_else(|| {
                    refusal(format!("{} holds a `{}`, which is not registered for saving", place(), short()))
                        .with_help(format!("add `.with::<{}>(\"a name\")` to the `SaveTypes`", short()))
                })?;
                let unfit =
                    |error: &dyn fmt::Display| refusal(format!("{} cannot be saved: {error}", place()));
                let data = (known.write)(value).map_err(|error| unfit(&error))?;
                check_depth(&data).map_err(|error| unfit(&error))?;
                Stored::Typed { name: known.name.clone(), data }
            }
        })
    }

    pub(super) fn revive(&self, stored: &Stored, place: &dyn Fn() -> String) -> Result<Value, Diagnostic> {
        let unreadable = |what: &str, error: &dyn fmt::Display| {
            refusal(format!("{} cannot be read as {}: {error}", place(), quote(what)))
        };
        Ok(match stored {
            Stored::Unset => Value::Unset,
            Stored::Bool(flag) => Value::Bool(*flag),
            Stored::Int(int) => Value::Int(*int),
            Stored::Huge(int) => Value::of(*int),
            Stored::Real(text) => Value::Real(text.parse().map_err(|error| unreadable("f64", &error))?),
            Stored::Text(text) => Value::Text(text.as_str().into()),
            Stored::Typed { name, data } => {
                let known = self.types.iter().find(|known| known.name == *name).ok_or_else(|| {
                    refusal(format!("{} holds a {}, and no type has that name", place(), quote(name)))
                        .with_help("register it with `SaveTypes::with`")
                })?;
                let value = check_depth(data).and_then(|()| (known.read)(data));
                Value::Opaque(value.map_err(|error| unreadable(name, &error))?)
            }
        })
    }
}

/// A pass of its own, because the reader does not count the levels of enums.
fn check_depth(data: &[u8]) -> Result<(), rmp_serde::decode::Error> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(data);
    reader.set_max_depth(VALUE_DEPTH + 1);
    IgnoredAny::deserialize(&mut reader).map(drop)
}

pub(super) fn refusal(message: impl Into<String>) -> Diagnostic {
    Diagnostic::about("<save>", message)
}

impl Default for SaveTypes {
    fn default() -> Self {
        SaveTypes::new()
    }
}

impl fmt::Debug for SaveTypes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.types.iter().map(|known| &known.name)).finish()
    }
}
