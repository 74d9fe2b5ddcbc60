//! The program, as a user runs it.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use arena::{DODGER, KILLER, Outcome, Study};
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::tree;

fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_arena"));
    command.current_dir(folder).args(arguments.split_whitespace());
    command
}

fn run(folder: &Path, arguments: &str) -> Output {
    command(folder, arguments).output().unwrap()
}

fn printed(folder: &Path, arguments: &str) -> String {
    let output = run(folder, arguments);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

#[test]
fn compare_prints_the_means_as_json_and_writes_both_heat_maps() {
    let folder = tempdir().unwrap();
    let output = printed(folder.path(), "compare --seed 9 --runs 3 --json");
    let figures: Value = serde_json::from_str(&output).unwrap();
    for (name, xml) in [("killer", KILLER), ("dodger", DODGER)] {
        let games = [9, 10, 11].map(|seed| json!(Study::run(&tree(xml), seed, 1).means));
        for key in ["time", "bullets", "health", "kills"] {
            let mean = games.iter().map(|game| game[key].as_f64().unwrap()).sum::<f64>() / 3.0;
            assert!((figures[name][key].as_f64().unwrap() - mean).abs() < 1e-9, "{name} {key}: {output}");
        }
        assert!(read(folder.path().join(format!("target/arena/{name}.svg"))).contains("MoveToGoal"));
    }
}

#[test]
fn the_docs_show_what_the_default_command_prints_and_draws() {
    let folder = tempdir().unwrap();
    let output = printed(folder.path(), "");
    let (table, _) = output.split_once("\n\n").unwrap();
    let page = read("../../docs/arena.md");
    assert!(page.contains(table), "docs/arena.md should show:\n{table}");
    assert!(
        read(folder.path().join("target/arena/dodger.svg")) == read("../../docs/images/dodger.svg"),
        "run `cargo run -p arena` and copy target/arena/dodger.svg to docs/images"
    );
}

#[test]
fn a_users_tree_is_played_and_filmed() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("mine.xml"), "<BehaviorTree><MoveToGoal/></BehaviorTree>").unwrap();
    let output = printed(folder.path(), "play mine.xml --runs 1 --gif run.gif --heat-map map.svg");
    assert!(output.contains("14.76") && output.contains("1 reached the item"), "{output}");
    assert!(read(folder.path().join("map.svg")).contains("738 ticks"));

    let mut film = gif::Decoder::new(fs::File::open(folder.path().join("run.gif")).unwrap()).unwrap();
    let mut frames = 0;
    while let Some(frame) = film.read_next_frame().unwrap() {
        assert!(frame.buffer.iter().any(|&ink| Some(ink) != frame.transparent), "nothing moved");
        frames += 1;
    }
    assert_eq!(frames, 738_u32.div_ceil(5) + 1);
}

#[test]
fn mistakes_are_named() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("typo.xml"), DODGER.replace("Avoid", "Avoyd")).unwrap();
    for (arguments, status, words) in [
        ("play typo.xml", 1, "typo.xml:7"),
        ("play absent.xml", 1, "cannot read `absent.xml`"),
        ("compare --runs 1 --out typo.xml", 1, "cannot write typo.xml"),
        ("play typo.xml --heat-map ./typo.xml", 1, "write to another file"),
        ("play killer --heat-map both --gif ./both", 1, "need a file each"),
        ("compare --runs 0", 2, "--runs"),
    ] {
        let output = run(folder.path(), arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(status) && message.contains(words), "{arguments}: {message}");
        assert!(message.starts_with("error: ") && message.matches("error: ").count() == 1, "{message}");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (folder, (reader, closed)) = (tempdir().unwrap(), std::io::pipe().unwrap());
    drop(reader);
    let mut arena = command(folder.path(), "--runs 1");
    assert!(arena.stdout(closed.try_clone().unwrap()).stderr(closed).status().unwrap().success());
    assert!(folder.path().join("target/arena/dodger.svg").exists());
}

/// The Dodger, with her range as a key.
fn write_tunable_dodger(folder: &Path) -> String {
    let keys = r#"<Keys><Key name="range" default="6" min="6" max="12"/></Keys><Selector>"#;
    let xml = DODGER.replace(r#"range="6""#, r#"range="{range}""#).replacen("<Selector>", keys, 1);
    fs::write(folder.join("wary.xml"), &xml).unwrap();
    xml
}

#[test]
fn a_tuned_tree_meets_its_aim_on_other_seeds() {
    let folder = tempdir().unwrap();
    let original = write_tunable_dodger(folder.path());
    let output =
        printed(folder.path(), "tune wary.xml --node Avoid --usage 55% --evaluations 100 --runs 5 --out .");
    let (_, range) = output.lines().find_map(|line| line.split_once("Dodger.range: 6 -> ")).unwrap();
    let tuned = read(folder.path().join("tuning-1/best.xml"));
    assert_eq!(tuned, original.replace(r#"default="6""#, &format!(r#"default="{range}""#)));
    let study = Study::run(&tree(&tuned), 7000, 30);
    study.profile.assert_usage("Avoid", 51.0..=59.0);
    assert_eq!(study.count(Outcome::Reached), 30);
}

#[test]
fn an_aim_that_cannot_be_meant_is_refused_before_the_search() {
    let folder = tempdir().unwrap();
    write_tunable_dodger(folder.path());
    fs::write(folder.path().join("fixed.xml"), DODGER).unwrap();
    for (arguments, words) in [
        ("tune wary.xml --node Shot", "`Shot`"),
        ("tune wary.xml --usage NaN", "between 0 and 100"),
        ("tune fixed.xml", "fixed.xml: there is nothing to tune"),
    ] {
        let output = run(folder.path(), arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && message.contains(words), "{arguments}: {message}");
    }
    assert!(!folder.path().join("target").exists());
}
