//! Puts a snapshot onto a program, trusting nothing in it.
//!
//! Frames are filled from the root down, by walking the program and asking the snapshot about each
//! node. So whatever it holds, a node runs only where its parent will come back to tick or halt it.

use std::collections::{HashMap, HashSet};

use super::identity::Matches;
use super::snapshot::{Convert, Lasting, Run, Snapshot, literal};
use crate::base::error::quote;
use crate::base::value::{Slot, Value};
use crate::run::engine::{HALT_PENDING, TICK_PENDING};
use crate::run::leaf::{Memory, Random};
use crate::run::program::{Control, Frame, NONE, Op, Program, ROOT_SCOPE, Rule, Time, exit};

pub(super) struct Fit<'a, L, V> {
    program: &'a Program<L>,
    snapshot: &'a Snapshot<V>,
    matches: Matches<'a>,
    /// By node of the new tree, with their marks.
    runs: HashMap<u32, (u32, &'a Run<V>)>,
    frames: Vec<Frame>,
    /// The frames that still need a handle to their state.
    states: Vec<(u32, &'a V)>,
    /// The marks of the nodes that go on running.
    pub continued: HashSet<u32>,
}

impl<'a, L, V> Fit<'a, L, V> {
    /// Decides what goes on running.
    pub fn new(program: &'a Program<L>, snapshot: &'a Snapshot<V>) -> Self {
        let matches = Matches::new(&snapshot.nodes, &program.shape);
        let runs = snapshot.running.iter();
        let runs = runs.filter_map(|(mark, run)| Some((matches.in_place(*mark)?, (*mark, run)))).collect();
        let (frames, states, continued) = (vec![Frame::IDLE; program.frames], Vec::new(), HashSet::new());
        let mut fit = Fit { program, snapshot, matches, runs, frames, states, continued };
        fit.resume(0, 0);
        fit
    }

    /// Resumes a node, if it was running, in the region whose frame is given.
    fn resume(&mut self, node: u32, mut frame: u32) {
        let program = self.program;
        let pc = program.shape.nodes[node as usize].pc;
        let Some(&(mark, run)) = self.runs.get(&node) else { return };
        let children: Vec<u32> = program.shape.node(node).children().map(|child| child.index).collect();
        let (control, is_games) = (program.control_at(pc), program.leaf_at(pc).is_some());
        let game = match run {
            Run::Leaf { started, state } if control.is_none() => Some((started, state)),
            // The game's composite knows its children by number.
            Run::Composite { started, state, .. } if self.are_unmoved(mark, &children) => {
                Some((started, state))
            }
            _ => None,
        };
        if is_games != game.is_some() {
            return;
        }
        self.continued.insert(mark);
        if let Some(guard) = program.control_at(node).filter(|_| pc != node) {
            self.frames[frame as usize] = Frame::starting(node, self.snapshot.clock);
            frame = guard.regions[0].frame;
        }
        if let Op::Control(NONE) = program.code[pc as usize].op {
            return self.resume_one(&children, frame);
        }
        let (count, time) = control.map_or((0, 0), |control| self.resume_control(control, run, &children));
        self.frames[frame as usize] = Frame { pc, count, time: game.map_or(time, |(started, _)| *started) };
        self.states.extend(game.and_then(|(_, state)| Some((frame, state.as_ref()?))));
    }

    fn are_unmoved(&self, mark: u32, children: &[u32]) -> bool {
        let mut old = self.matches.children(mark).iter().enumerate();
        old.all(|(position, &child)| self.position(child, children) == Some(position))
    }

    fn position(&self, mark: u32, children: &[u32]) -> Option<usize> {
        children.binary_search(&self.matches.anywhere(mark)?).ok()
    }

    /// Resumes at most one of the children that share a frame.
    fn resume_one(&mut self, children: &[u32], frame: u32) {
        if let Some(&child) = children.iter().find(|child| self.runs.contains_key(child)) {
            self.resume(child, frame);
        }
    }

    /// Returns the `count` and `time` of the control's frame.
    fn resume_control(&mut self, control: &Control, run: &Run<V>, children: &[u32]) -> (u32, u64) {
        match control.rule {
            Rule::List { .. }
            | Rule::Ordered { .. }
            | Rule::IfThenElse
            | Rule::Switch { .. }
            | Rule::TryCatch { .. }
            | Rule::LoopUntil => return self.resume_list(control, run, children),
            _ if control.rule.is_concurrent() => self.resume_all(control, run, children),
            _ => self.resume_one(children, control.frames.start),
        }
        match (&control.rule, run) {
            (Rule::Loop(_) | Rule::LoopOver { .. }, &Run::Loop { progress }) => (progress, 0),
            (Rule::Timeout(Time::Nanoseconds(0)), _) => (0, 0),
            (&(Rule::Sleep(time) | Rule::Delay(time) | Rule::Timeout(time)), &Run::Timer { deadline }) => {
                (1, self.no_later_than(deadline, time))
            }
            _ => (0, 0),
        }
    }

    /// A timer that the edit has shortened does not wait out the old time.
    fn no_later_than(&self, deadline: u64, time: Time) -> u64 {
        match time {
            Time::Nanoseconds(whole) => deadline.min(self.snapshot.clock.saturating_add(whole)),
            Time::Key { .. } => deadline,
        }
    }

    /// New children go to the end of a drawn order. A list whose current child is gone starts again.
    fn resume_list(&mut self, control: &Control, run: &Run<V>, children: &[u32]) -> (u32, u64) {
        let (at, all_skipped, drawn) = match run {
            Run::List { at, all_skipped, order } => (*at, *all_skipped, &order[..]),
            _ => (None, false, &[][..]),
        };
        let is_drawn = matches!(control.rule, Rule::Ordered { .. });
        let drawn = drawn.iter().filter(|_| is_drawn).filter_map(|&child| self.position(child, children));
        let mut seen = HashSet::new();
        let order: Vec<usize> = drawn.chain(0..children.len()).filter(|&child| seen.insert(child)).collect();
        if is_drawn {
            let entries = self.frames[control.own as usize..].iter_mut();
            entries.zip(&order).for_each(|(entry, &child)| entry.count = child as u32);
        }
        let current = match at {
            Some(mark) => self.position(mark, children),
            None => children.iter().position(|child| self.runs.contains_key(child)),
        };
        let step = order.iter().position(|&child| Some(child) == current).unwrap_or(0);
        self.resume(children[order[step]], control.frames.start);
        (step as u32, if all_skipped { step as u64 } else { 0 })
    }

    fn resume_all(&mut self, control: &Control, run: &Run<V>, children: &[u32]) {
        children.iter().zip(&control.regions).for_each(|(&child, region)| self.resume(child, region.frame));
        match (&control.rule, run) {
            (Rule::Parallel { .. } | Rule::ParallelAll { .. }, Run::Parallel { finished }) => {
                for &(child, succeeded) in finished {
                    let Some(position) = self.position(child, children) else { continue };
                    let frame = &mut self.frames[control.regions[position].frame as usize];
                    if !frame.is_running() {
                        frame.pc = exit(succeeded.into());
                    }
                }
            }
            (Rule::Custom(_), &Run::Composite { put_off: Some((child, is_halt)), .. }) => {
                if let Some(position) = self.position(child, children) {
                    let count = if is_halt { HALT_PENDING } else { TICK_PENDING };
                    self.frames[control.own as usize] = Frame { pc: NONE, count, time: position as u64 };
                }
            }
            _ => {}
        }
    }

    /// The frames and memory of the agent. Only the values that have a place in the new tree are decoded.
    pub fn finish<E>(mut self, decode: Convert<'_, V, Value, E>) -> Result<(Vec<Frame>, Memory), E> {
        let Snapshot { clock, random, is_learning, .. } = *self.snapshot;
        let (shape, mut memory) = (&self.program.shape, Memory::new(0, &self.program.slots));
        (memory.clock, memory.random) = (clock, Random::resume(random));
        if !is_learning {
            memory.rare_mut().ignores_lessons = true;
        }
        for &(frame, state) in &self.states {
            let frame = &mut self.frames[frame as usize];
            let place = || format!("the state of {:?}", shape.owner(frame.pc));
            if let Value::Opaque(state) = decode(state, &place)? {
                frame.count = memory.adopt(state);
            }
        }
        self.fill_lasting(&mut memory, decode)?;
        self.fill_keys(memory.slots_mut(), decode)?;
        Ok((self.frames, memory))
    }

    fn fill_lasting<E>(&mut self, memory: &mut Memory, decode: Convert<'_, V, Value, E>) -> Result<(), E> {
        let mut kept = std::collections::BTreeMap::new();
        for (mark, lasting) in &self.snapshot.lasting {
            let Some(node) = self.matches.anywhere(*mark).map(|node| self.program.shape.node(node)) else {
                continue;
            };
            if let Lasting::Memory { value, on_guard } = lasting {
                if let Value::Opaque(value) = decode(value, &|| format!("the memory of {node:?}"))? {
                    kept.insert(if *on_guard { node.index } else { node.info().pc }, value);
                }
            } else if let Some(control) = self.program.control_at(node.info().pc)
                && control.rule.outlives_runs()
            {
                self.frames[control.own as usize] = self.own_frame(control, lasting);
            }
        }
        if !kept.is_empty() {
            memory.rare_mut().kept = kept.into_iter().collect();
        }
        Ok(())
    }

    fn own_frame(&self, control: &Control, lasting: &Lasting<V>) -> Frame {
        let (count, time) = match (&control.rule, lasting) {
            (&Rule::Cooldown(time), &Lasting::Cooldown { until }) => (0, self.no_later_than(until, time)),
            (Rule::RunOnce { .. }, &Lasting::Ran { succeeded }) => (if succeeded { 1 } else { 2 }, 0),
            (Rule::Updated { .. }, &Lasting::Seen { writes }) => (writes, 0),
            (Rule::List { .. }, &Lasting::Place { at }) => {
                let (at, mut children) =
                    (self.matches.anywhere(at), self.program.shape.node(control.node).children());
                (children.position(|child| Some(child.index) == at).unwrap_or(0) as u32, 0)
            }
            _ => (0, 0),
        };
        Frame { pc: NONE, count, time }
    }

    fn fill_keys<E>(&self, slots: &mut [Slot], decode: Convert<'_, V, Value, E>) -> Result<(), E> {
        let keys = self.program.shape.keys.iter().enumerate();
        let indices: HashMap<_, _> = keys.map(|(index, key)| ((key.scope, &*key.name), index)).collect();
        for entry in &self.snapshot.keys {
            let scope = entry.owner.map_or(Some(ROOT_SCOPE), |owner| self.matches.anywhere(owner));
            let Some(&index) = scope.and_then(|scope| indices.get(&(scope, &*entry.name))) else { continue };
            slots[index] = if entry.literal == literal(self.program, index) {
                let value = decode(&entry.value, &|| format!("the key {}", quote(&entry.name)))?;
                Slot { value, writes: entry.writes }
            } else {
                // The edit changed the literal, which counts as a write.
                Slot { value: self.program.slots[index].value.clone(), writes: entry.writes.wrapping_add(1) }
            };
        }
        Ok(())
    }
}
