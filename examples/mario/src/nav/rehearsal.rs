//! Trying a move on the map before making it, with the game's own physics.

use super::map::Map;
use crate::game::mario::RUN_ACCELERATION;
use crate::game::{BOTTOM, Body, Buttons, Mario, Side};
use crate::level::{CELL, Cell};

/// Holding Jump for longer than this adds nothing.
pub(super) const FULL_JUMP: u8 = 8;
/// No single move takes longer than this many frames.
const LONGEST_MOVE: u8 = 40;

/// The pixel in the middle of a column.
pub(super) fn centre(column: i32) -> f32 {
    (column * CELL + CELL / 2) as f32
}

/// The pixels that Mario covers if he moves at `speed` now and then brakes hard: a close fit.
fn stopping_distance(speed: f32) -> f32 {
    speed * (0.75 + 0.225 * speed.abs())
}

/// The buttons that take Mario to `x` soonest and stop him there, on the ground or in the air.
#[inline]
pub(super) fn steer_to(body: &Body, x: f32) -> Buttons {
    let side = Side::of(x - body.x);
    let (room, speed) = ((x - body.x).abs() + RUN_ACCELERATION / 2.0, body.vx * side.sign());
    Buttons::SPEED
        | if stopping_distance(speed + RUN_ACCELERATION) <= room {
            side.button()
        } else {
            side.opposite().button().when(stopping_distance(speed) > room)
        }
}

/// Whether Mario has all but stopped at `x`.
pub(super) fn is_settled(body: &Body, x: f32) -> bool {
    (body.x - x).abs() < 2.5 && body.vx.abs() < 1.5
}

/// A trip through the air.
#[derive(Clone, Copy, Debug)]
pub(super) struct Flight {
    /// Frames for which Jump is held; 0 to fall.
    pub hold: u8,
    /// Frames for which Mario stays over where he started, to clear an overhang.
    pub wait: u8,
    /// The pixel that he then steers to.
    pub aim: f32,
}

/// One rehearsed frame: if Mario is as it was foreseen, these are the buttons to hold.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cue {
    pub mario: Mario,
    pub buttons: Buttons,
}

/// The rehearsed move that Mario is in the middle of, if any.
#[derive(Clone, Debug, Default)]
pub(super) struct Move {
    script: Vec<Cue>,
    /// The cue for the coming frame.
    due: usize,
    end: Option<Mario>,
}

impl Move {
    /// Takes on what has been rehearsed, and returns its first buttons.
    pub fn start(&mut self, rehearsal: Rehearsal) -> Option<Buttons> {
        std::mem::swap(&mut self.script, rehearsal.script);
        self.due = 0;
        self.end = (!self.script.is_empty()).then_some(rehearsal.mario);
        self.buttons()
    }

    /// Mario as the move will leave him.
    pub fn end(&self) -> Option<&Mario> {
        self.end.as_ref()
    }

    pub fn buttons(&self) -> Option<Buttons> {
        self.end.map(|_| self.script[self.due].buttons)
    }

    /// Mario after the coming frame, if these are the buttons that were rehearsed for it.
    pub fn result_of(&self, buttons: Buttons) -> Option<&Mario> {
        let end = self.end.as_ref().filter(|_| self.script[self.due].buttons == buttons)?;
        Some(self.script.get(self.due + 1).map_or(end, |cue| &cue.mario))
    }

    pub fn call_off(&mut self) {
        self.end = None;
    }

    /// Goes on to the next cue. The move is off if anything has pushed Mario out of it.
    pub fn advance(&mut self, actual: &Mario) {
        self.due += 1;
        let is_as_foreseen = |Cue { mario, .. }: &Cue| {
            mario.body == actual.body
                && mario.may_jump == actual.may_jump
                && mario.height() == actual.height()
                && mario.mode == actual.mode
        };
        if self.end.is_some() && !self.script.get(self.due).is_some_and(is_as_foreseen) {
            self.end = None;
        }
    }

    /// Runs a fresh rehearsal through the rest of the move.
    pub fn replay(&self, rehearsal: &mut Rehearsal) {
        if let Some(end) = self.end {
            rehearsal.script.extend_from_slice(&self.script[self.due..]);
            rehearsal.mario = end;
        }
    }
}

/// A copy of Mario that moves on the map, and the script of what it has done.
pub(super) struct Rehearsal<'a> {
    pub map: &'a Map,
    pub mario: Mario,
    pub script: &'a mut Vec<Cue>,
}

impl<'a> Rehearsal<'a> {
    pub fn new(map: &'a Map, mario: &Mario, script: &'a mut Vec<Cue>) -> Rehearsal<'a> {
        script.clear();
        Rehearsal { map, mario: *mario, script }
    }

    pub fn step(&mut self, buttons: Buttons) {
        self.script.push(Cue { mario: self.mario, buttons });
        self.mario.steer(buttons);
        self.mario.travel(&mut self.map.terrain());
    }

    /// Keeps what `moves` does if it returns true, and otherwise undoes it.
    pub fn attempt(&mut self, moves: impl FnOnce(&mut Self) -> bool) -> bool {
        let frames = self.script.len();
        let worked = moves(self);
        if !worked {
            self.rewind_to(frames);
        }
        worked
    }

    /// Undoes all but the first `frames`.
    pub fn rewind_to(&mut self, frames: usize) {
        if let Some(cue) = self.script.get(frames) {
            self.mario = cue.mario;
            self.script.truncate(frames);
        }
    }

    /// Walks to `x` and stops. False if Mario leaves the ground or never gets there.
    pub fn walk_to(&mut self, x: f32) -> bool {
        for _ in 0..LONGEST_MOVE {
            if !self.mario.body.on_ground || is_settled(&self.mario.body, x) {
                return self.mario.body.on_ground;
            }
            self.step(steer_to(&self.mario.body, x));
        }
        false
    }

    /// Flies, and returns the node that Mario lands on and can stop on, unless it is below `lowest_row`.
    pub fn fly(&mut self, flight: Flight, lowest_row: i32) -> Option<Cell> {
        let (start, lowest) = (self.mario.body.x, BOTTOM.min(((lowest_row + 1) * CELL) as f32));
        let mut has_flown = !self.mario.body.on_ground;
        for frame in 0..LONGEST_MOVE {
            let aim = if frame < flight.wait { start } else { flight.aim };
            self.step(steer_to(&self.mario.body, aim) | Buttons::JUMP.when(frame < flight.hold));
            let body = &self.mario.body;
            if !body.on_ground {
                has_flown = true;
            } else if has_flown {
                if let Some(node) = self.foothold() {
                    return Some(node);
                }
            } else if body.vx == 0.0 {
                return None;
            }
            if body.y > lowest && body.vy > 0.0 {
                return None;
            }
        }
        None
    }

    pub fn foothold(&self) -> Option<Cell> {
        foothold(self.map, &self.mario.body)
    }
}

/// The node that Mario stands on, unless he is bound to skid off its floor.
pub(super) fn foothold(map: &Map, body: &Body) -> Option<Cell> {
    let node = map.node_under(body)?;
    let braked = (body.vx.abs() - RUN_ACCELERATION).max(0.0).copysign(body.vx);
    let stop = Body { x: body.x + stopping_distance(braked), ..*body };
    let is_wall = map.column(stop.cell().column).solid >> node.row & 1 != 0;
    (is_wall || map.node_under(&stop).is_some()).then_some(node)
}
