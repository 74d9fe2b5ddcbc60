//! The folder in which a run is kept, so that it can be killed and resumed.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde::Serialize;
use tickwood::{OutputFile, display_path};

use crate::{Progress, files};

pub const CHECKPOINT: &str = "checkpoint";
/// Saving every quick generation would cost more than it could lose.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);

/// A search that can be saved between two generations.
pub trait Resumable {
    fn progress(&self) -> Progress;
    fn step(&mut self) -> Result<()>;
    fn save(&self, checkpoint: &Path) -> Result<()>;
}

/// A run's folder, which no other process can open meanwhile.
pub struct Folder {
    path: PathBuf,
    /// The file that is written last, and so marks a finished run.
    results: &'static str,
    _lock: File,
}

impl Folder {
    /// Refuses a folder in which the checkpoint, `results` or one of the `outputs` would replace an input.
    pub fn open(path: &Path, results: &'static str, outputs: &[&str], inputs: &[&Path]) -> Result<Folder> {
        for name in outputs.iter().chain(&[results, CHECKPOINT]) {
            let output = path.join(name);
            OutputFile::new(&output)
                .apart_from(inputs)
                .with_context(|| format!("cannot write {}", display_path(&output)))?;
        }
        let lock = lock(path)?;
        files::remove_drafts(path);
        Ok(Folder { path: path.into(), results, _lock: lock })
    }

    pub fn checkpoint(&self) -> PathBuf {
        self.path.join(CHECKPOINT)
    }

    /// Takes a search to its last generation, and saves it on the way.
    pub fn advance(&self, search: &mut impl Resumable, show: &mut dyn FnMut(Progress)) -> Result<()> {
        let mut saved_at: Option<Instant> = None;
        loop {
            let progress = search.progress();
            let is_finished = progress.generation >= progress.generations;
            if is_finished || saved_at.is_none_or(|time| time.elapsed() >= SAVE_INTERVAL) {
                self.save(search)?;
                saved_at = Some(Instant::now());
            }
            show(progress);
            if is_finished {
                return Ok(());
            }
            search.step()?;
        }
    }

    /// Results mark a finished run, so those of a shorter one go before its checkpoint does.
    fn save(&self, search: &impl Resumable) -> Result<()> {
        let results = self.path.join(self.results);
        if results.exists() {
            fs::remove_file(&results)
                .with_context(|| format!("cannot replace {}", display_path(&results)))?;
        }
        search.save(&self.checkpoint())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        files::write_atomically(&self.path.join(name), contents)
    }

    pub fn finish(&self, results: &impl Serialize) -> Result<()> {
        self.write(self.results, serde_json::to_string(results)? + "\n")
    }
}

/// Keeps a second process out of the folder. The system lets go when this one ends, however it ends.
fn lock(folder: &Path) -> Result<File> {
    files::create_folder(folder)?;
    let file = File::options()
        .create(true)
        .append(true)
        .open(folder.join(".lock"))
        .with_context(|| format!("cannot write in {}", display_path(folder)))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            bail!("another evolver is running in {}", display_path(folder))
        }
        // Some clusters' file systems have no locks, which is no reason not to run.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}
