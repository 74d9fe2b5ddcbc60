//! The defaults of the game's leaves, found by making each leaf with as little as it needs, and writing it out.

use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::attribute::KeyType;
use super::catalog::Catalog;
use super::{Element, Wiring};
use crate::base::error::{Diagnostic, Error, Topic};
use crate::base::value::schema::{Need, Scalar, Schema};
use crate::base::value::{Access, SEPARATORS, SlotId, Value, ValueError, write_duration};
use crate::read::outline::{Attribute, Model, Palette, key_reference};
use crate::read::xml;
use crate::run::nodes::NodeId;

impl Palette {
    /// Gives each port the default that the game's leaf type gives it, for editors to show.
    ///
    /// Only `Serialize` can tell what a default is. A leaf that it cannot write keeps its ports as they are.
    ///
    /// ```
    /// use tickwood::{In, Palette};
    ///
    /// #[derive(serde::Serialize, serde::Deserialize)]
    /// enum Npc { Walk { to: In<(f32, f32)>, #[serde(default = "stroll")] speed: In<f32> } }
    /// fn stroll() -> In<f32> { 1.4.into() }
    ///
    /// let xml = Palette::of::<Npc>()?.with_defaults::<Npc>()?.to_editor_xml();
    /// assert!(xml.contains(r#"<input_port name="speed" type="float" default="1.4"/>"#));
    /// # Ok::<(), tickwood::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Palette::of`], or if `L` has a leaf that the palette lacks.
    pub fn with_defaults<L: Serialize + DeserializeOwned>(mut self) -> Result<Palette, Error> {
        let catalog = Catalog::of::<L>()?;
        let document = &xml::read(String::new(), None, "<BehaviorTree><Bare/></BehaviorTree>".to_owned())?;
        let item = &document.items[0];
        let mut bare =
            Element { document, item, node: NodeId::ROOT, wiring: &mut Unwired, takes_children: false };
        for entry in &catalog.entries {
            let leaf =
                catalog.make_up::<L>(entry, &mut bare).and_then(|leaf| serde_json::to_value(leaf).ok());
            // Each of a leaf's aliases has an entry, and all are written under its own name.
            if let Some(fields) = leaf.as_ref().and_then(|leaf| content(leaf, &entry.path)) {
                set_defaults(self.show_as(entry.name)?, fields);
            }
        }
        Ok(self)
    }
}

/// What a leaf holds, if it was written under these names.
fn content<'j>(leaf: &'j Json, path: &[&str]) -> Option<&'j Json> {
    path.iter().try_fold(leaf, |value, &name| if value == name { Some(&Json::Null) } else { value.get(name) })
}

fn set_defaults(model: &mut Model, values: &Json) {
    let Some(detail) = &model.detail else { return };
    for port in &mut model.ports {
        let Some(field) = detail.field(&port.name).filter(|field| field.need == Need::Optional) else {
            continue;
        };
        let schema = match field.schema.core() {
            Schema::Port(port) => port.literal.as_deref(),
            literal => Some(literal),
        };
        let value = field.names().find_map(|name| values.get(name));
        port.default = schema.zip(value).and_then(|(schema, value)| literal(schema, value));
    }
}

/// An editor copies a default into the tree, so it must be text that loads as this very value.
fn literal(schema: &Schema, value: &Json) -> Option<String> {
    let json = || (value.is_array() || value.is_object()).then(|| format!("json:{value}"));
    let text = plain(schema, value, 0).or_else(json)?;
    let is_literal = !text.is_empty() && key_reference("", &text).is_none();
    (is_literal && schema.judge(&text).is_ok()).then_some(text)
}

fn plain(schema: &Schema, value: &Json, nesting: usize) -> Option<String> {
    let join = |parts: &mut dyn Iterator<Item = (&Schema, &Json)>| {
        let parts: Option<Vec<String>> =
            parts.map(|(schema, value)| plain(schema, value, nesting + 1)).collect();
        Some(parts?.join(&SEPARATORS.get(nesting)?.to_string()))
    };
    let text = match (schema.core(), value) {
        (Schema::Scalar(Scalar::Duration), _) => {
            write_duration(serde_json::from_value::<Duration>(value.clone()).ok()?)
        }
        (Schema::Scalar(Scalar::F32), _) => (value.as_f64()? as f32).to_string(),
        (Schema::Scalar(_) | Schema::Enum(_), Json::String(text)) => text.clone(),
        (Schema::Scalar(_), Json::Bool(_) | Json::Number(_)) => value.to_string(),
        (Schema::List(item), Json::Array(items)) => join(&mut items.iter().map(|value| (&**item, value)))?,
        (Schema::Tuple(schemas), Json::Array(items)) => join(&mut schemas.iter().zip(items))?,
        (Schema::Struct(of), Json::Object(_)) => {
            join(&mut of.fields.iter().map(|field| (&field.schema, &value[&field.name])))?
        }
        _ => return None,
    };
    let breaks_the_list =
        nesting > 0 && (text.is_empty() || text.contains(&SEPARATORS[..nesting.min(SEPARATORS.len())]));
    (text.trim() == text && !breaks_the_list).then_some(text)
}

/// For an element without attributes, which names no key and no constant.
struct Unwired;

impl Wiring for Unwired {
    fn final_slot(&mut self, slot: SlotId) -> SlotId {
        slot
    }

    fn refuse_text(&self, _: SlotId) -> Result<(), ValueError> {
        Ok(())
    }

    fn port(
        &mut self,
        _: &Attribute,
        _: Access,
        _: KeyType<'_>,
    ) -> Result<(SlotId, Option<Value>), ValueError> {
        Err(ValueError::new("there is no blackboard"))
    }

    fn passed_in(&self, _: SlotId, error: ValueError) -> ValueError {
        error
    }

    fn constant(&self, _: &str) -> Option<&Value> {
        None
    }

    fn warn(&mut self, _: Topic, _: &dyn Fn() -> Diagnostic) {}
}
