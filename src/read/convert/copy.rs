//! From one file to markup: as it was written, or with the same meaning in version 4.

use std::iter::Peekable;
use std::slice;
use std::sync::Arc;

use super::editable::{Attribute, Element, File, Part, Piece, well_formed, with_line_feeds};
use crate::base::error::{Diagnostic, Span};
use crate::base::kind::Kind;
use crate::base::limits;
use crate::read::library::Library;
use crate::read::outline::{Dialect, Document, Item, Role};
use crate::read::syntax::{SyntaxKind, SyntaxNode, SyntaxTree};
use crate::read::xml::{CUSTOM_MARK, stands_as_element_name};

/// The file in its own dialect and version.
pub(super) fn as_written(document: &Document) -> Result<File<'_>, Diagnostic> {
    copy(document, None)
}

/// The file under a `<root>`, with every node as version 4 would have it.
pub(super) fn as_version_4<'a>(library: &Library, document: &'a Document) -> Result<File<'a>, Diagnostic> {
    let File { before, root: outermost, mut after } = copy(document, Some(library))?;
    let mut root = outermost;
    if root.part != Part::Root {
        let mut outermost =
            std::mem::replace(&mut root, Element::new("root", Part::Root, document, Span::default()));
        if matches!(outermost.part, Part::Node(_)) {
            let mut tree = Element::new("BehaviorTree", Part::Tree, document, outermost.at);
            tree.contents.push(outermost.into());
            outermost = tree;
        }
        root.contents.push(outermost.into());
        // Trees may follow one another without a `<root>`.
        let trees = after.iter().rposition(|piece| piece.as_element().is_some()).map_or(0, |last| last + 1);
        root.contents.extend(after.drain(..trees));
    }
    Ok(File { before, root, after })
}

fn copy<'a>(document: &'a Document, modernise_for: Option<&Library>) -> Result<File<'a>, Diagnostic> {
    check_tags([document])?;
    let syntax = SyntaxTree::of(Arc::clone(&document.source));
    // The loader lets a few oddities pass in what it ignores. A guess at them could lose something.
    if let Some(error) = syntax.errors().first() {
        return Err(error.clone());
    }
    let mut copier = Copier { document, modernise_for, items: document.items.iter().peekable() };
    let (mut before, mut root, mut after) = (Vec::new(), None::<Element<'a>>, Vec::new());
    for piece in copier.contents(syntax.root(), None) {
        match (piece, &root) {
            (Piece::Declaration(text), _) if is_xml_declaration(&text) => {}
            (Piece::Element(element), None) => root = Some(*element),
            (Piece::Comment { text, .. }, None) => before.push(Piece::Comment { text, trails: false }),
            (piece, None) => before.push(piece),
            (Piece::Element(tree), Some(first)) if tree.name == "BehaviorTree" && first.name == tree.name => {
                after.push(Piece::Element(tree));
            }
            (ignored, Some(_)) => after.push(ignored.into_comment()),
        }
    }
    let root = root.ok_or_else(|| document.error(Span::default(), "the file holds no XML element"))?;
    Ok(File { before, root, after })
}

/// Refuses files that would take much memory, only to be too large when they are written.
pub(super) fn check_tags<'a>(documents: impl IntoIterator<Item = &'a Document>) -> Result<(), Diagnostic> {
    let mut tags = 0;
    for Document { source, .. } in documents {
        tags += source.text.matches('<').count();
        if tags > limits::CONVERTED_TAGS {
            return Err(Diagnostic::about(&source.name, "there are more than 2,500,000 tags to convert"));
        }
    }
    Ok(())
}

fn is_xml_declaration(text: &str) -> bool {
    text.strip_prefix("<?xml").is_some_and(|rest| rest.starts_with(|c: char| c.is_whitespace() || c == '?'))
}

struct Copier<'a, 'l> {
    document: &'a Document,
    modernise_for: Option<&'l Library>,
    /// The nodes that are still to come. They lie in the order of their start tags.
    items: Peekable<slice::Iter<'a, Item>>,
}

impl<'a> Copier<'a, '_> {
    /// `part` is what the parent is, and `None` for the file.
    fn contents(&mut self, parent: SyntaxNode<'_>, part: Option<Part>) -> Vec<Piece<'a>> {
        let is_text = |child: &SyntaxNode<'_>| matches!(child.kind(), SyntaxKind::Text | SyntaxKind::CData);
        let has_words = |child: &SyntaxNode<'_>| is_text(child) && !child.text().trim().is_empty();
        // A port's description is text. Among nodes, text is a slip.
        let keeps_text = part == Some(Part::Other) && parent.children().any(|child| has_words(&child));
        let (mut pieces, mut is_on_same_line) = (Vec::new(), true);
        for child in parent.children() {
            match child.kind() {
                SyntaxKind::Element => self.element(child, part, &mut pieces),
                SyntaxKind::Text if keeps_text => {
                    pieces.push(Piece::Text(well_formed(child.text()).replace("]]>", "]]&gt;")));
                }
                SyntaxKind::CData if keeps_text => pieces.push(Piece::Text(with_line_feeds(child.text()))),
                _ if has_words(&child) => pieces.push(Piece::comment(child.text())),
                SyntaxKind::Text if with_line_feeds(child.text()).matches('\n').count() > 1 => {
                    pieces.push(Piece::BlankLine)
                }
                SyntaxKind::Comment | SyntaxKind::Instruction | SyntaxKind::DocType => {
                    pieces.push(Piece::copy(child, is_on_same_line));
                }
                _ => {}
            }
            is_on_same_line = !is_text(&child) || !child.text().contains(['\n', '\r']);
        }
        if pieces.iter().all(|piece| matches!(piece, Piece::BlankLine)) { Vec::new() } else { pieces }
    }

    fn element(&mut self, syntax: SyntaxNode<'_>, parent: Option<Part>, pieces: &mut Vec<Piece<'a>>) {
        let (tag, name) = (syntax.tag(), syntax.name().unwrap_or_default());
        let item = self.items.next_if(|item| item.at.start < tag.span().end);
        let is_behavior = self.document.dialect == Dialect::Behavior;
        let is_connector =
            is_behavior && name.eq_ignore_ascii_case("Connector") && parent != Some(Part::Other);
        let part = match (item, parent, name) {
            (Some(item), ..) => Part::Node(self.kind(item)),
            (_, None, "root") => Part::Root,
            (_, None | Some(Part::Root), "BehaviorTree") | (_, None, "Behavior" | "behavior") => Part::Tree,
            (_, Some(parent), _) if is_connector => parent,
            _ => Part::Other,
        };
        let at = item.map_or(Span::new(tag.range().start + 1, name.len()), |item| item.at);
        let mut element = Element::new(name, part, self.document, at);
        element.attributes = syntax.attributes().map(Attribute::copy).collect();
        element.contents = self.contents(syntax, Some(part));
        if self.modernise_for.is_none() {
            return pieces.push(element.into());
        }
        match item {
            Some(item) if is_behavior => {
                pieces.extend(self.respell_behavior_node(&mut element, item, syntax))
            }
            Some(item) => pieces.extend(self.modernise(&mut element, item, syntax)),
            None if is_connector => {
                pieces.extend(element.set_aside(|_| true));
                return pieces.append(&mut element.contents);
            }
            None if is_behavior && part == Part::Tree => {
                "BehaviorTree".clone_into(&mut element.name);
                pieces.extend(element.set_aside(|attribute| !attribute.name.contains(':')));
            }
            // In the other dialect it would be a leaf.
            None if is_behavior && parent != Some(Part::Other) => {
                return pieces.push(Piece::from(element).into_comment());
            }
            None => {}
        }
        pieces.push(element.into());
    }

    fn kind(&self, item: &Item) -> Kind {
        let is_games = |library: &Library| library.takes_for_games(self.document, item);
        if item.yields_to_game && self.modernise_for.is_some_and(is_games) { Kind::Leaf } else { item.kind }
    }

    /// Writes out what the loader made of an old spelling. Returns what had to be set aside.
    fn modernise(&self, element: &mut Element<'a>, item: &Item, syntax: SyntaxNode<'_>) -> Option<Piece<'a>> {
        let (document, kind) = (self.document, self.kind(item));
        let written: Vec<u32> = syntax.attributes().map(|attribute| attribute.span().start).collect();
        for given in document.attributes(item) {
            let name = document.text(given.name);
            if let Ok(position) = written.binary_search(&given.name_at.start) {
                name.clone_into(&mut element.attributes[position].name);
            }
            match self.modernise_for.and_then(|library| library.bare_output(document, item, given)) {
                Some(key) => element.set(name, &format!("{{{key}}}")),
                None => element.set(name, document.text(given.value)),
            }
        }
        if kind != item.kind {
            element.set(CUSTOM_MARK, "true");
        } else if kind.is_builtin() && !kind.is_family() && !item.yields_to_game {
            // The other spellings are left alone, as the game may yet turn out to own them.
            element.respell(kind.tags()[0]);
        }
        // There they are ignored with a warning. In version 4 they would be errors.
        element.set_aside(|given| document.dialect == Dialect::Version3 && kind.is_misplaced(&given.name))
    }

    fn respell_behavior_node(
        &self,
        element: &mut Element<'a>,
        item: &Item,
        syntax: SyntaxNode<'_>,
    ) -> Option<Piece<'a>> {
        let document = self.document;
        let given = document.attributes(item);
        let is_spent = |attribute: &SyntaxNode<'_>| {
            let name = attribute.name().unwrap_or_default().to_lowercase();
            let value = attribute.value().unwrap_or_default();
            let is_read = given.iter().any(|given| given.name_at.start == attribute.span().start);
            let gives_kind = name == "type" || attribute.range().contains(&(item.at.start as usize));
            is_read || gives_kind || name == "name" || value.is_empty() || value == "void"
        };
        element.attributes =
            syntax.attributes().filter(|given| !is_spent(given)).map(Attribute::copy).collect();
        let left_over = element.set_aside(|_| true);

        let tag = if item.kind == Kind::Leaf { document.text(item.tag) } else { item.kind.tags()[0] };
        let has_id = given.iter().any(|given| document.text(given.name) == "ID");
        let is_condition = syntax.attributes().any(|attribute| {
            attribute.name().is_some_and(|name| name.eq_ignore_ascii_case("Type"))
                && attribute.value().is_some_and(|value| value.eq_ignore_ascii_case("Condition"))
        });
        if stands_as_element_name(tag, has_id) && (has_id || !is_condition) {
            tag.clone_into(&mut element.name);
        } else {
            let role =
                if is_condition { Role::Condition } else { Role::for_children(item.children as usize) };
            role.tag().clone_into(&mut element.name);
            element.set("ID", tag);
        }
        if !item.name.is_empty() {
            element.set("name", document.text(item.name));
        }
        if item.kind == Kind::Leaf && Kind::from_tag(tag).is_some() {
            element.set(CUSTOM_MARK, "true");
        }
        let ports =
            given.iter().map(|port| Attribute::new(document.text(port.name), document.text(port.value)));
        element.attributes.extend(ports);
        left_over
    }
}

impl Element<'_> {
    /// Whether a node is written `<Action ID="Shoot"/>`, and not `<Shoot/>`.
    pub fn is_named_by_id(&self) -> bool {
        self.part != Part::Node(Kind::SubTree)
            && Role::from_tag(&self.name).is_some()
            && self.get("ID").is_some()
    }

    /// The name of a node's kind, wherever it stands.
    pub fn tag(&self) -> String {
        self.get("ID").filter(|_| self.is_named_by_id()).unwrap_or_else(|| self.name.clone())
    }

    pub fn respell(&mut self, tag: &str) {
        if self.is_named_by_id() { self.set("ID", tag) } else { tag.clone_into(&mut self.name) }
    }
}
