//! A tree as the page's data.

use std::collections::HashMap;

use serde::Serialize;

use super::ticks::Phrases;
use crate::base::error::quote;
use crate::base::kind::{Flow, Sorting};
use crate::base::limits;
use crate::base::status::Outcome;
use crate::run::nodes::{NodeRef, NodeTable};

#[derive(Serialize)]
pub(crate) struct TreeData {
    title: String,
    nodes: Vec<NodeData>,
    files: Vec<FileData>,
    phrases: Phrases,
}

#[derive(Serialize)]
pub(super) struct NodeData {
    pub parent: Option<usize>,
    tag: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    attributes: Vec<(String, String)>,
    sign: Sign,
    /// The last part of its path, unless that is just its label.
    #[serde(skip_serializing_if = "Option::is_none")]
    segment: Option<String>,
    /// What sentences call it, unless that is just its label.
    #[serde(skip_serializing_if = "Option::is_none")]
    cited: Option<String>,
    /// In the tree's `files`. A node that has vanished has none.
    file: Option<usize>,
    line: usize,
}

#[derive(Serialize)]
struct FileData {
    name: String,
    /// Without it, the page writes a node's XML anew from its tag and attributes.
    text: Option<String>,
}

/// Which symbol a node has.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Sign {
    Sequence,
    Selector,
    Shuffle,
    Parallel,
    Choice,
    Event,
    Repeat,
    Decorator,
    Call,
    Timer,
    Condition,
    Action,
}

impl Sign {
    fn of(node: NodeRef<'_>) -> Sign {
        match node.kind().flow() {
            Flow::List(list) if list.sorting == Sorting::Random => Sign::Shuffle,
            Flow::List(list) if list.decisive == Outcome::Failure => Sign::Sequence,
            Flow::List(_) => Sign::Selector,
            Flow::Parallel => Sign::Parallel,
            Flow::Asks { .. } | Flow::Picks => Sign::Choice,
            Flow::Listens => Sign::Event,
            Flow::Repeats { .. } | Flow::Iterates => Sign::Repeat,
            Flow::Maps { .. } | Flow::Watches | Flow::Admits { .. } => Sign::Decorator,
            Flow::Call => Sign::Call,
            Flow::Waits => Sign::Timer,
            Flow::Condition => Sign::Condition,
            Flow::Instant(_) => Sign::Action,
            Flow::Game => match node.children().take(2).count() {
                0 => Sign::Action,
                1 => Sign::Decorator,
                _ => Sign::Choice,
            },
        }
    }
}

impl NodeData {
    pub fn new(node: NodeRef<'_>, file: Option<usize>) -> NodeData {
        let unless_label = |text: &str| (text != node.label()).then(|| text.to_owned());
        let quoted = quote(node.label());
        NodeData {
            parent: node.parent().map(NodeRef::index),
            tag: node.tag().to_owned(),
            name: node.name().map(str::to_owned),
            attributes: node.attributes().map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
            sign: Sign::of(node),
            segment: unless_label(&node.segment()),
            cited: unless_label(&quoted[1..quoted.len() - 1]),
            file,
            line: node.line(),
        }
    }
}

impl TreeData {
    pub fn new(tree: &NodeTable) -> TreeData {
        let (mut files, mut numbers) = (Vec::new(), HashMap::new());
        let mut room = limits::PAGE_XML_BYTES;
        let mut nodes = Vec::with_capacity(tree.len());
        for node in tree.iter() {
            let file = *numbers.entry(node.file()).or_insert_with(|| {
                let text = node.file_text().filter(|text| text.len() <= room);
                room -= text.map_or(0, str::len);
                files.push(FileData { name: node.file().to_owned(), text: text.map(str::to_owned) });
                files.len() - 1
            });
            nodes.push(NodeData::new(node, Some(file)));
        }
        TreeData { title: tree.title(), nodes, files, phrases: Phrases::new(tree) }
    }
}
