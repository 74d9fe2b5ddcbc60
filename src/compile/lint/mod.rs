//! Warnings about trees that load, but probably do not do what their designer meant.

mod files;
mod findings;
mod flow;
mod keys;
mod library;
mod models;

use std::sync::Arc;

use crate::base::error::{Diagnostic, Report, Warning, quote};
use crate::compile::passes::Origin;
use crate::read::library::{Context, Library};
use crate::read::outline::Document;
use crate::run::program::Program;
use files::Files;
use findings::{Findings, Given};

/// Goes through a library's files, and then through any number of its compiled trees.
pub(crate) struct Linter<'a> {
    /// It takes errors too, so that one list holds all.
    pub report: Report,
    files: Files<'a>,
    given: Given,
}

impl<'a> Linter<'a> {
    pub fn new(documents: &'a [Arc<Document>], _context: &'a Context) -> Self {
        let (files, mut report) = (Files::of(documents), Report::default());
        files.lint(&mut report);
        Linter { report, files, given: Given::default() }
    }

    pub fn tree<L>(&mut self, program: &Program<L>, origin: &Origin) {
        let shape = &*program.shape;
        let findings =
            &mut Findings::new(&shape.nodes, origin, &self.files, &mut self.given, &mut self.report);
        findings.add_compilers();
        let forecast = flow::Forecast::of(&shape.nodes, origin);
        for node in shape.nodes.iter() {
            if let Some((child, found)) = forecast.unreachable_child(node) {
                findings.warn(Warning::Unreachable, child, || found);
            }
            let found = [
                (Warning::StaleGuard, forecast.stale_guard(node)),
                (Warning::StarvedBranch, forecast.starved_branch(node)),
                (Warning::MissingBrace, keys::half_braced(node, origin)),
            ];
            for (warning, found) in found {
                found.into_iter().for_each(|found| findings.warn(warning, node, || found));
            }
            models::against_model(node, origin, findings);
        }
        keys::never_written(shape, origin, findings);
        models::conflicting_types(shape, origin, findings);
    }

    /// The game may start such a tree by its ID, so it is only a note.
    pub fn unused_trees(&mut self, library: &Library) {
        for tree in library.unused_trees() {
            let (document, definition) = library.definition(tree);
            if !self.files.allowed_at(tree.document, definition.at).has(Warning::UnusedTree) {
                self.report.warn(Warning::UnusedTree.as_note(), || {
                    let message = format!("the tree {} is not used", quote(library.id_of(tree)));
                    document
                        .error(definition.at, message)
                        .with_help("unless the game starts it by its ID, call it or delete it")
                });
            }
        }
    }

    /// The errors, then the warnings, then the notes.
    pub fn finish(self) -> Vec<Diagnostic> {
        self.report.into_all()
    }
}
