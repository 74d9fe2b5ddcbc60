//! Many experiments in one table.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use tickwood::display_path;

use super::{Summary, TestScore};
use crate::folder::CHECKPOINT;
use crate::markdown::escape;

/// Runs that differ only in their seed, by seed.
type Row = BTreeMap<String, (PathBuf, Summary)>;

/// A Markdown table of the experiments in `folders`, or one level below them.
///
/// Runs share a row only if they differ in nothing but their seed, and their starting tree scores the
/// same. A row has the mean of its runs' test scores, and the standard error between the runs.
/// Unfinished runs are left out, and named below the table.
pub fn report(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<String> {
    let mut rows: BTreeMap<[String; 3], Row> = BTreeMap::new();
    let mut notes = String::new();
    for folder in run_folders(folders)? {
        if folder.join(Summary::FILE).exists() {
            let summary = Summary::load(&folder)?;
            let row = rows.entry(likeness(&summary)).or_default();
            if let Some((twin, _)) = row.insert(setting(&summary, "seed"), (folder.clone(), summary)) {
                bail!("{} and {} are the same run", display_path(twin), display_path(folder));
            }
        } else if folder.join(CHECKPOINT).exists() {
            notes += &format!(
                "\n{} is not finished, and is left out.\n",
                escape(&display_path(folder).to_string())
            );
        }
    }
    ensure!(
        !rows.is_empty(),
        "found no finished run: no {} in the given folders or one level below",
        Summary::FILE
    );
    let rows: Vec<Vec<&Summary>> =
        rows.values().map(|row| row.values().map(|(_, summary)| summary).collect()).collect();
    Ok(table(&rows) + &notes)
}

fn run_folders(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<BTreeSet<PathBuf>> {
    let mut found = BTreeSet::new();
    for folder in folders {
        let folder = folder.as_ref();
        for entry in
            folder.read_dir().with_context(|| format!("cannot read the folder {}", display_path(folder)))?
        {
            found.insert(entry?.path());
        }
        found.insert(folder.into());
    }
    Ok(found)
}

/// The same for runs that may be averaged. The starting tree's score tells two versions of a game apart.
fn likeness(summary: &Summary) -> [String; 3] {
    let mut setup = summary.setup.clone();
    setup.remove("seed");
    [setting(summary, "name"), Value::Object(setup).to_string(), format!("{:?}", summary.start)]
}

fn setting(summary: &Summary, name: &str) -> String {
    match summary.setup.get(name) {
        Some(Value::String(text)) => text.clone(),
        Some(other) => other.to_string(),
        None => "–".into(),
    }
}

fn table(rows: &[Vec<&Summary>]) -> String {
    // Beside the name and the method, a setting gets a column only if it tells rows apart.
    let mut columns = vec!["name", "method"];
    for (name, value) in rows.iter().flat_map(|runs| &runs[0].setup) {
        let differs = rows.iter().any(|runs| runs[0].setup.get(name).is_some_and(|other| other != value));
        if differs && name != "seed" && !columns.contains(&name.as_str()) {
            columns.push(name);
        }
    }
    let mut table = format!(
        "| {} | runs | starting tree | best of generation 0 | champion |\n|{}--:|--:|--:|--:|\n",
        escape_all(columns.iter().map(|name| name.replace('_', " "))),
        "---|".repeat(columns.len())
    );
    for runs in rows {
        let between_runs = |score: fn(&Summary) -> f64| {
            TestScore::of(&runs.iter().map(|run| score(run)).collect::<Vec<_>>())
        };
        table += &format!(
            "| {} | {} | {} | {} | {} |\n",
            escape_all(columns.iter().map(|name| setting(runs[0], name))),
            runs.len(),
            runs[0].start.map_or("–".into(), |start| format!("{:.2}", start.mean)),
            between_runs(|run| run.first_best.mean),
            between_runs(|run| run.champion.mean),
        );
    }
    table
}

fn escape_all(cells: impl Iterator<Item = String>) -> String {
    cells.map(|cell| escape(&cell)).collect::<Vec<_>>().join(" | ")
}
