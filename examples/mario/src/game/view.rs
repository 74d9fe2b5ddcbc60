//! What the benchmark offers an agent, and no more.
//!
//! The game behind a [`View`] is private to this file, so code that is given only a view cannot read
//! a velocity, a timer, a block's content, the level's size or any terrain out of sight.

use super::{Buttons, Game, Kind, SIGHT};
use crate::level::column::{Column, Rows, rows};
use crate::level::{Cell, Mode};

/// One frame, as an agent is shown it.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    game: &'a Game,
}

/// What an agent is told about Mario.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SeenMario {
    pub x: f32,
    pub y: f32,
    pub mode: Mode,
    pub on_ground: bool,
    pub may_jump: bool,
    pub may_shoot: bool,
    pub is_carrying: bool,
}

impl SeenMario {
    pub fn is_big(&self) -> bool {
        self.mode != Mode::Small
    }
}

/// An entry of the benchmark's list of enemies. A corpse looks like the living.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sighting {
    pub kind: Kind,
    /// Whether its code is that of a winged enemy. It may have lost the wings since.
    pub born_winged: bool,
    pub x: f32,
    pub y: f32,
}

impl Game {
    #[inline]
    pub(crate) fn view(&self) -> View<'_> {
        View { game: self }
    }
}

impl View<'_> {
    #[inline]
    pub fn mario(&self) -> SeenMario {
        let mario = &self.game.mario;
        SeenMario {
            x: mario.body.x,
            y: mario.body.y,
            mode: mario.mode,
            on_ground: mario.body.on_ground,
            may_jump: mario.may_jump,
            may_shoot: mario.may_shoot,
            is_carrying: self.game.carrying.is_some(),
        }
    }

    /// Mario's cell, which is the middle of the grids.
    #[inline]
    pub fn feet(&self) -> Cell {
        self.game.feet
    }

    /// Frames played, which an agent can count.
    pub fn frame(&self) -> u32 {
        self.game.frame()
    }

    /// What the agent itself pressed in the last frame.
    pub fn buttons(&self) -> Buttons {
        self.game.buttons
    }

    pub fn coins(&self) -> u32 {
        self.game.tally.coins
    }

    #[inline]
    pub fn rows_in_sight(&self) -> Rows {
        rows(self.feet().row - SIGHT, self.feet().row + SIGHT)
    }

    #[inline]
    fn is_in_sight(&self, cell: Cell) -> bool {
        (cell.column - self.feet().column).abs() <= SIGHT && (cell.row - self.feet().row).abs() <= SIGHT
    }

    /// A column of the scene grid. What lies outside the grid is empty.
    #[inline(always)]
    pub fn column(&self, column: i32) -> Column {
        let mut shown = Column::EMPTY;
        if (column - self.feet().column).abs() <= SIGHT {
            shown.copy_from(self.game.level.column(column), self.rows_in_sight());
        }
        shown
    }

    /// The blocks of the scene grid that the last frame broke or emptied. It saves comparing two grids.
    pub fn changed_blocks(&self) -> impl Iterator<Item = Cell> {
        self.game.changed_blocks.iter().copied().filter(|&cell| self.is_in_sight(cell))
    }

    /// What the sprite grid shows in a cell.
    #[inline]
    pub fn sprite_at(&self, cell: Cell) -> Option<Kind> {
        self.game.sprite_seen_at(cell).filter(|_| self.is_in_sight(cell)).map(|sprite| sprite.kind)
    }

    /// Whether the sprite grid shows a `wanted` kind in any cell that is `within` some area.
    #[inline]
    pub fn shows_sprite(&self, within: impl Fn(Cell) -> bool, wanted: impl Fn(Kind) -> bool) -> bool {
        let mut cells = self.game.sprites.iter().map(|sprite| sprite.seen_at);
        cells.any(|cell| within(cell) && self.sprite_at(cell).is_some_and(&wanted))
    }

    /// The cells in which the sprite grid shows a mushroom or a fire flower.
    pub fn items(&self) -> impl Iterator<Item = Cell> {
        let items = self.game.sprites.iter().filter(|sprite| sprite.kind.is_item());
        items.map(|item| item.seen_at).filter(|&cell| self.sprite_at(cell).is_some_and(Kind::is_item))
    }

    /// Every enemy and shell that exists, dead or alive, in sight or not.
    pub fn enemies(&self) -> impl Iterator<Item = Sighting> {
        self.game.sprites.iter().filter(|sprite| sprite.kind.is_enemy()).map(|sprite| Sighting {
            kind: sprite.kind,
            born_winged: sprite.code() != sprite.kind as i8,
            x: sprite.body.x,
            y: sprite.body.y,
        })
    }
}
