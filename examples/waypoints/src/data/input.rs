//! Reading a file as text.

use std::{fs::File, io::Read, path::Path};

use tickwood::display_path;

use crate::FileError;

const MAX_MIB: u64 = 64;

/// The text of a file, with every kind of line ending as `\n`.
pub(crate) fn read_text(path: &Path) -> Result<String, FileError> {
    let fault = |cause: &dyn std::fmt::Display| FileError::new(display_path(path), cause);
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take((MAX_MIB << 20) + 1).read_to_end(&mut bytes))
        .map_err(|error| fault(&error))?;
    if bytes.len() as u64 > MAX_MIB << 20 {
        return Err(fault(&format_args!("larger than the limit of {MAX_MIB} MiB")));
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed || text.contains('\0') {
        return Err(fault(&"not UTF-8 text; save the file as UTF-8"));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
