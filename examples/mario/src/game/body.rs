//! How anything that walks, falls or jumps collides with the terrain.
//!
//! The order of every floating-point operation here is the benchmark's: runs match to the bit.

use crate::level::column::{Column, Rows};
use crate::level::{CELL, Cell, HEIGHT};

/// Half the width of everything that collides with terrain, in pixels.
pub(crate) const HALF_WIDTH: f32 = 4.0;
const LONGEST_STEP: f32 = 8.0;

/// The column or row that a pixel is in. As in the benchmark, it truncates towards zero.
#[inline]
pub(crate) fn cell_of(pixel: f32) -> i32 {
    (pixel / CELL as f32) as i32
}

/// The row that a probe at `y` meets: none above the level, and the last one below it.
#[inline]
pub(crate) fn row_at(y: f32) -> Rows {
    let row = ((y / CELL as f32) as u8).min(HEIGHT as u8 - 1);
    Rows::from(y > -CELL as f32) << row
}

/// The column that a probe at `x` meets. An unsigned cast is much cheaper than [`cell_of`].
#[inline]
fn column_at(x: f32) -> i32 {
    i32::from((x / CELL as f32) as u16)
}

fn first_pixel(cell: i32) -> f32 {
    (cell * CELL) as f32
}

/// Which part of a body asks what is in its way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Probe {
    Side,
    Head,
    Feet,
    /// The pixel under the feet, the only probe that one-way platforms stop.
    Sole,
}

impl Probe {
    /// The rows of a column that stop it.
    #[inline]
    pub(crate) fn blockers(self, column: &Column) -> Rows {
        if self == Probe::Sole { column.floors } else { column.solid }
    }
}

/// Says which of the probed rows of a column are in the way. The real level also hands out coins and
/// notes bumped blocks as it does so.
pub(crate) trait Terrain: FnMut(i32, Rows, Probe) -> Rows {}
impl<T: FnMut(i32, Rows, Probe) -> Rows> Terrain for T {}

/// What a sideways move met.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wall {
    None,
    Partial,
    /// As tall as the body: Mario can slide down it.
    Full,
}

/// A position and a velocity, in pixels and pixels a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body {
    /// The middle of the feet.
    pub x: f32,
    /// The feet. It grows downwards.
    pub y: f32,
    /// Rightward speed.
    pub vx: f32,
    /// Downward speed.
    pub vy: f32,
    /// Whether the last move ended on a floor.
    pub on_ground: bool,
}

impl Body {
    pub(crate) fn at(x: f32, y: f32) -> Body {
        Body { x, y, ..Body::default() }
    }

    /// In the middle of a cell, about to land on whatever is under it.
    pub(crate) fn landing_in(cell: Cell) -> Body {
        let [x, y] = [cell.column * CELL + CELL / 2, cell.row * CELL + CELL - 1].map(|pixel| pixel as f32);
        Body { vy: 0.5, ..Body::at(x, y) }
    }

    /// The cell that the feet are in.
    pub fn cell(&self) -> Cell {
        Cell::new(cell_of(self.x), cell_of(self.y))
    }

    /// Moves by `vx`, or up to a wall.
    #[inline(always)]
    pub(crate) fn move_sideways(&mut self, height: f32, terrain: &mut impl Terrain) -> Wall {
        let (top, feet) = (row_at(self.y - height), row_at(self.y));
        let edge = top | row_at(self.y - height / 2.0) | feet;
        let mut left = self.vx;
        while left != 0.0 {
            let step = left.clamp(-LONGEST_STEP, LONGEST_STEP);
            let column = column_at(self.x + step + HALF_WIDTH.copysign(step));
            let own = if column == column_at(self.x) { feet } else { 0 };
            let hits = terrain(column, edge & !own, Probe::Side);
            if hits != 0 {
                self.stop_at_wall();
                return if hits == edge && top != 0 { Wall::Full } else { Wall::Partial };
            }
            self.x += step;
            left -= step;
        }
        Wall::None
    }

    /// Snaps to the far side of the cell that the leading edge is in.
    pub(crate) fn stop_at_wall(&mut self) {
        self.x = if self.vx < 0.0 {
            first_pixel(cell_of(self.x - HALF_WIDTH)) + HALF_WIDTH
        } else {
            first_pixel(next_cell(self.x + HALF_WIDTH)) - HALF_WIDTH - 1.0
        };
        self.vx = 0.0;
    }

    /// Moves by `distance`, or up to a floor or ceiling, and says whether the head hit something.
    ///
    /// A landing snaps to the bottom of the cell `ankle` pixels above the feet.
    #[inline(always)]
    pub(crate) fn move_vertically(
        &mut self,
        distance: f32,
        height: f32,
        ankle: f32,
        terrain: &mut impl Terrain,
    ) -> bool {
        let (west, middle, east) =
            (column_at(self.x - HALF_WIDTH), column_at(self.x), column_at(self.x + HALF_WIDTH));
        let mut left = distance;
        while left != 0.0 {
            let step = left.clamp(-LONGEST_STEP, LONGEST_STEP);
            let (y, own) = (self.y + step, row_at(self.y));
            let mut hits = |column, row: Rows, probe| {
                terrain(column, if column == middle { row & !own } else { row }, probe) != 0
            };
            if step > 0.0 {
                let (feet, sole) = (row_at(y), row_at(y + 1.0));
                if hits(west, feet, Probe::Feet)
                    || hits(east, feet, Probe::Feet)
                    || hits(west, sole, Probe::Sole)
                    || hits(east, sole, Probe::Sole)
                {
                    self.y = first_pixel(next_cell(self.y - ankle)) - 1.0;
                    self.on_ground = true;
                    return false;
                }
            } else {
                let head = row_at(y - height);
                if hits(middle, head, Probe::Head)
                    || hits(west, head, Probe::Head)
                    || hits(east, head, Probe::Head)
                {
                    self.y = first_pixel(cell_of(self.y - height)) + height;
                    self.vy = 0.0;
                    return true;
                }
            }
            self.y = y;
            left -= step;
        }
        false
    }
}

/// Not quite `cell_of(pixel) + 1`: the sum is rounded, and truncated last.
fn next_cell(pixel: f32) -> i32 {
    (pixel / CELL as f32 + 1.0) as i32
}
