//! What a palette carries, and what is left of it once an editor has saved it.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwood::{Children, Diagnostic, In, Library, Out, Palette, Types};

use super::{assert_one, library, played, tree, words};

#[derive(Clone, Default, Serialize, Deserialize)]
enum Gait {
    Walk,
    #[default]
    Run,
}

#[derive(Clone, Serialize, Deserialize)]
struct Point {
    x: f32,
    y: f32,
}

#[derive(Serialize, Deserialize)]
enum Npc {
    #[serde(alias = "Doze")]
    Rest,
    #[serde(alias = "Amble")]
    Go {
        found: Out<u32>,
        #[serde(alias = "pace", default = "a_tenth")]
        speed: In<f32>,
        #[serde(default)]
        gait: In<Gait>,
        #[serde(default = "route")]
        route: Vec<Point>,
        #[serde(default = "calls")]
        calls: Vec<String>,
        #[serde(default = "nap")]
        nap: Option<Duration>,
        mood: Option<u8>,
    },
    Both {
        children: Children<2, 2>,
    },
}

fn a_tenth() -> In<f32> {
    0.1.into()
}

fn route() -> Vec<Point> {
    vec![Point { x: 1.0, y: 2.5 }, Point { x: 3.0, y: 4.0 }]
}

fn calls() -> Vec<String> {
    vec!["halt; who goes there".to_owned()]
}

fn nap() -> Option<Duration> {
    Some(Duration::from_millis(1500))
}

fn palette() -> Palette {
    let mut game = Library::new();
    game.add_types(&Types::new().with::<Gait>("Gait").with::<Point>("Place"));
    game.declare_key("health").add_constant("fast", 2.5).add_constant("HOME", "it's <here>");
    game.add_constant("NAP", Duration::from_secs(2)).add_constant("ON", true).add_constant("GAIT", Gait::Run);
    let palette = Palette::of::<Npc>().unwrap().with_defaults::<Npc>().unwrap().with_library(&game);
    let palette = palette.with_description("Go", " Goes \"there\",\nand <back> ").unwrap();
    palette.with_port_description("Go", "pace", "m/s & </input_port>").unwrap()
}

/// What `check` says of some nodes, given a palette's file.
fn checked(palette: &str, nodes: &str) -> Vec<Diagnostic> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("nodes.xml");
    std::fs::write(&path, palette).unwrap();
    library(&tree(nodes)).add_palette(&Palette::load(path).unwrap()).check()
}

#[test]
fn a_palette_is_read_back_whole() {
    assert_eq!(library(&palette().to_xml()).palette(), &palette());
    assert_eq!(library(&palette().to_editor_xml()).palette().to_editor_xml(), palette().to_editor_xml());
    assert!(!palette().to_editor_xml().contains("tickwood"));
}

#[test]
fn the_palette_of_version_2_still_says_what_the_game_demands() {
    let frozen = std::fs::read_to_string("tests/data/v2/palette.xml").unwrap();
    assert_eq!(library(&frozen).palette(), &palette());
    assert_eq!(checked(&frozen, "<Amble found='{f}' pace='fast' nap='NAP' _skipIf='health > 3 && ON'/>"), []);
    assert_one(&checked(&frozen, "<Go found='{f}' route='1,2;3'/>"), "error: `3` is not a list of 2 items");
}

#[test]
fn defaults_are_literals_that_load_as_the_same_values() {
    let xml = palette().to_editor_xml();
    let defaults: Vec<&str> =
        xml.split(" default=\"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    assert_eq!(defaults, ["0.1", "Run", "1,2.5;3,4", "json:[&quot;halt; who goes there&quot;]", "1500ms"]);
    let names = ["speed", "gait", "route", "calls", "nap"];
    let filled: String = names.iter().zip(defaults).map(|(name, text)| format!(" {name}='{text}'")).collect();
    let leaf = |attributes: &str| {
        let loaded = library(&tree(&format!("<Go found='{{f}}'{attributes}/>"))).main_tree::<Npc>().unwrap();
        serde_json::to_string(loaded.leaves().next().unwrap().1).unwrap()
    };
    assert_eq!(leaf(&filled), leaf(""));
}

#[test]
fn a_leaf_or_a_port_with_aliases_is_listed_once() {
    assert!(palette().names().eq(["Both", "Go", "Rest"]));
    assert!(!palette().to_editor_xml().contains("pace"));
    let plain = Palette::of::<Npc>().unwrap();
    assert!(plain.names().eq(["Both", "Doze", "Go"]));
    let named = plain.with_conditions(["Rest"]).unwrap();
    assert!(named.names().eq(["Both", "Go", "Rest"]));
    assert_eq!(checked(&named.to_xml(), "<Both><Doze/><Rest/></Both>"), []);
}

#[test]
fn a_description_of_what_is_not_there_is_refused() {
    let refusal = |result: Result<Palette, tickwood::Error>| words(&result.unwrap_err().diagnostics()[0]);
    assert_eq!(
        refusal(palette().with_description("Rst", "")),
        "error: there is no leaf `Rst`; did you mean `Rest`?"
    );
    assert!(refusal(palette().with_port_description("Go", "sped", "")).ends_with("did you mean `speed`?"));
}

#[test]
fn once_the_constants_are_listed_any_other_word_is_an_error() {
    assert_one(
        &checked(&palette().to_xml(), "<Go found='{f}' speed='SLOW'/>"),
        "error: `SLOW` is not a number",
    );
}

/// As Groot 1 saves a palette: each attribute of a model is a port, and those of ports are gone.
fn saved_by_groot_1(palette: &str) -> String {
    let line = |line: &str| match line.split_once(" tickwood_") {
        Some((start, _)) if start.contains("_port ") => format!("{start}/>"),
        Some((start, rest)) if start.contains(" ID=") => {
            let names = rest.split(" tickwood_").map(|mark| mark.split('=').next().unwrap());
            let ports: String = names.map(|name| format!("<inout_port name='tickwood_{name}'/>")).collect();
            let tag = start.trim_start_matches([' ', '<']).split(' ').next().unwrap();
            format!(
                "{start}>{ports}{}",
                if line.ends_with("/>") { format!("</{tag}>") } else { String::new() }
            )
        }
        _ => line.to_owned(),
    };
    palette.lines().map(line).collect()
}

#[test]
fn marks_that_became_ports_are_still_marks() {
    let version_1 = std::fs::read_to_string("tests/data/v1/palette.xml").unwrap();
    for palette in [palette().to_xml(), version_1] {
        let mangled = saved_by_groot_1(&palette);
        assert!(
            mangled.contains(r#"<Control ID="Selector"><inout_port name='tickwood_builtin'/></Control>"#)
        );
        assert!(library(&mangled).palette().names().eq(library(&palette).palette().names()));
        assert!(!library(&mangled).palette().to_editor_xml().contains("tickwood"));

        let nodes = "<Selector tickwood_builtin=''><A tickwood_palette=''/><B/></Selector>";
        let xml = mangled.replace("<TreeNodesModel>", &(tree(nodes) + "<TreeNodesModel>"));
        assert_eq!(played(&xml, &[], 1), "Success A=S");
        assert_eq!(library(&xml).check(), []);
    }
}

#[test]
fn a_palette_that_has_lost_its_detail_says_so() {
    let whole = Palette::of::<Npc>().unwrap().to_xml();
    let version_1 = std::fs::read_to_string("tests/data/v1/palette.xml").unwrap();
    for lesser in [
        palette().to_editor_xml(),
        saved_by_groot_1(&whole),
        saved_by_groot_1(&version_1),
        whole.replace(" tickwood_", " editors_"),
        whole.replace("tickwood_detail=\"{", "tickwood_detail=\""),
        whole.replace("tickwood_palette=\"2\"", "tickwood_palette=\"3\""),
    ] {
        let found = checked(&lesser, "<AlwaysSuccess/>");
        assert_one(&found, "warning: this palette has lost its detail");
        assert!(found[0].file().ends_with("nodes.xml") && !found[0].is_note());
    }
    let without_demands = version_1.replace(" tickwood_key", " k").replace(" tickwood_literal", " l");
    let found = checked(&without_demands, "<Cry mood='Calm'/>");
    assert!(
        matches!(&found[..], [only] if only.is_note() && only.message().ends_with("`Cry`, `Pack`")),
        "{found:?}"
    );
    assert_eq!(checked("<TreeNodesModel><Action ID='Theirs'/></TreeNodesModel>", "<Theirs/>"), []);
}

fn with_model(id: &str, nodes: &str, model: &str) -> String {
    format!(
        "<root BTCPP_format='4'><BehaviorTree ID='{id}'>{nodes}</BehaviorTree>\n<TreeNodesModel>{model}</TreeNodesModel></root>"
    )
}

#[test]
fn a_stale_model_in_another_file_is_named_once() {
    let mut folder = Library::new();
    folder.add_xml("old.xml", &with_model("Old", "<Dig/>", "<Action ID='Dig'/>")).unwrap();
    for name in ["a", "b", "c"] {
        folder
            .add_xml(name, &with_model(name, "<Sequence><Dig depth='1'/><Dig depth='2'/></Sequence>", ""))
            .unwrap();
    }
    let found = folder.check();
    assert_one(&found, "warning: `Dig` has no attribute `depth`");
    assert!(found[0].help().unwrap().contains("at old.xml:2"));

    // A file's own model is nearer, and any model that has the port is enough for a file without one.
    let model = "<Action ID='Dig'><input_port name='depth'/></Action>";
    assert_eq!(folder.add_xml("new.xml", &with_model("New", "<Dig depth='3'/>", model)).unwrap().check(), []);
}

#[test]
fn a_model_that_an_editor_left_in_a_file_does_not_speak_for_the_game() {
    let model = "<Action ID='Dance'/><Action ID='Rest'><input_port name='long'/></Action><Control ID='When'><input_port name='x'/></Control>";
    for (nodes, errors) in [("<Dance/>", 1), ("<Rest long='1'/>", 1), ("<When><Rest/><Rest/></When>", 0)] {
        let mut library = library(&with_model("Main", nodes, model));
        let games = library.main_tree::<Npc>().err().map_or(Vec::new(), |error| error.diagnostics().to_vec());
        assert_eq!((library.add_palette(&palette()).check(), games.len()), (games, errors));
    }
    // A game that makes its own leaves may have more than its enum.
    assert!(
        library(&with_model("Main", "<Dance/>", model))
            .add_palette(&palette())
            .tree_with("Main", |_| Ok(()))
            .is_ok()
    );
}

#[test]
fn one_id_in_two_files_of_a_folder_is_refused_where_it_stands() {
    let folder = tempfile::tempdir().unwrap();
    for (file, id) in [("a.xml", "Other"), ("b.xml", "Twin"), ("c.xml", "Twin")] {
        std::fs::write(folder.path().join(file), with_model(id, "<Rest/>", "")).unwrap();
    }
    let mut library = Library::new();
    let games = library.load(folder.path()).unwrap().tree::<Npc>("Twin").unwrap_err();
    assert!(games.diagnostics()[0].file().ends_with("c.xml") && games.diagnostics()[0].line() == Some(1));
    assert!(matches!(&library.check()[..], [only] if only.is_note()));
    assert_eq!(library.add_palette(&palette()).check(), games.diagnostics());
}

#[test]
fn a_misspelt_port_of_a_subtree_is_never_suggested() {
    let xml = super::with_subtree("<SubTree ID='Sub' lingr='2'/>", "<Sleep msec='{linger}'/>");
    let found = library(&xml).check();
    assert!(found.iter().any(|found| found.help() == Some("did you mean `linger`?")), "{found:?}");
    assert!(
        found.iter().all(|found| !found.help().unwrap_or_default().contains("mean `lingr`")),
        "{found:?}"
    );
}
