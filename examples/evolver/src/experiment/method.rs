//! What an experiment needs from a way of searching.

use std::ops::Range;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Change;

/// A population that has been scored, and advances a generation at a time.
pub trait Method {
    /// All that it needs, beside its settings, to go on exactly as it would have.
    type Snapshot: Serialize + DeserializeOwned;

    fn generation(&self) -> u64;
    /// The number of the last generation.
    fn generations(&self) -> u64;
    fn evaluations(&self) -> u64;
    fn best_score(&self) -> f64;
    fn best_text(&self) -> String;
    fn step(&mut self) -> Result<()>;
    fn snapshot(&self) -> Self::Snapshot;
    fn champion(&self, playoff: Range<u64>) -> Result<Champion>;
}

/// The winner of a play-off.
pub struct Champion {
    pub text: String,
    /// The text, as it is to be saved.
    pub file: Vec<u8>,
    pub changes: Vec<Change>,
    /// Its mean in the play-off.
    pub score: f64,
}
