//! The planning agent's sense of place: a map of what Mario has seen, the graph on it, A*, and a
//! follower that turns a path into buttons.

mod crossing;
mod dodge;
mod follower;
mod graph;
mod map;
mod planner;
mod rehearsal;
mod search;

use std::ops::Range;

pub use graph::{Link, LinkKind};
pub use planner::Goal;

use crate::game::{Game, Mario};
use crate::level::Cell;
use crate::level::column::each_row;
use dodge::Forecast;

use map::Map;
use planner::Planner;
use rehearsal::{Cue, Move, centre, is_settled};

/// A path to the rightmost node is planned again when this few links are left.
const NEARLY_DONE: usize = 3;

/// What one agent knows about one level, and where it is going.
///
/// Call [`observe`](Self::observe) after every frame, [`plan`](Self::plan) to choose a path and
/// [`follow`](Self::follow) for the buttons.
#[derive(Clone, Debug)]
pub struct Navigator {
    map: Map,
    planner: Planner,
    forecast: Forecast,
    goal: Option<Goal>,
    path: Vec<Cell>,
    /// The last node of the path that Mario stood on.
    reached: usize,
    /// The map's frontier when the path was planned.
    planned_frontier: i32,
    current: Move,
    /// A buffer for rehearsals.
    draft: Vec<Cue>,
}

impl Navigator {
    /// A navigator that has seen only what Mario sees now.
    pub fn new(game: &Game) -> Navigator {
        let width = game.level().width();
        let mut navigator = Navigator {
            map: Map::new(width),
            planner: Planner::default(),
            forecast: Forecast::default(),
            goal: None,
            path: Vec::new(),
            reached: 0,
            planned_frontier: 0,
            current: Move::default(),
            draft: Vec::new(),
        };
        navigator.observe(game);
        navigator
    }

    /// The known cells that Mario could stand in, within some columns.
    pub fn nodes(&self, columns: Range<i32>) -> impl Iterator<Item = Cell> {
        columns
            .flat_map(|column| each_row(self.map.column(column).nodes).map(move |row| Cell::new(column, row)))
    }

    /// The links that leave a node, for Mario of either size.
    pub fn links_from(&self, node: Cell) -> Vec<Link> {
        let mut links = Vec::new();
        if self.map.column(node.column).has_node(node.row) {
            self.map.links(node, |link| links.push(link));
        }
        links
    }

    /// What is left of the path, from the last node that Mario stood on. Empty when there is none.
    pub fn path(&self) -> &[Cell] {
        &self.path[self.reached..]
    }

    /// What the path leads to, while there is one.
    pub fn goal(&self) -> Option<Goal> {
        self.goal
    }

    /// Takes in the frame just played.
    pub fn observe(&mut self, game: &Game) {
        let mario = game.mario();
        self.map.observe(game);
        self.planner.set_size(mario.is_big());
        self.current.advance(mario);
        if self.goal.is_some()
            && let Some(node) = self.foothold(mario)
            && let Some(index) = self.path().iter().position(|&step| step == node)
        {
            self.reached += index;
            if self.path().len() == 1 && is_settled(&mario.body, centre(node.column)) {
                self.drop_path();
            }
        }
    }

    /// The node that Mario stands on, unless a rehearsed move is under way.
    fn foothold(&self, mario: &Mario) -> Option<Cell> {
        (mario.body.on_ground && self.current.end().is_none()).then(|| self.map.node_under(&mario.body))?
    }

    fn drop_path(&mut self) {
        self.path.clear();
        (self.goal, self.reached) = (None, 0);
    }

    /// Plans a path. If there is none, it returns false and keeps the one it had.
    pub fn plan(&mut self, game: &Game, goal: Goal) -> bool {
        let start = self.map.node_under(&self.current.end().unwrap_or(game.mario()).body);
        let Some(path) = start.and_then(|start| self.planner.find(&self.map, game, start, goal)) else {
            if goal == Goal::Rightmost && self.goal == Some(goal) {
                self.planned_frontier = self.map.frontier;
            }
            return false;
        };
        self.path.clear();
        self.path.extend_from_slice(path);
        (self.goal, self.reached, self.planned_frontier) = (Some(goal), 0, self.map.frontier);
        true
    }

    /// Whether a path to the rightmost node is nearly done, and more of the level has been seen since.
    ///
    /// It is never so in mid-jump, where the frame that a tree spends on planning would spoil the jump.
    pub fn is_rightmost_close_to_end(&self, game: &Game) -> bool {
        self.goal == Some(Goal::Rightmost)
            && self.path().len() <= NEARLY_DONE + 1
            && self.map.frontier > self.planned_frontier
            && self.foothold(game.mario()).is_some()
    }
}
