//! The watched agents, and which of them is picked.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicUsize};
use std::sync::{Arc, Mutex};

use super::lock;
use super::population::Population;
use super::recording::Recording;
use crate::base::index::Id;
use crate::base::status::Status;
use crate::run::program::Pc;

/// The bits of [`Entry::duties`]: what an agent's next tick has to do for the debugger.
pub(super) const COUNT: u8 = 1;
pub(super) const RECORD: u8 = 2;
pub(super) const WRITE: u8 = 4;

const MOST_WAITING_WRITES: usize = 64;
const STATUSES: [Status; 3] = [Status::Success, Status::Failure, Status::Running];
const NO_STATUS: u8 = u8::MAX;

/// A key that the page wants set, or with no value, cleared.
#[derive(serde::Deserialize)]
pub(super) struct KeyWrite {
    pub key: String,
    pub value: Option<String>,
}

/// The writes that wait for one agent's tick. It counts itself among the hub's `agents_with_writes`.
pub(super) struct Writes {
    pub all: Vec<KeyWrite>,
    agents_with_writes: Arc<AtomicUsize>,
}

impl Drop for Writes {
    fn drop(&mut self) {
        self.agents_with_writes.fetch_sub(1, Relaxed);
    }
}

/// One agent, as the pages' threads see it.
#[derive(Default)]
pub(super) struct Entry {
    pub duties: AtomicU8,
    status: AtomicU8,
    deepest_running: AtomicU32,
    /// Unique in the roster.
    pub name: String,
    /// Its place in the list.
    serial: u64,
    /// `None` until its first tick.
    pub population: Mutex<Option<Arc<Population>>>,
    /// The game holds this during the agent's tick, if it is picked.
    pub recording: Mutex<Option<Box<Recording>>>,
    writes: Mutex<Option<Box<Writes>>>,
}

impl Entry {
    #[inline]
    pub fn publish(&self, status: Status, deepest_running: Pc) {
        self.status.store(status as u8, Relaxed);
        self.deepest_running.store(deepest_running.index() as u32, Relaxed);
    }

    pub fn publish_halt(&self) {
        self.status.store(NO_STATUS, Relaxed);
    }

    /// The result of its last tick, unless the game has halted it since.
    pub fn status(&self) -> Option<Status> {
        let published = self.status.load(Relaxed);
        STATUSES.into_iter().find(|&status| status as u8 == published)
    }

    /// Just after a reload it may be an instruction of the tree before.
    pub fn deepest_running(&self) -> Option<usize> {
        (self.status() == Some(Status::Running)).then(|| self.deepest_running.load(Relaxed) as usize)
    }

    pub fn population(&self) -> Option<Arc<Population>> {
        lock(&self.population).clone()
    }

    /// Returns whether there was room.
    pub fn add_write(&self, write: KeyWrite, agents_with_writes: &Arc<AtomicUsize>) -> bool {
        let mut writes = lock(&self.writes);
        let waiting = writes.get_or_insert_with(|| {
            agents_with_writes.fetch_add(1, Relaxed);
            Box::new(Writes { all: Vec::new(), agents_with_writes: Arc::clone(agents_with_writes) })
        });
        let has_room = waiting.all.len() < MOST_WAITING_WRITES;
        if has_room {
            waiting.all.push(write);
            self.duties.fetch_or(WRITE, Relaxed);
        }
        has_room
    }

    pub fn take_writes(&self) -> Option<Box<Writes>> {
        let mut writes = lock(&self.writes);
        self.duties.fetch_and(!WRITE, Relaxed);
        writes.take()
    }

    fn set_duty(&self, duty: u8, is_on: bool) {
        if is_on {
            self.duties.fetch_or(duty, Relaxed);
        } else {
            self.duties.fetch_and(!duty, Relaxed);
        }
    }
}

#[derive(Default)]
pub(super) struct Roster {
    /// By their serials, which is the order in which they came.
    entries: BTreeMap<u64, Arc<Entry>>,
    serials: HashMap<String, u64>,
    next_serial: u64,
    /// The last number given to each name that was taken.
    namesakes: HashMap<String, u64>,
    /// It need not be there: it may have left, or be yet to come.
    picked_name: Option<String>,
    pages: usize,
}

impl Roster {
    pub fn add(&mut self, wanted: String) -> Arc<Entry> {
        let mut name = wanted.clone();
        while self.serials.contains_key(&name) {
            let number = self.namesakes.entry(wanted.clone()).or_insert(1);
            *number += 1;
            name = format!("{wanted} #{number}");
        }
        let serial = self.next_serial;
        self.next_serial += 1;
        self.serials.insert(name.clone(), serial);
        let entry = Arc::new(Entry { name, serial, status: NO_STATUS.into(), ..Entry::default() });
        entry.set_duty(COUNT, self.has_pages());
        entry.set_duty(RECORD, self.has_pages() && self.picked_name() == Some(&entry.name));
        self.entries.insert(serial, Arc::clone(&entry));
        entry
    }

    pub fn remove(&mut self, entry: &Entry) {
        self.entries.remove(&entry.serial);
        self.serials.remove(&entry.name);
    }

    pub fn entries(&self) -> Vec<Arc<Entry>> {
        self.entries.values().cloned().collect()
    }

    pub fn picked_name(&self) -> Option<&str> {
        self.picked_name.as_deref()
    }

    pub fn picked(&self) -> Option<Arc<Entry>> {
        Some(Arc::clone(&self.entries[self.serials.get(self.picked_name()?)?]))
    }

    pub fn pick(&mut self, name: String) {
        if self.picked_name() != Some(&name) {
            self.record_picked(false);
            self.picked_name = Some(name);
            self.record_picked(self.has_pages());
        }
    }

    pub fn has_pages(&self) -> bool {
        self.pages > 0
    }

    pub fn add_page(&mut self) {
        self.pages += 1;
        if self.pages == 1 {
            self.observe_all(true);
        }
    }

    pub fn remove_page(&mut self) {
        self.pages -= 1;
        if self.pages == 0 {
            self.observe_all(false);
        }
    }

    fn observe_all(&self, is_on: bool) {
        self.entries.values().for_each(|entry| entry.set_duty(COUNT, is_on));
        self.record_picked(is_on);
    }

    fn record_picked(&self, is_on: bool) {
        let Some(entry) = self.picked() else { return };
        entry.set_duty(RECORD, false);
        // A recording with a gap would mislead. Waiting for a tick to end could deadlock, as a leaf may add a watch.
        if let Ok(mut recording) = entry.recording.try_lock() {
            *recording = None;
        }
        entry.set_duty(RECORD, is_on);
    }
}
