//! Where a token ends. Each function takes the text from the token's start on, and gives a length.
//!
//! Sound XML is cut as the loader cuts it. For the rest, each guesses what someone is about to type.

/// XML's white space, which is less than Unicode's.
fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\r' | '\n')
}

pub(super) fn space(text: &str) -> usize {
    text.len() - text.trim_start_matches(is_space).len()
}

pub(super) fn name(text: &str) -> usize {
    let ends_name = |&(at, character): &(usize, char)| match character {
        '<' | '>' | '=' | '"' | '\'' => true,
        '/' => text[at..].starts_with("/>"),
        _ => is_space(character),
    };
    text.char_indices().find(ends_name).map_or(text.len(), |(at, _)| at)
}

/// What stands between tags.
pub(super) fn text(text: &str) -> usize {
    text.find('<').unwrap_or(text.len())
}

pub(super) fn line(text: &str) -> usize {
    text.find(['\r', '\n']).unwrap_or(text.len())
}

/// Starts after the opening `quote`. `None` if the closing one is missing.
pub(super) fn value(text: &str, quote: char) -> Option<usize> {
    let length = text.find(quote)?;
    let value = &text[..length];
    // In `a="1 b="2"`, the second quote opens another value.
    let looks_overrun = value.trim_end().ends_with('=') || (value.contains('\n') && value.contains('<'));
    (!looks_overrun || tag_goes_on(&text[length + 1..])).then_some(length)
}

/// Whether another attribute or the end of a tag comes next.
fn tag_goes_on(text: &str) -> bool {
    let text = &text[space(text)..];
    match name(text) {
        0 => text.starts_with('>') || text.starts_with("/>"),
        length => text[length..].trim_start_matches(is_space).starts_with('='),
    }
}

/// A value with no closing quote ends with its line, or where its tag seems to end or another to start.
pub(super) fn unclosed_value(text: &str) -> usize {
    let ends_value = |&(at, character): &(usize, char)| match character {
        '\r' | '\n' => true,
        '/' => text[at..].starts_with("/>"),
        '<' => text[at + 1..].starts_with(|next: char| next.is_uppercase() || next == '/' || next == '!'),
        _ => false,
    };
    text.char_indices().find(ends_value).map_or(text.len(), |(at, _)| at)
}

/// `<!DOCTYPE … >`, which may hold declarations and comments in square brackets. `None` if it never ends.
pub(super) fn doctype(text: &str) -> Option<usize> {
    // The loader's own reader, so that the two agree on a damaged one too.
    let mut reader = quick_xml::Reader::from_str(text);
    match reader.read_event() {
        Err(quick_xml::Error::Syntax(_)) => None,
        _ => usize::try_from(reader.buffer_position()).ok(),
    }
}
