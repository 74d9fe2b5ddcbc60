//! The engine and the profile against the reference interpreter.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use proptest::prelude::*;
use proptest::test_runner::TestCaseResult;
use tickwood::{Agent, Event, Kind, NodeRef, Profile, Status, Tree};

use crate::actor::{Actor, Stage};
use crate::generate::{Case, KEYS, Move, cases, cases_of, check, trees, trees_of_many_kinds};
use crate::reference::{Happening, Outcome, Reference, Write};

type Events = Vec<(usize, Happening)>;

fn happening(event: Event) -> Option<(usize, Happening)> {
    let happening = match event {
        Event::Ticked { status, .. } => Happening::Ticked(Some(status).into()),
        Event::Skipped { .. } => Happening::Ticked(Outcome::Skipped),
        Event::Bypassed { attribute, status, .. } => Happening::Bypassed(attribute, status.into()),
        Event::Halted { .. } => Happening::Halted,
        Event::Learned { .. } => Happening::Learned,
        Event::Faulted { .. } => Happening::Faulted,
        _ => return None,
    };
    Some((event.node().index(), happening))
}

fn observe(
    step: Move,
    agent: &mut Agent<Actor>,
    stage: &mut Stage,
    profile: &mut Profile,
) -> (Option<Status>, Events, Vec<Write>) {
    let (mut events, mut writes) = (Events::new(), Vec::new());
    let mut listener = |event: Event| match event {
        Event::Wrote { node, key, value, .. } => {
            writes.push(Write { node: node.index(), key: key.to_owned(), value: value.to_string() });
        }
        _ => events.extend(happening(event)),
    };
    let mut observers = (profile, &mut listener);
    let status = match step {
        Move::Tick(dt) => Some(agent.tick_with(stage, dt, &mut observers)),
        Move::Halt => {
            agent.halt_with(stage, &mut observers);
            None
        }
        _ => step.play(agent, stage),
    };
    (status, events, writes)
}

/// Overlapping views of the events. They leave open only whether a `When`, and the sub-trees around it,
/// report their result before or after the halt of its body, in which a `TryCatch` may tick.
fn streams(tree: &Tree<Actor>, events: &Events) -> [Events; 3] {
    let nodes: Vec<NodeRef> = tree.nodes().collect();
    let is_result = |happening| matches!(happening, Happening::Ticked(_));
    let is_branch = |node: usize| matches!(nodes[node].kind(), Kind::When | Kind::SubTree);
    let may_clean_up = |node: usize| nodes[node].ancestors().any(|above| above.kind() == Kind::TryCatch);
    let mut views = [events.clone(), events.clone(), events.clone()];
    views[0].retain(|&(node, happening)| !(is_result(happening) && is_branch(node)));
    views[1].retain(|&(node, happening)| is_result(happening) && !may_clean_up(node));
    views[2].sort_by_key(|&(node, _)| node);
    views
}

/// Each writer in turn, with the values that it left. If a node writes a key twice in a row, as its
/// `_onSuccess` and `_post` may, observers need only hear of the second write.
fn turns_of_writers(writes: &[Write]) -> Vec<(usize, BTreeMap<&str, &str>)> {
    let turns = writes.chunk_by(|earlier, later| earlier.node == later.node);
    turns
        .map(|turn| (turn[0].node, turn.iter().map(|write| (&*write.key, &*write.value)).collect()))
        .collect()
}

/// Plays a case on the reference, on an observed agent and on a plain one.
fn agree(case: Case) -> TestCaseResult {
    let tree = case.tree();
    let mut reference = Reference::new(&case.root, case.seed);
    let (mut agent, mut stage, mut profile) = (tree.spawn(case.seed), Stage::default(), Profile::new(&tree));
    let (mut plain, mut plain_stage) = (tree.spawn(case.seed), Stage::default());
    let (mut history, mut ticks) = (Events::new(), Vec::new());
    for (number, &step) in case.moves.iter().enumerate() {
        let (status, events, writes) = observe(step, &mut agent, &mut stage, &mut profile);
        let expected = reference.play(step);
        let expected_events = streams(&tree, &take(&mut reference.events));
        prop_assert_eq!(streams(&tree, &events), expected_events, "events of move {}", number);
        let expected_writes = take(&mut reference.writes);
        prop_assert_eq!(
            turns_of_writers(&writes),
            turns_of_writers(&expected_writes),
            "writes of move {}",
            number
        );
        prop_assert_eq!((status, step.play(&mut plain, &mut plain_stage)), (expected, expected));
        let calls = take(&mut reference.stage.calls);
        prop_assert_eq!(&take(&mut stage.calls), &calls, "calls of move {}", number);
        prop_assert_eq!(&take(&mut plain_stage.calls), &calls, "unobserved calls of move {}", number);
        for key in KEYS {
            prop_assert_eq!(
                agent.get::<i64>(key)?,
                reference.read(0, key),
                "`{}` after move {}",
                key,
                number
            );
        }
        let running: Vec<usize> = agent.running_nodes().into_iter().map(NodeRef::index).collect();
        prop_assert_eq!(running, reference.running_nodes(), "running after move {}", number);
        let visits = events.iter().filter(|(_, happening)| matches!(happening, Happening::Ticked(_)));
        let visited: BTreeSet<usize> = visits.map(|&(node, _)| node).collect();
        // The clean-up of a `TryCatch` that the game halts belongs to no tick.
        ticks.extend(status.map(|_| visited));
        history.extend(events);
        let latest = history.iter().rfind(|(_, happening)| *happening == Happening::Faulted);
        prop_assert_eq!(plain.fault().map(|fault| fault.node().index()), latest.map(|&(node, _)| node));
    }
    counters_agree(&profile, &history)?;
    usage_agrees(&tree, &profile, &ticks)
}

fn counters_agree(profile: &Profile, history: &Events) -> TestCaseResult {
    let mut expected = vec![[0; 8]; profile.nodes().len()];
    for &(node, happening) in history {
        expected[node][match happening {
            Happening::Ticked(outcome) => outcome as usize,
            Happening::Bypassed(..) => 4,
            Happening::Halted => 5,
            Happening::Learned => 6,
            Happening::Faulted => 7,
        }] += 1;
    }
    for (counts, expected) in profile.nodes().iter().zip(expected) {
        let (index, c) = (counts.node.index(), counts);
        let found =
            [c.successes, c.failures, c.running, c.skips, c.bypasses, c.halts, c.learn_calls, c.faults];
        prop_assert_eq!((found, counts.visits), (expected, expected[..4].iter().sum()), "node {}", index);
    }
    Ok(())
}

/// `ticks` has the nodes that each tick visited.
fn usage_agrees(tree: &Tree<Actor>, profile: &Profile, ticks: &[BTreeSet<usize>]) -> TestCaseResult {
    prop_assert_eq!(profile.ticks(), ticks.len() as u64);
    let used =
        |nodes: &[usize]| ticks.iter().filter(|tick| nodes.iter().any(|node| tick.contains(node))).count();
    let percent =
        |part: usize, whole: usize| (whole > 0).then(|| 100.0 * part.min(whole) as f64 / whole as f64);
    for counts in profile.nodes() {
        let (index, own) = (counts.node.index(), used(&[counts.node.index()]));
        let parents = counts.node.parent().map_or(ticks.len(), |parent| used(&[parent.index()]));
        prop_assert_eq!(counts.ticks_used, own as u64, "ticks of node {}", index);
        prop_assert_eq!(counts.usage(), percent(own, ticks.len()).unwrap_or(0.0));
        prop_assert_eq!(counts.share_of_parent(), percent(own, parents));
    }
    // `Switch2` and `Switch3` are one kind, and every `SubTree` has an ID of its own.
    let calls: Vec<usize> =
        tree.nodes().filter(|node| node.kind() == Kind::SubTree).map(NodeRef::index).collect();
    if !calls.is_empty() {
        prop_assert_eq!(profile.usage_by_kind("SubTree").ok(), percent(used(&calls), ticks.len()));
    }
    let tags: BTreeSet<&str> =
        tree.nodes().filter(|node| node.kind() != Kind::Switch).map(NodeRef::tag).collect();
    for tag in tags {
        let nodes: Vec<usize> = tree.nodes().filter(|node| node.tag() == tag).map(NodeRef::index).collect();
        prop_assert_eq!(profile.usage_by_kind(tag).ok(), percent(used(&nodes), ticks.len()), "kind {}", tag);
    }
    Ok(())
}

#[test]
fn small_trees_run_as_the_reference_does() {
    check(1500, cases_of(trees(2)), agree);
}

#[test]
fn deep_trees_run_as_the_reference_does() {
    check(500, cases(), agree);
}

#[test]
fn usage_by_kind_is_exact_with_more_kinds_than_a_word_has_bits() {
    check(8, cases_of(trees_of_many_kinds()), agree);
}
