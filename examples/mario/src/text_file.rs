//! Reading the text files that users hand in.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;

const LIMIT_MIB: u64 = 16;

/// Reads a UTF-8 or UTF-16 file of at most 16 MiB. Its lines end in `\n`, however they were saved.
pub fn read(path: &Path) -> io::Result<String> {
    let mut text = String::new();
    let mut file = File::open(path)?.take((LIMIT_MIB << 20) + 1);
    DecodeReaderBytes::new(&mut file).read_to_string(&mut text)?;
    if file.limit() == 0 {
        return Err(io::Error::other(format!("the file is over the limit of {LIMIT_MIB} MiB")));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
