//! `<TreeNodesModel>`: the palette that editors keep in a file.

use super::{Open, Parsed, Reader};
use crate::outline::{Kind, Model, PortModel, Role};
use crate::value::Access;

/// Marks our own kinds in a palette that we wrote, so that reading it back does not make them the game's.
pub(super) const BUILT_IN: &str = "tickwood_builtin";

pub(super) fn port_tag(access: Access) -> &'static str {
    match access {
        Access::Read => "input_port",
        Access::Write => "output_port",
        Access::ReadWrite => "inout_port",
    }
}

impl Reader<'_> {
    pub(super) fn models(&mut self, models: &Open<'_>) -> Parsed {
        self.tags.attributes.truncate(models.first_attribute);
        while let Some(open) = self.tags.next_child(Some(models))? {
            let (Some(role), Some(id)) = (Role::from_tag(open.name), self.take_text(&open, "ID")) else {
                self.tags.skip(&open)?;
                continue;
            };
            let is_marked = self.take_text(&open, BUILT_IN).is_some();
            let model = Model { role, ports: self.ports(&open)? };
            if role == Role::SubTree {
                self.palette.subtrees.insert(id, model);
            } else if !is_marked && !describes_builtin(&id, &model) {
                self.palette.nodes.insert(id, model);
            }
        }
        Ok(())
    }

    fn ports(&mut self, model: &Open<'_>) -> Parsed<Vec<PortModel>> {
        self.tags.attributes.truncate(model.first_attribute);
        let mut ports = Vec::new();
        while let Some(open) = self.tags.next_child(Some(model))? {
            let access = [Access::Read, Access::Write, Access::ReadWrite]
                .into_iter()
                .find(|&access| port_tag(access) == open.name)
                .or((open.name == "bidirectional_port").then_some(Access::ReadWrite));
            if let (Some(access), Some(name)) = (access, self.take_text(&open, "name")) {
                if ports.len() >= crate::limits::ATTRIBUTES {
                    return Err(self
                        .tags
                        .error(open.at, format!("this node has more than {} ports", ports.len())));
                }
                let (type_name, default) = (self.take_text(&open, "type"), self.take_text(&open, "default"));
                ports.push(PortModel { name, access, type_name, default });
            }
            self.tags.skip(&open)?;
        }
        Ok(ports)
    }

    fn take_text(&mut self, open: &Open<'_>, wanted: &str) -> Option<String> {
        self.tags
            .take(open, |name| name == wanted)
            .map(|attribute| self.tags.text(attribute.value).to_owned())
    }
}

/// Groot2 copies the models in use into each file that it saves, ours among them, without our mark.
/// A model with exactly a built-in's role and ports is that built-in.
fn describes_builtin(id: &str, model: &Model) -> bool {
    Kind::from_tag(id).is_some_and(|(kind, _)| {
        let ours = builtin_model(kind);
        ours.role == model.role
            && ours.ports.len() == model.ports.len()
            && ours.ports.iter().all(|port| model.port(&port.name).is_some())
    })
}

pub(super) fn builtin_model(kind: Kind) -> Model {
    let role = match kind.arity() {
        (_, 0) => Role::Action,
        (_, 1) => Role::Decorator,
        _ => Role::Control,
    };
    let port = |name: &&str| PortModel {
        name: (*name).to_owned(),
        access: Access::Read,
        type_name: None,
        default: None,
    };
    Model { role, ports: kind.attributes().iter().map(port).collect() }
}
