//! A tree's nodes as they are stored, and the way back to a [`Shape`] that answers to addresses.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::error::{Source, Span, quote};
use crate::base::kind::Kind;
use crate::base::limits;
use crate::read::outline::{Attribute, Dialect, Document, Item};
use crate::run::program::{NONE, NodeInfo, NodeRef, Shape};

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
    line: u32,
}

impl<C> StoredNode<C> {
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

    fn add_to(&self, document: &mut Document, kind: Kind) {
        let mut keep = |text: &str| {
            let span = Span::new(document.rewritten.len(), text.len());
            document.rewritten.push_str(text);
            span
        };
        let (tag, name, at) =
            (keep(&self.tag), keep(&self.name), Span::new(self.line.max(1) as usize - 1, 0));
        let first = document.attributes.len() as u32;
        for (name, value) in &self.attributes {
            document.attributes.push(Attribute {
                name: keep(name),
                value: keep(value),
                name_at: at,
                value_at: at,
            });
        }
        let attributes = first..document.attributes.len() as u32;
        document.items.push(Item {
            kind,
            yields_to_game: false,
            tag,
            name,
            at,
            attributes,
            children: 0,
            end: 0,
        });
    }
}

/// A shape with nodes and nothing else: it can be searched and drawn, but not run.
pub(crate) fn rebuild<C>(id: String, stored: &[StoredNode<C>]) -> Result<Arc<Shape>, String> {
    if stored.is_empty() {
        return Err("it has no nodes".to_owned());
    }
    let kinds: HashMap<String, Kind> = Kind::ALL.iter().map(|&kind| (format!("{kind:?}"), kind)).collect();
    let (mut documents, mut numbers) = (Vec::new(), HashMap::new());
    let (mut nodes, mut open) = (Vec::<NodeInfo>::new(), Vec::<u32>::new());
    for (index, node) in (0..).zip(stored) {
        if node.depth > open.len().min(2 * limits::DEPTH) || (node.depth == 0) != (index == 0) {
            return Err(format!("the node {} cannot stand at depth {}", quote(&node.path), node.depth));
        }
        if node.line as usize > MOST_LINES {
            return Err(format!("the file {} cannot have {} lines", quote(&node.file), node.line));
        }
        open.truncate(node.depth);
        open.iter().for_each(|&above| nodes[above as usize].end = index + 1);
        // A later release may have more kinds.
        let kind = kinds.get(&node.kind).copied().unwrap_or(Kind::Custom);
        let document = *numbers.entry(node.file.as_str()).or_insert_with(|| {
            documents.push(blank_document(&node.file));
            documents.len() - 1
        });
        let (item, parent) = (documents[document].items.len() as u32, open.last().copied().unwrap_or(NONE));
        node.add_to(&mut documents[document], kind);
        nodes.push(NodeInfo { kind, document: document as u32, item, parent, end: index + 1, pc: index });
        open.push(index);
    }
    let documents = documents.into_iter().map(Arc::new).collect();
    Ok(Arc::new(Shape { id, documents, nodes, ..Shape::default() }))
}

fn blank_document(file: &str) -> Document {
    Document {
        source: Source::without_text(file.to_owned()),
        path: None,
        dialect: Dialect::Version4,
        rewritten: String::new(),
        items: Vec::new(),
        attributes: Vec::new(),
        definitions: Vec::new(),
        includes: Vec::new(),
        main: None,
        palette: Default::default(),
        warnings: Vec::new(),
    }
}

/// The first node in which two trees differ, whether they were compiled or rebuilt.
pub(crate) fn first_difference<'a>(ours: &'a Shape, theirs: &'a Shape) -> Option<NodeRef<'a>> {
    let outline = |node: NodeRef<'a>| (node.tag(), node.name(), node.info().parent);
    let differs =
        |&(a, b): &(NodeRef<'a>, NodeRef<'a>)| outline(a) != outline(b) || !a.attributes().eq(b.attributes());
    (ours.all_nodes().zip(theirs.all_nodes()).find(differs).map(|(node, _)| node))
        .or_else(|| ours.all_nodes().nth(theirs.nodes.len()))
        .or_else(|| theirs.all_nodes().nth(ours.nodes.len()))
}
