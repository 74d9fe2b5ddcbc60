//! The `mario` program.

use std::io::{BufWriter, Write, stdout};
use std::path::PathBuf;

use clap::Parser;
use mario::level::Level;
use mario::recording;

/// The Mario AI Benchmark, played by behaviour trees.
#[derive(Parser)]
enum Command {
    /// Plays recorded buttons on a level, and prints the state after each frame as CSV.
    Replay {
        /// A level file.
        level: PathBuf,
        /// A CSV file with the columns `frame` and `buttons`.
        buttons: PathBuf,
    },
}

fn main() -> anyhow::Result<()> {
    let Command::Replay { level, buttons } = Command::parse();
    let mut out = BufWriter::new(stdout().lock());
    recording::replay(
        &Level::load(level)?,
        &recording::load_buttons(buttons)?,
        &mut out,
    )?;
    Ok(out.flush()?)
}
