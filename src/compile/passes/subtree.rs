//! A use of a sub-tree: which tree it is, and how its keys map to the caller's.

use super::scope::{ScopeId, Sharing};
use super::site::Site;
use crate::base::error::{Warning, closest, quote, wrong_arity};
use crate::base::limits;
use crate::compile::bind::{Wiring, is_editors_attribute};
use crate::read::library::TreeId;
use crate::read::outline::{Attribute, key_reference};

fn is_remap(port: &str, attribute: &Attribute) -> bool {
    !is_editors_attribute(port) && !attribute.value.is_empty()
}

/// Whether a `SubTree` can have an attribute for a key. It needs `name` and `ID` for itself.
pub(crate) fn can_be_passed(key: &str) -> bool {
    key.starts_with(char::is_alphabetic)
        && key.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
        && !matches!(key, "name" | "ID" | "xmlns")
}

impl<'a> Site<'_, 'a> {
    /// Opens the callee's scope. Returns the callee and that scope.
    pub fn enter_subtree(&mut self) -> Option<(TreeId, ScopeId)> {
        if self.was_refused() {
            return None;
        }
        let (library, id) = (self.unit.library, self.tag());
        if let Some(message) = wrong_arity(self.item.children as usize, 0, 0) {
            self.refuse(
                self.error(format!("a `SubTree` {message}"))
                    .with_help("its nodes belong in a `<BehaviorTree>` with this ID"),
            );
        }
        let mut nearest = library.nearest(id, self.unit.items[self.node].document);
        let Some(callee) = nearest.next_back() else {
            self.refuse(library.unresolved(id, |message| self.error(message)));
            return None;
        };
        if let Some(other) = nearest.next() {
            let [used, other] = [callee, other].map(|tree| &library.definition(tree).0.source.name);
            self.warn(Warning::AmbiguousTree, |site| {
                let help = format!("the one in {used} runs, not the one in {other}; rename one of them");
                site.error(format!("several files have a tree {}", quote(id))).with_help(help)
            });
        }
        let sharing = match (self.flag("__shared_blackboard", false)?, self.flag("_autoremap", false)?) {
            (true, _) => Sharing::Everything,
            (_, true) => Sharing::Public,
            _ => Sharing::Nothing,
        };
        let scope = self.unit.keys.open_scope(self.node, self.scope, sharing);
        for (port, attribute) in self.attributes().filter(|_| sharing != Sharing::Everything) {
            if is_remap(port, attribute) {
                self.note_dot(
                    key_reference(port, self.text(attribute)).unwrap_or_default(),
                    attribute.value_at,
                );
                self.remap(scope, port, self.text(attribute));
            }
        }
        if sharing == Sharing::Nothing {
            self.apply_defaults(callee, scope);
        }
        Some((callee, scope))
    }

    /// Called once the callee has been expanded. A misspelt port would leave the real one unset.
    pub fn warn_of_unused_ports(&mut self, scope: ScopeId) {
        let model = self.unit.library.palette().subtrees.get(self.tag());
        for (port, attribute) in self.attributes().filter(|&(port, attribute)| is_remap(port, attribute)) {
            if self.unit.keys.is_unused(scope, port)
                && model.is_none_or(|model| model.port(port).is_none())
                && !self.has_several_callees()
            {
                self.warn(Warning::UnusedPort, |site| {
                    let others =
                        site.unit.keys.not_passed_in(scope).iter().copied().take(limits::SUGGESTED_FROM);
                    let message =
                        format!("the tree {} does not use a key {}", quote(site.tag()), quote(port));
                    let (document, found) = (site.document, site.document.error(attribute.name_at, message));
                    match closest(
                        port,
                        others.filter(|other| can_be_passed(other) && site.get(other).is_none()),
                    ) {
                        Some(meant) => found.suggest(meant, document.replace(attribute.name_at, meant)),
                        None => found
                            .with_help("delete the attribute")
                            .with_edit(document.remove_attribute(attribute)),
                    }
                });
            }
        }
    }

    /// Then that is the fault, and the ports may well suit the tree that was meant.
    fn has_several_callees(&self) -> bool {
        self.unit.library.nearest(self.tag(), self.unit.items[self.node].document).nth(1).is_some()
    }

    fn remap(&mut self, scope: ScopeId, port: &'a str, value: &'a str) {
        match key_reference(port, value) {
            Some(key) => {
                let slot = self.unit.keys.slot(self.scope, key);
                self.unit.keys.alias(scope, port, slot);
            }
            None => {
                let constant = self.constant(value).map(ToString::to_string);
                self.unit.keys.create(scope, port, Some(constant.as_deref().unwrap_or(value)));
            }
        }
    }

    /// Fills in the ports that the tree's model declares and this use leaves out.
    fn apply_defaults(&mut self, callee: TreeId, scope: ScopeId) {
        let model = self.unit.library.palette().subtrees.get(self.tag());
        for port in model.iter().flat_map(|model| &model.ports) {
            match &port.default {
                _ if is_editors_attribute(&port.name) || self.get(&port.name).is_some() => {}
                Some(default) => self.remap(scope, &port.name, default),
                None if self.attributes().any(|(name, _)| name == port.name) => {}
                None if !can_be_passed(&port.name) || self.unit.declares(callee, &port.name) => {}
                None => self.warn(Warning::MissingPort, |site| {
                    let message = format!(
                        "the port {} of {} has no default, and is not given here",
                        quote(&port.name),
                        quote(site.tag())
                    );
                    site.error(message).with_help(format!("add {}", quote(&format!("{}=\"…\"", port.name))))
                }),
            }
        }
    }
}
