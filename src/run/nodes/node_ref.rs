use std::fmt;

use super::{Description, File, NodeId, NodeTable, Place};
use crate::base::error::{Diagnostic, Span, one_line};
use crate::base::index::Id;
use crate::base::kind::Kind;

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
    pub(crate) table: &'a NodeTable,
    pub(crate) id: NodeId,
}

impl<'a> NodeRef<'a> {
    fn description(self) -> &'a Description {
        &self.table.descriptions[self.table.nodes[self.id].description]
    }

    fn home(self) -> &'a File {
        &self.table.files[self.description().file]
    }

    /// One past its last descendant.
    pub(crate) fn end(self) -> NodeId {
        self.table.nodes[self.id].end
    }

    pub(crate) fn parent_id(self) -> Option<NodeId> {
        self.table.nodes[self.id].parent
    }

    /// Whether it is written in a dialect whose names ignore letter case.
    pub(crate) fn ignores_case(self) -> bool {
        self.home().ignores_case
    }

    /// Its position in [`Tree::nodes`](crate::Tree::nodes), which lists parents before children.
    pub fn index(self) -> usize {
        self.id.index()
    }

    /// What it is.
    pub fn kind(self) -> Kind {
        self.table.nodes[self.id].kind
    }

    /// Its kind as the file spells it; for a sub-tree, the ID of the tree that it calls.
    pub fn tag(self) -> &'a str {
        self.home().text(self.description().tag)
    }

    /// Its `name` attribute.
    pub fn name(self) -> Option<&'a str> {
        Some(self.home().text(self.description().name)).filter(|name| !name.is_empty())
    }

    /// Its name, or else its tag.
    pub fn label(self) -> &'a str {
        self.name().unwrap_or(self.tag())
    }

    /// Its other attributes, as names and texts.
    pub fn attributes(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let file = self.home();
        let attributes = &file.attributes[self.description().attributes.range()];
        attributes.iter().map(|&(name, value)| (file.text(name), file.text(value)))
    }

    /// `None` for the root.
    pub fn parent(self) -> Option<NodeRef<'a>> {
        self.parent_id().map(|parent| self.table.node(parent))
    }

    /// Its children in order. A sub-tree has one: the root of the tree that it calls. A choice has its candidates.
    pub fn children(self) -> impl Iterator<Item = NodeRef<'a>> + Clone {
        let table = self.table;
        table.children(self.id).map(|child| table.node(child))
    }

    /// Itself, then its parent, and so on up to the root.
    pub fn ancestors(self) -> impl Iterator<Item = NodeRef<'a>> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    /// Whether `other` is this node or lies below it.
    pub fn contains(self, other: NodeRef<'_>) -> bool {
        (self.id..self.end()).contains(&other.id) && self.table.is_same_tree(other.table)
    }

    /// The file that it is written in.
    pub fn file(self) -> &'a str {
        &self.home().name
    }

    /// The whole text of that file. A stored tree has none.
    pub(crate) fn file_text(self) -> Option<&'a str> {
        self.home().source.as_ref().map(|source| &*source.text)
    }

    /// Its line in that file, from 1. It is 0 for a node of a baseline, which keeps no lines.
    pub fn line(self) -> usize {
        match &self.description().place {
            Place::Written(at) => self.home().source.as_ref().map_or(1, |source| source.line(at.start)),
            Place::Line(line) => *line as usize,
        }
    }

    /// Itself and all below it, parents first.
    pub(crate) fn descendants(self) -> impl Iterator<Item = NodeRef<'a>> {
        self.id.up_to(self.end()).map(move |id| self.table.node(id))
    }

    pub(crate) fn next_sibling(self) -> Option<NodeRef<'a>> {
        (self.end() < self.parent()?.end()).then(|| self.table.node(self.end()))
    }

    /// An attribute that is present and not empty.
    pub(crate) fn attribute(self, name: &str) -> Option<&'a str> {
        self.attributes().find(|&(given, value)| given == name && !value.is_empty()).map(|(_, value)| value)
    }

    /// The name of the attribute whose value stands at this place in its file.
    pub(crate) fn attribute_name_at(self, value: Span) -> Option<&'a str> {
        let before = self.home().source.as_ref()?.text.get(..value.range().start)?;
        let (up_to_name, _) = before.rsplit_once('=')?;
        up_to_name.trim_end().rsplit(|letter: char| letter.is_whitespace() || "'\"".contains(letter)).next()
    }

    /// Whether `text` spells its kind, in any of the ways that a file could.
    pub(crate) fn is_of_kind(self, text: &str) -> bool {
        let kind = self.kind();
        self.tag() == text
            || (!kind.is_family() && kind.tags().contains(&text))
            || (self.ignores_case() && self.tag().eq_ignore_ascii_case(text))
    }

    /// An error that underlines the node, if its file is at hand.
    pub(crate) fn error(self, message: impl Into<String>) -> Diagnostic {
        match (&self.home().source, &self.description().place) {
            (Some(source), Place::Written(at)) => source.error(*at, message),
            _ => Diagnostic::about(self.file(), message),
        }
    }
}

impl PartialEq for NodeRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && self.table.is_same_tree(other.table)
    }
}

impl Eq for NodeRef<'_> {}

impl std::hash::Hash for NodeRef<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

/// Its tag and name, on one line: `When "fight"`.
impl fmt::Display for NodeRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = if matches!(self.kind(), Kind::SubTree | Kind::SubTreeChoice) { "SubTree " } else { "" };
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
