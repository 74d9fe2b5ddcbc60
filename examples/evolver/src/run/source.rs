//! Where a run's grammar comes from.

use std::path::Path;

use anyhow::{Context, Result};
use tickwood::display_path;

use super::Checkpoint;
use crate::files;
use crate::grammar::{Grammar, MAX_BYTES};

/// The grammars that come with the program, by name.
pub const BUILT_IN_GRAMMARS: [(&str, &str); 4] = [
    ("astar", include_str!("../../grammars/astar.bnf")),
    ("reactive", include_str!("../../grammars/reactive.bnf")),
    ("astar-plus", include_str!("../../grammars/astar-plus.bnf")),
    ("reactive-plus", include_str!("../../grammars/reactive-plus.bnf")),
];

/// The built-in grammars that were different in version 0.1. Genomes mean nothing in another grammar.
const EARLIER_GRAMMARS: [(&str, &str); 3] = [
    ("astar-plus", include_str!("../../grammars/0.1/astar-plus.bnf")),
    ("reactive", include_str!("../../grammars/0.1/reactive.bnf")),
    ("reactive-plus", include_str!("../../grammars/0.1/reactive-plus.bnf")),
];

/// As [`grammar_text`], but the earlier text of a built-in grammar if the run in `folder` began with that.
pub(super) fn grammar_text_for_run(name_or_path: &str, folder: &Path) -> Result<String> {
    let earlier = EARLIER_GRAMMARS.iter().find(|(name, _)| *name == name_or_path).map(|(_, bnf)| *bnf);
    let began_with = |bnf: &&str| {
        // A damaged checkpoint is reported when the run is opened.
        let saved = Checkpoint::load(&folder.join(Checkpoint::FILE)).ok().flatten();
        saved.is_some_and(|saved| {
            bnf.parse().is_ok_and(|grammar: Grammar| grammar.checksum() == saved.setup.grammar_checksum)
        })
    };
    earlier.filter(began_with).map_or_else(|| grammar_text(name_or_path), |bnf| Ok(bnf.into()))
}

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
