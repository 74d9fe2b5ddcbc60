//! The controller.

use std::fmt::{self, Write};
use std::ops::BitOr;
use std::str::FromStr;

/// The buttons held during one frame. Combine them with `|`.
///
/// As text they are letters from `LRDJS`, or `-` for none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Buttons(u8);

const LETTERS: &str = "LRDJS";

impl Buttons {
    /// No button.
    pub const NONE: Buttons = Buttons(0);
    /// Left.
    pub const LEFT: Buttons = Buttons(1);
    /// Right.
    pub const RIGHT: Buttons = Buttons(2);
    /// Duck.
    pub const DOWN: Buttons = Buttons(4);
    /// Jump; holding it jumps higher.
    pub const JUMP: Buttons = Buttons(8);
    /// Run, carry a shell and, when newly pressed, throw a fireball.
    pub const SPEED: Buttons = Buttons(16);

    /// Whether all of `buttons` are held.
    pub fn holds(self, buttons: Buttons) -> bool {
        self.0 & buttons.0 == buttons.0
    }

    /// These buttons if `condition` holds, otherwise none.
    pub fn when(self, condition: bool) -> Buttons {
        if condition { self } else { Buttons::NONE }
    }
}

impl BitOr for Buttons {
    type Output = Buttons;

    fn bitor(self, other: Buttons) -> Buttons {
        Buttons(self.0 | other.0)
    }
}

impl fmt::Display for Buttons {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Buttons::NONE {
            return f.write_char('-');
        }
        let mut held = LETTERS.char_indices().filter(|(bit, _)| self.0 >> bit & 1 == 1);
        held.try_for_each(|(_, letter)| f.write_char(letter))
    }
}

/// A letter that names no button.
#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a button: use L, R, D, J and S, or - for none")]
pub struct UnknownButton(char);

impl FromStr for Buttons {
    type Err = UnknownButton;

    fn from_str(text: &str) -> Result<Buttons, UnknownButton> {
        let mut letters = text.chars().filter(|&letter| letter != '-' && !letter.is_whitespace());
        letters.try_fold(Buttons::NONE, |held, letter| {
            let bit = LETTERS.find(letter.to_ascii_uppercase()).ok_or(UnknownButton(letter))?;
            Ok(held | Buttons(1 << bit))
        })
    }
}

/// Left or right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Towards column 0.
    Left = -1,
    /// Towards the exit.
    Right = 1,
}

impl Side {
    /// The side that an offset points to; right for zero.
    pub fn of(offset: f32) -> Side {
        if offset < 0.0 { Side::Left } else { Side::Right }
    }

    /// The other side.
    pub fn opposite(self) -> Side {
        match self {
            Side::Left => Side::Right,
            Side::Right => Side::Left,
        }
    }

    /// −1 or 1, for columns.
    pub fn step(self) -> i32 {
        self as i32
    }

    /// −1 or 1, for pixels.
    pub fn sign(self) -> f32 {
        self.step() as f32
    }

    /// The button that moves Mario this way.
    pub fn button(self) -> Buttons {
        match self {
            Side::Left => Buttons::LEFT,
            Side::Right => Buttons::RIGHT,
        }
    }
}
