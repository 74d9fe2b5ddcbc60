//! `<TreeNodesModel>`: the palette that editors keep in a file.

use super::{Open, Parsed, Reader};
use crate::base::kind::Kind;
use crate::base::value::Access;
use crate::read::outline::{Demands, Model, PortModel, Role};

/// Marks our own kinds in a palette that we wrote, so that reading it back does not make them the game's.
pub(super) const BUILT_IN: &str = "tickwood_builtin";

/// Marks a model that was made from the game's type. Its value is the version of the four attributes below.
pub(super) const EXACT: (&str, &str) = ("tickwood_palette", "1");
const REQUIRED: &str = "tickwood_required";
const KEY: &str = "tickwood_key";
const LITERAL: &str = "tickwood_literal";
const CHOICES: &str = "tickwood_choices";

pub(super) fn demand_attributes(demands: &Demands) -> Vec<(&'static str, String)> {
    let flag = |is_set: bool| is_set.then(|| "true".to_owned());
    let choices = (!demands.choices.is_empty()).then(|| demands.choices.join(";"));
    let all = [
        (REQUIRED, flag(demands.is_required)),
        (KEY, flag(demands.takes_key)),
        (LITERAL, demands.literal.clone()),
        (CHOICES, choices),
    ];
    all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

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
            let is_exact = self.take_text(&open, EXACT.0).is_some_and(|version| version == EXACT.1);
            let model = Model { role, ports: self.ports(&open)?, is_exact };
            if role == Role::SubTree {
                self.palette.subtrees.insert(id, model);
            } else if is_exact || (!is_marked && !describes_builtin(&id, &model)) {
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
                if ports.len() >= crate::base::limits::ATTRIBUTES {
                    return Err(self
                        .tags
                        .error(open.at, format!("this node has more than {} ports", ports.len())));
                }
                let (type_name, default) = (self.take_text(&open, "type"), self.take_text(&open, "default"));
                ports.push(PortModel { name, access, type_name, default, demands: self.demands(&open) });
            }
            self.tags.skip(&open)?;
        }
        Ok(ports)
    }

    fn demands(&mut self, port: &Open<'_>) -> Demands {
        let [required, key, literal, choices] =
            [REQUIRED, KEY, LITERAL, CHOICES].map(|name| self.take_text(port, name));
        let choices = choices.iter().flat_map(|choices| choices.split(';')).map(str::to_owned).collect();
        Demands { is_required: required.is_some(), takes_key: key.is_some(), literal, choices }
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
        demands: Demands::default(),
    };
    Model { role, ports: kind.attributes().iter().map(port).collect(), is_exact: false }
}
