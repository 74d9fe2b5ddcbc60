//! Leaves whose work is done by an ordinary system.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::Duration;
use std::{fmt, mem};

use bevy_ecs::prelude::*;
use tickwood::{Status, Tick};

use crate::leaves::{Cx, Leaves};
use crate::lock;

/// Work that a leaf has handed over with [`Cx::task`]. It is on the brain's entity while that leaf runs.
///
/// A system finds it with `Query<&Task<Walk>>`, does the work, and calls [`succeed`](Task::succeed) or
/// [`fail`](Task::fail). It is removed when the leaf ends, halted or not, so clean up in an observer of
/// `Remove<Task<Walk>>`. If the game removes it, or another leaf of the entity starts one of the same type,
/// the leaf fails.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub struct Task<T: Send + Sync + 'static> {
    work: T,
    run: Arc<Run>,
}

/// What a task and its leaf share.
struct Run {
    entity: Entity,
    has_succeeded: OnceLock<bool>,
    /// Whether the leaf has stopped waiting for it.
    is_over: AtomicBool,
    mailbox: Arc<Mailbox>,
}

/// What tasks have to tell the system that ticks their brains. They may end on any thread, and with no world at hand.
#[derive(Default)]
pub(crate) struct Mailbox {
    finished: Mutex<Vec<Entity>>,
    removals: Mutex<Vec<Removal>>,
}

struct Removal {
    entity: Entity,
    run: Weak<Run>,
    remove: fn(&mut World, Entity, &Weak<Run>),
}

impl Mailbox {
    /// The entities whose brains have a result to pick up.
    pub fn take_finished(&self) -> Vec<Entity> {
        mem::take(&mut lock(&self.finished))
    }

    /// Removes the tasks of the leaves that have ended.
    pub fn queue_removals(&self, commands: &mut Commands) {
        let mut removals = mem::take(&mut *lock(&self.removals));
        if !removals.is_empty() {
            // The order in which threads came must not show.
            removals.sort_by_key(|removal| removal.entity);
            commands.queue(move |world: &mut World| {
                removals.iter().for_each(|Removal { entity, run, remove }| remove(world, *entity, run));
            });
        }
    }
}

impl<T: Send + Sync + 'static> Task<T> {
    /// Makes the leaf succeed on the brain's next tick. The first result counts.
    pub fn succeed(&self) {
        self.finish(true);
    }

    /// Makes the leaf fail on the brain's next tick. The first result counts.
    pub fn fail(&self) {
        self.finish(false);
    }

    /// Whether it has a result. A system that runs more often than the brains sees it so until their next tick.
    pub fn is_finished(&self) -> bool {
        self.run.has_succeeded.get().is_some()
    }

    fn finish(&self, has_succeeded: bool) {
        if self.run.has_succeeded.set(has_succeeded).is_ok() && !self.run.is_over.load(Relaxed) {
            lock(&self.run.mailbox.finished).push(self.run.entity);
        }
    }

    /// The entity's task, unless that of another run has taken its place.
    fn of_run<'w>(world: &'w mut World, entity: Entity, run: &Weak<Run>) -> Option<Mut<'w, Task<T>>> {
        world.get_mut::<Task<T>>(entity).filter(|task| Arc::as_ptr(&task.run) == run.as_ptr())
    }

    fn remove(world: &mut World, entity: Entity, run: &Weak<Run>) {
        if Task::<T>::of_run(world, entity, run).is_some() {
            world.entity_mut(entity).remove::<Task<T>>();
        }
    }
}

/// Otherwise its leaf would wait for ever.
impl<T: Send + Sync + 'static> Drop for Task<T> {
    fn drop(&mut self) {
        self.fail();
    }
}

impl<T: Send + Sync + 'static> Deref for Task<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.work
    }
}

impl<T: Send + Sync + 'static> DerefMut for Task<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.work
    }
}

impl<T: fmt::Debug + Send + Sync + 'static> fmt::Debug for Task<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Task").field(&self.work).finish()
    }
}

/// The leaf's side of a task. The agent drops it when the leaf's run ends, however that comes about.
struct Ticket<T: Send + Sync + 'static> {
    /// As the leaf last gave it, without the system's changes.
    work: T,
    run: Arc<Run>,
}

impl<T: Send + Sync + 'static> Ticket<T> {
    fn end(&self) {
        if !self.run.is_over.swap(true, Relaxed) {
            let (entity, run) = (self.run.entity, Arc::downgrade(&self.run));
            lock(&self.run.mailbox.removals).push(Removal { entity, run, remove: Task::<T>::remove });
        }
    }
}

impl<T: Send + Sync + 'static> Drop for Ticket<T> {
    fn drop(&mut self) {
        self.end();
    }
}

impl<L: Leaves> Cx<'_, '_, '_, L> {
    /// Keeps `work` on the entity as a [`Task`] until a system reports its result, and returns the leaf's status.
    ///
    /// The brain can sleep meanwhile. If a later call of the same run has another `work`, because a key or the file
    /// has changed, the task gets that value. Tasks are not saved: a restored brain starts its own again.
    pub fn task<T: Clone + PartialEq + Send + Sync + 'static>(&mut self, tick: &mut Tick, work: T) -> Status {
        let entity = self.entity;
        let ticket = tick.transient(|| self.start_task(work.clone()));
        if let Some(&has_succeeded) = ticket.run.has_succeeded.get() {
            ticket.end();
            return has_succeeded.into();
        }
        if ticket.work != work {
            ticket.work = work.clone();
            let run = Arc::downgrade(&ticket.run);
            self.queue.push(move |world: &mut World| {
                if let Some(mut task) = Task::<T>::of_run(world, entity, &run) {
                    task.work = work;
                }
            });
        }
        tick.wait(Duration::MAX)
    }

    fn start_task<T: Clone + Send + Sync + 'static>(&mut self, work: T) -> Ticket<T> {
        let (entity, mailbox) = (self.entity, Arc::clone(self.services.mailbox));
        let run = Arc::new(Run {
            entity,
            has_succeeded: OnceLock::new(),
            is_over: AtomicBool::new(false),
            mailbox,
        });
        let task = Task { work: work.clone(), run: Arc::clone(&run) };
        self.queue.push(move |world: &mut World| {
            // The leaf may have been halted since, or the entity despawned.
            if !task.run.is_over.load(Relaxed)
                && let Ok(mut entity) = world.get_entity_mut(entity)
            {
                entity.insert(task);
            }
        });
        Ticket { work, run }
    }
}
