//! Bodies, bullets and the game's constants, in metres and seconds.
//!
//! Only arithmetic and square roots are used, so a seed gives the same game on every platform.

use std::time::Duration;

use euclid::vec2;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::SplitMix64;

/// A place or a velocity.
pub type Vector = euclid::default::Vector2D<f64>;

/// The game's time between two ticks.
pub const TICK: Duration = Duration::from_millis(20);
/// Where the item lies. The hero starts at the origin.
pub const GOAL: Vector = vec2(60.0, 0.0);
/// The hero's health at the start.
pub const FULL_HEALTH: u32 = 100;
/// The bullets that kill an enemy.
pub const LETHAL_HITS: u32 = 3;

pub(crate) const BODY_RADIUS: f64 = 0.5;
pub(crate) const HERO_SPEED: f64 = 4.0;
pub(crate) const ENEMY_SPEED: f64 = 2.5;

const ENEMIES: usize = 16;
const HORDE_RADIUS: f64 = 10.0;
const HORDE_SPACING: f64 = 2.0;
const RELOAD: Duration = Duration::from_millis(2700);
/// The most that a bullet strays sideways, for each metre that it flies.
const SPREAD: f64 = 0.05;
/// A bullet moves less than a body's radius in a tick, so it cannot jump over one.
const BULLET_SPEED: f64 = 20.0;
const BULLET_RANGE: f64 = 20.0;

/// Something that walks. It keeps its velocity until its tree changes it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Body {
    /// Its centre.
    pub position: Vector,
    /// In metres a second.
    pub velocity: Vector,
}

impl Body {
    pub(crate) fn distance_to(&self, place: Vector) -> f64 {
        (place - self.position).length()
    }

    pub(crate) fn touches(&self, place: Vector) -> bool {
        self.distance_to(place) <= 2.0 * BODY_RADIUS
    }

    /// A unit vector. Any will do for the place that it stands on.
    pub(crate) fn heading_to(&self, place: Vector) -> Vector {
        (place - self.position).try_normalize().unwrap_or(vec2(1.0, 0.0))
    }

    pub(crate) fn stop(&mut self) {
        self.velocity = Vector::zero();
    }

    fn advance(&mut self) {
        self.position += self.velocity * TICK.as_secs_f64();
    }
}

/// One of the horde.
#[derive(Clone, Copy, Debug)]
pub struct Enemy {
    /// Where it is and where it is going.
    pub body: Body,
    /// The bullets that it has taken.
    pub hits: u32,
}

impl Enemy {
    /// Whether it still acts and stops bullets.
    pub fn is_alive(&self) -> bool {
        self.hits < LETHAL_HITS
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bullet {
    pub body: Body,
    origin: Vector,
}

/// Everything that the trees sense and change.
#[derive(Clone, Debug)]
pub struct World {
    /// The body that the tree under study steers.
    pub hero: Body,
    /// The hero's. She dies at 0.
    pub health: u32,
    /// The dead stay in the list, so an index names one enemy for the whole game.
    pub enemies: Vec<Enemy>,
    pub(crate) bullets: Vec<Bullet>,
    pub(crate) bullets_fired: u32,
    reloading: Duration,
    random: SplitMix64,
}

impl World {
    /// Sixteen enemies scattered over a disc, halfway to the goal.
    pub fn with_horde(seed: u64) -> World {
        let mut world = World::with_enemies(seed, []);
        while world.enemies.len() < ENEMIES {
            let mut coordinate = || world.random.random_range(-HORDE_RADIUS..HORDE_RADIUS);
            let offset: Vector = vec2(coordinate(), coordinate());
            let place = GOAL / 2.0 + offset;
            let has_room = world.enemies.iter().all(|other| other.body.distance_to(place) >= HORDE_SPACING);
            if has_room && offset.length() <= HORDE_RADIUS {
                world.add_enemy(place);
            }
        }
        world
    }

    /// Enemies at the given places. The seed decides how bullets stray.
    pub fn with_enemies(seed: u64, places: impl IntoIterator<Item = Vector>) -> World {
        let mut world = World {
            hero: Body::default(),
            health: FULL_HEALTH,
            enemies: Vec::new(),
            bullets: Vec::new(),
            bullets_fired: 0,
            reloading: Duration::ZERO,
            random: SplitMix64::seed_from_u64(seed),
        };
        places.into_iter().for_each(|place| world.add_enemy(place));
        world
    }

    fn add_enemy(&mut self, position: Vector) {
        let body = Body { position, ..Body::default() };
        self.enemies.push(Enemy { body, hits: 0 });
    }

    /// The index and place of each living enemy.
    pub(crate) fn living(&self) -> impl Iterator<Item = (usize, Vector)> {
        let living = self.enemies.iter().enumerate().filter(|(_, enemy)| enemy.is_alive());
        living.map(|(index, enemy)| (index, enemy.body.position))
    }

    /// Does nothing while the gun reloads.
    pub(crate) fn fire_at(&mut self, place: Vector) {
        if !self.reloading.is_zero() {
            return;
        }
        let aim = self.hero.heading_to(place);
        let stray = vec2(-aim.y, aim.x) * self.random.random_range(-SPREAD..SPREAD);
        let origin = self.hero.position;
        let body = Body { position: origin, velocity: (aim + stray).normalize() * BULLET_SPEED };
        self.bullets.push(Bullet { body, origin });
        self.bullets_fired += 1;
        self.reloading = RELOAD;
    }

    /// Moves everything on by one tick.
    pub(crate) fn advance(&mut self) {
        self.reloading = self.reloading.saturating_sub(TICK);
        self.hero.advance();
        for enemy in self.enemies.iter_mut().filter(|enemy| enemy.is_alive()) {
            enemy.body.advance();
        }
        self.bullets.retain_mut(|bullet| {
            bullet.body.advance();
            let is_struck = |enemy: &&mut Enemy| {
                enemy.is_alive() && enemy.body.distance_to(bullet.body.position) <= BODY_RADIUS
            };
            match self.enemies.iter_mut().find(is_struck) {
                Some(enemy) => {
                    enemy.hits += 1;
                    false
                }
                None => bullet.body.distance_to(bullet.origin) < BULLET_RANGE,
            }
        });
    }
}
