//! Reading one field of a value of the game's, without copying the rest.

use super::equal::have_same_pieces;
use super::print::Printer;
use super::walk::{Piece, Sink, Stop, Walked};
use super::{Buffer, SerdeCode, Step};
use crate::base::value::{Opaque, Value};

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

/// Adds up the bytes of pieces.
struct Scales(usize);

/// What any piece counts for.
pub(super) const PIECE_BYTES: usize = 16;

impl Sink for Scales {
    fn take(&mut self, piece: Piece<'_>) -> Walked {
        self.0 = self.0.saturating_add(match piece {
            Piece::Text(text) => PIECE_BYTES + text.len(),
            Piece::Field(_) | Piece::Close | Piece::CloseMap => 0,
            _ => PIECE_BYTES,
        });
        Ok(())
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

    /// Its name, if it is a variant without fields.
    pub fn variant(&self) -> Option<&'static str> {
        struct Name(Option<&'static str>);

        impl Sink for Name {
            fn take(&mut self, piece: Piece<'_>) -> Walked {
                if let Piece::Variant(_, name) = piece {
                    self.0 = Some(name);
                }
                Err(Stop)
            }
        }

        let mut name = Name(None);
        _ = self.walk(&mut name);
        name.0
    }

    pub fn is_literal(&self, text: &str) -> bool {
        self.literal().is_some_and(|own| own.as_str() == text)
    }

    /// About how many bytes it has.
    pub fn bytes(&self) -> usize {
        let mut scales = Scales(0);
        // What was weighed before a refusal still counts.
        _ = self.walk(&mut scales);
        scales.0
    }

    pub fn equals(&self, other: &Part<'_>) -> Option<bool> {
        have_same_pieces(&|sink| self.walk(sink), &|sink| other.walk(sink))
    }
}
