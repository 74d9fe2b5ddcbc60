use crate::base::error::Span;
use crate::base::value::Access;

/// The scope of the keys that the game sees.
pub(crate) const ROOT_SCOPE: u32 = super::NONE;

/// One slot of the blackboard.
pub(crate) struct KeyInfo {
    pub name: Box<str>,
    /// The node whose own key this is, or [`ROOT_SCOPE`].
    pub scope: u32,
    /// The type that ports have given it.
    pub type_name: Option<&'static str>,
    pub has_initial_value: bool,
    /// Of the name, so that a handle can be checked against any tree.
    pub hash: u64,
}

/// A place where a node names a key.
#[derive(Clone, Copy)]
pub(crate) struct KeyUse {
    pub node: u32,
    pub slot: u32,
    pub access: Access,
    pub at: Span,
}

/// FNV-1a, which is the same on every platform and in every release.
pub(crate) fn hash_name(name: &str) -> u64 {
    name.bytes()
        .fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}
