//! Which cases each generation trains on.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// The paper's five ways of choosing training mapsets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "mario", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Regime {
    /// One mapset throughout.
    Single,
    /// Five mapsets throughout.
    Five,
    /// One mapset, replaced every generation.
    Change1,
    /// Five mapsets, the oldest replaced every generation.
    Slide,
    /// Five mapsets, all replaced every generation.
    Change5,
}

impl Regime {
    /// The seeds of a generation. The two fixed regimes start at `fixed`.
    pub(super) fn seeds(self, generation: u64, fixed: u64) -> Range<u64> {
        let (first, count) = match self {
            Regime::Single => (fixed, 1),
            Regime::Five => (fixed, 5),
            Regime::Change1 => (generation, 1),
            Regime::Slide => (generation + 1, 5),
            Regime::Change5 => (5 * generation + 1, 5),
        };
        first..first + count
    }

    /// An offspring is charged for every mapset, a parent for those that are new to it.
    pub(super) fn evaluations_per_place(self) -> u64 {
        let (before, now) = (self.seeds(0, 0), self.seeds(1, 0));
        now.map(|seed| 1 + u64::from(!before.contains(&seed))).sum()
    }
}

impl fmt::Display for Regime {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}
