//! The parameters of a search.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

use super::Regime;

/// The parameters of a search. The defaults are the paper's Table 1.
// Checkpoints and results hold these fields by name, so a new one needs `#[serde(default)]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "mario", derive(clap::Args))]
#[cfg_attr(feature = "mario", command(next_help_heading = "Search (the defaults are the paper's Table 1)"))]
pub struct Settings {
    /// How training mapsets are chosen.
    #[cfg_attr(feature = "mario", arg(long, value_enum, ignore_case = true, default_value_t = PAPERS.regime))]
    pub regime: Regime,
    /// Seeds the search's random choices.
    #[cfg_attr(feature = "mario", arg(long, default_value_t = PAPERS.seed))]
    pub seed: u32,
    /// The budget, in individuals times mapsets. The first generation is free.
    #[cfg_attr(feature = "mario", arg(long, default_value_t = PAPERS.evaluations))]
    pub evaluations: u64,
    /// Individuals in each generation.
    #[cfg_attr(feature = "mario", arg(long, default_value_t = PAPERS.population))]
    pub population: usize,
    /// The least depth of the first generation's derivation trees.
    #[cfg_attr(feature = "mario", arg(long, default_value_t = PAPERS.min_depth))]
    pub min_depth: usize,
    /// The greatest depth of the first generation's derivation trees.
    #[cfg_attr(feature = "mario", arg(long, default_value_t = PAPERS.max_depth))]
    pub max_depth: usize,
    /// Random codons after a new genome, in per cent of those it uses.
    #[cfg_attr(feature = "mario", arg(long, default_value_t = PAPERS.tail, value_parser = per_cent))]
    pub tail: f64,
    /// A tournament's size, in per cent of the population; at least two individuals.
    #[cfg_attr(feature = "mario", arg(long, default_value_t = PAPERS.tournament, value_parser = per_cent))]
    pub tournament: f64,
    /// Parents that survive, in per cent. The authors' logs have 2.
    #[cfg_attr(feature = "mario", arg(long, default_value_t = PAPERS.elitism, value_parser = per_cent))]
    pub elitism: f64,
    /// The chance that a pair is crossed, in per cent.
    #[cfg_attr(feature = "mario", arg(long, default_value_t = PAPERS.crossover, value_parser = per_cent))]
    pub crossover: f64,
    /// The chance that a child that was not crossed has blocks swapped, in per cent.
    #[cfg_attr(feature = "mario", arg(long, default_value_t = PAPERS.swap, value_parser = per_cent))]
    pub swap: f64,
    /// Mutations per individual, on average. The authors' logs have 2.
    #[cfg_attr(feature = "mario", arg(long, default_value_t = PAPERS.mutations))]
    pub mutations: f64,
    /// Single and Five train on mapsets of this run's seed, as in the authors' program.
    #[cfg_attr(feature = "mario", arg(long))]
    pub own_mapsets: bool,
    /// Every this many generations, remove the blocks that never fired from each individual.
    #[cfg_attr(feature = "mario", arg(long, value_name = "GENERATIONS"))]
    pub prune_every: Option<u64>,
}

const PAPERS: Settings = Settings {
    regime: Regime::Slide,
    seed: 1,
    evaluations: 250_000,
    population: 500,
    min_depth: 20,
    max_depth: 30,
    tail: 50.0,
    tournament: 1.0,
    elitism: 10.0,
    crossover: 50.0,
    swap: 50.0,
    mutations: 1.0,
    own_mapsets: false,
    prune_every: None,
};

#[cfg(feature = "mario")]
fn per_cent(text: &str) -> Result<f64, std::num::ParseFloatError> {
    text.trim_end_matches('%').trim().parse()
}

/// A setting that is out of range.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SettingsError(String);

impl Default for Settings {
    fn default() -> Settings {
        PAPERS
    }
}

impl Settings {
    /// Checks that every setting is within its range.
    pub fn validate(&self) -> Result<(), SettingsError> {
        within("evaluations", self.evaluations, 0..=1_000_000_000)?;
        within("population", self.population, 2..=100_000)?;
        within("max-depth", self.max_depth, 1..=1000)?;
        within("min-depth", self.min_depth, 1..=self.max_depth)?;
        within("tail", self.tail, 0.0..=1000.0)?;
        within("tournament", self.tournament, 0.0..=100.0)?;
        within("elitism", self.elitism, 0.0..=100.0)?;
        within("crossover", self.crossover, 0.0..=100.0)?;
        within("swap", self.swap, 0.0..=100.0)?;
        within("mutations", self.mutations, 0.0..=1000.0)?;
        within("prune-every", self.prune_every.unwrap_or(1), 1..=1_000_000_000)
    }

    /// What one generation is charged.
    pub fn evaluations_per_generation(&self) -> u64 {
        self.population as u64 * self.regime.evaluations_per_place()
    }

    /// The generations after the first that it takes to spend the budget.
    pub fn generations(&self) -> u64 {
        self.evaluations.div_ceil(self.evaluations_per_generation().max(1))
    }

    /// The cases that a generation trains on.
    pub fn training_seeds(&self, generation: u64) -> Range<u64> {
        self.regime.seeds(generation, if self.own_mapsets { self.seed.into() } else { 1 })
    }

    pub(super) fn elites(&self) -> usize {
        self.share_of_population(self.elitism)
    }

    pub(super) fn tournament_size(&self) -> usize {
        self.share_of_population(self.tournament).max(2)
    }

    fn share_of_population(&self, per_cent: f64) -> usize {
        (self.population as f64 * per_cent / 100.0).round() as usize
    }
}

fn within<T: PartialOrd + Display>(
    name: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), SettingsError> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(SettingsError(format!(
        "--{name} is {value}, but must be between {} and {}",
        range.start(),
        range.end()
    )))
}
