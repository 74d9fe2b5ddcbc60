//! Saves and reloads in the middle of a chosen tree.

use tickwood::{Agent, Tree};

use super::{CHOICE, Log, Npc, load, tick, tick_using, types};

const BENCH: (&str, &str) = (
    "UseBench",
    "<Keys><Key name='word' default='old'/></Keys><Sequence><Script code=\"seat := 'left'\"/>
     <Cooldown duration='1min'><Sleep duration='1s'/></Cooldown><Say text='{seat}'/><Say text='{word}'/></Sequence>",
);
const ANVIL: (&str, &str) = ("UseAnvil", "<Sequence><Say text='{a}'/><Say text='{b}'/><Sit/></Sequence>");

/// The agent after a reload, and after a save and a restore.
fn moved(mut agent: Agent<Npc>, tree: &Tree<Npc>, log: &mut Log) -> [Agent<Npc>; 2] {
    let restored = tree.restore(&agent.save(&types()).unwrap(), &types()).unwrap();
    agent.reload(tree, log);
    [agent, restored]
}

#[test]
fn the_chosen_tree_goes_on_with_its_keys_when_candidates_are_added_and_defaults_change() {
    let mut agent = load(CHOICE, &[BENCH]).spawn(0);
    tick_using(&mut agent, "UseBench");
    agent.set("use", "UseAnvil").unwrap();
    let edited = load(CHOICE, &[ANVIL, (BENCH.0, &BENCH.1.replace("'old'", "'new'"))]);
    for mut agent in moved(agent, &edited, &mut Log::new()) {
        assert_eq!(tick(&mut agent), "Success left new");
        assert_eq!(tick(&mut agent), "Running unset unset");
    }
}

#[test]
fn a_cooldown_of_a_candidate_that_is_not_running_is_kept_and_its_keys_are_not() {
    let mut agent = load(CHOICE, &[BENCH, ANVIL]).spawn(0);
    assert_eq!([tick_using(&mut agent, "UseBench"), tick(&mut agent)], ["Running", "Success left old"]);
    assert!(!serde_json::to_string(&agent.save(&types()).unwrap()).unwrap().contains("left"));
    for mut agent in moved(agent, &load(CHOICE, &[BENCH, ANVIL]), &mut Log::new()) {
        assert_eq!(tick(&mut agent), "Failure");
    }
}

#[test]
fn when_the_chosen_tree_is_gone_it_is_halted_and_the_key_is_read_again() {
    let (mut agent, mut log) = (load(CHOICE, &[ANVIL, BENCH]).spawn(0), Log::new());
    tick_using(&mut agent, "UseAnvil");
    for mut agent in moved(agent, &load(CHOICE, &[BENCH]), &mut log) {
        assert_eq!((&*tick(&mut agent), agent.fault().is_some()), ("Failure", true));
    }
    assert_eq!(log, ["halt"]);
}

#[test]
fn when_only_its_running_node_is_gone_the_same_tree_starts_again() {
    let (mut agent, mut log) = (load(CHOICE, &[("UseB", "<Sit/>")]).spawn(0), Log::new());
    tick_using(&mut agent, "UseB");
    agent.set("use", "UseA").unwrap();
    let edited = load(CHOICE, &[("UseA", "<Say text='a'/>"), ("UseB", "<Say text='b'/>")]);
    for mut agent in moved(agent, &edited, &mut log) {
        assert_eq!(tick(&mut agent), "Success b");
    }
    assert_eq!(log, ["halt"]);
}
