//! What the node, attribute, tree or key under the pointer means.

use std::collections::BTreeSet;

use gen_lsp_types::{Contents, Hover, MarkupContent, MarkupKind};
use tickwood::SyntaxKind;
use tickwood::editor::PortHelp;

use super::index::{Cursor, Index, TreeId};
use super::keys::Key;
use super::mentions::{Role, is_named_by_id, tag_of, value_of};

/// More writers of a key than this are only counted.
const WRITERS_SHOWN: usize = 8;

pub fn hover(cursor: &Cursor<'_>) -> Option<Hover> {
    let (index, file) = (&cursor.index, cursor.file());
    let (bytes, paragraphs) = match cursor.mention() {
        Some(mention) => match index.keys_named(mention, cursor.file).first() {
            Some(key) => (mention.range.clone(), about_key(index, key)),
            None => {
                let trees = index.trees_named(mention, cursor.file).into_iter();
                (mention.range.clone(), trees.flat_map(|tree| about_tree(index, tree)).collect())
            }
        },
        None => (file.syntax.token_at(cursor.offset)?.range(), about_markup(cursor)?),
    };
    let contents = MarkupContent { kind: MarkupKind::Markdown, value: paragraphs.join("\n\n") };
    (!paragraphs.is_empty())
        .then(|| Hover { contents: Contents::MarkupContent(contents), range: Some(file.range(&bytes)) })
}

/// Someone's text, kept from being read as a link, a picture or HTML. Code in backticks stays code.
fn prose(text: &str) -> String {
    let mut safe = String::new();
    let has_code = text.matches('`').count().is_multiple_of(2) && !text.contains("``");
    let mut is_code = false;
    for character in text.chars() {
        is_code ^= has_code && character == '`';
        if !is_code && ("\\[]<>*_#&~|".contains(character) || (character == '`' && !has_code)) {
            safe.push('\\');
        }
        safe.push(if character.is_control() { ' ' } else { character });
    }
    safe
}

fn code(text: &str) -> String {
    format!("`{}`", text.replace('`', "'").replace(char::is_control, " "))
}

fn about_markup(cursor: &Cursor<'_>) -> Option<Vec<String>> {
    let (file, vocabulary) = (cursor.file(), cursor.index.vocabulary);
    let token = file.syntax.token_at(cursor.offset)?;
    let element = file.node_at(cursor.offset, SyntaxKind::Element).filter(|_| cursor.tree().is_some())?;
    let (tag, attribute) = (tag_of(element), file.node_at(cursor.offset, SyntaxKind::Attribute));
    match attribute.and_then(|attribute| attribute.name()) {
        Some("ID") if is_named_by_id(element) => {}
        Some(name) => return Some(vec![about_port(vocabulary.port(&tag, name)?)]),
        None if token.kind() != SyntaxKind::Name => return None,
        None => {}
    }
    let node = vocabulary.nodes.get(&tag)?;
    let mut paragraphs = vec![format!("{} ({})", code(&tag), node.role.to_lowercase())];
    paragraphs.extend(node.description.as_deref().map(prose));
    paragraphs.extend(list(node.ports.iter().map(about_port)));
    Some(paragraphs)
}

fn list(items: impl Iterator<Item = String>) -> Option<String> {
    items.map(|item| format!("- {item}")).reduce(|above, item| above + "\n" + &item)
}

fn about_port(port: &PortHelp) -> String {
    let mut facts = Vec::from_iter(port.type_name.as_deref().map(code));
    facts.extend(port.choices.iter().map(|choice| code(choice)).reduce(|left, right| left + " or " + &right));
    facts.extend(port.writes.then(|| "written by the node".to_owned()));
    facts.extend(port.is_required.then(|| "required".to_owned()));
    facts.extend(port.default.as_deref().map(|default| format!("default {}", code(default))));
    let facts = if facts.is_empty() { String::new() } else { format!(" ({})", facts.join(", ")) };
    let meaning = port.description.as_deref().map(|text| format!(": {}", prose(text))).unwrap_or_default();
    format!("{}{facts}{meaning}", code(&port.name))
}

fn about_tree(index: &Index<'_>, tree: TreeId) -> Vec<String> {
    let definition = index.definition(tree);
    let place = index.file(tree.file).cite(definition.range.start);
    let key = |name| match index.type_of(&Key::new(tree, name)) {
        Some(type_name) => format!("{} ({})", code(name), code(&type_name)),
        None => code(name),
    };
    let keys =
        index.key_names(tree).into_iter().filter(|&name| !index.vocabulary.constants.contains_key(name));
    [format!("{} (tree, {})", code(&definition.id), prose(&place))]
        .into_iter()
        .chain(list(keys.map(key)))
        .collect()
}

fn about_key(index: &Index<'_>, key: &Key) -> Vec<String> {
    if let Some(value) = index.vocabulary.constants.get(&key.name) {
        return vec![format!("{} (constant): {}", code(&key.name), code(value))];
    }
    let mentions = index.nearest_mentions(key);
    let declared = |part| mentions.iter().find_map(|&mention| value_of(index.declaration(mention)?, part));
    let mut facts = vec!["key".to_owned()];
    facts.extend(index.type_among(&mentions).as_deref().map(code));
    facts.extend(
        ["default", "min", "max"]
            .into_iter()
            .filter_map(|part| Some(format!("{part} {}", code(&declared(part)?)))),
    );
    let mut paragraphs = vec![format!("{} ({})", code(&key.name), facts.join(", "))];
    paragraphs.extend(declared("description").as_deref().map(prose));

    let is_games = mentions
        .iter()
        .any(|(_, mention)| index.vocabulary.keys.contains(mention.name.trim_start_matches('@')));
    let (mut writers, mut seen) = (Vec::from_iter(is_games.then(|| "the game".to_owned())), BTreeSet::new());
    for &(file, mention) in mentions.iter().filter(|(_, mention)| index.writes(mention)) {
        if let Role::KeyUse { tag, .. } = &mention.role {
            let writer = format!("{} ({})", code(tag), prose(&index.file(file).cite(mention.range.start)));
            writers.extend(seen.insert(writer.clone()).then_some(writer));
        }
    }
    paragraphs.push(match writers.len() {
        0 => "No node is known to write it.".to_owned(),
        1..=WRITERS_SHOWN => format!("Written by {}.", writers.join(", ")),
        count => {
            format!("Written by {} and {} more.", writers[..WRITERS_SHOWN].join(", "), count - WRITERS_SHOWN)
        }
    });
    paragraphs
}
