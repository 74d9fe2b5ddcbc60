//! Any text as a script, a condition and a score, over keys of each type; and sound expressions against a model.
#![no_main]

mod model;

use std::time::Duration;

use libfuzzer_sys::arbitrary::Unstructured;
use tickwood::{Agent, Error, Event, Mock, Mocks, Status, Tree};
use tickwood_fuzz::{keys_of, new_library, save_types, show};

/// A declaration for each key that the code names. The others would only slow the fuzzer down.
const KEYS: [(&str, &str); 11] = [
    ("i", r#"default="7""#),
    ("r", r#"default="0.5""#),
    ("t", r#"default="text""#),
    ("b", r#"default="true""#),
    ("n", r#"type="int" default="-3""#),
    ("pause", r#"type="duration" default="2s""#),
    ("alert", r#"type="Alert" default="Calm""#),
    ("at", r#"type="Vec2" default="1.5;-2""#),
    ("route", r#"type="Vec2[]" default="1,2;3,4""#),
    ("hp", r#"type="Health" default="30""#),
    ("order", r#"type="Order" default='json:{"Go":{"to":{"x":1,"y":2},"via":[[3,4]],"word":null}}'"#),
];

/// The tree with `code` in place of each `%` of `nodes`. It is a file, so that messages must find their place.
fn tree_of(nodes: &str, code: &str) -> Result<Tree<Mock>, Error> {
    let is_named = |name: &str| code.split(|letter: char| !letter.is_alphabetic()).any(|word| word == name);
    let named = KEYS.iter().filter(|(name, _)| is_named(name));
    let keys: String = named.map(|(name, rest)| format!(r#"<Key name="{name}" {rest}/>"#)).collect();
    let nodes = nodes.replace('%', &code.replace('&', "&amp;").replace('"', "&quot;"));
    let mut library = new_library();
    let xml = format!(r#"<BehaviorTree ID="Main"><Keys>{keys}</Keys>{nodes}</BehaviorTree>"#);
    library.add_constant("LIMIT", u64::MAX).add_xml("main.xml", &xml)?;
    Mocks::new().tree(&library, "Main")
}

/// The results, writes and faults of a few ticks.
fn run(agent: &mut Agent<Mock>) -> Vec<String> {
    let mut log = Vec::new();
    for _ in 0..2 {
        agent.tick_with(&mut (), Duration::ZERO, &mut |event: Event| {
            log.push(match event {
                Event::Ticked { status, .. } => status.to_string(),
                Event::Wrote { key, value, .. } => format!("{key} = {value}"),
                Event::Faulted { fault, .. } => fault.message(),
                _ => return,
            })
        });
    }
    log
}

/// If an agent that waits under this condition says that it needs no tick, a tick changes nothing.
fn sleeps_soundly(code: &str) {
    let Ok(tree) = tree_of(r#"<Sleep duration="1h" _while="%"/>"#, code) else { return };
    let mut agent = tree.spawn(1);
    agent.tick(&mut (), Duration::ZERO);
    if agent.next_wake() != Some(Duration::ZERO) {
        let before = agent.save(&save_types()).unwrap();
        assert_eq!(agent.tick(&mut (), Duration::ZERO), Status::Running);
        assert_eq!(agent.save(&save_types()).unwrap(), before);
    }
}

fn any_text(code: &str) {
    const USES: &str = r#"<ParallelAll><Script code="%"/><Sleep duration="1s" _while="%"/><Utility><AlwaysFailure _score="%"/><AlwaysSuccess _score="1"/></Utility></ParallelAll>"#;
    let Ok(tree) = tree_of(USES, code).map_err(|error| show(&error.diagnostics()[..1])) else { return };
    show(&tree.warnings());
    let mut agent = tree.spawn(1);
    let log = run(&mut agent);
    // Brackets are refused around several statements, and otherwise change nothing.
    if let Ok(bracketed) = tree_of(USES, &format!("( {code} )")) {
        assert_eq!(run(&mut bracketed.spawn(1)), log);
    }
    // Whatever a script has made can be saved.
    let mut restored = tree.restore(&agent.save(&save_types()).unwrap(), &save_types()).unwrap();
    assert_eq!(keys_of(&restored), keys_of(&agent));
    assert_eq!(run(&mut restored), run(&mut agent));
    sleeps_soundly(code);
}

/// As a value and as a condition, for which the engine has shorter ways.
fn agrees_with_the_model(model::Expression { code, value, .. }: model::Expression) {
    let nodes = r#"<Sequence><Script code="answer := (%) + 0"/><ScriptCondition code="%"/></Sequence>"#;
    let mut agent = match tree_of(nodes, &code) {
        // With literal bounds this is found at load, even in a branch that is not taken.
        Err(error) if error.to_string().contains("the low bound of `clamp`") => return,
        loaded => loaded.unwrap().spawn(1),
    };
    let status = agent.tick(&mut (), Duration::ZERO);
    assert_eq!(agent.get::<f64>("answer").unwrap(), value, "{code}");
    assert_eq!(agent.fault().is_some(), value.is_none(), "{code}");
    assert_eq!(status == Status::Success, value.is_some_and(|value| value != 0.0), "{code}");
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match str::from_utf8(bytes) {
    Ok(code) => any_text(code),
    Err(_) => {
        // The engine's shorter ways are for shallow expressions, so those must be common.
        let depth = 1 + bytes[0] % 4;
        _ = model::expression(&mut Unstructured::new(&bytes[1..]), depth).map(agrees_with_the_model);
    }
});
