//! One NPC's run of a tree.

mod blackboard;
mod event;
mod inspect;
mod observer;
mod sleep;
mod squad;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

pub use blackboard::{AsKey, Key};
pub use event::Event;
pub(crate) use event::Reporter;
pub use inspect::KeyView;
pub(crate) use inspect::key_address;
pub(crate) use observer::Observe;
pub use observer::Observer;
pub use sleep::Wakefulness;
pub use squad::Squad;
pub(crate) use squad::squad_keys;

use crate::base::status::Status;
use crate::run::engine::{self, Engine, Probe};
use crate::run::leaf::{Leaf, Memory};
use crate::run::nodes::NodeRef;
use crate::run::program::{Fault, Frame, Frames, Program};

/// One run of a [`Tree`](crate::Tree): where it is, its clock, its random stream and its blackboard.
///
/// Dropping an agent cannot halt its running leaves, because it has no world to hand them. Call
/// [`Agent::halt`] first. The default agent has no tree and fails every tick, so one that lives
/// inside the world can be taken out with [`std::mem::take`] for its tick. A clone is a snapshot.
///
/// ```
/// # use std::time::Duration;
/// # use tickwood::{Leaf, Status, Tick, Tree};
/// # #[derive(serde::Deserialize)] enum Npc { Walk }
/// # impl Leaf<()> for Npc { fn tick(&self, _: &mut (), _: &mut Tick) -> Status { Status::Running } }
/// let tree = Tree::<Npc>::from_xml(r#"<BehaviorTree><Timeout duration="1s"><Walk/></Timeout></BehaviorTree>"#)?;
/// let mut agent = tree.spawn(7);
/// assert_eq!(agent.tick(&mut (), Duration::ZERO), Status::Running);
/// assert_eq!(agent.tick(&mut (), Duration::from_secs(1)), Status::Failure);
/// # Ok::<(), tickwood::Error>(())
/// ```
pub struct Agent<L> {
    pub(crate) program: Option<Arc<Program<L>>>,
    pub(crate) frames: Frames,
    pub(crate) memory: Memory,
}

#[inline(always)]
fn advance(clock: &mut u64, dt: Duration) {
    const SECOND: u64 = 1_000_000_000;
    let nanoseconds = match dt.as_secs() {
        0 => dt.subsec_nanos().into(),
        seconds => seconds.saturating_mul(SECOND).saturating_add(dt.subsec_nanos().into()),
    };
    match clock.checked_add(nanoseconds) {
        Some(later) => *clock = later,
        None => stop(clock),
    }
}

/// Out of line, since a branch that is never taken costs a tick less than a saturating addition.
#[cold]
#[inline(never)]
fn stop(clock: &mut u64) {
    *clock = u64::MAX;
}

impl<L> Agent<L> {
    #[inline]
    pub(crate) fn new(program: Arc<Program<L>>, seed: u64) -> Self {
        let frames = Frames::idle(program.frames);
        Agent { frames, memory: Memory::new(seed, &program.slots), program: Some(program) }
    }

    /// Adds `dt` to the clock, and runs the tree until a node is running or the root finishes.
    ///
    /// After the root has finished, the next tick starts it again.
    #[inline]
    pub fn tick<W: ?Sized>(&mut self, world: &mut W, dt: Duration) -> Status
    where
        L: Leaf<W>,
    {
        let Some(program) = self.program.as_deref() else { return Status::Failure };
        advance(&mut self.memory.clock, dt);
        if self.memory.begin_tick() {
            engine::attend(program, &mut self.frames, &mut self.memory);
        }
        engine::tick(program, &mut self.frames, &mut self.memory, world, &mut (), dt)
            .status()
            .unwrap_or(Status::Success)
    }

    /// As [`Agent::tick`], telling an [`Observer`] what happens.
    #[inline]
    pub fn tick_with<W: ?Sized>(
        &mut self,
        world: &mut W,
        dt: Duration,
        observer: &mut impl Observer,
    ) -> Status
    where
        L: Leaf<W>,
    {
        let Some(program) = self.program.as_deref() else { return Status::Failure };
        let counted_until = self.memory.clock - self.memory.rested();
        advance(&mut self.memory.clock, dt);
        let mut probe = observer.begin(&program.shape, &self.memory);
        probe.time_passed(&self.frames, self.memory.clock - counted_until);
        if self.memory.begin_tick() {
            engine::attend(program, &mut self.frames, &mut self.memory);
        }
        let outcome = engine::tick(program, &mut self.frames, &mut self.memory, world, &mut probe, dt);
        probe.settled(&self.frames, &self.memory);
        probe.finish(Some(outcome));
        outcome.status().unwrap_or(Status::Success)
    }

    /// Halts every running leaf. The next tick starts from the root; keys and cooldowns stay.
    pub fn halt<W: ?Sized>(&mut self, world: &mut W)
    where
        L: Leaf<W>,
    {
        if let Some(program) = &self.program {
            Engine::new(program, &mut self.frames, &mut self.memory, world, &mut (), Duration::ZERO)
                .halt_all();
        }
    }

    /// As [`Agent::halt`], telling an [`Observer`] what happens. It does not count as a tick.
    pub fn halt_with<W: ?Sized>(&mut self, world: &mut W, observer: &mut impl Observer)
    where
        L: Leaf<W>,
    {
        if let Some(program) = &self.program {
            let mut probe = observer.begin(&program.shape, &self.memory);
            probe.time_passed(&self.frames, self.memory.rested());
            self.memory.set_rested(0);
            Engine::new(program, &mut self.frames, &mut self.memory, world, &mut probe, Duration::ZERO)
                .halt_all();
            probe.settled(&self.frames, &self.memory);
            probe.finish(None);
        }
    }

    /// Whether the last tick returned `Running`, and nothing has halted the agent since.
    pub fn is_running(&self) -> bool {
        self.frames.first().is_some_and(Frame::is_running)
    }

    /// The nodes that are running, parents first.
    pub fn running_nodes(&self) -> Vec<NodeRef<'_>> {
        let Some(program) = &self.program else { return Vec::new() };
        program.running_nodes(&self.frames).into_iter().map(|node| program.shape.nodes.node(node)).collect()
    }

    /// The sum of every `dt` so far. It stops at about 584 years.
    pub fn clock(&self) -> Duration {
        Duration::from_nanos(self.memory.clock)
    }

    /// The latest fault, until [`Agent::clear_fault`].
    pub fn fault(&self) -> Option<Fault<'_>> {
        let (pc, cause) = self.memory.rare()?.fault?;
        let shape = &self.program.as_ref()?.shape;
        Some(shape.fault(shape.owner(pc).id, cause))
    }

    /// Forgets the latest fault.
    pub fn clear_fault(&mut self) {
        if self.fault().is_some() {
            self.memory.rare_mut().fault = None;
        }
    }

    /// Whether `LearnOnSuccess` and `LearnOnFailure` call `learn`. They do for a new agent.
    pub fn is_learning(&self) -> bool {
        self.memory.is_learning()
    }

    /// Switches learning on or off for this agent.
    pub fn set_learning(&mut self, is_on: bool) {
        if is_on != self.is_learning() {
            self.memory.rare_mut().ignores_lessons = !is_on;
        }
    }
}

impl<L> Default for Agent<L> {
    fn default() -> Self {
        Agent { program: None, frames: Frames::idle(1), memory: Memory::new(0, &[]) }
    }
}

impl<L> Clone for Agent<L> {
    fn clone(&self) -> Self {
        Agent { program: self.program.clone(), frames: self.frames.clone(), memory: self.memory.clone() }
    }
}

impl<L> fmt::Debug for Agent<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agent")
            .field("tree", &self.program.as_ref().map(|program| &program.shape.nodes.id))
            .field("clock", &self.clock())
            .field("running", &self.running_nodes())
            .field("keys", &self.keys())
            .finish_non_exhaustive()
    }
}
