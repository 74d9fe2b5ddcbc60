//! From a text back to codons, with Earley's parser, which takes any grammar.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{Codon, Grammar, Symbol};

/// An ambiguous grammar can take cubic time. This is about a second.
const MAX_STEPS: usize = 3_000_000;
/// How a comment and an XML declaration begin and end.
const ASIDES: [(&[u8], &[u8]); 2] = [(b"<!--", b"-->"), (b"<?", b"?>")];

/// Why a grammar does not give a text.
pub struct Mismatch {
    /// The first byte that no derivation reaches.
    pub offset: usize,
    pub cause: &'static str,
}

const TOO_HARD: Mismatch =
    Mismatch { offset: 0, cause: "the tree is too large to be matched with this grammar" };

impl Grammar {
    /// The codons of a derivation of `text`, give or take spacing, comments and the kind of quotes.
    pub(crate) fn codons_for(&self, text: &str) -> Result<Vec<Codon>, Mismatch> {
        let mut parser = Parser {
            grammar: self,
            input: Input::new(text),
            entries: Vec::new(),
            seen: HashSet::new(),
            agenda: BTreeMap::new(),
            waiting: HashMap::new(),
            empty: HashMap::new(),
            steps: 0,
        };
        let whole = parser.parse()?;
        parser.codons(whole)
    }
}

/// The bytes of a text that count, with their offsets.
fn significant(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let bytes = text.bytes().map(|byte| if byte == b'\'' { b'"' } else { byte });
    bytes.enumerate().filter(|(_, byte)| !byte.is_ascii_whitespace())
}

/// The text to match. A position is an index into `bytes`.
struct Input<'a> {
    text: &'a str,
    bytes: Vec<u8>,
    offsets: Vec<usize>,
    /// Where each comment or declaration ends, by where it starts.
    asides: HashMap<usize, usize>,
    furthest: usize,
}

impl<'a> Input<'a> {
    fn new(text: &'a str) -> Self {
        let (offsets, bytes): (Vec<_>, Vec<_>) = significant(text).unzip();
        let mut asides = HashMap::new();
        let mut position = 0;
        while position < bytes.len() {
            let rest = &bytes[position..];
            let Some((_, close)) = ASIDES.iter().find(|(open, _)| rest.starts_with(open)) else {
                position += 1;
                continue;
            };
            let Some(length) = rest.windows(close.len()).position(|window| window == *close) else { break };
            let end = position + length + close.len();
            asides.insert(position, end);
            position = end;
        }
        Input { text, bytes, offsets, asides, furthest: 0 }
    }

    fn after_asides(&self, mut position: usize) -> usize {
        while let Some(&end) = self.asides.get(&position) {
            position = end;
        }
        position
    }

    /// The position after a piece of the grammar's text, if that comes next.
    fn after(&mut self, piece: &str, mut position: usize) -> Option<usize> {
        for (offset, byte) in significant(piece) {
            let grammar_writes_aside =
                ASIDES.iter().any(|(open, _)| piece.as_bytes()[offset..].starts_with(open));
            if !grammar_writes_aside {
                position = self.after_asides(position);
            }
            if self.bytes.get(position) != Some(&byte) {
                return None;
            }
            position += 1;
            self.furthest = self.furthest.max(position);
        }
        Some(position)
    }

    fn mismatch(&self) -> Mismatch {
        let Some(&offset) = self.offsets.get(self.after_asides(self.furthest)) else {
            return Mismatch {
                offset: self.text.trim_end().len(),
                cause: "the grammar's trees do not end here",
            };
        };
        let letter_start = (0..=offset).rfind(|&start| self.text.is_char_boundary(start)).unwrap_or_default();
        let cause = "the grammar cannot write this; only spacing, comments and the kind of quotes may differ from its text";
        Mismatch { offset: letter_start, cause }
    }
}

/// A production whose first `matched` symbols have been found, from the position `origin` on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Item {
    rule: usize,
    production: usize,
    matched: usize,
    origin: usize,
}

/// An item, and the first way in which it was reached. The numbers are those of other entries.
#[derive(Clone, Copy)]
struct Entry {
    item: Item,
    /// The same item, one symbol earlier.
    previous: Option<usize>,
    /// The complete item of that symbol, if it is a rule.
    child: Option<usize>,
}

struct Parser<'a> {
    grammar: &'a Grammar,
    input: Input<'a>,
    entries: Vec<Entry>,
    seen: HashSet<(usize, Item)>,
    /// The entries that are yet to be looked at, by position.
    agenda: BTreeMap<usize, Vec<usize>>,
    /// By position and rule, the entries that need that rule next.
    waiting: HashMap<(usize, usize), Vec<usize>>,
    /// By position and rule, an entry in which that rule gives no text.
    empty: HashMap<(usize, usize), usize>,
    steps: usize,
}

impl Parser<'_> {
    /// Finds the entry in which the first rule covers the whole text.
    fn parse(&mut self) -> Result<usize, Mismatch> {
        self.predict(0, 0);
        while let Some((position, entry)) = self.next_entry() {
            if self.steps > MAX_STEPS {
                return Err(TOO_HARD);
            }
            let Item { rule, production, matched, origin } = self.entries[entry].item;
            match self.grammar.rules[rule].productions[production].symbols.get(matched) {
                Some(Symbol::Marker) => self.advance(entry, None, position),
                Some(Symbol::Text { text, .. }) => {
                    if let Some(end) = self.input.after(text, position) {
                        self.advance(entry, None, end);
                    }
                }
                Some(&Symbol::Rule(needed)) => self.wait(entry, needed, position),
                None if (rule, origin) == (0, 0)
                    && self.input.after_asides(position) == self.input.bytes.len() =>
                {
                    return Ok(entry);
                }
                None => self.complete(entry, position),
            }
        }
        Err(self.input.mismatch())
    }

    fn next_entry(&mut self) -> Option<(usize, usize)> {
        loop {
            let mut earliest = self.agenda.first_entry()?;
            match earliest.get_mut().pop() {
                Some(entry) => return Some((*earliest.key(), entry)),
                None => drop(earliest.remove()),
            }
        }
    }

    fn wait(&mut self, entry: usize, rule: usize, position: usize) {
        let waiting = self.waiting.entry((position, rule)).or_default();
        waiting.push(entry);
        if waiting.len() == 1 {
            self.predict(rule, position);
        }
        if let Some(&child) = self.empty.get(&(position, rule)) {
            self.advance(entry, Some(child), position);
        }
    }

    fn predict(&mut self, rule: usize, position: usize) {
        for production in 0..self.grammar.rules[rule].productions.len() {
            let item = Item { rule, production, matched: 0, origin: position };
            self.add(Entry { item, previous: None, child: None }, position);
        }
    }

    fn complete(&mut self, entry: usize, position: usize) {
        let Item { rule, origin, .. } = self.entries[entry].item;
        if origin == position {
            self.empty.entry((position, rule)).or_insert(entry);
        }
        for parent in self.waiting.get(&(origin, rule)).cloned().unwrap_or_default() {
            self.advance(parent, Some(entry), position);
        }
    }

    fn advance(&mut self, entry: usize, child: Option<usize>, position: usize) {
        let mut item = self.entries[entry].item;
        item.matched += 1;
        self.add(Entry { item, previous: Some(entry), child }, position);
    }

    fn add(&mut self, entry: Entry, position: usize) {
        self.steps += 1;
        if self.seen.insert((position, entry.item)) {
            self.agenda.entry(position).or_default().push(self.entries.len());
            self.entries.push(entry);
        }
    }

    /// The choices under a complete entry, in the order in which mapping reads them.
    fn codons(&self, whole: usize) -> Result<Vec<Codon>, Mismatch> {
        let mut codons = Vec::new();
        let mut unvisited = vec![whole];
        for _ in 0..MAX_STEPS {
            let Some(complete) = unvisited.pop() else { return Ok(codons) };
            let Item { rule, production, .. } = self.entries[complete].item;
            if self.grammar.rules[rule].takes_codon() {
                codons.push(production as Codon);
            }
            // From the last symbol to the first, so that the first is visited next.
            let symbols = std::iter::successors(Some(complete), |&entry| self.entries[entry].previous);
            unvisited.extend(symbols.filter_map(|entry| self.entries[entry].child));
        }
        Err(TOO_HARD)
    }
}
