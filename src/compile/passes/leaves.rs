//! The game's nodes: telling them from built-ins, and having the game make them.

use super::origin::ItemRef;
use super::site::{Site, Unit};
use super::{KnownLeaves, LeafId};
use crate::base::error::{Diagnostic, Edit, Error, Topic, Warning, list, quote, wrong_arity};
use crate::base::kind::{Kind, Spelling};
use crate::base::value::{Access, SlotId, Value, ValueError};
use crate::compile::bind::{Element, KeyType, Wiring, is_editors_attribute, judge, unknown_node};
use crate::read::library::TreeId;
use crate::read::outline::{Attribute, Dialect, Palette, Role, key_reference};
use crate::run::program::KeyUse;

/// Makes a leaf, keeps it, and returns its number.
pub(super) type Bind<'b> = &'b mut dyn FnMut(&mut Element<'_>) -> Result<LeafId, Error>;

impl<'a> Site<'_, 'a> {
    /// Decides between a built-in and a node of the game's that has its name.
    #[inline]
    pub fn kind(&mut self) -> Kind {
        let item = self.item;
        let games = if item.children == 0 { Kind::Leaf } else { Kind::Custom };
        let is_reserved = item.kind == Kind::SubTree || self.document.dialect == Dialect::Behavior;
        if item.kind == Kind::Leaf || (!is_reserved && self.is_taken_over()) { games } else { item.kind }
    }

    fn is_taken_over(&mut self) -> bool {
        let (KnownLeaves { catalog, is_open, is_mocked }, tag) = (self.unit.known, self.tag());
        let library = self.unit.library;
        let is_in_enum = match catalog {
            Some(catalog) => catalog.has(tag, false),
            None => {
                is_mocked
                    && library.context.given_palette.model(tag).is_some_and(|model| model.detail.is_some())
            }
        };
        let is_elsewhere =
            || self.listed().model(tag).is_some() || library.takes_for_games(self.document, self.item);
        if self.item.yields_to_game && (is_in_enum || (is_open && is_elsewhere())) {
            // The game had the name first, so its files are right as they are.
            let is_newer = matches!(Kind::from_tag(tag), Some((_, Spelling::Added)));
            self.warn(Warning::NameClash.note_if(is_newer), |site| {
                site.error(format!("{} is taken to be the game's own node, not the built-in one", quote(tag)))
                    .with_help(match site.item.kind.attributes() {
                        [] => "if that is meant, add `_custom=\"true\"`".to_owned(),
                        known => format!(
                            "if that is meant, add `_custom=\"true\"`; the built-in takes {}",
                            list(known.iter().copied())
                        ),
                    })
                    .with_edit(site.mark_as_games())
            });
            return true;
        }
        if is_in_enum {
            let message = format!(
                "{} is built into BehaviorTree.CPP, so the game's leaf of that name is not used",
                quote(tag)
            );
            self.warn(Warning::NameClash, |site| {
                site.error(message)
                    .with_help("rename the game's leaf, or add `_custom=\"true\"`")
                    .with_edit(site.mark_as_games())
            });
        }
        false
    }

    fn mark_as_games(&self) -> Option<Edit> {
        self.document.set_attribute(self.item, "_custom", "true")
    }

    /// With no game and no palette any name is a leaf, so a slip would pass for one.
    fn warn_of_likely_slip(&mut self) {
        let (library, tag) = (self.unit.library, self.tag());
        if self.item.children > 0
            || self.document.dialect == Dialect::Behavior
            || library.palette().model(tag).is_some()
        {
            return;
        }
        let ItemRef { document, item } = self.unit.items[self.node];
        let is_another = |tree: TreeId| {
            tree.document != document || !library.definition(tree).1.items(self.document).contains(&item)
        };
        let meant = Kind::suggested_tags().find(|known| *known != tag && known.eq_ignore_ascii_case(tag));
        let is_tree = meant.is_none() && library.resolve(tag, document).is_some_and(is_another);
        let help = match meant {
            Some(meant) => format!("did you mean `{meant}`?"),
            None if Role::from_tag(tag).is_some() => "name it with `ID=\"…\"`".to_owned(),
            None if tag == "include" => "an include stands directly inside `root`".to_owned(),
            None if is_tree => "to run the tree of that name, write `<SubTree ID=\"…\"/>`".to_owned(),
            None => return,
        };
        self.warn(Warning::MisspeltNode, |site| {
            let edits = match meant {
                Some(meant) => site.document.rename_node(site.item, meant),
                None => is_tree.then(|| site.document.make_call(site.item)).flatten(),
            };
            let message = format!("{} is taken to be one of the game's leaves", quote(tag));
            site.error(message).with_help(help).with_edits(edits)
        });
    }

    /// Has the game make its leaf.
    #[inline]
    pub fn bind(&mut self, bind: Bind<'_>) -> Option<LeafId> {
        if self.was_refused() || (self.unit.known.is_open && !self.meets_palette()) {
            return None;
        }
        let leaf = self.offer(bind)?;
        if self.unit.known.is_open {
            self.note_unbound_keys();
            self.warn_of_likely_slip();
        }
        Some(leaf)
    }

    /// Hands this node to whatever reads the game's nodes, and reports what that finds wrong.
    #[inline]
    fn offer<T>(&mut self, read: impl FnOnce(&mut Element<'_>) -> Result<T, Error>) -> Option<T> {
        let (document, item) = (self.document, self.item);
        let mut element = Element { document, item, node: self.node, wiring: self, takes_children: false };
        let (result, takes_children) = (read(&mut element), element.takes_children);
        let value = result
            .map_err(|error| error.diagnostics().iter().for_each(|error| self.refuse(error.clone())))
            .ok()?;
        if !takes_children && let Some(message) = wrong_arity(item.children as usize, 0, 0) {
            let error = self.error(format!("{} {message}", quote(self.tag())));
            self.refuse(
                error.with_help("end its tag with `/>`, or put the nodes side by side in a `Sequence`"),
            );
            return None;
        }
        Some(value)
    }

    /// The nodes that there are. A game that makes its own leaves may have some that only the files describe.
    fn listed(&self) -> &'a Palette {
        let context = &self.unit.library.context;
        if self.unit.known.is_mocked { context.listed() } else { &context.palette }
    }

    /// Holds the node to a palette that was given.
    fn meets_palette(&mut self) -> bool {
        let (context, listed, tag) = (&self.unit.library.context, self.listed(), self.tag());
        if !context.palette_is_complete {
            return true;
        }
        let is_loose = self.document.dialect == Dialect::Behavior;
        let loosely =
            || listed.model(listed.all_names().find(|name| is_loose && name.eq_ignore_ascii_case(tag))?);
        let Some(model) = listed.model(tag).or_else(loosely) else {
            let mut names: Vec<&str> = listed.all_names().collect();
            names.sort_unstable();
            self.refuse(unknown_node(self.document, self.item, &names));
            return false;
        };
        let knows_constants = context.given_palette.supplies.is_some();
        let detail = model.detail.as_ref().filter(|_| self.unit.known.is_mocked || !is_loose);
        detail.is_none_or(|detail| self.offer(|element| judge(detail, knows_constants, element)).is_some())
    }

    /// Gives slots to the keys that a mock or a plug-in did not ask for, so that warnings can reason about them.
    fn note_unbound_keys(&mut self) {
        let (document, library) = (self.document, self.unit.library);
        let model = library.context.model(self.tag(), document);
        for (name, attribute) in self.attributes().filter(|(name, _)| !is_editors_attribute(name)) {
            let access = model.and_then(|model| model.port(name)).map(|port| port.access);
            let bare_key = || library.bare_output(document, self.item, attribute);
            let mut own_uses = self.unit.keys.uses.iter().rev().take_while(|used| used.node == self.node);
            if let Some(key) = key_reference(name, self.text(attribute)).or_else(bare_key)
                && own_uses.all(|used| used.at != attribute.value_at)
            {
                self.slot(key, access.unwrap_or(Access::ReadWrite), attribute.value_at);
            }
        }
    }
}

impl Wiring for Site<'_, '_> {
    fn port(
        &mut self,
        attribute: &Attribute,
        access: Access,
        key_type: KeyType<'_>,
    ) -> Result<(SlotId, Option<Value>), ValueError> {
        let (name, text) = (self.document.text(attribute.name), self.text(attribute));
        let key = key_reference(name, text).or_else(|| self.document.bare_key(attribute, access));
        let slot = self.slot(
            key.ok_or_else(|| ValueError::literal_for_key(name, text))?,
            access,
            attribute.value_at,
        );
        if let KeyType::Games(type_name) | KeyType::Modelled(Some(type_name)) = key_type {
            self.unit.fit_declaration(slot, type_name)?;
        }
        let Unit { keys, items, library, .. } = &mut *self.unit;
        let place = |used: &KeyUse| library.documents[items[used.node].document as usize].place(used.at);
        match key_type {
            KeyType::Games(type_name) => keys.declare_type(slot, type_name, place)?,
            KeyType::Modelled(Some(type_name)) => keys.declare_modelled_type(slot, type_name, place)?,
            KeyType::Modelled(None) => {}
        }
        Ok((slot, keys.initial(slot)))
    }

    fn final_slot(&mut self, slot: SlotId) -> SlotId {
        self.unit.lodgings.slot_for(slot, &self.unit.keys, &self.unit.nodes)
    }

    fn refuse_text(&self, slot: SlotId) -> Result<(), ValueError> {
        self.unit.refuse_default_as_text(slot).map_err(|error| self.passed_in(slot, error))
    }

    fn passed_in(&self, slot: SlotId, error: ValueError) -> ValueError {
        if self.unit.keys.has_default(slot) {
            return ValueError { elsewhere: Some(self.unit.bad_initial(slot, error.clone())), ..error };
        }
        let key = &self.unit.keys.infos[slot];
        let Some(call) = key.owner.map(|call| self.unit.items[call]) else { return error };
        let document = &self.unit.library.documents[call.document as usize];
        let (name, place) = (quote(&key.name), document.place(document.items[call.item as usize].at));
        let message = format!("{name} gets its value from the `SubTree` at {place}, and {}", error.message);
        ValueError { message, ..error }
    }

    fn constant(&self, name: &str) -> Option<&Value> {
        self.unit.library.context.constants.get(name)
    }

    fn warn(&mut self, topic: Topic, word: &dyn Fn() -> Diagnostic) {
        Site::warn(self, topic, |_| word());
    }
}
