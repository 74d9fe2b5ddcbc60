use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// An agent's random numbers. Only exact operations are used, so every platform draws the same.
#[derive(Clone)]
pub(crate) struct Random(SplitMix64);

impl Random {
    /// The seed is mixed once, so that no pattern among seeds makes one stream a shifted copy of another.
    #[inline]
    pub fn new(seed: u64) -> Random {
        Random(SplitMix64::seed_from_u64(SplitMix64::seed_from_u64(seed).next_u64()))
    }

    /// Goes on from a [`Random::state`].
    pub fn resume(state: u64) -> Random {
        Random(SplitMix64::from_seed(state.to_le_bytes()))
    }

    pub fn state(&self) -> u64 {
        u64::from_le_bytes(self.0.state())
    }

    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform in `0.0..1.0`.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Uniform in `0..bound`, or 0 if that range is empty.
    #[inline]
    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.bits()) * u128::from(bound)) >> 64) as u64
    }

    /// Exponential with mean 1, by von Neumann's comparisons: `ln` differs between platforms.
    pub fn exponential(&mut self) -> f64 {
        let mut whole = 0.0;
        loop {
            let fraction = self.unit();
            let (mut last, mut run_is_odd) = (fraction, true);
            loop {
                let next = self.unit();
                if next >= last {
                    break;
                }
                (last, run_is_odd) = (next, !run_is_odd);
            }
            if run_is_odd {
                return whole + fraction;
            }
            whole += 1.0;
        }
    }
}
