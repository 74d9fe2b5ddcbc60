//! The generator's random choices.

use std::ops::RangeInclusive;

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// Draws whose values never change between platforms or library versions.
pub struct Dice(SplitMix64);

impl Dice {
    /// Each `variant` of a seed is an unrelated stream.
    pub fn new(seed: u64, variant: u64) -> Dice {
        let mixed = SplitMix64::seed_from_u64(seed).next_u64();
        Dice(SplitMix64::seed_from_u64(mixed ^ variant))
    }

    /// A number of the range, or its start if it is empty.
    pub fn roll(&mut self, range: RangeInclusive<i32>) -> i32 {
        let sides = (range.end() - range.start() + 1).max(1);
        range.start() + (self.0.next_u64() % sides as u64) as i32
    }

    /// True `times` in `out_of`.
    pub fn chance(&mut self, times: i32, out_of: i32) -> bool {
        self.roll(1..=out_of) <= times
    }

    /// One of the choices, in proportion to its weight.
    pub fn weighted<T: Copy>(&mut self, choices: &[(T, i32)]) -> T {
        let mut ticket = self.roll(1..=choices.iter().map(|(_, weight)| weight).sum());
        let winner = choices.iter().find(|(_, weight)| {
            ticket -= weight;
            ticket <= 0
        });
        winner.expect("the ticket is within the total weight").0
    }
}
