//! The forms of a literal, and the values that they give.
#![expect(dead_code, reason = "the fields are read through `Debug`")]

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use tickwood::{In, InKey, InOut, Leaf, Library, Mocks, Out, Palette, Status, Tick, Tree};

#[derive(Debug, Deserialize)]
enum Holder<T> {
    Hold { it: T },
}

/// The value, or the error and its help. A leaf's field and `Element::get` must agree on it.
#[track_caller]
fn read<T: Debug + DeserializeOwned>(text: &str) -> String {
    let mut library = Library::new();
    library.add_xml("", &format!("<BehaviorTree><Hold it='{text}'/></BehaviorTree>")).unwrap();
    let refusal = |error: tickwood::Error| {
        let found = &error.diagnostics()[0];
        format!("{}; {}", found.message(), found.help().unwrap_or_default())
    };
    let as_field = library.main_tree::<Holder<T>>().map_or_else(refusal, |tree| {
        let Holder::Hold { it } = tree.leaves().next().unwrap().1;
        format!("{it:?}")
    });
    let got = library.tree_with("", |element| element.get::<T>("it"));
    assert_eq!(as_field, got.map_or_else(refusal, |tree| format!("{:?}", tree.leaves().next().unwrap().1)));
    as_field
}

#[derive(Clone, Debug, Deserialize)]
struct Point {
    #[serde(alias = "east", alias = "u")]
    x: i8,
    #[serde(alias = "north", default)]
    y: i8,
}

#[derive(Clone, Debug, Deserialize)]
enum Gait {
    #[serde(alias = "Stroll")]
    Walk,
    Run,
    Ride(u8),
}

#[test]
fn json_is_read_for_what_has_parts() {
    assert_eq!(read::<Vec<String>>(r#"json:["a","b;c"]"#), r#"["a", "b;c"]"#);
    assert_eq!(read::<Option<Vec<Vec<Vec<u8>>>>>("json: [[[1,2]]]"), "Some([[[1, 2]]])");
    assert_eq!(read::<(u8, bool)>("json:[1,true]"), "(1, true)");
    assert_eq!(read::<Point>(r#"json:{"y":2,"east":1}"#), "Point { x: 1, y: 2 }");
    assert_eq!(read::<BTreeMap<String, u8>>(r#"json:{"a":1}"#), r#"{"a": 1}"#);
    assert_eq!(read::<Gait>(r#"json:{"Ride":3}"#), "Ride(3)");
    assert!(read::<Vec<u8>>("json:[1,").starts_with("what follows `json:` is not JSON"));
    assert!(read::<Vec<u8>>("json:[300]").starts_with("this JSON does not fit"));
    assert!(read::<Vec<u8>>(&format!("json:{}", "[".repeat(100_000))).contains("recursion limit"));
}

#[test]
fn text_that_starts_like_json_stays_text() {
    assert_eq!(read::<String>("json:[1]"), r#""json:[1]""#);
    assert_eq!(read::<Vec<String>>("json:a;json:[1]"), r#"["json:a", "json:[1]"]"#);
}

#[test]
fn a_struct_with_aliases_has_one_item_for_each_field() {
    assert_eq!(read::<Point>("1;2"), "Point { x: 1, y: 2 }");
    assert_eq!(read::<Vec<Point>>("1,2;3,4"), "[Point { x: 1, y: 2 }, Point { x: 3, y: 4 }]");
    for text in ["", "1", "1;2;3", "1;2;3;4;5", "1;2;3;4;5;6"] {
        assert!(read::<Point>(text).contains("is not a list of 2 items"), "{text}");
    }
}

#[test]
fn a_number_stands_for_the_variant_that_rust_gives_it() {
    #[derive(Debug, Deserialize)]
    enum Colour {
        Red = 1,
        Blue = 2,
    }
    #[derive(Debug, Deserialize)]
    enum Turn {
        #[serde(rename = "90")]
        Quarter,
        #[serde(rename = "0")]
        None,
    }
    #[derive(Debug, Deserialize)]
    enum Tool {
        Hoe,
        #[serde(other)]
        Hands,
    }
    assert_eq!(read::<Vec<Gait>>("1;Walk;0"), "[Run, Walk, Walk]");
    assert_eq!(
        read::<Gait>("3"),
        "`3` is not one of the choices; write one of `Stroll`, `Walk`, `Run`, `Ride`"
    );
    // By its position it would be `Blue`.
    assert!(read::<Colour>("1").starts_with("`1` is not one of the choices"));
    assert_eq!(read::<Turn>("0"), "None");
    assert!(read::<Turn>("1").starts_with("`1` is not one of the choices"));
    assert_eq!(read::<Tool>("0"), "Hands");
}

#[derive(Deserialize)]
enum Scout {
    Look { found: Out<u32> },
    Count { total: InOut<u32> },
    Follow { foe: InKey<u32> },
    Say { words: In<Vec<String>>, gait: In<Gait> },
}

impl Leaf<Vec<String>> for Scout {
    fn tick(&self, said: &mut Vec<String>, tick: &mut Tick) -> Status {
        match self {
            Scout::Look { found } => tick.set(found, 7),
            Scout::Count { total } => tick.set(total, 1),
            Scout::Follow { foe } => said.push(format!("{:?}", tick.get(foe))),
            Scout::Say { words, gait } => said.push(format!("{:?} {:?}", tick.get(words), tick.get(gait))),
        }
        Status::Success
    }
}

fn file(format: u8, nodes: &str) -> String {
    format!("<root BTCPP_format='{format}'><BehaviorTree><Sequence>{nodes}</Sequence></BehaviorTree></root>")
}

fn said(xml: &str) -> Vec<String> {
    let mut said = Vec::new();
    Tree::<Scout>::from_xml(xml).unwrap().spawn(0).tick(&mut said, Duration::ZERO);
    said
}

#[test]
fn a_keys_text_is_read_as_a_literal_is() {
    let nodes = r#"<SetBlackboard output_key='w' value='json:["a","b"]'/><Script code='g := 1'/><Say words='{w}' gait='{g}'/>"#;
    assert_eq!(said(&file(4, nodes)), [r#"Some(["a", "b"]) Some(Run)"#]);
}

#[test]
fn a_loop_takes_its_queue_as_json() {
    let xml = file(
        4,
        r#"<Script code="all := ''"/><LoopString queue='json:["a;b","c"]' value='{s}'><Script code="all := all .. s .. '|'"/></LoopString>"#,
    );
    let mut agent = Tree::<Scout>::from_xml(&xml).unwrap().spawn(0);
    while agent.tick(&mut Vec::new(), Duration::ZERO) == Status::Running {}
    assert_eq!(agent.get::<String>("all").unwrap().unwrap(), "a;b|c|");
    assert!(
        Tree::<Scout>::from_xml(&file(4, "<LoopInt queue='json:[1.5]'><AlwaysSuccess/></LoopInt>")).is_err()
    );
}

#[test]
fn in_version_3_a_port_that_writes_needs_no_braces() {
    let nodes = "<Look found='foe'/><Follow foe='='/><Count total='foe'/><Follow foe='{foe}'/>";
    assert_eq!(said(&file(3, nodes)), ["Some(7)", "Some(1)"]);
    for xml in [file(4, nodes), file(3, "<Follow foe='foe'/>"), file(3, "<Look found='{foe'/>")] {
        assert!(Tree::<Scout>::from_xml(&xml).unwrap_err().to_string().contains("`{foe}`"), "{xml}");
    }

    let mut library = Library::new();
    library.add_palette(&Palette::of::<Scout>().unwrap()).add_xml("old.xml", &file(3, nodes)).unwrap();
    assert_eq!(library.check(), []);
    assert!(Mocks::new().tree(&library, "").unwrap().keys().eq(["foe"]));
    assert_eq!(said(&library.to_xml().unwrap()), ["Some(7)", "Some(1)"]);
}
