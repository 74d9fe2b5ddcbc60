//! Times the three experiments, and crowds of growing size on a large map.
//!
//! `cargo bench -p waypoints [-- A.csv B.csv]` fails if a target is missed. Times are CPU time,
//! summed over threads, so a busy machine does not distort them.

use std::{hint::black_box, time::Duration};

use anyhow::{Result, ensure};
use cpu_time::ProcessTime;
use rand::{SeedableRng, seq::IndexedRandom};
use rand_xoshiro::SplitMix64;
use waypoints::{
    data::{Area, Cell, Map, Row, Trace},
    experiments::{Contender, Lab},
    method::PaperMethod,
    simulated_areas,
    travel::TravelTree,
};

const EXPERIMENTS_TARGET: Duration = Duration::from_secs(60);
const CROWDS: [usize; 4] = [1_250, 2_500, 5_000, 10_000];
/// Quadratic growth would make this ratio 8.
const MOST_GROWTH_PER_AGENT: f64 = 1.5;

fn main() -> Result<()> {
    if !std::env::args().any(|argument| argument == "--bench") {
        let [a, b] = simulated_areas();
        time_experiments(&a, &b, 1)?;
        return time_crowds(&a, &[2]).map(drop);
    }
    let files: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let [a, b] = match &files[..] {
        [] => simulated_areas(),
        [a, b] => [Area::load(a)?, Area::load(b)?],
        _ => anyhow::bail!("give two trace files, or none"),
    };
    let experiments = time_experiments(&a, &b, 1000)?;
    let growth = time_crowds(&a, &CROWDS)?;
    ensure!(experiments < EXPERIMENTS_TARGET, "the experiments took over {EXPERIMENTS_TARGET:?}");
    ensure!(growth < MOST_GROWTH_PER_AGENT, "the time per agent grew {growth:.2} times");
    Ok(())
}

fn time_experiments(a: &Area, b: &Area, trials: u32) -> Result<Duration> {
    let lab =
        Lab::new(Contender::ALL.into_iter().filter(|&contender| contender != Contender::DetourTree), trials);
    let two_cores = rayon::ThreadPoolBuilder::new().num_threads(2).build()?;
    let start = ProcessTime::now();
    black_box(two_cores.install(|| lab.experiments(a, b))?);
    let time = start.elapsed();
    println!("three experiments, {trials} trials, two threads, {}: {time:.1?} of CPU", a.origin);
    Ok(time)
}

/// Returns the time per agent of the largest crowd over that of the smallest.
fn time_crowds(teachers: &Area, crowds: &[usize]) -> Result<f64> {
    let (tree, mut model) = (TravelTree::learning(), PaperMethod::default());
    tree.train(&mut model, &Vec::from_iter(&teachers.traces), &mut ());
    let mut per_agent = Vec::new();
    for &agents in crowds {
        let errands = errands(agents)?;
        let start = ProcessTime::now();
        let tracks = tree.simulate(&model, &Vec::from_iter(&errands), 100_000, 0, &mut ());
        let time = start.elapsed();
        let arrived = |(track, errand): (&waypoints::data::Track, &Trace)| {
            errand.legs().iter().all(|leg| track.cells().last() == Some(&leg.goal))
        };
        ensure!(tracks.iter().zip(&errands).all(arrived), "an agent did not arrive");
        let moves: u32 = tracks.iter().map(|track| track.tally().moves).sum();
        let each = time / agents as u32;
        println!("{agents:>6} agents on 256 by 256: {time:.2?}, {moves} moves, {each:.0?} an agent");
        per_agent.push(each);
    }
    Ok(per_agent[crowds.len() - 1].div_duration_f64(per_agent[0]))
}

/// Random starts and goals among 256 rooms. Hardly two share a goal, so each needs its own search.
fn errands(agents: usize) -> Result<Vec<Trace>> {
    let is_wall = |across: i32, along: i32| across % 16 == 15 && !(6..9).contains(&(along % 16));
    let map = Map::from_fn(256, 256, |Cell { x, y }| !is_wall(x, y) && !is_wall(y, x));
    let cells: Vec<_> = map.open_cells().collect();
    let mut rng = SplitMix64::seed_from_u64(1);
    let errand = |_| {
        let [cell, goal] = cells.sample_array(&mut rng).expect("the map has open cells");
        Ok(Trace::new(&map, vec![Row { cell, goal }; 2])?)
    };
    (0..agents).map(errand).collect()
}
