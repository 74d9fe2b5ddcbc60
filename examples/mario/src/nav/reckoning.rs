//! Working out how Mario moves from where he is seen and what he pressed.
//!
//! The agent plays its own buttons on its own map. That is exact until something that the map does
//! not hold moves him, which is nearly always a stomp.

use super::map::Map;
use crate::game::mario::INERTIA;
use crate::game::{Mario, SeenMario, View};

/// Mario as the agent believes him to be.
#[derive(Clone, Debug)]
pub(super) struct Reckoning {
    pub mario: Mario,
    /// Mario as he met the enemy that he rebounded from in the last frame.
    pub stomp: Option<Mario>,
    /// Whether his mode changed in the last frame, so that nothing else will move in the next.
    pub world_pauses: bool,
}

impl Reckoning {
    /// Mario at first sight, taken to be at rest.
    pub fn new(view: View) -> Reckoning {
        let seen = view.mario();
        let mut reckoning = Reckoning { mario: Mario::new(seen.mode), stomp: None, world_pauses: false };
        reckoning.accept(&seen);
        reckoning
    }

    /// Follows the frame just played. `map` must be as it was before that frame, and `rehearsed` is
    /// the result of its buttons if that is known already.
    #[inline]
    pub fn update(&mut self, map: &Map, view: View, rehearsed: Option<&Mario>) {
        let (seen, before, old_mode) = (view.mario(), self.mario.body, self.mario.mode);
        if let Some(rehearsed) = rehearsed {
            self.mario = *rehearsed;
        } else {
            self.mario.steer(view.buttons());
            self.mario.travel(&mut map.terrain());
        }
        self.stomp = None;
        let body = &self.mario.body;
        if (body.x, body.y, body.on_ground) != (seen.x, seen.y, seen.on_ground) {
            self.explain_surprise(view, seen.x - before.x, seen.y - before.y);
        }
        self.world_pauses = seen.mode != old_mode;
        if seen.mode < old_mode {
            self.mario.flinch();
        }
        self.accept(&seen);
    }

    #[cold]
    fn explain_surprise(&mut self, view: View, across: f32, down: f32) {
        let (seen, expected) = (view.mario(), self.mario);
        let mut underfoot = view.enemies().filter(|enemy| enemy.kind.is_stompable());
        if seen.x == expected.body.x
            && !seen.on_ground
            && underfoot.any(|enemy| enemy.as_sprite().is_stomped_by(&expected))
        {
            self.stomp = Some(expected);
            self.mario.rebound();
        } else {
            self.mario.body.vx = across * INERTIA;
            self.mario.body.vy = Mario::fall_speed_after(down, seen.on_ground);
        }
    }

    fn accept(&mut self, seen: &SeenMario) {
        let mario = &mut self.mario;
        (mario.body.x, mario.body.y, mario.body.on_ground) = (seen.x, seen.y, seen.on_ground);
        (mario.mode, mario.may_jump, mario.may_shoot) = (seen.mode, seen.may_jump, seen.may_shoot);
    }
}
