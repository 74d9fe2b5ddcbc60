//! The crate through its public API. One binary, so that the tests link once.

mod conformance;
mod support;
