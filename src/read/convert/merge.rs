//! A library's files as one.

use std::collections::HashSet;

use super::editable::{Attribute, Element, File, Part, Piece};
use super::{copy, models};
use crate::base::error::{Diagnostic, Span};
use crate::read::library::Library;
use crate::read::outline::Document;

const FORMAT: &str = "BTCPP_format";
const MAIN: &str = "main_tree_to_execute";

/// `given` is from [`models::given`].
pub(super) fn one_file<'a>(library: &'a Library, given: &'a Document) -> Result<File<'a>, Diagnostic> {
    let ids = distinct_ids(library)?;
    copy::check_tags(library.documents.iter().map(|document| &**document))?;
    let mut files = library.documents.iter().map(|document| copy::as_version_4(library, document));
    let empty = || File {
        before: Vec::new(),
        root: Element::new("root", Part::Root, given, Span::default()),
        after: Vec::new(),
    };
    let mut whole = files.next().transpose()?.unwrap_or_else(empty);
    for file in files {
        absorb(&mut whole.root, file?);
    }
    let root = &mut whole.root;
    root.remove(FORMAT);
    root.attributes.insert(0, Attribute::new(FORMAT, "4"));
    // What they name is here now.
    let is_include = |piece: &Piece<'_>| piece.as_element().is_some_and(|element| element.name == "include");
    let contents = std::mem::take(&mut root.contents).into_iter();
    root.contents =
        contents.map(|piece| if is_include(&piece) { piece.into_comment() } else { piece }).collect();

    // A tree may go without an ID only while it is alone in its file.
    let stand_in = if ids.len() > 1 { name_unnamed_tree(root, &ids) } else { String::new() };
    match library.main().map(|main| library.id_of(main)) {
        Ok("") if stand_in.is_empty() => {}
        Ok("") => root.set(MAIN, &stand_in),
        Ok(main) => root.set(MAIN, main),
        // The first file's choice would pass for that of them all.
        Err(_) if library.documents.len() > 1 => {
            whole.before.extend(root.set_aside(|attribute| attribute.name == MAIN));
        }
        Err(_) => {}
    }
    models::merge(library, given, root)?;
    Ok(whole)
}

fn distinct_ids(library: &Library) -> Result<HashSet<&str>, Diagnostic> {
    let mut ids = HashSet::new();
    match library.trees().find(|&tree| !ids.insert(library.id_of(tree))) {
        Some(twice) => {
            let (document, definition) = library.definition(twice);
            Err(library.unresolved(library.id_of(twice), |message| document.error(definition.at, message)))
        }
        None => Ok(ids),
    }
}

/// Returns the ID that a tree without one has been given.
pub(super) fn name_unnamed_tree(root: &mut Element<'_>, taken: &HashSet<&str>) -> String {
    let mut id = "Main".to_owned();
    while taken.contains(id.as_str()) {
        id.push('_');
    }
    for piece in &mut root.contents {
        if let Piece::Element(tree) = piece
            && tree.part == Part::Tree
            && tree.get("ID").is_none()
        {
            tree.set("ID", &id);
        }
    }
    id
}

/// Moves all of a later file into the first one's root.
fn absorb<'a>(root: &mut Element<'a>, file: File<'a>) {
    let File { before, root: mut other, after } = file;
    other.remove(FORMAT);
    root.contents.push(Piece::BlankLine);
    root.contents.extend(before.into_iter().map(Piece::into_comment));
    root.contents.extend(other.set_aside(|attribute| attribute.name == MAIN));
    root.absorb(other);
    root.contents.extend(after);
}
