//! The tree files in a folder of assets.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use bevy_asset::{AssetPath, AssetServer, AssetServerMode, Handle, LoadedFolder};
use bevy_tasks::IoTaskPool;
use bevy_tasks::futures_lite::StreamExt;

use crate::file::EXTENSIONS;

/// The files in a fixed order, or why there is no list.
type Listing = Result<Vec<PathBuf>, String>;

pub(crate) struct Folder {
    pub path: AssetPath<'static>,
    /// Only for its events. Its own list fails on any file that has no loader, such as an editor's backup.
    _watched: Option<Handle<LoadedFolder>>,
    listing: Arc<OnceLock<Listing>>,
}

impl Folder {
    pub fn new(path: AssetPath<'static>, server: &AssetServer) -> Folder {
        let _watched = server.watching_for_changes().then(|| server.load_folder(&path));
        let mut folder = Folder { path, _watched, listing: Arc::default() };
        folder.list_again(server);
        folder
    }

    /// `None` while it is being made.
    pub fn listing(&self) -> Option<&Listing> {
        self.listing.get()
    }

    pub fn list_again(&mut self, server: &AssetServer) {
        self.listing = Arc::default();
        let (listing, server, path) = (Arc::clone(&self.listing), server.clone(), self.path.clone());
        let work = async move { _ = listing.set(list(&server, &path).await) };
        IoTaskPool::get().spawn(work).detach();
    }
}

async fn list(server: &AssetServer, folder: &AssetPath<'static>) -> Listing {
    let source = server.get_source(folder.source()).map_err(|error| error.to_string())?;
    let reader = match server.mode() {
        AssetServerMode::Unprocessed => source.reader(),
        AssetServerMode::Processed => source.processed_reader().map_err(|error| error.to_string())?,
    };
    let (mut folders, mut files) = (vec![folder.path().to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        let mut entries = reader.read_directory(&folder).await.map_err(|error| error.to_string())?;
        while let Some(path) = entries.next().await {
            if is_hidden(&path) {
                continue;
            }
            if reader.is_directory(&path).await.unwrap_or(false) {
                folders.push(path);
            } else if path
                .extension()
                .is_some_and(|end| EXTENSIONS.iter().any(|ours| end.eq_ignore_ascii_case(ours)))
            {
                files.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
