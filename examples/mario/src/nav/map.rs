//! The terrain that Mario has seen, as a few bit masks for each column.

use std::ops::Deref;

use crate::game::body::{HALF_WIDTH, Probe, Terrain, cell_of};
use crate::game::{Body, SIGHT, View};
use crate::level::column::{Column, Rows, each_row, only, rows};
use crate::level::{Cell, HEIGHT};

const LOWEST_ROW: Rows = 1 << (HEIGHT - 1);
/// The map grows by this many columns at a time: an agent is not told how long the level is.
const SPARE_COLUMNS: usize = 128;

/// What is known of one column. What has not been seen counts as empty, but for the lowest row:
/// from a high shelf the ground is out of sight, and Mario would never dare to step off.
#[derive(Clone, Copy, Debug)]
pub(super) struct Known {
    tiles: Column,
    /// The cells that Mario can stand in.
    pub nodes: Rows,
    seen: Rows,
}

impl Deref for Known {
    type Target = Column;

    fn deref(&self) -> &Column {
        &self.tiles
    }
}

impl Known {
    const NOTHING: Known = Known { tiles: Column::EMPTY, nodes: 0, seen: 0 };

    fn look(&mut self, actual: &Column, fresh: Rows) {
        self.tiles.copy_from(actual, fresh);
        self.seen |= fresh;
        self.tiles.floors |= LOWEST_ROW & !self.seen;
        self.nodes = self.floors >> 1 & !self.solid & (self.seen | LOWEST_ROW >> 1);
    }

    pub fn has_node(&self, row: i32) -> bool {
        self.nodes & only(row) != 0
    }

    /// The node on the first floor under `row`.
    pub fn node_below(&self, row: i32) -> Option<i32> {
        let floor = each_row(self.floors & rows(row + 1, HEIGHT)).next()?;
        self.has_node(floor - 1).then_some(floor - 1)
    }
}

/// Everything seen so far in one level.
#[derive(Clone, Debug, Default)]
pub(super) struct Map {
    columns: Vec<Known>,
    /// The rightmost column seen.
    pub frontier: i32,
    /// Rises whenever the map changes.
    pub version: u32,
    viewpoint: Option<Cell>,
    coins_taken: u32,
}

impl Map {
    #[inline]
    pub fn column(&self, column: i32) -> &Known {
        self.columns.get(column as usize).unwrap_or(&Known::NOTHING)
    }

    /// Takes in the cells within sight that are new or have changed.
    #[inline]
    pub fn observe(&mut self, view: View) {
        let feet = view.feet();
        if self.viewpoint != Some(feet) {
            self.look_around(view);
        }
        for cell in view.changed_blocks() {
            self.look(view, cell.column);
        }
        if std::mem::replace(&mut self.coins_taken, view.coins()) != view.coins() {
            ((feet.column - 2).max(0)..=feet.column + 2).for_each(|column| self.look(view, column));
        }
    }

    /// Makes the next look a whole one, after frames that were not seen.
    pub fn lose_sight(&mut self) {
        self.viewpoint = None;
    }

    /// Looks at what has come into sight from a new cell.
    fn look_around(&mut self, view: View) {
        let feet = view.feet();
        self.frontier = self.frontier.max(feet.column + SIGHT);
        if self.columns.len() <= self.frontier as usize {
            self.columns.resize(self.frontier as usize + SPARE_COLUMNS, Known::NOTHING);
        }
        let (first, last) = ((feet.column - SIGHT).max(0), feet.column + SIGHT);
        let Some(before) = self.viewpoint.replace(feet) else {
            return (first..=last).for_each(|column| self.look(view, column));
        };
        let to_the_left = first..(before.column - SIGHT).min(last + 1);
        let to_the_right = (before.column + SIGHT + 1).max(first)..last + 1;
        to_the_left.chain(to_the_right).for_each(|column| self.look(view, column));
        let new_rows = view.rows_in_sight() & !rows(before.row - SIGHT, before.row + SIGHT);
        if new_rows != 0 {
            for column in first..last + 1 {
                if new_rows & !self.column(column).seen != 0 {
                    self.look(view, column);
                }
            }
        }
    }

    fn look(&mut self, view: View, column: i32) {
        let known = &mut self.columns[column as usize];
        let before = (known.tiles, known.seen);
        known.look(&view.column(column), view.rows_in_sight());
        self.version += u32::from(before != (known.tiles, known.seen));
    }

    /// The node on the first floor under a cell.
    pub fn node_below(&self, Cell { column, row }: Cell) -> Option<Cell> {
        self.column(column).node_below(row).map(|row| Cell::new(column, row))
    }

    /// The node that a body stands on, or else the first one straight below it.
    pub fn node_under(&self, body: &Body) -> Option<Cell> {
        let Cell { column, row } = body.cell();
        if !body.on_ground {
            return self.node_below(Cell::new(column, row));
        }
        // On an edge, only one corner of the feet has a floor.
        let columns = [column, cell_of(body.x - HALF_WIDTH), cell_of(body.x + HALF_WIDTH)];
        let column = columns.into_iter().find(|&column| self.column(column).has_node(row))?;
        Some(Cell::new(column, row))
    }

    /// Whether a body was to stand on a floor that has gone, or that was only supposed.
    pub fn has_lost_floor(&self, body: &Body) -> bool {
        body.on_ground && self.node_under(body).is_none()
    }

    /// Whether the block that a jump from `node` would hit first is of `kind`, and within `reach` rows.
    pub fn is_under(&self, node: Cell, reach: i32, kind: impl Fn(&Column) -> Rows) -> bool {
        let column = self.column(node.column);
        kind(column) & column.block_above(node.row, reach) != 0
    }

    /// Whether Mario, at his size, fits in a node that is still there.
    pub fn has_room(&self, node: Cell, big: bool) -> bool {
        let column = self.column(node.column);
        column.has_node(node.row) && column.solid & rows(node.row - i32::from(big), node.row) == 0
    }

    /// The map as something to collide with.
    pub fn terrain(&self) -> impl Terrain {
        |column, rows: Rows, probe: Probe| rows & probe.blockers(self.column(column))
    }
}
