//! The protocol's positions, worked out in the plainest way and apart from the server's own.

use std::ops::Range;

use serde_json::{Value, json};

/// The bytes of each line, without its break.
fn lines(text: &str) -> Vec<Range<usize>> {
    let (mut lines, mut start) = (Vec::new(), 0);
    while let Some(length) = text.as_bytes()[start..].iter().position(|byte| b"\r\n".contains(byte)) {
        lines.push(start..start + length);
        start += length + if text[start + length..].starts_with("\r\n") { 2 } else { 1 };
    }
    lines.push(start..text.len());
    lines
}

pub fn position(text: &str, offset: usize) -> Value {
    let lines = lines(&text[..offset]);
    json!({ "line": lines.len() - 1, "character": text[lines[lines.len() - 1].clone()].encode_utf16().count() })
}

/// Panics unless both ends are between two characters of the text, and in order.
pub fn bytes_of(text: &str, range: &Value) -> Range<usize> {
    let lines = lines(text);
    let offset = |position: &Value| {
        let line = lines.get(position["line"].as_u64()? as usize)?;
        let units: Vec<u16> = text[line.clone()].encode_utf16().collect();
        // A place past a line's end means that end.
        let before = &units[..units.len().min(position["character"].as_u64()? as usize)];
        Some(line.start + String::from_utf16(before).ok()?.len())
    };
    let bytes = offset(&range["start"]).zip(offset(&range["end"])).filter(|(start, end)| start <= end);
    bytes.map(|(start, end)| start..end).unwrap_or_else(|| panic!("{range} is no part of {text:?}"))
}
