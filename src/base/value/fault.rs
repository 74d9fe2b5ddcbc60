use super::{SlotId, SlotSet};

/// What went wrong in a node while it ran. Cheap, so a tick never allocates for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// The key in this slot was read before anything wrote it.
    Unset(SlotId),
    /// The key in this slot holds something other than what is named.
    WrongType(SlotId, &'static str),
    /// A leaf's port could not read the key in this slot as the type of this name.
    Misread(SlotId, &'static str),
    /// A leaf asked for its state or memory as the type of this name, and had stored another.
    Retyped(&'static str),
    /// No fault: a leaf's ports found these keys unset. It travels as one, so that a call has only one thing to check.
    FoundUnset(SlotSet),
    Other(&'static str),
}

impl Cause {
    /// The same, with the key that it is about exchanged.
    pub fn with_slot(self, exchange: impl FnOnce(SlotId) -> SlotId) -> Cause {
        match self {
            Cause::Unset(slot) => Cause::Unset(exchange(slot)),
            Cause::WrongType(slot, wanted) => Cause::WrongType(exchange(slot), wanted),
            Cause::Misread(slot, wanted) => Cause::Misread(exchange(slot), wanted),
            Cause::FoundUnset(_) | Cause::Retyped(_) | Cause::Other(_) => self,
        }
    }
}
