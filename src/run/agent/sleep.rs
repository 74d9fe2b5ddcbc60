//! Agents that are not ticked while they wait.

use std::fmt;
use std::time::Duration;

use super::Agent;
use crate::base::error::quote;
use crate::run::engine::{Hindrance, Restless, is_busy, next_deadline};
use crate::run::leaf::Stir;
use crate::run::nodes::NodeRef;
use crate::run::program::nanoseconds;

/// Why an agent needs the next tick, from [`Agent::why_awake`]. `Display` says it in words.
///
/// ```
/// # use tickwood::{Leaf, Status, Tick, Tree};
/// # #[derive(serde::Deserialize)] enum Npc { IsSafe }
/// # impl Leaf<()> for Npc { fn tick(&self, _: &mut (), _: &mut Tick) -> Status { Status::Success } }
/// let xml = r#"<BehaviorTree><When><IsSafe/><Sleep duration="8h"/></When></BehaviorTree>"#;
/// let mut agent = Tree::<Npc>::from_xml(xml)?.spawn(0);
/// agent.tick(&mut (), Default::default());
/// let why = agent.why_awake().unwrap();
/// assert_eq!(why.node().map(|node| node.label()), Some("IsSafe"));
/// assert!(why.to_string().contains("`Every`"));
/// # Ok::<(), tickwood::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Wakefulness<'a> {
    node: Option<NodeRef<'a>>,
    reason: Awake,
}

#[derive(Clone, Copy)]
enum Awake {
    Idle,
    Stirred(Stir),
    Restless(Restless),
}

impl<'a> Wakefulness<'a> {
    /// The node that needs the tick. `None` if the reason is a write, a restore, or that nothing is running.
    pub fn node(&self) -> Option<NodeRef<'a>> {
        self.node
    }
}

/// The same sentence as `Display`, so that the `Option` from `why_awake` prints well.
impl fmt::Debug for Wakefulness<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Wakefulness<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(node) = self.node {
            write!(f, "{} ({}:{}) ", quote(node.label()), node.file(), node.line())?;
        }
        f.write_str(match self.reason {
            Awake::Idle => "nothing is running, so the next tick starts the tree",
            Awake::Stirred(Stir::Written) => "a key was written or cleared since the last tick began",
            Awake::Stirred(Stir::Restored) => "it was restored or reloaded since the last tick",
            Awake::Stirred(Stir::Lent) => {
                "it needs a tick with its squad's keys; ask inside `Squad::lend` for the node"
            }
            Awake::Restless(restless) => match restless.hindrance {
                Hindrance::Busy => {
                    "is running, and needs every tick; a leaf that only waits can return `tick.wait`"
                }
                Hindrance::Rechecked => {
                    "is checked again on every tick; put it in an `Every`, or use an `OnEvent`"
                }
                Hindrance::HasEffects => "writes a key or draws a random number on every tick",
                Hindrance::TimeIsUp => "has come to the end of its time",
                Hindrance::MovesOn => "starts or ends something on the next tick",
            },
        })
    }
}

impl<L> Agent<L> {
    #[inline]
    fn deadline(&self) -> Result<u64, Awake> {
        if let Some(stir) = self.memory.stir() {
            return Err(Awake::Stirred(stir));
        }
        let program = self.program.as_ref().filter(|_| self.is_running()).ok_or(Awake::Idle)?;
        match self.memory.lent_deadline() {
            Some(deadline) if deadline > self.memory.clock => Ok(deadline),
            Some(_) => Err(Awake::Stirred(Stir::Lent)),
            None => next_deadline(program, &self.frames, &self.memory).map_err(Awake::Restless),
        }
    }

    /// Called before a squad takes its keys back, since the answer depends on them.
    pub(super) fn remember_deadline(&mut self) {
        match self.deadline() {
            Ok(deadline) => self.memory.set_lent_deadline(deadline),
            Err(Awake::Restless(_)) => self.memory.set_stir(Stir::Lent),
            Err(Awake::Idle | Awake::Stirred(_)) => {}
        }
    }

    /// As [`Agent::next_wake`] in nanoseconds, with `u64::MAX` for `None`.
    #[inline]
    pub(crate) fn time_to_wake(&self) -> u64 {
        if self.program.as_ref().is_some_and(|program| is_busy(program, &self.frames, &self.memory)) {
            return 0;
        }
        match self.deadline() {
            Ok(u64::MAX) => u64::MAX,
            Ok(deadline) => deadline - self.memory.clock,
            Err(_) => 0,
        }
    }

    /// The time until a tick can next matter: zero for now, and `None` for "not before a key is written".
    ///
    /// An agent that is ticked only when it is due, and [rests](Agent::rest) otherwise, calls its leaves exactly
    /// as one that is ticked on every frame. The answer may be too early, but never too late. Ask a member of a
    /// squad inside [`Squad::lend`](crate::Squad::lend), where it knows of the others' writes.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use tickwood::{Leaf, Status, Tick, Tree};
    /// # #[derive(serde::Deserialize)] enum Npc { Stretch }
    /// # impl Leaf<()> for Npc { fn tick(&self, _: &mut (), _: &mut Tick) -> Status { Status::Running } }
    /// let xml = r#"<BehaviorTree><Delay duration="10s"><Stretch/></Delay></BehaviorTree>"#;
    /// let (mut agent, dt, mut ticks) = (Tree::<Npc>::from_xml(xml)?.spawn(0), Duration::from_secs(1), 0);
    /// for _ in 0..11 {
    ///     if agent.next_wake().is_some_and(|wait| wait <= dt) {
    ///         agent.tick(&mut (), dt);
    ///         ticks += 1;
    ///     } else {
    ///         agent.rest(dt);
    ///     }
    /// }
    /// assert_eq!((ticks, agent.active_path()), (2, "Delay > Stretch".to_owned()));
    /// # Ok::<(), tickwood::Error>(())
    /// ```
    pub fn next_wake(&self) -> Option<Duration> {
        Some(self.time_to_wake()).filter(|&wait| wait != u64::MAX).map(Duration::from_nanos)
    }

    /// Advances the clock without a tick. The next tick's `dt` leaves this time out, so no leaf sees a jump.
    #[inline]
    pub fn rest(&mut self, dt: Duration) {
        if self.program.is_some() {
            self.memory.rest(nanoseconds(dt));
        }
    }

    /// Why [`Agent::next_wake`] is zero. `None` if it is not. [`Wakefulness`] has an example.
    pub fn why_awake(&self) -> Option<Wakefulness<'_>> {
        let passing = self.deadline().err()?;
        let Some(program) = self.program.as_ref().filter(|_| self.is_running()) else {
            return Some(Wakefulness { node: None, reason: Awake::Idle });
        };
        // A node that needs every tick says more than a write, which it may have made itself.
        let lasting = next_deadline(program, &self.frames, &self.memory).err();
        let node = lasting.map(|restless| program.shape.nodes.node(restless.node));
        Some(Wakefulness { node, reason: lasting.map_or(passing, Awake::Restless) })
    }
}
