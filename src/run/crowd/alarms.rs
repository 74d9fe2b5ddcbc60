//! When each of a crowd's agents is due. A frame reads this one column, and no agent that sleeps.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use slotmap::{DefaultKey, SlotMap};

/// The alarm of an agent that only a write can wake.
const NEVER: u64 = u64::MAX;

/// Times are in nanoseconds, on a clock that only `tick_due` advances.
pub(super) struct Alarms {
    pub clock: u64,
    /// Atomic, so that a member on one thread can wake a mate on another.
    pub due: Vec<AtomicU64>,
    /// The time up to which each agent's own clock has been brought.
    pub settled: Vec<u64>,
    /// Whether any agent may be asleep or behind.
    pub are_set: bool,
}

impl Alarms {
    /// Everyone is due.
    pub fn new(agents: usize) -> Alarms {
        let due = (0..agents).map(|_| AtomicU64::new(0)).collect();
        Alarms { clock: 0, due, settled: vec![0; agents], are_set: false }
    }

    /// Returns `false`, and does nothing, if the clock cannot hold that much more.
    pub fn advance(&mut self, nanoseconds: u64) -> bool {
        let Some(clock) = self.clock.checked_add(nanoseconds).filter(|&clock| clock < NEVER) else {
            return false;
        };
        self.clock = clock;
        self.are_set = true;
        true
    }

    pub fn push(&mut self) {
        self.due.push(AtomicU64::new(0));
        self.settled.push(self.clock);
    }

    pub fn pop(&mut self) {
        self.due.pop();
        self.settled.pop();
    }

    pub fn swap(&mut self, one: usize, other: usize) {
        self.due.swap(one, other);
        self.settled.swap(one, other);
    }

    /// How far an agent's clock is behind.
    pub fn missed(&self, place: usize) -> u64 {
        self.clock - self.settled[place]
    }

    /// For how much longer an agent sleeps.
    pub fn remaining(&self, place: usize) -> u64 {
        match self.due[place].load(Relaxed) {
            NEVER => NEVER,
            due => due.saturating_sub(self.clock),
        }
    }

    pub fn set(&mut self, place: usize, remaining: u64) {
        *self.due[place].get_mut() = self.clock.saturating_add(remaining);
        self.are_set |= remaining > 0;
    }

    /// Returns the time that the agent must now rest for.
    pub fn settle(&mut self, place: usize) -> u64 {
        self.clock - std::mem::replace(&mut self.settled[place], self.clock)
    }
}

impl Clone for Alarms {
    fn clone(&self) -> Self {
        let due = self.due.iter().map(|due| AtomicU64::new(due.load(Relaxed))).collect();
        Alarms { due, settled: self.settled.clone(), ..*self }
    }
}

/// The alarms of a whole crowd, as one batch has them during a frame.
#[derive(Debug)]
pub(super) struct Bell<'a> {
    pub places: &'a SlotMap<DefaultKey, u32>,
    pub due: &'a [AtomicU64],
    pub clock: u64,
    /// Whether other threads may have it too.
    pub is_shared: bool,
    /// Whether a member of this batch has woken anyone since the batch last looked.
    pub has_woken: AtomicBool,
}

impl Bell<'_> {
    pub fn wake(&self, agent: DefaultKey) {
        if let Some(&place) = self.places.get(agent) {
            self.due[place as usize].store(0, Relaxed);
            self.has_woken.store(true, Relaxed);
        }
    }

    #[inline(always)]
    pub fn take_has_woken(&self) -> bool {
        let has_woken = self.has_woken.load(Relaxed);
        if has_woken {
            self.has_woken.store(false, Relaxed);
        }
        has_woken
    }

    /// Lists the positions of the alarms that ring, in `found`.
    #[inline]
    pub fn find_ringing<'f>(&self, alarms: &[AtomicU64], found: &'f mut [u16]) -> &'f [u16] {
        let mut count = 0;
        for (position, alarm) in alarms.iter().enumerate() {
            if alarm.load(Relaxed) <= self.clock {
                found[count] = position as u16;
                count += 1;
            }
        }
        &found[..count]
    }

    /// Gives an agent its turn, which returns how long it may sleep. If it is woken meanwhile, that stands.
    #[inline(always)]
    pub fn reset_after(&self, alarm: &AtomicU64, turn: impl FnOnce() -> u64) {
        alarm.store(NEVER, Relaxed);
        let due = self.clock.saturating_add(turn());
        if self.is_shared {
            alarm.fetch_min(due, Relaxed);
        } else {
            alarm.store(due.min(alarm.load(Relaxed)), Relaxed);
        }
    }
}
