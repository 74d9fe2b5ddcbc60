//! The workloads on tickwood.

use tickwood::{Agent, In, Leaf, Out, Profile, Status, Tick, Tree};

use crate::world::{Brain, DT, KEYS, World};

#[derive(serde::Deserialize)]
pub enum Task {
    Is { bit: u32 },
    Act { number: u32 },
    Work { number: u32, ticks: u32 },
    Endless { number: u32 },
    Add { total: In<u32>, step: In<u32>, sum: Out<u32> },
}

impl Leaf<World> for Task {
    #[inline(always)]
    fn tick(&self, world: &mut World, tick: &mut Tick) -> Status {
        match self {
            Task::Is { bit } => world.is(*bit).into(),
            Task::Act { number } => {
                world.act((*number).into());
                Status::Success
            }
            Task::Work { number, ticks } => world.work(*number, *ticks),
            Task::Endless { number } => {
                world.act((*number).into());
                Status::Running
            }
            Task::Add { total, step, sum } => {
                let Some(total) = tick.get(total) else { return Status::Failure };
                let Some(step) = tick.get(step) else { return Status::Failure };
                tick.set(sum, world.add(total, step));
                Status::Success
            }
        }
    }

    fn halt(&self, world: &mut World, _: &mut Tick) {
        world.ticks_left = 0;
    }
}

/// The same leaves behind a call, as a game's large `match` would be.
#[derive(serde::Deserialize)]
pub enum Outlined {
    Task(Task),
}

impl Leaf<World> for Outlined {
    #[inline(never)]
    fn tick(&self, world: &mut World, tick: &mut Tick) -> Status {
        let Outlined::Task(task) = self;
        task.tick(world, tick)
    }

    fn halt(&self, world: &mut World, tick: &mut Tick) {
        let Outlined::Task(task) = self;
        task.halt(world, tick);
    }
}

pub fn spawn<L>(tree: &Tree<L>) -> Agent<L> {
    let mut agent = tree.spawn(0);
    for (key, value) in KEYS.into_iter().filter(|_| tree.keys().next().is_some()) {
        agent.set(key, value).expect("a tree with keys has both");
    }
    agent
}

impl<L: Leaf<World>> Brain for Agent<L> {
    #[inline(never)]
    fn tick(&mut self, world: &mut World) {
        Agent::tick(self, world, DT);
    }
}

pub struct Profiled(pub Agent<Task>, pub Profile);

impl Brain for Profiled {
    #[inline(never)]
    fn tick(&mut self, world: &mut World) {
        self.0.tick_with(world, DT, &mut self.1);
    }
}
