//! Which tree runs, and for how long.

use std::time::Duration;

use super::{CHOICE, Job, load, tick, tick_using};

const BENCH: (&str, &str) = ("UseBench", "<Sequence><Say text='bench'/><Sleep duration='2s'/></Sequence>");
const DOOR: (&str, &str) = ("UseDoor", "<ForceFailure><Say text='door'/></ForceFailure>");

#[test]
fn the_key_is_read_on_entry_and_the_tree_runs_to_its_end() {
    let mut agent = load(CHOICE, &[BENCH, DOOR]).spawn(0);
    assert_eq!(tick_using(&mut agent, "UseBench"), "Running bench");
    assert_eq!(tick_using(&mut agent, "UseDoor"), "Running");
    assert_eq!(tick(&mut agent), "Success");
    assert_eq!(tick(&mut agent), "Failure door");
    agent.set("use", "UseBench".to_owned()).unwrap();
    assert_eq!(tick(&mut agent), "Running bench");
    assert!(agent.fault().is_none());
}

#[test]
fn the_key_may_hold_a_variant_of_a_registered_enum() {
    let main = format!("<Keys><Key name='use' type='Job' default='UseDoor'/></Keys>{CHOICE}");
    let mut agent = load(&main, &[BENCH, DOOR]).spawn(0);
    assert_eq!(tick(&mut agent), "Failure door");
    agent.set("use", Job::Loaf).unwrap();
    assert_eq!((&*tick(&mut agent), agent.fault().is_some()), ("Failure", true));
    agent.set("use", Job::UseBench).unwrap();
    assert_eq!(tick(&mut agent), "Running bench");
}

#[test]
fn an_unset_key_and_an_id_that_is_not_among_them_are_faults() {
    let mut agent = load(CHOICE, &[BENCH, ("Flee", "<Say text='flee'/>")]).spawn(0);
    assert_eq!(tick(&mut agent), "Failure");
    assert_eq!(
        agent.fault().unwrap().to_string(),
        "npc.xml:1: SubTree {use} \"break\": the key `use` is not set"
    );
    assert_eq!(tick_using(&mut agent, "Flee"), "Failure");
    assert_eq!(
        agent.fault().unwrap().message(),
        "the key `use` does not hold the ID of a tree that is in `among`"
    );
}

#[test]
fn attributes_go_to_each_candidate_that_uses_them() {
    let main = "<SubTree ID='{use}' among='Use*' word='hello' count='{total}' _post='runs := 1'/>";
    let tree = load(main, &[("UseBell", "<Say text='{word}'/>"), ("UseTill", "<Bump count='{count}'/>")]);
    assert_eq!(tree.warnings(), []);
    let mut agent = tree.spawn(0);
    assert_eq!(tick_using(&mut agent, "UseBell"), "Success hello");
    assert_eq!([tick_using(&mut agent, "UseTill"), tick(&mut agent)], ["Success"; 2]);
    assert_eq!((agent.get("total"), agent.get("runs")), (Ok(Some(2)), Ok(Some(1))));
}

#[test]
fn a_halt_reaches_the_chosen_tree_and_the_next_entry_chooses_again() {
    let main = format!("<Timeout duration='1s'>{CHOICE}</Timeout>");
    let mut agent = load(&main, &[("UseStool", "<Sit/>"), DOOR]).spawn(0);
    assert_eq!(tick_using(&mut agent, "UseStool"), "Running");
    assert_eq!(tick_using(&mut agent, "UseDoor"), "Failure halt");
    assert_eq!(tick(&mut agent), "Failure door");
}

#[test]
fn an_agent_sleeps_as_its_chosen_tree_does() {
    let mut agent = load(CHOICE, &[BENCH, DOOR]).spawn(0);
    tick_using(&mut agent, "UseBench");
    assert_eq!(agent.next_wake(), Some(Duration::from_secs(2)));
}

#[test]
fn a_fault_names_the_key_of_the_candidate_that_met_it() {
    let trees = [("UseA", "<Script code='x := apples'/>"), ("UseB", "<Script code='y := beans'/>")];
    let mut agent = load(CHOICE, &trees).spawn(0);
    for (id, key) in [("UseB", "beans"), ("UseA", "apples")] {
        tick_using(&mut agent, id);
        assert_eq!(agent.fault().unwrap().message(), format!("the key `{key}` is not set"));
    }
}
