//! Runs recorded from BehaviorTree.CPP 4.10.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::support::{logged_tick, mocked};

#[derive(serde::Deserialize)]
pub struct Case {
    pub name: String,
    pub xml: String,
    pub leaves: BTreeMap<String, String>,
    pub events: Vec<String>,
}

pub fn cases(file: &str) -> Vec<Case> {
    let path = format!("{}/tests/data/conformance/{file}.jsonl", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn first_difference(case: &Case) -> Option<String> {
    let scripts = case.leaves.iter().map(|(leaf, script)| (leaf.as_str(), script.as_str()));
    let mut agent = mocked(&case.xml, scripts).spawn(0);
    case.events.iter().zip(1..).find_map(|(expected, tick)| {
        let found = format!("{tick} {}", logged_tick(&mut agent, Duration::ZERO));
        (found != *expected)
            .then(|| format!("{}: {}\n  expected {expected}\n  found    {found}", case.name, case.xml))
    })
}

fn assert_all_match(file: &str, count: usize) {
    let cases = cases(file);
    assert_eq!(cases.len(), count);
    let mut differences: Vec<String> = cases.iter().filter_map(first_difference).collect();
    differences.sort_by_key(String::len);
    assert!(
        differences.is_empty(),
        "{} differ, such as\n{}",
        differences.len(),
        differences[..differences.len().min(3)].join("\n")
    );
}

#[test]
fn control_cases_match() {
    assert_all_match("control", 595);
}

#[test]
fn blackboard_cases_match() {
    assert_all_match("blackboard", 450);
}

#[test]
fn skipping_cases_match() {
    assert_all_match("skipping", 230);
}
