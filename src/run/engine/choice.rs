//! Runs the sub-tree whose ID a key holds.

use super::{Engine, Probe, Ticked};
use crate::base::value::{Cause, read};
use crate::run::leaf::Leaf;
use crate::run::program::views::{AtChild, Listening, SeenWrites, Watch};
use crate::run::program::{Candidate, Choice, Control, Frame, Rule};

impl<L: Leaf<W>, W: ?Sized, P: Probe> Engine<'_, L, W, P> {
    #[inline]
    pub(super) fn choose(
        &mut self,
        control: &Control,
        run: &mut Frame,
        is_first: bool,
        choice: &Choice,
    ) -> Ticked {
        if is_first {
            run.set(AtChild(self.enter_candidate(choice)?));
        }
        let AtChild(position) = run.get();
        Ok(self.child(control, position))
    }

    /// Returns its position.
    #[inline(never)]
    fn enter_candidate(&mut self, choice: &Choice) -> Result<usize, Cause> {
        let value = read(self.memory.slots(), choice.slot)?;
        let position = match value.to_text() {
            Some(id) => choice.position_of(&id),
            None => (self.program.shape.typing.print(value, choice.slot))
                .and_then(|id| choice.position_of(id.as_str())),
        };
        let position =
            position.ok_or(Cause::WrongType(choice.slot, "the ID of a tree that is in `among`"))?;
        self.renew_keys(&choice.candidates[position]);
        Ok(position)
    }

    /// Puts a candidate's own keys, and what watches them, as they would be in a new agent. That is no write.
    fn renew_keys(&mut self, candidate: &Candidate) {
        let program = self.program;
        for lodger in &program.shape.lodgers[candidate.lodgers.clone()] {
            lodger.move_in(self.memory.slots_to_swap());
            self.probe.renewed(lodger.slot, lodger.first.writes);
        }
        for control in candidate.watchers.iter().map(|&watcher| &program.controls[watcher]) {
            if let Rule::OnEvent(rule) = &control.rule {
                let own = Some(Watch::from_now_on(self.memory.slots()[rule.slot].writes));
                self.frames[control.own].set(Listening {
                    own,
                    squads: None,
                    is_lent: false,
                    is_fresh: false,
                });
            } else {
                self.frames[control.own].set(SeenWrites(0));
            }
        }
    }
}
