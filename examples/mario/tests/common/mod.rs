//! Helpers that several test files share.
#![allow(dead_code, reason = "each test file uses some of them")]

use std::path::{Path, PathBuf};

use mario::level::{HEIGHT, Level};

/// A path inside this package.
pub fn package(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A level from its bottom rows, with sky above. Mario drops into the corner of columns 1 and 2.
pub fn drawn(rows: &[&str], settings: &str) -> Level {
    let width = rows[0].len();
    let sky = format!("{}\n", ".".repeat(width)).repeat(HEIGHT as usize - rows.len());
    let exit = if settings.contains("exit") { String::new() } else { format!("exit {} 0", width - 1) };
    format!("{sky}{}\n{exit}\n{settings}", rows.join("\n")).parse().unwrap()
}
