//! Writing a palette as a `<TreeNodesModel>`.

use super::models::{builtin_model, port_tag};
use super::palette_format::{BUILT_IN, DETAIL, SUPPLIES, VERSION, VERSION_MARK, to_attribute};
use super::write::Writer;
use crate::base::kind::{Kind, Spelling};
use crate::read::outline::{Model, Palette, Supplies};

impl Writer {
    /// The contents of a `<TreeNodesModel>`, with all their detail.
    pub(super) fn models(&mut self, palette: &Palette) {
        for (id, model) in palette.nodes.iter().chain(&palette.subtrees) {
            match &model.detail {
                Some(detail) => {
                    self.model(id, model, &[(VERSION_MARK, VERSION), (DETAIL, &to_attribute(detail))])
                }
                None => self.model(id, model, &[]),
            }
        }
        palette.supplies.iter().for_each(|supplies| self.supplies(supplies));
    }

    fn model(&mut self, id: &str, model: &Model, marks: &[(&str, &str)]) {
        self.element(model.role.tag(), [("ID", id)].into_iter().chain(marks.iter().copied()), |writer| {
            for port in &model.ports {
                let optional = [("type", &port.type_name), ("default", &port.default)];
                let given = optional.into_iter().filter_map(|(name, value)| Some((name, value.as_deref()?)));
                let attributes = [("name", &*port.name)].into_iter().chain(given);
                writer.element_with_text(port_tag(port.access), attributes, port.description.as_deref());
            }
            if let Some(description) = &model.description {
                writer.element("MetadataFields", [], |writer| {
                    writer.element("Metadata", [("description", &**description)], |_| {});
                });
            }
        });
    }

    fn supplies(&mut self, supplies: &Supplies) {
        self.element(SUPPLIES, [(VERSION_MARK, VERSION)], |writer| {
            for name in &supplies.keys {
                writer.element("key", [("name", &**name)], |_| {});
            }
            for (name, constant) in &supplies.constants {
                writer.element(
                    "constant",
                    [("name", &**name), ("type", &constant.sort), ("value", &constant.text)],
                    |_| {},
                );
            }
            for (name, model) in &supplies.types {
                let schema = to_attribute(&model.schema);
                writer.element(
                    "type",
                    [("name", &**name), ("rust", &model.rust_name), ("schema", &schema)],
                    |_| {},
                );
            }
        });
    }
}

impl Palette {
    /// The file for `tickwood check --palette`, with all that the game's loader asks of a tree.
    ///
    /// Editors can import it too, but drop that detail when they save. Give them [`Palette::to_editor_xml`].
    pub fn to_xml(&self) -> String {
        self.file(&[(BUILT_IN, "true")], |writer| writer.models(self))
    }

    /// A file for Groot2's "Import Models": the game's nodes, and the built-ins that Groot2 lacks.
    /// It holds nothing that an editor would drop or mangle.
    pub fn to_editor_xml(&self) -> String {
        self.file(&[], |writer| {
            self.nodes.iter().chain(&self.subtrees).for_each(|(id, model)| writer.model(id, model, &[]));
        })
    }

    fn file(&self, builtin_marks: &[(&str, &str)], write_models: impl FnOnce(&mut Writer)) -> String {
        let mut writer = Writer::new();
        writer.element("root", [("BTCPP_format", "4")], |writer| {
            writer.element("TreeNodesModel", [], |writer| {
                write_models(writer);
                for tag in Kind::all_tags().filter(|tag| self.model(tag).is_none()) {
                    if let Some((kind, Spelling::Ours | Spelling::Added)) = Kind::from_tag(tag) {
                        writer.model(tag, &builtin_model(kind), builtin_marks);
                    }
                }
            });
        });
        writer.finish()
    }
}
