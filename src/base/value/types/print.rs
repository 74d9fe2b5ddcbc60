//! A value of the game's as the literal that reads back as it.

use std::fmt::{self, Write};

use smallvec::SmallVec;

use super::Buffer;
use super::walk::{Piece, Sink, Stop, Walked};
use crate::base::value::{SEPARATORS, write_duration};

/// Stops at whatever a plain literal cannot express.
#[derive(Default)]
pub(super) struct Printer {
    pub text: Buffer,
    /// For each open list, whether it has an item yet.
    lists: SmallVec<[bool; 2]>,
}

impl Printer {
    fn start_item(&mut self) {
        let depth = self.lists.len();
        if let Some(has_item) = self.lists.last_mut()
            && std::mem::replace(has_item, true)
        {
            self.text.push(SEPARATORS[depth - 1].encode_utf8(&mut [0; 4]));
        }
    }

    fn item(&mut self, item: impl fmt::Display) -> Walked {
        self.start_item();
        write!(self.text, "{item}").map_err(|_| Stop)
    }

    /// A list's reader would split or trim other text.
    fn can_hold(&self, text: &str) -> bool {
        let is_split = text.contains(&SEPARATORS[..self.lists.len()]);
        self.lists.is_empty() || !(is_split || text.is_empty() || text.trim() != text)
    }
}

impl Sink for Printer {
    fn take(&mut self, piece: Piece<'_>) -> Walked {
        match piece {
            Piece::Bool(flag) => self.item(flag),
            Piece::Int(int) => self.item(int),
            Piece::Huge(int) => self.item(int),
            Piece::Single(real) => self.item(real),
            Piece::Real(real) => self.item(real),
            Piece::Time(time) => self.item(write_duration(time)),
            Piece::Text(text) | Piece::Variant(_, text) if self.can_hold(text) => self.item(text),
            Piece::Nothing if self.lists.is_empty() => Ok(()),
            Piece::Something | Piece::Field(_) => Ok(()),
            Piece::Open(_) if self.lists.len() < SEPARATORS.len() => {
                self.start_item();
                self.lists.push(false);
                Ok(())
            }
            Piece::Close => {
                let has_item = self.lists.pop() == Some(true);
                if has_item || self.lists.is_empty() { Ok(()) } else { Err(Stop) }
            }
            _ => Err(Stop),
        }
    }
}
