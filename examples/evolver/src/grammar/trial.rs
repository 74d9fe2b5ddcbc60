//! Tries every production once, so that a slip shows now and not hours into a run.

use std::collections::{HashSet, VecDeque};

use super::{Derivation, Grammar, GrammarError, Symbol};

/// A rule, and one of its productions.
type Step = (usize, usize);

impl Grammar {
    /// Gives `accept` a small derivation for each production that the start can reach.
    pub(crate) fn try_productions(
        &self,
        accept: impl Fn(&Derivation) -> Result<(), GrammarError>,
    ) -> Result<(), GrammarError> {
        let mut sound = HashSet::new();
        let mut first_failure = None;
        for (rule, route) in self.routes() {
            for production in 0..self.rules[rule].productions.len() {
                let Some((derivation, steps)) =
                    self.smallest_with([&route[..], &[(rule, production)]].concat())
                else {
                    continue;
                };
                match accept(&derivation) {
                    Ok(()) => sound.extend(steps),
                    Err(error) => drop(first_failure.get_or_insert((error, steps))),
                }
            }
        }
        let Some((mut error, steps)) = first_failure else { return Ok(()) };
        // A missing or spare tag is noticed far from its cause, in text that does well elsewhere.
        let suspects = steps.iter().filter(|step| !sound.contains(*step));
        let lines: Vec<usize> = suspects.flat_map(|&step| self.text_lines(step)).collect();
        if !lines.contains(&error.line) {
            error.line = lines.first().copied().unwrap_or(error.line);
        }
        Err(error)
    }

    fn text_lines(&self, (rule, production): Step) -> impl Iterator<Item = usize> {
        self.rules[rule].productions[production].symbols.iter().filter_map(|symbol| match symbol {
            Symbol::Text { line, .. } => Some(*line),
            _ => None,
        })
    }

    /// The derivation that takes `route` and is otherwise as low as can be, with all its steps.
    fn smallest_with(&self, route: Vec<Step>) -> Option<(Derivation, Vec<Step>)> {
        let mut route = route.into_iter().peekable();
        let mut steps = Vec::new();
        let choose = |rule: usize, _| {
            let planned = route.next_if(|(wanted, _)| *wanted == rule);
            let step = planned.unwrap_or_else(|| (rule, self.rules[rule].shallowest()));
            steps.push(step);
            Some(step.1)
        };
        Some((self.derive(choose, |_| {})?, steps))
    }

    /// Each reachable rule, with the fewest steps that lead to it.
    fn routes(&self) -> Vec<(usize, Vec<Step>)> {
        let mut reached = vec![false; self.rules.len()];
        reached[0] = true;
        let mut waiting = VecDeque::from([(0, Vec::new())]);
        let mut routes = Vec::new();
        while let Some((rule, route)) = waiting.pop_front() {
            for (number, production) in self.rules[rule].productions.iter().enumerate() {
                for next in production.rules().filter(|&next| !std::mem::replace(&mut reached[next], true)) {
                    waiting.push_back((next, [&route[..], &[(rule, number)]].concat()));
                }
            }
            routes.push((rule, route));
        }
        routes
    }
}
