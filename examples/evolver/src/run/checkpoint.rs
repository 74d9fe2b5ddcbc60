//! A run's state between two generations.

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Generation, Setup};
use crate::search::Snapshot;
use crate::stored::CheckpointFormat;

pub(super) const FORMAT: CheckpointFormat =
    CheckpointFormat { signature: "evolver checkpoint", version: Checkpoint::VERSION };

/// All that a run needs to go on exactly as it would have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// What is being run.
    pub setup: Setup,
    /// The generations so far.
    pub history: Vec<Generation>,
    /// The population.
    pub snapshot: Snapshot,
}

impl Checkpoint {
    /// The format that is written.
    pub const VERSION: u32 = 1;
    /// The name in a run's folder.
    pub const FILE: &str = crate::folder::CHECKPOINT;

    /// Reads a checkpoint. A missing file is `None`; a damaged one is an error.
    pub fn load(path: &Path) -> Result<Option<Checkpoint>> {
        FORMAT.load(path)
    }

    /// Replaces the file in one step, so a kill leaves either the old checkpoint or the new.
    ///
    /// A run that is resumed from it counts as begun by version 0.1, since the file does not say
    /// which leaves played.
    pub fn save(&self, path: &Path) -> Result<()> {
        FORMAT.save(path, self)
    }
}
