//! Whether two trees are the same, be they loaded twice or read from a stored file.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{NodeRef, NodeTable};

/// All that makes a node what it is. Where it is written is no part of that.
fn essence(node: NodeRef<'_>) -> impl Eq + Hash {
    let attributes: Vec<_> = node.attributes().collect();
    (node.kind(), node.tag(), node.name(), node.parent_id(), attributes)
}

impl NodeTable {
    #[inline]
    pub fn is_same_tree(&self, other: &NodeTable) -> bool {
        std::ptr::eq(self, other) || self.fingerprint() == other.fingerprint()
    }

    /// The first node that is not in both trees, for a message.
    pub fn first_difference<'a>(&'a self, other: &'a NodeTable) -> Option<NodeRef<'a>> {
        let mut pairs = self.iter().zip(other.iter());
        let changed = pairs.find(|&(ours, theirs)| essence(ours) != essence(theirs));
        let surplus = || self.iter().nth(other.len()).or_else(|| other.iter().nth(self.len()));
        changed.map(|(ours, _)| ours).or_else(surplus)
    }

    #[cold]
    fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| {
            let mut hasher = DefaultHasher::new();
            self.iter().for_each(|node| essence(node).hash(&mut hasher));
            hasher.finish()
        })
    }
}
