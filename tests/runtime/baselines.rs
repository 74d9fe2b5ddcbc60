//! Saved profiles, sampling error and baselines.

use std::process::Command;
use std::time::Duration;
use std::{env, fs, panic};

use tickwood::{Mock, Profile, SavedProfile, Tree, Verdict};

use crate::support::mocked;

pub const GUARD: &str = include_str!("../data/reports/guard.xml");

pub fn profile(tree: &Tree<Mock>, seed: u64, ticks: u32) -> Profile {
    let (mut agent, mut profile) = (tree.spawn(seed), Profile::new(tree));
    for _ in 0..ticks {
        agent.tick_with(&mut (), Duration::from_millis(16), &mut profile);
    }
    profile
}

pub fn saved(tree: &Tree<Mock>, seed: u64, ticks: u32) -> SavedProfile {
    profile(tree, seed, ticks).to_saved().unwrap()
}

/// The message of an assertion that must not hold.
pub fn failure(assertion: impl FnOnce()) -> String {
    *panic::catch_unwind(panic::AssertUnwindSafe(assertion))
        .expect_err("the assertion held")
        .downcast()
        .unwrap()
}

fn guard(xml: &str, chance: &str) -> Tree<Mock> {
    mocked(xml, [("IsHurt", "F"), ("SeesEnemy", chance)])
}

/// Each pair as `old path -> new path`, where the two differ.
fn shifts(old: &str, new: &str) -> Vec<String> {
    let [old, new] =
        [old, new].map(|xml| saved(&mocked(&format!("<BehaviorTree>{xml}</BehaviorTree>"), []), 0, 1));
    let path =
        |counts: Option<tickwood::NodeUsage>| counts.map_or("none".to_owned(), |counts| counts.node.path());
    let comparison = new.compare(&old, 0.0);
    let pairs = comparison.changes().iter().map(|change| (path(change.before), path(change.after)));
    pairs
        .filter(|(old, new)| old != new)
        .map(|(old, new)| format!("{old} -> {new}").replace("Sequence", "S"))
        .collect()
}

#[test]
fn nodes_are_recognised_after_edits_elsewhere() {
    let old = "<Sequence><Sequence><A/></Sequence></Sequence>";
    assert_eq!(
        shifts(old, "<Sequence><Sequence><B/></Sequence><Sequence><A/></Sequence></Sequence>"),
        ["none -> /S/S", "none -> /S/S/B", "/S/S -> /S/S[2]", "/S/S/A -> /S/S[2]/A"]
    );
    assert_eq!(
        shifts(old, "<Non><Sequence><Sequence><A/></Sequence></Sequence></Non>"),
        ["none -> /Non", "/S -> /Non/S", "/S/S -> /Non/S/S", "/S/S/A -> /Non/S/S/A"]
    );
    assert_eq!(shifts(old, "<Sequence><A/></Sequence>"), ["/S/S/A -> /S/A", "/S/S -> none"]);
    assert_eq!(shifts("<Sequence><A/></Sequence>", "<Sequence><A/><A/></Sequence>"), ["none -> /S/A[2]"]);
}

#[test]
fn a_mismatch_names_the_edit_and_the_nodes_that_moved() {
    let baseline = saved(&guard(GUARD, "SFFF"), 0, 1000);
    let today = saved(&guard(&GUARD.replace("12", "20"), "SF"), 0, 1000);
    let comparison = today.compare(&baseline, 2.0);
    let message = comparison.to_string();
    assert!(!comparison.is_match());
    assert!(message.contains("`SeesEnemy` (test.xml:8): `range` was `12`, now `20`"), "{message}");
    assert!(message.contains("`Shoot` (test.xml:9): was used in 25.0% of ticks, now in 50.0%"), "{message}");
}

/// An enemy that stays in sight for 50 ticks gives seven times the error of independent ticks.
#[test]
fn sampling_error_is_the_spread_between_seeds_when_ticks_are_correlated() {
    let xml = r#"<BehaviorTree><IfThenElse><Sees/>
        <Loop times="50" per_tick="true"><Shoot/></Loop><Loop times="50" per_tick="true"><Walk/></Loop>
        </IfThenElse></BehaviorTree>"#;
    let tree = mocked(xml, [("Sees", "30%")]);
    let runs: Vec<_> = (0..60).map(|seed| saved(&tree, seed, 10_000)).collect();
    let mean = |of: fn(tickwood::NodeUsage) -> f64| {
        runs.iter().map(|run| of(run.node("Shoot").unwrap())).sum::<f64>() / 60.0
    };
    let (spread, claimed) =
        (mean(|shoot| (shoot.usage() - 30.0).powi(2)).sqrt(), mean(|shoot| shoot.sampling_error()));
    assert!((0.75..1.25).contains(&(claimed / spread)), "claimed {claimed}, measured {spread}");
    assert!(runs.windows(2).all(|pair| pair[0].compare(&pair[1], 6.0).is_match()));

    let mut merged = profile(&tree, 0, 500);
    (1..20).for_each(|seed| merged.merge(&profile(&tree, seed, 500)).unwrap());
    assert!((0.6..1.5).contains(&(merged.node("Shoot").unwrap().sampling_error() / spread)));
}

#[test]
fn other_seeds_pass_and_a_real_change_fails() {
    let (same, changed) = (guard(GUARD, "30%"), guard(GUARD, "37%"));
    let baseline = saved(&same, 0, 5000);
    for seed in 1..30 {
        assert!(saved(&same, seed, 5000).compare(&baseline, 1.5).is_match());
        assert!(!saved(&changed, seed, 5000).compare(&baseline, 1.5).is_match());
    }
}

#[test]
fn a_short_run_cannot_hide_a_large_move() {
    let (baseline, today) = (saved(&guard(GUARD, "SFFF"), 0, 20), saved(&guard(GUARD, "SF"), 0, 20));
    let comparison = today.compare(&baseline, 2.0);
    assert!(!comparison.is_match() && comparison.to_string().contains("too short"));
    assert!(today.compare(&baseline, 15.0).changes().iter().any(|change| change.verdict == Verdict::Chance));
}

/// It runs itself as a second process, to set the variable and to read the notes on standard error.
#[test]
fn the_variable_writes_a_baseline_that_later_runs_are_held_to() {
    let xml = env::var("XML_UNDER_TEST").unwrap_or(GUARD.to_owned());
    let run = |chance: &str| profile(&guard(&xml, chance), 0, 1000);
    if let Some(path) = env::var_os("BASELINE_UNDER_TEST") {
        return run(&env::var("CHANCE_UNDER_TEST").unwrap()).assert_baseline(path, 1.0);
    }
    if env::var_os("TICKWOOD_UPDATE_BASELINES").is_some() {
        return eprintln!("skipped: baselines are being updated");
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/guard.json");
    let failure = |chance| failure(|| run(chance).assert_baseline(&path, 1.0));
    assert!(failure("SF").contains("no baseline yet"));
    let notes_for = |xml: &str, chance: &str, update: &str| {
        let mut test = Command::new(env::current_exe().unwrap());
        test.arg("the_variable_writes").env("BASELINE_UNDER_TEST", &path).env("CHANCE_UNDER_TEST", chance);
        let output =
            test.env("XML_UNDER_TEST", xml).env("TICKWOOD_UPDATE_BASELINES", update).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    };
    let notes = |chance: &str, update: &str| notes_for(GUARD, chance, update);
    assert!(notes("F", "1").contains("wrote the baseline"));
    assert!(notes("SF", "1").contains("wrote the baseline"));
    assert_eq!(notes("SF", "1"), "", "an unchanged baseline is left alone");
    assert_eq!(notes("SF", "0"), "");
    assert!(notes(&("SF".repeat(24) + "SS"), "0").contains("it may be chance"));
    run("SF").assert_baseline(&path, 1.0);
    assert!(failure("F").contains("was used in 50.0% of ticks, now never"));

    let accepted = fs::read_to_string(&path).unwrap();
    let commented = GUARD.replace("<ReactiveSelector>", "<!-- A guard. -->\n\n<ReactiveSelector>");
    for (xml, changed) in
        [(commented.clone(), 0), (GUARD.replace('\n', ""), 0), (commented.replace("12", "20"), 1)]
    {
        notes_for(&xml, "SF", "1");
        let again = fs::read_to_string(&path).unwrap();
        assert_eq!(again.lines().zip(accepted.lines()).filter(|(new, old)| new != old).count(), changed);
    }
    assert_eq!(SavedProfile::load(&path).unwrap().to_lcov(), "");
}

#[test]
fn saved_profiles_come_back_and_merge_as_live_ones_do() {
    let tree = guard(GUARD, "30%");
    let (mut live, other) = (profile(&tree, 1, 300), profile(&tree, 2, 700));
    let mut loaded: SavedProfile = serde_json::from_str(&live.to_saved().unwrap().to_json()).unwrap();
    assert_eq!(loaded.to_json(), live.to_saved().unwrap().to_json());
    loaded.merge(&other.to_saved().unwrap()).unwrap();
    live.merge(&other).unwrap();
    assert_eq!(loaded.to_string(), live.to_string());
    let edited = saved(&guard(&GUARD.replace("12", "20"), "S"), 0, 1);
    assert!(loaded.merge(&edited).unwrap_err().to_string().contains("fight/SeesEnemy"));
}

#[test]
fn a_saved_profile_counts_every_kind_of_visit() {
    let xml = "<BehaviorTree><RunOnce><Dig/></RunOnce></BehaviorTree>";
    let saved = saved(&mocked(xml, [("Dig", "RRRF")]), 0, 6);
    let once = saved.node("RunOnce").unwrap();
    assert_eq!((once.running, once.failures, once.skips, once.visits), (3, 1, 2, 6));
}

#[test]
fn version_2_opens_whole() {
    let tree = mocked(GUARD, [("IsHurt", "F"), ("SeesEnemy", "30%"), ("Shoot", "RS"), ("Patrol", "RRS")]);
    let mut today = Profile::new(&tree);
    for seed in 0..10 {
        today.merge(&profile(&tree, seed, 20)).unwrap();
        today.end_episode();
    }
    let today = today.to_saved().unwrap();
    let frozen = SavedProfile::load("tests/data/v2/profile.json").unwrap();
    assert_eq!(frozen.nodes(), today.nodes());
    assert_eq!(frozen.time(), Duration::from_millis(10 * 20 * 16));
    assert!(today.compare(&frozen, 0.0).to_string().contains("200 ticks in 10 episodes then"));
    let packed: SavedProfile = postcard::from_bytes(&postcard::to_allocvec(&frozen).unwrap()).unwrap();
    assert_eq!(packed.nodes(), today.nodes());
}

#[test]
fn version_1_opens_and_damaged_files_are_explained() {
    let frozen = SavedProfile::load("tests/data/reports/profile-v1.json").unwrap();
    let shoot = frozen.node("fight/Shoot").unwrap();
    assert_eq!((frozen.ticks(), shoot.usage(), shoot.node.line()), (8, 25.0, 9));
    assert_eq!((frozen.node("fight").unwrap().held(), shoot.time_share()), (Some(25.0), None));

    let folder = tempfile::tempdir().unwrap();
    let (path, json) = (folder.path().join("profile.json"), frozen.to_json());
    for (from, to, cause) in [
        ("\"version\":2", "\"version\":3", "its version is 3"),
        ("\"time_share\":0.0", "\"time_share\":9.0", "do not agree"),
        ("\"episodes_used\":0", "\"episodes_used\":9", "do not agree"),
        ("\"episodes\":null", "\"episodes\":1", "1 episodes"),
        ("tickwood profile", "tickwood trace", "its format is `tickwood trace`"),
        ("\"depth\":1", "\"depth\":7", "depth 7"),
        ("\"usage\":25.0", "\"usage\":40.0", "do not agree"),
        ("\"line\":9", "\"line\":4000000000", "lines"),
        ("\"ticks\":8", "\"ticks\":0", "0 ticks"),
        ("\n]", "", "line"),
    ] {
        fs::write(&path, json.replace(from, to)).unwrap();
        let error = SavedProfile::load(&path).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("profile.json"), "{error}");
    }
    fs::write(&path, format!("\u{feff}{}", json.replace('\n', "\r\n"))).unwrap();
    assert_eq!(SavedProfile::load(&path).unwrap().to_json(), json);
}
