//! What a blackboard key holds, and how text becomes a value.

mod duration;
mod error;
mod fault;
mod literal;
mod marks;
mod opaque;
pub(crate) mod schema;
mod single;
mod slot;
mod types;

use std::any::{Any, TypeId};
use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, mem};

pub use duration::parse_duration;
pub(crate) use duration::{read_duration, write_duration};
pub(crate) use error::ValueError;
pub(crate) use fault::Cause;
pub(crate) use literal::{Literal, SEPARATORS, discriminant, is_duration, parse_bool, parse_literal};
pub(crate) use marks::{CHILDREN_MARK, IN_KEY_MARK, IN_MARK, IN_OUT_MARK, OUT_MARK, is_mark, port_access};
pub(crate) use opaque::Opaque;
use single::narrow;
pub(crate) use single::{rounds_to, widen};
pub(crate) use slot::{Access, Slot, SlotId, SlotSet, read};
pub(crate) use types::{AXES, Buffer, Code, Content, Form, Part, SerdeCode, Step, Type};
pub use types::{SaveTypes, Types};

/// Any type that can sit on a blackboard or be a leaf's state. Implemented for all that qualify.
///
/// ```
/// fn fits<T: tickwood::Storable>() {}
/// fits::<Vec<(i32, i32)>>();
/// ```
pub trait Storable: Clone + Send + Sync + 'static {}

impl<T: Clone + Send + Sync + 'static> Storable for T {}

/// Numbers are held in their widest form, so that ports of different widths and scripts agree.
#[derive(Clone, Default)]
pub(crate) enum Value {
    #[default]
    Unset,
    /// Unset too, but with the box of its last value, so that the next need not allocate.
    Cleared(Opaque),
    Bool(bool),
    Int(i64),
    /// Only above `i64::MAX`.
    Huge(u64),
    Real(f64),
    /// An `f32` that the game wrote. Scripts take it for the decimal that it prints as.
    Single(f32),
    /// Text from a file or a script. A `String` that the game wrote is `Opaque`.
    Text(Arc<str>),
    Opaque(Opaque),
}

/// Runs a macro with the integer types that are held inline.
macro_rules! with_integers {
    ($apply:ident) => {
        $apply!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize)
    };
}

#[inline(always)]
fn is<T: 'static, U: 'static>() -> bool {
    TypeId::of::<T>() == TypeId::of::<U>()
}

/// Renames a type that is known to be `T`. It compiles to nothing.
#[inline(always)]
fn recast<U: 'static, T: 'static>(mut value: Option<U>) -> Option<T> {
    (&mut value as &mut dyn Any).downcast_mut::<Option<T>>().and_then(Option::take)
}

/// Whether a `T` sits in the value itself, and never in a box.
#[inline(always)]
fn is_inline<T: 'static>() -> bool {
    macro_rules! any {
        ($($int:ty),*) => { $(is::<T, $int>() ||)* is::<T, f32>() || is::<T, f64>() || is::<T, bool>() };
    }
    with_integers!(any)
}

impl Value {
    pub fn of<T: Storable>(value: T) -> Value {
        let mut stored = Value::Unset;
        stored.set_from_game(value);
        stored
    }

    pub fn parse_number(text: &str) -> Option<Value> {
        let text = text.trim();
        let real = || text.parse().ok().filter(|real: &f64| real.is_finite()).map(Value::Real);
        text.parse().ok().map(Value::Int).or_else(|| text.parse().ok().map(Value::Huge)).or_else(real)
    }

    #[inline]
    pub fn get<T: Storable>(&self) -> Option<Cow<'_, T>> {
        self.get_as_stored().or_else(|| self.convert().map(Cow::Owned))
    }

    /// The value, if it is held as a `T` would be. This much is inlined into the game's leaves.
    #[inline(always)]
    pub fn get_as_stored<T: Storable>(&self) -> Option<Cow<'_, T>> {
        macro_rules! integers {
            ($($int:ty),*) => {$(
                if let (true, Value::Int(int)) = (is::<T, $int>(), self) {
                    return recast(<$int>::try_from(*int).ok()).map(Cow::Owned);
                }
            )*};
        }
        with_integers!(integers);
        match self {
            Value::Single(single) if is::<T, f32>() => recast(Some(*single)).map(Cow::Owned),
            Value::Single(single) if is::<T, f64>() => recast(Some(f64::from(*single))).map(Cow::Owned),
            Value::Real(real) if is::<T, f32>() => recast(narrow(*real)).map(Cow::Owned),
            Value::Real(real) if is::<T, f64>() => recast(Some(*real)).map(Cow::Owned),
            Value::Bool(flag) if is::<T, bool>() => recast(Some(*flag)).map(Cow::Owned),
            Value::Opaque(opaque) if !is_inline::<T>() => opaque.get().map(Cow::Borrowed),
            _ => None,
        }
    }

    /// A number, a boolean or text as another of these, where nothing is lost.
    #[cold]
    #[inline(never)]
    pub fn convert<T: Storable>(&self) -> Option<T> {
        macro_rules! integers {
            ($($int:ty),*) => {$(
                if is::<T, $int>() {
                    return recast(self.to_integer::<$int>());
                }
            )*};
        }
        with_integers!(integers);
        if is::<T, f32>() {
            recast(self.exact_real(|int| (int as f32).into()).and_then(narrow))
        } else if is::<T, f64>() {
            recast(self.to_f64())
        } else if is::<T, bool>() {
            recast(self.to_bool())
        } else if is::<T, String>() {
            recast(self.to_text().map(Cow::into_owned))
        } else if is::<T, Duration>() {
            recast(self.to_duration())
        } else {
            None
        }
    }

    #[inline(always)]
    pub fn set<T: Storable>(&mut self, value: T) {
        if !self.set_inline(&value) {
            match self.opaque_mut() {
                Some(old) => *old = value,
                None => self.set_boxed(value),
            }
        }
    }

    /// `false` for a type that needs a box. An optimised build keeps only the one arm that fits,
    /// and a debug build has one copy for all types.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn set_inline(&mut self, any: &dyn Any) -> bool {
        macro_rules! integers {
            ($($int:ty),*) => {$(
                if let Some(&int) = any.downcast_ref::<$int>() {
                    match (i64::try_from(int as i128), &mut *self) {
                        (Ok(int), Value::Int(old)) => *old = int,
                        (Ok(int), _) => self.replace(Value::Int(int)),
                        (Err(_), _) => self.replace(Value::Huge(int as u64)),
                    }
                    return true;
                }
            )*};
        }
        with_integers!(integers);
        match (any.downcast_ref::<f32>(), any.downcast_ref::<f64>(), any.downcast_ref::<bool>(), &mut *self) {
            (Some(&single), .., Value::Single(old)) => *old = single,
            (Some(&single), ..) => self.replace(Value::Single(single)),
            (_, Some(&real), _, Value::Real(old)) => *old = real,
            (_, Some(&real), ..) => self.replace(Value::Real(real)),
            (.., Some(&flag), Value::Bool(old)) => *old = flag,
            (.., Some(&flag), _) => self.replace(Value::Bool(flag)),
            _ => return false,
        }
        true
    }

    #[cold]
    fn set_boxed<T: Storable>(&mut self, value: T) {
        let mut spare = self.take_box();
        match spare.as_mut().and_then(Opaque::get_mut) {
            Some(old) => *old = value,
            None => spare = Some(Opaque::new(value)),
        }
        *self = spare.map_or(Value::Unset, Value::Opaque);
    }

    fn take_box(&mut self) -> Option<Opaque> {
        match mem::take(self) {
            Value::Opaque(held) | Value::Cleared(held) => Some(held),
            _ => None,
        }
    }

    /// Becomes a copy of another value, in the box that it has if that fits.
    #[inline(always)]
    pub fn copy_from(&mut self, source: &Value) {
        match (&mut *self, source) {
            (Value::Int(old), Value::Int(new)) => *old = *new,
            (Value::Real(old), Value::Real(new)) => *old = *new,
            (Value::Bool(old), Value::Bool(new)) => *old = *new,
            _ => self.copy_other(source),
        }
    }

    #[inline(never)]
    fn copy_other(&mut self, source: &Value) {
        match (&mut *self, source) {
            (Value::Text(old), Value::Text(new)) if Arc::ptr_eq(old, new) => {}
            (Value::Opaque(old), Value::Opaque(new)) => old.clone_from(new),
            (Value::Cleared(old), Value::Opaque(new)) => {
                old.clone_from(new);
                *self = self.take_box().map_or(Value::Unset, Value::Opaque);
            }
            _ => *self = source.clone(),
        }
    }

    /// Makes it unset. A value that owns anything is dropped at once, and any other leaves its box.
    pub fn clear(&mut self) {
        *self = self.take_box().filter(|held| !held.owns_memory()).map_or(Value::Unset, Value::Cleared);
    }

    /// As [`Value::set`], for a value that may be a string literal.
    #[inline]
    pub fn set_from_game<T: Storable>(&mut self, value: T) {
        match (&value as &dyn Any).downcast_ref::<&str>() {
            Some(&text) => self.replace(Value::Text(text.into())),
            None => self.set(value),
        }
    }

    #[cold]
    fn replace(&mut self, value: Value) {
        drop(mem::replace(self, value));
    }

    #[inline]
    pub fn opaque_mut<T: 'static>(&mut self) -> Option<&mut T> {
        match self {
            Value::Opaque(opaque) => opaque.get_mut(),
            _ => None,
        }
    }

    #[inline]
    pub fn is_set(&self) -> bool {
        !matches!(self, Value::Unset | Value::Cleared(_))
    }

    #[inline]
    pub fn to_integer<T: TryFrom<i64> + TryFrom<i128>>(&self) -> Option<T> {
        match *self {
            Value::Int(int) => int.try_into().ok(),
            _ => self.to_wide_integer()?.try_into().ok(),
        }
    }

    fn to_wide_integer(&self) -> Option<i128> {
        match *self {
            Value::Bool(flag) => Some(flag.into()),
            Value::Int(int) => Some(int.into()),
            Value::Huge(int) => Some(int.into()),
            Value::Real(real) => (real.fract() == 0.0).then_some(real as i128),
            Value::Single(single) => (single.fract() == 0.0).then_some(single as i128),
            _ => Value::parse_number(self.as_text()?)?.to_wide_integer(),
        }
    }

    #[inline]
    pub fn to_f64(&self) -> Option<f64> {
        match *self {
            Value::Real(real) => Some(real),
            Value::Single(single) => Some(widen(single)),
            _ => self.exact_real(|int| int as f64),
        }
    }

    /// A plain number counts seconds, as it does for a timer.
    pub fn to_duration(&self) -> Option<Duration> {
        match (self, self.to_f64()) {
            (_, Some(seconds)) => Duration::try_from_secs_f64(seconds).ok(),
            (Value::Opaque(held), _) if self.as_text().is_none() => held.get().copied(),
            _ => read_duration(self.as_text()?).ok(),
        }
    }

    fn exact_real(&self, to_real: fn(i128) -> f64) -> Option<f64> {
        match (self, self.as_text()) {
            (Value::Real(real), _) => Some(*real),
            (Value::Single(single), _) => Some((*single).into()),
            (_, Some(text)) => Value::parse_number(text)?.exact_real(to_real),
            _ => self.to_wide_integer().filter(|&int| to_real(int) as i128 == int).map(to_real),
        }
    }

    #[inline]
    pub fn to_bool(&self) -> Option<bool> {
        match (self, self.as_text()) {
            (Value::Bool(flag), _) => Some(*flag),
            (_, Some(text)) => parse_bool(text),
            _ => self.to_wide_integer().filter(|int| matches!(int, 0 | 1)).map(|int| int == 1),
        }
    }

    /// The text, if the value is text.
    #[inline]
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Value::Text(text) => Some(text),
            Value::Opaque(opaque) => opaque.get::<String>().map(String::as_str),
            _ => None,
        }
    }

    /// Text, numbers and booleans as text.
    pub fn to_text(&self) -> Option<Cow<'_, str>> {
        match self {
            Value::Unset | Value::Cleared(_) | Value::Text(_) | Value::Opaque(_) => {
                self.as_text().map(Cow::Borrowed)
            }
            Value::Bool(flag) => Some(Cow::Borrowed(if *flag { "true" } else { "false" })),
            Value::Int(int) => Some(int.to_string().into()),
            Value::Huge(int) => Some(int.to_string().into()),
            Value::Real(real) => Some(real.to_string().into()),
            Value::Single(single) => Some(single.to_string().into()),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.to_text(), self) {
            (Some(text), _) => f.write_str(&text),
            (None, Value::Opaque(opaque)) => match opaque.get() {
                Some(&duration) => f.write_str(&write_duration(duration)),
                None => write!(f, "<{}>", crate::base::error::short_type_name(opaque.type_name())),
            },
            (None, _) => f.write_str("<unset>"),
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.as_text() {
            Some(text) => fmt::Debug::fmt(text, f),
            None => fmt::Display::fmt(self, f),
        }
    }
}

/// Whether a `type_name` is one of the number types, which convert into each other.
pub(crate) fn is_number_type(name: &str) -> bool {
    macro_rules! names {
        ($($int:ty),*) => { [$(stringify!($int),)* "f32", "f64"] };
    }
    with_integers!(names).contains(&name)
}
