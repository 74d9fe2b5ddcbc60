//! The crate through its public API. One binary, so that the tests link once.

mod actor;
mod conformance;
mod crowd;
mod generate;
mod reload;
mod save;
mod support;
