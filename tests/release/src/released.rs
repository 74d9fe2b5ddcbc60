//! The driver, on version 0.1.

use tickwood_released as api;

#[path = "driver/mod.rs"]
mod driver;

pub use driver::*;
