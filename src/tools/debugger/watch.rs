//! The part of the debugger that runs on the game's threads.

use std::fmt;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};
use std::time::Duration;

use super::hub::Hub;
use super::population::Population;
use super::recording::Recording;
use super::roster::{COUNT, Entry, KeyWrite, RECORD, WRITE};
use super::{lock, one_sentence};
use crate::base::status::Status;
use crate::run::agent::{Agent, Observe, Observer};
use crate::run::engine::Probe;
use crate::run::leaf::{Leaf, Memory};
use crate::run::program::{Program, Shape};
use crate::tools::profile::Profile;
use crate::tools::trace::Trace;

/// One agent's place in a [`Debugger`](crate::Debugger). Keep it beside the agent, and tick the agent through it.
///
/// Watches can be on different threads. One follows its agent through a reload, and dropping it takes the agent off
/// the list. The default watch is in no debugger, and just ticks.
///
/// ```
/// # use std::time::Duration;
/// # use tickwood::{Crowd, Debugger, Leaf, Status, Tick, Tree};
/// # #[derive(serde::Deserialize)] enum Ant { Dig }
/// # impl Leaf<()> for Ant { fn tick(&self, _: &mut (), _: &mut Tick) -> Status { Status::Running } }
/// # let tree = Tree::<Ant>::from_xml("<BehaviorTree><Dig/></BehaviorTree>")?;
/// # let debugger = Debugger::start_with("Ants", Some(0), None)?;
/// let mut ants = Crowd::new();
/// for seed in 0..100 {
///     ants.spawn(tree.spawn(seed), debugger.watch(format!("ant {seed}")));
/// }
/// debugger.wake(&mut ants, |watch| watch);
/// std::thread::scope(|threads| {
///     for batch in ants.split_due(Duration::from_millis(16), 2) {
///         threads.spawn(|| batch.tick(|ant| _ = ant.data.tick(ant.agent, &mut (), ant.dt)));
///     }
/// });
/// assert!(ants.iter().all(|(_, ant, _)| ant.is_running()));
/// # Ok::<(), tickwood::Error>(())
/// ```
#[derive(Default)]
pub struct Watch {
    entry: Arc<Entry>,
    /// The same as the entry's, to be had without a lock.
    population: Option<Arc<Population>>,
    hub: Weak<Hub>,
}

/// The debugger's own observers, for the cases in which speed does not matter.
#[derive(Default)]
struct Observers<'a> {
    profile: Option<&'a mut Profile>,
    trace: Option<&'a mut Trace>,
}

impl<'o> Observe for Observers<'o> {
    fn begin<'a>(&'a mut self, shape: &'a Arc<Shape>, memory: &Memory) -> impl Probe + use<'a, 'o> {
        let counter = self.profile.as_mut().map(|profile| profile.begin(shape, memory));
        (counter, self.trace.as_mut().map(|trace| trace.begin(shape, memory)))
    }
}

impl Watch {
    pub(super) fn new(entry: Arc<Entry>, hub: Weak<Hub>) -> Watch {
        Watch { entry, population: None, hub }
    }

    /// As [`Agent::tick`]. First it sets the keys that the page wants set, so a squad's member belongs inside
    /// [`Squad::lend`](crate::Squad::lend).
    #[inline]
    pub fn tick<L: Leaf<W>, W: ?Sized>(
        &mut self,
        agent: &mut Agent<L>,
        world: &mut W,
        dt: Duration,
    ) -> Status {
        self.tick_with(agent, world, dt, &mut ())
    }

    /// As [`Watch::tick`], telling an [`Observer`] of the game's what happens.
    #[inline]
    pub fn tick_with<L: Leaf<W>, W: ?Sized>(
        &mut self,
        agent: &mut Agent<L>,
        world: &mut W,
        dt: Duration,
        observer: &mut impl Observer,
    ) -> Status {
        let Some(population) = self.population_of(agent) else {
            return self.tick_rarely(agent, world, dt, observer);
        };
        let status = match self.entry.duties.load(Relaxed) {
            0 => Some(agent.tick_with(world, dt, observer)),
            COUNT => tick_counted(population, agent, world, dt, observer),
            _ => None,
        };
        let Some(status) = status else { return self.tick_rarely(agent, world, dt, observer) };
        self.entry.publish(status, population.deepest_running(&agent.frames));
        status
    }

    /// As [`Agent::halt`], so that the page and its breakpoints see the halt.
    pub fn halt<L: Leaf<W>, W: ?Sized>(&mut self, agent: &mut Agent<L>, world: &mut W) {
        self.halt_with(agent, world, &mut ());
    }

    /// As [`Watch::halt`], telling an [`Observer`] of the game's what happens.
    pub fn halt_with<L: Leaf<W>, W: ?Sized>(
        &mut self,
        agent: &mut Agent<L>,
        world: &mut W,
        observer: &mut impl Observer,
    ) {
        self.observe(agent, |agent, ours| {
            agent.halt_with(world, &mut (ours, observer));
            None
        });
    }

    /// Whether the page is waiting to set one of the agent's keys. If so, tick it even if it is not
    /// [due](Agent::next_wake). For a crowd there is [`Debugger::wake`](crate::Debugger::wake).
    #[inline]
    pub fn has_write(&self) -> bool {
        self.entry.duties.load(Relaxed) & WRITE != 0
    }

    /// If the agent has just been picked, notes how its keys stand, so that the next write to one is seen.
    pub(super) fn begin_recording<L>(&self, agent: &Agent<L>) {
        if self.entry.duties.load(Relaxed) & RECORD != 0
            && let Some(program) = &agent.program
        {
            lock(&self.entry.recording)
                .get_or_insert_with(|| Box::new(Recording::new(&program.shape, &agent.memory)));
        }
    }

    /// `None` if the agent has come to another tree since it was last seen.
    #[inline]
    fn population_of<L>(&self, agent: &Agent<L>) -> Option<&Population> {
        let shape = &agent.program.as_ref()?.shape;
        self.population.as_deref().filter(|population| Arc::ptr_eq(&population.shape, shape))
    }

    #[cold]
    #[inline(never)]
    fn tick_rarely<L: Leaf<W>, W: ?Sized>(
        &mut self,
        agent: &mut Agent<L>,
        world: &mut W,
        dt: Duration,
        observer: &mut impl Observer,
    ) -> Status {
        if self.hub.strong_count() == 0 {
            return agent.tick_with(world, dt, observer);
        }
        self.begin_recording(agent);
        if let Some(mut writes) = self.entry.take_writes() {
            writes.all.drain(..).for_each(|write| self.apply(write, agent));
        }
        let status =
            self.observe(agent, |agent, ours| Some(agent.tick_with(world, dt, &mut (ours, observer))));
        status.unwrap_or(Status::Failure)
    }

    /// Does all duties around `work`, which ticks the agent and returns its status, or halts it.
    fn observe<L>(
        &mut self,
        agent: &mut Agent<L>,
        work: impl FnOnce(&mut Agent<L>, &mut Observers<'_>) -> Option<Status>,
    ) -> Option<Status> {
        let program = agent.program.clone()?;
        let Some(hub) = self.hub.upgrade() else { return work(agent, &mut Observers::default()) };
        let population = self.join(&hub, agent, &program);
        let duties = self.entry.duties.load(Relaxed);
        let mut counter = (duties & COUNT != 0).then(|| population.free_counter()).flatten();
        let profile = counter
            .as_mut()
            .map(|counter| &mut **counter.get_or_insert_with(|| Box::new(Profile::of_program(&program))));
        let mut observers = Observers { profile, trace: None };
        let status = if duties & RECORD != 0 {
            self.record(&hub, &program, agent, observers, work)
        } else {
            work(agent, &mut observers)
        };
        match status {
            Some(status) => self.entry.publish(status, population.deepest_running(&agent.frames)),
            None => self.entry.publish_halt(),
        }
        status
    }

    /// Makes it one of the population of its agent's tree.
    fn join<L>(&mut self, hub: &Hub, agent: &Agent<L>, program: &Program<L>) -> Arc<Population> {
        if self.population_of(agent).is_none() {
            self.population = Some(hub.populations.of(program));
            lock(&self.entry.population).clone_from(&self.population);
        }
        self.population.clone().expect("it had one, or has just joined")
    }

    /// Traces `work`, and pauses the game if that meets a breakpoint or ends a step.
    fn record<L>(
        &self,
        hub: &Hub,
        program: &Program<L>,
        agent: &mut Agent<L>,
        observers: Observers<'_>,
        work: impl FnOnce(&mut Agent<L>, &mut Observers<'_>) -> Option<Status>,
    ) -> Option<Status> {
        let breakpoints = Arc::clone(&hub.control().breakpoints);
        let running = program.running_nodes(&agent.frames);
        let mut slot = lock(&self.entry.recording);
        // If a leaf panics, the recording is dropped with its half a record.
        let mut recording =
            slot.take().unwrap_or_else(|| Box::new(Recording::new(&program.shape, &agent.memory)));
        recording.prepare(&program.shape, &agent.memory, breakpoints);
        let status =
            work(agent, &mut Observers { profile: observers.profile, trace: Some(&mut recording.trace) });
        let hit = recording.finish(agent.memory.clock, &running);
        *slot = Some(recording);
        drop(slot);
        if status.is_some() || hit.is_some() {
            hub.pause_if_due(hit);
        }
        status
    }

    fn apply<L>(&self, KeyWrite { key, value }: KeyWrite, agent: &mut Agent<L>) {
        let written = match value {
            Some(text) => agent.set_from_text(&key, &text),
            None => agent.unset(&key),
        };
        if let (Err(error), Some(hub)) = (written, self.hub.upgrade()) {
            hub.control().notify(one_sentence(error), true);
        }
    }
}

/// The usual tick while a page is open. `None`, and no tick, unless a profile is ready for it.
#[inline(never)]
fn tick_counted<L: Leaf<W>, W: ?Sized>(
    population: &Population,
    agent: &mut Agent<L>,
    world: &mut W,
    dt: Duration,
    observer: &mut impl Observer,
) -> Option<Status> {
    let mut counter = population.free_counter()?;
    let profile: &mut Profile = counter.as_mut()?;
    Some(agent.tick_with(world, dt, &mut (profile, observer)))
}

impl Drop for Watch {
    fn drop(&mut self) {
        if let Some(hub) = self.hub.upgrade() {
            hub.roster().remove(&self.entry);
        }
    }
}

impl fmt::Debug for Watch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watch").field("name", &self.entry.name).finish_non_exhaustive()
    }
}
