use std::collections::BTreeMap;

use crate::base::value::Access;

/// The game's nodes and their ports, as editors and `tickwood check` know them.
///
/// It is the `<TreeNodesModel>` of BehaviorTree.CPP and Groot2.
///
/// ```
/// use tickwood::{Out, Palette};
///
/// #[derive(serde::Deserialize)]
/// enum Guard { SeesEnemy { range: f32, found: Out<u32> }, Patrol }
///
/// let xml = Palette::of::<Guard>()?.with_conditions(["SeesEnemy"])?.to_xml();
/// assert!(xml.contains(r#"<Condition ID="SeesEnemy" "#));
/// assert!(xml.contains(r#"<output_port name="found" type="unsigned int" "#));
/// # Ok::<(), tickwood::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Palette {
    pub(crate) nodes: BTreeMap<String, Model>,
    /// Kept apart, because a tree may share its name with a leaf.
    pub(crate) subtrees: BTreeMap<String, Model>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Model {
    pub role: Role,
    pub ports: Vec<PortModel>,
    /// Whether it was made from the game's own type, so that its ports' demands are known.
    pub is_exact: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Action,
    Condition,
    Control,
    Decorator,
    SubTree,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PortModel {
    pub name: String,
    pub access: Access,
    pub type_name: Option<String>,
    pub default: Option<String>,
    pub demands: Demands,
}

/// What the game's loader asks of an attribute.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Demands {
    pub is_required: bool,
    pub takes_key: bool,
    /// The Rust type that a literal is read as. `None` if there can be none.
    pub literal: Option<String>,
    /// Empty unless the literal is one of a few words.
    pub choices: Vec<String>,
}

impl Role {
    pub const ALL: [Role; 5] = [Role::Action, Role::Condition, Role::Control, Role::Decorator, Role::SubTree];

    /// What an editor would call a node with so many children.
    pub fn for_children(count: usize) -> Role {
        match count {
            0 => Role::Action,
            1 => Role::Decorator,
            _ => Role::Control,
        }
    }

    pub fn tag(self) -> &'static str {
        match self {
            Role::Action => "Action",
            Role::Condition => "Condition",
            Role::Control => "Control",
            Role::Decorator => "Decorator",
            Role::SubTree => "SubTree",
        }
    }

    #[inline]
    pub fn from_tag(tag: &str) -> Option<Role> {
        Role::ALL.into_iter().find(|role| role.tag() == tag)
    }
}

impl Model {
    pub fn port(&self, name: &str) -> Option<&PortModel> {
        self.ports.iter().find(|port| port.name == name)
    }
}

impl Palette {
    /// The names of its nodes, in alphabetical order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.nodes.keys().map(String::as_str)
    }

    /// Adds the nodes of another palette. Where both have a name, this one's stays.
    pub(crate) fn absorb(&mut self, other: &Palette) {
        for (ours, theirs) in [(&mut self.nodes, &other.nodes), (&mut self.subtrees, &other.subtrees)] {
            for (name, model) in theirs {
                ours.entry(name.clone()).or_insert_with(|| model.clone());
            }
        }
    }
}
