//! Warnings about trees that load, but probably do not do what their designer meant.

mod braces;
mod claims;
mod conditions;
mod events;
mod files;
mod findings;
mod flow;
mod guards;
mod ignored;
mod keys;
mod library;
mod models;
mod order;
mod outside;
mod rechecks;
mod results;
mod scripts;
mod slips;
mod text_numbers;
mod timeouts;
mod timing;
mod usage;

use std::sync::Arc;

use crate::base::error::{Diagnostic, Report, Warning, quote};
use crate::compile::passes::Origin;
use crate::read::library::{Context, Library};
use crate::read::outline::{Document, Role};
use crate::run::program::{Control, Program, Shape};
use events::Listeners;
use files::Files;
use findings::{Findings, Given};
use flow::Forecast;
use keys::Explained;
use order::Order;
use outside::Outside;
use rechecks::Rechecked;
use timing::Timings;
use usage::Keys;

/// Goes through a library's files, and then through any number of its compiled trees.
pub(crate) struct Linter<'a> {
    /// It takes errors too, so that one list holds all.
    pub report: Report,
    documents: &'a [Arc<Document>],
    files: Files<'a>,
    given: Given,
    outside: Outside,
    palette_has_conditions: bool,
}

impl<'a> Linter<'a> {
    pub fn new(documents: &'a [Arc<Document>], context: &'a Context) -> Self {
        let (files, mut report) = (Files::of(documents), Report::default());
        for file in files.iter() {
            file.add_readers(&mut report);
            file.unknown_names(&mut report);
            ignored::lint(file, &context.palette, &mut report);
        }
        let palette_has_conditions =
            context.palette.nodes.values().any(|model| model.role == Role::Condition);
        let outside = Outside::new(context);
        Linter { report, documents, files, given: Given::default(), outside, palette_has_conditions }
    }

    pub fn tree<L>(&mut self, program: &Program<L>, origin: &Origin) {
        self.lint(&program.shape, &program.controls, origin);
    }

    fn lint(&mut self, shape: &Shape, controls: &[Control], origin: &Origin) {
        let about_keys =
            origin.key_warnings.iter().filter(|(source, found)| !self.files.silence(source, found));
        self.report.extend(about_keys.map(|(_, found)| found.clone()));
        let findings =
            &mut Findings::new(&shape.nodes, origin, &self.files, &mut self.given, &mut self.report);
        findings.add_compilers();

        let forecast = &Forecast::of(&shape.nodes, origin);
        let timings = &Timings::of(&shape.nodes, forecast);
        let order = Order { shape, origin, forecast };
        let rechecked =
            Rechecked { origin, forecast, timings, palette_has_conditions: self.palette_has_conditions };
        let keys = Keys::of(shape, origin);
        let listeners = Listeners { forecast, timings, keys: &keys };
        for node in shape.nodes.iter() {
            order.lint(node, findings);
            rechecked.lint(node, findings);
            listeners.lint(node, findings);
            timeouts::lint(node, findings);
            guards::invented(node, findings);
            models::against_model(node, origin, findings);
            keys.braces(node, findings);
            keys.compared_values(node, findings);
        }

        let scripts = scripts::all_scripts(controls, &shape.nodes, origin);
        scripts.iter().for_each(|script| script.lint(shape, findings));
        text_numbers::lint(controls, &scripts, shape, findings);

        let explained = &mut Explained::new();
        keys.never_read(explained, findings);
        keys.lost_results(explained, findings);
        keys.never_written(explained, &mut self.outside, findings);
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
    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.outside.report(self.documents, &mut self.report);
        self.report.into_all()
    }
}
