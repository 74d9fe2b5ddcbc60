//! The game's nodes as editors and `check` know them.

use std::time::Duration;

use tickwood::{Children, In, InKey, InOut, Library, Out, Palette};

use super::{assert_one, library, played, tree, with_subtree};

#[derive(serde::Deserialize)]
#[expect(dead_code)]
enum Guard {
    SeesEnemy { range: f32, found: Out<u32> },
    Shoot { target: In<u32>, ammo: Option<InOut<i32>> },
    Say { words: In<String> },
    Twice { child: Children<1, 1> },
}

fn palette() -> Palette {
    Palette::of::<Guard>().unwrap().with_conditions(["SeesEnemy"]).unwrap()
}

fn checked(nodes: &str) -> Vec<tickwood::Diagnostic> {
    // As another tool would have written it, with nothing on what the game demands.
    let plain = library(&palette().to_xml().replace("tickwood_palette", "editable"));
    library(&tree(nodes)).add_palette(plain.palette()).check()
}

#[test]
fn a_palette_has_the_games_nodes_and_the_builtins_that_editors_lack() {
    let xml = palette().to_xml();
    for line in [
        r#"<Condition ID="SeesEnemy" tickwood_palette="2" tickwood_detail="{'fields':[{'name':'range',"#,
        r#"<input_port name="range" type="float"/>"#,
        r#"<inout_port name="ammo" type="int"/>"#,
        r#"<Decorator ID="Twice" "#,
        r#"<Control ID="When" tickwood_builtin="true"/>"#,
    ] {
        assert!(xml.contains(line), "{line} in {xml}");
    }
    assert!(!xml.contains(r#"ID="Sequence""#));
    assert_eq!(library(&xml).palette(), &palette());
}

#[test]
fn builtins_stay_built_in_when_an_editor_copies_their_models() {
    let resaved = palette().to_xml().replace("tickwood_builtin", "editable");
    let xml =
        resaved.replace("<TreeNodesModel>", &(tree("<Loop times='2'><Say/></Loop>") + "<TreeNodesModel>"));
    assert_eq!(played(&xml, &[], 1), "Success Say=S Say=S");
}

#[test]
fn a_palette_makes_an_unknown_node_an_error_and_other_differences_warnings() {
    assert_eq!(checked("<Twice><When><SeesEnemy found='{e}'/><Shoot target='{e}'/></When></Twice>"), []);
    assert_one(&checked("<Shot/>"), "error: there is no leaf `Shot`; did you mean `Shoot`?");
    assert_one(&checked("<Loop count='2'><Say/></Loop>"), "warning: `Loop` has no attribute `count`");
    assert_one(&checked("<Say word='hi'/>"), "warning: `Say` has no attribute `word`; did you mean `words`?");
    assert_one(&checked("<Twice/>"), "warning: by the palette, `Twice` takes 1 child, but has 0");
    assert_one(&checked("<Shoot target='{e}'/>"), "warning: the key `e` is read, but nothing writes it");
    assert_one(
        &checked("<Sequence><SeesEnemy found='{e}'/><Say words='{e}'/></Sequence>"),
        "warning: the key `e` is `std::string` here, but `unsigned int` at test.xml:1",
    );
}

#[test]
fn a_subtrees_model_gives_its_ports_defaults() {
    let with_model = |call: &str, port: &str| {
        let model = format!("<TreeNodesModel><SubTree ID='Sub'>{port}</SubTree></TreeNodesModel></root>");
        with_subtree(call, "<Loop times='{n}'><A/></Loop>").replace("</root>", &model)
    };
    let port = "<input_port name='n' default='2'/>";
    assert_eq!(played(&with_model("<SubTree ID='Sub'/>", port), &[], 1), "Success A=S A=S");
    assert_eq!(played(&with_model("<SubTree ID='Sub' n='1'/>", port), &[], 1), "Success A=S");
    let found = Library::new()
        .add_xml("", &with_model("<SubTree ID='Sub'/>", "<input_port name='n'/>"))
        .unwrap()
        .check();
    assert_one(&found[..1], "warning: the port `n` of `Sub` has no default, and is not given here");
}

#[derive(Clone, serde::Deserialize)]
enum Stage {
    Dry,
    Ripe,
}

#[derive(Clone, serde::Deserialize)]
#[expect(dead_code)]
struct Plot {
    x: f32,
    y: f32,
}

#[derive(serde::Deserialize)]
#[serde(try_from = "String")]
struct Uuid;

impl TryFrom<String> for Uuid {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Uuid, Self::Error> {
        if text.split('-').map(str::len).eq([8, 4, 4, 4, 12]) { Ok(Uuid) } else { Err("not a UUID") }
    }
}

#[derive(serde::Deserialize)]
enum Tool {
    Hoe,
    #[serde(other)]
    Hands,
}

#[derive(serde::Deserialize)]
#[expect(dead_code)]
enum Farmer {
    Water {
        litres: u8,
        takes: In<Duration>,
        #[serde(default)]
        gently: bool,
    },
    Find {
        stage: In<Stage>,
        plot: Out<u32>,
        near: Option<InKey<u32>>,
    },
    Dig {
        tool: Tool,
        then: Option<Stage>,
    },
    Nap(f32),
    Plant {
        seed: Uuid,
        at: In<Plot>,
        #[serde(alias = "pace")]
        speed: u8,
    },
    Carry {
        load: In<u32>,
    },
}

/// The errors of `check` with the game's palette, which must be those of the game itself.
#[track_caller]
fn errors_as_in_the_game(xml: &str) -> Vec<tickwood::Diagnostic> {
    let written = library(&Palette::of::<Farmer>().unwrap().to_xml());
    let mut found = library(xml).add_palette(written.palette()).check();
    found.retain(|found| !found.is_warning());
    let games = library(xml).main_tree::<Farmer>().err();
    assert_eq!(found, games.as_ref().map_or(&[][..], |error| error.diagnostics()));
    found
}

#[test]
fn the_games_own_palette_makes_check_refuse_what_the_game_would() {
    for (leaf, errors) in [
        ("<Water litres='3' takes='2s'/>", 0),
        ("<Water litres='3' takes='{time}' gently='True' _uid='7'/>", 0),
        ("<Water liters='3' takes='2s'/>", 1),
        ("<Water/>", 2),
        ("<Water litres='300' takes='3' gently='yes'/>", 3),
        ("<Water litres='{n}' takes='2s'/>", 1),
        ("<Find stage='Ripe' plot='{plot}' near=''/>", 0),
        ("<Find stage='ripe' plot='plot'/>", 2),
        ("<Find stage='Dry' plot='{plot}' near='4'/>", 1),
        ("<Dig tool='Spoon'/>", 0),
        ("<Dig tool='Hoe' then='Wet'/>", 1),
        ("<Nap value='1,5'/>", 1),
        ("<Nap/>", 1),
        ("<Water litres='' takes=''/>", 2),
        ("<Find stage='Dry' plot=''/>", 1),
        ("<Plant seed='67e55044-10b1-426f-9247-bb680e5fe0c8' at='1;2' pace='1'/>", 0),
        ("<Plant seed='67e55044-10b1-426f-9247-bb680e5fe0c8' at='enemy' speed='1'/>", 1),
        ("<Plant seed='67e55044-10b1-426f-9247-bb680e5fe0c8'/>", 2),
        ("<Plant seed='67e55044-10b1-426f-9247-bb680e5fe0c8' at='1;2' pace='1' speed='1'/>", 1),
        ("<Sequence><Find stage='{k}' plot='{p}'/><Carry load='{k}'/></Sequence>", 1),
        ("<Carry load='load'/>", 1),
    ] {
        assert_eq!(errors_as_in_the_game(&tree(leaf)).len(), errors, "{leaf}");
    }
    let unbraced = errors_as_in_the_game(&tree("<Carry load='load'/>"));
    assert_eq!(unbraced[0].help(), Some("a key is written in braces: `{load}`"));
}

#[test]
fn a_bad_literal_of_a_subtree_names_its_caller() {
    let calls = "<Sequence><SubTree ID='Sub' stage='Dry'/>\n<SubTree ID='Sub' stage='ripe'/>\n</Sequence>";
    assert_one(
        &errors_as_in_the_game(&with_subtree(calls, "<Find stage='{stage}' plot='{plot}'/>")),
        "error: `stage` gets its value from the `SubTree` at test.xml:2, and `ripe` is not one of the choices",
    );
}

#[test]
fn what_may_be_one_of_the_games_constants_is_only_a_warning() {
    let mut library = library(&tree("<Nap value='LONG'/>"));
    library.add_palette(&Palette::of::<Farmer>().unwrap());
    assert_one(&library.check(), "warning: `LONG` is not a number; if it is the game's constant");
    assert_eq!(library.add_constant("LONG", 9).check(), []);
}

#[test]
fn what_only_the_game_can_tell_is_a_note() {
    let mut library = library(&tree("<Plant seed='acorn' at='1;2' speed='1'/>"));
    assert!(library.main_tree::<Farmer>().is_err());
    let found = library.add_palette(&Palette::of::<Farmer>().unwrap()).check();
    assert!(matches!(&found[..], [only] if only.is_note() && only.message().contains("`Uuid`")), "{found:?}");
}
