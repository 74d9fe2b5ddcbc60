//! Markup that a load passes over, though it was probably meant to count.

use std::collections::HashSet;

use super::files::File;
use crate::base::error::{Diagnostic, Edit, Report, Warning, quote};
use crate::base::kind::{CHILD_ATTRIBUTES, GUARD_ATTRIBUTES, Kind};
use crate::compile::bind::is_editors_attribute;
use crate::read::entities;
use crate::read::markup::Tag;
use crate::read::outline::{Attribute, Definition, Dialect, Palette};
use crate::read::xml::is_editors;

/// Parts of the names that editors give to their own elements.
const EDITORS_WORDS: [&str; 10] =
    ["note", "comment", "meta", "layout", "position", "annotation", "description", "label", "colo", "editor"];

/// Each attribute of a tree would have an edit for each of its calls.
const MOST_EDITED_CALLS: usize = 100;

/// What an element is to a load.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Root,
    Tree,
    Node,
    Other,
}

pub(super) fn lint(file: &File<'_>, palette: &Palette, report: &mut Report) {
    let document = file.document;
    let tags: HashSet<&str> = document.items.iter().map(|item| document.text(item.tag)).collect();
    let is_node =
        |name: &str| tags.contains(name) || Kind::from_tag(name).is_some() || palette.model(name).is_some();
    let mut definitions = document.definitions.iter().peekable();
    let mut parts = Vec::with_capacity(file.tags.len());
    for tag in file.tags.iter().filter(|_| document.dialect != Dialect::Behavior) {
        let (name, around) = (document.written(tag.name), tag.parent.map(|parent| parts[parent]));
        let definition = definitions
            .next_if(|tree| name == "BehaviorTree" && tag.whole.range().contains(&(tree.at.start as usize)));
        let is_among_nodes = matches!(around, Some(Part::Tree | Part::Node));
        let is_allowed = |warning| file.allowed_at(tag.name.start).has(warning);
        parts.push(match definition {
            Some(_) => Part::Tree,
            None if parts.is_empty() && name == "root" => Part::Root,
            None if is_among_nodes && !is_editors(name) => Part::Node,
            None => Part::Other,
        });
        if is_among_nodes && is_editors(name) && !is_allowed(Warning::IgnoredElement) {
            prefixed_node(file, tag, &is_node, report);
        }
        if (definition.is_some() || parts.last() == Some(&Part::Root))
            && !is_allowed(Warning::IgnoredAttribute)
        {
            for &(name, value) in tag.attributes.iter().filter(|(_, value)| !value.is_empty()) {
                let attribute = Attribute { name, value, name_at: name, value_at: value };
                outer_attribute(file, tag, definition, &attribute, report);
            }
        }
    }
}

/// `<ai:Shoot/>` and `<_Shoot/>`, as opposed to `<ed:note>`.
fn prefixed_node(file: &File<'_>, tag: &Tag, is_node: &dyn Fn(&str) -> bool, report: &mut Report) {
    let (document, name) = (file.document, file.document.written(tag.name));
    let (prefix, local) = name.split_once(':').unwrap_or(("_", name.trim_start_matches('_')));
    let lowered = name.to_lowercase();
    let is_remark = tag.holds_text || EDITORS_WORDS.iter().any(|word| lowered.contains(word));
    let mut outwards = std::iter::successors(Some(tag), |tag| Some(&file.tags[tag.parent?]));
    let is_tools = prefix == "_" || outwards.any(|tag| file.value(tag, &format!("xmlns:{prefix}")).is_some());
    if !(is_node(local)
        || is_node(name)
        || (!is_remark && (local.starts_with(char::is_uppercase) || !is_tools)))
    {
        return;
    }
    report.warn(Warning::IgnoredElement, || {
        let message = format!("{} is taken to be an editor's own element, and is ignored", quote(name));
        let found = document.error(tag.name, message);
        if is_node(name) {
            let mut edits = document.rename_tag(tag, "Action");
            edits[0] = document.replace(tag.name, format!("Action ID=\"{name}\""));
            return found
                .with_help(format!("write {}", quote(&format!("<Action ID=\"{name}\"/>"))))
                .with_edits(Some(edits));
        }
        let edits = (!local.is_empty() && !is_editors(local)).then(|| document.rename_tag(tag, local));
        found.with_help(format!("if it is a node, write {}", quote(local))).with_edits(edits)
    });
}

/// An attribute of `<root>`, or of the `<BehaviorTree>` of `tree`.
fn outer_attribute(
    file: &File<'_>,
    tag: &Tag,
    tree: Option<&Definition>,
    attribute: &Attribute,
    report: &mut Report,
) {
    let (document, name) = (file.document, file.document.written(attribute.name_at));
    let is_nodes =
        GUARD_ATTRIBUTES.contains(&name) || CHILD_ATTRIBUTES.contains(&name) || name == "_autoremap";
    let is_harmless = is_editors_attribute(name) || matches!(name, "ID" | "extends" | "name" | "description");
    if !is_nodes && (is_harmless || tree.is_none()) {
        return;
    }
    report.warn(Warning::IgnoredAttribute, || {
        let message = format!("{} has no effect on {}", quote(name), quote(document.written(tag.name)));
        let found = document.error(attribute.name_at, message);
        match tree {
            None => found.with_help("move it to a node"),
            Some(tree) if GUARD_ATTRIBUTES.contains(&name) => found
                .with_help("move it to the tree's top node")
                .with_edits(move_to(file, attribute, tree.items(document).next().map(|root| root as usize))),
            Some(tree) => move_to_calls(found, file, tree, attribute),
        }
    });
}

fn move_to_calls(
    message: Diagnostic,
    file: &File<'_>,
    tree: &Definition,
    attribute: &Attribute,
) -> Diagnostic {
    let (document, id) = (file.document, file.document.text(tree.id));
    let is_call = |&index: &usize| {
        document.items[index].kind == Kind::SubTree && document.text(document.items[index].tag) == id
    };
    let calls: Vec<usize> = (0..document.items.len()).filter(is_call).collect();
    // In format 3 the value would become a key's name.
    let edits = (calls.len() <= MOST_EDITED_CALLS && document.dialect == Dialect::Version4)
        .then(|| move_to(file, attribute, calls));
    let help = "a tree gets its values from the `SubTree` that calls it; give it there, or delete it";
    message.with_help(help).with_edits(edits.flatten())
}

/// Takes an attribute away, and gives it to those of some items that lack it.
fn move_to(
    file: &File<'_>,
    attribute: &Attribute,
    items: impl IntoIterator<Item = usize>,
) -> Option<Vec<Edit>> {
    let document = file.document;
    let (name, value) = (document.written(attribute.name_at), document.written(attribute.value_at));
    let value = entities::decode(value);
    let lacking = items.into_iter().map(|index| &document.items[index]);
    let lacking = lacking.filter(|item| document.attribute(item, name).is_none());
    let mut edits =
        lacking.map(|item| document.set_attribute(item, name, &value)).collect::<Option<Vec<_>>>()?;
    edits.first()?;
    edits.push(document.remove_attribute(attribute)?);
    Some(edits)
}
