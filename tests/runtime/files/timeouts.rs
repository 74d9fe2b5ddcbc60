//! The warning about a `Timeout` that its own waits outlast.

use super::{assert_findings, findings, played, with_subtree};

const NAP: &str = "<Sleep duration='30ms'/>";

fn timed(limit: &str, steps: &str) -> String {
    with_subtree(
        &format!("<Timeout {limit}><Sequence><SubTree ID='Sub'/>{steps}<Done/></Sequence></Timeout>"),
        NAP,
    )
}

#[test]
fn the_warning_is_given_exactly_where_the_last_step_never_runs() {
    for (limit, steps, is_too_short) in [
        ("duration='50ms'", NAP.to_owned(), true),
        ("duration='60ms'", NAP.to_owned(), true),
        ("duration='70ms'", NAP.to_owned(), false),
        ("msec='50'", "<Delay delay_msec='20'><Greet/></Delay>".to_owned(), true),
        ("msec='0'", NAP.to_owned(), false),
        ("duration='10ms..50ms'", NAP.to_owned(), true),
        ("duration='10ms..1s'", NAP.to_owned(), false),
        ("duration='60ms'", "<Sleep duration='30ms..1s'/>".to_owned(), true),
        ("duration='60ms'", "<Sleep duration='1ms..40ms'/>".to_owned(), false),
        ("duration='50ms'", format!("<When><IsNear/>{NAP}</When>"), true),
        ("duration='50ms'", format!("<Selector><Greet/>{NAP}</Selector>"), false),
        (
            "duration='50ms'",
            format!("<SequenceWithMemory>{}</SequenceWithMemory>", "<Sleep msec='10'/>".repeat(3)),
            false,
        ),
        (
            "duration='50ms'",
            "<Script code='n := 1'/><Sleep duration='1s' _skipIf='n == 1'/>".to_owned(),
            false,
        ),
        ("duration='50ms'", "<Script code='n := 0'/><Sleep duration='{n}'/>".to_owned(), false),
    ] {
        let xml = timed(limit, &steps);
        let is_warned = findings(&xml).iter().any(|found| found.name() == Some("short-timeout"));
        let never_ends = !played(&xml, &[], 300).contains("Done");
        assert_eq!((is_warned, never_ends), (is_too_short, is_too_short), "{xml}");
    }
}

#[test]
fn it_gives_both_times() {
    assert_findings(&[(
        timed("name='patience' duration='1s'", "<Sleep duration='1.5s'/>"),
        "warning: `patience` gives up after 1s, so `Sequence` can never succeed; the waits inside it take 1.53s",
    )]);
}
