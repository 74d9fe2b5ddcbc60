//! The game's way to an agent's keys.

use std::any::type_name;
use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use super::Agent;
use crate::base::error::{Diagnostic, Error, did_you_mean, list, quote, short_type_name};
use crate::base::value::{SlotId, Storable, is_number_type};
use crate::run::program::{KeyInfo, Shape};

/// A handle to a key, from [`Tree::key`](crate::Tree::key). It saves looking up the name, and works
/// with any tree that has a key of that name and type.
///
/// ```
/// # use tickwood::{In, Tree};
/// # #[derive(serde::Deserialize)] enum Npc { Chase { target: In<u32> } }
/// let tree = Tree::<Npc>::from_xml(r#"<BehaviorTree><Chase target="{enemy}"/></BehaviorTree>"#)?;
/// let enemy = tree.key::<u32>("enemy")?;
/// let mut agent = tree.spawn(0);
/// agent.set(enemy, 7)?;
/// assert_eq!(agent.get::<u32>("enemy")?, Some(7));
/// assert!(agent.set("enemy", true).is_err());
/// # Ok::<(), tickwood::Error>(())
/// ```
pub struct Key<T> {
    slot: SlotId,
    hash: u64,
    /// The key's type when it was checked. In another tree it is checked again.
    checked: Option<&'static str>,
    value: PhantomData<fn() -> T>,
}

impl<T> Clone for Key<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Key<T> {}

impl<T> fmt::Debug for Key<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Key<{}>", type_name::<T>())
    }
}

/// A key's name, or a [`Key`], which has an example. Sealed.
#[expect(private_bounds, reason = "seals the trait")]
pub trait AsKey<T>: Locate<T> {}

impl<T, K: Locate<T>> AsKey<T> for K {}

pub(crate) trait Locate<T> {
    fn locate(self, shape: &Shape) -> Result<Key<T>, Diagnostic>;
}

impl<T> Locate<T> for &str {
    fn locate(self, shape: &Shape) -> Result<Key<T>, Diagnostic> {
        let name = self.strip_prefix('@').unwrap_or(self);
        let slot = shape.slot_named(None, name).ok_or_else(|| {
            let names = || shape.root_keys().map(|(_, key)| &*key.name);
            let help = did_you_mean(name, names())
                .or_else(|| names().next().map(|_| format!("it has {}", list(names()))));
            shape.nodes.error(format!("the tree has no key {}", quote(name))).maybe_help(help)
        })?;
        Key::checked(shape, slot, &shape.keys[slot])
    }
}

impl<T> Locate<T> for &String {
    fn locate(self, shape: &Shape) -> Result<Key<T>, Diagnostic> {
        self.as_str().locate(shape)
    }
}

impl<T> Locate<T> for Key<T> {
    #[inline(always)]
    fn locate(self, shape: &Shape) -> Result<Key<T>, Diagnostic> {
        let address = |name: Option<&str>| name.map(str::as_ptr);
        let is_same = |key: &KeyInfo| {
            key.hash == self.hash && key.owner.is_none() && address(key.type_name) == address(self.checked)
        };
        if shape.keys.get(self.slot).is_some_and(is_same) { Ok(self) } else { self.locate_in_other(shape) }
    }
}

impl<T> Key<T> {
    pub(crate) fn named(name: &str, shape: &Shape) -> Result<Key<T>, Diagnostic> {
        name.locate(shape)
    }

    /// For a handle that another tree gave out.
    #[inline(never)]
    fn locate_in_other(self, shape: &Shape) -> Result<Key<T>, Diagnostic> {
        match shape.root_keys().find(|(_, key)| key.hash == self.hash) {
            Some((slot, key)) => Key::checked(shape, slot, key),
            None => Err(shape.nodes.error("this handle is for a key that the agent's tree does not have")),
        }
    }

    fn checked(shape: &Shape, slot: SlotId, key: &KeyInfo) -> Result<Key<T>, Diagnostic> {
        check_type(&key.name, key.type_name, stored_type::<T>())
            .map_err(|message| wrong_type(shape, message, stored_type::<T>()))?;
        Ok(Key { slot, hash: key.hash, checked: key.type_name, value: PhantomData })
    }
}

/// The name of the type that a port would read a `T` as.
#[cold]
fn wrong_type(shape: &Shape, message: String, given: &str) -> Diagnostic {
    let error = shape.nodes.error(message);
    if given != type_name::<String>() {
        return error;
    }
    error.with_help("`Agent::set_from_text` writes a key from text, and `Agent::keys` shows each as text")
}

pub(super) fn stored_type<T>() -> &'static str {
    if type_name::<T>() == "&str" { type_name::<String>() } else { type_name::<T>() }
}

/// Refuses a type other than the key's. Numbers convert into each other.
pub(super) fn check_type(key: &str, wanted: Option<&str>, given: &str) -> Result<(), String> {
    match wanted {
        Some(wanted) if wanted != given && !(is_number_type(wanted) && is_number_type(given)) => {
            let [wanted, given] = [wanted, given].map(short_type_name);
            Err(format!("the key {} is `{wanted}`, not `{given}`", quote(key)))
        }
        _ => Ok(()),
    }
}

impl<L> Agent<L> {
    #[inline]
    pub(super) fn shape_with_keys(&self) -> Result<&Shape, Diagnostic> {
        let shape = self.program.as_ref().map(|program| &*program.shape);
        shape.ok_or_else(|| Diagnostic::about("<no tree>", "the default agent has no keys"))
    }

    #[inline(always)]
    fn slot<T>(&self, key: impl AsKey<T>) -> Result<SlotId, Error> {
        Ok(key.locate(self.shape_with_keys()?)?.slot)
    }

    /// A copy of a key's value: `None` if it is unset, or holds something that is not a `T`.
    ///
    /// # Errors
    /// If the tree has no such key, or its ports give the key another type.
    #[inline]
    pub fn get<T: Storable>(&self, key: impl AsKey<T>) -> Result<Option<T>, Error> {
        Ok(self.memory.slots()[self.slot(key)?].value.get::<T>().map(Cow::into_owned))
    }

    /// Writes a key. A `&'static str` is stored as text.
    ///
    /// Any number may go to a key of numbers. A port whose type cannot hold it reads `None`, with a fault.
    ///
    /// # Errors
    /// As [`Agent::get`].
    #[inline]
    pub fn set<T: Storable>(&mut self, key: impl AsKey<T>, value: T) -> Result<(), Error> {
        let slot = self.slot(key)?;
        self.memory.slots_mut()[slot].write().set_from_game(value);
        Ok(())
    }

    /// Clears a key, and returns what [`Agent::get`] would have.
    ///
    /// # Errors
    /// As [`Agent::get`].
    pub fn take<T: Storable>(&mut self, key: impl AsKey<T>) -> Result<Option<T>, Error> {
        let slot = self.slot(key)?;
        let value = self.memory.slots_mut()[slot].write();
        let taken = value.get::<T>().map(Cow::into_owned);
        value.clear();
        Ok(taken)
    }
}
