//! Reactive lists and `When`: one region that starts from its top on every tick.

use std::mem;

use super::{Engine, Probe};
use crate::leaf::Leaf;
use crate::outline::Kind;
use crate::program::{Frame, LENDS, NONE, Region, exit_outcome};
use crate::status::Outcome;

/// A gate that no jump reaches: the old branch belongs to the region above.
const BORROWED: u32 = NONE - 1;

impl<L: Leaf<W>, W: ?Sized, P: Probe> Engine<'_, L, W, P> {
    /// Runs up to the gate of the `old` instruction. Reaching the gate resumes it; any other way on halts it.
    ///
    /// Jumps only go forwards and exits lie beyond all code, so one comparison tells both.
    #[inline(never)]
    pub(super) fn reactive(&mut self, region: &Region, can_skip: bool, borrows: bool) -> Outcome {
        let code = &*self.program.code;
        let mut old = self.frames[region.frame as usize];
        let mut gate = code.get(old.pc as usize).map_or(NONE, |instruction| instruction.gate);
        if borrows && self.lent.is_running() {
            (old, gate) = (mem::replace(&mut self.lent, Frame::IDLE), BORROWED);
        }
        // Nodes after the last instruction that ran are not its ancestors, so those are what a halt ends.
        let (mut pc, mut last, mut all_skipped) = (region.entry, 0, can_skip);
        let outcome = loop {
            let (mut run, mut is_first) = (Frame::starting(pc, self.memory.clock), true);
            if pc >= gate {
                if pc == gate {
                    (run, is_first) = (old, false);
                } else {
                    self.halt(old, last + 1);
                }
                gate = NONE;
            }
            let Some(instruction) = code.get(run.pc as usize) else {
                self.frames[region.frame as usize].pc = NONE;
                break if all_skipped { Outcome::Skipped } else { exit_outcome(pc) };
            };
            last = run.pc;
            let is_lent = instruction.takeover != 0 && gate != NONE && {
                if instruction.takeover == LENDS {
                    self.lent = old;
                } else if !self.is_cooling(instruction.takeover) {
                    self.halt(old, last + 1);
                    gate = NONE;
                }
                instruction.takeover == LENDS
            };
            let outcome = self.step(instruction, &mut run, is_first);
            if is_lent && !mem::replace(&mut self.lent, Frame::IDLE).is_running() {
                gate = NONE;
            }
            all_skipped &= outcome == Outcome::Skipped;
            let Some(next) = instruction.targets.after(outcome) else {
                if gate < BORROWED {
                    self.halt(old, last + 1);
                }
                self.frames[region.frame as usize] = run;
                break Outcome::Running;
            };
            pc = next;
        };
        if gate == BORROWED {
            self.lent = old;
        }
        outcome
    }

    /// Whether the body that starts with this node is headed by a `Cooldown` that is cooling.
    #[inline(never)]
    fn is_cooling(&self, body: u32) -> bool {
        let nodes = &self.program.shape.nodes[body as usize..];
        let head = nodes.iter().find(|node| !matches!(node.kind, Kind::Sequence | Kind::SubTree));
        let cooldown =
            head.filter(|head| head.kind == Kind::Cooldown).and_then(|head| self.program.control_at(head.pc));
        cooldown.is_some_and(|cooldown| self.is_cooling_down(cooldown))
    }
}
