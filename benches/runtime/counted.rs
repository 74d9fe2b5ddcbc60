//! Tickwood's side of each workload, for `benches/instructions` to count under callgrind.
//!
//! With no argument it lists the workloads. With the name of one it does that work inside `counted`,
//! and prints the number of ticks, agents or nodes, and a checksum.

#![allow(dead_code, reason = "the shared modules also serve the peers")]

mod ours;
mod reload;
mod trees;
mod world;

use std::hint::black_box;

use ours::{Outlined, Profiled, Task};
use tickwood::{Crowd, Kind, Node, Profile, Tree};
use world::{Brain, DT, Draw, World};

const TICKS: u64 = 20_000;

/// Sets a workload up, and has it counted.
type Workload = Box<dyn FnOnce()>;

fn main() {
    let wanted = std::env::args().nth(1);
    for (name, workload) in workloads() {
        match &wanted {
            None => println!("{name}"),
            Some(wanted) if *wanted == name => workload(),
            Some(_) => {}
        }
    }
}

fn workloads() -> Vec<(String, Workload)> {
    let npc = Tree::from_xml(trees::NPC).expect("npc.xml is sound");
    let singles = [
        ("guard", compile(&trees::guard()), Draw::Coins),
        ("wide", compile(&trees::wide()), Draw::OneBlock),
        ("resume", compile(&trees::resume(10)), Draw::Coins),
        ("resume, 100 deep", compile(&trees::resume(100)), Draw::Coins),
        ("reactive", compile(&trees::reactive(Kind::Sequence)), Draw::RareAlarm),
        ("reactive, When", compile(&trees::reactive(Kind::When)), Draw::RareAlarm),
        ("blackboard", compile(&trees::blackboard()), Draw::Coins),
        ("npc", npc, Draw::Moods),
        ("npc, peers' nodes", compile(&trees::npc_for_peers()), Draw::Moods),
    ];
    let mut all: Vec<(String, Workload)> = Vec::new();
    for (name, tree, draw) in singles {
        let plain = ours::spawn(&tree);
        let profiled = Profiled(ours::spawn(&tree), Profile::new(&tree));
        all.push((format!("plain: {name}"), Box::new(move || alone(plain, draw))));
        all.push((format!("profiled: {name}"), Box::new(move || alone(profiled, draw))));
    }
    all.push(("plain: npc, leaves not inlined".to_owned(), Box::new(outlined_npc)));
    all.push(("plain: crowd, 10,000".to_owned(), Box::new(|| crowd(10_000))));
    all.push(("spawn".to_owned(), Box::new(spawn)));
    all.push(("reload, wide".to_owned(), Box::new(|| measure(2_000, reload::crowd(trees::wide(), 2_000)))));
    all.push(("reload, crowd".to_owned(), Box::new(|| measure(2_000, reload::crowd(trees::crowd(), 2_000)))));
    all.push(("load, 1,000".to_owned(), Box::new(|| load(1_000))));
    all.push(("load, 10,000".to_owned(), Box::new(|| load(10_000))));
    all.sort_by_key(|(name, _)| !name.starts_with("plain"));
    all
}

/// Callgrind counts only what happens inside this function.
#[inline(never)]
fn counted(job: &mut dyn FnMut() -> u64) -> u64 {
    black_box(black_box(job)())
}

/// Does a job once to warm it up, and once to be counted.
fn measure(units: u64, mut job: impl FnMut() -> u64) {
    job();
    println!("{units} {}", counted(&mut job));
}

fn compile(root: &Node) -> Tree<Task> {
    Tree::from_node(root).expect("the workloads' trees are sound")
}

fn step(brain: &mut impl Brain, world: &mut World, draw: Draw) -> u64 {
    world.redraw(draw);
    brain.tick(world);
    world.checksum
}

fn alone(mut brain: impl Brain, draw: Draw) {
    let mut world = World::new(1);
    measure(TICKS, || (0..TICKS).fold(0, |_, _| step(&mut brain, &mut world, draw)));
}

fn outlined_npc() {
    let tree = Tree::<Outlined>::from_xml(trees::NPC).expect("npc.xml is sound");
    alone(ours::spawn(&tree), Draw::Moods);
}

fn crowd(agents: u64) {
    let (tree, mut crowd) = (compile(&trees::crowd()), Crowd::new());
    for seed in 0..agents {
        let (mut agent, mut world) = (ours::spawn(&tree), World::new(seed));
        // A game's agents are out of step with each other.
        for _ in 0..seed % 13 {
            step(&mut agent, &mut world, Draw::OneBlock);
        }
        crowd.spawn(agent, world);
    }
    measure(agents, || {
        let mut checksum = 0;
        for batch in crowd.split(DT, 1) {
            batch.tick(|member| checksum ^= step(member.agent, member.data, Draw::OneBlock));
        }
        checksum
    });
}

fn spawn() {
    const AGENTS: u64 = 1_000;
    let tree = compile(&trees::wide());
    measure(AGENTS, || {
        (0..AGENTS).for_each(|seed| drop(black_box(tree.spawn(seed))));
        AGENTS
    });
}

fn load(nodes: u32) {
    let xml = trees::large(nodes).to_xml("Large");
    measure(nodes.into(), || Tree::<Task>::from_xml(&xml).expect("the XML is sound").nodes().count() as u64);
}
