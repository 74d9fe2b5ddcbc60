//! Mario's own moves. They need only terrain, so the path follower can rehearse them.

use super::body::{Body, Terrain, Wall};
use super::{Buttons, Side};
use crate::level::{Cell, Mode};

const JUMP_FRAMES: i8 = 7;
const BOUNCE_FRAMES: i8 = 8;
const WALL_JUMP_FRAMES: i8 = 6;
const FRAMES_INVULNERABLE: u8 = 32;
const JUMP_SPEED: f32 = -1.9;
const WALL_JUMP_SPEED: f32 = -2.0;
const WALL_JUMP_PUSH: f32 = 6.0;
pub(crate) const WALK_ACCELERATION: f32 = 0.6;
pub(crate) const RUN_ACCELERATION: f32 = 1.2;
pub(crate) const INERTIA: f32 = 0.89;

/// The player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mario {
    /// Where he is and how fast he moves.
    pub body: Body,
    /// His size and power.
    pub mode: Mode,
    /// The way he looks, and throws.
    pub facing: Side,
    /// Whether he crouches.
    pub ducking: bool,
    /// Whether he slides down a wall.
    pub sliding: bool,
    /// Whether pressing Jump now would start a jump.
    pub may_jump: bool,
    /// Whether Speed was up in the last frame, so that pressing it now would throw.
    pub may_shoot: bool,
    /// Frames for which he cannot be hurt.
    pub invulnerable: u8,
    was_on_ground: bool,
    /// Frames of thrust left: positive in a jump, negative in a wall jump.
    thrust: i8,
    wall_push: f32,
}

impl Mario {
    pub(crate) fn new(mode: Mode) -> Mario {
        Mario {
            body: Body::at(32.0, 0.0),
            mode,
            facing: Side::Right,
            ducking: false,
            sliding: false,
            may_jump: false,
            may_shoot: false,
            invulnerable: 0,
            was_on_ground: false,
            thrust: 0,
            wall_push: 0.0,
        }
    }

    /// Whether he is two cells tall when he stands.
    pub fn is_big(&self) -> bool {
        self.mode != Mode::Small
    }

    /// His height in pixels.
    pub fn height(&self) -> f32 {
        if self.is_big() && !self.ducking { 24.0 } else { 12.0 }
    }

    /// Mario at rest in the middle of a cell that has a floor.
    pub(crate) fn standing_in(cell: Cell, mode: Mode) -> Mario {
        Mario { body: Body { on_ground: true, ..Body::landing_in(cell) }, may_jump: true, ..Mario::new(mode) }
    }

    /// Whether holding Jump would take him higher.
    pub(crate) fn is_thrusting(&self) -> bool {
        self.thrust > 0
    }

    /// Changes all that an agent is not told.
    #[cfg(test)]
    pub(super) fn change_secrets(&mut self) {
        (self.body.vx, self.body.vy) = (3.0 - self.body.vx, 1.0 - self.body.vy);
        (self.facing, self.ducking, self.sliding) = (self.facing.opposite(), !self.ducking, !self.sliding);
        (self.invulnerable, self.was_on_ground, self.thrust) = (20, !self.was_on_ground, 3 - self.thrust);
    }

    /// The first half of a frame: the buttons change his velocity.
    #[inline(always)]
    pub(crate) fn steer(&mut self, buttons: Buttons) {
        self.invulnerable = self.invulnerable.saturating_sub(1);
        self.was_on_ground = self.body.on_ground;
        if self.body.on_ground {
            self.ducking = buttons.holds(Buttons::DOWN) && self.is_big();
        }
        if self.body.vx.abs() > 2.0 {
            self.facing = Side::of(self.body.vx);
        }
        self.jump(buttons.holds(Buttons::JUMP));

        let running = buttons.holds(Buttons::SPEED);
        let mut pushing = false;
        for side in [Side::Left, Side::Right] {
            if buttons.holds(side.button()) && !self.ducking {
                pushing = true;
                self.sliding &= self.facing == side;
                self.body.vx += side.sign() * if running { RUN_ACCELERATION } else { WALK_ACCELERATION };
                if self.thrust >= 0 {
                    self.facing = side;
                }
            }
        }
        self.sliding &= pushing && self.body.vy >= 0.0 && !self.body.on_ground;
        self.may_shoot = !running;
        self.may_jump = (self.body.on_ground || self.sliding) && !buttons.holds(Buttons::JUMP);
    }

    #[inline]
    fn jump(&mut self, held: bool) {
        let off_a_wall = self.thrust < 0 && !self.body.on_ground && !self.sliding;
        if !held && !off_a_wall {
            self.thrust = 0;
        } else if self.thrust < 0 {
            self.push_off_wall();
            self.thrust += 1;
        } else if self.body.on_ground && self.may_jump {
            self.take_off(JUMP_FRAMES);
        } else if self.sliding && self.may_jump {
            self.facing = self.facing.opposite();
            self.wall_push = self.facing.sign() * WALL_JUMP_PUSH;
            self.thrust = -WALL_JUMP_FRAMES;
            self.sliding = false;
            self.push_off_wall();
        } else if self.thrust > 0 {
            self.body.vy = f32::from(self.thrust) * JUMP_SPEED;
            self.thrust -= 1;
        }
    }

    fn take_off(&mut self, frames: i8) {
        self.thrust = frames;
        self.body.vy = f32::from(frames) * JUMP_SPEED;
        self.body.on_ground = false;
        self.sliding = false;
    }

    fn push_off_wall(&mut self) {
        self.body.vx = self.wall_push;
        self.body.vy = f32::from(-self.thrust) * WALL_JUMP_SPEED;
    }

    /// The second half of a frame: he moves, then friction and gravity act.
    #[inline]
    pub(crate) fn travel(&mut self, terrain: &mut impl Terrain) {
        if self.body.vx.abs() < 0.5 {
            self.body.vx = 0.0;
        }
        if self.sliding {
            self.body.vy *= 0.5;
        }
        self.body.on_ground = false;
        if self.body.vx != 0.0 {
            self.sliding = self.body.move_sideways(self.height(), terrain) == Wall::Full;
        }
        self.move_vertically(self.body.vy, terrain);
        if self.body.x < 0.0 {
            (self.body.x, self.body.vx) = (0.0, 0.0);
        }
        self.body.vx *= INERTIA;
        self.body.vy = Mario::fall_speed_after(self.body.vy, self.body.on_ground);
    }

    /// His downward speed after a frame in which it was `speed`.
    #[inline]
    pub(crate) fn fall_speed_after(speed: f32, on_ground: bool) -> f32 {
        if on_ground { speed * 0.85 } else { speed * 0.85 + 3.0 }
    }

    #[inline]
    fn move_vertically(&mut self, distance: f32, terrain: &mut impl Terrain) {
        if self.body.move_vertically(distance, self.height(), 1.0, terrain) {
            self.thrust = 0;
        }
    }

    /// Whether touching a sprite whose feet are at `y` is a stomp.
    pub(crate) fn comes_down_on(&self, y: f32) -> bool {
        self.body.vy > 0.0 && self.body.y <= y && !(self.body.on_ground && self.was_on_ground)
    }

    /// Rebounds from a stomped sprite whose middle is at `y`.
    pub(crate) fn bounce(&mut self, y: f32, terrain: &mut impl Terrain) {
        self.move_vertically(y - self.body.y, terrain);
        self.rebound();
    }

    /// The speed that a stomp gives him.
    pub(crate) fn rebound(&mut self) {
        self.take_off(BOUNCE_FRAMES);
        self.invulnerable = 1;
    }

    /// A hit that he survives protects him for a while.
    pub(crate) fn flinch(&mut self) {
        self.invulnerable = FRAMES_INVULNERABLE;
    }
}
