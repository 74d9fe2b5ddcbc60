//! The server's messages are those of `check`, in the right places, with their fixes.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tickwood::Library;

use crate::client::{Client, end_of, uri};
use crate::{Editor, GUARD, bytes_of, close, messages, tree_files};

#[test]
fn they_equal_those_of_check_for_every_file() {
    let mut client = Client::start();
    let folders = ["tests/data/trees", "tests/data/games", "../shared/trees"];
    let mut compared = 0;
    for file in folders.iter().flat_map(|folder| tree_files(Path::new(folder))) {
        let mut library = Library::new();
        let found =
            library.load(&file).map_or_else(|error| error.diagnostics().to_vec(), |library| library.check());
        let mut expected: Vec<_> = (found.iter())
            .map(|one| {
                let severity = 1 + u64::from(one.is_warning()) + u64::from(one.is_note());
                let text = one.message().to_owned()
                    + &one.help().map_or(String::new(), |help| format!("\nhelp: {help}"));
                let place = (one.line().unwrap_or(1), one.column().unwrap_or(1));
                (uri(&Path::new(one.file()).canonicalize().unwrap()), place, severity, text)
            })
            .collect();
        let text = String::from_utf8_lossy(&fs::read(&file).unwrap()).into_owned();
        client.open(&uri(&file), text.trim_start_matches('\u{feff}'));
        messages(&mut client, &uri(&file));
        let mut shown = Vec::new();
        for (uri, latest) in &client.published {
            for one in latest["diagnostics"].as_array().unwrap() {
                let [line, column] = ["line", "character"]
                    .map(|part| one["range"]["start"][part].as_u64().unwrap() as usize + 1);
                let text = one["message"].as_str().unwrap().to_owned();
                shown.push((uri.clone(), (line, column), one["severity"].as_u64().unwrap(), text));
            }
        }
        expected.sort();
        shown.sort();
        assert_eq!(shown, expected, "{file:?}");
        compared += shown.len();
        close(&mut client, &uri(&file));
    }
    assert!(compared > 0);
}

#[test]
fn places_and_fixes_are_right_after_emoji_crlf_and_a_byte_order_mark() {
    for (mark, line_end) in [("", "\n"), ("", "\r\n"), ("\u{feff}", "\r\n"), ("\u{feff}", "")] {
        let text = format!(
            "{mark}<BehaviorTree><!-- 🐉 -->{line_end}<Loop name='🦀é' Times='2'><Nap/></Loop></BehaviorTree>"
        );
        let main = "<root BTCPP_format='4'><include path='nap.xml'/></root>";
        let mut editor = Editor::with(&[("nap.xml", &text), ("main.xml", main)]);
        // Read from the disk, and then from the editor.
        for name in ["main.xml", "nap.xml"] {
            editor.client.open(&editor.uri(name), editor.read(name).trim_start_matches('\u{feff}'));
            assert_eq!(&text[bytes_of(&editor.messages("nap.xml")[0]["range"], &text)], "Times");
        }
        let fixes = editor.client.ask("codeAction", &editor.uri("nap.xml"), &end_of(""), "").unwrap();
        assert_eq!(fixes[0]["title"], "Change to `times`");
        editor.apply(&fixes[0]["edit"]);
        assert_eq!(editor.read("nap.xml"), text.replace("Times", "times"));
        assert_eq!(editor.messages("nap.xml"), [] as [Value; 0]);
    }
}

#[test]
fn a_fix_is_titled_without_the_rest_of_its_help() {
    let models = "<TreeNodesModel><Action ID='See'><output_port name='who'/></Action>\
                  <Action ID='Chase'><input_port name='who'/></Action></TreeNodesModel>";
    let nodes = "<Sequence><See who='{thief}'/><Chase who='{theif}'/></Sequence>";
    let text = format!("<root BTCPP_format='4'><BehaviorTree ID='A'>{nodes}</BehaviorTree>{models}</root>");
    let mut editor = Editor::with(&[("a.xml", &text)]);
    editor.client.open(&editor.uri("a.xml"), &text);
    let fixes = editor.client.ask("codeAction", &editor.uri("a.xml"), &end_of(""), "").unwrap();
    assert_eq!(fixes[0]["title"], "Change to `thief`");
}

#[test]
fn a_byte_order_mark_that_the_editor_sends_counts_as_a_character() {
    let mut editor = Editor::with(&[]);
    editor
        .client
        .open(&editor.uri("new.xml"), "\u{feff}<BehaviorTree><Loop Times='2'><Nap/></Loop></BehaviorTree>");
    assert_eq!(editor.messages("new.xml")[0]["range"]["start"], json!({ "line": 0, "character": 21 }));
}

#[test]
fn an_unsaved_edit_shows_in_other_files_until_it_is_undone() {
    let mut editor = Editor::in_game();
    let (patrol, start) = (editor.uri("ai/patrol.xml"), "<BehaviorTree ID=\"Patrol");
    editor.client.open(&patrol, &editor.read("ai/patrol.xml"));
    assert_eq!(editor.messages("ai/guard.xml"), [] as [Value; 0]);
    editor.client.replace(&patrol, &end_of(start), &end_of(start), "🐉");
    assert!(editor.messages("ai/guard.xml")[0]["message"].as_str().unwrap().contains("no tree `Patrol`"));
    editor.client.replace(&patrol, &end_of(start), &end_of(&format!("{start}🐉")), "");
    assert_eq!(editor.messages("ai/guard.xml"), [] as [Value; 0]);
}

#[test]
fn a_change_on_the_disk_is_noticed_unasked() {
    let mut editor = Editor::in_game();
    editor.client.open(&editor.uri("ai/guard.xml"), GUARD);
    editor.messages("ai/guard.xml");
    editor.write("ai/new.xml", "<BehaviorTree ID='New'><Fly/></BehaviorTree>");
    while !editor.client.published.contains_key(&editor.uri("ai/new.xml")) {
        editor.client.receive();
    }
}

#[test]
fn other_xml_is_left_alone() {
    let mut editor = Editor::in_game();
    for text in ["<project><‸</project>", "<root><item a=‸></root>", "‸"] {
        assert_eq!(editor.ask("completion", "pom.xml", text, ""), Ok(Value::Null));
    }
    assert!(editor.client.published.is_empty());
}

#[test]
fn a_broken_or_missing_project_file_palette_or_profile_is_told_once_and_the_rest_works() {
    let cases = [
        ("version = 1\ntrees = [", "the project file"),
        ("version = 1\ntrees = ['ai']\npalettes = ['none.xml']", "the palette"),
        ("version = 1\ntrees = ['ai']\npalettes = ['junk']", "the palette"),
        ("version = 1\ntrees = ['ai']\nprofiles = ['none.json']", "the profile"),
        ("version = 1\ntrees = ['ai']\nprofiles = ['junk']", "the profile"),
    ];
    for (project, subject) in cases {
        let text = "<BehaviorTree><Loop Times='2'><‸Nap/></Loop></BehaviorTree>";
        let mut editor = Editor::with(&[("tickwood.toml", project), ("junk", "<{"), ("ai/a.xml", "")]);
        for _ in 0..2 {
            assert!(editor.ask("completion", "ai/a.xml", text, "").unwrap().to_string().contains("Sequence"));
            assert_eq!(editor.messages("ai/a.xml").len(), 1);
        }
        let shown = &editor.client.shown;
        assert!(shown.len() == 1 && shown[0].contains(subject), "{shown:?}");
    }
}

#[test]
fn a_wrong_request_is_refused_and_shutdown_ends_it_well() {
    let mut client = Client::start();
    client.notify("textDocument/didOpen", json!(3));
    assert!(client.request("textDocument/hover", json!({})).is_err());
    assert!(client.request("textDocument/references", json!([])).is_err());
    assert!(client.request("teleport", json!({})).is_err());
    client.request("shutdown", Value::Null).unwrap();
    client.notify("exit", Value::Null);
    assert!(client.server.wait().unwrap().success());
}
