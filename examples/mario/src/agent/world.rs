//! What a tree's leaves read and act on.

use super::gap_walk::GapWalk;
use super::memory::{Mark, Memory};
use super::senses::Senses;
use crate::game::{Buttons, Game, Side};
use crate::level::{Cell, Level};
use crate::nav::Navigator;

/// A game, with what the agent remembers about it.
#[derive(Clone, Debug)]
pub struct World {
    pub(super) game: Game,
    pub(super) navigator: Navigator,
    /// Mario's cell.
    pub(super) feet: Cell,
    /// How many pixels Mario went down in the last frame.
    pub(super) descent: f32,
    pub(super) memory: Memory,
    /// Whether the memory's gaps and traps are kept up to date. A tree that never asks saves the time.
    pub(super) surveys: bool,
    /// The state of a `GoGap` action that is performed outside any tree.
    pub(super) gap_walk: GapWalk,
    /// The column that a `WalkToOpening` action is walking to.
    pub(super) opening: Option<i32>,
    plans: bool,
    keeps_map: bool,
    /// The buttons chosen so far for the coming frame.
    held: Buttons,
}

impl World {
    /// The start of a level, for the planning agent if `plans` and otherwise for the reactive one.
    pub fn new(level: &Level, plans: bool) -> World {
        let game = Game::new(level);
        World {
            navigator: Navigator::new(&game),
            feet: game.mario().body.cell(),
            game,
            descent: 0.0,
            memory: Memory::new(),
            surveys: true,
            gap_walk: GapWalk::default(),
            opening: None,
            plans,
            keeps_map: plans,
            held: Buttons::NONE,
        }
    }

    /// The game.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The map and the path. The reactive agent has no map unless [`keep_map`](Self::keep_map) is called.
    pub fn navigator(&self) -> &Navigator {
        &self.navigator
    }

    /// Keeps the map up to date from now on, so that it can be drawn. It changes no move.
    pub fn keep_map(&mut self) {
        self.keeps_map = true;
    }

    /// Adds to the buttons of the coming frame.
    pub fn hold(&mut self, buttons: Buttons) {
        self.held = self.held | buttons;
    }

    /// Plays a frame with the buttons held, and lets go of them.
    pub fn advance(&mut self) {
        let y_before = self.game.mario().body.y;
        self.memory.note_column(self.feet.column);
        self.game.step(std::mem::take(&mut self.held));
        self.feet = self.game.mario().body.cell();
        self.descent = self.game.mario().body.y - y_before;
        if self.surveys {
            self.memory.survey(&Senses::new(&self.game, self.feet, Side::Right, self.plans));
        }
        if self.keeps_map {
            self.navigator.observe(&self.game);
        }
    }

    pub(super) fn track_way_out_of_trap(&mut self, side: Side, mark: &mut Mark) {
        self.memory.track_way_out(side, &Senses::new(&self.game, self.feet, side, self.plans), mark);
    }

    pub(super) fn senses(&self, side: Side) -> Senses<'_> {
        Senses::new(&self.game, self.feet, side, self.plans)
    }
}
