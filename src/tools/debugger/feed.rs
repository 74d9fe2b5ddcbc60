//! The events for one page. Its thread fetches what is new, so a page that is slow holds up nobody else.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::json;

use super::breakpoint::{Breakpoint, Hit};
use super::http::Connection;
use super::hub::{Hub, MockedLeaf, Notice};
use super::listing::{Listing, Query};
use super::lock;
use super::roster::Entry;
use crate::base::error::quote;
use crate::base::limits;
use crate::run::program::Shape;
use crate::tools::trace::{Record, Trace};
use crate::tools::viewer::{TickEncoder, TreeData, UsageData};

const TICKS_EVERY: Duration = Duration::from_millis(33);
const AGENTS_EVERY: Duration = Duration::from_millis(300);
const USAGE_EVERY: Duration = Duration::from_millis(500);
/// A list of very many agents comes less often, so that making it takes this fraction of a core at most.
const LISTING_SHARE: u32 = 10;

#[derive(PartialEq, Serialize)]
struct PageStatus {
    picked: Option<String>,
    paused: bool,
    hit: Option<Hit>,
    breakpoints: Vec<Breakpoint>,
    errors: Option<String>,
    mocks: Option<Vec<MockedLeaf>>,
}

impl PageStatus {
    fn of(hub: &Hub, picked: Option<String>) -> PageStatus {
        let control = hub.control();
        PageStatus {
            picked,
            paused: hub.is_paused.load(Relaxed),
            hit: control.hit.clone(),
            breakpoints: control.breakpoints.to_vec(),
            errors: control.errors.clone(),
            mocks: control.mocks.clone(),
        }
    }
}

/// What the page has of the picked agent.
struct Shown {
    entry: Arc<Entry>,
    shape: Arc<Shape>,
    /// `None` until the agent has ticked.
    progress: Option<Progress>,
}

struct Progress {
    edition: Arc<()>,
    record_count: usize,
    encoder: TickEncoder,
}

/// Copied out of a recording, so that the game does not wait while it is encoded.
enum News {
    Nothing,
    Records(Vec<Record>),
    /// For a page that has none of this edition, or has missed records that are no longer kept.
    Whole {
        trace: Box<Trace>,
        shape: Arc<Shape>,
        edition: Arc<()>,
        record_count: usize,
    },
}

impl News {
    fn fetch(entry: &Entry, progress: Option<&Progress>) -> News {
        let recording = lock(&entry.recording);
        let Some(recording) = recording.as_ref().filter(|kept| kept.record_count > 0) else {
            return News::Nothing;
        };
        let kept = recording.trace.latest_records();
        let first_new = progress
            .filter(|progress| Arc::ptr_eq(&progress.edition, &recording.edition))
            .and_then(|progress| kept.len().checked_sub(recording.record_count - progress.record_count));
        match first_new {
            Some(first_new) if first_new == kept.len() => News::Nothing,
            Some(first_new) => News::Records(kept.range(first_new..).cloned().collect()),
            None => News::Whole {
                trace: Box::new(recording.trace.clone()),
                shape: Arc::clone(&recording.shape),
                edition: Arc::clone(&recording.edition),
                record_count: recording.record_count,
            },
        }
    }
}

pub(super) struct Feed<'a> {
    hub: &'a Hub,
    connection: Connection,
    status: Option<PageStatus>,
    query: Query,
    shown: Option<Shown>,
    notice_count: usize,
    agents_due: Instant,
    usage_due: Instant,
}

impl<'a> Feed<'a> {
    pub fn new(hub: &'a Hub, connection: Connection) -> Feed<'a> {
        let (now, notice_count) = (Instant::now(), hub.control().notice_count);
        let query = Query::default();
        Feed {
            hub,
            connection,
            status: None,
            query,
            shown: None,
            notice_count,
            agents_due: now,
            usage_due: now,
        }
    }

    /// Goes on until the debugger is dropped. An error means that the page has closed or stalled.
    pub fn run(mut self) -> io::Result<()> {
        self.connection.send_event("hello", &json!({"run": self.hub.run, "title": self.hub.title}))?;
        let warning = self.hub.control().warning.clone();
        warning.map_or(Ok(()), |text| self.send_error(text))?;
        while !self.hub.is_closed.load(Relaxed) {
            let next_round = Instant::now() + TICKS_EVERY;
            self.send_news()?;
            thread::sleep(next_round.saturating_duration_since(Instant::now()));
        }
        Ok(())
    }

    fn send_news(&mut self) -> io::Result<()> {
        let roster = self.hub.roster();
        let (picked_name, picked) = (roster.picked_name().map(str::to_owned), roster.picked());
        drop(roster);
        // A new pick comes before its tree. A pause comes after the tick that caused it.
        let is_new_pick = self.status.as_ref().is_none_or(|sent| sent.picked != picked_name);
        let status = PageStatus::of(self.hub, picked_name);
        if is_new_pick {
            self.shown = None;
            self.send_status(status)?;
            self.send_agents()?;
            self.send_picked(picked)?;
        } else {
            self.send_agents()?;
            self.send_picked(picked)?;
            self.send_status(status)?;
        }
        self.send_notices()
    }

    fn send_status(&mut self, status: PageStatus) -> io::Result<()> {
        if self.status.as_ref() != Some(&status) {
            self.connection.send_event("status", &status)?;
            self.status = Some(status);
        }
        Ok(())
    }

    fn send_notices(&mut self) -> io::Result<()> {
        let control = self.hub.control();
        let notices = control.notices_after(self.notice_count);
        self.notice_count = control.notice_count;
        drop(control);
        notices.iter().try_for_each(|notice| self.connection.send_event("notice", notice))
    }

    fn send_error(&mut self, text: String) -> io::Result<()> {
        self.connection.send_event("notice", &Notice { text, error: true })
    }

    fn send_agents(&mut self) -> io::Result<()> {
        let (query, started) = (self.hub.control().query.clone(), Instant::now());
        if query == self.query && started < self.agents_due {
            return Ok(());
        }
        let entries = self.hub.roster().entries();
        let listing = Listing::new(&entries, &query);
        self.query = query;
        self.agents_due = started + AGENTS_EVERY.max(started.elapsed() * LISTING_SHARE);
        // A slow page must not keep agents that have left.
        drop(entries);
        self.connection.send_event("agents", &listing)
    }

    fn send_picked(&mut self, picked: Option<Arc<Entry>>) -> io::Result<()> {
        let Some(entry) = picked else { return Ok(()) };
        let Some(population) = entry.population() else { return Ok(()) };
        self.shown.take_if(|shown| !Arc::ptr_eq(&shown.entry, &entry));
        if population.shape.nodes.len() > limits::DRAWN_NODES {
            return self.refuse_to_draw(entry, &population.shape);
        }
        let has_tree = self.shown.is_some();
        let progress = self.shown.as_mut().and_then(|shown| shown.progress.as_mut());
        match (News::fetch(&entry, progress.as_deref()), progress) {
            (News::Records(records), Some(progress)) => {
                progress.record_count += records.len();
                self.connection.send_event("ticks", &progress.encoder.encode(&records))?;
            }
            (News::Whole { trace, shape, edition, record_count }, _) => {
                let (encoder, ticks) = TickEncoder::whole(&trace, &shape.nodes);
                self.send_tree(Shown {
                    entry,
                    shape,
                    progress: Some(Progress { edition, record_count, encoder }),
                })?;
                ticks.iter().try_for_each(|ticks| self.connection.send_event("ticks", ticks))?;
            }
            _ if !has_tree => {
                self.send_tree(Shown { entry, shape: Arc::clone(&population.shape), progress: None })?;
            }
            _ => {}
        }
        self.send_usage()
    }

    fn refuse_to_draw(&mut self, entry: Arc<Entry>, shape: &Arc<Shape>) -> io::Result<()> {
        if self.shown.as_ref().is_some_and(|shown| Arc::ptr_eq(&shown.shape, shape)) {
            return Ok(());
        }
        self.shown = Some(Shown { entry, shape: Arc::clone(shape), progress: None });
        let (tree, most) = (quote(&shape.nodes.title()), limits::DRAWN_NODES);
        self.send_error(format!("{tree} has more than the {most} nodes that can be drawn"))
    }

    /// The page then forgets its ticks and its usage.
    fn send_tree(&mut self, shown: Shown) -> io::Result<()> {
        self.connection.send_event("tree", &TreeData::new(&shown.shape.nodes).with_keys(&shown.shape))?;
        self.shown = Some(shown);
        self.usage_due = Instant::now();
        self.send_usage()
    }

    fn send_usage(&mut self) -> io::Result<()> {
        let shown = self.shown.as_ref().filter(|_| Instant::now() >= self.usage_due);
        let Some(usage) = shown.and_then(|shown| self.hub.populations.usage(&shown.shape)) else {
            return Ok(());
        };
        self.usage_due = Instant::now() + USAGE_EVERY;
        self.connection.send_event("usage", &UsageData::new(&usage))
    }
}
