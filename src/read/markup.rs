//! Where the tags of a well-formed text stand. Only warnings and their fixes ask, so a load does not pay.

use quick_xml::events::{BytesStart, Event};

use crate::base::error::Span;

pub(crate) struct Tag {
    pub name: Span,
    /// The name in its end tag, if it has one.
    pub end_name: Option<Span>,
    /// From its first `<` to its last `>`.
    pub whole: Span,
    /// Names, and values as they are written, with no spaces around them.
    pub attributes: Vec<(Span, Span)>,
    pub parent: Option<usize>,
    pub holds_text: bool,
}

/// Every element of a text, parents first.
pub(crate) fn all_tags(text: &str) -> Vec<Tag> {
    scan(text, 0, false)
}

/// The element whose `<` stands at `start`.
pub(crate) fn tag_at(text: &str, start: usize) -> Option<Tag> {
    scan(text, start, true).into_iter().next()
}

fn scan(text: &str, from: usize, stops_after_first: bool) -> Vec<Tag> {
    let mut reader = quick_xml::Reader::from_str(&text[from..]);
    reader.config_mut().allow_dangling_amp = true;
    let mut tags: Vec<Tag> = Vec::new();
    let mut open: Option<usize> = None;
    while tags.is_empty() || open.is_some() || !stops_after_first {
        let event = reader.read_event();
        let end = (from as u64 + reader.buffer_position()) as u32;
        match (event, open) {
            (Ok(Event::Empty(start)), _) => tags.push(Tag::new(text, &start, end, open)),
            (Ok(Event::Start(start)), _) => {
                tags.push(Tag::new(text, &start, end, open));
                open = Some(tags.len() - 1);
            }
            (Ok(Event::End(close)), Some(index)) => {
                tags[index].end_name = Some(Span::of(close.name().0, text));
                tags[index].whole.end = end;
                open = tags[index].parent;
            }
            (Ok(Event::Text(words)), Some(index)) => tags[index].holds_text |= !words.trim().is_empty(),
            (Ok(Event::Eof) | Err(_), _) => break,
            (Ok(_), _) => {}
        }
    }
    tags
}

impl Tag {
    fn new(text: &str, start: &BytesStart<'_>, end: u32, parent: Option<usize>) -> Tag {
        let name = Span::of(start.name().0, text);
        let mut attributes = start.attributes();
        let attributes = attributes.with_checks(false).map_while(Result::ok);
        let attributes = attributes
            .map(|given| (Span::of(given.key.0, text), Span::of(given.value.trim(), text)))
            .collect();
        let whole = Span { start: name.start - 1, end };
        Tag { name, end_name: None, whole, attributes, parent, holds_text: false }
    }
}
