//! The part of a trace that runs inside a tick.

use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use super::Trace;
use super::board::{self, TracedKey, VALUE_CHARACTERS, Watcher};
use super::chapter::{Chapter, Happening, Record};
use crate::base::error::clip;
use crate::base::status::{Outcome, Status};
use crate::base::value::SlotSet;
use crate::run::agent::{Event, Observe, Reporter};
use crate::run::engine::Probe;
use crate::run::leaf::Memory;
use crate::run::nodes::{NodeId, NodeRef};
use crate::run::program::{Frame, Pc, Shape};

const MOST_EVENTS: usize = 1_000_000;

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
            Event::Wrote { key, value, .. } => {
                Happening::Wrote(key.to_owned(), clip(&value.to_string(), VALUE_CHARACTERS))
            }
        }
    }
}

impl Trace {
    /// Goes on with another tree than the last, if the agent can have been reloaded onto it.
    fn follow(&mut self, shape: &Shape, clock: u64) {
        // An agent has no identity to go by, but its clock never goes back.
        let is_later = self.last_record().is_none_or(|last| last.nanoseconds <= clock);
        if !(self.tree().is_same_tree(&shape.nodes) || (shape.has_arrivals() && is_later)) {
            self.saw_other_tree = true;
            return;
        }
        let last = self.chapters.back_mut().expect("there is always a chapter");
        let old_keys = last.keys.iter().flatten().zip(self.watcher.counts_of_writes());
        let writes: HashMap<&str, Option<u32>> = old_keys
            .filter(|(key, _)| key.sub_tree.is_none())
            .map(|(key, writes)| (&*key.name, writes))
            .collect();
        self.watcher = Watcher::new(shape, |name| *writes.get(name)?);

        let (tree, keys) = (Arc::clone(&shape.nodes), board::keys_of(shape));
        if reads_the_same(last, shape, &keys) {
            last.tree = tree;
            return;
        }
        if last.records.is_empty() {
            self.chapters.pop_back();
        }
        self.chapters.push_back(Chapter { tree, keys: Some(keys), records: VecDeque::new() });
    }

    fn last_record(&self) -> Option<&Record> {
        self.all_records().next_back()
    }

    /// Drops the oldest records to make room for a new one.
    fn make_room(&mut self) {
        self.events += self.last_record().map_or(0, |last| last.events.len());
        while self.records > 0 && (self.records >= self.capacity || self.events > MOST_EVENTS) {
            if let Some(events) = self.chapters[0].forget_oldest() {
                self.events -= events;
                self.records -= 1;
            }
            if self.chapters[0].records.is_empty() && self.chapters.len() > 1 {
                self.chapters.pop_front();
            }
        }
    }
}

/// Whether a chapter can go on with this tree, as after a reload of files that nobody has changed.
fn reads_the_same(chapter: &Chapter, shape: &Shape, keys: &[TracedKey]) -> bool {
    let is_in_place =
        |(old, new): (NodeRef<'_>, NodeRef<'_>)| old.file() == new.file() && old.line() == new.line();
    let is_same_key =
        |(old, new): (&TracedKey, &TracedKey)| old.name == new.name && old.sub_tree == new.sub_tree;
    chapter.tree.is_same_tree(&shape.nodes)
        && chapter.tree.iter().zip(shape.nodes.iter()).all(is_in_place)
        && chapter
            .keys
            .as_ref()
            .is_some_and(|old| old.len() == keys.len() && old.iter().zip(keys).all(is_same_key))
}

impl Observe for Trace {
    fn begin<'a>(&'a mut self, shape: &'a Arc<Shape>, memory: &Memory) -> impl Probe + use<'a> {
        if !self.saw_other_tree && !Arc::ptr_eq(self.tree(), &shape.nodes) {
            self.follow(shape, memory.clock);
        }
        if self.saw_other_tree {
            return None;
        }
        let record = Record {
            tick: self.last_record().map_or(0, |last| last.tick),
            nanoseconds: memory.clock,
            status: None,
            game_wrote: self.watcher.written_between_ticks(shape, memory.slots()),
            events: Vec::new(),
            changes: Vec::new(),
        };
        self.make_room();
        self.records += 1;
        let records = &mut self.chapters.back_mut().expect("there is always a chapter").records;
        records.push_back(record);
        let record = Rc::new(RefCell::new(records.back_mut().expect("a record was just added")));
        let recorder =
            Recorder { shape, record: Rc::clone(&record), watcher: &mut self.watcher, unset: Vec::new() };
        let listener = move |event: Event<'_>| {
            record.borrow_mut().events.push((event.node().index() as u32, Happening::from(event)));
        };
        Some((recorder, Reporter::new(shape, memory, listener)))
    }
}

/// Fills in what is no [`Event`].
struct Recorder<'a> {
    shape: &'a Shape,
    record: Rc<RefCell<&'a mut Record>>,
    watcher: &'a mut Watcher,
    /// What the game's nodes have found unset, until their results are known.
    unset: Vec<(Pc, SlotSet)>,
}

impl Recorder<'_> {
    fn take_unset(&mut self, pc: Pc) -> SlotSet {
        let found = self.unset.extract_if(.., |(other, _)| *other == pc);
        found.fold(SlotSet::EMPTY, |all, (_, slots)| all.union(slots))
    }

    /// A node's ports whose keys are among `slots` and still unset, each with its attribute's text.
    fn unset_ports(&self, node: NodeRef<'_>, slots: SlotSet, memory: &Memory) -> Vec<(String, String)> {
        let is_unset = |slot| slots.may_hold(slot) && !memory.slots()[slot].value.is_set();
        let uses = self.shape.uses_of(node.id).iter().filter(|used| is_unset(self.shape.slot_of(used.slot)));
        let names: Vec<&str> = uses.filter_map(|used| node.attribute_name_at(used.at)).collect();
        let ports = node.attributes().filter(|(name, _)| names.contains(name) && !name.starts_with('_'));
        ports.map(|(name, text)| (name.to_owned(), text.to_owned())).collect()
    }
}

impl Probe for Recorder<'_> {
    fn found_unset(&mut self, pc: Pc, slots: SlotSet) {
        self.unset.push((pc, slots));
    }

    fn outcome(&mut self, pc: Pc, outcome: Outcome, memory: &Memory) {
        let slots = self.take_unset(pc);
        if outcome == Outcome::Failure && slots != SlotSet::EMPTY {
            let node = self.shape.owner(pc);
            let ports = self.unset_ports(node, slots, memory);
            if !ports.is_empty() {
                self.record.borrow_mut().events.push((node.index() as u32, Happening::FoundUnset(ports)));
            }
        }
    }

    fn halted(&mut self, pc: Pc, _: NodeId, _: &Memory) {
        self.take_unset(pc);
    }

    fn learned(&mut self, node: NodeId, _: &Memory) {
        self.take_unset(self.shape.own_pcs[node]);
    }

    fn settled(&mut self, frames: &[Frame], memory: &Memory) {
        self.record.borrow_mut().changes = self.watcher.look(self.shape, frames, memory.slots());
    }

    fn finish(&mut self, outcome: Option<Outcome>) {
        let mut record = self.record.borrow_mut();
        record.status = outcome.map(|outcome| outcome.status().unwrap_or(Status::Success));
        record.tick = record.tick.saturating_add(outcome.is_some().into());
    }
}
