//! Which description of a node counts: that of a palette that was given, or one that lies in the files.

use std::path::Path;
use std::sync::Arc;

use super::{Context, Library};
use crate::base::error::{Diagnostic, Error, display_path, short_type_name};
use crate::base::kind::Kind;
use crate::base::value::schema::{Port, Schema};
use crate::base::value::{Access, Type};
use crate::read::outline::{Attribute, Constant, Document, Item, Model, Palette, TypeModel};

impl Library {
    /// Says which nodes the game has. Any other is then an error, also where leaves are mocked.
    ///
    /// The keys, constants and types of [`Palette::with_library`] come with it. The library's own constants stay.
    pub fn add_palette(&mut self, palette: &Palette) -> &mut Library {
        let context = Arc::make_mut(&mut self.context);
        for known in [&mut context.palette, &mut context.given_palette] {
            let earlier = std::mem::replace(known, palette.clone());
            known.absorb(&earlier);
        }
        context.palette_is_complete = true;
        context.palette_is_games |= palette.nodes.values().any(|model| model.detail.is_some());
        if let Some(supplies) = &palette.supplies {
            for (name, model) in &supplies.types {
                context.types.describe(Type::described(name, &model.rust_name, model.schema.clone()));
            }
            context.declared_keys.extend(supplies.keys.iter().cloned());
            for (name, constant) in &supplies.constants {
                if let Some(value) = constant.value() {
                    context.constants.entry(name.clone()).or_insert(value);
                }
            }
        }
        self
    }

    /// The key that an attribute names without braces, if a palette says that its port writes.
    pub(crate) fn bare_output<'a>(
        &self,
        document: &'a Document,
        item: &Item,
        attribute: &Attribute,
    ) -> Option<&'a str> {
        let model =
            self.context.model(document.text(item.tag), document).filter(|_| item.kind != Kind::SubTree)?;
        let access = model.port(document.text(attribute.name))?.access;
        // In C++ a port that also reads may well be given a value.
        let takes_only_keys =
            access == Access::Write || (access == Access::ReadWrite && model.detail.is_some());
        document.bare_key(attribute, access).filter(|_| takes_only_keys)
    }

    /// The palettes that were given or found in the files, as one.
    pub fn palette(&self) -> &Palette {
        &self.context.palette
    }
}

impl Context {
    /// The palettes that say which nodes there are.
    /// Editors leave models in tree files long after the game has dropped them, so the game's word is the last.
    pub fn listed(&self) -> &Palette {
        if self.palette_is_games { &self.given_palette } else { &self.palette }
    }

    /// The model of a node that stands in `document`. The file's own comes before those of other files.
    pub fn model<'a>(&'a self, tag: &str, document: &'a Document) -> Option<&'a Model> {
        let found = || document.palette.model(tag).or_else(|| self.palette.model(tag));
        self.given_palette.model(tag).or_else(|| found().filter(|_| !self.palette_is_games))
    }
}

impl Palette {
    /// Reads the `<TreeNodesModel>` of a file or project.
    ///
    /// If an editor has saved it since the game wrote it, [`Library::check`] warns of the detail that was lost.
    ///
    /// # Errors
    /// If a file cannot be read, or is not well formed.
    pub fn load(path: impl AsRef<Path>) -> Result<Palette, Error> {
        let file = display_path(&path);
        let mut palette = Library::new().load(&path)?.palette().clone();
        if palette == Palette::default() {
            return Err(Diagnostic::about(file, "there is no `TreeNodesModel` with nodes here").into());
        }
        let plain = palette.nodes.iter().filter(|(_, model)| model.detail.is_none());
        let plain: Vec<String> = plain.map(|(name, _)| name.clone()).collect();
        if palette.was_ours.0 && !plain.is_empty() {
            palette.lost_detail.0.push((file, plain));
        }
        Ok(palette)
    }

    /// Adds the keys that the game declared on its library, its constants and its types, so that `check` knows them.
    #[must_use]
    pub fn with_library(mut self, library: &Library) -> Palette {
        let types: Vec<_> = library
            .context
            .types
            .iter()
            .map(|known| (known.name().to_owned(), self.type_model(known)))
            .collect();
        let (context, supplies) = (&library.context, self.supplies.get_or_insert_default());
        supplies.types.extend(types);
        supplies.keys.extend(context.declared_keys.iter().cloned());
        supplies
            .constants
            .extend(context.constants.iter().map(|(name, value)| (name.clone(), Constant::of(value))));
        self
    }

    /// A port names a type with its path only where two types would be confused.
    fn type_model(&self, known: &Type) -> TypeModel {
        let full = known.rust_name();
        let mut fields =
            self.nodes.values().flat_map(|model| &model.detail).flat_map(|detail| &detail.fields);
        let has_path = fields.any(|field| {
            matches!(field.schema.core(), Schema::Port(Port { type_name: Some(name), .. }) if name == full)
        });
        TypeModel {
            rust_name: if has_path { full.to_owned() } else { short_type_name(full) },
            schema: known.schema(),
        }
    }
}
