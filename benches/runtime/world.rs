//! What every contender's leaves work on.

use std::time::Duration;

use tickwood::Status;

pub const DT: Duration = Duration::from_millis(16);

/// One agent's senses and deeds.
#[derive(Clone)]
pub struct World {
    /// A condition reads one bit of it.
    word: u64,
    random: u64,
    /// Every action mixes its number in, so equal checksums mean equal calls in equal order.
    pub checksum: u64,
    /// Ticks that the running action still needs.
    pub ticks_left: u32,
}

/// How the word is redrawn before each tick.
#[derive(Clone, Copy)]
pub enum Draw {
    Coins,
    /// Of 20 pairs of bits, exactly one has both set. The others have a random first bit.
    OneBlock,
    /// About one tick in 20 has one of the four lowest bits set.
    RareAlarm,
    /// The five lowest bits change every 32 ticks or so, and are mostly clear. The rest are coins.
    Moods,
}

impl World {
    pub fn new(seed: u64) -> World {
        World { word: 0, random: seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1, checksum: 0, ticks_left: 0 }
    }

    #[inline(always)]
    pub fn redraw(&mut self, draw: Draw) {
        self.random ^= self.random << 13;
        self.random ^= self.random >> 7;
        self.random ^= self.random << 17;
        let (coins, below) = (self.random, |bound: u64| ((self.random >> 44) * bound) >> 20);
        self.word = match draw {
            Draw::Coins => coins,
            Draw::OneBlock => coins & 0x55_5555_5555 | 3 << (2 * below(20)),
            Draw::RareAlarm => u64::from(below(20) == 0) << (coins & 3),
            Draw::Moods if below(32) == 0 => coins & !31 | coins & coins >> 20 & 31,
            Draw::Moods => coins & !31 | self.word & 31,
        };
    }

    #[inline(always)]
    pub fn is(&self, bit: u32) -> bool {
        self.word >> bit & 1 == 1
    }

    #[inline(always)]
    pub fn act(&mut self, number: u64) {
        self.checksum = self.checksum.wrapping_mul(31).wrapping_add(number);
    }

    /// An action that is called `ticks` times.
    #[inline(always)]
    pub fn work(&mut self, number: u32, ticks: u32) -> Status {
        self.act(number.into());
        self.ticks_left = if self.ticks_left == 0 { ticks } else { self.ticks_left } - 1;
        if self.ticks_left == 0 { Status::Success } else { Status::Running }
    }

    /// What `Add` writes, given the two keys that it read.
    #[inline(always)]
    pub fn add(&mut self, total: u32, step: u32) -> u32 {
        let sum = total.wrapping_add(step);
        self.act(sum.into());
        sum
    }
}

/// The keys that `Add` reads, and their first values. It writes the first.
pub const KEYS: [(&str, u32); 2] = [("total", 0), ("step", 3)];

/// One agent of one runtime.
pub trait Brain {
    fn tick(&mut self, world: &mut World);
}
