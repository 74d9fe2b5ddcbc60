//! `tickwood check`

use std::io::Write;

use clap::Args;

use crate::console::{Failure, note, print_diagnostics};
use crate::sources::Sources;

/// Load every tree, and print its errors and warnings
#[derive(Args)]
#[command(after_help = "Example:\n  tickwood check ai/ --palette nodes.xml --key health")]
pub struct Check {
    /// Exit with status 1 after a warning too, though not after a note
    #[arg(long)]
    deny_warnings: bool,

    #[command(flatten)]
    sources: Sources,
}

impl Check {
    pub fn execute(self, out: &mut impl Write) -> Result<(), Failure> {
        let mut errors = 0;
        let library = self.sources.load_and_tell(|problems| {
            problems.iter().for_each(|text| note(format_args!("error: {text}\n")));
            errors = problems.len();
        })?;
        let found = library.check();
        print_diagnostics(&found);
        errors += found.iter().filter(|diagnostic| !diagnostic.is_warning()).count();
        let notes = found.iter().filter(|diagnostic| diagnostic.is_note()).count();
        let warnings = found.iter().filter(|diagnostic| diagnostic.is_warning()).count() - notes;
        let written = writeln!(
            out,
            "{} in {}: {}, {}{}",
            counted(library.ids().count(), "tree"),
            counted(library.files().count(), "file"),
            counted(errors, "error"),
            counted(warnings, "warning"),
            if notes > 0 { format!(", {}", counted(notes, "note")) } else { String::new() },
        );
        match errors > 0 || (self.deny_warnings && warnings > 0) {
            true => Err(Failure::Reported),
            false => Ok(written?),
        }
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
