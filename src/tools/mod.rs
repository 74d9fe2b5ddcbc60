//! Tools for tests and designers: mocks, checks, profiles, traces and pictures.

// A module imports only from those above it.
pub(crate) mod mock;

pub(crate) mod check;

pub(crate) mod profile;

pub(crate) mod trace;

pub(crate) mod viewer;

pub(crate) mod render;

#[cfg(feature = "debugger")]
pub(crate) mod debugger;

#[cfg(feature = "cli")]
pub(crate) mod editor;
