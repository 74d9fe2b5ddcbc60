//! The node that is being compiled, and how it reports what is wrong with it.

use std::collections::HashMap;

use super::Leaves;
use super::scope::Keys;
use crate::base::error::{Diagnostic, Report, Span};
use crate::base::value::{Access, ValueError};
use crate::read::library::Library;
use crate::read::outline::{Attribute, Document, Item};
use crate::run::program::NodeInfo;

/// What all nodes of one compilation share.
pub(super) struct Unit<'a> {
    pub library: &'a Library,
    pub known: Leaves<'a>,
    pub keys: Keys<'a>,
    pub nodes: Vec<NodeInfo>,
    pub report: Report,
    /// For a document's item, the node at which it first drew an error or a warning.
    /// A sub-tree's later uses need not repeat that work.
    refused: HashMap<(u32, u32), u32>,
    warned: HashMap<(u32, u32), u32>,
}

impl<'a> Unit<'a> {
    pub fn new(library: &'a Library, known: Leaves<'a>, nodes: usize) -> Self {
        let (refused, warned) = Default::default();
        Unit {
            library,
            known,
            keys: Keys::new(),
            nodes: Vec::with_capacity(nodes),
            report: Report::default(),
            refused,
            warned,
        }
    }
}

/// Its methods return `None` after reporting an error.
pub(super) struct Site<'u, 'a> {
    pub unit: &'u mut Unit<'a>,
    pub document: &'a Document,
    pub item: &'a Item,
    pub node: u32,
    pub scope: u32,
}

impl<'u, 'a> Site<'u, 'a> {
    #[inline]
    pub fn new(unit: &'u mut Unit<'a>, node: u32, scope: u32) -> Self {
        let NodeInfo { document, item, .. } = unit.nodes[node as usize];
        let document = &*unit.library.documents[document as usize];
        Site { unit, document, item: &document.items[item as usize], node, scope }
    }

    #[inline]
    pub fn tag(&self) -> &'a str {
        self.document.text(self.item.tag)
    }

    /// Its attributes, with their names.
    #[inline]
    pub fn attributes(&self) -> impl Iterator<Item = (&'a str, &'a Attribute)> + use<'a> {
        let document = self.document;
        document.attributes(self.item).iter().map(move |attribute| (document.text(attribute.name), attribute))
    }

    /// An attribute that is present and not empty.
    pub fn get(&self, name: &str) -> Option<&'a Attribute> {
        self.document.attribute(self.item, name)
    }

    pub fn text(&self, attribute: &Attribute) -> &'a str {
        self.document.text(attribute.value)
    }

    pub fn slot(&mut self, key: &'a str, access: Access, at: Span) -> u32 {
        let slot = self.unit.keys.slot(self.scope, key);
        self.unit.keys.note_use(self.node, slot, access, at);
        slot
    }

    fn identity(&self) -> (u32, u32) {
        let info = &self.unit.nodes[self.node as usize];
        (info.document, info.item)
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.document.error(self.item.at, message)
    }

    pub fn refuse(&mut self, error: Diagnostic) {
        let identity = self.identity();
        self.unit.refused.entry(identity).or_insert(self.node);
        self.unit.report.push(error);
    }

    pub fn accept<T>(&mut self, attribute: &Attribute, parsed: Result<T, ValueError>) -> Option<T> {
        parsed.map_err(|error| self.refuse(self.document.bad_value(attribute, error))).ok()
    }

    /// Whether an earlier use of the same sub-tree found errors in this node.
    #[inline]
    pub fn was_refused(&self) -> bool {
        let refused = &self.unit.refused;
        !refused.is_empty() && refused.get(&self.identity()).is_some_and(|&first| first != self.node)
    }

    pub fn warn(&mut self, warning: impl FnOnce(&Self) -> Diagnostic) {
        let identity = self.identity();
        if self.unit.report.wants_warnings()
            && *self.unit.warned.entry(identity).or_insert(self.node) == self.node
        {
            let warning = warning(self);
            self.unit.report.warn(|| warning);
        }
    }
}
