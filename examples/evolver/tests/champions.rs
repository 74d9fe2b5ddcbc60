//! The stored champions, and the grammars' own copies of the paper's sub-trees.

use evolver::grammar::Grammar;
use evolver::platformer::{Mario, TestLevels};
use evolver::run::{BUILT_IN_GRAMMARS, Measures};
use evolver::search::Problem;
use mario::agent::Player;
use tickwood::Tree;

fn stock(body: &str) -> Player {
    Player::from_xml(&format!("<BehaviorTree>{body}</BehaviorTree>")).unwrap()
}

#[test]
fn the_astar_champion_beats_the_papers_best_on_its_test_levels() {
    let levels = TestLevels::load(None).unwrap();
    let score = |xml| levels.measure(&Player::new(Tree::from_xml(xml).unwrap())).score;
    let unevolved = levels.measure(&stock(r#"<SubTree ID="DefaultGoRight"/>"#)).score;
    let astar = score(include_str!("../champions/astar.xml"));
    assert!(astar > 42_616.7 && astar >= 1.2 * unevolved, "{astar} against {unevolved}");
}

#[test]
fn the_reactive_champion_beats_the_hand_written_tree_as_the_page_shows() {
    let levels = TestLevels::load(None).unwrap();
    let page = include_str!("../../../docs/evolver.md").replace(',', "");
    let [evolved, by_hand] = ["reactive.xml", "reactive-by-hand.xml"].map(|file| {
        let player = Player::load(format!("{}/champions/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let Measures { score, wins, .. } = levels.measure(&player);
        let row = page.lines().find(|line| line.starts_with(&format!("| [`{file}`]"))).unwrap();
        assert!(row.contains(&format!("| {score:.1} | {wins:.1}% |")), "{score} and {wins}% in {row}");
        score
    });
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
