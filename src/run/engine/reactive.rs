//! Reactive lists and `When`: one region that starts from its top on every tick.

use std::mem;

use super::{Engine, Leaves, Probe, Stop};
use crate::base::kind::Kind;
use crate::base::status::Outcome;
use crate::run::leaf::Leaf;
use crate::run::program::{Frame, Instruction, LENDS, NONE, Op, Region, exit_outcome};

/// A gate that no jump reaches: the old branch belongs to the region above.
const BORROWED: u32 = NONE - 1;

/// How far a reactive region has come in this tick.
pub(super) struct Cursor {
    pc: u32,
    /// The last instruction that ran. Nodes after it are not its ancestors, so those are what a halt ends.
    last: u32,
    /// The gate of what was running when the tick began, until that has been resumed or halted.
    gate: u32,
    /// A leaf before the gate that has just returned `Running`.
    replacement: Frame,
}

/// The usual tick of a running reactive region: a few leaves finish, and the old leaf goes on.
///
/// Returns `None` if that was all. Otherwise [`Engine::react`] takes over from the cursor.
#[inline(always)]
pub(super) fn glide<L: Leaf<W>, W: ?Sized, P: Probe>(
    code: &[Instruction<L>],
    frame: &mut Frame,
    entry: u32,
    leaves: &mut Leaves<'_, W, P>,
) -> Option<Cursor> {
    let mut cursor = Cursor { pc: entry, last: 0, gate: NONE, replacement: Frame::IDLE };
    let Some(old) = code.get(frame.pc as usize) else { return Some(cursor) };
    cursor.gate = old.gate;
    match leaves.start::<true, L>(&code[..code.len().min(old.gate as usize)], entry, &mut cursor.last) {
        Stop::Running(leaf) => cursor.replacement = leaf,
        Stop::At(pc) => match &old.op {
            Op::Leaf(leaf) if pc == old.gate => {
                (cursor.pc, cursor.gate) = (leaves.tick(leaf, &old.targets, frame, false)?, NONE)
            }
            _ => cursor.pc = pc,
        },
    }
    Some(cursor)
}

impl<L: Leaf<W>, W: ?Sized, P: Probe> Engine<'_, L, W, P> {
    /// Runs up to the gate of the old instruction. Reaching the gate resumes it; any other way on halts it.
    pub(super) fn reactive(&mut self, region: &Region, can_skip: bool, borrows: bool) -> Outcome {
        let mut leaves = Leaves { world: self.world, memory: self.memory, probe: self.probe, dt: self.dt };
        match glide(&self.program.code, &mut self.frames[region.frame as usize], region.entry, &mut leaves) {
            Some(cursor) => self.react(region.frame as usize, cursor, can_skip, borrows),
            None => Outcome::Running,
        }
    }

    /// Finishes the tick of a [`Program::reactive_root`](crate::run::program::Program::reactive_root).
    #[inline(always)]
    pub(super) fn react_at_root(&mut self, region: &Region, cursor: Cursor) -> Outcome {
        let outcome = self.react(region.frame as usize, cursor, false, false);
        self.probe.outcome(self.program.entry, outcome, self.memory);
        let Some(next) = self.program.code[self.program.entry as usize].targets.after(outcome) else {
            return outcome;
        };
        self.frames[0].pc = NONE;
        self.run(0, next)
    }

    /// Jumps only go forwards and exits lie beyond all code, so one comparison tells a gate from a way past it.
    #[inline(never)]
    fn react(&mut self, frame: usize, cursor: Cursor, mut all_skipped: bool, borrows: bool) -> Outcome {
        let code = &*self.program.code;
        let Cursor { mut pc, mut last, mut gate, replacement } = cursor;
        let mut old = self.frames[frame];
        if replacement.is_running() {
            self.halt(old, last + 1);
            self.frames[frame] = replacement;
            return Outcome::Running;
        }
        if borrows && self.lent.is_running() {
            (old, gate) = (mem::replace(&mut self.lent, Frame::IDLE), BORROWED);
        }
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
                self.frames[frame].pc = NONE;
                break if all_skipped { Outcome::Skipped } else { exit_outcome(pc) };
            };
            last = run.pc;
            let is_lent = instruction.takeover == LENDS && gate != NONE;
            if is_lent {
                self.lent = old;
            } else if instruction.takeover != 0 && gate != NONE && !self.is_cooling(instruction.takeover) {
                self.halt(old, last + 1);
                gate = NONE;
            }
            let next = match &instruction.op {
                Op::Leaf(leaf) => self.leaves().tick(leaf, &instruction.targets, &mut run, is_first),
                Op::Control(index) => {
                    let outcome = self.call(*index, &mut run, is_first);
                    all_skipped &= outcome == Outcome::Skipped;
                    instruction.targets.after(outcome)
                }
            };
            if is_lent && !mem::replace(&mut self.lent, Frame::IDLE).is_running() {
                gate = NONE;
            }
            let Some(next) = next else {
                if gate < BORROWED {
                    self.halt(old, last + 1);
                }
                self.frames[frame] = run;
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
