//! Messages on standard error, and the exit status.

use std::env;
use std::fmt::{self, Display};
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

use tickwood::{Diagnostic, OutputFile};

/// Why a command ends early.
pub enum Failure {
    Trees(tickwood::Error),
    /// Those of several paths.
    Files(Vec<tickwood::Error>),
    /// The messages have been printed already.
    Reported,
    Message(String),
    /// Standard output could not be written.
    Output(io::Error),
}

impl From<tickwood::Error> for Failure {
    fn from(error: tickwood::Error) -> Self {
        Failure::Trees(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Failure::Output(error)
    }
}

impl Failure {
    pub fn report(&self) -> ExitCode {
        match self {
            Failure::Trees(error) => print_diagnostics(error.diagnostics()),
            Failure::Files(errors) => errors.iter().for_each(|error| print_diagnostics(error.diagnostics())),
            Failure::Reported => {}
            Failure::Message(_) | Failure::Output(_) => note(self),
        }
        ExitCode::FAILURE
    }
}

/// Without colours.
impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::Trees(error) => error.fmt(f),
            Failure::Files(errors) => errors.iter().try_for_each(|error| writeln!(f, "{error}")),
            Failure::Reported => Ok(()),
            Failure::Message(message) => write!(f, "error: {message}"),
            Failure::Output(error) => write!(f, "error: cannot write the output: {error}"),
        }
    }
}

/// Unlike `eprintln!`, it does not panic when standard error is closed.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn print_diagnostics(diagnostics: &[Diagnostic]) {
    let is_colored = io::stderr().is_terminal() && env::var_os("NO_COLOR").is_none_or(|set| set.is_empty());
    for diagnostic in diagnostics {
        let text = if is_colored { diagnostic.to_colored_string() } else { diagnostic.to_string() };
        note(text + "\n");
    }
}

/// A bad argument's message and help on one line, as clap shows it.
pub fn complaint(error: tickwood::Error) -> String {
    let diagnostic = &error.diagnostics()[0];
    [diagnostic.message()].into_iter().chain(diagnostic.help()).collect::<Vec<_>>().join("; ")
}

/// Writes `text` to the file, or else to `out`.
pub fn deliver(text: &str, file: Option<&Path>, out: &mut impl Write) -> Result<(), Failure> {
    match file {
        None => Ok(out.write_all(text.as_bytes())?),
        Some(file) => OutputFile::new(file).write(text).map_err(|error| unwritable(file, &error)),
    }
}

/// Refuses an output that is one of the inputs.
pub fn protect(output: Option<&Path>, inputs: impl IntoIterator<Item: AsRef<Path>>) -> Result<(), Failure> {
    let Some(file) = output else { return Ok(()) };
    OutputFile::new(file).apart_from(inputs).map(drop).map_err(|error| unwritable(file, &error))
}

fn unwritable(file: &Path, error: &io::Error) -> Failure {
    Failure::Message(format!("cannot write {}: {error}", quoted(file)))
}

/// A file's name for a message, without the codes that a terminal would obey.
pub fn quoted(file: &Path) -> String {
    format!("`{}`", tickwood::display_path(file))
}
