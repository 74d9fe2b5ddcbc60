//! Behaviour trees for games.
#![forbid(unsafe_code)]
