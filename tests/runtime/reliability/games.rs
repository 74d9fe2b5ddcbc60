//! Three small games, and five ways to test them.

use std::time::Duration;

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use tickwood::{Agent, Leaf, Profile, SavedProfile, Status, Tick, Tree};

pub const GUARD: &str = include_str!("../../data/games/guard.xml");
pub const TRADER: &str = include_str!("../../data/games/trader.xml");
pub const VILLAGER: &str = include_str!("../../data/games/villager.xml");

const DT: Duration = Duration::from_millis(100);
const VILLAGERS: u64 = 30;

#[derive(serde::Deserialize)]
pub enum Npc {
    Act,
    /// Takes so many ticks on average.
    Work {
        ticks: f64,
    },
    Roll {
        per_cent: f64,
    },
    Near {
        range: f64,
    },
    Below {
        health: f64,
    },
    /// A part of the scene, in per cent.
    During {
        from: f64,
        to: f64,
    },
    Raid,
}

/// What one agent senses. Distance and health each stay as they are for a while, so ticks are correlated.
struct Senses {
    distance: f64,
    health: f64,
    /// How far the scene has come, in per cent.
    progress: f64,
    raid_starts: f64,
}

impl Leaf<Senses> for Npc {
    fn tick(&self, senses: &mut Senses, tick: &mut Tick) -> Status {
        match *self {
            Npc::Act => Status::Success,
            Npc::Work { ticks } if tick.random() * ticks > 1.0 => Status::Running,
            Npc::Work { .. } => Status::Success,
            Npc::Roll { per_cent } => (100.0 * tick.random() < per_cent).into(),
            Npc::Near { range } => (senses.distance < range).into(),
            Npc::Below { health } => (senses.health < health).into(),
            Npc::During { from, to } => (from <= senses.progress && senses.progress < to).into(),
            Npc::Raid => (0.0..15.0).contains(&(senses.progress - senses.raid_starts)).into(),
        }
    }
}

struct Dice(SplitMix64);

impl Dice {
    fn per_cent(&mut self) -> f64 {
        self.0.next_u64() as f64 / u64::MAX as f64 * 100.0
    }

    fn spawn(&mut self, tree: &Tree<Npc>, raid_starts: f64) -> (Agent<Npc>, Senses) {
        let senses =
            Senses { distance: self.per_cent(), health: self.per_cent(), progress: 0.0, raid_starts };
        (tree.spawn(self.0.next_u64()), senses)
    }

    /// Ticks the agents side by side, frame after frame. With one profile, they share it.
    fn play(&mut self, agents: &mut [(Agent<Npc>, Senses)], frames: u64, profiles: &mut [Profile]) {
        for frame in 0..frames {
            for (number, (agent, senses)) in agents.iter_mut().enumerate() {
                senses.progress = 100.0 * frame as f64 / frames as f64;
                match self.per_cent() {
                    ..10.0 => senses.distance = self.per_cent(),
                    ..15.0 => senses.health = self.per_cent(),
                    _ => {}
                }
                agent.tick_with(senses, DT, &mut profiles[number % profiles.len()]);
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Test {
    /// One guard in one long run.
    Guard,
    /// A trader's 20 days, each an episode.
    Trader,
    /// 30 villagers in one scripted scene, each an episode.
    Village,
    /// The same scene ten times, each an episode. The seed also decides when all of them are raided.
    VillageReplayed,
    /// One scene with no episodes, against the manual's advice.
    VillageUnmarked,
}

impl Test {
    pub fn xml(self) -> &'static str {
        match self {
            Test::Guard => GUARD,
            Test::Trader => TRADER,
            Test::Village | Test::VillageReplayed | Test::VillageUnmarked => VILLAGER,
        }
    }

    /// A run of at most so many ticks.
    pub fn run(self, tree: &Tree<Npc>, seed: u64, ticks: u64) -> SavedProfile {
        let mut dice = Dice(SplitMix64::seed_from_u64(seed));
        let (scenes, cast) = match self {
            Test::Guard => (1, 1),
            Test::Trader => (20, 1),
            Test::Village | Test::VillageUnmarked => (1, VILLAGERS),
            Test::VillageReplayed => (10, VILLAGERS),
        };
        let profiles = if matches!(self, Test::Village) { cast } else { 1 };
        let mut profiles = vec![Profile::new(tree); profiles as usize];
        for _ in 0..scenes {
            let raid_starts = if scenes > 1 { 40.0 + dice.per_cent() / 3.0 } else { 50.0 };
            let mut agents: Vec<_> = (0..cast).map(|_| dice.spawn(tree, raid_starts)).collect();
            dice.play(&mut agents, ticks / scenes / cast, &mut profiles);
            if !matches!(self, Test::Guard | Test::VillageUnmarked) {
                profiles.iter_mut().for_each(Profile::end_episode);
            }
        }
        let mut whole = Profile::new(tree);
        profiles.iter().for_each(|profile| whole.merge(profile).unwrap());
        whole.to_saved().unwrap()
    }
}
