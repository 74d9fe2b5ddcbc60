//! Random derivations, for a first generation.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::{Codon, Derivation, Grammar, GrammarError};

/// How a random derivation tree fills its depth limit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Growth {
    /// Recursive productions, for as long as they fit.
    Full,
    /// Any production that fits.
    Grow,
}

impl Grammar {
    /// A random derivation of at most `max_depth`, with exactly the codons that it reads.
    pub(crate) fn sample(
        &self,
        growth: Growth,
        max_depth: usize,
        random: &mut impl Rng,
    ) -> Result<(Vec<Codon>, Derivation), GrammarError> {
        let needed = self.min_depth();
        if needed > max_depth {
            return Err(self.error(format!(
                "the smallest tree is {needed} rules deep, over the initial depth of {max_depth}"
            )));
        }
        let mut codons = Vec::new();
        let choose = |rule: usize, depth: usize| {
            let productions = &self.rules[rule].productions;
            if productions.len() == 1 {
                return Some(0);
            }
            let mut fitting: Vec<_> = (0..productions.len())
                .filter(|&at| depth - 1 + productions[at].min_depth <= max_depth)
                .collect();
            if growth == Growth::Full && fitting.iter().any(|&at| productions[at].recursive) {
                fitting.retain(|&at| productions[at].recursive);
            }
            let choice = *fitting.choose(random)?;
            let count = productions.len() as Codon;
            codons.push(choice as Codon + count * random.random_range(0..(1 << 31) / count));
            Some(choice)
        };
        let derivation = self.derive(choose, |_| {});
        let too_large = || {
            self.error(format!(
                "trees of depth {max_depth} are over 100,000 symbols or 4 MiB; lower the initial depth"
            ))
        };
        Ok((codons, derivation.ok_or_else(too_large)?))
    }
}
