//! The Mario AI Benchmark 0.1.5, frame for frame, played by behaviour trees.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod agent;
pub mod baseline;
pub mod draw;
pub mod game;
pub mod generator;
pub mod level;
pub mod nav;
pub mod recording;
mod text_file;
