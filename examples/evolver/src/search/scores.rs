//! Scores individuals in parallel, playing no tree twice on one case.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::{Individual, Problem, individual};
use crate::grammar::{Derivation, Grammar, GrammarError};

/// Trees that have died out are often bred again, so their scores are kept for a while.
const REMEMBERED_GENERATIONS: u64 = 20;

pub struct Scores<'a, P: Problem> {
    problem: &'a P,
    grammar: &'a Grammar,
    cases: Vec<(u64, P::Case)>,
    known: HashMap<Arc<Derivation>, Known<P::Program>>,
    turn: u64,
}

struct Known<Program> {
    program: Option<Program>,
    by_seed: Vec<(u64, f64)>,
    last_turn: u64,
}

impl<Program> Known<Program> {
    fn score(&self, seed: u64) -> Option<f64> {
        self.by_seed.iter().find(|(played, _)| *played == seed).map(|(_, score)| *score)
    }
}

pub fn load<P: Problem>(
    problem: &P,
    grammar: &Grammar,
    derivation: &Derivation,
) -> Result<P::Program, GrammarError> {
    let text = grammar.text(derivation);
    problem.load(&text).map_err(|fault| {
        let lines = text.split_inclusive('\n').take(fault.line.saturating_sub(1));
        let line_start: usize = lines.map(str::len).sum();
        let letters = text[line_start..].chars().take(fault.column.saturating_sub(1));
        let offset = line_start + letters.map(char::len_utf8).sum::<usize>();
        let cause = format!("this yields a tree that does not load: {}", fault.cause);
        GrammarError::new(grammar.line_behind(derivation, offset), cause)
    })
}

impl<'a, P: Problem> Scores<'a, P> {
    pub fn new(problem: &'a P, grammar: &'a Grammar) -> Self {
        Scores { problem, grammar, cases: Vec::new(), known: HashMap::new(), turn: 0 }
    }

    pub fn fresh(&self) -> Self {
        Scores::new(self.problem, self.grammar)
    }

    /// Moves on to these cases, keeping what is known about those that stay.
    pub fn turn_to(&mut self, seeds: impl IntoIterator<Item = u64>) {
        let mut earlier: HashMap<_, _> = self.cases.drain(..).collect();
        let case = |seed| (seed, earlier.remove(&seed).unwrap_or_else(|| self.problem.case(seed)));
        self.cases = seeds.into_iter().map(case).collect();
        self.known.retain(|_, known| {
            known.by_seed.retain(|(seed, _)| !earlier.contains_key(seed));
            if known.last_turn < self.turn {
                known.program = None;
            }
            known.last_turn + REMEMBERED_GENERATIONS > self.turn
        });
        self.turn += 1;
    }

    /// Gives each individual its mean score on the present cases, and puts the best first.
    pub fn rank(&mut self, individuals: &mut [Individual]) -> Result<(), GrammarError> {
        let mut seen = std::collections::HashSet::new();
        let different =
            individuals.iter().map(|individual| &individual.derivation).filter(|tree| seen.insert(*tree));
        let unplayed = || Known { program: None, by_seed: Vec::new(), last_turn: 0 };
        let mut work: Vec<_> =
            different.map(|tree| (tree.clone(), self.known.remove(tree).unwrap_or_else(unplayed))).collect();
        let outcomes: Vec<_> =
            work.par_iter_mut().with_max_len(1).map(|(tree, known)| self.complete(tree, known)).collect();
        // In order, so that the error does not depend on which thread was first.
        outcomes.into_iter().collect::<Result<(), _>>()?;
        self.known.extend(work);
        for individual in individuals.iter_mut() {
            let known = &self.known[&individual.derivation];
            let total: f64 = self.cases.iter().filter_map(|(seed, _)| known.score(*seed)).sum();
            individual.fitness = total / self.cases.len().max(1) as f64;
        }
        individual::sort(individuals);
        Ok(())
    }

    fn complete(&self, tree: &Derivation, known: &mut Known<P::Program>) -> Result<(), GrammarError> {
        known.last_turn = self.turn;
        let missing: Vec<_> = self.cases.iter().filter(|(seed, _)| known.score(*seed).is_none()).collect();
        if !missing.is_empty() {
            let program = known.program.take().map_or_else(|| load(self.problem, self.grammar, tree), Ok)?;
            known.by_seed.par_extend(
                missing.par_iter().map(|(seed, case)| (*seed, self.problem.score(&program, case))),
            );
            known.program = Some(program);
        }
        Ok(())
    }

    /// The individual without the blocks that never fire on the present cases.
    pub fn prune(&self, individual: &Individual) -> Result<Individual, GrammarError> {
        let program = load(self.problem, self.grammar, &individual.derivation)?;
        let cases: Vec<_> = self.cases.iter().map(|(_, case)| case).collect();
        Ok(individual.without_blocks(self.grammar, &self.problem.idle_blocks(&program, &cases)))
    }
}
