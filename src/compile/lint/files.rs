//! What a file's markup says beyond its trees: `_allow`, and the parts that a load passes over.

use std::sync::Arc;

use crate::base::error::{ALLOW, Allowed, Diagnostic, Report, Source, Span, Warning, closest, quote};
use crate::read::markup::{Tag, all_tags};
use crate::read::outline::Document;

/// The markup of all a library's documents, in their order.
pub(super) struct Files<'a>(Vec<File<'a>>);

pub(super) struct File<'a> {
    pub document: &'a Document,
    pub tags: Vec<Tag>,
    /// For each tag, what it and those around it allow.
    allowed: Vec<Allowed>,
}

impl<'a> Files<'a> {
    pub fn of(documents: &'a [Arc<Document>]) -> Self {
        Files(documents.iter().map(|document| File::of(document)).collect())
    }

    pub fn allowed_at(&self, document: u32, at: Span) -> Allowed {
        self.0[document as usize].allowed_at(at.start)
    }

    /// Whether the elements around a warning's place silence it.
    pub fn silence(&self, source: &Arc<Source>, found: &Diagnostic) -> bool {
        let file = self.0.iter().find(|file| Arc::ptr_eq(&file.document.source, source));
        file.is_some_and(|file| file.allowed_at(found.offset()).silences(found))
    }

    pub fn iter(&self) -> impl Iterator<Item = &File<'a>> {
        self.0.iter()
    }
}

impl<'a> File<'a> {
    fn of(document: &'a Document) -> Self {
        let mut file = File { document, tags: all_tags(&document.source.text), allowed: Vec::new() };
        for tag in &file.tags {
            let own =
                file.value(tag, ALLOW).map_or(Allowed::default(), |at| Allowed::by(document.written(at)));
            let inherited = tag.parent.map_or(Allowed::default(), |parent| file.allowed[parent]);
            file.allowed.push(own.union(inherited));
        }
        file
    }

    pub fn value(&self, tag: &Tag, attribute: &str) -> Option<Span> {
        let given = tag.attributes.iter().find(|&&(name, _)| self.document.written(name) == attribute);
        given.map(|&(_, value)| value)
    }

    /// What the elements around a place allow.
    pub fn allowed_at(&self, offset: u32) -> Allowed {
        let latest = self.tags.partition_point(|tag| tag.whole.start <= offset).checked_sub(1);
        let mut outwards = std::iter::successors(latest, |&index| self.tags[index].parent);
        let around = outwards.find(|&index| offset < self.tags[index].whole.end);
        around.map_or(Allowed::default(), |index| self.allowed[index])
    }

    /// Adds the warnings that reading the file gave.
    pub fn add_readers(&self, report: &mut Report) {
        let warnings = self.document.warnings.iter();
        report.extend(warnings.filter(|found| !self.allowed_at(found.offset()).silences(found)).cloned());
    }

    /// A wrong name in `_allow` silences nothing, which its author would never learn.
    pub fn unknown_names(&self, report: &mut Report) {
        let document = self.document;
        let values = self.tags.iter().filter_map(|tag| self.value(tag, ALLOW));
        for word in values.flat_map(|value| Allowed::words(document.written(value))) {
            let at = Span::of(word, &document.source.text);
            if Warning::named(word).is_some() || self.allowed_at(at.start).has(Warning::UnknownAllow) {
                continue;
            }
            report.warn(Warning::UnknownAllow, || {
                let found = document.error(at, format!("there is no warning {}", quote(word)));
                match closest(word, Warning::ALL.iter().map(|warning| warning.name())) {
                    Some(meant) => found.suggest(meant, document.replace(at, meant)),
                    None => {
                        found.with_help("a warning's name stands in brackets at the end of its first line")
                    }
                }
            });
        }
    }
}
