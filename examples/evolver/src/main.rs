//! The `evolver` command.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anstream::eprintln;
use anyhow::{Context, Result};
use clap::{Parser, Subcommand};
use evolver::ProgressLines;
use evolver::run::{BUILT_IN_GRAMMARS, Job, grammar_text};
use evolver::study::{self, Plan};
use indicatif::{ProgressBar, ProgressStyle};
use tickwood::display_path;

/// What `evolver` alone does.
const QUICK_RUN: &str = "evolver run --population 60 --tournament 5 --evaluations 14400 --test-every 1800 --out target/evolver/quick";

/// Evolves behaviour trees that play Mario.
#[derive(Parser)]
#[command(version, after_help = format!("Without a command, it makes a run of about a minute:\n  {QUICK_RUN}"))]
struct Cli {
    /// Threads to evaluate on; the results do not depend on it. [default: one for each core]
    #[arg(long, global = true)]
    threads: Option<NonZeroUsize>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Starts or resumes one run, and writes its champion, a GIF and a heat map.
    Run {
        /// A tree to improve on. The grammar must be able to write it.
        #[arg(long, value_name = "FILE")]
        start_from: Option<PathBuf>,
        #[command(flatten)]
        job: Job,
    },
    /// Prints one independent command for each run of a study.
    Plan(Plan),
    /// Gathers finished runs into the paper's Tables 2 and 3 and Figures 8 to 11.
    Report {
        /// Runs, or folders of runs.
        #[arg(default_value = "study")]
        folders: Vec<PathBuf>,
        /// The folder for the tables and figures. [default: `report` in the first folder]
        #[arg(long)]
        out: Option<PathBuf>,
    },
    /// Prints a built-in grammar, to be saved and edited. Without a name, lists them.
    Grammar {
        /// Its name.
        name: Option<String>,
    },
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let is_closed_pipe = |error: &anyhow::Error| {
        error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    };
    match execute(cli) {
        Err(error) if !is_closed_pipe(&error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn execute(cli: Cli) -> Result<()> {
    if let Some(threads) = cli.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.get().min(1024)).build_global()?;
    }
    let output = match cli.command {
        None => return execute(Cli::parse_from(QUICK_RUN.split(' '))),
        Some(Command::Run { job, start_from }) => run(&job, start_from.as_deref())?,
        Some(Command::Plan(study)) => plan(&study)?,
        Some(Command::Report { folders, out }) => report(&folders, out)?,
        Some(Command::Grammar { name: Some(name) }) => grammar_text(&name)?,
        Some(Command::Grammar { name: None }) => {
            BUILT_IN_GRAMMARS.map(|(name, _)| format!("{name}\n")).concat()
        }
    };
    Ok(io::stdout().write_all(output.as_bytes())?)
}

fn run(job: &Job, start_from: Option<&Path>) -> Result<String> {
    let style = ProgressStyle::with_template("{bar:30} generation {pos}/{len}, {eta} left, {msg}")?;
    let progress =
        ProgressBar::new(job.settings.generations()).with_style(style).with_message("scoring the population");
    progress.enable_steady_tick(Duration::from_millis(500));
    let mut lines = ProgressLines::new(io::stderr());
    let results =
        job.run_from(
            start_from,
            |now| if progress.is_hidden() { lines.show(now) } else { now.show_on(&progress) },
        );
    progress.finish_and_clear();
    let results = results?;
    let rows = [
        (results.reference_name.as_str(), results.reference),
        ("best in training", results.best),
        ("champion", results.champion),
    ];
    let rows =
        rows.map(|(name, test)| format!("{name:<18}{:>10.1}{:>11.1}%\n", test.score, test.wins)).concat();
    let files = if job.no_pictures { "best.xml" } else { "best.xml, best.gif and best.svg" };
    Ok(format!("{:<18}test score  levels won\n{rows}wrote {files} in {}\n", "", display_path(job.folder())))
}

fn plan(plan: &Plan) -> Result<String> {
    let commands =
        plan.commands(&std::env::args_os().next().context("the program has no name")?.to_string_lossy())?;
    // A mistake is cheaper to hear of now than from every machine. Later seeds only repeat these.
    for command in &commands[..commands.len() / plan.runs as usize] {
        if let Some(Command::Run { job, .. }) = Cli::parse_from(command).command {
            job.check()?;
        }
    }
    commands.iter().map(|command| Ok(Plan::line(command)? + "\n")).collect()
}

fn report(folders: &[PathBuf], out: Option<PathBuf>) -> Result<String> {
    let out = out.unwrap_or_else(|| folders[0].join("report"));
    let report = study::report(folders, &out)?;
    for run in &report.unfinished {
        eprintln!("warning: {} is not finished, and is left out", display_path(run));
    }
    eprintln!("wrote tables.md and figure8.svg to figure11.svg in {}", display_path(&out));
    Ok(report.tables)
}
