//! Everything that moves, other than Mario: what it is and how it travels.

use super::body::{Body, HALF_WIDTH, Probe, Terrain, Wall, cell_of, row_at};
use super::{Mario, Side};
use crate::level::{CELL, Cell, Enemy, Spawn};

const WALKING_SPEED: f32 = 1.75;
const ITEM_RISE_FRAMES: u8 = 9;
const FLOWER_REST_FRAMES: u8 = 40;
const FLOWER_LAUNCH: f32 = -8.0;

/// The kinds of sprite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Walks.
    Goomba = 2,
    /// Walks, turns at edges, and leaves a shell.
    RedKoopa = 4,
    /// Walks, and leaves a shell.
    GreenKoopa = 6,
    /// Flies straight from a cannon.
    Bullet = 8,
    /// Walks, and can be neither stomped nor burnt.
    Spiky = 9,
    /// Leaps out of a tube.
    Flower = 12,
    /// Still until kicked, then deadly to all.
    Shell = 13,
    /// Makes small Mario big.
    Mushroom = 14,
    /// Lets Mario throw fireballs.
    FireFlower = 15,
    /// Thrown by Mario.
    Fireball = 25,
}

impl Kind {
    /// Height in pixels.
    pub fn height(self) -> f32 {
        match self {
            Kind::RedKoopa | Kind::GreenKoopa => 24.0,
            Kind::Fireball => 8.0,
            _ => 12.0,
        }
    }

    /// Whether it can hurt Mario.
    pub fn is_enemy(self) -> bool {
        !self.is_item() && self != Kind::Fireball
    }

    /// Whether it is a power-up.
    pub fn is_item(self) -> bool {
        matches!(self, Kind::Mushroom | Kind::FireFlower)
    }

    /// Whether it is an enemy that Mario can land on unhurt.
    pub fn is_stompable(self) -> bool {
        self.is_enemy() && !matches!(self, Kind::Spiky | Kind::Flower)
    }

    /// Whether a fireball kills it, and scores.
    pub fn burns(self) -> bool {
        matches!(self, Kind::Goomba | Kind::RedKoopa | Kind::GreenKoopa | Kind::Flower)
    }

    /// How near Mario must be, sideways, to touch it.
    fn reach(self) -> f32 {
        match self {
            Kind::Flower => 8.0,
            Kind::Goomba | Kind::RedKoopa | Kind::GreenKoopa | Kind::Spiky => 12.0,
            _ => 16.0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Life {
    Alive,
    /// Lies still for so many more frames.
    Flattened(u8),
    /// Falls through the terrain for so many more frames.
    Falling(u8),
}

/// An enemy, a shell, an item or a fireball.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprite {
    /// What it is.
    pub kind: Kind,
    /// Where it is and how fast it moves.
    pub body: Body,
    /// The way it goes.
    pub facing: Side,
    /// Whether it still has wings.
    pub winged: bool,
    /// Whether it is a shell at rest.
    pub still: bool,
    /// The cell in which it began its last move, which is where agents see it.
    pub seen_at: Cell,
    pub(super) life: Life,
    pub(super) id: u32,
    /// The spawn cell that may place it again, if it leaves the screen alive.
    pub(super) home: Option<Cell>,
    pub(crate) carried: bool,
    /// A shell that began this frame moving or carried.
    pub(super) strikes: bool,
    /// Leaves the game at the end of this frame.
    pub(super) gone: bool,
    pub(super) born_winged: bool,
    /// Frames that an item has risen, or a flower has rested.
    pub(super) timer: u8,
    /// Where a flower rests.
    pub(super) rest_y: f32,
}

impl Sprite {
    pub(super) fn new(kind: Kind, x: f32, y: f32, facing: Side) -> Sprite {
        let vy = match kind {
            Kind::Shell => -5.0,
            Kind::Fireball => 4.0,
            _ => 0.0,
        };
        let body = Body { vy, ..Body::at(x, y) };
        Sprite {
            kind,
            body,
            facing,
            winged: false,
            still: kind == Kind::Shell,
            seen_at: body.cell(),
            life: Life::Alive,
            id: 0,
            home: None,
            carried: false,
            strikes: false,
            gone: false,
            born_winged: false,
            timer: 0,
            rest_y: y,
        }
    }

    pub(super) fn spawned(spawn: Spawn, cell: Cell, facing: Side) -> Sprite {
        let (left, top) = ((cell.column * CELL) as f32, (cell.row * CELL) as f32);
        let walker = |kind| Sprite {
            winged: spawn.winged,
            born_winged: spawn.winged,
            ..Sprite::new(kind, left + 8.0, top + 15.0, facing)
        };
        let sprite = match spawn.enemy {
            Enemy::Goomba => walker(Kind::Goomba),
            Enemy::RedKoopa => walker(Kind::RedKoopa),
            Enemy::GreenKoopa => walker(Kind::GreenKoopa),
            Enemy::Spiky => walker(Kind::Spiky),
            Enemy::Flower => {
                let mut flower = Sprite::new(Kind::Flower, left + 15.0, top + 24.0, facing);
                flower.body.y -= 1.0;
                flower.body.vy = FLOWER_LAUNCH;
                (0..4).for_each(|_| flower.rise_or_sink());
                flower
            }
        };
        Sprite { home: Some(cell), ..sprite }
    }

    /// Its number in the benchmark's enemy grid. Losing its wings does not change it.
    pub fn code(&self) -> i8 {
        self.kind as i8 + i8::from(self.born_winged)
    }

    /// Whether it is a harmless corpse.
    pub fn is_dead(&self) -> bool {
        self.life != Life::Alive
    }

    /// Whether it is the corpse of a stomped enemy.
    pub fn is_flattened(&self) -> bool {
        matches!(self.life, Life::Flattened(_))
    }

    /// Whether touching it could hurt.
    pub(crate) fn is_threat(&self) -> bool {
        self.kind.is_enemy() && !self.is_dead() && !self.still && !self.carried
    }

    pub(crate) fn touches(&self, mario: &Mario) -> bool {
        self.overlaps(&mario.body, mario.height(), self.kind.reach())
    }

    pub(crate) fn is_stomped_by(&self, mario: &Mario) -> bool {
        self.touches(mario) && !self.is_dead() && self.kind.is_stompable() && mario.comes_down_on(self.body.y)
    }

    pub(super) fn is_hit_by(&self, projectile: &Sprite) -> bool {
        !self.is_dead() && self.overlaps(&projectile.body, projectile.kind.height(), 16.0)
    }

    fn overlaps(&self, other: &Body, height: f32, reach: f32) -> bool {
        let below = other.y - self.body.y;
        (other.x - self.body.x).abs() < reach && below > -self.kind.height() && below < height
    }

    /// Whether it stands in `cell`, so that bumping the block below reaches it.
    pub(super) fn stands_in(&self, cell: Cell) -> bool {
        let half_width = if self.kind == Kind::Flower { 2.0 } else { HALF_WIDTH };
        let left = (cell.column * CELL) as f32;
        self.body.x + half_width > left
            && self.body.x - half_width < left + CELL as f32
            && cell_of(self.body.y - 1.0) == cell.row
    }

    /// Dies, and flies off towards `side`.
    pub(super) fn knock_out(&mut self, side: Side) {
        (self.body.vx, self.body.vy) = match self.kind {
            Kind::Bullet => (0.0, 1.0),
            _ => (side.sign() * 2.0, -5.0),
        };
        self.die(Life::Falling(100));
    }

    pub(crate) fn suffer_stomp(&mut self) {
        match self.kind {
            Kind::Bullet => self.knock_out(self.facing),
            Kind::Shell => (self.still, self.body.vx) = (true, 0.0),
            _ if self.winged => (self.winged, self.body.vy) = (false, 0.0),
            _ => self.die(Life::Flattened(10)),
        }
    }

    fn die(&mut self, life: Life) {
        self.life = life;
        self.home = None;
        self.winged = false;
        self.carried = false;
    }

    /// Moves for one frame.
    pub(crate) fn advance(&mut self, mario_x: f32, terrain: &mut impl Terrain) {
        self.seen_at = self.body.cell();
        self.strikes = self.carried;
        if self.is_dead() {
            return self.decay();
        }
        match self.kind {
            Kind::Bullet => self.body.x += self.facing.sign() * 4.0,
            Kind::Flower => self.leap(mario_x),
            Kind::Fireball => self.skip(terrain),
            Kind::Shell if self.carried => {}
            Kind::Shell => self.skid(terrain),
            Kind::Mushroom | Kind::FireFlower if self.timer < ITEM_RISE_FRAMES => {
                self.timer += 1;
                self.body.y -= 1.0;
            }
            Kind::FireFlower => {}
            _ => self.walk(WALKING_SPEED, terrain),
        }
    }

    fn decay(&mut self) {
        if self.kind == Kind::Fireball {
            self.gone = true;
            return;
        }
        if let Life::Flattened(frames) | Life::Falling(frames) = &mut self.life {
            *frames = frames.saturating_sub(1);
            self.gone |= *frames == 0;
        }
        if let Life::Falling(_) = self.life {
            self.body.x += self.body.vx;
            self.body.y += self.body.vy;
            self.body.vy = damp_in_64_bits(self.body.vy, 0.95) + 1.0;
        }
    }

    fn walk(&mut self, speed: f32, terrain: &mut impl Terrain) {
        self.body.vx = self.facing.sign() * speed;
        let blocked = if self.kind == Kind::RedKoopa && self.is_at_an_edge(terrain) {
            self.body.stop_at_wall();
            true
        } else {
            self.body.move_sideways(self.kind.height(), terrain) != Wall::None
        };
        if blocked {
            self.facing = self.facing.opposite();
        }
        self.fall(terrain);
        self.gather_speed();
    }

    /// What friction, gravity and wings do to a walker after each move.
    #[inline]
    pub(super) fn gather_speed(&mut self) {
        let body = &mut self.body;
        body.vy = match (self.winged, body.on_ground) {
            (true, true) => -10.0,
            (true, false) => body.vy * 0.95 + 0.6,
            (false, true) => body.vy * 0.85,
            (false, false) => body.vy * 0.85 + 2.0,
        };
    }

    fn is_at_an_edge(&self, terrain: &mut impl Terrain) -> bool {
        let body = &self.body;
        let column = cell_of(body.x + body.vx + HALF_WIDTH.copysign(body.vx));
        body.on_ground && terrain(column, row_at(body.y + CELL as f32), Probe::Sole) == 0
    }

    #[inline(always)]
    fn fall(&mut self, terrain: &mut impl Terrain) {
        self.body.on_ground = false;
        self.body.move_vertically(self.body.vy, self.kind.height(), 0.0, terrain);
    }

    fn skid(&mut self, terrain: &mut impl Terrain) {
        // Momentum outlasts a bump from below, or being carried.
        if self.body.vx.abs() > 2.0 {
            (self.facing, self.still) = (Side::of(self.body.vx), false);
        }
        self.strikes = !self.still;
        self.walk(if self.still { 0.0 } else { 11.0 }, terrain);
    }

    fn skip(&mut self, terrain: &mut impl Terrain) {
        self.body.vx = self.facing.sign() * 8.0;
        if self.body.move_sideways(self.kind.height(), terrain) != Wall::None {
            self.knock_out(self.facing.opposite());
        }
        self.fall(terrain);
        let body = &mut self.body;
        body.vy = if body.on_ground { -10.0 * 0.95 } else { body.vy * 0.95 + 1.5 };
    }

    fn leap(&mut self, mario_x: f32) {
        if self.body.y >= self.rest_y {
            self.body.y = self.rest_y;
            self.timer = self.timer.saturating_add(1);
            let clear = (mario_x - self.body.x).abs() >= 25.0;
            self.body.vy = if self.timer > FLOWER_REST_FRAMES && clear { FLOWER_LAUNCH } else { 0.0 };
        } else {
            self.timer = 0;
        }
        self.rise_or_sink();
    }

    pub(super) fn rise_or_sink(&mut self) {
        self.body.y += self.body.vy;
        self.slow_flower();
    }

    pub(super) fn slow_flower(&mut self) {
        self.body.vy = damp_in_64_bits(self.body.vy, 0.9) + 0.1;
    }
}

/// The benchmark multiplies these by a `double`, which rounds differently.
fn damp_in_64_bits(speed: f32, factor: f64) -> f32 {
    (f64::from(speed) * factor) as f32
}
