//! A file letter for letter, as a tree, for tools that edit or rewrite it.
//!
//! The loader never builds one: it reads straight into an outline, and stops at broken XML. Both count
//! bytes in the same text, so a place in one is a place in the other.

mod keys;
mod node;
mod parser;
mod scan;

use std::fmt;
use std::sync::Arc;

pub use node::{SyntaxKind, SyntaxNode};

use crate::base::error::{Diagnostic, Error, Source, Span};
use crate::base::index::{Id, Table, id};
use crate::read::encoding::Encoding;
use crate::read::xml;

id! {
    /// A node's place among all those of its tree, parents first.
    struct SyntaxId;
}

/// An XML file with nothing left out: comments, spacing, unknown elements and mistakes too.
///
/// Any bytes can be read, and [`SyntaxTree::to_bytes`] gives them back. After a mistake the rest of the
/// file keeps its structure, so an editor can use it on a file that is half typed.
///
/// ```
/// use tickwood::{SyntaxKind, SyntaxTree};
///
/// let file = "<Sequence> <!-- soon --> <Sho <Flee _skipIf='hp &gt; 3'/> </Sequence>";
/// let syntax = SyntaxTree::parse("guard.xml", file)?;
/// assert_eq!(syntax.to_bytes(), file.as_bytes());
/// assert_eq!(syntax.errors()[0].message(), "this tag has no closing `>`");
///
/// let sequence = syntax.root().children().next().unwrap();
/// let names: Vec<_> = sequence.elements().filter_map(|element| element.name()).collect();
/// assert_eq!(names, ["Sho", "Flee"]);
/// assert_eq!(syntax.token_at(15).unwrap().kind(), SyntaxKind::Comment);
/// # Ok::<(), tickwood::Error>(())
/// ```
#[derive(Clone)]
pub struct SyntaxTree {
    source: Arc<Source>,
    encoding: Encoding,
    entries: Table<SyntaxId, Entry>,
    errors: Vec<Diagnostic>,
}

#[derive(Clone, Copy)]
struct Entry {
    kind: SyntaxKind,
    span: Span,
    /// The root is its own.
    parent: SyntaxId,
    /// One past its last descendant.
    end: SyntaxId,
}

impl SyntaxTree {
    /// Reads a file's bytes, in UTF-8 or UTF-16. Messages will call it `name`.
    ///
    /// # Errors
    /// Only if it is larger than a tree file may be. Mistakes in it go to [`SyntaxTree::errors`].
    pub fn parse(name: &str, bytes: impl AsRef<[u8]>) -> Result<SyntaxTree, Error> {
        xml::check_size(name, bytes.as_ref().len())?;
        let (text, encoding) = Encoding::decode(bytes.as_ref());
        let mut tree =
            SyntaxTree { encoding, ..SyntaxTree::of(Arc::new(Source::new(name.to_owned(), text))) };
        if let Some(at) = tree.encoding.first_damage() {
            let error = tree.source.error(at, "this is not text in UTF-8 or UTF-16");
            tree.errors.insert(0, error.with_help("save the file as UTF-8"));
        }
        Ok(tree)
    }

    pub(crate) fn of(source: Arc<Source>) -> SyntaxTree {
        let (entries, errors) = parser::parse(&source);
        SyntaxTree { source, encoding: Encoding::default(), entries, errors }
    }

    /// The text that all offsets count bytes in. It has no byte-order mark, and `�` for what is not text.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// The file again, exactly as it was read.
    pub fn to_bytes(&self) -> Vec<u8> {
        let tokens = self.entries.iter().filter(|entry| entry.kind.is_token());
        self.encoding.encode(&tokens.map(|token| &self.text()[token.span.range()]).collect::<String>())
    }

    /// Where the XML is broken, up to 50 places. Whether it is a sound tree file is for a
    /// [`Library`](crate::Library) to say.
    pub fn errors(&self) -> &[Diagnostic] {
        &self.errors
    }

    /// The whole file.
    pub fn root(&self) -> SyntaxNode<'_> {
        SyntaxNode::new(self, SyntaxId::new(0))
    }

    /// The token that holds a byte of [`SyntaxTree::text`]. `None` at the end of the text, or past it.
    pub fn token_at(&self, offset: usize) -> Option<SyntaxNode<'_>> {
        // Of the nodes that start by then, the last is the innermost.
        let started = self.entries.partition_point(|entry| entry.span.start as usize <= offset);
        (offset < self.text().len()).then(|| SyntaxNode::new(self, SyntaxId::new(started - 1)))
    }
}

impl fmt::Debug for SyntaxTree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SyntaxTree").field("file", &self.source.name).finish_non_exhaustive()
    }
}
