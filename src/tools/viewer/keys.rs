//! A tree with the keys that a live page can set.

use serde::Serialize;

use super::tree::TreeData;
use crate::base::declaration::KeyDeclaration;
use crate::base::value::schema::Schema;
use crate::base::value::{SlotId, Value};
use crate::run::program::Shape;

#[derive(Serialize)]
pub(crate) struct TreeWithKeys {
    #[serde(flatten)]
    tree: TreeData,
    keys: Vec<KeyData>,
}

#[derive(Serialize)]
struct KeyData {
    /// With the path of its sub-tree, if it is a sub-tree's own.
    name: String,
    #[serde(rename = "type")]
    type_name: Option<String>,
    default: Option<String>,
    min: Option<String>,
    max: Option<String>,
    description: Option<String>,
    /// The variants of an enum that hold no data.
    choices: Vec<String>,
}

impl KeyData {
    fn new(shape: &Shape, slot: SlotId) -> KeyData {
        let declared = |part: fn(&KeyDeclaration) -> Option<&str>| {
            shape.keys[slot].declaration.as_deref().and_then(part).map(str::to_owned)
        };
        let variants = match shape.typing.of_key(slot).and_then(|known| known.schema()) {
            Some(Schema::Enum(choice)) => choice.variants,
            _ => Vec::new(),
        };
        KeyData {
            name: shape.key_address(slot),
            type_name: declared(KeyDeclaration::type_name)
                .or_else(|| shape.type_name_of(slot, &Value::Unset)),
            default: declared(KeyDeclaration::default),
            min: declared(KeyDeclaration::min),
            max: declared(KeyDeclaration::max),
            description: declared(KeyDeclaration::description),
            choices: variants
                .into_iter()
                .filter(|variant| variant.content.is_none())
                .map(|variant| variant.name)
                .collect(),
        }
    }
}

impl TreeData {
    pub fn with_keys(self, shape: &Shape) -> TreeWithKeys {
        TreeWithKeys {
            tree: self,
            keys: shape.visible_keys().map(|slot| KeyData::new(shape, slot)).collect(),
        }
    }
}
