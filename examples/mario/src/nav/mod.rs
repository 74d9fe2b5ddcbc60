//! The planning agent's sense of place: a map of what Mario has seen, the graph on it, A*, and a
//! follower that turns a path into buttons.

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
pub(crate) use rehearsal::steer_to;

use crate::game::{Buttons, Game, Mario, Side};
use crate::level::Cell;
use dodge::Forecast;
use follower::{Crossing, recover, stretch};
use map::{Map, each_row};
use planner::Planner;
use rehearsal::{Cue, Rehearsal, centre, is_settled};

/// A path to the rightmost node is planned again when this few links are left.
const NEARLY_DONE: usize = 3;

/// A block this many rows above Mario's node still counts as over him.
const OVERHEAD: i32 = 6;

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
    /// The rehearsed move that Mario is in the middle of, and the frame of it that is due.
    script: Vec<Cue>,
    cue: usize,
    /// Where that move ends.
    touchdown: Option<Cell>,
}

impl Navigator {
    /// A navigator that has seen only what Mario sees now.
    pub fn new(game: &Game) -> Navigator {
        let width = game.level().width();
        let mut navigator = Navigator {
            map: Map::new(width),
            planner: Planner::new(width),
            forecast: Forecast::default(),
            goal: None,
            path: Vec::new(),
            reached: 0,
            planned_frontier: 0,
            script: Vec::new(),
            cue: 0,
            touchdown: None,
        };
        navigator.observe(game);
        navigator
    }

    /// The known cells that Mario could stand in, within some columns.
    pub fn nodes(&self, columns: Range<i32>) -> impl Iterator<Item = Cell> {
        columns.flat_map(|column| {
            each_row(self.map.column(column).nodes).map(move |row| Cell::new(column, row))
        })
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
        self.cue += 1;
        if !self
            .script
            .get(self.cue)
            .is_some_and(|cue| moves_alike(&cue.mario, mario))
        {
            self.script.clear();
        }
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
        (mario.body.on_ground && self.script.is_empty())
            .then(|| self.map.node_under(&mario.body))?
    }

    fn drop_path(&mut self) {
        self.path.clear();
        (self.goal, self.reached) = (None, 0);
    }

    /// Plans a path. If there is none, it returns false and keeps the one it had.
    pub fn plan(&mut self, game: &Game, goal: Goal) -> bool {
        let start = if self.script.is_empty() {
            self.map.node_under(&game.mario().body)
        } else {
            self.touchdown
        };
        let Some(path) = start.and_then(|start| self.planner.find(&self.map, game, start, goal))
        else {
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

    /// The buttons that take Mario along the path in the next frame.
    ///
    /// If he has strayed, or a link has gone or proves too hard, it plans again for the same goal.
    pub fn follow(&mut self, game: &Game) -> Buttons {
        if let Some(buttons) = self.follow_once(game.mario()) {
            return buttons;
        }
        if !self.goal.is_some_and(|goal| self.plan(game, goal)) {
            self.drop_path();
        }
        self.follow_once(game.mario())
            .unwrap_or_else(|| self.hold_position(game))
    }

    /// As [`follow`](Self::follow), but if an enemy would hurt Mario on the way, he jumps on it or
    /// over it, waits or backs off.
    pub fn follow_safely(&mut self, game: &Game) -> Buttons {
        let (buttons, mario) = (self.follow(game), game.mario());
        if !self.forecast.update(&self.map, game) {
            return buttons;
        }
        let path = &self.path[self.reached..];
        let ahead = path
            .iter()
            .map(|node| centre(node.column) - mario.body.x)
            .skip(1)
            .take(4)
            .next_back();
        let aim = |from: usize| {
            stretch(&path[from..])
                .last()
                .map_or(mario.body.x, |node| centre(node.column))
        };
        let landing = path
            .iter()
            .position(|&node| Some(node) == self.touchdown)
            .filter(|_| !self.script.is_empty());

        let mut trial = Vec::with_capacity(64);
        let mut rehearsal = Rehearsal::new(&self.map, mario, &mut trial);
        self.script
            .iter()
            .skip(self.cue)
            .for_each(|cue| rehearsal.step(cue.buttons));
        let final_aim = if self.script.is_empty() || landing.is_some() {
            aim(landing.unwrap_or(0))
        } else {
            rehearsal.mario.body.x
        };
        if self.forecast.clears(&mut rehearsal, final_aim) {
            return buttons;
        }
        rehearsal.rewind_to(0);
        if !self
            .forecast
            .dodge(&mut rehearsal, path, ahead.map_or(mario.facing, Side::of))
        {
            return buttons;
        }
        path.first().inspect(|&&node| self.planner.excuse(node));
        (self.cue, self.touchdown) = (0, self.map.node_under(&rehearsal.mario.body));
        self.script = trial;
        self.script[0].buttons
    }

    /// The buttons that bring Mario safely down, and to the middle of his node.
    pub fn hold_position(&mut self, game: &Game) -> Buttons {
        let mario = game.mario();
        let node = self
            .map
            .node_under(&mario.body)
            .filter(|_| mario.body.on_ground);
        let x = node.map_or(mario.body.x, |node| centre(node.column));
        self.steer_in_air(mario).unwrap_or(steer_to(&mario.body, x))
    }

    /// The next buttons of the move under way or, in the air, of a way down.
    fn steer_in_air(&mut self, mario: &Mario) -> Option<Buttons> {
        if !self.script.is_empty() {
            return Some(self.script[self.cue].buttons);
        }
        if mario.body.on_ground {
            return None;
        }
        self.rehearse(mario, recover)
    }

    /// Starts the move that `find` rehearses on the rest of the path, if it finds one.
    fn rehearse(
        &mut self,
        mario: &Mario,
        find: impl FnOnce(&mut Rehearsal, &[Cell]) -> bool,
    ) -> Option<Buttons> {
        let mut rehearsal = Rehearsal::new(&self.map, mario, &mut self.script);
        find(&mut rehearsal, &self.path[self.reached..]).then_some(())?;
        (self.cue, self.touchdown) = (0, self.map.node_under(&rehearsal.mario.body));
        self.script.first().map(|cue| cue.buttons)
    }

    /// None if the path cannot be followed from here.
    fn follow_once(&mut self, mario: &Mario) -> Option<Buttons> {
        let body = &mario.body;
        if let Some(buttons) = self.steer_in_air(mario) {
            return Some(buttons);
        }
        let walk = stretch(self.path());
        let (&here, &from) = (walk.first()?, walk.last()?);
        let approach = steer_to(body, centre(from.column));
        if !body.on_ground {
            return Some(approach);
        }
        let is_blocked = walk
            .iter()
            .skip(1)
            .take(3)
            .any(|&node| !self.map.has_room(node, mario.is_big()));
        if self.map.node_under(body) != Some(here) || is_blocked {
            return None;
        }
        let walked = walk.len();
        let distance = (centre(from.column) - body.x).abs();
        let Some(&to) = self
            .path()
            .get(walked)
            .filter(|_| distance <= follower::RANGE)
        else {
            return Some(approach);
        };
        let kind = self.map.link(from, to, mario.is_big())?.kind;
        let is_stuck = is_settled(body, centre(from.column)) && mario.may_jump;
        let mut is_hopeless = false;
        let planner = &mut self.planner;
        let has_patience = !is_stuck || planner.note_struggle(from, to);
        let started = self.rehearse(mario, |rehearsal, path| {
            let crossing = Crossing {
                kind,
                from,
                onward: &path[walked..],
            };
            if is_stuck {
                is_hopeless = !(has_patience && crossing.try_everything(rehearsal));
                !is_hopeless
            } else {
                distance <= crossing.range() && crossing.try_now(rehearsal)
            }
        });
        if is_hopeless {
            self.planner.ban(from, to);
            return None;
        }
        Some(started.unwrap_or(approach))
    }

    /// Whether the first block above Mario's node is a brick.
    pub fn is_under_brick(&self, game: &Game) -> bool {
        self.map
            .node_under(&game.mario().body)
            .is_some_and(|node| self.map.is_under(node, OVERHEAD, |column| column.bricks))
    }

    /// Whether the first block above Mario's node is a question block.
    pub fn is_under_question(&self, game: &Game) -> bool {
        self.map
            .node_under(&game.mario().body)
            .is_some_and(|node| self.map.is_under(node, OVERHEAD, |column| column.questions))
    }
}

/// Whether the same buttons will move both the same way.
fn moves_alike(foreseen: &Mario, actual: &Mario) -> bool {
    foreseen.body == actual.body
        && foreseen.may_jump == actual.may_jump
        && foreseen.height() == actual.height()
}
