//! Puts a snapshot onto a program, trusting nothing in it.
//!
//! Frames are filled from the root down, by walking the program and asking the snapshot about each
//! node. So whatever it holds, a node runs only where its parent will come back to tick or halt it.

use std::collections::{BTreeMap, HashSet};

use smallvec::SmallVec;

use super::identity::Matches;
use super::mark::MarkId;
use super::snapshot::{Decode, Lasting, Run, Snapshot};
use super::take::literal;
use crate::base::error::quote;
use crate::base::index::Id;
use crate::base::value::{Slot, Value};
use crate::run::engine::time_in_key;
use crate::run::leaf::{Memory, Random, Stir};
use crate::run::nodes::NodeId;
use crate::run::program::views::{
    AtChild, ChildStep, CoolingUntil, Deadline, Drawn, GameRun, HeldResult, ListRun, Progress, PutOff,
    SeenWrites, Succeeded,
};
use crate::run::program::{
    Control, Frame, FrameId, Frames, LastingState, Op, Pc, Program, Rule, RunState, Time,
};

pub(super) struct Fit<'a, L, V> {
    program: &'a Program<L>,
    snapshot: &'a Snapshot<V>,
    matches: &'a Matches<'a>,
    /// Sorted by node of the new tree, with their marks.
    runs: SmallVec<[(NodeId, MarkId, &'a Run<V>); 8]>,
    frames: Frames,
    /// The frames that still need a handle to their state.
    states: Vec<(FrameId, &'a V)>,
    /// The frames of time limits that the edit has changed. Those can only be read once the keys are back.
    edited_limits: Vec<(FrameId, Time)>,
    /// The marks of the nodes that go on running, sorted.
    continued: SmallVec<[MarkId; 8]>,
}

/// What is running.
impl<'a, L, V> Fit<'a, L, V> {
    /// Decides what goes on running.
    pub fn new(program: &'a Program<L>, snapshot: &'a Snapshot<V>, matches: &'a Matches<'a>) -> Self {
        let in_place = |(mark, run): &'a (MarkId, Run<V>)| Some((matches.in_place(*mark)?, *mark, run));
        let mut fit = Fit {
            program,
            snapshot,
            matches,
            runs: snapshot.running.iter().filter_map(in_place).collect(),
            frames: Frames::idle(program.frames),
            states: Vec::new(),
            edited_limits: Vec::new(),
            continued: SmallVec::new(),
        };
        fit.runs.sort_by_key(|&(node, ..)| node);
        fit.resume(NodeId::ROOT, FrameId::ROOT);
        fit.continued.sort_unstable();
        fit
    }

    /// Whether a node that was running goes on.
    pub fn continues(&self, mark: MarkId) -> bool {
        self.continued.binary_search(&mark).is_ok()
    }

    fn run_of(&self, node: NodeId) -> Option<(MarkId, &'a Run<V>)> {
        let (_, mark, run) = self.runs[self.runs.binary_search_by_key(&node, |&(node, ..)| node).ok()?];
        Some((mark, run))
    }

    fn frame(&mut self, id: FrameId) -> &mut Frame {
        &mut self.frames[id.index()]
    }

    /// Resumes a node, if it was running, in the region whose frame is given.
    fn resume(&mut self, node: NodeId, mut frame: FrameId) {
        let program = self.program;
        let pc = program.shape.own_pcs[node];
        let Some((mark, run)) = self.run_of(node) else { return };
        let children: SmallVec<[NodeId; 32]> = program.shape.nodes.children(node).collect();
        let control = program.control_at(pc);
        let game_run = match run {
            Run::Leaf { started, state } if control.is_none() => Some((*started, state)),
            // The game's composite knows its children by number.
            Run::Composite { started, state, .. } if self.are_unmoved(mark, &children) => {
                Some((*started, state))
            }
            _ => None,
        };
        let is_choice = control.is_some_and(|control| matches!(control.rule, Rule::Choose(_)));
        if program.leaf_at(pc).is_some() != game_run.is_some()
            || (is_choice && self.chosen(run, &children).is_none())
        {
            return;
        }
        self.continued.push(mark);
        let guard_pc = Pc::of(node);
        if let Some(guard) = program.control_at(guard_pc).filter(|_| guard_pc != pc) {
            *self.frame(frame) = Frame::starting(guard_pc);
            frame = guard.regions[0].frame;
        }
        if let Op::Derived = program.code[pc].op {
            return self.resume_one(&children, frame);
        }
        let mut resumed = Frame::starting(pc);
        if let Some(control) = control {
            self.resume_control(control, run, &children, &mut resumed);
            if let RunState::TimeLimit(time) = control.rule.needs().running
                && self.matches.is_edited(mark)
            {
                self.edited_limits.push((frame, time));
            }
        }
        if let Some((started, state)) = game_run {
            resumed.set(GameRun::starting(started));
            self.states.extend(state.as_ref().map(|state| (frame, state)));
        }
        *self.frame(frame) = resumed;
    }

    /// The position of the candidate that a choice was running, if it is still among them.
    fn chosen(&self, run: &Run<V>, children: &[NodeId]) -> Option<usize> {
        let Run::List { at, .. } = run else { return None };
        self.position((*at)?, children)
    }

    fn are_unmoved(&self, mark: MarkId, children: &[NodeId]) -> bool {
        let mut old = self.matches.children(mark).iter().enumerate();
        old.all(|(position, &child)| self.position(child, children) == Some(position))
    }

    fn position(&self, mark: MarkId, children: &[NodeId]) -> Option<usize> {
        children.binary_search(&self.matches.in_place(mark)?).ok()
    }

    /// Resumes at most one of the children that share a frame.
    fn resume_one(&mut self, children: &[NodeId], frame: FrameId) {
        if let Some(&child) = children.iter().find(|&&child| self.run_of(child).is_some()) {
            self.resume(child, frame);
        }
    }

    fn resume_children(&mut self, control: &Control, children: &[NodeId]) {
        if !control.rule.needs().is_concurrent() {
            return self.resume_one(children, control.frames.start);
        }
        for (&child, region) in children.iter().zip(&control.regions) {
            self.resume(child, region.frame);
        }
    }

    /// Resumes a control's children, and gives `frame` what the control remembers.
    fn resume_control(&mut self, control: &Control, run: &Run<V>, children: &[NodeId], frame: &mut Frame) {
        match control.rule.needs().running {
            RunState::Nothing => self.resume_children(control, children),
            RunState::ListRun => frame.set(self.resume_list(control, run, children, &[])),
            RunState::DrawnList => {
                let order = self.resume_order(control, run, children);
                frame.set(self.resume_list(control, run, children, &order));
            }
            RunState::AtChild | RunState::Chosen => {
                frame.set(AtChild(self.resume_list(control, run, children, &[]).position))
            }
            RunState::FinishedChildren => {
                self.resume_children(control, children);
                if let Run::Parallel { finished } = run {
                    self.note_finished(control, finished, children);
                }
            }
            RunState::Progress => {
                self.resume_children(control, children);
                if let Run::Loop { progress } = *run {
                    frame.set(Progress(progress));
                }
            }
            RunState::TimeLimit(Time::Nanoseconds(0)) => self.resume_children(control, children),
            RunState::Deadline(time) | RunState::TimeLimit(time) => {
                self.resume_children(control, children);
                if let Run::Timer { deadline } = *run {
                    frame.set(Deadline(Some(self.no_later_than(deadline, time))));
                }
            }
            RunState::GameComposite => {
                self.resume_children(control, children);
                if let Run::Composite { put_off: Some((child, is_halt)), .. } = *run {
                    let step = self.position(child, children).map(|child| ChildStep { child, is_halt });
                    self.frame(control.own).set(PutOff(step));
                }
            }
        }
    }

    /// A timer that the edit has shortened does not wait out the old time.
    fn no_later_than(&self, deadline: u64, time: Time) -> u64 {
        time.longest().map_or(deadline, |whole| deadline.min(self.snapshot.clock.saturating_add(whole)))
    }

    /// Puts a drawn order back, with new children at its end. Returns the child at each of its places.
    fn resume_order(&mut self, control: &Control, run: &Run<V>, children: &[NodeId]) -> Vec<usize> {
        let drawn = if let Run::List { order, .. } = run { &order[..] } else { &[] };
        let drawn = drawn.iter().filter_map(|&child| self.position(child, children));
        let mut seen = HashSet::new();
        let order: Vec<usize> = drawn.chain(0..children.len()).filter(|&child| seen.insert(child)).collect();
        for (place, &child) in order.iter().enumerate() {
            self.frame(control.own.plus(place)).set(Drawn { rank: 0, child });
        }
        order
    }

    /// `order` is empty for the written one. A list whose current child is gone starts again.
    fn resume_list(
        &mut self,
        control: &Control,
        run: &Run<V>,
        children: &[NodeId],
        order: &[usize],
    ) -> ListRun {
        let (at, all_skipped) = match run {
            Run::List { at, all_skipped, .. } => (*at, *all_skipped),
            _ => (None, false),
        };
        let current = match at {
            Some(mark) => self.position(mark, children),
            None => children.iter().position(|&child| self.run_of(child).is_some()),
        };
        let place_of =
            |child| if order.is_empty() { Some(child) } else { order.iter().position(|&at| at == child) };
        let position = current.and_then(place_of).unwrap_or(0);
        let child = order.get(position).copied().unwrap_or(position);
        self.resume(children[child], control.frames.start);
        ListRun { position, skipped: if all_skipped { position } else { 0 } }
    }

    fn note_finished(&mut self, control: &Control, finished: &[(MarkId, bool)], children: &[NodeId]) {
        for &(child, succeeded) in finished {
            let Some(position) = self.position(child, children) else { continue };
            let frame = self.frame(control.regions[position].frame);
            if !frame.is_running() {
                frame.finish_with(succeeded.into());
            }
        }
    }
}

/// What outlives runs.
impl<L, V> Fit<'_, L, V> {
    /// The frames and memory of the agent. Only the values that have a place in the new tree are decoded.
    pub fn finish<E>(mut self, decode: Decode<'_, V, E>) -> Result<(Frames, Memory), E> {
        let mut memory = Memory::new(0, &self.program.slots);
        memory.clock = self.snapshot.clock;
        memory.random = Random::resume(self.snapshot.random);
        if !self.snapshot.is_learning {
            memory.rare_mut().ignores_lessons = true;
        }
        for &(frame, state) in &self.states {
            let frame = &mut self.frames[frame.index()];
            let place = || format!("the state of {:?}", self.program.shape.owner(frame.pc));
            if let Value::Opaque(state) = decode(state, &place)? {
                frame.set(GameRun { state: memory.adopt(state), ..frame.get() });
            }
        }
        self.fill_lasting(&mut memory, decode)?;
        self.fill_keys(memory.slots_mut(), decode)?;
        self.apply_edited_limits(memory.slots());
        super::events::fill_listeners(self.program, self.snapshot, self.matches, &memory, &mut self.frames);
        memory.set_rested(self.snapshot.rested);
        if memory.stir().is_some() || !self.program.controls.is_empty() {
            // Nothing else could let it sleep before its next tick, and most agents are spared the memory.
            memory.set_stir(Stir::Restored);
        }
        Ok((self.frames, memory))
    }

    /// A time limit that was off starts now, and one that is now zero is off.
    fn apply_edited_limits(&mut self, slots: &[Slot]) {
        for &(frame, time) in &self.edited_limits {
            let time = if let Time::Key { slot, unit } = time {
                time_in_key(slots, slot, unit).ok()
            } else {
                Some(time)
            };
            let Some(whole) = time.and_then(Time::longest) else { continue };
            let latest = self.snapshot.clock.saturating_add(whole);
            let frame = &mut self.frames[frame.index()];
            let Deadline(before) = frame.get();
            frame.set(Deadline((whole > 0).then(|| before.map_or(latest, |before| before.min(latest)))));
        }
    }

    fn fill_lasting<E>(&mut self, memory: &mut Memory, decode: Decode<'_, V, E>) -> Result<(), E> {
        let shape = &self.program.shape;
        let mut kept = BTreeMap::new();
        for (mark, lasting) in &self.snapshot.lasting {
            let Some(node) = self.matches.anywhere(*mark) else { continue };
            let pc = shape.own_pcs[node];
            if let Lasting::Memory { value, on_guard } = lasting {
                let place = || format!("the memory of {:?}", shape.nodes.node(node));
                if let Value::Opaque(value) = decode(value, &place)? {
                    kept.insert(if *on_guard { Pc::of(node) } else { pc }, value);
                }
            } else if let Some(control) = self.program.control_at(pc)
                && let Some(frame) = self.lasting_frame(control, lasting)
            {
                *self.frame(control.own) = frame;
            }
        }
        if !kept.is_empty() {
            memory.rare_mut().kept = kept.into_iter().collect();
        }
        Ok(())
    }

    /// `None` if the control keeps nothing, or something else than the snapshot has.
    fn lasting_frame(&self, control: &Control, lasting: &Lasting<V>) -> Option<Frame> {
        Some(match control.rule.needs().lasting? {
            LastingState::AtChild => {
                let Lasting::Place { at } = *lasting else { return None };
                let at = self.matches.anywhere(at)?;
                let mut children = self.program.shape.nodes.children(control.node);
                Frame::IDLE.with(AtChild(children.position(|child| child == at)?))
            }
            // That needs the keys, so it comes later.
            LastingState::Listening(_) => return None,
            LastingState::HeldResult(time) => {
                let Lasting::Held { until, succeeded } = *lasting else { return None };
                Frame::IDLE.with(HeldResult { until: self.no_later_than(until, time), succeeded })
            }
            LastingState::CoolingUntil(cooling) => {
                let Lasting::Cooldown { until } = *lasting else { return None };
                Frame::IDLE.with(CoolingUntil(Some(self.no_later_than(until, cooling.time))))
            }
            LastingState::Progress => {
                let Lasting::Progress(progress) = *lasting else { return None };
                Frame::IDLE.with(Progress(progress))
            }
            LastingState::Succeeded => {
                let Lasting::Ran { succeeded } = *lasting else { return None };
                Frame::IDLE.with(Succeeded(Some(succeeded)))
            }
            LastingState::SeenWrites => {
                let Lasting::Seen { writes } = *lasting else { return None };
                Frame::IDLE.with(SeenWrites(writes))
            }
        })
    }

    fn fill_keys<E>(&self, slots: &mut [Slot], decode: Decode<'_, V, E>) -> Result<(), E> {
        let shape = &self.program.shape;
        let lodgers = shape.present_lodgers(&self.frames).into_iter().filter_map(|key| shape.lodger(key));
        lodgers.for_each(|lodger| lodger.move_in(slots));
        let is_present = shape.presence(&self.frames);
        for entry in &self.snapshot.keys {
            let Some(owner) = self.matches.owner(entry.owner) else { continue };
            let Some(key) = shape.slot_named(owner, &entry.name).filter(|&key| is_present(key)) else {
                continue;
            };
            let first = self.program.first_state(key);
            slots[shape.slot_of(key)] = if entry.literal == literal(self.program, key) {
                let value = decode(&entry.value, &|| format!("the key {}", quote(&entry.name)))?;
                // With a count of 0 it would pass for the default, and the next save would leave it out.
                Slot { value, writes: entry.writes.max(first.holds_default().into()) }
            } else if first.holds_default() {
                // The edit took the literal away.
                continue;
            } else {
                // The edit changed the literal, which counts as a write.
                Slot { value: first.value.clone(), writes: entry.writes.wrapping_add(1) }
            };
        }
        Ok(())
    }
}
