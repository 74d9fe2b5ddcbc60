//! The parts of a syntax tree, and the ways from one to another.

use std::ops::Range;
use std::{fmt, iter};

use super::{Entry, SyntaxId, SyntaxTree};
use crate::base::error::Span;
use crate::base::index::Id;
use crate::read::entities;

/// What a [`SyntaxNode`] is. The first five hold other nodes. The rest are tokens: each byte of the text
/// is in exactly one of those.
///
/// ```
/// use tickwood::{SyntaxKind::*, SyntaxTree};
///
/// let syntax = SyntaxTree::parse("a.xml", "<Say to='me'/>")?;
/// let kinds = [0, 1, 4, 5, 7, 8, 9].map(|offset| syntax.token_at(offset).unwrap().kind());
/// assert_eq!(kinds, [Punctuation, Name, Space, Name, Punctuation, Punctuation, Value]);
/// # Ok::<(), tickwood::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SyntaxKind {
    /// The whole file.
    File,
    /// A start tag, and then what stands up to and with its end tag, if it has one.
    Element,
    /// `<Name …>` or `<Name …/>`.
    StartTag,
    /// `</Name>`. One that closes nothing stands among the contents of an element.
    EndTag,
    /// `name="value"`, or as much of that as there is.
    Attribute,
    /// The name in a tag or an attribute.
    Name,
    /// What stands between an attribute's quotes, unless that is nothing.
    Value,
    /// `<`, `</`, `>`, `/>`, `=` or a quote.
    Punctuation,
    /// White space inside a tag.
    Space,
    /// What stands between tags, white space too.
    Text,
    /// `<!-- … -->`
    Comment,
    /// `<![CDATA[ … ]]>`
    CData,
    /// `<? … ?>`, such as the XML declaration.
    Instruction,
    /// `<!DOCTYPE … >`
    DocType,
    /// What makes no sense where it stands.
    Junk,
}

impl SyntaxKind {
    pub(super) fn is_token(self) -> bool {
        !matches!(self, Self::File | Self::Element | Self::StartTag | Self::EndTag | Self::Attribute)
    }
}

/// One part of a [`SyntaxTree`]: an element, an attribute, a comment, a quote.
///
/// ```
/// let syntax = tickwood::SyntaxTree::parse("a.xml", "<Script code='ok := 0 &lt; hp'/>")?;
/// let script = syntax.root().elements().next().unwrap();
/// let code = script.attribute("code").unwrap();
/// assert_eq!(code.value().unwrap(), "ok := 0 < hp");
/// assert_eq!(code.keys(), [("ok".to_owned(), 14..16), ("hp".to_owned(), 27..29)]);
/// # Ok::<(), tickwood::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct SyntaxNode<'a> {
    tree: &'a SyntaxTree,
    id: SyntaxId,
}

impl<'a> SyntaxNode<'a> {
    pub(super) fn new(tree: &'a SyntaxTree, id: SyntaxId) -> Self {
        SyntaxNode { tree, id }
    }

    fn entry(self) -> &'a Entry {
        &self.tree.entries[self.id]
    }

    /// What it is.
    pub fn kind(self) -> SyntaxKind {
        self.entry().kind
    }

    pub(crate) fn span(self) -> Span {
        self.entry().span
    }

    /// Its bytes in [`SyntaxTree::text`].
    pub fn range(self) -> Range<usize> {
        self.span().range()
    }

    /// All of it, as it is written.
    pub fn text(self) -> &'a str {
        &self.tree.text()[self.range()]
    }

    /// The node that holds it. `None` for the whole file.
    pub fn parent(self) -> Option<SyntaxNode<'a>> {
        (self.kind() != SyntaxKind::File).then(|| SyntaxNode::new(self.tree, self.entry().parent))
    }

    /// What it holds, in order. Together they have all of its text.
    pub fn children(self) -> impl Iterator<Item = SyntaxNode<'a>> {
        let within = move |id| (id < self.entry().end).then(|| SyntaxNode::new(self.tree, id));
        iter::successors(within(self.id.plus(1)), move |child| within(child.entry().end))
    }

    pub(crate) fn child(self, kind: SyntaxKind) -> Option<SyntaxNode<'a>> {
        self.children().find(|child| child.kind() == kind)
    }

    /// The elements directly inside it.
    pub fn elements(self) -> impl Iterator<Item = SyntaxNode<'a>> {
        self.children().filter(|child| child.kind() == SyntaxKind::Element)
    }

    /// An element's start tag. Any other node stands for itself.
    pub(crate) fn tag(self) -> SyntaxNode<'a> {
        self.children().next().filter(|_| self.kind() == SyntaxKind::Element).unwrap_or(self)
    }

    /// The name of an element, a tag or an attribute, if it has been typed.
    pub fn name(self) -> Option<&'a str> {
        self.tag().child(SyntaxKind::Name).map(SyntaxNode::text)
    }

    /// The attributes of an element or a start tag, in order.
    pub fn attributes(self) -> impl Iterator<Item = SyntaxNode<'a>> {
        self.tag().children().filter(|child| child.kind() == SyntaxKind::Attribute)
    }

    /// The first attribute with this name.
    pub fn attribute(self, name: &str) -> Option<SyntaxNode<'a>> {
        self.attributes().find(|attribute| attribute.name() == Some(name))
    }

    /// An attribute's value as a tree reads it: trimmed, and with entities decoded. `None` for other nodes.
    pub fn value(self) -> Option<String> {
        (self.kind() == SyntaxKind::Attribute).then(|| entities::decode(self.raw_value().trim()))
    }

    pub(crate) fn raw_value(self) -> &'a str {
        self.child(SyntaxKind::Value).map_or("", SyntaxNode::text)
    }
}

impl fmt::Debug for SyntaxNode<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} at {:?}", self.kind(), self.range())
    }
}
