//! Differences between a tree and what the palette says of the game's nodes.

use std::collections::HashMap;

use super::findings::Findings;
use crate::base::error::{Diagnostic, Warning, quote, wrong_arity};
use crate::base::kind::Kind;
use crate::base::value::{Access, SlotId};
use crate::compile::bind::is_editors_attribute;
use crate::compile::passes::Origin;
use crate::read::outline::{Model, Role};
use crate::run::nodes::{NodeRef, hash_name};
use crate::run::program::Shape;

/// What the palette says of one of the game's nodes.
pub(super) fn model<'a>(node: NodeRef<'_>, origin: &'a Origin) -> Option<&'a Model> {
    origin.context.model(node.tag(), origin.document(node)).filter(|_| !node.kind().is_builtin())
}

/// The models of a node in other files, if neither a given palette nor its own file has one.
fn foreign_models<'a>(node: NodeRef<'a>, origin: &'a Origin) -> impl Iterator<Item = (u32, &'a Model)> {
    let is_foreign = [&origin.context.given_palette, &origin.document(node).palette]
        .iter()
        .all(|near| near.model(node.tag()).is_none());
    let documents = (0..).zip(if is_foreign { &origin.documents[..] } else { &[] });
    documents.filter_map(move |(index, document)| Some((index, document.palette.model(node.tag())?)))
}

/// A model in another file may be the one that is wrong. So the message names it, and is given at the first use only.
fn blame_either(
    warning: Warning,
    node: NodeRef<'_>,
    ((document, model), port): ((u32, &Model), &str),
    origin: &Origin,
    findings: &mut Findings<'_>,
    word: impl FnOnce() -> Diagnostic,
) {
    findings.warn_once(warning, node, (document, model.at.0, hash_name(port)), || {
        let (found, place) = (word(), origin.documents[document as usize].place(model.at.0));
        let source =
            format!("the `TreeNodesModel` at {place} says so, and may be stale; later uses are not listed");
        let help = found.help().map_or(source.clone(), |help| format!("{help} ({source})"));
        found.with_help(help)
    });
}

/// Whether a leaf has a name such as `IsHurt`.
fn has_a_questions_name(leaf: NodeRef<'_>) -> bool {
    let verbs = ["Is", "Has", "Can", "Sees", "Hears", "Should", "Needs"];
    let rest = verbs.into_iter().find_map(|verb| leaf.tag().strip_prefix(verb));
    leaf.kind() == Kind::Leaf && rest.is_some_and(|rest| rest.starts_with(char::is_uppercase))
}

/// Whether a leaf that no palette describes seems to be a condition.
pub(super) fn is_named_as_question(leaf: NodeRef<'_>, origin: &Origin) -> bool {
    has_a_questions_name(leaf) && model(leaf, origin).is_none()
}

pub(super) fn is_described_as_action(leaf: NodeRef<'_>, origin: &Origin) -> bool {
    model(leaf, origin).is_some_and(|model| model.role == Role::Action) && !has_a_questions_name(leaf)
}

/// Whether a leaf that no palette describes is written as `<Action ID="…">`.
pub(super) fn is_written_as_action(leaf: NodeRef<'_>, origin: &Origin) -> bool {
    let document = origin.document(leaf);
    let role = || Role::from_tag(document.written(document.tag_of(origin.item(leaf))?.name));
    leaf.kind() == Kind::Leaf
        && model(leaf, origin).is_none()
        && !has_a_questions_name(leaf)
        && role() == Some(Role::Action)
}

/// Where a node stands, for a message about `subject`, which may be in another file.
pub(super) fn place_of(node: NodeRef<'_>, subject: NodeRef<'_>) -> String {
    match node.file() == subject.file() {
        true => format!("on line {}", node.line()),
        false => format!("at {}:{}", node.file(), node.line()),
    }
}

/// A node's label and its [`place_of`].
pub(super) fn mention(node: NodeRef<'_>, subject: NodeRef<'_>) -> String {
    format!("{} {}", quote(node.label()), place_of(node, subject))
}

pub(super) fn against_model(node: NodeRef<'_>, origin: &Origin, findings: &mut Findings<'_>) {
    let Some(model) = model(node, origin) else { return };
    let (document, item) = (origin.document(node), origin.item(node));
    for given in document.attributes(item) {
        let name = document.text(given.name);
        let has_port = |model: &Model| model.port(name).is_some();
        if is_editors_attribute(name) || given.value.is_empty() || has_port(model) {
            continue;
        }
        let ports: Vec<&str> = model.ports.iter().map(|port| port.name.as_str()).collect();
        let word = || document.unknown_attribute(item, given, &ports);
        match foreign_models(node, origin).next() {
            None => findings.warn_at(Warning::UnknownAttribute, node, (given.name_at, 0), word),
            Some(_) if foreign_models(node, origin).any(|(_, model)| has_port(model)) => {}
            Some(source) => {
                blame_either(Warning::UnknownAttribute, node, (source, name), origin, findings, word)
            }
        }
    }
    let wrong_count = |model: &Model| {
        let (fewest, most) = match model.role {
            Role::Control => (1, usize::MAX),
            Role::Decorator => (1, 1),
            Role::Action | Role::Condition | Role::SubTree => (0, 0),
        };
        wrong_arity(item.children as usize, fewest, most)
    };
    let Some(message) = wrong_count(model) else { return };
    let word = || node.error(format!("by the palette, {} {message}", quote(node.tag())));
    match foreign_models(node, origin).next() {
        None => findings.warn(Warning::ChildCount, node, word),
        Some(_) if foreign_models(node, origin).any(|(_, model)| wrong_count(model).is_none()) => {}
        Some(source) => blame_either(Warning::ChildCount, node, (source, ""), origin, findings, word),
    }
}

fn is_cpp_number(name: &str) -> bool {
    let is_number_word = |word: &str| {
        let word = word
            .trim_start_matches("std::")
            .trim_start_matches('u')
            .trim_end_matches("_t")
            .trim_end_matches(char::is_numeric);
        matches!(word, "int" | "nsigned" | "float" | "double" | "long" | "short" | "size")
    };
    name.split(' ').all(is_number_word)
}

/// Keys that the palette's ports give several types. Real files do this, so it is no error.
pub(super) fn conflicting_types(shape: &Shape, origin: &Origin, findings: &mut Findings<'_>) {
    let mut first_types: HashMap<SlotId, (&str, NodeRef<'_>)> = HashMap::new();
    for used in &shape.uses {
        let node = shape.nodes.node(used.node);
        let Some(model) = model(node, origin) else { continue };
        let document = origin.document(node);
        let given = document.attributes(origin.item(node)).iter().find(|given| given.value_at == used.at);
        let port = given.and_then(|given| model.port(document.text(given.name)));
        let type_name = port.and_then(|port| port.type_name.as_deref());
        let Some(here) = type_name.filter(|name| !name.starts_with("BT::Any")) else { continue };
        let (there, first) = *first_types.entry(used.slot).or_insert((here, node));
        if here == there || (is_cpp_number(here) && is_cpp_number(there)) {
            continue;
        }
        // BehaviorTree.CPP reads a string as any type that a port asks for, so its files may count on that.
        let may_be_read = model.detail.is_none() && there == "std::string" && used.access == Access::Read;
        findings.warn_at(Warning::MixedTypes.note_if(may_be_read), node, (used.at, 0), || {
            let (key, here, there) = (quote(&shape.keys[used.slot].name), quote(here), quote(there));
            let message =
                format!("the key {key} is {here} here, but {there} at {}:{}", first.file(), first.line());
            document.error(used.at, message).with_help("give one of the two another key")
        });
    }
}
