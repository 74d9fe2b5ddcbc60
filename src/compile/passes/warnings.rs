//! The warnings that compiling comes across. `_allow` is applied later, and only if someone asks for them.

use std::collections::HashMap;

use super::origin::ItemRef;

use crate::base::error::{Diagnostic, Quota, Topic};
use crate::run::nodes::NodeId;

#[derive(Default)]
pub(super) struct Warnings {
    pub found: Vec<(ItemRef, Diagnostic)>,
    /// The node at which an item first drew a warning. A sub-tree's later uses need not word it again.
    first_nodes: HashMap<(ItemRef, Topic), NodeId>,
    quota: Quota,
}

impl Warnings {
    /// Whether a warning at this use of an item is worth wording.
    pub fn wants(&mut self, topic: Topic, item: ItemRef, node: NodeId) -> bool {
        *self.first_nodes.entry((item, topic)).or_insert(node) == node && self.quota.take(topic)
    }
}
