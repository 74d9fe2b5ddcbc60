//! Attributes of built-ins that are a word, or a key that holds one.

use crate::base::status::{Outcome, Status};
use crate::base::value::{Cause, Slot, SlotId, read};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Flag {
    pub key: Option<SlotId>,
    /// What it is without a key, and while that key holds no boolean.
    pub otherwise: bool,
}

impl Flag {
    #[inline]
    pub fn get(self, slots: &[Slot]) -> bool {
        self.key.and_then(|slot| slots[slot].value.to_bool()).unwrap_or(self.otherwise)
    }

    pub fn may_hold(self) -> bool {
        self.otherwise || self.key.is_some()
    }
}

/// What a node returns in place of its child's result.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Answer {
    Fixed(Outcome),
    Key(SlotId),
}

impl Answer {
    /// As files spell them, in the order of [`Outcome::ALL`].
    pub const WORDS: [&str; 4] = ["SUCCESS", "FAILURE", "RUNNING", "SKIPPED"];

    #[inline]
    pub fn get(self, slots: &[Slot]) -> Result<Outcome, Cause> {
        match self {
            Answer::Fixed(outcome) => Ok(outcome),
            Answer::Key(slot) => outcome_in(slots, slot),
        }
    }

    pub fn may_skip(self) -> bool {
        matches!(self, Answer::Fixed(Outcome::Skipped) | Answer::Key(_))
    }
}

fn outcome_in(slots: &[Slot], slot: SlotId) -> Result<Outcome, Cause> {
    let value = read(slots, slot)?;
    let spelled = value.as_text().and_then(|text| {
        Answer::WORDS
            .iter()
            .position(|word| word.eq_ignore_ascii_case(text))
            .map(|position| Outcome::ALL[position])
    });
    let outcome = spelled.or_else(|| value.get::<Status>().map(|status| Outcome::from(*status)));
    outcome.ok_or(Cause::WrongType(slot, "`SUCCESS`, `FAILURE`, `RUNNING` or `SKIPPED`"))
}
