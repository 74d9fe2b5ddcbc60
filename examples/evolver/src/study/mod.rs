//! Many runs: the commands that make them, and the paper's tables and figures from their results.

mod figures;
mod gather;
mod plan;
mod statistics;
mod tables;

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files;
use gather::Study;
pub use plan::Plan;

/// What [`report`] has to say, beside the files that it wrote.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// Tables 2 and 3, in Markdown.
    pub tables: String,
    /// Runs that have started but not finished, and so were left out.
    pub unfinished: Vec<PathBuf>,
}

/// Writes `tables.md` and `figure8.svg` to `figure11.svg` into `out`, from the runs in `folders`.
pub fn report(folders: &[PathBuf], out: &Path) -> Result<Report> {
    let study = Study::gather(folders)?;
    let tables = tables::markdown(&study);
    files::create_folder(out)?;
    files::write_atomically(&out.join("tables.md"), &tables)?;
    for figure in figures::FIGURES {
        files::write_atomically(&out.join(figure.file), figure.svg(&study)?)?;
    }
    Ok(Report { tables, unfinished: study.unfinished })
}
