//! Any file in an editor, with edits, requests, fixes and renames. The server must agree with a fresh one.
//!
//! An input is [`CHOICES`] bytes that say what the user does, and then the file's text.
#![no_main]

mod client;
mod text;

// The server is part of the command, so its source is compiled in here.
#[path = "../../../../src/bin/tickwood"]
#[expect(dead_code, reason = "the rest of the command is missing")]
mod command {
    pub mod console;
    pub mod literal;
    pub mod lsp;
    pub mod project;
}

use client::{Editor, uri};
use command::{console, literal, project};
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use serde_json::{Value, json};
use text::{bytes_of, position};
use tickwood::SyntaxTree;
use tickwood_fuzz::mutate_xml;

const CHOICES: usize = 32;
const TYPED: [&str; 16] =
    ["", "<", ">", "/", "\"", "{", "}", " ", "=", ".", "\n", "\r", "é", "😀", "&amp;", "\u{feff}"];
const NEW_NAMES: [&str; 6] = ["fresh", "é𐐀", "goal", "len", "_own", "Sequence"];

/// A place between two characters, other than those of one line break.
fn place(text: &str, choices: &mut Unstructured) -> Result<usize> {
    let is_place = |&at: &usize| {
        text.is_char_boundary(at) && !(text[..at].ends_with('\r') && text[at..].starts_with('\n'))
    };
    Ok((0..=usize::from(choices.arbitrary::<u16>()?) % (text.len() + 1)).rfind(is_place).unwrap())
}

fn type_something(editor: &mut Editor, choices: &mut Unstructured) -> Result<()> {
    let text = editor.text().to_owned();
    let start = place(&text, choices)?;
    let near =
        text[start..].char_indices().nth(choices.int_in_range(0..=12)?).map_or(start, |(at, _)| start + at);
    let end = near + usize::from(text[..near].ends_with('\r') && text[near..].starts_with('\n'));
    let range = json!({ "start": position(&text, start), "end": position(&text, end) });
    editor.apply(&uri(), &[json!({ "range": range, "newText": choices.choose(&TYPED)? })])
}

fn ask_around(editor: &mut Editor, offset: usize) {
    for method in ["hover", "definition", "references"] {
        editor.ask_at(method, offset, json!({})).unwrap();
    }
    for item in
        editor.ask_at("completion", offset, json!({})).unwrap().as_array().into_iter().flatten().take(1)
    {
        // An editor drops a completion that breaks these rules of the protocol.
        let range = &item["textEdit"]["range"];
        let bytes = bytes_of(editor.text(), range);
        assert_eq!(range["start"]["line"], range["end"]["line"], "{item}");
        assert!((bytes.start..=bytes.end).contains(&offset.max(editor.first_offset())), "{item} at {offset}");
    }
}

/// A rename is refused, or leaves the new name in its place and as many errors as before.
fn rename(editor: &mut Editor, offset: usize, name: &str) -> Result<()> {
    let errors =
        |editor: &mut Editor| editor.messages().iter().filter(|message| message["severity"] == 1).count();
    let errors_before = errors(editor);
    let Ok(edit @ Value::Object(_)) = editor.ask_at("rename", offset, json!({ "newName": name })) else {
        return Ok(());
    };
    assert!(editor.ask_at("prepareRename", offset, json!({})).unwrap().is_object());
    editor.apply_all(&edit)?;
    assert!(editor.text().contains(name), "{edit}");
    assert_eq!(errors(editor), errors_before, "{edit}");
    Ok(())
}

/// A fix changes the text, and leaves sound XML sound.
fn fix(editor: &mut Editor, choices: &mut Unstructured) -> Result<()> {
    let fixes = editor.fixes();
    let Ok(fix) = choices.choose(&fixes) else { return Ok(()) };
    let is_sound = |text: &str| SyntaxTree::parse("", text).unwrap().errors().is_empty();
    let before = editor.texts.clone();
    editor.apply_all(&fix["edit"])?;
    assert_ne!(editor.texts, before, "{fix}");
    assert!(is_sound(editor.text()) || !is_sound(&before[&uri()]), "{fix}");
    Ok(())
}

/// Editors refuse an outline in which a name is blank, or lies outside its symbol.
fn check_outline(text: &str, symbols: &Value) {
    for symbol in symbols.as_array().into_iter().flatten() {
        let (whole, name) = (bytes_of(text, &symbol["range"]), bytes_of(text, &symbol["selectionRange"]));
        assert!(whole.start <= name.start && name.end <= whole.end, "{symbol}");
        assert!(!symbol["name"].as_str().unwrap().trim().is_empty(), "{symbol}");
        check_outline(text, &symbol["children"]);
    }
}

fn session(text: &str, choices: &mut Unstructured) -> Result<()> {
    let mut editor = Editor::open(text)?;
    for _ in 0..choices.int_in_range(1..=5)? {
        let offset = place(editor.text(), choices)?;
        match choices.int_in_range(0..=7)? {
            0..=2 => type_something(&mut editor, choices)?,
            3 | 4 => ask_around(&mut editor, offset),
            5 => fix(&mut editor, choices)?,
            _ => {
                // Most places have no name, so this goes on to where one is likely.
                let ahead = editor.text()[offset..].find(['{', '"']).map_or(0, |length| length + 1);
                rename(&mut editor, offset + ahead, choices.choose(&NEW_NAMES)?)?;
            }
        }
    }
    let mut fresh = Editor::open_all(editor.texts.clone())?;
    assert_eq!(editor.messages(), fresh.messages());
    let [outline, fresh_outline] =
        [&mut editor, &mut fresh].map(|editor| editor.ask_at("documentSymbol", 0, json!({})));
    assert_eq!(outline, fresh_outline);
    check_outline(editor.text(), &outline.unwrap());
    Ok(())
}

fuzz_target!(|bytes: &[u8]| {
    if let Some((choices, text)) = bytes.split_at_checked(CHOICES) {
        _ = session(&String::from_utf8_lossy(text), &mut Unstructured::new(choices));
    }
});

fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    if size.min(most) <= CHOICES {
        fuzzer_mutate(bytes, size, most)
    } else if seed.is_multiple_of(2) {
        fuzzer_mutate(&mut bytes[..CHOICES], CHOICES, CHOICES);
        size.min(most)
    } else {
        CHOICES + mutate_xml(&mut bytes[CHOICES..], size - CHOICES, most - CHOICES, seed)
    }
});
