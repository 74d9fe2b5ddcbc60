//! A tree's nodes, with sub-trees expanded: what each is, where it stands, and how a test names it.
//!
//! The table needs no parsed document, so a stored profile or trace can have one without the XML.

mod address;
mod aliases;
mod digest;
mod node_ref;
mod sameness;
mod text;

use std::sync::{Arc, OnceLock};

pub(crate) use digest::{Digest, hash_name};
pub use node_ref::NodeRef;

use crate::base::error::{Diagnostic, Source, Span, printable};
use crate::base::index::{Id, Table, id};
use crate::base::kind::Kind;

id! {
    /// A node's number. Parents come first, so a node's descendants follow it without a gap.
    pub(crate) struct NodeId;
}

id! {
    /// A node as its file has it. All uses of a sub-tree share these.
    pub(crate) struct DescriptionId;
}

id! {
    pub(crate) struct FileId;
}

impl NodeId {
    pub const ROOT: NodeId = NodeId(0);
}

#[derive(Default)]
pub(crate) struct NodeTable {
    /// The tree's `ID`.
    pub id: String,
    nodes: Table<NodeId, Node>,
    descriptions: Table<DescriptionId, Description>,
    files: Table<FileId, File>,
    aliases: OnceLock<aliases::Aliases>,
    fingerprint: OnceLock<u64>,
    digests: OnceLock<Table<NodeId, Digest>>,
    /// Each node's place among its siblings of the same label, from 1.
    ordinals: OnceLock<Table<NodeId, u32>>,
}

struct Node {
    kind: Kind,
    description: DescriptionId,
    parent: Option<NodeId>,
    /// One past its last descendant.
    end: NodeId,
}

struct Description {
    file: FileId,
    /// For [`File::text`], as `name` is.
    tag: Span,
    name: Span,
    /// In the file's `attributes`.
    attributes: Span,
    place: Place,
}

/// Where a node stands in its file.
pub(crate) enum Place {
    /// In the file's source.
    Written(Span),
    /// A stored tree knows no more than this.
    Line(u32),
}

struct File {
    name: String,
    /// For lines and underlines. A stored tree has none.
    source: Option<Arc<Source>>,
    ignores_case: bool,
    /// What the source does not hold as it stands.
    texts: String,
    /// Names and values, for [`File::text`].
    attributes: Vec<(Span, Span)>,
}

impl File {
    fn source_text(&self) -> &str {
        self.source.as_ref().map_or("", |source| &source.text)
    }

    /// A span counts through the source, and then on through `texts`.
    fn text(&self, span: Span) -> &str {
        let source = self.source_text();
        match (span.end as usize).checked_sub(source.len()) {
            None | Some(0) => &source[span.range()],
            Some(end) => &self.texts[span.start as usize - source.len()..end],
        }
    }
}

/// Building. Nodes are added parents first.
impl NodeTable {
    pub fn new(id: String, expected_nodes: usize) -> NodeTable {
        NodeTable { id, nodes: Table::with_capacity(expected_nodes), ..NodeTable::default() }
    }

    pub fn add_file(&mut self, name: &str, source: Option<Arc<Source>>, ignores_case: bool) -> FileId {
        let name = printable(name.to_owned());
        self.files.push(File { name, source, ignores_case, texts: String::new(), attributes: Vec::new() })
    }

    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| &*file.name)
    }

    /// Gives a file text that its source does not hold.
    pub fn keep(&mut self, file: FileId, text: &str) -> Span {
        let file = &mut self.files[file];
        let span = Span::new(file.source_text().len() + file.texts.len(), text.len());
        file.texts.push_str(text);
        span
    }

    /// Descriptions that are added in a row have consecutive numbers.
    #[inline]
    pub fn describe(
        &mut self,
        (file, place): (FileId, Place),
        tag: Span,
        name: Span,
        attributes: impl IntoIterator<Item = (Span, Span)>,
    ) -> DescriptionId {
        let all_attributes = &mut self.files[file].attributes;
        let first = all_attributes.len();
        attributes.into_iter().for_each(|attribute| all_attributes.push(attribute));
        let attributes = Span::new(first, all_attributes.len() - first);
        self.descriptions.push(Description { file, tag, name, attributes, place })
    }

    pub fn next_description(&self) -> DescriptionId {
        self.descriptions.end()
    }

    /// Adds a node without children. If it gets any, [`NodeTable::close`] follows the last.
    #[inline]
    pub fn add(&mut self, kind: Kind, description: DescriptionId, parent: Option<NodeId>) -> NodeId {
        let end = self.nodes.end().plus(1);
        self.nodes.push(Node { kind, description, parent, end })
    }

    pub fn set_kind(&mut self, node: NodeId, kind: Kind) {
        self.nodes[node].kind = kind;
    }

    /// Makes all nodes that were added since `node` its descendants.
    pub fn close(&mut self, node: NodeId) {
        self.nodes[node].end = self.nodes.end();
    }
}

impl NodeTable {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn node(&self, id: NodeId) -> NodeRef<'_> {
        NodeRef { table: self, id }
    }

    pub fn root(&self) -> NodeRef<'_> {
        self.node(NodeId::ROOT)
    }

    /// Every node, parents first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = NodeRef<'_>> + DoubleEndedIterator + Clone {
        self.nodes.ids().map(|id| self.node(id))
    }

    #[inline]
    pub fn children(&self, parent: NodeId) -> impl Iterator<Item = NodeId> + Clone + use<'_> {
        let end = self.nodes[parent].end;
        let within = move |child: NodeId| (child < end).then_some(child);
        std::iter::successors(within(parent.plus(1)), move |&child| within(self.nodes[child].end))
    }

    /// A table with one `value` for each node.
    pub fn alongside<T: Clone>(&self, value: T) -> Table<NodeId, T> {
        self.nodes.alongside(value)
    }

    /// An error about the tree as a whole.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::about(self.root().file(), message)
    }
}
