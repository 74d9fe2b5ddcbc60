//! `tickwood show`

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use tickwood::Mocks;

use crate::console::{Failure, deliver, note};
use crate::sources::Choice;

/// Draw a tree, with its sub-trees expanded
#[derive(Args)]
#[command(after_help = "Example:\n  tickwood show guard.xml --format dot | dot -Tsvg > guard.svg")]
pub struct Show {
    /// The kind of picture
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Text)]
    format: Format,

    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    choice: Choice,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// One node a line
    Text,
    /// For Graphviz
    Dot,
    /// For Markdown pages
    Mermaid,
}

/// Mermaid's defaults, which the pages that embed it seldom let a diagram raise.
const MERMAID_EDGES: usize = 500;
const MERMAID_CHARACTERS: usize = 50_000;

fn warn_of_mermaids_limits(picture: &str, edges: usize) {
    // Mermaid counts as JavaScript does.
    let characters = picture.encode_utf16().count();
    for (count, limit, unit, setting) in [
        (edges, MERMAID_EDGES, "edges", "maxEdges"),
        (characters, MERMAID_CHARACTERS, "characters", "maxTextSize"),
    ] {
        if count > limit {
            note(format_args!(
                "warning: the picture has {count} {unit}, and Mermaid refuses more than {limit} unless its \
                 `{setting}` is raised. Draw a sub-tree with --tree, or use --format dot"
            ));
        }
    }
}

impl Show {
    pub fn execute(self, out: &mut impl Write) -> Result<(), Failure> {
        let library = self.choice.sources.load()?;
        self.choice.sources.protect(&library, self.output.as_deref())?;
        let tree = self.choice.compile(&library, &Mocks::new())?;
        let picture = match self.format {
            Format::Text => format!("{tree}\n"),
            Format::Dot => tree.to_dot(),
            Format::Mermaid => {
                let picture = tree.to_mermaid();
                warn_of_mermaids_limits(&picture, tree.nodes().count() - 1);
                picture
            }
        };
        deliver(&picture, self.output.as_deref(), out)
    }
}
