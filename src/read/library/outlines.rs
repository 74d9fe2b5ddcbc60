//! A library's trees as data.

use super::{Library, TreeId};
use crate::base::error::{Diagnostic, Error};
use crate::read::outline::{Document, Item, Node};

impl Library {
    /// The tree `id` as it was written, with its sub-trees not expanded.
    ///
    /// A tree that extends another comes with that one's nodes, and with the keys of both.
    ///
    /// # Errors
    /// If `id` does not pick one tree, or its `extends` does not.
    pub fn node(&self, id: &str) -> Result<Node, Error> {
        Ok(self.node_of(self.find(id)?)?)
    }

    /// The ID of the tree that [`Library::main_tree`] loads.
    ///
    /// # Errors
    /// If no tree, or more than one, could be the main one.
    pub fn main_id(&self) -> Result<&str, Error> {
        Ok(self.id_of(self.main()?))
    }

    /// Makes `id` the main tree, whatever the files say.
    ///
    /// # Errors
    /// If `id` does not pick one tree.
    pub fn set_main(&mut self, id: &str) -> Result<&mut Library, Error> {
        self.chosen_main = Some(self.find(id)?);
        Ok(self)
    }

    /// With no game to ask: whether a node that has a built-in's name is the game's own.
    pub(crate) fn takes_for_games(&self, document: &Document, item: &Item) -> bool {
        self.context.listed().model(document.text(item.tag)).is_some()
            || (!self.context.palette_is_complete && document.is_unlike_builtin(item))
    }

    pub(crate) fn node_of(&self, tree: TreeId) -> Result<Node, Diagnostic> {
        let lineage = self.lineage(tree)?;
        let document = self.definition(lineage.base).0;
        let node = Node::read(document, lineage.root, &|item| self.takes_for_games(document, item));
        Ok(node.with_declarations(self.declarations(&lineage)?))
    }
}
