//! What the game implements, and what its leaves are lent.

use std::fmt;

use bevy_ecs::entity::{Entities, EntityAllocator};
use bevy_ecs::prelude::*;
use bevy_ecs::query::{IterQueryData, QueryItem};
use bevy_ecs::system::{ReadOnlySystemParam, SystemParamItem};
use bevy_ecs::world::CommandQueue;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::sync::Arc;
use tickwood::{Leaf, Status, Step, Tick, Turn};

use crate::task::Mailbox;

/// The actions and conditions of one kind of NPC: an enum that serde reads from the XML.
///
/// The methods are those of [`tickwood::Leaf`]. Brains are ticked in parallel, so a leaf changes its own entity
/// through [`Cx::body`], and anything else through [`Cx::commands`]. Or it leaves the work to a system, with
/// [`Cx::task`].
pub trait Leaves: DeserializeOwned + Send + Sync + 'static {
    /// The components of a brain's own entity that its leaves use, as in a `Query`. `()` for none.
    ///
    /// An entity that lacks them is neither ticked nor halted.
    type Body: for<'w, 's> IterQueryData<Item<'w, 's>: Send> + 'static;

    /// What all brains read at once: resources, queries or a `SystemParam`, with `'static` lifetimes. `()` for none.
    ///
    /// Bevy refuses a query that could read what [`Leaves::Body`] writes. Filter it with `Without<Brain<Self>>`.
    type Senses: for<'w, 's> ReadOnlySystemParam<Item<'w, 's>: Sync> + 'static;

    /// Does one tick's work.
    fn tick(&self, cx: &mut Cx<Self>, tick: &mut Tick) -> Status;

    /// Called once when a leaf that returned `Running` will not be ticked to its end. A task needs nothing here.
    ///
    /// The entity may be about to be despawned, so give it commands such as `try_insert`.
    fn halt(&self, cx: &mut Cx<Self>, tick: &mut Tick) {
        let _ = (cx, tick);
    }

    /// Called by a `LearnOnSuccess` or `LearnOnFailure` whose `target` is this leaf.
    fn learn(&self, cx: &mut Cx<Self>, tick: &mut Tick) {
        let _ = (cx, tick);
    }

    /// Called instead of `tick` for a node with [`Children`](tickwood::Children), until it returns [`Step::Return`].
    fn step(&self, cx: &mut Cx<Self>, tick: &mut Tick, turn: Turn) -> Step {
        let _ = (cx, tick, turn);
        Step::Fault("this node has children, but the game does not implement `Leaves::step` for it")
    }
}

/// What a leaf is lent for one call.
pub struct Cx<'a, 'w, 's, L: Leaves> {
    /// The entity that has the brain.
    pub entity: Entity,
    /// Its components.
    pub body: QueryItem<'a, 's, L::Body>,
    /// The rest of the world, to read.
    pub senses: &'a SystemParamItem<'w, 's, L::Senses>,
    pub(crate) queue: &'a mut CommandQueue,
    pub(crate) services: &'a Services<'a>,
}

/// What commands and tasks need, and is the same for every brain.
pub(crate) struct Services<'a> {
    pub allocator: &'a EntityAllocator,
    pub entities: &'a Entities,
    pub mailbox: &'a Arc<Mailbox>,
}

impl<L: Leaves> Cx<'_, '_, '_, L> {
    /// They are applied after all brains have been ticked, and before [`Act`](crate::TickwoodSystems::Act).
    pub fn commands(&mut self) -> Commands<'_, '_> {
        Commands::new_from_entities(self.queue, self.services.allocator, self.services.entities)
    }
}

impl<L: Leaves> fmt::Debug for Cx<'_, '_, '_, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cx").field("entity", &self.entity).finish_non_exhaustive()
    }
}

/// One of the game's [`Leaves`] as a [`tickwood::Leaf`]. It appears in the types of a brain's agent and tree.
#[derive(Debug, Deserialize)]
#[serde(transparent)]
pub struct AsLeaf<L>(pub L);

impl<L: Leaves> Leaf<Cx<'_, '_, '_, L>> for AsLeaf<L> {
    #[inline]
    fn tick(&self, cx: &mut Cx<L>, tick: &mut Tick) -> Status {
        self.0.tick(cx, tick)
    }

    fn halt(&self, cx: &mut Cx<L>, tick: &mut Tick) {
        self.0.halt(cx, tick);
    }

    fn learn(&self, cx: &mut Cx<L>, tick: &mut Tick) {
        self.0.learn(cx, tick);
    }

    fn step(&self, cx: &mut Cx<L>, tick: &mut Tick, turn: Turn) -> Step {
        self.0.step(cx, tick, turn)
    }
}
