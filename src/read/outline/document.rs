use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use super::Palette;
use crate::base::declaration::KeyDeclaration;
use crate::base::error::{Diagnostic, Source, Span, closest, list, quote};
use crate::base::kind::{CHILD_ATTRIBUTES, GUARD_ATTRIBUTES, Kind, Spelling};
use crate::base::value::{Access, ValueError};
use crate::read::entities;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Version3,
    Version4,
    /// The Mario paper's `<Behavior>`.
    Behavior,
}

/// One file, read. Its nodes lie in one array, parents first, and hold no text of their own.
///
/// A [`Span`] that is called text below is looked up with [`Document::text`].
pub(crate) struct Document {
    pub source: Arc<Source>,
    /// `None` for text that came from a string, which may read no files.
    pub path: Option<PathBuf>,
    pub dialect: Dialect,
    /// Text that is not in the source letter for letter. Its offsets follow the source's.
    pub rewritten: String,
    pub items: Vec<Item>,
    pub attributes: Vec<Attribute>,
    pub definitions: Vec<Definition>,
    pub includes: Vec<Include>,
    pub main: Option<Attribute>,
    pub palette: Palette,
    pub warnings: Vec<Diagnostic>,
}

/// One node of a file.
pub(crate) struct Item {
    /// `Leaf` for any tag that is not built in, whether or not it has children.
    pub kind: Kind,
    /// A built-in that the file's version of BehaviorTree.CPP lacks gives way to the game's own name.
    pub yields_to_game: bool,
    /// Text: the element's name or `ID`. For a sub-tree, the tree that it calls.
    pub tag: Span,
    /// Text: the `name` attribute.
    pub name: Span,
    /// What a message about the node underlines.
    pub at: Span,
    pub attributes: Range<u32>,
    pub children: u32,
    /// One past its last descendant.
    pub end: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Attribute {
    /// Text.
    pub name: Span,
    /// Text, trimmed and with entities decoded.
    pub value: Span,
    pub name_at: Span,
    pub value_at: Span,
}

/// A `<BehaviorTree>`.
pub(crate) struct Definition {
    /// Text. Empty when it has none.
    pub id: Span,
    pub at: Span,
    pub body: Body,
    /// Its own `<Keys>`, without those that it inherits.
    pub keys: Vec<KeyDeclaration>,
}

pub(crate) enum Body {
    Nodes {
        root: u32,
    },
    /// It has the nodes of the tree that this attribute names.
    Extends(Attribute),
}

impl Definition {
    /// The indexes of its own nodes. One that extends another has none.
    pub fn items(&self, document: &Document) -> Range<u32> {
        match self.body {
            Body::Nodes { root } => root..document.items[root as usize].end,
            Body::Extends(_) => 0..0,
        }
    }
}

pub(crate) struct Include {
    pub path: Attribute,
    pub package: Option<Attribute>,
}

impl Document {
    #[inline]
    pub fn text(&self, span: Span) -> &str {
        text_in(&self.source.text, &self.rewritten, span)
    }

    #[inline]
    pub fn attributes(&self, item: &Item) -> &[Attribute] {
        &self.attributes[item.attributes.start as usize..item.attributes.end as usize]
    }

    /// An attribute that is present and not empty.
    pub fn attribute(&self, item: &Item, name: &str) -> Option<&Attribute> {
        self.attributes(item)
            .iter()
            .find(|attribute| !attribute.value.is_empty() && self.text(attribute.name) == name)
    }

    /// The key that an attribute without braces names, on a port that takes no literal.
    /// BehaviorTree.CPP reads `=` as the port's namesake, and its version 3 writes to any bare name.
    pub fn bare_key(&self, attribute: &Attribute, access: Access) -> Option<&str> {
        let text = self.text(attribute.value);
        let is_name = !text.is_empty() && !text.contains(['{', '}', '"', '\'', ',']);
        match text {
            "=" => Some(self.text(attribute.name)),
            _ => (is_name && access != Access::Read && self.dialect == Dialect::Version3).then_some(text),
        }
    }

    /// The `among` of a `SubTree` that chooses its tree while it runs. Beside a plain `ID` it is a port.
    #[inline]
    pub fn among(&self, item: &Item) -> Option<&Attribute> {
        let is_choice = item.kind == Kind::SubTree && key_reference("ID", self.text(item.tag)).is_some();
        is_choice.then(|| self.attribute(item, "among")).flatten()
    }

    /// The indexes of an item's children.
    pub fn children(&self, item: u32) -> impl Iterator<Item = u32> + '_ {
        child_indexes(item, |index| self.items[index as usize].end)
    }

    /// The nodes of one tree.
    pub fn items_of(&self, definition: &Definition) -> &[Item] {
        let Range { start, end } = definition.items(self);
        &self.items[start as usize..end as usize]
    }

    /// Whether a node has a built-in's name, but attributes or a form that have nothing to do with it.
    pub fn is_unlike_builtin(&self, item: &Item) -> bool {
        let known = item.kind.first_attributes();
        if let Some((_, Spelling::Added)) = Kind::from_tag(self.text(item.tag)) {
            // It could not load as the built-in, and it did load before there was one.
            let (fewest, most) = item.kind.arity();
            return !(fewest..=most).contains(&item.children)
                || known.iter().all(|name| self.attribute(item, name).is_none());
        }
        let is_foreign = |given: &Attribute| {
            let name = self.text(given.name);
            // Groot 1 turns the marks of our palette into ports.
            let is_editors = name.starts_with('_') || name.contains(':') || name.starts_with("tickwood_");
            !is_editors && closest(name, known.iter().copied()).is_none()
        };
        let has_other_ports = self.attributes(item).iter().any(is_foreign)
            && known.iter().all(|name| self.attribute(item, name).is_none());
        let is_named_by_id = self.source.text[..item.at.start as usize].ends_with(['"', '\'']);
        has_other_ports || (is_named_by_id && item.children == 0 && item.kind.arity().0 > 0)
    }

    pub fn error(&self, at: Span, message: impl Into<String>) -> Diagnostic {
        self.source.error(at, message)
    }

    /// `file:line`
    pub fn place(&self, at: Span) -> String {
        format!("{}:{}", self.source.name, self.source.line(at.start))
    }

    pub fn bad_value(&self, attribute: &Attribute, error: ValueError) -> Diagnostic {
        error
            .elsewhere
            .unwrap_or_else(|| self.error(attribute.value_at, error.message).maybe_help(error.help))
    }

    pub fn missing_attribute(&self, item: &Item, name: &str) -> Diagnostic {
        self.error(item.at, format!("{} needs the attribute {}", quote(self.text(item.tag)), quote(name)))
            .with_help(format!("add `{name}=\"…\"`"))
    }

    /// The complaint about an attribute that a node does not have.
    pub fn unknown_attribute(&self, item: &Item, attribute: &Attribute, known: &[&str]) -> Diagnostic {
        let name = self.text(attribute.name);
        let engines = GUARD_ATTRIBUTES.into_iter().chain(CHILD_ATTRIBUTES).filter(|own| own[1..] == *name);
        let message = format!("{} has no attribute {}", quote(self.text(item.tag)), quote(name));
        let error = self.error(attribute.name_at, message);
        if let Some(meant) = closest(name, known.iter().copied().chain(engines)) {
            let is_free = self.find_attribute(item, meant).is_none();
            return error.suggest(meant, is_free.then(|| self.replace(attribute.name_at, meant)));
        }
        error.with_help(match known {
            [] => "it takes none".to_owned(),
            _ => format!("it takes {}", list(known.iter().copied())),
        })
    }

    /// Where some bytes of an attribute's decoded value stand in the file.
    pub fn place_within(&self, attribute: &Attribute, range: Range<usize>) -> Span {
        self.places_within(attribute, [range])[0]
    }

    /// As [`Document::place_within`], for ranges in rising order.
    pub fn places_within(
        &self,
        attribute: &Attribute,
        ranges: impl IntoIterator<Item = Range<usize>>,
    ) -> Vec<Span> {
        let mut raw_offset = entities::raw_offsets(&self.source.text[attribute.value_at.range()]);
        let mut offset = |decoded| attribute.value_at.start + raw_offset(decoded) as u32;
        ranges.into_iter().map(|range| Span { start: offset(range.start), end: offset(range.end) }).collect()
    }
}

/// The children of a node in an array that lists parents first. `end` is one past a node's last descendant.
#[inline]
fn child_indexes(node: u32, end: impl Fn(u32) -> u32 + Clone) -> impl Iterator<Item = u32> + Clone {
    let limit = end(node);
    let within = move |child: u32| (child < limit).then_some(child);
    std::iter::successors(within(node + 1), move |&child| within(end(child)))
}

#[inline]
pub(crate) fn text_in<'a>(source: &'a str, rewritten: &'a str, span: Span) -> &'a str {
    match (span.end as usize) <= source.len() {
        true => &source[span.range()],
        false => &rewritten[span.start as usize - source.len()..span.end as usize - source.len()],
    }
}

/// The key that `value` names, if it is written `{key}`. `{=}` names the attribute's namesake.
#[inline]
pub(crate) fn key_reference<'a>(attribute: &'a str, value: &'a str) -> Option<&'a str> {
    let key = value.strip_prefix('{').or_else(|| value.strip_prefix("${"))?.strip_suffix('}')?.trim();
    // `{}` and `{"json": 1}` are text.
    let is_name = !key.is_empty() && !key.contains(['{', '}', '"', '\'', ',']);
    is_name.then_some(if key == "=" { attribute } else { key })
}

/// The IDs and patterns in the value of an `among`.
pub(crate) fn among_entries(among: &str) -> impl Iterator<Item = &str> {
    among.split(';').map(str::trim).filter(|entry| !entry.is_empty())
}
