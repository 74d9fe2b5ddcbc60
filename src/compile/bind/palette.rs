//! The game's leaves as a palette: what editors show, and what `check` holds a file to.

use serde::de::DeserializeOwned;

use super::catalog::{Catalog, Entry};
use super::probe::Found;
use super::{Element, Wiring};
use crate::base::error::{Diagnostic, Error, Topic, did_you_mean, quote, short_type_name};
use crate::base::value::{Access, SlotId, Value, ValueError};
use crate::read::outline::{Attribute, Demands, Model, Palette, PortModel, Role};
use crate::read::xml;
use crate::run::nodes::NodeId;

impl Palette {
    /// The palette of the game's leaf type. Every leaf is an action until [`Palette::with_conditions`] says otherwise.
    ///
    /// # Errors
    /// If `L` is not a plain enum, or two of its leaves have one name.
    pub fn of<L: DeserializeOwned>() -> Result<Palette, Error> {
        let catalog = Catalog::of::<L>()?;
        let document = &xml::read(String::new(), None, "<BehaviorTree><Bare/></BehaviorTree>".to_owned())?;
        let item = &document.items[0];
        let mut bare =
            Element { document, item, node: NodeId::ROOT, wiring: &mut Unwired, takes_children: false };
        let node = |entry: &Entry| {
            (entry.name.to_owned(), model(&catalog, entry, &catalog.missed_fields::<L>(entry, &mut bare)))
        };
        Ok(Palette { nodes: catalog.entries.iter().map(node).collect(), ..Palette::default() })
    }

    /// Marks the leaves that only ask, and never return `Running`. Some warnings need to know.
    ///
    /// # Errors
    /// If it has no leaf of such a name.
    pub fn with_conditions<'a>(
        mut self,
        leaves: impl IntoIterator<Item = &'a str>,
    ) -> Result<Palette, Error> {
        for leaf in leaves {
            let Some(model) = self.nodes.get_mut(leaf) else {
                let error = Diagnostic::about("<palette>", format!("there is no leaf {}", quote(leaf)));
                return Err(error.maybe_help(did_you_mean(leaf, self.names())).into());
            };
            model.role = Role::Condition;
        }
        Ok(self)
    }
}

fn model(catalog: &Catalog, entry: &Entry, required: &[&str]) -> Model {
    let mut model = Model { role: Role::Action, ports: Vec::new(), is_exact: true };
    for &field in entry.fields.iter().filter(|&&field| field != "name") {
        let found = catalog.field(entry, field);
        let (access, type_name) = match found {
            Found::Children { is_single } => {
                model.role = if is_single { Role::Decorator } else { Role::Control };
                continue;
            }
            Found::Port(access, type_name) => (access, Some(type_name)),
            Found::Value(type_name) => (Access::Read, Some(type_name)),
            _ => (Access::Read, None),
        };
        let (literal, choices) = match catalog.literal(entry, field) {
            Found::Port(..) => (None, &[][..]),
            Found::Value(type_name) => (Some(type_name), &[][..]),
            Found::Enum(choices) => (Some("String"), choices),
            _ => (Some("String"), &[][..]),
        };
        let demands = Demands {
            is_required: required.contains(&field),
            takes_key: matches!(found, Found::Port(..)),
            literal: literal.map(str::to_owned),
            choices: choices.iter().map(|&choice| choice.to_owned()).collect(),
        };
        let (name, type_name) = (field.to_owned(), type_name.map(editor_type));
        model.ports.push(PortModel { name, access, type_name, default: None, demands });
    }
    model
}

/// Groot2 knows the C++ names of the basic types, and shows any other name as it is.
fn editor_type(rust: &str) -> String {
    let short = short_type_name(rust);
    let cpp = match short.as_str() {
        "i8" | "i16" | "i32" | "i64" | "isize" => "int",
        "u8" | "u16" | "u32" | "u64" | "usize" => "unsigned int",
        "f32" => "float",
        "f64" => "double",
        "String" => "std::string",
        other => other,
    };
    cpp.to_owned()
}

/// For an element without attributes, which names no key and no constant.
struct Unwired;

impl Wiring for Unwired {
    fn port(
        &mut self,
        _: &Attribute,
        _: Access,
        _: &'static str,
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
