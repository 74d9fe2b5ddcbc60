//! The keys inside an attribute's value, with their exact places.

use std::ops::Range;

use super::{SyntaxKind, SyntaxNode};
use crate::base::kind::{CHILD_ATTRIBUTES, GUARD_ATTRIBUTES, Kind};
use crate::base::value::parse_bool;
use crate::read::entities;
use crate::read::outline::{Role, key_reference};
use crate::read::tokens::{Token, tokens_and_mistakes};
use crate::read::xml::CUSTOM_MARK;

impl SyntaxNode<'_> {
    /// The keys that an attribute names, each with its bytes in [`SyntaxTree::text`](crate::SyntaxTree::text).
    ///
    /// They are the key in `{key}`, the one in a built-in's attribute such as `output_key`, and every name
    /// in a script, also after a mistake in it. The syntax does not tell a script's constants from its keys.
    pub fn keys(self) -> Vec<(String, Range<usize>)> {
        let (Some(name), Some(token), Some(value)) =
            (self.name(), self.child(SyntaxKind::Value), self.value())
        else {
            return Vec::new();
        };
        let kind = self.parent().and_then(builtin_kind).unwrap_or(Kind::Leaf);
        let keys = match key_reference(name, &value) {
            Some(key) => vec![(key, inside_braces(&value))],
            None if is_script(kind, name) => names_in(&value),
            None if kind.names_key(name) && !value.is_empty() => vec![(&*value, 0..value.len())],
            None => Vec::new(),
        };
        let raw = token.text().trim_start();
        let start = token.range().end - raw.len();
        let mut raw_offset = entities::raw_offsets(raw);
        let mut place = |range: Range<usize>| start + raw_offset(range.start)..start + raw_offset(range.end);
        keys.into_iter().map(|(key, range)| (key.to_owned(), place(range))).collect()
    }
}

/// Whether an attribute of a node is a script or an expression.
fn is_script(kind: Kind, attribute: &str) -> bool {
    kind.is_script(attribute)
        || GUARD_ATTRIBUTES.contains(&attribute)
        || CHILD_ATTRIBUTES.contains(&attribute)
}

fn builtin_kind(tag: SyntaxNode<'_>) -> Option<Kind> {
    let value_of = |name| tag.attribute(name).and_then(SyntaxNode::value);
    if value_of(CUSTOM_MARK).is_some_and(|mark| parse_bool(&mark) == Some(true)) {
        return None;
    }
    let found = match tag.name()? {
        role if role != "SubTree" && Role::from_tag(role).is_some() => Kind::from_tag(&value_of("ID")?),
        name => Kind::from_tag(name),
    };
    found.map(|(kind, _)| kind)
}

fn inside_braces(reference: &str) -> Range<usize> {
    let from_key = reference.trim_start_matches('$')[1..].trim_start();
    let start = reference.len() - from_key.len();
    start..start + from_key.trim_end_matches('}').trim_end().len()
}

/// The keys and constants of a script. A name before a bracket is a function's.
fn names_in(script: &str) -> Vec<(&str, Range<usize>)> {
    let name = |(token, range): (_, Range<usize>)| match token {
        Some(Token::Name(name)) if !script[range.end..].starts_with('(') => Some((name, range)),
        _ => None,
    };
    tokens_and_mistakes(script).filter_map(name).collect()
}
