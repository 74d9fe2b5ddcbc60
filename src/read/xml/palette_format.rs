//! What a palette holds beyond the `<TreeNodesModel>` that editors know, in each of its versions.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::error::short_type_name;
use crate::base::value::schema::{Enum, Field, Need, Port, Scalar, Schema, Variant};
use crate::read::outline::{PortModel, Role};

/// All our names start so.
pub(super) const PREFIX: &str = "tickwood_";
/// Marks our own kinds in a palette that we wrote, so that reading it back does not make them the game's.
pub(super) const BUILT_IN: &str = "tickwood_builtin";
/// Marks a model that was made from the game's type. Its value is the version of the format.
pub(super) const VERSION_MARK: &str = "tickwood_palette";
pub(super) const VERSION: &str = "2";
/// A model's `Detail`. It is one attribute, so that an editor keeps all of it or none.
pub(super) const DETAIL: &str = "tickwood_detail";
/// The element with the game's `Supplies`.
pub(super) const SUPPLIES: &str = "tickwood_library";

/// JSON with `'` for `"`, so that it stays readable in an attribute.
pub(super) fn to_attribute(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("a schema has only names, numbers and lists");
    json.replace('\'', "\\u0027").replace('"', "'")
}

pub(super) fn from_attribute<T: DeserializeOwned>(text: &str) -> Option<T> {
    serde_json::from_str(&text.replace('\'', "\"")).ok()
}

/// What version 1 wrote on each port.
pub(super) struct Version1 {
    pub is_required: bool,
    pub takes_key: bool,
    /// The Rust name of a number, `bool`, `char` or `Duration`, or else `String` or `List`.
    pub literal: Option<String>,
    pub choices: Option<String>,
}

impl Version1 {
    pub const ATTRIBUTES: [&str; 4] =
        ["tickwood_required", "tickwood_key", "tickwood_literal", "tickwood_choices"];

    /// `None` if an editor has dropped the attributes: every port took a key or a literal.
    pub fn field(&self, port: &PortModel) -> Option<Field> {
        let literal = self.literal.as_deref().map(|literal| self.literal_schema(literal, port));
        let schema = match literal {
            Some(literal) if !self.takes_key => literal,
            None if !self.takes_key => return None,
            _ => Schema::Port(Port { access: port.access, type_name: None, literal: literal.map(Box::new) }),
        };
        let need = if self.is_required { Need::Required } else { Need::Optional };
        Some(Field { name: port.name.clone(), aliases: Vec::new(), schema, need })
    }

    fn literal_schema(&self, literal: &str, port: &PortModel) -> Schema {
        let name = port.type_name.clone().unwrap_or_else(|| literal.to_owned());
        if let Some(choices) = &self.choices {
            let variant = |name: &str| Variant {
                name: name.to_owned(),
                aliases: Vec::new(),
                number: None,
                content: None,
            };
            return Schema::Enum(Enum {
                name,
                variants: choices.split(';').map(variant).collect(),
                is_open: false,
            });
        }
        let scalar = Scalar::ALL.iter().find(|scalar| short_type_name(scalar.type_name()) == literal);
        match scalar {
            // `String` also stood for every type of which nothing more was known.
            Some(&scalar) if scalar != Scalar::Text || name == "std::string" => Schema::Scalar(scalar),
            _ => Schema::Custom { name, shape: Box::new(Schema::Scalar(Scalar::Text)) },
        }
    }

    /// Only the role told whether a node has children.
    pub fn children(role: Role) -> Option<Field> {
        let most = match role {
            Role::Control => None,
            Role::Decorator => Some(1),
            Role::Action | Role::Condition | Role::SubTree => return None,
        };
        let schema = Schema::Children { fewest: 1, most };
        Some(Field { name: "children".to_owned(), aliases: Vec::new(), schema, need: Need::Required })
    }
}
