//! The two things that a node has a share of.

use std::ops::{Add, AddAssign, Sub};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Measure {
    /// A share of ticks is usage.
    Ticks,
    Time,
}

/// Ticks and nanoseconds, of a node or of a whole stretch of a run. Only estimates are made from these.
#[derive(Clone, Copy, Default)]
pub(super) struct Amounts {
    pub ticks: f64,
    pub time: f64,
}

impl Amounts {
    pub fn new(ticks: u64, nanoseconds: u128) -> Amounts {
        Amounts { ticks: ticks as f64, time: nanoseconds as f64 }
    }

    pub fn of(self, measure: Measure) -> f64 {
        match measure {
            Measure::Ticks => self.ticks,
            Measure::Time => self.time,
        }
    }

    pub fn times(self, other: Amounts) -> Amounts {
        Amounts { ticks: self.ticks * other.ticks, time: self.time * other.time }
    }
}

impl Add for Amounts {
    type Output = Amounts;

    fn add(self, other: Amounts) -> Amounts {
        Amounts { ticks: self.ticks + other.ticks, time: self.time + other.time }
    }
}

impl AddAssign for Amounts {
    fn add_assign(&mut self, other: Amounts) {
        *self = *self + other;
    }
}

impl Sub for Amounts {
    type Output = Amounts;

    fn sub(self, other: Amounts) -> Amounts {
        Amounts { ticks: self.ticks - other.ticks, time: self.time - other.time }
    }
}

/// The variance of a share, from the spread between the samples of a run.
///
/// `squares` sums, over the samples, the square of how far the node's amount is from what its share predicts.
pub(super) fn variance_of_share(squares: f64, samples: f64, whole: f64) -> f64 {
    squares.max(0.0) * samples / (samples - 1.0) / (whole * whole)
}

/// With fewer samples than this, their spread says too little.
pub(super) const FEWEST_SAMPLES: u64 = 8;
