//! Keys and archetypes survive being written out.

use tickwood::{KeyDeclaration, Library, Node, Tree};

use super::{archetype, first, library, tree};
use crate::types::Npc;

fn trees() -> String {
    let keys =
        "<!-- why --><Key name='sight' type='real' default='12' min='4' max='40' description='a &lt; b'/>";
    tree("Guard", keys, "<Pace speed='{sight}'/>")
        + &archetype("Main", "Guard", "<Key name='sight' default='40'/>")
}

#[test]
fn converting_keeps_keys_and_extends_as_they_are_written() {
    let original = library(&trees());
    let xml = original.to_xml().unwrap();
    assert!(xml.contains("extends=") && xml.contains("<!-- why -->"), "{xml}");
    let mut copy = Library::new();
    copy.add_xml("copy.xml", &xml).unwrap();
    for id in ["Guard", "Main"] {
        assert_eq!(copy.node(id), original.node(id));
    }
}

#[test]
fn dialects_that_lack_them_say_so() {
    let library = library(&trees());
    let (_, warnings) = library.to_btcpp_xml().unwrap();
    let lacking: Vec<_> = warnings.iter().map(|found| found.message().rsplit(' ').next().unwrap()).collect();
    assert_eq!(lacking, ["`Keys`", "`extends`", "`Keys`"]);
    for written in [library.to_behavior_xml(), library.node("Guard").unwrap().to_behavior_xml()] {
        assert!(written.unwrap_err().to_string().contains("this `Keys` has no equal"));
    }
}

#[test]
fn an_archetypes_node_stands_alone_and_can_be_tuned_again() {
    let sniper = library(&trees()).node("Main").unwrap();
    let sight =
        KeyDeclaration::new("sight").with_type("real").with_min(4).with_max(40).with_description("a < b");
    assert_eq!(sniper.declarations(), [sight.with_default(40)]);
    assert_eq!(first(&Tree::from_xml(&sniper.to_xml("Sniper")).unwrap(), "sight"), Some(40.0));

    let twice = Node::sequence([sniper.clone(), sniper.clone()]);
    assert_eq!(first(&Tree::from_node(&twice).unwrap(), "sight"), Some(40.0));
    let tuned = |sight| {
        Tree::<Npc>::from_node(&sniper.clone().declare(KeyDeclaration::new("sight").with_default(sight)))
    };
    assert_eq!(first(&tuned(20).unwrap(), "sight"), Some(20.0));
    assert!(tuned(50).unwrap_err().to_string().contains("above the `max`"));
}
