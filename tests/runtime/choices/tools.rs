//! Profiles and traces see inside a chosen tree.

use std::time::Duration;

use tickwood::{Event, KeyView, Profile, SavedProfile, Trace};

use super::{Log, load};

const MAIN: &str = "<Sequence name='break'><SubTree ID='{use}' among='Use*'/></Sequence>";
const TREES: [(&str, &str); 2] = [
    ("UseBench", "<Sequence><Say text='{seat}'/><Bump count='{seat2}'/></Sequence>"),
    ("UseDoor", "<Sequence><Script code='knocks := 3'/><Say text='in'/></Sequence>"),
];

#[test]
fn usage_and_why_know_each_candidate_by_its_address() {
    let tree = load(MAIN, &TREES);
    let (mut agent, mut profile, mut trace) = (tree.spawn(0), Profile::new(&tree), Trace::new(&tree, 10));
    for id in ["UseBench", "UseBench", "UseBench", "UseDoor"] {
        agent.set("use", id).unwrap();
        agent.tick_with(&mut Log::new(), Duration::ZERO, &mut (&mut profile, &mut trace));
    }
    profile.assert_usage("break/UseBench", 75.0..=75.0);
    profile.assert_usage("break/UseDoor/Say", 25.0..=25.0);
    profile.assert_all_used();
    assert_eq!(
        trace.why("break/UseBench/Say", 4).unwrap().to_string(),
        "`Say` (npc.xml:2) did not run on tick 4: `{use}` (npc.xml:1) chose `UseDoor` (npc.xml:1) instead."
    );
    let folder = tempfile::tempdir().unwrap();
    profile.save(folder.path().join("profile.json")).unwrap();
    let saved = SavedProfile::load(folder.path().join("profile.json")).unwrap();
    assert!(saved.to_string().contains("SubTree UseBench"), "{saved}");
}

#[test]
fn observers_hear_of_writes_by_the_candidates_own_names_and_not_of_renewals() {
    let (mut agent, mut writes) = (load(MAIN, &TREES).spawn(0), Vec::new());
    for id in ["UseDoor", "UseBench", "UseDoor", "UseDoor"] {
        agent.set("use", id).unwrap();
        agent.tick_with(&mut Log::new(), Duration::ZERO, &mut |event: Event| {
            writes.extend(matches!(event, Event::Wrote { .. }).then(|| event.to_string()));
        });
    }
    assert_eq!(writes, ["Script: knocks = 3", "Bump: seat2 = 1", "Script: knocks = 3", "Script: knocks = 3"]);
}

#[test]
fn a_candidates_keys_are_seen_and_set_only_while_it_runs() {
    let waiting = |key: &str| {
        format!(
            "<Keys><Key name='{key}' default='1'/></Keys><Sequence><Sleep duration='1s'/><Say text='{{{key}}}'/></Sequence>"
        )
    };
    let tree = load(MAIN, &[("UseA", &waiting("a")), ("UseB", &waiting("b"))]);
    let (mut agent, mut trace, mut log) = (tree.spawn(0), Trace::new(&tree, 10), Log::new());
    let set = |keys: Vec<KeyView>| -> Vec<String> {
        keys.iter().filter_map(|key| Some(format!("{}={}", key.name(), key.value()?))).collect()
    };
    agent.set("use", "UseB").unwrap();
    agent.tick_with(&mut log, Duration::ZERO, &mut trace);
    assert_eq!((set(agent.keys()), agent.keys().len()), (vec!["use=UseB".to_owned(), "b=1".to_owned()], 2));
    agent.set_from_text("UseB/b", "two").unwrap();
    assert!(
        agent.set_from_text("UseA/a", "3").unwrap_err().to_string().contains("only while its tree is chosen")
    );
    agent.tick_with(&mut log, Duration::from_secs(1), &mut trace);
    assert_eq!(log, ["two"]);
    assert_eq!(set(trace.keys(1).unwrap()), ["use=UseB", "b=1"]);
    assert_eq!(set(trace.keys(2).unwrap()), ["use=UseB"]);
}

#[test]
fn why_names_a_candidates_unset_port() {
    let tree = load(MAIN, &[TREES[1], ("UseDesk", "<Sequence><Work job='{task}'/><Sit/></Sequence>")]);
    let (mut agent, mut trace) = (tree.spawn(0), Trace::new(&tree, 10));
    agent.set("use", "UseDesk").unwrap();
    agent.tick_with(&mut Log::new(), Duration::ZERO, &mut trace);
    let why = trace.why("Sit", 1).unwrap().to_string();
    assert!(why.contains("`job` (`{task}`) was unset"), "{why}");
}
