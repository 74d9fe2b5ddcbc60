//! All that an agent remembers, apart from where its tree is running.

use std::collections::BTreeMap;

use super::Random;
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
    pub ignores_lessons: bool,
    /// `$` keys that a reload has dropped, in case a squad is waiting to have them back.
    pub strays: BTreeMap<Box<str>, Slot>,
}

#[derive(Clone, Default)]
pub(crate) struct State {
    pub value: Option<Opaque>,
    /// Empties the value but keeps its box.
    reset: Option<fn(&mut Opaque)>,
}

impl Memory {
    #[inline]
    pub fn new(seed: u64, slots: &[Slot]) -> Memory {
        let extra = (!slots.is_empty()).then(|| Box::new(Extra { slots: slots.into(), rare: None }));
        Memory { clock: 0, random: Random::new(seed), extra }
    }

    #[inline]
    pub fn slots(&self) -> &[Slot] {
        self.extra.as_ref().map_or(&[], |extra| &extra.slots)
    }

    #[inline]
    pub fn slots_mut(&mut self) -> &mut [Slot] {
        self.extra.as_mut().map_or(&mut [], |extra| &mut extra.slots)
    }

    pub fn rare(&self) -> Option<&Rare> {
        self.extra.as_ref()?.rare.as_deref()
    }

    pub fn rare_mut(&mut self) -> &mut Rare {
        self.extra.get_or_insert_default().rare.get_or_insert_default()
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

    /// The state behind a handle, if it has any.
    pub fn state_of(&self, handle: StateHandle) -> Option<&Opaque> {
        self.rare()?.states.get(handle.position())?.value.as_ref()
    }

    /// A handle to the state of a run that began elsewhere.
    pub fn adopt(&mut self, value: Opaque) -> StateHandle {
        let states = &mut self.rare_mut().states;
        states.push(State { value: Some(value), reset: None });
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

    #[inline(never)]
    fn recycle(&mut self, handle: StateHandle) {
        let rare = self.rare_mut();
        let Some(state) = rare.states.get_mut(handle.position()) else { return };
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

impl Rare {
    /// A spare handle whose box fits, or else a new one.
    fn claim(&mut self, fits: impl Fn(&Opaque) -> bool) -> StateHandle {
        match self
            .spare
            .iter()
            .rposition(|&handle| self.states[handle.position()].value.as_ref().is_none_or(&fits))
        {
            Some(position) => self.spare.swap_remove(position),
            None => {
                self.states.push(State::default());
                StateHandle::at(self.states.len() - 1)
            }
        }
    }
}
