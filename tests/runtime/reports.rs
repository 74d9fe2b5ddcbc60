//! Heat maps, CSV, LCOV and the HTML page, read by the programs that they are for.

use std::cell::RefCell;
use std::process::{Command, Output};
use std::time::Duration;
use std::{env, fs, io};

use quick_xml::events::Event;
use serde_json::Value;
use tickwood::{HtmlReport, Library, Mock, Mocks, NodeRef, Profile, Trace, Tree};

use crate::baselines::{GUARD, saved};
use crate::generate::{cases, check};
use crate::support::mocked;
use crate::traces::trace;

const SCRIPT: &str = "</script><script>console.error(1)</script>";

fn oddly_named_guard() -> Tree<Mock> {
    let xml = GUARD.replace("flee", &SCRIPT.replace('<', "&lt;")).replace("fight", "=1+1");
    mocked(&xml, [("IsHurt", "F"), ("SeesEnemy", "FS"), ("Patrol", "R")])
}

/// `None` if the program is not installed, which only CI treats as a failure.
fn run(command: &mut Command) -> Option<Output> {
    match command.output() {
        Err(error) if error.kind() == io::ErrorKind::NotFound && env::var_os("CI").is_none() => {
            eprintln!("skipped: {:?} is not installed", command.get_program());
            None
        }
        output => {
            let output = output.unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            Some(output)
        }
    }
}

#[test]
fn names_stay_text_in_pictures_and_csv() {
    let (dot, mermaid) = (oddly_named_guard().to_dot(), oddly_named_guard().to_mermaid());
    assert!(dot.contains(&format!(r#"label="When \"{SCRIPT}\"""#)) && dot.contains(r#"\"=1+1\""#));
    assert!(!mermaid.contains("<script") && mermaid.contains("#60;script#62;"));
    let profile = saved(&oddly_named_guard(), 0, 10);
    let svg = profile.to_svg();
    let mut reader = quick_xml::Reader::from_str(&svg);
    while !matches!(reader.read_event().unwrap(), Event::Eof) {}
    assert!(!svg.contains("<script") && svg.contains("&lt;script&gt;") && svg.contains(">=1+1<"));
    assert!(profile.to_csv().contains(r#""/ReactiveSelector/=1+1","When","'=1+1","test.xml",7,100.000,"#));
}

#[test]
fn no_cards_overlap_in_a_small_tree_or_at_500_nodes() {
    for branches in [2, 125] {
        let branch = |n| format!("<Sequence><Check{n} range=\"{n}\"/><Non><Act/></Non></Sequence>");
        let xml = format!(
            "<BehaviorTree><Selector>{}</Selector></BehaviorTree>",
            (0..branches).map(branch).collect::<String>()
        );
        let svg = saved(&mocked(&xml, []), 0, 1).to_svg();
        let card = |line: &str| {
            let number = |after: &str, nth| -> f64 {
                line.split_once(after).unwrap().1.split([' ', ')', '"']).nth(nth).unwrap().parse().unwrap()
            };
            (number("translate(", 0), number("translate(", 1), number("<rect width=\"", 0))
        };
        let cards: Vec<_> = svg.split("class=\"node\"").skip(1).map(card).collect();
        assert_eq!(cards.len(), 1 + 4 * branches);
        for (at, a) in cards.iter().enumerate() {
            assert!(a.0 >= 0.0 && a.0 + a.2 < 1500.0);
            assert!(
                cards[..at].iter().all(|b| (a.1 - b.1).abs() > 40.0 || a.0 > b.0 + b.2 || b.0 > a.0 + a.2)
            );
        }
    }
}

#[test]
fn coverage_sums_the_uses_of_a_subtree_and_shows_the_least_used_node_of_a_line() {
    let xml = r#"<root BTCPP_format="4" main_tree_to_execute="Main"><BehaviorTree ID="Main"><Sequence>
        <SubTree ID="Part"/><SubTree ID="Part"/>
        <Selector><A/><B/></Selector>
        </Sequence></BehaviorTree><BehaviorTree ID="Part">
        <C/></BehaviorTree></root>"#;
    assert_eq!(
        saved(&mocked(xml, []), 0, 3).to_lcov(),
        "TN:\nSF:test.xml\nDA:1,3\nDA:2,3\nDA:3,0\nDA:5,6\nLF:4\nLH:3\nend_of_record\n"
    );
}

#[test]
fn genhtml_accepts_the_coverage() {
    let mut library = Library::new();
    library.load("tests/data/reports/guard.xml").unwrap();
    let tree = Mocks::new().tree(&library, "Guard").unwrap();
    let folder = tempfile::tempdir().unwrap();
    let lcov = folder.path().join("guard.lcov");
    saved(&tree, 0, 5).save(&lcov).unwrap();
    if let Some(output) = run(Command::new("genhtml").arg(&lcov).arg("-o").arg(folder.path())) {
        assert!(String::from_utf8_lossy(&output.stdout).contains("(4 of 11 lines)"));
    }
}

fn data_of(page: &str) -> Value {
    let data = page.split_once(r#"application/json">"#).unwrap().1.split_once("</script>").unwrap().0;
    serde_json::from_str(data).unwrap()
}

fn page(tree: &Tree<Mock>, ticks: usize) -> String {
    let profile = saved(tree, 0, 1);
    HtmlReport::new(&profile).trace(&trace(tree, ticks, ticks)).unwrap().to_string()
}

#[test]
fn a_page_does_not_repeat_idle_nodes_for_each_tick() {
    for list in ["Selector", "RandomSelector"] {
        let bytes_of_ticks = |leaves: usize| {
            let leaves: String = (0..leaves).map(|leaf| format!("<Leaf{leaf}/>")).collect();
            let tree = mocked(&format!("<BehaviorTree><{list}>{leaves}</{list}></BehaviorTree>"), []);
            page(&tree, 200).len() - page(&tree, 1).len()
        };
        assert!(bytes_of_ticks(1000) < 3 * bytes_of_ticks(100), "{list}");
    }
}

#[test]
fn a_page_takes_under_4_bytes_for_each_node_and_tick_when_all_run() {
    let branches = "<ForceSuccess><Sequence><Check/><Act/></Sequence></ForceSuccess>".repeat(250);
    let tree =
        mocked(&format!("<BehaviorTree><Sequence>{branches}</Sequence></BehaviorTree>"), [("Check", "50%")]);
    assert!(page(&tree, 100).len() - page(&tree, 1).len() < 4 * 1000 * 99);
}

#[test]
fn no_name_can_close_the_pages_script() {
    let page = page(&oddly_named_guard(), 3);
    assert_eq!(page.matches("</script>").count(), 2);
    assert_eq!(data_of(&page)["tree"]["nodes"][1]["name"], SCRIPT);
}

#[test]
fn the_page_gives_every_node_the_sentence_that_why_gives() {
    let (reports, expected) = (RefCell::new(Vec::new()), RefCell::new(Vec::new()));
    check(100, cases(), |case| {
        let tree = case.tree();
        let (mut agent, mut stage) = (tree.spawn(case.seed), Default::default());
        let (mut profile, mut trace) = (Profile::new(&tree), Trace::new(&tree, 6));
        for _ in 0..8 {
            agent.tick_with(&mut stage, Duration::from_millis(50), &mut (&mut profile, &mut trace));
        }
        reports.borrow_mut().push(data_of(&HtmlReport::new(&profile.to_saved()?).trace(&trace)?.to_string()));
        for tick in trace.tick_numbers() {
            for path in tree.nodes().map(NodeRef::path) {
                expected.borrow_mut().push(format!("{path} {}", trace.why(&path, tick)?));
            }
        }
        Ok(())
    });
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, Value::from(reports.take()).to_string()).unwrap();
    let Some(output) = run(Command::new("node").arg("tests/browser/sentences.js").arg(file.path())) else {
        return;
    };
    let (shown, expected) = (String::from_utf8(output.stdout).unwrap(), expected.take());
    assert!(expected.iter().any(|sentence| sentence.ends_with("halted in this tick.")));
    assert_eq!(shown.lines().count(), expected.len());
    shown.lines().zip(expected).for_each(|(shown, expected)| assert_eq!(shown, expected));
}

#[cfg(feature = "cli")]
#[test]
fn report_reads_what_run_saves() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("guard.xml"), GUARD).unwrap();
    let says = |arguments: &str, status, words: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tickwood"));
        let output = command.args(arguments.split(' ')).current_dir(folder.path()).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.code() == Some(status) && text.contains(words), "{arguments}: {text}");
    };
    says("run guard.xml --profile a.json --trace t.json", 0, "1000 ticks");
    says("run guard.xml --leaf IsHurt=F --profile b.json", 0, "1000 ticks");
    says("report a.json b.json", 0, "2000 ticks");
    says("report a.json --baseline a.json", 0, "matches its baseline");
    says("report b.json --baseline a.json --format svg", 1, "now never");
    says("run guard.xml --leaf IsHurt=S --leaf RunAway=RS --profile c.json", 0, "time");
    says("report c.json --baseline a.json --time-share-only", 1, "was running for 0.0% of the time");
    says("run guard.xml --ticks 9000 --leaf IsHurt=3% --profile rare.json", 0, "held");
    says("run guard.xml --ticks 9000 --leaf IsHurt=1.5% --profile rarer.json", 0, "held");
    says("report rarer.json --baseline rare.json", 0, "matches");
    says("report rarer.json --baseline rare.json --relative 25", 1, "`RunAway`");
    says("report --trace t.json --why Shoot --tick 3", 0, "`RunAway` (guard.xml:5) succeeded");
    says("report a.json --trace t.json -o page.HTML", 0, "");
    assert!(fs::read_to_string(folder.path().join("page.HTML")).unwrap().contains(r#""tick":1000,"#));
    says("report a.json -o a.json", 1, "overwrite");
    says("report t.json", 1, "its format is `tickwood trace`");
    says("report a.json --baseline a.json --tolerance 1,5", 2, "such as 2.5");
}
