use std::collections::BTreeMap;
use std::fs;

use crate::{Desk, tree};

const GUARD: &str = r#"<BehaviorTree ID="Guard">
  <ReactiveSelector><When name="fight"><SeesEnemy/><Shoot/></When><Patrol/></ReactiveSelector>
</BehaviorTree>"#;

#[test]
fn a_sample_of_recorded_runs_matches_through_events() {
    #[derive(serde::Deserialize)]
    struct Case {
        xml: String,
        leaves: BTreeMap<String, String>,
        events: Vec<String>,
    }
    let desk = Desk::with(&[]);
    let mut count = 0;
    for file in ["control", "blackboard", "skipping"] {
        let cases =
            fs::read_to_string(format!("{}/tests/data/conformance/{file}.jsonl", env!("CARGO_MANIFEST_DIR")));
        for line in cases.unwrap().lines().step_by(10) {
            let case: Case = serde_json::from_str(line).unwrap();
            desk.write("case.xml", &case.xml);
            let leaves: String =
                case.leaves.iter().map(|(leaf, script)| format!(" --leaf {leaf}={script}")).collect();
            let outcome = desk.run(&format!("run case.xml --events --ticks {}{leaves}", case.events.len()));
            assert_eq!(
                (outcome.status, outcome.out),
                (Some(0), case.events.join("\n") + "\n"),
                "{}",
                case.xml
            );
            count += 1;
        }
    }
    assert_eq!(count, 128);
}

#[test]
fn run_prints_usage_that_the_seed_decides() {
    let desk = Desk::with(&[("guard.xml", GUARD)]);
    let table = desk.output("run guard.xml --ticks 8 --leaf SeesEnemy=FFFS --leaf Patrol=R");
    assert!(table.lines().any(|line| line.contains(" 25.0% ") && line.ends_with("Shoot")), "{table}");
    let seeded = |seed| desk.output(&format!("run guard.xml --leaf SeesEnemy=30% --seed {seed}"));
    assert_eq!(seeded(1), seeded(1));
    assert_ne!(seeded(1), seeded(2));
}

#[test]
fn run_starts_with_defaults_and_reads_a_key_as_its_declared_type() {
    let keys = "<Keys><Key name='nap' type='duration' default='2s'/></Keys>";
    let desk = Desk::with(&[("a.xml", &tree(&format!("{keys}<Sleep duration='{{nap}}'/>")))]);
    let run = "run a.xml --events --ticks 2 --dt 1s";
    assert_eq!(desk.output(run), "1 Running\n2 Running\n");
    assert_eq!(desk.output(&format!("{run} --key nap=500ms")), "1 Running\n2 Success\n");
    desk.assert_says(&format!("{run} --key nap=long"), 1, "the key `nap` cannot be set to `long`");
}

#[test]
fn run_takes_the_time_keys_and_constants_from_its_options() {
    let nodes = "<Sequence><Sleep duration='1s'/><Flee _skipIf='health > LOW'/></Sequence>";
    let desk = Desk::with(&[("a.xml", &tree(nodes))]);
    let run = "run a.xml --events --ticks 2 --dt 1s --const LOW=2.5 --key";
    assert_eq!(desk.output(&format!("{run} health=2")), "1 Running\n2 Success Flee=S\n");
    assert_eq!(desk.output(&format!("{run} health=3")), "1 Running\n2 Success\n");
    desk.assert_says(
        &format!("{run} health"),
        0,
        "fault in tick 2: a.xml:1: Flee: the key `health` is not set",
    );
}

#[test]
fn all_paths_load_into_one_library() {
    let main = "<root><include ros_pkg='nav' path='idle.xml'/><BehaviorTree ID='Main'>
        <Sequence><SubTree ID='Guard'/><SubTree ID='Idle'/></Sequence></BehaviorTree></root>";
    let idle = "<BehaviorTree ID='Idle'><Yawn/></BehaviorTree>";
    let desk = Desk::with(&[("main.xml", main), ("ai/guard.xml", GUARD), ("share/idle.xml", idle)]);
    let run = "run main.xml ai --package nav=share --events --ticks 1";
    assert_eq!(desk.output(run), "1 Success SeesEnemy=S Shoot=S Yawn=S\n");
    assert_eq!(desk.output(&format!("{run} --tree Idle")), "1 Success Yawn=S\n");
    desk.assert_says("check main.xml ai", 1, "--package NAME=FOLDER");
}

#[test]
fn check_tells_warnings_from_errors() {
    let desk = Desk::with(&[
        ("guard.xml", GUARD),
        ("nodes.xml", "<root><TreeNodesModel><Action ID='Patrol'/></TreeNodesModel></root>"),
        ("warned.xml", &tree("<Selector><AlwaysSuccess/><A/></Selector>")),
        ("noted.xml", &tree("<Combo><A/></Combo>")),
        ("open.xml", "<root>"),
    ]);
    assert_eq!(desk.output("check guard.xml nodes.xml"), "1 tree in 2 files: 0 errors, 0 warnings\n");
    assert_eq!(desk.output("check nodes.xml"), "0 trees in 1 file: 0 errors, 0 warnings\n");
    let warning = desk.assert_says("check warned.xml", 0, "warning: `A` can never be reached");
    assert!(!warning.contains('\u{1b}'), "no colour in a pipe");
    desk.assert_says("check warned.xml --deny-warnings", 1, "warning:");
    desk.assert_says("check noted.xml --deny-warnings", 0, "[stand-in]");

    desk.assert_says("check guard.xml --palette nodes.xml", 1, "error: there is no leaf `Shoot`");
    desk.assert_says("check guard.xml --palette guard.xml", 1, "there is no `TreeNodesModel`");
    assert!(
        desk.assert_says("check open.xml absent.xml", 1, "open.xml:1:2").contains("cannot read `absent.xml`")
    );
}

#[test]
fn wrong_usage_has_status_2() {
    let desk = Desk::with(&[("guard.xml", GUARD)]);
    desk.assert_says("", 2, "Usage:");
    desk.assert_says("check", 2, "<PATH>");
    desk.assert_says("run guard.xml --leaf Shoot", 2, "write a name, then `=`");
    desk.assert_says("run guard.xml --leaf Shoot=120%", 2, "is not a script");
    desk.assert_says("run guard.xml --dt 16", 2, "add the unit");
    desk.assert_says("run guard.xml --leaf Shot=S", 1, "did you mean `Shoot`?");
}

#[test]
fn a_closed_pipe_is_no_error_and_hides_none() {
    let desk = Desk::with(&[("guard.xml", GUARD), ("bad.xml", &tree("<Sleep/>"))]);
    for (arguments, status) in [("run guard.xml --events --ticks 1000000000000", 0), ("check bad.xml", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ended = desk.command(arguments).stdout(writer.try_clone().unwrap()).stderr(writer).status();
        assert_eq!(ended.unwrap().code(), Some(status));
    }
}

#[test]
fn pictures_keep_users_text_as_text() {
    let desk = Desk::with(&[("a.xml", &tree("<Non><Say name='\"] \\N &lt;b>&amp;lt;&#10;`%%'/></Non>"))]);
    assert_eq!(desk.output("show a.xml"), "Non\n└─ Say \"\"] \\N <b>&lt; `%%\"\n");
    let dot = desk.output("show a.xml --format dot");
    assert!(dot.contains(r#"n1 [label="Say \"\"] \\N <b>&amp;lt; `%%\"" style=rounded]"#), "{dot}");
    assert_eq!(
        desk.output("show a.xml --format mermaid"),
        "flowchart TD\n  n0[\"Non\"]\n  \
         n1(\"Say #34;#34;#93; #92;N #60;b#62;#38;lt#59; #96;#37;#37;#34;\")\n  n0 --> n1\n"
    );
}

#[test]
fn convert_goes_both_ways_and_never_overwrites_its_input() {
    let original = tree("<Loop times='2'><Jump/></Loop>");
    let desk = Desk::with(&[("a.xml", &original), ("guard.xml", GUARD)]);
    desk.output("convert a.xml --to behavior --output b.xml");
    assert!(
        fs::read_to_string(desk.0.path().join("b.xml")).unwrap().contains(r#"Filter_Type="Loop" Times="2""#)
    );
    assert_eq!(desk.output("convert b.xml"), desk.output("convert a.xml"));
    desk.assert_says("convert guard.xml --to behavior", 1, "guard.xml:2:4");
    desk.assert_says("convert a.xml --output ./a.xml", 1, "write to another");
    assert_eq!(fs::read_to_string(desk.0.path().join("a.xml")).unwrap(), original);
}

#[test]
fn convert_says_what_its_target_cannot_hold() {
    let two = "<BehaviorTree ID='A'><Jump/></BehaviorTree><BehaviorTree ID='B'><Jump/></BehaviorTree>";
    let desk = Desk::with(&[
        ("fine.xml", &tree("<Non><!-- why --><Jump/></Non>")),
        ("broken.xml", &tree("<Non/>")),
        ("guard.xml", GUARD),
        ("two.xml", two),
    ]);
    assert!(desk.output("convert fine.xml --to btcpp --deny-warnings").contains("<Inverter> <!-- why -->"));
    desk.assert_says("convert guard.xml --to btcpp", 0, "BehaviorTree.CPP 4 has no `When`");
    desk.assert_says("convert broken.xml --to btcpp", 0, "these trees have errors");
    desk.assert_says("convert two.xml --tree B --to behavior", 0, "other trees and the palette are left out");
    desk.assert_says("convert guard.xml --to btcpp --deny-warnings -o new.xml", 1, "not-in-btcpp");
    assert!(!desk.0.path().join("new.xml").exists());
}

#[test]
fn the_designers_page_shows_what_the_command_prints() {
    let page = include_str!("../../docs/designers.md").replace("\r\n", "\n");
    let slip = "<BehaviorTree>\n  <Loop Times=\"2\"><Patrol/></Loop>\n</BehaviorTree>";
    let error = Desk::with(&[("guard.xml", slip)]).run("check guard.xml").errors;
    let events = Desk::with(&[("guard.xml", include_str!("../../docs/guard.xml"))])
        .run("run guard.xml --leaf SeesEnemy=FFS --leaf Patrol=R --ticks 3 --events")
        .out;
    for printed in [error, events] {
        assert!(page.contains(&format!("```text\n{}\n```", printed.trim_end())), "{printed}");
    }
}

#[test]
fn a_report_never_replaces_the_tree_that_it_is_about() {
    let desk = Desk::with(&[("guard.xml", &tree("<Patrol/>"))]);
    desk.output("run guard.xml --ticks 3 --profile usage.json --trace trace.json");
    desk.assert_says("report usage.json --format text -o guard.xml", 1, "write to another file");
    assert!(desk.output("show guard.xml").contains("Patrol"));
    assert!(desk.output("report --trace trace.json --format text").contains("tick 3"));
}
