//! Collects the warnings about one tree, but for those that `_allow` silences.

use std::collections::{HashMap, HashSet};

use super::files::Files;
use crate::base::error::{Allowed, Diagnostic, Report, Span, Topic, Warning};
use crate::base::index::Table;
use crate::compile::passes::{ItemRef, Origin};
use crate::run::nodes::{NodeId, NodeRef, NodeTable};

/// The places in documents that have drawn a message, which each use of a sub-tree would draw again.
pub(super) type Given = HashSet<(u32, Span, Topic, u64)>;

pub(super) struct Findings<'a> {
    report: &'a mut Report,
    pub origin: &'a Origin,
    /// By the node's own `_allow`, those around it in its file, and those that hold for the call of its tree.
    allowed: Table<NodeId, Allowed>,
    given: &'a mut Given,
}

impl<'a> Findings<'a> {
    pub fn new(
        nodes: &NodeTable,
        origin: &'a Origin,
        files: &Files<'_>,
        given: &'a mut Given,
        report: &'a mut Report,
    ) -> Self {
        let mut allowed = nodes.alongside(Allowed::default());
        for node in nodes.iter() {
            let inherited = node.parent_id().map_or(Allowed::default(), |parent| allowed[parent]);
            let own = files.allowed_at(origin.items[node.id].document, origin.item(node).at);
            allowed[node.id] = own.union(inherited);
        }
        Findings { report, origin, allowed, given }
    }

    pub fn allows(&self, node: NodeRef<'_>, warning: Warning) -> bool {
        self.allowed[node.id].has(warning)
    }

    /// Warns about a node. `word` is called only if the message may be shown.
    pub fn warn(&mut self, topic: impl Into<Topic>, node: NodeRef<'_>, word: impl FnOnce() -> Diagnostic) {
        self.warn_at(topic, node, (self.origin.item(node).at, 0), word);
    }

    /// Warns about a place in a node. The number beside the place tells apart several messages there.
    pub fn warn_at(
        &mut self,
        topic: impl Into<Topic>,
        node: NodeRef<'_>,
        (at, number): (Span, u64),
        word: impl FnOnce() -> Diagnostic,
    ) {
        self.warn_once(topic, node, (self.origin.items[node.id].document, at, number), word);
    }

    /// Warns about a node, unless another has drawn a message with the same cause, which may lie in any document.
    pub fn warn_once(
        &mut self,
        topic: impl Into<Topic>,
        node: NodeRef<'_>,
        (document, at, number): (u32, Span, u64),
        word: impl FnOnce() -> Diagnostic,
    ) {
        let topic = topic.into();
        if !self.allows(node, topic.warning) && self.given.insert((document, at, topic, number)) {
            self.report.warn(topic, word);
        }
    }

    /// Adds the warnings of compiling. One in a sub-tree is silent only if every use allows it.
    pub fn add_compilers(&mut self) {
        let warnings = &self.origin.warnings;
        let mut everywhere: HashMap<ItemRef, Option<Allowed>> =
            warnings.iter().map(|&(item, _)| (item, None)).collect();
        for (item, &here) in self.origin.items.iter().zip(self.allowed.iter()) {
            if let Some(so_far) = everywhere.get_mut(item) {
                *so_far = Some(so_far.unwrap_or(here).intersection(here));
            }
        }
        let shown =
            warnings.iter().filter(|(item, found)| !everywhere[item].unwrap_or_default().silences(found));
        self.report.extend(shown.map(|(_, found)| found.clone()));
    }
}
