//! What the debugger adds to a frame of 10,000 agents of `npc`, all watched.
//!
//! With no argument it prints the times. With a case's name it plays that inside `counted`, for callgrind.

#![allow(dead_code, reason = "the shared modules also serve the other benchmarks")]

#[path = "runtime/ours.rs"]
mod ours;
#[path = "runtime/world.rs"]
mod world;

use std::hint::black_box;
use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::{Duration, Instant};

use ours::Task;
use tickwood::{Agent, Debugger, Tree, Watch};
use world::{DT, Draw, World};

const AGENTS: u64 = 10_000;
const CASES: [&str; 3] = ["plain", "no-page", "one-page"];
/// Enough for the agents to fall out of step with each other.
const WARM_FRAMES: usize = 50;
const COUNTED_FRAMES: usize = 20;
const TIME: Duration = Duration::from_secs(6);

/// Plays a frame, and returns a checksum.
type Game = Box<dyn FnMut() -> u64>;

#[inline(never)]
fn tick_plainly(agent: &mut Agent<Task>, world: &mut World, _: &mut ()) {
    agent.tick(world, DT);
}

#[inline(never)]
fn tick_watched(agent: &mut Agent<Task>, world: &mut World, watch: &mut Watch) {
    watch.tick(agent, world, DT);
}

fn frames<T>(
    extra: impl Fn(u64) -> T,
    tick: impl Fn(&mut Agent<Task>, &mut World, &mut T),
) -> impl FnMut() -> u64 {
    let tree = Tree::from_xml(include_str!("runtime/npc.xml")).expect("npc.xml is sound");
    let agents: Vec<_> = (0..AGENTS).map(|_| ours::spawn(&tree)).collect();
    let npc = |(seed, agent)| (agent, World::new(seed), extra(seed));
    let mut npcs: Vec<_> = (0..).zip(agents).map(npc).collect();
    move || {
        npcs.iter_mut().fold(0, |checksum, (agent, world, extra)| {
            world.redraw(Draw::Moods);
            tick(agent, world, extra);
            checksum ^ world.checksum
        })
    }
}

/// Does as a page does: picks an agent, and takes every event.
fn open_page(debugger: &Debugger) -> io::Result<()> {
    let address = debugger.address();
    let (host, query) = address.trim_start_matches("http://").split_once('/').expect("it has a query");
    let pick = r#"{"do": "pick", "agent": "npc 7"}"#;
    let mut command = TcpStream::connect(host)?;
    write!(command, "POST /command{query} HTTP/1.1\r\nHost: {host}\r\n")?;
    write!(command, "Content-Length: {}\r\n\r\n{pick}", pick.len())?;
    assert!(io::read_to_string(command)?.starts_with("HTTP/1.1 200"));

    let mut events = TcpStream::connect(host)?;
    write!(events, "GET /events{query} HTTP/1.1\r\nHost: {host}\r\n\r\n")?;
    // More than the headers, so the page has been counted.
    events.read_exact(&mut [0; 1000])?;
    thread::spawn(move || io::copy(&mut events, &mut io::sink()));
    Ok(())
}

fn game(case: &str) -> Game {
    if case == "plain" {
        return Box::new(frames(|_| (), tick_plainly));
    }
    let debugger = Debugger::start_with("Benchmark", Some(0), None).expect("there is a free port");
    let debugger = &*Box::leak(Box::new(debugger));
    let mut frame = frames(|seed| debugger.watch(format!("npc {seed}")), tick_watched);
    if case == "one-page" {
        open_page(debugger).expect("the debugger answers");
    }
    Box::new(move || if debugger.is_paused() { 0 } else { frame() })
}

fn warm_game(case: &str) -> Game {
    let mut game = game(case);
    (0..WARM_FRAMES).for_each(|_| _ = game());
    game
}

/// Callgrind counts only what the game's thread does inside this function.
#[inline(never)]
fn counted(game: &mut Game) -> u64 {
    (0..COUNTED_FRAMES).fold(0, |_, _| black_box(game()))
}

/// Each case's median over many interleaved frames.
fn print_times() {
    let (mut games, mut times) = (CASES.map(warm_game), CASES.map(|_| Vec::new()));
    let start = Instant::now();
    while start.elapsed() < TIME {
        let mut checksums = Vec::new();
        for (game, times) in games.iter_mut().zip(&mut times) {
            // The first of the two fills the caches that the other games emptied.
            game();
            let start = Instant::now();
            checksums.push(game());
            times.push(start.elapsed());
        }
        assert!(checksums.iter().all(|checksum| *checksum == checksums[0]), "the checksums differ");
    }
    let medians = times.map(|mut times| {
        times.sort();
        times[times.len() / 2].as_nanos() as f64 / AGENTS as f64
    });
    println!("| Case | A tick, ns | Over plain |\n|---|--:|--:|");
    for (case, median) in CASES.iter().zip(medians) {
        println!("| {case} | {median:.1} | {:.0}% |", 100.0 * (median / medians[0] - 1.0));
    }
}

fn main() {
    match std::env::args().find(|argument| CASES.contains(&argument.as_str())) {
        Some(case) => println!(
            "{} ticks, checksum {}",
            AGENTS as usize * COUNTED_FRAMES,
            counted(&mut warm_game(&case))
        ),
        None => print_times(),
    }
}
