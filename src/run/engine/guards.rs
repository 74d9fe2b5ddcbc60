//! Controls that decide whether their one child runs, or act on how it ended.

use super::{Engine, Probe, Ticked, keys};
use crate::base::status::Outcome::{self, Skipped, Success};
use crate::base::value::{Cause, SlotId};
use crate::run::leaf::Leaf;
use crate::run::nodes::NodeId;
use crate::run::program::views::{GameRun, SeenWrites, Succeeded};
use crate::run::program::{Answer, Conditions, Control, Flag, Frame, Operand};
use crate::run::script::Script;

impl<L: Leaf<W>, W: ?Sized, P: Probe> Engine<'_, L, W, P> {
    /// A node's pre- and post-conditions.
    pub(super) fn guard(&mut self, control: &Control, is_first: bool, conditions: &Conditions) -> Ticked {
        let verdict = self.precondition_verdict(is_first, conditions);
        if verdict == Ok(None) {
            self.probe.wrote(control.node, self.memory);
        } else if !is_first {
            self.halt_children(control);
            self.run_script(&conditions.on_halted)?;
        }
        let outcome = match verdict? {
            None => self.child(control, 0),
            Some((attribute, outcome)) => {
                self.probe.bypassed(control.node, attribute, outcome);
                outcome
            }
        };
        if outcome.is_result() {
            self.run_script(if outcome == Success {
                &conditions.on_success
            } else {
                &conditions.on_failure
            })?;
            self.run_script(&conditions.post)?;
        }
        Ok(outcome)
    }

    /// The attribute that answers in the node's place, and its answer.
    fn precondition_verdict(
        &mut self,
        is_first: bool,
        conditions: &Conditions,
    ) -> Result<Option<(&'static str, Outcome)>, Cause> {
        let checks = conditions.checks();
        // Only `_while` is asked again while the node runs.
        let first_asked = if is_first { 0 } else { checks.len() - 1 };
        for (attribute, script, trigger, outcome) in checks.into_iter().skip(first_asked) {
            if let Some(script) = script
                && self.holds(script)? == trigger
            {
                return Ok(Some((attribute, outcome)));
            }
        }
        Ok(None)
    }

    pub(super) fn run_script(&mut self, script: &Option<Script>) -> Result<(), Cause> {
        script.as_ref().map_or(Ok(()), |script| self.execute(script))
    }

    pub(super) fn precondition(
        &mut self,
        control: &Control,
        condition: &Script,
        otherwise: Answer,
    ) -> Ticked {
        let may_run = self.is_running(control, 0) || self.holds(condition)?;
        self.probe.wrote(control.node, self.memory);
        if may_run { Ok(self.child(control, 0)) } else { otherwise.get(self.memory.slots()) }
    }

    pub(super) fn check(
        &mut self,
        control: &Control,
        operands: [&Operand; 2],
        as_text: bool,
        otherwise: Answer,
    ) -> Ticked {
        if self.with_keys(|machine| {
            keys::are_same(&machine.slots, machine.typing, operands, as_text, &mut machine.work)
        })? {
            return Ok(self.child(control, 0));
        }
        self.halt_children(control);
        otherwise.get(self.memory.slots())
    }

    pub(super) fn updated(&mut self, control: &Control, slot: SlotId, otherwise: Outcome) -> Outcome {
        if control.regions.is_empty() || !self.is_running(control, 0) {
            let slot = &self.memory.slots()[slot];
            let SeenWrites(seen) = self.frames[control.own].get();
            if !slot.value.is_set() || slot.writes == seen {
                return otherwise;
            }
            self.frames[control.own].set(SeenWrites(slot.writes));
        }
        control.regions.first().map_or(Success, |child| self.region(child))
    }

    pub(super) fn run_once(&mut self, control: &Control, then_skip: Flag) -> Outcome {
        if let Succeeded(Some(succeeded)) = self.frames[control.own].get() {
            return if then_skip.get(self.memory.slots()) { Skipped } else { succeeded.into() };
        }
        let outcome = self.child(control, 0);
        if outcome.is_result() {
            self.frames[control.own].set(Succeeded(Some(outcome == Success)));
        }
        outcome
    }

    pub(super) fn learn(&mut self, control: &Control, on: Outcome, target: NodeId) -> Outcome {
        let outcome = self.child(control, 0);
        if outcome == on && self.memory.is_learning() {
            let pc = self.program.shape.own_pcs[target];
            if let Some(leaf) = self.program.leaf_at(pc) {
                let mut run = Frame::starting(pc).with(GameRun::starting(self.memory.clock));
                self.caller().call(&mut run, false, |world, tick| leaf.learn(world, tick));
                self.memory.release(run.get::<GameRun>().state);
                self.probe.learned(target, self.memory);
            }
        }
        outcome
    }
}
