//! One tree in the `<Behavior>` dialect, with its comments.

use std::mem;

use super::copy;
use super::editable::{Attribute, Element, File, Part, Piece};
use crate::base::error::Diagnostic;
use crate::base::kind::Kind;
use crate::read::library::{Library, TreeId};
use crate::read::outline::{Dialect, Node};
use crate::read::xml::{CUSTOM_MARK, behavior_attributes, is_editors, no_behavior_equal};

pub(super) fn one_tree(library: &Library, tree: TreeId) -> Result<File<'_>, Diagnostic> {
    let (document, definition) = library.definition(tree);
    if document.dialect == Dialect::Behavior {
        return copy::as_written(document);
    }
    let File { mut before, mut root, mut after } = copy::as_version_4(library, document)?;
    // Of two trees with one ID, the later counts.
    let id = document.text(definition.id);
    let is_wanted = |tree: &Element<'_>| tree.part == Part::Tree && tree.get("ID").unwrap_or_default() == id;
    let position = root.contents.iter().rposition(|piece| piece.as_element().is_some_and(is_wanted));
    let mut later = root.contents.split_off(position.unwrap_or_default()).into_iter();
    let Some(Piece::Element(mut behavior)) = later.next() else {
        return Err(document.error(definition.at, "this tree cannot be written in the `<Behavior>` dialect"));
    };
    let is_comment = |piece: &Piece<'_>| matches!(piece, Piece::Comment { .. });
    before.extend(root.contents.into_iter().filter(is_comment));
    after.splice(..0, later.filter(is_comment));

    for attribute in root.attributes {
        if attribute.name != "BTCPP_format"
            && attribute.name != "main_tree_to_execute"
            && behavior.get(&attribute.name).is_none()
        {
            behavior.set(&attribute.name, &attribute.value());
        }
    }
    respell_contents(&mut behavior, &[library.node_of(tree)?])?;
    "Behavior".clone_into(&mut behavior.name);
    Ok(File { before, root: *behavior, after })
}

/// `nodes` are the nodes among the contents, as the loader sees them.
fn respell_contents(parent: &mut Element<'_>, nodes: &[Node]) -> Result<(), Diagnostic> {
    let mut nodes = nodes.iter();
    for piece in mem::take(&mut parent.contents) {
        let Piece::Element(mut element) = piece else {
            parent.contents.push(piece);
            continue;
        };
        if element.part == Part::Other && is_editors(&element.name) {
            parent.contents.push(Piece::Element(element).into_comment());
            continue;
        }
        let node = if element.part == Part::Other { None } else { nodes.next() };
        let node = node.ok_or_else(|| no_behavior_equal(&element.name, |message| element.error(message)))?;
        parent.contents.extend(respell(&mut element, node)?);
        respell_contents(&mut element, node.children())?;
        parent.contents.push(Piece::Element(element));
    }
    match nodes.next() {
        Some(_) => Err(no_behavior_equal(&parent.name, |message| parent.error(message))),
        None => Ok(()),
    }
}

/// Returns what had to be set aside.
fn respell<'a>(element: &mut Element<'a>, node: &Node) -> Result<Option<Piece<'a>>, Diagnostic> {
    let lacking = || no_behavior_equal(&element.tag(), |message| element.error(message));
    let mut attributes: Vec<_> = behavior_attributes(node)
        .ok_or_else(lacking)?
        .into_iter()
        .map(|(name, value)| Attribute::new(name, value))
        .collect();
    if node.kind() == Kind::Leaf && element.name == "Condition" && element.is_named_by_id() {
        let node_type = attributes.iter_mut().filter(|attribute| attribute.name == "Type");
        node_type.for_each(|attribute| *attribute = Attribute::new("Type", "Condition"));
    }
    let is_note = |name: &str| name != CUSTOM_MARK && (name.starts_with('_') || name.contains(':'));
    let notes = element.set_aside(|given| node.kind() != Kind::Leaf && is_note(&given.name));
    element.attributes = attributes;
    "Node".clone_into(&mut element.name);
    Ok(notes)
}
