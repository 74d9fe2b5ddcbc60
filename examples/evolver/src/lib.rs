//! Grammatical evolution of behaviour trees, after Perez-Liebana and Nicolau, "Evolving Behaviour
//! Tree Structures Using Grammatical Evolution" (2018).
//!
//! [`grammar`], [`search`] and [`blocks`] serve any game. [`platformer`] joins them to Mario,
//! [`run`] keeps one search in a folder, and [`study`] plans and sums up many.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod blocks;
mod files;
pub mod grammar;
pub mod platformer;
pub mod run;
pub mod search;
pub mod study;
