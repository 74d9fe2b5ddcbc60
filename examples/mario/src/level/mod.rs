//! Levels: a grid of tiles, the enemies placed on it, and an exit.

pub(crate) mod column;
mod text;
mod tile;

use column::{Column, Rows, copy_rows, only};
pub use text::LevelError;
pub use tile::{Enemy, Spawn, Tile};

/// Rows in every level.
pub const HEIGHT: i32 = 15;
/// The most columns a level may have. Beyond it, 32-bit positions lose their precision.
pub const MAX_WIDTH: i32 = 4096;
/// The side of a cell, in pixels.
pub const CELL: i32 = 16;

/// A place in the grid. Rows count downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    /// From 0 at the left.
    pub column: i32,
    /// From 0 at the top.
    pub row: i32,
}

impl Cell {
    /// The cell at `column` and `row`.
    pub const fn new(column: i32, row: i32) -> Cell {
        Cell { column, row }
    }
}

/// Mario's size and power. A hit takes him one step down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mode {
    /// One cell high.
    Small = 0,
    /// Two cells high; breaks bricks.
    Big = 1,
    /// Big, and throws fireballs.
    #[default]
    Fire = 2,
}

/// A level before it is played.
///
/// It reads from text with [`str::parse`] or [`Level::load`], and writes with `Display`.
///
/// ```
/// use mario::level::{Cell, Level, Tile};
///
/// let mut level = Level::new(40);
/// for column in 0..40 {
///     level.set_tile(column, 13, Tile::Ground);
/// }
/// level.exit = Cell::new(36, 13);
/// assert_eq!(level.to_string().parse::<Level>().unwrap(), level);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Level {
    tiles: Vec<[Tile; HEIGHT as usize]>,
    /// The same tiles, as masks.
    columns: Vec<Column>,
    hazards: Vec<Rows>,
    spawns: Vec<[Option<Spawn>; HEIGHT as usize]>,
    /// Mario wins on reaching this column above this row.
    pub exit: Cell,
    /// The mode that Mario starts in.
    pub mode: Mode,
    /// When false, sprites stand where they appear and touch nothing.
    pub enemies: bool,
}

impl Level {
    /// An empty level with the exit in its last column. The width is kept within 1 to [`MAX_WIDTH`].
    pub fn new(width: i32) -> Level {
        let width = width.clamp(1, MAX_WIDTH);
        Level {
            tiles: vec![Default::default(); width as usize],
            columns: vec![Column::EMPTY; width as usize],
            hazards: vec![0; width as usize],
            spawns: vec![Default::default(); width as usize],
            exit: Cell::new(width - 1, HEIGHT - 1),
            mode: Mode::default(),
            enemies: true,
        }
    }

    /// The number of columns.
    pub fn width(&self) -> i32 {
        self.tiles.len() as i32
    }

    /// The tile in a cell; empty outside the level.
    pub fn tile(&self, column: i32, row: i32) -> Tile {
        let tile = self.tiles.get(column as usize).and_then(|tiles| tiles.get(row as usize));
        tile.copied().unwrap_or_default()
    }

    /// Changes a cell. Outside the level it does nothing.
    pub fn set_tile(&mut self, column: i32, row: i32, tile: Tile) {
        // Most cells of a new level stay empty, and need no new masks.
        if self.tile(column, row) != tile {
            put(&mut self.tiles, column, row, tile);
            self.refresh(column, row);
        }
    }

    /// A column's masks; empty outside the level.
    #[inline]
    pub(crate) fn column(&self, column: i32) -> &Column {
        self.columns.get(column as usize).unwrap_or(&Column::EMPTY)
    }

    /// The column that things collide with: outside the level, the nearest one.
    #[inline]
    pub(crate) fn nearest_column(&self, column: i32) -> &Column {
        self.columns.get(column.max(0) as usize).or(self.columns.last()).unwrap_or(&Column::EMPTY)
    }

    /// The rows of a column that have an enemy or a cannon.
    #[inline]
    pub(crate) fn hazards(&self, column: i32) -> Rows {
        self.hazards.get(column as usize).copied().unwrap_or(0)
    }

    /// Brings the masks up to date with a cell.
    fn refresh(&mut self, column: i32, row: i32) {
        let tile = self.tile(column, row);
        let is_hazard = tile == Tile::Cannon || self.spawn(column, row).is_some();
        if let Some(masks) = self.columns.get_mut(column as usize) {
            masks.copy_from(&Column::of(tile), only(row));
            copy_rows(&mut self.hazards[column as usize], only(row) * Rows::from(is_hazard), only(row));
        }
    }

    /// The enemy placed in a cell.
    pub fn spawn(&self, column: i32, row: i32) -> Option<Spawn> {
        *self.spawns.get(column as usize)?.get(row as usize)?
    }

    /// Places or removes an enemy. Outside the level it does nothing.
    pub fn set_spawn(&mut self, column: i32, row: i32, spawn: Option<Spawn>) {
        if self.spawn(column, row) != spawn {
            put(&mut self.spawns, column, row, spawn);
            self.refresh(column, row);
        }
    }

    /// Every cell, column by column.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        (0..self.width()).flat_map(|column| (0..HEIGHT).map(move |row| Cell::new(column, row)))
    }
}

fn put<T>(grid: &mut [[T; HEIGHT as usize]], column: i32, row: i32, value: T) {
    if let Some(cell) = grid.get_mut(column as usize).and_then(|cells| cells.get_mut(row as usize)) {
        *cell = value;
    }
}
