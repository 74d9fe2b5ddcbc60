//! The game against recordings of the real benchmark.

mod common;

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

use common::package;
use mario::agent::Player;
use mario::game::{Game, Score, Zoom};
use mario::level::Level;
use mario::{baseline, recording};

#[test]
fn every_recording_replays_to_the_letter() {
    let mut replayed = 0;
    for entry in fs::read_dir(package("tests/recordings")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().unwrap() != "csv" {
            continue;
        }
        let level = Level::load(path.with_extension("txt")).unwrap();
        let mut ours = Vec::new();
        recording::replay(&level, &recording::load_buttons(&path).unwrap(), &mut ours).unwrap();
        let (ours, theirs) = (String::from_utf8(ours).unwrap(), fs::read_to_string(&path).unwrap());
        for (ours, theirs) in ours.lines().zip(theirs.lines()) {
            assert_eq!(ours, theirs, "{}", path.display());
        }
        assert_eq!(ours.lines().count(), theirs.lines().count(), "{}", path.display());
        replayed += 1;
    }
    assert_eq!(replayed, 32);
}

#[test]
fn the_recorded_observations_match() {
    let path = package("tests/recordings/32_level_RunRightSafe.obs");
    let mut game = Game::new(&Level::load(path.with_extension("txt")).unwrap());
    let mut ours = Vec::new();
    for buttons in recording::load_buttons(path.with_extension("csv")).unwrap() {
        game.step(buttons);
        if game.frame().is_multiple_of(50) {
            let scene = ("scene zoom 1", game.scene(Zoom::Grouped));
            for (title, grid) in [scene, ("enemies zoom 0", game.enemies(Zoom::Exact))] {
                ours.push(format!("frame {} {title}", game.frame()));
                ours.extend(grid.map(|row| row.map(|cell| cell.to_string()).join(" ")));
            }
        }
    }
    assert_eq!(ours, fs::read_to_string(path).unwrap().lines().collect::<Vec<_>>());
}

/// Checks `play` against every single-level row that the benchmark gave for `agent`.
fn check_baselines(agent: &str, expected_rows: usize, play: impl Fn(&Level) -> Score) {
    let path = package("../../../shared/mario/baselines.tsv");
    let Ok(mut table) = csv::ReaderBuilder::new().delimiter(b'\t').from_path(&path) else {
        return eprintln!("skipped: {} is absent", path.display());
    };
    let mut rows = 0;
    for row in table.deserialize::<HashMap<String, String>>() {
        let row = row.unwrap();
        if row["agent"] != agent || row["n"] != "1" {
            continue;
        }
        let name = format!("d{}_t{}_s{}.txt", row["difficulty"], row["type"], row["seed"]);
        let mut level = Level::load(package("testset").join(&name)).unwrap();
        level.enemies = row["enemies"] == "1";
        let score = play(&level);
        assert_eq!(score.outcome.unwrap().to_string(), row["outcome"], "{name}");
        for (column, ours) in [
            ("frames", score.frames),
            ("coins", score.coins),
            ("kills", score.kills),
            ("mode", score.mode as u32),
            ("time_left", score.time_left),
        ] {
            assert_eq!(f64::from(ours), row[column].parse::<f64>().unwrap(), "{column} of {name}");
        }
        let error = score.total() - row["score"].parse::<f64>().unwrap();
        assert!(error.abs() < 0.001, "the score of {name} is off by {error}");
        rows += 1;
    }
    assert_eq!(rows, expected_rows);
}

#[test]
fn the_simple_agents_score_as_in_the_benchmark() {
    check_baselines("right", 40, |level| Game::new(level).play(baseline::right));
    check_baselines("runjump", 40, |level| Game::new(level).play(baseline::run_jump));
}

fn run_right_safe() -> Player {
    Player::load(package("trees/run_right_safe.xml")).unwrap()
}

#[test]
fn run_right_safe_scores_as_in_the_benchmark_on_every_level() {
    let player = run_right_safe();
    check_baselines("RunRightSafe", 240, |level| player.play(level));
}

#[test]
fn run_right_safe_presses_the_recorded_buttons() {
    let path = package("tests/recordings/32_level_RunRightSafe.csv");
    let mut run = run_right_safe().start(&Level::load(path.with_extension("txt")).unwrap());
    let ours = std::iter::from_fn(|| run.step().then(|| run.world().game().buttons()));
    assert_eq!(ours.collect::<Vec<_>>(), recording::load_buttons(path).unwrap());
}

/// The folder of trees that the authors' engine has played, if it is there.
fn authors_trees() -> Option<PathBuf> {
    let folder = package("../../../shared/mario/reactive");
    if !folder.exists() {
        eprintln!("skipped: {} is absent", folder.display());
    }
    folder.exists().then_some(folder)
}

#[test]
fn the_reactive_agent_scores_as_the_authors_does() {
    let Some(folder) = authors_trees() else { return };
    let levels = test_levels();
    let mut table = csv::ReaderBuilder::new().delimiter(b'\t').from_path(folder.join("SCORES.tsv")).unwrap();
    let rows: Vec<HashMap<String, String>> = table.deserialize().map(Result::unwrap).collect();
    assert!(rows.len() >= 8);
    let ours =
        rows.iter().map(|row| mapset_score(&Player::load(folder.join(&row["file"])).unwrap(), &levels));
    let theirs = rows.iter().map(|row| row["authors_isolated"].as_str());
    assert_eq!(ours.collect::<Vec<_>>(), theirs.collect::<Vec<_>>());
}

#[test]
fn the_reactive_agent_presses_the_authors_buttons() {
    let Some(folder) = authors_trees() else { return };
    let mut compared = 0;
    for entry in fs::read_dir(&folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        let [tree, level, "csv"] = name.split('.').collect::<Vec<_>>()[..] else { continue };
        let player = Player::load(folder.join(format!("{tree}.xml"))).unwrap();
        let mut run = player.start(&Level::load(package(&format!("testset/{level}.txt"))).unwrap());
        let ours = std::iter::from_fn(|| run.step().then(|| run.world().game().buttons()));
        assert_eq!(ours.collect::<Vec<_>>(), recording::load_buttons(&path).unwrap(), "{name}");
        compared += 1;
    }
    assert!(compared >= 3);
}

/// The figures are those of the authors' engine, with the tree reloaded for each level.
#[test]
fn the_gap_and_trap_subtrees_score_as_the_authors_do() {
    let levels = test_levels();
    for (block, theirs) in [
        (r#"<SubTree ID="UseRightGap"/>"#, "20712.6"),
        (r#"<Sequence><IsGapOnLeft/><SubTree ID="UseLeftGap"/></Sequence>"#, "8741.2"),
        (r#"<SubTree ID="AvoidRightTrap"/>"#, "12088.9"),
        (r#"<SubTree ID="AvoidLeftTrap"/>"#, "21762.9"),
    ] {
        let xml = format!(
            r#"<BehaviorTree><Selector>{block}<SubTree ID="RunRightSafe"/></Selector></BehaviorTree>"#
        );
        assert_eq!(mapset_score(&Player::from_xml(&xml).unwrap(), &levels), theirs, "{block}");
    }
}

fn test_levels() -> Vec<Level> {
    Level::load_folder(package("testset")).unwrap().into_iter().map(|(_, level)| level).collect()
}

fn mapset_score(player: &Player, levels: &[Level]) -> String {
    format!("{:.1}", player.total(levels) / levels.len() as f64 * 10.0)
}
