//! Telling the game's nodes from built-ins, sub-trees and slips that have like names.

use tickwood::{In, Mocks, Palette, Tree};

use super::{assert_clean, assert_one, findings, library, tree, with_subtree};

#[derive(serde::Deserialize)]
#[expect(dead_code)]
enum Npc {
    Sub,
    Hide {
        takes: std::time::Duration,
        quietly: bool,
    },
    Loop,
    #[serde(rename = "sleep")]
    Nap,
    Walk {
        speed: Option<In<f32>>,
    },
}

/// The findings of a check with the game's palette.
fn checked(xml: &str) -> Vec<tickwood::Diagnostic> {
    library(xml).add_palette(&Palette::of::<Npc>().unwrap()).check()
}

fn behavior_leaf(name: &str) -> String {
    format!("<Behavior><Node Type='Action' Name='{name}'/></Behavior>")
}

#[test]
fn a_leaf_may_share_its_name_with_a_subtree_or_with_a_filter() {
    let filter = "<Behavior><Node Type='Filter' Filter_Type='Loop'><Node Type='Action' Name='Walk'/></Node></Behavior>";
    for xml in [&with_subtree("<SubTree ID='Sub'/>", "<Walk/>"), filter] {
        let tree = Tree::<Npc>::from_xml(xml).unwrap();
        assert_eq!((tree.nodes().len(), tree.warnings()), (2, vec![]), "{xml}");
    }
}

#[test]
fn a_name_like_a_builtins_is_no_slip_where_it_is_known_to_be_a_leaf() {
    let xml = tree("<sleep/>");
    assert_one(&findings(&xml), "warning: `sleep` is taken to be one of the game's leaves");
    assert_clean(&behavior_leaf("sleep"));
    assert_eq!(checked(&xml), []);
    assert_eq!(Mocks::new().tree_over::<Npc>(&library(&xml), "Main").unwrap().warnings(), []);
}

#[test]
fn a_misspelt_composite_is_not_also_called_a_leaf() {
    assert_eq!(findings(&tree("<fallback><A/></fallback>")).len(), 1);
}

#[test]
fn a_palette_ignores_letter_case_only_in_the_papers_dialect() {
    assert_eq!(checked(&behavior_leaf("WALK")), []);
    assert_one(&checked(&behavior_leaf("Run")), "error: there is no leaf `Run`");
    assert_one(&checked(&tree("<WALK/>")), "error: there is no leaf `WALK`");
}

#[test]
fn only_a_number_or_a_time_in_capitals_may_be_one_of_the_games_constants() {
    assert_one(&checked(&tree("<Hide takes='LONG' quietly='true'/>")), "warning: `LONG`");
    assert_one(&checked(&tree("<Hide takes='1s' quietly='YES'/>")), "error: `YES`");
}

#[test]
fn a_leaf_that_is_made_by_hand_keeps_the_direction_of_its_ports() {
    let library = library(&tree("<Walk speed='{pace}'/>"));
    let tree = library.tree_with("Main", |element| element.get::<In<f32>>("speed")).unwrap();
    assert_one(&tree.warnings(), "note: the key `pace` is read, but nothing writes it");
}
