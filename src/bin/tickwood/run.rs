//! `tickwood run`

use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use tickwood::{Agent, Event, Kind, Mock, Mocks, Profile, Status, Trace, parse_duration};

use crate::console::{Failure, note, protect};
use crate::output::Output;
use crate::sources::{Choice, pair};

const TRACED_TICKS: usize = 1000;
/// When nobody reads the events any more, a run goes on to this tick for its verdict, and no further.
const LAST_UNREAD_TICK: u64 = 100_000;

/// Dry-run a tree with mocked leaves, and print how much each node was used
#[derive(Args)]
#[command(after_help = "Example:\n  tickwood run guard.xml --leaf SeesEnemy=30% --leaf Patrol=RRS")]
pub struct Run {
    /// How many ticks to run
    #[arg(long, value_name = "N", default_value_t = 1000)]
    ticks: u64,

    /// The time that passes in each tick
    #[arg(long, value_name = "TIME", default_value = "16ms", value_parser = time)]
    dt: Duration,

    /// Seeds the random choices. The same seed gives the same run
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// What the leaves of a kind or name return. Other leaves succeed
    ///
    /// SCRIPT is a chance of success such as 30%, or letters, one for each call and repeated:
    /// S for success, F for failure, R for running.
    #[arg(long = "leaf", value_name = "NAME=SCRIPT", value_parser = scripted_leaf)]
    leaves: Vec<(String, String)>,

    /// Print one line a tick instead: its number, the root's status, and each call and halt of a leaf
    #[arg(long)]
    events: bool,

    /// Save the profile. The extension picks the format: .json for `report`, .html, .svg, .csv or .lcov
    #[arg(long, value_name = "FILE", conflicts_with = "events")]
    profile: Option<PathBuf>,

    /// Save a trace of the last 1000 ticks, as JSON for `report`
    #[arg(long, value_name = "FILE", conflicts_with = "events")]
    trace: Option<PathBuf>,

    #[command(flatten)]
    choice: Choice,
}

/// A bad argument's message and help on one line, as clap shows it.
fn complaint(error: tickwood::Error) -> String {
    let diagnostic = &error.diagnostics()[0];
    [diagnostic.message()].into_iter().chain(diagnostic.help()).collect::<Vec<_>>().join("; ")
}

fn time(text: &str) -> Result<Duration, String> {
    parse_duration(text).map_err(complaint)
}

fn scripted_leaf(text: &str) -> Result<(String, String), String> {
    let (name, script) = pair(text)?;
    Mocks::new().leaf(&name, &script).map(|_| (name, script)).map_err(complaint)
}

impl Run {
    pub fn execute(self, out: &mut Output) -> Result<(), Failure> {
        let mocks =
            self.leaves.iter().try_fold(Mocks::new(), |mocks, (name, script)| mocks.leaf(name, script))?;
        let library = self.choice.sources.load()?;
        self.choice.sources.protect(&library, self.profile.as_deref())?;
        self.choice.sources.protect(&library, self.trace.as_deref())?;
        if protect(self.trace.as_deref(), &self.profile).is_err() {
            return Err(Failure::Message("--profile and --trace need a file each".to_owned()));
        }
        let tree = self.choice.compile(&library, &mocks)?;
        let mut agent = tree.spawn(self.seed);
        self.choice.sources.write_keys(&mut agent)?;
        if self.events {
            return self.print_events(agent, out);
        }
        let (mut profile, mut trace) = (Profile::new(&tree), Trace::new(&tree, TRACED_TICKS));
        for _ in 0..self.ticks {
            match self.trace {
                Some(_) => agent.tick_with(&mut (), self.dt, &mut (&mut profile, &mut trace)),
                None => agent.tick_with(&mut (), self.dt, &mut profile),
            };
        }
        self.profile.iter().try_for_each(|path| profile.save(path))?;
        self.trace.iter().try_for_each(|path| trace.save(path))?;
        writeln!(out, "{profile}")?;
        profile.faults().into_iter().try_for_each(within_limits)
    }

    fn print_events(&self, mut agent: Agent<Mock>, out: &mut Output) -> Result<(), Failure> {
        let mut faulty_nodes = HashSet::new();
        for tick in 1..=self.ticks {
            let mut calls = String::new();
            let status = agent.tick_with(&mut (), self.dt, &mut |event: Event| match event {
                Event::Faulted { fault, .. } if faulty_nodes.insert(fault.node().index()) => {
                    note(format_args!("fault in tick {tick}: {fault}"));
                }
                _ => calls.extend(leaf_call(event)),
            });
            writeln!(out, "{tick} {status}{calls}")?;
            agent.fault().map_or(Ok(()), within_limits)?;
            if out.is_closed() && tick >= LAST_UNREAD_TICK {
                break;
            }
        }
        Ok(())
    }
}

/// Other faults do not fail a dry run, because mocked leaves leave their keys unset.
fn within_limits(fault: tickwood::Fault<'_>) -> Result<(), Failure> {
    if fault.is_past_limit() { Err(Failure::Message(fault.to_string())) } else { Ok(()) }
}

fn leaf_call(event: Event<'_>) -> Option<String> {
    let result = match event {
        _ if event.node().kind() != Kind::Leaf => return None,
        Event::Ticked { status: Status::Success, .. } => "S",
        Event::Ticked { status: Status::Failure, .. } => "F",
        Event::Ticked { status: Status::Running, .. } => "R",
        Event::Halted { .. } => "halt",
        _ => return None,
    };
    Some(format!(" {}={result}", event.node().tag().replace(char::is_control, " ")))
}
