//! A profile for other programs: spreadsheets, coverage tools, and files by their extension.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::HtmlReport;
use crate::base::error::{Diagnostic, Error, one_line};
use crate::base::kind::Kind;
use crate::state::stored;
use crate::tools::profile::{Profile, SavedProfile};

/// A spreadsheet runs a cell that starts like a formula, even in quotes, unless an apostrophe comes first.
fn csv_text(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}

fn csv_share(share: Option<f64>) -> String {
    share.map(|share| format!("{share:.3}")).unwrap_or_default()
}

impl Profile {
    /// Writes its figures to a file, as [`SavedProfile::save`] does.
    ///
    /// # Errors
    /// If the extension is unknown, or the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.to_saved()?.save(path)
    }
}

impl SavedProfile {
    /// Writes a file in the format that its extension names, and makes the folders on the way.
    ///
    /// `.json` can be loaded again. The others are `.html`, `.svg`, `.csv`, `.lcov` or `.info`, and `.txt`.
    ///
    /// # Errors
    /// If the extension is unknown, the file cannot be written, or a picture fails
    /// [`SavedProfile::check_drawable`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let text = match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "json" => self.to_json(),
            "svg" => self.check_drawable().map(|()| self.to_svg())?,
            "html" => return HtmlReport::new(self).save(path),
            "csv" => self.to_csv(),
            "lcov" | "info" => self.to_lcov(),
            "txt" => format!("{self}\n"),
            _ => {
                return Err(Diagnostic::about(
                    path.display(),
                    "the file's name does not say which format to write",
                )
                .with_help("end it in `.json`, `.html`, `.svg`, `.csv`, `.lcov` or `.txt`")
                .into());
            }
        };
        stored::write(path, &text, &self.tree)
    }

    /// One row for each node. Text that a spreadsheet would run as a formula gets an apostrophe in front.
    pub fn to_csv(&self) -> String {
        let mut csv = "path,tag,name,file,line,usage,sampling_error,share_of_parent,success_rate,\
                       ticks_used,visits,successes,failures,running,skips,bypasses,halts,learn_calls,faults,\
                       held,time_share,time_share_error\n"
            .to_owned();
        for it in self.each_node() {
            let texts = [&it.node.path(), it.node.tag(), it.node.name().unwrap_or_default(), it.node.file()];
            let shares =
                [Some(it.usage()), Some(it.sampling_error()), it.share_of_parent(), it.success_rate()];
            let results = [it.ticks_used, it.visits, it.successes, it.failures, it.running, it.skips];
            let counts = results.into_iter().chain([it.bypasses, it.halts, it.learn_calls, it.faults]);
            let cells: Vec<String> = (texts.into_iter().map(csv_text))
                .chain([it.node.line().to_string()])
                .chain(shares.map(csv_share))
                .chain(counts.map(|count| count.to_string()))
                .chain([it.held(), it.time_share(), it.time_share_error()].map(csv_share))
                .collect();
            csv += &(cells.join(",") + "\n");
        }
        csv
    }

    /// Line coverage of the XML files, in the LCOV format that editors and CI services read.
    ///
    /// A line counts the visits of its node, over all uses of a sub-tree. With several nodes on one
    /// line it counts the least visited. A baseline keeps no lines, so it has no coverage.
    pub fn to_lcov(&self) -> String {
        let mut files: BTreeMap<&str, BTreeMap<usize, Vec<u64>>> = BTreeMap::new();
        // The nth node on a line is the same element in every use of a sub-tree.
        let mut seen_on_line = HashMap::new();
        for counts in self.each_node().filter(|counts| counts.node.line() > 0) {
            let (file, line) = (counts.node.file(), counts.node.line());
            let call = counts.node.ancestors().skip(1).find(|above| above.kind() == Kind::SubTree);
            let nth: &mut usize =
                seen_on_line.entry((call.map(|call| call.index()), file, line)).or_default();
            let elements = files.entry(file).or_default().entry(line).or_default();
            elements.resize(elements.len().max(*nth + 1), 0);
            elements[*nth] = elements[*nth].saturating_add(counts.visits);
            *nth += 1;
        }
        let mut lcov = String::new();
        for (file, lines) in files {
            lcov += &format!("TN:\nSF:{}\n", one_line(file));
            let mut hit = 0;
            for (line, elements) in &lines {
                let visits = elements.iter().min().unwrap_or(&0);
                hit += usize::from(*visits > 0);
                lcov += &format!("DA:{line},{visits}\n");
            }
            lcov += &format!("LF:{}\nLH:{hit}\nend_of_record\n", lines.len());
        }
        lcov
    }
}
