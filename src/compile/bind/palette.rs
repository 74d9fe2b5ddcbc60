//! The game's leaves as a palette: what editors show, and what `check` holds a file to.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::DeserializeOwned;

use super::catalog::{Catalog, Entry};
use crate::base::error::{Diagnostic, Error, did_you_mean, quote, short_type_name};
use crate::base::value::Access;
use crate::base::value::schema::{Field, Need, Schema, Variant};
use crate::read::outline::{Detail, Model, Palette, PortModel, Role};

impl Palette {
    /// The palette of the game's leaf type. Every leaf is an action until [`Palette::with_conditions`] says otherwise.
    ///
    /// Serde does not always tell a leaf's name from its aliases. The name that a later call uses for it is shown.
    ///
    /// # Errors
    /// If `L` is not a plain enum, or two of its leaves have one name.
    pub fn of<L: DeserializeOwned>() -> Result<Palette, Error> {
        let (catalog, schema) = (Catalog::of::<L>()?, Schema::of::<L>());
        let mut details: BTreeMap<String, Detail> =
            catalog.entries.iter().map(|entry| detail(&schema, entry)).collect();
        shorten_key_types(&mut details);
        let mut palette = Palette::default();
        details.into_iter().for_each(|(name, detail)| palette.insert(name, model(detail)));
        Ok(palette)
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
            self.show_as(leaf)?.role = Role::Condition;
        }
        Ok(self)
    }

    /// Tells designers what a leaf does.
    ///
    /// # Errors
    /// If it has no such leaf.
    pub fn with_description(mut self, leaf: &str, description: &str) -> Result<Palette, Error> {
        self.show_as(leaf)?.description = tidy(description);
        Ok(self)
    }

    /// Tells designers what one of a leaf's attributes means.
    ///
    /// # Errors
    /// If it has no such leaf, or the leaf no such attribute.
    pub fn with_port_description(
        mut self,
        leaf: &str,
        port: &str,
        description: &str,
    ) -> Result<Palette, Error> {
        let model = self.show_as(leaf)?;
        let Some(name) = model.port(port).map(|port| port.name.clone()) else {
            let help = did_you_mean(port, model.ports.iter().map(|port| &*port.name));
            return Err(refusal(format!("{} has no attribute {}", quote(leaf), quote(port)), help));
        };
        model
            .ports
            .iter_mut()
            .filter(|port| port.name == name)
            .for_each(|port| port.description = tidy(description));
        Ok(self)
    }

    /// The model of a leaf, which from now on goes by this one of its names.
    pub(super) fn show_as(&mut self, leaf: &str) -> Result<&mut Model, Error> {
        if let Some((shown, mut model)) =
            self.aliases.remove(leaf).and_then(|shown| self.nodes.remove_entry(&shown))
        {
            let aliases = model.detail.iter_mut().flat_map(|detail| &mut detail.aliases);
            aliases.filter(|alias| *alias == leaf).for_each(|alias| alias.clone_from(&shown));
            self.insert(leaf.to_owned(), model);
        }
        if !self.nodes.contains_key(leaf) {
            return Err(refusal(
                format!("there is no leaf {}", quote(leaf)),
                did_you_mean(leaf, self.all_names()),
            ));
        }
        Ok(self.nodes.get_mut(leaf).expect("it was just found"))
    }
}

fn refusal(message: String, help: Option<String>) -> Error {
    Diagnostic::about("<palette>", message).maybe_help(help).into()
}

/// As it will be when it is read back.
fn tidy(description: &str) -> Option<String> {
    let text = description.trim().replace(|c: char| c.is_control() && c != '\n', " ");
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

/// The variant at the end of a path, and a type on the way there that has checks of its own.
fn follow<'s>(mut schema: &'s Schema, path: &[&str]) -> (Option<&'s Variant>, Option<&'s str>) {
    let (mut variant, mut checked_by) = (None, None);
    for name in path {
        checked_by = checked_by.or(own_checks(schema));
        let Schema::Enum(group) = schema.core() else { return (None, checked_by) };
        variant = group.variant(name);
        schema = variant.and_then(|variant| variant.content.as_ref()).unwrap_or(&Schema::Unit);
    }
    (variant, checked_by)
}

fn own_checks(schema: &Schema) -> Option<&str> {
    match schema {
        Schema::Custom { name, .. } | Schema::Opaque { name } => Some(name),
        _ => None,
    }
}

/// A leaf's own name and its detail, which are the same for each of its aliases.
fn detail(leaves: &Schema, entry: &Entry) -> (String, Detail) {
    let (variant, checked_by) = follow(leaves, &entry.path);
    let unknown = Schema::Opaque { name: entry.name.to_owned() };
    let content = variant.map_or(&unknown, |variant| variant.content.as_ref().unwrap_or(&Schema::Unit));
    let field = |name: &str, schema: &Schema, need| Field {
        name: name.to_owned(),
        aliases: Vec::new(),
        schema: schema.clone(),
        need,
    };
    let fields = match content.core() {
        _ if entry.is_bare_value => vec![field(entry.fields[0], content, need_of_bare_value(content))],
        Schema::Struct(of) => of.fields.clone(),
        _ => entry.fields.iter().map(|name| field(name, &unknown, Need::Unknown)).collect(),
    };
    let checked_by = checked_by.or(own_checks(content).filter(|_| !entry.is_bare_value)).map(str::to_owned);
    let (name, aliases) = variant.map_or((entry.name, &[][..]), |variant| (&variant.name, &variant.aliases));
    (name.to_owned(), Detail { aliases: aliases.to_vec(), fields, checked_by })
}

fn need_of_bare_value(schema: &Schema) -> Need {
    match schema {
        Schema::Option(_) => Need::Optional,
        Schema::Opaque { .. } => Need::Unknown,
        Schema::Custom { shape, .. } if need_of_bare_value(shape) != Need::Required => Need::Unknown,
        _ => Need::Required,
    }
}

/// A palette that is kept in a repository should not change when a type moves to another module.
/// So the path stays only where it tells two types apart.
fn shorten_key_types(details: &mut BTreeMap<String, Detail>) {
    let fields = details.values_mut().flat_map(|detail| &mut detail.fields);
    let names: Vec<&mut String> = fields.filter_map(|field| key_type(&mut field.schema)).collect();
    let mut full_names: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for name in &names {
        full_names.entry(short_type_name(name)).or_default().insert(name.to_string());
    }
    for name in names {
        let short = short_type_name(name);
        if full_names[&short].len() == 1 {
            *name = short;
        }
    }
}

fn key_type(schema: &mut Schema) -> Option<&mut String> {
    match schema {
        Schema::Option(inner) | Schema::Custom { shape: inner, .. } => key_type(inner),
        Schema::Port(port) => port.type_name.as_mut(),
        _ => None,
    }
}

fn model(detail: Detail) -> Model {
    let mut model = Model::new(Role::Action, Vec::new());
    for field in detail.fields.iter().filter(|field| field.name != "name") {
        let (access, type_name) = match field.schema.core() {
            Schema::Children { most, .. } => {
                model.role = if *most == Some(1) { Role::Decorator } else { Role::Control };
                continue;
            }
            Schema::Port(port) => (port.access, port.type_name.as_deref()),
            _ => (Access::Read, literal_type(&field.schema)),
        };
        model
            .ports
            .push(PortModel { type_name: type_name.map(editor_type), ..PortModel::new(&field.name, access) });
    }
    Model { detail: Some(detail), ..model }
}

fn literal_type(schema: &Schema) -> Option<&str> {
    match schema {
        Schema::Scalar(scalar) => Some(scalar.type_name()),
        Schema::Option(inner) | Schema::Custom { shape: inner, .. } => literal_type(inner),
        Schema::List(_) | Schema::Tuple(_) => Some("List"),
        Schema::Struct(of) => Some(&of.name),
        Schema::Enum(of) => Some(&of.name),
        _ => None,
    }
}

/// Groot2 knows the C++ names of the basic types, and shows any other name as it is.
fn editor_type(rust: &str) -> String {
    let short = short_type_name(rust);
    let number = short.strip_prefix("NonZero<").and_then(|rest| rest.strip_suffix('>'));
    let cpp = match number.unwrap_or(&short) {
        "i8" | "i16" | "i32" | "i64" | "isize" => "int",
        "u8" | "u16" | "u32" | "u64" | "usize" => "unsigned int",
        "f32" => "float",
        "f64" => "double",
        "String" => "std::string",
        other => other,
    };
    cpp.to_owned()
}
