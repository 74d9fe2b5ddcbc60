//! The driver, on today's code.
#![expect(clippy::duplicate_mod, reason = "the driver is compiled once for each version")]
#![allow(dead_code, unused_imports, reason = "some files are only written by the release")]

use tickwood as api;

#[path = "driver/mod.rs"]
mod driver;

pub use driver::*;
