//! The crate through its public API. One binary, so that the tests link once.

mod actor;
mod agreement;
mod baselines;
mod binding;
mod conformance;
mod crowd;
mod expressions;
mod files;
mod frozen;
mod generate;
mod hostile_input;
mod known_faults;
mod leaf_faults;
mod leaves;
mod project;
mod promises;
mod reference;
mod reload;
mod reports;
mod save;
mod support;
mod traces;
mod usage;
