//! What is wrong for a key's type is found at load, by the game and by `check` alike.

use std::sync::LazyLock;
use std::time::Duration;

use proptest::prelude::*;
use tickwood::{Diagnostic, Library, Mocks, Palette, Status, Tree};

use super::{Npc, file, library, spawn};
use crate::generate::check;

/// A library that has only what the game's palette says, after a trip through its file.
fn without_game(xml: &str) -> Library {
    static PALETTE: LazyLock<Palette> = LazyLock::new(|| {
        let palette = Palette::of::<Npc>().unwrap().with_library(&library(&file("")));
        Library::new().add_xml("palette.xml", &palette.to_xml()).unwrap().palette().clone()
    });
    let mut library = Library::new();
    library.add_palette(&PALETTE).add_xml("npc.xml", xml).unwrap();
    library
}

const NAMES: [&str; 5] = ["wrong-type", "wrong-call", "unchecked-field", "field-in-braces", "passed-script"];

fn about_types(found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    found.into_iter().filter(|found| found.name().is_none_or(|name| NAMES.contains(&name))).collect()
}

/// What the game says of a file, which is also what `check` says.
#[track_caller]
fn verdict(xml: &str) -> Vec<Diagnostic> {
    let loaded = library(xml).main_tree::<Npc>();
    let games = about_types(loaded.map_or_else(|error| error.diagnostics().to_vec(), |tree| tree.warnings()));
    assert_eq!(about_types(without_game(xml).check()), games);
    games
}

fn script(code: &str) -> String {
    format!(r#"<Script code="{code}"/>"#)
}

/// `nodes` have one mistake, at `underlined`. Returns it.
#[track_caller]
fn mistake(nodes: &str, underlined: &str, message: &str, help: &str) -> Diagnostic {
    let mut found = verdict(&file(nodes));
    assert_eq!(found.len(), 1, "{nodes}: {found:?}");
    let found = found.remove(0);
    assert_eq!(found.line(), Some(2), "{found}");
    assert!(nodes[found.column().unwrap() - 1..].starts_with(underlined), "{found}");
    assert!(found.message().contains(message) && found.help().unwrap().contains(help), "{found}");
    found
}

/// These load in 0.1: the nodes, what is underlined, and words of the message and of the help.
fn old_mistakes() -> Vec<(String, &'static str, &'static str, &'static str)> {
    let switch = r#"<Switch2 variable="{alert}" case_1="Calm" case_2="combat"><Go to="1;1"/><Go to="1;1"/><Go to="1;1"/></Switch2>"#;
    vec![
        (script("x := alert == 'Combt'"), "'Combt'", "not a variant of `Alert`", "`Combat`"),
        (script("x := 'Combt' == 'a' || 'Combt' != alert"), "'Combt' !=", "not a variant", "`Combat`"),
        (script("alert := 'Asleep'"), "'Asleep'", "not a variant", "`Calm`, `Wary`"),
        (script("alert := x > 1 ? 'Calm' : 'Weary'"), "'Weary'", "not a variant", "`Wary`"),
        (switch.to_owned(), "combat", "not a variant", "`Combat`"),
        (r#"<SetBlackboard output_key="alert" value="Clam"/>"#.to_owned(), "Clam", "not a variant", "`Calm`"),
        (
            r#"<SetBlackboard output_key="alert" value="{noise}"/>"#.to_owned(),
            "{noise}",
            "`Vec2` is given",
            "own type",
        ),
        (
            r#"<SetBlackboard output_key="speed" value="fast"/>"#.to_owned(),
            "fast",
            "a number",
            "write a number",
        ),
        (r#"<Go to="1;1" _skipIf="alert"/>"#.to_owned(), "alert", "as a number or a condition", "== 'Calm'"),
        (r#"<Go to="1;1" _skipIf="{target}"/>"#.to_owned(), "{target}", "as a number", "is_set"),
        (script("noise := '3;4;5'"), "'3;4;5'", "cannot be read as `Vec2`", "it has 3"),
        (script("route := '1,2;3'"), "'1,2;3'", "cannot be read as `Vec2[]`", "it has 1"),
        (script("pause := 'soon'"), "'soon'", "not a time", "1.5s"),
        (script("target := 'Bob'"), "'Bob'", "is a handle", "key"),
        (
            script("x := alert == noise"),
            "noise",
            "`Alert` is compared with a value of type `Vec2`",
            "one type",
        ),
        (script("x := target == speed"), "speed", "is compared with a number", "one type"),
        (script("x := 1 + alert"), "alert", "as a number", "=="),
        (script("x := alert > 'Calm'"), "alert", "as a number", "=="),
        (script("noise += 1"), "noise", "as a number", "fields"),
        (script("x := len(speed)"), "speed", "no length", "list or text"),
        (script("x := len(noise)"), "noise", "no length", "list or text"),
        (script("x := len(weather)"), "weather", "no length", ".with::<Weather>"),
        (script("x := is_set('alert')"), "'alert'", "takes a key", "without quotes"),
        (script("x := lenn(route)"), "lenn", "no function `lenn`", "`len`"),
        (script("x := sqrt(2)"), "sqrt", "no function", "`clamp`"),
        (script("x := 1 + min(2)"), "min", "takes 2 arguments, but has 1", "min(a, b)"),
    ]
}

#[test]
fn a_mistake_in_a_file_that_has_always_loaded_is_a_warning() {
    for (nodes, underlined, message, help) in old_mistakes() {
        let found = mistake(&nodes, underlined, message, help);
        assert!(found.is_warning() && !found.is_note(), "{found}");
    }
}

#[test]
fn the_same_mistake_is_an_error_once_the_tree_uses_a_new_form() {
    for (nodes, underlined, message, help) in old_mistakes() {
        for new in
            [&script("y := noise.x"), &script("y := max(1, 2)"), r#"<Every msec="1"><Go to="1;1"/></Every>"#]
        {
            assert!(!mistake(&format!("{nodes}{new}"), underlined, message, help).is_warning());
        }
    }
}

fn new_mistakes() -> Vec<(String, &'static str, &'static str, &'static str)> {
    vec![
        (script("x := noise.z"), ".z", "`Vec2` has no field `z`", "`x`, `y`"),
        (script("x := seen.at.q"), ".q", "`Vec2` has no field `q`", "`x`, `y`"),
        (script("x := seen.moood"), ".moood", "no field", "`mood`"),
        (script("x := seen.mood == 'Wery'"), "'Wery'", "not a variant of `Alert`", "`Wary`"),
        (script("x := seen.armed.very"), ".very", "a number has no field", ""),
        (script("x := cell.z"), ".z", "no field", "`x`, `y`"),
        (script("x := route.len"), ".len", "no field", "len(…)"),
        (script("x := alert.Calm"), ".Calm", "no field", "== 'Calm'"),
        (script("x := target.id"), ".id", "no field", "a handle"),
        (script("x := weather.wet"), ".wet", "`Weather` is not registered", ".with::<Weather>"),
        (script("x := door.open"), ".open", "no registered type has a field `open`", "`door_open`"),
        (script("x := clamp(1, 2)"), "clamp", "takes 3 arguments, but has 2", "clamp(x, low, high)"),
        (script("x := abs(1, 2)"), "abs", "takes 1 argument, but has 2", "abs(x)"),
        (script("x := random()"), "random", "but has 0", "random(low, high)"),
        (script("x := (max(1))"), "max", "but has 1", "max(a, b)"),
        (script("x := rondom(1, 2)"), "rondom", "no function", "`random`"),
        (script("x := random(2, 1)"), "random", "low bound", "random(low, high)"),
        (script("x := min(alert, 1)"), "alert", "as a number", "=="),
        (script("x := min('few', 1)"), "'few'", "a number", "write a number"),
        (script("noise.x := 1"), ":=", "only be read", "whole key"),
        (script("x := 1,5"), ",", "expected a value", "`1.5`"),
    ]
}

#[test]
fn a_mistake_in_a_new_form_is_an_error() {
    for (nodes, underlined, message, help) in new_mistakes() {
        assert!(!mistake(&nodes, underlined, message, help).is_warning());
    }
}

#[test]
fn every_fix_works() {
    let bare = (script("x := alert == Combat"), "", "", "");
    let single_quoted = (r#"<Script code='alert := "Combt"'/>"#.to_owned(), "", "", "");
    let mut fixed = 0;
    for (nodes, ..) in old_mistakes().into_iter().chain(new_mistakes()).chain([bare, single_quoted]) {
        let mut xml = file(&nodes);
        if let [edit] = verdict(&xml)[0].edits() {
            xml.replace_range(edit.range(), edit.text());
            assert_eq!(verdict(&xml), [], "{nodes}");
            fixed += 1;
        }
    }
    assert_eq!(fixed, 11);
}

#[test]
fn a_subtrees_literal_that_its_key_cannot_read_is_reported_at_the_subtree() {
    let xml = r#"<root BTCPP_format="4"><BehaviorTree ID="Inner"><Mirror mood="{mood}"/></BehaviorTree>
        <BehaviorTree ID="Main"><SubTree ID="Inner" mood="Combt"/></BehaviorTree></root>"#;
    let found = verdict(xml);
    assert_eq!((found.len(), found[0].line(), found[0].help()), (1, Some(2), Some("did you mean `Combat`?")));
}

#[test]
fn a_dot_in_braces_is_part_of_the_name_and_is_warned_of_after_a_key() {
    let found =
        mistake(r#"<Pace speed="{noise.x}"/>"#, "{noise.x}", "not a field of `noise`", "noise_x := noise.x");
    assert!(found.is_warning());
    assert_eq!(verdict(&file(r#"<Pace speed="{robot.speed}"/>"#)), []);
    assert!(super::load(r#"<Pace speed="{noise.x}"/>"#).unwrap().keys().any(|key| key == "noise.x"));
    let passed = r#"<root BTCPP_format="4"><BehaviorTree ID="Inner"><Pace speed="{v}"/></BehaviorTree>
        <BehaviorTree ID="Main"><SubTree ID="Inner" v="{noise.x}"/></BehaviorTree></root>"#;
    assert_eq!(verdict(passed)[0].line(), Some(2));
}

#[test]
fn without_the_games_types_a_field_is_only_a_note() {
    let xml = file(&script("x := door.open + noise.q"));
    let mut library = Library::new();
    library.add_xml("npc.xml", &xml).unwrap();
    for found in [library.check(), library.add_palette(&Palette::of::<Npc>().unwrap()).check()] {
        let found = about_types(found);
        assert!(found.len() == 2 && found.iter().all(Diagnostic::is_note), "{found:?}");
    }
    let error = Tree::<Npc>::from_xml(&xml).unwrap_err().to_string();
    assert!(error.contains("`door_open`") && error.contains(".with::<Vec2>"), "{error}");
}

#[test]
fn mocks_run_the_palettes_types_as_their_literals() {
    let code = "alert := 'Fight'; noise := '3;4'; route := '0,0;8,0.5'; cell := '1;2'; \
        seen := 'Bob;3,4;Wary;true;1s;;5'; \
        alert == 'Combat' && noise.y == 4 && len(route) == 2 && cell.y == 2 && seen.at.x == 3 && seen.mood == 'Wary'";
    let library = without_game(&file(&format!(r#"<ScriptCondition code="{code}"/>"#)));
    let mut agent = Mocks::new().tree(&library, "Npc").unwrap().spawn(0);
    let status = agent.tick(&mut (), Duration::ZERO);
    assert_eq!((status, agent.fault().map(|fault| fault.message())), (Status::Success, None));
}

#[test]
fn a_condition_on_variants_that_always_holds_is_still_noticed() {
    let xml = file(r#"<ScriptCondition code="alert != 'Calm' || alert != 'Wary'"/>"#);
    for found in [library(&xml).main_tree::<Npc>().unwrap().warnings(), without_game(&xml).check()] {
        assert!(found.iter().any(|found| found.name() == Some("constant-condition")), "{found:?}");
    }
}

fn expressions() -> impl Strategy<Value = String> {
    let words = "alert wanted noise home cell route numbers health seen target leader pause speed weather other \
        noise.x cell.1 seen.at seen.mood seen.who seen.trail seen.age seen.bounty other.x alert.x \
        'Calm' 'Clam' '3;4' '1,2;3,4' '2s' '' 0 1 2.5 true";
    let word = prop::sample::select(words.split_whitespace().collect::<Vec<_>>()).prop_map(str::to_owned);
    let forms = [
        "A == B",
        "A != B",
        "(A == B)",
        "A > B",
        "(A + B)",
        "A .. B",
        "A && B",
        "!A",
        "(true ? A : B)",
        "len(A)",
        "is_set(A)",
        "min(A, B)",
        "abs(A)",
        "(alert := A)",
        "(home := A)",
        "(other := A)",
        "(health += A)",
    ];
    word.prop_recursive(2, 4, 2, move |inner| {
        (prop::sample::select(forms.to_vec()), inner.clone(), inner)
            .prop_map(|(form, a, b)| form.replace('A', "\0").replace('B', &b).replace('\0', &a))
    })
}

#[test]
fn check_gives_the_games_verdict_on_any_expression_and_what_loads_runs_without_a_panic() {
    check(300, expressions(), |expression| {
        let nodes = script(&format!("x := {expression}"));
        verdict(&file(&nodes));
        if let Ok(tree) = super::load(&nodes) {
            spawn(&tree).tick(&mut (), Duration::ZERO);
        }
        Ok(())
    });
}

#[test]
fn a_script_of_very_many_mistakes_draws_only_a_few_messages() {
    let code = format!("x := noise.x; {}", "x := sqrt(1) + len(speed) + noise.q; ".repeat(5000));
    assert_eq!(super::load(&script(&code)).unwrap_err().diagnostics().len(), 50);
}
