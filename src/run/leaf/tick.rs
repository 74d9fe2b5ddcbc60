use std::any::type_name;
use std::borrow::Cow;
use std::cell::Cell;
use std::mem;
use std::time::Duration;

use super::port::Miss;
use super::{Memory, Port, PortMut};
use crate::base::index::Id;
use crate::base::status::Status;
use crate::base::value::{Cause, Opaque, SlotId, SlotSet, Storable};
use crate::run::program::{Pc, StateHandle, nanoseconds};

/// A leaf's view of its agent for one call: time, the blackboard, its own state and random numbers.
///
/// ```
/// use tickwood::{In, InOut, Leaf, Status, Tick};
///
/// #[derive(serde::Deserialize)]
/// enum Walker { Follow { path: InOut<Vec<u32>>, stride: In<usize> } }
///
/// impl Leaf<()> for Walker {
///     fn tick(&self, _: &mut (), tick: &mut Tick) -> Status {
///         let Walker::Follow { path, stride } = self;
///         tick.attempt(|tick| {
///             let stride = tick.get(stride)?; // an unset key fails the leaf
///             tick.with_mut(path, |path, tick| {
///                 *tick.state::<usize>() += stride;
///                 path.truncate(path.len().saturating_sub(stride));
///                 if path.is_empty() { Status::Success } else { Status::Running }
///             })
///         })
///     }
/// }
/// ```
pub struct Tick<'a> {
    pub(crate) memory: &'a mut Memory,
    pub(crate) dt: Duration,
    /// The clock at the first tick of this run.
    pub(crate) started: u64,
    pub(crate) state: StateHandle,
    /// The instruction, under which [`Tick::memory`] is filed.
    pub(crate) owner: Pc,
    pub(crate) is_first: bool,
    /// The latest fault of this call.
    pub(crate) fault: Cell<Option<Cause>>,
}

impl Tick<'_> {
    /// The time that the game passed to this tick. Zero when the game itself halts the agent.
    #[inline]
    pub fn dt(&self) -> Duration {
        self.dt
    }

    /// The agent's clock: the sum of every `dt` so far, this tick's included.
    #[inline]
    pub fn clock(&self) -> Duration {
        Duration::from_nanos(self.memory.clock)
    }

    /// The time since the first tick of this run, so zero on that tick.
    #[inline]
    pub fn elapsed(&self) -> Duration {
        Duration::from_nanos(self.memory.clock.saturating_sub(self.started))
    }

    /// Whether this call starts a run, as opposed to continuing one that returned `Running`.
    #[inline]
    pub fn is_first(&self) -> bool {
        self.is_first
    }

    /// A copy of a port's value. `None` if its key is unset.
    ///
    /// It is also `None` if the key holds what the port cannot read, such as 1.5 for an `In<u32>`. That
    /// is a mistake in the tree, so the agent keeps a [`Fault`](crate::Fault). The leaf's result stands.
    #[inline(always)]
    pub fn get<P: Port>(&self, port: &P) -> Option<P::Value> {
        self.get_ref(port).map(Cow::into_owned)
    }

    /// As [`Tick::get`], without copying a large value.
    #[inline(always)]
    pub fn get_ref<'p, P: Port>(&'p self, port: &'p P) -> Option<Cow<'p, P::Value>> {
        match port.read(self.memory.slots()) {
            Ok(value) => return Some(value),
            Err(Miss::Unset(slot)) => self.note_unset(slot),
            Err(Miss::Unfit(slot)) => self.note_misread::<P::Value>(slot),
        }
        None
    }

    /// For a trace, in case the leaf fails. A fault says more, so it stays.
    #[inline(always)]
    fn note_unset(&self, slot: SlotId) {
        let earlier = match self.fault.get() {
            None => SlotSet::EMPTY,
            Some(Cause::FoundUnset(slots)) => slots,
            Some(_) => return,
        };
        self.fault.set(Some(Cause::FoundUnset(earlier.union(SlotSet::of(slot)))));
    }

    #[inline(always)]
    fn note_misread<T>(&self, slot: SlotId) {
        self.fault.set(Some(Cause::Misread(slot, type_name::<T>())));
    }

    /// Writes a port's key.
    #[inline(always)]
    pub fn set<P: PortMut>(&mut self, port: &P, value: P::Value) {
        if let Some(slot) = self.memory.slots_mut().get_mut(port.slot().index()) {
            slot.write().set(value);
        }
    }

    /// Clears a port's key.
    pub fn unset<P: PortMut>(&mut self, port: &P) {
        if let Some(slot) = self.memory.slots_mut().get_mut(port.slot().index()) {
            slot.write().clear();
        }
    }

    /// Changes a port's value in place. `None`, without calling `change`, if there is no value.
    ///
    /// Inside `change` the rest of the tick is at hand, and this one key reads as unset. If `change`
    /// panics, the key has the value back, as far as it was changed.
    #[must_use = "`None` means that nothing was changed"]
    pub fn with_mut<P: PortMut, R>(
        &mut self,
        port: &P,
        change: impl FnOnce(&mut P::Value, &mut Tick) -> R,
    ) -> Option<R> {
        let slot = port.slot();
        let mut value = mem::take(&mut self.memory.slots_mut().get_mut(slot.index())?.value);
        if value.opaque_mut::<P::Value>().is_some() {
            let put_back = |tick: &mut Tick, value| *tick.memory.slots_mut()[slot].write() = value;
            return self.holding(value, |value, tick| Some(change(value.opaque_mut()?, tick)), put_back);
        }
        let Some(copy) = value.get::<P::Value>().map(Cow::into_owned) else {
            if value.is_set() {
                self.note_misread::<P::Value>(slot);
            } else {
                self.note_unset(slot);
            }
            self.memory.slots_mut()[slot].value = value;
            return None;
        };
        let put_back = |tick: &mut Tick, copy| {
            value.set(copy);
            *tick.memory.slots_mut()[slot].write() = value;
        };
        Some(self.holding(copy, change, put_back))
    }

    /// Lets `change` have a value that was taken out of the agent. It is put back even if `change` panics.
    #[inline]
    fn holding<V, R>(
        &mut self,
        value: V,
        change: impl FnOnce(&mut V, &mut Tick) -> R,
        put_back: impl FnOnce(&mut Tick, V),
    ) -> R {
        let mut guard = PutBack { tick: self, held: Some((value, put_back)) };
        let (value, _) = guard.held.as_mut().expect("it is held until the guard is dropped");
        change(value, guard.tick)
    }

    /// Runs a closure that may use `?` on ports. `None` becomes [`Status::Failure`].
    #[inline]
    #[must_use]
    pub fn attempt(&mut self, work: impl FnOnce(&mut Tick) -> Option<Status>) -> Status {
        work(self).into()
    }

    /// Returns [`Status::Running`], for the leaf to return, and promises that calls within `duration` do nothing.
    ///
    /// That lets the agent sleep: see [`Agent::next_wake`](crate::Agent::next_wake). The leaf is still called on
    /// any tick that reaches it, and its latest answer counts. `Duration::MAX` waits until a key is written.
    #[must_use = "the leaf must return this"]
    pub fn wait(&mut self, duration: Duration) -> Status {
        self.memory.begin_wait(self.owner, self.memory.clock.saturating_add(nanoseconds(duration)));
        Status::Running
    }

    /// Keeps a [`Fault`](crate::Fault) on the agent, where profiles and traces show it with this node's line.
    ///
    /// Returns [`Status::Failure`], for the leaf to return.
    pub fn fault(&mut self, reason: &'static str) -> Status {
        self.fault.set(Some(Cause::Other(reason)));
        Status::Failure
    }

    /// This leaf's state for the length of its run: `T::default()` at first, and dropped when it ends.
    ///
    /// A run has one state, which `halt` sees too. Asking for another type starts afresh, and is a fault.
    pub fn state<T: Storable + Default>(&mut self) -> &mut T {
        let state = &mut self.memory.state::<T>(&mut self.state).value;
        as_type(state.get_or_insert_with(|| Opaque::new(T::default())), &self.fault)
    }

    /// As [`Tick::state`], with the rest of the tick at hand.
    pub fn with_state<T: Storable + Default, R>(&mut self, change: impl FnOnce(&mut T, &mut Tick) -> R) -> R {
        let taken = self.memory.state::<T>(&mut self.state).value.take();
        let value = taken.unwrap_or_else(|| Opaque::new(T::default()));
        let put_back = |tick: &mut Tick, value| tick.memory.state::<T>(&mut tick.state).value = Some(value);
        self.holding(value, |value, tick| change(as_type(value, &tick.fault), tick), put_back)
    }

    /// This node's state for the agent's whole life, such as whose turn is next. `T::default()` at first.
    ///
    /// A node has one memory. Asking for another type starts afresh, and is a fault.
    pub fn memory<T: Storable + Default>(&mut self) -> &mut T {
        as_type(self.memory.kept::<T>(self.owner), &self.fault)
    }

    /// A number in `0.0..1.0`, from the agent's seeded stream.
    #[inline]
    pub fn random(&mut self) -> f64 {
        self.memory.random.unit()
    }

    /// A number in `0..bound`, or 0 if that range is empty.
    #[inline]
    pub fn random_below(&mut self, bound: usize) -> usize {
        self.memory.random.below(bound as u64) as usize
    }
}

struct PutBack<'t, 'a, V, F: FnOnce(&mut Tick, V)> {
    tick: &'t mut Tick<'a>,
    held: Option<(V, F)>,
}

impl<V, F: FnOnce(&mut Tick, V)> Drop for PutBack<'_, '_, V, F> {
    #[inline]
    fn drop(&mut self) {
        if let Some((value, put_back)) = self.held.take() {
            put_back(self.tick, value);
        }
    }
}

/// `*tick.state() = 5` and `tick.state::<u32>()` are two types, and the 5 must not vanish in silence.
fn as_type<'v, T: Storable + Default>(value: &'v mut Opaque, fault: &Cell<Option<Cause>>) -> &'v mut T {
    if value.get::<T>().is_none() {
        fault.set(Some(Cause::Retyped(type_name::<T>())));
    }
    value.coerce()
}

impl std::fmt::Debug for Tick<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Tick")
            .field("clock", &self.clock())
            .field("dt", &self.dt)
            .field("is_first", &self.is_first)
            .finish_non_exhaustive()
    }
}
