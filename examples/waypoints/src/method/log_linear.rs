//! M for the detour method.

use std::{collections::BTreeMap, iter, sync::OnceLock};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Choice, Classifier, PerChoice};

/// A saved model is refitted when it is first used, so this is part of the format.
const FITTING_ROUNDS: usize = 40;
/// Fitting takes time in the square of the number of features.
const MAX_SAVED_FEATURES: usize = 32;

/// A choice's label, then the values of its features.
type Description = SmallVec<[u32; 8]>;
/// The choice taken, then those passed over.
type Offer = PerChoice<Description>;
/// A place in a description and the value there.
type Factor = (usize, u32);

/// A conditional logit: a choice weighs the product of one factor for its label and one for
/// each feature.
///
/// Unlike Naive Bayes it learns from the choices passed over too, so it can tell a step that
/// people avoid from one that walls seldom allow, and features may overlap.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "Vec<(Offer, u64)>", into = "Vec<(Offer, u64)>")]
pub struct LogLinear {
    offers: BTreeMap<Offer, u64>,
    factors: OnceLock<FxHashMap<Factor, f64>>,
}

impl Classifier for LogLinear {
    fn learn(&mut self, choices: &[Choice], taken: usize) {
        let mut offer: Offer = choices.iter().map(|choice| describe(choice).collect()).collect();
        offer.swap(0, taken);
        offer[1..].sort();
        *self.offers.entry(offer).or_default() += 1;
        self.factors.take();
    }

    fn weigh(&self, choices: &[Choice]) -> PerChoice<f64> {
        let factors = self.factors.get_or_init(|| fit(&self.offers));
        let weigh =
            |choice| describe(choice).enumerate().filter_map(|key| factors.get(&key)).product::<f64>();
        choices.iter().map(weigh).collect()
    }
}

fn describe(choice: &Choice) -> impl Iterator<Item = u32> {
    iter::once(choice.label).chain(choice.features.iter().map(|feature| feature.value))
}

/// Scales the factors of one feature at a time until each is taken as often as the model
/// expects. One added to both sides keeps a rare factor near 1.
fn fit(offers: &BTreeMap<Offer, u64>) -> FxHashMap<Factor, f64> {
    let mut slots = FxHashMap::<Factor, usize>::default();
    let mut slot_of = |factor| {
        let next = slots.len();
        *slots.entry(factor).or_insert(next)
    };
    let mut numbered = Vec::<(PerChoice<Vec<usize>>, f64)>::new();
    for (offer, &times) in offers {
        let number = |choice: &Description| choice.iter().copied().enumerate().map(&mut slot_of).collect();
        numbered.push((offer.iter().map(number).collect(), times as f64));
    }
    let places = slots.keys().map(|(place, _)| place + 1).max().unwrap_or(0);
    let mut factors = vec![1.0; slots.len()];
    for place in (0..FITTING_ROUNDS).flat_map(|_| 0..places) {
        rescale(&mut factors, &numbered, place);
    }
    slots.into_iter().map(|(factor, slot)| (factor, factors[slot])).collect()
}

fn rescale(factors: &mut [f64], offers: &[(PerChoice<Vec<usize>>, f64)], place: usize) {
    let mut taken = vec![0.0; factors.len()];
    let mut expected = taken.clone();
    for (offer, times) in offers {
        let weigh = |choice: &Vec<usize>| choice.iter().map(|&slot| factors[slot]).product::<f64>();
        let weights: PerChoice<f64> = offer.iter().map(weigh).collect();
        let scale = times / weights.iter().sum::<f64>();
        for (rank, (choice, weight)) in offer.iter().zip(weights).enumerate() {
            if let Some(&slot) = choice.get(place) {
                expected[slot] += weight * scale;
                taken[slot] += if rank == 0 { *times } else { 0.0 };
            }
        }
    }
    for ((factor, taken), expected) in factors.iter_mut().zip(taken).zip(expected) {
        if expected > 0.0 {
            *factor = (taken + 1.0) / (expected / *factor + 1.0);
        }
    }
}

impl TryFrom<Vec<(Offer, u64)>> for LogLinear {
    type Error = String;

    fn try_from(offers: Vec<(Offer, u64)>) -> Result<Self, String> {
        if offers.iter().flat_map(|(offer, _)| offer).any(|choice| choice.len() > 1 + MAX_SAVED_FEATURES) {
            return Err(format!("a choice has more than {MAX_SAVED_FEATURES} features"));
        }
        Ok(Self { offers: offers.into_iter().collect(), factors: OnceLock::new() })
    }
}

impl From<LogLinear> for Vec<(Offer, u64)> {
    fn from(model: LogLinear) -> Self {
        model.offers.into_iter().collect()
    }
}
