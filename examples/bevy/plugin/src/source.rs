//! Gathering the files of one tree, and compiling them once all have arrived.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy_asset::{AssetId, AssetPath, AssetServer, Assets, Handle, LoadState};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use serde::de::DeserializeOwned;
use tickwood::{Error, Library, Tree};

use crate::file::TreeFile;
use crate::folder::Folder;

/// The tree that a brain asks for: a file's main one, or the one with an ID.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct TreeName {
    pub file: AssetId<TreeFile>,
    pub id: Option<Arc<str>>,
}

/// A file's bytes, or why it could not be read.
type Contents = Result<Arc<[u8]>, String>;

/// All that a tree is compiled from.
#[derive(PartialEq)]
pub(crate) struct Inputs {
    main: PathBuf,
    /// The files of the plugin's folders, in a fixed order.
    listed: Vec<PathBuf>,
    files: BTreeMap<PathBuf, Contents>,
}

/// Keeps a tree's other files loaded, and so watched. Those that are missing are watched too.
pub(crate) type HeldFiles = HashMap<AssetPath<'static>, Handle<TreeFile>>;

#[derive(SystemParam)]
pub(crate) struct Files<'w> {
    pub server: Res<'w, AssetServer>,
    files: Res<'w, Assets<TreeFile>>,
}

impl Files<'_> {
    /// Asks for every file that is known to be needed. `None` while one of them is on its way.
    pub fn gather(
        &self,
        main: AssetId<TreeFile>,
        folders: &[Folder],
        held: &mut HeldFiles,
    ) -> Option<Inputs> {
        let main_path = match self.server.get_path(main) {
            Some(path) => path.into_owned(),
            None => AssetPath::from_path_buf(self.files.get(main)?.path.clone()),
        };
        let mut inputs =
            Inputs { main: main_path.path().to_owned(), listed: Vec::new(), files: BTreeMap::new() };
        let mut needed = Vec::new();
        let mut is_complete = self.take(&main_path, main, &mut inputs, &mut needed);
        for folder in folders {
            match folder.listing()? {
                Ok(files) => {
                    inputs.listed.extend_from_slice(files);
                    needed.extend(files.iter().map(|file| beside(&folder.path, file)));
                }
                // Loading it as a file gives the error.
                Err(failure) => {
                    inputs.listed.push(folder.path.path().to_owned());
                    inputs.files.insert(folder.path.path().to_owned(), Err(failure.clone()));
                }
            }
        }
        let mut wanted = HeldFiles::new();
        while let Some(path) = needed.pop() {
            if path != main_path && !wanted.contains_key(&path) {
                // To ask again for a file that is missing would make Bevy try it again, for ever.
                let handle = held.remove(&path).unwrap_or_else(|| self.server.load(path.clone()));
                is_complete &= self.take(&path, handle.id(), &mut inputs, &mut needed);
                wanted.insert(path, handle);
            }
        }
        *held = wanted;
        is_complete.then_some(inputs)
    }

    /// Adds a file to the inputs, and its includes to those needed. Returns whether the wait for it is over.
    fn take(
        &self,
        path: &AssetPath,
        id: AssetId<TreeFile>,
        inputs: &mut Inputs,
        needed: &mut Vec<AssetPath<'static>>,
    ) -> bool {
        let contents = if let Some(file) = self.files.get(id) {
            needed.extend(file.includes.iter().map(|include| beside(path, include)));
            Ok(Arc::clone(&file.bytes))
        } else {
            let LoadState::Failed(error) = self.server.load_state(id) else { return false };
            Err(error.to_string())
        };
        inputs.files.entry(path.path().to_owned()).or_insert(contents);
        true
    }

    /// Bevy's word that a file is unused is a frame old, and the game may have asked for it again since.
    pub fn is_in_use(&self, id: AssetId<TreeFile>) -> bool {
        self.files.contains(id) || self.server.get_load_state(id).is_some()
    }
}

fn beside(neighbour: &AssetPath, path: &Path) -> AssetPath<'static> {
    AssetPath::from_path_buf(path.to_owned()).with_source(neighbour.source().clone_owned())
}

impl Inputs {
    pub fn compile<L: DeserializeOwned>(
        &self,
        mut library: Library,
        id: Option<&str>,
    ) -> Result<Tree<L>, Error> {
        let read = |path: &Path| match self.files.get(path) {
            Some(Ok(bytes)) => Ok(bytes.to_vec()),
            Some(Err(failure)) => Err(io::Error::other(failure.clone())),
            None => Err(io::Error::other("an asset's includes cannot use `ros_pkg`")),
        };
        library.confine_to("").load_with(&self.main, read)?;
        // The folders' trees must have no say in which is the main one.
        if let Ok(main) = library.main_id().map(str::to_owned) {
            library.set_main(&main)?;
        }
        for path in &self.listed {
            library.load_with(path, read)?;
        }
        id.map_or_else(|| library.main_tree(), |id| library.tree(id))
    }
}
