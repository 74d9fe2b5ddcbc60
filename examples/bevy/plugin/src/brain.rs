//! An agent as a component.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use bevy_asset::Handle;
use bevy_ecs::prelude::*;
use tickwood::{Agent, Error, Save, Status, Storable};

use crate::file::TreeFile;
use crate::leaves::{AsLeaf, Leaves};
use crate::source::TreeName;
use crate::trees::{Edition, Trees};

/// Runs a tree on its entity, from when its files have loaded without errors.
///
/// Despawning the entity, removing the brain, or inserting another halts its running leaves. Assigning over it
/// does not. A brain that only waits is not ticked, and reaching it mutably wakes it.
#[derive(Component)]
#[require(Alarm<L>)]
pub struct Brain<L: Leaves> {
    /// It has no tree until the brain starts.
    pub(crate) agent: Agent<AsLeaf<L>>,
    pub(crate) edition: Option<Arc<Edition<L>>>,
    /// The time of [`Trees::clock`] up to which the agent has been ticked or has rested.
    pub(crate) settled: u64,
    pub(crate) runs: Runs,
    pub(crate) setup: Box<Setup<L>>,
    #[cfg(feature = "debugger")]
    pub(crate) watch: Option<Box<tickwood::Watch>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Runs {
    Forever,
    Once,
    NoMore,
}

/// What a tick has no use for, kept apart so that brains lie close together.
pub(crate) struct Setup<L> {
    file: Handle<TreeFile>,
    id: Option<Arc<str>>,
    seed: Option<u64>,
    pub save: Option<Save>,
    first_writes: Vec<Write<L>>,
}

type Write<L> = Box<dyn FnOnce(&mut Agent<AsLeaf<L>>) -> Result<(), Error> + Send + Sync>;

/// When a brain is next due. It is a component of its own, so that passing over a sleeper reads few bytes.
#[derive(Component)]
pub(crate) struct Alarm<L: Leaves> {
    /// On [`Trees::clock`].
    pub due: u64,
    kind: PhantomData<L>,
}

impl<L: Leaves> Alarm<L> {
    pub const NEVER: u64 = u64::MAX;

    pub fn ring(&mut self) {
        self.due = 0;
    }
}

impl<L: Leaves> Default for Alarm<L> {
    fn default() -> Self {
        Alarm { due: 0, kind: PhantomData }
    }
}

/// Triggered when the tree of a [`Brain::once`] has finished, and the brain has been removed.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TreeFinished {
    /// The entity that had the brain.
    pub entity: Entity,
    /// Success or failure.
    pub status: Status,
}

impl<L: Leaves> Brain<L> {
    /// A brain that runs the file's main tree, and starts it again whenever it has finished.
    pub fn new(file: Handle<TreeFile>) -> Self {
        Brain {
            agent: Agent::default(),
            edition: None,
            settled: 0,
            runs: Runs::Forever,
            setup: Box::new(Setup { file, id: None, seed: None, save: None, first_writes: Vec::new() }),
            #[cfg(feature = "debugger")]
            watch: None,
        }
    }

    /// Runs the tree with this `ID`, such as an archetype, in place of the main one.
    #[must_use]
    pub fn with_tree(mut self, id: &str) -> Self {
        self.setup.id = Some(id.into());
        self
    }

    /// Seeds its random numbers. Otherwise its entity's number does.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.setup.seed = Some(seed);
        self
    }

    /// Sets a key before the first tick. A wrong name or type is logged then, and the brain runs without it.
    #[must_use]
    pub fn with_key<T: Storable>(mut self, key: &str, value: T) -> Self {
        if let Err(error) = self.set(key, value) {
            log::error!("{error}");
        }
        self
    }

    /// Goes on from a save of [`Trees::save`], on the tree that it names unless [`Brain::with_tree`] names another.
    ///
    /// If the save cannot be read, that is logged, and the brain keeps it and does not start.
    #[must_use]
    pub fn with_save(mut self, save: Save) -> Self {
        self.setup.id = self.setup.id.or(save.tree_id().filter(|id| !id.is_empty()).map(Arc::from));
        self.setup.save = Some(save);
        self
    }

    /// Runs the tree to its end only once. The brain is then removed, and [`TreeFinished`] is triggered.
    #[must_use]
    pub fn once(mut self) -> Self {
        self.runs = Runs::Once;
        self
    }

    /// Writes a key, which is an event for an `OnEvent`. Until the brain starts, it is kept as by [`Brain::with_key`].
    ///
    /// A squad's `$` keys are in [`SquadKeys`](crate::SquadKeys).
    ///
    /// # Errors
    /// If the brain has started, and its tree has no such key or gives it another type.
    pub fn set<T: Storable>(&mut self, key: &str, value: T) -> Result<(), Error> {
        if let Some(agent) = self.agent_mut() {
            return agent.set(key, value);
        }
        let key = key.to_owned();
        self.setup.first_writes.push(Box::new(move |agent| agent.set(&key, value)));
        Ok(())
    }

    /// A copy of a key's value. `None` if it is unset, or the brain has not started.
    ///
    /// # Errors
    /// As [`Brain::set`].
    pub fn get<T: Storable>(&self, key: &str) -> Result<Option<T>, Error> {
        self.agent().map_or(Ok(None), |agent| agent.get(key))
    }

    /// Its agent, for its running nodes and all its keys. `None` until it starts. A sleeper's clock is behind.
    pub fn agent(&self) -> Option<&Agent<AsLeaf<L>>> {
        self.edition.is_some().then_some(&self.agent)
    }

    /// As [`Brain::agent`], for clearing keys and the like.
    pub fn agent_mut(&mut self) -> Option<&mut Agent<AsLeaf<L>>> {
        self.edition.is_some().then_some(&mut self.agent)
    }

    /// The file that it was made with.
    pub fn file(&self) -> &Handle<TreeFile> {
        &self.setup.file
    }

    pub(crate) fn tree_name(&self) -> TreeName {
        TreeName { file: self.setup.file.id(), id: self.setup.id.clone() }
    }

    /// Whether it has yet to start, or to move to a newer edition.
    #[inline]
    pub(crate) fn needs_tree(&self) -> bool {
        self.edition.as_ref().is_none_or(|edition| edition.is_outdated())
    }

    /// Lets the agent rest for the time that it slept through.
    #[inline]
    pub(crate) fn catch_up(&mut self, clock: u64) {
        if self.settled < clock {
            self.agent.rest(Duration::from_nanos(clock - self.settled));
            self.settled = clock;
        }
    }

    /// Makes its agent, unless its save cannot be read.
    pub(crate) fn start(&mut self, entity: Entity, edition: &Arc<Edition<L>>, trees: &Trees<L>) {
        let Setup { seed, save, first_writes, .. } = &mut *self.setup;
        self.agent = match save.as_ref().map(|save| edition.tree.restore(save, trees.types())) {
            None => edition.tree.spawn(seed.unwrap_or(entity.to_bits())),
            Some(Ok(agent)) => agent,
            Some(Err(error)) => return edition.log_error(entity, &error),
        };
        *save = None;
        for write in std::mem::take(first_writes) {
            if let Err(error) = write(&mut self.agent) {
                edition.log_error(entity, &error);
            }
        }
        self.edition = Some(Arc::clone(edition));
    }
}

impl<L: Leaves> fmt::Debug for Brain<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Brain")
            .field("file", self.file())
            .field("agent", &self.agent())
            .finish_non_exhaustive()
    }
}
