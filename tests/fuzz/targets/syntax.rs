//! Any bytes as a syntax tree. It must hold them all, agree with the loader, and lose nothing in a conversion.
#![no_main]

use std::io::ErrorKind;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use tickwood::{Diagnostic, Library, SyntaxKind, SyntaxNode, SyntaxTree};
use tickwood_fuzz::{mutate_xml, show};

/// How the loader says that the XML itself is broken.
const BROKEN: [&str; 5] =
    ["is never closed", "does not match", "closes nothing", "no closing", "plain quotes"];

fn parse(bytes: impl AsRef<[u8]>) -> SyntaxTree {
    SyntaxTree::parse("main.xml", bytes).unwrap()
}

/// Parents first.
fn nodes(syntax: &SyntaxTree) -> Vec<SyntaxNode<'_>> {
    let (mut waiting, mut found) = (vec![syntax.root()], Vec::new());
    while let Some(node) = waiting.pop() {
        found.push(node);
        let first = waiting.len();
        waiting.extend(node.children());
        waiting[first..].reverse();
    }
    found
}

/// Each node's children make up exactly its text, and each token is found at its place.
fn covers_its_text(syntax: &SyntaxTree) {
    assert_eq!(syntax.root().range(), 0..syntax.text().len());
    assert!(syntax.token_at(syntax.text().len()).is_none());
    for node in nodes(syntax) {
        let (range, mut reached) = (node.range(), node.range().start);
        for child in node.children() {
            assert_eq!((child.range().start, child.parent().unwrap().range()), (reached, range.clone()));
            reached = child.range().end;
        }
        if node.children().next().is_some() {
            assert_eq!(reached, range.end);
        } else if node.kind() != SyntaxKind::File {
            for offset in [range.start, range.end - 1] {
                assert_eq!(syntax.token_at(offset).unwrap().range(), range);
            }
        }
    }
}

/// An editor renames a key by replacing its place, so the place must spell the key and nothing more.
fn keys_are_in_their_places(syntax: &SyntaxTree) {
    for attribute in nodes(syntax).into_iter().filter(|node| node.kind() == SyntaxKind::Attribute) {
        let mut reached = attribute.range().start;
        for (key, place) in attribute.keys() {
            assert!(reached <= place.start && place.end <= attribute.range().end, "{key} at {place:?}");
            let written = &syntax.text()[place.clone()];
            assert!(written == key || written == "=" || written.contains(['&', '\r']), "{written} for {key}");
            reached = place.end;
        }
    }
}

/// A tool can cut the text at each message's range.
fn point_into(syntax: &SyntaxTree, messages: &[Diagnostic]) {
    // Bytes that are no text have no place in it.
    for message in messages.iter().filter(|_| !syntax.text().contains(char::REPLACEMENT_CHARACTER)) {
        assert!(message.range().is_none_or(|range| syntax.text().get(range).is_some()), "{message}");
    }
}

/// Each piece of text in a comment, which a conversion must keep.
fn commented_words(syntax: &SyntaxTree) -> Vec<&str> {
    let comments = nodes(syntax).into_iter().filter(|node| node.kind() == SyntaxKind::Comment);
    comments.flat_map(|comment| comment.text().split(|letter: char| !letter.is_alphanumeric())).collect()
}

fn converts_whole(syntax: &SyntaxTree, library: &Library) {
    let Ok(written) = library.to_xml() else { return };
    assert_eq!(parse(&written).errors(), [], "{written}");
    for word in commented_words(syntax) {
        assert!(written.contains(word), "`{word}` is lost from {written}");
    }
    let mut copy = Library::new();
    copy.add_xml("main.xml", &written).unwrap();
    assert_eq!(copy.ids().count(), library.ids().count(), "{written}");
    assert_eq!(copy.to_xml().unwrap(), written);
}

fuzz_target!(|bytes: &[u8]| {
    let syntax = parse(bytes);
    assert_eq!(syntax.to_bytes(), bytes);
    covers_its_text(&syntax);
    keys_are_in_their_places(&syntax);
    point_into(&syntax, syntax.errors());
    show(&syntax.errors()[..syntax.errors().len().min(1)]);

    let mut library = Library::new();
    let read = |path: &std::path::Path| match path.to_str() {
        Some("main.xml") => Ok(bytes.to_vec()),
        _ => Err(ErrorKind::NotFound.into()),
    };
    match library.load_with("main.xml", read) {
        Ok(library) if syntax.errors().is_empty() => converts_whole(&syntax, library),
        // The loader lets a few oddities pass in what it ignores, but a conversion must not guess at them.
        Ok(library) => assert!(library.to_xml().is_err()),
        Err(error) => {
            point_into(&syntax, error.diagnostics());
            // A message may quote the file, between backticks.
            let own_words: String = error.diagnostics()[0].message().split('`').step_by(2).collect();
            let is_broken = BROKEN.iter().any(|words| own_words.contains(words));
            assert!(!is_broken || !syntax.errors().is_empty(), "only the loader finds this: {error}");
        }
    }
});

fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    mutate_xml(bytes, size, most, seed)
});
