//! A run's state between two generations.
//!
//! The file is the line `evolver checkpoint VERSION CRC32`, then JSON.

use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use tickwood::display_path;

use super::{Generation, Setup};
use crate::files;
use crate::search::Snapshot;

const SIGNATURE: &str = "evolver checkpoint ";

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
    pub const FILE: &str = "checkpoint";

    /// Reads a checkpoint. A missing file is `None`; a damaged one is an error.
    pub fn load(path: &Path) -> Result<Option<Checkpoint>> {
        let checkpoint = match std::fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.map_err(Into::into).and_then(|bytes| Checkpoint::decode(&bytes)),
        };
        checkpoint.map(Some).with_context(|| {
            format!(
                "cannot resume from {}, which is left as it is; move it away to start again",
                display_path(path)
            )
        })
    }

    /// Replaces the file in one step, so a kill leaves either the old checkpoint or the new.
    pub fn save(&self, path: &Path) -> Result<()> {
        let json = serde_json::to_string(self)?;
        let checksum = crc32fast::hash(json.as_bytes());
        files::write_atomically(path, format!("{SIGNATURE}{} {checksum:08x}\n{json}", Checkpoint::VERSION))
    }

    fn decode(bytes: &[u8]) -> Result<Checkpoint> {
        let text = String::from_utf8_lossy(bytes);
        let parts = text.strip_prefix(SIGNATURE).and_then(|rest| {
            let (header, json) = rest.split_once('\n')?;
            let (version, checksum) = header.split_once(' ')?;
            Some((version.parse::<u32>().ok()?, checksum, json))
        });
        let Some((version, checksum, json)) = parts else {
            bail!("it is damaged: line 1 is not a checkpoint's header");
        };
        ensure!(
            version == Checkpoint::VERSION,
            "it is of version {version}, and this program reads version {}",
            Checkpoint::VERSION
        );
        ensure!(
            checksum == format!("{:08x}", crc32fast::hash(json.as_bytes())),
            "it is damaged: its checksum does not match"
        );
        serde_json::from_str(json).context("it is damaged")
    }
}
