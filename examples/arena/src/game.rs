//! One game from start to end, and the observer that measures it.

use std::sync::LazyLock;
use std::time::Duration;

use serde::Serialize;
use tickwood::{Agent, Profile, Tree};

use crate::enemy::{Encounter, EnemyLeaf};
use crate::hero::HeroLeaf;
use crate::world::{GOAL, TICK, World};

const TIME_LIMIT: Duration = Duration::from_secs(600);

static ENEMY: LazyLock<Tree<EnemyLeaf>> =
    LazyLock::new(|| Tree::from_xml(include_str!("../trees/enemy.xml")).expect("the built-in tree is sound"));

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The hero touched the item.
    Reached,
    /// Her health ran out.
    Died,
    /// Ten minutes passed.
    TimedOut,
}

/// Four of the paper's five metrics. The fifth, each node's usage, is the [`Profile`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Metrics {
    /// Seconds until the game ended.
    pub time: f64,
    /// Bullets fired.
    pub bullets: f64,
    /// Health, averaged over the ticks.
    pub health: f64,
    /// Enemies killed.
    pub kills: f64,
}

/// A world, and the agents that act in it.
#[derive(Debug)]
pub struct Game {
    world: World,
    hero: Agent<HeroLeaf>,
    enemies: Vec<Agent<EnemyLeaf>>,
    ticks: u32,
    health_sum: f64,
}

impl Game {
    /// The paper's game. The seed places the horde, and decides every other chance.
    pub fn new(hero: &Tree<HeroLeaf>, seed: u64) -> Game {
        Game::in_world(World::with_horde(seed), hero, seed)
    }

    /// A game in a world of your own. The seed is for the random nodes of the hero's tree.
    pub fn in_world(world: World, hero: &Tree<HeroLeaf>, seed: u64) -> Game {
        let enemies = vec![ENEMY.spawn(seed); world.enemies.len()];
        Game { world, hero: hero.spawn(seed), enemies, ticks: 0, health_sum: 0.0 }
    }

    /// The world as it is now.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Ticks every tree and moves the world on. `profile` counts what the hero's tree does.
    pub fn tick(&mut self, profile: &mut Profile) {
        self.hero.tick_with(&mut self.world, TICK, profile);
        let World { hero, health, enemies, .. } = &mut self.world;
        for (me, agent) in enemies.iter_mut().zip(&mut self.enemies).filter(|(me, _)| me.is_alive()) {
            agent.tick(&mut Encounter { me, hero, hero_health: health }, TICK);
        }
        self.world.advance();
        self.ticks += 1;
        self.health_sum += f64::from(self.world.health);
    }

    /// Ticks until the game ends.
    pub fn finish(&mut self, profile: &mut Profile) -> Outcome {
        loop {
            match self.outcome() {
                Some(outcome) => return outcome,
                None => self.tick(profile),
            }
        }
    }

    /// `None` while the game goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        if self.world.health == 0 {
            Some(Outcome::Died)
        } else if self.world.hero.touches(GOAL) {
            Some(Outcome::Reached)
        } else {
            (TICK * self.ticks >= TIME_LIMIT).then_some(Outcome::TimedOut)
        }
    }

    /// The figures so far.
    pub fn metrics(&self) -> Metrics {
        Metrics {
            time: (TICK * self.ticks).as_secs_f64(),
            bullets: self.world.bullets_fired.into(),
            health: match self.ticks {
                0 => self.world.health.into(),
                ticks => self.health_sum / f64::from(ticks),
            },
            kills: (self.world.enemies.len() - self.world.living().count()) as f64,
        }
    }
}
