//! The game's nodes as editors and `check` know them.

use tickwood::{Children, In, InOut, Library, Out, Palette};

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
    library(&tree(nodes)).add_palette(&palette()).check()
}

#[test]
fn a_palette_has_the_games_nodes_and_the_builtins_that_editors_lack() {
    let xml = palette().to_xml();
    for line in [
        r#"<Condition ID="SeesEnemy">"#,
        r#"<input_port name="range" type="float"/>"#,
        r#"<inout_port name="ammo" type="int"/>"#,
        r#"<Decorator ID="Twice"/>"#,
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
