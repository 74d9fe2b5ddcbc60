//! The Mario paper's dialect, and version 3 of BehaviorTree.CPP.

use tickwood::Tree;

use super::{assert_clean, assert_findings, library, played};

pub const FIGURE_7: &str = include_str!("../../data/trees/mario_figure_7.xml");

fn behavior(nodes: &str) -> String {
    format!("<Behavior>{nodes}</Behavior>")
}

fn version_3(main: &str, sub: &str) -> String {
    let trees =
        format!("<BehaviorTree ID='Main'>{main}</BehaviorTree><BehaviorTree ID='Sub'>{sub}</BehaviorTree>");
    format!("<root main_tree_to_execute='Main'>{trees}</root>")
}

#[test]
fn the_papers_tree_runs_as_printed() {
    assert_clean(FIGURE_7);
    let follows = "IsFollowingPath=S IsRightMostCloseToEnd=F IsFollowingPath=S FollowCurrentPath=S";
    assert_eq!(
        played(FIGURE_7, &[("EnemyAhead", "SF"), ("IsRightMostCloseToEnd", "F")], 2),
        format!("Running EnemyAhead=S Shoot=S Shoot=S {follows} | Running EnemyAhead=F {follows}")
    );
    let lost =
        ["EnemyAhead", "IsFollowingPath", "GetPathToRightMost", "NoPathAction"].map(|leaf| (leaf, "F"));
    assert!(played(FIGURE_7, &lost, 1).ends_with(&format!("NOP=S{}", " JumpRightRun=S".repeat(25))));
}

#[test]
fn the_authors_own_files_load() {
    #[derive(Debug, serde::Deserialize)]
    enum Mario {
        JumpRight,
        EnemyAhead,
    }
    let xml = r#"<?xml version="2.0" encoding="utf-8"?>
      <Behavior><Node Name="Root" Node_id="0" Operation="void" Type="root"><Connector Identifier="GenericChildren">
        <Node Name="hop" Node_id="1" Operation="void" Type="SEQUENCE">
          <Comment Text="Over it" Background="NoColor"/>
          <Connector>
            <Node Name="enemyAhead" Node_id="2" Operation="void" Type="Condition"/>
            <Node Filter_Type="loop" Node_id="3" Type="Filter"><Connector>
              <Node Name="up" Node_id="4" Operation="JUMPRIGHT" Type="Action"/>
            </Connector></Node>
          </Connector>
        </Node>
      </Connector></Node></Behavior>"#;
    let tree = Tree::<Mario>::from_xml(xml).unwrap();
    let leaves: Vec<_> = tree.leaves().map(|(node, leaf)| format!("{} {leaf:?}", node.path())).collect();
    assert_eq!(leaves, ["/Root/hop/enemyAhead EnemyAhead", "/Root/hop/Loop/up JumpRight"]);
    assert_eq!(played(xml, &[("JumpRight", "F")], 1), "Running enemyAhead=S JUMPRIGHT=F");
}

#[test]
fn filters_and_parallel_mean_what_they_do_in_the_authors_engine() {
    let over_a =
        |attributes: &str| behavior(&format!("<Node {attributes}><Node Type='Action' Name='A'/></Node>"));
    let filter = |name: &str| over_a(&format!("Type='Filter' Filter_Type='{name}' Times='2'"));
    assert_eq!(played(&filter("Until_Fails_Limited"), &[], 1), "Failure A=S A=S");
    assert_eq!(played(&filter("Until_Fails"), &[("A", "SF")], 2), "Running A=S | Failure A=F");
    assert_eq!(played(&filter("Non"), &[], 1), "Failure A=S");
    assert_eq!(played(&over_a("Type='Sequence' _failureIf='true'"), &[], 1), "Failure");
    let race =
        behavior("<Node Type='Parallel'><Node Type='Action' Name='A'/><Node Type='Action' Name='B'/></Node>");
    assert_eq!(played(&race, &[("A", "R")], 1), "Success A=R B=S A=halt");
}

#[test]
fn mistakes_in_the_papers_dialect_are_explained() {
    let leaf = "<Node Type='Action' Name='A'/>";
    let cases = [
        ("<Node Type='Condition' />".to_owned(), "error: this leaf has no `Operation` or `Name`"),
        ("<Node Name='A'/>".to_owned(), "error: this `Node` has no `Type`"),
        ("<Node Type='Action' Name='A' name='B'/>".to_owned(), "error: `name` is given twice"),
        (
            format!("<Node Type='Selecter'>{leaf}</Node>"),
            "error: there is no type `Selecter`; did you mean `Selector`?",
        ),
        (format!("<Node Type='Filter'>{leaf}</Node>"), "error: this filter has no `Filter_Type`"),
        (
            format!("<Node Type='Filter' Filter_Type='Loop' Time='3'>{leaf}</Node>"),
            "error: `Node` has no attribute `Time`; did you mean `Times`?",
        ),
        (format!("{leaf}<Group>{leaf}</Group>"), "error: `Group` cannot stand inside a `Behavior`"),
        (
            "<Node Class='PluginBehaviac.Nodes.Sequence'/>".to_owned(),
            "error: this is a file of the behaviac library",
        ),
    ];
    assert_findings(&cases.map(|(nodes, words)| (behavior(&nodes), words)));
    assert_findings(&[(
        "<behavior><node class='Sequence'/></behavior>",
        "error: this is a file of the behaviac",
    )]);
}

#[test]
fn version_3_remaps_keys_in_each_of_its_ways() {
    let rounds = |call: &str, key: &str| {
        let main = format!("<Sequence><SetBlackboard output_key='n' value='2'/>{call}</Sequence>");
        played(&version_3(&main, &format!("<Loop times='{{{key}}}'><A/></Loop>")), &[], 1)
    };
    assert_eq!(rounds("<SubTree ID='Sub' count='n'/>", "count"), "Success A=S A=S");
    assert_eq!(rounds("<SubTree ID='Sub' __shared_blackboard='true'/>", "n"), "Success A=S A=S");
    assert_eq!(rounds("<SubTreePlus ID='Sub' __autoremap='1'/>", "n"), "Success A=S A=S");
    assert_eq!(rounds("<SubTreePlus ID='Sub' count='1'/>", "count"), "Success A=S");
    assert_eq!(rounds("<SubTree ID='Sub'/>", "n"), "Failure");
}

#[test]
fn old_spellings_keep_their_meaning() {
    let play =
        |main: &str, scripts: &[(&str, &str)], ticks| played(&version_3(main, "<Unused/>"), scripts, ticks);
    let star = "<Control ID='SequenceStar'><Action ID='A'/><Condition ID='B'/></Control>";
    assert_eq!(play(star, &[("B", "FS")], 2), "Failure A=S B=F | Success B=S");
    let retry = "<RetryUntilSuccesful num_attempts='2'><A/></RetryUntilSuccesful>";
    assert_eq!(play(retry, &[("A", "F")], 2), "Running A=F | Failure A=F");
    for counts in [
        "threshold='1'",
        "success_threshold='1' failure_threshold='2'",
        "success_count='1' failure_count='2'",
    ] {
        assert_eq!(
            play(&format!("<Parallel {counts}><A/><B/></Parallel>"), &[("A", "F")], 1),
            "Success A=F B=S"
        );
    }
}

#[test]
fn in_version_3_a_later_builtins_name_may_be_the_games() {
    #[derive(serde::Deserialize)]
    enum Robot {
        Sleep,
    }
    let xml = "<root><BehaviorTree><Sleep/></BehaviorTree></root>";
    let tree = library(xml).main_tree::<Robot>().unwrap();
    assert_eq!(tree.leaves().count(), 1);
    super::assert_one(&tree.warnings(), "warning: `Sleep` is taken to be the game's own node");

    let xml = xml.replace("<root>", "<root BTCPP_format='4'>");
    assert!(Tree::<Robot>::from_xml(&xml).is_err());
    let marked = Tree::<Robot>::from_xml(&xml.replace("<Sleep", "<Sleep _custom='true'")).unwrap();
    assert_eq!((marked.leaves().count(), marked.warnings()), (1, vec![]));
}
