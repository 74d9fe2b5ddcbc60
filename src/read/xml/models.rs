//! `<TreeNodesModel>`: the palette that editors keep in a file.

use super::palette_format::{
    BUILT_IN, DETAIL, PREFIX, SUPPLIES, VERSION, VERSION_MARK, Version1, from_attribute,
};
use super::{Open, Parsed, Reader};
use crate::base::error::quote;
use crate::base::kind::{Kind, Spelling};
use crate::base::limits;
use crate::base::value::Access;
use crate::base::value::schema::Field;
use crate::read::outline::{Constant, Detail, Incidental, Model, PortModel, Role, TypeModel};

pub(super) fn port_tag(access: Access) -> &'static str {
    match access {
        Access::Read => "input_port",
        Access::Write => "output_port",
        Access::ReadWrite => "inout_port",
    }
}

/// What stands inside a model's element.
#[derive(Default)]
struct Contents {
    ports: Vec<PortModel>,
    description: Option<String>,
    /// The ports as version 1 described them.
    fields: Vec<Field>,
    /// Groot 1 turns each attribute of a model into a port, and drops its value. These were ours.
    marks: Vec<String>,
}

impl Reader<'_> {
    pub(super) fn models(&mut self, models: &Open<'_>) -> Parsed {
        self.tags.attributes.truncate(models.first_attribute);
        while let Some(open) = self.tags.next_child(Some(models))? {
            match Role::from_tag(open.name) {
                Some(role) => self.model(&open, role)?,
                None if open.name == SUPPLIES => self.supplies(&open)?,
                None => self.tags.skip(&open)?,
            }
        }
        Ok(())
    }

    fn model(&mut self, open: &Open<'_>, role: Role) -> Parsed {
        let Some(id) = self.tags.take(open, |name| name == "ID") else { return self.tags.skip(open) };
        let [built_in, version, detail] =
            [BUILT_IN, VERSION_MARK, DETAIL].map(|name| self.take_text(open, name));
        let Contents { ports, description, mut fields, marks } =
            self.contents(open, version.as_deref() == Some("1"))?;
        let was_marked = |mark: &str| marks.iter().any(|name| name == mark);
        let is_games = version.is_some() || was_marked(VERSION_MARK);
        let detail = match version.as_deref() {
            Some("1") if fields.len() == ports.len() => {
                fields.extend(Version1::children(role));
                Some(Detail { fields, ..Detail::default() })
            }
            Some(VERSION) => detail.and_then(|text| from_attribute(&text)).filter(is_within_limits),
            _ => None,
        };
        let model = Model { role, ports, description, detail, at: Incidental(id.value_at) };
        let id = self.tags.text(id.value).to_owned();
        let is_built_in =
            !is_games && (built_in.is_some() || was_marked(BUILT_IN) || describes_builtin(&id, &model));
        // No other library has this name and form.
        let is_our_kind =
            is_built_in && matches!(Kind::from_tag(&id), Some((Kind::UntilFailsLimited, Spelling::Ours)));
        self.palette.was_ours.0 |= is_games || is_our_kind || !marks.is_empty();
        if role == Role::SubTree {
            self.palette.subtrees.insert(id, model);
        } else if !is_built_in {
            self.palette.insert(id, model);
        }
        Ok(())
    }

    fn contents(&mut self, model: &Open<'_>, is_version_1: bool) -> Parsed<Contents> {
        self.tags.attributes.truncate(model.first_attribute);
        let mut contents = Contents::default();
        while let Some(open) = self.tags.next_child(Some(model))? {
            if open.name == "MetadataFields" {
                contents.description = self.description(&open)?.or(contents.description);
                continue;
            }
            let access = [Access::Read, Access::Write, Access::ReadWrite]
                .into_iter()
                .find(|&access| port_tag(access) == open.name)
                .or((open.name == "bidirectional_port").then_some(Access::ReadWrite));
            match (access, self.take_text(&open, "name")) {
                (Some(_), Some(name)) if name.starts_with(PREFIX) => contents.marks.push(name),
                (Some(_), Some(_)) if contents.ports.len() >= limits::ATTRIBUTES => {
                    return Err(self
                        .tags
                        .error(open.at, format!("this node has more than {} ports", limits::ATTRIBUTES)));
                }
                (Some(access), Some(name)) => {
                    let [type_name, default] = ["type", "default"].map(|name| self.take_text(&open, name));
                    let port = PortModel {
                        name,
                        access,
                        type_name,
                        default,
                        description: self.tags.leading_text(&open),
                    };
                    contents
                        .fields
                        .extend(is_version_1.then(|| self.version_1(&open).field(&port)).flatten());
                    contents.ports.push(port);
                }
                _ if open.name == "description" => contents.description = self.tags.leading_text(&open),
                _ => {}
            }
            self.tags.skip(&open)?;
        }
        Ok(contents)
    }

    fn description(&mut self, metadata: &Open<'_>) -> Parsed<Option<String>> {
        self.tags.attributes.truncate(metadata.first_attribute);
        let mut description = None;
        while let Some(open) = self.tags.next_child(Some(metadata))? {
            description = self.take_text(&open, "description").or(description);
            self.tags.skip(&open)?;
        }
        Ok(description)
    }

    fn version_1(&mut self, port: &Open<'_>) -> Version1 {
        let [required, key, literal, choices] = Version1::ATTRIBUTES.map(|name| self.take_text(port, name));
        Version1 { is_required: required.is_some(), takes_key: key.is_some(), literal, choices }
    }

    fn supplies(&mut self, parent: &Open<'_>) -> Parsed {
        if self.take_text(parent, VERSION_MARK).as_deref() != Some(VERSION) {
            return self.tags.skip(parent);
        }
        self.tags.attributes.truncate(parent.first_attribute);
        self.palette.supplies.get_or_insert_default();
        while let Some(open) = self.tags.next_child(Some(parent))? {
            if self.supply(&open).is_none() {
                let error = self.tags.error(open.at, format!("this {} is damaged", quote(open.name)));
                self.complain(error.with_help("have the game write its palette again"))?;
            }
            self.tags.skip(&open)?;
        }
        Ok(())
    }

    /// `None` if the element is damaged.
    fn supply(&mut self, open: &Open<'_>) -> Option<()> {
        let [name, sort, text, rust_name, schema] =
            ["name", "type", "value", "rust", "schema"].map(|name| self.take_text(open, name));
        let (supplies, name) = (self.palette.supplies.as_mut()?, name.unwrap_or_default());
        match open.name {
            "key" => _ = supplies.keys.insert(name),
            "constant" => {
                let constant = Constant { sort: sort?, text: text.unwrap_or_default() };
                constant.value()?;
                supplies.constants.insert(name, constant);
            }
            "type" => {
                _ = supplies
                    .types
                    .insert(name, TypeModel { rust_name: rust_name?, schema: from_attribute(&schema?)? })
            }
            _ => {}
        }
        Some(())
    }

    fn take_text(&mut self, open: &Open<'_>, wanted: &str) -> Option<String> {
        self.tags
            .take(open, |name| name == wanted)
            .map(|attribute| self.tags.text(attribute.value).to_owned())
    }
}

/// Judging an element takes time for each pair of names.
fn is_within_limits(detail: &Detail) -> bool {
    detail.fields.iter().flat_map(Field::names).count() <= limits::ATTRIBUTES
}

/// Groot2 copies the models in use into each file that it saves, ours among them, without our mark.
/// A model with exactly a built-in's role and ports is that built-in.
fn describes_builtin(id: &str, model: &Model) -> bool {
    Kind::from_tag(id).is_some_and(|(kind, _)| {
        let ours = builtin_model(kind);
        let has_exactly = |ports: &[&str]| {
            ports.len() == model.ports.len() && ports.iter().all(|port| model.port(port).is_some())
        };
        ours.role == model.role && (has_exactly(kind.attributes()) || has_exactly(kind.first_attributes()))
    })
}

pub(super) fn builtin_model(kind: Kind) -> Model {
    let role = match kind.arity() {
        (_, 0) => Role::Action,
        (_, 1) => Role::Decorator,
        _ => Role::Control,
    };
    Model::new(role, kind.attributes().iter().map(|name| PortModel::new(name, Access::Read)).collect())
}
