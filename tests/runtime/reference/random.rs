//! The agent's random stream, which must stay the same for ever.

use std::cell::Cell;

/// SplitMix64.
pub struct Random(Cell<u64>);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(Random(seed.into()).bits().into())
    }

    pub fn bits(&self) -> u64 {
        let state = self.0.get().wrapping_add(0x9e37_79b9_7f4a_7c15);
        self.0.set(state);
        let mixed = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    pub fn unit(&self) -> f64 {
        (self.bits() >> 11) as f64 / 2f64.powi(53)
    }

    /// Von Neumann's method: the start of the first falling run of odd length, plus the runs before it.
    pub fn exponential(&self) -> f64 {
        let mut falling = vec![self.unit()];
        let mut refused = 0.0;
        loop {
            match self.unit() {
                next if next < falling[falling.len() - 1] => falling.push(next),
                _ if falling.len() % 2 == 1 => return refused + falling[0],
                _ => (refused, falling) = (refused + 1.0, vec![self.unit()]),
            }
        }
    }
}
