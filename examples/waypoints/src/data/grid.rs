//! Cells and the four ways between them.

use std::fmt;

/// A square of a map. `y` counts rows downwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize)]
pub struct Cell {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

impl Cell {
    /// The cell in column `x` of row `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The adjacent cell in `direction`, which may be a wall or off the map.
    pub fn step(self, direction: Direction) -> Self {
        let (dx, dy) = [(0, -1), (1, 0), (0, 1), (-1, 0)][direction as usize];
        Self::new(self.x.saturating_add(dx), self.y.saturating_add(dy))
    }

    /// The way to `other`, if it is adjacent.
    pub fn direction_to(self, other: Self) -> Option<Direction> {
        Direction::ALL.into_iter().find(|&way| self.step(way) == other)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// A compass direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Up the map.
    North,
    /// Towards higher `x`.
    East,
    /// Down the map.
    South,
    /// Towards lower `x`.
    West,
}

impl Direction {
    /// Clockwise from north.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// The direction faced after `turn`.
    pub fn turned(self, turn: Turn) -> Self {
        Self::ALL[(self as usize + turn as usize) % 4]
    }

    /// The turn that leaves a walker facing `other`.
    pub fn turn_to(self, other: Self) -> Turn {
        Turn::ALL[(4 + other as usize - self as usize) % 4]
    }
}

/// A direction relative to a heading. Saved models hold these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// Along the heading.
    Forward = 0,
    /// A quarter turn clockwise.
    Right = 1,
    /// Against the heading.
    Back = 2,
    /// A quarter turn anticlockwise.
    Left = 3,
}

impl Turn {
    /// Clockwise from forward.
    pub const ALL: [Self; 4] = [Self::Forward, Self::Right, Self::Back, Self::Left];
}
