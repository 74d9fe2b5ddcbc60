//! Files as the editor names them, and as the disk has them.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use gen_lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// When a file was changed, and its length. `None` if it is not there.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(path: &Path) -> Stamp {
    fs::metadata(path).and_then(|found| Ok((found.modified()?, found.len()))).ok()
}

/// One path for every way of naming a file, also one that has not been saved yet.
pub fn canonical(path: &Path) -> PathBuf {
    let in_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.to_owned())
}

/// `None` for what is not a file.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    let rest = percent_decode_str(uri.as_ref().strip_prefix("file://")?).decode_utf8().ok()?;
    let path = match rest.strip_prefix('/') {
        Some(from_drive) if cfg!(windows) => from_drive.to_owned(),
        Some(_) => rest.into_owned(),
        None => format!("//{rest}"),
    };
    Some(canonical(Path::new(&path)))
}

pub fn uri_of(path: &Path) -> Uri {
    let mut path = path.to_string_lossy().into_owned();
    if cfg!(windows) {
        path = path.replace(r"\\?\UNC\", "").replace(r"\\?\", "/").replace('\\', "/");
    }
    format!("file://{}", utf8_percent_encode(&path, ESCAPED)).into()
}
