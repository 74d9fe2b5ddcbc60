//! The share of time for which a node runs, and how often a `When` holds.

use std::collections::BTreeSet;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::TestCaseResult;
use tickwood::{Crowd, Event, Kind, Mock, NodeRef, Profile, SavedProfile, Status, Tolerance, Tree};

use crate::actor::Stage;
use crate::baselines::{failure, profile, saved};
use crate::generate::{Case, Move, cases, cases_of, check, trees};
use crate::support::mocked;

const SECOND: Duration = Duration::from_secs(1);

/// Plain bookkeeping, from events alone.
#[derive(Default)]
struct Books {
    running: BTreeSet<usize>,
    times: Vec<Duration>,
    /// The `When`s whose body was reached in this tick.
    held: BTreeSet<usize>,
    ticks_held: Vec<u64>,
    /// The `When`s with a fault in a child, after which events do not tell whether the body was reached.
    unclear: BTreeSet<usize>,
}

impl Books {
    fn hear(&mut self, event: Event<'_>) {
        let node = event.node();
        let when = node.parent().filter(|parent| parent.kind() == Kind::When).map(NodeRef::index);
        let of_body = when.filter(|when| when + 1 != node.index());
        match event {
            Event::Ticked { status: Status::Running, .. } => _ = self.running.insert(node.index()),
            Event::Ticked { .. } | Event::Skipped { .. } | Event::Halted { .. } => {
                _ = self.running.remove(&node.index())
            }
            _ => {}
        }
        match event {
            Event::Ticked { .. } | Event::Skipped { .. } | Event::Bypassed { .. } => {
                self.held.extend(of_body)
            }
            Event::Faulted { .. } => self.unclear.extend(of_body),
            _ => {}
        }
    }

    fn pass(&mut self, dt: Duration) {
        self.running.iter().for_each(|&node| self.times[node] += dt);
    }
}

fn agrees_with_events(case: Case) -> TestCaseResult {
    let tree = case.tree();
    let nodes = tree.nodes().count();
    let mut books =
        Books { times: vec![Duration::ZERO; nodes], ticks_held: vec![0; nodes], ..Books::default() };
    let (mut agent, mut stage, mut profile) = (tree.spawn(case.seed), Stage::default(), Profile::new(&tree));
    for &step in &case.moves {
        match step {
            Move::Tick(dt) => {
                books.pass(dt);
                agent.tick_with(&mut stage, dt, &mut (&mut profile, &mut |event: Event| books.hear(event)));
                books.held.iter().for_each(|&when| books.ticks_held[when] += 1);
            }
            Move::Halt => {
                agent.halt_with(&mut stage, &mut (&mut profile, &mut |event: Event| books.hear(event)))
            }
            _ => _ = step.play(&mut agent, &mut stage),
        }
        books.held.clear();
    }
    for counts in profile.nodes() {
        let node = counts.node.index();
        prop_assert_eq!(counts.time_running, books.times[node], "time of node {}", node);
        let share = 100.0 * books.times[node].as_secs_f64() / agent.clock().as_secs_f64();
        prop_assert!(counts.time_share().map_or(share.is_nan(), |found| (found - share).abs() < 1e-9));
        if profile.ticks() > 0 && !books.unclear.contains(&node) {
            let held = 100.0 * books.ticks_held[node] as f64 / profile.ticks() as f64;
            prop_assert_eq!(
                counts.held(),
                (counts.node.kind() == Kind::When).then_some(held),
                "node {}",
                node
            );
        }
    }
    Ok(())
}

#[test]
fn time_and_holding_are_what_the_events_say() {
    check(400, cases_of(trees(2)), agrees_with_events);
    check(300, cases(), agrees_with_events);
}

/// It works for `work` and rests for a second, by turns.
fn worker(work: &str) -> Tree<Mock> {
    let xml = format!(
        "<BehaviorTree><Loop><Sequence><Stretch/>
         <Parallel name='work'><Sleep name='dig' duration='{work}'/><Sleep name='hum' duration='1s'/></Parallel>
         <Sleep name='rest' duration='1s'/></Sequence></Loop></BehaviorTree>"
    );
    mocked(&xml, [])
}

/// A tick at time 0, and then one every `dt` for 400 seconds.
fn day(tree: &Tree<Mock>, dt: Duration) -> Profile {
    let (mut agent, mut profile) = (tree.spawn(0), Profile::new(tree));
    agent.tick_with(&mut (), Duration::ZERO, &mut profile);
    while agent.clock() < 400 * SECOND {
        agent.tick_with(&mut (), dt, &mut profile);
    }
    profile
}

#[test]
fn time_goes_to_what_was_running_whatever_the_frame_rate() {
    for dt in [SECOND, SECOND / 10] {
        let profile = day(&worker("3s"), dt);
        let shares =
            ["Loop", "work", "dig", "hum", "rest", "Stretch"].map(|node| profile.time_share(node).unwrap());
        assert_eq!(shares, [100.0, 75.0, 75.0, 25.0, 25.0, 0.0]);
        profile.assert_time_share("work", 60.0..=80.0);
    }
}

#[test]
fn settling_counts_a_sleepers_time_once_and_wakes_nobody() {
    let (tree, other) = (worker("3s"), worker("5s"));
    let (mut crowd, mut profiles) = (Crowd::new(), [&tree, &other].map(Profile::new));
    crowd.spawn(tree.spawn(0), 0);
    crowd.spawn(other.spawn(0), 1);
    let mut frames = |count: usize, dt: Duration, profiles: &mut [Profile; 2]| {
        for _ in 0..count {
            crowd.tick_due(dt, |npc| _ = npc.agent.tick_with(&mut (), npc.dt, &mut profiles[*npc.data]));
        }
        (0..2).for_each(|_| profiles[0].settle_crowd(&mut crowd));
    };
    frames(1, Duration::ZERO, &mut profiles);
    frames(5, SECOND / 10, &mut profiles);
    frames(4, SECOND / 10, &mut profiles);
    let dig = |profile: &Profile| (profile.ticks(), profile.node("dig").unwrap().time_running);
    assert_eq!(profiles.each_ref().map(dig), [(1, SECOND * 9 / 10), (1, Duration::ZERO)]);
    frames(1, SECOND / 10, &mut profiles);
    assert_eq!(profiles.each_ref().map(dig), [(2, SECOND); 2]);

    let mut agent = tree.spawn(0);
    agent.tick_with(&mut (), Duration::ZERO, &mut profiles[0]);
    agent.rest(SECOND / 4);
    profiles[0].settle(&mut agent);
    assert_eq!((agent.next_wake(), dig(&profiles[0])), (Some(SECOND * 3 / 4), (3, SECOND * 5 / 4)));
}

#[test]
fn a_failed_assertion_says_why() {
    let profile = day(&worker("3s"), SECOND);
    let message = failure(|| profile.assert_time_share("rest", 30.0..));
    assert!(message.starts_with("`rest` is running for 25.00% of the time, but 30.0.. was"), "{message}");
    assert!(failure(|| profile.assert_time_share("Stretch", 1.0..)).contains("never returned `Running`"));

    let mut timeless = Profile::new(&worker("3s"));
    worker("3s").spawn(0).tick_with(&mut (), Duration::ZERO, &mut timeless);
    assert!(failure(|| timeless.assert_time_share("rest", ..)).contains("no time pass"));
}

#[test]
fn the_time_of_many_agents_does_not_overflow() {
    let tree = mocked("<BehaviorTree><Wait/></BehaviorTree>", [("Wait", "R")]);
    let (mut profile, centuries) = (Profile::new(&tree), SECOND * 3600 * 24 * 365 * 200);
    for mut agent in (0..10).map(|seed| tree.spawn(seed)) {
        (0..2).for_each(|_| _ = agent.tick_with(&mut (), centuries, &mut profile));
    }
    let loaded: SavedProfile = serde_json::from_str(&profile.to_saved().unwrap().to_json()).unwrap();
    assert_eq!((loaded.time(), loaded.node("Wait").unwrap().time_share()), (20 * centuries, Some(50.0)));
}

#[test]
fn merging_weighs_by_time_and_not_by_ticks() {
    let tree = worker("3s");
    let (mut live, mut short) = (day(&tree, SECOND), Profile::new(&tree));
    let mut agent = tree.spawn(0);
    for dt in [Duration::ZERO, 100 * SECOND] {
        agent.tick_with(&mut (), dt, &mut short);
    }
    let mut stored = live.to_saved().unwrap();
    stored.merge(&short.to_saved().unwrap()).unwrap();
    live.merge(&short).unwrap();
    assert_eq!([live.node("dig"), stored.node("dig")].map(|dig| dig.unwrap().time_share()), [Some(80.0); 2]);
}

#[test]
fn a_baseline_holds_time_shares_too() {
    let tree =
        mocked("<BehaviorTree><Sequence><A/><B/></Sequence></BehaviorTree>", [("A", "RS"), ("B", "RS")]);
    let run = |seconds: [u32; 3]| {
        let (mut agent, mut profile) = (tree.spawn(0), Profile::new(&tree));
        for seconds in seconds.into_iter().cycle().take(3000) {
            agent.tick_with(&mut (), seconds * SECOND, &mut profile);
        }
        profile.to_saved().unwrap()
    };
    let (baseline, today) = (run([0, 1, 1]), run([0, 3, 1]));
    let comparison = today.compare(&baseline, 2.0);
    assert_eq!((comparison.changes()[1].points(), comparison.changes()[1].time_points()), (0.0, Some(25.0)));
    assert!(!comparison.is_match());
    assert!(
        comparison.to_string().contains("was running for 50.0% of the time, now for 75.0%"),
        "{comparison}"
    );
}

#[test]
fn a_baseline_can_leave_usage_out() {
    let by_time = Tolerance::points(2.0).time_share_only();
    let run = |work, dt| day(&worker(work), dt).to_saved().unwrap();
    let (baseline, seldom_ticked) = (run("3s", SECOND / 10), run("3s", SECOND));
    assert!(!seldom_ticked.compare(&baseline, 2.0).is_match());
    assert!(seldom_ticked.compare_within(&baseline, by_time).is_match());
    assert!(!run("1s", SECOND).compare_within(&baseline, by_time).is_match());

    // A file without times must not pass for lack of anything to compare.
    let old = SavedProfile::load("tests/data/reports/profile-v1.json").unwrap();
    let today = saved(&mocked(crate::baselines::GUARD, [("IsHurt", "F"), ("SeesEnemy", "SSSF")]), 0, 8);
    assert!(!today.compare_within(&old, by_time).is_match());
}

#[test]
fn tables_and_pictures_say_how_often_a_when_held_and_how_long_a_node_ran() {
    let xml = "<BehaviorTree><When><Sees/><Aim/><Shoot/></When></BehaviorTree>";
    let saved = profile(&mocked(xml, [("Sees", "SSSFFFFF"), ("Shoot", "R")]), 0, 8).to_saved().unwrap();
    let when = saved.node("When").unwrap();
    assert_eq!((when.usage(), when.held(), saved.node("Aim").unwrap().usage()), (100.0, Some(37.5), 12.5));
    assert!(saved.to_svg().contains(">held 37.5%, time 37.5%<"));
    assert!(saved.to_csv().lines().nth(1).unwrap().contains(",37.500,37.500,"));
    let page = tickwood::HtmlReport::new(&saved).to_string();
    assert!(page.contains("[[100.0,0.0,37.5,37.5,"), "usage, its error, held and time share");
}
