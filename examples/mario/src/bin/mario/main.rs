//! The `mario` program.

mod live;
mod play;
mod score;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use mario::level::Level;
use mario::recording;

/// The Mario AI Benchmark, played by behaviour trees.
#[derive(Parser)]
#[command(name = "mario", version)]
enum Command {
    /// Shows a tree playing one level, in the terminal or as a GIF, then its usage table.
    Play(play::Play),
    /// Plays many levels, and ends with the mean mapset score.
    Score(score::Scoring),
    /// Plays recorded buttons on a level, and prints the state after each frame as CSV.
    Replay {
        /// A level file.
        level: PathBuf,
        /// A CSV file with the columns `frame` and `buttons`.
        buttons: PathBuf,
    },
}

fn run(command: Command) -> anyhow::Result<()> {
    let mut out = BufWriter::new(io::stdout());
    match command {
        Command::Play(play) => play.run(&mut out)?,
        Command::Score(scoring) => scoring.run(&mut out)?,
        Command::Replay { level, buttons } => {
            recording::replay(&Level::load(level)?, &recording::load_buttons(buttons)?, &mut out)?;
        }
    }
    Ok(out.flush()?)
}

fn main() -> ExitCode {
    let Err(error) = run(Command::parse()) else { return ExitCode::SUCCESS };
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    match error.downcast_ref::<tickwood::Error>() {
        // These come with their own headings.
        Some(report) => eprintln!("{report}"),
        None => eprintln!("error: {error:#}"),
    }
    ExitCode::FAILURE
}
