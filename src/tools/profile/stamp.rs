//! Counting ticks for something that may be used more than once in a tick.

/// Counts ticks, however often each is noted.
#[derive(Clone, Copy, Default)]
pub(super) struct Stamp {
    pub ticks: u64,
    latest: u64,
}

impl Stamp {
    /// `tick` counts from 1. Returns whether it is new.
    #[inline]
    pub fn note(&mut self, tick: u64) -> bool {
        let is_new = self.latest != tick;
        self.ticks += u64::from(is_new);
        self.latest = tick;
        is_new
    }

    /// Takes back the note of a tick, if it has one.
    pub fn withdraw(&mut self, tick: u64) {
        if self.latest == tick {
            *self = Stamp { ticks: self.ticks - 1, latest: 0 };
        }
    }
}
