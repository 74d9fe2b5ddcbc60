//! Moving a live agent to an edited tree.

use std::cell::Cell;
use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use smallvec::SmallVec;

use super::correspondence::{self, mark_of};
use super::fit::Fit;
use super::identity::Matches;
use super::snapshot::Place;
use super::take::Taker;
use crate::base::value::Value;
use crate::compile::tree::Tree;
use crate::run::agent::{Agent, squad_keys};
use crate::run::engine::Engine;
use crate::run::leaf::{Leaf, Memory};
use crate::run::nodes::NodeId;
use crate::run::program::views::GameRun;
use crate::run::program::{Frame, FrameId, Program, Shape};

fn copy(value: &Value, _: Place<'_>) -> Result<Cell<Value>, Infallible> {
    Ok(Cell::new(value.clone()))
}

/// A snapshot's value is put back at most once, so it need not be copied again.
fn take_out(value: &Cell<Value>, _: Place<'_>) -> Result<Value, Infallible> {
    Ok(value.take())
}

impl<L> Agent<L> {
    /// Moves the agent to an edited tree.
    ///
    /// It keeps its clock, its random stream, the keys that the new tree has, its cooldowns and every
    /// running branch that still exists. What is left is halted once, as the old tree has it. A node is
    /// known by its kind, its name and its parent, so one whose other attributes changed goes on running.
    ///
    /// How the two trees correspond is worked out once, for all the agents that move between them.
    /// It costs nothing if the agent is on this tree already. The default agent becomes one with seed 0.
    ///
    /// ```
    /// # use tickwood::{Leaf, Status, Tick, Tree};
    /// # #[derive(serde::Deserialize)] enum Npc { Walk, Hum, Whistle }
    /// # impl Leaf<u32> for Npc {
    /// #     fn tick(&self, _: &mut u32, _: &mut Tick) -> Status { Status::Running }
    /// #     fn halt(&self, halts: &mut u32, _: &mut Tick) { *halts += 1 }
    /// # }
    /// let xml = "<BehaviorTree><Parallel><Walk/><Hum/></Parallel></BehaviorTree>";
    /// let (mut agent, mut halts) = (Tree::<Npc>::from_xml(xml)?.spawn(0), 0);
    /// agent.tick(&mut halts, Default::default());
    ///
    /// agent.reload(&Tree::from_xml(&xml.replace("Hum", "Whistle"))?, &mut halts);
    /// assert_eq!((halts, agent.running_nodes()[1].tag()), (1, "Walk"));
    /// # Ok::<(), tickwood::Error>(())
    /// ```
    pub fn reload<W: ?Sized>(&mut self, tree: &Tree<L>, world: &mut W)
    where
        L: Leaf<W>,
    {
        if self.program.as_ref().is_some_and(|old| Arc::ptr_eq(old, &tree.program)) {
            return;
        }
        tree.shape().note_arrival();
        let Some(old) = &self.program else { return *self = tree.spawn(0) };
        // Halting writes to the blackboard and may tick, so it is followed by a second look.
        *self = loop {
            let mut mentioned = SmallVec::<[NodeId; 32]>::new();
            let mark = &mut |node| {
                mentioned.push(node);
                mark_of(node)
            };
            let taker =
                Taker { program: old, frames: &self.frames, memory: &self.memory, encode: &copy, mark };
            let Ok(snapshot) = taker.take();
            let matches = correspondence::matches(old, &tree.program, &snapshot, &mentioned);
            let fit = Fit::new(&tree.program, &snapshot, &matches);
            let ended = find_ended(old, &self.frames, |node| fit.continues(mark_of(node)));
            if ended.is_empty() {
                let Ok((frames, memory)) = fit.finish(&take_out);
                let mut moved = Agent { program: Some(Arc::clone(&tree.program)), frames, memory };
                hand_over(&old.shape, &mut self.memory, tree.shape(), &mut moved.memory);
                hand_over_transients((old, &self.frames, &mut self.memory), &mut moved, &matches);
                break moved;
            }
            let probe = &mut ();
            let mut engine =
                Engine::new(old, &mut self.frames, &mut self.memory, world, probe, Duration::ZERO);
            ended.into_iter().for_each(|frame| engine.halt_between_ticks(frame));
        };
    }
}

/// Lists the topmost frames whose node does not go on, from left to right.
fn find_ended<L>(program: &Program<L>, frames: &[Frame], continues: impl Fn(NodeId) -> bool) -> Vec<FrameId> {
    let mut ended = Vec::new();
    program.walk_running(frames, &mut |id, frame| {
        let goes_on = continues(program.shape.owner(frame.pc).id);
        if !goes_on {
            ended.push(id);
        }
        goes_on
    });
    ended
}

/// Moves what `Tick::transient` and `Tick::poll` keep to the runs that go on.
fn hand_over_transients<L>(
    (old, frames, memory): (&Program<L>, &[Frame], &mut Memory),
    to: &mut Agent<L>,
    matches: &Matches<'_>,
) {
    let Some(new) = to.program.as_ref().filter(|_| memory.has_transients()) else { return };
    let mut old_runs = HashMap::new();
    old.walk_running(frames, &mut |_, frame| {
        if old.leaf_at(frame.pc).is_some()
            && let Some(node) = matches.in_place(mark_of(old.shape.owner(frame.pc).id))
        {
            old_runs.insert(new.shape.own_pcs[node], frame.get::<GameRun>());
        }
        true
    });
    for frame in to.frames.iter_mut() {
        let Some(old_run) = old_runs.get(&frame.pc) else { continue };
        if let Some(transients) = memory.take_transients(old_run.state) {
            let mut run: GameRun = frame.get();
            *to.memory.transients(&mut run.state) = transients;
            frame.set(run);
        }
    }
}

/// Carries over what no snapshot holds: the fault if nothing was edited, and values that may be a squad's.
fn hand_over(old: &Shape, from: &mut Memory, new: &Shape, to: &mut Memory) {
    if let Some(fault) = from.rare().and_then(|rare| rare.fault)
        && old.nodes.is_same_tree(&new.nodes)
        && old.keys.iter().map(|key| key.hash).eq(new.keys.iter().map(|key| key.hash))
    {
        to.rare_mut().fault = Some(fault);
    }
    if let Some(squad) = from.rare().and_then(|rare| rare.squad.clone()) {
        to.rare_mut().squad = Some(squad);
    }
    let mut strays = from.take_strays();
    for (slot, name, key) in squad_keys(old) {
        if new.slot_named(None, &key.name).is_none() {
            strays.entry(name.into()).or_insert_with(|| std::mem::take(&mut from.slots_mut()[slot]));
        }
    }
    if !strays.is_empty() {
        to.rare_mut().strays = strays;
    }
}
