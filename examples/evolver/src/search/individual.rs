//! One member of a population.

use std::sync::Arc;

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
    individuals.sort_by(|a, b| b.fitness.total_cmp(&a.fitness));
}
