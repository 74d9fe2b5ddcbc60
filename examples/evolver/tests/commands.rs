//! The program, used as from a shell.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use evolver::run::{Checkpoint, Results};
use mario::generator::Recipe;
use tempfile::TempDir;

const SMALL: &str =
    "--population 6 --min-depth 10 --max-depth 18 --playoff 1 --test-every 12 --test-levels levels";

/// A folder to work in, with two short test levels.
struct Desk(TempDir);

impl Desk {
    fn new() -> Desk {
        let desk = Desk(TempDir::new().unwrap());
        desk.add_levels("levels", 0);
        desk
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    fn add_levels(&self, folder: &str, first_seed: u64) {
        fs::create_dir(self.path(folder)).unwrap();
        for seed in first_seed..first_seed + 2 {
            let level = Recipe { length: 120, ..Recipe::new(seed) }.generate().unwrap();
            fs::write(self.path(folder).join(format!("{seed}.txt")), level.to_string()).unwrap();
        }
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_evolver"));
        command.current_dir(&self.0).args(shlex::split(line).unwrap());
        command
    }

    fn succeeds(&self, line: &str) -> String {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    fn fails(&self, line: &str, cause: &str) {
        let Output { status, stderr, .. } = self.command(line).output().unwrap();
        let message = String::from_utf8_lossy(&stderr);
        assert!(
            matches!(status.code(), Some(1 | 2)) && message.contains(cause),
            "{line} gave {status}: {message}"
        );
    }

    fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let entries = self.path(folder).read_dir().unwrap().map(Result::unwrap);
        entries
            .map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap()))
            .collect()
    }
}

fn run(out: &str, evaluations: u32) -> String {
    format!(
        "run {SMALL} --grammar reactive --regime change1 --no-pictures --evaluations {evaluations} --out {out}"
    )
}

#[test]
fn a_run_killed_at_any_moment_resumes_to_the_same_bytes() {
    let desk = Desk::new();
    let started = Instant::now();
    desk.succeeds(&(run("alone", 96) + " --threads 1"));
    let duration = started.elapsed();
    // Each leg has a larger budget, so the kills fall on new checkpoints and old results alike.
    for leg in 1..=8 {
        for share in [0.05, 0.15, 0.3] {
            let mut child = desk.command(&run("killed", 12 * leg)).stdout(Stdio::null()).spawn().unwrap();
            std::thread::sleep(duration.mul_f64(share) + Duration::from_millis(leg.into()));
            child.kill().unwrap();
            assert_ne!(child.wait().unwrap().code(), Some(1));
        }
        if leg % 3 == 0 {
            desk.succeeds(&run("killed", 12 * leg));
        }
    }
    for draft in ["killed/.draft", "killed/.tickwood-draft-a1b2c3"] {
        fs::write(desk.path(draft), "half a checkpo").unwrap();
    }
    desk.succeeds(&(run("killed", 96) + " --threads 3"));
    assert!(desk.files("killed") == desk.files("alone"));
}

#[test]
fn a_damaged_checkpoint_is_reported_and_never_overwritten() {
    let desk = Desk::new();
    desk.succeeds(&run("out", 12));
    let whole = fs::read_to_string(desk.path("out/checkpoint")).unwrap();
    for (damaged, cause) in [
        (&whole[..whole.len() / 2], "checksum"),
        (&whole.replace("\"generation\":1", "\"generation\":2"), "checksum"),
        (&whole.replacen("checkpoint 1", "checkpoint 2", 1), "version 2"),
        ("", "header"),
    ] {
        fs::write(desk.path("out/checkpoint"), damaged).unwrap();
        let before = desk.files("out");
        desk.fails(&run("out", 24), cause);
        assert!(desk.files("out") == before);
    }
}

#[test]
fn a_folder_is_not_given_to_another_run() {
    let desk = Desk::new();
    desk.succeeds(&run("out", 24));
    let before = desk.files("out");
    desk.fails(&(run("out", 24) + " --seed 2"), "holds a run with seed 1, not 2");
    desk.fails(&run("out", 12), "already spent 24 evaluations");
    let lock = fs::File::open(desk.path("out/.lock")).unwrap();
    lock.lock().unwrap();
    desk.fails(&run("out", 24), "another evolver is running");
    assert!(desk.files("out") == before);
}

#[test]
fn test_levels_steer_neither_the_search_nor_the_champion() {
    let desk = Desk::new();
    desk.add_levels("others", 50);
    desk.succeeds(&run("a", 36));
    desk.succeeds(&run("b", 36).replace("--test-levels levels", "--test-levels others"));
    let [a, b] = ["a", "b"].map(|out| Checkpoint::load(&desk.path(out).join("checkpoint")).unwrap().unwrap());
    assert_ne!(a.history, b.history);
    assert_eq!(a.snapshot, b.snapshot);
    assert_eq!(desk.files("a")["best.xml"], desk.files("b")["best.xml"]);
}

#[test]
fn an_edited_grammar_runs_to_a_tree_a_gif_and_a_heat_map() {
    let desk = Desk::new();
    let bnf = desk.succeeds("grammar astar");
    fs::write(desk.path("mine.bnf"), format!("\u{feff}{}", bnf.replace("Down | Fire", "Fire"))).unwrap();
    desk.succeeds(&format!("run {SMALL} --grammar mine.bnf --regime Single --evaluations 6"));
    let files = desk.files("evolved/mine.bnf-single-1");
    assert!(files["best.gif"].starts_with(b"GIF89a"));
    assert!(String::from_utf8_lossy(&files["best.svg"]).contains("FollowCurrentPath"));
    mario::agent::Player::load(desk.path("evolved/mine.bnf-single-1/best.xml")).unwrap();

    let line = 1 + bnf.lines().position(|line| line.contains("| GetPathToTop")).unwrap();
    fs::write(desk.path("bad.bnf"), bnf.replace("GetPathToTop", "GetPathToTip")).unwrap();
    desk.fails(&format!("run {SMALL} --grammar bad.bnf"), &format!("bad.bnf:{line}: "));
    desk.fails("run --grammar absent.bnf", "built in are astar");
}

#[test]
fn the_default_plan_is_the_papers_300_runs() {
    let desk = Desk::new();
    let plan = desk.succeeds("plan");
    assert_eq!(plan.lines().collect::<std::collections::HashSet<_>>().len(), 300);
    assert!(plan.ends_with(" run --grammar=astar --regime=change5 --seed=30 --out=study/astar-change5-30\n"));
    desk.fails("plan -- --population 1", "--population is 1");
    desk.fails("plan -- --seed 4", "--seed");
    desk.fails("plan --regimes five,Five", "two runs would share");
}

#[test]
fn a_small_plan_runs_through_gnu_parallel_to_a_report() {
    let desk = Desk::new();
    let study = "my $(study) 'a' {}";
    let plan = format!(
        "plan --runs 2 --regimes single,change1 --out {} -- {SMALL} --evaluations 24 --no-pictures",
        shlex::try_quote(study).unwrap()
    );
    fs::write(desk.path("plan"), desk.succeeds(&plan)).unwrap();
    let mut parallel = Command::new("parallel");
    parallel.args(["--jobs", "2"]).current_dir(&desk.0).env("PARALLEL_HOME", desk.0.path());
    match parallel.stdin(fs::File::open(desk.path("plan")).unwrap()).output() {
        Ok(output) => assert!(output.status.success(), "{output:?}"),
        Err(error) if std::env::var_os("CI").is_none() => {
            return eprintln!("skipped: GNU parallel cannot be run: {error}");
        }
        Err(error) => panic!("GNU parallel cannot be run: {error}"),
    }
    let tables = desk.succeeds(&format!("report {} --out report", shlex::try_quote(study).unwrap()));
    let score = |seed| {
        Results::load(&desk.path(study).join(format!("astar-single-{seed}/results.json"))).unwrap().best.score
    };
    assert!(
        tables.contains(&format!("| astar | Single | 2 | 24 | {:.1} |", (score(1) + score(2)) / 2.0)),
        "{tables}"
    );
    assert_eq!(
        desk.files("report").keys().collect::<Vec<_>>(),
        ["figure10.svg", "figure11.svg", "figure8.svg", "figure9.svg", "tables.md"]
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let desk = Desk::new();
    for line in ["plan", &run("study/a", 12), "report"] {
        let (reader, closed) = std::io::pipe().unwrap();
        drop(reader);
        let status = desk.command(line).stdout(closed.try_clone().unwrap()).stderr(closed).status().unwrap();
        assert!(status.success(), "{line}");
    }
}

#[test]
fn the_plus_grammars_run_with_pruning() {
    let desk = Desk::new();
    for grammar in ["astar-plus", "reactive-plus"] {
        desk.succeeds(
            &(run(grammar, 12).replace("--grammar reactive", &format!("--grammar {grammar}"))
                + " --prune-every 1"),
        );
        mario::agent::Player::load(desk.path(grammar).join("best.xml")).unwrap();
    }
}

fn frozen(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen").join(name)).unwrap()
}

#[test]
fn a_checkpoint_of_version_1_resumes() {
    let desk = Desk::new();
    fs::create_dir(desk.path("out")).unwrap();
    fs::write(desk.path("out/checkpoint"), frozen("checkpoint-1")).unwrap();
    let saved = Checkpoint::load(&desk.path("out/checkpoint")).unwrap().unwrap();
    desk.succeeds(&run("out", 36));
    let history = Results::load(&desk.path("out/results.json")).unwrap().history;
    assert_eq!((&history[..3], history.len()), (&saved.history[..], 4));
    // A checkpoint holds no random state, so it relies on `rand` drawing as it did.
    let bred = Checkpoint::load(&desk.path("out/checkpoint")).unwrap().unwrap().snapshot;
    assert_eq!(crc32fast::hash(&serde_json::to_vec(&bred).unwrap()), 2_412_608_769);
}

#[test]
fn a_report_reads_version_1_keeps_names_as_text_and_averages_only_like_runs() {
    let desk = Desk::new();
    let sample = String::from_utf8(frozen("results-1.json")).unwrap().replace("\"reactive\"", "\"<b>|&\"");
    let put = |folder: &str, results: &str| {
        fs::create_dir_all(desk.path(folder)).unwrap();
        fs::write(desk.path(folder).join("results.json"), results).unwrap();
    };
    desk.fails("report levels", "found no finished run");
    put("study/a", &sample);
    assert!(desk.succeeds("report").contains(r"| \<b\>\|\& | Change1 | 1 | 24 |"));
    assert!(fs::read_to_string(desk.path("study/report/figure9.svg")).unwrap().contains("&lt;b&gt;|&amp;"));
    for (other, cause) in [
        (sample.clone(), "are the same run"),
        (sample.replace("\"population\":6", "\"population\":8"), "population 6, not 8"),
        (sample.replace("\"version\":1", "\"version\":2"), "version 2"),
        (sample[..100].into(), "study/b/results.json"),
        (sample.replacen('{', r#"{"leaves":"corrected","#, 1), "before Mario's leaves were corrected"),
    ] {
        put("study/b", &other);
        desk.fails("report", cause);
    }
}

#[test]
fn a_report_keeps_runs_from_before_and_after_the_corrected_leaves_apart() {
    let desk = Desk::new();
    fs::create_dir_all(desk.path("mixed")).unwrap();
    fs::write(desk.path("mixed/checkpoint"), frozen("checkpoint-1")).unwrap();
    desk.succeeds(&run("mixed", 24));
    desk.succeeds(&(run("new", 24) + " --seed 2"));
    desk.succeeds(&(run("newer", 24) + " --seed 3"));
    assert!(desk.succeeds("report new newer --out report").contains("| reactive | Change1 | 2 |"));
    desk.fails(
        "report mixed new --out report",
        "begun before Mario's leaves were corrected, and resumed after",
    );

    let marked = fs::read_to_string(desk.path("new/results.json")).unwrap();
    let unmarked = marked.replace(r#","leaves":"corrected""#, "");
    fs::write(desk.path("new/results.json"), &unmarked).unwrap();
    desk.fails("report new newer --out report", "made before Mario's leaves were corrected");
    desk.succeeds(&(run("new", 24) + " --seed 2"));
    assert_eq!(fs::read_to_string(desk.path("new/results.json")).unwrap(), unmarked);
}

#[test]
fn a_redirected_run_prints_its_progress_and_another_can_start_from_its_champion() {
    let desk = Desk::new();
    let log = String::from_utf8(desk.command(&run("first", 24)).output().unwrap().stderr).unwrap();
    let starts: Vec<_> = log.lines().filter_map(|line| Some(line.split_once(", best ")?.0)).collect();
    assert_eq!(starts, ["generation 0/2", "generation 1/2", "generation 2/2"], "{log}");

    let second = run("second", 12) + " --seed 2";
    desk.succeeds(&format!("{second} --start-from first/best.xml"));
    desk.fails(&second, "another --start-from");
    desk.fails(&(run("first", 24) + " --start-from first/best.xml"), "write to another file");
}
