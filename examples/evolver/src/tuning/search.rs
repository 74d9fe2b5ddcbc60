//! A search for keys' values: the best quarter of a generation survives, and breeds the rest.

use std::ops::Range;

use anyhow::{Result, ensure};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::key::TunedKey;
use super::{TunedFile, Tuning};
use crate::champion::FINALISTS;
use crate::experiment::{Champion, Method};
use crate::search::{Problem, best_first, random};

/// The sizes of a mutation, as shares of a key's range. Small ones refine, and large ones leave a plateau.
const MUTATION_SIZES: [f64; 6] = [0.02, 0.04, 0.08, 0.16, 0.32, 0.64];

/// One value for each key.
type Values = Vec<f64>;

#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    generation: u64,
    population: Vec<Values>,
}

pub struct KeySearch<'a, P> {
    problem: &'a P,
    file: &'a TunedFile,
    tuning: &'a Tuning,
    generation: u64,
    /// With their scores, best first.
    population: Vec<(Values, f64)>,
}

impl<'a, P: Problem> KeySearch<'a, P> {
    /// Generation 0 is the designer's own values, and others drawn evenly from the ranges.
    pub fn open(
        problem: &'a P,
        file: &'a TunedFile,
        tuning: &'a Tuning,
        saved: Option<Snapshot>,
    ) -> Result<Self> {
        let Snapshot { generation, population } = saved.unwrap_or_else(|| {
            let mut random = random(tuning.seed, 0);
            let drawn = (1..tuning.population).map(|_| draw(&file.keys, &mut random));
            Snapshot { generation: 0, population: std::iter::once(file.defaults()).chain(drawn).collect() }
        });
        ensure!(
            population.len() == tuning.population as usize
                && population.iter().all(|values| values.len() == file.keys.len()),
            "the saved population does not fit the file's keys"
        );
        let mut search = KeySearch { problem, file, tuning, generation, population: Vec::new() };
        search.population = search.rank(population, &search.training_cases())?;
        Ok(search)
    }

    /// Each generation has new cases, so a survivor's luck does not last.
    fn training_cases(&self) -> Vec<P::Case> {
        let count = u64::from(self.tuning.cases);
        self.cases(self.generation * count..(self.generation + 1) * count)
    }

    fn cases(&self, seeds: Range<u64>) -> Vec<P::Case> {
        seeds.map(|seed| self.problem.case(seed)).collect()
    }

    fn score(&self, values: &[f64], cases: &[P::Case]) -> Result<f64> {
        let program = self.file.load(self.problem, values)?;
        let scores: Vec<f64> = cases.par_iter().map(|case| self.problem.score(&program, case)).collect();
        Ok(scores.iter().sum::<f64>() / scores.len() as f64)
    }

    /// Ties keep their order, which keeps runs repeatable.
    fn rank(&self, candidates: Vec<Values>, cases: &[P::Case]) -> Result<Vec<(Values, f64)>> {
        let scores: Vec<_> = candidates.par_iter().map(|values| self.score(values, cases)).collect();
        // In order, so that an error does not depend on which thread was first.
        let scores = scores.into_iter().collect::<Result<Vec<_>>>()?;
        let mut ranked: Vec<_> = candidates.into_iter().zip(scores).collect();
        ranked.sort_by(|(_, a), (_, b)| best_first(*a, *b));
        Ok(ranked)
    }

    fn leaders(&self, count: usize) -> Vec<Values> {
        self.population.iter().take(count).map(|(values, _)| values.clone()).collect()
    }
}

impl<P: Problem> Method for KeySearch<'_, P> {
    type Snapshot = Snapshot;

    fn generation(&self) -> u64 {
        self.generation
    }

    fn generations(&self) -> u64 {
        self.tuning.evaluations / self.tuning.evaluations_per_generation() - 1
    }

    fn evaluations(&self) -> u64 {
        (self.generation + 1) * self.tuning.evaluations_per_generation()
    }

    fn best_score(&self) -> f64 {
        self.population[0].1
    }

    fn best_text(&self) -> String {
        self.file.text(&self.population[0].0)
    }

    fn step(&mut self) -> Result<()> {
        self.generation += 1;
        let mut random = random(self.tuning.seed, self.generation);
        let survivors = self.leaders(self.population.len() / 4);
        let mut next = survivors.clone();
        next.resize_with(self.population.len(), || {
            if self.tuning.at_random {
                draw(&self.file.keys, &mut random)
            } else {
                breed(&self.file.keys, &survivors, &mut random)
            }
        });
        self.population = self.rank(next, &self.training_cases())?;
        Ok(())
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot { generation: self.generation, population: self.leaders(self.population.len()) }
    }

    /// The designer's own values play too, and each key gets its old default back unless that scores less.
    fn champion(&self, playoff: Range<u64>) -> Result<Champion> {
        let (cases, defaults) = (self.cases(playoff), self.file.defaults());
        let finalists = [vec![defaults.clone()], self.leaders(FINALISTS)].concat();
        let (mut values, mut score) = self.rank(finalists, &cases)?.swap_remove(0);
        for (number, default) in defaults.into_iter().enumerate() {
            if values[number] == default {
                continue;
            }
            let mut restored = values.clone();
            restored[number] = default;
            let restored_score = self.score(&restored, &cases)?;
            if best_first(restored_score, score).is_le() {
                (values, score) = (restored, restored_score);
            }
        }
        Ok(Champion {
            text: self.file.text(&values),
            file: self.file.bytes(&values)?,
            changes: self.file.changes(&values),
            score,
        })
    }
}

fn draw(keys: &[TunedKey], random: &mut impl Rng) -> Values {
    // Half a step beyond each bound gives the bounds the same chance as the values between them.
    let mut draw_one = |key: &TunedKey| {
        let width = key.max - key.min + key.step();
        key.round(key.min - key.step() / 2.0 + width * random.random::<f64>())
    };
    keys.iter().map(&mut draw_one).collect()
}

/// As in differential evolution, a survivor moves by part of the difference between two survivors.
/// That follows keys which must change together. Then one key mutates, on average.
fn breed(keys: &[TunedKey], survivors: &[Values], random: &mut impl Rng) -> Values {
    let [parent, from, to] = [(); 3].map(|()| &survivors[random.random_range(0..survivors.len())]);
    let part = random.random_range(0.0..0.8);
    let child = keys.iter().enumerate().map(|(number, key)| {
        let mut value = parent[number] + part * (to[number] - from[number]);
        if random.random_range(0..keys.len()) == 0 {
            let size = MUTATION_SIZES.choose(random).expect("there are sizes") * (key.max - key.min);
            value += size.max(key.step()) * random.random_range(-1.0..1.0);
        }
        key.round(value)
    });
    child.collect()
}
