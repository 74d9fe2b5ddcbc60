//! A file's trees, keys and nodes, for the editor's outline.

use gen_lsp_types::{DocumentSymbol, SymbolKind};
use tickwood::SyntaxNode;

use super::file::File;
use super::mentions::{is_call, name_token, tag_of, value_of};

/// Editors' JSON readers refuse what nests much deeper.
const DEPTH: usize = 48;

pub fn outline(file: &File) -> Vec<DocumentSymbol> {
    let root = file.syntax.root().elements().find(|top| top.name() == Some("root"));
    symbols(file, root.unwrap_or(file.syntax.root()), DEPTH)
}

fn symbols(file: &File, parent: SyntaxNode<'_>, depth_left: usize) -> Vec<DocumentSymbol> {
    parent
        .elements()
        .filter(|_| depth_left > 0)
        .filter_map(|element| symbol(file, element, depth_left))
        .collect()
}

fn symbol(file: &File, element: SyntaxNode<'_>, depth_left: usize) -> Option<DocumentSymbol> {
    let (tag, selection) = (tag_of(element), name_token(element)?.range());
    let first_of = |attributes: &[&str]| attributes.iter().find_map(|attribute| value_of(element, attribute));
    let (kind, name) = match &*tag {
        "BehaviorTree" => (SymbolKind::Class, first_of(&["ID"])),
        "include" => (SymbolKind::File, first_of(&["path"])),
        "Key" => (SymbolKind::Variable, first_of(&["name"])),
        "Node" => (SymbolKind::Function, first_of(&["Name", "Operation", "Type"])),
        _ if is_call(element) => (SymbolKind::Module, first_of(&["name", "ID"])),
        _ if element.elements().next().is_some() => (SymbolKind::Namespace, first_of(&["name"])),
        _ => (SymbolKind::Function, first_of(&["name"])),
    };
    #[expect(deprecated, reason = "the field has no default")]
    Some(DocumentSymbol {
        detail: name.is_some().then(|| tag.clone()),
        name: name.unwrap_or(tag),
        kind,
        tags: None,
        deprecated: None,
        range: file.range(&element.range()),
        selection_range: file.range(&selection),
        children: Some(symbols(file, element, depth_left - 1)),
    })
}
