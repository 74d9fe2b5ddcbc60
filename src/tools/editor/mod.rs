//! What the language server needs to know of a library, beyond the public API.

mod builtins;
mod help;
mod vocabulary;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

pub use help::{NodeHelp, PortHelp, TypeHelp};
pub use vocabulary::Vocabulary;

use crate::compile::bind::Element;
use crate::compile::passes::KnownLeaves;
use crate::compile::tree::Tree;
use crate::read::library::Library;
use crate::tools::mock::stand_in;
use crate::tools::profile::SavedProfile;

/// Makes later loads read this text in place of the file with this canonical path.
pub fn add_unsaved(library: &mut Library, path: &Path, text: Arc<str>) {
    library.unsaved.insert(path.to_owned(), text);
}

/// The ID of the tree that was profiled.
pub fn profiled_id(profile: &SavedProfile) -> &str {
    &profile.tree.id
}

/// A digest of which nodes the trees expand to, and which of them share which keys. No name goes into it,
/// so a rename that changes it has changed what a tree does.
pub fn wiring(library: &Library) -> u64 {
    let mut digest = DefaultHasher::new();
    for tree in library.trees_to_check().unwrap_or_default() {
        let leaves = KnownLeaves { catalog: None, is_open: true, is_mocked: true };
        let tree =
            match Tree::compile(library, tree, leaves, |element: &mut Element<'_>| Ok(stand_in(element))) {
                Ok(tree) => tree,
                Err(error) => {
                    error.diagnostics().len().hash(&mut digest);
                    continue;
                }
            };
        let shape = &tree.program.shape;
        tree.nodes().for_each(|node| (node.kind(), node.file(), node.line()).hash(&mut digest));
        shape.keys.iter().for_each(|key| (key.owner, key.has_initial_value).hash(&mut digest));
        shape.uses.iter().for_each(|used| (used.node, used.slot).hash(&mut digest));
    }
    digest.finish()
}
