//! What a designer reads after a mistake.

use tickwood::Tree;

use super::{assert_findings, findings, tree, with_subtree};

#[test]
fn a_message_underlines_its_place() {
    let found = findings("<BehaviorTree>\n  <Loop Times=\"2\"><A/></Loop>\n</BehaviorTree>");
    let expected = "\
error: `Loop` has no attribute `Times`
 --> test.xml:2:9
  |
2 |   <Loop Times=\"2\"><A/></Loop>
  |         ^^^^^
  |
  = help: did you mean `times`?";
    assert_eq!(found[0].to_string(), expected);
}

#[test]
fn a_long_line_is_clipped_and_keeps_its_column() {
    let xml = tree(&format!("<Sequence>{}<Sleep/></Sequence>", "<É/>".repeat(5000)));
    let text = findings(&xml)[0].to_string();
    assert!(text.contains("test.xml:1:20036\n") && text.len() < 800, "{text}");
}

#[test]
fn an_expression_is_underlined_inside_its_attribute_past_entities_and_line_breaks() {
    let found = findings("<BehaviorTree><Script code='a := 1 &lt; 2 &amp;&amp;\r\n  3 % 2'/></BehaviorTree>");
    assert_eq!((found[0].line(), found[0].column()), (Some(2), Some(5)));
}

#[test]
fn a_files_control_characters_do_not_reach_the_terminal() {
    let text = findings(&tree("<Sleep duration='\u{1b}[2J'/>"))[0].to_string();
    assert!(text.contains("is not a time") && !text.contains('\u{1b}'), "{text:?}");
}

#[test]
fn broken_xml_is_explained() {
    assert_findings(&[
        ("", "error: the file holds no XML element"),
        ("{\"type\": \"Sequence\"}", "error: the file holds no XML element"),
        ("<BehaviorTree><A/>", "error: `BehaviorTree` is never closed"),
        (
            "<BehaviorTree>\n<A></BehaviorTree>",
            "error: `</BehaviorTree>` does not match `A`, which was opened on line 2",
        ),
        ("<BehaviorTree><A/ ></BehaviorTree>", "error: `A/` cannot be an element's name"),
        ("<BehaviorTree><A x=1/></BehaviorTree>", "error: an attribute's value must be in plain quotes"),
        ("<BehaviorTree><A x=“1”/></BehaviorTree>", "error: an attribute's value must be in plain quotes"),
        (
            "<BehaviorTree><A x='1/></BehaviorTree>",
            "error: a quote in this tag, or in one before it, is never closed",
        ),
        ("<BehaviorTree><A x='1' x='2'/></BehaviorTree>", "error: `x` is given twice"),
        ("<BehaviorTree><!-- <A/></BehaviorTree>", "error: this comment has no closing `-->`"),
        ("<BehaviorTree>\n<<<<<<< HEAD\n<A/></BehaviorTree>", "error: expected an element's name"),
    ]);
}

#[test]
fn a_wrong_frame_is_explained() {
    assert_findings(&[
        (
            "<BehaviourTree/>",
            "error: `BehaviourTree` cannot be the outermost element of a tree file; did you mean `BehaviorTree`?",
        ),
        ("<root BTCPP_format='5'/>", "error: only formats 3 and 4"),
        ("<BehaviorTree/>", "error: this tree is empty"),
        (
            "<BehaviorTree><A/><B/></BehaviorTree>",
            "error: a tree has one top node, and this one has 2; put them inside",
        ),
        (
            "<BehaviorTree id='A'><A/></BehaviorTree>",
            "error: `BehaviorTree` has no attribute `id`; did you mean `ID`?",
        ),
        ("<root><Sequence><A/></Sequence></root>", "error: `Sequence` cannot stand directly inside `root`"),
        ("<root><include/></root>", "error: `include` needs a `path`"),
        (
            &format!("<root main_tree_to_execute='main'>{}</root>", tree("<A/>")),
            "error: there is no tree `main`; did you mean `Main`?",
        ),
    ]);
}

#[test]
fn a_wrong_node_is_explained() {
    let cases = [
        ("<Sequence/>", "error: `Sequence` takes at least 1 child, but has 0"),
        (
            "<Inverter><A/><B/></Inverter>",
            "error: `Inverter` takes 1 child, but has 2; put them inside a `Sequence`",
        ),
        ("<Sleep/>", "error: `Sleep` needs the attribute `duration`"),
        ("<Sleep duration='2'/>", "error: `2` is not a time; add the unit: `2s` or `2ms`"),
        ("<Sleep duration='1,5s'/>", "error: `1,5s` is not a time; write the fraction with a point: `1.5s`"),
        ("<Sleep duration='1s' msec='5'/>", "error: the time is given twice"),
        ("<Repeat num_cycles=''><A/></Repeat>", "error: this attribute needs a number, but is empty"),
        ("<Loop times='-1'><A/></Loop>", "error: `-1` is not a whole number from 0"),
        (
            "<Parallel success_count='2'><A/></Parallel>",
            "error: `success_count` is 2, but the number of children is 1",
        ),
        ("<A _skipif='true'/>", "error: there is no attribute `_skipif`; did you mean `_skipIf`?"),
        (
            "<A _while='{a}==1'/>",
            "error: `{` means nothing in an expression; in an expression a key is written without braces",
        ),
        ("<A _while='not true'/>", "error: `not` is not an operator; write `!` for not"),
        ("<A _while='true and true'/>", "error: `and` is not an operator"),
        ("<SubTree/>", "error: `SubTree` needs the `ID`"),
        ("<SubTree ID='Mian'/>", "error: there is no tree `Mian`; did you mean `Main`?"),
    ];
    assert_findings(&cases.map(|(node, words)| (tree(node), words)));
}

#[test]
fn a_cycle_of_trees_is_named() {
    let xml = with_subtree("<SubTree ID='Sub'/>", "<SubTree ID='Main'/>");
    assert_findings(&[(xml, "error: a tree cannot contain itself: `Main` → `Sub` → `Main`")]);
}

#[test]
fn a_load_reports_all_its_errors_in_order_and_stops_after_fifty() {
    #[derive(Debug, serde::Deserialize)]
    enum Npc {
        Walk,
    }
    let load =
        |nodes: &str| Tree::<Npc>::from_xml(&tree(&format!("<Sequence>{nodes}</Sequence>"))).unwrap_err();
    let lines: Vec<_> = load("<walk/>\n<Walk/>\n<Sleep/>\n<Walk fast='1'/>")
        .diagnostics()
        .iter()
        .map(|error| error.line())
        .collect();
    assert_eq!(lines, [Some(1), Some(3), Some(4)]);
    assert!(load(&"<Run/>".repeat(80)).to_string().ends_with("stopped after 50 errors"));
}
