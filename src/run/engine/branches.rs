//! Controls that pick one of their children. `run.count` is the one picked.

use super::{Engine, Probe, Ticked, keys};
use crate::base::status::Outcome::{self, Failure, Running, Skipped, Success};
use crate::base::value::Cause;
use crate::run::leaf::Leaf;
use crate::run::program::{Control, Frame, Source};
use crate::run::script::are_equal;

impl<L: Leaf<W>, W: ?Sized, P: Probe> Engine<'_, L, W, P> {
    /// The branch that the first child picks. `None` while that runs.
    fn ask(&mut self, control: &Control) -> Result<Option<usize>, Cause> {
        match self.child(control, 0) {
            Success => Ok(Some(1)),
            Failure => Ok(Some(2)),
            Running => Ok(None),
            Skipped => Err(Cause::Other("its condition was skipped")),
        }
    }

    fn branch(&mut self, control: &Control, branch: usize) -> Outcome {
        if branch < control.regions.len() { self.child(control, branch) } else { Failure }
    }

    pub(super) fn if_then_else(&mut self, control: &Control, run: &mut Frame) -> Ticked {
        if run.count == 0 {
            let Some(branch) = self.ask(control)? else { return Ok(Running) };
            run.count = branch as u32;
        }
        Ok(self.branch(control, run.count as usize))
    }

    pub(super) fn while_do_else(&mut self, control: &Control) -> Ticked {
        let Some(branch) = self.ask(control)? else { return Ok(Running) };
        if let Some(other) = control.regions.get(3 - branch) {
            self.halt_frame(other.frame);
        }
        Ok(self.branch(control, branch))
    }

    pub(super) fn switch(
        &mut self,
        control: &Control,
        run: &mut Frame,
        variable: &Source,
        cases: &[Source],
    ) -> Ticked {
        keys::check_comparable(self.memory.slots(), cases.iter().chain([variable]))?;
        let value = |source| keys::value(self.memory.slots(), source).ok();
        let matches =
            |case| value(variable).zip(value(case)).is_some_and(|(variable, case)| are_equal(variable, case));
        let chosen = cases.iter().position(matches).unwrap_or(cases.len());
        if run.count != chosen as u32 {
            self.halt_children(control);
            run.count = chosen as u32;
        }
        Ok(self.branch(control, chosen))
    }

    /// `run.time` counts skipped children.
    pub(super) fn try_catch(&mut self, control: &Control, run: &mut Frame, is_first: bool) -> Outcome {
        let catch = control.regions.len() as u32 - 1;
        run.time = if is_first { 0 } else { run.time };
        while run.count < catch {
            match self.child(control, run.count as usize) {
                Running => return Running,
                Failure => run.count = catch,
                outcome => {
                    (run.count, run.time) =
                        (run.count + 1, run.time.saturating_add((outcome == Skipped).into()));
                    if run.count == catch {
                        return if run.time == u64::from(catch) { Skipped } else { Success };
                    }
                }
            }
        }
        if self.child(control, catch as usize) == Running { Running } else { Failure }
    }
}
