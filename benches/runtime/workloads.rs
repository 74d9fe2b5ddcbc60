//! Each workload with its contenders.

use std::hint::black_box;

use quick_xml::events::Event;
use rayon::prelude::*;
use tickwood::{Batch, Crowd, Kind, Node, Profile, Tree};

use crate::bare::Bare;
use crate::ours::{self, Outlined, Profiled, Task};
use crate::peers::{Bonsai, Lite};
use crate::scripts::{self, Scripted};
use crate::town::{Bustle, town};
use crate::world::{Brain, DT, Draw, World};
use crate::{floor, reload, trees};

/// Does its job a number of times, and returns a checksum.
pub type Run = Box<dyn FnMut(u64) -> u64>;

pub struct Workload {
    /// Units of work in one repetition: agents for a crowd, and otherwise 1.
    pub units: u64,
    pub contenders: Vec<(&'static str, Run)>,
}

pub const FLOOR: &str = "floor";
pub const BARE: &str = "bare interpreter";
pub const OURS: &str = "tickwood";
pub const PROFILED: &str = "profiled";
pub const TWO_THREADS: &str = "two threads";
pub const TICK_ALL: &str = "tick_all";
pub const PEERS: [&str; 2] = ["bonsai-bt", "behavior-tree-lite"];

/// Workloads are built one at a time, because the peers' crowds take gigabytes.
pub type Build = fn() -> Workload;

pub const ALL: &[(&str, Build)] = &[
    ("guard", || single::<floor::Guard>(&trees::guard(), Draw::Coins)),
    ("wide", || single::<floor::Wide<false>>(&trees::wide(), Draw::OneBlock)),
    ("wide, merged floor", || single::<floor::Wide<true>>(&trees::wide(), Draw::OneBlock)),
    ("resume", || single::<floor::Resume>(&trees::resume(10), Draw::Coins)),
    ("resume, 100 deep", || single::<floor::Resume>(&trees::resume(100), Draw::Coins)),
    ("reactive", || single::<floor::Reactive>(&trees::reactive(Kind::Sequence), Draw::RareAlarm)),
    ("reactive, When", || single::<floor::Reactive>(&trees::reactive(Kind::When), Draw::RareAlarm)),
    ("blackboard", blackboard),
    ("scripts", scripts),
    ("scripts, comparing numbers", || only_ours(Scripted::comparing_numbers())),
    ("scripts, comparing enums", || only_ours(Scripted::comparing_enums())),
    ("npc", npc),
    ("npc, leaves not inlined", outlined_npc),
    ("npc, peers' nodes", || Workload {
        units: 1,
        contenders: runtimes(&trees::npc_for_peers(), Draw::Moods),
    }),
    ("crowd, 10,000", || crowd(10_000, true)),
    ("crowd, 100,000", || crowd(100_000, true)),
    ("crowd, 1,000,000", || crowd(1_000_000, false)),
    ("town", || town(Bustle::Usual)),
    ("town, all asleep", || town(Bustle::AllAsleep)),
    ("town, all awake", || town(Bustle::AllAwake)),
    ("spawn", spawn),
    ("reload, wide", || reloading(100_000, reload::crowd(trees::wide(), 100_000))),
    ("reload, crowd", || reloading(100_000, reload::crowd(trees::crowd(), 100_000))),
    ("reload, 5,000 keys", || reloading(5_000, reload::squad_keys(5_000))),
    ("reload, 50,000 keys", || reloading(50_000, reload::squad_keys(50_000))),
    ("load, 1,000", || load(1_000)),
    ("load, 10,000", || load(10_000)),
    ("load, 100,000", || load(100_000)),
];

fn compile(root: &Node) -> Tree<Task> {
    Tree::from_node(root).expect("the workloads' trees are sound")
}

fn alone(mut brain: impl Brain + 'static, draw: Draw) -> Run {
    let mut world = World::new(1);
    Box::new(move |ticks| {
        for _ in 0..ticks {
            world.redraw(draw);
            brain.tick(&mut world);
        }
        world.checksum
    })
}

fn plain_and_profiled(tree: &Tree<Task>, draw: Draw) -> Vec<(&'static str, Run)> {
    vec![
        (OURS, alone(ours::spawn(tree), draw)),
        (PROFILED, alone(Profiled(ours::spawn(tree), Profile::new(tree)), draw)),
    ]
}

fn runtimes(root: &Node, draw: Draw) -> Vec<(&'static str, Run)> {
    let mut contenders = plain_and_profiled(&compile(root), draw);
    contenders.extend(PEERS.into_iter().zip([alone(Bonsai::new(root), draw), alone(Lite::new(root), draw)]));
    contenders
}

fn single<Floor: Brain + Default + 'static>(root: &Node, draw: Draw) -> Workload {
    let mut contenders = runtimes(root, draw);
    contenders.extend([(FLOOR, alone(Floor::default(), draw)), (BARE, alone(Bare::of(root)(), draw))]);
    Workload { units: 1, contenders }
}

fn blackboard() -> Workload {
    let mut contenders = runtimes(&trees::blackboard(), Draw::Coins);
    contenders.push((FLOOR, alone(floor::Blackboard::default(), Draw::Coins)));
    Workload { units: 1, contenders }
}

fn scripts() -> Workload {
    let mut workload = only_ours(Scripted::mixed());
    workload.contenders.push((FLOOR, alone(scripts::Floor::default(), Draw::Coins)));
    workload
}

fn only_ours(brain: Scripted) -> Workload {
    Workload { units: 1, contenders: vec![(OURS, alone(brain, Draw::Coins))] }
}

fn npc() -> Workload {
    let mut contenders =
        plain_and_profiled(&Tree::from_xml(trees::NPC).expect("npc.xml is sound"), Draw::Moods);
    contenders.push((FLOOR, alone(floor::Npc::default(), Draw::Moods)));
    Workload { units: 1, contenders }
}

fn outlined_npc() -> Workload {
    let tree = Tree::<Outlined>::from_xml(trees::NPC).expect("npc.xml is sound");
    let floor = alone(floor::Npc::default(), Draw::Moods);
    Workload { units: 1, contenders: vec![(OURS, alone(ours::spawn(&tree), Draw::Moods)), (FLOOR, floor)] }
}

#[inline(always)]
fn step(brain: &mut impl Brain, world: &mut World) -> u64 {
    world.redraw(Draw::OneBlock);
    brain.tick(world);
    world.checksum
}

/// Agents that are out of step with each other, as a game's are.
fn members<B: Brain>(agents: u64, spawn: impl Fn() -> B) -> impl Iterator<Item = (B, World)> {
    (0..agents).map(move |seed| {
        let (mut brain, mut world) = (spawn(), World::new(seed));
        (0..seed % 13).for_each(|_| _ = step(&mut brain, &mut world));
        (brain, world)
    })
}

fn in_a_vec<B: Brain + 'static>(agents: u64, spawn: impl Fn() -> B) -> Run {
    let mut crowd: Vec<_> = members(agents, spawn).collect();
    let mut frame =
        move || crowd.iter_mut().map(|(brain, world)| step(brain, world)).fold(0, u64::wrapping_add);
    Box::new(move |frames| (0..frames).fold(0, |_, _| frame()))
}

fn in_a_crowd(agents: u64, tree: &Tree<Task>, threads: usize) -> Run {
    let mut crowd = Crowd::new();
    members(agents, || ours::spawn(tree)).for_each(|(agent, world)| _ = crowd.spawn(agent, world));
    let tick = |batch: Batch<'_, Task, World>| {
        let mut checksum = 0u64;
        batch.tick(|member| checksum = checksum.wrapping_add(step(member.agent, member.data)));
        checksum
    };
    let mut frame = move || match threads {
        1 => crowd.split(DT, 1).into_iter().map(tick).sum(),
        _ => crowd.split(DT, threads).into_par_iter().map(tick).reduce(|| 0, u64::wrapping_add),
    };
    Box::new(move |frames| (0..frames).fold(0, |_, _| frame()))
}

fn crowd(agents: u64, with_peers: bool) -> Workload {
    let root = trees::crowd();
    let tree = compile(&root);
    let mut contenders = vec![
        (OURS, in_a_crowd(agents, &tree, 1)),
        (TWO_THREADS, in_a_crowd(agents, &tree, 2)),
        (FLOOR, in_a_vec(agents, floor::Crowd::default)),
        (BARE, in_a_vec(agents, Bare::of(&root))),
    ];
    if with_peers {
        let bonsai = Bonsai::new(&root);
        contenders.extend(
            PEERS
                .into_iter()
                .zip([in_a_vec(agents, || bonsai.clone()), in_a_vec(agents, || Lite::new(&root))]),
        );
    }
    Workload { units: agents, contenders }
}

fn repeated<T>(job: impl Fn() -> T + 'static) -> Run {
    Box::new(move |times| {
        (0..times).for_each(|_| drop(black_box(job())));
        times
    })
}

fn reloading(units: u64, mut job: impl FnMut() -> u64 + 'static) -> Workload {
    Workload { units, contenders: vec![(OURS, Box::new(move |times| (0..times).fold(0, |_, _| job())))] }
}

fn spawn() -> Workload {
    let (tree, bonsai) = (compile(&trees::wide()), Bonsai::new(&trees::wide()));
    Workload {
        units: 1,
        contenders: vec![
            (OURS, repeated(move || tree.spawn(black_box(7)))),
            (PEERS[0], repeated(move || bonsai.clone())),
        ],
    }
}

/// Its floor is a quick-xml pass that reads every attribute.
fn load(nodes: u32) -> Workload {
    let xml = trees::large(nodes).to_xml("Large");
    let text = xml.clone();
    let skim = move || {
        let mut reader = quick_xml::Reader::from_str(&text);
        loop {
            match reader.read_event().expect("the XML is sound") {
                Event::Start(tag) | Event::Empty(tag) => {
                    tag.attributes().for_each(|attribute| drop(black_box(attribute)))
                }
                Event::Eof => return,
                _ => {}
            }
        }
    };
    let load = move || Tree::<Task>::from_xml(&xml).expect("the XML is sound");
    Workload { units: nodes.into(), contenders: vec![(OURS, repeated(load)), (FLOOR, repeated(skim))] }
}
