//! Checks on the project's own files: the API listing, and what the corrections name.

use std::fs;
use std::path::{Path, PathBuf};

use crate::corrections::CORRECTIONS;
use crate::transcript::Fallible;

const LISTING: &str = "tests/api/public-api.txt";

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub fn read(path: &Path) -> Fallible<String> {
    let bytes = fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The files with an extension in a folder and below it, in order. Build folders are left out.
pub fn files_below(folder: &Path, extension: &str) -> Fallible<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() && !path.ends_with("target") {
            files.extend(files_below(&path, extension)?);
        } else if path.extension().is_some_and(|found| found == extension) {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

fn released_listing() -> Fallible<String> {
    read(&root().join("target/released/crate").join(LISTING))
}

pub fn released_kinds() -> Fallible<Vec<String>> {
    let listing = released_listing()?;
    Ok(listing
        .lines()
        .filter_map(|line| line.strip_prefix("pub tickwood::Kind::"))
        .map(str::to_owned)
        .collect())
}

/// The lines of the release's API listing that today's lacks.
///
/// A type may have been renamed, if its old name is now an alias of the new one.
pub fn lost_api() -> Fallible<Vec<String>> {
    let today = read(&root().join(LISTING))?;
    let aliases: Vec<(&str, &str)> =
        today.lines().filter_map(|line| line.strip_prefix("pub type ")?.split_once(" = ")).collect();
    let is_listed = |wanted: &str| today.lines().any(|line| line == wanted);
    let is_kept = |line: &str| {
        let renamed = aliases.iter().fold(line.to_owned(), |line, (old, new)| line.replace(old, new));
        // A derived function names its type where a written one may say `Self`.
        let spelled_out = |(_, new): &(&str, &str)| renamed.replace("-> Self", &format!("-> {new}"));
        is_listed(line) || is_listed(&renamed) || aliases.iter().any(|alias| is_listed(&spelled_out(alias)))
    };
    let released = released_listing()?;
    let lost: Vec<String> = released
        .lines()
        .filter(|line| !is_kept(line))
        .map(|line| format!("{LISTING} has lost this line of the release: {line}"))
        .collect();
    println!("API: {} released lines, {} lost", released.lines().count(), lost.len());
    Ok(lost)
}

/// The tests and changelog lines that corrections name, but that do not exist.
pub fn unfounded_corrections() -> Fallible<Vec<String>> {
    let mut code = String::new();
    for folder in ["src", "tests", "examples"] {
        for file in files_below(&root().join(folder), "rs")? {
            code += &read(&file)?;
        }
    }
    let test_names: Vec<&str> = code
        .split("#[test]")
        .skip(1)
        .filter_map(|rest| Some(rest.split_once("fn ")?.1.split_once('(')?.0))
        .collect();
    let changelog = read(&root().join("CHANGELOG.md"))?;
    let since_release = on_one_line(changelog.split("## 0.1.0").next().unwrap_or_default());

    let mut problems = Vec::new();
    for correction in CORRECTIONS {
        if !test_names.contains(&correction.test) {
            problems.push(format!("a correction names the test `{}`, which does not exist", correction.test));
        }
        let words = on_one_line(correction.changelog);
        if words.is_empty() || !since_release.contains(&words) {
            problems.push(format!("CHANGELOG.md does not say \"{words}\" for `{}`", correction.test));
        }
    }
    println!("corrections: {}", CORRECTIONS.len());
    Ok(problems)
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
