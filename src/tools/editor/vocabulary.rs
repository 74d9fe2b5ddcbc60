//! The nodes, types, keys and constants that a library's trees may use, as an editor shows them.

use std::collections::{BTreeMap, BTreeSet};

use super::help::{NodeHelp, PortHelp, TypeHelp};
use crate::base::error::short_type_name;
use crate::base::kind::{Kind, Spelling};
use crate::base::value::Access;
use crate::base::value::schema::{Need, Port, Schema};
use crate::read::library::Library;
use crate::read::outline::{Model, PortModel, Role};

/// All the names that do not come from the trees themselves.
#[derive(Debug, Default)]
pub struct Vocabulary {
    /// By tag: the built-in ones and the game's.
    pub nodes: BTreeMap<String, NodeHelp>,
    /// The attributes that any node may have.
    pub common: Vec<PortHelp>,
    /// The game's, by their registered names.
    pub types: BTreeMap<String, TypeHelp>,
    /// The keys that the game writes.
    pub keys: BTreeSet<String>,
    /// With their values.
    pub constants: BTreeMap<String, String>,
}

impl Vocabulary {
    /// The built-in nodes, and what a library's palettes and the game have added.
    pub fn of(library: &Library) -> Vocabulary {
        let context = &library.context;
        let mut nodes: BTreeMap<_, _> = super::builtins::nodes().collect();
        for (name, model) in &context.listed().nodes {
            if matches!(Kind::from_tag(name), None | Some((_, Spelling::Ours | Spelling::Added))) {
                nodes.insert(name.clone(), node_help(model));
            }
        }
        let types = context.types.iter().map(|known| {
            let schema = known.schema();
            let help = TypeHelp {
                rust_name: short_type_name(known.rust_name()),
                variants: schema.as_ref().map(variants).unwrap_or_default(),
                fields: schema.as_ref().map(fields).unwrap_or_default(),
            };
            (known.name().to_owned(), help)
        });
        Vocabulary {
            nodes,
            common: super::builtins::common_attributes(),
            types: types.collect(),
            keys: context.declared_keys.clone(),
            constants: context
                .constants
                .iter()
                .map(|(name, value)| (name.clone(), value.to_string()))
                .collect(),
        }
    }

    /// An attribute of the node with this tag.
    pub fn port(&self, tag: &str, name: &str) -> Option<&PortHelp> {
        let own = self.nodes.get(tag).into_iter().flat_map(|node| &node.ports);
        own.chain(&self.common).find(|port| port.name == name)
    }
}

fn node_help(model: &Model) -> NodeHelp {
    NodeHelp {
        role: model.role.tag(),
        description: model.description.clone(),
        has_children: matches!(model.role, Role::Control | Role::Decorator),
        ports: model.ports.iter().map(|port| port_help(model, port)).collect(),
    }
}

fn port_help(model: &Model, port: &PortModel) -> PortHelp {
    let field = model.detail.as_ref().and_then(|detail| detail.field(&port.name));
    PortHelp {
        name: port.name.clone(),
        type_name: port.type_name.clone(),
        default: port.default.clone(),
        description: port.description.clone(),
        choices: field.map(|field| variants(&field.schema)).unwrap_or_default(),
        is_required: field.map_or(port.default.is_none(), |field| field.need != Need::Optional),
        writes: port.access != Access::Read,
        is_script: false,
    }
}

fn variants(schema: &Schema) -> Vec<String> {
    match schema.core() {
        Schema::Port(Port { literal: Some(literal), .. }) => variants(literal),
        Schema::Enum(of) => {
            let plain = of.variants.iter().filter(|variant| variant.content.is_none());
            plain.map(|variant| variant.name.clone()).collect()
        }
        _ => Vec::new(),
    }
}

fn fields(schema: &Schema) -> Vec<String> {
    let Schema::Struct(of) = schema.core() else { return Vec::new() };
    of.fields.iter().map(|field| field.name.clone()).collect()
}
