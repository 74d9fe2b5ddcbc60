//! A trace as the data that the page steps through. Its size goes with the events, not with ticks × nodes.

use std::collections::HashMap;

use serde::Serialize;

use crate::base::error::quote;
use crate::run::nodes::{NodeRef, NodeTable};
use crate::tools::trace::{Happening, Record, Replay, Trace};

/// In a sentence that several siblings share, the page puts each one's label in place of this.
const LABEL: &str = "\u{1}";

/// Ticks repeat each other, so each sentence is kept once and named by its number.
#[derive(Default)]
struct Texts(HashMap<String, usize>);

impl Texts {
    fn number(&mut self, text: String) -> usize {
        let next = self.0.len();
        *self.0.entry(text).or_insert(next)
    }

    fn in_order(self) -> Vec<String> {
        let mut texts: Vec<_> = self.0.into_iter().collect();
        texts.sort_unstable_by_key(|&(_, number)| number);
        texts.into_iter().map(|(text, _)| text).collect()
    }
}

/// A `Step` of `report.js`.
#[derive(Serialize)]
struct Step {
    heading: String,
    /// The nodes that anything happened to: each one's index, state and sentence.
    nodes: Vec<(usize, &'static str, usize)>,
    /// The other children of nodes that were ticked: the first of a stretch, and the sentence that it shares.
    idle: Vec<(usize, usize)>,
    lines: Vec<usize>,
}

#[derive(Serialize)]
struct Recording {
    texts: Vec<String>,
    labels: Vec<String>,
    steps: Vec<Step>,
}

fn state(replay: &Replay<'_>, node: NodeRef<'_>) -> &'static str {
    match replay.result(node) {
        _ if replay.was_halted(node) => "halted",
        Some(Happening::Success) => "success",
        Some(Happening::Failure) => "failure",
        Some(Happening::Running) => "running",
        Some(_) => "skipped",
        None => "idle",
    }
}

fn step<'a>(tree: &'a NodeTable, record: &Record, replay: &Replay<'a>, texts: &mut Texts) -> Step {
    let (mut nodes, mut idle) = (Vec::new(), Vec::new());
    for node in replay.involved() {
        let why = replay.explain(node);
        let text = format!("{}: {}", if why.ran() { "ran" } else { "did not run" }, why.reason);
        nodes.push((node.index(), state(replay, node), texts.number(text)));
        let mut sentences = [None; 2];
        for (first, is_done) in replay.idle_stretches(node) {
            let explain = || texts.number(format!("did not run: {}", replay.blame(first, LABEL).1));
            idle.push((first.index(), *sentences[usize::from(is_done)].get_or_insert_with(explain)));
        }
    }
    let lines = record.lines(tree).map(|line| texts.number(line)).collect();
    Step { heading: record.heading(), nodes, idle, lines }
}

/// The panel and its data. `None` if the trace has no tick on `tree`.
pub(super) fn timeline(trace: &Trace, tree: &NodeTable) -> Option<String> {
    let (mut replay, mut texts, mut steps) = (Replay::new(tree), Texts::default(), Vec::new());
    for chapter in trace.chapters_on(tree) {
        replay.move_to(&chapter.tree);
        for record in &chapter.records {
            replay.play(record);
            steps.push(step(&chapter.tree, record, &replay, &mut texts));
        }
    }
    let last = steps.len().checked_sub(1)?;
    let labels = tree.iter().map(|node| quote(node.label())).collect();
    let data = serde_json::to_string(&Recording { texts: texts.in_order(), labels, steps });
    // No text may close the script element.
    let data = data.expect("plain data is written to memory").replace('<', "\\u003c");
    Some(format!(
        r#"<aside><h2>Timeline</h2><input id="tick" type="range" min="0" max="{last}" value="0" aria-label="Tick">
<p><small>← → step, with Shift by ten. Home and End jump. Pick a node to see why it did not run. Esc shows usage again.</small></p>
<h3 id="heading" aria-live="polite"></h3><p id="why"></p><ol id="events"></ol></aside>
<script id="trace" type="application/json">{data}</script>"#
    ))
}
