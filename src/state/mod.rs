//! Keeping state: saved games, hot reload, and what stored files share.

// A module imports only from those above it.
pub(crate) mod save;

pub(crate) mod stored;
