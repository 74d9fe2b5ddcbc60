//! Takes a snapshot of an agent.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::mark::MarkId;
use super::snapshot::{Ear, Encode, Entry, Lasting, Run, Snapshot};
use crate::base::error::quote;
use crate::base::index::Id;
use crate::base::status::Outcome;
use crate::base::value::{Opaque, SlotId, Value};
use crate::run::engine::is_pending;
use crate::run::leaf::Memory;
use crate::run::nodes::NodeId;
use crate::run::program::views::{
    AtChild, CoolingUntil, Deadline, Drawn, GameRun, HeldResult, ListRun, Listening, Progress, PutOff,
    SeenWrites, Succeeded,
};
use crate::run::program::{Control, Frame, LastingState, Listener, Program, RunState};

/// The text that a caller gave a key to start with. A default is not that, and is never saved.
pub(super) fn literal<L>(program: &Program<L>, slot: SlotId) -> Option<String> {
    let written = program.shape.typing.literals.get(&slot).map(|text| Cow::Borrowed(&**text));
    let first = Some(program.first_state(slot)).filter(|first| !first.holds_default());
    written.or_else(|| first?.value.to_text()).map(Cow::into_owned)
}

pub(super) struct Taker<'a, L, V, E> {
    pub program: &'a Program<L>,
    pub frames: &'a [Frame],
    pub memory: &'a Memory,
    pub encode: Encode<'a, V, E>,
    /// Gives the mark by which the snapshot knows a node.
    pub mark: &'a mut dyn FnMut(NodeId) -> MarkId,
}

impl<L, V, E> Taker<'_, L, V, E> {
    pub fn take(mut self) -> Result<Snapshot<V>, E> {
        Ok(Snapshot {
            clock: self.memory.clock,
            random: self.memory.random.state(),
            is_learning: self.memory.is_learning(),
            rested: self.memory.rested(),
            running: self.running()?,
            lasting: self.lasting()?,
            keys: self.keys()?,
        })
    }

    fn running(&mut self) -> Result<Vec<(MarkId, Run<V>)>, E> {
        let shape = &self.program.shape;
        let mut running_frames = SmallVec::<[Frame; 8]>::new();
        self.program.walk_running(self.frames, &mut |_, frame| {
            running_frames.push(frame);
            true
        });
        let mut runs = Vec::new();
        // From right to left, which is the order of the marks in every save so far.
        for frame in running_frames.into_iter().rev() {
            let first = runs.len();
            runs.extend(shape.climb(frame.pc).map(|pc| ((self.mark)(shape.owner(pc).id), Run::Plain)));
            if let Some(node) = shape.node_at(frame.pc) {
                runs[first].1 = self.run(node, frame)?;
            }
        }
        // A node's own instruction came before its guard, and is the one that is kept.
        runs.sort_by_key(|&(mark, _)| mark);
        runs.dedup_by_key(|&mut (mark, _)| mark);
        Ok(runs)
    }

    fn run(&mut self, node: NodeId, frame: Frame) -> Result<Run<V>, E> {
        let Some(control) = self.program.control_at(frame.pc) else {
            let run: GameRun = frame.get();
            return Ok(Run::Leaf { started: run.started, state: self.state(node, run)? });
        };
        let children = self.children(control);
        let unless_first =
            |position: usize, order: &[MarkId]| order.get(position).copied().filter(|_| position > 0);
        Ok(match control.rule.needs().running {
            RunState::Nothing => Run::Plain,
            RunState::ListRun => {
                let ListRun { position, skipped } = frame.get();
                let at = unless_first(position, &children);
                Run::List { at, all_skipped: skipped == position, order: Vec::new() }
            }
            RunState::DrawnList => {
                let ListRun { position, skipped } = frame.get();
                let drawn = &self.frames[control.own.index()..][..children.len()];
                let order: Vec<_> = drawn.iter().map(|place| children[place.get::<Drawn>().child]).collect();
                Run::List { at: unless_first(position, &order), all_skipped: skipped == position, order }
            }
            RunState::AtChild => {
                let AtChild(position) = frame.get();
                Run::List { at: unless_first(position, &children), all_skipped: false, order: Vec::new() }
            }
            RunState::Chosen => {
                let AtChild(position) = frame.get();
                Run::List { at: Some(children[position]), all_skipped: false, order: Vec::new() }
            }
            RunState::FinishedChildren => Run::Parallel { finished: self.finished(control, &children) },
            RunState::Progress => Run::Loop { progress: frame.get::<Progress>().0 },
            RunState::Deadline(_) | RunState::TimeLimit(_) => match frame.get() {
                Deadline(Some(deadline)) => Run::Timer { deadline },
                Deadline(None) => Run::Plain,
            },
            RunState::GameComposite => {
                let run: GameRun = frame.get();
                let PutOff(step) = self.frames[control.own].get();
                let put_off = step.map(|step| (children[step.child], step.is_halt));
                Run::Composite { started: run.started, state: self.state(node, run)?, put_off }
            }
        })
    }

    fn children(&mut self, control: &Control) -> Vec<MarkId> {
        self.program.shape.nodes.children(control.node).map(&mut *self.mark).collect()
    }

    fn finished(&self, control: &Control, children: &[MarkId]) -> Vec<(MarkId, bool)> {
        let mut finished = Vec::new();
        for (&child, region) in children.iter().zip(&control.regions) {
            let frame = &self.frames[region.frame];
            let succeeded = frame.has_finished_with(Outcome::Success);
            if succeeded || frame.has_finished_with(Outcome::Failure) {
                finished.push((child, succeeded));
            }
        }
        finished
    }

    fn state(&self, node: NodeId, run: GameRun) -> Result<Option<V>, E> {
        self.memory.state_of(run.state).map(|state| self.encode_kept("state", node, state)).transpose()
    }

    fn encode_kept(&self, what: &str, node: NodeId, value: &Opaque) -> Result<V, E> {
        let place = || format!("the {what} of {:?}", self.program.shape.nodes.node(node));
        (self.encode)(&Value::Opaque(value.clone()), &place)
    }

    fn lasting(&mut self) -> Result<Vec<(MarkId, Lasting<V>)>, E> {
        let shape = &self.program.shape;
        let mut all = Vec::new();
        for control in self.program.controls.iter() {
            if let Some(lasting) = self.lasting_of(control) {
                all.push(((self.mark)(control.node), lasting));
            }
        }
        for (pc, value) in self.memory.rare().iter().flat_map(|rare| &rare.kept) {
            let node = shape.owner(*pc).id;
            let value = self.encode_kept("memory", node, value)?;
            let on_guard = shape.node_at(*pc).is_none();
            all.push(((self.mark)(node), Lasting::Memory { value, on_guard }));
        }
        Ok(all)
    }

    /// `None` where a new agent would act the same.
    fn lasting_of(&mut self, control: &Control) -> Option<Lasting<V>> {
        let state = control.rule.needs().lasting?;
        let frame = self.frames[control.own];
        match state {
            LastingState::AtChild => {
                let AtChild(position) = frame.get();
                (position > 0).then(|| Lasting::Place { at: self.children(control)[position] })
            }
            LastingState::CoolingUntil(cooling) => {
                let until = frame.get::<CoolingUntil>().0?;
                (until > self.memory.clock || cooling.from_spawning).then_some(Lasting::Cooldown { until })
            }
            LastingState::HeldResult(_) => {
                let HeldResult { until, succeeded } = frame.get();
                (until > self.memory.clock).then_some(Lasting::Held { until, succeeded })
            }
            LastingState::Listening(slot) => {
                let (listening, key): (Listening, _) =
                    (frame.get(), &self.program.shape.keys[self.program.shape.key_in(slot, control.node)]);
                let listener = Listener { slot, frame: control.own };
                Some(Lasting::Listening(Ear {
                    owner: key.owner.map(&mut *self.mark),
                    key: key.name.to_string(),
                    is_pending: is_pending(self.program, &listener, listening, self.memory),
                    is_lent: listening.is_lent,
                    parked: if listening.is_lent { listening.own } else { listening.squads },
                }))
            }
            LastingState::Progress => {
                let Progress(progress) = frame.get();
                (progress > 0).then_some(Lasting::Progress(progress))
            }
            LastingState::Succeeded => frame.get::<Succeeded>().0.map(|succeeded| Lasting::Ran { succeeded }),
            LastingState::SeenWrites => {
                let SeenWrites(writes) = frame.get();
                (writes > 0).then_some(Lasting::Seen { writes })
            }
        }
    }

    fn keys(&mut self) -> Result<Vec<Entry<V>>, E> {
        let mut entries = Vec::new();
        for (id, key) in self.program.shape.present_keys(self.frames) {
            let slot = &self.memory.slots()[self.program.shape.slot_of(id)];
            if slot.writes != 0 || (slot.value.is_set() && !self.program.first_state(id).holds_default()) {
                entries.push(Entry {
                    owner: key.owner.map(&mut *self.mark),
                    name: key.name.to_string(),
                    value: (self.encode)(&slot.value, &|| format!("the key {}", quote(&key.name)))?,
                    writes: slot.writes,
                    literal: literal(self.program, id),
                });
            }
        }
        Ok(entries)
    }
}
