//! Ports: the fields of a leaf that designers wire to the blackboard.
//!
//! A port asks its deserializer for a struct that is named after its value's type and has one marked
//! field. The loader answers with a slot, then with a literal if there is one.

use std::any::type_name;
use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{Deserialize, DeserializeOwned, Deserializer, Error, SeqAccess, Visitor};
use serde::{Serialize, Serializer};

use crate::base::index::Id;
use crate::base::value::{
    IN_KEY_MARK, IN_MARK, IN_OUT_MARK, OUT_MARK, Slot, SlotId, Storable, Value, is_number_type,
    parse_literal, read,
};

/// The loader's first answer to a port. It travels through serde as a number.
#[derive(Clone, Copy)]
pub(crate) enum Wire {
    Literal,
    Key(SlotId),
}

impl Wire {
    const LITERAL: u32 = u32::MAX;

    #[inline]
    pub fn to_number(self) -> u32 {
        match self {
            Wire::Literal => Wire::LITERAL,
            Wire::Key(slot) => slot.index() as u32,
        }
    }

    #[inline]
    fn from_number(number: u32) -> Wire {
        if number == Wire::LITERAL { Wire::Literal } else { Wire::Key(SlotId::new(number as usize)) }
    }
}

/// [`In`], [`InKey`], [`Out`] or [`InOut`]: what [`Tick::get`](crate::Tick::get) reads. Sealed.
///
/// ```
/// use tickwood::{Port, Tick};
///
/// fn is_near(tick: &Tick, distance: &impl Port<Value = f32>) -> bool {
///     tick.get(distance).is_some_and(|distance| distance < 2.0)
/// }
/// ```
#[expect(private_bounds, reason = "seals the trait")]
pub trait Port: Reads<<Self as Port>::Value> {
    /// The type of the port's value.
    type Value: Storable;
}

/// [`Out`] or [`InOut`]: what [`Tick::set`](crate::Tick::set) writes. Sealed.
///
/// ```
/// use tickwood::{PortMut, Tick};
///
/// fn count(tick: &mut Tick, total: &impl PortMut<Value = u32>) {
///     tick.set(total, tick.get(total).unwrap_or(0) + 1);
/// }
/// ```
#[expect(private_bounds, reason = "seals the trait")]
pub trait PortMut: Port + Writes {}

pub(crate) trait Reads<T: Clone> {
    fn read<'a>(&'a self, slots: &'a [Slot]) -> Reading<'a, T>;
}

type Reading<'a, T> = Result<Cow<'a, T>, Miss>;

/// Why a port has no value.
pub(crate) enum Miss {
    Unset(SlotId),
    /// The key holds what the port cannot read.
    Unfit(SlotId),
}

#[inline(always)]
fn read_key<T: Storable>(slots: &[Slot], slot: SlotId, parse: fn(&Value) -> Option<T>) -> Reading<'_, T> {
    match slots.get(slot.index()).and_then(|slot| slot.value.get_as_stored()) {
        Some(stored) => Ok(stored),
        None => convert_key(slots, slot, parse).map(Cow::Owned),
    }
}

#[cold]
#[inline(never)]
fn convert_key<T: Storable>(slots: &[Slot], slot: SlotId, parse: fn(&Value) -> Option<T>) -> Result<T, Miss> {
    let value = read(slots, slot).map_err(|_| Miss::Unset(slot))?;
    value.convert().or_else(|| parse(value)).ok_or(Miss::Unfit(slot))
}

pub(crate) trait Writes {
    fn slot(&self) -> SlotId;
}

/// An input: a literal such as `12` or `1;2;3`, or a `{key}`.
///
/// `T` must be `Deserialize`, for the literal. Read any other type through an [`InKey`].
///
/// ```
/// use tickwood::In;
///
/// #[derive(serde::Deserialize)]
/// enum Npc {
///     Walk {
///         to: In<(f32, f32)>,
///         #[serde(default = "walking_pace")]
///         speed: In<f32>,
///     },
/// }
/// fn walking_pace() -> In<f32> { 1.5.into() }
///
/// tickwood::Tree::<Npc>::from_xml(r#"<BehaviorTree><Walk to="3;4"/></BehaviorTree>"#)?;
/// # Ok::<(), tickwood::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct In<T>(Input<T>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Input<T> {
    Key(SlotId),
    Literal(T),
}

impl<T> From<T> for In<T> {
    fn from(literal: T) -> Self {
        In(Input::Literal(literal))
    }
}

impl<T: Default> Default for In<T> {
    fn default() -> Self {
        T::default().into()
    }
}

impl<T: Storable + DeserializeOwned> Port for In<T> {
    type Value = T;
}

impl<T: Storable + DeserializeOwned> Reads<T> for In<T> {
    #[inline(always)]
    fn read<'a>(&'a self, slots: &'a [Slot]) -> Reading<'a, T> {
        match &self.0 {
            Input::Literal(value) => Ok(Cow::Borrowed(value)),
            Input::Key(slot) => read_key(slots, *slot, parse_text),
        }
    }
}

/// Scripts, `SetBlackboard` and sub-tree literals write text, whatever type is wanted of it.
#[cold]
fn parse_text<T: DeserializeOwned>(value: &Value) -> Option<T> {
    // A number that did not convert would be rounded on its way through text.
    let text = if is_number_type(type_name::<T>()) { value.as_text()?.into() } else { value.to_text()? };
    parse_literal(&text).ok()
}

impl<'de, T: Storable + Deserialize<'de>> Deserialize<'de> for In<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct(type_name::<T>(), IN_MARK, InputVisitor(PhantomData)).map(In)
    }
}

/// Writes a literal as itself and a key as a unit, for [`Palette::with_defaults`](crate::Palette::with_defaults).
impl<T: Serialize> Serialize for In<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Input::Literal(value) => value.serialize(serializer),
            Input::Key(_) => serializer.serialize_unit(),
        }
    }
}

const EXPECTING: &str = "a field of a node that tickwood is loading";

struct InputVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for InputVisitor<T> {
    type Value = Input<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(EXPECTING)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<Input<T>, A::Error> {
        // A key comes with its first value, if a sub-tree gave it one, so that this is checked too.
        match (parts.next_element()?.map(Wire::from_number), parts.next_element()?) {
            (Some(Wire::Literal), Some(value)) => Ok(Input::Literal(value)),
            (Some(Wire::Key(slot)), _) => Ok(Input::Key(slot)),
            _ => Err(A::Error::invalid_length(0, &self)),
        }
    }
}

/// Takes the loader's first answer: a slot, or a number of children.
pub(super) struct NumberVisitor;

impl<'de> Visitor<'de> for NumberVisitor {
    type Value = u32;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(EXPECTING)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<u32, A::Error> {
        parts.next_element()?.ok_or_else(|| A::Error::invalid_length(0, &self))
    }
}

macro_rules! key_port {
    ($(#[$doc:meta])* $port:ident, $mark:ident) => {
        $(#[$doc])*
        pub struct $port<T>(SlotId, PhantomData<fn() -> T>);

        impl<T> Clone for $port<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> Copy for $port<T> {}

        impl<T> fmt::Debug for $port<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}<{}>", stringify!($port), type_name::<T>())
            }
        }

        impl<T: Storable> Port for $port<T> {
            type Value = T;
        }

        impl<T> PartialEq for $port<T> {
            fn eq(&self, other: &Self) -> bool {
                self.0 == other.0
            }
        }

        impl<T> Eq for $port<T> {}

        impl<T: Storable> Reads<T> for $port<T> {
            #[inline(always)]
            fn read<'a>(&'a self, slots: &'a [Slot]) -> Reading<'a, T> {
                read_key(slots, self.0, |_| None)
            }
        }

        /// Writes a unit, so that a leaf can derive `Serialize`.
        impl<T> Serialize for $port<T> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_unit()
            }
        }

        impl<'de, T: Storable> Deserialize<'de> for $port<T> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let slot = deserializer.deserialize_struct(type_name::<T>(), $mark, NumberVisitor)?;
                Ok($port(SlotId::new(slot as usize), PhantomData))
            }
        }
    };
}

key_port! {
    /// An input that must be a `{key}`, for a type that has no literal. `T` need not be `Deserialize`.
    ///
    /// ```
    /// #[derive(Clone)]
    /// struct Entity(u64);
    ///
    /// #[derive(serde::Deserialize)]
    /// enum Npc { Chase { target: tickwood::InKey<Entity> } }
    ///
    /// assert!(tickwood::Tree::<Npc>::from_xml(r#"<BehaviorTree><Chase target="{enemy}"/></BehaviorTree>"#).is_ok());
    /// assert!(tickwood::Tree::<Npc>::from_xml(r#"<BehaviorTree><Chase target="7"/></BehaviorTree>"#).is_err());
    /// ```
    InKey, IN_KEY_MARK
}

key_port! {
    /// An output: a `{key}` that the leaf writes, and may read back. `T` need not be `Deserialize`.
    ///
    /// ```
    /// #[derive(Clone)]
    /// struct Entity(u64);
    ///
    /// #[derive(serde::Deserialize)]
    /// enum Npc { Look { found: tickwood::Out<Entity> } }
    ///
    /// tickwood::Tree::<Npc>::from_xml(r#"<BehaviorTree><Look found="{enemy}"/></BehaviorTree>"#)?;
    /// # Ok::<(), tickwood::Error>(())
    /// ```
    Out, OUT_MARK
}

key_port! {
    /// A `{key}` that the leaf reads and may change. `T` need not be `Deserialize`.
    ///
    /// [`Tick`](crate::Tick) has an example.
    InOut, IN_OUT_MARK
}

macro_rules! writable {
    ($($port:ident)*) => {$(
        impl<T: Storable> PortMut for $port<T> {}

        impl<T> Writes for $port<T> {
            #[inline]
            fn slot(&self) -> SlotId {
                self.0
            }
        }
    )*};
}

writable!(Out InOut);
