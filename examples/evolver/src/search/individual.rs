//! One member of a population.

use std::cmp::Ordering;
use std::sync::Arc;

use super::LoadFault;
use crate::grammar::{Codon, Derivation, Grammar};

/// A valid genome, with what it maps to.
#[derive(Clone, Debug, PartialEq)]
pub struct Individual {
    codons: Vec<Codon>,
    pub(super) derivation: Arc<Derivation>,
    pub(super) fitness: f64,
}

impl Individual {
    /// Maps a genome; gives nothing if it runs out of codons.
    pub fn new(grammar: &Grammar, codons: Vec<Codon>) -> Option<Individual> {
        let derivation = Arc::new(grammar.map(&codons)?);
        Some(Individual { codons, derivation, fitness: 0.0 })
    }

    /// The individual that stands for an existing tree. Spacing, comments and the kind of quotes may
    /// differ from the grammar's. The error has the first place that the grammar cannot reach.
    pub fn from_text(grammar: &Grammar, text: &str) -> Result<Individual, LoadFault> {
        let mut codons = grammar
            .codons_for(text)
            .map_err(|mismatch| LoadFault::at(text, mismatch.offset, mismatch.cause))?;
        // A genome is valid only with a codon to spare.
        codons.push(0);
        Individual::new(grammar, codons)
            .ok_or_else(|| LoadFault::at(text, 0, "the tree is over 100,000 symbols or 4 MiB"))
    }

    /// The genome, tail included.
    pub fn codons(&self) -> &[Codon] {
        &self.codons
    }

    /// What the genome maps to.
    pub fn derivation(&self) -> &Derivation {
        &self.derivation
    }

    /// The mean score on the cases that it last played; 0 before it has played.
    pub fn fitness(&self) -> f64 {
        self.fitness
    }
}

/// Puts the best first. Ties keep their order, which keeps runs repeatable.
pub(super) fn sort(individuals: &mut [Individual]) {
    individuals.sort_by(|a, b| best_first(a.fitness, b.fitness));
}

/// Higher scores come first, and NaN last whatever its sign.
pub(crate) fn best_first(a: f64, b: f64) -> Ordering {
    match (a.is_nan(), b.is_nan()) {
        (false, false) => b.total_cmp(&a),
        (a_is_nan, b_is_nan) => a_is_nan.cmp(&b_is_nan),
    }
}
