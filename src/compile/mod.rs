//! Compiling: from outlines and the game's leaf type to a program, with every error and warning.

// A module imports only from those above it.
pub(crate) mod script;

pub(crate) mod bind;

pub(crate) mod passes;

pub(crate) mod lint;

pub(crate) mod tree;
