//! Finding a tree by its ID.

use std::collections::HashSet;

use super::{Library, Origin};
use crate::base::error::{Diagnostic, did_you_mean, list, quote};
use crate::base::limits;
use crate::read::outline::{Definition, Document};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TreeId {
    pub document: u32,
    pub definition: u32,
}

fn only(mut trees: impl Iterator<Item = TreeId>) -> Option<TreeId> {
    trees.next().filter(|_| trees.next().is_none())
}

impl Library {
    /// Boxed, so that each of its many callers does not compile the whole chain again.
    pub(crate) fn trees(&self) -> Box<dyn Iterator<Item = TreeId> + Send + Sync + '_> {
        Box::new((0..self.documents.len() as u32).flat_map(|document| self.trees_of(document)))
    }

    fn trees_of(&self, document: u32) -> impl Iterator<Item = TreeId> + use<> {
        let count = self.documents[document as usize].definitions.len() as u32;
        (0..count).map(move |definition| TreeId { document, definition })
    }

    pub(crate) fn definition(&self, tree: TreeId) -> (&Document, &Definition) {
        let document = &self.documents[tree.document as usize];
        (document, &document.definitions[tree.definition as usize])
    }

    pub(crate) fn id_of(&self, tree: TreeId) -> &str {
        let (document, definition) = self.definition(tree);
        document.text(definition.id)
    }

    /// The tree that `id` means in a document: its own, or else one that it includes, or else any.
    /// Among equals it is the one read last.
    pub(crate) fn resolve(&self, id: &str, from: u32) -> Option<TreeId> {
        self.nearest(id, from).next_back()
    }

    /// The trees with this ID that stand nearest to a document, in the order read.
    pub(crate) fn nearest(&self, id: &str, from: u32) -> impl DoubleEndedIterator<Item = TreeId> + '_ {
        let mut candidates = self.ids.get(id).map_or(&[][..], Vec::as_slice);
        if let Ok(own) = candidates.binary_search_by_key(&from, |tree| tree.document) {
            candidates = &candidates[own..=own];
        }
        let is_included =
            move |tree: &TreeId| self.included[from as usize].binary_search(&tree.document).is_ok();
        let any_is_included = candidates.iter().any(is_included);
        candidates.iter().copied().filter(move |tree| !any_is_included || is_included(tree))
    }

    /// Why an ID does not lead to one tree. `error` puts the message in its place.
    pub(crate) fn unresolved(&self, id: &str, error: impl FnOnce(String) -> Diagnostic) -> Diagnostic {
        let (message, help) = self.why_unresolved(id);
        error(message).with_help(help)
    }

    /// The message and its help.
    fn why_unresolved(&self, id: &str) -> (String, String) {
        let Some(candidates) = self.ids.get(id) else {
            let help = did_you_mean(id, self.named_ids()).unwrap_or_else(|| match self.named_ids().next() {
                Some(_) => {
                    format!(
                        "load or include the file that has it; these are loaded: {}",
                        list(self.named_ids())
                    )
                }
                None => "load or include the file that has it".to_owned(),
            });
            return (format!("there is no tree {}", quote(id)), help);
        };
        let files = candidates.iter().map(|&tree| self.definition(tree).0.source.name.as_str());
        (format!("several files have a tree {}", quote(id)), format!("load only one of {}", list(files)))
    }

    /// The IDs of the trees that have one.
    pub(crate) fn named_ids(&self) -> impl Iterator<Item = &str> {
        self.ids().filter(|id| !id.is_empty())
    }

    /// The tree that `id` means to the caller: the main one, or else that of the first file named.
    pub(crate) fn find(&self, id: &str) -> Result<TreeId, Diagnostic> {
        self.pick(id, || self.main().ok())
    }

    fn pick(&self, id: &str, main: impl FnOnce() -> Option<TreeId>) -> Result<TreeId, Diagnostic> {
        let candidates = self.ids.get(id).map_or(&[][..], Vec::as_slice);
        let of = |origin| candidates.iter().copied().filter(move |tree| self.origin(*tree) == origin);
        only(candidates.iter().copied())
            .or_else(|| main().filter(|main| candidates.contains(main)))
            .or_else(|| of(Origin::Named).next())
            .or_else(|| only(of(Origin::Listed)))
            .ok_or_else(|| match candidates.last() {
                Some(&last) => self.ambiguous(last),
                None => self.unresolved(id, |message| self.whole(message)),
            })
    }

    fn ambiguous(&self, tree: TreeId) -> Diagnostic {
        let (document, definition) = self.definition(tree);
        self.unresolved(self.id_of(tree), |message| document.error(definition.at, message))
    }

    /// For each ID that only the caller can ask for, and would ask for in vain: its last tree, and the error.
    pub(crate) fn ambiguous_ids(&self) -> Vec<(TreeId, Diagnostic)> {
        let called: HashSet<&str> = self.called_trees().into_iter().map(|tree| self.id_of(tree)).collect();
        let main = self.main().ok();
        let is_last_of_several =
            |tree: &TreeId| matches!(self.ids[self.id_of(*tree)][..], [_, .., last] if last == *tree);
        let uncalled = self
            .trees()
            .filter(is_last_of_several)
            .filter(|&tree| !self.id_of(tree).is_empty() && !called.contains(self.id_of(tree)));
        uncalled
            .filter_map(|tree| Some((tree, self.pick(self.id_of(tree), || main).err()?)))
            .take(limits::WARNINGS)
            .collect()
    }

    fn origin(&self, tree: TreeId) -> Origin {
        self.origins[tree.document as usize]
    }

    /// The tree that a document names as its main one.
    pub(crate) fn declared_main(&self, index: u32) -> Option<Result<TreeId, Diagnostic>> {
        let document = &self.documents[index as usize];
        let main = document.main.as_ref()?;
        let id = document.text(main.value);
        let unresolved = || self.unresolved(id, |message| document.error(main.value_at, message));
        Some(self.resolve(id, index).ok_or_else(unresolved))
    }

    /// The first declared main tree of the files that the caller named, or else the only likely one.
    pub(crate) fn main(&self) -> Result<TreeId, Diagnostic> {
        let mut named = self.entries.iter().filter(|&&entry| self.origins[entry as usize] == Origin::Named);
        if let Some(main) =
            self.chosen_main.map(Ok).or_else(|| named.find_map(|&entry| self.declared_main(entry)))
        {
            return main;
        }
        if let Some(only) = only(self.trees()) {
            return Ok(only);
        }
        let tops = self.top_trees();
        let tops_of = |origin| tops.iter().copied().filter(move |tree| self.origin(*tree) == origin);
        let declared = (0..self.documents.len() as u32).filter_map(|index| self.declared_main(index));
        let declared = declared.collect::<Result<HashSet<TreeId>, _>>();
        if tops_of(Origin::Named).next().is_some() {
            return only(tops_of(Origin::Named)).ok_or_else(|| self.no_main());
        }
        let declared = declared?;
        only(declared.iter().copied())
            .or_else(|| only(tops.iter().copied().filter(|tree| declared.contains(tree))))
            .or_else(|| only(tops_of(Origin::Listed)))
            .or_else(|| only(tops.iter().copied()))
            .ok_or_else(|| self.no_main())
    }

    fn no_main(&self) -> Diagnostic {
        if self.trees().next().is_none() {
            return self
                .whole("there is no tree to run")
                .with_help("a tree is written `<BehaviorTree> … </BehaviorTree>`");
        }
        let mut ids: Vec<&str> = self.named_ids().collect();
        ids.sort_unstable();
        ids.dedup();
        self.whole("there are several trees, and no single main one").with_help(match ids.len() {
            0 | 1 => "load only the file that has the one you want".to_owned(),
            _ => format!(
                "pick one with `--tree` or `Library::tree`, or in `main_tree_to_execute`: {}",
                list(ids)
            ),
        })
    }

    fn called_trees(&self) -> HashSet<TreeId> {
        self.trees().flat_map(|tree| self.callees(tree)).collect()
    }

    /// The trees that no tree uses.
    pub(crate) fn top_trees(&self) -> Vec<TreeId> {
        let used = self.called_trees();
        self.trees().filter(|tree| !used.contains(tree)).collect()
    }

    /// Trees that nothing runs, in files that say which tree is the main one, and in those that they include.
    pub(crate) fn unused_trees(&self) -> Vec<TreeId> {
        let declaring = || {
            (0..self.documents.len() as u32).filter(|&index| self.documents[index as usize].main.is_some())
        };
        let mains: HashSet<TreeId> =
            declaring().filter_map(|index| self.declared_main(index)?.ok()).collect();
        let mut is_covered = vec![false; self.documents.len()];
        for index in
            declaring().flat_map(|index| self.included[index as usize].iter().copied().chain([index]))
        {
            is_covered[index as usize] = true;
        }
        let mut unused = if mains.is_empty() { Vec::new() } else { self.top_trees() };
        // An archetype is there to be started by its ID, and needs the tree that it extends.
        let pairs = self.trees().filter_map(|tree| Some([tree, self.extended_by(tree)?]));
        let wanted: HashSet<TreeId> = pairs.flatten().chain(mains).collect();
        unused.retain(|tree| is_covered[tree.document as usize] && !wanted.contains(tree));
        unused
    }

    /// An error about the library as a whole, under the name of its first file.
    pub(crate) fn whole(&self, message: impl Into<String>) -> Diagnostic {
        let first = self.entries.first().map(|&index| self.documents[index as usize].source.name.as_str());
        Diagnostic::about(first.unwrap_or("<empty library>"), message)
    }
}
