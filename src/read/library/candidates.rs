//! `among`: the trees from which a `SubTree` chooses while it runs.

use std::collections::HashSet;

use super::{Library, TreeId};
use crate::base::error::Diagnostic;
use crate::base::kind::Kind;
use crate::base::limits;
use crate::read::outline::{Attribute, Document, among_entries};

#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub tree: TreeId,
    /// Whether `among` spells out its ID. Only such a one is an error where it would contain itself.
    is_named: bool,
    /// The tree that has its nodes, unless its `extends` is broken.
    base: Option<TreeId>,
}

impl Candidate {
    /// Whether a pattern passes over it, because its nodes are those of a tree that is being expanded.
    pub fn is_passed_over(&self, being_expanded: &[TreeId]) -> bool {
        !self.is_named && self.base.is_some_and(|base| being_expanded.contains(&base))
    }
}

/// An ID in which `*` stands for any run of characters.
struct Pattern<'a> {
    start: &'a str,
    middle: Vec<&'a str>,
    end: &'a str,
}

impl<'a> Pattern<'a> {
    fn of(entry: &'a str) -> Option<Pattern<'a>> {
        let (start, rest) = entry.split_once('*')?;
        let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
        Some(Pattern { start, middle: middle.split('*').filter(|piece| !piece.is_empty()).collect(), end })
    }

    fn matches(&self, id: &str) -> bool {
        let inner = id.strip_prefix(self.start).and_then(|rest| rest.strip_suffix(self.end));
        let left_over = inner.and_then(|inner| {
            self.middle.iter().try_fold(inner, |rest, piece| {
                (piece.len() <= rest.len()).then(|| rest.split_once(piece)).flatten().map(|(_, after)| after)
            })
        });
        left_over.is_some() && !id.is_empty()
    }
}

impl Library {
    /// The trees that one entry of an `among` stands for in a document, by their IDs.
    pub(crate) fn matching(&self, entry: &str, from: u32) -> Vec<TreeId> {
        let Some(pattern) = Pattern::of(entry) else {
            return self.resolve(entry, from).into_iter().collect();
        };
        let mut ids: Vec<&str> =
            self.ids.keys().map(String::as_str).filter(|id| pattern.matches(id)).collect();
        ids.sort_unstable();
        ids.into_iter().filter_map(|id| self.resolve(id, from)).collect()
    }

    /// The trees of an `among` in the order of its entries, each once.
    pub(crate) fn candidates(&self, among: &Attribute, from: u32) -> Vec<Candidate> {
        let entries = || among_entries(self.documents[from as usize].text(among.value));
        let named: HashSet<&str> = entries().filter(|entry| !entry.contains('*')).collect();
        let (mut tried, mut seen) = (HashSet::new(), HashSet::new());
        let trees = entries()
            .filter(|&entry| tried.insert(entry))
            .flat_map(|entry| self.matching(entry, from))
            .filter(|&tree| seen.insert(tree));
        let base = |tree| self.lineage(tree).ok().map(|lineage| lineage.base);
        trees
            .map(|tree| Candidate { tree, is_named: named.contains(self.id_of(tree)), base: base(tree) })
            .collect()
    }

    /// The trees that a tree's own nodes call, or choose from.
    pub(super) fn callees(&self, tree: TreeId) -> Vec<TreeId> {
        let (document, definition) = self.definition(tree);
        let mut callees = Vec::new();
        for item in document.items_of(definition).iter().filter(|item| item.kind == Kind::SubTree) {
            let Some(among) = document.among(item) else {
                callees.extend(self.resolve(document.text(item.tag), tree.document));
                continue;
            };
            let candidates = self.candidates(among, tree.document).into_iter();
            callees.extend(
                candidates
                    .filter(|candidate| !candidate.is_passed_over(&[tree]))
                    .map(|candidate| candidate.tree),
            );
        }
        callees
    }

    /// Counts a new document's patterns and IDs. Each pattern is tried on each ID, so their product is limited.
    pub(super) fn count_patterns(&mut self, document: &Document) -> Result<(), Diagnostic> {
        let new_bytes: usize = document.definitions.iter().map(|tree| tree.id.len() + 1).sum();
        let amongs = document.items.iter().filter_map(|item| document.among(item));
        let entries = amongs.flat_map(|among| among_entries(document.text(among.value)));
        let (patterns, id_bytes) =
            (self.patterns + entries.filter(|entry| entry.contains('*')).count(), self.id_bytes + new_bytes);
        if patterns.saturating_mul(id_bytes) > limits::PATTERN_WORK {
            let message = format!(
                "with this file, {patterns} patterns in `among` would be tried on {id_bytes} bytes of IDs"
            );
            let help = "their product may be 100,000,000 at most; spell out the IDs, or load fewer trees";
            return Err(Diagnostic::about(&document.source.name, message).with_help(help));
        }
        (self.patterns, self.id_bytes) = (patterns, id_bytes);
        Ok(())
    }

    /// Adds trees to `starts` until every tree can be reached from one of them.
    ///
    /// Trees whose patterns match each other are all in use, though nothing else may lead to them.
    pub(crate) fn add_unreached(&self, starts: &mut Vec<TreeId>) {
        if self.patterns == 0 {
            return;
        }
        let mut reached = HashSet::new();
        let given = starts.len();
        for (position, start) in starts.clone().into_iter().chain(self.trees()).enumerate() {
            if position >= given && !reached.contains(&start) {
                starts.push(start);
            }
            let mut waiting = vec![start];
            while let Some(tree) = waiting.pop() {
                if reached.insert(tree) {
                    waiting.extend(self.callees(tree).into_iter().chain(self.extended_by(tree)));
                }
            }
        }
    }
}
