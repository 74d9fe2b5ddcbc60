//! A library's trees as data, and as XML again.

use std::collections::HashSet;

use super::{Library, TreeId};
use crate::base::error::Error;
use crate::read::outline::{Document, Item, Node};
use crate::read::xml;

impl Library {
    /// The tree `id` as it was written, with its sub-trees not expanded.
    ///
    /// # Errors
    /// If `id` does not pick one tree.
    pub fn node(&self, id: &str) -> Result<Node, Error> {
        Ok(self.node_of(self.find(id)?))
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

    /// Its main tree in the Mario paper's `<Behavior>` dialect.
    ///
    /// # Errors
    /// As [`Node::to_behavior_xml`], with the node's place in its file.
    pub fn to_behavior_xml(&self) -> Result<String, Error> {
        let main = self.main()?;
        let (document, definition) = self.definition(main);
        let at = |index: usize| document.items_of(definition)[index].at;
        Ok(xml::write_behavior(&self.node_of(main), |index, message| document.error(at(index), message))?)
    }

    /// All its trees and its palette as one file of BehaviorTree.CPP 4, whatever they were read from.
    ///
    /// Comments are not kept.
    ///
    /// # Errors
    /// If two files have trees with the same ID.
    pub fn to_xml(&self) -> Result<String, Error> {
        let mut seen = HashSet::new();
        if let Some(twice) = self.trees().find(|&tree| !seen.insert(self.id_of(tree))) {
            let (document, definition) = self.definition(twice);
            return Err(self
                .unresolved(self.id_of(twice), |message| document.error(definition.at, message))
                .into());
        }
        let main = self.main().ok().map(|main| self.id_of(main));
        // A tree may go without an ID only while it is alone in its file.
        let unnamed = (0..).map(|n| format!("Main{}", "_".repeat(n))).find(|id| !seen.contains(id.as_str()));
        let id = |id| match id {
            "" if seen.len() > 1 => unnamed.as_deref().unwrap_or_default(),
            id => id,
        };
        let nodes: Vec<(&str, Node)> =
            self.trees().map(|tree| (id(self.id_of(tree)), self.node_of(tree))).collect();
        let text = xml::write_trees(nodes.iter().map(|(id, node)| (*id, node)), main.map(id), self.palette());
        // Files within the limits may add up to one beyond them, and a leaf's attribute may clash with `ID`.
        match Library::new().add_xml("", &text) {
            Ok(_) => Ok(text),
            Err(error) => {
                let cause = error.diagnostics()[0].message();
                Err(self.whole(format!("written as one file, these trees would not load: {cause}")).into())
            }
        }
    }

    /// With no game to ask: whether a node that has a built-in's name is the game's own.
    pub(crate) fn takes_for_games(&self, document: &Document, item: &Item) -> bool {
        self.palette().nodes.contains_key(document.text(item.tag))
            || (!self.context.palette_is_complete && document.is_unlike_builtin(item))
    }

    fn node_of(&self, tree: TreeId) -> Node {
        let (document, definition) = self.definition(tree);
        Node::read(document, definition.root, &|item| self.takes_for_games(document, item))
    }
}
