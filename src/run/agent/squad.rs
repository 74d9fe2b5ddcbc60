//! Keys that several agents share.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::{fmt, mem};

use super::Agent;
use super::blackboard::{check_type, stored_type};
use crate::base::error::{Diagnostic, Error};
use crate::base::value::{Slot, SlotId, Storable};
use crate::run::program::{KeyInfo, Shape};

/// A blackboard that the game lends to several agents. Trees call its keys `$name`.
///
/// An agent that is ticked outside [`Squad::lend`] has its `$` keys to itself. A key takes the type
/// of the first port or [`Squad::set`] that gives it one. A clone is a snapshot, and shares nothing.
///
/// ```
/// # use tickwood::{Leaf, Squad, Status, Tick, Tree};
/// # #[derive(serde::Deserialize)] enum Wolf { Howl }
/// # impl Leaf<()> for Wolf { fn tick(&self, _: &mut (), _: &mut Tick) -> Status { Status::Success } }
/// let tree = Tree::<Wolf>::from_xml(r#"<BehaviorTree><Howl _post="$howls += 1"/></BehaviorTree>"#)?;
/// let mut pack = Squad::new();
/// pack.set("howls", 0)?;
/// for wolf in &mut [tree.spawn(1), tree.spawn(2)] {
///     pack.lend(wolf, |wolf| wolf.tick(&mut (), Default::default()))?;
/// }
/// assert_eq!(pack.get("howls")?, Some(2));
/// # Ok::<(), tickwood::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Squad {
    /// By name, without the `$`.
    pub(crate) keys: BTreeMap<Box<str>, Shared>,
}

#[derive(Clone, Default)]
pub(crate) struct Shared {
    pub slot: Slot,
    type_name: Option<&'static str>,
    /// While this is set, `slot` holds the borrower's own value.
    is_lent: bool,
}

/// A tree's `$` keys, with their slots and their names in a squad.
pub(crate) fn squad_keys(shape: &Shape) -> impl Iterator<Item = (SlotId, &str, &KeyInfo)> {
    shape.root_keys().filter_map(|(slot, key)| Some((slot, key.name.strip_prefix('$')?, key)))
}

fn bare(name: &str) -> &str {
    name.strip_prefix('$').unwrap_or(name)
}

impl Squad {
    /// A squad with no values yet.
    pub fn new() -> Squad {
        Squad::default()
    }

    /// Makes the agent's `$` keys the squad's for the length of `work`: a tick, a halt or a reload.
    ///
    /// The values are moved into the agent and back, so `work` must not put another agent in its place.
    ///
    /// # Errors
    /// If the agent's tree gives a key another type than the squad does. `work` is then not called.
    pub fn lend<L, R>(
        &mut self,
        agent: &mut Agent<L>,
        work: impl FnOnce(&mut Agent<L>) -> R,
    ) -> Result<R, Error> {
        let mut loan = Loan { squad: self, agent, lent: 0 };
        loan.begin()?;
        Ok(work(loan.agent))
    }

    /// A copy of a key's value, named with or without its `$`.
    ///
    /// # Errors
    /// If the key has another type.
    pub fn get<T: Storable>(&self, name: &str) -> Result<Option<T>, Error> {
        let Some(shared) = self.keys.get(bare(name)) else { return Ok(None) };
        check_type(name, shared.type_name, stored_type::<T>()).map_err(refusal)?;
        Ok(shared.slot.value.get::<T>().map(Cow::into_owned))
    }

    /// Writes a key.
    ///
    /// # Errors
    /// As [`Squad::get`].
    pub fn set<T: Storable>(&mut self, name: &str, value: T) -> Result<(), Error> {
        let shared = self.typed(name, Some(stored_type::<T>())).map_err(refusal)?;
        shared.slot.write().set_from_game(value);
        Ok(())
    }

    /// Clears a key, which may then take another type. Returns what [`Squad::get`] would have.
    ///
    /// # Errors
    /// As [`Squad::get`].
    pub fn take<T: Storable>(&mut self, name: &str) -> Result<Option<T>, Error> {
        let value = self.get(name)?;
        if let Some(shared) = self.keys.get_mut(bare(name)) {
            (*shared.slot.write(), shared.type_name) = Default::default();
        }
        Ok(value)
    }

    /// The key of this name, new if need be, once `given` agrees with its type.
    pub(crate) fn typed(&mut self, name: &str, given: Option<&'static str>) -> Result<&mut Shared, String> {
        if !self.keys.contains_key(bare(name)) {
            self.keys.insert(bare(name).into(), Shared::default());
        }
        let shared = self.keys.get_mut(bare(name)).expect("it was there, or has just been added");
        if let Some(given) = given {
            check_type(name, Some(*shared.type_name.get_or_insert(given)), given)?;
        }
        Ok(shared)
    }
}

fn refusal(message: String) -> Diagnostic {
    Diagnostic::about("<squad>", message)
}

/// Gives the values back when dropped, so neither an error nor a panicking leaf loses them.
struct Loan<'a, L> {
    squad: &'a mut Squad,
    agent: &'a mut Agent<L>,
    lent: usize,
}

impl<L> Loan<'_, L> {
    fn begin(&mut self) -> Result<(), Diagnostic> {
        let Agent { program: Some(program), memory, .. } = self.agent else { return Ok(()) };
        memory.take_strays();
        for (slot, _, key) in squad_keys(&program.shape) {
            let shared = self.squad.typed(&key.name, key.type_name).map_err(|message| {
                program.shape.nodes.error(format!("in the squad, {message} as this tree has it"))
            })?;
            mem::swap(&mut shared.slot, &mut memory.slots_mut()[slot]);
            shared.is_lent = true;
            self.lent += 1;
        }
        Ok(())
    }
}

impl<L> Drop for Loan<'_, L> {
    /// Goes by name, because a reload may have moved the keys.
    fn drop(&mut self) {
        let mut give_back = |name: &str, slot: &mut Slot| {
            if let Some(shared) = self.squad.keys.get_mut(name).filter(|shared| shared.is_lent) {
                mem::swap(&mut shared.slot, slot);
                shared.is_lent = false;
                self.lent -= 1;
            }
        };
        let Agent { program, memory, .. } = self.agent;
        for (name, mut slot) in memory.take_strays() {
            give_back(&name, &mut slot);
        }
        for (slot, name, _) in program.iter().flat_map(|program| squad_keys(&program.shape)) {
            give_back(name, &mut memory.slots_mut()[slot]);
        }
        if self.lent > 0 {
            // The agent was replaced, and took these values with it.
            for shared in self.squad.keys.values_mut().filter(|shared| shared.is_lent) {
                *shared = Shared::default();
            }
        }
    }
}

impl fmt::Debug for Squad {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = self.keys.iter().map(|(name, shared)| (name, shared.slot.value.to_string()));
        f.debug_map().entries(entries).finish()
    }
}
