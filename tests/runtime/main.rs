//! The crate through its public API. One binary, so that the tests link once.

mod actor;
mod baselines;
mod conformance;
mod crowd;
mod generate;
mod reload;
mod reports;
mod save;
mod support;
mod traces;
