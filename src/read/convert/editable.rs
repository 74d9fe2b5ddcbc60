//! XML that can be edited, and then printed with an even layout.

use std::fmt::{self, Write};

use crate::base::error::{Diagnostic, Span};
use crate::base::kind::Kind;
use crate::base::limits;
use crate::read::entities;
use crate::read::outline::Document;
use crate::read::syntax::{SyntaxKind, SyntaxNode};
use crate::read::xml::escape;

/// Deeper elements are indented no further, so that a small file cannot grow to gigabytes of spaces.
const INDENTED_LEVELS: usize = 40;

pub(super) struct File<'a> {
    pub before: Vec<Piece<'a>>,
    pub root: Element<'a>,
    pub after: Vec<Piece<'a>>,
}

pub(super) enum Piece<'a> {
    Element(Box<Element<'a>>),
    /// With its marks. One that `trails` stays on the line of what precedes it.
    Comment {
        text: String,
        trails: bool,
    },
    /// An instruction or a DOCTYPE, with its marks.
    Declaration(String),
    /// As it is written. Where an element has any, its contents are not laid out.
    Text(String),
    BlankLine,
}

pub(super) struct Element<'a> {
    pub name: String,
    pub attributes: Vec<Attribute>,
    pub contents: Vec<Piece<'a>>,
    pub part: Part,
    /// Where it was read.
    pub document: &'a Document,
    pub at: Span,
}

/// What an element is to the loader.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    /// `<root>`
    Root,
    Tree,
    /// The game's own nodes are all `Leaf`.
    Node(Kind),
    Other,
}

#[derive(Clone, PartialEq)]
pub(super) struct Attribute {
    pub name: String,
    /// As it is written between double quotes.
    pub written: String,
}

impl Attribute {
    pub fn new(name: &str, value: &str) -> Attribute {
        Attribute { name: name.to_owned(), written: escape(value) }
    }

    pub fn copy(attribute: SyntaxNode<'_>) -> Attribute {
        let written = well_formed(attribute.raw_value()).replace('"', "&quot;");
        Attribute { name: attribute.name().unwrap_or_default().to_owned(), written }
    }

    /// As a tree reads it.
    pub fn value(&self) -> String {
        entities::decode(self.written.trim())
    }
}

/// Text as its author spelled it, but with a bare `&` or `<` escaped, which strict readers refuse.
pub(super) fn well_formed(raw: &str) -> String {
    let respell = |(_, spelling)| match spelling {
        "&" => "&amp;",
        "<" => "&lt;",
        "\r\n" => "\n",
        other => other,
    };
    entities::characters(raw).map(respell).collect()
}

/// The same text, however its lines ended.
pub(super) fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

impl<'a> Element<'a> {
    pub fn new(name: &str, part: Part, document: &'a Document, at: Span) -> Element<'a> {
        Element { name: name.to_owned(), attributes: Vec::new(), contents: Vec::new(), part, document, at }
    }

    /// An attribute's value, unless it is absent or empty.
    pub fn get(&self, name: &str) -> Option<String> {
        let attribute = self.attributes.iter().find(|attribute| attribute.name == name)?;
        Some(attribute.value()).filter(|value| !value.is_empty())
    }

    /// An attribute that is there already keeps its place.
    pub fn set(&mut self, name: &str, value: &str) {
        match self.attributes.iter_mut().find(|attribute| attribute.name == name) {
            Some(attribute) if attribute.value() == value => {}
            Some(attribute) => *attribute = Attribute::new(name, value),
            None => self.attributes.push(Attribute::new(name, value)),
        }
    }

    pub fn remove(&mut self, name: &str) {
        self.attributes.retain(|attribute| attribute.name != name);
    }

    /// Takes attributes out. Returns the comment that keeps them, if there were any.
    pub fn set_aside(&mut self, is_unwanted: impl Fn(&Attribute) -> bool) -> Option<Piece<'a>> {
        let taken = self.attributes.extract_if(.., |attribute| is_unwanted(attribute));
        let taken: Vec<String> = taken.map(|attribute| attribute.to_string()).collect();
        (!taken.is_empty()).then(|| Piece::comment(&taken.join(" ")))
    }

    /// Takes over another element's attributes and contents. An attribute that clashes is set aside.
    pub fn absorb(&mut self, mut other: Element<'a>) {
        other.attributes.retain(|attribute| !self.attributes.contains(attribute));
        let is_full = self.attributes.len() + other.attributes.len() > limits::ATTRIBUTES;
        let clashes =
            |theirs: &Attribute| is_full || self.attributes.iter().any(|ours| ours.name == theirs.name);
        // A prefix must keep its meaning, so the contents declare it for themselves, within reason.
        let mut room = limits::FILE_BYTES / limits::ATTRIBUTES;
        for namespace in
            other.attributes.iter().filter(|given| given.name.starts_with("xmlns") && clashes(given))
        {
            for piece in &mut other.contents {
                let Some(left) = room.checked_sub(namespace.name.len() + namespace.written.len()) else {
                    break;
                };
                room = left;
                if let Piece::Element(element) = piece
                    && element.attributes.iter().all(|own| own.name != namespace.name)
                {
                    element.attributes.push(namespace.clone());
                }
            }
        }
        let clashing = other.set_aside(clashes);
        self.contents.extend(clashing);
        self.attributes.append(&mut other.attributes);
        self.contents.append(&mut other.contents);
    }

    pub fn elements(&self) -> impl Iterator<Item = &Element<'a>> {
        self.contents.iter().filter_map(Piece::as_element)
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Element<'a>> {
        self.elements().filter(|element| matches!(element.part, Part::Node(_)))
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.document.error(self.at, message)
    }

    /// Without a `depth`, nothing is laid out.
    fn print(&self, depth: Option<usize>, out: &mut impl Write) -> fmt::Result {
        write!(out, "<{}", self.name)?;
        self.attributes.iter().try_for_each(|attribute| write!(out, " {attribute}"))?;
        if self.contents.is_empty() {
            return out.write_str("/>");
        }
        out.write_char('>')?;
        let has_text = self.contents.iter().any(|piece| matches!(piece, Piece::Text(_)));
        if let Some(depth) = depth.filter(|_| !has_text) {
            print_lines(&self.contents, depth + 1, out)?;
            start_line(depth, out)?;
        } else {
            self.contents.iter().try_for_each(|piece| piece.print(None, out))?;
        }
        write!(out, "</{}>", self.name)
    }
}

impl<'a> Piece<'a> {
    /// A comment, an instruction or a DOCTYPE, as it stands.
    pub fn copy(token: SyntaxNode<'_>, trails: bool) -> Piece<'a> {
        let text = with_line_feeds(token.text());
        if token.kind() == SyntaxKind::Comment {
            Piece::Comment { text, trails }
        } else {
            Piece::Declaration(text)
        }
    }

    pub fn comment(text: &str) -> Piece<'a> {
        // A comment may not hold `--`. The second round is for `---`.
        let text = with_line_feeds(text.trim()).replace("--", "- -").replace("--", "- -");
        Piece::Comment { text: format!("<!-- {text} -->"), trails: false }
    }

    /// The same, where no reader will see it.
    pub fn into_comment(self) -> Piece<'a> {
        match self {
            Piece::Comment { .. } | Piece::BlankLine => self,
            Piece::Element(_) | Piece::Declaration(_) | Piece::Text(_) => Piece::comment(&self.to_string()),
        }
    }

    pub fn as_element(&self) -> Option<&Element<'a>> {
        if let Piece::Element(element) = self { Some(element) } else { None }
    }

    fn print(&self, depth: Option<usize>, out: &mut impl Write) -> fmt::Result {
        match self {
            Piece::Element(element) => element.print(depth, out),
            Piece::Comment { text, .. } | Piece::Declaration(text) | Piece::Text(text) => out.write_str(text),
            Piece::BlankLine => Ok(()),
        }
    }
}

impl<'a> From<Element<'a>> for Piece<'a> {
    fn from(element: Element<'a>) -> Self {
        Piece::Element(Box::new(element))
    }
}

fn start_line(depth: usize, out: &mut impl Write) -> fmt::Result {
    write!(out, "\n{:1$}", "", 2 * depth.min(INDENTED_LEVELS))
}

/// Blank lines count only between two other pieces, and several count as one.
fn print_lines(pieces: &[Piece<'_>], depth: usize, out: &mut impl Write) -> fmt::Result {
    let (mut has_printed, mut is_after_blank) = (false, false);
    for piece in pieces {
        match piece {
            Piece::BlankLine => {
                is_after_blank = has_printed;
                continue;
            }
            Piece::Comment { trails: true, .. } => out.write_char(' ')?,
            _ => {
                out.write_str(if is_after_blank { "\n" } else { "" })?;
                start_line(depth, out)?;
            }
        }
        piece.print(Some(depth), out)?;
        (has_printed, is_after_blank) = (true, false);
    }
    Ok(())
}

impl fmt::Display for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}=\"{}\"", self.name, self.written)
    }
}

impl fmt::Display for Piece<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.print(None, f)
    }
}

impl fmt::Display for File<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        print_lines(&self.before, 0, f)?;
        start_line(0, f)?;
        self.root.print(Some(0), f)?;
        print_lines(&self.after, 0, f)?;
        f.write_char('\n')
    }
}
