//! BNF grammars, and the mapping from codons to text.
//!
//! ```
//! use evolver::grammar::Grammar;
//!
//! let grammar: Grammar = "<Word> ::= <Letter> | <Word> <Letter>\n<Letter> ::= a | b".parse()?;
//! let derivation = grammar.map(&[1, 0, 7, 4, 0]).unwrap();
//! assert_eq!(grammar.text(&derivation), "ba");
//! # Ok::<(), evolver::grammar::GrammarError>(())
//! ```

mod mapping;
mod parse;
mod repeats;
mod reverse;
mod sampling;
mod tokens;
mod trial;

pub use mapping::{Codon, Derivation};
pub(crate) use sampling::Growth;

/// The symbol that marks a place where crossover may cut.
pub const MARKER: &str = "GEXOMarker";
/// The longest grammar that is read, in bytes.
pub const MAX_BYTES: usize = 1 << 20;

/// A context-free grammar whose first rule is the start. It reads from BNF with [`str::parse`].
#[derive(Clone, Debug)]
pub struct Grammar {
    rules: Vec<Rule>,
}

/// What is wrong with a grammar, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct GrammarError {
    /// The line of the grammar, from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
}

impl GrammarError {
    pub(crate) fn new(line: usize, cause: impl Into<String>) -> GrammarError {
        GrammarError { line, cause: cause.into() }
    }
}

#[derive(Clone, Debug)]
struct Rule {
    name: String,
    line: usize,
    productions: Vec<Production>,
}

#[derive(Clone, Debug)]
struct Production {
    symbols: Vec<Symbol>,
    /// The rule's first production that reads the same. Grammars repeat one to weight it.
    first_alike: u16,
    /// The height of the lowest derivation tree that starts with this production.
    min_depth: usize,
    /// Whether derivations that start with it can be of any height.
    recursive: bool,
}

#[derive(Clone, Debug)]
enum Symbol {
    Text { text: String, line: usize },
    Rule(usize),
    Marker,
}

impl Rule {
    fn min_depth(&self) -> usize {
        self.productions[self.shallowest()].min_depth
    }

    fn shallowest(&self) -> usize {
        (0..self.productions.len()).min_by_key(|&index| self.productions[index].min_depth).unwrap_or(0)
    }

    fn takes_codon(&self) -> bool {
        self.productions.len() > 1
    }
}

impl Production {
    fn rules(&self) -> impl Iterator<Item = usize> {
        self.symbols.iter().filter_map(|symbol| match symbol {
            Symbol::Rule(rule) => Some(*rule),
            _ => None,
        })
    }
}

impl Grammar {
    /// Tells grammars apart by what they derive. Comments, layout and names do not count.
    pub fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        for rule in &self.rules {
            for production in &rule.productions {
                for symbol in &production.symbols {
                    match symbol {
                        Symbol::Text { text, .. } => hasher.update(text.as_bytes()),
                        Symbol::Rule(number) => hasher.update(format!("\0{number}\0").as_bytes()),
                        Symbol::Marker => hasher.update(b"\0marker"),
                    }
                }
                hasher.update(b"\0or");
            }
            hasher.update(b"\0end");
        }
        hasher.finalize()
    }

    pub(crate) fn min_depth(&self) -> usize {
        self.rules[0].min_depth()
    }

    /// An error about the grammar as a whole, placed at its first rule.
    pub(crate) fn error(&self, cause: impl Into<String>) -> GrammarError {
        GrammarError::new(self.rules[0].line, cause)
    }
}
