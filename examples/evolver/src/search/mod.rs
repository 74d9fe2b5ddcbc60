//! Grammatical evolution. Nothing here knows Mario: a game joins in through [`Problem`].

mod individual;
pub mod operators;
mod pruning;
mod regime;
mod scores;
mod settings;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::grammar::{Codon, Grammar, GrammarError};
pub use individual::Individual;
pub(crate) use individual::best_first;
pub use regime::Regime;
use scores::Scores;
pub use settings::{Settings, SettingsError};

/// A game to evolve trees for. Every method must give the same answer each time it is asked.
pub trait Problem: Sync {
    /// A loaded tree.
    type Program: Send + Sync;
    /// What one evaluation plays; for Mario, a mapset.
    type Case: Send + Sync;

    /// Reads the text that a grammar yielded.
    fn load(&self, text: &str) -> Result<Self::Program, LoadFault>;

    /// Makes the case with this seed.
    fn case(&self, seed: u64) -> Self::Case;

    /// Plays a case. More is better, and NaN ranks below everything.
    fn score(&self, program: &Self::Program, case: &Self::Case) -> f64;

    /// The behaviour blocks, numbered from 0, whose removal changes nothing on these cases.
    fn idle_blocks(&self, _program: &Self::Program, _cases: &[&Self::Case]) -> Vec<usize> {
        Vec::new()
    }
}

/// Why a text is not a tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadFault {
    /// The line of the text, from 1. The place is traced back to a line of the grammar.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
    /// What is wrong.
    pub cause: String,
}

impl LoadFault {
    fn at(text: &str, offset: usize, cause: impl Into<String>) -> LoadFault {
        let before = &text[..offset];
        let column = 1 + before.chars().rev().take_while(|&letter| letter != '\n').count();
        LoadFault { line: 1 + before.matches('\n').count(), column, cause: cause.into() }
    }
}

/// Why a search cannot start or go on.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SearchError {
    /// The grammar yields a text that does not load, or trees that are too large.
    #[error(transparent)]
    Grammar(#[from] GrammarError),
    /// A setting is out of range.
    #[error(transparent)]
    Settings(#[from] SettingsError),
    /// A snapshot was taken with another grammar or population size.
    #[error("the saved population does not fit the grammar and settings")]
    Snapshot,
}

/// All that a search needs, beside its grammar and settings, to go on exactly as it would have.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot {
    generation: u64,
    genomes: Vec<Vec<Codon>>,
}

/// A population, advanced a generation at a time.
///
/// Evaluation runs on rayon's threads, and gives the same result on any number of them.
pub struct Search<'a, P: Problem> {
    grammar: &'a Grammar,
    settings: Settings,
    scores: Scores<'a, P>,
    generation: u64,
    /// Best first.
    population: Vec<Individual>,
}

impl<'a, P: Problem> Search<'a, P> {
    /// Checks the grammar against the problem, then makes and scores generation 0.
    pub fn start(problem: &'a P, grammar: &'a Grammar, settings: &Settings) -> Result<Self, SearchError> {
        Search::start_from(problem, grammar, settings, None)
    }

    /// Like [`Search::start`]. Given a `tree` from [`Individual::from_text`], half of generation 0 is
    /// that tree and mutants of it.
    pub fn start_from(
        problem: &'a P,
        grammar: &'a Grammar,
        settings: &Settings,
        tree: Option<&Individual>,
    ) -> Result<Self, SearchError> {
        settings.validate()?;
        check_grammar(problem, grammar)?;
        let mut random = random(settings.seed, 0);
        let mut population = operators::initialise(grammar, settings, &mut random)?;
        if let Some(tree) = tree {
            operators::plant(grammar, settings, tree, &mut population, &mut random);
        }
        Search::with(problem, grammar, settings, 0, population)
    }

    /// Goes on from a snapshot.
    pub fn resume(
        problem: &'a P,
        grammar: &'a Grammar,
        settings: &Settings,
        snapshot: Snapshot,
    ) -> Result<Self, SearchError> {
        settings.validate()?;
        let population: Option<Vec<_>> =
            snapshot.genomes.into_iter().map(|codons| Individual::new(grammar, codons)).collect();
        let population =
            population.filter(|all| all.len() == settings.population).ok_or(SearchError::Snapshot)?;
        Search::with(problem, grammar, settings, snapshot.generation, population)
    }

    fn with(
        problem: &'a P,
        grammar: &'a Grammar,
        settings: &Settings,
        generation: u64,
        mut population: Vec<Individual>,
    ) -> Result<Self, SearchError> {
        let mut scores = Scores::new(problem, grammar);
        scores.turn_to(settings.training_seeds(generation));
        scores.rank(&mut population)?;
        Ok(Search { grammar, settings: settings.clone(), scores, generation, population })
    }

    /// Breeds and scores the next generation.
    pub fn step(&mut self) -> Result<(), SearchError> {
        self.generation += 1;
        self.scores.turn_to(self.settings.training_seeds(self.generation));
        self.scores.rank(&mut self.population)?;
        let mut random = random(self.settings.seed, self.generation);
        let mut offspring = operators::breed(self.grammar, &self.settings, &self.population, &mut random);
        self.scores.rank(&mut offspring)?;
        operators::replace(&mut self.population, offspring, self.settings.elites());
        if self.settings.prune_every.is_some_and(|period| self.generation.is_multiple_of(period)) {
            let pruned = self.population.par_iter().map(|individual| self.scores.prune(individual));
            self.population = pruned.collect::<Vec<_>>().into_iter().collect::<Result<_, _>>()?;
        }
        Ok(())
    }

    /// The generations bred so far.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Evaluations as the paper counts them, whether or not a score was already known.
    pub fn evaluations(&self) -> u64 {
        self.generation.saturating_mul(self.settings.evaluations_per_generation())
    }

    /// Whether the budget of evaluations is spent.
    pub fn is_finished(&self) -> bool {
        self.generation >= self.settings.generations()
    }

    /// The individuals, best first on the present training cases.
    pub fn population(&self) -> &[Individual] {
        &self.population
    }

    /// The best individual on the present training cases.
    pub fn best(&self) -> &Individual {
        &self.population[0]
    }

    /// The state to save.
    pub fn snapshot(&self) -> Snapshot {
        let genomes = self.population.iter().map(|individual| individual.codons().to_vec()).collect();
        Snapshot { generation: self.generation, genomes }
    }

    /// The best of the `finalists` leading, different individuals on the cases `seeds`, without
    /// the blocks that never fire there. Its fitness is its mean on those cases.
    pub fn champion(
        &self,
        finalists: usize,
        seeds: impl IntoIterator<Item = u64>,
    ) -> Result<Individual, SearchError> {
        self.champion_against(None, finalists, seeds)
    }

    /// Like [`Search::champion`], with one more finalist, who wins a tie.
    pub(crate) fn champion_against(
        &self,
        holder: Option<&Individual>,
        finalists: usize,
        seeds: impl IntoIterator<Item = u64>,
    ) -> Result<Individual, SearchError> {
        let mut seen = std::collections::HashSet::new();
        let different = self.population.iter().filter(|individual| seen.insert(individual.derivation()));
        let mut finalists: Vec<_> =
            holder.into_iter().chain(different.take(finalists.max(1))).cloned().collect();
        let mut scores = self.scores.fresh();
        scores.turn_to(seeds);
        scores.rank(&mut finalists)?;
        Ok(scores.prune(&finalists[0])?)
    }
}

/// Loads a small tree for every production of the grammar.
pub fn check_grammar(problem: &impl Problem, grammar: &Grammar) -> Result<(), GrammarError> {
    grammar.try_productions(|example| scores::load(problem, grammar, example).map(drop))
}

/// Each generation has its own stream, so a snapshot needs no random state.
pub(crate) fn random(seed: u32, generation: u64) -> Xoshiro256PlusPlus {
    let run = rand::Rng::next_u64(&mut Xoshiro256PlusPlus::seed_from_u64(seed.into()));
    Xoshiro256PlusPlus::seed_from_u64(run ^ generation)
}
