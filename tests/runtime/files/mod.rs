//! Reading, checking and writing designers' files.

mod allowing;
mod attributes;
mod converting;
mod dialects;
mod editors;
mod errors;
mod fixes;
mod for_btcpp;
mod key_warnings;
mod keys;
mod libraries;
mod missed_events;
mod mutated;
mod names;
mod outputs;
mod palettes;
mod public;
mod rechecking;
mod saved;
mod silent_mistakes;
mod sizes;
mod spelling;
mod syntax;
mod timeouts;
mod verdicts;
mod warnings;
mod writing;

use std::time::Duration;

use tickwood::{Diagnostic, Library};

use crate::support::{logged_tick, mocked};

fn tree(nodes: &str) -> String {
    format!("<BehaviorTree ID='Main'>{nodes}</BehaviorTree>")
}

/// A file of version 4 with the trees `Main` and `Sub`.
fn with_subtree(main: &str, sub: &str) -> String {
    let main = tree(main);
    format!(
        "<root BTCPP_format='4' main_tree_to_execute='Main'>{main}<BehaviorTree ID='Sub'>{sub}</BehaviorTree></root>"
    )
}

fn library(xml: &str) -> Library {
    let mut library = Library::new();
    library.add_xml("test.xml", xml).unwrap();
    library
}

/// All that `tickwood check` would print.
fn findings(xml: &str) -> Vec<Diagnostic> {
    match Library::new().add_xml("test.xml", xml) {
        Ok(library) => library.check(),
        Err(error) => error.diagnostics().to_vec(),
    }
}

/// As `error: message; help`.
fn words(diagnostic: &Diagnostic) -> String {
    let level = match diagnostic.is_warning() {
        true if diagnostic.is_note() => "note",
        true => "warning",
        false => "error",
    };
    format!("{level}: {}; {}", diagnostic.message(), diagnostic.help().unwrap_or_default())
}

#[track_caller]
fn assert_one(found: &[Diagnostic], start: &str) {
    assert!(matches!(found, [only] if words(only).starts_with(start)), "expected {start}, found {found:?}");
}

/// Each file has exactly one finding, whose [`words`] start as given.
#[track_caller]
fn assert_findings<X: AsRef<str>>(cases: &[(X, &str)]) {
    for (xml, start) in cases {
        assert_one(&findings(xml.as_ref()), start);
    }
}

#[track_caller]
fn assert_clean(xml: &str) {
    assert_eq!(findings(xml), []);
}

/// The first ticks, with ` | ` between them.
fn played(xml: &str, scripts: &[(&str, &str)], ticks: usize) -> String {
    let mut agent = mocked(xml, scripts.iter().copied()).spawn(0);
    (0..ticks).map(|_| logged_tick(&mut agent, Duration::from_millis(10))).collect::<Vec<_>>().join(" | ")
}
