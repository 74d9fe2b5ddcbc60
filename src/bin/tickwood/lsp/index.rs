//! The files that load together, and which of their trees use which.

use std::collections::{BTreeSet, HashMap};

use tickwood::SyntaxKind;
use tickwood::editor::Vocabulary;

use super::file::File;
use super::mentions::{Call, Definition, Mention, Role, Sharing};

/// A file's place in [`Index::files`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(usize);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TreeId {
    pub file: FileId,
    /// Its place among the trees of its file.
    pub place: usize,
}

/// One tree's use of another.
#[derive(Clone, Copy)]
pub struct Link<'a> {
    pub caller: TreeId,
    pub callee: TreeId,
    pub call: &'a Call,
}

pub struct Index<'a> {
    pub vocabulary: &'a Vocabulary,
    /// In the order in which the library read them.
    files: Vec<&'a File>,
    by_id: HashMap<&'a str, Vec<TreeId>>,
    by_caller: HashMap<TreeId, Vec<Link<'a>>>,
    by_callee: HashMap<TreeId, Vec<Link<'a>>>,
}

/// Where a request was made.
pub struct Cursor<'a> {
    pub index: Index<'a>,
    pub file: FileId,
    pub offset: usize,
}

impl<'a> Cursor<'a> {
    pub fn file(&self) -> &'a File {
        self.index.file(self.file)
    }

    pub fn tree(&self) -> Option<TreeId> {
        self.file().tree_at(self.offset).map(|place| TreeId { file: self.file, place })
    }

    pub fn mention(&self) -> Option<&'a Mention> {
        self.file().mention_at(self.offset)
    }
}

impl<'a> Index<'a> {
    pub fn new(files: Vec<&'a File>, vocabulary: &'a Vocabulary) -> Index<'a> {
        let (by_id, by_caller, by_callee) = Default::default();
        let mut index = Index { vocabulary, files, by_id, by_caller, by_callee };
        for tree in index.trees().collect::<Vec<_>>() {
            index.by_id.entry(&index.definition(tree).id).or_default().push(tree);
        }
        for (id, file) in index.files().collect::<Vec<_>>() {
            for call in &file.contents.calls {
                let Some(place) = call.caller else { continue };
                for callee in index.callees(call, id) {
                    let link = Link { caller: TreeId { file: id, place }, callee, call };
                    index.by_caller.entry(link.caller).or_default().push(link);
                    index.by_callee.entry(callee).or_default().push(link);
                }
            }
        }
        index
    }

    pub fn file(&self, id: FileId) -> &'a File {
        self.files[id.0]
    }

    pub fn files(&self) -> impl Iterator<Item = (FileId, &'a File)> {
        self.files.iter().enumerate().map(|(place, &file)| (FileId(place), file))
    }

    pub fn trees(&self) -> impl Iterator<Item = TreeId> {
        self.files().flat_map(|(id, file)| {
            (0..file.contents.trees.len()).map(move |place| TreeId { file: id, place })
        })
    }

    pub fn definition(&self, tree: TreeId) -> &'a Definition {
        &self.file(tree.file).contents.trees[tree.place]
    }

    pub fn element(&self, tree: TreeId) -> Option<tickwood::SyntaxNode<'a>> {
        self.file(tree.file).node_at(self.definition(tree).range.start, SyntaxKind::Element)
    }

    pub fn with_id(&self, id: &str) -> &[TreeId] {
        self.by_id.get(id).map_or(&[], Vec::as_slice)
    }

    /// The tree that an ID means in a file: its own, or else one that it includes, or else any.
    pub fn resolve(&self, id: &str, from: FileId) -> Option<TreeId> {
        let candidates = || self.with_id(id).iter().rev().copied();
        let is_included = |tree: &TreeId| self.file(from).includes.contains(&self.file(tree.file).path);
        (candidates().find(|tree| tree.file == from))
            .or_else(|| candidates().find(is_included))
            .or_else(|| candidates().next())
    }

    /// The trees that an ID stands for, or an entry of `among` with a `*`.
    pub fn matching(&self, entry: &str, from: FileId) -> BTreeSet<TreeId> {
        if !entry.contains('*') {
            return self.resolve(entry, from).into_iter().collect();
        }
        self.by_id.keys().filter(|id| matches(entry, id)).filter_map(|id| self.resolve(id, from)).collect()
    }

    pub fn callees(&self, call: &Call, from: FileId) -> BTreeSet<TreeId> {
        call.callees.iter().flat_map(|entry| self.matching(entry, from)).collect()
    }

    pub fn links_from(&self, caller: TreeId) -> &[Link<'a>] {
        self.by_caller.get(&caller).map_or(&[], Vec::as_slice)
    }

    pub fn links_to(&self, callee: TreeId) -> &[Link<'a>] {
        self.by_callee.get(&callee).map_or(&[], Vec::as_slice)
    }

    /// A tree, the one that it extends, and so on.
    pub fn lineage(&self, tree: TreeId) -> Vec<TreeId> {
        let base_of = |&tree: &TreeId| {
            let mut links = self.links_from(tree).iter();
            links.find(|link| link.call.sharing == Sharing::Inherited).map(|link| link.callee)
        };
        let mut seen = BTreeSet::new();
        std::iter::successors(Some(tree), base_of).take_while(|&tree| seen.insert(tree)).collect()
    }

    /// The trees that a mention names. None if it is a key's.
    pub fn trees_named(&self, mention: &Mention, file: FileId) -> BTreeSet<TreeId> {
        match mention.role {
            Role::TreeId { tree } => BTreeSet::from([TreeId { file, place: tree }]),
            Role::TreeUse => self.matching(&mention.name, file),
            Role::Declaration { .. } | Role::KeyUse { .. } | Role::Port { .. } => BTreeSet::new(),
        }
    }

    /// Every mention that passes a test, file by file.
    pub fn mentions(&self, test: impl Fn(&Mention, FileId) -> bool) -> Vec<(FileId, &'a Mention)> {
        let all = self
            .files()
            .flat_map(|(id, file)| file.contents.mentions.iter().map(move |mention| (id, mention)));
        all.filter(|&(id, mention)| test(mention, id)).collect()
    }
}

/// All that can be reached from some starting points, and they themselves.
pub fn closure<T: Clone + Ord>(
    start: impl IntoIterator<Item = T>,
    next: impl Fn(&T) -> Vec<T>,
) -> BTreeSet<T> {
    let (mut reached, mut waiting) = (BTreeSet::new(), Vec::from_iter(start));
    while let Some(one) = waiting.pop() {
        if !reached.contains(&one) {
            waiting.extend(next(&one));
            reached.insert(one);
        }
    }
    reached
}

/// In a pattern, `*` stands for any run of characters.
fn matches(pattern: &str, id: &str) -> bool {
    let mut pieces = pattern.split('*');
    let (first, last) = (pieces.next().unwrap_or_default(), pieces.next_back().unwrap_or_default());
    let inner = id.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    let after_all =
        inner.and_then(|inner| pieces.try_fold(inner, |rest, piece| Some(rest.split_once(piece)?.1)));
    after_all.is_some() && !id.is_empty()
}
