//! The `mario` program.

mod live;
mod play;
mod score;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anstream::eprintln;
use clap::{Parser, Subcommand};
use mario::agent::Player;
use mario::level::Level;
use mario::recording;

/// The Mario AI Benchmark, played by behaviour trees.
///
/// Without a command, it plays a built-in tree.
#[derive(Parser)]
#[command(name = "mario", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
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

/// Reads a user's tree, and prints its warnings.
fn load_player(tree: &Path) -> Result<Player, tickwood::Error> {
    let player = Player::load(tree)?;
    player.tree().warnings().iter().for_each(|warning| eprintln!("{warning}"));
    Ok(player)
}

fn run(cli: Cli) -> anyhow::Result<()> {
    let Some(command) = cli.command else { return run(Cli::parse_from(["mario", "play"])) };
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
    let is_closed_pipe = |error: &anyhow::Error| {
        error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    };
    match run(Cli::parse()) {
        Err(error) if !is_closed_pipe(&error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
