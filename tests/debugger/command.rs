//! `tickwood debug`

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::json;
use tempfile::TempDir;

use crate::page::{Site, column};

const GUARD: &str = r#"<BehaviorTree ID="Guard"><ReactiveSelector>
    <When><SeesEnemy/><Shoot name="fire"/></When><Patrol/></ReactiveSelector></BehaviorTree>"#;

fn folder_with_guard() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("ai")).unwrap();
    fs::write(folder.path().join("ai/guard.xml"), GUARD).unwrap();
    folder
}

fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tickwood"));
    command.args(arguments.split(' ')).current_dir(folder).env("XDG_STATE_HOME", folder.join("state"));
    command
}

/// The command while it runs.
struct Session {
    child: Child,
    site: Site,
}

impl Session {
    fn start(folder: &Path, arguments: &str) -> Session {
        let mut child =
            command(folder, arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let first_line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Session { child, site: Site::at(&first_line) }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

#[test]
fn the_designer_sets_what_each_leaf_returns() {
    let folder = folder_with_guard();
    let session = Session::start(folder.path(), "debug ai --leaf SeesEnemy=F --leaf Patrol=R --leaf fire=R");
    let mut page = session.site.open();
    let mocks = page.next("status")["mocks"].clone();
    assert_eq!(column(&mocks, "leaf"), ["Patrol", "SeesEnemy", "Shoot", "fire"]);
    assert_eq!(column(&mocks, "result"), ["R", "F", "", "R"]);
    page.wait_for("agents", |agents| agents["rows"][0]["doing"] == "Patrol");

    page.pick("Guard");
    page.break_on(json!({"on": "halt", "node": "/ReactiveSelector/Patrol"}));
    page.order(json!({"do": "mock", "leaf": "SeesEnemy", "result": ""}));
    let status = page.wait_for("status", |status| status["paused"] == true);
    assert_eq!(column(&status["mocks"], "result"), ["R", "", "", "R"]);
    page.wait_for("agents", |agents| agents["rows"][0]["doing"] == "fire");

    let refusal = |leaf, result| page.site.post(json!({"do": "mock", "leaf": leaf, "result": result})).body;
    assert!(refusal("Patrol", "often").contains("`often` is not a script"));
    assert_eq!(refusal("Dance", "S"), "The tree has no leaf `Dance`.");
}

#[test]
fn an_edit_is_reloaded_and_a_broken_one_leaves_the_old_tree_running() {
    let folder = folder_with_guard();
    let session = Session::start(folder.path(), "debug ai --tree Guard --leaf SeesEnemy=F --leaf Patrol=R");
    let mut page = session.site.open();
    page.pick("Guard");
    let write = |name: &str, xml: &str| fs::write(folder.path().join("ai").join(name), xml).unwrap();

    // It also drops a leaf that has a script.
    write("guard.xml", &GUARD.replace("<Patrol/>", r#"<SubTree ID="Rest"/>"#));
    page.wait_for("status", |status| {
        status["errors"].as_str().is_some_and(|errors| errors.contains("`Rest`"))
    });
    page.next("ticks");
    assert_eq!(page.next("agents")["rows"][0]["doing"], "Patrol");

    write("rest.xml", r#"<BehaviorTree ID="Rest"><Sleep duration="1h"/></BehaviorTree>"#);
    page.wait_for("status", |status| status["errors"].is_null());
    page.wait_for("agents", |agents| agents["rows"][0]["doing"] == "Rest > Sleep");

    write("twin.xml", "<BehaviorTree");
    page.wait_for("status", |status| {
        status["errors"].as_str().is_some_and(|errors| errors.contains("twin.xml"))
    });
}

#[test]
fn a_restart_keeps_the_address_and_a_port_in_use_is_an_error() {
    let folder = folder_with_guard();
    let first = Session::start(folder.path(), "debug ai");
    let site = first.site.clone();
    let second = command(folder.path(), &format!("debug ai --port {}", site.port)).output().unwrap();
    let errors = String::from_utf8(second.stderr).unwrap();
    assert!(
        second.status.code() == Some(1) && errors.contains(&format!("port {} is in use", site.port)),
        "{errors}"
    );
    drop(first);
    crate::page::eventually(|| Session::start(folder.path(), "debug ai").site == site);
}

#[test]
fn with_a_number_of_ticks_it_gives_what_run_does() {
    let folder = folder_with_guard();
    let outputs = |arguments: String| {
        let output = command(folder.path(), &arguments).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        (String::from_utf8(output.stdout).unwrap(), fs::read(folder.path().join("trace.json")).unwrap())
    };
    for more in ["--trace trace.json", "--events"] {
        let options = format!("ai --ticks 20 --dt 1ms --seed 5 --leaf SeesEnemy=50% {more}");
        let (printed, trace) = outputs(format!("debug {options} --port 0"));
        let (_address, rest) = printed.split_once('\n').unwrap();
        assert_eq!((rest.to_owned(), trace), outputs(format!("run {options}")));
    }
    let never_saved = command(folder.path(), "debug ai --trace trace.json").output().unwrap();
    assert_eq!(never_saved.status.code(), Some(2));
}
