//! A sub-tree's `Keys` are its ports.

use std::time::Duration;

use super::{library, load, tree};
use crate::types::Npc;

/// The `speed` that `Walk` finds, when `call` has these attributes.
fn speed_inside(call: &str, palette: &str) -> Option<i64> {
    let main = tree(
        "Main",
        "<Key name='speed' default='2'/><Key name='pace' default='5'/><Key name='blank'/>",
        &format!("<SubTree ID='Walk' {call}/>"),
    );
    let walk = tree("Walk", "<Key name='speed' default='4'/>", "<Script code='@found := speed'/>");
    let mut agent = load(&format!("{main}{walk}<TreeNodesModel>{palette}</TreeNodesModel>")).spawn(0);
    agent.tick(&mut (), Duration::ZERO);
    agent.get("found").unwrap()
}

#[test]
fn the_attribute_comes_first_then_autoremap_then_the_palette_then_the_default() {
    let palette = "<SubTree ID='Walk'><input_port name='speed' default='3'/></SubTree>";
    assert_eq!(speed_inside("speed='1' _autoremap='true'", palette), Some(1));
    assert_eq!(speed_inside("speed='{pace}'", palette), Some(5));
    assert_eq!(speed_inside("speed='{blank}'", palette), None);
    assert_eq!(speed_inside("_autoremap='true'", palette), Some(2));
    assert_eq!(speed_inside("", palette), Some(3));
    assert_eq!(speed_inside("", ""), Some(4));
    assert_eq!(speed_inside("speed=''", ""), Some(4));
}

#[test]
fn each_use_has_its_own_default_which_a_reload_renews_until_it_is_written() {
    let version = |default: i64| {
        let calls = "<Sequence><SubTree ID='Count' step='0' out='{a}'/><SubTree ID='Count' step='1' out='{b}'/></Sequence>";
        let count =
            "<Sequence><Script _skipIf='step == 0' code='n += step'/><Script code='out := n'/></Sequence>";
        load(
            &(tree("Main", "", calls)
                + &tree("Count", &format!("<Key name='n' default='{default}'/>"), count)),
        )
    };
    let mut agent = version(10).spawn(0);
    agent.tick(&mut (), Duration::ZERO);
    agent.reload(&version(20), &mut ());
    agent.tick(&mut (), Duration::ZERO);
    assert_eq!((agent.get("a"), agent.get("b")), (Ok(Some(20)), Ok(Some(12))));
}

#[test]
fn a_key_whose_literal_is_taken_away_follows_its_default_from_then_on() {
    let version = |call: &str, default: i64| {
        let walk = tree(
            "Walk",
            &format!("<Key name='speed' default='{default}'/>"),
            "<Script code='@found := speed'/>",
        );
        load(&(tree("Main", "", &format!("<SubTree ID='Walk' {call}/>")) + &walk))
    };
    let mut agent = version("speed='1'", 2).spawn(0);
    for default in [2, 3] {
        agent.reload(&version("", default), &mut ());
        agent.tick(&mut (), Duration::ZERO);
        assert_eq!(agent.get("found"), Ok(Some(default)));
    }
}

#[test]
fn a_declared_port_is_neither_missing_nor_unused_but_a_slip_still_is() {
    let names = |call: &str| {
        let walk =
            tree("Walk", "<Key name='speed' default='4'/><Key name='spare'/>", "<Pace speed='{speed}'/>");
        let palette =
            "<TreeNodesModel><SubTree ID='Walk'><input_port name='speed'/></SubTree></TreeNodesModel>";
        let library = library(&format!(
            "{}{walk}{palette}",
            tree("Main", "<Key name='pace'/>", &format!("<SubTree ID='Walk' {call}/>"))
        ));
        library
            .main_tree::<Npc>()
            .unwrap()
            .warnings()
            .iter()
            .map(|found| found.name().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(names("spare='1'"), [""; 0]);
    assert_eq!(names("sped='1'"), ["unused-port"]);
    assert_eq!(names("speed='{pase}'"), ["unwritten-key"]);
}
