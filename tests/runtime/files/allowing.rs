//! The names of warnings, `_allow`, and notes.

use std::time::Duration;

use tickwood::{Library, Profile, SaveTypes};

use super::{assert_clean, assert_findings, findings, library, tree, with_subtree};
use crate::support::{logged_tick, mocked};

const DEAD: &str = "<Selector><AlwaysSuccess/><Late/></Selector>";
const WEIGHED: &str = "<A _weight='2'/>";

fn names(xml: &str) -> Vec<&'static str> {
    findings(xml).iter().map(|found| found.name().unwrap()).collect()
}

#[test]
fn the_manual_lists_every_name_and_no_other() {
    let table = include_str!("../../../src/base/error/warning.rs").split("\nwarnings! {").nth(1).unwrap();
    let in_table = table.split("\n}").next().unwrap().split('"').skip(1).step_by(2);
    let rows = include_str!("../../../docs/warnings.md").lines().filter_map(|line| line.strip_prefix("| `"));
    let in_manual: Vec<&str> = rows.map(|row| row.split('`').next().unwrap()).collect();
    assert_eq!(in_table.collect::<Vec<_>>(), in_manual);
    assert_clean(&tree(&format!("<A _allow='{}'/>", in_manual.join(";"))));
}

#[test]
fn a_message_shows_its_level_and_its_name() {
    let first_line = |xml: &str| findings(xml)[0].to_string().lines().next().unwrap().to_owned();
    assert_eq!(first_line(&tree(DEAD)), "warning: `Late` can never be reached [unreachable]");
    assert_eq!(first_line(&with_subtree("<A/>", "<B/>")), "note: the tree `Sub` is not used [unused-tree]");
    assert_eq!(findings(&tree("<Loop/>"))[0].name(), None);
}

#[test]
fn allow_holds_on_its_element_and_below_for_the_names_that_it_gives() {
    for (nodes, name) in
        [(DEAD, "unreachable"), (WEIGHED, "ignored-attribute"), ("<Non>x<A/></Non>", "stray-text")]
    {
        let under = |allowed: &str| format!("<Sequence _allow='{allowed}'>{nodes}</Sequence>");
        assert_clean(&tree(&under(name)));
        assert_clean(&tree(&under(&format!("stand-in; {name}, empty-key"))));
        assert_clean(&format!("<BehaviorTree _allow='{name}'>{nodes}</BehaviorTree>"));
        assert_clean(&format!("<root _allow='{name}'>{}</root>", tree(nodes)));
        assert_eq!(names(&tree(&under("stand-in"))), [name]);
        assert_eq!(names(&tree(&format!("<Sequence><B _allow='{name}'/>{nodes}</Sequence>"))), [name]);
    }
    assert_clean(&tree(&DEAD.replace("<Late", "<Late _allow='unreachable'")));
    assert_clean(&with_subtree("<A/>", "<B/>").replace("ID='Sub'", "ID='Sub' _allow='unused-tree'"));
}

#[test]
fn allow_on_a_call_holds_for_that_use_of_the_subtree() {
    for (nodes, name) in [(DEAD, "unreachable"), (WEIGHED, "ignored-attribute")] {
        let (allowed, plain) = (format!("<SubTree ID='Sub' _allow='{name}'/>"), "<SubTree ID='Sub'/>");
        let calls =
            |first: &str, second: &str| with_subtree(&format!("<Parallel>{first}{second}</Parallel>"), nodes);
        assert_clean(&calls(&allowed, &allowed));
        assert_eq!(names(&calls(&allowed, plain)), [name]);
        assert_eq!(names(&calls(plain, &allowed)), [name]);
        assert_eq!(names(&calls(plain, plain)), [name]);
    }
}

#[test]
fn a_wrong_name_in_allow_is_reported() {
    assert_findings(&[
        (
            tree("<A _allow='unreachabel'/>"),
            "warning: there is no warning `unreachabel`; did you mean `unreachable`?",
        ),
        (tree("<A _allow='stand-in all'/>"), "warning: there is no warning `all`"),
    ]);
}

#[test]
fn allow_silences_no_error() {
    assert!(!findings(&tree("<Loop Times='2' _allow='unknown-attribute'><A/></Loop>"))[0].is_warning());
}

#[test]
fn allow_changes_no_run_save_or_profile() {
    let plain = tree("<Sequence><Sleep msec='30'/><Dig/></Sequence>");
    let allowing =
        plain.replace("<Sleep", "<Sleep _allow='unreachable'").replace("<Dig", "<Dig _allow='stand-in'");
    let trees = [&plain, &allowing].map(|xml| mocked(xml, [("Dig", "RRS")]));
    assert_eq!(trees[0].root(), trees[1].root());
    let [first, second] = trees.each_ref().map(|tree| {
        let (mut agent, mut profile) = (tree.spawn(1), Profile::new(&trees[0]));
        let log: Vec<_> = (0..4).map(|_| logged_tick(&mut agent, Duration::from_millis(10))).collect();
        agent.tick_with(&mut (), Duration::ZERO, &mut profile);
        (log, serde_json::to_string(&agent.save(&SaveTypes::new()).unwrap()).unwrap(), profile.ticks())
    });
    assert_eq!(first, second);
    assert!(library(&allowing).to_xml().unwrap().contains("_allow=\"unreachable\""));
}

#[test]
fn notes_come_last_once_a_file_and_crowd_out_no_warning() {
    let composites: String = (0..600).map(|n| format!("<Own{}><A/></Own{0}>", n / 2)).collect();
    let mut library = Library::new();
    let found = library
        .add_xml("a.xml", &tree(&format!("<Parallel>{composites}{WEIGHED}</Parallel>")))
        .unwrap()
        .check();
    assert_eq!(found[0].name(), Some("ignored-attribute"));
    assert!(found[1..].iter().all(|found| found.is_note() && found.is_warning()));
    assert!((200..=301).contains(&found.len()), "{}", found.len());
}
