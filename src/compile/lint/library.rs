//! What `check` says of a library as a whole.

use super::Linter;
use crate::base::error::{Diagnostic, Warning, list};
use crate::read::library::Library;

impl Linter<'_> {
    /// With no palette there may be no game, and each file may be meant to load alone.
    pub fn ambiguous_ids(&mut self, library: &Library) {
        for (tree, refusal) in library.ambiguous_ids() {
            let allowed = self.files.allowed_at(tree.document, library.definition(tree).1.at);
            if allowed.has(Warning::AmbiguousTree) {
                continue;
            }
            match library.context.palette_is_games {
                true => self.report.push(refusal),
                false if matches!(library.declared_main(tree.document), Some(Ok(main)) if main == tree) => {}
                false => self.report.warn(Warning::AmbiguousTree.as_note(), || refusal),
            }
        }
    }

    pub fn lost_detail(&mut self, library: &Library) {
        let given = &library.context.given_palette;
        for (file, nodes) in &given.lost_detail.0 {
            self.report.warn(Warning::LostDetail.note_if(library.context.palette_is_games), || {
                let nodes = list(nodes.iter().map(String::as_str));
                let message = format!("this palette has lost its detail, so what the game refuses is not known for {nodes}");
                let help = "editors drop it when they save; check with a fresh file from the game's `Palette::to_xml`";
                Diagnostic::about(file, message).with_help(help)
            });
        }
    }
}
