//! Grammatical evolution, as an experiment's method.

use std::ops::Range;

use anyhow::Result;

use super::{Champion, Method};
use crate::champion::{FINALISTS, indent};
use crate::grammar::Grammar;
use crate::search::{Individual, Problem, Search, Settings, Snapshot};

pub struct Evolution<'a, P: Problem> {
    search: Search<'a, P>,
    grammar: &'a Grammar,
    settings: &'a Settings,
    start: Option<Individual>,
}

impl<'a, P: Problem> Evolution<'a, P> {
    pub fn open(
        problem: &'a P,
        grammar: &'a Grammar,
        settings: &'a Settings,
        start: Option<Individual>,
        saved: Option<Snapshot>,
    ) -> Result<Self> {
        let search = match saved {
            None => Search::start_from(problem, grammar, settings, start.as_ref())?,
            Some(snapshot) => Search::resume(problem, grammar, settings, snapshot)?,
        };
        Ok(Evolution { search, grammar, settings, start })
    }
}

impl<P: Problem> Method for Evolution<'_, P> {
    type Snapshot = Snapshot;

    fn generation(&self) -> u64 {
        self.search.generation()
    }

    fn generations(&self) -> u64 {
        self.settings.generations()
    }

    fn evaluations(&self) -> u64 {
        self.search.evaluations()
    }

    fn best_score(&self) -> f64 {
        self.search.best().fitness()
    }

    fn best_text(&self) -> String {
        self.grammar.text(self.search.best().derivation())
    }

    fn step(&mut self) -> Result<()> {
        Ok(self.search.step()?)
    }

    fn snapshot(&self) -> Snapshot {
        self.search.snapshot()
    }

    fn champion(&self, playoff: Range<u64>) -> Result<Champion> {
        let champion = self.search.champion_against(self.start.as_ref(), FINALISTS, playoff)?;
        let text = self.grammar.text(champion.derivation());
        Ok(Champion {
            file: indent(text.clone()).into(),
            text,
            changes: Vec::new(),
            score: champion.fitness(),
        })
    }
}
