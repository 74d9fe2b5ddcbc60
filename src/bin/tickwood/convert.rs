//! `tickwood convert`

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use tickwood::{Library, Palette};

use crate::console::{Failure, deliver, note, print_diagnostics};
use crate::sources::Choice;

/// Write trees as one file, or in another dialect, with their comments
#[derive(Args)]
#[command(after_help = "Examples:\n  tickwood convert old.xml --output new.xml\n  \
                        tickwood convert ai/ --to btcpp --deny-warnings --output robot.xml")]
pub struct Convert {
    /// The dialect to write
    #[arg(long, value_name = "DIALECT", value_enum, ignore_case = true, default_value_t = Dialect::Tickwood)]
    to: Dialect,

    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    /// After a warning, write nothing and exit with status 1
    #[arg(long)]
    deny_warnings: bool,

    #[command(flatten)]
    choice: Choice,
}

#[derive(Clone, Copy, ValueEnum)]
enum Dialect {
    /// One element for each node, in version 4, for this library and Groot2. Holds everything
    Tickwood,
    /// The same in the words that BehaviorTree.CPP 4 loads, with a warning for all that it cannot express
    Btcpp,
    /// The Behavior and Node elements of the Mario paper. Holds one tree, and few kinds of node
    Behavior,
}

impl Convert {
    pub fn execute(self, out: &mut impl Write) -> Result<(), Failure> {
        let mut library = self.choice.sources.load()?;
        self.choice.sources.protect(&library, self.output.as_deref())?;
        if let Some(id) = &self.choice.tree {
            library.set_main(id)?;
        }
        let (xml, has_warned) = match self.to {
            Dialect::Tickwood => (library.to_xml()?, false),
            Dialect::Btcpp => to_btcpp(&library)?,
            Dialect::Behavior => to_behavior(&library)?,
        };
        if has_warned && self.deny_warnings {
            return Err(Failure::Reported);
        }
        deliver(&xml, self.output.as_deref(), out)
    }
}

/// The file, and whether there was a warning.
fn to_btcpp(library: &Library) -> Result<(String, bool), Failure> {
    let (xml, warnings) = library.to_btcpp_xml()?;
    print_diagnostics(&warnings);
    let has_errors = library.check().iter().any(|found| !found.is_warning());
    if has_errors {
        note("warning: these trees have errors, which `tickwood check` shows; the output has them too");
    }
    Ok((xml, has_errors || !warnings.is_empty()))
}

/// The file, and whether there was a warning.
fn to_behavior(library: &Library) -> Result<(String, bool), Failure> {
    let xml = library.to_behavior_xml()?;
    let has_more = library.ids().count() > 1 || *library.palette() != Palette::default();
    if has_more {
        note(
            "warning: a `<Behavior>` file holds only the main tree; other trees and the palette are left out",
        );
    }
    Ok((xml, has_more))
}
