//! What decides a run's results beside its [`Setup`](super::Setup): the leaves and the starting tree.
//!
//! The files of version 0.1 have neither field, and are otherwise the same.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::Results;
use crate::stored;

/// A checkpoint or results, as the file has them.
#[derive(Serialize, Deserialize)]
pub struct Marked<T> {
    #[serde(flatten)]
    pub content: T,
    #[serde(flatten)]
    pub provenance: Provenance,
}

impl Marked<Results> {
    pub fn load(path: &Path) -> Result<Self> {
        stored::load_results(path, Results::VERSION)
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Provenance {
    #[serde(default)]
    leaves: Leaves,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    start_checksum: Option<u32>,
}

/// Which of Mario's leaves played. They were corrected after version 0.1, which changes trees' scores.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Leaves {
    #[default]
    Uncorrected,
    /// The uncorrected ones began the run, and the corrected ones went on.
    Mixed,
    Corrected,
}

impl Provenance {
    pub fn of_new_run(start_checksum: Option<u32>) -> Provenance {
        Provenance { leaves: Leaves::Corrected, start_checksum }
    }

    /// The same run, once today's leaves have played in it.
    pub fn resumed(self) -> Provenance {
        if self.is_uncorrected() { Provenance { leaves: Leaves::Mixed, ..self } } else { self }
    }

    pub fn is_uncorrected(self) -> bool {
        self.leaves == Leaves::Uncorrected
    }

    pub fn has_same_start(self, other: Provenance) -> bool {
        self.start_checksum == other.start_checksum
    }

    /// Two mixed runs are not alike either, since each may have changed leaves in another generation.
    pub fn check_comparable(self, second: Provenance) -> Result<()> {
        ensure!(self.has_same_start(second), "they did not start from the same tree");
        match (self.leaves, second.leaves) {
            (Leaves::Uncorrected, Leaves::Uncorrected) | (Leaves::Corrected, Leaves::Corrected) => Ok(()),
            (Leaves::Mixed, _) => {
                bail!("the first was begun before Mario's leaves were corrected, and resumed after")
            }
            (_, Leaves::Mixed) => {
                bail!("the second was begun before Mario's leaves were corrected, and resumed after")
            }
            (Leaves::Uncorrected, _) => {
                bail!("the first was made before Mario's leaves were corrected, and the second after")
            }
            (Leaves::Corrected, _) => {
                bail!("the first was made after Mario's leaves were corrected, and the second before")
            }
        }
    }
}
