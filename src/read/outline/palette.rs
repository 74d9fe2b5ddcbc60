use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::error::Span;
use crate::base::value::schema::{Field, Schema};
use crate::base::value::{Access, Value, parse_bool, read_duration};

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
/// let palette = Palette::of::<Guard>()?
///     .with_conditions(["SeesEnemy"])?
///     .with_port_description("SeesEnemy", "range", "In metres")?;
/// let xml = palette.to_editor_xml();
/// assert!(xml.contains(r#"<Condition ID="SeesEnemy">"#));
/// assert!(xml.contains(r#"<input_port name="range" type="float">In metres</input_port>"#));
/// # Ok::<(), tickwood::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Palette {
    pub(crate) nodes: BTreeMap<String, Model>,
    /// Kept apart, because a tree may share its name with a leaf.
    pub(crate) subtrees: BTreeMap<String, Model>,
    /// From a leaf's other names to the one in `nodes`.
    pub(crate) aliases: BTreeMap<String, String>,
    /// `None` if the game did not say.
    pub(crate) supplies: Option<Supplies>,
    /// Whether its file shows signs of having been written by this crate, if only before an editor saved it.
    pub(crate) was_ours: Incidental<bool>,
    /// The files that it was loaded from which were ours, each with the nodes that have no [`Detail`] there.
    pub(crate) lost_detail: Incidental<Vec<(String, Vec<String>)>>,
}

/// A fact about where something was read, which does not make two things differ.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Incidental<T>(pub T);

impl<T> PartialEq for Incidental<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for Incidental<T> {}

/// One node, as editors show it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Model {
    pub role: Role,
    pub ports: Vec<PortModel>,
    pub description: Option<String>,
    /// Only if it was made from the game's own type.
    pub detail: Option<Detail>,
    /// Its `ID` in the file that it came from.
    pub at: Incidental<Span>,
}

/// What the game's loader asks of an element. Its serde form is part of the palette's format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Detail {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// The ports, and also the fields that take the node's `name` and its children.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<Field>,
    /// A type of the game's whose own code may refuse the leaf as a whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked_by: Option<String>,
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
    pub description: Option<String>,
}

/// What the game adds to its library.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Supplies {
    pub keys: BTreeSet<String>,
    pub constants: BTreeMap<String, Constant>,
    /// By the names under which they are registered.
    pub types: BTreeMap<String, TypeModel>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Constant {
    /// `bool`, `number`, `text`, `duration`, or `other` for a type of the game's.
    pub sort: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TypeModel {
    /// As the ports of the same palette name it.
    pub rust_name: String,
    /// `None` for a handle.
    pub schema: Option<Schema>,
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
    pub fn new(role: Role, ports: Vec<PortModel>) -> Model {
        Model { role, ports, description: None, detail: None, at: Incidental::default() }
    }

    /// The port with this name or alias.
    pub fn port(&self, name: &str) -> Option<&PortModel> {
        let field = self.detail.as_ref().and_then(|detail| detail.field(name));
        let name = field.map_or(name, |field| &field.name);
        self.ports.iter().find(|port| port.name == name)
    }
}

impl Detail {
    /// The field with this name or alias.
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.names().any(|known| known == name))
    }
}

impl PortModel {
    pub fn new(name: &str, access: Access) -> PortModel {
        PortModel { name: name.to_owned(), access, type_name: None, default: None, description: None }
    }
}

/// Stands in for a constant of one of the game's types.
#[derive(Clone)]
struct GamesValue;

impl Constant {
    pub fn of(value: &Value) -> Constant {
        let sort = match value {
            Value::Bool(_) => "bool",
            _ if value.as_text().is_some() => "text",
            _ if value.to_text().is_some() => "number",
            _ if value.get::<Duration>().is_some() => "duration",
            _ => "other",
        };
        Constant { sort: sort.to_owned(), text: value.to_string() }
    }

    /// `None` if the text is not of its sort.
    pub fn value(&self) -> Option<Value> {
        match &*self.sort {
            "bool" => parse_bool(&self.text).map(Value::Bool),
            "text" => Some(Value::Text(self.text.as_str().into())),
            "number" => Value::parse_number(&self.text).or_else(|| self.text.parse().ok().map(Value::Real)),
            "duration" => read_duration(&self.text).ok().map(Value::of),
            "other" => Some(Value::of(GamesValue)),
            _ => None,
        }
    }
}

impl Palette {
    /// The names of its nodes, in alphabetical order. A leaf with aliases is there once.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.nodes.keys().map(String::as_str)
    }

    /// The names of its nodes, then their aliases.
    pub(crate) fn all_names(&self) -> impl Iterator<Item = &str> {
        self.names().chain(self.aliases.keys().map(String::as_str))
    }

    /// The node with this name or alias.
    pub(crate) fn model(&self, tag: &str) -> Option<&Model> {
        self.nodes.get(tag).or_else(|| self.nodes.get(self.aliases.get(tag)?))
    }

    pub(crate) fn insert(&mut self, name: String, model: Model) {
        for alias in model.detail.iter().flat_map(|detail| &detail.aliases) {
            self.aliases.insert(alias.clone(), name.clone());
        }
        self.nodes.insert(name, model);
    }

    /// Adds what another palette has. Where both have a name, this one's stays.
    pub(crate) fn absorb(&mut self, other: &Palette) {
        for (name, model) in &other.nodes {
            if self.model(name).is_none() {
                self.insert(name.clone(), model.clone());
            }
        }
        add_missing(&mut self.subtrees, &other.subtrees);
        if let Some(theirs) = &other.supplies {
            let ours = self.supplies.get_or_insert_default();
            ours.keys.extend(theirs.keys.iter().cloned());
            add_missing(&mut ours.constants, &theirs.constants);
            add_missing(&mut ours.types, &theirs.types);
        }
        self.was_ours.0 |= other.was_ours.0;
        self.lost_detail.0.extend(other.lost_detail.0.iter().cloned());
    }
}

fn add_missing<T: Clone>(ours: &mut BTreeMap<String, T>, theirs: &BTreeMap<String, T>) {
    for (name, value) in theirs {
        ours.entry(name.clone()).or_insert_with(|| value.clone());
    }
}
