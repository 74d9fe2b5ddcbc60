//! The paper's contrast, and the baselines that guard it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use arena::{DODGER, KILLER, Outcome, Study};
use tickwood::{Library, Profile, Tree};

use crate::tree;

const RUNS: u32 = 20;
/// The last wraps around.
const FIRST_SEEDS: [u64; 4] = [1, 777, 1 << 40, u64::MAX - 3];
/// In percentage points.
const TOLERANCE: f64 = 2.0;
const DODGER_BASELINE: &str = "tests/baselines/dodger.json";

fn profile(xml: &str, first_seed: u64) -> Profile {
    Study::run(&tree(xml), first_seed, 100).profile
}

#[test]
fn the_killer_shoots_her_way_through_and_is_hurt() {
    for seed in FIRST_SEEDS {
        let study = Study::run(&tree(KILLER), seed, RUNS);
        study.profile.assert_usage("fight/Shoot", 87.0..=93.0);
        study.profile.assert_usage("MoveToGoal", 7.0..=13.0);
        study.profile.assert_all_used();
        let means = study.means;
        assert_eq!((means.kills, study.count(Outcome::Reached)), (16.0, RUNS as usize));
        assert!((48.0..54.0).contains(&means.bullets) && (60.0..80.0).contains(&means.health), "{means:?}");
        assert!(means.time > 6.0 * Study::run(&tree(DODGER), seed, RUNS).means.time, "{means:?}");
    }
}

#[test]
fn the_dodger_walks_around_and_never_needs_her_gun() {
    for seed in FIRST_SEEDS {
        let study = Study::run(&tree(DODGER), seed, RUNS);
        study.profile.assert_usage("Avoid", 35.0..=47.0);
        study.profile.assert_usage("MoveToGoal", 53.0..=65.0);
        let unused: Vec<_> = study.profile.unused().unwrap().into_iter().map(|node| node.label()).collect();
        assert_eq!(unused, ["cornered", "Stop", "Shoot"]);
        let means = study.means;
        assert_eq!((means.bullets, means.health, means.kills), (0.0, 100.0, 0.0));
        assert_eq!(study.count(Outcome::Reached), RUNS as usize);
    }
}

#[test]
fn the_trees_keep_to_their_baselines() {
    for name in ["killer", "dodger"] {
        let tree = Tree::load(format!("trees/{name}.xml")).unwrap();
        let profile = Study::run(&tree, 1, 100).profile;
        profile.assert_baseline(format!("tests/baselines/{name}.json"), TOLERANCE);
    }
}

#[test]
fn the_baseline_ignores_a_change_of_seeds_and_catches_a_change_of_threshold() {
    if std::env::var_os("TICKWOOD_UPDATE_BASELINES").is_some() {
        return eprintln!("skipped: these profiles must not become the baseline");
    }
    profile(DODGER, 5000).assert_baseline(DODGER_BASELINE, TOLERANCE);

    let mut library = Library::new();
    library.add_xml("trees/dodger.xml", &DODGER.replace(r#"range="6""#, r#"range="7""#)).unwrap();
    let warier = Study::run(&library.main_tree().unwrap(), 1, 100).profile;
    let panic =
        catch_unwind(AssertUnwindSafe(|| warier.assert_baseline(DODGER_BASELINE, TOLERANCE))).unwrap_err();
    let message = panic.downcast_ref::<String>().unwrap();
    let (above_the_table, _) = message.rsplit_once("\n\n").unwrap();
    let page = include_str!("../../../../docs/arena.md").replace("\r\n", "\n");
    assert!(
        page.contains(&format!("```text\n{above_the_table}\n```")),
        "docs/arena.md should show:\n{message}"
    );
}
