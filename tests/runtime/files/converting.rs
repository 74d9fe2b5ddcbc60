//! Converting loses nothing: what the new file has no place for stays as a comment.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use tickwood::{Library, SyntaxKind, SyntaxNode, SyntaxTree};

use super::{library, played, tree};

const EDITED: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<!-- Licence: MIT -->
<?editor grid="on"?>
<root BTCPP_format="4" xmlns:ed="urn:editor" project="demo" main_tree_to_execute="Main">
  <Layout zoom="2">
    <Box x="1"/>
  </Layout>

  <BehaviorTree ID="Main" _description="Shoots &amp; hides">
    <!-- first
         things -->
    <Selector name="" ed:x="4"> <!-- about the selector -->
      <ed:note>one <b>bold</b> word <![CDATA[<raw>]]></ed:note>
      <Condition range="3" ID="Sees" name="look"/> <!-- about Sees -->
      <Script code="a := 1;
                    b := a > 0"/>
    </Selector>
    <MetadataFields>
      <Metadata runnable="true"/>
    </MetadataFields>
  </BehaviorTree>
  <TreeNodesModel>
    <Condition ID="Sees" editable="true">
      <input_port name="range" default="2">How far, in &lt;metres&gt;</input_port>
    </Condition>
  </TreeNodesModel>
</root>
<!-- the end -->
"#;

/// The converted text on one line, without its declaration.
pub(super) fn flat(xml: &str) -> String {
    xml.lines().skip(1).map(str::trim).collect::<String>().replace('"', "'")
}

#[test]
fn a_tidy_file_of_version_4_comes_out_as_it_went_in() {
    assert_eq!(library(EDITED).to_xml().unwrap(), EDITED);
    assert_eq!(library(&EDITED.replace(">\n\n", ">\r\r")).to_xml().unwrap(), EDITED);
    assert_eq!(library(&format!("\u{feff}{}", EDITED.replace('\n', "\r\n"))).to_xml().unwrap(), EDITED);
}

#[test]
fn what_strict_readers_refuse_is_mended() {
    let xml = "\n<?xml version='2.0'?>stray<BehaviorTree><A x='a && \"b\" < c'/>oops --- <_n>&</_n></BehaviorTree><B/>";
    assert_eq!(
        flat(&library(xml).to_xml().unwrap()),
        "<!-- stray --><root BTCPP_format='4'><BehaviorTree><A x='a &amp;&amp; &quot;b&quot; &lt; c'/>\
         <!-- oops - - - --><_n>&amp;</_n></BehaviorTree></root><!-- <B/> -->"
    );
}

#[test]
fn version_3_is_spelled_out_and_keeps_its_notes() {
    let xml = "<root><BehaviorTree ID='S'><SequenceStar _note='x' times='2'><!-- c --><SubTree p='k' ID='T'/>\
        <SubTreePlus ID='T' __autoremap='1'/><Parallel threshold='1'><Sleep for='1'/></Parallel></SequenceStar>\
        </BehaviorTree></root>";
    assert_eq!(
        flat(&library(xml).to_xml().unwrap()),
        "<root BTCPP_format='4' main_tree_to_execute='S'><BehaviorTree ID='S'><!-- times='2' -->\
         <SequenceWithMemory _note='x' rewind_on_halt='true'> <!-- c --><SubTree p='{k}' ID='T'/>\
         <SubTree ID='T' _autoremap='1'/><Parallel success_count='1' failure_count='-1'>\
         <Sleep for='1' _custom='true'/></Parallel></SequenceWithMemory></BehaviorTree></root>"
    );
}

#[test]
fn several_files_become_one_with_one_palette_and_their_own_namespaces() {
    let main = "<root BTCPP_format='4' xmlns:ed='a' project='one'><include path='more.xml'/>\
        <BehaviorTree ID='Main'><SubTree ID='More'/></BehaviorTree>\
        <TreeNodesModel><Action ID='A'/><Action ID='B'><input_port name='new'/></Action></TreeNodesModel></root>";
    let more = "<!-- more --><root xmlns:ed='b' project='two' by='me'><BehaviorTree ID='More'><A ed:x='1'/></BehaviorTree>\
        <TreeNodesModel>\n<!-- m --><Action ID='A'/><Action ID='B'/><Action ID='C' editable='true'/></TreeNodesModel></root>";
    let mut both = Library::new();
    both.load_with("main.xml", |path| Ok(if path == Path::new("main.xml") { main } else { more }.into()))
        .unwrap();
    let xml = both.to_xml().unwrap();
    assert_eq!(
        flat(&xml),
        "<root BTCPP_format='4' xmlns:ed='a' project='one' by='me' main_tree_to_execute='Main'>\
         <!-- <include path='more.xml'/> --><BehaviorTree ID='Main'><SubTree ID='More'/></BehaviorTree>\
         <TreeNodesModel xmlns:ed='b'><Action ID='A'/><Action ID='B'><input_port name='new'/></Action><!-- m -->\
         <!-- <Action ID='B'/> --><Action ID='C' editable='true'/></TreeNodesModel>\
         <!-- more --><!-- xmlns:ed='b' project='two' --><BehaviorTree ID='More' xmlns:ed='b'><A ed:x='1'/></BehaviorTree></root>"
    );
    assert_eq!(library(&xml).palette(), both.palette());
}

#[test]
fn the_games_palette_goes_before_the_files_own() {
    let mut edited = library(EDITED);
    edited.add_palette(
        library("<TreeNodesModel><Action ID='Sees'/><Action ID='New'/></TreeNodesModel>").palette(),
    );
    let xml = edited.to_xml().unwrap();
    assert_eq!(library(&xml).palette(), edited.palette());
    assert!(xml.contains("How far"), "{xml}");
}

#[test]
fn comments_and_notes_cross_between_the_dialects() {
    let papers = "<!-- top --><Behavior Version='5'><Node Type='Sequence' Node_id='1'><Comment Text='hi'/>\
        <Connector Identifier='c'>\n<!-- inner --><Node Type='Condition' Operation='Sees' range='2'/></Connector></Node></Behavior>";
    let elements = library(papers).to_xml().unwrap();
    assert_eq!(
        flat(&elements),
        "<!-- top --><!-- Version='5' --><root BTCPP_format='4'><BehaviorTree><!-- Node_id='1' --><Sequence>\
         <!-- <Comment Text='hi'/> --><!-- Identifier='c' --><!-- inner --><Condition ID='Sees' range='2'/>\
         </Sequence></BehaviorTree></root>"
    );
    assert_eq!(flat(&library(papers).to_behavior_xml().unwrap()), papers.replace('\n', ""));
    let noted = tree("\n<!-- a --><Non _description='d' ed:x='1'><_b/><Condition ID='Sees'/></Non>");
    let back = library(&noted).to_behavior_xml().unwrap();
    assert_eq!(
        flat(&back),
        "<Behavior ID='Main'><!-- a --><!-- _description='d' ed:x='1' --><Node Type='Filter' Filter_Type='Non'>\
         <!-- <_b/> --><Node Type='Condition' Operation='Sees'/></Node></Behavior>"
    );
    assert_eq!(played(&back, &[], 1), played(&noted, &[], 1));
}

#[test]
fn keys_and_archetypes_are_carried_through_or_refused_by_name() {
    let xml = "<root BTCPP_format='4'><BehaviorTree ID='A'><Keys><Key name='a' default='1'/></Keys><Walk/>\
        </BehaviorTree><BehaviorTree ID='B' extends='A'/></root>";
    assert_eq!(flat(&library(xml).to_xml().unwrap()), xml);
    for (id, lacking) in [("A", "`Keys`"), ("B", "`BehaviorTree`")] {
        let error = library(xml).set_main(id).unwrap().to_behavior_xml().unwrap_err();
        assert!(error.to_string().starts_with(&format!("this {lacking} has no equal")), "{error}");
    }
}

#[test]
fn too_many_tags_are_refused() {
    let xml = tree(&format!("<A/><!-- {} -->", "<".repeat(2_500_000)));
    assert!(library(&xml).to_xml().unwrap_err().to_string().contains("more than 2,500,000 tags"));
}

/// The words of a file's comments, texts and values.
fn words(node: SyntaxNode<'_>, found: &mut BTreeSet<String>) {
    if matches!(node.kind(), SyntaxKind::Comment | SyntaxKind::Text | SyntaxKind::Value) {
        found.extend(node.text().split(|c: char| !c.is_alphanumeric()).map(str::to_owned));
    }
    node.children().for_each(|child| words(child, found));
}

#[test]
fn no_word_of_a_public_file_is_lost() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/trees");
    let Ok(table) = fs::read_to_string(folder.join("EXPECTED.tsv")) else {
        return eprintln!("skipped: there is no ../shared/trees");
    };
    let words_of = |bytes: &[u8]| {
        let mut found = BTreeSet::from(["3", "SequenceStar", "RetryUntilSuccesful"].map(str::to_owned));
        words(SyntaxTree::parse("", bytes).unwrap().root(), &mut found);
        found
    };
    let mut converted = 0;
    for path in table.lines().skip(1).filter_map(|row| row.split('\t').next()) {
        let mut original = Library::new();
        let xml = match original.load(folder.join(path)).map(|library| library.to_xml()) {
            Ok(Ok(xml)) => xml,
            Ok(Err(error)) if !error.to_string().contains("several files have") => panic!("{error}"),
            _ => continue,
        };
        let kept = words_of(xml.as_bytes());
        for file in original.files() {
            let written = words_of(&fs::read(file).unwrap());
            assert_eq!(written.difference(&kept).next(), None, "{path}");
        }
        let copy = library(&xml);
        assert!(copy.palette() == original.palette() && copy.to_xml().unwrap() == xml, "{path}");
        converted += 1;
    }
    assert!(converted > 100);
}
