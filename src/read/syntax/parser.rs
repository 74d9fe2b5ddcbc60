//! Builds a syntax tree from any text, in one pass and without recursion.

use std::collections::HashMap;

use super::SyntaxKind::{self, *};
use super::{Entry, SyntaxId, scan};
use crate::base::error::{Diagnostic, Report, Source, Span, quote};
use crate::base::index::{Id, Table};

/// What runs from one mark to another, whatever stands between them.
const SECTIONS: [(SyntaxKind, &str, &str); 3] =
    [(Comment, "<!--", "-->"), (CData, "<![CDATA[", "]]>"), (Instruction, "<?", "?>")];

const DOCTYPE: &str = "<!DOCTYPE";

pub(super) fn parse(source: &Source) -> (Table<SyntaxId, Entry>, Vec<Diagnostic>) {
    let mut parser = Parser {
        source,
        offset: 0,
        entries: Table::default(),
        current: SyntaxId::new(0),
        open: Vec::new(),
        open_counts: HashMap::new(),
        endless: Vec::new(),
        report: Report::default(),
    };
    parser.start(File);
    while !parser.rest().is_empty() {
        parser.content();
    }
    while !parser.open.is_empty() {
        parser.abandon_element();
    }
    parser.finish();
    (parser.entries, parser.report.into_all())
}

struct Parser<'a> {
    source: &'a Source,
    offset: usize,
    entries: Table<SyntaxId, Entry>,
    /// The innermost node that is not finished.
    current: SyntaxId,
    /// The names of the elements that wait for their end tags, outermost first.
    open: Vec<Span>,
    /// How often each name is among those, so that a stray end tag needs no search.
    open_counts: HashMap<&'a str, usize>,
    /// The kinds of section for which the rest of the file was searched in vain.
    endless: Vec<SyntaxKind>,
    report: Report,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.source.text[self.offset..]
    }

    fn text(&self, span: Span) -> &'a str {
        &self.source.text[span.range()]
    }

    fn start(&mut self, kind: SyntaxKind) {
        let parent = self.current;
        self.current =
            self.entries.push(Entry { kind, span: Span::new(self.offset, 0), parent, end: parent });
    }

    fn finish(&mut self) {
        let end = self.entries.end();
        let entry = &mut self.entries[self.current];
        entry.span.end = self.offset as u32;
        entry.end = end;
        self.current = entry.parent;
    }

    /// Takes so many bytes as one token. None make no token.
    fn token(&mut self, kind: SyntaxKind, length: usize) -> Span {
        let span = Span::new(self.offset, length);
        if length > 0 {
            self.start(kind);
            self.offset += length;
            self.finish();
        }
        span
    }

    fn scan(&mut self, kind: SyntaxKind, length: fn(&str) -> usize) -> Span {
        self.token(kind, length(self.rest()))
    }

    fn accept(&mut self, punctuation: &str) -> bool {
        let is_next = self.rest().starts_with(punctuation);
        if is_next {
            self.token(Punctuation, punctuation.len());
        }
        is_next
    }

    fn complain(&mut self, at: Span, message: &str) {
        if !self.report.is_full() {
            self.report.push(self.source.error(at, message));
        }
    }

    fn content(&mut self) {
        let rest = self.rest();
        if !rest.starts_with('<') {
            self.scan(Text, scan::text);
        } else if rest.starts_with("</") {
            self.end_tag();
        } else if !rest.starts_with("<!") && !rest.starts_with("<?") {
            self.start_tag();
        } else if let Some(&(kind, open, close)) = SECTIONS.iter().find(|section| rest.starts_with(section.1))
        {
            let length = || Some(open.len() + rest[open.len()..].find(close)? + close.len());
            self.section(kind, close, length);
        } else if rest.get(..DOCTYPE.len()).is_some_and(|start| start.eq_ignore_ascii_case(DOCTYPE)) {
            self.section(DocType, ">", || scan::doctype(rest));
        } else {
            let at = self.token(Junk, 1 + scan::text(&rest[1..]));
            self.complain(at, "a comment is written `<!-- … -->`");
        }
    }

    /// One that never ends takes only its line, so that what follows keeps its structure.
    fn section(&mut self, kind: SyntaxKind, close: &str, length: impl FnOnce() -> Option<usize>) {
        let is_endless = self.endless.contains(&kind);
        if !is_endless && let Some(length) = length() {
            self.token(kind, length);
            return;
        }
        if !is_endless {
            self.endless.push(kind);
        }
        let at = self.scan(kind, scan::line);
        self.complain(at, &format!("this has no closing `{close}`"));
    }

    fn start_tag(&mut self) {
        self.start(Element);
        self.start(StartTag);
        let bracket = self.token(Punctuation, 1);
        let name = self.scan(Name, scan::name);
        if name.is_empty() {
            self.complain(bracket, "expected an element's name");
        }
        let has_contents = self.rest_of_start_tag(name);
        self.finish();
        if has_contents && !name.is_empty() {
            self.open.push(name);
            *self.open_counts.entry(self.text(name)).or_default() += 1;
        } else {
            self.finish();
        }
    }

    /// Returns whether the tag opens contents. One that is cut short does not: it is still being typed.
    fn rest_of_start_tag(&mut self, name: Span) -> bool {
        loop {
            self.scan(Space, scan::space);
            if self.accept(">") {
                return true;
            } else if self.accept("/>") {
                return false;
            } else if self.rest().is_empty() || self.rest().starts_with('<') {
                if !name.is_empty() {
                    self.complain(name, "this tag has no closing `>`");
                }
                return false;
            } else if scan::name(self.rest()) > 0 {
                self.attribute();
            } else {
                let at = self.token(Junk, 1);
                self.complain(at, "expected an attribute's name");
            }
        }
    }

    fn attribute(&mut self) {
        self.start(Attribute);
        let name = self.scan(Name, scan::name);
        if self.skip_space_before(&['=']) {
            self.token(Punctuation, 1);
            self.value(name);
        } else {
            self.complain(name, "expected `=` after an attribute's name");
        }
        self.finish();
    }

    /// Takes the space before one of some characters, if one comes next.
    fn skip_space_before(&mut self, characters: &[char]) -> bool {
        let space = scan::space(self.rest());
        let is_next = self.rest()[space..].starts_with(characters);
        if is_next {
            self.token(Space, space);
        }
        is_next
    }

    fn value(&mut self, name: Span) {
        if !self.skip_space_before(&['"', '\'']) {
            return match self.scan(Value, scan::name) {
                bare if bare.is_empty() => self.complain(name, "expected a value after `=`"),
                bare => self.complain(bare, "an attribute's value must be in plain quotes"),
            };
        }
        let mark = if self.rest().starts_with('"') { '"' } else { '\'' };
        let opening = self.token(Punctuation, 1);
        if let Some(length) = scan::value(self.rest(), mark) {
            self.token(Value, length);
            self.token(Punctuation, 1);
        } else {
            self.scan(Value, scan::unclosed_value);
            self.complain(opening, "an attribute's value has no closing quote");
        }
    }

    fn end_tag(&mut self) {
        let at = Span::new(self.offset + 2, scan::name(&self.rest()[2..]));
        let name = self.text(at);
        let closes = self.open_counts.get(name).is_some_and(|&count| count > 0);
        while closes && self.open.last().is_some_and(|&inner| self.text(inner) != name) {
            self.abandon_element();
        }
        self.start(EndTag);
        self.token(Punctuation, 2);
        self.token(Name, name.len());
        if self.skip_space_before(&['>']) {
            self.token(Punctuation, 1);
        } else {
            self.complain(at, "this tag has no closing `>`");
        }
        self.finish();
        if closes {
            self.close_element();
        } else {
            self.complain(at, &format!("{} closes nothing", quote(&format!("</{name}>"))));
        }
    }

    fn close_element(&mut self) -> Span {
        let name = self.open.pop().unwrap_or_default();
        self.open_counts.entry(self.text(name)).and_modify(|count| *count -= 1);
        self.finish();
        name
    }

    fn abandon_element(&mut self) {
        let name = self.close_element();
        self.complain(name, &format!("{} is never closed", quote(self.text(name))));
    }
}
