//! Reading one field of a value of the game's, without copying the rest.

use super::code::SerdeCode;
use super::equal::have_same_pieces;
use super::print::{Buffer, Printer};
use super::walk::{Piece, Sink, Stop, Walked};
use crate::base::value::{Opaque, Value};

/// What vector libraries call the items that they serialize without names.
pub(crate) const AXES: [&str; 4] = ["x", "y", "z", "w"];

/// One `.name` after a key.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub name: Box<str>,
    /// The item of a tuple that it stands for.
    pub position: Option<usize>,
}

impl Step {
    pub fn new(name: &str) -> Step {
        let position = name.parse().ok().or_else(|| AXES.iter().position(|axis| *axis == name));
        Step { name: name.into(), position }
    }

    #[inline]
    pub(super) fn leads_to(&self, name: Option<&str>, position: usize) -> bool {
        name.map_or(self.position == Some(position), |name| *name == *self.name)
    }
}

/// A field of a value, or with an empty path all of it.
#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    pub code: &'static SerdeCode,
    pub whole: &'a Opaque,
    pub path: &'a [Step],
}

/// What a part turned out to be.
pub(crate) enum Content {
    /// The value has no such field, or it is `None`.
    Absent,
    /// A number or a boolean. A time is its seconds.
    Plain(Value),
    /// Text, or a variant that has no fields.
    Text,
    /// A list, tuple, struct or map with so many items, if it says how many.
    Items(Option<usize>),
    /// A variant with fields.
    Other,
}

impl Sink for Content {
    fn take(&mut self, piece: Piece<'_>) -> Walked {
        *self = match piece {
            Piece::Something => return Ok(()),
            Piece::Nothing => Content::Absent,
            Piece::Bool(flag) => Content::Plain(Value::Bool(flag)),
            Piece::Int(int) => Content::Plain(Value::Int(int)),
            Piece::Huge(int) => Content::Plain(Value::Huge(int)),
            Piece::Single(real) => Content::Plain(Value::Single(real)),
            Piece::Real(real) => Content::Plain(Value::Real(real)),
            Piece::Time(time) => Content::Plain(Value::Real(time.as_secs_f64())),
            Piece::Text(_) | Piece::Variant(..) => Content::Text,
            Piece::Open(length) | Piece::OpenMap(length) => Content::Items(length),
            _ => Content::Other,
        };
        Err(Stop)
    }
}

impl Part<'_> {
    fn walk(&self, sink: &mut (dyn Sink + 'static)) -> Walked {
        (self.code.walk)(self.whole, self.path, sink)
    }

    #[inline]
    pub fn content(&self) -> Content {
        let mut content = Content::Absent;
        // It stops the walk at the first piece.
        _ = self.walk(&mut content);
        content
    }

    /// Its plain literal, if it has one.
    pub fn literal(&self) -> Option<Buffer> {
        let mut printer = Printer::default();
        self.walk(&mut printer).ok().map(|()| printer.text)
    }

    pub fn equals(&self, other: &Part<'_>) -> Option<bool> {
        have_same_pieces(&|sink| self.walk(sink), &|sink| other.walk(sink))
    }
}
