//! Any text as a script, a condition and a score, over keys of each type.
#![no_main]

use std::time::Duration;

use tickwood::{Error, Event, Kind, Library, Mocks, Node};
use tickwood_fuzz::show;

fn tree_around(code: &str) -> Node {
    let script = |code| Node::new(Kind::Script, []).with("code", code);
    let scored = |score| Node::leaf("R").with("_score", score);
    let uses =
        [script(code), Node::leaf("R").with("_while", code), Node::utility([scored(code), scored("1")])];
    let keys = script("i := 7; r := 0.5; t := 'text'; b := true; $s := '1'");
    Node::sequence([Node::new(Kind::RunOnce, [keys]), Node::new(Kind::ParallelAll, uses)])
}

/// The results, writes and faults of a few ticks.
fn run(add: impl FnOnce(&mut Library) -> Result<&mut Library, Error>) -> Result<Vec<String>, Error> {
    let mut library = Library::new();
    add(library.add_constant("LIMIT", u64::MAX))?;
    let mut agent = Mocks::new().leaf("R", "RS").unwrap().tree(&library, "Main")?.spawn(1);
    let mut log = Vec::new();
    for _ in 0..3 {
        agent.tick_with(&mut (), Duration::ZERO, &mut |event: Event| {
            log.push(match event {
                Event::Ticked { status, .. } => status.to_string(),
                Event::Wrote { key, value, .. } => format!("{key} = {value}"),
                Event::Faulted { fault, .. } => fault.message(),
                _ => return,
            })
        });
    }
    Ok(log)
}

libfuzzer_sys::fuzz_target!(|code: &str| {
    let root = tree_around(code);
    // Through a file, so that messages must find their place among escaped characters.
    let from_file = run(|library| library.add_xml("main.xml", &root.to_xml("Main")));
    let Ok(log) = from_file.map_err(|error| show(&error.diagnostics()[..1])) else { return };
    // Brackets are refused around several statements, and otherwise change nothing.
    if let Ok(bracketed) = run(|library| library.add_node("Main", &tree_around(&format!("( {code} )")))) {
        assert_eq!(bracketed, log);
    }
});
