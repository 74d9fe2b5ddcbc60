use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use super::{KeyInfo, KeyUse, NONE, NodeRef, Print, ROOT_SCOPE};
use crate::base::error::Diagnostic;
use crate::base::kind::Kind;
use crate::base::status::Outcome;
use crate::read::library::Context;
use crate::read::outline::Document;

/// All that is known of a compiled tree, apart from what a tick needs. It does not name the leaf type.
#[derive(Default)]
pub(crate) struct Shape {
    pub id: String,
    pub documents: Vec<Arc<Document>>,
    pub context: Arc<Context>,
    pub nodes: Vec<NodeInfo>,
    /// One for each instruction.
    pub links: Vec<Link>,
    pub keys: Vec<KeyInfo>,
    /// In order of nodes.
    pub uses: Vec<KeyUse>,
    /// Those of compiling. Lints are worked out on demand.
    pub warnings: Vec<Diagnostic>,
    pub fingerprint: OnceLock<u64>,
    pub prints: OnceLock<Vec<Print>>,
    /// Each node's place among its siblings of the same label, from 1.
    pub ordinals: OnceLock<Vec<u32>>,
}

#[derive(Clone, Copy)]
pub(crate) struct NodeInfo {
    pub kind: Kind,
    pub document: u32,
    pub item: u32,
    pub parent: u32,
    /// One past its last descendant.
    pub end: u32,
    /// Its own instruction. That is its index, unless a guard stands there.
    pub pc: u32,
}

/// How an instruction's outcome bears on the derived node above it.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub node: u32,
    /// The instruction of the parent, if that is derived. Otherwise [`NONE`].
    pub up: u32,
    /// For each outcome here, the parent's. `None` where the parent goes on to another child.
    pub passes: [Option<Outcome>; 4],
}

impl Shape {
    pub fn node(&self, index: u32) -> NodeRef<'_> {
        NodeRef { shape: self, index }
    }

    pub fn all_nodes(&self) -> impl ExactSizeIterator<Item = NodeRef<'_>> + DoubleEndedIterator + Clone {
        (0..self.nodes.len() as u32).map(|index| self.node(index))
    }

    /// The node that an instruction belongs to, as its own or as its guard.
    pub fn owner(&self, pc: u32) -> NodeRef<'_> {
        self.node(self.links[pc as usize].node)
    }

    /// The node whose own instruction this is. `None` for a guard.
    pub fn node_at(&self, pc: u32) -> Option<NodeRef<'_>> {
        Some(self.owner(pc)).filter(|node| node.info().pc == pc)
    }

    /// An instruction, and those of the derived nodes above it in its region.
    pub fn climb(&self, pc: u32) -> impl Iterator<Item = u32> + '_ {
        std::iter::successors(Some(pc), |&pc| Some(self.links[pc as usize].up).filter(|&up| up != NONE))
    }

    /// The nodes that are halted with an instruction, given that none before `first_halted` is.
    pub fn halted_with(&self, pc: u32, first_halted: u32) -> impl Iterator<Item = NodeRef<'_>> {
        self.climb(pc).filter_map(|pc| self.node_at(pc)).take_while(move |node| node.index >= first_halted)
    }

    pub fn uses_of(&self, node: u32) -> &[KeyUse] {
        let start = self.uses.partition_point(|used| used.node < node);
        &self.uses[start..self.uses.partition_point(|used| used.node <= node)]
    }

    /// The keys that the game can reach, with their slots.
    pub fn root_keys(&self) -> impl Iterator<Item = (usize, &KeyInfo)> {
        self.keys.iter().enumerate().filter(|(_, key)| key.scope == ROOT_SCOPE)
    }

    /// An error about the tree as a whole.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::about(self.node(0).file(), message)
    }

    /// Whether both came from the same nodes, be it in two loads.
    #[inline]
    pub fn is_same_tree(&self, other: &Shape) -> bool {
        std::ptr::eq(self, other) || self.fingerprint() == other.fingerprint()
    }

    #[cold]
    fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| {
            let mut hasher = DefaultHasher::new();
            for node in self.all_nodes() {
                (node.kind(), node.tag(), node.name(), node.info().end, node.info().pc).hash(&mut hasher);
                node.attributes().for_each(|attribute| attribute.hash(&mut hasher));
            }
            hasher.finish()
        })
    }
}
