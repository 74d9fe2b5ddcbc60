//! Events: a write to a key is fresh during the one tick that begins next.
//!
//! Each `OnEvent` compares its key's count of writes with the one that it saw last, so a write costs nothing more.

use super::{Engine, Probe};
use crate::base::index::Id;
use crate::base::status::Outcome::{self, Failure};
use crate::run::leaf::{Leaf, Memory};
use crate::run::program::views::{ListRun, Listening, Watch};
use crate::run::program::{Control, Frame, Listener, OnEvent, Program};

/// What is done before a tick of an agent that listens for events, has rested or has waiting leaves.
#[inline(never)]
pub(crate) fn attend<L>(program: &Program<L>, frames: &mut [Frame], memory: &mut Memory) {
    memory.forget_last_tick(!program.listeners.is_empty());
    for listener in &program.listeners {
        let slot = &memory.slots()[listener.slot];
        let mut listening: Listening = frames[listener.frame].get();
        listening.is_fresh = is_pending(program, listener, listening, memory);
        *listening.watch_mut() = Some(Watch::from_now_on(slot.writes));
        frames[listener.frame].set(listening);
    }
}

/// Whether the next tick will find an event fresh.
#[inline]
pub(crate) fn is_pending<L>(
    program: &Program<L>,
    listener: &Listener,
    listening: Listening,
    memory: &Memory,
) -> bool {
    let slot = &memory.slots()[listener.slot];
    // A caller's literal counts as a write, but is no event.
    let since_spawning = || Watch::from_now_on(program.slots[listener.slot].writes);
    listening.watch().unwrap_or_else(since_spawning).has_news(slot.writes) && slot.value.is_set()
}

impl<L: Leaf<W>, W: ?Sized, P: Probe> Engine<'_, L, W, P> {
    pub(super) fn on_event(
        &mut self,
        control: &Control,
        run: &mut Frame,
        is_first: bool,
        rule: &OnEvent,
    ) -> Outcome {
        let is_fresh = self.frames[control.own].get::<Listening>().is_fresh
            && self.memory.slots()[rule.slot].value.is_set();
        if is_first && !is_fresh {
            return Failure;
        }
        // Taken while the children run, so that nothing further down mistakes it for its own.
        let mut offered = if rule.takes_over { self.offered.take() } else { None };
        if let Some(waiting) = offered
            && !rule.unless_cooling.is_some_and(|cooldown| self.would_refuse(cooldown))
        {
            self.halt(self.frames[waiting], control.node.plus(1));
            offered = None;
        }
        let outcome = self.ignoring_writes(control, rule, |engine| {
            if is_fresh && rule.restarts {
                engine.halt_children(control);
                run.set(ListRun { position: 0, skipped: 0 });
            }
            engine.walk(control, run, Failure, false, |_, position| position)
        });
        if offered.is_some() {
            self.offered = offered;
        }
        outcome
    }

    /// Does `work` below an `OnEvent`, whose writes are no events for that node.
    #[inline]
    pub(super) fn ignoring_writes<R>(
        &mut self,
        control: &Control,
        rule: &OnEvent,
        work: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let listener = Listener { slot: rule.slot, frame: control.own };
        let was_pending = is_pending(self.program, &listener, self.frames[control.own].get(), self.memory);
        let result = work(self);
        let slot = &self.memory.slots()[rule.slot];
        let mut listening: Listening = self.frames[control.own].get();
        *listening.watch_mut() =
            Some(Watch { seen: slot.writes, is_pending: was_pending && slot.value.is_set() });
        self.frames[control.own].set(listening);
        result
    }

    /// Between ticks no event is fresh, though a `TryCatch` that is halted then may tick an `OnEvent`.
    pub(super) fn expire_events(&mut self) {
        for listener in &self.program.listeners {
            let frame = &mut self.frames[listener.frame];
            frame.set(Listening { is_fresh: false, ..frame.get() });
        }
    }
}
