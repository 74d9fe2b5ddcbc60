//! The learning method (L, E, F, M), each part behind a trait of its own.

mod allowance;
mod detour;
mod log_linear;
mod model;
mod naive_bayes;
mod paper;
mod position_goal;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub use allowance::{Allowance, Allowances};
pub use detour::{DetourFeatures, DetourMethod};
pub use log_linear::LogLinear;
pub use model::Model;
pub use naive_bayes::NaiveBayes;
pub use paper::{GridCells, PaperMethod, PathRelative, VisitedFeatures};
pub use position_goal::PositionGoal;

use crate::data::{Cell, Direction, Path, Walk};

/// All that the method may know when a waypoint is set.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    /// The walker's position and memory.
    pub walk: &'a Walk,
    /// The path to its goal.
    pub path: &'a Path,
    /// The way to the waypoint that the path alone would set.
    pub heading: Direction,
    /// How much more the walker means to stray.
    pub allowance: Allowance,
}

/// One categorical feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Feature {
    /// Which value it has.
    pub value: u32,
    /// How many values it could have, for smoothing.
    pub values: u32,
}

impl From<bool> for Feature {
    fn from(value: bool) -> Self {
        Self { value: value.into(), values: 2 }
    }
}

/// The features of one choice, always in the same order.
pub type Features = SmallVec<[Feature; 6]>;

/// One item for each step on offer.
pub type PerChoice<T> = SmallVec<[T; 4]>;

/// A possible waypoint, as E and F describe it.
#[derive(Clone, Debug)]
pub struct Choice {
    /// The waypoint.
    pub cell: Cell,
    /// Its class, from E.
    pub label: u32,
    /// Its features, from F.
    pub features: Features,
}

/// L: the locations that a waypoint may have.
pub trait Locations {
    /// Those one step from the walker. A player's step to any other is not learned from.
    fn around(&self, walk: &Walk) -> PerChoice<Cell>;
}

/// E: the difference between the path's waypoint and another location.
pub trait ErrorFunction {
    /// The class of a step to `to`. Several steps may share one.
    fn label(&self, situation: &Situation, to: Cell) -> u32;
}

/// F: what the walker senses.
pub trait FeatureExtractor {
    /// The features of a step to `to`. They may be the same for every step on offer.
    fn extract(&self, situation: &Situation, to: Cell) -> Features;
}

/// M: the model that learns which step is taken.
pub trait Classifier {
    /// Learns that a player offered `choices` took the one at index `taken`.
    fn learn(&mut self, choices: &[Choice], taken: usize);

    /// A weight for each choice, in proportion to its probability.
    fn weigh(&self, choices: &[Choice]) -> PerChoice<f64>;
}

/// One step that a player took.
#[derive(Clone, Copy, Debug)]
pub struct Example<'a> {
    /// The steps that were on offer.
    pub choices: &'a [Choice],
    /// The index of the one taken.
    pub taken: usize,
    /// Whether it entered a cell already visited on the leg.
    pub revisit: bool,
    /// On the first move of a leg, how many of that leg's moves lead away from its goal.
    pub detours_of_leg: Option<u32>,
}

/// A [`Method`] of any parts, as the tree's leaves use it.
pub trait Learner: Sync {
    /// The steps on offer, described by E and F.
    fn choices(&self, situation: &Situation) -> PerChoice<Choice>;

    /// Trains on one step.
    fn learn(&mut self, example: Example);

    /// The probability of each choice. Blocked steps are not among them, so these sum to 1.
    fn probabilities(&self, choices: &[Choice]) -> PerChoice<f64>;

    /// What has been learned about whole legs.
    fn allowances(&self) -> &Allowances;

    /// How many steps have been learned from.
    fn examples(&self) -> u64 {
        self.allowances().moves()
    }

    /// The waypoint that `roll`, uniform in `0..1`, picks; `None` if no step is on offer.
    fn draw(&self, situation: &Situation, roll: f64) -> Option<Cell> {
        let choices = self.choices(situation);
        let cells = choices.iter().map(|choice| choice.cell);
        pick(cells.zip(self.probabilities(&choices)), roll)
    }
}

/// The paper's tuple. Replace a part by naming another type for it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Method<L, E, F, M> {
    #[serde(skip)]
    locations: L,
    #[serde(skip)]
    error: E,
    #[serde(skip)]
    features: F,
    classifier: M,
    allowances: Allowances,
}

impl<L, E, F, M> Method<L, E, F, M> {
    /// A method made of these parts.
    pub fn new(locations: L, error: E, features: F, classifier: M) -> Self {
        Self { locations, error, features, classifier, allowances: Allowances::default() }
    }
}

impl<L, E, F, M> Learner for Method<L, E, F, M>
where
    L: Locations + Sync,
    E: ErrorFunction + Sync,
    F: FeatureExtractor + Sync,
    M: Classifier + Sync,
{
    fn choices(&self, situation: &Situation) -> PerChoice<Choice> {
        let describe = |cell| Choice {
            cell,
            label: self.error.label(situation, cell),
            features: self.features.extract(situation, cell),
        };
        self.locations.around(situation.walk).into_iter().map(describe).collect()
    }

    fn learn(&mut self, example: Example) {
        self.classifier.learn(example.choices, example.taken);
        self.allowances.learn(&example);
    }

    fn probabilities(&self, choices: &[Choice]) -> PerChoice<f64> {
        let mut weights = self.classifier.weigh(choices);
        let total: f64 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);
        weights
    }

    fn allowances(&self) -> &Allowances {
        &self.allowances
    }
}

/// The item whose stretch of the summed weights holds `point`; the last if rounding leaves none.
fn pick<T>(weighted: impl Iterator<Item = (T, f64)>, mut point: f64) -> Option<T> {
    let mut picked = None;
    for (item, weight) in weighted {
        picked = Some(item);
        point -= weight;
        if point < 0.0 {
            break;
        }
    }
    picked
}
