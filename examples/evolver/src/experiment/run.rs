//! A search under way, and its checkpoint.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Method, Training};
use crate::Progress;
use crate::folder::Resumable;
use crate::search::best_first;
use crate::stored::{self, CheckpointFormat, Fields};

pub const FORMAT: CheckpointFormat = CheckpointFormat { signature: "evolver experiment", version: 1 };

#[derive(Serialize, Deserialize)]
pub struct Checkpoint<Snapshot> {
    setup: Fields,
    /// The text of generation 0's best, which is tested at the end.
    first_best: String,
    history: Vec<Training>,
    snapshot: Snapshot,
}

/// A search under way.
pub struct Run<M> {
    pub search: M,
    pub setup: Fields,
    pub first_best: String,
    pub history: Vec<Training>,
}

impl<M: Method> Run<M> {
    pub fn start(search: M, setup: Fields) -> Self {
        let mut run = Run { first_best: search.best_text(), search, setup, history: Vec::new() };
        run.record();
        run
    }

    pub fn resume(
        saved: Checkpoint<serde_json::Value>,
        setup: Fields,
        open: impl FnOnce(Option<M::Snapshot>) -> Result<M>,
    ) -> Result<Self> {
        for (field, cause) in [("start_checksum", "starting tree"), ("grammar_checksum", "grammar")] {
            ensure!(saved.setup.get(field) == setup.get(field), "it holds a run with another {cause}");
        }
        // These do not change the generations so far.
        let differences = stored::differences(&saved.setup, &setup, &["evaluations", "playoff", "tests"]);
        ensure!(differences.is_empty(), "it holds a run with {}", differences.join("; "));
        let search = open(Some(serde_json::from_value(saved.snapshot)?))?;
        ensure!(
            search.generation() <= search.generations(),
            "it has already spent {} evaluations, which is over the budget",
            search.evaluations()
        );
        // Nothing else would notice that the game or its aim was edited.
        let (then, now) = (saved.history.last().context("it has no history")?.best, search.best_score());
        ensure!(
            best_first(then, now).is_eq(),
            "its best tree scored {then}, and now scores {now}: the game has changed, or does not play a seed the same way twice"
        );
        Ok(Run { search, setup, first_best: saved.first_best, history: saved.history })
    }

    fn record(&mut self) {
        self.history
            .push(Training { evaluations: self.search.evaluations(), best: self.search.best_score() });
    }
}

impl<M: Method> Resumable for Run<M> {
    fn progress(&self) -> Progress {
        let search = &self.search;
        Progress {
            generation: search.generation(),
            generations: search.generations(),
            best: search.best_score(),
        }
    }

    fn step(&mut self) -> Result<()> {
        self.search.step()?;
        self.record();
        Ok(())
    }

    fn save(&self, path: &Path) -> Result<()> {
        let checkpoint = Checkpoint {
            setup: self.setup.clone(),
            first_best: self.first_best.clone(),
            history: self.history.clone(),
            snapshot: self.search.snapshot(),
        };
        FORMAT.save(path, &checkpoint)
    }
}
