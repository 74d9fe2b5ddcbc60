//! The miners' work, which all contenders share, and their tree in bevy_behave.

use std::time::Duration;

use bevy::app::TaskPoolOptions;
use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_behave::prelude::*;

pub const FRAME: Duration = Duration::from_millis(16);

#[derive(Clone, Copy)]
pub enum Workload {
    /// Digs until it is full, and then hauls. Each action takes so many frames of work.
    Busy(u32),
    /// Waits for an hour.
    Asleep,
}

pub struct Miner {
    effort: u32,
    load: u32,
    /// In all its life.
    pub frames_worked: u32,
}

impl Miner {
    /// Miners start at different points of an action, so that each frame is like the next.
    pub fn new(number: u32, workload: Workload) -> Miner {
        let effort = if let Workload::Busy(frames) = workload { number % frames } else { 0 };
        Miner { effort, load: number / 1000 % 4, frames_worked: 0 }
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.load >= 3
    }

    /// One frame's work. Returns whether that ends the action.
    #[inline]
    pub fn dig(&mut self, frames: u32) -> bool {
        self.work(frames, self.load + 1)
    }

    #[inline]
    pub fn haul(&mut self, frames: u32) -> bool {
        self.work(frames, 0)
    }

    #[inline]
    fn work(&mut self, frames: u32, load_after: u32) -> bool {
        self.frames_worked += 1;
        self.effort += 1;
        let is_done = self.effort >= frames;
        if is_done {
            (self.effort, self.load) = (0, load_after);
        }
        is_done
    }
}

/// One way to run the miners.
pub trait Mine {
    fn play_frame(&mut self);
    fn frames_worked(&mut self) -> u64;
}

#[derive(Component, Deref, DerefMut)]
struct Body(Miner);

#[derive(Clone)]
struct IsFull;

#[derive(Component, Clone)]
struct Dig(u32);

#[derive(Component, Clone)]
struct Haul(u32);

fn is_full(asked: On<BehaveTrigger<IsFull>>, miners: Query<&Body>, mut commands: Commands) {
    let ctx = asked.event().ctx();
    let is_full = miners.get(ctx.target_entity()).is_ok_and(|miner| miner.is_full());
    commands.trigger(if is_full { ctx.success() } else { ctx.failure() });
}

fn dig(tasks: Query<(&Dig, &BehaveCtx)>, mut miners: Query<&mut Body>, mut commands: Commands) {
    for (Dig(frames), ctx) in &tasks {
        if miners.get_mut(ctx.target_entity()).is_ok_and(|mut miner| miner.dig(*frames)) {
            commands.trigger(ctx.success());
        }
    }
}

fn haul(tasks: Query<(&Haul, &BehaveCtx)>, mut miners: Query<&mut Body>, mut commands: Commands) {
    for (Haul(frames), ctx) in &tasks {
        if miners.get_mut(ctx.target_entity()).is_ok_and(|mut miner| miner.haul(*frames)) {
            commands.trigger(ctx.success());
        }
    }
}

pub fn behave(miners: u32, workload: Workload, threads: usize) -> Box<dyn Mine> {
    let tree = match workload {
        Workload::Busy(frames) => behave! {
            Behave::Forever => {
                Behave::IfThen => {
                    Behave::trigger(IsFull),
                    Behave::spawn(Haul(frames)),
                    Behave::spawn(Dig(frames)),
                }
            }
        },
        Workload::Asleep => behave! { Behave::Forever => { Behave::Wait(3600.0) } },
    };
    let mut task_pool_options = TaskPoolOptions::default();
    (task_pool_options.compute.min_threads, task_pool_options.compute.max_threads) = (threads, threads);
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin { task_pool_options }, TimePlugin, BehavePlugin::new(Update)))
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .add_systems(Update, (dig, haul).after(BehaveSet))
        .add_observer(is_full);
    for number in 0..miners {
        let miner = app.world_mut().spawn(Body(Miner::new(number, workload))).id();
        app.world_mut().spawn((BehaveTree::new(tree.clone()), BehaveTargetEntity::Entity(miner)));
    }
    Box::new(app)
}

impl Mine for App {
    fn play_frame(&mut self) {
        self.update();
    }

    fn frames_worked(&mut self) -> u64 {
        self.world_mut().query::<&Body>().iter(self.world()).map(|miner| u64::from(miner.frames_worked)).sum()
    }
}
