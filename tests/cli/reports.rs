//! Reports and pictures that are large, or that nobody reads to the end.

use crate::{Desk, tree};

fn selector(leaves: usize) -> String {
    tree(&format!("<Selector>{}</Selector>", "<A/>".repeat(leaves)))
}

#[test]
fn a_verdict_survives_a_closed_pipe_however_long_the_output_is() {
    let overflow = format!("t := 'ab'{}", "; t := t .. t".repeat(60));
    let late_fault = format!("<Sleep duration='30s'/>{}<Script code=\"{overflow}\"/>", "<A/>".repeat(500));
    let desk = Desk::with(&[
        ("wide.xml", &selector(500)),
        ("fault.xml", &tree(&format!("<Sequence>{late_fault}</Sequence>"))),
    ]);
    desk.output("run wide.xml --ticks 50 --leaf A=S --profile first.json");
    desk.output("run wide.xml --ticks 50 --leaf A=F --profile all.json");
    for (arguments, status) in [
        ("report all.json --baseline first.json", 1),
        ("report all.json --baseline first.json --format html", 1),
        ("report all.json --baseline all.json", 0),
        ("run fault.xml --ticks 1900", 1),
        ("run fault.xml --ticks 1900 --events", 1),
        ("show wide.xml --format dot", 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ended = desk.command(arguments).stdout(writer).output().unwrap();
        assert_eq!(ended.status.code(), Some(status), "{arguments}");
    }
}

#[test]
fn a_picture_has_250_000_nodes() {
    let desk = Desk::with(&[("big.xml", &selector(250_000))]);
    for file in ["big.svg", "big.html"] {
        let errors = desk.assert_says(&format!("run big.xml --ticks 1 --profile {file}"), 1, "250,000 nodes");
        assert!(errors.contains("big.xml") && !desk.0.path().join(file).exists(), "{errors}");
    }
}

#[test]
fn a_picture_that_mermaid_would_refuse_comes_with_a_warning() {
    let wordy = format!("<A name='{}'/>", "a".repeat(50_000));
    let desk = Desk::with(&[
        ("full.xml", &selector(500)),
        ("wide.xml", &selector(501)),
        ("wordy.xml", &tree(&wordy)),
    ]);
    desk.output("show full.xml --format mermaid");
    desk.assert_says("show wide.xml --format mermaid", 0, "501 edges, and Mermaid refuses more than 500");
    desk.assert_says("show wordy.xml --format mermaid", 0, "`maxTextSize`");
}

#[test]
fn a_name_cannot_set_mermaids_direction() {
    let desk = Desk::with(&[("a.xml", &tree("<Turn name='direction TB' to='redirection  LR'/>"))]);
    let picture = desk.output("show a.xml --format mermaid");
    assert!(!picture.contains("direction") && picture.contains("directio#110; TB"), "{picture}");
}
