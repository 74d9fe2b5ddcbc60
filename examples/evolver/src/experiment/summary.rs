//! What came of an experiment.

use std::fmt;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::stored::{self, Fields};

/// A finished [`Experiment`](crate::Experiment), as its `summary.json` has it. It prints as a few lines.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    pub(super) version: u32,
    pub(super) setup: Fields,
    /// How the tree that the search started from does, if there was one.
    pub start: Option<TestScore>,
    /// How the best of generation 0 does: what the search gave before it bred anything.
    pub first_best: TestScore,
    /// How `best.xml` does.
    pub champion: TestScore,
    /// The defaults that tuning changed.
    pub changes: Vec<Change>,
    /// One entry for each generation, from 0.
    pub history: Vec<Training>,
}

/// A tree's score on cases that neither training nor the play-off saw.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TestScore {
    /// The mean over the cases.
    #[serde(with = "stored::score")]
    pub mean: f64,
    /// The standard error of that mean; NaN with a single case.
    #[serde(with = "stored::score")]
    pub error: f64,
}

/// A key's new default.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Change {
    /// The ID of the tree that declares the key.
    pub tree: String,
    /// The key's name.
    pub key: String,
    /// The default as it was written.
    pub from: String,
    /// The default as it is written now.
    pub to: String,
}

/// One generation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Training {
    /// Spent so far.
    pub evaluations: u64,
    /// The best mean score on the generation's cases.
    #[serde(with = "stored::score")]
    pub best: f64,
}

impl Summary {
    pub(super) const VERSION: u32 = 1;
    pub(super) const FILE: &str = "summary.json";

    /// Reads the summary in an experiment's folder.
    pub fn load(folder: impl AsRef<Path>) -> Result<Summary> {
        stored::load_results(&folder.as_ref().join(Summary::FILE), Summary::VERSION)
    }
}

impl TestScore {
    pub(super) fn of(scores: &[f64]) -> TestScore {
        let count = scores.len() as f64;
        let mean = scores.iter().sum::<f64>() / count;
        let squares: f64 = scores.iter().map(|score| (score - mean).powi(2)).sum();
        TestScore { mean, error: (squares / (count - 1.0) / count).sqrt() }
    }
}

impl fmt::Display for TestScore {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:.2}", self.mean)?;
        if self.error.is_finite() {
            write!(formatter, " ± {:.2}", self.error)?;
        }
        Ok(())
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Mean score on fresh cases")?;
        let rows = [
            ("starting tree", self.start),
            ("best of generation 0", Some(self.first_best)),
            ("best.xml", Some(self.champion)),
        ];
        for (name, score) in rows {
            if let Some(score) = score {
                write!(formatter, "\n  {name:<22}{score}")?;
            }
        }
        if !self.changes.is_empty() {
            write!(formatter, "\nChanged defaults")?;
        }
        for Change { tree, key, from, to } in &self.changes {
            let dot = if tree.is_empty() { "" } else { "." };
            write!(formatter, "\n  {tree}{dot}{key}: {from} -> {to}")?;
        }
        Ok(())
    }
}
