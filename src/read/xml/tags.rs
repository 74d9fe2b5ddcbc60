//! Tags and attributes with their places, and readable messages for broken XML.

use quick_xml::errors::{IllFormedError, SyntaxError};
use quick_xml::events::attributes::AttrError;
use quick_xml::events::{BytesStart, Event};

use super::Parsed;
use super::elements::starts_name;
use crate::base::error::{Diagnostic, Source, Span, quote};
use crate::base::limits;
use crate::read::entities;
use crate::read::outline::{Attribute, text_in};

/// Elements of any sort, nodes or not, may nest this deep: a `<Behavior>` needs two for each level.
const ELEMENT_DEPTH: usize = 2 * limits::DEPTH + 8;

/// A start tag. Its attributes are the last of [`Tags::attributes`] until the next tag is read.
pub(super) struct Open<'a> {
    pub name: &'a str,
    pub at: Span,
    pub first_attribute: usize,
    is_empty: bool,
    depth: usize,
}

pub(super) struct Tags<'a> {
    pub source: &'a Source,
    reader: quick_xml::Reader<&'a [u8]>,
    pub rewritten: String,
    pub attributes: Vec<Attribute>,
    /// The first text inside the element that was last asked for children with [`Tags::next_node`].
    pub stray_text: Option<Span>,
}

impl<'a> Tags<'a> {
    pub fn new(source: &'a Source) -> Self {
        let mut reader = quick_xml::Reader::from_str(&source.text);
        let config = reader.config_mut();
        config.check_end_names = false;
        config.allow_unmatched_ends = true;
        config.allow_dangling_amp = true;
        config.trim_text_start = true;
        let attributes = Vec::with_capacity(source.text.len() / 32);
        Tags { source, reader, rewritten: String::new(), attributes, stray_text: None }
    }

    #[inline]
    pub fn text(&self, span: Span) -> &str {
        text_in(&self.source.text, &self.rewritten, span)
    }

    /// Makes a span for text that the source does not hold.
    pub fn store(&mut self, text: &str) -> Span {
        let span = Span::new(self.source.text.len() + self.rewritten.len(), text.len());
        self.rewritten.push_str(text);
        if text.is_empty() { Span::default() } else { span }
    }

    pub fn error(&self, at: Span, message: impl Into<String>) -> Diagnostic {
        self.source.error(at, message)
    }

    /// The reader borrows from the source, so a slice's address gives its offset.
    #[inline]
    fn span_of(&self, slice: &str) -> Span {
        Span::new(slice.as_ptr() as usize - self.source.text.as_ptr() as usize, slice.len())
    }

    /// Removes one of the newest tag's attributes, and returns it unless it is empty.
    #[inline]
    pub fn take(&mut self, open: &Open<'_>, is_wanted: impl Fn(&str) -> bool) -> Option<Attribute> {
        let index = self.attributes[open.first_attribute..]
            .iter()
            .position(|given| is_wanted(self.text(given.name)))?;
        Some(self.attributes.remove(open.first_attribute + index)).filter(|taken| !taken.value.is_empty())
    }

    /// Adds an attribute that the file implies.
    pub fn imply(&mut self, name: &str, value: &str, at: Span) {
        let attribute =
            Attribute { name: self.store(name), value: self.store(value), name_at: at, value_at: at };
        self.attributes.push(attribute);
    }

    /// The text that follows the newest tag, if that opened an element.
    pub fn leading_text(&self, open: &Open<'_>) -> Option<String> {
        let rest =
            self.source.text.get(self.reader.buffer_position() as usize..).filter(|_| !open.is_empty)?;
        let text = rest.split('<').next()?.trim();
        (!text.is_empty()).then(|| entities::decode(text))
    }

    /// Passes over an element and all that it holds.
    pub fn skip(&mut self, open: &Open<'_>) -> Parsed {
        self.attributes.truncate(open.first_attribute);
        while let Some(child) = self.next_child(Some(open))? {
            self.skip(&child)?;
        }
        Ok(())
    }

    /// The next element inside `parent`, or at the top of the file. `None` once the parent is closed.
    pub fn next_child(&mut self, parent: Option<&Open<'_>>) -> Parsed<Option<Open<'a>>> {
        self.next(parent, false)
    }

    /// As [`Tags::next_child`], inside an element where loose text is probably a broken tag.
    #[inline]
    pub fn next_node(&mut self, parent: &Open<'_>) -> Parsed<Option<Open<'a>>> {
        if parent.is_empty { Ok(None) } else { self.next(Some(parent), true) }
    }

    fn next(&mut self, parent: Option<&Open<'_>>, expects_no_text: bool) -> Parsed<Option<Open<'a>>> {
        if parent.is_some_and(|parent| parent.is_empty) {
            return Ok(None);
        }
        let depth = parent.map_or(1, |parent| parent.depth + 1);
        loop {
            match self.reader.read_event() {
                Ok(Event::Start(tag)) => return self.open(&tag, false, depth).map(Some),
                Ok(Event::Empty(tag)) => return self.open(&tag, true, depth).map(Some),
                Ok(Event::End(tag)) if parent.is_some_and(|parent| parent.name == tag.name().0) => {
                    return Ok(None);
                }
                Ok(Event::End(tag)) => return Err(self.misplaced_end(tag.name().0, parent)),
                Ok(Event::Eof) => return parent.map_or(Ok(None), |parent| Err(self.never_closed(parent))),
                Ok(Event::DocType(text)) if text.contains("<!ENTITY") => {
                    let error =
                        self.error(self.span_of(&text), "entities declared in a DOCTYPE are not expanded");
                    return Err(error.with_help("write the text itself, or use a sub-tree"));
                }
                Ok(Event::Text(text))
                    if expects_no_text && self.stray_text.is_none() && !text.trim().is_empty() =>
                {
                    self.stray_text = Some(self.span_of(text.trim()));
                }
                Ok(_) => {}
                Err(error) => return Err(self.broken(&error)),
            }
        }
    }

    #[inline]
    fn open(&mut self, tag: &BytesStart<'_>, is_empty: bool, depth: usize) -> Parsed<Open<'a>> {
        let at = self.span_of(tag.name().0);
        let name = &self.source.text[at.range()];
        if !name.starts_with(starts_name) || name.bytes().any(|b| b == b'<' || b == b'=') {
            return Err(self
                .error(at, "expected an element's name")
                .with_help("a tag is written `<Name attribute=\"value\"/>`"));
        }
        if depth > ELEMENT_DEPTH {
            return Err(self.error(at, format!("the tree is more than {} levels deep", limits::DEPTH)));
        }
        let first_attribute = self.attributes.len();
        if !tag.attributes_raw().is_empty() {
            for attribute in tag.attributes().with_checks(false) {
                let attribute = attribute.map_err(|error| self.bad_attribute(at, &error))?;
                self.add_attribute(first_attribute, attribute.key.0, &attribute.value)?;
            }
        }
        Ok(Open { name, at, first_attribute, is_empty, depth })
    }

    #[inline]
    fn add_attribute(&mut self, first: usize, name: &str, value: &str) -> Parsed {
        let value = value.trim();
        let (name_at, value_at) = (self.span_of(name), self.span_of(value));
        let earlier = &self.attributes[first..];
        if earlier.len() >= limits::ATTRIBUTES {
            return Err(
                self.error(name_at, format!("this element has more than {} attributes", limits::ATTRIBUTES))
            );
        }
        if earlier.iter().any(|other| other.name.len() == name.len() && self.text(other.name) == name) {
            return Err(self.error(name_at, format!("{} is given twice", quote(name))));
        }
        let decoded = match value.bytes().any(|byte| byte == b'&' || byte == b'\r') {
            true => self.store(&entities::decode(value)),
            false => value_at,
        };
        self.attributes.push(Attribute { name: name_at, value: decoded, name_at, value_at });
        Ok(())
    }

    #[cold]
    fn bad_attribute(&self, tag: Span, error: &AttrError) -> Diagnostic {
        let (offset, message) = match *error {
            AttrError::ExpectedEq(at) => (at, "expected `=` after an attribute's name"),
            AttrError::ExpectedValue(at) => (at, "expected a value after `=`"),
            AttrError::UnquotedValue(at) => (at, "an attribute's value must be in plain quotes"),
            AttrError::ExpectedQuote(at, _) => (at, "an attribute's value has no closing quote"),
            AttrError::ExpectedName(at) | AttrError::Duplicated(at, _) => {
                (at, "expected an attribute's name")
            }
        };
        self.error(Span::new(tag.start as usize + offset, 1), message)
            .with_help("a tag is written `<Name attribute=\"value\"/>`; look for a missing quote or `>` before this place")
    }

    #[cold]
    fn never_closed(&self, open: &Open<'_>) -> Diagnostic {
        self.error(open.at, format!("{} is never closed", quote(open.name)))
            .with_help(format!("add {}, or end this tag with `/>`", quote(&format!("</{}>", open.name))))
    }

    #[cold]
    fn misplaced_end(&self, name: &str, parent: Option<&Open<'_>>) -> Diagnostic {
        let (at, found) = (self.span_of(name), quote(&format!("</{name}>")));
        let Some(parent) = parent else {
            return self.error(at, format!("{found} closes nothing"));
        };
        let (open, line) = (quote(parent.name), self.source.line(parent.at.start));
        self.error(at, format!("{found} does not match {open}, which was opened on line {line}"))
            .with_help(format!("close {open} first, or end its tag with `/>`"))
    }

    #[cold]
    fn broken(&self, error: &quick_xml::Error) -> Diagnostic {
        use quick_xml::Error::{IllFormed, Syntax};
        let message = match error {
            Syntax(SyntaxError::UnclosedComment) => "this comment has no closing `-->`".to_owned(),
            Syntax(SyntaxError::UnclosedTag) => "this tag has no closing `>`".to_owned(),
            Syntax(
                SyntaxError::UnclosedSingleQuotedAttributeValue
                | SyntaxError::UnclosedDoubleQuotedAttributeValue,
            ) => "a quote in this tag, or in one before it, is never closed".to_owned(),
            Syntax(SyntaxError::InvalidBangMarkup) => "a comment is written `<!-- … -->`".to_owned(),
            IllFormed(IllFormedError::UnclosedReference) => "write `&` as `&amp;` here".to_owned(),
            other => format!("this is not well-formed XML: {other}"),
        };
        self.error(Span::new(self.reader.error_position() as usize, 1), message)
    }
}
