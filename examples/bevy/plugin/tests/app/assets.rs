//! Trees as files, which the tests edit on disk.

use std::fs;

use bevy_asset::Assets;
use bevy_tickwood::TreeFile;
use bevy_tickwood::prelude::*;
use bevy_tickwood::tickwood::{Library, Types};

use crate::stage::{Dog, Npc, Stage, logged};

fn file(includes: &[&str], id: &str, nodes: &str) -> String {
    let includes: String = includes.iter().map(|path| format!("<include path='{path}'/>")).collect();
    format!(
        "<root main_tree_to_execute='{id}'>{includes}\n<BehaviorTree ID='{id}'>{nodes}</BehaviorTree></root>"
    )
}

fn says(n: i32) -> String {
    format!("<Say n='{n}'/>")
}

fn stage(files: &[(&str, &str)]) -> Stage {
    Stage::with(TickwoodPlugin::default(), files)
}

#[test]
fn an_edit_of_a_nested_include_wakes_a_sleeper_and_keeps_its_keys_and_its_task() {
    let deep = |nodes| file(&[], "Deep", nodes);
    let mut stage = stage(&[
        (
            "ai/main.xml",
            &file(&["more/sub.xml"], "Main", "<Keys><Key name='kept'/></Keys><SubTree ID='Sub'/>"),
        ),
        ("ai/more/sub.xml", &file(&["../../deep.xml"], "Sub", "<SubTree ID='Deep'/>")),
        ("deep.xml", &deep("<Work n='1'/>")),
    ]);
    let npc = stage.spawn(stage.load("ai/main.xml").with_key("kept", 5));
    stage.play_until_said("+1");
    stage.write("deep.xml", &deep("<Work n='2'/>"));
    stage.play_until(|stage| stage.job(npc).unwrap().0 == 2);
    assert_eq!((stage.journal(), stage.brain_of(npc).get("kept")), (String::new(), Ok(Some(5))));

    stage.write("deep.xml", &deep("<Hold/>"));
    stage.play_until_said("-2");
    stage.write("deep.xml", &deep("<Work n='3'/>"));
    stage.play_until_said("halt, +3");
}

#[test]
fn errors_and_warnings_are_logged_once_and_the_last_sound_tree_plays_on() {
    let mut stage = stage(&[("broken.xml", &file(&[], "Main", &says(1)))]);
    let npc = stage.spawn(stage.load("broken.xml"));
    stage.play_until_said("1");
    stage.write("broken.xml", &file(&[], "Main", "<Shout/>"));
    stage.play_until_error(npc, "broken.xml:2");
    stage.journal();
    stage.spawn(stage.load("broken.xml"));
    assert_eq!((stage.play(2), logged("Shout")), ("1, 1, 1, 1".into(), vec!["ERROR".into()]));

    stage.write(
        "broken.xml",
        &file(&[], "Main", "<Selector><AlwaysSuccess/><Hold name='unreached'/></Selector>"),
    );
    stage.play_until(|stage| stage.error(npc).is_none());
    assert_eq!(logged("name='unreached'"), ["WARN"]);
}

#[test]
fn a_missing_file_or_include_is_named_and_picked_up_when_it_is_created() {
    let mut stage = stage(&[("ai/other.xml", "")]);
    let npc = stage.spawn(stage.load("ai/main.xml"));
    stage.play_until_error(npc, "cannot read `ai/main.xml`");
    stage.write("ai/main.xml", &file(&["late.xml"], "Main", "<SubTree ID='Late'/>"));
    stage.play_until_error(npc, "cannot read `ai/late.xml`");
    stage.write("ai/late.xml", &file(&[], "Late", &says(1)));
    stage.play_until_said("1");
    stage.write("ai/main.xml", &file(&["../../out.xml"], "Main", "<Hold/>"));
    stage.play_until_error(npc, "`../../out.xml` is not a file inside");
}

#[test]
fn files_that_include_each_other_are_an_error_however_often_they_are_saved() {
    let (a, b) = (|n| file(&["b.xml"], "A", &says(n)), |includes: &[&str], n| file(includes, "B", &says(n)));
    let mut stage = stage(&[("a.xml", &a(1)), ("b.xml", &b(&["a.xml"], 2))]);
    let npcs = ["a.xml", "b.xml"].map(|path| stage.spawn(stage.load(path)));
    stage.play_until_error(npcs[0], "these files include each other: a.xml → b.xml → a.xml");
    stage.play_until_error(npcs[1], "these files include each other: b.xml → a.xml → b.xml");
    stage.write("a.xml", &format!("\n\n{}", a(3)));
    stage.play_until_error(npcs[1], "a.xml:3");
    stage.write("b.xml", &b(&[], 4));
    stage.play_until(|stage| ["3, 4", "4, 3"].contains(&&*stage.journal()));
}

#[test]
fn an_include_can_be_reversed() {
    let tree = |includes: &[&str], id, n| file(includes, id, &says(n));
    let mut stage = stage(&[("a.xml", &tree(&["b.xml"], "A", 1)), ("b.xml", &tree(&[], "B", 1))]);
    _ = ["a.xml", "b.xml"].map(|path| stage.spawn(stage.load(path)));
    stage.play_until_said("1, 1");
    stage.write("a.xml", &tree(&[], "A", 2));
    stage.write("b.xml", &file(&["a.xml"], "B", "<SubTree ID='A'/>"));
    stage.play_until_said("2, 2");
    stage.write("a.xml", &tree(&[], "A", 3));
    stage.play_until_said("3, 3");
}

#[test]
fn trees_have_the_games_types_and_constants_and_an_archetype_has_its_own_defaults() {
    #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    enum Alert {
        Calm,
        Combat,
    }

    let guard = "<Keys><Key name='alert' type='Alert' default='Calm'/></Keys><Script code='pace := RUN'/>";
    let sniper = "<root><include path='guard.xml'/><BehaviorTree ID='Sniper' extends='Guard'>
        <Keys><Key name='alert' default='Combat'/></Keys></BehaviorTree></root>";
    let mut library = Library::new();
    library.add_constant("RUN", 6);
    let plugin =
        TickwoodPlugin::default().with_library(library).with_types(Types::new().with::<Alert>("Alert"));
    let mut stage = Stage::with(plugin, &[("guard.xml", &file(&[], "Guard", guard)), ("sniper.xml", sniper)]);
    for (id, alert) in [("Guard", Alert::Calm), ("Sniper", Alert::Combat)] {
        let npc = stage.spawn(stage.load("sniper.xml").with_tree(id));
        stage.play_until(|stage| stage.brain_of(npc).agent().is_some());
        assert_eq!(
            (stage.brain_of(npc).get("alert"), stage.brain_of(npc).get("pace")),
            (Ok(Some(alert)), Ok(Some(6)))
        );
    }
    let npc = stage.spawn(stage.load("sniper.xml").with_tree("Snipper"));
    stage.play_until_error(npc, "did you mean `Sniper`");
}

#[test]
fn a_new_file_in_a_folder_is_a_new_smart_object() {
    let villager = "<BehaviorTree ID='Villager'><SubTree ID='{use}' among='Use*'/></BehaviorTree>";
    let files = [
        ("villager.xml", villager),
        ("things/bench.xml", &file(&[], "UseBench", &says(1))),
        ("things/notes.txt", "?"),
    ];
    let mut stage = Stage::with(TickwoodPlugin::default().with_folder("things"), &files);
    let npc = stage.spawn(stage.load("villager.xml").with_key("use", "UseBench"));
    stage.play_until_said("1");
    stage.write("things/well.xml", &file(&[], "UseWell", &says(2)));
    stage.set(npc, "use", "UseWell");
    stage.play_until_said("2");
    fs::remove_file(stage.folder().join("things/bench.xml")).unwrap();
    stage.play_until(|stage| stage.trees().tree(stage.brain_of(npc)).unwrap().find("UseBench").is_err());
}

#[test]
fn a_missing_folder_is_named() {
    let mut stage = Stage::with(TickwoodPlugin::default().with_folder("thingz"), &[]);
    let npc = stage.npc("<Hold/>");
    stage.play_until_error(npc, "cannot read `thingz`");
}

#[test]
fn two_kinds_can_use_one_file_and_each_judges_it_by_its_own_leaves() {
    let mut stage = stage(&[("both.xml", &file(&[], "Main", "<Bark/>"))]);
    stage.app.add_plugins(TickwoodPlugin::<Dog>::default());
    let (npc, dog) = (stage.spawn(stage.load("both.xml")), stage.load::<Dog>("both.xml"));
    stage.world().spawn(dog);
    stage.play_until_error(npc, "Bark");
    stage.play_until_said("bark 100ms");
}

#[test]
fn files_are_unloaded_with_their_last_brain_and_can_be_loaded_again() {
    let mut stage = stage(&[
        ("main.xml", &file(&["sub.xml"], "Main", "<SubTree ID='Sub'/>")),
        ("sub.xml", &file(&[], "Sub", &says(1))),
    ]);
    for _ in 0..2 {
        let npc = stage.spawn(stage.load::<Npc>("main.xml"));
        stage.play_until_said("1");
        stage.world().despawn(npc);
        stage.play_until(|stage| stage.world().resource::<Assets<TreeFile>>().is_empty());
    }
}

#[test]
fn a_file_as_windows_saves_it_loads_with_its_includes() {
    let mut stage = stage(&[("more/sub.xml", &file(&[], "Sub", &says(1)))]);
    let text =
        format!("\u{feff}{}", file(&["more\\sub.xml"], "Main", "<SubTree ID='Sub'/>").replace('\n', "\r\n"));
    fs::write(
        stage.folder().join("main.xml"),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    )
    .unwrap();
    stage.spawn(stage.load("main.xml"));
    stage.play_until_said("1");
}
