//! What a tree's leaves read and act on.
//!
//! This is the only place where the built-in leaves meet the game. Their own code is handed a mind and
//! a view, and neither leads back to it.

use tickwood::{Leaf, Status, Tick};

use super::mind::Mind;
use super::{Action, Condition};
use crate::game::{Buttons, Game};
use crate::level::Level;
use crate::nav::Navigator;

/// A game, with what the agent remembers about it.
#[derive(Clone, Debug)]
pub struct World {
    game: Game,
    pub(super) mind: Mind,
}

impl World {
    /// The start of a level, for the planning agent if `plans` and otherwise for the reactive one.
    pub fn new(level: &Level, plans: bool) -> World {
        World::of(Game::new(level), plans)
    }

    pub(super) fn of(game: Game, plans: bool) -> World {
        World { mind: Mind::new(game.view(), plans), game }
    }

    /// The whole game, with much that the benchmark hides from an agent. No built-in leaf reads it.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The map and the path. The reactive agent has no map unless [`keep_map`](Self::keep_map) is called.
    pub fn navigator(&self) -> &Navigator {
        &self.mind.navigator
    }

    /// Keeps the map up to date from now on, so that it can be drawn. It changes no move.
    pub fn keep_map(&mut self) {
        self.mind.keeps_map = true;
    }

    /// Adds to the buttons of the coming frame.
    pub fn hold(&mut self, buttons: Buttons) {
        self.mind.hold(buttons);
    }

    /// Plays a frame with the buttons held, and lets go of them.
    pub fn advance(&mut self) {
        self.game.step(std::mem::take(&mut self.mind.held));
        self.mind.observe(self.game.view());
    }

    #[cfg(test)]
    pub(super) fn game_mut(&mut self) -> &mut Game {
        &mut self.game
    }
}

impl Condition {
    /// Whether it is true now.
    #[inline]
    pub fn holds(self, world: &World) -> bool {
        self.answer(&world.mind, world.game.view())
    }
}

impl Leaf<World> for Condition {
    #[inline]
    fn tick(&self, world: &mut World, tick: &mut Tick) -> Status {
        self.tick_in(&mut world.mind, world.game.view(), tick)
    }
}

impl Action {
    /// Starts the action, or goes on with it in a later frame.
    #[inline]
    pub fn perform(self, world: &mut World, is_first_tick: bool) -> Status {
        self.act(&mut world.mind, world.game.view(), is_first_tick)
    }
}

impl Leaf<World> for Action {
    #[inline]
    fn tick(&self, world: &mut World, tick: &mut Tick) -> Status {
        self.tick_in(&mut world.mind, world.game.view(), tick)
    }
}
