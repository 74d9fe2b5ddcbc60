//! The `mario` program, run as a user runs it.

mod common;

use std::fs;
use std::process::Command;

use common::package;

/// The exit status, and what went to standard output and standard error.
fn mario(arguments: &[&str]) -> (i32, String, String) {
    let output =
        Command::new(env!("CARGO_BIN_EXE_mario")).current_dir(package("")).args(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn scratch(name: &str) -> String {
    format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"))
}

const REACTIVE: &str = "trees/run_right_safe.xml";

#[test]
fn replay_prints_the_recording() {
    let csv = "tests/recordings/29_carry_shell.csv";
    let (status, out, _) = mario(&["replay", "tests/recordings/29_carry_shell.txt", csv]);
    assert_eq!((status, out), (0, fs::read_to_string(package(csv)).unwrap()));
}

#[test]
fn score_ends_with_the_mean_mapset_score() {
    let (_, out, _) = mario(&["score", REACTIVE, "--levels", "testset"]);
    assert!(
        out.ends_with("200 levels: win 4, fell 47, killed 13, timeout 136\nmean mapset score 21790.2\n"),
        "{out}"
    );

    let two_seeds = mario(&["score", REACTIVE, "--seeds", "3..5"]);
    assert!(two_seeds.1.contains("\n20 levels: "));
    assert_eq!(two_seeds, mario(&["score", REACTIVE, "--seeds", "3..=4"]));
}

#[test]
fn play_ends_with_the_usage_table() {
    let (status, out, _) = mario(&["play", REACTIVE, "--level", "testset/d0_t0_s666.txt"]);
    assert_eq!(status, 0);
    let (_, table) = out.split_once("score 1769.0").unwrap();
    assert!(table.contains("HoleAhead") && table.contains('%'), "{table}");
}

#[test]
fn play_writes_a_gif_and_the_graph_changes_only_the_picture() {
    let film = |name: &str, options: &[&str]| {
        let path = scratch(name);
        let tree = "trees/default_go_right.xml";
        let (status, out, _) = mario(&[&["play", tree, "--length", "80", "--gif", &path], options].concat());
        assert_eq!(status, 0);
        (out, fs::read(path).unwrap())
    };
    let (plain, with_graph) = (film("films/plain.gif", &[]), film("graph.gif", &["--graph"]));
    assert!(plain.1.starts_with(b"GIF89a"));
    assert_eq!(plain.0, with_graph.0);
    assert_ne!(plain.1, with_graph.1);
}

#[test]
fn bad_input_is_named() {
    let typo = scratch("typo.xml");
    fs::write(&typo, "<BehaviorTree>\n  <RunRigth/>\n</BehaviorTree>").unwrap();
    let mine = scratch("mine.xml");
    fs::write(&mine, "<BehaviorTree><RunRight/></BehaviorTree>").unwrap();
    for (arguments, expected_status, expected) in [
        (&["play", &typo][..], 1, &["typo.xml:2", "RunRigth", "RunRight"][..]),
        (&["play", "absent.xml"], 1, &["absent.xml"]),
        (&["play", REACTIVE, "--level", "Cargo.toml"], 1, &["Cargo.toml:1", "neither a tile"]),
        (&["play", REACTIVE, "--difficulty", "9"], 1, &["difficulty", "9"]),
        (&["play", REACTIVE, "--gif", "Cargo.toml/a.gif"], 1, &["cannot write Cargo.toml/a.gif"]),
        (&["play", &mine, "--gif", &mine], 1, &["write to another file"]),
        (&["score", REACTIVE, "--levels", "trees"], 1, &["trees: this folder has no level files"]),
        (&["score", REACTIVE, "--seeds", "5..5"], 2, &["5..=5"]),
        (&["score", REACTIVE], 2, &["--levels", "--seeds"]),
    ] {
        let (status, _, error) = mario(arguments);
        assert_eq!(status, expected_status, "{error}");
        assert!(expected.iter().all(|part| error.contains(part)), "{error}");
        assert!(error.starts_with("error: ") && error.matches("error: ").count() == 1, "{error}");
    }
}

#[test]
fn without_a_command_it_plays_the_careful_tree() {
    let (status, out, error) = mario(&[]);
    assert_eq!((status, &*error), (0, ""));
    assert_eq!(out, mario(&["play", "trees/careful.xml"]).1);
}

#[test]
fn warnings_are_printed_and_a_closed_pipe_is_no_error() {
    let tree = scratch("unreachable.xml");
    fs::write(&tree, "<BehaviorTree><Sequence><Loop><RunRight/></Loop><Down/></Sequence></BehaviorTree>")
        .unwrap();
    for arguments in [&["play", &tree][..], &["score", &tree, "--seeds", "0..1"]] {
        let (status, _, error) = mario(arguments);
        assert!(status == 0 && error.contains("`Down` can never be reached"), "{error}");

        let (reader, closed) = std::io::pipe().unwrap();
        drop(reader);
        let mut program = Command::new(env!("CARGO_BIN_EXE_mario"));
        assert!(
            program
                .args(arguments)
                .stdout(closed.try_clone().unwrap())
                .stderr(closed)
                .status()
                .unwrap()
                .success()
        );
    }
}
