//! Controls that pick one of their children.

use super::{Engine, Probe, Ticked, keys};
use crate::base::status::Outcome::{self, Failure, Running, Skipped, Success};
use crate::base::value::Cause;
use crate::run::leaf::Leaf;
use crate::run::program::views::{AtChild, ListRun};
use crate::run::program::{Control, Frame, Operand};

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
        if let AtChild(0) = run.get() {
            let Some(branch) = self.ask(control)? else { return Ok(Running) };
            run.set(AtChild(branch));
        }
        let AtChild(branch) = run.get();
        Ok(self.branch(control, branch))
    }

    pub(super) fn while_do_else(&mut self, control: &Control) -> Ticked {
        let Some(branch) = self.ask(control)? else { return Ok(Running) };
        let other = if branch == 1 { 2 } else { 1 };
        if let Some(other) = control.regions.get(other) {
            self.halt_frame(other.frame);
        }
        Ok(self.branch(control, branch))
    }

    pub(super) fn switch(
        &mut self,
        control: &Control,
        run: &mut Frame,
        variable: &Operand,
        cases: &[Operand],
    ) -> Ticked {
        let chosen = self.with_keys(|machine| {
            keys::choose_case(&machine.slots, machine.typing, variable, cases, &mut machine.work)
        })?;
        let AtChild(earlier) = run.get();
        if chosen != earlier {
            self.halt_children(control);
            run.set(AtChild(chosen));
        }
        Ok(self.branch(control, chosen))
    }

    pub(super) fn try_catch(&mut self, control: &Control, run: &mut Frame) -> Outcome {
        let catch = control.regions.len() - 1;
        let mut list: ListRun = run.get();
        while list.position < catch {
            match self.child(control, list.position) {
                Running => return Running,
                Failure => list.position = catch,
                outcome @ (Success | Skipped) => {
                    list.position += 1;
                    list.skipped += usize::from(outcome == Skipped);
                    if list.position == catch {
                        return if list.skipped == catch { Skipped } else { Success };
                    }
                }
            }
            run.set(list);
        }
        if self.child(control, catch) == Running { Running } else { Failure }
    }
}
