//! What the planning agent knows and where it is going. It is shown only a [`View`].

use super::dodge::Forecast;
use super::map::Map;
use super::planner::{Goal, Planner};
use super::reckoning::Reckoning;
use super::rehearsal::{Cue, Move, centre, is_settled};
use super::tracker::{Step, Tracker};
use crate::game::{Mario, View};
use crate::level::Cell;

/// A path to the rightmost node is planned again when this few links are left.
const NEARLY_DONE: usize = 3;

#[derive(Clone, Debug)]
pub(crate) struct Pilot {
    /// The last frame seen.
    pub(super) frame: u32,
    pub(super) map: Map,
    pub(super) reckoning: Reckoning,
    /// None until something asks about enemies, which saves the plain follower the time.
    pub(super) tracker: Option<Tracker>,
    pub(super) planner: Planner,
    pub(super) forecast: Forecast,
    pub(super) goal: Option<Goal>,
    pub(super) path: Vec<Cell>,
    /// The last node of the path that Mario stood on.
    pub(super) reached: usize,
    /// The map's frontier when the path was planned.
    planned_frontier: i32,
    pub(super) current: Move,
    /// The node at which Mario last dodged an enemy, and how often in a row.
    pub(super) dodges: (Cell, u8),
    /// A buffer for rehearsals.
    pub(super) draft: Vec<Cue>,
}

impl Pilot {
    pub fn new(view: View) -> Pilot {
        let mut pilot = Pilot {
            frame: view.frame(),
            map: Map::default(),
            reckoning: Reckoning::new(view),
            tracker: None,
            planner: Planner::default(),
            forecast: Forecast::default(),
            goal: None,
            path: Vec::new(),
            reached: 0,
            planned_frontier: 0,
            current: Move::default(),
            dodges: Default::default(),
            draft: Vec::new(),
        };
        pilot.map.observe(view);
        pilot.planner.set_size(view.mario().is_big());
        pilot
    }

    pub fn path(&self) -> &[Cell] {
        &self.path[self.reached..]
    }

    pub fn goal(&self) -> Option<Goal> {
        self.goal
    }

    #[cfg(test)]
    pub fn beliefs(&self) -> (&Mario, &[crate::game::Sprite]) {
        (&self.reckoning.mario, self.tracker.as_ref().map_or(&[], |tracker| &tracker.enemies))
    }

    /// Takes in the frame just played, unless it has done so already.
    pub fn observe(&mut self, view: View) {
        let last_seen = std::mem::replace(&mut self.frame, view.frame());
        if last_seen == self.frame {
            return;
        }
        if last_seen + 1 == self.frame {
            self.infer_motion(view);
        } else {
            (self.reckoning, self.tracker) = (Reckoning::new(view), None);
            self.map.lose_sight();
        }
        let mario = self.reckoning.mario;
        self.map.observe(view);
        self.planner.set_size(mario.is_big());
        self.current.advance(&mario);
        if self.current.end().is_some_and(|end| self.map.has_lost_floor(&end.body)) {
            self.current.call_off();
        }
        if self.goal.is_some()
            && let Some(node) = self.foothold(&mario)
            && let Some(index) = self.path().iter().position(|&step| step == node)
        {
            self.reached += index;
            if self.path().len() == 1 && is_settled(&mario.body, centre(node.column)) {
                self.drop_path();
            }
        }
    }

    fn infer_motion(&mut self, view: View) {
        let Reckoning { mario, world_pauses, .. } = &self.reckoning;
        let step = Step { map: &self.map, mario_x: mario.body.x, is_paused: *world_pauses };
        self.reckoning.update(&self.map, view, self.current.result_of(view.buttons()));
        if let Some(tracker) = &mut self.tracker {
            tracker.update(step, view, &self.reckoning);
        }
    }

    /// Keeps track of enemies from now on, and takes more trouble over obstacles.
    pub(super) fn take_care(&mut self, view: View) {
        if self.tracker.is_none() {
            self.planner.allow_stunts();
            let step = Step { map: &self.map, mario_x: view.mario().x, is_paused: false };
            self.tracker.insert(Tracker::default()).update(step, view, &self.reckoning);
        }
    }

    /// The node that Mario stands on, unless a rehearsed move is under way.
    pub(super) fn foothold(&self, mario: &Mario) -> Option<Cell> {
        (mario.body.on_ground && self.current.end().is_none()).then(|| self.map.node_under(&mario.body))?
    }

    pub(super) fn drop_path(&mut self) {
        self.path.clear();
        (self.goal, self.reached) = (None, 0);
    }

    pub fn plan(&mut self, view: View, goal: Goal) -> bool {
        let start = self.map.node_under(&self.current.end().unwrap_or(&self.reckoning.mario).body);
        let Some(path) = start.and_then(|start| self.planner.find(&self.map, view, start, goal)) else {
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

    pub fn is_rightmost_close_to_end(&self) -> bool {
        self.goal == Some(Goal::Rightmost)
            && self.path().len() <= NEARLY_DONE + 1
            && self.map.frontier > self.planned_frontier
            && self.foothold(&self.reckoning.mario).is_some()
    }
}
