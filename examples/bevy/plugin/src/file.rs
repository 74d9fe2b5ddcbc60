//! One XML file as an asset.
//!
//! An include is an asset of its own, and never a dependency that Bevy knows of. Bevy follows a loader's
//! dependencies without looking for cycles, and never forgets one. So two files that include each other, or
//! that did so in turn, would overflow its stack at the next save.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, LoadContext};
use bevy_reflect::TypePath;
use tickwood::Library;

/// A file of trees, as it was read. Each kind of NPC compiles it for its own leaves.
///
/// Bevy calls it loaded before the files that it includes are. [`Brain::agent`](crate::Brain::agent) and
/// [`Trees::error`](crate::Trees::error) say how far a brain has come.
#[derive(Asset, TypePath)]
pub struct TreeFile {
    pub(crate) path: PathBuf,
    pub(crate) bytes: Arc<[u8]>,
    pub(crate) includes: Vec<PathBuf>,
}

impl TreeFile {
    /// A file for `Assets::add`, as in a test. Its includes start from the assets folder.
    pub fn from_xml(xml: &str) -> TreeFile {
        TreeFile::new(Path::new("<xml>"), xml.as_bytes())
    }

    fn new(path: &Path, bytes: &[u8]) -> TreeFile {
        let includes = Library::new().confine_to("").needed_includes(path, bytes);
        TreeFile { path: path.to_owned(), bytes: bytes.into(), includes }
    }
}

impl fmt::Debug for TreeFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TreeFile").field("path", &self.path).finish_non_exhaustive()
    }
}

pub(crate) const EXTENSIONS: [&str; 2] = ["xml", "btproj"];

#[derive(TypePath)]
pub(crate) struct TreeLoader;

impl AssetLoader for TreeLoader {
    type Asset = TreeFile;
    type Settings = ();
    type Error = io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> io::Result<TreeFile> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(TreeFile::new(context.path().path(), &bytes))
    }

    fn extensions(&self) -> &[&str] {
        &EXTENSIONS
    }
}
