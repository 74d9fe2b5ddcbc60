//! The benchmark's two simplest agents, for [`Game::play`].

use crate::game::{Buttons, Game};

/// Holds Right.
pub fn right(_: &Game) -> Buttons {
    Buttons::RIGHT
}

/// Runs right, and jumps as high and as often as it can.
pub fn run_jump(game: &Game) -> Buttons {
    let mario = game.mario();
    Buttons::RIGHT | Buttons::SPEED | Buttons::JUMP.when(mario.may_jump || !mario.body.on_ground)
}
