//! Takes behaviour blocks out of a genome.

use super::Individual;
use crate::grammar::Grammar;

impl Individual {
    /// The same individual without these blocks. One that the grammar cannot do without is kept.
    pub fn without_blocks(&self, grammar: &Grammar, blocks: &[usize]) -> Individual {
        let doomed = (0..self.derivation.blocks()).rev().filter(|block| blocks.contains(block));
        let mut pruned =
            doomed.fold(self.clone(), |kept, block| kept.without_block(grammar, block).unwrap_or(kept));
        pruned.fitness = self.fitness;
        pruned
    }

    /// In a right-recursive list it is enough to cut out the block's codons. A left-recursive one
    /// also has a codon for each block before the first marker. The text tells which cut is right.
    fn without_block(&self, grammar: &Grammar, block: usize) -> Option<Individual> {
        let markers = self.derivation.markers();
        let mut wanted = grammar.pieces(&self.derivation);
        wanted.remove(block + 1);
        let cut = [&self.codons()[..markers[block]], &self.codons()[markers[block + 1]..]].concat();
        let shortened = (0..markers[0]).map(|codon| [&cut[..codon], &cut[codon + 1..]].concat());
        std::iter::once(cut.clone())
            .chain(shortened)
            .filter_map(|codons| Individual::new(grammar, codons))
            .find(|candidate| grammar.pieces(&candidate.derivation) == wanted)
    }
}
