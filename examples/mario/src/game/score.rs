//! How a level went, and the benchmark's points for it.

use std::fmt;

use crate::level::Mode;

/// How a level ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// Mario reached the exit.
    Won,
    /// He fell into a pit.
    Fell,
    /// He was hit when small.
    Killed,
    /// The clock ran out.
    TimedOut,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Outcome::Won => "win",
            Outcome::Fell => "fell",
            Outcome::Killed => "killed",
            Outcome::TimedOut => "timeout",
        })
    }
}

/// The statistics of one level, so far or at its end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Score {
    /// None while the level goes on.
    pub outcome: Option<Outcome>,
    /// Frames played.
    pub frames: u32,
    /// Mario's distance from the left edge, in pixels.
    pub x: f32,
    /// Mario's mode.
    pub mode: Mode,
    /// Whole time units left.
    pub time_left: u32,
    /// Coins collected.
    pub coins: u32,
    /// Mushrooms collected.
    pub mushrooms: u32,
    /// Fire flowers collected.
    pub flowers: u32,
    /// Kills of every kind. A carried shell that hits counts one more.
    pub kills: u32,
    /// Kills by stomping.
    pub stomp_kills: u32,
    /// Kills by fireball.
    pub fire_kills: u32,
    /// Kills by shell.
    pub shell_kills: u32,
}

impl Score {
    /// The benchmark's score.
    pub fn total(&self) -> f64 {
        let points = 1024 * u32::from(self.outcome == Some(Outcome::Won))
            + 32 * self.mode as u32
            + 16 * self.coins
            + 64 * self.flowers
            + 58 * self.mushrooms
            + 42 * self.kills
            + 12 * self.stomp_kills
            + 4 * self.fire_kills
            + 17 * self.shell_kills
            + 8 * self.time_left;
        f64::from(self.x) + f64::from(points)
    }
}
