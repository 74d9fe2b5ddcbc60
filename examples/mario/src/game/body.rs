//! How anything that walks, falls or jumps collides with the terrain.
//!
//! The order of every floating-point operation here is the benchmark's: runs match to the bit.

use crate::level::{CELL, Cell, Tile};

/// Half the width of everything that collides with terrain, in pixels.
pub(crate) const HALF_WIDTH: f32 = 4.0;
const LONGEST_STEP: f32 = 8.0;

/// The column or row that a pixel is in. As in the benchmark, it truncates towards zero.
pub(crate) fn cell_of(pixel: f32) -> i32 {
    (pixel / CELL as f32) as i32
}

fn first_pixel(cell: i32) -> f32 {
    (cell * CELL) as f32
}

/// Which part of a body asks whether a cell is in its way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Probe {
    Side,
    Head,
    Feet,
    /// The pixel under the feet, the only probe that one-way platforms stop.
    Sole,
}

impl Probe {
    pub(crate) fn is_stopped_by(self, tile: Tile) -> bool {
        if self == Probe::Sole {
            tile.is_floor()
        } else {
            tile.is_solid()
        }
    }
}

/// Answers probes. The real level also hands out coins and notes bumped blocks as it does so.
pub(crate) trait Terrain: FnMut(Cell, Probe) -> bool {}
impl<T: FnMut(Cell, Probe) -> bool> Terrain for T {}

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
        Body {
            x,
            y,
            ..Body::default()
        }
    }

    /// The cell that the feet are in.
    pub fn cell(&self) -> Cell {
        Cell::new(cell_of(self.x), cell_of(self.y))
    }

    /// Moves by `vx`, or up to a wall.
    #[inline]
    pub(crate) fn move_sideways(&mut self, height: f32, terrain: &mut impl Terrain) -> Wall {
        let mut left = self.vx;
        while left != 0.0 {
            let step = left.clamp(-LONGEST_STEP, LONGEST_STEP);
            let own = self.cell();
            let column = cell_of(self.x + step + HALF_WIDTH.copysign(step));
            let hits = [self.y - height, self.y - height / 2.0, self.y].map(|y| {
                let cell = Cell::new(column, cell_of(y));
                cell != own && terrain(cell, Probe::Side)
            });
            if hits.contains(&true) {
                self.stop_at_wall();
                return if hits == [true; 3] {
                    Wall::Full
                } else {
                    Wall::Partial
                };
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
    #[inline]
    pub(crate) fn move_vertically(
        &mut self,
        distance: f32,
        height: f32,
        ankle: f32,
        terrain: &mut impl Terrain,
    ) -> bool {
        let (middle, sides) = (
            cell_of(self.x),
            [self.x - HALF_WIDTH, self.x + HALF_WIDTH].map(cell_of),
        );
        let mut left = distance;
        while left != 0.0 {
            let step = left.clamp(-LONGEST_STEP, LONGEST_STEP);
            let own = Cell::new(middle, cell_of(self.y));
            let mut hits = |columns: &[i32], y: f32, probe| {
                let mut cells = columns.iter().map(|&column| Cell::new(column, cell_of(y)));
                cells.any(|cell| cell != own && terrain(cell, probe))
            };
            let y = self.y + step;
            if step > 0.0 && (hits(&sides, y, Probe::Feet) || hits(&sides, y + 1.0, Probe::Sole)) {
                self.y = first_pixel(next_cell(self.y - ankle)) - 1.0;
                self.on_ground = true;
                return false;
            }
            if step < 0.0 && hits(&[middle, sides[0], sides[1]], y - height, Probe::Head) {
                self.y = first_pixel(cell_of(self.y - height)) + height;
                self.vy = 0.0;
                return true;
            }
            self.y = y;
            left -= step;
        }
        false
    }
}

/// Not quite `cell_of(pixel) + 1`: the sum is rounded, and truncated last.
pub(crate) fn next_cell(pixel: f32) -> i32 {
    (pixel / CELL as f32 + 1.0) as i32
}
