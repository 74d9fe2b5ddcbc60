//! Reading and writing whole files.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytes;

pub fn read_text(path: &Path, max_bytes: usize) -> Result<String> {
    let mut text = String::new();
    DecodeReaderBytes::new(File::open(path)?).take(max_bytes as u64 + 1).read_to_string(&mut text)?;
    ensure!(text.len() <= max_bytes, "it is over the limit of {} MiB", max_bytes >> 20);
    Ok(text)
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot make the folder {}", path.display()))
}

/// The draft has a fixed name, so that the next write clears away what a kill left behind.
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let draft = path.with_file_name(".draft");
    let write = || {
        let mut file = File::create(&draft)?;
        file.write_all(contents.as_ref())?;
        file.sync_all()?;
        fs::rename(&draft, path)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
