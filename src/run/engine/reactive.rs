//! Reactive lists and `When`: one region that starts from its top on every tick.
//!
//! The instruction that was running when the tick began *waits* while the branches before it are checked
//! again. Its *gate* is the start of its own branch. Reaching the gate resumes it, and any other way on
//! halts it. Jumps only go forwards and exits lie beyond all code, so one comparison tells the two apart.

use super::{Engine, LeafCaller, Probe, Resumed, Stop};
use crate::base::index::Id;
use crate::base::status::Outcome;
use crate::run::leaf::Leaf;
use crate::run::program::views::GameRun;
use crate::run::program::{Frame, FrameId, Instruction, Op, Pc, Program, Region, Takeover};

/// How far a reactive region has come in this tick.
struct Pass {
    next: Pc,
    /// The latest instruction to be ticked. A halt spares it and its ancestors, and ends the nodes after it.
    latest: Pc,
    /// The gate of the region's waiting instruction. `Pc::NOWHERE`, which no jump reaches, if none waits.
    gate: Pc,
    /// Whether the region may yet be skipped, since all that it has ticked was.
    all_skipped: bool,
}

/// How the leaves at the top of a reactive region fared.
enum Recheck {
    /// They let the waiting leaf be resumed, and it is still running. This is the usual tick.
    Unchanged,
    /// One of them is running, in this frame, and so displaces the waiting instruction.
    Displaced(Frame, Pass),
    Unfinished(Pass),
}

/// Does as much of a tick as takes only leaves and [shortcuts](super::shortcuts), which needs no [`Engine`].
#[cfg_attr(debug_assertions, inline)]
#[cfg_attr(not(debug_assertions), inline(always))]
fn recheck<L: Leaf<W>, W: ?Sized, P: Probe>(
    program: &Program<L>,
    region: &Region,
    can_skip: bool,
    frames: &mut [Frame],
    caller: &mut LeafCaller<'_, W, P>,
) -> Recheck {
    let mut pass =
        Pass { next: region.entry, latest: region.entry, gate: Pc::NOWHERE, all_skipped: can_skip };
    let Some(waiting) = program.code.get(frames[region.frame].pc) else { return Recheck::Unfinished(pass) };
    pass.gate = waiting.gate;
    loop {
        pass.next = match caller.start_leaves_before(&program.code, pass.next, pass.gate, &mut pass.latest) {
            Stop::Running(leaf) => return Recheck::Displaced(leaf, pass),
            Stop::At(pc) => pc,
        };
        if pass.next == pass.gate {
            break;
        }
        // A takeover that depends on the control does not happen when that answers at once.
        let answered = program.code.get(pass.next).filter(|_| pass.next < pass.gate);
        let Some(Instruction { op: Op::Control(control), targets, takeover, .. }) = answered else {
            return Recheck::Unfinished(pass);
        };
        if *takeover != Takeover::Now
            && let Some(next) = caller.answer_at_once(&program.controls[*control], pass.next, targets, frames)
        {
            pass = Pass { next, latest: pass.next, all_skipped: false, ..pass };
        } else {
            return Recheck::Unfinished(pass);
        }
    }
    match caller.resume_directly(program, frames, region.frame, waiting) {
        Resumed::StillRunning => Recheck::Unchanged,
        Resumed::Finished(next) => Recheck::Unfinished(Pass { next, gate: Pc::NOWHERE, ..pass }),
        Resumed::NeedsRule => Recheck::Unfinished(pass),
    }
}

/// Resumes a [`Program::reactive_root`], as `Engine::run` and `Engine::control` would.
#[inline(always)]
pub(super) fn resume_root<L: Leaf<W>, W: ?Sized, P: Probe>(
    program: &Program<L>,
    region: &Region,
    frames: &mut [Frame],
    mut caller: LeafCaller<'_, W, P>,
) -> Outcome {
    let recheck = recheck(program, region, false, frames, &mut caller);
    let LeafCaller { world, memory, probe, dt } = caller;
    if let Recheck::Unchanged = recheck {
        probe.outcome(program.entry, Outcome::Running, memory);
        return Outcome::Running;
    }
    let mut engine = Engine::new(program, frames, memory, world, probe, dt);
    let outcome = engine.go_on(region.frame, recheck, false);
    engine.probe.outcome(program.entry, outcome, engine.memory);
    let Some(next) = program.code[program.entry].targets.after(outcome) else { return outcome };
    engine.frames[FrameId::ROOT].stop();
    engine.run(FrameId::ROOT, next)
}

impl<L: Leaf<W>, W: ?Sized, P: Probe> Engine<'_, L, W, P> {
    pub(super) fn reactive(&mut self, region: &Region, can_skip: bool, takes_over: bool) -> Outcome {
        let (program, frames, mut caller) = self.parts();
        let recheck = recheck(program, region, can_skip, frames, &mut caller);
        self.go_on(region.frame, recheck, takes_over)
    }

    #[inline(always)]
    fn go_on(&mut self, frame: FrameId, recheck: Recheck, takes_over: bool) -> Outcome {
        match recheck {
            Recheck::Unchanged => Outcome::Running,
            Recheck::Displaced(leaf, pass) => {
                self.halt_waiting(frame, pass.latest);
                self.frames[frame] = leaf;
                Outcome::Running
            }
            Recheck::Unfinished(pass) => self.react(frame, pass, takes_over),
        }
    }

    /// Ticks instructions until one is running or the region ends.
    #[inline(never)]
    fn react(&mut self, frame: FrameId, mut pass: Pass, takes_over: bool) -> Outcome {
        let code: &[Instruction<L>] = &self.program.code;
        // Taken while this region runs, so that no `When` further down mistakes it for its own.
        let mut offered = if takes_over { self.offered.take() } else { None };
        let outcome = loop {
            let is_first = pass.next != pass.gate;
            let mut run = if is_first { Frame::starting(pass.next) } else { self.frames[frame] };
            if pass.next >= pass.gate {
                if is_first {
                    self.halt_waiting(frame, pass.latest);
                }
                pass.gate = Pc::NOWHERE;
            }
            let Some(instruction) = code.get(run.pc.index()) else {
                self.frames[frame].stop();
                break if pass.all_skipped { Outcome::Skipped } else { pass.next.exit_outcome() };
            };
            pass.latest = run.pc;
            let is_offering = instruction.takeover != Takeover::Later
                && self.take_over(instruction.takeover, frame, &mut pass, &mut offered);
            let next = match &instruction.op {
                Op::Leaf(leaf) => {
                    if is_first {
                        run.set(GameRun::starting(self.memory.clock));
                    }
                    self.caller().tick(leaf, &instruction.targets, &mut run, is_first)
                }
                Op::Control(control) => {
                    let outcome = self.call(*control, &mut run, is_first);
                    pass.all_skipped &= outcome == Outcome::Skipped;
                    if is_offering && self.offered.take().is_none() {
                        // The control took the offer, and has halted the waiting instruction.
                        pass.gate = Pc::NOWHERE;
                    }
                    instruction.targets.after(outcome)
                }
                Op::Derived => unreachable!("no jump leads to a derived node"),
            };
            let Some(next) = next else {
                if pass.gate != Pc::NOWHERE {
                    self.halt_waiting(frame, pass.latest);
                }
                self.frames[frame] = run;
                break Outcome::Running;
            };
            debug_assert!(next > run.pc, "jumps only go forwards");
            pass.next = next;
        };
        if offered.is_some() {
            // The body never started, so the selector above keeps its waiting instruction.
            self.offered = offered;
        }
        outcome
    }

    /// Halts the branch that a `When`'s body displaces, be it in this region or `offered` by the one above.
    ///
    /// Returns whether it has offered this region's waiting instruction to a control instead.
    #[inline(always)]
    fn take_over(
        &mut self,
        takeover: Takeover,
        frame: FrameId,
        pass: &mut Pass,
        offered: &mut Option<FrameId>,
    ) -> bool {
        let Some(waiting) = offered.or((pass.gate != Pc::NOWHERE).then_some(frame)) else { return false };
        match takeover {
            Takeover::Later => false,
            Takeover::UnlessCooling(cooldown) if self.would_refuse(cooldown) => false,
            Takeover::Now | Takeover::UnlessCooling(_) => {
                self.halt_waiting(waiting, pass.latest);
                pass.gate = Pc::NOWHERE;
                *offered = None;
                false
            }
            Takeover::Offered => {
                self.offered = Some(waiting);
                true
            }
        }
    }

    /// The frame is left as it is, since the region is about to overwrite it.
    #[inline(always)]
    fn halt_waiting(&mut self, frame: FrameId, latest: Pc) {
        self.halt(self.frames[frame], latest.node().plus(1));
    }
}
