//! Text as XML writes it, and as it is meant.

use std::iter;

/// The first character that `raw` stands for, and how many bytes spell it.
///
/// Only XML's own entities count. Any other `&` is itself, since scripts are written `a&&not;`.
fn first_character(raw: &str) -> Option<(char, usize)> {
    match raw.chars().next()? {
        '\r' if raw.starts_with("\r\n") => Some(('\n', 2)),
        '&' => entity(raw).or(Some(('&', 1))),
        plain => Some((plain, plain.len_utf8())),
    }
}

fn entity(raw: &str) -> Option<(char, usize)> {
    let after_name = raw[1..].trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#');
    let length = raw.len() - after_name.strip_prefix(';')?.len();
    let character = quick_xml::escape::unescape(&raw[..length]).ok()?.chars().next()?;
    Some((character, length))
}

/// Each character that `raw` stands for, with its spelling.
pub(crate) fn characters(mut raw: &str) -> impl Iterator<Item = (char, &str)> {
    iter::from_fn(move || {
        let (character, length) = first_character(raw)?;
        let spelling = &raw[..length];
        raw = &raw[length..];
        Some((character, spelling))
    })
}

pub(crate) fn decode(raw: &str) -> String {
    characters(raw).map(|(character, _)| character).collect()
}

/// Turns offsets in the decoded text into offsets in `raw`. They must be asked for in rising order.
pub(crate) fn raw_offsets(raw: &str) -> impl FnMut(usize) -> usize {
    let (mut characters, mut raw_offset, mut offset) = (characters(raw), 0, 0);
    move |wanted| {
        while offset < wanted
            && let Some((character, spelling)) = characters.next()
        {
            offset += character.len_utf8();
            raw_offset += spelling.len();
        }
        raw_offset
    }
}
