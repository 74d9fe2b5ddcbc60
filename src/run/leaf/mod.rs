//! What the game implements, and what it is handed in a tick.

mod custom;
mod memory;
mod port;
mod tick;
mod transient;

pub use custom::{Children, Step, Turn};
pub(crate) use memory::{Memory, Stir};
pub(crate) use port::Wire;
pub use port::{In, InKey, InOut, Out, Port, PortMut};
pub use tick::Tick;

pub(crate) use crate::base::random::Random;
use crate::base::status::Status;

/// The game's actions and conditions, usually one enum that serde reads from the XML.
///
/// `W` is whatever the game lends for one tick: the world, or a struct of borrows such as
/// `Cx<'_>`. A leaf is shared by all agents; what differs between them lives behind [`Tick`].
///
/// ```
/// use tickwood::{Leaf, Status, Tick, Tree};
///
/// #[derive(serde::Deserialize)]
/// enum Miner { Dig { depth: u32 } }
///
/// impl Leaf<u32> for Miner {
///     fn tick(&self, dug: &mut u32, _: &mut Tick) -> Status {
///         let Miner::Dig { depth } = self;
///         *dug += 1;
///         if *dug < *depth { Status::Running } else { Status::Success }
///     }
/// }
///
/// let mut agent = Tree::<Miner>::from_xml(r#"<BehaviorTree><Dig depth="2"/></BehaviorTree>"#)?.spawn(0);
/// let (mut dug, dt) = (0, std::time::Duration::from_millis(16));
/// assert_eq!(agent.tick(&mut dug, dt), Status::Running);
/// assert_eq!(agent.tick(&mut dug, dt), Status::Success);
/// # Ok::<(), tickwood::Error>(())
/// ```
pub trait Leaf<W: ?Sized> {
    /// Does one tick's work.
    fn tick(&self, world: &mut W, tick: &mut Tick) -> Status;

    /// Called once when a leaf that returned `Running` will not be ticked to its end.
    fn halt(&self, world: &mut W, tick: &mut Tick) {
        let _ = (world, tick);
    }

    /// Called by a `LearnOnSuccess` or `LearnOnFailure` whose `target` is this leaf.
    fn learn(&self, world: &mut W, tick: &mut Tick) {
        let _ = (world, tick);
    }

    /// Called instead of `tick` for a node with [`Children`], again and again until it returns
    /// [`Step::Return`]. Without it such a node fails with a fault.
    fn step(&self, world: &mut W, tick: &mut Tick, turn: Turn) -> Step {
        let _ = (world, tick, turn);
        Step::Fault("this node has children, but the game does not implement `Leaf::step` for it")
    }
}

/// Implements [`Leaf`] for an enum whose variants each hold a group of leaves, forwarding every method.
///
/// Generic parameters go in square brackets: `impl[W: Senses] Leaf<W> for Npc { … }`.
///
/// ```
/// # use tickwood::{Leaf, Status, Tick, Tree};
/// # struct World;
/// #[derive(serde::Deserialize)]
/// enum Combat { Shoot, Reload }
/// #[derive(serde::Deserialize)]
/// enum Travel { Walk }
/// # impl Leaf<World> for Combat { fn tick(&self, _: &mut World, _: &mut Tick) -> Status { Status::Success } }
/// # impl Leaf<World> for Travel { fn tick(&self, _: &mut World, _: &mut Tick) -> Status { Status::Running } }
///
/// #[derive(serde::Deserialize)]
/// enum Soldier { Combat(Combat), Travel(Travel) }
/// tickwood::leaf_groups!(impl Leaf<World> for Soldier { Combat, Travel });
///
/// let tree = Tree::<Soldier>::from_xml("<BehaviorTree><Sequence><Shoot/><Walk/></Sequence></BehaviorTree>")?;
/// assert_eq!(tree.spawn(0).tick(&mut World, Default::default()), Status::Running);
/// # Ok::<(), tickwood::Error>(())
/// ```
#[macro_export]
macro_rules! leaf_groups {
    (impl $([$($generics:tt)*])? Leaf<$world:ty> for $leaves:ty { $($group:ident),+ $(,)? }) => {
        impl $(<$($generics)*>)? $crate::Leaf<$world> for $leaves {
            #[inline]
            fn tick(&self, world: &mut $world, tick: &mut $crate::Tick) -> $crate::Status {
                match self { $(Self::$group(leaf) => $crate::Leaf::tick(leaf, world, tick),)+ }
            }

            fn halt(&self, world: &mut $world, tick: &mut $crate::Tick) {
                match self { $(Self::$group(leaf) => $crate::Leaf::halt(leaf, world, tick),)+ }
            }

            fn learn(&self, world: &mut $world, tick: &mut $crate::Tick) {
                match self { $(Self::$group(leaf) => $crate::Leaf::learn(leaf, world, tick),)+ }
            }

            fn step(&self, world: &mut $world, tick: &mut $crate::Tick, turn: $crate::Turn) -> $crate::Step {
                match self { $(Self::$group(leaf) => $crate::Leaf::step(leaf, world, tick, turn),)+ }
            }
        }
    };
}
