//! An agent's state by node, free of the way that its tree was compiled.
//!
//! These types are the stored format. Postcard knows fields and variants by position: add variants at
//! the end, and make any other change a new version.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::identity::{Mark, Marker};
use crate::base::error::quote;
use crate::base::status::Outcome;
use crate::base::value::{Opaque, Value};
use crate::run::engine::{HALT_PENDING, TICK_PENDING};
use crate::run::leaf::Memory;
use crate::run::program::{Control, Frame, Program, ROOT_SCOPE, Rule, exit};

/// `V` is a live value in a reload, and a stored one in a save. Times are in nanoseconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Snapshot<V> {
    pub clock: u64,
    pub random: u64,
    pub is_learning: bool,
    pub nodes: Vec<Mark>,
    pub running: Vec<(u32, Run<V>)>,
    pub lasting: Vec<(u32, Lasting<V>)>,
    pub keys: Vec<Entry<V>>,
}

/// What a running node has to remember.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Run<V> {
    Plain,
    Leaf {
        started: u64,
        state: Option<V>,
    },
    /// `put_off` is a step that the budget delayed: its child, and whether it is a halt.
    Composite {
        started: u64,
        state: Option<V>,
        put_off: Option<(u32, bool)>,
    },
    /// Without `at`, it is at its running child or else its first. `order` is empty if it is the written one.
    List {
        at: Option<u32>,
        all_skipped: bool,
        order: Vec<u32>,
    },
    /// The children that have finished, and whether they succeeded.
    Parallel {
        finished: Vec<(u32, bool)>,
    },
    Loop {
        progress: u32,
    },
    Timer {
        deadline: u64,
    },
}

/// State that outlives a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Lasting<V> {
    Place {
        at: u32,
    },
    Cooldown {
        until: u64,
    },
    Ran {
        succeeded: bool,
    },
    Seen {
        writes: u32,
    },
    /// `on_guard`: filed under the node's guard, as a mock's may be.
    Memory {
        value: V,
        on_guard: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry<V> {
    /// The node whose own key this is.
    pub owner: Option<u32>,
    pub name: String,
    pub value: V,
    pub writes: u32,
    /// What a sub-tree's attribute gave it at first.
    pub literal: Option<String>,
}

/// Converts a value. The closure words where it sits, for an error.
pub(super) type Convert<'a, From, To, E> = &'a dyn Fn(&From, &dyn Fn() -> String) -> Result<To, E>;

pub(super) fn literal<L>(program: &Program<L>, slot: usize) -> Option<String> {
    program.slots[slot].value.to_text().map(Cow::into_owned)
}

/// Also returns the node of each mark.
pub(super) fn take<L, V, E>(
    program: &Program<L>,
    frames: &[Frame],
    memory: &Memory,
    encode: Convert<'_, Value, V, E>,
) -> Result<(Snapshot<V>, Vec<u32>), E> {
    let mut reader = Reader { program, frames, memory, encode, marker: Marker::new(&program.shape) };
    let (running, lasting, keys) = (reader.running()?, reader.lasting()?, reader.keys()?);
    let (clock, random, is_learning) = (memory.clock, memory.random.state(), memory.is_learning());
    let Marker { marks, nodes, .. } = reader.marker;
    Ok((Snapshot { clock, random, is_learning, nodes: marks, running, lasting, keys }, nodes))
}

struct Reader<'a, L, V, E> {
    program: &'a Program<L>,
    frames: &'a [Frame],
    memory: &'a Memory,
    encode: Convert<'a, Value, V, E>,
    marker: Marker<'a>,
}

impl<L, V, E> Reader<'_, L, V, E> {
    fn running(&mut self) -> Result<Vec<(u32, Run<V>)>, E> {
        let (program, mut runs, mut pending) = (self.program, BTreeMap::new(), vec![0]);
        while let Some(frame) = pending.pop() {
            let run = self.frames[frame as usize];
            if !run.is_running() {
                continue;
            }
            for pc in program.shape.climb(run.pc) {
                runs.entry(self.marker.mark(program.shape.owner(pc).index)).or_insert(Run::Plain);
            }
            if let Some(node) = program.shape.node_at(run.pc) {
                runs.insert(self.marker.mark(node.index), self.run(node.index, run)?);
            }
            pending.extend(program.control_at(run.pc).into_iter().flat_map(|control| control.frames.clone()));
        }
        Ok(runs.into_iter().collect())
    }

    fn run(&mut self, node: u32, run: Frame) -> Result<Run<V>, E> {
        let Some(control) = self.program.control_at(run.pc) else {
            return Ok(Run::Leaf { started: run.time, state: self.state(node, run)? });
        };
        let (children, own) = (self.children(control), &self.frames[control.own as usize..]);
        let counts_skips =
            matches!(control.rule, Rule::List { .. } | Rule::Ordered { .. } | Rule::TryCatch { .. });
        let all_skipped = counts_skips && run.time == u64::from(run.count);
        let list = |order: Vec<u32>| {
            let at = if order.is_empty() { &children } else { &order }.get(run.count as usize).copied();
            Run::List { at: at.filter(|_| run.count > 0), all_skipped, order }
        };
        Ok(match control.rule {
            Rule::List { .. }
            | Rule::IfThenElse
            | Rule::Switch { .. }
            | Rule::TryCatch { .. }
            | Rule::LoopUntil => list(Vec::new()),
            Rule::Ordered { .. } => {
                list(own[..children.len()].iter().map(|entry| children[entry.count as usize]).collect())
            }
            Rule::Parallel { .. } | Rule::ParallelAll { .. } => {
                let exits = control.regions.iter().map(|region| self.frames[region.frame as usize].pc);
                let ends = [exit(Outcome::Success), exit(Outcome::Failure)];
                let finished = children.iter().zip(exits).filter(|(_, pc)| ends.contains(pc));
                Run::Parallel { finished: finished.map(|(&child, pc)| (child, pc == ends[0])).collect() }
            }
            Rule::Loop(_) | Rule::LoopOver { .. } => Run::Loop { progress: run.count },
            Rule::Timeout(_) if run.count == 0 => Run::Plain,
            Rule::Sleep(_) | Rule::Delay(_) | Rule::Timeout(_) => Run::Timer { deadline: run.time },
            Rule::Custom(_) => {
                let put_off = matches!(own[0].count, TICK_PENDING | HALT_PENDING)
                    .then(|| (children[own[0].time as usize], own[0].count == HALT_PENDING));
                Run::Composite { started: run.time, state: self.state(node, run)?, put_off }
            }
            Rule::Reactive { .. }
            | Rule::WhileDoElse
            | Rule::Learn { .. }
            | Rule::Cooldown(_)
            | Rule::RunOnce { .. }
            | Rule::Precondition { .. }
            | Rule::Check { .. }
            | Rule::Updated { .. }
            | Rule::Constant(_)
            | Rule::Set { .. }
            | Rule::Unset(_)
            | Rule::Script(_)
            | Rule::ScriptCondition(_)
            | Rule::Guard(_) => Run::Plain,
        })
    }

    fn children(&mut self, control: &Control) -> Vec<u32> {
        self.program.shape.node(control.node).children().map(|child| self.marker.mark(child.index)).collect()
    }

    fn state(&self, node: u32, run: Frame) -> Result<Option<V>, E> {
        self.memory.state_of(run.count).map(|state| self.of_node("state", node, state)).transpose()
    }

    fn of_node(&self, what: &str, node: u32, value: &Opaque) -> Result<V, E> {
        let place = || format!("the {what} of {:?}", self.program.shape.node(node));
        (self.encode)(&Value::Opaque(value.clone()), &place)
    }

    fn lasting(&mut self) -> Result<Vec<(u32, Lasting<V>)>, E> {
        let (shape, mut all) = (&self.program.shape, Vec::new());
        for control in self.program.controls.iter().filter(|control| control.rule.outlives_runs()) {
            let Frame { count, time, .. } = self.frames[control.own as usize];
            let lasting = match control.rule {
                Rule::Cooldown(_) if time > self.memory.clock => Lasting::Cooldown { until: time },
                Rule::List { .. } if count > 0 => {
                    Lasting::Place { at: self.children(control)[count as usize] }
                }
                Rule::RunOnce { .. } if count > 0 => Lasting::Ran { succeeded: count == 1 },
                Rule::Updated { .. } if count > 0 => Lasting::Seen { writes: count },
                _ => continue,
            };
            all.push((self.marker.mark(control.node), lasting));
        }
        for (pc, value) in self.memory.rare().iter().flat_map(|rare| &rare.kept) {
            let (node, on_guard) = (shape.owner(*pc).index, shape.node_at(*pc).is_none());
            let value = self.of_node("memory", node, value)?;
            all.push((self.marker.mark(node), Lasting::Memory { value, on_guard }));
        }
        Ok(all)
    }

    fn keys(&mut self) -> Result<Vec<Entry<V>>, E> {
        let keys = self.program.shape.keys.iter().zip(self.memory.slots()).enumerate();
        keys.filter(|(_, (_, slot))| slot.value.is_set() || slot.writes != 0)
            .map(|(index, (key, slot))| {
                Ok(Entry {
                    owner: (key.scope != ROOT_SCOPE).then(|| self.marker.mark(key.scope)),
                    name: key.name.to_string(),
                    value: (self.encode)(&slot.value, &|| format!("the key {}", quote(&key.name)))?,
                    writes: slot.writes,
                    literal: literal(self.program, index),
                })
            })
            .collect()
    }
}
