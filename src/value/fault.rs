/// Why a node failed while running, through no choice of its own. Cheap, so a tick never allocates for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// The key in this slot was read before anything wrote it.
    Unset(u32),
    /// The key in this slot holds something other than what is named.
    WrongType(u32, &'static str),
    Other(&'static str),
}
