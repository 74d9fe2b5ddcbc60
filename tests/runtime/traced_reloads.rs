//! A trace follows its agent through reloads.

use tickwood::{HtmlReport, Profile, Trace};

use crate::actor::Stage;
use crate::reload::{DT, tree};

const FROZEN: &str = "tests/data/v2/trace.json";

const BEFORE: &str = r#"<Parallel><Walk script="R" get="{pace}"/><Look script="S" put="{seen}"/></Parallel>"#;
const AFTER: &str = r#"<Parallel>
    <ForceSuccess><Sequence><Aim script="F" get="{foe}"/><Shoot script="S"/></Sequence></ForceSuccess>
    <Walk script="R" get="{pace}"/><Look script="S" put="{seen}"/></Parallel>"#;

/// Two ticks before a reload, and two after it.
fn traced(kept_ticks: usize) -> Trace {
    let (old, mut stage) = (tree(BEFORE), Stage::default());
    let (mut agent, mut trace) = (old.spawn(0), Trace::new(&old, kept_ticks));
    agent.set("pace", 3).unwrap();
    (0..2).for_each(|_| _ = agent.tick_with(&mut stage, DT, &mut trace));
    agent.reload(&tree(&BEFORE.replace("\"R\"", "\"RR\"")), &mut stage);
    agent.reload(&tree(AFTER), &mut stage);
    (0..2).for_each(|_| _ = agent.tick_with(&mut stage, DT, &mut trace));
    trace
}

#[test]
fn why_answers_on_both_sides_of_a_reload() {
    let live = traced(10);
    let from_postcard = postcard::from_bytes(&postcard::to_allocvec(&live).unwrap()).unwrap();
    let from_json = serde_json::from_str(&serde_json::to_string(&live).unwrap()).unwrap();
    for trace in [live.clone(), from_postcard, from_json, Trace::load(FROZEN).unwrap()] {
        assert_eq!(trace.to_string(), live.to_string());
        assert!(trace.tick_numbers().eq(1..=4));
        assert_eq!([2, 3].map(|tick| trace.why("Walk", tick).unwrap().decider().line()), [1, 3]);
        assert!(trace.why("Shoot", 2).is_err());
        assert!(trace.why("Shoot", 3).unwrap().to_string().contains("`get` (`{foe}`) was unset"));
        assert!(
            trace.why("Look", 3).unwrap().to_string().contains("was past `Look`"),
            "it ran before the reload"
        );
        let keys = |tick| format!("{:?}", trace.keys(tick).unwrap());
        assert_eq!(keys(2), "[pace: i64 = 3, seen: i64 = 1]");
        assert_eq!(keys(3), "[foe: i64 = <unset>, pace: i64 = 3, seen: i64 = 1]");
    }
    let text = live.to_string();
    assert_eq!((text.matches("reloaded as").count(), text.matches("the game:").count()), (1, 1), "{text}");
}

#[test]
fn an_old_tree_leaves_the_trace_with_its_last_tick() {
    assert!(traced(3).to_string().contains("reloaded as"));
    let trace = traced(2);
    assert!(trace.tick_numbers().eq(3..=4));
    assert!(!trace.to_string().contains("reloaded as"));
    assert!(traced(1).tick_numbers().eq([4]));
}

#[test]
fn an_edit_that_only_moves_lines_shows_from_then_on() {
    let (old, mut stage) = (tree(BEFORE), Stage::default());
    let (mut agent, mut trace) = (old.spawn(0), Trace::new(&old, 9));
    for body in [BEFORE.to_owned(), BEFORE.to_owned(), format!("\n{BEFORE}")] {
        agent.reload(&tree(&body), &mut stage);
        agent.tick_with(&mut stage, DT, &mut trace);
    }
    assert_eq!([1, 2, 3].map(|tick| trace.why("Walk", tick).unwrap().decider().line()), [1, 1, 2]);
    assert_eq!(trace.to_string().matches("reloaded as").count(), 1);
}

#[test]
fn a_younger_agent_of_the_new_tree_is_not_taken_for_the_reloaded_one() {
    let (old, new, mut stage) = (tree(BEFORE), tree(AFTER), Stage::default());
    let (mut agent, mut trace) = (old.spawn(0), Trace::new(&old, 9));
    (0..2).for_each(|_| _ = agent.tick_with(&mut stage, DT, &mut trace));
    agent.reload(&new, &mut stage);
    new.spawn(1).tick_with(&mut stage, DT, &mut trace);
    assert!(trace.why("Walk", 1).unwrap_err().to_string().contains("another tree"));
}

#[test]
fn a_report_has_the_ticks_that_were_on_its_tree() {
    let trace = traced(10);
    let page = |body| {
        let tree = tree(body);
        let mut profile = Profile::new(&tree);
        tree.spawn(0).tick_with(&mut Stage::default(), DT, &mut profile);
        HtmlReport::new(&profile.to_saved()?).trace(&trace).map(|report| report.to_string())
    };
    for (body, shown, left_out) in [(BEFORE, 2, 3), (AFTER, 3, 2)] {
        let page = page(body).unwrap();
        let has_tick = |tick| page.contains(&format!(r#""tick":{tick},"#));
        assert!(has_tick(shown) && !has_tick(left_out));
    }
    assert!(page("<AlwaysSuccess/>").unwrap_err().to_string().contains("different trees"));
}

#[test]
fn a_stored_key_or_node_that_points_nowhere_is_refused() {
    let json = serde_json::to_string(&traced(10)).unwrap();
    for (sound, damaged, words) in [
        (r#""changes":[[0,"#, r#""changes":[[9,"#, "names a key"),
        (r#""sub_tree":null"#, r#""sub_tree":99"#, "belongs to a node"),
        (r#"[5,"#, r#"[55,"#, "tick 3 names a node"),
    ] {
        let error = serde_json::from_str::<Trace>(&json.replace(sound, damaged)).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_trace_of_version_1_is_saved_again_whole_and_says_that_it_has_no_blackboard() {
    let old = Trace::load("tests/data/v1/trace.json").unwrap();
    let again: Trace = serde_json::from_str(&serde_json::to_string(&old).unwrap()).unwrap();
    assert_eq!(again.to_string(), old.to_string());
    assert!(again.keys(1).unwrap_err().to_string().contains("did not keep the blackboard"));
}
