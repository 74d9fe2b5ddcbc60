//! Keys that several agents share.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::{fmt, mem};

use super::Agent;
use super::blackboard::{check_type, stored_type};
use crate::base::error::{Diagnostic, Error};
use crate::base::index::Id;
use crate::base::value::{Slot, SlotId, Storable};
use crate::run::leaf::Stir;
use crate::run::program::views::{Listening, Watch};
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
    /// Tells it from other squads, whose counts of writes mean nothing here. A clone has the same.
    identity: Arc<()>,
    /// The sum of its counts of writes at the last [`Squad::take_written`].
    reported_writes: u32,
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

    /// Whether a key has been written or cleared since the last call. If so, wake the members that sleep in a
    /// crowd: [`Crowd::wake`](crate::Crowd::wake) has an example.
    pub fn take_written(&mut self) -> bool {
        let writes = self.keys.values().fold(0, |sum, shared| shared.slot.writes.wrapping_add(sum));
        mem::replace(&mut self.reported_writes, writes) != writes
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
            if shared.slot.writes == 0 && !shared.slot.value.is_set() {
                // The squad takes the default of its first member that has one.
                shared.slot.value = program.slots[slot].value.clone();
            }
            mem::swap(&mut shared.slot, &mut memory.slots_to_swap()[slot]);
            shared.is_lent = true;
            self.lent += 1;
        }
        if self.note_writes() {
            self.agent.memory.set_stir(Stir::Written);
        }
        self.listen();
        Ok(())
    }

    /// Returns whether the squad's keys have been written since the agent last had them.
    fn note_writes(&mut self) -> bool {
        let Agent { program: Some(program), memory, .. } = self.agent else { return false };
        let writes = squad_keys(&program.shape).map(|(slot, ..)| memory.slots()[slot].writes);
        memory.see_squad_writes(writes.fold(0, u32::wrapping_add))
    }

    /// Turns each `OnEvent` on a `$` key to the squad's. Writes from before its first loan are no events.
    fn listen(&mut self) {
        let Agent { program: Some(program), frames, memory } = self.agent else { return };
        let is_squads = |slot: SlotId| program.shape.keys[slot].name.starts_with('$');
        let mut listeners = program.listeners.iter().filter(|listener| is_squads(listener.slot)).peekable();
        if listeners.peek().is_none() {
            return;
        }
        let identity = Arc::downgrade(&self.squad.identity);
        let earlier = memory.rare_mut().squad.replace(identity.clone());
        let has_changed_squads = earlier.is_some_and(|earlier| !earlier.ptr_eq(&identity));
        for listener in listeners {
            let frame = &mut frames[listener.frame.index()];
            let listening: Listening = frame.get();
            let watch = listening.squads.filter(|_| !has_changed_squads);
            let watch = watch.unwrap_or(Watch::from_now_on(memory.slots()[listener.slot].writes));
            frame.set(Listening { squads: Some(watch), is_lent: true, ..listening });
        }
    }

    fn stop_listening(&mut self) {
        let Agent { program: Some(program), frames, .. } = self.agent else { return };
        for listener in &program.listeners {
            let frame = &mut frames[listener.frame.index()];
            frame.set(Listening { is_lent: false, ..frame.get() });
        }
    }
}

impl<L> Drop for Loan<'_, L> {
    /// Goes by name, because a reload may have moved the keys.
    fn drop(&mut self) {
        if self.lent > 0 {
            self.note_writes();
            self.agent.remember_deadline();
        }
        self.stop_listening();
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
            give_back(name, &mut memory.slots_to_swap()[slot]);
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
