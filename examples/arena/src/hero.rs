//! The leaves of the hero's tree.

use std::iter::successors;

use euclid::vec2;
use serde::Deserialize;
use tickwood::{In, Leaf, Out, Status, Tick};

use crate::world::{GOAL, HERO_SPEED, Vector, World};

/// How far ahead a way must be clear.
const LOOKAHEAD: f64 = 10.0;
/// The cosine and sine of the 5° between the headings that `Avoid` tries.
const TURN: (f64, f64) = (0.996_194_698_091_745_5, 0.087_155_742_747_658_17);
const HEADINGS: usize = 72;

/// What a hero's tree can do. As in the paper, every leaf succeeds or fails within its tick.
#[derive(Debug, Deserialize)]
pub enum HeroLeaf {
    /// Whether a living enemy is near.
    SeesEnemy {
        /// In metres.
        range: In<f64>,
        /// Gets the nearest one.
        found: Option<Out<usize>>,
    },
    /// Whether she is hurt this badly.
    HealthBelow {
        /// Out of 100.
        level: In<u32>,
    },
    /// Heads straight for the goal.
    MoveToGoal,
    /// Heads as near to the goal as is safe. Fails if no heading is.
    Avoid {
        /// The metres to keep from every enemy.
        clearance: In<f64>,
    },
    /// Stands still.
    Stop,
    /// Aims, and fires if the gun is loaded. Fails if the target is dead.
    Shoot {
        /// An enemy from `SeesEnemy`.
        target: In<usize>,
    },
}

impl Leaf<World> for HeroLeaf {
    fn tick(&self, world: &mut World, tick: &mut Tick) -> Status {
        tick.attempt(|tick| {
            match self {
                HeroLeaf::SeesEnemy { range, found } => {
                    let enemy = nearest_enemy(world, tick.get(range)?)?;
                    if let Some(port) = found {
                        tick.set(port, enemy);
                    }
                }
                HeroLeaf::HealthBelow { level } => return Some((world.health < tick.get(level)?).into()),
                HeroLeaf::MoveToGoal => world.hero.velocity = world.hero.heading_to(GOAL) * HERO_SPEED,
                HeroLeaf::Avoid { clearance } => {
                    world.hero.velocity =
                        way_around(world, tick.get(clearance)?, tick.memory())? * HERO_SPEED;
                }
                HeroLeaf::Stop => world.hero.stop(),
                HeroLeaf::Shoot { target } => {
                    let enemy = world.enemies.get(tick.get(target)?).filter(|enemy| enemy.is_alive())?;
                    world.fire_at(enemy.body.position);
                }
            }
            Some(Status::Success)
        })
    }
}

fn nearest_enemy(world: &World, range: f64) -> Option<usize> {
    world
        .living()
        .map(|(index, place)| (index, world.hero.distance_to(place)))
        .filter(|&(_, distance)| distance <= range)
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(index, _)| index)
}

#[derive(Clone, Copy)]
enum Side {
    Left,
    Right,
}

/// The first clear heading, turning away from the goal's.
///
/// She keeps to the side of her first turn. Choosing anew on each tick, she would dither in front of a gap.
fn way_around(world: &World, clearance: f64, chosen: &mut Option<Side>) -> Option<Vector> {
    let first_clear = |side| {
        let (cos, sin) = match side {
            Side::Left => TURN,
            Side::Right => (TURN.0, -TURN.1),
        };
        let turn = |from: &Vector| Some(vec2(from.x * cos - from.y * sin, from.x * sin + from.y * cos));
        successors(Some(world.hero.heading_to(GOAL)), turn)
            .take(HEADINGS)
            .enumerate()
            .find(|&(_, heading)| is_clear(world, heading, clearance))
            .map(|(turns, heading)| (side, turns, heading))
    };
    let (side, turns, heading) = match *chosen {
        Some(side) => first_clear(side)?,
        None => [Side::Left, Side::Right].into_iter().filter_map(first_clear).min_by_key(|way| way.1)?,
    };
    if turns > 0 {
        *chosen = Some(side);
    }
    Some(heading)
}

/// Whether walking that way brings no enemy nearer than `clearance`, or nearer still if it already is.
fn is_clear(world: &World, heading: Vector, clearance: f64) -> bool {
    let reach = LOOKAHEAD.min(world.hero.distance_to(GOAL));
    world.living().all(|(_, place)| {
        let offset = place - world.hero.position;
        let ahead = offset.dot(heading);
        ahead <= 0.0 || (offset - heading * ahead.min(reach)).length() >= clearance
    })
}
