//! All that an agent remembers, apart from where its tree is running.

use std::collections::BTreeMap;
use std::sync::Weak;

use smallvec::SmallVec;

use super::Random;
use super::transient::Transients;
use crate::base::value::{Cause, Opaque, Slot, Storable};
use crate::run::program::{Pc, StateHandle};

#[derive(Clone)]
pub(crate) struct Memory {
    /// Nanoseconds.
    pub clock: u64,
    pub random: Random,
    /// Absent for a tree without keys, until something needs it.
    extra: Option<Box<Extra>>,
}

#[derive(Clone, Default)]
struct Extra {
    slots: Box<[Slot]>,
    rare: Option<Box<Rare>>,
    /// [`NEEDS_ATTENTION`] and a bit for each [`Stir`]. In one byte, a tick clears and tests them at once.
    flags: u8,
    /// The sum of the counts of writes of its squad's keys, when it last gave them back.
    squad_writes: u32,
    /// The time that has passed in `Agent::rest` since the last tick, and that no profile has counted.
    rested: u64,
}

/// There is something to do before the next tick.
const NEEDS_ATTENTION: u8 = 1;

/// What has happened since the last tick began, so that the next one may go differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stir {
    Restored = 2,
    Written = 4,
    /// It was found to need a tick while it had its squad's keys.
    Lent = 8,
}

/// What most agents never need.
#[derive(Clone, Default)]
pub(crate) struct Rare {
    /// The state of running leaves.
    states: Vec<State>,
    /// Handles whose run has ended. Their boxes are used again, so a warm tick does not allocate.
    spare: Vec<StateHandle>,
    /// State that outlives a run, sorted by instruction.
    pub kept: Vec<(Pc, Opaque)>,
    /// The latest fault, and one of its node's instructions.
    pub fault: Option<(Pc, Cause)>,
    /// How many there have been. It wraps.
    faults: u32,
    /// The leaves that called `Tick::wait` in the last tick, each with the clock at which it needs a call.
    waits: SmallVec<[(Pc, u64); 1]>,
    /// The squad whose events it listens to. A restored agent does not know, and trusts the first.
    pub squad: Option<Weak<()>>,
    /// The deadline that was found while it had its squad's keys, without which it cannot be found again.
    lent_deadline: Option<u64>,
    pub ignores_lessons: bool,
    /// `$` keys that a reload has dropped, in case a squad is waiting to have them back.
    pub strays: BTreeMap<Box<str>, Slot>,
}

#[derive(Clone, Default)]
pub(crate) struct State {
    pub value: Option<Opaque>,
    /// Empties the value but keeps its box.
    reset: Option<fn(&mut Opaque)>,
    transients: Transients,
    is_spare: bool,
}

impl Memory {
    #[inline]
    pub fn new(seed: u64, slots: &[Slot]) -> Memory {
        let extra = (!slots.is_empty())
            .then(|| Box::new(Extra { slots: slots.into(), flags: NEEDS_ATTENTION, ..Extra::default() }));
        Memory { clock: 0, random: Random::new(seed), extra }
    }

    #[inline]
    pub fn slots(&self) -> &[Slot] {
        self.extra.as_ref().map_or(&[], |extra| &extra.slots)
    }

    /// Only for writing, since it keeps the agent from sleeping.
    #[inline]
    pub fn slots_mut(&mut self) -> &mut [Slot] {
        let Some(Extra { slots, flags, .. }) = self.extra.as_deref_mut() else { return &mut [] };
        *flags |= Stir::Written as u8;
        slots
    }

    /// For moving a squad's values in and out, which is no write.
    #[inline]
    pub fn slots_to_swap(&mut self) -> &mut [Slot] {
        self.extra.as_mut().map_or(&mut [], |extra| &mut extra.slots)
    }

    #[inline]
    pub fn note_write(&mut self) {
        self.slots_mut();
    }

    /// What a script works on. A write must be followed by [`Memory::note_write`].
    #[inline]
    pub fn slots_and_random(&mut self) -> (&mut [Slot], &mut Random) {
        (self.extra.as_mut().map_or(&mut [], |extra| &mut extra.slots), &mut self.random)
    }

    pub fn rare(&self) -> Option<&Rare> {
        self.extra.as_ref()?.rare.as_deref()
    }

    pub fn rare_mut(&mut self) -> &mut Rare {
        self.extra.get_or_insert_default().rare.get_or_insert_default()
    }

    pub fn note_fault(&mut self, pc: Pc, cause: Cause) {
        let rare = self.rare_mut();
        rare.fault = Some((pc, cause));
        rare.faults = rare.faults.wrapping_add(1);
    }

    /// A number that changes with every fault.
    #[inline]
    pub fn faults(&self) -> u32 {
        self.rare().map_or(0, |rare| rare.faults)
    }

    pub fn is_learning(&self) -> bool {
        self.rare().is_none_or(|rare| !rare.ignores_lessons)
    }

    /// The state behind a handle, as a `T`. A run that has none yet is given a fresh one.
    pub fn state<T: Storable + Default>(&mut self, handle: &mut StateHandle) -> &mut State {
        let rare = self.rare_mut();
        if handle.position() >= rare.states.len() {
            *handle = rare.claim(|value| value.get::<T>().is_some());
        }
        let state = &mut rare.states[handle.position()];
        state.reset = Some(|value| *value.coerce() = T::default());
        state
    }

    /// What the run behind a handle keeps that cannot be copied. A run that has no handle yet is given one.
    pub fn transients(&mut self, handle: &mut StateHandle) -> &mut Transients {
        let rare = self.rare_mut();
        if handle.position() >= rare.states.len() {
            *handle = rare.claim_empty();
        }
        &mut rare.states[handle.position()].transients
    }

    pub fn has_transients(&self) -> bool {
        self.rare().is_some_and(|rare| rare.states.iter().any(|state| !state.transients.is_empty()))
    }

    pub fn take_transients(&mut self, handle: StateHandle) -> Option<Transients> {
        let state = self.rare_mut().states.get_mut(handle.position())?;
        Some(std::mem::take(&mut state.transients)).filter(|transients| !transients.is_empty())
    }

    /// The state behind a handle, if it has any.
    pub fn state_of(&self, handle: StateHandle) -> Option<&Opaque> {
        self.rare()?.states.get(handle.position())?.value.as_ref()
    }

    /// A handle to the state of a run that began elsewhere.
    pub fn adopt(&mut self, value: Opaque) -> StateHandle {
        let states = &mut self.rare_mut().states;
        states.push(State { value: Some(value), ..State::default() });
        StateHandle::at(states.len() - 1)
    }

    pub fn take_strays(&mut self) -> BTreeMap<Box<str>, Slot> {
        let rare = self.extra.as_mut().and_then(|extra| extra.rare.as_mut());
        rare.map(|rare| std::mem::take(&mut rare.strays)).unwrap_or_default()
    }

    /// Ends the run that a handle belongs to.
    #[inline]
    pub fn release(&mut self, handle: StateHandle) {
        if handle != StateHandle::NONE {
            self.recycle(handle);
        }
    }

    /// Ends every run's state. When nothing is running, only a leaf's panic can have left any.
    pub fn release_all(&mut self) {
        let states = self.rare().map_or(0, |rare| rare.states.len());
        (0..states).for_each(|position| self.recycle(StateHandle::at(position)));
    }

    #[inline(never)]
    fn recycle(&mut self, handle: StateHandle) {
        let rare = self.rare_mut();
        let Some(state) = rare.states.get_mut(handle.position()).filter(|state| !state.is_spare) else {
            return;
        };
        state.is_spare = true;
        state.transients.clear();
        match (&mut state.value, state.reset) {
            (Some(value), Some(reset)) => reset(value),
            (value, _) => *value = None,
        }
        rare.spare.push(handle);
    }

    /// A node's lasting state, which starts as a `T`.
    pub fn kept<T: Storable + Default>(&mut self, owner: Pc) -> &mut Opaque {
        let kept = &mut self.rare_mut().kept;
        let index = kept.partition_point(|&(other, _)| other < owner);
        if kept.get(index).is_none_or(|&(other, _)| other != owner) {
            kept.insert(index, (owner, Opaque::new(T::default())));
        }
        &mut kept[index].1
    }
}

/// What sleep needs.
impl Memory {
    /// Returns whether there is more to do before this tick.
    #[inline(always)]
    pub fn begin_tick(&mut self) -> bool {
        let Some(extra) = self.extra.as_deref_mut() else { return false };
        extra.flags &= NEEDS_ATTENTION;
        extra.flags != 0
    }

    /// Drops the waits and the time rested. With `listens`, every later tick needs attention too.
    #[inline]
    pub fn forget_last_tick(&mut self, listens: bool) {
        let Some(extra) = &mut self.extra else { return };
        extra.flags = if listens { NEEDS_ATTENTION } else { 0 };
        extra.rested = 0;
        if let Some(rare) = &mut extra.rare {
            rare.waits.clear();
            rare.lent_deadline = None;
        }
    }

    #[inline]
    pub fn stir(&self) -> Option<Stir> {
        let flags = self.extra.as_ref()?.flags;
        [Stir::Written, Stir::Restored, Stir::Lent].into_iter().find(|&stir| flags & stir as u8 != 0)
    }

    /// It takes the place of any earlier one.
    pub fn set_stir(&mut self, stir: Stir) {
        let flags = &mut self.extra.get_or_insert_default().flags;
        *flags = *flags & NEEDS_ATTENTION | stir as u8;
    }

    /// Takes note of the squad's count of writes. Returns whether that has changed.
    pub fn see_squad_writes(&mut self, writes: u32) -> bool {
        self.extra.as_mut().is_some_and(|extra| std::mem::replace(&mut extra.squad_writes, writes) != writes)
    }

    #[inline]
    pub fn lent_deadline(&self) -> Option<u64> {
        self.rare()?.lent_deadline
    }

    pub fn set_lent_deadline(&mut self, deadline: u64) {
        self.until_next_tick().lent_deadline = Some(deadline);
    }

    /// For what the next tick must forget.
    #[inline]
    fn attended(&mut self) -> &mut Extra {
        let extra = self.extra.get_or_insert_default();
        extra.flags |= NEEDS_ATTENTION;
        extra
    }

    fn until_next_tick(&mut self) -> &mut Rare {
        self.attended().rare.get_or_insert_default()
    }

    /// Lets time pass without a tick.
    #[inline]
    pub fn rest(&mut self, nanoseconds: u64) {
        let passed = nanoseconds.min(u64::MAX - self.clock);
        if passed > 0 {
            self.clock += passed;
            self.attended().rested += passed;
        }
    }

    /// The time that has passed in `rest` since the last tick. An observer's `begin` still sees it.
    #[inline]
    pub fn rested(&self) -> u64 {
        self.extra.as_ref().map_or(0, |extra| extra.rested)
    }

    /// For a profile that has counted that time before the next tick, and for a restored agent.
    pub fn set_rested(&mut self, nanoseconds: u64) {
        if nanoseconds != self.rested() {
            self.attended().rested = nanoseconds.min(self.clock);
        }
    }

    pub fn begin_wait(&mut self, leaf: Pc, deadline: u64) {
        let waits = &mut self.until_next_tick().waits;
        match waits.binary_search_by_key(&leaf, |&(other, _)| other) {
            Ok(position) => waits[position].1 = deadline,
            Err(position) => waits.insert(position, (leaf, deadline)),
        }
    }

    /// A leaf that is halted may start again in the same tick, and not wait then.
    #[inline]
    pub fn end_wait(&mut self, leaf: Pc) {
        if self.wait_of(leaf).is_some() {
            self.begin_wait(leaf, 0);
        }
    }

    /// The clock before which a leaf needs no call, if it said so in the last tick.
    #[inline]
    pub fn wait_of(&self, leaf: Pc) -> Option<u64> {
        let waits = &self.rare()?.waits;
        waits.binary_search_by_key(&leaf, |&(other, _)| other).ok().map(|position| waits[position].1)
    }
}

impl Rare {
    /// A handle with no box, which would pass for the run's state. Boxes are only given up for want of another.
    fn claim_empty(&mut self) -> StateHandle {
        let has_empty = self.spare.iter().any(|handle| self.states[handle.position()].value.is_none());
        let handle = self.claim(|_| !has_empty);
        self.states[handle.position()].value = None;
        handle
    }

    /// A spare handle whose box fits, or else a new one.
    fn claim(&mut self, fits: impl Fn(&Opaque) -> bool) -> StateHandle {
        match self
            .spare
            .iter()
            .rposition(|&handle| self.states[handle.position()].value.as_ref().is_none_or(&fits))
        {
            Some(position) => {
                let handle = self.spare.swap_remove(position);
                self.states[handle.position()].is_spare = false;
                handle
            }
            None => {
                self.states.push(State::default());
                StateHandle::at(self.states.len() - 1)
            }
        }
    }
}
