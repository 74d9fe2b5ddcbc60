//! What a blackboard key holds, and how text becomes a value.

mod duration;
mod fault;
mod literal;
mod slot;

use std::any::{Any, TypeId};
use std::borrow::Cow;
use std::sync::Arc;
use std::{fmt, mem};

pub use duration::parse_duration;
pub(crate) use duration::{read_duration, write_duration};
pub(crate) use fault::Cause;
pub(crate) use literal::{Literal, ValueError, is_duration, parse_bool, parse_literal};
pub(crate) use slot::{Access, Slot, SlotId, read};

/// Any type that can sit on a blackboard or be a leaf's state. Implemented for all that qualify.
///
/// ```
/// fn fits<T: tickwood::Storable>() {}
/// fits::<Vec<(i32, i32)>>();
/// ```
pub trait Storable: Clone + Send + Sync + 'static {}

impl<T: Clone + Send + Sync + 'static> Storable for T {}

/// A [`Storable`] whose type is known only at run time.
pub(crate) trait Erased: Any + Send + Sync {
    fn clone_box(&self) -> Opaque;
    fn type_name(&self) -> &'static str;
}

impl<T: Storable> Erased for T {
    fn clone_box(&self) -> Opaque {
        Opaque::new(self.clone())
    }

    fn type_name(&self) -> &'static str {
        std::any::type_name::<T>()
    }
}

/// A boxed value of one of the game's types.
pub(crate) struct Opaque(Box<dyn Erased>);

impl Opaque {
    pub fn new<T: Storable>(value: T) -> Opaque {
        Opaque(Box::new(value))
    }

    #[inline]
    pub fn get<T: 'static>(&self) -> Option<&T> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    #[inline]
    pub fn get_mut<T: 'static>(&mut self) -> Option<&mut T> {
        (&mut *self.0 as &mut dyn Any).downcast_mut()
    }

    /// The value as a `T`. One of another type gives way to `T`'s default.
    pub fn coerce<T: Storable + Default>(&mut self) -> &mut T {
        if self.get::<T>().is_none() {
            *self = Opaque::new(T::default());
        }
        self.get_mut().expect("the box was just given this type")
    }

    pub fn type_name(&self) -> &'static str {
        (*self.0).type_name()
    }
}

impl Clone for Opaque {
    fn clone(&self) -> Self {
        (*self.0).clone_box()
    }
}

/// Numbers are held in their widest form, so that ports of different widths and scripts agree.
#[derive(Clone, Default)]
pub(crate) enum Value {
    #[default]
    Unset,
    Bool(bool),
    Int(i64),
    /// Only above `i64::MAX`.
    Huge(u64),
    Real(f64),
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

/// A real is rounded to the nearest `f32`, or `speed := 0.1` could not feed an `In<f32>`.
#[inline(always)]
fn narrow(real: f64) -> Option<f32> {
    Some(real as f32).filter(|narrow| narrow.is_finite() || !real.is_finite())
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
        } else {
            None
        }
    }

    #[inline(always)]
    pub fn set<T: Storable>(&mut self, value: T) {
        let any: &dyn Any = &value;
        macro_rules! integers {
            ($($int:ty),*) => {$(
                if let Some(&int) = any.downcast_ref::<$int>() {
                    return match (i64::try_from(int as i128), &mut *self) {
                        (Ok(int), Value::Int(old)) => *old = int,
                        (Ok(int), _) => self.replace(Value::Int(int)),
                        (Err(_), _) => self.replace(Value::Huge(int as u64)),
                    };
                }
            )*};
        }
        with_integers!(integers);
        let real = any.downcast_ref::<f32>().map(|&real| real.into()).or(any.downcast_ref::<f64>().copied());
        match (real, any.downcast_ref::<bool>(), &mut *self) {
            (Some(real), _, Value::Real(old)) => *old = real,
            (Some(real), ..) => self.replace(Value::Real(real)),
            (_, Some(&flag), _) => *self = Value::Bool(flag),
            _ => match self.opaque_mut() {
                Some(old) => *old = value,
                None => self.replace(Value::Opaque(Opaque::new(value))),
            },
        }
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

    /// Built-ins and expressions cannot look inside one of the game's own types.
    pub fn check_comparable(&self, slot: SlotId) -> Result<(), Cause> {
        match self {
            Value::Opaque(_) if self.as_text().is_none() => {
                Err(Cause::WrongType(slot, "text, a number or a boolean"))
            }
            _ => Ok(()),
        }
    }

    pub fn is_set(&self) -> bool {
        !matches!(self, Value::Unset)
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
            _ => Value::parse_number(self.as_text()?)?.to_wide_integer(),
        }
    }

    #[inline]
    pub fn to_f64(&self) -> Option<f64> {
        match *self {
            Value::Real(real) => Some(real),
            _ => self.exact_real(|int| int as f64),
        }
    }

    fn exact_real(&self, widen: fn(i128) -> f64) -> Option<f64> {
        match (self, self.as_text()) {
            (Value::Real(real), _) => Some(*real),
            (_, Some(text)) => Value::parse_number(text)?.exact_real(widen),
            _ => self.to_wide_integer().filter(|&int| widen(int) as i128 == int).map(widen),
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
            Value::Unset | Value::Text(_) | Value::Opaque(_) => self.as_text().map(Cow::Borrowed),
            Value::Bool(flag) => Some(Cow::Borrowed(if *flag { "true" } else { "false" })),
            Value::Int(int) => Some(int.to_string().into()),
            Value::Huge(int) => Some(int.to_string().into()),
            Value::Real(real) => Some(real.to_string().into()),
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
