//! How far people stray over a whole leg.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Example, pick};
use crate::data::Tally;

/// How much more a walker means to stray. The paper's features ignore it.
///
/// For a recorded player it is known in hindsight. An agent gets it from [`Allowances`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Allowance {
    /// Moves away from the goal still to come on this leg.
    pub detours: u32,
    /// Revisits to spare.
    pub revisits: u32,
}

/// The population's detours per leg and its share of revisits.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Allowances {
    moves: u64,
    revisits: u64,
    legs_by_detours: BTreeMap<u32, u64>,
}

impl Allowances {
    pub(super) fn learn(&mut self, example: &Example) {
        self.moves += 1;
        self.revisits += u64::from(example.revisit);
        if let Some(detours) = example.detours_of_leg {
            *self.legs_by_detours.entry(detours).or_default() += 1;
        }
    }

    pub(super) fn moves(&self) -> u64 {
        self.moves
    }

    /// The detours of one learned leg, picked by `roll`, uniform in `0..1`.
    pub fn draw_detours(&self, roll: f64) -> u32 {
        let legs = self.legs_by_detours.iter().map(|(&detours, &legs)| (detours, legs as f64));
        let total: f64 = legs.clone().map(|(_, legs)| legs).sum();
        pick(legs, roll * total).unwrap_or(0)
    }

    /// How many revisits fewer than the population's share a walk has made so far.
    pub fn spare_revisits(&self, walked: Tally) -> u32 {
        let share = self.revisits as f64 / self.moves.max(1) as f64;
        ((share * f64::from(walked.moves)).round() as u32).saturating_sub(walked.revisits)
    }
}
