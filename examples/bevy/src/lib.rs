//! A headless Bevy game: guards patrol a corridor and chase intruders. It is all in [`corridor`].
//!
//! [`app`], [`game`] and [`glue`] are the same game without `bevy_tickwood`, kept for programs that use them.
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod by_hand;
pub mod corridor;

pub use by_hand::{app, game, glue};
