//! Every workload beside the hand-written floor and the peers.
//!
//! `cargo bench --bench runtime -- ratios [FILTER]` prints the table of ratios. Without `ratios` it is criterion.

mod bare;
mod floor;
mod ours;
mod peers;
mod reload;
mod scripts;
mod town;
mod trees;
mod workloads;
mod world;

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Criterion, Throughput};
use workloads::{BARE, Build, FLOOR, OURS, PEERS, PROFILED, Run, TICK_ALL, TWO_THREADS, Workload};

/// How long each workload is measured for the table.
const TIME: Duration = Duration::from_secs(4);
/// Short, so that some rounds escape other processes; long enough that no branch history repeats.
const ROUND: Duration = Duration::from_millis(1);

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match arguments.split_first() {
        Some((first, filters)) if first == "ratios" => print_ratios(filters),
        Some((first, [name, times])) if first == "repeat" => repeat(name, times),
        _ => run_criterion(),
    }
}

/// Builds a workload, and makes sure that all contenders do the same.
fn checked(name: &str, build: Build) -> Workload {
    let mut workload = build();
    let times = (20_000 / workload.units).max(1);
    let checksums: Vec<_> = workload.contenders.iter_mut().map(|(name, run)| (*name, run(times))).collect();
    assert!(
        checksums.iter().all(|(_, checksum)| *checksum == checksums[0].1),
        "{name}: the checksums differ: {checksums:?}"
    );
    workload
}

/// Runs tickwood's side of one workload, for a counter of instructions.
fn repeat(name: &str, times: &str) {
    let (_, build) =
        workloads::ALL.iter().find(|(known, _)| *known == name).expect("there is no such workload");
    let (_, mut run) =
        build().contenders.into_iter().find(|(name, _)| *name == OURS).expect("all run on tickwood");
    black_box(run(times.parse().expect("the count is a whole number")));
}

fn timed(run: &mut Run, times: u64) -> Duration {
    let start = Instant::now();
    black_box(run(times));
    start.elapsed()
}

fn run_criterion() {
    let mut criterion = Criterion::default().configure_from_args();
    for &(name, build) in workloads::ALL {
        let mut group = criterion.benchmark_group(name);
        let Workload { units, contenders } = &mut checked(name, build);
        group.throughput(Throughput::Elements(*units));
        for (contender, run) in contenders {
            group.bench_function(*contender, |bencher| bencher.iter_custom(|times| timed(run, times)));
        }
    }
    criterion.final_summary();
}

/// Each contender's nanoseconds a unit: the best of many interleaved rounds.
fn best_times(mut workload: Workload) -> Vec<(&'static str, f64)> {
    let fit = |run: &mut Run| {
        (0..)
            .map(|doublings| 1 << doublings)
            .find(|&times| (0..3).all(|_| timed(run, times) >= ROUND))
            .unwrap_or(1)
    };
    let times: Vec<u64> = workload.contenders.iter_mut().map(|(_, run)| fit(run)).collect();
    let mut best: Vec<_> = workload.contenders.iter().map(|(name, _)| (*name, f64::INFINITY)).collect();
    let start = Instant::now();
    while start.elapsed() < TIME {
        for (((_, run), &times), (_, best)) in workload.contenders.iter_mut().zip(&times).zip(&mut best) {
            // The first of the two fills the caches that the other contenders emptied.
            let round = timed(run, times).min(timed(run, times));
            *best = best.min(round.as_nanos() as f64 / (times * workload.units) as f64);
        }
    }
    best
}

fn print_ratios(filters: &[String]) {
    println!(
        "| Workload | Floor, ns | tickwood, ns | {}, ns | {}, ns | ÷ floor | Bare interpreter ÷ floor | Speed-up over the faster peer | Cost of a profile | Gain from two threads | Speed-up over `tick_all` |",
        PEERS[0], PEERS[1]
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
    for &(name, build) in workloads::ALL
        .iter()
        .filter(|(name, _)| filters.is_empty() || filters.iter().any(|filter| name.contains(filter)))
    {
        let times = best_times(checked(name, build));
        let time = |wanted: &str| times.iter().find(|(name, _)| *name == wanted).map(|(_, time)| *time);
        let cell = |figure: Option<f64>, decimals: usize| {
            figure.map(|figure| format!("{figure:.decimals$}")).unwrap_or_default()
        };
        let ours = time(OURS).expect("every workload runs on tickwood");
        let cells = [
            cell(time(FLOOR), 1),
            cell(Some(ours), 1),
            cell(time(PEERS[0]), 0),
            cell(time(PEERS[1]), 0),
            cell(time(FLOOR).map(|floor| ours / floor), 2),
            cell(time(FLOOR).zip(time(BARE)).map(|(floor, bare)| bare / floor), 2),
            cell(PEERS.into_iter().filter_map(time).reduce(f64::min).map(|peer| peer / ours), 1),
            time(PROFILED)
                .map(|profiled| format!("{:.0}%", 100.0 * (profiled / ours - 1.0)))
                .unwrap_or_default(),
            cell(time(TWO_THREADS).map(|both| ours / both), 2),
            cell(time(TICK_ALL).map(|all| all / ours), 2),
        ];
        println!("| {name} | {} |", cells.join(" | "));
    }
}
