//! Many agents, side by side in memory.

mod alarms;
mod due;

use std::fmt;
use std::ops::Range;
use std::time::Duration;

use alarms::{Alarms, Bell};
use due::Sleepers;
use slotmap::{DefaultKey, SlotMap};

use crate::run::agent::Agent;
use crate::run::leaf::Leaf;

/// A handle to an agent of one [`Crowd`], which has an example. Once the agent has left, it finds nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AgentId(DefaultKey);

/// Agents behind handles, each with a `T` of the game's: its body, or its entity.
///
/// The crowd says whose turn it is and how much time that agent is owed. The game does the tick, so it
/// can lend each agent a context of its own, a [`Squad`](crate::Squad) or an observer. The agents may
/// be of different trees. Their order depends only on the calls made.
///
/// ```
/// # use std::time::Duration;
/// # use tickwood::{Crowd, Leaf, Status, Tick, Tree};
/// # #[derive(serde::Deserialize)] enum Sheep { Walk }
/// # impl Leaf<f32> for Sheep {
/// #     fn tick(&self, x: &mut f32, tick: &mut Tick) -> Status { *x += tick.dt().as_secs_f32(); Status::Running }
/// # }
/// let tree = Tree::<Sheep>::from_xml("<BehaviorTree><Walk/></BehaviorTree>")?;
/// let mut flock = Crowd::new();
/// let dolly = flock.spawn(tree.spawn(1), 0.0);
/// flock.tick_all(Duration::from_secs(2), |sheep| {
///     sheep.agent.tick(sheep.data, sheep.dt);
/// });
/// assert_eq!(flock.despawn(dolly, &mut 0.0), Some(2.0));
/// assert!(flock.get(dolly).is_none());
/// # Ok::<(), tickwood::Error>(())
/// ```
pub struct Crowd<L, T = ()> {
    /// Each agent's index in the four columns below.
    places: SlotMap<DefaultKey, u32>,
    ids: Vec<AgentId>,
    agents: Vec<Agent<L>>,
    data: Vec<T>,
    /// What `clock` was at each agent's last turn.
    stamps: Vec<Duration>,
    /// Only shares advance it, so a crowd that is always ticked whole never touches `stamps`.
    clock: Duration,
    owes_time: bool,
    /// Agents from here on have yet to get their turn in this round of shares.
    cursor: usize,
    /// Absent until the first `tick_due`.
    alarms: Option<Alarms>,
}

/// An agent of a [`Crowd`] whose turn it is. [`Crowd`] has an example.
#[derive(Debug)]
#[non_exhaustive]
pub struct Member<'a, L, T = ()> {
    /// Its handle.
    pub id: AgentId,
    /// The agent, to be ticked.
    pub agent: &'a mut Agent<L>,
    /// What it was spawned with.
    pub data: &'a mut T,
    /// The time since its last turn, or since it was spawned, leaving out the time that it slept.
    pub dt: Duration,
    bell: Option<&'a Bell<'a>>,
}

/// Some of a crowd's agents, for one thread to tick. [`Crowd::split`] has an example.
#[must_use = "its agents miss this frame unless it is ticked"]
pub struct Batch<'a, L, T = ()> {
    ids: &'a [AgentId],
    agents: &'a mut [Agent<L>],
    data: &'a mut [T],
    stamps: &'a mut [Duration],
    /// The crowd's clock, if any agent is behind it.
    clock: Option<Duration>,
    dt: Duration,
    sleepers: Option<Sleepers<'a>>,
}

impl<L, T> Batch<'_, L, T> {
    /// Gives each of its agents a turn or, if it comes from [`Crowd::split_due`], each that is due.
    #[inline]
    pub fn tick(mut self, turn: impl FnMut(Member<'_, L, T>)) {
        match self.sleepers.take() {
            Some(sleepers) => self.tick_due(sleepers, turn),
            None => self.tick_everyone(turn),
        }
    }

    #[inline]
    fn tick_everyone(self, mut turn: impl FnMut(Member<'_, L, T>)) {
        let Batch { ids, agents, data, stamps, clock, dt, .. } = self;
        let members = ids.iter().zip(agents).zip(data);
        match clock {
            None => members.for_each(|((&id, agent), data)| turn(Member { id, agent, data, dt, bell: None })),
            Some(clock) => members.zip(stamps).for_each(|(((&id, agent), data), stamp)| {
                let missed = time_since(std::mem::replace(stamp, clock), clock);
                turn(Member { id, agent, data, dt: dt.saturating_add(missed), bell: None });
            }),
        }
    }
}

impl<L, T> Crowd<L, T> {
    /// An empty crowd.
    pub fn new() -> Self {
        let (places, ids, agents, data, stamps) = Default::default();
        Crowd {
            places,
            ids,
            agents,
            data,
            stamps,
            clock: Duration::ZERO,
            owes_time: false,
            cursor: 0,
            alarms: None,
        }
    }

    /// The number of agents.
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// Whether it has no agents.
    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// Adds an agent, new or restored. Its first turn in [`Crowd::tick_share`] comes in the next round.
    pub fn spawn(&mut self, agent: Agent<L>, data: T) -> AgentId {
        let place = self.len();
        let id = AgentId(self.places.insert(place as u32));
        self.ids.push(id);
        self.agents.push(agent);
        self.data.push(data);
        self.stamps.push(self.clock);
        self.alarms.iter_mut().for_each(Alarms::push);
        self.swap(place, self.cursor);
        self.cursor += 1;
        id
    }

    /// Halts what an agent was running, and drops it. `None` if it has already left.
    ///
    /// For a member of a [`Squad`](crate::Squad), call [`Crowd::remove`] and halt it inside `lend` instead.
    pub fn despawn<W: ?Sized>(&mut self, id: AgentId, world: &mut W) -> Option<T>
    where
        L: Leaf<W>,
    {
        let (mut agent, data) = self.remove(id)?;
        agent.halt(world);
        Some(data)
    }

    /// Takes an agent out without halting it: to move it, or to halt it in a context that borrows its data.
    #[must_use = "the agent may still have leaves to halt"]
    pub fn remove(&mut self, id: AgentId) -> Option<(Agent<L>, T)> {
        let mut place = self.place(id)?;
        self.wake_at(place);
        if place < self.cursor {
            // The gap must not be filled by an agent that is still waiting for its turn.
            self.cursor -= 1;
            self.swap(place, self.cursor);
            place = self.cursor;
        }
        self.swap(place, self.len() - 1);
        self.places.remove(id.0);
        self.ids.pop();
        self.stamps.pop();
        self.alarms.iter_mut().for_each(Alarms::pop);
        self.agents.pop().zip(self.data.pop())
    }

    /// An agent and its data. `None` if it has left.
    pub fn get(&self, id: AgentId) -> Option<(&Agent<L>, &T)> {
        self.place(id).map(|place| (&self.agents[place], &self.data[place]))
    }

    /// As [`Crowd::get`], for changing them. It wakes the agent.
    pub fn get_mut(&mut self, id: AgentId) -> Option<(&mut Agent<L>, &mut T)> {
        let place = self.place(id)?;
        self.wake_at(place);
        Some((&mut self.agents[place], &mut self.data[place]))
    }

    /// Every agent, with its handle and data.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (AgentId, &Agent<L>, &T)> {
        self.ids.iter().zip(&self.agents).zip(&self.data).map(|((&id, agent), data)| (id, agent, data))
    }

    /// As [`Crowd::iter`], for changing them. It wakes every agent. No time passes.
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = (AgentId, &mut Agent<L>, &mut T)> {
        self.wake_all();
        let members = self.ids.iter().zip(&mut self.agents).zip(&mut self.data);
        members.map(|((&id, agent), data)| (id, agent, data))
    }

    /// Lets `dt` pass, and gives every agent a turn.
    #[inline]
    pub fn tick_all(&mut self, dt: Duration, turn: impl FnMut(Member<'_, L, T>)) {
        self.wake_all();
        self.batch(0..self.len(), dt).tick_everyone(turn);
        self.owes_time = false;
    }

    /// Lets `dt` pass, and gives a turn to the next `count` agents, each at most once.
    ///
    /// Each agent has one turn in every round of the crowd, and gets all the time that it missed.
    pub fn tick_share(&mut self, dt: Duration, count: usize, mut turn: impl FnMut(Member<'_, L, T>)) {
        self.wake_all();
        match self.clock.saturating_add(dt) {
            Duration::MAX => self.restart_clock(dt),
            clock => self.clock = clock,
        }
        self.owes_time = true;
        let (start, end) = (self.cursor, self.cursor + count.min(self.len()));
        let wrapped = end.saturating_sub(self.len());
        self.cursor = if wrapped > 0 { wrapped } else { end };
        for places in [start..end - wrapped, 0..wrapped] {
            self.batch(places, Duration::ZERO).tick_everyone(&mut turn);
        }
    }

    /// As [`Crowd::tick_all`], in at most `parts` batches that can go to different threads.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use tickwood::{Crowd, Leaf, Status, Tick, Tree};
    /// # #[derive(serde::Deserialize)] enum Ant { Dig }
    /// # impl Leaf<u32> for Ant { fn tick(&self, dug: &mut u32, _: &mut Tick) -> Status { *dug += 1; Status::Running } }
    /// # let tree = Tree::<Ant>::from_xml("<BehaviorTree><Dig/></BehaviorTree>")?;
    /// let mut ants = Crowd::new();
    /// for seed in 0..100 {
    ///     ants.spawn(tree.spawn(seed), 0);
    /// }
    /// std::thread::scope(|threads| {
    ///     for batch in ants.split(Duration::from_millis(16), 2) {
    ///         threads.spawn(|| batch.tick(|ant| _ = ant.agent.tick(ant.data, ant.dt)));
    ///     }
    /// });
    /// assert!(ants.iter().all(|(_, _, &dug)| dug == 1));
    /// # Ok::<(), tickwood::Error>(())
    /// ```
    #[must_use = "its agents miss this frame unless the batches are ticked"]
    pub fn split(&mut self, dt: Duration, parts: usize) -> Vec<Batch<'_, L, T>> {
        self.wake_all();
        let size = self.len().div_ceil(parts.max(1)).max(1);
        let clock = std::mem::take(&mut self.owes_time).then_some(self.clock);
        let members = self.ids.chunks(size).zip(self.agents.chunks_mut(size)).zip(self.data.chunks_mut(size));
        members
            .zip(self.stamps.chunks_mut(size))
            .map(|(((ids, agents), data), stamps)| Batch {
                ids,
                agents,
                data,
                stamps,
                clock,
                dt,
                sleepers: None,
            })
            .collect()
    }

    /// How many agents have had their turn in this round of shares, and the time that each is owed.
    pub(crate) fn schedule(&self) -> (usize, impl Iterator<Item = Duration>) {
        (self.cursor, self.stamps.iter().map(|&stamp| time_since(stamp, self.clock)))
    }

    pub(crate) fn set_schedule(&mut self, turns_taken: usize, owed: &[Duration]) {
        self.clock = owed.iter().copied().filter(|&owed| owed < Duration::MAX).max().unwrap_or_default();
        self.stamps =
            owed.iter().map(|&owed| self.clock.checked_sub(owed).unwrap_or(Duration::MAX)).collect();
        (self.cursor, self.owes_time) =
            (turns_taken.min(self.len()), owed.iter().any(|owed| !owed.is_zero()));
    }

    /// Lets `dt` pass when the clock has no room for it. A clock that stood still would give nobody time.
    #[cold]
    fn restart_clock(&mut self, dt: Duration) {
        let owed: Vec<Duration> = self.schedule().1.map(|owed| owed.saturating_add(dt)).collect();
        self.set_schedule(self.cursor, &owed);
    }

    #[inline]
    fn batch(&mut self, places: Range<usize>, dt: Duration) -> Batch<'_, L, T> {
        Batch {
            ids: &self.ids[places.clone()],
            agents: &mut self.agents[places.clone()],
            data: &mut self.data[places.clone()],
            stamps: &mut self.stamps[places],
            clock: self.owes_time.then_some(self.clock),
            dt,
            sleepers: None,
        }
    }

    fn place(&self, id: AgentId) -> Option<usize> {
        self.places.get(id.0).map(|&place| place as usize)
    }

    fn swap(&mut self, one: usize, other: usize) {
        self.ids.swap(one, other);
        self.agents.swap(one, other);
        self.data.swap(one, other);
        self.stamps.swap(one, other);
        self.alarms.iter_mut().for_each(|alarms| alarms.swap(one, other));
        for place in [one, other] {
            self.places[self.ids[place].0] = place as u32;
        }
    }
}

/// A stamp that lies ahead of the clock stands for more time than a `Duration` holds.
#[inline]
fn time_since(stamp: Duration, clock: Duration) -> Duration {
    clock.checked_sub(stamp).unwrap_or(Duration::MAX)
}

impl<L, T> Default for Crowd<L, T> {
    fn default() -> Self {
        Crowd::new()
    }
}

/// A snapshot, in which every handle still finds its agent.
impl<L, T: Clone> Clone for Crowd<L, T> {
    fn clone(&self) -> Self {
        Crowd {
            places: self.places.clone(),
            ids: self.ids.clone(),
            agents: self.agents.clone(),
            data: self.data.clone(),
            stamps: self.stamps.clone(),
            alarms: self.alarms.clone(),
            ..*self
        }
    }
}

impl<L, T> fmt::Debug for Crowd<L, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Crowd").field("agents", &self.len()).finish_non_exhaustive()
    }
}

impl<L, T> fmt::Debug for Batch<'_, L, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("agents", &self.ids.len()).finish_non_exhaustive()
    }
}
