//! What an agent sees: two grids centred on Mario's feet. Nothing is computed until asked for.

use super::{Game, Sprite};
use crate::level::{Cell, Tile};

/// How many cells Mario sees in each direction.
pub const SIGHT: i32 = 11;
const SIDE: usize = 2 * SIGHT as usize + 1;

/// An observation, by row and then column, with Mario's feet at `[11][11]`.
pub type Grid = [[i8; SIDE]; SIDE];

/// How much detail an observation keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zoom {
    /// Zoom 0: a number for each tile and each kind of sprite.
    Exact,
    /// Zoom 1: things that act alike share a number.
    Grouped,
    /// Zoom 2: obstacles and enemies are 1.
    Coarse,
}

impl Zoom {
    /// The benchmark's number for a tile.
    ///
    /// At zoom 0 the benchmark numbers each picture of ground or hill. A level file does not say
    /// which picture a cell has, so one number stands for them all.
    pub fn of_tile(self, tile: Tile) -> i8 {
        let by_zoom = match tile {
            Tile::Empty => [0, 0, 0],
            Tile::Ground => [-127, -10, 1],
            Tile::Corner => [-125, -10, 1],
            Tile::Fill => [-111, 0, 1],
            Tile::Platform => [-123, -11, 1],
            Tile::Hill => [-107, 0, 0],
            Tile::Stair => [9, -10, 1],
            Tile::Used => [4, -10, 1],
            Tile::Brick | Tile::CoinBrick | Tile::ItemBrick => [16, 16, 1],
            Tile::CoinQuestion | Tile::ItemQuestion => [21, 21, 1],
            Tile::Coin => [34, 34, 0],
            Tile::TubeTopLeft => [10, 20, 1],
            Tile::TubeTopRight => [11, 20, 1],
            Tile::TubeLeft => [26, 20, 1],
            Tile::TubeRight => [27, 20, 1],
            Tile::Cannon => [14, 20, 1],
            Tile::Pedestal => [46, 20, 1],
        };
        by_zoom[self as usize]
    }

    /// The benchmark's number for a sprite.
    pub fn of_sprite(self, sprite: &Sprite) -> i8 {
        match self {
            Zoom::Grouped if sprite.kind.is_stompable() => 2,
            Zoom::Grouped if sprite.kind.is_enemy() => 9,
            Zoom::Coarse => sprite.kind.is_enemy().into(),
            _ => sprite.code(),
        }
    }
}

impl Game {
    /// The terrain around Mario.
    pub fn scene(&self, zoom: Zoom) -> Grid {
        self.grid(|Cell { column, row }| match self.level.tile(column, row) {
            // The top of a pedestal has a picture of its own.
            Tile::Pedestal if zoom == Zoom::Exact && self.level.tile(column, row - 1) == Tile::Cannon => 30,
            tile => zoom.of_tile(tile),
        })
    }

    /// The sprites around Mario, corpses included.
    pub fn enemies(&self, zoom: Zoom) -> Grid {
        self.grid(|cell| self.sprite_seen_at(cell).map_or(0, |sprite| zoom.of_sprite(sprite)))
    }

    /// The sprite that shows in a cell: the oldest of those there.
    pub fn sprite_seen_at(&self, cell: Cell) -> Option<&Sprite> {
        let inside = cell.column >= 0 && cell.row >= 0;
        self.sprites.iter().rev().find(|sprite| inside && sprite.seen_at == cell)
    }

    /// The sprites within the observation grid.
    pub fn sprites_in_sight(&self) -> impl Iterator<Item = &Sprite> {
        let feet = self.mario.body.cell();
        self.sprites.iter().filter(move |Sprite { seen_at, .. }| {
            (seen_at.column - feet.column).abs() <= SIGHT && (seen_at.row - feet.row).abs() <= SIGHT
        })
    }

    fn grid(&self, observe: impl Fn(Cell) -> i8) -> Grid {
        let feet = self.mario.body.cell();
        std::array::from_fn(|row| {
            std::array::from_fn(|column| {
                observe(Cell::new(feet.column + column as i32 - SIGHT, feet.row + row as i32 - SIGHT))
            })
        })
    }
}
