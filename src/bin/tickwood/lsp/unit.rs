//! Files that are checked together: a project's, or one file and those that it includes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use tickwood::editor::Vocabulary;
use tickwood::{Diagnostic, Library};

use super::paths::{Stamp, canonical, stamp};
use crate::project::Project;

pub struct Unit {
    pub project: Project,
    /// Whether it has the project file's trees, and not just one file.
    pub is_whole_project: bool,
    /// What `check` would print.
    pub found: Vec<Diagnostic>,
    /// What is wrong with the project file, its palettes and its profiles.
    pub problems: Vec<String>,
    /// Whether all of its files could be read.
    pub is_loaded: bool,
    pub vocabulary: Rc<Vocabulary>,
    /// The canonical paths of its files, broken ones too.
    pub members: Vec<PathBuf>,
    /// The open files for which it has the last word.
    pub open: Vec<PathBuf>,
    /// All on the disk that it depends on, as it was then.
    stamps: BTreeMap<PathBuf, Stamp>,
}

impl Unit {
    /// `library` has the editor's unsaved texts.
    pub fn check(project: Project, is_whole_project: bool, library: Library) -> Unit {
        let named =
            project.trees.iter().chain(&project.palettes).chain(&project.profiles).chain(&project.file);
        let stamps = named.map(|path| (path.clone(), stamp(path))).collect();
        let loaded = project.load(library);
        let is_loaded = loaded.errors.is_empty();
        let found = match is_loaded {
            true => loaded.library.check(),
            false => loaded.errors.iter().flat_map(|error| error.diagnostics()).cloned().collect(),
        };
        let broken = found.iter().filter(|_| !is_loaded).map(|error| Path::new(error.file()));
        Unit {
            problems: project.problems(&loaded),
            vocabulary: Rc::new(Vocabulary::of(&loaded.library)),
            members: loaded.library.files().chain(broken).map(canonical).collect(),
            open: Vec::new(),
            project,
            is_whole_project,
            found,
            is_loaded,
            stamps,
        }
    }

    /// Also the folders between it and the project's, whose times tell of new files.
    pub fn watch(&mut self, file: &Path, its_stamp: Stamp) {
        self.stamps.insert(file.to_owned(), its_stamp);
        let is_listed = |folder: &&Path| self.project.trees.iter().any(|trees| folder.starts_with(trees));
        for folder in file.ancestors().skip(1).take_while(is_listed) {
            self.stamps.entry(folder.to_owned()).or_insert_with(|| stamp(folder));
        }
    }

    pub fn is_stale(&self) -> bool {
        self.stamps.iter().any(|(path, then)| stamp(path) != *then)
    }
}
