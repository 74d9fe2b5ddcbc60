//! The syntax tree holds every byte of any file, and keeps its structure past a mistake.

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::select;
use tickwood::{Library, SyntaxKind, SyntaxNode, SyntaxTree};

use super::mutated::{SAMPLES, apply, damages};
use crate::generate::check;

fn parse(bytes: impl AsRef<[u8]>) -> SyntaxTree {
    SyntaxTree::parse("test.xml", bytes).unwrap()
}

/// The bytes come back, each node's children make up exactly its text, and each token is found at its place.
fn assert_lossless(bytes: &[u8]) -> SyntaxTree {
    let syntax = parse(bytes);
    assert!(syntax.to_bytes() == bytes, "{:?}", syntax.text());
    assert_eq!(syntax.root().range(), 0..syntax.text().len());
    let mut waiting = vec![syntax.root()];
    while let Some(node) = waiting.pop() {
        let mut reached = node.range().start;
        for child in node.children() {
            assert_eq!(
                (child.range().start, child.parent().map(SyntaxNode::range)),
                (reached, Some(node.range()))
            );
            reached = child.range().end;
            waiting.push(child);
        }
        match node.children().next() {
            Some(_) => assert_eq!(reached, node.range().end),
            None if node.kind() == SyntaxKind::File => assert_eq!(syntax.text(), ""),
            None => assert_eq!(syntax.token_at(node.range().end - 1).unwrap().range(), node.range()),
        }
        for (_, at) in node.keys() {
            assert!(node.range().contains(&at.start) && syntax.text().get(at).is_some());
        }
    }
    syntax
}

/// The elements and their attributes, as `A(x=1)[B C]`.
fn shape(parent: SyntaxNode<'_>) -> String {
    let element = |element: SyntaxNode<'_>| {
        let attribute =
            |given: SyntaxNode<'_>| format!("({}={})", given.name().unwrap(), given.value().unwrap());
        let attributes: String = element.attributes().map(attribute).collect();
        format!("{}{attributes}[{}]", element.name().unwrap_or("?"), shape(element)).replace("[]", "")
    };
    parent.elements().map(element).collect::<Vec<_>>().join(" ")
}

#[test]
fn any_bytes_are_given_back() {
    let pieces = "< > </ /> / <! <!-- --> <? ?> <![CDATA[ ]]> <!DOCTYPE [ ] = \" ' A B _post code Script { } $ & &lt; é \r \n \t \u{feff}";
    let piece = prop_oneof![
        20 => select(pieces.split(' ').chain([" ", " _post='", "<A"]).collect::<Vec<_>>()).prop_map(|piece| piece.as_bytes().to_vec()),
        1 => prop::collection::vec(any::<u8>(), 1..3),
    ];
    let mark = select(vec![&b""[..], b"", b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff", b"<\0?\0"]);
    check(3000, (mark, prop::collection::vec(piece, 0..30)), |(mark, pieces)| {
        assert_lossless(&[mark, &pieces.concat()].concat());
        Ok(())
    });
}

#[test]
fn a_damaged_file_is_given_back_and_has_an_error_where_the_loader_finds_broken_xml() {
    check(600, (select(&SAMPLES[..]), damages()), |(sample, damages)| {
        let bytes = damages.iter().fold(sample.as_bytes().to_vec(), apply);
        let syntax = assert_lossless(&bytes);
        let message =
            Library::new().load_with("a.xml", |_| Ok(bytes.clone())).err().map(|error| error.to_string());
        let words =
            ["never closed", "does not match", "closes nothing", "no closing", "plain quotes", "not text"];
        let is_broken = message.is_some_and(|message| words.iter().any(|words| message.contains(words)));
        prop_assert!(!is_broken || !syntax.errors().is_empty(), "{}", syntax.text());
        Ok(())
    });
}

#[test]
fn the_range_of_a_message_about_broken_xml_has_whole_characters() {
    for (xml, underlined) in [("<Say text=“hi”/>", "“"), ("<Say text=😀/>", "😀"), ("<Say text é/>", "é")]
    {
        let xml = format!("<BehaviorTree>{xml}</BehaviorTree>");
        let error = Library::new().add_xml("a.xml", &xml).unwrap_err();
        assert_eq!(xml.get(error.diagnostics()[0].range().unwrap()), Some(underlined), "{error}");
    }
}

#[test]
fn a_damaged_doctype_ends_where_the_loader_ends_it() {
    let xml = "<!DOCTYPE root [<\">]></A b\">]><BehaviorTree><AlwaysSuccess/></BehaviorTree>";
    assert!(Library::new().add_xml("a.xml", xml).is_err());
    assert!(!SyntaxTree::parse("a.xml", xml).unwrap().errors().is_empty());
}

#[test]
fn offsets_count_in_the_text_whatever_the_encoding() {
    let text = "<A name='🙂'\r\n x='{key}'/>";
    let wide = |order: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(order).collect();
    for bytes in
        [text.into(), format!("\u{feff}{text}").into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)]
    {
        let bytes: Vec<u8> = bytes;
        let syntax = assert_lossless(&bytes);
        assert_eq!((syntax.text(), syntax.errors()), (text, &[][..]));
        assert_eq!(syntax.token_at(21).unwrap().parent().unwrap().keys(), [("key".to_owned(), 21..24)]);
    }
    let latin1 = assert_lossless(b"<A>\n<B name='Caf\xe9'/></A>");
    assert_eq!(
        (latin1.errors()[0].line(), shape(latin1.root())),
        (Some(2), "A[B(name=Caf\u{fffd})]".to_owned())
    );
}

#[test]
fn a_half_typed_line_has_one_error_and_leaves_the_rest_alone() {
    for (line, elements, message) in [
        ("<", "? ", "expected an element's name"),
        ("<Sho", "Sho ", "this tag has no closing `>`"),
        ("<Shoot at/>", "Shoot(at=) ", "expected `=` after an attribute's name"),
        ("<Shoot at= by='1'/>", "Shoot(at=)(by=1) ", "expected a value after `=`"),
        ("<Shoot at=3/>", "Shoot(at=3) ", "an attribute's value must be in plain quotes"),
        ("<Shoot at='{en/>", "Shoot(at={en) ", "an attribute's value has no closing quote"),
        ("<Shoot at=\"a < b/>", "Shoot(at=a < b) ", "an attribute's value has no closing quote"),
        ("<Shoot ='1'", "Shoot(1=) ", ""),
        ("</Shoot>", "", "`</Shoot>` closes nothing"),
        ("<Non><Aim></Non>", "Non[Aim] ", "`Aim` is never closed"),
        ("<Non><Aim/></Non", "Non[Aim] ", "this tag has no closing `>`"),
        ("<!-- a <note", "", "this has no closing `-->`"),
        ("<!- a", "", "a comment is written `<!-- … -->`"),
    ] {
        let syntax =
            assert_lossless(format!("<List>\n<First a='1'/>\n{line}\n<Last b='2'/>\n</List>").as_bytes());
        assert_eq!(shape(syntax.root()), format!("List[First(a=1) {elements}Last(b=2)]"), "{line}");
        assert!(syntax.errors().iter().all(|error| error.line() == Some(3)), "{:?}", syntax.errors());
        let messages: Vec<_> = syntax.errors().iter().map(|error| error.message()).collect();
        assert!(messages == [message] || (message.is_empty() && messages.len() > 1), "{line}: {messages:?}");
    }
}

#[test]
fn what_the_loader_lets_pass_is_no_error() {
    let xml = "<!DOCTYPE a [<!ELEMENT a ANY><!-- it's ] -->]><A a = \"1 <\n2 && x =\"b='<B c=' ><![CDATA[<C>]]></A\n>";
    let syntax = assert_lossless(xml.as_bytes());
    assert_eq!((&*shape(syntax.root()), syntax.errors()), ("A(a=1 <\n2 && x =)(b=<B c=)", &[][..]));
}

#[test]
fn each_key_is_found_at_its_exact_place() {
    for (element, expected) in [
        ("<Say text=' { hero } ' to='me'/>", "hero"),
        ("<Say text='${@hero}' code='a + b'/>", "@hero"),
        ("<Say _skipIf='hp &lt; 3 &amp;&amp;\r\n $alarm' _score='\"not a key\" .. é'/>", "hp $alarm é"),
        ("<Script code='a := 12px % b; c := true ? d'/>", "a b c d"),
        ("<Action ID='ScriptCondition' code='ready'/>", "ready"),
        ("<Script _custom='true' code='ready'/>", ""),
        ("<SetBlackboard value='text' output_key='out'/>", "out"),
        ("<LoopInt queue='{all}' value='each'>", "all each"),
        ("<Script code='d := min(noise.x, len(route))'/>", "d noise route"),
        ("<Script code='half + typ", "half typ"),
    ] {
        let syntax = parse(element);
        let keys: Vec<_> =
            syntax.root().elements().flat_map(SyntaxNode::attributes).flat_map(SyntaxNode::keys).collect();
        assert!(keys.iter().all(|(key, at)| element[at.clone()] == *key), "{keys:?}");
        assert_eq!(keys.iter().map(|(key, _)| &**key).collect::<Vec<_>>().join(" "), expected);
    }
    let syntax = parse("<Say text='{=}' _post='&#104;p'/>");
    let keys: Vec<_> =
        syntax.root().elements().flat_map(SyntaxNode::attributes).flat_map(SyntaxNode::keys).collect();
    assert_eq!(keys, [("text".to_owned(), 12..13), ("hp".to_owned(), 23..30)]);
}

#[test]
fn long_runs_of_one_mistake_need_no_stack_and_make_few_errors() {
    for piece in ["<a>", "</a>", "<a></b>", "<", "<a b='1\n", "<a b=\"=", "<!--\n", "<!DOCTYPE [\n", "<a '"] {
        let text = piece.repeat(20_000);
        let syntax = parse(&text);
        assert!(syntax.to_bytes() == text.as_bytes() && (1..=50).contains(&syntax.errors().len()), "{piece}");
    }
    let error = SyntaxTree::parse("big.xml", vec![b' '; (16 << 20) + 1]).unwrap_err();
    assert!(error.to_string().contains("larger than 16 MiB"));
}

#[test]
fn public_files_and_damaged_copies_of_them_are_given_back() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/trees");
    let Ok(table) = fs::read_to_string(folder.join("EXPECTED.tsv")) else {
        return eprintln!("skipped: there is no ../shared/trees");
    };
    for row in table.lines().skip(1) {
        let bytes = fs::read(folder.join(row.split('\t').next().unwrap())).unwrap();
        let errors = assert_lossless(&bytes).errors().len();
        assert_eq!(errors > 0, row.contains("mismatched tag"), "{row}");
        check(4, damages(), |damages| {
            let damaged = damages.iter().fold(bytes.clone(), apply);
            for copy in [&damaged, &damaged[..damages[0].0.index(damaged.len())]] {
                prop_assert!(parse(copy).to_bytes() == copy);
            }
            Ok(())
        });
    }
}
