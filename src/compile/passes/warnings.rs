//! The warnings that compiling comes across. `_allow` is applied later, and only if someone asks for them.

use std::collections::HashMap;
use std::sync::Arc;

use super::origin::ItemRef;

use crate::base::declaration::Written;
use crate::base::error::{Diagnostic, Quota, Source, Topic};
use crate::run::nodes::NodeId;

#[derive(Default)]
pub(super) struct Warnings {
    pub found: Vec<(ItemRef, Diagnostic)>,
    /// Those about a `<Key>`, which belongs to no node, each with its file.
    pub about_keys: Vec<(Arc<Source>, Diagnostic)>,
    /// The node at which an item first drew a warning. A sub-tree's later uses need not word it again.
    first_nodes: HashMap<(ItemRef, Topic), NodeId>,
    quota: Quota,
}

impl Warnings {
    pub fn about_key(&mut self, topic: impl Into<Topic>, part: &Written, found: Diagnostic) {
        let topic = topic.into();
        if let Some((source, _)) = part.place.as_ref().filter(|_| self.quota.take(topic)) {
            self.about_keys.push((Arc::clone(source), found.into_warning(topic)));
        }
    }

    /// Whether a warning at this use of an item is worth wording.
    pub fn wants(&mut self, topic: Topic, item: ItemRef, node: NodeId) -> bool {
        *self.first_nodes.entry((item, topic)).or_insert(node) == node && self.quota.take(topic)
    }
}
