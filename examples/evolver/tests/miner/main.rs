//! The program of docs/search.md. `tests/manual/run` also builds it outside the checkout.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;

mod program {
    include!("program.rs");

    pub fn run() {
        main().unwrap();
    }
}

const PROGRAM: &str = include_str!("program.rs");
const TREE: &str = include_str!("miner.xml");
/// Set in a copy of this test that is to be the program.
const BE_THE_PROGRAM: &str = "EVOLVER_TEST_MINER";

fn crate_folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("miner.xml"), TREE).unwrap();
    folder
}

fn program_in(folder: &Path) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", "the_program_survives_being_killed", "--nocapture"]);
    command.env(BE_THE_PROGRAM, "1").current_dir(folder).stdout(Stdio::null()).stderr(Stdio::piped());
    command
}

#[test]
fn the_page_shows_this_program_of_at_most_30_lines() {
    let page = include_str!("../../../../docs/search.md");
    assert!(page.contains(PROGRAM) && page.contains(TREE));
    assert!(PROGRAM.lines().count() <= 30);
}

#[test]
fn the_program_survives_being_killed() {
    if std::env::var_os(BE_THE_PROGRAM).is_some() {
        return program::run();
    }
    let (alone, killed) = (crate_folder(), crate_folder());
    assert!(program_in(alone.path()).output().unwrap().status.success());

    let mut child = program_in(killed.path()).spawn().unwrap();
    let third_line = BufReader::new(child.stderr.take().unwrap()).lines().nth(2);
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(third_line.unwrap().unwrap().starts_with("generation "));
    assert!(killed.path().join("tuned/checkpoint").exists());

    assert!(program_in(killed.path()).env("RAYON_NUM_THREADS", "3").output().unwrap().status.success());
    for file in ["best.xml", "summary.json", "checkpoint"] {
        let read = |folder: &TempDir| fs::read_to_string(folder.path().join("tuned").join(file)).unwrap();
        assert_eq!(read(&killed), read(&alone), "{file}");
    }
    let summary = evolver::Summary::load(killed.path().join("tuned")).unwrap();
    assert!(summary.champion.mean > 2.0 * summary.start.unwrap().mean, "{summary}");
}
