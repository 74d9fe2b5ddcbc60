//! Warnings about an `OnEvent` that cannot hear its event.

use super::fixes::assert_fix_runs;
use super::{findings, tree, with_subtree};

const LISTENER: &str = "<OnEvent key='noise'><Look/></OnEvent>";

fn missed_events(xml: &str) -> Vec<String> {
    let found = findings(xml);
    assert!(found.iter().all(|found| found.is_warning()), "{found:?}");
    found
        .iter()
        .filter(|found| found.name() == Some("missed-event"))
        .map(|found| found.message().to_owned())
        .collect()
}

#[test]
fn a_plain_selector_does_not_ask_again_and_its_fix_does() {
    let patrol = "<Sequence><Script code='noise := 1'/><Patrol/></Sequence>";
    let xml = tree(&format!("<Selector>{LISTENER}{patrol}</Selector>"));
    assert_fix_runs(
        &xml,
        "missed-event",
        &[("Patrol", "R")],
        "Running Patrol=R | Success Patrol=halt Look=S",
    );
}

#[test]
fn each_place_where_an_event_is_missed_is_named_and_its_advice_ends_the_warning() {
    let cases = [
        (
            tree(&format!("<Sequence><Sleep msec='5'/>{LISTENER}</Sequence>")),
            "is asked only once",
            tree(
                "<Sequence><Sleep msec='5'/><WaitValueUpdate entry='noise'><Look/></WaitValueUpdate></Sequence>",
            ),
        ),
        (
            tree(&format!("<Every msec='5'>{LISTENER}</Every>")),
            "while the `Every` above it waits",
            tree("<OnEvent key='noise'><Cooldown msec='5'><Look/></Cooldown></OnEvent>"),
        ),
        (
            with_subtree("<Delay msec='5'><SubTree ID='Sub' noise='{noise}'/></Delay>", LISTENER),
            "while the `Delay` above it waits",
            tree("<OnEvent key='noise'><Delay msec='5'><Look/></Delay></OnEvent>"),
        ),
        (
            with_subtree("<SubTree ID='Sub' noise='3'/>", LISTENER),
            "never starts",
            with_subtree("<SubTree ID='Sub' noise='{noise}'/>", LISTENER),
        ),
    ];
    for (xml, words, mended) in cases {
        assert!(
            matches!(&missed_events(&xml)[..], [only] if only.contains(words)),
            "{xml}: {:?}",
            findings(&xml)
        );
        assert_eq!(missed_events(&mended), [""; 0]);
    }
}

#[test]
fn an_event_that_is_meant_for_one_phase_draws_no_warning() {
    for nodes in [
        format!("<ReactiveSelector>{LISTENER}<Patrol/></ReactiveSelector>"),
        format!(
            "<Sequence><Sleep msec='5'/><ReactiveSelector>{LISTENER}<Patrol/></ReactiveSelector></Sequence>"
        ),
        format!("<Sequence><IsCalm/>{LISTENER}</Sequence>"),
        format!("<Selector>{LISTENER}{LISTENER}<AlwaysSuccess/></Selector>"),
    ] {
        assert_eq!(missed_events(&tree(&nodes)), [""; 0], "{nodes}");
    }
}
