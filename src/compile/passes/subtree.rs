//! A use of a sub-tree: which tree it is, and how its keys map to the caller's.

use super::scope::{ScopeId, Sharing};
use super::site::Site;
use crate::base::error::{Diagnostic, Warning, closest, quote, wrong_arity};
use crate::base::limits;
use crate::compile::bind::{Wiring, is_editors_attribute};
use crate::read::library::TreeId;
use crate::read::outline::{Attribute, Model, key_reference};

/// Whether a `SubTree` can have an attribute for a key. It needs `name` and `ID` for itself.
pub(crate) fn can_be_passed(key: &str) -> bool {
    key.starts_with(char::is_alphabetic)
        && key.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
        && !matches!(key, "name" | "ID" | "xmlns")
}

impl<'a> Site<'_, 'a> {
    /// Checks what is the same for every callee, and tells which keys they share with their caller.
    pub fn begin_call(&mut self) -> Option<Sharing> {
        if self.was_refused() {
            return None;
        }
        if let Some(message) = wrong_arity(self.item.children as usize, 0, 0) {
            self.refuse(
                self.error(format!("a `SubTree` {message}"))
                    .with_help("its nodes belong in a `<BehaviorTree>` with this ID"),
            );
        }
        let sharing = match (self.flag("__shared_blackboard", false)?, self.flag("_autoremap", false)?) {
            (true, _) => return Some(Sharing::Everything),
            (_, true) => Sharing::Public,
            _ => Sharing::Nothing,
        };
        for (port, attribute) in self.remaps() {
            self.note_dot(key_reference(port, self.text(attribute)).unwrap_or_default(), attribute.value_at);
        }
        Some(sharing)
    }

    /// The attributes that give the callee a key or a literal.
    pub fn remaps(&self) -> impl Iterator<Item = (&'a str, &'a Attribute)> + use<'a> {
        let is_choice = self.document.among(self.item).is_some();
        self.attributes().filter(move |&(port, attribute)| {
            !(is_editors_attribute(port) || attribute.value.is_empty() || (is_choice && port == "among"))
        })
    }

    /// The tree that a plain `SubTree` calls.
    pub fn callee(&mut self) -> Option<TreeId> {
        let (library, id) = (self.unit.library, self.tag());
        let callee = library.resolve(id, self.unit.items[self.node].document);
        match callee {
            Some(callee) => self.warn_of_namesakes(callee),
            None if key_reference("ID", id).is_some() => {
                self.refuse(self.error("a `SubTree` whose `ID` is a key needs `among`").with_help(
                    "add `among=\"…\"` with the IDs that the key may hold: `Cook;Smith`, or `Job*`",
                ))
            }
            None => self.refuse(library.unresolved(id, |message| self.error(message))),
        }
        callee
    }

    /// Another tree with the callee's ID that stands as near as it does.
    fn namesake(&self, callee: TreeId) -> Option<TreeId> {
        let library = self.unit.library;
        library
            .nearest(library.id_of(callee), self.unit.items[self.node].document)
            .find(|&tree| tree != callee)
    }

    pub fn warn_of_namesakes(&mut self, callee: TreeId) {
        let (library, Some(other)) = (self.unit.library, self.namesake(callee)) else { return };
        let [used, other] = [callee, other].map(|tree| &library.definition(tree).0.source.name);
        self.warn(Warning::AmbiguousTree, |site| {
            let help = format!("the one in {used} runs, not the one in {other}; rename one of them");
            site.error(format!("several files have a tree {}", quote(library.id_of(callee)))).with_help(help)
        });
    }

    pub fn open_scope(&mut self, callee: TreeId, sharing: Sharing) -> ScopeId {
        let scope = self.unit.keys.open_scope(self.node, self.scope, sharing);
        for (port, attribute) in self.remaps().filter(|_| sharing != Sharing::Everything) {
            self.remap(scope, port, self.text(attribute));
        }
        if sharing == Sharing::Nothing {
            self.apply_defaults(callee, scope);
        }
        scope
    }

    fn model_of(&self, callee: TreeId) -> Option<&'a Model> {
        self.unit.library.palette().subtrees.get(self.unit.library.id_of(callee))
    }

    /// Called once the callees have been expanded. A misspelt port would leave the real one unset.
    pub fn warn_of_unused_ports(&mut self, callees: &[(TreeId, ScopeId)]) {
        for (port, attribute) in self.remaps() {
            // With a namesake that is the fault, and the ports may well suit the tree that was meant.
            let is_unused = |&(callee, scope): &(TreeId, ScopeId)| {
                self.unit.keys.is_unused(scope, port)
                    && self.model_of(callee).is_none_or(|model| model.port(port).is_none())
                    && self.namesake(callee).is_none()
            };
            if !callees.is_empty() && callees.iter().all(is_unused) {
                self.warn(Warning::UnusedPort, |site| site.unused_port(port, attribute, callees));
            }
        }
    }

    fn unused_port(&self, port: &str, attribute: &Attribute, callees: &[(TreeId, ScopeId)]) -> Diagnostic {
        let message = match self.document.among(self.item) {
            Some(_) => format!("no tree in `among` uses a key {}", quote(port)),
            None => format!("the tree {} does not use a key {}", quote(self.tag()), quote(port)),
        };
        let (document, found) = (self.document, self.document.error(attribute.name_at, message));
        let others = callees.iter().flat_map(|&(_, scope)| self.unit.keys.not_passed_in(scope));
        let others = others.copied().take(limits::SUGGESTED_FROM);
        match closest(port, others.filter(|other| can_be_passed(other) && self.get(other).is_none())) {
            Some(meant) => found.suggest(meant, document.replace(attribute.name_at, meant)),
            None => found.with_help("delete the attribute").with_edit(document.remove_attribute(attribute)),
        }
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
        for port in self.model_of(callee).iter().flat_map(|model| &model.ports) {
            match &port.default {
                _ if is_editors_attribute(&port.name) || self.get(&port.name).is_some() => {}
                Some(default) => self.remap(scope, &port.name, default),
                None if self.attributes().any(|(name, _)| name == port.name) => {}
                None if !can_be_passed(&port.name) || self.unit.declares(callee, &port.name) => {}
                None => self.warn(Warning::MissingPort, |site| {
                    let message = format!(
                        "the port {} of {} has no default, and is not given here",
                        quote(&port.name),
                        quote(site.unit.library.id_of(callee))
                    );
                    site.error(message).with_help(format!("add {}", quote(&format!("{}=\"…\"", port.name))))
                }),
            }
        }
    }
}
