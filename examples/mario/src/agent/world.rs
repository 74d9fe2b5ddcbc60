//! What a tree's leaves read and act on.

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
    pub(super) frames_in_column: u32,
    /// The column that a `GoGap` action is walking to.
    pub(super) gap: Option<i32>,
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
            frames_in_column: 0,
            gap: None,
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
        self.game.step(std::mem::take(&mut self.held));
        let before = std::mem::replace(&mut self.feet, self.game.mario().body.cell());
        self.frames_in_column = if before.column == self.feet.column { self.frames_in_column + 1 } else { 0 };
        if self.keeps_map {
            self.navigator.observe(&self.game);
        }
    }

    pub(super) fn senses(&self, side: Side) -> Senses<'_> {
        Senses::new(&self.game, self.feet, side, self.plans)
    }
}
