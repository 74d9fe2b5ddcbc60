//! Times whole frames of the same miners in a plain `Crowd`, in the plugin's two styles, and in bevy_behave.

use std::process::ExitCode;
use std::time::Instant;
use std::{env, thread};

use behave_miners::{FRAME, Mine, Miner, Workload, behave};
use bevy_app::{App, TaskPoolOptions, TaskPoolPlugin, Update};
use bevy_asset::{AssetPlugin, Assets};
use bevy_ecs::prelude::*;
use bevy_tickwood::TreeFile;
use bevy_tickwood::prelude::*;
use bevy_tickwood::tickwood::{Batch, Crowd, Leaf, Tree};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use cpu_time::ProcessTime;

const MINERS: u32 = 100_000;
const ROUNDS: usize = 7;
const FRAMES_IN_A_ROUND: u32 = 20;

fn xml(workload: Workload) -> String {
    let nodes = match workload {
        Workload::Busy(frames) => {
            format!("<IfThenElse><IsFull/><Haul frames='{frames}'/><Dig frames='{frames}'/></IfThenElse>")
        }
        Workload::Asleep => "<Sleep duration='1h'/>".to_owned(),
    };
    format!("<BehaviorTree>{nodes}</BehaviorTree>")
}

#[derive(serde::Deserialize)]
enum Direct {
    IsFull,
    Dig { frames: u32 },
    Haul { frames: u32 },
}

impl Leaf<Miner> for Direct {
    #[inline]
    fn tick(&self, miner: &mut Miner, _: &mut Tick) -> Status {
        let is_done = match *self {
            Direct::IsFull => return miner.is_full().into(),
            Direct::Dig { frames } => miner.dig(frames),
            Direct::Haul { frames } => miner.haul(frames),
        };
        if is_done { Status::Success } else { Status::Running }
    }
}

struct Plain {
    crowd: Crowd<Direct, Miner>,
    /// `tick_all` is the faster for a crowd that never sleeps, and `tick_due` for one that does.
    sleeps: bool,
    threads: usize,
}

fn crowd(workload: Workload, threads: usize) -> Box<dyn Mine> {
    let (tree, mut crowd) = (Tree::from_xml(&xml(workload)).expect("the tree is sound"), Crowd::new());
    for number in 0..MINERS {
        crowd.spawn(tree.spawn(number.into()), Miner::new(number, workload));
    }
    Box::new(Plain { crowd, sleeps: matches!(workload, Workload::Asleep), threads })
}

impl Mine for Plain {
    fn play_frame(&mut self) {
        let Plain { crowd, sleeps, threads } = self;
        let mut batches =
            if *sleeps { crowd.split_due(FRAME, *threads) } else { crowd.split(FRAME, *threads) };
        let tick =
            |batch: Batch<Direct, Miner>| batch.tick(|miner| _ = miner.agent.tick(miner.data, miner.dt));
        thread::scope(|scope| {
            let own = batches.pop();
            batches.into_iter().for_each(|batch| _ = scope.spawn(move || tick(batch)));
            own.map(tick);
        });
    }

    fn frames_worked(&mut self) -> u64 {
        self.crowd.iter().map(|(_, _, miner)| u64::from(miner.frames_worked)).sum()
    }
}

#[derive(Component)]
struct Body(Miner);

impl Leaves for Direct {
    type Body = &'static mut Body;
    type Senses = ();

    #[inline]
    fn tick(&self, cx: &mut Cx<Self>, tick: &mut Tick) -> Status {
        Leaf::tick(self, &mut cx.body.0, tick)
    }
}

#[derive(serde::Deserialize)]
enum ByTask {
    IsFull,
    Dig { frames: u32 },
    Haul { frames: u32 },
}

#[derive(Clone, PartialEq)]
struct Dig(u32);

#[derive(Clone, PartialEq)]
struct Haul(u32);

impl Leaves for ByTask {
    type Body = &'static Body;
    type Senses = ();

    fn tick(&self, cx: &mut Cx<Self>, tick: &mut Tick) -> Status {
        match *self {
            ByTask::IsFull => cx.body.0.is_full().into(),
            ByTask::Dig { frames } => cx.task(tick, Dig(frames)),
            ByTask::Haul { frames } => cx.task(tick, Haul(frames)),
        }
    }
}

fn dig(mut tasks: Query<(&Task<Dig>, &mut Body)>) {
    for (task, mut body) in &mut tasks {
        if body.0.dig(task.0) {
            task.succeed();
        }
    }
}

fn haul(mut tasks: Query<(&Task<Haul>, &mut Body)>) {
    for (task, mut body) in &mut tasks {
        if body.0.haul(task.0) {
            task.succeed();
        }
    }
}

struct InBevy(App);

fn plugin<L: Leaves>(workload: Workload, threads: usize) -> Box<dyn Mine> {
    let mut task_pool_options = TaskPoolOptions::default();
    (task_pool_options.compute.min_threads, task_pool_options.compute.max_threads) = (threads, threads);
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin { task_pool_options }, TimePlugin, AssetPlugin::default()))
        .add_plugins(TickwoodPlugin::<L>::default())
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .add_systems(Update, (dig, haul).in_set(TickwoodSystems::Act));
    let file = app.world_mut().resource_mut::<Assets<TreeFile>>().add(TreeFile::from_xml(&xml(workload)));
    for number in 0..MINERS {
        app.world_mut().spawn((Body(Miner::new(number, workload)), Brain::<L>::new(file.clone())));
    }
    Box::new(InBevy(app))
}

impl Mine for InBevy {
    fn play_frame(&mut self) {
        self.0.update();
    }

    fn frames_worked(&mut self) -> u64 {
        let world = self.0.world_mut();
        world.query::<&Body>().iter(world).map(|body| u64::from(body.0.frames_worked)).sum()
    }
}

/// In nanoseconds for one miner and frame. With one thread it is CPU time, which other programs disturb less.
fn time_round(mine: &mut dyn Mine, threads: usize) -> f64 {
    let (wall, cpu) = (Instant::now(), ProcessTime::now());
    (0..FRAMES_IN_A_ROUND).for_each(|_| mine.play_frame());
    let time = if threads == 1 { cpu.elapsed() } else { wall.elapsed() };
    time.as_secs_f64() * 1e9 / f64::from(FRAMES_IN_A_ROUND * MINERS)
}

fn print_row(name: &str, workload: Workload, threads: usize) {
    let mut mines = [
        crowd(workload, threads),
        plugin::<Direct>(workload, threads),
        plugin::<ByTask>(workload, threads),
        behave(MINERS, workload, threads),
    ];
    // The first round starts the brains, and is left out. Contenders take turns, so that all meet the same noise.
    let rounds: Vec<[f64; 4]> =
        (0..=ROUNDS).map(|_| mines.each_mut().map(|mine| time_round(&mut **mine, threads))).collect();
    let [crowd, direct, tasks, behave] = std::array::from_fn(|contender| {
        let mut times: Vec<f64> = rounds[1..].iter().map(|round| round[contender]).collect();
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    });
    let work = mines.each_mut().map(|mine| mine.frames_worked());
    assert_eq!(work[0], work[1], "the crowd and the direct leaves must do the same work");
    let share = |done: u64| if work[0] == 0 { String::new() } else { format!("{}%", done * 100 / work[0]) };
    println!(
        "| {name} | {crowd:.1} | {direct:.1} | {tasks:.1} | {behave:.1} | {:.2} | {:.1} | {:.1} | {} | {} |",
        direct / crowd,
        behave / direct,
        behave / tasks,
        share(work[2]),
        share(work[3]),
    );
}

fn main() -> ExitCode {
    let Ok(threads @ 1..) = env::args().nth(1).map_or(Ok(1), |threads| threads.parse()) else {
        eprintln!("usage: bevy-tickwood-bench [THREADS]");
        return ExitCode::from(2);
    };
    println!(
        "| Workload | Crowd, ns | Direct, ns | Tasks, ns | bevy_behave, ns | Direct ÷ crowd | bevy_behave ÷ direct | bevy_behave ÷ tasks | Work, tasks | Work, bevy_behave |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
    print_row("Actions of 10 frames", Workload::Busy(10), threads);
    print_row("Actions of 60 frames", Workload::Busy(60), threads);
    print_row("Actions of 300 frames", Workload::Busy(300), threads);
    print_row("All asleep", Workload::Asleep, threads);
    ExitCode::SUCCESS
}
