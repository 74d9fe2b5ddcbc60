//! The paper's Position/Goal model: the same classifier, with no tree and no path.

use std::sync::Arc;

use rand::{Rng, RngExt};

use super::{Choice, Classifier, Feature, Features, NaiveBayes, PerChoice, pick};
use crate::data::{Cell, Direction, Map, Trace, Track, Walk};

/// Predicts the absolute next cell from the position, the goal and the visited neighbours.
#[derive(Debug, Default)]
pub struct PositionGoal {
    /// A cell of one map says nothing about another map.
    by_map: Vec<(Arc<Map>, NaiveBayes)>,
}

impl PositionGoal {
    /// Learns from every move of `traces`.
    pub fn train(traces: &[&Trace]) -> Self {
        let mut model = Self::default();
        for trace in traces {
            let map = trace.track().map();
            let index = model.index_of(map).unwrap_or_else(|| {
                model.by_map.push((Arc::clone(map), NaiveBayes::default()));
                model.by_map.len() - 1
            });
            learn_trace(&mut model.by_map[index].1, trace);
        }
        model
    }

    /// Walks from the start of `errand` to each of its goals, for at most `steps` steps.
    pub fn walk(&self, errand: &Trace, steps: usize, rng: &mut impl Rng) -> Track {
        let untrained = NaiveBayes::default();
        let classifier =
            self.index_of(errand.track().map()).map_or(&untrained, |index| &self.by_map[index].1);
        let mut walk = errand.start();
        for leg in errand.legs() {
            walk.begin_leg();
            while walk.at() != leg.goal && walk.track().cells().len() <= steps {
                let choices = choices(&walk, leg.goal);
                let weights = classifier.weigh(&choices);
                let point = rng.random::<f64>() * weights.iter().sum::<f64>();
                let next = pick(choices.iter().map(|choice| choice.cell).zip(weights), point);
                walk.step(next.unwrap_or(walk.at()));
            }
        }
        walk.into_track()
    }

    fn index_of(&self, map: &Arc<Map>) -> Option<usize> {
        self.by_map.iter().position(|(known, _)| Map::same(known, map))
    }
}

fn learn_trace(classifier: &mut NaiveBayes, trace: &Trace) {
    let mut walk = trace.start();
    for leg in trace.legs() {
        trace.catch_up(&mut walk, leg);
        for &next in &trace.track().cells()[leg.steps.clone()] {
            let choices = choices(&walk, leg.goal);
            if let Some(taken) = choices.iter().position(|choice| choice.cell == next) {
                classifier.learn(&choices, taken);
            }
            walk.step(next);
        }
    }
}

fn choices(walk: &Walk, goal: Cell) -> PerChoice<Choice> {
    let (map, at) = (walk.track().map(), walk.at());
    let place = |cell: Cell| Feature {
        value: (cell.y * map.width() as i32 + cell.x) as u32,
        values: (map.width() * map.height()) as u32,
    };
    let visited = Direction::ALL.map(|way| walk.visited(at.step(way)).into());
    let features: Features = [place(at), place(goal)].into_iter().chain(visited).collect();
    let describe = |cell| Choice { cell, label: place(cell).value, features: features.clone() };
    map.neighbours(at).map(describe).collect()
}
