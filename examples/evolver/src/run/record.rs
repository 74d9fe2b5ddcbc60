//! What a run was asked to do, and what came of it.

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::search::Settings;
use crate::stored;

/// Everything that decides a run's results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// The grammar's name in reports.
    pub grammar: String,
    /// A checksum of the grammar's text.
    pub grammar_checksum: u32,
    /// A checksum of the test levels.
    pub test_levels_checksum: u32,
    /// Evaluations between two tests of the best individual.
    pub test_every: u64,
    /// The generated mapsets on which the last generation's leaders compete to be champion.
    pub playoff: u32,
    /// The search's parameters.
    #[serde(flatten)]
    pub settings: Settings,
}

impl Setup {
    /// Each way in which `other` differs, such as `seed 1, not 2`, but for the fields `ignored`.
    pub fn differences(&self, other: &Setup, ignored: &[&str]) -> Vec<String> {
        stored::differences(&stored::fields(self), &stored::fields(other), ignored)
    }
}

/// How a tree did on the test levels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measures {
    /// The mean score of a mapset.
    pub score: f64,
    /// Per cent of the way to the exit.
    pub cells: f64,
    /// Enemies killed in a mapset.
    pub kills: f64,
    /// Per cent of the time limit that was left.
    pub time_left: f64,
    /// Per cent of the levels that were won.
    pub wins: f64,
}

/// The best individual of one generation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Generation {
    /// Spent so far.
    pub evaluations: u64,
    /// Its mean score on the training mapsets.
    pub training: f64,
    /// The codons that it uses.
    pub codons: usize,
    /// Its behaviour blocks.
    pub blocks: usize,
    /// Present when a test was due.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub test: Option<Measures>,
}

/// A finished run, as kept in its folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    /// [`Results::VERSION`] when it was written.
    pub version: u32,
    /// What was run.
    pub setup: Setup,
    /// The unevolved tree to compare with.
    pub reference_name: String,
    /// How that tree does.
    pub reference: Measures,
    /// How the last generation's best in training does: the figure that the paper reports.
    pub best: Measures,
    /// How the pruned winner of the play-off does.
    pub champion: Measures,
    /// One entry for each generation, from 0.
    pub history: Vec<Generation>,
}

impl Results {
    /// The format that is written.
    pub const VERSION: u32 = 1;
    /// The name in a run's folder.
    pub const FILE: &str = "results.json";

    /// Reads a results file.
    pub fn load(path: &Path) -> Result<Results> {
        stored::load_results(path, Results::VERSION)
    }
}
