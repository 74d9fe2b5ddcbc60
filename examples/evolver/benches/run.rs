//! Where the time of a run goes, and how it scales to two threads. It needs two idle cores.

use std::hint::black_box;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use evolver::grammar::Grammar;
use evolver::platformer::Mario;
use evolver::run::grammar_text;
use evolver::search::{LoadFault, Problem, Search, Settings};

const GENERATIONS: u32 = 2;

/// Mario, adding up the time spent in play. All the rest is mapping, loading and breeding.
#[derive(Default)]
struct Timed {
    playing_nanos: AtomicU64,
}

impl Problem for Timed {
    type Program = <Mario as Problem>::Program;
    type Case = <Mario as Problem>::Case;

    fn load(&self, text: &str) -> Result<Self::Program, LoadFault> {
        Mario.load(text)
    }

    fn case(&self, seed: u64) -> Self::Case {
        Mario.case(seed)
    }

    fn score(&self, program: &Self::Program, case: &Self::Case) -> f64 {
        let started = Instant::now();
        let score = Mario.score(program, case);
        self.playing_nanos.fetch_add(started.elapsed().as_nanos() as u64, Ordering::Relaxed);
        score
    }
}

/// The time that the first generations of the paper's Slide take, and the time in play.
fn measure(grammar: &Grammar, settings: &Settings, threads: usize) -> anyhow::Result<(Duration, Duration)> {
    let problem = Timed::default();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let started = Instant::now();
    pool.install(|| {
        let mut search = Search::start(&problem, grammar, settings)?;
        (0..GENERATIONS).try_for_each(|_| black_box(search.step()))
    })?;
    Ok((started.elapsed(), Duration::from_nanos(problem.playing_nanos.into_inner())))
}

fn main() -> anyhow::Result<()> {
    let mut settings = Settings::default();
    if !std::env::args().any(|argument| argument == "--bench") {
        settings.population = 2;
    }
    println!("grammar   1 thread  2 threads  speed-up  outside play");
    for name in ["astar", "reactive"] {
        let grammar = grammar_text(name)?.parse()?;
        let ((one, playing), (two, _)) = (measure(&grammar, &settings, 1)?, measure(&grammar, &settings, 2)?);
        let outside_play = 100.0 * (1.0 - playing.div_duration_f64(one));
        println!("{name:8} {one:9.1?} {two:10.1?} {:9.2} {outside_play:12.1}%", one.div_duration_f64(two));
    }
    Ok(())
}
