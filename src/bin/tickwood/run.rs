//! `tickwood run`

use std::collections::HashSet;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use tickwood::{Agent, Event, Kind, Library, Mock, Mocks, Profile, Status, Trace, Tree, parse_duration};

use crate::console::{Failure, complaint, note, protect};
use crate::output::Output;
use crate::report::reasons;
use crate::sources::{Choice, pair};

const TRACED_TICKS: usize = 1000;
/// When nobody reads the events any more, a run goes on to this tick for its verdict, and no further.
const LAST_UNREAD_TICK: u64 = 100_000;

/// Dry-run a tree with mocked leaves, and print how much each node was used
#[derive(Args)]
#[command(after_help = "Example:\n  tickwood run guard.xml --leaf SeesEnemy=30% --leaf Patrol=RRS")]
pub struct Run {
    /// How many ticks to run
    #[arg(long, value_name = "N", default_value = "1000")]
    pub ticks: Option<u64>,

    /// The time that passes in each tick
    #[arg(long, value_name = "TIME", default_value = "16ms", value_parser = time)]
    pub dt: Duration,

    /// Seeds the random choices. The same seed gives the same run
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,

    /// What the leaves of a kind or name return. Other leaves succeed
    ///
    /// SCRIPT is a chance of success such as 30%, or letters, one for each call and repeated:
    /// S for success, F for failure, R for running. A number repeats a letter, as in F100S20.
    #[arg(long = "leaf", value_name = "NAME=SCRIPT", value_parser = scripted_leaf)]
    pub leaves: Vec<(String, String)>,

    /// Print one line a tick instead: its number, the root's status, and each call and halt of a leaf
    #[arg(long)]
    pub events: bool,

    /// Print instead why this node ran or did not: each reason, and how many of the last 1000 ticks had it
    #[arg(long, value_name = "ADDRESS", conflicts_with = "events")]
    why: Option<String>,

    /// Save the profile. The extension picks the format: .json for `report`, .html, .svg, .csv or .lcov
    #[arg(long, value_name = "FILE", conflicts_with = "events")]
    profile: Option<PathBuf>,

    /// Save a trace of the last 1000 ticks, as JSON for `report`
    #[arg(long, value_name = "FILE", conflicts_with = "events")]
    trace: Option<PathBuf>,

    #[command(flatten)]
    pub choice: Choice,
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
        let (_, tree) = self.prepare()?;
        let mut agent = self.spawn(&tree)?;
        if self.events {
            return self.print_events(agent, out);
        }
        let (mut profile, mut trace) = self.observers(&tree);
        for _ in self.tick_numbers() {
            match &mut trace {
                Some(trace) => agent.tick_with(&mut (), self.dt, &mut (&mut profile, trace)),
                None => agent.tick_with(&mut (), self.dt, &mut profile),
            };
        }
        self.conclude(&profile, trace.as_ref(), out)?;
        out.flush()?;
        self.advise(&profile);
        Ok(())
    }

    /// Names the options that would give a run more like the game's.
    fn advise(&self, profile: &Profile) {
        if self.leaves.is_empty() && profile.unused().is_ok_and(|unused| !unused.is_empty()) {
            note(
                "help: every leaf succeeded; to reach the unused nodes, try `--leaf NAME=F` or `--leaf NAME=30%`",
            );
        }
        let faults = profile.faults();
        if let Some(unset) =
            faults.iter().map(|fault| fault.message()).find(|text| text.ends_with("is not set"))
        {
            note(format_args!("help: {unset}, and mocked leaves write no keys; try `--key NAME=VALUE`"));
        }
    }

    /// Loads and compiles the tree, once it is sure that no output would replace an input.
    pub fn prepare(&self) -> Result<(Library, Tree<Mock>), Failure> {
        let mocks =
            self.leaves.iter().try_fold(Mocks::new(), |mocks, (name, script)| mocks.leaf(name, script))?;
        let library = self.choice.load_for_a_run()?;
        self.choice.sources.protect(&library, self.profile.as_deref())?;
        self.choice.sources.protect(&library, self.trace.as_deref())?;
        if protect(self.trace.as_deref(), &self.profile).is_err() {
            return Err(Failure::Message("--profile and --trace need a file each".to_owned()));
        }
        let tree = self.choice.compile(&library, &mocks)?;
        if let Some(address) = &self.why {
            tree.find(address)?;
        }
        Ok((library, tree))
    }

    pub fn spawn(&self, tree: &Tree<Mock>) -> Result<Agent<Mock>, Failure> {
        let mut agent = tree.spawn(self.seed);
        self.choice.sources.write_keys(&mut agent)?;
        Ok(agent)
    }

    pub fn tick_numbers(&self) -> RangeInclusive<u64> {
        1..=self.ticks.unwrap_or(u64::MAX)
    }

    pub fn observers(&self, tree: &Tree<Mock>) -> (Profile, Option<Trace>) {
        let needs_trace = self.trace.is_some() || self.why.is_some();
        (Profile::new(tree), needs_trace.then(|| Trace::new(tree, TRACED_TICKS)))
    }

    /// Saves the files that were asked for, and prints the usage or the reasons.
    pub fn conclude(
        &self,
        profile: &Profile,
        trace: Option<&Trace>,
        out: &mut Output,
    ) -> Result<(), Failure> {
        self.profile.iter().try_for_each(|path| profile.save(path))?;
        self.trace.iter().zip(trace).try_for_each(|(path, trace)| trace.save(path))?;
        match self.why.as_ref().zip(trace) {
            Some((address, trace)) => write!(out, "{}", reasons(trace, address)?)?,
            None => writeln!(out, "{profile}")?,
        }
        profile.faults().into_iter().try_for_each(within_limits)
    }

    fn print_events(&self, mut agent: Agent<Mock>, out: &mut Output) -> Result<(), Failure> {
        let mut lines = EventLines::default();
        for tick in self.tick_numbers() {
            let status = agent.tick_with(&mut (), self.dt, &mut |event: Event| lines.hear(tick, event));
            lines.print(tick, status, out)?;
            agent.fault().map_or(Ok(()), within_limits)?;
            if out.is_closed() && tick >= LAST_UNREAD_TICK {
                break;
            }
        }
        Ok(())
    }
}

/// What `--events` prints.
#[derive(Default)]
pub struct EventLines {
    calls: String,
    faulty_nodes: HashSet<usize>,
}

impl EventLines {
    pub fn hear(&mut self, tick: u64, event: Event<'_>) {
        match event {
            Event::Faulted { fault, .. } if self.faulty_nodes.insert(fault.node().index()) => {
                note(format_args!("fault in tick {tick}: {fault}"));
            }
            _ => self.calls.extend(leaf_call(event)),
        }
    }

    pub fn print(&mut self, tick: u64, status: Status, out: &mut Output) -> io::Result<()> {
        writeln!(out, "{tick} {status}{}", std::mem::take(&mut self.calls))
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
