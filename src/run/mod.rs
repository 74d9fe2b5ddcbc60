//! Running: the compiled program, the engine that ticks it, and agents.

// A module imports only from those above it.
pub(crate) mod nodes;

pub(crate) mod script;

pub(crate) mod program;

pub(crate) mod leaf;

pub(crate) mod engine;

pub(crate) mod agent;

pub(crate) mod crowd;
