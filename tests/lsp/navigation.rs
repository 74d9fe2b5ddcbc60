//! Definition, references and rename.

use std::fs;
use std::path::Path;
use std::time::Duration;

use serde_json::Value;
use tickwood::{Library, Mocks, Profile};

use crate::{Editor, bytes_of, tree_files};

const MAIN: &str = r#"<root BTCPP_format="4" main_tree_to_execute="Main">
  <include path="parts.xml"/>
  <BehaviorTree ID="Main">
    <Keys><Key name="hp" default="3"/></Keys>
    <Sequence><!-- 🐉 hp -->
      <Script code="hp += 1; mp := 0; $alarm := 'hp'"/>
      <SubTree ID="Shared" _autoremap="true"/>
      <SubTree ID="Passed" hp="{=}" left="{ hp }"/>
      <SubTree ID="Apart"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Tough" extends="Main"><Keys><Key name="hp" default="9"/></Keys></BehaviorTree>
</root>"#;

const PARTS: &str = "\u{feff}<root BTCPP_format='4'>\r
  <BehaviorTree ID='Shared'><Rest _skipIf='6 &lt; hp'/></BehaviorTree>\r
  <BehaviorTree ID='Passed'><Heal _skipIf='hp + left > 12'/></BehaviorTree>\r
  <BehaviorTree ID='Apart'><Hide _skipIf='hp := 1; @hp > 7' _post='$alarm := 2'/></BehaviorTree>\r
</root>";

fn editor() -> Editor {
    let project = "version = 1\ntrees = ['main.xml']\nkeys = ['mp']";
    Editor::with(&[("tickwood.toml", project), ("main.xml", MAIN), ("parts.xml", PARTS)])
}

/// Each as its file, its line and its text.
fn places(editor: &Editor, locations: &Value) -> String {
    let place = |location: &Value| {
        let name = location["uri"].as_str().unwrap().strip_prefix(&editor.uri("")).unwrap();
        let (text, line) = (editor.read(name), location["range"]["start"]["line"].as_u64().unwrap() + 1);
        format!("{}:{line} {}", name.trim_end_matches(".xml"), &text[bytes_of(&location["range"], &text)])
    };
    locations.as_array().unwrap().iter().map(place).collect::<Vec<_>>().join(", ")
}

#[test]
fn definitions_and_references_follow_remapping_through_files() {
    let cases = [
        ("definition", "main.xml", "\"Pas‸sed", "parts:3 Passed"),
        ("definition", "main.xml", "par‸ts.xml", "parts:1 "),
        ("definition", "parts.xml", "+ le‸ft", "main:4 hp"),
        ("definition", "parts.xml", "@h‸p", "main:4 hp"),
        ("definition", "main.xml", "h‸p\" default=\"9", "main:4 hp"),
        ("references", "main.xml", "ID=\"Ma‸in", "main:1 Main, main:3 Main, main:12 Main"),
        ("references", "parts.xml", "'h‸p := 1", "parts:4 hp"),
        ("references", "parts.xml", "$al‸arm", "main:6 $alarm, parts:4 $alarm"),
        (
            "references",
            "main.xml",
            "h‸p += 1",
            "main:4 hp, main:6 hp, main:8 =, main:8 hp, main:8 hp, main:8 left, main:12 hp, \
             parts:2 hp, parts:3 hp, parts:3 left, parts:4 @hp",
        ),
    ];
    let mut editor = editor();
    editor.write("parts.xml", PARTS.trim_start_matches('\u{feff}'));
    for (method, name, place, expected) in cases {
        let found = editor.ask_at(method, name, place, "").unwrap();
        assert_eq!(places(&editor, &found), expected, "{method} of {place}");
    }
}

#[test]
fn a_rename_changes_only_what_it_must_and_the_tree_runs_the_same() {
    let in_main = [("name=\"hp", "name=\"new"), ("hp +=", "new +="), ("{=}", "{new}"), ("{ hp }", "{ new }")];
    let cases: [(&str, &[(&str, &str)]); 5] = [
        ("h‸p += 1", &[&in_main[..], &[("&lt; hp", "&lt; new"), ("@hp", "@new")]].concat()),
        ("h‸p=\"{=}", &[("hp=\"{=}", "new=\"{hp}"), ("hp + left", "new + left")]),
        ("le‸ft", &[("left", "new")]),
        ("$al‸arm", &[("$alarm", "$new")]),
        ("Pas‸sed", &[("Passed", "new")]),
    ];
    for (place, changes) in cases {
        let mut editor = editor();
        let runs = |editor: &Editor| {
            ["Main", "Tough"].map(|id| editor.run(&format!("run --tree {id} --ticks 8 --events")))
        };
        let before = runs(&editor);
        let edit = editor.ask_at("rename", "main.xml", place, "new").unwrap();
        editor.apply(&edit);
        for (name, old) in [("main.xml", MAIN), ("parts.xml", PARTS)] {
            let expected = changes.iter().fold(old.to_owned(), |text, (old, new)| text.replace(old, new));
            assert_eq!(editor.read(name), expected, "{place}");
        }
        assert_eq!(runs(&editor), before);
    }
}

#[test]
fn in_version_3_a_bare_name_on_a_sub_tree_is_renamed() {
    let text = "<root main_tree_to_execute='A'><BehaviorTree ID='A'><Sequence><Find out='{door}'/>
        <SubTree ID='B' goal='door'/></Sequence></BehaviorTree>
        <BehaviorTree ID='B'><Go to='{goal}'/></BehaviorTree></root>";
    let mut editor = Editor::with(&[("a.xml", text)]);
    let edit = editor.ask_at("rename", "a.xml", "{do‸or}", "gate").unwrap();
    editor.apply(&edit);
    assert_eq!(editor.read("a.xml"), text.replace("door", "gate"));
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    let mut editor = editor();
    let cases = [
        ("le‸ft", "hp", "There is a key `hp` already, at parts.xml:3."),
        ("m‸p :=", "mana", "`mp` is the game's name"),
        ("le‸ft", "2 b", "A key's name has"),
        ("le‸ft", "true", "`true` is a value"),
        ("le‸ft", "name", "That would change what a tree does"),
        ("Pas‸sed", "Apart", "There is a tree `Apart` already."),
        ("<Scr‸ipt", "x", "Only a tree or a key"),
    ];
    for (place, new_name, reason) in cases {
        let refusal = editor.ask_at("rename", "main.xml", place, new_name).unwrap_err();
        assert!(refusal.contains(reason), "{place}: {refusal}");
    }
    editor.write("parts.xml", "<root><Beh");
    assert!(editor.ask_at("rename", "main.xml", "h‸p += 1", "life").unwrap_err().starts_with("Mend"));
}

#[test]
fn a_port_of_a_choice_is_renamed_in_all_its_candidates_but_they_keep_their_ids() {
    let mut editor = Editor::with(&[("a.xml", crate::CHOICE)]);
    assert!(editor.ask_at("rename", "a.xml", "ID='UseB‸ench", "UseSeat").unwrap_err().contains("by its ID"));
    let found = editor.ask_at("definition", "a.xml", "Us‸e*", "").unwrap();
    assert_eq!(places(&editor, &found), "a:5 UseBench, a:6 UseDoor");
    let edit = editor.ask_at("rename", "a.xml", "on='{th‸ing}", "item").unwrap();
    editor.apply(&edit);
    assert_eq!(editor.read("a.xml"), crate::CHOICE.replace("thing", "item"));
}

/// The first key in braces of each file that runs alone.
#[test]
fn real_files_run_the_same_after_a_rename() {
    let mut editor = Editor::with(&[]);
    for text in
        tree_files(Path::new("../shared/trees")).iter().filter_map(|file| fs::read_to_string(file).ok())
    {
        let text = text.trim_start_matches('\u{feff}');
        let run = |text: &str| {
            let mut library = Library::new();
            library.add_xml("real.xml", text).ok()?;
            let tree = Mocks::new().tree(&library, library.main_id().ok()?).ok()?;
            let (mut agent, mut profile) = (tree.spawn(1), Profile::new(&tree));
            (0..20).for_each(|_| _ = agent.tick_with(&mut (), Duration::from_millis(100), &mut profile));
            let counts =
                profile.nodes().iter().map(|node| (node.successes, node.failures, node.faults)).collect();
            Some::<(Vec<_>, _)>((counts, tree.keys().count()))
        };
        let (Some(before), Some(brace)) = (run(text), text.find("=\"{")) else { continue };
        editor.write("real.xml", text);
        let marked = format!("{}‸{}", &text[..brace + 3], &text[brace + 3..]);
        match editor.ask("rename", "real.xml", &marked, "renamed") {
            Ok(edit) => editor.apply(&edit),
            // It is in a comment, or is no key.
            Err(reason) if reason.starts_with("Only a tree or a key") => continue,
            Err(reason) => panic!("{reason}\n{marked}"),
        }
        assert_ne!(editor.read("real.xml"), text);
        assert_eq!(run(&editor.read("real.xml")), Some(before), "{marked}");
    }
}
