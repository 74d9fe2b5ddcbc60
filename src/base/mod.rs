//! What every part needs: limits, results, messages, safe writes, values and the table of node kinds.

// A module imports only from those above it.
pub(crate) mod limits;

pub(crate) mod index;

pub(crate) mod random;

pub(crate) mod status;

pub(crate) mod kind;

pub(crate) mod declaration;
pub(crate) mod error;

pub(crate) mod output;

pub(crate) mod value;
