//! The crate through its public API. One binary, so that the tests link once.

mod actor;
mod conformance;
mod generate;
mod support;
