//! `tickwood convert`

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use crate::console::{Failure, deliver};
use crate::sources::Choice;

/// Write trees in another dialect. Comments are not kept
#[derive(Args)]
#[command(after_help = "Example:\n  tickwood convert old.xml --output new.xml")]
pub struct Convert {
    /// The dialect to write
    #[arg(long, value_name = "DIALECT", value_enum, ignore_case = true, default_value_t = Dialect::Btcpp)]
    to: Dialect,

    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    choice: Choice,
}

#[derive(Clone, Copy, ValueEnum)]
enum Dialect {
    /// One element for each node, as BehaviorTree.CPP 4 and Groot2 have it. Holds every tree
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
        let xml = match self.to {
            Dialect::Btcpp => library.to_xml()?,
            Dialect::Behavior => library.to_behavior_xml()?,
        };
        deliver(&xml, self.output.as_deref(), out)
    }
}
