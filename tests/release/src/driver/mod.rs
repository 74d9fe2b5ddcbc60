//! A game written against version 0.1. It is compiled twice, with each version as `api`.

mod game;
mod leaves;
mod mocked;
mod reports;

pub use game::{kinds_in, play, play_unobserved, reload, resume, save};
pub use mocked::play_file;
pub use reports::{read_palette, read_reports, write_palette, write_reports};

use super::api;
