//! Turns for only those of a crowd's agents that are due.

use std::hint::black_box;
use std::time::Duration;

use super::alarms::{Alarms, Bell};
use super::{AgentId, Batch, Crowd, Member};
use crate::run::agent::Agent;
use crate::run::program::nanoseconds;

/// The agents whose memory is fetched together, before the first of them has its turn.
const FETCHED_TOGETHER: usize = 1024;

/// What a batch needs to leave out its sleepers.
pub(super) struct Sleepers<'a> {
    bell: Bell<'a>,
    /// The place of the batch's first agent in the crowd.
    first: usize,
    settled: &'a mut [u64],
    /// The clock before this frame.
    frame_start: u64,
}

impl<L, T> Member<'_, L, T> {
    /// Wakes other agents of the crowd, such as its squad mates after a write. [`Crowd::wake`] has an example.
    ///
    /// One that comes later in the crowd's order has its turn in this frame.
    pub fn wake(&self, agents: impl IntoIterator<Item = AgentId>) {
        if let Some(bell) = self.bell {
            agents.into_iter().for_each(|AgentId(agent)| bell.wake(agent));
        }
    }
}

impl<L, T> Batch<'_, L, T> {
    #[inline]
    pub(super) fn tick_due(self, sleepers: Sleepers<'_>, mut turn: impl FnMut(Member<'_, L, T>)) {
        let Batch { ids, agents, data, stamps, clock, dt, .. } = self;
        let Sleepers { bell, first, settled, frame_start } = sleepers;
        let alarms = &bell.due[first..][..agents.len()];
        let mut found = [0; FETCHED_TOGETHER];
        let mut start = 0;
        while start < alarms.len() {
            let mut end = alarms.len().min(start + FETCHED_TOGETHER);
            let due = bell.find_ringing(&alarms[start..end], &mut found);
            let places = due.iter().map(move |&offset| start + usize::from(offset));
            // Where many are due, the processor fetches ahead by itself.
            if due.len() < FETCHED_TOGETHER / 4 {
                fetch(places.clone(), agents, ids, settled);
            }
            for place in places {
                let (id, agent, data) = (ids[place], &mut agents[place], &mut data[place]);
                agent.memory.rest(frame_start - std::mem::replace(&mut settled[place], bell.clock));
                let owed = clock
                    .map_or(Duration::ZERO, |clock| clock - std::mem::replace(&mut stamps[place], clock));
                bell.reset_after(&alarms[place], || {
                    turn(Member { id, agent, data, dt: dt.saturating_add(owed), bell: Some(&bell) });
                    agent.time_to_wake()
                });
                if bell.take_has_woken() {
                    // The list of those who are due is out of date.
                    end = place + 1;
                    break;
                }
            }
            start = end;
        }
    }
}

/// Reads a little of each agent, so that the processor waits for all their memory at once and not for one
/// after another. Each loop follows pointers that the one before it has fetched.
#[inline]
fn fetch<L>(
    places: impl Iterator<Item = usize> + Clone,
    agents: &[Agent<L>],
    ids: &[AgentId],
    settled: &[u64],
) {
    for place in places.clone() {
        let agent = &agents[place];
        black_box((
            agent.frames.len(),
            agent.memory.clock,
            agent.program.is_some(),
            ids[place],
            settled[place],
        ));
    }
    for agent in places.clone().map(|place| &agents[place]) {
        let frames = &agent.frames[..];
        let running = [0, frames.len() / 2, frames.len() - 1].map(|frame| frames[frame].is_running());
        black_box((running, agent.memory.slots().len(), agent.memory.rested()));
    }
    for agent in places.map(|place| &agents[place]) {
        black_box(agent.memory.slots().first().map(|slot| slot.writes));
    }
}

impl<L, T> Crowd<L, T> {
    /// Lets `dt` pass, and gives a turn to each agent that is due by [`Agent::next_wake`]. It does not touch the others.
    ///
    /// A sleeper [rests](Agent::rest) for the time that it missed just before its turn, so until then
    /// [`Crowd::get`] and [`Crowd::iter`] show its clock behind. Reaching an agent mutably wakes it.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use tickwood::{Crowd, Leaf, Status, Tick, Tree};
    /// # #[derive(serde::Deserialize)] enum Cat { Purr }
    /// # impl Leaf<()> for Cat { fn tick(&self, _: &mut (), _: &mut Tick) -> Status { Status::Success } }
    /// let tree = Tree::<Cat>::from_xml(r#"<BehaviorTree><Delay duration="1h"><Purr/></Delay></BehaviorTree>"#)?;
    /// let (mut cats, mut turns) = (Crowd::new(), 0);
    /// cats.spawn(tree.spawn(1), ());
    /// for _ in 0..1000 {
    ///     cats.tick_due(Duration::from_millis(16), |cat| {
    ///         cat.agent.tick(&mut (), cat.dt);
    ///         turns += 1;
    ///     });
    /// }
    /// assert_eq!(turns, 1);
    /// # Ok::<(), tickwood::Error>(())
    /// ```
    #[inline]
    pub fn tick_due(&mut self, dt: Duration, turn: impl FnMut(Member<'_, L, T>)) {
        if let Some(batch) = self.due_batches(dt, 1).next() {
            batch.tick(turn);
        }
    }

    /// As [`Crowd::tick_due`], in at most `parts` batches that can go to different threads as those of
    /// [`Crowd::split`] do.
    #[must_use = "its agents miss this frame unless the batches are ticked"]
    pub fn split_due(&mut self, dt: Duration, parts: usize) -> Vec<Batch<'_, L, T>> {
        self.due_batches(dt, parts).collect()
    }

    /// Makes agents due, such as the members of a squad after a write to its keys.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use tickwood::{Crowd, Leaf, Squad, Status, Tick, Tree};
    /// # #[derive(serde::Deserialize)] enum Wolf { Howl }
    /// # impl Leaf<u32> for Wolf { fn tick(&self, howls: &mut u32, _: &mut Tick) -> Status { *howls += 1; Status::Success } }
    /// # let tree = Tree::<Wolf>::from_xml(r#"<BehaviorTree><ReactiveSelector>
    /// #     <OnEvent key="{$moon}"><Howl/></OnEvent><Sleep duration="1h"/></ReactiveSelector></BehaviorTree>"#)?;
    /// let (mut wolves, mut pack, mut howls) = (Crowd::new(), Squad::new(), 0);
    /// let members = [1, 2].map(|seed| wolves.spawn(tree.spawn(seed), ()));
    /// for frame in 0..10 {
    ///     if frame == 5 {
    ///         pack.set("moon", true)?;
    ///     }
    ///     if pack.take_written() {
    ///         wolves.wake(members); // the game wrote
    ///     }
    ///     wolves.tick_due(Duration::from_millis(16), |wolf| {
    ///         pack.lend(wolf.agent, |agent| agent.tick(&mut howls, wolf.dt)).unwrap();
    ///         if pack.take_written() {
    ///             wolf.wake(members); // this wolf wrote
    ///         }
    ///     });
    /// }
    /// assert_eq!(howls, 2);
    /// # Ok::<(), tickwood::Error>(())
    /// ```
    pub fn wake(&mut self, agents: impl IntoIterator<Item = AgentId>) {
        for id in agents {
            if let Some(place) = self.place(id) {
                self.wake_at(place);
            }
        }
    }

    pub(super) fn wake_at(&mut self, place: usize) {
        if let Some(alarms) = &mut self.alarms {
            self.agents[place].memory.rest(alarms.settle(place));
            alarms.set(place, 0);
        }
    }

    #[inline]
    pub(super) fn wake_all(&mut self) {
        if self.alarms.as_mut().is_some_and(|alarms| std::mem::take(&mut alarms.are_set)) {
            (0..self.len()).for_each(|place| self.wake_at(place));
        }
    }

    /// Brings every agent's clock up to date, and wakes none. The caller must not change when they are due.
    pub(crate) fn catch_up(&mut self) -> &mut [Agent<L>] {
        if let Some(alarms) = &mut self.alarms {
            for (place, agent) in self.agents.iter_mut().enumerate() {
                agent.memory.rest(alarms.settle(place));
            }
        }
        &mut self.agents
    }

    fn alarms(&mut self) -> &mut Alarms {
        self.alarms.get_or_insert_with(|| Alarms::new(self.ids.len()))
    }

    /// How far an agent's clock is behind, and for how much longer it sleeps.
    pub(crate) fn sleep_at(&self, place: usize) -> (u64, u64) {
        self.alarms.as_ref().map_or((0, 0), |alarms| (alarms.missed(place), alarms.remaining(place)))
    }

    pub(crate) fn put_to_sleep(&mut self, place: usize, remaining: u64) {
        self.alarms().set(place, remaining);
    }

    fn due_batches(&mut self, dt: Duration, parts: usize) -> impl Iterator<Item = Batch<'_, L, T>> {
        let passed = nanoseconds(dt).min(u64::MAX - 1);
        if !self.alarms().advance(passed) {
            self.wake_all();
            self.alarms = None;
            self.alarms().advance(passed);
        }
        let size = self.len().div_ceil(parts.max(1)).max(1);
        let clock = std::mem::take(&mut self.owes_time).then_some(self.clock);
        let Alarms { clock: now, due, settled, .. } = self.alarms.as_mut().expect("they were just advanced");
        let (places, due, now) = (&self.places, &due[..], *now);
        let members = self.ids.chunks(size).zip(self.agents.chunks_mut(size)).zip(self.data.chunks_mut(size));
        let times = self.stamps.chunks_mut(size).zip(settled.chunks_mut(size));
        members.zip(times).enumerate().map(move |(number, (((ids, agents), data), (stamps, settled)))| {
            let bell = Bell { places, due, clock: now, is_shared: parts > 1, has_woken: false.into() };
            let sleepers = Sleepers { bell, first: number * size, settled, frame_start: now - passed };
            Batch { ids, agents, data, stamps, clock, dt, sleepers: Some(sleepers) }
        })
    }
}
