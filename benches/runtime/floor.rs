//! The floor: each tree's logic as hand-written `if` and `match`.

use std::mem;

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use tickwood::Status::{self, Failure, Running, Success};

use crate::world::{Brain, DT, KEYS, World};

#[derive(Default)]
pub struct Guard;

impl Brain for Guard {
    #[inline(never)]
    fn tick(&mut self, world: &mut World) {
        if world.is(0) {
            world.act(1);
        } else if world.is(1) && world.is(2) {
            world.act(2);
        } else if world.is(3) {
            world.act(3);
        } else {
            world.act(4);
        }
    }
}

/// The first action of the block that fires.
///
/// Left alone, the compiler merges a block's two bits into one comparison, which it could not do with
/// two of a game's conditions. Unless `MERGED`, a `black_box` keeps them two tests.
#[inline(always)]
fn firing_block<const MERGED: bool>(world: &World) -> Option<u32> {
    let second = |bit| if MERGED { world.is(bit) } else { std::hint::black_box(world).is(bit) };
    (0..20).find(|block| world.is(2 * block) && second(2 * block + 1)).map(|block| 3 * block)
}

#[derive(Default)]
pub struct Wide<const MERGED: bool>;

impl<const MERGED: bool> Brain for Wide<MERGED> {
    #[inline(never)]
    fn tick(&mut self, world: &mut World) {
        if let Some(first) = firing_block::<MERGED>(world) {
            (first..first + 3).for_each(|number| world.act(number.into()));
        }
    }
}

/// The action that is running.
#[derive(Default)]
pub struct Crowd(Option<u32>);

impl Brain for Crowd {
    #[inline(never)]
    fn tick(&mut self, world: &mut World) {
        self.0 = self.0.or_else(|| firing_block::<false>(world));
        while let Some(action) = self.0
            && world.work(action, 5) == Success
        {
            self.0 = Some(action + 1).filter(|next| next % 3 != 0);
        }
    }
}

#[derive(Default)]
pub struct Resume;

impl Brain for Resume {
    #[inline(never)]
    fn tick(&mut self, world: &mut World) {
        world.work(1, 100);
    }
}

/// Whether the endless action is running, and so needs a halt.
#[derive(Default)]
pub struct Reactive(bool);

impl Brain for Reactive {
    #[inline(never)]
    fn tick(&mut self, world: &mut World) {
        let alarm = (0..4).find(|&bit| world.is(bit));
        if mem::replace(&mut self.0, alarm.is_none()) && alarm.is_some() {
            world.ticks_left = 0;
        }
        world.act(alarm.unwrap_or(9).into());
    }
}

pub struct Blackboard {
    total: u32,
    step: u32,
}

impl Default for Blackboard {
    fn default() -> Self {
        Blackboard { total: KEYS[0].1, step: KEYS[1].1 }
    }
}

impl Brain for Blackboard {
    #[inline(never)]
    fn tick(&mut self, world: &mut World) {
        self.total = world.add(self.total, self.step);
    }
}

/// What `npc.xml` is busy with.
#[derive(Clone, Copy, PartialEq)]
enum Doing {
    Nothing,
    Fleeing { until: u64 },
    Healing,
    Attacking { action: u32 },
    Searching,
    Walking,
    Looking,
}

pub struct Npc {
    doing: Doing,
    clock: u64,
    heals_from: u64,
    keys: Blackboard,
    random: SplitMix64,
}

impl Default for Npc {
    /// With the random stream of an agent that was spawned with seed 0.
    fn default() -> Self {
        let random = SplitMix64::seed_from_u64(SplitMix64::seed_from_u64(0).next_u64());
        Npc { doing: Doing::Nothing, clock: 0, heals_from: 0, keys: Blackboard::default(), random }
    }
}

impl Brain for Npc {
    #[inline(never)]
    fn tick(&mut self, world: &mut World) {
        self.clock += DT.as_millis() as u64;
        let _ = (world.is(0) && self.flee(world) != Failure)
            || (world.is(1) && self.clock >= self.heals_from && self.heal(world) != Failure)
            || (world.is(2) && !world.is(3) && self.fight(world) != Failure)
            || (world.is(4) && self.search(world) != Failure)
            || self.patrol(world);
    }
}

impl Npc {
    /// Halts whatever was running.
    fn start(&mut self, doing: Doing, world: &mut World) {
        (self.doing, world.ticks_left) = (doing, 0);
    }

    fn add(&mut self, world: &mut World) {
        self.keys.total = world.add(self.keys.total, self.keys.step);
    }

    fn work(&mut self, world: &mut World, number: u32, ticks: u32) -> Status {
        let status = world.work(number, ticks);
        self.doing = if status == Running { self.doing } else { Doing::Nothing };
        status
    }

    fn flee(&mut self, world: &mut World) -> Status {
        match self.doing {
            Doing::Fleeing { until } if self.clock >= until => {
                self.start(Doing::Nothing, world);
                return Failure;
            }
            Doing::Fleeing { .. } => {}
            _ => {
                self.start(Doing::Fleeing { until: self.clock + 100 }, world);
                world.act(1);
            }
        }
        let status = self.work(world, 2, 10);
        if status == Success {
            world.act(3);
        }
        status
    }

    fn heal(&mut self, world: &mut World) -> Status {
        if self.doing != Doing::Healing {
            self.start(Doing::Healing, world);
            world.act(4);
        }
        let status = self.work(world, 5, 4);
        if status == Success {
            self.add(world);
            self.heals_from = self.clock + 1000;
        }
        status
    }

    fn fight(&mut self, world: &mut World) -> Status {
        if let Doing::Attacking { action } = self.doing {
            return self.work(world, action, 3);
        }
        self.start(Doing::Nothing, world);
        self.add(world);
        let lots = [0, 1, 2].map(|tactic| (self.random.next_u64(), tactic));
        let Some((_, tactic)) = lots.into_iter().filter(|(_, tactic)| world.is(8 + tactic)).min() else {
            return Failure;
        };
        self.doing = Doing::Attacking { action: 13 + tactic };
        world.act((10 + tactic).into());
        self.work(world, 13 + tactic, 3)
    }

    fn search(&mut self, world: &mut World) -> Status {
        if self.doing != Doing::Searching {
            self.start(Doing::Searching, world);
        }
        world.act(20);
        let status = self.work(world, 21, 6);
        if status == Success {
            world.act(if world.is(11) { 22 } else { 23 });
        }
        status
    }

    fn patrol(&mut self, world: &mut World) -> bool {
        loop {
            if !matches!(self.doing, Doing::Walking | Doing::Looking) {
                self.start(Doing::Walking, world);
                self.add(world);
            }
            let (number, ticks) = if self.doing == Doing::Walking { (30, 8) } else { (32, 2) };
            if self.work(world, number, ticks) == Running {
                return true;
            }
            if number == 30 && world.is(12) {
                world.act(31);
                self.doing = Doing::Looking;
            } else if number == 30 {
                world.act(if world.is(13) { 33 } else { 34 });
            }
        }
    }
}
