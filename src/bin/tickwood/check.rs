//! `tickwood check`

use std::io::Write;

use clap::Args;

use crate::console::{Failure, print_diagnostics};
use crate::sources::Sources;

/// Load every tree, and print its errors and warnings
#[derive(Args)]
#[command(after_help = "Example:\n  tickwood check ai/ --palette nodes.xml --key health")]
pub struct Check {
    /// Exit with status 1 after a warning too
    #[arg(long)]
    deny_warnings: bool,

    #[command(flatten)]
    sources: Sources,
}

impl Check {
    pub fn execute(self, out: &mut impl Write) -> Result<(), Failure> {
        let library = self.sources.load()?;
        let found = library.check();
        print_diagnostics(&found);
        let warnings = found.iter().filter(|diagnostic| diagnostic.is_warning()).count();
        let errors = found.len() - warnings;
        let written = writeln!(
            out,
            "{} in {}: {}, {}",
            counted(library.ids().count(), "tree"),
            counted(library.files().count(), "file"),
            counted(errors, "error"),
            counted(warnings, "warning"),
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
