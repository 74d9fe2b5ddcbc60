//! Faults that users of other behaviour-tree libraries have reported, each with its right outcome.

use std::time::Duration;

use tickwood::{Agent, In, Leaf, Library, Mock, Out, Status, Tick, Tree};

use crate::support::{logged_tick, mocked};

/// `scripts` is as `Aim=RS Fire=S`, where the last letter repeats.
fn tree(nodes: &str, scripts: &str) -> Tree<Mock> {
    let lasting: Vec<(&str, String)> = scripts
        .split_whitespace()
        .filter_map(|script| script.split_once('='))
        .map(|(leaf, letters)| (leaf, letters.to_owned() + &letters[letters.len() - 1..].repeat(20)))
        .collect();
    let scripts = lasting.iter().map(|(leaf, letters)| (*leaf, letters.as_str()));
    mocked(&format!("<BehaviorTree>{nodes}</BehaviorTree>"), scripts)
}

fn after(milliseconds: u64, agent: &mut Agent<Mock>) -> String {
    logged_tick(agent, Duration::from_millis(milliseconds))
}

#[track_caller]
fn assert_ticks(agent: &mut Agent<Mock>, expected: &[&str]) {
    assert_eq!(expected.iter().map(|_| after(0, agent)).collect::<Vec<_>>(), expected);
}

#[track_caller]
fn assert_run(nodes: &str, scripts: &str, expected: &[&str]) {
    assert_ticks(&mut tree(nodes, scripts).spawn(0), expected);
}

#[test]
fn a_reactive_sequence_stops_at_a_running_child() {
    let nodes = "<ReactiveSequence><Aim/><Fire/></ReactiveSequence>";
    assert_run(nodes, "Aim=RS", &["Running Aim=R", "Success Aim=S Fire=S"]);
}

#[test]
fn an_earlier_child_that_starts_running_halts_the_later_one() {
    let nodes = "<ReactiveSequence><Reload/><Shoot/></ReactiveSequence>";
    let expected = ["Running Reload=S Shoot=R", "Running Reload=R Shoot=halt", "Running Reload=R"];
    assert_run(nodes, "Reload=SR Shoot=R", &expected);
}

#[test]
fn when_halts_the_old_action_before_its_replacement_starts() {
    for (branch, second) in
        [("When", "Running Hurt=S Patrol=halt Flee=R"), ("Sequence", "Running Hurt=S Flee=R Patrol=halt")]
    {
        let nodes =
            format!("<ReactiveFallback><{branch}><Hurt/><Flee/></{branch}><Patrol/></ReactiveFallback>");
        assert_run(&nodes, "Hurt=FS Flee=R Patrol=R", &["Running Hurt=F Patrol=R", second]);
    }
}

#[test]
fn a_halt_reaches_below_a_selector() {
    let nodes = "<ReactiveSequence><HasOrder/><Fallback><Walk/></Fallback></ReactiveSequence>";
    assert_run(nodes, "HasOrder=SF Walk=R", &["Running HasOrder=S Walk=R", "Failure HasOrder=F Walk=halt"]);
}

#[test]
fn a_finished_action_is_not_halted() {
    let nodes = "<Sequence><Open/><Look/><Enter/></Sequence>";
    assert_run(nodes, "Open=RS Enter=R", &["Running Open=R", "Running Open=S Look=S Enter=R"]);
}

/// The second tick of `nodes`, after the key `flag` has turned from `first` to its opposite.
fn after_turning(first: bool, nodes: &str) -> String {
    let mut agent = tree(nodes, "Act=R").spawn(0);
    agent.set("flag", first).unwrap();
    assert_ticks(&mut agent, &["Running Act=R"]);
    agent.set("flag", !first).unwrap();
    after(0, &mut agent)
}

#[test]
fn a_guard_halts_its_running_child() {
    for nodes in [
        r#"<When><ScriptCondition code="flag"/><Act/></When>"#,
        r#"<BlackboardCheckBool value_A="{flag}" value_B="true"><Act/></BlackboardCheckBool>"#,
    ] {
        assert_eq!(after_turning(true, nodes), "Failure Act=halt");
    }
}

#[test]
fn a_halt_clears_the_count_of_a_loop() {
    let mut agent = tree(r#"<Repeat num_cycles="2"><Hit/></Repeat>"#, "Hit=SRS").spawn(0);
    assert_ticks(&mut agent, &["Running Hit=S", "Running Hit=R"]);
    agent.halt(&mut ());
    assert_ticks(&mut agent, &["Running Hit=S", "Success Hit=S"]);

    let nodes = r#"<RetryUntilSuccessful num_attempts="2"><Hit/></RetryUntilSuccessful>"#;
    let mut agent = tree(nodes, "Hit=FRF").spawn(0);
    assert_ticks(&mut agent, &["Running Hit=F", "Running Hit=R"]);
    agent.halt(&mut ());
    assert_ticks(&mut agent, &["Running Hit=F", "Failure Hit=F"]);
}

#[test]
fn a_halted_delay_starts_afresh() {
    let mut agent = tree(r#"<Delay delay_msec="100"><Wave/></Delay>"#, "").spawn(0);
    assert_eq!(after(0, &mut agent), "Running");
    agent.halt(&mut ());
    assert_eq!([50, 70, 40].map(|dt| after(dt, &mut agent)), ["Running", "Running", "Success Wave=S"]);
}

#[test]
fn a_memory_sequence_survives_a_halt_in_version_4_only() {
    for (format, tag, resumed) in [
        (r#"BTCPP_format="4""#, "SequenceWithMemory", "Running Safe=S B=R"),
        (r#"BTCPP_format="3""#, "SequenceStar", "Running Safe=S A=S B=R"),
    ] {
        let nodes = format!("<ReactiveSequence><Safe/><{tag}><A/><B/></{tag}></ReactiveSequence>");
        let xml = format!(r#"<root {format}><BehaviorTree ID="Main">{nodes}</BehaviorTree></root>"#);
        let mut agent = mocked(&xml, [("Safe", "SSFS"), ("B", "R")]).spawn(0);
        after(0, &mut agent);
        assert_ticks(&mut agent, &["Running Safe=S B=R", "Failure Safe=F B=halt", resumed]);
    }
}

#[test]
fn a_parallel_runs_again_after_it_has_finished() {
    assert_run("<Parallel><A/><Sequence><B/><C/></Sequence></Parallel>", "", &["Success A=S B=S C=S"; 2]);
}

#[test]
fn a_finished_tree_restarts() {
    assert_run("<Fallback><A/><B/></Fallback>", "A=F B=F", &["Failure A=F B=F"; 3]);
}

#[test]
fn an_unlimited_retry_makes_one_attempt_a_tick() {
    let nodes = r#"<RetryUntilSuccessful num_attempts="-1"><Open/></RetryUntilSuccessful>"#;
    assert_run(nodes, "Open=FFS", &["Running Open=F", "Running Open=F", "Success Open=S"]);
}

#[test]
fn a_parallel_remembers_its_finished_children() {
    assert_run("<Parallel><A/><B/></Parallel>", "A=SR B=RS", &["Running A=S B=R", "Success B=S"]);
}

#[test]
fn parallel_all_fails_on_reaching_max_failures() {
    assert_run(r#"<ParallelAll max_failures="1"><A/><B/></ParallelAll>"#, "A=F", &["Failure A=F B=S"]);
    assert_run(r#"<ParallelAll max_failures="2"><A/><B/></ParallelAll>"#, "A=F", &["Success A=F B=S"]);
}

#[test]
fn only_while_interrupts_a_running_node() {
    assert_eq!(after_turning(false, r#"<Act _skipIf="flag"/>"#), "Running Act=R");
    assert_eq!(after_turning(true, r#"<Act _while="flag"/>"#), "Success Act=halt");
}

#[test]
fn a_child_may_undo_its_own_precondition() {
    let nodes = r#"<Precondition if="ready"><Sequence><Script code="ready := false"/><Throw/></Sequence></Precondition>"#;
    let mut agent = tree(nodes, "Throw=RS").spawn(0);
    agent.set("ready", true).unwrap();
    assert_ticks(&mut agent, &["Running Throw=R", "Success Throw=S", "Failure"]);
}

#[test]
fn a_delay_takes_its_time_from_the_file() {
    let mut agent = tree(r#"<Delay delay_msec="300"><Wave/></Delay>"#, "").spawn(0);
    assert_eq!([0, 200, 200].map(|dt| after(dt, &mut agent)), ["Running", "Running", "Success Wave=S"]);
}

#[test]
fn a_timeout_ends_between_ticks() {
    let retry = r#"<RetryUntilSuccessful num_attempts="1000"><Pick/></RetryUntilSuccessful>"#;
    let mut agent =
        tree(&format!(r#"<Sequence><Timeout msec="50">{retry}</Timeout></Sequence>"#), "Pick=F").spawn(0);
    assert_eq!([0, 49, 1].map(|dt| after(dt, &mut agent)), ["Running Pick=F", "Running Pick=F", "Failure"]);
}

#[derive(serde::Deserialize)]
enum Ported {
    IsSeven { value: In<i32> },
    IsFourAndFive { list: In<Vec<i32>> },
    IsTrue { flag: In<bool> },
    Clear { flag: Out<bool> },
}

impl Leaf<()> for Ported {
    fn tick(&self, _: &mut (), tick: &mut Tick) -> Status {
        match self {
            Ported::IsSeven { value } => (tick.get(value) == Some(7)).into(),
            Ported::IsFourAndFive { list } => (tick.get(list) == Some(vec![4, 5])).into(),
            Ported::IsTrue { flag } => tick.get(flag).into(),
            Ported::Clear { flag } => {
                tick.set(flag, false);
                Status::Success
            }
        }
    }
}

/// Each tree is a text of its own, and the last is the main one.
fn ported(trees: &[(&str, &str)]) -> Result<Agent<Ported>, tickwood::Error> {
    let mut library = Library::new();
    for (id, nodes) in trees {
        library.add_xml(id, &format!(r#"<BehaviorTree ID="{id}">{nodes}</BehaviorTree>"#))?;
    }
    Ok(library.tree(trees[trees.len() - 1].0)?.spawn(0))
}

#[track_caller]
fn assert_succeeds(agent: &mut Agent<Ported>) {
    assert_eq!(agent.tick(&mut (), Duration::ZERO), Status::Success);
}

#[test]
fn automatic_remapping_goes_all_the_way_down() {
    let [a, b, c] = ["A", "B", "C"].map(|id| format!(r#"<SubTree ID="{id}" _autoremap="true"/>"#));
    let mut agent =
        ported(&[("C", r#"<IsSeven value="{k}"/>"#), ("B", &c), ("A", &b), ("Main", &a)]).unwrap();
    agent.set("k", 7).unwrap();
    assert_succeeds(&mut agent);
}

#[test]
fn an_alias_may_have_spaces_around_it() {
    let trees = [("Calm", r#"<Clear flag="{flag}"/>"#), ("Main", r#"<SubTree ID="Calm" flag="{alert} "/>"#)];
    let mut agent = ported(&trees).unwrap();
    agent.set("alert", true).unwrap();
    assert_succeeds(&mut agent);
    assert_eq!(agent.get("alert").unwrap(), Some(false));
}

#[test]
fn a_literal_passed_to_a_subtree_takes_the_type_of_its_reader() {
    let trees = [("Sub", r#"<IsFourAndFive list="{list}"/>"#), ("Main", r#"<SubTree ID="Sub" list="4;5"/>"#)];
    assert_succeeds(&mut ported(&trees).unwrap());
}

#[test]
fn text_from_a_generic_setter_reaches_a_typed_reader() {
    let main = r#"<Sequence><SubTree ID="Sub" flag="{k}"/><IsTrue flag="{k}"/></Sequence>"#;
    let trees = [("Sub", r#"<SetBlackboard output_key="flag" value="true"/>"#), ("Main", main)];
    assert_succeeds(&mut ported(&trees).unwrap());
}

#[test]
fn agents_of_one_tree_keep_their_own_places() {
    let tree = tree(r#"<Fallback><Walk _failureIf="armed"/><Shoot/></Fallback>"#, "Walk=R Shoot=R");
    let mut agents = [false, true].map(|armed| {
        let mut agent = tree.spawn(0);
        agent.set("armed", armed).unwrap();
        agent
    });
    for _ in 0..2 {
        assert_eq!(agents.each_mut().map(|agent| after(0, agent)), ["Running Walk=R", "Running Shoot=R"]);
    }
}

#[test]
fn arithmetic_groups_from_the_left() {
    let main = r#"<Sequence><Script code="x := 9 - 4 + 2"/><IsSeven value="{x}"/></Sequence>"#;
    assert_succeeds(&mut ported(&[("Main", main)]).unwrap());
}

#[test]
fn a_cycle_of_subtrees_is_an_error_that_names_it() {
    let (ping, pong) = (r#"<SubTree ID="Ping"/>"#, r#"<SubTree ID="Pong"/>"#);
    for trees in [&[("Ping", ping)][..], &[("Pong", ping), ("Ping", pong)]] {
        let error = ported(trees).unwrap_err();
        assert!(trees.iter().all(|(id, _)| error.diagnostics()[0].message().contains(id)), "{error}");
    }
}

#[test]
fn a_tree_from_a_string_sees_the_trees_registered_before_it() {
    let trees = [("Greet", r#"<IsTrue flag="true"/>"#), ("Main", r#"<SubTree ID="Greet"/>"#)];
    assert_succeeds(&mut ported(&trees).unwrap());
}
