//! What the commonest ticks of controls come to, so that those need not call a rule.
//!
//! A control that is reached mostly answers at once, and one that is running mostly hands the tick to its
//! running child. Both give just what the rule would, and to give up is never wrong.

use super::{Engine, LeafCaller, Probe};
use crate::base::index::Id;
use crate::base::status::Outcome::Running;
use crate::run::leaf::{Leaf, Memory};
use crate::run::program::views::{AtChild, CoolingUntil, Deadline, HeldResult, ListRun, Listening, Progress};
use crate::run::program::{
    Control, ControlId, Count, Frame, FrameId, Instruction, Looping, Op, Pc, Program, Recall, Rule, Targets,
};

/// What a running control would do with a tick.
enum Passage {
    /// Only tick its running child, and keep running if that does.
    ToChild,
    /// Only keep running.
    Waits,
    Unknown,
}

#[inline(always)]
fn passage(control: &Control, run: &Frame, frames: &[Frame], clock: u64) -> Passage {
    let only_if = |passes: bool| if passes { Passage::ToChild } else { Passage::Unknown };
    let is_before_deadline = || run.get::<Deadline>().0.map(|deadline| clock < deadline);
    match &control.rule {
        Rule::Loop(Looping { times: None, .. }) => Passage::ToChild,
        Rule::Loop(Looping { times: Some(Count::Fixed(times)), may_be_endless, .. }) => {
            let Progress(rounds) = run.get();
            only_if(u32::try_from(*times).map_or(*times == -1 && *may_be_endless, |times| rounds < times))
        }
        Rule::Ordered { .. } | Rule::List { recall: Recall::Never, .. } => {
            only_if(run.get::<ListRun>().position < control.regions.len())
        }
        Rule::IfThenElse | Rule::Choose(_) => only_if(run.get::<AtChild>().0 < control.regions.len()),
        Rule::Timeout(_) => only_if(is_before_deadline() != Some(false)),
        Rule::Sleep(_) | Rule::Delay(_) if is_before_deadline() == Some(true) => Passage::Waits,
        Rule::Cooldown(cooling) => {
            let CoolingUntil(until) = frames[control.own].get();
            only_if(until.map_or(!cooling.from_spawning, |until| clock >= until))
        }
        _ => Passage::Unknown,
    }
}

/// Runs a `Script` or a `ScriptCondition` that does not need the script machine.
#[inline(always)]
fn script_succeeds(rule: &Rule, memory: &mut Memory) -> Option<bool> {
    match rule {
        Rule::ScriptCondition(script) => script.holds_at_once(memory.slots()),
        Rule::Script(script) if script.run_at_once(memory.slots_and_random().0) => {
            memory.note_write();
            Some(true)
        }
        _ => None,
    }
}

impl<L: Leaf<W>, W: ?Sized, P: Probe> Engine<'_, L, W, P> {
    /// Runs such scripts one after another, and returns where they lead. `None` if `control`, at `pc`, is none.
    #[inline(always)]
    pub(super) fn pass_scripts(&mut self, control: ControlId, pc: Pc) -> Option<Pc> {
        let is_script =
            matches!(self.program.controls[control].rule, Rule::Script(_) | Rule::ScriptCondition(_));
        is_script.then(|| self.run_scripts_from(pc)).filter(|&next| next != pc)
    }

    /// A loop of its own, which has the registers to itself.
    #[inline(never)]
    fn run_scripts_from(&mut self, mut pc: Pc) -> Pc {
        let (program, _, mut caller) = self.parts();
        let (code, controls): (&[Instruction<L>], &[Control]) = (&program.code, &program.controls);
        while let Some(Instruction { op: Op::Control(control), targets, .. }) = code.get(pc.index())
            && let Some(succeeds) = script_succeeds(&controls[control.index()].rule, caller.memory)
        {
            pc = caller.finish(pc, targets, succeeds);
        }
        pc
    }
}

/// How far [`LeafCaller::resume_directly`] came.
pub(super) enum Resumed {
    StillRunning,
    /// The frame's own instruction was a leaf, and has finished. This is where it leads.
    Finished(Pc),
    /// The frame's instruction is a control that must follow its rule.
    NeedsRule,
}

impl<W: ?Sized, P: Probe> LeafCaller<'_, W, P> {
    /// Where a control that is reached leads, if it needs neither a child nor the script machine.
    #[inline(always)]
    pub fn answer_at_once(
        &mut self,
        control: &Control,
        pc: Pc,
        targets: &Targets,
        frames: &[Frame],
    ) -> Option<Pc> {
        let clock = self.memory.clock;
        let succeeds = match &control.rule {
            Rule::Cooldown(_) => (clock < frames[control.own].get::<CoolingUntil>().0?).then_some(false)?,
            Rule::Every(_) => {
                let held: HeldResult = frames[control.own].get();
                (clock < held.until).then_some(held.succeeded)?
            }
            Rule::OnEvent(_) => (!frames[control.own].get::<Listening>().is_fresh).then_some(false)?,
            rule => script_succeeds(rule, self.memory)?,
        };
        Some(self.finish(pc, targets, succeeds))
    }

    #[inline(always)]
    fn finish(&mut self, pc: Pc, targets: &Targets, succeeds: bool) -> Pc {
        self.probe.outcome(pc, succeeds.into(), self.memory);
        if succeeds { targets.success } else { targets.failure }
    }

    /// Ticks the leaf that is running in frame `top` or below it, past controls that would only hand the tick on.
    ///
    /// If a leaf below a control finishes, its frame notes where it leads. The caller then ticks the
    /// controls after all, and they come down to that frame and go on from there.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn resume_directly<'p, L: Leaf<W>>(
        &mut self,
        program: &'p Program<L>,
        frames: &mut [Frame],
        top: FrameId,
        mut instruction: &'p Instruction<L>,
    ) -> Resumed {
        let mut frame = top;
        loop {
            // Not a `match`, which would decode all three cases on the way to the commonest.
            if let Op::Leaf(leaf) = &instruction.op {
                let Some(next) = self.tick(leaf, &instruction.targets, &mut frames[frame], false) else {
                    break;
                };
                if frame == top {
                    return Resumed::Finished(next);
                }
                frames[frame] = Frame::going_on_at(next);
                return Resumed::NeedsRule;
            }
            let Op::Control(control) = instruction.op else { return Resumed::NeedsRule };
            let control = &program.controls[control];
            match passage(control, &frames[frame], frames, self.memory.clock) {
                Passage::ToChild => frame = control.frames.start,
                Passage::Waits => {
                    self.probe.outcome(frames[frame].pc, Running, self.memory);
                    break;
                }
                Passage::Unknown => return Resumed::NeedsRule,
            }
            let Some(below) = program.code.get(frames[frame].pc) else { return Resumed::NeedsRule };
            instruction = below;
        }
        if P::IS_LISTENING && frame != top {
            self.report_running(program, frames, top, frame);
        }
        Resumed::StillRunning
    }

    /// Tells the probe of the controls that were passed from `frame` down to `bottom`, the lowest first.
    #[inline(always)]
    fn report_running<L>(&mut self, program: &Program<L>, frames: &[Frame], frame: FrameId, bottom: FrameId) {
        let pc = frames[frame].pc;
        if let Some(control) = program.control_at(pc).filter(|control| control.frames.start != bottom) {
            self.report_more_running(program, frames, control.frames.start, bottom);
        }
        self.probe.outcome(pc, Running, self.memory);
    }

    #[inline(never)]
    fn report_more_running<L>(
        &mut self,
        program: &Program<L>,
        frames: &[Frame],
        frame: FrameId,
        bottom: FrameId,
    ) {
        self.report_running(program, frames, frame, bottom);
    }
}
