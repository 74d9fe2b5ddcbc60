//! The error for any file that cannot be used.

use std::fmt::Display;

/// A fault in a file, shown as `file: line N: cause`.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct FileError(String);

impl FileError {
    pub(crate) fn new(file: impl Display, cause: impl Display) -> Self {
        Self(format!("{file}: {cause}"))
    }

    pub(crate) fn at_line(file: impl Display, line: usize, cause: impl Display) -> Self {
        Self::new(file, format_args!("line {line}: {cause}"))
    }

    pub(crate) fn at_row(file: impl Display, row: usize, cause: impl Display) -> Self {
        Self::new(file, format_args!("row {row}: {cause}"))
    }
}
