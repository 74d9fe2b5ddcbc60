//! A Learning Behavior Tree that walks as people do, after Tomai, Salazar and Flores,
//! "Simulating Aggregate Player Behavior With Learning Behavior Trees".

#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod data;
pub mod draw;
mod error;
pub mod experiments;
pub mod method;
pub mod metrics;
mod simulated;
pub mod travel;

pub use error::FileError;
pub use simulated::simulated_areas;
