//! The system that ticks the brains that are due, and the observers that halt and wake one.

use std::mem;
use std::sync::Mutex;
use std::time::Duration;

use bevy_ecs::entity::{Entities, EntityAllocator, EntityHashMap, EntityHashSet};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::lifecycle::{Discard, Insert};
use bevy_ecs::prelude::*;
use bevy_ecs::query::{Allow, QueryFilter, QueryItem};
use bevy_ecs::system::{StaticSystemParam, SystemParam};
use bevy_ecs::world::CommandQueue;
use bevy_tasks::{ComputeTaskPool, ParallelSliceMut, TaskPool};
use bevy_time::Time;

use crate::brain::{Alarm, Brain};
use crate::leaves::{Leaves, Services};
use crate::lock;
use crate::squad::{InSquad, SquadKeys};
use crate::trees::Trees;
use crate::turn::{Frame, nanoseconds};

type Npc<L> = (Entity, &'static mut Brain<L>, &'static mut Alarm<L>, <L as Leaves>::Body);

/// One parameter, so that bodies and senses have the same lifetimes.
#[derive(SystemParam)]
pub(crate) struct Stage<'w, 's, L: Leaves, F: QueryFilter + 'static> {
    loners: Query<'w, 's, Npc<L>, (Without<InSquad>, F)>,
    members: Query<'w, 's, (&'static InSquad, Npc<L>), F>,
    squads: Query<'w, 's, (Entity, &'static mut SquadKeys), Allow<Disabled>>,
    senses: StaticSystemParam<'w, 's, <L as Leaves>::Senses>,
    allocator: &'w EntityAllocator,
    entities: &'w Entities,
}

/// The commands of each batch of brains, under its first entity.
type Queues = Vec<(Entity, CommandQueue)>;

pub(crate) fn think<L: Leaves>(
    stage: Stage<L, ()>,
    mut trees: ResMut<Trees<L>>,
    time: Res<Time>,
    mut commands: Commands,
) {
    let Stage { mut loners, mut members, mut squads, senses, allocator, entities } = stage;
    let (start, dt) = (trees.clock, time.delta());
    trees.clock = start.saturating_add(nanoseconds(dt)).min(Alarm::<L>::NEVER - 1);
    for entity in trees.mailbox.take_finished() {
        if let Ok((_, _, mut alarm, _)) = loners.get_mut(entity) {
            alarm.ring();
        } else if let Ok((_, (_, _, mut alarm, _))) = members.get_mut(entity) {
            alarm.ring();
        } else {
            // It is disabled, or lacks its body for now.
            commands.queue(move |world: &mut World| {
                world.get_mut::<Alarm<L>>(entity).into_iter().for_each(|mut alarm| alarm.ring())
            });
        }
    }
    let services = Services { allocator, entities, mailbox: &trees.mailbox };
    let frame = Frame { trees: &trees, senses: &*senses, services, start, dt };
    let mut queues = tick_loners(&frame, &mut loners);
    queues.extend(tick_squads(&frame, &mut members, &mut squads));
    // A task that has ended makes way for one that has begun.
    trees.mailbox.queue_removals(&mut commands);
    queues.sort_by_key(|&(first, _)| first);
    queues.iter_mut().for_each(|(_, queue)| commands.append(queue));
}

/// The plugin's own changes to a brain bypass change detection, so a change is the game's.
#[inline]
fn is_due<L: Leaves>(brain: &Mut<Brain<L>>, alarm: &Alarm<L>, clock: u64) -> bool {
    alarm.due <= clock || brain.is_changed()
}

/// Hands in its commands when its thread is done with it.
struct Batch<'a> {
    first: Option<Entity>,
    queue: CommandQueue,
    done: &'a Mutex<Queues>,
}

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        if let Some(first) = self.first.filter(|_| !self.queue.is_empty()) {
            lock(self.done).push((first, mem::take(&mut self.queue)));
        }
    }
}

fn tick_loners<'s, L: Leaves>(
    frame: &Frame<'_, '_, 's, L>,
    loners: &mut Query<'_, 's, Npc<L>, (Without<InSquad>, ())>,
) -> Queues {
    let (done, clock) = (Mutex::default(), frame.trees.clock);
    loners.par_iter_mut().for_each_init(
        // Boxed, because Bevy moves it for every entity.
        || Box::new(Batch { first: None, queue: CommandQueue::default(), done: &done }),
        move |batch, (entity, mut brain, mut alarm, body)| {
            if is_due(&brain, &alarm, clock) {
                batch.first.get_or_insert(entity);
                let cx = &mut frame.cx(entity, body, &mut batch.queue);
                alarm.bypass_change_detection().due = frame.tick(brain.bypass_change_detection(), None, cx);
            }
        },
    );
    mem::take(&mut lock(&done))
}

/// A squad of which at least one member is due.
struct Meeting<'a, 's, L: Leaves> {
    /// `None` if the game has removed them.
    keys: Option<Mut<'a, SquadKeys>>,
    members: Vec<QueryItem<'a, 's, Npc<L>>>,
}

fn tick_squads<'s, L: Leaves>(
    frame: &Frame<'_, '_, 's, L>,
    members: &mut Query<'_, 's, (&'static InSquad, Npc<L>)>,
    squads: &mut Query<(Entity, &'static mut SquadKeys), Allow<Disabled>>,
) -> Queues {
    let clock = frame.trees.clock;
    let written = squads.iter_mut().filter(|(_, keys)| keys.is_changed()).map(|(squad, _)| squad);
    let due = members.iter_mut().filter(|(_, (_, brain, alarm, _))| is_due(brain, alarm, clock));
    let active: EntityHashSet = written.chain(due.map(|(squad, _)| squad.0)).collect();
    if active.is_empty() {
        return Queues::new();
    }
    let mut meetings: EntityHashMap<Meeting<L>> =
        active.into_iter().map(|squad| (squad, Meeting { keys: None, members: Vec::new() })).collect();
    for (squad, keys) in squads {
        if let Some(meeting) = meetings.get_mut(&squad) {
            meeting.keys = Some(keys);
        }
    }
    for (squad, member) in members {
        if let Some(meeting) = meetings.get_mut(&squad.0) {
            meeting.members.push(member);
        }
    }
    let mut meetings: Vec<_> = meetings.into_iter().map(|(_, meeting)| meeting).collect();
    let pool = ComputeTaskPool::get_or_init(TaskPool::default);
    let queues = meetings.par_splat_map_mut(pool, None, |_, meetings| {
        meetings.iter_mut().filter_map(|meeting| meeting.hold(frame)).collect::<Queues>()
    });
    queues.into_iter().flatten().collect()
}

impl<'s, L: Leaves> Meeting<'_, 's, L> {
    /// After a write, those who come later have their turn in this frame, and the others in the next.
    fn hold(&mut self, frame: &Frame<'_, '_, 's, L>) -> Option<(Entity, CommandQueue)> {
        self.members.sort_by_key(|(entity, ..)| entity.index_u32());
        let (first, mut queue) = (self.members.first()?.0, CommandQueue::default());
        let mut is_written = self.keys.as_ref().is_some_and(Mut::is_changed);
        let mut squad = self.keys.as_mut().map(|keys| &mut keys.bypass_change_detection().0);
        squad.as_mut().map(|squad| squad.take_written());
        let (mut alarms, mut last_writer) = (Vec::with_capacity(self.members.len()), None);
        for (entity, mut brain, mut alarm, body) in self.members.drain(..) {
            if is_written || is_due(&brain, &alarm, frame.trees.clock) {
                let cx = &mut frame.cx(entity, body, &mut queue);
                alarm.due = frame.tick(brain.bypass_change_detection(), squad.as_deref_mut(), cx);
                if squad.as_mut().is_some_and(|squad| squad.take_written()) {
                    (is_written, last_writer) = (true, Some(alarms.len()));
                }
            }
            alarms.push(alarm);
        }
        if let (Some(writer), Some(keys)) = (last_writer, &mut self.keys) {
            alarms[..writer].iter_mut().for_each(|alarm| alarm.ring());
            // For members of other kinds.
            keys.set_changed();
        }
        (!queue.is_empty()).then_some((first, queue))
    }
}

/// `Discard` comes while the entity still has all its components.
pub(crate) fn halt_brain<L: Leaves>(
    event: On<Discard<Brain<L>>>,
    stage: Stage<L, Allow<Disabled>>,
    trees: Res<Trees<L>>,
    mut commands: Commands,
) {
    let Stage { mut loners, mut members, mut squads, senses, allocator, entities } = stage;
    let (squad, (entity, mut brain, _, body)) =
        match (loners.get_mut(event.entity), members.get_mut(event.entity)) {
            (Ok(loner), _) => (None, loner),
            (_, Ok((squad, member))) => (squads.get_mut(squad.0).ok(), member),
            // Its tasks end as it is dropped, and the next frame removes them.
            _ => return,
        };
    let services = Services { allocator, entities, mailbox: &trees.mailbox };
    let frame = Frame { trees: &trees, senses: &*senses, services, start: trees.clock, dt: Duration::ZERO };
    let mut queue = CommandQueue::default();
    frame.halt(
        &mut brain,
        squad.map(|(_, keys)| &mut keys.into_inner().0),
        &mut frame.cx(entity, body, &mut queue),
    );
    trees.mailbox.queue_removals(&mut commands);
    commands.append(&mut queue);
}

type Alarms<'w, 's, L> = Query<'w, 's, &'static mut Alarm<L>, Allow<Disabled>>;

/// Its `$` keys are about to be others.
pub(crate) fn wake_on_joining<L: Leaves>(event: On<Insert<InSquad>>, mut alarms: Alarms<L>) {
    alarms.get_mut(event.entity).into_iter().for_each(|mut alarm| alarm.ring());
}

pub(crate) fn wake_on_leaving<L: Leaves>(event: On<Discard<InSquad>>, mut alarms: Alarms<L>) {
    alarms.get_mut(event.entity).into_iter().for_each(|mut alarm| alarm.ring());
}
