//! Turning a path into buttons.
//!
//! Mario runs along each floor, always able to stop at the point where the path leaves it. Near that
//! point he rehearses a few jumps in every frame, and takes the first that lands on the path. If he
//! comes to rest there without one, he tries run-ups before giving the link up. The careful follower
//! also tries stunts.

use super::Pilot;
use super::crossing::{Crossing, RANGE, recover, stretch};
use super::planner::STUNT_EFFORT;
use super::rehearsal::{Rehearsal, centre, is_settled, steer_to};
use super::stunt::improvise;
use crate::game::{Buttons, Mario, Side, View};
use crate::level::Cell;

/// After dodging this often at one node, Mario takes the hit if he can: the enemy may never leave.
const LONGEST_WAIT: u8 = 80;

/// The path cannot be followed from where Mario is.
struct Astray;

impl Pilot {
    pub fn follow(&mut self, view: View) -> Buttons {
        let mario = self.reckoning.mario;
        if let Ok(buttons) = self.next_buttons(&mario) {
            return buttons;
        }
        if !self.goal.is_some_and(|goal| self.plan(view, goal)) {
            self.drop_path();
        }
        self.next_buttons(&mario).unwrap_or_else(|Astray| self.hold_position())
    }

    pub fn follow_safely(&mut self, view: View) -> Buttons {
        self.take_care(view);
        let (buttons, mario) = (self.follow(view), &self.reckoning.mario);
        let enemies = self.tracker.iter().flat_map(|tracker| &tracker.enemies);
        if !self.forecast.update(&self.map, mario, enemies, self.frame) {
            return buttons;
        }
        let (path, aim) = (&self.path[self.reached..], self.aim_after_move(mario));
        let mut rehearsal = Rehearsal::new(&self.map, mario, &mut self.draft);
        self.current.replay(&mut rehearsal);
        if self.forecast.clears(&mut rehearsal, aim) {
            return buttons;
        }
        rehearsal.rewind_to(0);
        let soon = path.iter().skip(1).take(4).next_back();
        let onward = soon.map_or(mario.facing, |node| Side::of(centre(node.column) - mario.body.x));
        if !self.forecast.dodge(&mut rehearsal, path, onward) {
            return buttons;
        }
        if let Some(&node) = path.first() {
            let dodges = if self.dodges.0 == node { self.dodges.1.saturating_add(1) } else { 1 };
            self.dodges = (node, dodges);
            if dodges > LONGEST_WAIT && mario.is_big() {
                return buttons;
            }
            self.planner.excuse(node);
        }
        self.current.start(rehearsal).unwrap_or(buttons)
    }

    pub fn hold_position(&mut self) -> Buttons {
        let mario = self.reckoning.mario;
        let x = self.foothold(&mario).map_or(mario.body.x, |node| centre(node.column));
        self.carry_on(&mario).unwrap_or(steer_to(&mario.body, x))
    }

    /// Where Mario will steer to once the move under way, if any, is done.
    fn aim_after_move(&self, mario: &Mario) -> f32 {
        let path = self.path();
        let (end, start) = match self.current.end() {
            Some(end) => {
                let landing = self.map.node_under(&end.body);
                (end, path.iter().position(|&node| Some(node) == landing))
            }
            None => (mario, Some(0)),
        };
        let last = start.and_then(|start| stretch(&path[start..]).last());
        last.map_or(end.body.x, |node| centre(node.column))
    }

    /// The next buttons of the move under way or, in the air, of a way down.
    fn carry_on(&mut self, mario: &Mario) -> Option<Buttons> {
        if mario.body.on_ground || self.current.end().is_some() {
            return self.current.buttons();
        }
        let mut rehearsal = Rehearsal::new(&self.map, mario, &mut self.draft);
        recover(&mut rehearsal, &self.path[self.reached..]).then(|| self.current.start(rehearsal))?
    }

    fn next_buttons(&mut self, mario: &Mario) -> Result<Buttons, Astray> {
        if let Some(buttons) = self.carry_on(mario) {
            return Ok(buttons);
        }
        let walk = stretch(self.path());
        let (&here, &from) = walk.first().zip(walk.last()).ok_or(Astray)?;
        let approach = steer_to(&mario.body, centre(from.column));
        if !mario.body.on_ground {
            return Ok(approach);
        }
        let has_room = walk.iter().skip(1).take(3).all(|&node| self.map.has_room(node, mario.is_big()));
        if !has_room || self.map.node_under(&mario.body) != Some(here) {
            return Err(Astray);
        }
        let onward = self.reached + walk.len();
        if onward == self.path.len() || (centre(from.column) - mario.body.x).abs() > RANGE {
            return Ok(approach);
        }
        Ok(self.cross(mario, from, onward)?.unwrap_or(approach))
    }

    /// Starts on the link from `from` to the path's node number `onward`, if the moment has come.
    fn cross(&mut self, mario: &Mario, from: Cell, onward: usize) -> Result<Option<Buttons>, Astray> {
        let to = self.path[onward];
        let is_ready = is_settled(&mario.body, centre(from.column)) && mario.may_jump;
        let is_stunt = self.planner.is_stunt(from, to);
        let link = self.map.link(from, to, mario.is_big());
        let crossing = link.map(|link| Crossing { kind: link.kind, from, onward: &self.path[onward..] });
        let mut rehearsal = Rehearsal::new(&self.map, mario, &mut self.draft);
        if crossing.is_none() && !is_stunt {
            return Err(Astray);
        }
        if is_ready {
            let effort = if is_stunt { STUNT_EFFORT } else { STUNT_EFFORT / 8 };
            let is_crossed = self.planner.note_struggle(from, to)
                && (crossing.is_some_and(|crossing| crossing.try_everything(&mut rehearsal))
                    || self.planner.allows_stunts()
                        && improvise(&mut rehearsal, &self.path[onward..], effort));
            if !is_crossed {
                self.planner.ban(from, to);
                return Err(Astray);
            }
        } else if let Some(crossing) = crossing {
            crossing.try_now(&mut rehearsal);
        }
        let buttons = self.current.start(rehearsal);
        if buttons.is_some() {
            self.planner.note_leap_to(to);
        }
        Ok(buttons)
    }
}
