//! The game's nodes: telling them from built-ins, and having the game make them.

use super::Leaves;
use super::site::{Site, Unit};
use crate::bind::{Element, Wiring, is_editors_attribute, unknown_node};
use crate::error::{Diagnostic, Error, closest, quote, wrong_arity};
use crate::outline::{Attribute, Dialect, Kind, key_reference};
use crate::program::KeyUse;
use crate::value::{Access, Value, ValueError};

/// Makes a leaf, keeps it, and returns its number.
pub(super) type Bind<'b> = &'b mut dyn FnMut(&mut Element<'_>) -> Result<u32, Error>;

impl Site<'_, '_> {
    /// Decides between a built-in and a node of the game's that has its name.
    #[inline]
    pub fn kind(&mut self) -> Kind {
        let item = self.item;
        let games = if item.children == 0 { Kind::Leaf } else { Kind::Custom };
        match item.kind {
            Kind::Leaf => games,
            kind if kind == Kind::SubTree || self.document.dialect == Dialect::Behavior => kind,
            kind => {
                if self.is_taken_over() {
                    games
                } else {
                    kind
                }
            }
        }
    }

    fn is_taken_over(&mut self) -> bool {
        let (Leaves { catalog, is_open }, tag) = (self.unit.known, self.tag());
        let is_in_enum = catalog.is_some_and(|catalog| catalog.has(tag, false));
        let is_elsewhere = || self.unit.library.palette().nodes.contains_key(tag) || self.is_unlike_builtin();
        if self.item.yields_to_game && (is_in_enum || (is_open && is_elsewhere())) {
            self.warn(|site| {
                site.error(format!("{} is taken to be the game's own node, not the built-in one", quote(tag)))
            });
            return true;
        }
        if is_in_enum {
            let message = format!(
                "{} is built into BehaviorTree.CPP, so the game's leaf of that name is not used",
                quote(tag)
            );
            self.warn(|site| site.error(message).with_help("rename the game's leaf"));
        }
        false
    }

    /// With no game to ask, a node whose attributes or form have nothing to do with the built-in is another node.
    fn is_unlike_builtin(&self) -> bool {
        let known = self.item.kind.attributes();
        let is_foreign =
            |name: &str| !is_editors_attribute(name) && closest(name, known.iter().copied()).is_none();
        let has_other_ports = self.attributes().any(|(name, _)| is_foreign(name))
            && known.iter().all(|name| self.get(name).is_none());
        let is_named_by_id = self.document.source.text[..self.item.at.start as usize].ends_with(['"', '\'']);
        let is_leaf = is_named_by_id && self.item.children == 0 && self.item.kind.arity().0 > 0;
        !self.unit.library.context.palette_is_complete && (has_other_ports || is_leaf)
    }

    /// Has the game make its leaf.
    #[inline]
    pub fn bind(&mut self, bind: Bind<'_>) -> Option<u32> {
        let (document, item) = (self.document, self.item);
        if self.was_refused() || (self.unit.known.is_open && !self.is_in_palette()) {
            return None;
        }
        let mut element = Element { document, item, node: self.node, wiring: self, takes_children: false };
        let (bound, takes_children) = (bind(&mut element), element.takes_children);
        let leaf = bound
            .map_err(|error| error.diagnostics().iter().for_each(|error| self.refuse(error.clone())))
            .ok()?;
        if !takes_children && let Some(message) = wrong_arity(item.children as usize, 0, 0) {
            let error = self.error(format!("{} {message}", quote(self.tag())));
            self.refuse(
                error.with_help("end its tag with `/>`, or put the nodes side by side in a `Sequence`"),
            );
        }
        if self.unit.known.is_open {
            self.note_unbound_keys();
        }
        Some(leaf)
    }

    fn is_in_palette(&mut self) -> bool {
        let (context, tag) = (&self.unit.library.context, self.tag());
        let is_loose = self.document.dialect == Dialect::Behavior;
        let is_known = !context.palette_is_complete
            || context.palette.nodes.contains_key(tag)
            || self.unit.known.catalog.is_some_and(|catalog| catalog.has(tag, is_loose))
            || (is_loose && context.palette.names().any(|name| name.eq_ignore_ascii_case(tag)));
        if !is_known {
            self.refuse(unknown_node(self.document, self.item, &context.palette.names().collect::<Vec<_>>()));
        }
        is_known
    }

    /// Gives slots to the keys that a mock or a plug-in did not ask for, so that warnings can reason about them.
    fn note_unbound_keys(&mut self) {
        let model = self.unit.library.palette().nodes.get(self.tag());
        for (name, attribute) in self.attributes().filter(|(name, _)| !is_editors_attribute(name)) {
            let mut own_uses = self.unit.keys.uses.iter().rev().take_while(|used| used.node == self.node);
            if let Some(key) = key_reference(name, self.text(attribute))
                && own_uses.all(|used| used.at != attribute.value_at)
            {
                let access =
                    model.and_then(|model| model.port(name)).map_or(Access::ReadWrite, |port| port.access);
                self.slot(key, access, attribute.value_at);
            }
        }
    }
}

impl Wiring for Site<'_, '_> {
    fn port(
        &mut self,
        attribute: &Attribute,
        access: Access,
        type_name: &'static str,
    ) -> Result<(u32, Option<Value>), ValueError> {
        let slot = self.key(attribute, access).ok_or_else(|| ValueError::new("this port takes a key"))?;
        let Unit { keys, nodes, library, .. } = &mut *self.unit;
        keys.declare_type(slot, type_name, |used: &KeyUse| {
            let source = &library.documents[nodes[used.node as usize].document as usize].source;
            format!("{}:{}", source.name, source.line(used.at.start))
        })?;
        Ok((slot, keys.initial(slot)))
    }

    fn constant(&self, name: &str) -> Option<&Value> {
        self.unit.library.context.constants.get(name)
    }

    fn warn(&mut self, warning: &dyn Fn() -> Diagnostic) {
        Site::warn(self, |_| warning());
    }
}
