//! Gives declared keys their slots and types before any node names them, and their defaults at the end.

use std::rc::Rc;
use std::sync::Arc;

use super::declarations::{can_have_range, list_item, no_range, refusal};
use super::declared::DeclaredKey;
use super::scope::ScopeId;
use super::site::Unit;
use crate::base::error::{Diagnostic, Warning, closest, quote, short_type_name};
use crate::base::limits;
use crate::base::value::{Slot, SlotId, Type, Value, ValueError, is_number_type};
use crate::read::library::{Lineage, TreeId};

fn is_list_of_numbers(rust_name: &str) -> bool {
    list_item(rust_name).is_some_and(is_number_type)
}

/// A palette leaves out the paths of types where it can.
pub(super) fn are_alike(left: &str, right: &str) -> bool {
    let abbreviates = |short: &str, full: &str| short == short_type_name(full);
    left == right
        || (is_number_type(left) && is_number_type(right))
        || abbreviates(left, right)
        || abbreviates(right, left)
}

impl<'a> Unit<'a> {
    /// Declares a tree's keys in one use of it. What the caller passes in is there already.
    #[inline]
    pub fn declare_keys(&mut self, tree: TreeId, lineage: &Lineage, scope: ScopeId) {
        self.pending.is_new |= !lineage.archetypes.is_empty();
        for key in self.declared_keys(tree, lineage).iter().flat_map(|keys| keys.iter()) {
            self.pending.is_new = true;
            if !self.report.is_full() {
                self.declare_key(key, scope);
            }
        }
    }

    fn declare_key(&mut self, key: &Rc<DeclaredKey<'a>>, scope: ScopeId) {
        let slot = self.keys.slot(scope, key.name);
        if !self.keys.declarations.seen.insert((slot, Rc::as_ptr(key))) {
            return;
        }
        if let Err(error) = self.give_type(slot, key) {
            return self.report.push(error);
        }
        self.keys.declarations.add(slot, key);
        let is_own = self.keys.is_own_or_squads(scope, slot);
        // Under `_autoremap` it is the caller's key, and still the one that is declared.
        if is_own || &*self.keys.infos[slot].name == key.name {
            self.keys.infos[slot].declaration.get_or_insert_with(|| Arc::clone(&key.declaration));
        }
        match (self.keys.initial_text(slot).map(|text| key.check(text)), &key.default) {
            (Some(Err(error)), _) => {
                self.report.push(self.bad_initial(slot, error));
                self.keys.forget_initial(slot);
            }
            (None, Some(default)) if is_own => self.keys.set_default(slot, default.clone()),
            _ => {}
        }
    }

    fn give_type(&mut self, slot: SlotId, key: &Rc<DeclaredKey<'a>>) -> Result<(), Diagnostic> {
        let (Some(key_type), Some(given)) = (&key.key_type, &key.declaration.type_name) else {
            return Ok(());
        };
        let Some(earlier) = self.keys.type_name(slot).map(str::to_owned) else {
            self.set_type(slot, key_type);
            self.keys.declarations.typed.insert(slot, Rc::clone(key));
            self.keys.declarations.of_any_width.extend(key.is_list_of_any_width().then_some(slot));
            return Ok(());
        };
        if key.is_list_of_any_width() && is_list_of_numbers(&earlier) {
            return Ok(());
        }
        self.fit_declaration(slot, key_type.rust_name()).map_err(|error| refusal(given, error))?;
        if self.keys.type_name(slot).is_none_or(|earlier| are_alike(earlier, key_type.rust_name())) {
            return Ok(());
        }
        let first = self.keys.uses.iter().find(|used| used.slot == slot);
        let first =
            first.map(|used| self.library.documents[self.items[used.node].document as usize].place(used.at));
        let (name, here) = (quote(&self.keys.infos[slot].name), quote(&given.text));
        let message = format!("the key {name} is {here} here, but `{}` elsewhere", short_type_name(&earlier));
        let help = format!(
            "it is first used at {}; change this `type`, or pass in another key",
            first.unwrap_or_default()
        );
        Err(given.error(message).with_help(help))
    }

    fn set_type(&mut self, slot: SlotId, key_type: &Type) {
        match key_type.code() {
            Some(code) => self.keys.infos[slot].type_name = Some((code.rust_name)()),
            None => _ = self.keys.modelled_types.insert(slot, key_type.rust_name().to_owned()),
        }
    }

    /// Holds a port's type to the one that a `<Key>` has given its slot.
    #[inline]
    pub fn fit_declaration(&mut self, slot: SlotId, rust_name: &str) -> Result<(), ValueError> {
        let declared = self.keys.declarations.typed.get(&slot).map(|key| Arc::clone(&key.declaration));
        let Some(declared) = declared.as_ref().and_then(|key| key.type_name.as_ref()) else { return Ok(()) };
        if is_list_of_numbers(rust_name)
            && self.keys.declarations.of_any_width.remove(&slot)
            && let Some(list) = self.library.context.types.of_port(rust_name)
        {
            self.set_type(slot, &list);
        }
        if self.keys.type_name(slot).is_none_or(|earlier| are_alike(earlier, rust_name)) {
            return Ok(());
        }
        let (name, here) = (quote(&self.keys.infos[slot].name), short_type_name(rust_name));
        Err(ValueError::new(format!(
            "the key {name} is `{here}` here, but is declared as {}",
            quote(&declared.text)
        ))
        .with_help(format!("change its `type` at {}, or use another key", declared.cite())))
    }

    /// The default of a type that is not registered stays text, which no port but `In` can read.
    pub fn refuse_default_as_text(&self, slot: SlotId) -> Result<(), ValueError> {
        let is_unregistered = |name: &&str| self.library.context.types.of_port(name).is_none();
        let rust_name =
            self.keys.type_name(slot).filter(|_| self.keys.has_default(slot) && self.knows_types());
        let Some(rust_name) = rust_name.filter(is_unregistered) else { return Ok(()) };
        Err(ValueError::new(format!(
            "the game has not registered `{}`, so it has no literal",
            short_type_name(rust_name)
        ))
        .with_help("delete `default`, or have the game register the type with `Library::add_types`"))
    }

    /// An error about the value that a key starts with, at the place that gives it.
    pub fn bad_initial(&self, slot: SlotId, error: ValueError) -> Diagnostic {
        let key = &self.keys.infos[slot];
        if let Some(default) = self.keys.defaults.get(&slot) {
            return refusal(default, error);
        }
        let call = self.items[key.owner.expect("only a `SubTree` gives a key a literal")];
        let document = &self.library.documents[call.document as usize];
        let item = &document.items[call.item as usize];
        match document.attribute(item, &key.name) {
            Some(attribute) => document.bad_value(attribute, error),
            None => {
                let message =
                    format!("{} gets its value from the palette, and {}", quote(&key.name), error.message);
                document.error(item.at, message).maybe_help(error.help)
            }
        }
    }

    /// Called once the ports have had their say on each key's type. `slots` is a new agent's blackboard.
    pub fn settle_declared_keys(&mut self, slots: &mut [Slot]) {
        let declared = std::mem::take(&mut self.keys.declarations.all);
        for (slot, key) in &declared {
            match self.settle_key(*slot, key, &mut slots[*slot].value) {
                Err(_) if self.report.is_full() => return,
                Err(error) if !self.report.has_error_at(&error) => self.report.push(error),
                _ => {}
            }
        }
        if !declared.is_empty() {
            self.warn_of_misspelt_keys(&declared);
        }
    }

    fn settle_key(
        &self,
        slot: SlotId,
        key: &DeclaredKey<'_>,
        first_value: &mut Value,
    ) -> Result<(), Diagnostic> {
        let (rust_name, declaration) = (self.keys.type_name(slot), &key.declaration);
        let key_type = rust_name.and_then(|name| self.library.context.types.of_port(name));
        if let (Some(key_type), Some(bound)) =
            (&key_type, declaration.min.as_ref().or(declaration.max.as_ref()))
            && !can_have_range(key_type)
        {
            return Err(no_range(bound, key_type.name()));
        }
        let is_owner =
            self.keys.infos[slot].declaration.as_ref().is_some_and(|own| Arc::ptr_eq(own, declaration));
        let is_default = self.keys.has_default(slot);
        let Some(text) = self.keys.initial_text(slot).filter(|_| is_owner) else { return Ok(()) };
        *first_value = match key_type {
            Some(key_type) if is_default => {
                key_type.read(text).map_err(|error| self.bad_initial(slot, error))?
            }
            // A caller's literal is read as its key's type along with all others.
            Some(_) => return Ok(()),
            None if rust_name.is_none() && declaration.type_name.is_none() => guess_value(text),
            None => Value::Text(text.into()),
        };
        Ok(())
    }

    /// An archetype with a slip in a key's name would add a key, and leave the real one's default as it was.
    fn warn_of_misspelt_keys(&mut self, declared: &[(SlotId, Rc<DeclaredKey<'a>>)]) {
        let mut is_used = self.keys.infos.alongside(false);
        self.keys.uses.iter().for_each(|used| is_used[used.slot] = true);
        let is_archetypes = |key: &DeclaredKey<'_>| self.library.extended_by(key.tree).is_some();
        let unused = declared.iter().filter(|(slot, key)| !is_used[*slot] && is_archetypes(key));
        for (slot, key) in unused.take(limits::WARNINGS) {
            let owner = self.keys.infos[*slot].owner;
            let used =
                self.keys.infos.entries().filter(|(other, info)| is_used[*other] && info.owner == owner);
            if let Some(meant) =
                closest(key.name, used.map(|(_, info)| &*info.name).take(limits::SUGGESTED_FROM))
            {
                let name = &key.declaration.name;
                let found = name.error(format!("this adds a key {}, which no node uses", quote(key.name)));
                self.warnings.about_key(Warning::UnreadKey, name, found.suggest(meant, name.replace(meant)));
            }
        }
    }
}

/// The value of a key that neither a `type` nor a port says anything about.
fn guess_value(text: &str) -> Value {
    match text {
        "true" | "false" => Value::Bool(text == "true"),
        _ => Value::parse_number(text).unwrap_or_else(|| Value::Text(text.into())),
    }
}
