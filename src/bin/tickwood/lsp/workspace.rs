//! All that the server knows: the editor's texts, the files around them, and what `check` says of them.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::mem;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use gen_lsp_types::{Position, TextDocumentContentChangeEvent as Change, Uri};
use tickwood::editor::add_unsaved;
use tickwood::{Library, SavedProfile};

use super::file::File;
use super::index::{Cursor, Index};
use super::lines::Lines;
use super::paths::{Stamp, canonical, path_of, stamp};
use super::unit::Unit;
use crate::project::{Project, ignored};

/// A file that is open in the editor.
pub struct Document {
    pub version: i32,
    text: Arc<str>,
    /// It stays one while it is open, however broken it is for a moment.
    is_tree_file: bool,
    /// Which project file it had at the last check.
    project_file: Option<PathBuf>,
}

#[derive(Default)]
pub struct Workspace {
    pub documents: BTreeMap<PathBuf, Document>,
    /// The documents, and the members of the units.
    pub files: HashMap<PathBuf, File>,
    pub units: Vec<Unit>,
    profiles: HashMap<PathBuf, (Stamp, Result<SavedProfile, String>)>,
}

impl Workspace {
    pub fn set_text(&mut self, uri: Uri, version: i32, text: &str) {
        let Some(path) = path_of(&uri) else { return };
        let file = File::edited(&path, uri, text);
        let was_tree_file = self.documents.get(&path).is_some_and(|before| before.is_tree_file);
        let is_tree_file = was_tree_file || file.contents.is_tree_file;
        self.documents
            .insert(path.clone(), Document { version, text: text.into(), is_tree_file, project_file: None });
        self.files.insert(path, file);
    }

    pub fn change(&mut self, uri: Uri, version: i32, changes: Vec<Change>) {
        let Some(document) = path_of(&uri).and_then(|path| self.documents.get(&path)) else { return };
        let mut text = document.text.to_string();
        for change in changes {
            match change {
                Change::TextDocumentContentChangeWholeDocument(whole) => text = whole.text,
                Change::TextDocumentContentChangePartial(part) => {
                    let lines = Lines::new(&text);
                    let [start, end] = [part.range.start, part.range.end].map(|at| lines.offset(&text, at));
                    text.replace_range(start..end.max(start), &part.text);
                }
            }
        }
        self.set_text(uri, version, &text);
    }

    pub fn close(&mut self, uri: &Uri) {
        if let Some(path) = path_of(uri) {
            self.documents.remove(&path);
            self.files.remove(&path);
        }
    }

    /// An empty library that will read the editor's texts in place of their files.
    pub fn library(&self) -> Library {
        let mut library = Library::new();
        for (path, document) in &self.documents {
            add_unsaved(&mut library, path, Arc::clone(&document.text));
        }
        library
    }

    /// Whether something that the last check read from the disk has changed there.
    pub fn is_stale(&self) -> bool {
        let has_moved =
            |(path, document): (&PathBuf, &Document)| Project::file_above(path) != document.project_file;
        self.units.iter().any(Unit::is_stale) || self.documents.iter().any(has_moved)
    }

    /// Checks the unit of every document anew.
    pub fn check(&mut self) {
        let before = mem::take(&mut self.units);
        for path in self.documents.keys().cloned().collect::<Vec<_>>() {
            let Some(place) = self.unit_for(&path) else { continue };
            let unit = &mut self.units[place];
            // A broken file's own models are missing from the library, and are needed to mend it.
            if let Some(old) = before.iter().find(|old| !unit.is_loaded && old.open.contains(&path)) {
                unit.vocabulary = Rc::clone(&old.vocabulary);
            }
            if !unit.members.contains(&path) {
                unit.members.push(path.clone());
            }
            unit.open.push(path);
        }
        self.units.retain(|unit| !unit.open.is_empty());
        let needed: HashSet<_> = self.units.iter().flat_map(|unit| &unit.members).collect();
        self.files.retain(|path, _| needed.contains(path) || self.documents.contains_key(path));
        self.profiles.retain(|path, _| self.units.iter().any(|unit| unit.project.profiles.contains(path)));
    }

    /// The place among the units of the one that a document belongs to. `None` for other XML.
    fn unit_for(&mut self, path: &Path) -> Option<usize> {
        let (mut project, document) = (Project::above(path), self.documents.get_mut(path)?);
        document.project_file.clone_from(&project.file);
        let is_listed = project.trees.iter().any(|trees| path.starts_with(canonical(trees)));
        if !is_listed && !document.is_tree_file {
            return None;
        }
        if !project.trees.is_empty() {
            let is_its = |unit: &Unit| unit.is_whole_project && unit.project.file == project.file;
            let place =
                self.units.iter().position(is_its).unwrap_or_else(|| self.add_unit(project.clone(), true));
            if self.units[place].members.iter().any(|member| member == path) {
                return Some(place);
            }
        }
        project.trees = vec![path.to_owned()];
        Some(self.add_unit(project, false))
    }

    fn add_unit(&mut self, project: Project, is_whole_project: bool) -> usize {
        let mut unit = Unit::check(project, is_whole_project, self.library());
        self.read_members(&mut unit);
        for path in &unit.project.profiles {
            let now = stamp(path);
            if self.profiles.get(path).is_none_or(|(then, _)| *then != now) {
                let profile = SavedProfile::load(path).map_err(|error| ignored("profile", path, &error));
                self.profiles.insert(path.clone(), (now, profile));
            }
            unit.problems.extend(self.profiles[path].1.as_ref().err().cloned());
        }
        self.units.push(unit);
        self.units.len() - 1
    }

    /// Parses those that have changed. The library does not follow a broken file's includes, so this does.
    fn read_members(&mut self, unit: &mut Unit) {
        let (mut waiting, mut seen) = (VecDeque::from(mem::take(&mut unit.members)), HashSet::new());
        while let Some(path) = waiting.pop_front() {
            if !seen.insert(path.clone()) {
                continue;
            }
            let now = stamp(&path);
            unit.watch(&path, now);
            if !self.documents.contains_key(&path)
                && self.files.get(&path).is_none_or(|file| file.stamp != now)
            {
                self.files.remove(&path);
                self.files.extend(File::read(&path).map(|file| (path.clone(), file)));
            }
            if let Some(file) = self.files.get(&path) {
                waiting.extend(file.includes.iter().cloned());
                unit.members.push(path);
            }
        }
    }

    pub fn unit_of(&self, path: &Path) -> Option<&Unit> {
        self.units.iter().find(|unit| unit.open.iter().any(|open| open == path))
    }

    pub fn profiles_of(&self, unit: &Unit) -> Vec<&SavedProfile> {
        unit.project.profiles.iter().filter_map(|path| self.profiles.get(path)?.1.as_ref().ok()).collect()
    }

    /// `None` in a file that is not open, or not tickwood's.
    pub fn cursor(&self, uri: &Uri, position: Position) -> Option<(&Unit, Cursor<'_>)> {
        let path = path_of(uri)?;
        let unit = self.unit_of(&path)?;
        let index = Index::new(
            unit.members.iter().filter_map(|path| self.files.get(path)).collect(),
            &unit.vocabulary,
        );
        let (id, file) = index.files().find(|(_, file)| file.path == path)?;
        Some((unit, Cursor { index, file: id, offset: file.offset(position) }))
    }
}
