//! How often a baseline fails a game that has not changed, and how often it misses an edit.

mod games;

use games::Test;
use tickwood::{SavedProfile, Tolerance, Tree};

const SEEDS: u64 = 200;
const LONG_RUN: u64 = 100_000;
/// Keeps 200 seeds quick in a debug build.
const SHORT_RUN: u64 = 6_000;

const PLAIN: Tolerance = Tolerance::points(2.0);
/// It fails whatever [`PLAIN`] fails.
const RELATIVE: Tolerance = PLAIN.relative(25.0);

#[derive(Clone, Copy, Debug)]
enum Edit {
    DeadBranch,
    HalvedRareBranch,
    MovedThreshold,
}

use Edit::{DeadBranch, HalvedRareBranch, MovedThreshold};

/// Each replaces some text of a tree. None adds or removes a node, which could not be missed.
const EDITS: [(Test, Edit, &str, &str); 24] = [
    (Test::Guard, DeadBranch, r#"per_cent="5""#, r#"per_cent="0""#),
    (Test::Guard, DeadBranch, r#"range="8""#, r#"range="0""#),
    (Test::Guard, DeadBranch, r#"_weight="1""#, r#"_weight="0""#),
    (Test::Guard, HalvedRareBranch, r#"per_cent="5""#, r#"per_cent="2.5""#),
    (Test::Guard, HalvedRareBranch, r#"_weight="1""#, r#"_weight="0.5""#),
    (Test::Guard, MovedThreshold, r#"range="25""#, r#"range="32""#),
    (Test::Guard, MovedThreshold, r#"health="15""#, r#"health="22""#),
    (Test::Guard, MovedThreshold, r#"range="8""#, r#"range="13""#),
    (Test::Trader, DeadBranch, r#"per_cent="6""#, r#"per_cent="0""#),
    (Test::Trader, DeadBranch, r#"per_cent="60""#, r#"per_cent="100""#),
    (Test::Trader, DeadBranch, r#"health="30""#, r#"health="0""#),
    (Test::Trader, HalvedRareBranch, r#"per_cent="6""#, r#"per_cent="3""#),
    (Test::Trader, HalvedRareBranch, r#"duration="8s""#, r#"duration="17s""#),
    (Test::Trader, MovedThreshold, r#"range="40""#, r#"range="48""#),
    (Test::Trader, MovedThreshold, r#"health="30""#, r#"health="20""#),
    (Test::Trader, MovedThreshold, r#"per_cent="60""#, r#"per_cent="45""#),
    (Test::Village, DeadBranch, r#"per_cent="10""#, r#"per_cent="0""#),
    (Test::Village, DeadBranch, r#"to="2""#, r#"to="0""#),
    (Test::Village, DeadBranch, r#"_weight="1""#, r#"_weight="0""#),
    (Test::Village, HalvedRareBranch, r#"per_cent="10""#, r#"per_cent="5""#),
    (Test::Village, HalvedRareBranch, r#"to="2""#, r#"to="1""#),
    (Test::Village, HalvedRareBranch, r#"_weight="9""#, r#"_weight="19""#),
    (Test::Village, MovedThreshold, r#"range="45""#, r#"range="70""#),
    (Test::Village, MovedThreshold, r#"from="80""#, r#"from="83""#),
];

/// Of 200 seeds, how many fail against the run of the seed before: with each of the two tolerances.
fn false_alarms(test: Test, ticks: u64) -> [usize; 2] {
    let tree = Tree::from_xml(test.xml()).unwrap();
    let runs: Vec<_> = (0..=SEEDS).map(|seed| test.run(&tree, seed, ticks)).collect();
    let fails = |pair: &[SavedProfile], tolerance| !pair[1].compare_within(&pair[0], tolerance).is_match();
    [PLAIN, RELATIVE].map(|tolerance| runs.windows(2).filter(|pair| fails(pair, tolerance)).count())
}

/// The edits of one game that pass, in a run with another seed than the baseline's.
fn misses(test: Test, seed: u64) -> Vec<String> {
    let baseline = test.run(&Tree::from_xml(test.xml()).unwrap(), seed, LONG_RUN);
    let mut missed = Vec::new();
    for (_, edit, old, new) in EDITS.into_iter().filter(|edit| edit.0.xml() == test.xml()) {
        assert_eq!(test.xml().matches(old).count(), 1, "{old}");
        let today = test.run(&Tree::from_xml(&test.xml().replace(old, new)).unwrap(), seed + 1, LONG_RUN);
        let tolerance = match edit {
            DeadBranch => Tolerance::points(100.0),
            HalvedRareBranch => RELATIVE,
            MovedThreshold => PLAIN,
        };
        if today.compare_within(&baseline, tolerance).is_match() {
            missed.push(format!("{edit:?}: {old} to {new}"));
        }
    }
    missed
}

#[track_caller]
fn assert_rarely_fails(test: Test, ticks: u64) {
    let alarms = false_alarms(test, ticks);
    assert!(alarms.iter().all(|&count| count as u64 <= SEEDS / 100), "{test:?} failed {alarms:?} times");
}

#[test]
fn an_unchanged_guard_rarely_fails() {
    // Without episodes, a run must be long enough for chance to stay within three tolerances.
    assert_rarely_fails(Test::Guard, 40_000);
}

#[test]
fn an_unchanged_trader_rarely_fails() {
    assert_rarely_fails(Test::Trader, SHORT_RUN);
}

#[test]
fn an_unchanged_scene_of_many_agents_rarely_fails() {
    assert_rarely_fails(Test::Village, SHORT_RUN);
    assert_rarely_fails(Test::VillageReplayed, SHORT_RUN);
}

#[test]
fn every_planted_edit_is_caught() {
    for test in [Test::Guard, Test::Trader, Test::Village] {
        assert_eq!(misses(test, 0), [""; 0], "{test:?}");
    }
}

#[test]
fn a_scene_without_episodes_is_told_to_mark_them() {
    let tree = Tree::from_xml(games::VILLAGER).unwrap();
    let [unmarked, marked] = [Test::VillageUnmarked, Test::Village]
        .map(|test| [0, 1].map(|seed| test.run(&tree, seed, SHORT_RUN)));
    let message = unmarked[1].compare(&unmarked[0], 0.5).to_string();
    assert!(message.contains("`Profile::end_episode`") && !message.contains("times as"), "{message}");
    let error = |run: &SavedProfile| run.node("sleep").unwrap().sampling_error();
    assert!(error(&unmarked[0]) > 5.0 && error(&marked[0]) == 0.0);
}

#[test]
#[ignore = "prints the figures of docs/testing.md; run it with --release"]
fn at_full_length() {
    const EDITED_SEEDS: u64 = 25;
    println!("Without episodes: {:?}", false_alarms(Test::VillageUnmarked, LONG_RUN));
    for test in [Test::Guard, Test::Trader, Test::Village, Test::VillageReplayed] {
        let alarms = false_alarms(test, LONG_RUN);
        let missed: Vec<_> = (0..EDITED_SEEDS).flat_map(|seed| misses(test, 2 * seed)).collect();
        println!(
            "{test:?}: false alarms {alarms:?} of {SEEDS}, missed {} of {}: {missed:?}",
            missed.len(),
            8 * EDITED_SEEDS
        );
        assert!(alarms.iter().all(|&count| count as u64 <= SEEDS / 100));
    }
}
