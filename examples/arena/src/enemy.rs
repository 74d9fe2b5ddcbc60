//! The leaves of the enemies' tree.

use serde::Deserialize;
use tickwood::{Leaf, Status, Tick};

use crate::world::{Body, ENEMY_SPEED, Enemy};

#[derive(Debug, Deserialize)]
pub(crate) enum EnemyLeaf {
    WasShot,
    SeesHero { range: f64 },
    TouchesHero,
    Chase,
    Stop,
    Bite { damage: u32 },
}

/// What one enemy borrows from the world for its tick.
pub(crate) struct Encounter<'a> {
    pub me: &'a mut Enemy,
    pub hero: &'a Body,
    pub hero_health: &'a mut u32,
}

impl Leaf<Encounter<'_>> for EnemyLeaf {
    fn tick(&self, encounter: &mut Encounter<'_>, _: &mut Tick) -> Status {
        let Encounter { me, hero, hero_health } = encounter;
        match *self {
            EnemyLeaf::WasShot => return (me.hits > 0).into(),
            EnemyLeaf::SeesHero { range } => return (me.body.distance_to(hero.position) <= range).into(),
            EnemyLeaf::TouchesHero => return me.body.touches(hero.position).into(),
            EnemyLeaf::Chase => me.body.velocity = me.body.heading_to(hero.position) * ENEMY_SPEED,
            EnemyLeaf::Stop => me.body.stop(),
            EnemyLeaf::Bite { damage } => **hero_health = hero_health.saturating_sub(damage),
        }
        Status::Success
    }
}
