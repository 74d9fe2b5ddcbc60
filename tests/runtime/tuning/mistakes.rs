//! Each mistake is one error with its line and its fix, from the game and from `check` alike.

use tickwood::{Diagnostic, Library, Palette};

use super::{archetype, file, tree};
use crate::types::{Npc, types};

const IDLE: &str = "<AlwaysSuccess/>";

fn errors(
    library: &mut Library,
    xml: &str,
    compile: impl Fn(&Library) -> Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    let found = library
        .add_xml("npc.xml", xml)
        .map_or_else(|error| error.diagnostics().to_vec(), |library| compile(library));
    found.into_iter().filter(|found| !found.is_warning()).collect()
}

/// The mistake stands on the second line of `trees`.
#[track_caller]
fn assert_refused(trees: &str, message: &str, help: &str) {
    let load = |library: &Library| library.main_tree::<Npc>().unwrap_err().diagnostics().to_vec();
    let found = errors(Library::new().add_types(&types()), &file(trees), load);
    let [error] = &found[..] else { panic!("expected one error, found {found:?}") };
    assert!(error.message().contains(message) && error.help().unwrap().contains(help), "{error:?}");
    assert_eq!(error.line(), Some(2), "{error:?}");

    // As the command has it: from a file, and without the game's types.
    let palette = Palette::of::<Npc>().unwrap().with_library(Library::new().add_types(&types())).to_xml();
    let palette = Library::new().add_xml("palette.xml", &palette).unwrap().palette().clone();
    let checked = errors(Library::new().add_palette(&palette), &file(trees), Library::check);
    let words = |found: &[Diagnostic]| {
        found.iter().map(|found| (found.line(), found.message().to_owned())).collect::<Vec<_>>()
    };
    assert_eq!(words(&checked), words(&found));
}

#[test]
fn a_badly_written_key_is_refused() {
    for (keys, message, help) in [
        ("<Key name='a'/>\n<Key name='a'/>", "already declared, on line 1", "delete one"),
        ("\n<Key default='1'/>", "needs the attribute `name`", "add `name"),
        ("\n<Key name='{a}'/>", "without braces", "did you mean `a`?"),
        ("\n<Key name='@a'/>", "only its own keys", "outermost tree"),
        ("\n<Key name='a,b'/>", "cannot be a key's name", "letters"),
        ("\n<Key name='a' defualt='1'/>", "no attribute `defualt`", "did you mean `default`?"),
        ("\n<Key name='a' value='1'/>", "no attribute `value`", "did you mean `default`?"),
        ("\n<Key name='a' step='1'/>", "no attribute `step`", "it takes `name`, `type`"),
        ("\n<key name='a'/>", "cannot stand inside `Keys`", "<Key name"),
        ("<Key name='a'>\n<Key name='b'/></Key>", "inside a `Key`", "`/>`"),
    ] {
        assert_refused(&tree("Main", keys, IDLE), message, help);
    }
}

#[test]
fn keys_in_the_wrong_place_are_refused() {
    for (contents, message, help) in [
        ("<AlwaysSuccess/>\n<Keys/>", "must be the first child", "move"),
        ("<Keys/>\n<Keys/><AlwaysSuccess/>", "must be the first child", "move"),
        ("\n<Key name='a'/><AlwaysSuccess/>", "directly inside a tree", "inside `<Keys>"),
        ("\n<keys><Key name='a'/></keys><AlwaysSuccess/>", "one top node", "did you mean `Keys`?"),
        ("<Keys/><AlwaysSuccess/>\n<AlwaysSuccess/>", "this one has 2", "`Sequence`"),
    ] {
        assert_refused(&format!("<BehaviorTree ID='Main'>{contents}</BehaviorTree>"), message, help);
    }
}

#[test]
fn a_wrong_type_default_or_range_is_refused() {
    for (parts, message, help) in [
        ("type='Alret'", "there is no type `Alret`", "did you mean `Alert`?"),
        ("type='vec2[]'", "there is no type `vec2[]`", "did you mean `Vec2[]`?"),
        ("type='Vec&lt;Alert>'", "there is no type `Vec<Alert>`", "did you mean `Alert[]`?"),
        ("type='float'", "there is no type `float`", "did you mean `real`?"),
        ("type='Quaternion'", "there is no type", "write one of `Alert`"),
        ("type='Alert' default='Clam'", "`Clam` is not", "did you mean `Calm`?"),
        ("type='Vec2' default='1;2;3'", "a list of 2", "it has 3"),
        ("type='real' default='1,5'", "not a number", "`1.5`"),
        ("type='Entity' default='7'", "is a handle", "use a key"),
        ("default='{other}'", "takes a literal", "the value itself"),
        ("default='3' min='4'", "`3` is below the `min` of `a`", "at least `4`"),
        ("default='41' max='40'", "`41` is above the `max` of `a`", "at most `40`"),
        ("type='duration' default='2s' max='1500ms'", "above the `max`", "at most `1500ms`"),
        ("type='int[]' default='1;9;2' max='5'", "`9` is above", "at most `5`"),
        ("default='far' max='40'", "not a number or a time", "delete the key's `min`"),
        ("min='low'", "not a number or a time", "such as `2.5`"),
        ("min='5' max='4'", "above the key's `max`", "lower it"),
        ("type='Alert' min='0'", "only numbers and times have a range", "delete `min`"),
    ] {
        assert_refused(&tree("Main", &format!("\n<Key name='a' {parts}/>"), IDLE), message, help);
    }
}

#[test]
fn what_nodes_make_of_a_key_is_held_to_its_declaration() {
    for (keys, nodes, message, help) in [
        ("\n<Key name='a' default='Clam'/>", "<Pose mood='{a}'/>", "`Clam` is not", "`Calm`"),
        ("\n<Key name='a' default='Rian'/>", "<Dress weather='{a}'/>", "`Rian` is not one of", "`Rain`"),
        ("\n<Key name='a' default='Clam'/>", "<Mirror mood='{a}'/>", "`Clam` is not", "`Calm`"),
        (
            "\n<Key name='a' default='Rain'/>",
            "<Forecast weather='{a}'/>",
            "has not registered `Weather`",
            "add_types",
        ),
        ("\n<Key name='a' min='0'/>", "<Pose mood='{a}'/>", "only numbers and times have a range", "delete"),
        ("<Key name='a' type='Vec2'/>", "\n<Pose mood='{a}'/>", "is declared as `Vec2`", "npc.xml:1"),
        ("<Key name='a' type='text'/>", "\n<Pace speed='{a}'/>", "is declared as `text`", "npc.xml:1"),
        ("<Key name='a' type='Alert'/>", "\n<Script code=\"a := 'Clam'\"/>", "not a variant", "`Calm`"),
        ("<Key name='a' type='Vec2'/>", "\n<Script code='b := a.z'/>", "`z`", "`x`"),
        ("<Key name='a' min='0'/>", "\n<Script code='a := -1'/>", "`-1` is below the `min`", "at least `0`"),
        ("<Key name='a' max='40'/>", "\n<Script code='a > 50; a = 41'/>", "`41` is above", "at most `40`"),
        ("\n<Key name='a' default='1,5'/>", "<Pace speed='{a}'/>", "not a number", "`1.5`"),
        (
            "<Key name='a' max='40'/>",
            "\n<SetBlackboard output_key='a' value='50'/>",
            "above the `max`",
            "npc.xml:1",
        ),
    ] {
        assert_refused(&tree("Main", keys, nodes), message, help);
    }
}

#[test]
fn what_a_caller_passes_in_is_held_to_the_subtrees_keys() {
    let walk = |parts: &str| tree("Walk", &format!("<Key name='speed' {parts}/>"), IDLE);
    let call = |keys: &str, speed: &str| tree("Main", keys, &format!("<SubTree ID='Walk' speed='{speed}'/>"));
    assert_refused(&(walk("max='6'") + "\n" + &call("", "7")), "above the `max` of `speed`", "at most `6`");
    assert_refused(&(walk("type='Alert'") + "\n" + &call("", "Clam")), "`Clam` is not", "`Calm`");
    let fast = call("\n<Key name='pace' default='7'/>", "{pace}");
    assert_refused(&(walk("max='6'") + &fast), "above the `max` of `speed`", "npc.xml:1");
    let moody = call("<Key name='pace' type='Alert'/>", "{pace}");
    assert_refused(&(moody + "\n" + &walk("type='real'")), "is declared as `Alert`", "npc.xml:1");
}

#[test]
fn a_broken_extends_is_refused() {
    let guard = tree("Guard", "<Key name='sight' type='real' max='40'/>", IDLE);
    for (trees, message, help) in [
        (archetype("Main", "Gaurd", ""), "there is no tree `Gaurd`", "did you mean `Guard`?"),
        (archetype("Main", "Main", ""), "cannot extend itself: `Main` → `Main`", "an `ID` other"),
        (
            archetype("Main", "B", "") + &archetype("B", "Main", ""),
            "`Main` → `B` → `Main`",
            "give one of them nodes",
        ),
        (archetype("Main", "Guard", "<Key name='sight' default='50'/>"), "above the `max`", "npc.xml:1"),
        (
            archetype("Main", "Guard", "<Key name='sight' type='int'/>"),
            "is `real` in the tree that",
            "delete `type`",
        ),
        (
            "<BehaviorTree ID='Main' extend='Guard'/>".to_owned(),
            "this tree is empty",
            "did you mean `extends`?",
        ),
    ] {
        assert_refused(&format!("{guard}\n{trees}"), message, help);
    }
}

#[test]
fn a_tree_cannot_contain_its_own_archetype() {
    let xml = file(&(tree("Main", "", "<SubTree ID='Twin'/>") + &archetype("Twin", "Main", "")));
    let found = errors(&mut Library::new(), &xml, Library::check);
    assert_eq!(found[0].message(), "a tree cannot contain itself: `Main` → `Twin` → `Main`");
}
