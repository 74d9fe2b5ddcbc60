//! What saved profiles and traces share: versioned JSON, files, and a copy of the tree.

mod nodes;
mod positional;

use std::path::Path;
use std::{fs, io};

pub(crate) use nodes::{StoredNode, rebuild};
pub(crate) use positional::{Fields, Positional};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::ser::{Formatter, Serializer};

use crate::base::error::{Diagnostic, Error, quote};
use crate::base::output::OutputFile;
use crate::run::nodes::NodeTable;

const LARGEST_FILE: u64 = 1 << 30;

/// A kind of stored file, and the version of it that this release writes.
pub(crate) struct Format {
    pub name: &'static str,
    pub version: u32,
}

#[derive(Deserialize)]
struct Header {
    format: String,
    version: u32,
}

impl Format {
    pub fn check(&self, name: &str, version: u32) -> Result<(), String> {
        if name != self.name {
            return Err(format!("its format is {}", quote(name)));
        }
        match (1..=self.version).contains(&version) {
            true => Ok(()),
            false => Err(format!("its version is {version}, and this release reads up to {}", self.version)),
        }
    }

    pub fn load<T: DeserializeOwned>(&self, path: &Path) -> Result<T, Error> {
        let text = read(path)
            .map_err(|error| Diagnostic::about(path.display(), format!("cannot read the file: {error}")))?;
        self.parse(text.trim_start_matches('\u{feff}')).map_err(|cause| {
            Diagnostic::about(path.display(), format!("cannot read this as a {}: {cause}", self.name)).into()
        })
    }

    /// The header comes first, because another version's fields would give a misleading message.
    fn parse<T: DeserializeOwned>(&self, text: &str) -> Result<T, String> {
        let header: Header = serde_json::from_str(text).map_err(|error| error.to_string())?;
        self.check(&header.format, header.version)?;
        serde_json::from_str(text).map_err(|error| error.to_string())
    }
}

fn read(path: &Path) -> io::Result<String> {
    match fs::metadata(path)? {
        file if !file.is_file() => Err(io::Error::other("it is not a regular file")),
        file if file.len() > LARGEST_FILE => Err(io::Error::other("it is larger than 1 GiB")),
        _ => fs::read_to_string(path),
    }
}

/// Makes the folders on the way. Never replaces a file that the tree of `nodes` was read from.
pub(crate) fn write(path: &Path, text: &str, nodes: &NodeTable) -> Result<(), Error> {
    let write = || {
        let file = OutputFile::new(path).apart_from(nodes.file_names())?;
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        file.write(text)
    };
    write()
        .map_err(|error| Diagnostic::about(path.display(), format!("cannot write the file: {error}")).into())
}

/// JSON with one node or tick a line, so that a change to a committed file reads well.
pub(crate) fn to_json(value: &impl Serialize) -> String {
    let mut bytes = Vec::new();
    let mut serializer = Serializer::with_formatter(&mut bytes, ItemPerLine { depth: 0 });
    value.serialize(&mut serializer).expect("plain data is written to memory");
    bytes.push(b'\n');
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

struct ItemPerLine {
    depth: usize,
}

impl Formatter for ItemPerLine {
    fn begin_array<W: ?Sized + io::Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth += 1;
        out.write_all(b"[")
    }

    fn begin_array_value<W: ?Sized + io::Write>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        write!(out, "{}{}", if is_first { "" } else { "," }, if self.depth == 1 { "\n" } else { "" })
    }

    fn end_array<W: ?Sized + io::Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth -= 1;
        out.write_all(if self.depth == 0 { b"\n]" } else { b"]" })
    }
}
