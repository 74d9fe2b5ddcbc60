//! The `tickwood` command: behaviour trees with no game code.

mod check;
mod console;
mod convert;
mod debug;
mod literal;
mod lsp;
mod output;
mod project;
mod report;
mod run;
mod show;
mod sources;

use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use console::Failure;
use output::Output;

/// Checks, dry-runs, debugs, draws and converts behaviour trees. It needs no game code.
#[derive(Parser)]
#[command(
    name = "tickwood",
    version,
    after_help = "Exit status: 0 fine, 1 the trees or checks are at fault, 2 wrong usage."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Check),
    Run(run::Run),
    Debug(debug::Debug),
    Show(show::Show),
    Report(report::Report),
    Convert(convert::Convert),
    Lsp(lsp::Lsp),
}

fn main() -> ExitCode {
    let command = Arguments::parse().command;
    let mut out = Output::new();
    let done = match command {
        Command::Check(check) => check.execute(&mut out),
        Command::Run(run) => run.execute(&mut out),
        Command::Debug(debug) => debug.execute(&mut out),
        Command::Show(show) => show.execute(&mut out),
        Command::Report(report) => report.execute(&mut out),
        Command::Convert(convert) => convert.execute(&mut out),
        Command::Lsp(lsp) => {
            // The server's own thread writes to standard output, which this has locked.
            drop(out);
            return lsp.execute().map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS);
        }
    };
    // What was printed counts after a failure too.
    let flushed = out.flush().map_err(Failure::from);
    done.and(flushed).map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}
