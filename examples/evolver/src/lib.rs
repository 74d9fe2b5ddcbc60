//! Searches for better behaviour trees: tunes the `Keys` of a designer's tree, or evolves whole trees
//! from a grammar, after Perez-Liebana and Nicolau, "Evolving Behaviour Tree Structures Using
//! Grammatical Evolution" (2018).
//!
//! Describe a game with [`TreeProblem`] or [`search::Problem`], and give it to an [`Experiment`], which
//! keeps the search in a folder from which it resumes. [`report`] sums up many. [`grammar`], [`search`]
//! and [`blocks`] are the parts of evolution, for a program that drives it by itself.
//!
//! The default feature `mario` adds the paper's experiments. `platformer` makes Mario a problem, `run`
//! keeps one search for him, and `study` plans and sums up many.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod blocks;
mod champion;
mod experiment;
mod files;
mod folder;
pub mod grammar;
mod markdown;
#[cfg(feature = "mario")]
pub mod platformer;
mod progress;
#[cfg(feature = "mario")]
pub mod run;
pub mod search;
mod stored;
#[cfg(feature = "mario")]
pub mod study;
mod tree_problem;
mod tuning;

pub use experiment::{Change, Experiment, Summary, TestScore, Training, report};
pub use progress::{Progress, ProgressLines};
pub use tree_problem::TreeProblem;
pub use tuning::Tuning;

/// The page's Rust blocks are compiled as doctests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/search.md")]
mod manual {}
