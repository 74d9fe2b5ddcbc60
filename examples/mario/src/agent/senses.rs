//! The questions that conditions ask about Mario's surroundings.
//!
//! Each reads only cells of the observation grids, through the view: no grid is built.

use std::ops::RangeInclusive;

use crate::game::{Kind, SIGHT, Side, View};
use crate::level::column::{Column, Rows, each_row, only, rows};
use crate::level::{Cell, HEIGHT};

/// Columns or rows, counted from Mario's feet.
pub(super) type Offsets = RangeInclusive<i32>;

/// Cells of one column: bit `n` is the cell `n` rows over Mario's feet.
pub(super) type Upward = u32;

/// The cells that lie some numbers of rows over Mario's feet.
#[inline]
pub(super) fn above(heights: Offsets) -> Upward {
    let below = |height: i32| (1 << height) - 1;
    below(heights.end() + 1) & !below(*heights.start())
}

/// Mario's surroundings in one frame, looking to one side.
#[derive(Clone, Copy)]
pub(super) struct Senses<'a> {
    view: View<'a>,
    side: Side,
    /// The paper's two agents read the same grids a little differently.
    plans: bool,
}

impl<'a> Senses<'a> {
    pub fn new(view: View<'a>, side: Side, plans: bool) -> Senses<'a> {
        Senses { view, side, plans }
    }

    #[inline(always)]
    fn column(&self, ahead: i32) -> Column {
        self.view.column(self.view.feet().column + ahead * self.side.step())
    }

    fn rows(&self, down: Offsets) -> Rows {
        rows(self.view.feet().row + down.start(), self.view.feet().row + down.end())
    }

    /// The authors' obstacle: anything but air, coins included.
    fn obstacles(&self, column: &Column) -> Rows {
        if self.plans { column.visible & !column.platforms() } else { column.visible }
    }

    pub fn is_grounded(&self) -> bool {
        self.view.mario().on_ground
    }

    pub fn is_big(&self) -> bool {
        self.view.mario().is_big()
    }

    /// The cells of a column that are not air, from Mario's feet to the top of the grid.
    #[inline]
    pub fn blocked_upward(&self, ahead: i32) -> Upward {
        let from_the_bottom = self.column(ahead).visible.reverse_bits();
        from_the_bottom.checked_shr((31 - self.view.feet().row) as u32).unwrap_or(0) & above(0..=SIGHT)
    }

    /// Whether something solid is in the way. Coins and one-way platforms are not.
    pub fn wall(&self) -> bool {
        self.tile(1..=2, -i32::from(self.is_big())..=0, walls)
    }

    /// Whether the next column has no floor in sight, from Mario's feet down.
    pub fn pit(&self) -> bool {
        !self.tile(1..=1, 0..=SIGHT, |column| column.visible & !column.coins)
    }

    #[inline]
    pub fn tile(&self, mut ahead: Offsets, down: Offsets, kind: impl Fn(&Column) -> Rows) -> bool {
        let rows = self.rows(down);
        ahead.any(|ahead| kind(&self.column(ahead)) & rows != 0)
    }

    #[inline]
    pub fn obstacle(&self, ahead: Offsets, down: Offsets) -> bool {
        self.tile(ahead, down, |column| self.obstacles(column))
    }

    /// The columns that Mario checks for his next step: two ahead, but one back.
    pub fn next_columns(&self) -> Offsets {
        1..=if self.side == Side::Right { 2 } else { 1 }
    }

    pub fn hole(&self) -> bool {
        self.is_grounded() && !self.obstacle(self.next_columns(), 1..=1)
    }

    pub fn obstacle_at_head(&self) -> bool {
        self.view.mario().is_big() && self.obstacle(1..=1, -1..=-1) && !self.obstacle(1..=1, 0..=0)
    }

    #[inline]
    pub fn sprite(&self, ahead: Offsets, down: Offsets, wanted: impl Fn(Kind) -> bool) -> bool {
        let feet = self.view.feet();
        let is_within = |Cell { column, row }| {
            ahead.contains(&((column - feet.column) * self.side.step())) && down.contains(&(row - feet.row))
        };
        self.view.shows_sprite(is_within, wanted)
    }

    pub fn enemy(&self, down: Offsets) -> bool {
        self.sprite(1..=if self.plans { 3 } else { 5 }, down, Kind::is_enemy)
    }

    pub fn jumpable_enemy(&self) -> bool {
        self.sprite(1..=if self.plans { 3 } else { 2 }, -1..=0, Kind::is_stompable)
    }

    /// For the planning agent, as in the authors' code, an empty cell counts too.
    pub fn unjumpable_enemy(&self) -> bool {
        let is_unjumpable = |kind: Kind| kind.is_enemy() && !kind.is_stompable();
        if !self.plans {
            return self.sprite(1..=2, -1..=0, is_unjumpable);
        }
        let cell = |ahead: i32, down| {
            Cell::new(self.view.feet().column + ahead * self.side.step(), self.view.feet().row + down)
        };
        (1..=3).any(|ahead| {
            (-1..=0).any(|down| self.view.sprite_at(cell(ahead, down)).is_none_or(is_unjumpable))
        })
    }

    pub fn bullet(&self, down: i32) -> bool {
        self.sprite(-2..=2, down..=down, |kind| kind == Kind::Bullet)
    }

    /// Whether the first block over the place where Mario stands, or will land, is of `kind`.
    pub fn under(&self, kind: impl Fn(&Column) -> Rows) -> bool {
        let column = self.column(0);
        let floor = each_row(column.floors & rows(self.view.feet().row + 1, HEIGHT)).next();
        let floor = if self.is_grounded() { Some(self.view.feet().row + 1) } else { floor };
        floor.is_some_and(|floor| kind(&column) & column.block_above(floor - 1, 6) != 0)
    }

    pub fn on_tube_or_cannon(&self) -> bool {
        self.is_grounded() && self.tile(0..=0, 1..=1, |column| column.pots)
    }

    /// The row of the lowest shelf over a column. Blocks and the roof of a cave are no shelf.
    fn ceiling(&self, ahead: i32) -> Option<i32> {
        let column = self.column(ahead);
        let shelves = walls(&column) & !column.bricks & !column.questions & !only(0);
        (shelves & self.rows(-10..=-1)).checked_ilog2().map(|row| row as i32)
    }

    /// Whether Mario stands under a shelf that ends in a wall.
    pub fn dead_end(&self) -> bool {
        let Some(ceiling) = self.ceiling(0).filter(|_| self.is_grounded()) else {
            return false;
        };
        let lane = rows(ceiling + 1, self.view.feet().row);
        let mut covered = (1..=9).take_while(|&ahead| self.ceiling(ahead).is_some());
        covered.any(|ahead| walls(&self.column(ahead)) & lane == lane)
    }

    pub fn is_clear_of_shelf(&self) -> bool {
        self.is_grounded() && self.ceiling(0).is_none()
    }

    /// The nearest open column that Mario can walk to and jump up through, on to a ledge to its right.
    pub fn opening(&self) -> Option<i32> {
        let reach = if self.side == Side::Right { 4 } else { 6 };
        let mut walkable = (0..=reach).take_while(|&ahead| self.column(ahead).solid & self.rows(0..=0) == 0);
        let opening = walkable.find(|&ahead| {
            let right = self.column(ahead + self.side.step());
            let ledges = right.floors & !(right.solid << 1) & !(right.solid << 2);
            self.column(ahead).solid & self.rows(-4..=-1) == 0
                && ledges & self.rows(-3..=-2) != 0
                && self.ceiling(ahead).is_none()
        });
        opening.map(|ahead| self.view.feet().column + ahead * self.side.step())
    }
}

/// The rows that look solid.
fn walls(column: &Column) -> Rows {
    column.visible & !column.coins & !column.platforms()
}
