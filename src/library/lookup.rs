//! Finding a tree by its ID.

use super::Library;
use crate::error::{Diagnostic, did_you_mean, list, quote};
use crate::outline::{Definition, Document, Item, Kind};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TreeId {
    pub document: u32,
    pub definition: u32,
}

impl Library {
    pub(crate) fn trees(&self) -> impl Iterator<Item = TreeId> + '_ {
        (0..self.documents.len() as u32).flat_map(|document| self.trees_of(document))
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
    pub(crate) fn resolve(&self, id: &str, from: Option<u32>) -> Option<TreeId> {
        let candidates = self.ids.get(id)?;
        let only = |is_near: &dyn Fn(u32) -> bool| {
            let mut near = candidates.iter().filter(|tree| is_near(tree.document));
            near.next().filter(|_| near.next().is_none()).copied()
        };
        match from {
            _ if candidates.len() == 1 => Some(candidates[0]),
            Some(from) => only(&|other| other == from)
                .or_else(|| only(&|other| self.included[from as usize].contains(&other))),
            None => only(&|other| self.entries.contains(&other)),
        }
    }

    /// Why [`Library::resolve`] found nothing. `error` puts the message in its place.
    pub(crate) fn unresolved(&self, id: &str, error: impl FnOnce(String) -> Diagnostic) -> Diagnostic {
        let Some(candidates) = self.ids.get(id) else {
            let named = || self.ids().filter(|id| !id.is_empty());
            let help = did_you_mean(id, named()).unwrap_or_else(|| match named().next() {
                Some(_) => {
                    format!("load or include the file that has it; these are loaded: {}", list(named()))
                }
                None => "load or include the file that has it".to_owned(),
            });
            return error(format!("there is no tree {}", quote(id))).with_help(help);
        };
        let files = candidates.iter().map(|&tree| self.definition(tree).0.source.name.as_str());
        error(format!("several files have a tree {}", quote(id)))
            .with_help(format!("load only one of {}", list(files)))
    }

    pub(crate) fn find(&self, id: &str) -> Result<TreeId, Diagnostic> {
        self.resolve(id, None).ok_or_else(|| self.unresolved(id, |message| self.whole(message)))
    }

    /// The tree that a document names as its main one.
    pub(crate) fn declared_main(&self, index: u32) -> Option<Result<TreeId, Diagnostic>> {
        let document = &self.documents[index as usize];
        let main = document.main.as_ref()?;
        let id = document.text(main.value);
        let unresolved = || self.unresolved(id, |message| document.error(main.value_at, message));
        Some(self.resolve(id, Some(index)).ok_or_else(unresolved))
    }

    /// The first declared main tree of the files that the caller named, or else the only tree that no other uses.
    pub(crate) fn main(&self) -> Result<TreeId, Diagnostic> {
        let all = 0..self.documents.len() as u32;
        if let Some(chosen) = self.chosen_main {
            return Ok(chosen);
        }
        if let Some(main) = self.entries.iter().find_map(|&entry| self.declared_main(entry)) {
            return main;
        }
        if let (Some(only), None) = (self.trees().next(), self.trees().nth(1)) {
            return Ok(only);
        }
        let tops = self.top_trees();
        let named: Vec<TreeId> =
            tops.iter().copied().filter(|tree| self.entries.contains(&tree.document)).collect();
        match (&named[..], &tops[..]) {
            ([only], _) | ([], [only]) => Ok(*only),
            _ => all
                .into_iter()
                .filter(|_| named.is_empty())
                .find_map(|index| self.declared_main(index))
                .unwrap_or_else(|| {
                    Err(match self.trees().next() {
                        None => self
                            .whole("there is no tree to run")
                            .with_help("a tree is written `<BehaviorTree> … </BehaviorTree>`"),
                        Some(_) => self.whole("there are several trees, and none is the main one").with_help(
                            format!(
                                "pick one by its ID, or name it in `main_tree_to_execute`: {}",
                                list(self.ids())
                            ),
                        ),
                    })
                }),
        }
    }

    /// The uses of sub-trees in a tree.
    pub(crate) fn calls(&self, tree: TreeId) -> impl Iterator<Item = (&Item, Option<TreeId>)> {
        let (document, definition) = self.definition(tree);
        let calls = document.items_of(definition).iter().filter(|item| item.kind == Kind::SubTree);
        calls.map(move |item| (item, self.resolve(document.text(item.tag), Some(tree.document))))
    }

    /// The trees that no tree uses.
    pub(crate) fn top_trees(&self) -> Vec<TreeId> {
        let used: std::collections::HashSet<TreeId> =
            self.trees().flat_map(|tree| self.calls(tree)).filter_map(|(_, callee)| callee).collect();
        self.trees().filter(|tree| !used.contains(tree)).collect()
    }

    /// Trees that nothing runs, in files that say which tree is the main one, and in those that they include.
    pub(crate) fn unused_trees(&self) -> Vec<TreeId> {
        let declaring = || {
            (0..self.documents.len() as u32).filter(|&index| self.documents[index as usize].main.is_some())
        };
        let mains: Vec<TreeId> = declaring().filter_map(|index| self.declared_main(index)?.ok()).collect();
        let mut is_covered = vec![false; self.documents.len()];
        for index in
            declaring().flat_map(|index| self.included[index as usize].iter().copied().chain([index]))
        {
            is_covered[index as usize] = true;
        }
        let mut unused = if mains.is_empty() { Vec::new() } else { self.top_trees() };
        unused.retain(|tree| is_covered[tree.document as usize] && !mains.contains(tree));
        unused
    }

    /// An error about the library as a whole, under the name of its first file.
    fn whole(&self, message: impl Into<String>) -> Diagnostic {
        let first = self.entries.first().map(|&index| self.documents[index as usize].source.name.as_str());
        Diagnostic::about(first.unwrap_or("<empty library>"), message)
    }
}
