//! Which attributes and children a built-in accepts, and what a designer reads about the rest.

use super::{assert_clean, assert_findings, findings, tree, with_subtree, words};

fn all_words(nodes: &str) -> Vec<String> {
    findings(&tree(nodes)).iter().map(words).collect()
}

#[test]
fn a_required_attribute_is_reported_as_misspelt_or_as_missing_but_not_both() {
    let missing = "error: `Repeat` needs the attribute `num_cycles`";
    assert_findings(&[
        (tree("<Repeat num_cycle='2'><A/></Repeat>"), "error: `Repeat` has no attribute `num_cycle`"),
        (tree("<Repeat num_cycle=''><A/></Repeat>"), missing),
    ]);
}

#[test]
fn an_earlier_error_does_not_hide_a_missing_attribute() {
    for others in ["", "value='1'", "value='1' _note='x'", "value='1' output_ky=''"] {
        let found = all_words(&format!("<Sequence><Sleep/><SetBlackboard {others}/></Sequence>"));
        assert!(found.iter().any(|error| error.contains("needs the attribute `output_key`")), "{found:?}");
    }
}

#[test]
fn each_mistake_in_a_node_is_reported_once_however_often_its_tree_is_used() {
    for uses in [1, 3] {
        let calls = format!("<Sequence>{}</Sequence>", "<SubTree ID='Sub'/>".repeat(uses));
        let found =
            findings(&with_subtree(&calls, "<Loop _skipif='true' times='x' _while='1 +'><A/></Loop>"));
        assert_eq!(found.len(), 3, "{found:?}");
    }
}

#[test]
fn other_tools_attributes_and_empty_ones_pass_in_silence() {
    for attributes in ["colour=''", "_note='x'", "ed:x='4'", "_pos='3;4'", "_cost='2'", "_skipIf='false'"] {
        assert_clean(&tree(&format!("<Sequence {attributes}><A/></Sequence>")));
    }
}

#[test]
fn another_kinds_attribute_is_an_error_but_version_3_only_warns() {
    let xml = tree("<Sequence num_cycles='2'><A/></Sequence>");
    assert_findings(&[
        (format!("<root BTCPP_format='4'>{xml}</root>"), "error: `Sequence` has no attribute `num_cycles`"),
        (format!("<root>{xml}</root>"), "warning: `Sequence` has no attribute `num_cycles`"),
    ]);
}

#[test]
fn a_switch_takes_a_child_for_each_case_and_one_more() {
    let switch = |children: usize| {
        let cases = "<A/>".repeat(children);
        format!(
            "<Sequence><Look at='{{k}}'/><Switch3 variable='{{k}}' case_3='c'>{cases}</Switch3></Sequence>"
        )
    };
    assert_clean(&tree(&switch(4)));
    for children in [3, 5] {
        assert_eq!(
            all_words(&switch(children)),
            [format!("error: `Switch3` takes 4 children, but has {children}; ")]
        );
    }
}

#[test]
fn a_bad_value_is_explained() {
    let cases = [
        ("<Utility><A _score='1'/><B/></Utility>", "error: every child of a `Utility` needs a `_score`"),
        ("<LoopInt queue='1;2.5'><A/></LoopInt>", "error: `2.5` does not belong in a `LoopInt`"),
        ("<LoopDouble queue='1;x'><A/></LoopDouble>", "error: `x` does not belong in a `LoopDouble`"),
        ("<LoopBool queue='true;2'><A/></LoopBool>", "error: `2` does not belong in a `LoopBool`"),
    ];
    assert_findings(&cases.map(|(node, words)| (tree(node), words)));
    let comma = findings(&tree("<Loop times='1,000'><A/></Loop>"));
    assert!(comma[0].message().contains("not a whole number") && comma[0].help().is_some(), "{comma:?}");
}
