//! Files typed one character at a time, with a request at each step.

use std::fs;
use std::path::Path;

use crate::client::end_of;
use crate::{Editor, GUARD, close, tree_files};

const REQUESTS: [&str; 9] = [
    "completion",
    "hover",
    "definition",
    "references",
    "prepareRename",
    "rename",
    "documentSymbol",
    "inlayHint",
    "codeAction",
];

/// Only a rename may be refused. A crash or a stall fails in the client.
fn type_in(editor: &mut Editor, text: &str) {
    let file = editor.uri("ai/guard.xml");
    editor.client.open(&file, "");
    for (step, (offset, character)) in text.char_indices().enumerate() {
        let (before, after) = (end_of(&text[..offset]), end_of(&text[..offset + character.len_utf8()]));
        editor.client.replace(&file, &before, &before, &character.to_string());
        let request = REQUESTS[step % REQUESTS.len()];
        let answer = editor.client.ask(request, &file, if step % 2 == 0 { &after } else { &before }, "new");
        assert!(answer.is_ok() || request == "rename", "{request} after {:?}: {answer:?}", &text[..offset]);
    }
    let typed = editor.messages("ai/guard.xml");
    close(&mut editor.client, &file);
    editor.client.open(&file, text);
    assert_eq!(editor.messages("ai/guard.xml"), typed);
}

#[test]
fn it_answers_at_every_step_and_ends_with_the_messages_of_the_whole_file() {
    let mut editor = Editor::in_game();
    type_in(&mut editor, &GUARD.replace("fight", "🐉 &amp; é").replace("Shoot", "Shot"));
    let real =
        tree_files(Path::new("../shared/trees")).into_iter().filter_map(|file| fs::read_to_string(file).ok());
    for text in real.filter(|text| text.len() < 1500 && !text.contains('\r')).step_by(25) {
        type_in(&mut editor, &text);
    }
}

#[test]
#[ignore = "takes minutes"]
fn it_answers_at_every_step_of_every_real_file() {
    let mut editor = Editor::in_game();
    for text in
        tree_files(Path::new("../shared/trees")).into_iter().filter_map(|file| fs::read_to_string(file).ok())
    {
        type_in(&mut editor, &text.replace('\r', ""));
    }
}

#[test]
fn it_answers_at_every_place_in_a_file_of_mistakes() {
    let text = "<root><include path='é/'/><BehaviorTree ID='A' extends='A'><Keys><Key name=a/></Keys>\
        <SubTree ID='A' _autoremap='1' a='{=}' b = \"{@a}\"/><SubTree ID='{$é}' among='*;A' a='${ a }'/>\
        <Script code='a.é.. &#64;a'/></ </x <a b=\"\n<";
    let mut editor = Editor::with(&[]);
    let file = editor.uri("a.xml");
    editor.client.open(&file, text);
    for (offset, _) in text.char_indices() {
        for request in REQUESTS {
            assert!(
                editor.client.ask(request, &file, &end_of(&text[..offset]), "b").is_ok()
                    || request == "rename"
            );
        }
    }
    let deep = format!("<BehaviorTree>{}", "<Loop>".repeat(20_000));
    assert!(editor.ask("documentSymbol", "deep.xml", &deep, "").unwrap().is_array());
}
