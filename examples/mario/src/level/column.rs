//! A column as bit masks, which collisions and the navigation graph test a few rows at a time.

use super::{HEIGHT, Tile};

/// A set of rows: bit `n` is row `n`.
pub(crate) type Rows = u32;

/// The rows from `top` to `bottom`, as far as they are in the level.
#[inline]
pub(crate) fn rows(top: i32, bottom: i32) -> Rows {
    let above = |row: i32| (1 << row.clamp(0, HEIGHT)) - 1;
    above(bottom + 1) & !above(top)
}

/// One row, or none if it is outside the level.
#[inline]
pub(crate) fn only(row: i32) -> Rows {
    if (0..HEIGHT).contains(&row) { 1 << row } else { 0 }
}

/// The members of a set of rows, from the top.
#[inline]
pub(crate) fn each_row(mut rows: Rows) -> impl Iterator<Item = i32> {
    std::iter::from_fn(move || {
        let row = (rows != 0).then(|| rows.trailing_zeros() as i32)?;
        rows &= rows - 1;
        Some(row)
    })
}

/// Makes `set` agree with `source` in the rows `within`.
#[inline]
pub(crate) fn copy_rows(set: &mut Rows, source: Rows, within: Rows) {
    *set = *set & !within | source & within;
}

/// Where one column has each sort of tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Column {
    pub solid: Rows,
    /// Solid cells and one-way platforms.
    pub floors: Rows,
    pub bricks: Rows,
    pub questions: Rows,
    pub coins: Rows,
    /// Tubes, cannons and their pedestals, which look alike at zoom 1.
    pub pots: Rows,
    /// What a reactive agent takes for an obstacle: all that shows at zoom 1, coins too.
    pub visible: Rows,
}

impl Column {
    pub const EMPTY: Column =
        Column { solid: 0, floors: 0, bricks: 0, questions: 0, coins: 0, pots: 0, visible: 0 };

    /// A column made of one tile.
    pub fn of(tile: Tile) -> Column {
        let all = |is_member: bool| if is_member { Rows::MAX } else { 0 };
        Column {
            solid: all(tile.is_solid()),
            floors: all(tile.is_floor()),
            bricks: all(tile.is_brick()),
            questions: all(tile.is_question()),
            coins: all(tile == Tile::Coin),
            pots: all(matches!(
                tile,
                Tile::TubeTopLeft
                    | Tile::TubeTopRight
                    | Tile::TubeLeft
                    | Tile::TubeRight
                    | Tile::Cannon
                    | Tile::Pedestal
            )),
            visible: all(!matches!(tile, Tile::Empty | Tile::Fill | Tile::Hill)),
        }
    }

    /// Takes the rows `within` from another column.
    #[inline]
    pub fn copy_from(&mut self, other: &Column, within: Rows) {
        copy_rows(&mut self.solid, other.solid, within);
        copy_rows(&mut self.floors, other.floors, within);
        copy_rows(&mut self.bricks, other.bricks, within);
        copy_rows(&mut self.questions, other.questions, within);
        copy_rows(&mut self.coins, other.coins, within);
        copy_rows(&mut self.pots, other.pots, within);
        copy_rows(&mut self.visible, other.visible, within);
    }

    /// The first solid cell within `reach` rows above `row`, if there is one.
    pub fn block_above(&self, row: i32, reach: i32) -> Rows {
        (self.solid & rows(row - reach, row - 1)).checked_ilog2().map_or(0, |lowest| 1 << lowest)
    }

    pub fn platforms(&self) -> Rows {
        self.floors & !self.solid
    }
}
