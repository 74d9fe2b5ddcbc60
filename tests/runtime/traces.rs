//! Traces, their explanations, and the active path.

use std::time::Duration;

use proptest::prelude::*;
use tickwood::{Event, Mock, Trace, Tree};

use crate::actor::Stage;
use crate::generate::{Move, cases, check};
use crate::support::mocked;

fn tree(xml: &str) -> Tree<Mock> {
    let scripts = [("No", "F"), ("Busy", "R"), ("Once", "SFFF")];
    mocked(
        &format!("<BehaviorTree>{xml}</BehaviorTree>"),
        scripts.into_iter().filter(|(leaf, _)| xml.contains(&format!("<{leaf}/"))),
    )
}

pub fn trace(tree: &Tree<Mock>, ticks: usize, kept: usize) -> Trace {
    let (mut agent, mut trace) = (tree.spawn(0), Trace::new(tree, kept));
    for _ in 0..ticks {
        agent.tick_with(&mut (), Duration::from_secs(1), &mut trace);
    }
    trace
}

#[test]
fn why_names_the_node_that_decided() {
    for (xml, decider, words) in [
        ("<Sequence><Sequence><Yes/><No/></Sequence><X/></Sequence>", "No", "failed, so `Sequence` failed"),
        ("<Sequence><Non><Yes/></Non><Non><X/></Non></Sequence>", "Yes", "succeeded, so `Non` failed"),
        ("<Selector><Busy/><X/></Selector>", "Busy", "is running"),
        ("<Sequence><X/><Busy/></Sequence>", "Sequence", "was past `X`"),
        ("<Parallel><Busy/><X/></Parallel>", "Parallel", "was past `X`"),
        ("<Parallel><No/><X/></Parallel>", "No", "failed"),
        ("<When><Once/><Loop><X/></Loop></When>", "Once", "failed"),
        ("<IfThenElse><No/><X/><Yes/></IfThenElse>", "No", "failed"),
        ("<IfThenElse><No/><X/><Busy/></IfThenElse>", "IfThenElse", "chose `Busy`"),
        (r#"<Cooldown duration="9s"><X/></Cooldown>"#, "Cooldown", "cooling down"),
        (
            r#"<Timeout duration="1s"><Loop name="X"><Busy/></Loop></Timeout>"#,
            "Timeout",
            "halted in this tick",
        ),
        (r#"<Non _skipIf="1 == 1"><X/></Non>"#, "Non", r#"`_skipIf="1 == 1"`"#),
        (r#"<Sequence><Script code="a := 1 / 0"/><X/></Sequence>"#, "Script", "division by zero"),
    ] {
        let live = trace(&tree(xml), 2, 10);
        let loaded: Trace = serde_json::from_str(&serde_json::to_string(&live).unwrap()).unwrap();
        let why = loaded.why("X", 2).unwrap();
        assert_eq!((why.ran(), why.decider().label()), (false, decider), "{xml}: {why}");
        assert!(why.to_string().contains(words), "{xml}: {why}");
        assert_eq!(why.to_string(), live.why("X", 2).unwrap().to_string());
    }
}

#[test]
fn a_trace_keeps_only_its_latest_ticks() {
    let trace = trace(&tree("<X/>"), 10, 3);
    assert_eq!(trace.tick_numbers().collect::<Vec<_>>(), [8, 9, 10]);
    assert!(trace.why("X", 2).unwrap_err().to_string().contains("it holds ticks 8 to 10"));
}

#[test]
fn writes_and_halts_by_the_game_are_told_from_the_trees() {
    let tree = tree(r#"<Sequence><Script code="b := a + 1"/><Busy/></Sequence>"#);
    let (mut agent, mut trace) = (tree.spawn(0), Trace::new(&tree, 10));
    agent.set("a", 4).unwrap();
    agent.tick_with(&mut (), Duration::ZERO, &mut trace);
    agent.halt_with(&mut (), &mut trace);
    let text = trace.to_string();
    assert!(text.contains("Running\n  the game: a = 4\n  Script: b = 5\n"), "{text}");
    assert!(text.contains("after tick 1: halted by the game\n  Busy: was halted"), "{text}");
}

#[test]
fn an_agent_of_another_tree_is_an_error() {
    let mut trace = trace(&tree("<X/>"), 1, 10);
    tree("<Non><Y/></Non>").spawn(0).tick_with(&mut (), Duration::ZERO, &mut trace);
    assert!(trace.why("X", 1).unwrap_err().to_string().contains("another tree"));
}

#[test]
fn version_1_opens() {
    let trace = Trace::load("tests/data/reports/trace-v1.json").unwrap();
    assert_eq!(
        trace.why("RunAway", 3).unwrap().to_string(),
        "`RunAway` (guard.xml:5) did not run on tick 3: \
         `IsHurt` (guard.xml:4) failed, so `flee` (guard.xml:3) did not get to `RunAway`."
    );
}

#[test]
fn the_active_path_has_a_line_for_each_running_branch() {
    let mut agent = tree(r#"<Parallel name="both"><Non><Busy/></Non><Yes/><Busy/></Parallel>"#).spawn(0);
    assert_eq!(agent.active_path(), "");
    agent.tick(&mut (), Duration::ZERO);
    assert_eq!(agent.active_path(), "both > Non > Busy\nboth > Busy");
}

#[test]
fn on_random_trees_the_decider_is_a_node_that_acted_in_that_tick() {
    check(60, cases(), |case| {
        let tree = case.tree();
        let (mut agent, mut stage, mut trace) =
            (tree.spawn(case.seed), Stage::default(), Trace::new(&tree, 5));
        for step in case.moves {
            let Move::Tick(dt) = step else {
                step.play(&mut agent, &mut stage);
                continue;
            };
            let (mut ran, mut acted) = (vec![false; tree.nodes().len()], vec![false; tree.nodes().len()]);
            let mut note = |event: Event| {
                ran[event.node().index()] |= matches!(event, Event::Ticked { .. } | Event::Skipped { .. });
                acted[event.node().index()] = true;
            };
            agent.tick_with(&mut stage, dt, &mut (&mut trace, &mut note));
            for node in tree.nodes() {
                let why = trace.why(&node.path(), trace.tick_numbers().next_back().unwrap()).unwrap();
                prop_assert_eq!(why.ran(), ran[node.index()], "{}", why);
                prop_assert!(acted[why.decider().index()], "{why}");
            }
        }
        Ok(())
    });
}

#[test]
fn reasons_count_the_answers_of_why_across_a_reload() {
    let (with, without) = (tree("<Sequence><Once/><X/></Sequence>"), tree("<Sequence><Busy/></Sequence>"));
    let (mut agent, mut trace) = (with.spawn(0), Trace::new(&with, 100));
    for (tree, ticks) in [(&with, 8), (&without, 3)] {
        agent.reload(tree, &mut ());
        for _ in 0..ticks {
            agent.tick_with(&mut (), Duration::from_secs(1), &mut trace);
        }
    }
    let reasons = |address| -> Vec<_> {
        trace.reasons(address).unwrap().iter().map(|(why, ticks)| (why.to_string(), *ticks)).collect()
    };
    let why = |address, tick| trace.why(address, tick).unwrap().to_string();
    assert_eq!(reasons("X"), [(why("X", 1), 2), (why("X", 2), 6)]);
    assert_eq!(reasons("Busy"), [(why("Busy", 9), 3)]);
    assert!(trace.reasons("Nobody").is_err());
}
