//! Edits that keep tags balanced, which changes to single bytes rarely do.

use std::ops::Range;

use crate::EVERY_KIND;

struct Element {
    whole: Range<usize>,
    /// `None` for `<Empty/>`.
    inside: Option<Range<usize>>,
}

fn elements(xml: &str) -> Vec<Element> {
    let (mut open, mut found) = (Vec::new(), Vec::new());
    for (start, _) in xml.match_indices('<') {
        let Some(length) = xml[start + 1..].find(['<', '>']) else { break };
        let tag = start..start + length + 2;
        match &xml[tag.clone()] {
            text if !text.ends_with('>') || text.starts_with("<?") || text.starts_with("<!") => {}
            text if text.starts_with("</") => found.extend(open.pop().map(|first: Range<usize>| Element {
                whole: first.start..tag.end,
                inside: Some(first.end..tag.start),
            })),
            text if text.ends_with("/>") => found.push(Element { whole: tag, inside: None }),
            _ => open.push(tag),
        }
    }
    found
}

/// Each ` name="value"`, and its value.
fn attributes(xml: &str) -> Vec<(Range<usize>, Range<usize>)> {
    let attribute = |(equals, _): (usize, _)| {
        let value = equals + 2..equals + 2 + xml[equals + 2..].find('"')?;
        Some((xml[..equals].rfind(' ')?..value.end + 1, value))
    };
    xml.match_indices("=\"").filter_map(attribute).collect()
}

struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        let product = u128::from(self.0) * bound as u128;
        self.0 = product as u64;
        (product >> 64) as usize
    }

    fn pick<T>(&mut self, mut all: Vec<T>) -> Option<T> {
        (!all.is_empty()).then(|| all.swap_remove(self.below(all.len())))
    }
}

/// One edit, chosen by `seed`, with a part of the same text or of [`EVERY_KIND`].
pub fn edit(xml: &str, seed: u32) -> Option<String> {
    let mut dice = Dice(u64::from(seed).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    let donor = [xml, EVERY_KIND][dice.below(2)];
    let (Element { whole, inside }, gift) = (dice.pick(elements(xml))?, dice.pick(elements(donor))?);
    let (range, text) = match dice.below(8) {
        0 => (whole, String::new()),
        1 => (whole, xml[inside?].to_owned()),
        2 => (whole.start..whole.start, donor[gift.whole].to_owned()),
        3 => (whole, donor[gift.whole].to_owned()),
        choice @ (4 | 5) => {
            let kept = if choice == 4 { whole.clone() } else { inside? };
            let hole = gift.inside?;
            (
                whole,
                [&donor[gift.whole.start..hole.start], &xml[kept], &donor[hole.end..gift.whole.end]].concat(),
            )
        }
        6 => {
            let at = whole.start + xml[whole].find([' ', '/', '>'])?;
            (at..at, donor[dice.pick(attributes(donor))?.0].to_owned())
        }
        _ => (dice.pick(attributes(xml))?.1, donor[dice.pick(attributes(donor))?.1].to_owned()),
    };
    Some([&xml[..range.start], &text, &xml[range.end..]].concat())
}

/// A libFuzzer mutator that makes one change in three an [`edit`].
pub fn mutate_xml(bytes: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let text = str::from_utf8(&bytes[..size]).ok().filter(|_| seed.is_multiple_of(3));
    match text.and_then(|text| edit(text, seed)).filter(|edited| edited.len() <= most) {
        Some(edited) => {
            bytes[..edited.len()].copy_from_slice(edited.as_bytes());
            edited.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(bytes, size, most),
    }
}
