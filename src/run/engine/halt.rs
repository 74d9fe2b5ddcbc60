//! Halting follows frames downwards, left to right.

use super::{Engine, Probe};
use crate::base::index::Id;
use crate::run::leaf::Leaf;
use crate::run::nodes::NodeId;
use crate::run::program::views::GameRun;
use crate::run::program::{Control, Frame, FrameId, Rule};

impl<L: Leaf<W>, W: ?Sized, P: Probe> Engine<'_, L, W, P> {
    /// A halt by a reload.
    pub fn halt_between_ticks(&mut self, frame: FrameId) {
        self.expire_events();
        self.halt_frame(frame);
    }

    #[inline]
    pub(super) fn halt_frame(&mut self, frame: FrameId) {
        let run = self.frames[frame];
        self.frames[frame].stop();
        if run.is_running() {
            self.halt(run, NodeId::ROOT);
        }
    }

    /// Halts the whole agent, with any run that a leaf's panic has cut off from the root.
    pub fn halt_all(&mut self) {
        self.expire_events();
        // The root's frame is the first, and a node's comes before those of its children.
        FrameId::ROOT.up_to(FrameId::new(self.frames.len())).for_each(|frame| self.halt_frame(frame));
        self.memory.release_all();
    }

    #[inline]
    pub(super) fn halt_children(&mut self, control: &Control) {
        control.child_frames().for_each(|frame| self.halt_frame(frame));
    }

    /// Halts a running instruction. No derived node before `first_halted` ends with it.
    #[inline(never)]
    pub(super) fn halt(&mut self, mut run: Frame, first_halted: NodeId) {
        debug_assert!(run.is_running(), "only what is running is halted");
        let program = self.program;
        if let Some(control) = program.control_at(run.pc) {
            if let Rule::OnEvent(rule) = &control.rule {
                self.ignoring_writes(control, rule, |engine| engine.halt_children(control));
            } else {
                self.halt_children(control);
            }
            self.after_halt(control, run);
            debug_assert!(self.are_children_idle(control), "a halt leaves nothing running");
        }
        if let Some(leaf) = program.leaf_at(run.pc) {
            self.caller().call(&mut run, false, |world, tick| leaf.halt(world, tick));
            self.memory.release(run.get::<GameRun>().state);
            self.memory.end_wait(run.pc);
        }
        self.probe.halted(run.pc, first_halted, self.memory);
    }
}
