//! All that the game's threads and the pages' threads share.
//!
//! No lock is held while a socket is used. The roster's may be held when another is taken, and not the reverse.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard};

use serde::Serialize;

use super::breakpoint::{Breakpoint, Hit};
use super::listing::Query;
use super::lock;
use super::population::Populations;
use super::roster::Roster;

const KEPT_NOTICES: usize = 16;

#[derive(Default)]
pub(super) struct Hub {
    pub title: String,
    /// Tells a page that the game has been restarted.
    pub run: String,
    /// Written only with [`Hub::control`] held, so that it agrees with the hit.
    pub is_paused: AtomicBool,
    pub is_closed: AtomicBool,
    /// Until a crowd has been searched for that agent.
    pub has_new_pick: AtomicBool,
    /// How many agents have a key waiting to be set.
    pub agents_with_writes: Arc<AtomicUsize>,
    pub populations: Populations,
    roster: Mutex<Roster>,
    control: Mutex<Control>,
}

/// What the pages have asked for, and what they are to be told.
#[derive(Default)]
pub(super) struct Control {
    pub query: Query,
    pub breakpoints: Arc<[Breakpoint]>,
    pub hit: Option<Hit>,
    /// The picked agent's next tick pauses the game.
    is_stepping: bool,
    pub errors: Option<String>,
    /// For every page that connects.
    pub warning: Option<String>,
    pub mocks: Option<Vec<MockedLeaf>>,
    pub wanted_mocks: BTreeMap<String, String>,
    notices: VecDeque<Notice>,
    /// With those that are no longer kept.
    pub notice_count: usize,
}

#[derive(Clone, PartialEq, Serialize)]
pub(super) struct MockedLeaf {
    pub leaf: String,
    pub result: String,
}

#[derive(Clone, Serialize)]
pub(super) struct Notice {
    pub text: String,
    pub error: bool,
}

impl Control {
    pub fn notify(&mut self, text: String, error: bool) {
        if self.notices.len() == KEPT_NOTICES {
            self.notices.pop_front();
        }
        self.notices.push_back(Notice { text, error });
        self.notice_count += 1;
    }

    /// The notices that came after the first `seen`.
    pub fn notices_after(&self, seen: usize) -> Vec<Notice> {
        let first_new = self.notices.len().saturating_sub(self.notice_count - seen);
        self.notices.range(first_new..).cloned().collect()
    }
}

/// A page's stay. With none, the debugger does next to nothing, and never holds the game.
pub(super) struct Visit<'a>(&'a Hub);

impl Drop for Visit<'_> {
    fn drop(&mut self) {
        let mut roster = self.0.roster();
        roster.remove_page();
        if !roster.has_pages() {
            self.0.resume();
        }
    }
}

impl Hub {
    pub fn new(title: &str, run: String) -> Hub {
        Hub { title: title.to_owned(), run, ..Hub::default() }
    }

    pub fn roster(&self) -> MutexGuard<'_, Roster> {
        lock(&self.roster)
    }

    pub fn control(&self) -> MutexGuard<'_, Control> {
        lock(&self.control)
    }

    pub fn visit(&self) -> Visit<'_> {
        self.roster().add_page();
        self.has_new_pick.store(true, Release);
        Visit(self)
    }

    pub fn pick(&self, name: String) {
        self.roster().pick(name);
        self.has_new_pick.store(true, Release);
    }

    pub fn close(&self) {
        self.is_closed.store(true, Relaxed);
    }

    /// Returns whether it did. With no page to end the pause, it does not.
    pub fn pause(&self, hit: Option<Hit>) -> bool {
        let roster = self.roster();
        if roster.has_pages() {
            self.set_pace(true, false, hit);
        }
        roster.has_pages()
    }

    pub fn resume(&self) {
        self.set_pace(false, false, None);
    }

    pub fn step(&self) {
        self.set_pace(false, true, None);
    }

    /// Called after each tick of the picked agent, and after a halt of it that met a breakpoint.
    pub fn pause_if_due(&self, hit: Option<Hit>) {
        let is_stepping = self.control().is_stepping;
        if hit.is_some() || is_stepping {
            self.pause(hit);
        }
    }

    fn set_pace(&self, is_paused: bool, is_stepping: bool, hit: Option<Hit>) {
        let mut control = self.control();
        control.is_stepping = is_stepping;
        control.hit = hit;
        self.is_paused.store(is_paused, Relaxed);
    }
}
