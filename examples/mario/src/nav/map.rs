//! The terrain that Mario has seen, as a few bit masks for each column.

use std::ops::{Deref, RangeInclusive};

use crate::game::body::{HALF_WIDTH, Probe, Terrain, cell_of};
use crate::game::{Body, Game, SIGHT};
use crate::level::column::{Column, Rows, each_row, only, rows};
use crate::level::{Cell, HEIGHT, Level};

/// What is known of one column. What has not been seen counts as empty.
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
        self.nodes = self.floors >> 1 & !self.solid & self.seen;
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
#[derive(Clone, Debug)]
pub(super) struct Map {
    columns: Vec<Known>,
    /// The rightmost column seen.
    pub frontier: i32,
    /// Rises whenever the map changes.
    pub version: u32,
    viewpoint: Option<Cell>,
    blocks_changed: usize,
    coins_taken: u32,
}

impl Map {
    pub fn new(width: i32) -> Map {
        Map {
            columns: vec![Known::NOTHING; width as usize],
            frontier: 0,
            version: 0,
            viewpoint: None,
            blocks_changed: 0,
            coins_taken: 0,
        }
    }

    pub fn width(&self) -> i32 {
        self.columns.len() as i32
    }

    #[inline]
    pub fn column(&self, column: i32) -> &Known {
        self.columns.get(column as usize).unwrap_or(&Known::NOTHING)
    }

    /// Takes in the cells within sight that are new or have changed.
    pub fn observe(&mut self, game: &Game) {
        let feet = game.mario().body.cell();
        for cell in &game.changed_blocks()[self.blocks_changed..] {
            self.columns[cell.column as usize].seen &= !rows(cell.row - 1, cell.row);
            self.viewpoint = None;
        }
        self.blocks_changed = game.changed_blocks().len();
        if self.viewpoint.replace(feet) != Some(feet) {
            let visible = rows(feet.row - SIGHT, feet.row + SIGHT);
            self.look(game.level(), feet.column - SIGHT..=feet.column + SIGHT, |known| visible & !known.seen);
        }
        let coins = game.result().coins;
        if std::mem::replace(&mut self.coins_taken, coins) != coins {
            self.look(game.level(), feet.column - 2..=feet.column + 2, |known| known.coins);
        }
    }

    fn look(&mut self, level: &Level, columns: RangeInclusive<i32>, fresh: impl Fn(&Known) -> Rows) {
        let (first, last) = (*columns.start().max(&0), *columns.end().min(&(self.width() - 1)));
        for (column, known) in (first..).zip(&mut self.columns[first as usize..=last as usize]) {
            let fresh = fresh(known);
            if fresh != 0 {
                known.look(level.column(column), fresh);
                self.version += 1;
            }
        }
        self.frontier = self.frontier.max(last);
    }

    /// The node that a body stands on, or else the first one straight below it.
    pub fn node_under(&self, body: &Body) -> Option<Cell> {
        let Cell { column, row } = body.cell();
        if !body.on_ground {
            return self.column(column).node_below(row).map(|row| Cell::new(column, row));
        }
        // On an edge, only one corner of the feet has a floor.
        let columns = [column, cell_of(body.x - HALF_WIDTH), cell_of(body.x + HALF_WIDTH)];
        let column = columns.into_iter().find(|&column| self.column(column).has_node(row))?;
        Some(Cell::new(column, row))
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
