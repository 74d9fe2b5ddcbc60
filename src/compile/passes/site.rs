//! The node that is being compiled, and how it reports what is wrong with it.

use std::collections::HashMap;
use std::rc::Rc;

use super::KnownLeaves;
use super::declared::DeclaredKey;
use super::lodging::Lodgings;
use super::origin::ItemRef;
use super::scope::{ScopeId, Scopes};
use super::typing::Pending;
use super::warnings::Warnings;
use crate::base::error::{Diagnostic, Report, Span, Topic};
use crate::base::index::Table;
use crate::base::value::{Access, SlotId, ValueError};
use crate::read::library::{Candidate, Library, TreeId};
use crate::read::outline::{Attribute, Document, Item};
use crate::run::nodes::{NodeId, NodeTable};

/// What all nodes of one compilation share.
pub(super) struct Unit<'a> {
    pub library: &'a Library,
    pub known: KnownLeaves<'a>,
    pub keys: Scopes<'a>,
    pub nodes: NodeTable,
    pub items: Table<NodeId, ItemRef>,
    pub report: Report,
    pub warnings: Warnings,
    pub pending: Pending<'a>,
    /// The keys of each tree that has been used, and declares any.
    pub declared: HashMap<TreeId, Rc<[Rc<DeclaredKey<'a>>]>>,
    /// Those of each choice that has been used.
    pub candidates: HashMap<ItemRef, Rc<[Candidate]>>,
    pub lodgings: Lodgings,
    /// For a document's item, the node at which it first drew an error.
    /// A sub-tree's later uses need not repeat that work.
    refused: HashMap<ItemRef, NodeId>,
}

impl<'a> Unit<'a> {
    pub fn new(library: &'a Library, known: KnownLeaves<'a>, tree: TreeId, nodes: usize) -> Self {
        Unit {
            library,
            known,
            keys: Scopes::new(),
            nodes: NodeTable::new(library.id_of(tree).to_owned(), nodes),
            items: Table::with_capacity(nodes),
            report: Report::default(),
            warnings: Warnings::default(),
            pending: Pending::default(),
            declared: HashMap::new(),
            candidates: HashMap::new(),
            lodgings: Lodgings::default(),
            refused: HashMap::new(),
        }
    }
}

/// Its methods return `None` after reporting an error.
pub(super) struct Site<'u, 'a> {
    pub unit: &'u mut Unit<'a>,
    pub document: &'a Document,
    pub item: &'a Item,
    pub node: NodeId,
    pub scope: ScopeId,
}

impl<'u, 'a> Site<'u, 'a> {
    #[inline]
    pub fn new(unit: &'u mut Unit<'a>, node: NodeId, scope: ScopeId) -> Self {
        let ItemRef { document, item } = unit.items[node];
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

    pub fn slot(&mut self, key: &'a str, access: Access, at: Span) -> SlotId {
        let slot = self.unit.keys.slot(self.scope, key);
        self.note_dot(key, at);
        self.unit.keys.note_use(self.node, slot, access, at);
        slot
    }

    fn identity(&self) -> ItemRef {
        self.unit.items[self.node]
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

    /// Warns about this node. `word` is called only if the message may be shown.
    pub fn warn(&mut self, topic: impl Into<Topic>, word: impl FnOnce(&Self) -> Diagnostic) {
        let (topic, item) = (topic.into(), self.identity());
        if self.unit.warnings.wants(topic, item, self.node) {
            let warning = word(self).into_warning(topic);
            self.unit.warnings.found.push((item, warning));
        }
    }
}
