//! `extends`: trees that have another's nodes, and keys of their own.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::{Library, TreeId};
use crate::base::declaration::KeyDeclaration;
use crate::base::error::{Diagnostic, closest, quote};
use crate::base::limits;
use crate::read::outline::{Attribute, Body};

/// A tree, and those that it builds on.
pub(crate) struct Lineage {
    /// The tree that has the nodes.
    pub base: TreeId,
    /// The base's top node, among the items of its document.
    pub root: u32,
    /// From the tree that was asked for, down to the one that extends the base. Empty for most trees.
    pub archetypes: Vec<TreeId>,
}

impl Lineage {
    /// The base first.
    pub fn trees(&self) -> impl Iterator<Item = TreeId> {
        std::iter::once(self.base).chain(self.archetypes.iter().rev().copied())
    }
}

impl Library {
    #[inline]
    pub(crate) fn lineage(&self, mut tree: TreeId) -> Result<Lineage, Diagnostic> {
        let mut archetypes = Vec::new();
        loop {
            match &self.definition(tree).1.body {
                Body::Nodes { root } => return Ok(Lineage { base: tree, root: *root, archetypes }),
                Body::Extends(extends) => {
                    archetypes.push(tree);
                    tree = self.next_ancestor(&archetypes, extends)?;
                }
            }
        }
    }

    /// The tree that `extends` names, which the last of `archetypes` has.
    fn next_ancestor(&self, archetypes: &[TreeId], extends: &Attribute) -> Result<TreeId, Diagnostic> {
        let tree = archetypes[archetypes.len() - 1];
        let document = self.definition(tree).0;
        let (id, error) = (document.text(extends.value), |message| document.error(extends.value_at, message));
        let Some(next) = self.extended_by(tree) else {
            let others = self.ids().filter(|&other| other != self.id_of(tree));
            let unresolved = self.unresolved(id, error);
            return Err(match closest(id, others) {
                Some(meant) => unresolved.suggest(meant, document.replace_value(extends, meant)),
                None => unresolved,
            });
        };
        if let Some(start) = archetypes.iter().position(|&earlier| earlier == next) {
            let cycle = archetypes[start..].iter().chain([&next]).map(|&tree| quote(self.id_of(tree)));
            let message = format!("a tree cannot extend itself: {}", cycle.collect::<Vec<_>>().join(" → "));
            return Err(error(message).with_help(match next == tree {
                true => "give it an `ID` other than that of the tree which it extends",
                false => "give one of them nodes in place of `extends`",
            }));
        }
        if archetypes.len() > limits::DEPTH {
            return Err(error(format!("more than {} trees extend one another", limits::DEPTH)));
        }
        Ok(next)
    }

    /// The tree that this one's `extends` names.
    pub(crate) fn extended_by(&self, tree: TreeId) -> Option<TreeId> {
        let (document, definition) = self.definition(tree);
        let Body::Extends(extends) = &definition.body else { return None };
        self.resolve(document.text(extends.value), tree.document)
    }

    /// A tree's keys: the base's first, each with the parts that archetypes have given it since.
    pub(crate) fn declarations(&self, lineage: &Lineage) -> Result<Vec<KeyDeclaration>, Diagnostic> {
        let mut keys: Vec<KeyDeclaration> = Vec::new();
        let mut positions = HashMap::new();
        for key in lineage.trees().flat_map(|tree| &self.definition(tree).1.keys) {
            match positions.entry(key.name()) {
                Entry::Vacant(position) => {
                    position.insert(keys.len());
                    keys.push(key.clone());
                }
                Entry::Occupied(position) => {
                    let inherited = &mut keys[*position.get()];
                    refuse_other_type(key, inherited)?;
                    inherited.overlay(key);
                }
            }
        }
        Ok(keys)
    }
}

fn refuse_other_type(key: &KeyDeclaration, inherited: &KeyDeclaration) -> Result<(), Diagnostic> {
    let (Some(here), Some(there)) = (&key.type_name, &inherited.type_name) else { return Ok(()) };
    if here == there {
        return Ok(());
    }
    let (name, type_name) = (quote(key.name()), quote(&there.text));
    let message =
        format!("the key {name} is {type_name} in the tree that this one extends, at {}", there.cite());
    Err(here.error(message).with_help("delete `type` here, or give this key another name"))
}
