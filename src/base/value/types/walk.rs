//! A value of the game's, taken apart by serde into a flat run of pieces.

use std::fmt::{self, Write};
use std::time::Duration;

use serde::ser::{self, Serialize};

use super::{Buffer, Step};
use crate::base::limits::VALUE_DEPTH;

#[derive(Clone, Copy)]
pub(super) enum Piece<'a> {
    Bool(bool),
    Int(i64),
    /// Only above `i64::MAX`.
    Huge(u64),
    Single(f32),
    Real(f64),
    Time(Duration),
    Text(&'a str),
    /// A variant that has no fields, by its position and name.
    Variant(u32, &'static str),
    /// A variant whose fields follow.
    Tag(u32),
    /// `None` or `()`.
    Nothing,
    /// `Some`, whose value follows.
    Something,
    /// Starts a list, tuple or struct of so many items, if it says how many.
    Open(Option<usize>),
    Close,
    /// Names the item that follows.
    Field(&'static str),
    /// Stands for a field that the type leaves out.
    Omitted,
    OpenMap(Option<usize>),
    /// A key and its value follow.
    Entry,
    CloseMap,
}

/// Ends a walk early. It has no message, because a tick must not allocate.
#[derive(Debug, thiserror::Error)]
#[error("the walk was stopped")]
pub(super) struct Stop;

impl ser::Error for Stop {
    fn custom<T: fmt::Display>(_: T) -> Stop {
        Stop
    }
}

pub(super) type Walked = Result<(), Stop>;

pub(super) trait Sink {
    fn take(&mut self, piece: Piece<'_>) -> Walked;
}

/// Hands a sink the pieces of the part at the end of `path`. It stops if there is no such part.
pub(super) struct Walker<'a, S: ?Sized> {
    sink: &'a mut S,
    path: &'a [Step],
    depth: usize,
}

impl<'a, S: Sink + ?Sized> Walker<'a, S> {
    #[inline]
    pub fn new(sink: &'a mut S, path: &'a [Step]) -> Self {
        Walker { sink, path, depth: 0 }
    }

    /// A piece that has no parts.
    #[inline]
    fn whole(self, piece: Piece<'_>) -> Walked {
        if self.path.is_empty() { self.sink.take(piece) } else { Err(Stop) }
    }

    /// A piece that only matters inside the wanted part.
    #[inline]
    fn mark(&mut self, piece: Piece<'_>) -> Walked {
        if self.path.is_empty() { self.sink.take(piece) } else { Ok(()) }
    }

    #[inline]
    fn inside<T: Serialize + ?Sized>(&mut self, path: &'a [Step], value: &T) -> Walked {
        if self.depth >= VALUE_DEPTH {
            return Err(Stop);
        }
        value.serialize(Walker { sink: &mut *self.sink, path, depth: self.depth + 1 })
    }

    #[inline]
    fn open(mut self, piece: Piece<'_>) -> Result<Parts<'a, S>, Stop> {
        self.mark(piece)?;
        Ok(Parts { walker: self, position: 0, time: None })
    }

    fn wide(self, int: impl TryInto<i64> + TryInto<u64> + fmt::Display + Copy) -> Walked {
        match (int.try_into(), int.try_into()) {
            (Ok(int), _) => self.whole(Piece::Int(int)),
            (_, Ok(int)) => self.whole(Piece::Huge(int)),
            _ => ser::Serializer::collect_str(self, &int),
        }
    }
}

macro_rules! scalars {
    ($($method:ident($type:ty) => $piece:ident,)*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Walked {
            self.whole(Piece::$piece(value.into()))
        }
    )*};
}

impl<'a, S: Sink + ?Sized> ser::Serializer for Walker<'a, S> {
    type Ok = ();
    type Error = Stop;
    type SerializeSeq = Parts<'a, S>;
    type SerializeTuple = Parts<'a, S>;
    type SerializeTupleStruct = Parts<'a, S>;
    type SerializeTupleVariant = Parts<'a, S>;
    type SerializeMap = Parts<'a, S>;
    type SerializeStruct = Parts<'a, S>;
    type SerializeStructVariant = Parts<'a, S>;

    scalars! {
        serialize_bool(bool) => Bool, serialize_f32(f32) => Single, serialize_f64(f64) => Real,
        serialize_i8(i8) => Int, serialize_i16(i16) => Int, serialize_i32(i32) => Int, serialize_i64(i64) => Int,
        serialize_u8(u8) => Int, serialize_u16(u16) => Int, serialize_u32(u32) => Int, serialize_str(&str) => Text,
    }

    fn serialize_u64(self, value: u64) -> Walked {
        self.wide(value)
    }

    fn serialize_i128(self, value: i128) -> Walked {
        self.wide(value)
    }

    fn serialize_u128(self, value: u128) -> Walked {
        self.wide(value)
    }

    fn serialize_char(self, value: char) -> Walked {
        self.whole(Piece::Text(value.encode_utf8(&mut [0; 4])))
    }

    fn collect_str<T: fmt::Display + ?Sized>(self, value: &T) -> Walked {
        let mut text = Buffer::default();
        write!(text, "{value}").map_err(|_| Stop)?;
        self.whole(Piece::Text(text.as_str()))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Walked {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Walked {
        self.whole(Piece::Nothing)
    }

    fn serialize_some<T: Serialize + ?Sized>(mut self, value: &T) -> Walked {
        self.mark(Piece::Something)?;
        self.inside(self.path, value)
    }

    fn serialize_unit(self) -> Walked {
        self.whole(Piece::Nothing)
    }

    fn serialize_unit_struct(self, _: &'static str) -> Walked {
        self.whole(Piece::Nothing)
    }

    #[inline]
    fn serialize_unit_variant(self, _: &'static str, position: u32, name: &'static str) -> Walked {
        self.whole(Piece::Variant(position, name))
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(mut self, _: &'static str, value: &T) -> Walked {
        self.inside(self.path, value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        mut self,
        _: &'static str,
        position: u32,
        _: &'static str,
        value: &T,
    ) -> Walked {
        self.mark(Piece::Tag(position))?;
        self.inside(self.path, value)
    }

    fn serialize_seq(self, length: Option<usize>) -> Result<Parts<'a, S>, Stop> {
        if self.path.is_empty() { self.open(Piece::Open(length)) } else { Err(Stop) }
    }

    fn serialize_tuple(self, length: usize) -> Result<Parts<'a, S>, Stop> {
        self.open(Piece::Open(Some(length)))
    }

    fn serialize_tuple_struct(self, _: &'static str, length: usize) -> Result<Parts<'a, S>, Stop> {
        self.serialize_tuple(length)
    }

    fn serialize_tuple_variant(
        mut self,
        _: &'static str,
        position: u32,
        _: &'static str,
        length: usize,
    ) -> Result<Parts<'a, S>, Stop> {
        self.mark(Piece::Tag(position))?;
        self.serialize_tuple(length)
    }

    fn serialize_map(self, length: Option<usize>) -> Result<Parts<'a, S>, Stop> {
        if self.path.is_empty() { self.open(Piece::OpenMap(length)) } else { Err(Stop) }
    }

    fn serialize_struct(self, name: &'static str, length: usize) -> Result<Parts<'a, S>, Stop> {
        if name == "Duration" && length == 2 && self.path.is_empty() {
            return Ok(Parts { walker: self, position: 0, time: Some(Duration::ZERO) });
        }
        self.serialize_tuple(length)
    }

    fn serialize_struct_variant(
        self,
        enum_name: &'static str,
        position: u32,
        name: &'static str,
        length: usize,
    ) -> Result<Parts<'a, S>, Stop> {
        self.serialize_tuple_variant(enum_name, position, name, length)
    }
}

/// The items of a list, tuple, struct or map.
pub(super) struct Parts<'a, S: ?Sized> {
    walker: Walker<'a, S>,
    position: usize,
    /// For a `Duration`, whose two fields make one piece: their sum so far.
    time: Option<Duration>,
}

impl<S: Sink + ?Sized> Parts<'_, S> {
    /// An item that is not on the path is not walked, however large it is.
    fn item<T: Serialize + ?Sized>(&mut self, name: Option<&'static str>, value: &T) -> Walked {
        let position = self.position;
        self.position += 1;
        match self.walker.path {
            [] => self.walker.inside(&[], value),
            [step, rest @ ..] if step.leads_to(name, position) => self.walker.inside(rest, value),
            _ => Ok(()),
        }
    }

    fn field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Walked {
        if let Some(time) = &mut self.time {
            let mut count = Count(0);
            value.serialize(Walker::new(&mut count as &mut dyn Sink, &[]))?;
            let part = if name == "secs" { Duration::from_secs } else { Duration::from_nanos };
            *time = time.saturating_add(part(count.0));
            return Ok(());
        }
        self.walker.mark(Piece::Field(name))?;
        self.item(Some(name), value)
    }

    fn close(mut self) -> Walked {
        self.walker.mark(self.time.map_or(Piece::Close, Piece::Time))
    }
}

/// Takes one whole number.
struct Count(u64);

impl Sink for Count {
    fn take(&mut self, piece: Piece<'_>) -> Walked {
        self.0 = match piece {
            Piece::Int(int) => int.try_into().map_err(|_| Stop)?,
            Piece::Huge(int) => int,
            _ => return Err(Stop),
        };
        Ok(())
    }
}

macro_rules! unnamed_items {
    ($($container:ident $method:ident,)*) => {$(
        impl<S: Sink + ?Sized> ser::$container for Parts<'_, S> {
            type Ok = ();
            type Error = Stop;

            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Walked {
                self.item(None, value)
            }

            fn end(self) -> Walked {
                self.close()
            }
        }
    )*};
}

unnamed_items! {
    SerializeSeq serialize_element, SerializeTuple serialize_element,
    SerializeTupleStruct serialize_field, SerializeTupleVariant serialize_field,
}

macro_rules! named_items {
    ($($container:ident)*) => {$(
        impl<S: Sink + ?Sized> ser::$container for Parts<'_, S> {
            type Ok = ();
            type Error = Stop;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Walked {
                self.field(name, value)
            }

            fn skip_field(&mut self, _: &'static str) -> Walked {
                self.walker.mark(Piece::Omitted)
            }

            fn end(self) -> Walked {
                self.close()
            }
        }
    )*};
}

named_items!(SerializeStruct SerializeStructVariant);

impl<S: Sink + ?Sized> ser::SerializeMap for Parts<'_, S> {
    type Ok = ();
    type Error = Stop;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Walked {
        self.walker.mark(Piece::Entry)?;
        self.item(None, key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Walked {
        self.item(None, value)
    }

    fn end(mut self) -> Walked {
        self.walker.mark(Piece::CloseMap)
    }
}
