//! Levels that measure a tree. The search is never given them.

use std::path::Path;

use anyhow::{Context, Result};
use mario::agent::{LEVELS_IN_A_MAPSET, Player};
use mario::game::{Outcome, Score, TIME_LIMIT};
use mario::level::{CELL, Level};
use rayon::prelude::*;

use crate::run::Measures;

const PAPERS_LEVELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../mario/testset");

/// Levels to test on.
#[derive(Debug)]
pub struct TestLevels(Vec<Level>);

impl TestLevels {
    /// The levels in a folder; without one, the paper's 200 from the source tree.
    pub fn load(folder: Option<&Path>) -> Result<TestLevels> {
        let folder = folder.unwrap_or(Path::new(PAPERS_LEVELS));
        let levels =
            Level::load_folder(folder).context("cannot read the test levels, which --test-levels locates")?;
        Ok(TestLevels(levels.into_iter().map(|(_, level)| level).collect()))
    }

    /// Tells one set of levels from another.
    pub fn checksum(&self) -> u32 {
        crc32fast::hash(self.0.iter().map(Level::to_string).collect::<String>().as_bytes())
    }

    /// Plays every level with a tree.
    pub fn measure(&self, player: &Player) -> Measures {
        let scores: Vec<Score> = self.0.par_iter().map(|level| player.play(level)).collect();
        let mean = |value: fn(&Score, &Level) -> f64| {
            scores.iter().zip(&self.0).map(|(score, level)| value(score, level)).sum::<f64>()
                / scores.len() as f64
        };
        Measures {
            score: LEVELS_IN_A_MAPSET as f64 * mean(|score, _| score.total()),
            cells: 100.0
                * mean(|score, level| f64::from(score.x) / f64::from(level.exit.column.max(1) * CELL)),
            kills: LEVELS_IN_A_MAPSET as f64 * mean(|score, _| score.kills.into()),
            time_left: 100.0 * mean(|score, _| 1.0 - f64::from(score.frames) / f64::from(TIME_LIMIT)),
            wins: 100.0 * mean(|score, _| (score.outcome == Some(Outcome::Won)).into()),
        }
    }
}
