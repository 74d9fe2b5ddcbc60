//! The planning agent's sense of place: a map of what Mario has seen, the graph on it, A*, and a
//! follower that turns a path into buttons.

mod crossing;
mod dodge;
mod follower;
mod graph;
mod map;
mod pilot;
mod planner;
mod reckoning;
mod rehearsal;
mod search;
mod stunt;
mod tracker;

use std::ops::Range;

pub use graph::{Link, LinkKind};
pub(crate) use pilot::Pilot;
pub use planner::Goal;

use crate::game::{Buttons, Game};
use crate::level::Cell;
use crate::level::column::each_row;

/// What one agent knows about one level, and where it is going.
///
/// Call [`observe`](Self::observe) after every frame, [`plan`](Self::plan) to choose a path and
/// [`follow`](Self::follow) for the buttons.
///
/// Of the game that it is handed, it reads only what the benchmark offers an agent. It works out how
/// Mario and the enemies move by comparing one frame with the next.
#[derive(Clone, Debug)]
pub struct Navigator {
    pub(crate) pilot: Pilot,
}

impl Navigator {
    /// A navigator that has seen only what Mario sees now.
    pub fn new(game: &Game) -> Navigator {
        Navigator { pilot: Pilot::new(game.view()) }
    }

    /// The known cells that Mario could stand in, within some columns.
    pub fn nodes(&self, columns: Range<i32>) -> impl Iterator<Item = Cell> {
        let map = &self.pilot.map;
        columns.flat_map(|column| each_row(map.column(column).nodes).map(move |row| Cell::new(column, row)))
    }

    /// The links that leave a node, for Mario of either size.
    pub fn links_from(&self, node: Cell) -> Vec<Link> {
        let mut links = Vec::new();
        if self.pilot.map.column(node.column).has_node(node.row) {
            self.pilot.map.links(node, |link| links.push(link));
        }
        links
    }

    /// What is left of the path, from the last node that Mario stood on. Empty when there is none.
    pub fn path(&self) -> &[Cell] {
        self.pilot.path()
    }

    /// What the path leads to, while there is one.
    pub fn goal(&self) -> Option<Goal> {
        self.pilot.goal()
    }

    /// Takes in the frame just played.
    pub fn observe(&mut self, game: &Game) {
        self.pilot.observe(game.view());
    }

    /// The pilot, having seen the game as it is now.
    fn pilot_in(&mut self, game: &Game) -> &mut Pilot {
        self.observe(game);
        &mut self.pilot
    }

    /// Plans a path. If there is none, it returns false and keeps the one it had.
    pub fn plan(&mut self, game: &Game, goal: Goal) -> bool {
        self.pilot_in(game).plan(game.view(), goal)
    }

    /// Whether a path to the rightmost node is nearly done, and more of the level has been seen since.
    ///
    /// It is never so in mid-jump, where the frame that a tree spends on planning would spoil the jump.
    pub fn is_rightmost_close_to_end(&self, _game: &Game) -> bool {
        self.pilot.is_rightmost_close_to_end()
    }

    /// The buttons that take Mario along the path in the next frame.
    ///
    /// If he has strayed, or a link has gone or proves too hard, it plans again for the same goal.
    pub fn follow(&mut self, game: &Game) -> Buttons {
        self.pilot_in(game).follow(game.view())
    }

    /// As [`follow`](Self::follow), but if an enemy would hurt Mario on the way, he jumps on it or
    /// over it, waits or backs off.
    pub fn follow_safely(&mut self, game: &Game) -> Buttons {
        self.pilot_in(game).follow_safely(game.view())
    }

    /// The buttons that bring Mario safely down, and to the middle of his node.
    pub fn hold_position(&mut self, game: &Game) -> Buttons {
        self.pilot_in(game).hold_position()
    }
}
