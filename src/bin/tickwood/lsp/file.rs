//! One file, parsed: from the editor if it is open there, and else from the disk.

use std::fs;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use gen_lsp_types::{self as lsp, Location, Position, TextEdit, Uri};
use tickwood::{SyntaxKind, SyntaxNode, SyntaxTree};

use super::lines::Lines;
use super::mentions::{Contents, Mention};
use super::paths::{Stamp, canonical, stamp, uri_of};

/// Enough to learn that a file is larger than a tree file may be.
const MOST_BYTES_READ: u64 = 32 << 20;

pub struct File {
    pub path: PathBuf,
    pub uri: Uri,
    pub syntax: SyntaxTree,
    pub contents: Contents,
    /// The canonical paths of the files that it includes.
    pub includes: Vec<PathBuf>,
    /// `None` for the editor's text.
    pub stamp: Stamp,
    lines: Lines,
    /// Editors hide a byte-order mark. One that does send it counts it as a character of the first line.
    has_mark: bool,
}

impl File {
    /// A file that is too large has no text here. The library says what is wrong with it.
    fn new(path: &Path, uri: Uri, bytes: &[u8]) -> File {
        let syntax = SyntaxTree::parse("", bytes).or_else(|_| SyntaxTree::parse("", ""));
        let syntax = syntax.expect("an empty file is not too large");
        let (contents, lines) = (Contents::of(&syntax), Lines::new(syntax.text()));
        let beside = |written: &String| canonical(&path.with_file_name("").join(written.replace('\\', "/")));
        let includes = contents.includes.iter().map(beside).collect();
        File { path: path.to_owned(), uri, syntax, contents, includes, stamp: None, lines, has_mark: false }
    }

    pub fn edited(path: &Path, uri: Uri, text: &str) -> File {
        File { has_mark: text.starts_with('\u{feff}'), ..File::new(path, uri, text.as_bytes()) }
    }

    pub fn read(path: &Path) -> Option<File> {
        // Opening a pipe or a device could wait for ever.
        let (stamp, mut bytes) = (stamp(path).filter(|_| path.is_file())?, Vec::new());
        fs::File::open(path).ok()?.take(MOST_BYTES_READ).read_to_end(&mut bytes).ok()?;
        Some(File { stamp: Some(stamp), ..File::new(path, uri_of(path), &bytes) })
    }

    pub fn text(&self) -> &str {
        self.syntax.text()
    }

    pub fn position(&self, offset: usize) -> Position {
        let mut position = self.lines.position(offset.min(self.text().len()));
        position.character += u32::from(self.has_mark && position.line == 0);
        position
    }

    pub fn offset(&self, mut position: Position) -> usize {
        position.character =
            position.character.saturating_sub(u32::from(self.has_mark && position.line == 0));
        self.lines.offset(self.text(), position)
    }

    pub fn range(&self, bytes: &Range<usize>) -> lsp::Range {
        lsp::Range { start: self.position(bytes.start), end: self.position(bytes.end) }
    }

    pub fn location(&self, bytes: &Range<usize>) -> Location {
        Location { uri: self.uri.clone(), range: self.range(bytes) }
    }

    pub fn edit(&self, bytes: &Range<usize>, text: &str) -> TextEdit {
        TextEdit { range: self.range(bytes), new_text: text.to_owned() }
    }

    /// As in `guard.xml:12`.
    pub fn cite(&self, offset: usize) -> String {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        format!("{name}:{}", self.position(offset).line + 1)
    }

    /// The name that a cursor is in, or just after.
    pub fn mention_at(&self, offset: usize) -> Option<&Mention> {
        self.contents
            .mentions
            .iter()
            .find(|mention| (mention.range.start..=mention.range.end).contains(&offset))
    }

    /// The place among the file's trees of the one that a cursor is in.
    pub fn tree_at(&self, offset: usize) -> Option<usize> {
        self.contents.trees.iter().rposition(|tree| (tree.range.start..=tree.range.end).contains(&offset))
    }

    /// The innermost node of a kind that holds a byte.
    pub fn node_at(&self, offset: usize, kind: SyntaxKind) -> Option<SyntaxNode<'_>> {
        std::iter::successors(self.syntax.token_at(offset), |node| node.parent())
            .find(|node| node.kind() == kind)
    }
}
