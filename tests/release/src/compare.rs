//! Compares the two versions' transcripts, and lets the corrections excuse what they cause.

use std::collections::BTreeMap;

use crate::corrections::CORRECTIONS;
use crate::transcript::{Line, Topic, Transcript};

/// A check proves too little if errors and corrections keep more than this share of it from being compared.
const MOST_UNCOMPARED_PERCENT: usize = 25;
/// How many equal lines are shown before a difference.
const CONTEXT_LINES: usize = 8;

pub struct Correction {
    /// The name of the test function that holds the right result.
    pub test: &'static str,
    /// Words from its line in CHANGELOG.md.
    pub changelog: &'static str,
    pub excuse: Excuse,
}

/// The differences that a correction may cause.
#[allow(dead_code, reason = "the list need not have an entry of each sort")]
pub enum Excuse {
    /// The guard never meets the corrected result.
    Nothing,
    /// Only what is reported has changed. Lines that match are left out of both versions' transcripts.
    Lines(fn(&Line) -> bool),
    /// The run itself has changed. If the first difference matches, the rest of that run is not compared.
    Divergence(fn(&Difference) -> bool),
}

/// The first place at which two transcripts part.
pub struct Difference<'a> {
    /// The name of the check, as the guard prints it.
    pub check: &'a str,
    /// The tree's file. Where the tree is edited, the edited file follows it.
    pub xml: &'a str,
    pub released: &'a Line,
    pub today: &'a Line,
}

#[derive(Default)]
struct Tally {
    comparisons: usize,
    failures: usize,
    /// The comparisons in which the release itself ended with an error.
    refusals: usize,
    equal_lines: usize,
    /// The release's lines that each correction has kept from being compared, by its test.
    excused_lines: BTreeMap<&'static str, usize>,
    /// The failure with the shortest tree is the easiest to read.
    shortest_failure: Option<String>,
}

/// The results of all comparisons, by check.
#[derive(Default)]
pub struct Findings {
    tallies: BTreeMap<&'static str, Tally>,
}

impl Findings {
    pub fn compare(&mut self, check: &'static str, origin: &str, xml: &str, transcripts: [&Transcript; 2]) {
        let [released, today] = transcripts.map(compared_lines);
        let tally = self.tallies.entry(check).or_default();
        tally.comparisons += 1;
        tally.refusals += usize::from(released.last().is_some_and(|line| line.topic == Topic::Error));
        for correction in transcripts[0].lines.iter().filter_map(correction_that_hides) {
            *tally.excused_lines.entry(correction.test).or_default() += 1;
        }
        let equal = released.iter().zip(&today).take_while(|(old, new)| old.is_kept_by(new)).count();
        tally.equal_lines += equal;
        if equal == released.len() && equal == today.len() {
            return;
        }
        let end = &Line { topic: Topic::State, text: "(nothing more)".to_owned() };
        let difference = Difference {
            check,
            xml,
            released: released.get(equal).unwrap_or(&end),
            today: today.get(equal).unwrap_or(&end),
        };
        if let Some(correction) = CORRECTIONS.iter().find(|correction| correction.excuses(&difference)) {
            *tally.excused_lines.entry(correction.test).or_default() += released.len() - equal;
            return;
        }
        tally.failures += 1;
        let failure = difference.describe(origin, &released[equal.saturating_sub(CONTEXT_LINES)..equal]);
        if tally.shortest_failure.as_ref().is_none_or(|shortest| failure.len() < shortest.len()) {
            tally.shortest_failure = Some(failure);
        }
    }

    /// Prints a line for each check, and returns what is wrong.
    pub fn report(&self) -> Vec<String> {
        let mut problems = Vec::new();
        for (check, tally) in &self.tallies {
            let Tally { comparisons, failures, refusals, equal_lines, .. } = *tally;
            println!(
                "{check}: {failures} of {comparisons} differ, {refusals} refused by 0.1, {equal_lines} equal lines"
            );
            for (test, lines) in &tally.excused_lines {
                println!("  {lines} lines excused by `{test}`");
            }
            let excused: usize = tally.excused_lines.values().sum();
            if let Some(failure) = &tally.shortest_failure {
                problems.push(failure.clone());
            } else if comparisons == 1 {
                // A single seed was asked for, so shares mean nothing.
            } else if is_too_many(excused, excused + equal_lines) {
                problems.push(format!(
                    "corrections excuse over {MOST_UNCOMPARED_PERCENT}% of \"{check}\": narrow them"
                ));
            } else if is_too_many(refusals, comparisons) {
                problems.push(format!(
                    "the release refuses {refusals} of the {comparisons} cases of \"{check}\""
                ));
            }
        }
        problems
    }
}

fn is_too_many(part: usize, whole: usize) -> bool {
    part * 100 > whole * MOST_UNCOMPARED_PERCENT
}

fn correction_that_hides(line: &Line) -> Option<&'static Correction> {
    CORRECTIONS.iter().find(|correction| correction.hides(line))
}

fn compared_lines(transcript: &Transcript) -> Vec<&Line> {
    transcript.lines.iter().filter(|line| correction_that_hides(line).is_none()).collect()
}

impl Correction {
    fn hides(&self, line: &Line) -> bool {
        matches!(self.excuse, Excuse::Lines(is_match) if is_match(line))
    }

    fn excuses(&self, difference: &Difference) -> bool {
        matches!(self.excuse, Excuse::Divergence(is_match) if is_match(difference))
    }
}

impl Difference<'_> {
    fn describe(&self, origin: &str, before: &[&Line]) -> String {
        let Difference { check, xml, released, today } = self;
        let context: String = before
            .iter()
            .filter(|line| line.topic != Topic::Printed)
            .map(|line| format!("    both: {line}\n"))
            .collect();
        format!("\"{check}\" differs on {origin}:\n{xml}\n{context}released: {released}\n   today: {today}")
    }
}
