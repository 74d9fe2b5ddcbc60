//! Where a run's grammar comes from.

use std::path::Path;

use anyhow::{Context, Result};
use tickwood::display_path;

use crate::files;
use crate::grammar::MAX_BYTES;

/// The grammars that come with the program, by name.
pub const BUILT_IN_GRAMMARS: [(&str, &str); 4] = [
    ("astar", include_str!("../../grammars/astar.bnf")),
    ("reactive", include_str!("../../grammars/reactive.bnf")),
    ("astar-plus", include_str!("../../grammars/astar-plus.bnf")),
    ("reactive-plus", include_str!("../../grammars/reactive-plus.bnf")),
];

/// The BNF of a built-in grammar or of a file.
pub fn grammar_text(name_or_path: &str) -> Result<String> {
    match BUILT_IN_GRAMMARS.iter().find(|(name, _)| *name == name_or_path) {
        Some((_, bnf)) => Ok((*bnf).into()),
        None => files::read_text(Path::new(name_or_path), MAX_BYTES).with_context(|| {
            let names = BUILT_IN_GRAMMARS.map(|(name, _)| name).join(", ");
            format!("cannot read the grammar {} (built in are {names})", display_path(name_or_path))
        }),
    }
}

/// A file keeps its extension, so an edited `astar.bnf` is never reported as the paper's `astar`.
pub(crate) fn grammar_name(name_or_path: &str) -> String {
    Path::new(name_or_path).file_name().map_or(name_or_path.into(), |name| name.to_string_lossy().into())
}
