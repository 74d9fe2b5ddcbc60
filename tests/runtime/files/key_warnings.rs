//! Keys that nothing writes or reads, and results that are lost.

use tickwood::{Diagnostic, Library, Palette};

use super::fixes::{after, assert_fix_runs, fixed};
use super::{assert_clean, assert_findings, assert_one, findings, library, tree, with_subtree};

const MODELS: &str = "<TreeNodesModel>
    <Action ID='SetAlert'><output_port name='level'/></Action>
    <Action ID='Look'><output_port name='found'/></Action>
    <Action ID='Shoot'><input_port name='at'/></Action></TreeNodesModel>";

fn modelled(xml: &str) -> String {
    xml.replace("</root>", &format!("{MODELS}</root>"))
}

#[test]
fn the_keys_that_a_game_may_supply_share_one_note() {
    let xml = "<root BTCPP_format='4'>
        <BehaviorTree ID='A'><A _while='mana > LIMIT' _skipIf='health > 0'/></BehaviorTree>
        <BehaviorTree ID='B'><B _while='health > ammo'/></BehaviorTree></root>";
    assert_one(
        &findings(xml),
        "note: the keys `LIMIT`, `ammo`, `health`, `mana` are read, but nothing writes them",
    );
    let mut told = library(xml);
    told.declare_key("health").declare_key("mana").add_constant("LIMIT", 1);
    assert_one(&told.check(), "warning: the key `ammo` is read, but nothing writes it");
    assert_eq!(told.declare_key("ammo").check(), []);
}

#[test]
fn with_a_palette_an_unwritten_key_is_a_warning() {
    #[derive(serde::Deserialize)]
    enum Npc {
        Walk,
    }
    let found = library(&tree("<Walk _while='alive'/>")).add_palette(&Palette::of::<Npc>().unwrap()).check();
    assert_one(&found, "warning: the key `alive` is read");
}

#[test]
fn an_outermost_key_may_be_written_by_another_tree() {
    let check = |read: &str| {
        let side = format!("<BehaviorTree ID='Side'><A _while='{read}'/></BehaviorTree>");
        let mut library = Library::new();
        library.add_xml("side.xml", &side).unwrap().add_xml("main.xml", &after("mode := 1", "<B/>")).unwrap();
        library.declare_key("other").check()
    };
    assert_eq!(check("@mode"), []);
    assert_one(&check("mode"), "warning: the key `mode` is read");
    assert_one(&check("@stance"), "warning: the key `stance` is read");
}

#[test]
fn a_misspelt_key_is_blamed_where_it_is_rarer() {
    let twice = "<Loop times='{alert}'><A/></Loop><Loop times='{alert}'><B/></Loop>";
    for slip in ["alrt", "alret", "Alert", "allert", "alirt"] {
        assert_fix_runs(&after(&format!("{slip} := 1"), twice), "unread-key", &[], "Success A=S B=S");
        let misread =
            after("alert := 1; n := alert", &format!("<A _skipIf='1 &lt; 0 || @{slip} &gt; {slip}'/>"));
        assert_fix_runs(&misread, "unwritten-key", &[], "Success A=S");
    }
    let ports = with_subtree(
        "<Sequence><SetAlert level='{alrt}'/><Shoot at='{alert}'/><Shoot at='{alert}'/><SubTree ID='Sub'/></Sequence>",
        "<A/>",
    );
    for xml in [ports.clone(), modelled(&ports), ports.replacen("<Shoot at='{alert}'/>", "", 1)] {
        assert_eq!(findings(&xml).len(), 1);
        assert_eq!(fixed(&xml, "unread-key"), xml.replace("alrt", "alert"));
    }
    assert_one(
        &library(&modelled(&ports)).declare_key("alert").check(),
        "warning: the key `alrt` is written, but nothing",
    );
}

#[test]
fn of_two_keys_that_are_each_named_once_either_may_be_the_slip() {
    let xml = after("helth := 1", "\n<A _while='health > 0'/>");
    assert!(findings(&xml)[0].help().unwrap().ends_with("if it is the slip, correct it on line 1"));
    assert_clean(&xml.replace("helth", "health"));
    assert_fix_runs(&xml, "unwritten-key", &[], "Success A=S");
}

#[test]
fn the_members_of_a_family_are_no_slips() {
    for [one, other] in [
        ["goal_x", "goal_y"],
        ["goal1", "goal2"],
        ["goal", "goals"],
        ["poseA", "poseB"],
        ["near", "fear"],
        ["pos", "pose"],
    ] {
        assert_clean(&after(&format!("{one} := 1; {other} := 1"), &format!("<A _while='{other} > 0'/>")));
    }
}

#[test]
fn passing_a_key_in_works_whatever_its_name() {
    for key in ["rounds", "name", "ID", "_secret"] {
        let main = format!("<Sequence><Script code='{key} := 2'/><SubTree name='walk' ID='Sub'/></Sequence>");
        let xml = with_subtree(&main, &format!("<Loop times='{{{key}}}' _while='{key} > 0'><A/></Loop>"));
        assert_fix_runs(&xml, "unwritten-key", &[], "Success A=S A=S");
        assert_fix_runs(&xml.replace("BTCPP_format='4'", ""), "unwritten-key", &[], "Success A=S A=S");
    }
    let empty = with_subtree(
        "<Sequence><Script code='n := 1'/><SubTree ID='Sub' n=''/></Sequence>",
        "<A _while='n'/>",
    );
    assert_fix_runs(&empty, "unwritten-key", &[], "Success A=S");
}

#[test]
fn a_result_that_a_call_loses() {
    let calling = |call: &str, key: &str, sub: &str| {
        with_subtree(&format!("<Sequence>{call}<Loop times='{{{key}}}'><A/></Loop></Sequence>"), sub)
    };
    for xml in [
        calling("<SubTree ID='Sub' found='foe'/>", "foe", "<Script code='found := 1'/>"),
        calling("<SubTree ID='Sub' found='foe'/>", "foe", "<Script code='found := 0; found += 1'/>"),
        calling("<SubTree ID='Sub' found='0'/>", "found", "<SetBlackboard output_key='found' value='1'/>"),
        calling("<SubTree ID='Sub'/>", "found", "<Script code='found := 0; found += 1'/>"),
        calling("<SubTree ID='Sub' found=''/>", "found", "<Script code='found := 1'/>"),
    ] {
        assert_fix_runs(&xml, "lost-result", &[], "Success A=S");
    }
    let by_leaf = with_subtree(
        "<Sequence><SubTree ID='Sub' found='foe'/><Shoot at='{foe}'/></Sequence>",
        "<Look found='{found}'/>",
    );
    for xml in [modelled(&by_leaf), by_leaf] {
        assert_eq!(fixed(&xml, "lost-result"), xml.replace("found='foe'", "found=\"{foe}\""));
    }
    let left_out = modelled(&with_subtree(
        "<Sequence><Look/><Shoot at='{found}'/><SubTree ID='Sub'/></Sequence>",
        "<A/>",
    ));
    assert!(fixed(&left_out, "lost-result").contains("<Look found=\"{found}\"/>"));
    assert_findings(&[
        (
            with_subtree("<SubTree ID='Sub'/>", "<Script code='found := 1'/>"),
            "warning: `Sub` writes its own key `found`",
        ),
        (
            modelled(&with_subtree("<SubTree ID='Sub'/>", "<Look found='{found}'/>")),
            "note: `Sub` writes its own key `found`",
        ),
    ]);
}

#[test]
fn a_subtree_that_changes_its_own_key_in_place_of_its_callers() {
    let models =
        "<TreeNodesModel><Action ID='Haul'><inout_port name='into'/></Action></TreeNodesModel></root>";
    let (stocked, call, haul) =
        ("<Script code='fish := 0'/>", "<SubTree ID='Sub'/>", "<Haul into='{fish}'/>");
    let bare = |caller: &str, call: &str, sub: &str| {
        with_subtree(&format!("<Sequence>{caller}{call}</Sequence>"), sub)
    };
    let described = |caller, call, sub| bare(caller, call, sub).replace("</root>", models);

    let xml = described(stocked, call, haul);
    assert_one(&findings(&xml), "note: `Sub` changes its own key `fish`, and not its caller's");
    assert!(fixed(&xml, "lost-result").contains("<SubTree ID='Sub' fish=\"{fish}\"/>"));

    assert_clean(&bare(stocked, call, haul));
    assert_clean(&described("<A/>", call, haul));
    assert_clean(&described(stocked, "<SubTree ID='Sub' _autoremap='true'/>", haul));
    assert_clean(&described(stocked, call, &format!("<Sequence>{stocked}{haul}</Sequence>")));
}

#[test]
fn a_subtrees_own_working_is_no_lost_result() {
    assert_clean(&with_subtree("<SubTree ID='Sub' n='0'/>", "<Script code='n := n + 1'/>"));
    assert_clean(&with_subtree("<SubTree ID='Sub' mood='calm'/>", "<Say words='{mood}'/>"));
    assert_clean(&with_subtree("<SubTree ID='Sub'/>", "<Script code='n := 1; _m := n'/>"));
    assert_clean(&with_subtree("<SubTree ID='Sub' _autoremap='true'/>", "<Script code='found := 1'/>"));
}

#[test]
fn the_note_stays_short_for_any_number_of_keys() {
    let sum: String = (0..3000).map(|n| format!("n := k{n};")).collect();
    let found = findings(&tree(&format!("<Script code='{sum}'/>")));
    assert_eq!(found.iter().map(Diagnostic::is_note).collect::<Vec<_>>(), [true]);
    assert!(found[0].message().contains(" and 2800 more "));
}
