//! Reading and writing whole files.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytes;
use tickwood::{OutputFile, SyntaxTree, display_path};

pub fn read_text(path: &Path, max_bytes: usize) -> Result<String> {
    let mut text = String::new();
    DecodeReaderBytes::new(File::open(path)?).take(max_bytes as u64 + 1).read_to_string(&mut text)?;
    ensure!(text.len() <= max_bytes, "it is over the limit of {} MiB", max_bytes >> 20);
    Ok(text)
}

/// A tree file letter for letter, if it is sound XML.
pub fn read_tree(path: &Path) -> Result<SyntaxTree> {
    let mut bytes = Vec::new();
    // Enough for `SyntaxTree` to see that a file is over its limit.
    File::open(path)
        .and_then(|file| file.take(32 << 20).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", display_path(path)))?;
    let file = SyntaxTree::parse(&display_path(path).to_string(), bytes)?;
    match file.errors().first() {
        Some(mistake) => Err(tickwood::Error::from(mistake.clone()).into()),
        None => Ok(file),
    }
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot make the folder {}", display_path(path)))
}

pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    OutputFile::new(path).write(contents).with_context(|| format!("cannot write {}", display_path(path)))
}

/// Clears away what kills have left behind. No other process may be writing in the folder.
pub fn remove_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        // Version 0.1 had one name for all its drafts.
        if name == ".draft" || name.to_string_lossy().starts_with(OutputFile::DRAFT_PREFIX) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
