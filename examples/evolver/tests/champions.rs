//! The stored champions, and the grammars' own copies of the paper's sub-trees.

use evolver::grammar::Grammar;
use evolver::platformer::{Mario, TestLevels};
use evolver::run::{BUILT_IN_GRAMMARS, Measures};
use evolver::search::Problem;
use mario::agent::Player;

fn stock(body: &str) -> Player {
    Player::from_xml(&format!("<BehaviorTree>{body}</BehaviorTree>")).unwrap()
}

/// A tree's score on the paper's test levels, which must be as in the page's row that starts with `label`.
fn score_as_shown(player: &Player, label: &str) -> f64 {
    let Measures { score, wins, .. } = TestLevels::load(None).unwrap().measure(player);
    let page = include_str!("../../../docs/evolver.md").replace(',', "");
    let row = page.lines().find(|line| line.starts_with(&format!("| {label}"))).unwrap();
    assert!(row.contains(&format!("| {score:.1} | {wins:.1}% |")), "{score} and {wins}% in {row}");
    score
}

fn score_of_file(file: &str) -> f64 {
    let player = Player::load(format!("{}/champions/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    score_as_shown(&player, &format!("[`{file}`]"))
}

#[test]
fn the_astar_champion_stands_among_the_hand_written_trees_as_the_page_shows() {
    let [by_hand, evolved, unaided] =
        ["astar-by-hand.xml", "astar.xml", "astar-unaided.xml"].map(score_of_file);
    let five_nodes = stock(
        "<Sequence><Selector><GetPathToNearbyCoin/><GetPathToRightMost/></Selector><FollowPathSafely/></Sequence>",
    );
    let five_nodes = score_as_shown(&five_nodes, "Five nodes");
    assert!(by_hand > evolved && evolved > unaided, "{by_hand}, {evolved} and {unaided}");
    assert!(evolved > 70_000.0 && evolved > 1.03 * five_nodes, "{evolved} against {five_nodes}");
}

#[test]
fn the_reactive_champion_beats_the_hand_written_tree_as_the_page_shows() {
    let [evolved, by_hand] = ["reactive.xml", "reactive-by-hand.xml"].map(score_of_file);
    assert!(evolved > by_hand && by_hand > 26_629.3, "{evolved} against {by_hand}");
}

#[test]
fn the_grammars_sub_trees_play_as_marios_do() {
    let levels = Mario.case(1);
    let mut compared = 0;
    for (grammar, bnf) in BUILT_IN_GRAMMARS {
        let ids = mario::agent::SUBTREES
            .split("<BehaviorTree ID=\"")
            .skip(1)
            .filter_map(|rest| rest.split('"').next());
        for id in
            ids.filter(|id| bnf.contains(&format!("Name=\"{id}\"")) && bnf.contains(&format!("\n<{id}> ::=")))
        {
            // Running on between tries brings Mario to the places that each sub-tree is for.
            let start = format!(
                r#"<Trial> ::= '<Behavior><Node Type="Root"><Node Type="Sequence"><Node Type="Filter" Filter_Type="Loop">'
                <{id}> '</Node><Node Type="Filter" Filter_Type="Loop" Times="9">' <Onward> '</Node></Node></Node></Behavior>'
                <Onward> ::= <JumpRightRunLong>"#
            );
            let alone: Grammar = format!("{start}\n{bnf}").parse().unwrap();
            let ours = Mario.load(&alone.text(&alone.map(&[0]).unwrap())).unwrap();
            let theirs = stock(&format!(
                r#"<Loop><Sequence><Loop times="1"><SubTree ID="{id}"/></Loop>
                <Loop times="9"><SubTree ID="JumpRightRunLong"/></Loop></Sequence></Loop>"#
            ));
            assert_eq!(ours.total(&levels), theirs.total(&levels), "{id} of {grammar}");
            compared += 1;
        }
    }
    assert!(compared > 50);
}
