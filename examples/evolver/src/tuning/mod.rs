//! Tunes the defaults of a tree's `Keys`, between their `min` and `max`.

mod file;
mod key;
mod search;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Serialize;

pub(crate) use file::TunedFile;
pub(crate) use search::KeySearch;

/// What [`Experiment::tune`](crate::Experiment::tune) tunes, and how hard it tries.
///
/// It tunes each `<Key>` of the file whose `default`, `min` and `max` are numbers or times. An
/// archetype's key may inherit its range.
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct Tuning {
    #[serde(skip)]
    pub(crate) file: PathBuf,
    only: Vec<String>,
    seed: u32,
    evaluations: u64,
    population: u32,
    cases: u32,
    #[serde(skip)]
    pub(crate) at_random: bool,
}

impl Tuning {
    /// Tunes the tree file at this path, which is only read.
    pub fn new(file: impl Into<PathBuf>) -> Tuning {
        Tuning {
            file: file.into(),
            only: Vec::new(),
            seed: 1,
            evaluations: 2000,
            population: 20,
            cases: 5,
            at_random: false,
        }
    }

    /// Leaves all other keys alone. Each is a name such as `sight`, or a tree's key such as `Sniper.sight`.
    pub fn only(self, keys: impl IntoIterator<Item = impl Into<String>>) -> Tuning {
        Tuning { only: keys.into_iter().map(Into::into).collect(), ..self }
    }

    /// Seeds the search's random choices. The default is 1.
    pub fn seed(self, seed: u32) -> Tuning {
        Tuning { seed, ..self }
    }

    /// The most games to play before the play-off. The default is 2,000.
    pub fn evaluations(self, evaluations: u64) -> Tuning {
        Tuning { evaluations, ..self }
    }

    /// The candidates in each generation. The default is 20.
    pub fn population(self, population: u32) -> Tuning {
        Tuning { population, ..self }
    }

    /// The cases that each candidate plays in a generation. The default is 5; a game of much luck needs more.
    pub fn cases(self, cases: u32) -> Tuning {
        Tuning { cases, ..self }
    }

    /// Draws each new candidate evenly from the ranges, and changes nothing else: a baseline to compare with.
    pub fn at_random(self) -> Tuning {
        Tuning { at_random: true, ..self }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let Tuning { population, cases, evaluations, .. } = *self;
        ensure!(
            (8..=100_000).contains(&population),
            "the population is {population}, but must be between 8 and 100000"
        );
        ensure!((1..=10_000).contains(&cases), "cases is {cases}, but must be between 1 and 10000");
        let least = self.evaluations_per_generation();
        ensure!(
            (least..=1_000_000_000).contains(&evaluations),
            "evaluations is {evaluations}, but must be between {least} (the population times the cases) and 1000000000"
        );
        Ok(())
    }

    fn evaluations_per_generation(&self) -> u64 {
        u64::from(self.population) * u64::from(self.cases)
    }
}
