//! Completion of elements and attributes. It goes by the token before the cursor, so a tag may be half typed.

use gen_lsp_types::CompletionItemKind as Kind;
use tickwood::editor::{NodeHelp, PortHelp};
use tickwood::{SyntaxKind, SyntaxNode};

use super::index::Cursor;
use super::keys::Key;
use super::mentions::{child, is_call, is_named_by_id, tag_of, value_of};
use super::suggestion::{Offer, STOP, Suggestion};
use super::values::{Value, is_name_character};

/// An element that is not a node.
struct Structure {
    tag: &'static str,
    /// The empty name stands for the file.
    parents: &'static [&'static str],
    has_children: bool,
    /// The first is filled in.
    attributes: &'static [&'static str],
}

const STRUCTURES: [Structure; 5] = [
    Structure {
        tag: "root",
        parents: &[""],
        has_children: true,
        attributes: &["BTCPP_format", "main_tree_to_execute"],
    },
    Structure {
        tag: "BehaviorTree",
        parents: &["", "root"],
        has_children: true,
        attributes: &["ID", "extends"],
    },
    Structure { tag: "include", parents: &["root"], has_children: false, attributes: &["path", "ros_pkg"] },
    Structure { tag: "Keys", parents: &["BehaviorTree"], has_children: true, attributes: &[] },
    Structure {
        tag: "Key",
        parents: &["Keys"],
        has_children: false,
        attributes: &["name", "type", "default", "min", "max", "description"],
    },
];

/// How much of a tag is there already.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Typed {
    Nothing,
    Bracket,
    BothBrackets,
    Attributes,
}

pub fn complete(cursor: &Cursor<'_>) -> Option<Offer> {
    let (file, here) = (cursor.file(), cursor.offset..cursor.offset);
    let Some(before) = cursor.offset.checked_sub(1) else {
        return Some(Offer {
            replaces: here,
            suggestions: elements(cursor, file.syntax.root(), Typed::Nothing),
        });
    };
    let token = file.syntax.token_at(before)?;
    let (holder, element) = (token.parent()?, file.node_at(before, SyntaxKind::Element));
    let name = child(holder, SyntaxKind::Name).map_or(here.clone(), SyntaxNode::range);
    let is_after_token = token.range().end == cursor.offset;
    let (replaces, suggestions) = match (holder.kind(), token.kind(), token.text()) {
        (SyntaxKind::StartTag, SyntaxKind::Name, _) | (SyntaxKind::StartTag, _, "<") => {
            (name, elements(cursor, element?.parent()?, typed(holder)))
        }
        (SyntaxKind::EndTag, SyntaxKind::Name, _) | (SyntaxKind::EndTag, _, "</") if is_after_token => {
            let (open, bracket) = (element?.name()?, if holder.text().ends_with('>') { "" } else { ">" });
            (
                name,
                vec![Suggestion {
                    text: Some(format!("{open}{bracket}")),
                    ..Suggestion::new(open, Kind::Keyword)
                }],
            )
        }
        (SyntaxKind::StartTag, SyntaxKind::Space, _) => (here, attributes(cursor, element?, None)),
        (SyntaxKind::Attribute, SyntaxKind::Name, _) => (name, attributes(cursor, element?, Some(holder))),
        (SyntaxKind::Attribute, _, _) => return value(cursor, element?, holder),
        (_, SyntaxKind::Text, _) => {
            let start = file.text()[..cursor.offset].trim_end_matches(is_name_character).len();
            (start..cursor.offset, elements(cursor, holder, Typed::Nothing))
        }
        _ => return None,
    };
    Some(Offer { replaces, suggestions })
}

fn typed(tag: SyntaxNode<'_>) -> Typed {
    if tag.attributes().next().is_some() {
        Typed::Attributes
    } else if tag.text().ends_with('>') {
        Typed::BothBrackets
    } else {
        Typed::Bracket
    }
}

fn value(cursor: &Cursor<'_>, element: SyntaxNode<'_>, attribute: SyntaxNode<'_>) -> Option<Offer> {
    let is_quote = |token: &SyntaxNode<'_>| token.kind() == SyntaxKind::Punctuation && token.text() != "=";
    let mut quotes = attribute.children().filter(is_quote).map(SyntaxNode::range);
    let (start, end) = (quotes.next()?.end, quotes.next().map_or(cursor.offset, |closing| closing.start));
    let value = Value { cursor, element, attribute: attribute.name()?, range: start..end };
    (start..=end).contains(&cursor.offset).then(|| value.offer())
}

fn elements(cursor: &Cursor<'_>, parent: SyntaxNode<'_>, typed: Typed) -> Vec<Suggestion> {
    let parent = parent.name().unwrap_or_default();
    let structure = |structure: &Structure| Suggestion {
        text: Some(written(
            structure.tag,
            structure.attributes.iter().copied().take(1),
            structure.has_children,
            typed,
        )),
        ..Suggestion::new(structure.tag, Kind::Struct)
    };
    let node = |(tag, node): (&String, &NodeHelp)| {
        let required = node.ports.iter().filter(|port| port.is_required).map(|port| &*port.name);
        Suggestion {
            text: Some(written(tag, required, node.has_children, typed)),
            detail: Some(node.role.to_lowercase()),
            description: node.description.clone(),
            ..Suggestion::new(tag, if node.has_children { Kind::Class } else { Kind::Function })
        }
    };
    let takes_nodes = cursor.tree().is_some() && !matches!(parent, "" | "root" | "Keys");
    let nodes = cursor.index.vocabulary.nodes.iter().filter(|_| takes_nodes).map(node);
    nodes.chain(STRUCTURES.iter().filter(|known| known.parents.contains(&parent)).map(structure)).collect()
}

/// An element with the attributes that it needs, less what has been typed around its name.
fn written<'a>(
    tag: &str,
    required: impl Iterator<Item = &'a str>,
    has_children: bool,
    typed: Typed,
) -> String {
    let mut text = if typed == Typed::Nothing { format!("<{tag}") } else { tag.to_owned() };
    if typed < Typed::Attributes {
        text.extend(required.map(|name| format!(" {name}=\"{STOP}\"")));
    }
    if typed < Typed::BothBrackets {
        text += &if has_children { format!(">{STOP}</{tag}>") } else { "/>".to_owned() };
    }
    text
}

/// Those that an element does not have yet. `typed` is the one whose name the cursor is in.
fn attributes(
    cursor: &Cursor<'_>,
    element: SyntaxNode<'_>,
    typed: Option<SyntaxNode<'_>>,
) -> Vec<Suggestion> {
    let (vocabulary, tag) = (cursor.index.vocabulary, tag_of(element));
    let port = |port: &PortHelp| Suggestion {
        detail: port.type_name.clone(),
        description: port.description.clone(),
        ..Suggestion::new(&port.name, Kind::Property)
    };
    let mut suggestions = match STRUCTURES.iter().find(|known| known.tag == tag) {
        Some(structure) => Suggestion::all(structure.attributes.iter().copied(), Kind::Property),
        None => {
            let mut own = Suggestion::all(is_named_by_id(element).then_some("ID"), Kind::Property);
            own.extend(callees_keys(cursor, element).unwrap_or_default());
            let ports = vocabulary.nodes.get(&tag).into_iter().flat_map(|node| &node.ports);
            own.into_iter().chain(ports.chain(&vocabulary.common).map(port)).collect()
        }
    };
    let typed_name = typed.and_then(SyntaxNode::name);
    suggestions.retain(|new| typed_name == Some(&new.label) || element.attribute(&new.label).is_none());
    if typed.is_none_or(|typed| !typed.text().contains('=')) {
        suggestions.iter_mut().for_each(|new| new.text = Some(format!("{}=\"{STOP}\"", new.label)));
    }
    suggestions
}

/// The keys of the tree that a `SubTree` runs, which are its ports.
fn callees_keys(cursor: &Cursor<'_>, element: SyntaxNode<'_>) -> Option<Vec<Suggestion>> {
    let index = &cursor.index;
    let callee = index.resolve(&value_of(element, "ID").filter(|_| is_call(element))?, cursor.file)?;
    let is_port = |name: &&str| {
        name.starts_with(char::is_alphabetic) && !index.vocabulary.constants.contains_key(*name)
    };
    let port = |name| Suggestion {
        detail: index.type_of(&Key::new(callee, name)),
        ..Suggestion::new(name, Kind::Property)
    };
    Some(index.key_names(callee).into_iter().filter(is_port).map(port).collect())
}
