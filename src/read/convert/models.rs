//! The palettes of several files as one `<TreeNodesModel>`, which is all that BehaviorTree.CPP takes.

use std::collections::{HashMap, HashSet};
use std::mem;

use super::copy;
use super::editable::{Element, Piece};
use crate::base::error::{Diagnostic, Error};
use crate::read::library::Library;
use crate::read::outline::{Document, Model, Palette, Role};
use crate::read::xml;

const MODELS: &str = "TreeNodesModel";

/// The library's palette as a file, for the models that the game gave and that no file has.
pub(super) fn given(library: &Library) -> Result<Document, Error> {
    xml::read("<palette>".to_owned(), None, xml::write_trees([], None, library.palette()))
}

/// What a model describes. A tree may share its name with a leaf.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Subject {
    id: String,
    is_tree: bool,
}

impl Subject {
    fn of(model: &Element<'_>) -> Option<Subject> {
        Some(Subject { is_tree: Role::from_tag(&model.name)? == Role::SubTree, id: model.get("ID")? })
    }

    fn look_up<'p>(&self, palette: &'p Palette) -> Option<&'p Model> {
        if self.is_tree { palette.subtrees.get(&self.id) } else { palette.nodes.get(&self.id) }
    }
}

/// Gathers all models where the first of them stand.
pub(super) fn merge<'a>(
    library: &Library,
    given: &'a Document,
    root: &mut Element<'a>,
) -> Result<(), Diagnostic> {
    let is_models = |piece: &Piece<'_>| piece.as_element().is_some_and(|element| element.name == MODELS);
    let position = root.contents.iter().position(is_models).unwrap_or(root.contents.len());
    let mut sections: Vec<_> = root.contents.extract_if(.., |piece| is_models(piece)).collect();
    sections.extend(copy::as_written(given)?.root.contents);
    let mut sections = sections
        .into_iter()
        .filter_map(|piece| if let Piece::Element(section) = piece { Some(*section) } else { None });
    let Some(mut whole) = sections.next() else { return Ok(()) };
    sections.for_each(|section| whole.absorb(section));
    whole.contents = one_for_each_subject(library, given, mem::take(&mut whole.contents));
    root.contents.insert(position, whole.into());
    Ok(())
}

/// Keeps the model that counts. Any other that says something else is set aside.
fn one_for_each_subject<'a>(library: &Library, given: &Document, pieces: Vec<Piece<'a>>) -> Vec<Piece<'a>> {
    let mut counting: HashMap<Subject, (usize, &Element<'a>)> = HashMap::new();
    for (position, piece) in pieces.iter().enumerate() {
        let Some((model, subject)) = piece.as_element().and_then(|model| Some((model, Subject::of(model)?)))
        else {
            continue;
        };
        // Within one file the last counts, and among files the first.
        let is_in_turn =
            counting.get(&subject).is_none_or(|(_, earlier)| std::ptr::eq(earlier.document, model.document));
        let is_given = std::ptr::eq(model.document, given);
        if is_in_turn
            && (is_given || subject.look_up(&model.document.palette) == subject.look_up(library.palette()))
        {
            counting.insert(subject, (position, model));
        }
    }
    let counting: HashSet<usize> = counting.into_values().map(|(position, _)| position).collect();
    let mut said: HashSet<String> = counting.iter().map(|&position| pieces[position].to_string()).collect();
    let settle = |(position, piece): (usize, Piece<'a>)| match piece.as_element() {
        None => Some(piece),
        Some(_) if counting.contains(&position) => Some(piece),
        Some(element) if Subject::of(element).is_none() => said.insert(piece.to_string()).then_some(piece),
        Some(model) if std::ptr::eq(model.document, given) => None,
        Some(_) => said.insert(piece.to_string()).then(|| piece.into_comment()),
    };
    pieces.into_iter().enumerate().filter_map(settle).collect()
}
