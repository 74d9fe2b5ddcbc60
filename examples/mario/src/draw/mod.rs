//! Pictures of a game: an animated GIF, or text for a terminal.
//!
//! ```
//! use mario::draw::{Film, TextFrame};
//! use mario::game::{Buttons, Game};
//!
//! let mut game = Game::new(&mario::generator::mapset(1)[0]);
//! let mut film = Film::new(Vec::new())?;
//! for _ in 0..24 {
//!     game.step(Buttons::RIGHT);
//!     film.add_frame(&game, None)?;
//! }
//! assert!(film.finish()?.starts_with(b"GIF89a"));
//! println!("{}", TextFrame::new(&game, None));
//! # Ok::<(), std::io::Error>(())
//! ```

mod art;
mod canvas;
mod film;
mod scene;
mod text;

pub use film::Film;
pub use text::{Glyph, TextFrame};

use crate::game::{Game, SCREEN_WIDTH};
use crate::level::CELL;

/// The columns that the camera shows, wholly or in part.
fn visible_columns(game: &Game) -> std::ops::Range<i32> {
    let first = camera(game) / CELL;
    first..first + SCREEN_WIDTH as i32 / CELL + 1
}

/// A level narrower than the screen stays at the left.
fn camera(game: &Game) -> i32 {
    game.camera_x().max(0.0) as i32
}

fn status_line(game: &Game) -> String {
    let score = game.result();
    let outcome = score.outcome.map(|outcome| outcome.to_string()).unwrap_or_default();
    format!("score {:<5.0} coins {:<3} time {:<3} {outcome}", score.total(), score.coins, score.time_left)
}
