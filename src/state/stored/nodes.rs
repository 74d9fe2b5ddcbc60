//! A tree's nodes as they are stored, and the way back to a [`NodeTable`] that answers to addresses.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::error::quote;
use crate::base::kind::Kind;
use crate::base::limits;
use crate::run::nodes::{NodeId, NodeRef, NodeTable, Place};

/// More than any file can have.
const MOST_LINES: usize = 4 * limits::FILE_BYTES;

/// Nodes are stored parents first. `counts` is what the format keeps about each.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredNode<C> {
    /// For people. It is not read back, so its form may change.
    pub path: String,
    pub counts: C,
    depth: usize,
    kind: String,
    tag: String,
    name: String,
    attributes: Vec<(String, String)>,
    pub file: String,
    /// 0 if it is left out.
    pub line: u32,
}

impl<C> StoredNode<C> {
    pub fn with_counts<D>(self, convert: impl FnOnce(C) -> D) -> StoredNode<D> {
        let StoredNode { path, counts, depth, kind, tag, name, attributes, file, line } = self;
        StoredNode { path, counts: convert(counts), depth, kind, tag, name, attributes, file, line }
    }

    pub fn new(node: NodeRef<'_>, counts: C) -> Self {
        StoredNode {
            path: node.path(),
            counts,
            depth: node.ancestors().count() - 1,
            kind: format!("{:?}", node.kind()),
            tag: node.tag().to_owned(),
            name: node.name().unwrap_or_default().to_owned(),
            attributes: node.attributes().map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
            file: node.file().to_owned(),
            line: node.line() as u32,
        }
    }
}

/// The tree that was stored. It can be searched and drawn, but not run.
pub(crate) fn rebuild<C>(id: String, stored: &[StoredNode<C>]) -> Result<Arc<NodeTable>, String> {
    if stored.is_empty() {
        return Err("it has no nodes".to_owned());
    }
    let kinds: HashMap<String, Kind> = Kind::ALL.iter().map(|&kind| (format!("{kind:?}"), kind)).collect();
    let mut table = NodeTable::new(id, stored.len());
    let mut files = HashMap::new();
    let mut ancestors: Vec<NodeId> = Vec::new();
    for (index, node) in stored.iter().enumerate() {
        if node.depth > ancestors.len().min(2 * limits::DEPTH) || (node.depth == 0) != (index == 0) {
            return Err(format!("the node {} cannot stand at depth {}", quote(&node.path), node.depth));
        }
        if node.line as usize > MOST_LINES {
            return Err(format!("the file {} cannot have {} lines", quote(&node.file), node.line));
        }
        ancestors.drain(node.depth..).for_each(|finished| table.close(finished));
        let file =
            *files.entry(node.file.as_str()).or_insert_with(|| table.add_file(&node.file, None, false));
        let mut keep = |text: &str| table.keep(file, text);
        let attributes: Vec<_> =
            node.attributes.iter().map(|(name, value)| (keep(name), keep(value))).collect();
        let (tag, name) = (keep(&node.tag), keep(&node.name));
        let place = (file, Place::Line(node.line));
        let description = table.describe(place, tag, name, attributes);
        // A later release may have more kinds.
        let kind = kinds.get(&node.kind).copied().unwrap_or(Kind::Custom);
        ancestors.push(table.add(kind, description, ancestors.last().copied()));
    }
    ancestors.into_iter().for_each(|finished| table.close(finished));
    Ok(Arc::new(table))
}
