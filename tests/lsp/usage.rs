//! A profile's figures beside the nodes.

use crate::{Editor, GUARD, bytes_of};

fn hints(editor: &mut Editor, name: &str, text: &str) -> Vec<String> {
    let hints = editor.ask("inlayHint", name, text, "").unwrap();
    let hint = |hint: &serde_json::Value| {
        let line = text.lines().nth(hint["position"]["line"].as_u64().unwrap() as usize).unwrap();
        format!(
            "{} {}",
            line.trim()[1..].split([' ', '>', '/']).next().unwrap(),
            hint["label"].as_str().unwrap()
        )
    };
    hints.as_array().unwrap().iter().map(hint).collect()
}

#[test]
fn each_node_shows_its_usage_also_after_an_edit_and_an_unused_branch_is_dimmed() {
    let mut editor = Editor::in_game();
    editor.run("run --leaf SeesEnemy=SFFF --ticks 8 --profile guard.json");
    editor.write("tickwood.toml", &(editor.read("tickwood.toml") + "profiles = ['guard.json']"));
    let text = GUARD.replace("<Script", "<Shout/>\n\n<Script");
    assert_eq!(
        hints(&mut editor, "ai/guard.xml", &text).join(", "),
        "ReactiveSelector 100%, When 100%, SeesEnemy 100%, Script 25%, Shoot 25%, SubTree 75%, \
         Sequence 0%, Shout 0%, Sleep 0%"
    );
    let messages = editor.messages("ai/guard.xml");
    let dimmed: Vec<_> = messages.iter().filter(|message| message["tags"][0] == 1).collect();
    let branch = &text[bytes_of(&dimmed[0]["range"], &text)];
    assert!(dimmed.len() == 1 && branch.starts_with("<Sequence name") && branch.ends_with("</Sequence>"));
    let patrol = editor.read("ai/patrol.xml");
    assert_eq!(hints(&mut editor, "ai/patrol.xml", &patrol), ["Sequence 75%", "MoveTo 75%", "Shout 75%"]);
}

#[test]
fn the_candidates_of_a_choice_have_their_figures() {
    let mut editor = Editor::with(&[("a.xml", crate::CHOICE)]);
    editor.run("run a.xml --profile a.json");
    editor.write("tickwood.toml", "version = 1\nprofiles = ['a.json']");
    let hints = editor.ask("inlayHint", "a.xml", crate::CHOICE, "").unwrap();
    assert_eq!([0, 1, 2].map(|hint| &hints[hint]["label"]), ["100%", "0%", "100%"]);
}
