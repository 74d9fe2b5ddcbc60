//! From codons to a derivation, and from that to text.

use super::{Grammar, Symbol};

/// One gene. It picks production number `codon % productions`.
pub type Codon = u32;

const MAX_SYMBOLS: usize = 100_000;
const MAX_TEXT_BYTES: usize = 4 << 20;

/// The choices that a genome makes in a grammar. Equal derivations give equal text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Derivation {
    choices: Vec<u16>,
    markers: Vec<usize>,
    depth: usize,
}

impl Derivation {
    /// How many codons were read. The rest are the tail.
    pub fn used_codons(&self) -> usize {
        self.choices.len()
    }

    /// For each marker, how many codons had been read when it was reached.
    pub fn markers(&self) -> &[usize] {
        &self.markers
    }

    /// The number of behaviour blocks: stretches between two markers.
    pub fn blocks(&self) -> usize {
        self.markers.len().saturating_sub(1)
    }

    /// The height of the derivation tree, counted in rules.
    pub fn depth(&self) -> usize {
        self.depth
    }
}

impl Grammar {
    /// Reads a genome. There is no wrapping: it is invalid unless a codon is left to spare.
    pub fn map(&self, codons: &[Codon]) -> Option<Derivation> {
        let derivation = self.read(codons.iter().copied(), |_| {})?;
        (derivation.used_codons() < codons.len()).then_some(derivation)
    }

    /// The text that a derivation of this grammar stands for.
    pub fn text(&self, derivation: &Derivation) -> String {
        self.pieces(derivation).concat()
    }

    /// The text, cut at every marker: what precedes the blocks, each block, and what follows.
    pub fn pieces(&self, derivation: &Derivation) -> Vec<String> {
        let mut pieces = Vec::new();
        let mut piece = String::new();
        self.replay(derivation, |symbol| match symbol {
            Symbol::Text { text, .. } => piece.push_str(text),
            _ => pieces.push(std::mem::take(&mut piece)),
        });
        pieces.push(piece);
        pieces
    }

    /// The line of the grammar that wrote byte `offset` of the derivation's text.
    pub(crate) fn line_behind(&self, derivation: &Derivation, offset: usize) -> usize {
        let (mut written, mut found) = (0, self.rules[0].line);
        self.replay(derivation, |symbol| {
            if let Symbol::Text { text, line } = symbol {
                if written <= offset {
                    found = *line;
                }
                written += text.len();
            }
        });
        found
    }

    fn replay(&self, derivation: &Derivation, emit: impl FnMut(&Symbol)) {
        self.read(derivation.choices.iter().map(|&choice| choice.into()), emit);
    }

    fn read(&self, mut codons: impl Iterator<Item = Codon>, emit: impl FnMut(&Symbol)) -> Option<Derivation> {
        let choose = |rule: usize, _| match self.rules[rule].productions.len() {
            1 => Some(0),
            productions => Some(codons.next()? as usize % productions),
        };
        self.derive(choose, emit)
    }

    /// The leftmost derivation. `choose` is given each rule and its depth, from 1; `emit` each
    /// text and marker. Gives nothing if `choose` does, or if the result is too large.
    pub(super) fn derive(
        &self,
        mut choose: impl FnMut(usize, usize) -> Option<usize>,
        mut emit: impl FnMut(&Symbol),
    ) -> Option<Derivation> {
        let mut derivation = Derivation { choices: Vec::new(), markers: Vec::new(), depth: 0 };
        let mut open = vec![[Symbol::Rule(0)].iter()];
        let (mut symbols, mut bytes) = (0, 0);
        while let Some(innermost) = open.last_mut() {
            match innermost.next() {
                None => drop(open.pop()),
                Some(&Symbol::Rule(number)) => {
                    let rule = &self.rules[number];
                    let production = &rule.productions[choose(number, open.len())?];
                    if rule.takes_codon() {
                        derivation.choices.push(production.first_alike);
                    }
                    derivation.depth = derivation.depth.max(open.len());
                    symbols += production.symbols.len();
                    open.push(production.symbols.iter());
                }
                Some(marker @ Symbol::Marker) => {
                    derivation.markers.push(derivation.choices.len());
                    emit(marker);
                }
                Some(symbol @ Symbol::Text { text, .. }) => {
                    bytes += text.len();
                    emit(symbol);
                }
            }
            if symbols > MAX_SYMBOLS || bytes > MAX_TEXT_BYTES {
                return None;
            }
        }
        Some(derivation)
    }
}
