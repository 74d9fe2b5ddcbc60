//! The part of a trace that runs inside a tick.

use std::fmt::Display;
use std::sync::Arc;

use super::{Happening, Record, Trace};
use crate::base::error::clip;
use crate::base::index::Id;
use crate::base::status::{Outcome, Status};
use crate::base::value::Cause;
use crate::run::agent::{Event, Observe, Reporter};
use crate::run::engine::Probe;
use crate::run::leaf::Memory;
use crate::run::nodes::NodeId;
use crate::run::program::{Pc, Shape};

const MOST_EVENTS: usize = 1_000_000;
const VALUE_CHARACTERS: usize = 120;

fn clipped(value: &dyn Display) -> String {
    clip(&value.to_string(), VALUE_CHARACTERS)
}

impl From<Event<'_>> for Happening {
    fn from(event: Event<'_>) -> Self {
        match event {
            Event::Ticked { status: Status::Success, .. } => Happening::Success,
            Event::Ticked { status: Status::Failure, .. } => Happening::Failure,
            Event::Ticked { status: Status::Running, .. } => Happening::Running,
            Event::Skipped { .. } => Happening::Skipped,
            Event::Bypassed { attribute, .. } => Happening::Bypassed(attribute.to_owned()),
            Event::Halted { .. } => Happening::Halted,
            Event::Learned { .. } => Happening::Learned,
            Event::Faulted { fault } => Happening::Faulted(fault.message()),
            Event::Wrote { key, value, .. } => Happening::Wrote(key.to_owned(), clipped(value)),
        }
    }
}

impl Trace {
    /// Drops the oldest records to make room for a new one.
    fn open_record(&mut self, shape: &Shape, memory: &Memory) {
        let game_wrote = (shape.root_keys().map(|(index, key)| (index, key, &memory.slots()[index])))
            .filter(|(index, _, slot)| {
                self.writes.get(index.index()).map_or(slot.value.is_set(), |&seen| seen != slot.writes)
            })
            .map(|(_, key, slot)| (key.name.to_string(), clipped(&shape.typing.types.show(&slot.value))))
            .collect();
        let tick = self.records.back().map_or(0, |last| last.tick);
        self.events += self.records.back().map_or(0, |last| last.events.len());
        while (self.records.len() >= self.capacity || self.events > MOST_EVENTS)
            && let Some(oldest) = self.records.pop_front()
        {
            self.events -= oldest.events.len();
        }
        self.records.push_back(Record {
            tick,
            nanoseconds: memory.clock,
            status: None,
            game_wrote,
            events: Vec::new(),
        });
    }
}

impl Observe for Trace {
    fn begin<'a>(&'a mut self, shape: &'a Arc<Shape>, memory: &Memory) -> impl Probe + use<'a> {
        self.saw_other_tree |= !self.tree.is_same_tree(&shape.nodes);
        self.open_record(shape, memory);
        let Record { tick, status, events, .. } = self.records.back_mut().expect("a record was just opened");
        let is_ours = !self.saw_other_tree;
        let listener = move |event: Event<'_>| {
            events.extend(is_ours.then(|| (event.node().index() as u32, Happening::from(event))));
        };
        Recorder { reporter: Reporter::new(shape, memory, listener), tick, status, writes: &mut self.writes }
    }
}

struct Recorder<'a, F> {
    reporter: Reporter<'a, F>,
    tick: &'a mut u64,
    status: &'a mut Option<Status>,
    writes: &'a mut Vec<u32>,
}

impl<F: FnMut(Event<'_>)> Probe for Recorder<'_, F> {
    fn outcome(&mut self, pc: Pc, outcome: Outcome, memory: &Memory) {
        self.reporter.outcome(pc, outcome, memory);
    }

    fn halted(&mut self, pc: Pc, first_halted: NodeId, memory: &Memory) {
        self.reporter.halted(pc, first_halted, memory);
    }

    fn bypassed(&mut self, node: NodeId, attribute: &'static str, outcome: Outcome) {
        self.reporter.bypassed(node, attribute, outcome);
    }

    fn learned(&mut self, node: NodeId, memory: &Memory) {
        self.reporter.learned(node, memory);
    }

    fn wrote(&mut self, node: NodeId, memory: &Memory) {
        self.reporter.wrote(node, memory);
    }

    fn ranked(&mut self, node: NodeId, memory: &Memory) {
        self.reporter.ranked(node, memory);
    }

    fn fault(&mut self, pc: Pc, cause: Cause) {
        self.reporter.fault(pc, cause);
    }

    fn finish(&mut self, outcome: Option<Outcome>) {
        *self.status = outcome.map(|outcome| outcome.status().unwrap_or(Status::Success));
        *self.tick = self.tick.saturating_add(outcome.is_some().into());
        self.reporter.writes[..].clone_into(self.writes);
    }
}
