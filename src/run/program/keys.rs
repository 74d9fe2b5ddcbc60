use std::sync::Arc;

use crate::base::declaration::KeyDeclaration;
use crate::base::error::Span;
use crate::base::value::{Access, SlotId};
use crate::run::nodes::NodeId;

/// One key, which has a slot of its own unless it is a [`Lodger`](super::Lodger).
#[derive(Clone)]
pub(crate) struct KeyInfo {
    pub name: Box<str>,
    /// The node whose own key this is. `None` for the keys that the game sees.
    pub owner: Option<NodeId>,
    /// The type that its `Key` or ports have given it.
    pub type_name: Option<&'static str>,
    pub has_initial_value: bool,
    /// Its `<Key>`, with all that archetypes have added.
    pub declaration: Option<Arc<KeyDeclaration>>,
    /// Of the name, so that a handle can be checked against any tree.
    pub hash: u64,
    /// Whether it is no key, but a slot that lodgers take turns in.
    pub is_lodging: bool,
}

impl KeyInfo {
    /// Stands for the slot that a lodger shares with others.
    pub fn lodging(lodger: &KeyInfo) -> KeyInfo {
        KeyInfo {
            name: "".into(),
            has_initial_value: false,
            declaration: None,
            hash: 0,
            is_lodging: true,
            ..*lodger
        }
    }
}

/// A place where a node names a key.
#[derive(Clone, Copy)]
pub(crate) struct KeyUse {
    pub node: NodeId,
    pub slot: SlotId,
    pub access: Access,
    pub at: Span,
}
