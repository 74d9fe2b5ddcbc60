//! Damaged files are refused with their name, or else load, run and read back the same.

use std::cell::Cell;
use std::io::ErrorKind;
use std::ops::Range;
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use tickwood::{Error, Event, Library, Mocks};

use crate::generate::check;

pub(super) const SAMPLES: [&str; 4] = [
    include_str!("../../data/trees/version4.xml"),
    include_str!("../../data/trees/version3.xml"),
    include_str!("../../data/trees/ranks.xml"),
    include_str!("../../data/trees/behavior.xml"),
];

const WORDS: &str = "Sleep Script Loop When SubTree SubTreePlus Action Control Node Connector Parallel Switch3 \
    SequenceStar TryCatch include a:b a::b a-b é _x name ID Name Times times msec threshold code _while _post \
    _score _custom _autoremap";

const VALUES: &str = "|-1|0|1,5|1e999|4294967296|true|void|Root|Sleep|M|S|{}|{=}|{@}|{$k}|{k|a b|&#0;|&#10;|&#x85;\
    |&amp;lt;|é&|k := k .. k|1 / 0|(|k ? 1|0x|-~!k|../main.xml|main.xml";

#[derive(Clone, Debug)]
pub(super) enum Damage {
    Byte(u8),
    Cut(usize),
    /// Every use of one name of an element or attribute.
    Word(&'static str),
    Value(&'static str),
    Attribute(&'static str, &'static str),
    /// A copy of a stretch from `<` to `>`, put before another tag.
    Tag(Index),
}

pub(super) fn damages() -> impl Strategy<Value = Vec<(Index, Damage)>> {
    let word = || select(WORDS.split_whitespace().collect::<Vec<_>>());
    let value = || select(VALUES.split('|').collect::<Vec<_>>());
    let damage = prop_oneof![
        any::<u8>().prop_map(Damage::Byte),
        (1..40usize).prop_map(Damage::Cut),
        word().prop_map(Damage::Word),
        value().prop_map(Damage::Value),
        (word(), value()).prop_map(|(name, value)| Damage::Attribute(name, value)),
        any::<Index>().prop_map(Damage::Tag),
    ];
    prop::collection::vec((any::<Index>(), damage), 1..3)
}

/// One of the stretches that follow `open`, up to a character that ends it.
fn stretch(text: &str, open: &str, ends: &[char], which: &Index) -> Range<usize> {
    let starts: Vec<_> = text.match_indices(open).map(|(at, _)| at + open.len()).collect();
    let start = *which.get(&starts);
    start..start + text[start..].find(ends).unwrap_or(0)
}

pub(super) fn apply(mut bytes: Vec<u8>, (at, damage): &(Index, Damage)) -> Vec<u8> {
    let mut text = String::from_utf8_lossy(&bytes).into_owned();
    let offset = at.index(bytes.len());
    let name = stretch(&text, "<", &[' ', '/', '>'], at);
    match damage {
        Damage::Byte(byte) => bytes[offset] = *byte,
        Damage::Cut(length) => drop(bytes.drain(offset..bytes.len().min(offset + length))),
        Damage::Word(word) if !name.is_empty() => text = text.replace(&text[name], word),
        Damage::Word(word) => text.insert_str(name.start, word),
        Damage::Value(value) => text.replace_range(stretch(&text, "=\"", &['"'], at), value),
        Damage::Attribute(key, value) => text.insert_str(name.end, &format!(" {key}=\"{value}\"")),
        Damage::Tag(from) => {
            let tag = format!("{}><", &text[stretch(&text, "<", &['>'], from)]);
            text.insert_str(name.start, &tag);
        }
    }
    if matches!(damage, Damage::Byte(_) | Damage::Cut(_)) { bytes } else { text.into_bytes() }
}

fn load(bytes: &[u8]) -> Result<Library, Error> {
    let mut library = Library::new();
    library.load_with("main.xml", |path| match path.to_str() {
        Some("main.xml") => Ok(bytes.to_vec()),
        Some("idle.xml") => Ok(b"<BehaviorTree ID='Idle'><R/></BehaviorTree>".to_vec()),
        _ => Err(ErrorKind::NotFound.into()),
    })?;
    Ok(library)
}

/// Each tick's status, and the nodes of its events. A leaf's script goes by its place in the tree.
fn run(library: &Library) -> Result<Vec<String>, Error> {
    let id = library.main_id()?;
    let plain = Mocks::new().tree(library, id)?;
    let leaves = plain.leaves().filter(|(node, _)| node.children().next().is_none());
    let script = |index: usize| ["FFS", "RRSRF", "50%"][index % 3];
    let mocks =
        leaves.fold(Mocks::new(), |mocks, (node, _)| mocks.leaf(node.tag(), script(node.index())).unwrap());
    let mut agent = mocks.tree(library, id)?.spawn(1);
    let tick = |_| {
        let mut nodes = Vec::new();
        let status = agent.tick_with(&mut (), Duration::from_millis(40), &mut |event: Event| {
            nodes.push(event.node().index())
        });
        format!("{status} {nodes:?}")
    };
    Ok((0..6).map(tick).collect())
}

#[test]
fn a_damaged_file_is_refused_by_name_or_survives_being_written() {
    let survivors = Cell::new(0);
    check(2000, (select(&SAMPLES[..]), damages()), |(sample, damages)| {
        let bytes = damages.iter().fold(sample.as_bytes().to_vec(), apply);
        let loaded = load(&bytes).and_then(|library| {
            assert!(library.check().iter().all(|found| found.to_string().contains(".xml:")));
            let written = [library.to_xml()?, library.to_btcpp_xml()?.0];
            Ok((run(&library)?, written, library.to_behavior_xml()))
        });
        let (original, elements, behavior) = match loaded {
            Ok(loaded) => loaded,
            Err(error) => {
                prop_assert!(error.to_string().contains(".xml"), "{error}");
                return Ok(());
            }
        };
        for written in elements.into_iter().chain(behavior) {
            let copy =
                load(written.as_bytes()).and_then(|copy| run(&copy)).map_err(|error| error.to_string());
            prop_assert_eq!(copy.as_ref(), Ok(&original), "{}\n{}", String::from_utf8_lossy(&bytes), written);
        }
        survivors.set(survivors.get() + 1);
        Ok(())
    });
    assert!(survivors.get() > 300, "only {} files loaded", survivors.get());
}
