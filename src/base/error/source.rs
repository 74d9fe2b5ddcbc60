use std::ops::Range;
use std::sync::OnceLock;

use super::Edit;
use super::diagnostic::{Diagnostic, Place};
use super::printable;

/// Characters of a long line that are shown on either side of the start of an underline.
const EXCERPT_REACH: usize = 100;

/// A range of bytes. Files are limited to far less than 4 GiB.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, length: usize) -> Span {
        Span { start: start as u32, end: (start + length) as u32 }
    }

    /// Where a slice of a text stands in it.
    pub fn of(slice: &str, text: &str) -> Span {
        Span::new(slice.as_ptr() as usize - text.as_ptr() as usize, slice.len())
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// The text of one file, and the name that messages give it.
pub(crate) struct Source {
    pub name: String,
    pub text: String,
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    pub fn new(name: String, text: String) -> Source {
        Source { name: printable(name), text, line_starts: OnceLock::new() }
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends_line =
                |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
            let later = (0..bytes.len()).filter(ends_line).map(|at| at as u32 + 1);
            std::iter::once(0).chain(later).collect()
        })
    }

    /// The line of an offset, from 1.
    pub fn line(&self, offset: u32) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    pub fn edit(&self, span: Span, text: impl Into<String>) -> Edit {
        Edit { file: self.name.clone(), range: span.range(), text: text.into() }
    }

    pub fn error(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        let start = self.text.len().min(span.start as usize);
        let start = (0..=start).rev().find(|&at| self.text.is_char_boundary(at)).unwrap_or(0);
        // Callers cut the text at this range, so it has whole characters, and none past the end.
        let end = (span.end as usize..self.text.len()).find(|&at| self.text.is_char_boundary(at));
        let line = self.line(span.start);
        let before = &self.text[self.line_starts()[line - 1] as usize..start];
        let column = before.chars().count() + 1;
        let shown_from = before.char_indices().rev().nth(EXCERPT_REACH).map_or(0, |(at, _)| at);
        let mut excerpt = before[shown_from..].to_owned();
        let mut underline = excerpt.len()..excerpt.len();
        let after = self.text[start..].char_indices().take_while(|&(_, c)| c != '\n' && c != '\r');
        for (offset, character) in after.take(EXCERPT_REACH) {
            excerpt.push(character);
            if offset < span.len() {
                underline.end = excerpt.len();
            }
        }
        Diagnostic::about(&self.name, message).at(Place {
            offset: start as u32,
            end: end.unwrap_or(self.text.len()) as u32,
            line,
            column,
            excerpt,
            underline,
        })
    }
}
