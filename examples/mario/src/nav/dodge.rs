//! Looking ahead at enemies, and finding a move that none of them spoils.

use super::crossing::is_soon_on;
use super::map::Map;
use super::rehearsal::{Cue, FULL_JUMP, Flight, Rehearsal, steer_to};
use crate::game::{Kind, Mario, Side, Sprite};
use crate::level::{Cell, HEIGHT};

/// Frames that enemies are foreseen for.
const HORIZON: usize = 20;
/// Frames for which a move must be safe, however short it is.
const SAFE_FRAMES: usize = 8;
/// Frames that Mario needs after a landing to get away again.
const RECOVERY_FRAMES: usize = 3;
/// Enemies further away than this many pixels, across or up and down, are left for later.
const RANGE: (f32, f32) = (112.0, 96.0);

/// Where the enemies near Mario will be in the coming frames.
#[derive(Clone, Debug, Default)]
pub(super) struct Forecast {
    /// For each enemy, its state after 1, 2, 3 and more frames.
    tracks: Vec<[Sprite; HORIZON]>,
    /// The frame that the tracks start from.
    frame: u32,
    spare: Vec<[Sprite; HORIZON]>,
}

impl Forecast {
    /// Foresees the enemies near Mario, and says whether there are any.
    pub fn update<'a>(
        &mut self,
        map: &Map,
        mario: &Mario,
        enemies: impl Iterator<Item = &'a Sprite>,
        frame: u32,
    ) -> bool {
        let mario = mario.body;
        let is_next_frame = std::mem::replace(&mut self.frame, frame) + 1 == frame;
        std::mem::swap(&mut self.tracks, &mut self.spare);
        self.tracks.clear();
        for sprite in enemies.filter(|sprite| sprite.is_threat()) {
            if (sprite.body.x - mario.x).abs() > RANGE.0 || (sprite.body.y - mario.y).abs() > RANGE.1 {
                continue;
            }
            let mut latest = *sprite;
            let mut track = [latest; HORIZON];
            let mut known = 0;
            // An enemy that did as foreseen needs only one more frame.
            if let Some(old) = self
                .spare
                .iter()
                .find(|old| is_next_frame && old[0] == *sprite && sprite.kind != Kind::Flower)
            {
                (known, latest) = (HORIZON - 1, old[HORIZON - 1]);
                track[..known].copy_from_slice(&old[1..]);
            }
            for next in &mut track[known..] {
                latest.advance(mario.x, &mut map.terrain());
                *next = latest;
            }
            self.tracks.push(track);
        }
        !self.tracks.is_empty()
    }

    /// Whether Mario is hurt in the rest of `script`, which leaves him as `end`. A stomp ends the danger.
    pub fn hurts(&self, script: &[Cue], end: &Mario) -> bool {
        let states = script.iter().skip(1).map(|cue| &cue.mario).chain([end]);
        for (frame, mario) in states.take(HORIZON).enumerate() {
            let mut met =
                self.tracks.iter().map(|track| &track[frame]).filter(|enemy| enemy.touches(mario)).peekable();
            if met.peek().is_none() {
                continue;
            }
            if met.all(|enemy| enemy.kind.is_stompable() && mario.comes_down_on(enemy.body.y)) {
                return false;
            }
            if mario.invulnerable == 0 {
                return true;
            }
        }
        false
    }

    /// Whether the move rehearsed so far is safe, with a few more frames of steering to `aim`.
    pub fn clears(&self, rehearsal: &mut Rehearsal, aim: f32) -> bool {
        let mut is_safe = false;
        rehearsal.attempt(|rehearsal| {
            for _ in rehearsal.script.len()..SAFE_FRAMES.max(rehearsal.script.len() + RECOVERY_FRAMES) {
                rehearsal.step(steer_to(&rehearsal.mario.body, aim));
            }
            is_safe = !self.hurts(rehearsal.script, &rehearsal.mario);
            false
        });
        is_safe
    }

    /// Looks for a safe move: onward along `path` if there is one, then on the spot, then anywhere.
    pub fn dodge(&self, rehearsal: &mut Rehearsal, path: &[Cell], onward: Side) -> bool {
        let mario = rehearsal.mario;
        let holds: &[u8] = match (mario.body.on_ground, mario.may_jump) {
            (true, true) => &[2, FULL_JUMP],
            (true, false) => &[],
            (false, _) if mario.body.vy < 0.0 => &[0, FULL_JUMP],
            (false, _) => &[0],
        };
        let aim = |ahead: f32| mario.body.x + onward.sign() * ahead;
        let flies = |rehearsal: &mut Rehearsal, aheads: &[f32], is_good: &dyn Fn(Cell) -> bool| {
            let mut flights = aheads
                .iter()
                .flat_map(|&ahead| holds.iter().map(move |&hold| Flight { hold, wait: 0, aim: aim(ahead) }));
            flights.any(|flight| {
                rehearsal
                    .attempt(|r| r.fly(flight, HEIGHT).is_some_and(is_good) && self.clears(r, flight.aim))
            })
        };
        flies(rehearsal, &[96.0, 56.0, 32.0], &|node| is_soon_on(path, node) && node != path[0])
            || mario.body.on_ground
                && [0.0, -24.0].into_iter().any(|ahead| self.steps_to(rehearsal, aim(ahead)))
            || flies(rehearsal, &[0.0, 24.0, -24.0, 56.0, -56.0], &|_| true)
    }

    /// Takes one step towards `x`, if going there keeps Mario on his floor and safe.
    fn steps_to(&self, rehearsal: &mut Rehearsal, x: f32) -> bool {
        let is_safe = rehearsal.attempt(|rehearsal| {
            rehearsal.step(steer_to(&rehearsal.mario.body, x));
            rehearsal.walk_to(x) && self.clears(rehearsal, x)
        });
        if is_safe {
            rehearsal.rewind_to(1);
        }
        is_safe
    }
}
