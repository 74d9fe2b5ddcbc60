//! Writing a tree and reading it back gives the same tree.

use proptest::prelude::*;
use tickwood::{Kind, Library, Mocks, Node, Tree};

use super::dialects::FIGURE_7;
use super::{assert_one, library, played, tree};
use crate::actor::{Actor, Stage};
use crate::generate::{Case, KEYS, cases, check};

fn play(case: &Case, tree: &Tree<Actor>) -> (Vec<Option<tickwood::Status>>, Stage) {
    let (mut agent, mut stage) = (tree.spawn(case.seed), Stage::default());
    (case.moves.iter().map(|next| next.play(&mut agent, &mut stage)).collect(), stage)
}

#[test]
fn any_tree_reads_back_and_behaves_the_same() {
    check(200, cases(), |case| {
        let original = case.library();
        let mut copy = library(&original.to_xml().unwrap());
        for key in KEYS {
            copy.declare_key(key);
        }
        prop_assert!(copy.ids().eq(original.ids()));
        for id in original.ids() {
            prop_assert_eq!(copy.node(id).unwrap(), original.node(id).unwrap());
        }
        prop_assert_eq!(
            play(&case, &copy.tree_with("Main", Actor::bind).unwrap()),
            play(&case, &case.tree())
        );
        Ok(())
    });
}

#[test]
fn any_tree_behaves_the_same_in_the_words_of_btcpp() {
    check(100, cases(), |case| {
        let mut copy = library(&case.library().to_btcpp_xml().unwrap().0);
        for key in KEYS {
            copy.declare_key(key);
        }
        prop_assert_eq!(
            play(&case, &copy.tree_with("Main", Actor::bind).unwrap()),
            play(&case, &case.tree())
        );
        Ok(())
    });
}

/// Trees of the kinds that both dialects have, with awkward names and values.
fn plain_trees() -> impl Strategy<Value = Node> {
    let text = "[ a<>&\"';#{}é\t\r\n]{1,8}|&lt;|&#38;| \u{a0}x\u{2003}|\u{85}";
    let tag = "[A-C]|Sleep|When|Action|SubTree|SubTreePlus|MetadataFields|_a|a b|a:b|<&>";
    let leaf = (tag, text, text).prop_map(|(tag, name, value)| Node::leaf(tag).named(name).with("x", value));
    leaf.prop_recursive(4, 24, 3, |inner| {
        (0..8, prop::collection::vec(inner, 1..4), 0..4u32).prop_map(|(kind, mut children, times)| match kind
        {
            0 => Node::sequence(children),
            1 => Node::selector(children),
            2 => Node::parallel(children).with("policy", "race"),
            3 => Node::non(children.remove(0)),
            4 => Node::loop_forever(children.remove(0)),
            5 => Node::loop_times(times, children.remove(0)),
            6 => Node::until_fails(children.remove(0)),
            _ => Node::until_fails_limited(times, children.remove(0)).with("on_limit", "failure"),
        })
    })
}

#[test]
fn users_text_survives_both_dialects() {
    check(300, plain_trees(), |node| {
        prop_assert_eq!(&library(&node.to_xml("<&>")).node("<&>").unwrap(), &node);
        prop_assert_eq!(&library(&node.to_behavior_xml().unwrap()).node("").unwrap(), &node);
        Ok(())
    });
}

#[test]
fn the_papers_tree_converts_there_and_back() {
    let elements = library(FIGURE_7).to_xml().unwrap();
    let back = library(&elements).to_behavior_xml().unwrap();
    let scripts = [("EnemyAhead", "SF"), ("IsFollowingPath", "SFF"), ("GetPathToRightMost", "RF")];
    for xml in [elements, back] {
        assert_eq!(played(&xml, &scripts, 12), played(FIGURE_7, &scripts, 12));
    }
}

#[test]
fn the_games_node_stays_its_own_under_a_builtins_name() {
    for xml in [
        "<Behavior><Node Type='Action' Operation='Sleep'/></Behavior>",
        "<root><BehaviorTree><Sleep seconds='3'/></BehaviorTree></root>",
        "<BehaviorTree><Action ID='Loop'/></BehaviorTree>",
    ] {
        let copy = library(&library(xml).to_xml().unwrap());
        assert_eq!(Mocks::new().tree(&copy, "").unwrap().root().kind(), Kind::Leaf);
    }
}

#[test]
fn an_odd_name_or_an_idle_attribute_never_yields_a_broken_file() {
    let xml = "<root><BehaviorTree><Sequence times='2'><a::b ID='7'/></Sequence></BehaviorTree></root>";
    assert_eq!(played(&library(xml).to_xml().unwrap(), &[], 1), "Success a::b=S");
    let error = library("<Behavior><Node Type='Action' Name='a b' ID='7'/></Behavior>").to_xml().unwrap_err();
    assert_one(
        error.diagnostics(),
        "error: written as one file, these trees would not load: `ID` is given twice",
    );
}

#[test]
fn what_the_papers_dialect_lacks_is_refused_at_its_line() {
    let error =
        library(&tree("<Sequence><A/>\n<Parallel><B/></Parallel></Sequence>")).to_behavior_xml().unwrap_err();
    assert_one(error.diagnostics(), "error: this `Parallel` has no equal in the `<Behavior>` dialect");
    assert_eq!(error.diagnostics()[0].line(), Some(2));
}

#[test]
fn two_trees_with_one_id_are_not_written_into_one_file() {
    let mut both = Library::new();
    both.add_xml("a.xml", &tree("<A/>")).unwrap().add_xml("b.xml", &tree("<B/>")).unwrap();
    assert_one(both.to_xml().unwrap_err().diagnostics(), "error: several files have a tree `Main`");
}

#[test]
fn an_attributes_name_cannot_make_another_attribute() {
    let node = tickwood::Node::leaf("Say").with("a='1' b", 2);
    let mut library = tickwood::Library::new();
    if let Ok(library) = library.add_node("Main", &node) {
        assert_eq!(library.node("Main").unwrap().attributes().count(), 1);
    }
    assert!(!node.to_xml("Main").contains("a='1'"));
}

#[test]
fn every_spelling_can_be_built_and_a_leaf_can_become_a_composite() {
    use tickwood::{Kind, Node};
    let each = Node::builtin("LoopInt", [Node::leaf("Say")]).unwrap().with("queue", "1;2");
    assert_eq!((each.kind(), each.tag()), (Kind::LoopOver, "LoopInt"));
    assert_eq!(super::played(&each.to_xml("Main"), &[], 3), "Running Say=S | Running Say=S | Success");
    assert_eq!(Node::builtin("Say", []), None);
    let mut node = Node::leaf("Relay");
    node.children_mut().push(Node::leaf("Say"));
    assert_eq!(node, Node::custom("Relay", [Node::leaf("Say")]));
    assert_eq!(node.kind(), Kind::Custom);
}
