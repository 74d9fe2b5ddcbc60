//! Halting follows frames downwards, left to right.

use super::{Engine, Probe};
use crate::run::leaf::Leaf;
use crate::run::program::{Control, Frame, NONE, Program, Recall, Rule};

impl<L: Leaf<W>, W: ?Sized, P: Probe> Engine<'_, L, W, P> {
    #[inline]
    pub fn halt_frame(&mut self, frame: u32) {
        let run = self.frames[frame as usize];
        self.frames[frame as usize].pc = NONE;
        if run.is_running() {
            self.halt(run, 0);
        }
    }

    #[inline]
    pub(super) fn halt_children(&mut self, control: &Control) {
        control.frames.clone().for_each(|frame| self.halt_frame(frame));
    }

    /// Halts a running instruction. No derived node before `first_halted` ends with it.
    #[inline(never)]
    pub(super) fn halt(&mut self, mut run: Frame, first_halted: u32) {
        let program = self.program;
        if let Some(control) = program.control_at(run.pc) {
            self.halt_children(control);
            self.after_halt(control, run);
        }
        if let Some(leaf) = program.leaf_at(run.pc) {
            self.leaves().lend(&mut run, false, |world, tick| leaf.halt(world, tick));
            self.memory.release(run.count);
        }
        self.probe.halted(run.pc, first_halted, self.memory);
    }

    /// The few controls that do something when halted.
    fn after_halt(&mut self, control: &Control, run: Frame) {
        match &control.rule {
            Rule::List { recall: Recall::UntilHalted, .. } => self.frames[control.own as usize].count = 0,
            Rule::TryCatch { catch_on_halt: true } if (run.count as usize) < control.regions.len() - 1 => {
                self.child(control, control.regions.len() - 1);
                self.halt_children(control);
            }
            Rule::Guard(conditions) => {
                if let Err(cause) = self.run_script(&conditions.on_halted) {
                    self.fault(control.node, cause);
                }
            }
            _ => {}
        }
    }
}

/// Every node that is running, parents first.
pub(crate) fn running_nodes<L>(program: &Program<L>, frames: &[Frame]) -> Vec<u32> {
    let mut nodes = Vec::new();
    let mut pending = vec![0];
    while let Some(frame) = pending.pop() {
        if let Some(run) = frames.get(frame as usize).filter(|run| run.is_running()) {
            nodes.extend(program.shape.halted_with(run.pc, 0).map(|node| node.index));
            pending.extend(program.control_at(run.pc).into_iter().flat_map(|control| control.frames.clone()));
        }
    }
    nodes.sort_unstable();
    nodes
}
