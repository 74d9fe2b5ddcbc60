//! What helps a designer to learn from `run` why a branch stays unused.

use tickwood::{In, InKey, Library, Palette, Types};

use crate::{Desk, tree};

const SHOP: &str = "<Selector>
    <Timeout name='patience' duration='50ms'><Sequence><Wrap/><TakeCoins/></Sequence></Timeout>
    <Sequence><ScriptCondition code='stock > 5'/><Restock/></Sequence>
  </Selector>";

fn shop() -> Desk {
    Desk::with(&[
        ("a.xml", &tree(SHOP)),
        ("tickwood.toml", "version = 1\ntrees = ['a.xml']\nkeys = ['stock']"),
    ])
}

#[test]
fn why_lists_each_reason_once_with_its_number_of_ticks() {
    let desk = shop();
    let printed =
        desk.output("run --ticks 12 --dt 10ms --leaf Wrap=R --key stock=0 --why TakeCoins --trace t.json");
    let lines: Vec<_> = printed.lines().skip(1).collect();
    assert!(lines[0].starts_with("    10  `TakeCoins` (a.xml:2) did not run on tick 1: `Wrap`"), "{printed}");
    assert!(
        lines[1].starts_with("     2  ") && lines[1].contains("tick 6: `patience` (a.xml:2) ran out of time")
    );
    assert_eq!(lines.len(), 2);
    assert_eq!(desk.output("report --trace t.json --why TakeCoins"), printed);
    assert_eq!(desk.output("report --trace t.json --why TakeCoins --tick 6").trim(), &lines[1][8..]);
    desk.assert_says("report --trace t.json --why TakeCoin", 1, "`TakeCoins`");
    desk.assert_says("run --ticks 1000000000000 --why TakeCoin", 1, "`TakeCoins`");
}

#[test]
fn a_reason_quotes_the_condition_that_failed() {
    let printed = shop().output("run --leaf Wrap=F --key stock=0 --why Restock");
    assert!(printed.contains("`ScriptCondition` (a.xml:3) failed (code=\"stock > 5\"), so"), "{printed}");
}

#[test]
fn a_value_for_a_key_that_the_tree_lacks_draws_a_warning() {
    let errors = shop().assert_says("run --leaf Wrap=S --key stok=0", 0, "warning: `--key` has no effect");
    assert!(errors.contains("`stok`") && errors.contains("`stock`"), "{errors}");
}

#[test]
fn a_run_names_the_option_that_it_lacks() {
    let desk = shop();
    desk.assert_says("run", 0, "every leaf succeeded");
    desk.assert_says("run --leaf Wrap=F", 0, "`--key NAME=VALUE`");
    desk.assert_says("run --leaf Wrap=F --why Restock", 0, "help: the key `stock` is not set");
    desk.assert_says("run --leaf patience=F", 1, "its leaves are `Restock`, `TakeCoins`, `Wrap`");
}

#[test]
fn a_number_in_a_script_repeats_its_letter() {
    let desk = Desk::with(&[("a.xml", &tree("<A/>"))]);
    let events = |script| desk.output(&format!("run a.xml --events --ticks 40 --leaf A={script}"));
    assert_eq!(events("F2,s,R12S1"), events("FFSRRRRRRRRRRRRS"));
    assert_eq!(events("R4294967295"), events("R"));
    for script in ["S0", "3S", "S,3", "S-1", "S1.5", "S4294967295F", "S99999999999", "Sé", ","] {
        desk.assert_says(&format!("run a.xml --leaf A={script}"), 2, "is not a script");
    }
}

#[test]
fn a_keys_value_must_suit_the_type_that_the_palette_gives_it() {
    #[derive(Clone, serde::Serialize, serde::Deserialize)]
    enum Weather {
        Breeze,
        Storm,
    }
    #[derive(Clone, Debug, PartialEq)]
    struct Berth;
    #[derive(Clone)]
    struct Unregistered;
    #[derive(serde::Deserialize)]
    #[expect(dead_code)]
    enum Boat {
        Sail { sky: In<Weather>, to: InKey<Berth>, crew: InKey<Unregistered> },
    }
    let mut game = Library::new();
    game.add_types(&Types::new().with::<Weather>("Weather").with_handle::<Berth>("Berth"));
    let palette = Palette::of::<Boat>().unwrap().with_library(&game).to_xml();
    let desk =
        Desk::with(&[("a.xml", &tree("<Sail sky='{sky}' to='{to}' crew='{crew}'/>")), ("p.xml", &palette)]);
    let run = "run a.xml --palette p.xml --key to=1 --key crew=Ann --key";
    desk.output(&format!("{run} sky=Storm"));
    desk.assert_says(&format!("{run} sky=Strom"), 1, "did you mean `Storm`?");
}
