//! What holds for every tree, and how random orders are distributed.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use proptest::prelude::*;
use tickwood::{Agent, Event, Kind, Library, Node, Profile, Status, Step, Tree};

use crate::actor::{Actor, CONDUCTOR, Deed, Stage};
use crate::generate::{Case, cases, check};
use crate::support::{logged_tick, mocked};

const DT: Duration = Duration::from_millis(1);

fn play(case: &Case, tree: &Tree<Actor>) -> (Agent<Actor>, Stage) {
    let (mut agent, mut stage) = (tree.spawn(case.seed), Stage::default());
    for step in &case.moves {
        step.play(&mut agent, &mut stage);
    }
    (agent, stage)
}

fn actor(tag: &str, script: &str) -> Node {
    Node::leaf(tag).with("script", script)
}

fn load(root: &Node) -> Tree<Actor> {
    Library::new().add_node("Main", root).unwrap().tree_with("Main", Actor::bind).unwrap()
}

#[test]
fn a_leaf_that_returned_running_ends_exactly_once() {
    check(300, cases(), |case| {
        let (mut agent, mut stage) = play(&case, &case.tree());
        agent.halt(&mut stage);
        prop_assert!(!agent.is_running());
        let (mut open, mut ended) = (BTreeSet::new(), BTreeSet::new());
        for call in stage.calls.iter().filter(|call| call.deed != Deed::Learn) {
            prop_assert!(!ended.contains(&call.run), "{:?} comes after the end of its run", call);
            prop_assert_eq!(call.is_first, !open.contains(&call.run), "{:?}", call);
            match call.deed {
                Deed::Tick { status: Status::Running, .. } | Deed::Step(_, Step::Return(Status::Running)) => {
                    open.insert(call.run);
                }
                Deed::Tick { .. } | Deed::Step(_, Step::Return(_)) | Deed::Halt => {
                    open.remove(&call.run);
                    ended.insert(call.run);
                }
                _ => {}
            }
        }
        prop_assert_eq!(open, BTreeSet::new());
        Ok(())
    });
}

#[test]
fn a_tick_ends_however_many_rounds_any_tree_is_given() {
    check(3, cases(), |case| {
        let root = Node::loop_times(u32::MAX, Node::loop_times(u32::MAX, case.root.clone()));
        let (tree, mut stage) = (Case { root, ..case }.tree(), Stage::default());
        prop_assert_eq!(tree.spawn(0).tick(&mut stage, DT), Status::Running);
        prop_assert!(stage.calls.len() < 1_000_000);
        Ok(())
    });
}

#[test]
fn a_loop_that_spends_the_budget_continues_on_the_next_tick() {
    let tree = load(&Node::loop_times(150_000, actor("Act", "S")));
    let (mut agent, mut stage) = (tree.spawn(0), Stage::default());
    assert_eq!((agent.tick(&mut stage, DT), stage.calls.len()), (Status::Running, 100_001));
    assert_eq!((agent.tick(&mut stage, DT), stage.calls.len()), (Status::Success, 150_000));
}

#[test]
fn a_round_costs_the_size_of_what_it_repeats() {
    let body = Node::selector((0..9).map(|_| actor("Act", "S")));
    let mut stage = Stage::default();
    load(&Node::loop_times(u32::MAX, body)).spawn(0).tick(&mut stage, DT);
    assert_eq!(stage.calls.len(), 1 + 100_000 / 10);
}

#[test]
fn a_composite_that_never_returns_is_put_off_and_loses_no_step() {
    for script in ["0", "a"] {
        let tree = load(&Node::custom(CONDUCTOR, [actor("Act", "S")]).with("script", script));
        let (mut agent, mut stage) = (tree.spawn(0), Stage::default());
        assert_eq!([agent.tick(&mut stage, DT), agent.tick(&mut stage, DT)], [Status::Running; 2]);
        let starts =
            stage.calls.iter().filter(|call| matches!(call.deed, Deed::Step(tickwood::Turn::Start, _)));
        assert_eq!(starts.count(), 1, "{script}");
    }
}

#[test]
fn a_halt_drops_the_step_that_was_put_off() {
    for script in ["0", "a"] {
        let tree = load(&Node::custom(CONDUCTOR, [actor("Act", "S")]).with("script", script));
        let (mut agent, mut stage) = (tree.spawn(0), Stage::default());
        agent.tick(&mut stage, DT);
        agent.halt(&mut stage);
        stage.calls.clear();
        agent.tick(&mut stage, DT);
        assert!(matches!(stage.calls[0].deed, Deed::Step(tickwood::Turn::Start, _)), "{script}");
    }
}

#[test]
fn with_the_budget_spent_a_composite_may_still_tick_and_halt_each_child_once() {
    for (script, status) in [("01abS", Status::Success), ("010S", Status::Running), ("abaS", Status::Running)]
    {
        let spender = Node::loop_times(u32::MAX, Node::new(Kind::AlwaysSuccess, []));
        let composite =
            Node::custom(CONDUCTOR, [actor("Act", "R"), actor("Act", "R")]).with("script", script);
        let race = Node::new(Kind::Parallel, [spender, composite]).with("policy", "race");
        assert_eq!(load(&race).spawn(0).tick(&mut Stage::default(), DT), status, "{script}");
    }
}

#[test]
fn a_finished_root_starts_again() {
    check(200, cases(), |case| {
        let root = Node::sequence([actor("First", "S"), case.root.clone()]);
        let (mut agent, mut stage) =
            (Case { root, ..case.clone() }.tree().spawn(case.seed), Stage::default());
        let mut is_idle = true;
        for step in &case.moves {
            stage.calls.clear();
            match step.play(&mut agent, &mut stage) {
                Some(status) => {
                    prop_assert_eq!(stage.calls.first().is_some_and(|call| call.actor == "First"), is_idle);
                    is_idle = status != Status::Running;
                }
                None => is_idle |= *step == crate::generate::Move::Halt,
            }
        }
        Ok(())
    });
}

#[test]
fn the_same_seed_gives_the_same_run() {
    check(100, cases(), |case| {
        let tree = case.tree();
        let (_, first) = play(&case, &tree);
        prop_assert_eq!(&play(&case, &tree).1, &first);
        prop_assert_eq!(&play(&case, &case.tree()).1, &first);
        Ok(())
    });
}

#[test]
fn a_fault_is_kept_and_profiled_and_leaves_nothing_running_below() {
    check(300, cases(), |case| {
        let tree = case.tree();
        let (mut agent, mut stage, mut profile) =
            (tree.spawn(case.seed), Stage::default(), Profile::new(&tree));
        let mut faulted = BTreeSet::new();
        // No key is set, so faults are common.
        for _ in 0..10 {
            let mut failed = BTreeSet::new();
            let mut listener = |event: Event| match event {
                Event::Faulted { fault, .. } => {
                    failed.insert(fault.node().index());
                    faulted.insert(fault.node().index());
                }
                Event::Ticked { node, status: Status::Running, .. } => _ = failed.remove(&node.index()),
                _ => {}
            };
            agent.tick_with(&mut stage, DT, &mut (&mut profile, &mut listener));
            for node in agent.running_nodes() {
                prop_assert!(node.ancestors().all(|above| !failed.contains(&above.index())));
            }
            prop_assert_eq!(agent.fault().is_some(), !faulted.is_empty());
        }
        let profiled: BTreeSet<usize> = profile.faults().iter().map(|fault| fault.node().index()).collect();
        prop_assert_eq!(profiled, faulted);
        Ok(())
    });
}

#[test]
fn the_clock_saturates() {
    let mut agent = load(&Node::timeout(DT, actor("Act", "R"))).spawn(0);
    for _ in 0..3 {
        agent.tick(&mut Stage::default(), Duration::MAX);
        assert_eq!(agent.clock(), Duration::from_nanos(u64::MAX));
    }
}

fn random_sequence(children: &str) -> Tree<tickwood::Mock> {
    mocked(&format!("<BehaviorTree><RandomSequence>{children}</RandomSequence></BehaviorTree>"), [])
}

/// The order of one tick, as `CAB`.
fn order(agent: &mut Agent<tickwood::Mock>) -> String {
    logged_tick(agent, DT).split(' ').skip(1).map(|call| &call[..1]).collect()
}

/// Pearson's statistic of what was drawn, against the chance of each of `outcomes` outcomes.
fn chi_squared(draws: impl Iterator<Item = String>, outcomes: usize, chance: impl Fn(&str) -> f64) -> f64 {
    let mut counts = BTreeMap::<String, f64>::new();
    draws.for_each(|draw| *counts.entry(draw).or_default() += 1.0);
    assert_eq!(counts.len(), outcomes, "{counts:?}");
    let total: f64 = counts.values().sum();
    counts.iter().map(|(draw, count)| (count - total * chance(draw)).powi(2) / (total * chance(draw))).sum()
}

// The bounds below are the statistic's 99.9th percentiles.

#[test]
fn random_orders_are_uniform() {
    for children in ["<A/><B/><C/><D/>", r#"<A _weight="1"/><B/><C/><D/>"#] {
        let mut agent = random_sequence(children).spawn(1);
        assert!(chi_squared((0..6000).map(|_| order(&mut agent)), 24, |_| 1.0 / 24.0) < 49.7);
    }
}

#[test]
fn each_place_is_drawn_in_proportion_to_the_weights_that_remain() {
    let mut agent = random_sequence(r#"<A/><B _weight="2"/><C _weight="0"/><D _weight="5"/>"#).spawn(1);
    let chance = |order: &str| {
        assert!(order.ends_with('C'), "a weight of 0 comes last");
        let weights: Vec<f64> =
            order.bytes().map(|leaf| [1.0, 2.0, 0.0, 5.0][usize::from(leaf - b'A')]).collect();
        weights[0] / 8.0 * weights[1] / (8.0 - weights[0])
    };
    assert!(chi_squared((0..8000).map(|_| order(&mut agent)), 6, chance) < 20.5);
}

#[test]
fn neighbouring_seeds_give_unrelated_runs() {
    let tree = random_sequence("<A/><B/><C/>");
    let pairs =
        (0..3600).map(|pair| order(&mut tree.spawn(2 * pair)) + &order(&mut tree.spawn(2 * pair + 1)));
    assert!(chi_squared(pairs, 36, |_| 1.0 / 36.0) < 66.6);
}

#[test]
fn a_seeded_run_is_the_same_on_every_platform_and_in_every_version() {
    let orders = |children| {
        let mut agent = random_sequence(children).spawn(7);
        [(); 6].map(|()| order(&mut agent)).join(" ")
    };
    assert_eq!(orders("<A/><B/><C/><D/>"), "CDBA BADC BDAC ABDC BCDA ADCB");
    assert_eq!(
        orders(r#"<A/><B _weight="2"/><C _weight="0.5"/><D _weight="5"/>"#),
        "DABC DBAC DBCA CDAB DBAC DBAC"
    );
}
