//! A file as people save it means the same as a clean one.

use tickwood::{Error, Library, Mocks};

use super::{assert_one, library, played, tree};

const ELEMENTS: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <Loop name="Café" times="2" per_tick="true">
      <Shoot _skipIf="1 &lt; 0 &amp;&amp; 2 &gt; 1"/>
    </Loop>
  </BehaviorTree>
</root>
"#;

const BEHAVIOR: &str = r#"<?xml version="2.0" encoding="UTF-8"?>
<Behavior>
  <Node Name="Café" Type="Filter" Filter_Type="Loop" Times="2">
    <Node Type="Action" Operation="Shoot"/>
  </Node>
</Behavior>
"#;

/// The tree as a picture.
fn read(bytes: &[u8]) -> Result<String, Error> {
    let mut library = Library::new();
    library.load_with("saved.xml", |_| Ok(bytes.to_vec()))?;
    assert_eq!(library.check(), []);
    Ok(Mocks::new().tree(&library, library.main_id()?)?.to_string())
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{}", text.replace("UTF-8", "UTF-16")).encode_utf16().flat_map(order).collect()
}

#[test]
fn encodings_and_layout_change_nothing() {
    for clean in [ELEMENTS, BEHAVIOR] {
        let texts = [
            format!("\u{feff}{clean}"),
            format!("\n\n  {clean}\n\n"),
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace('\n', ""),
            clean.replace("\">\n", "\"> <!-- a <note> -- & more -->\n"),
            clean.replace("?>", "?><!DOCTYPE root><?editor grid='on'?>"),
            clean.replace("=\"", " = \"").replace("\"2\"", "\" 2 \"").replace("\"Café\"", "\" Caf&#233; \""),
            clean.replace('"', "'"),
            clean.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"),
        ];
        let wide = [utf16(clean, u16::to_le_bytes), utf16(clean, u16::to_be_bytes)];
        let expected = read(clean.as_bytes()).unwrap();
        assert!(expected.starts_with("Loop \"Café\" times=\"2\""), "{expected}");
        for bytes in texts.map(String::into_bytes).into_iter().chain(wide) {
            assert_eq!(read(&bytes).unwrap(), expected, "{}", String::from_utf8_lossy(&bytes));
        }
    }
}

#[test]
fn another_encoding_is_refused_with_the_fix() {
    let latin1: Vec<u8> = ELEMENTS.chars().map(|character| character as u8).collect();
    let error = read(&latin1).unwrap_err();
    assert_one(error.diagnostics(), "error: the file is not text in UTF-8 or UTF-16; save the file as UTF-8");
}

#[test]
fn what_editors_add_changes_nothing() {
    let edited = r#"<root BTCPP_format="4" xmlns:ed="urn:editor" project="demo">
        <Layout zoom="2"><Box x="1"/></Layout>
        <BehaviorTree ID="Main" _description="Shoots" _fullpath="">
          <Loop name="" times="2" per_tick="True" _collapsed="false" _skipIf="" ed:x="4">
            <ed:note>twice</ed:note>
            <Shoot _uid="7"></Shoot>
          </Loop>
          <MetadataFields><Metadata runnable="true"/></MetadataFields>
        </BehaviorTree>
      </root>"#;
    assert_eq!(library(edited).check(), []);
    assert_eq!(played(edited, &[], 2), "Running Shoot=S | Success Shoot=S");
}

#[test]
fn a_cpp_name_is_a_node_and_not_an_editors_element() {
    assert_eq!(
        played(&tree("<Sequence><combat::Shoot/><Hide/></Sequence>"), &[], 1),
        "Success combat::Shoot=S Hide=S"
    );
}
