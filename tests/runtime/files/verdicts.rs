//! `check` with the game's palette against the game's own load, for every sort of field that serde reads.
#![expect(dead_code, reason = "the leaves are only loaded")]

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::net::Ipv4Addr;
use std::num::NonZeroU8;
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use tickwood::{Children, Diagnostic, In, InKey, InOut, Library, Out, Palette};

use super::library;

#[derive(Clone, Deserialize)]
struct Nothing;

#[derive(Clone, Deserialize)]
struct Metres(f32);

#[derive(Clone, Deserialize)]
struct Cell(u8, u8);

#[derive(Clone, Deserialize)]
struct Point {
    #[serde(alias = "east", alias = "z")]
    x: f32,
    y: f32,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Order {
    x: Gait,
    y: Point,
}

#[derive(Clone, Default, Deserialize)]
enum Gait {
    #[default]
    Walk,
    #[serde(alias = "Jog")]
    Run,
    Ride(u8),
    Fly {
        x: u8,
    },
    Hop(u8, u8),
}

#[derive(Clone, Deserialize)]
enum Rank {
    Walk = 1,
    Run = 7,
    Ride = 2,
}

#[derive(Clone, Deserialize)]
enum Tool {
    Walk,
    #[serde(other)]
    Hands,
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "u8")]
struct Percent(u8);

impl TryFrom<u8> for Percent {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        if number <= 100 { Ok(Percent(number)) } else { Err("more than 100") }
    }
}

/// No made-up text is one.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Password;

impl TryFrom<String> for Password {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text == "Walk" { Ok(Password) } else { Err("not the password") }
    }
}

#[derive(Clone)]
struct Forgiving;

impl<'de> Deserialize<'de> for Forgiving {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        _ = u8::deserialize(deserializer);
        Ok(Forgiving)
    }
}

#[derive(Clone, Deserialize)]
#[serde(untagged)]
enum Either {
    Number(u8),
    Pair(u8, u8),
}

#[derive(Clone, Deserialize)]
struct Nest(Vec<Nest>);

#[derive(Clone, Deserialize)]
struct Sparse {
    x: u8,
    #[serde(default)]
    y: u8,
}

/// A leaf with the type in each position that a field can have.
#[derive(Deserialize)]
#[serde(bound = "T: DeserializeOwned + tickwood::Storable")]
struct Fields<T> {
    #[serde(alias = "also")]
    plain: T,
    input: In<T>,
    maybe: Option<T>,
    maybe_input: Option<In<T>>,
    #[serde(default)]
    list: Vec<T>,
    output: Out<T>,
}

macro_rules! leaves {
    ($leaves:ident: $($leaf:ident $type:ty,)*) => {
        #[derive(Deserialize)]
        enum $leaves {
            $($leaf(Fields<$type>),)*
        }
    };
}

leaves! { Plain:
    Bool bool, Char char, I8 i8, U16 u16, I128 i128, Usize usize, F32 f32, Text String, Path PathBuf,
    Time Duration, NonZero NonZeroU8, Address Ipv4Addr, Unit Nothing, Newtype Metres, Boxed Box<u8>,
    Optional Option<u8>, Words Vec<String>, Queue VecDeque<f32>, Set BTreeSet<u8>, Array [u8; 2],
    Tuple (Gait, f32), TupleStruct Cell, Struct Point, Nested Order, Span Range<u8>, Enum Gait,
    Numbered Rank, Open Tool, Gaits Vec<Gait>,
}

leaves! { Guarded:
    Checked Percent, Secret Password, Lenient Forgiving, Untagged Either, Map BTreeMap<String, u8>,
    Recursive Nest, Defaulted Sparse, Mixed (Password, u8),
}

/// The forms that a leaf itself can have.
#[derive(Deserialize)]
enum Forms {
    #[serde(alias = "Rest")]
    Idle,
    Bare(Stealth),
    Number(f32),
    Maybe(Option<Duration>),
    Port(In<Point>),
    Named {
        name: u8,
        #[serde(default)]
        plain: Gait,
    },
    Keys {
        input: InKey<Cell>,
        maybe: Option<InOut<u8>>,
        output: Out<String>,
    },
    Pair {
        children: Children<2, 3>,
        plain: Option<bool>,
    },
    Wrap(Children<1, 1>),
}

#[derive(Deserialize)]
enum Stealth {
    Sneak { plain: u8 },
}

/// Between them, right and wrong for each of the types.
#[rustfmt::skip]
const TEXTS: &[&str] = &[
    "", "0", "1", "2", "7", "200", "-1", "0x10", "3.0", "1.5", "1,5", "1e99", "99999999999999999999", "true", "x",
    "Walk", "walk", "Jog", "Ride", "2s", "10.0.0.1", "LIMIT", "NAP", "{a}", "{b}", "{passed}", "{=}", "=", "{a",
    "1;2", "1;2;3", "1;", "1,2;3,4", "Run;1", "0;1", "Walk;1,2", "Walk;1",
    "json:1", "json:[]", "json:[1]", "json:[1,2]", "json:[1,", "json:[[1,2]]", r#"json:["Walk","Run"]"#,
    r#"json:"Run""#, r#"json:{"x":1,"y":2}"#, r#"json:{"east":1,"y":2,"w":0}"#, r#"json:{"x":1,"z":1,"y":2}"#,
    r#"json:{"x":1}"#, r#"json:{"Ride":3}"#, r#"json:{"Fly":{"x":1}}"#, r#"json:{"Fly":[1]}"#,
    r#"json:{"Hop":[1,2]}"#, r#"json:{"x":"Walk","y":[1,2]}"#, r#"json:{"x":"Walk","y":[1,2],"w":0}"#,
    r#"json:{"start":1,"end":2}"#,
];

fn text() -> impl Strategy<Value = String> {
    let joined = (prop::collection::vec(select(TEXTS), 2..4), select(&[";", ","][..]));
    prop_oneof![5 => select(TEXTS).prop_map(str::to_owned), 1 => joined.prop_map(|(parts, mark)| parts.join(mark))]
}

/// An element with any attributes and any number of children.
fn element(tags: Vec<String>, filler: &'static str) -> impl Strategy<Value = String> {
    let names =
        ["plain", "also", "input", "maybe", "maybe_input", "list", "output", "value", "name", "plane"];
    let attributes = prop::collection::btree_map(select(names.to_vec()), text(), 0..6);
    (select(tags), attributes, select(&[0, 0, 0, 0, 1, 2, 4][..])).prop_map(
        move |(tag, attributes, children)| {
            let attributes: String =
                attributes.iter().map(|(name, text)| format!(" {name}='{text}'")).collect();
            format!("<{tag}{attributes}>{}</{tag}>", filler.repeat(children))
        },
    )
}

/// A game, and a designer who has only the file of its palette.
struct Team {
    game: Library,
    designer: Library,
    load: fn(&Library) -> Vec<Diagnostic>,
    tags: Vec<String>,
}

impl Team {
    fn of<L: DeserializeOwned>() -> Team {
        let (mut game, mut designer) = (Library::new(), Library::new());
        game.add_constant("LIMIT", 3).add_constant("NAP", Duration::from_secs(2));
        let palette = Palette::of::<L>().unwrap().with_library(&game);
        designer.add_palette(library(&palette.to_xml()).palette());
        let load = |game: &Library| {
            game.main_tree::<L>().err().map_or(Vec::new(), |error| error.diagnostics().to_vec())
        };
        Team { game, designer, load, tags: palette.names().map(str::to_owned).collect() }
    }

    /// The game's errors, those of `check`, and whether `check` said that it cannot know.
    fn verdicts(&self, nodes: &str, passed: &str, format: u8) -> (Vec<Diagnostic>, Vec<Diagnostic>, bool) {
        let xml = format!(
            "<root BTCPP_format='{format}'><BehaviorTree ID='Main'><SubTree ID='Sub' passed='{passed}'/></BehaviorTree>
             <BehaviorTree ID='Sub'><Sequence>\n{nodes}</Sequence></BehaviorTree></root>"
        );
        let games = (self.load)(self.game.clone().add_xml("test.xml", &xml).unwrap());
        let mut found = self.designer.clone().add_xml("test.xml", &xml).unwrap().check();
        let is_unsure = found.iter().any(|found| found.name() == Some("unchecked"));
        found.retain(|found| !found.is_warning());
        (games, found, is_unsure)
    }

    /// Returns whether the game loads the nodes.
    #[track_caller]
    fn assert_same_errors(&self, nodes: &str, passed: &str, format: u8) -> bool {
        let (games, checks, is_unsure) = self.verdicts(nodes, passed, format);
        // Serde's own words for JSON that does not fit are not kept to.
        let gist = |found: &Diagnostic| {
            let (message, is_json) = found
                .message()
                .split_once("JSON does not fit")
                .map_or((found.message(), false), |(start, _)| (start, true));
            (
                found.line(),
                found.column(),
                message.to_owned(),
                found.help().filter(|_| !is_json).map(str::to_owned),
            )
        };
        assert!(
            games.iter().map(gist).eq(checks.iter().map(gist)),
            "{nodes}\ngame: {games:?}\ncheck: {checks:?}"
        );
        assert!(!is_unsure, "{nodes}");
        games.is_empty()
    }
}

fn cases<T>(strategy: impl Strategy<Value = T>, count: usize) -> impl Iterator<Item = T> {
    let mut runner = TestRunner::deterministic();
    (0..count).map(move |_| strategy.new_tree(&mut runner).unwrap().current())
}

#[test]
fn every_text_for_every_plain_type_draws_the_games_own_errors() {
    let team = Team::of::<Plain>();
    for tag in &team.tags {
        let node = |text: &&str| format!("<{tag} plain='{text}' input='{{a}}' output='{{a}}'/>\n");
        // A load stops after 50 errors.
        let refused = TEXTS
            .chunks(30)
            .filter(|texts| !team.assert_same_errors(&texts.iter().map(node).collect::<String>(), "1", 4));
        assert!(refused.count() > 0, "{tag}");
        assert!(
            TEXTS.iter().any(|text| team.assert_same_errors(&node(text), "1", 4)),
            "{tag} has no literal"
        );
    }
}

#[test]
fn generated_elements_draw_the_games_own_errors() {
    for (team, filler) in [(Team::of::<Plain>(), "<AlwaysSuccess/>"), (Team::of::<Forms>(), "<Rest/>")] {
        let nodes =
            prop::collection::vec(element(team.tags.clone(), filler), 4).prop_map(|nodes| nodes.join("\n"));
        for (nodes, passed, format) in cases((nodes, text(), 3..=4u8), 250) {
            team.assert_same_errors(&nodes, &passed, format);
        }
    }
}

#[test]
fn where_the_games_own_code_decides_check_says_so_and_refuses_nothing_that_loads() {
    let team = Team::of::<Guarded>();
    let (mut loaded, mut refused, mut left_to_the_game) = (0, 0, 0);
    let good = |tag: &str| match tag {
        "Secret" => "Walk",
        "Mixed" => "Walk;1",
        "Defaulted" => "1;2",
        "Untagged" => "json:1",
        "Map" => r#"json:{"x":1}"#,
        "Recursive" => "json:[]",
        _ => "1",
    };
    let edit = (
        select(team.tags.clone()),
        select(&["plain", "input", "maybe", "list", "output"][..]),
        prop::option::weighted(0.9, text()),
    );
    for (tag, name, text) in cases(edit, 500) {
        let mut attributes = BTreeMap::from([("plain", good(&tag)), ("input", "{a}"), ("output", "{a}")]);
        attributes.remove(name);
        attributes.extend(text.as_deref().map(|text| (name, text)));
        let attributes: String = attributes.iter().map(|(name, text)| format!(" {name}='{text}'")).collect();
        let node = format!("<{tag}{attributes}/>");
        let (games, checks, is_unsure) = team.verdicts(&node, "1", 4);
        match (games.is_empty(), checks.is_empty()) {
            (true, true) => loaded += 1,
            (false, false) => refused += 1,
            (false, true) if is_unsure => left_to_the_game += 1,
            _ => panic!("{node}\ngame: {games:?}\ncheck: {checks:?}"),
        }
    }
    assert!(loaded > 50 && refused > 50 && left_to_the_game > 10, "{loaded} {refused} {left_to_the_game}");
}
