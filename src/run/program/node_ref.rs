use std::fmt;

use super::{NONE, NodeInfo, Shape};
use crate::base::error::{Diagnostic, one_line};
use crate::base::kind::Kind;
use crate::read::outline::{Dialect, Document, Item, child_indexes};

/// One node of a loaded tree. Each use of a sub-tree has nodes of its own.
///
/// ```
/// # #[derive(serde::Deserialize)] enum Npc { Walk }
/// let tree = tickwood::Tree::<Npc>::from_xml(r#"<BehaviorTree><Loop name="roam"><Walk/></Loop></BehaviorTree>"#)?;
/// let walk = tree.find("Walk")?;
/// assert_eq!(walk.parent().map(|parent| parent.label()), Some("roam"));
/// assert_eq!(walk.path(), "/roam/Walk");
/// # Ok::<(), tickwood::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct NodeRef<'a> {
    pub(crate) shape: &'a Shape,
    pub(crate) index: u32,
}

impl<'a> NodeRef<'a> {
    pub(crate) fn info(self) -> &'a NodeInfo {
        &self.shape.nodes[self.index as usize]
    }

    pub(crate) fn document(self) -> &'a Document {
        &self.shape.documents[self.info().document as usize]
    }

    pub(crate) fn item(self) -> &'a Item {
        &self.document().items[self.info().item as usize]
    }

    /// Its position in [`Tree::nodes`](crate::Tree::nodes), which lists parents before children.
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// What it is.
    pub fn kind(self) -> Kind {
        self.info().kind
    }

    /// Its kind as the file spells it; for a sub-tree, the ID of the tree that it calls.
    pub fn tag(self) -> &'a str {
        self.document().text(self.item().tag)
    }

    /// Its `name` attribute.
    pub fn name(self) -> Option<&'a str> {
        Some(self.document().text(self.item().name)).filter(|name| !name.is_empty())
    }

    /// Its name, or else its tag.
    pub fn label(self) -> &'a str {
        self.name().unwrap_or(self.tag())
    }

    /// Its other attributes, as names and texts.
    pub fn attributes(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let document = self.document();
        document
            .attributes(self.item())
            .iter()
            .map(|given| (document.text(given.name), document.text(given.value)))
    }

    /// `None` for the root.
    pub fn parent(self) -> Option<NodeRef<'a>> {
        Some(self.info().parent).filter(|&parent| parent != NONE).map(|parent| self.shape.node(parent))
    }

    /// Its children in order. A sub-tree has one: the root of the tree that it calls.
    pub fn children(self) -> impl Iterator<Item = NodeRef<'a>> + Clone {
        let shape = self.shape;
        child_indexes(self.index, |index| shape.nodes[index as usize].end).map(|index| shape.node(index))
    }

    /// Itself, then its parent, and so on up to the root.
    pub fn ancestors(self) -> impl Iterator<Item = NodeRef<'a>> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    /// Whether `other` is this node or lies below it.
    pub fn contains(self, other: NodeRef<'_>) -> bool {
        (self.index..self.info().end).contains(&other.index) && self.shape.is_same_tree(other.shape)
    }

    /// The file that it is written in.
    pub fn file(self) -> &'a str {
        &self.document().source.name
    }

    /// Its line in that file, from 1.
    pub fn line(self) -> usize {
        self.document().source.line(self.item().at.start)
    }

    pub(crate) fn next_sibling(self) -> Option<NodeRef<'a>> {
        (self.info().end < self.parent()?.info().end).then(|| self.shape.node(self.info().end))
    }

    /// An attribute that is present and not empty.
    pub(crate) fn attribute(self, name: &str) -> Option<&'a str> {
        self.attributes().find(|&(given, value)| given == name && !value.is_empty()).map(|(_, value)| value)
    }

    /// Whether `text` spells its kind, in any of the ways that a file could.
    pub(crate) fn is_of_kind(self, text: &str) -> bool {
        let kind = self.kind();
        self.tag() == text
            || (!kind.is_family() && kind.tags().contains(&text))
            || (self.document().dialect == Dialect::Behavior && self.tag().eq_ignore_ascii_case(text))
    }

    pub(crate) fn error(self, message: impl Into<String>) -> Diagnostic {
        self.document().error(self.item().at, message)
    }
}

impl PartialEq for NodeRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && self.shape.is_same_tree(other.shape)
    }
}

impl Eq for NodeRef<'_> {}

impl std::hash::Hash for NodeRef<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.index.hash(state);
    }
}

/// Its tag and name, on one line: `When "fight"`.
impl fmt::Display for NodeRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = if self.kind() == Kind::SubTree { "SubTree " } else { "" };
        let name = self
            .name()
            .filter(|&name| name != self.tag())
            .map(|name| format!(" \"{name}\""))
            .unwrap_or_default();
        f.pad(&one_line(&format!("{prefix}{}{name}", self.tag())))
    }
}

impl fmt::Debug for NodeRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}:{})", self.path(), self.file(), self.line())
    }
}
