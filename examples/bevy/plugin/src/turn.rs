//! One brain's tick or halt.

use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::query::{QueryData, QueryItem};
use bevy_ecs::system::SystemParamItem;
use bevy_ecs::world::CommandQueue;
use tickwood::{Agent, Profile, Squad, Status};

use crate::brain::{Alarm, Brain, Runs, TreeFinished};
use crate::leaves::{AsLeaf, Cx, Leaves, Services};
use crate::trees::{Edition, Trees};

/// What is the same for all brains in one run of the schedule.
pub(crate) struct Frame<'a, 'w, 's, L: Leaves> {
    pub trees: &'a Trees<L>,
    pub senses: &'a SystemParamItem<'w, 's, L::Senses>,
    pub services: Services<'a>,
    /// [`Trees::clock`] before `dt` was added.
    pub start: u64,
    pub dt: Duration,
}

/// Saturates, as an agent's clock does.
pub(crate) fn nanoseconds(duration: Duration) -> u64 {
    duration.as_nanos().try_into().unwrap_or(u64::MAX)
}

impl<'w, 's, L: Leaves> Frame<'_, 'w, 's, L> {
    #[inline]
    pub fn cx<'a, 'body: 'a>(
        &'a self,
        entity: Entity,
        body: QueryItem<'body, 's, L::Body>,
        queue: &'a mut CommandQueue,
    ) -> Cx<'a, 'w, 's, L> {
        Cx { entity, body: L::Body::shrink(body), senses: self.senses, queue, services: &self.services }
    }

    /// Ticks a brain, and returns when it is next due.
    #[inline]
    pub fn tick(&self, brain: &mut Brain<L>, squad: Option<&mut Squad>, cx: &mut Cx<L>) -> u64 {
        if squad.is_some() || brain.needs_tree() || brain.runs != Runs::Forever || self.is_observed(brain) {
            return self.tick_in_full(brain, squad, cx);
        }
        brain.catch_up(self.start);
        brain.settled = self.trees.clock;
        brain.agent.tick(cx, self.dt);
        log_fault(brain, cx.entity);
        self.next_due(&brain.agent)
    }

    #[inline(never)]
    fn tick_in_full(&self, brain: &mut Brain<L>, mut squad: Option<&mut Squad>, cx: &mut Cx<L>) -> u64 {
        brain.catch_up(self.start);
        let newer = brain.needs_tree().then(|| self.latest_edition(brain, cx)).flatten();
        if let Some(first) = newer.filter(|_| brain.edition.is_none()) {
            brain.start(cx.entity, first, self.trees);
        }
        if brain.edition.is_none() || brain.runs == Runs::NoMore {
            return Alarm::<L>::NEVER;
        }
        if let Some(newer) = newer {
            // A loan of its own, since the squad must see which `$` keys the new tree has.
            let reload = |agent: &mut Agent<_>| agent.reload(&newer.tree, cx);
            if squad.as_deref_mut().is_none_or(|squad| squad.lend(&mut brain.agent, reload).is_err()) {
                brain.agent.reload(&newer.tree, cx);
            }
            brain.edition = Some(Arc::clone(newer));
        }
        let Some(edition) = &brain.edition else { return Alarm::<L>::NEVER };
        let mut tick = |agent: &mut Agent<AsLeaf<L>>| {
            self.with_profile(edition, |profile| {
                #[cfg(feature = "debugger")]
                if let Some(watch) = &mut brain.watch {
                    return watch.tick_with(agent, cx, self.dt, profile);
                }
                match profile {
                    Some(_) => agent.tick_with(cx, self.dt, profile),
                    None => agent.tick(cx, self.dt),
                }
            })
        };
        let status = match squad {
            None => tick(&mut brain.agent),
            Some(squad) => match squad.lend(&mut brain.agent, tick) {
                Ok(status) => status,
                Err(error) => {
                    edition.log_error(cx.entity, &error);
                    return Alarm::<L>::NEVER;
                }
            },
        };
        brain.settled = self.trees.clock;
        log_fault(brain, cx.entity);
        if status != Status::Running && brain.runs == Runs::Once {
            brain.runs = Runs::NoMore;
            let entity = cx.entity;
            cx.queue.push(move |world: &mut World| retire::<L>(world, TreeFinished { entity, status }));
        }
        self.next_due(&brain.agent)
    }

    /// Halts a brain's running leaves, with its squad's keys if it can have them.
    pub fn halt(&self, brain: &mut Brain<L>, squad: Option<&mut Squad>, cx: &mut Cx<L>) {
        brain.catch_up(self.trees.clock);
        let Some(edition) = &brain.edition else { return };
        let mut halt = |agent: &mut Agent<AsLeaf<L>>| {
            self.with_profile(edition, |profile| {
                #[cfg(feature = "debugger")]
                if let Some(watch) = &mut brain.watch {
                    return watch.halt_with(agent, cx, profile);
                }
                agent.halt_with(cx, profile);
            });
        };
        if squad.is_none_or(|squad| squad.lend(&mut brain.agent, &mut halt).is_err()) {
            halt(&mut brain.agent);
        }
    }

    fn latest_edition(&self, brain: &Brain<L>, cx: &mut Cx<L>) -> Option<&Arc<Edition<L>>> {
        let name = brain.tree_name();
        let edition = self.trees.edition(&name);
        if edition.is_none() {
            // No observer has seen a brain that was assigned over another.
            cx.queue.push(|world: &mut World| world.resource_mut::<Trees<L>>().request(name));
        }
        edition
    }

    #[inline]
    #[cfg_attr(not(feature = "debugger"), expect(unused_variables))]
    fn is_observed(&self, brain: &Brain<L>) -> bool {
        #[cfg(feature = "debugger")]
        if brain.watch.is_some() {
            return true;
        }
        self.trees.recording.is_some()
    }

    fn with_profile<R>(&self, edition: &Edition<L>, work: impl FnOnce(&mut Option<Profile>) -> R) -> R {
        match self.trees.recording.as_ref().and_then(|recording| recording.profile_of(&edition.tree)) {
            Some(mut profile) => work(&mut profile),
            None => work(&mut None),
        }
    }

    #[inline]
    fn next_due(&self, agent: &Agent<AsLeaf<L>>) -> u64 {
        match agent.next_wake() {
            Some(Duration::ZERO) => 0,
            Some(wait) => self.trees.clock.saturating_add(nanoseconds(wait)),
            None => Alarm::<L>::NEVER,
        }
    }
}

#[inline]
fn log_fault<L: Leaves>(brain: &Brain<L>, entity: Entity) {
    if let (Some(fault), Some(edition)) = (brain.agent.fault(), &brain.edition) {
        edition.log_fault(entity, fault);
    }
}

/// The tree's last leaf may have despawned the entity, or given it another brain.
fn retire<L: Leaves>(world: &mut World, finished: TreeFinished) {
    if let Ok(mut entity) = world.get_entity_mut(finished.entity) {
        if entity.get::<Brain<L>>().is_some_and(|brain| brain.runs == Runs::NoMore) {
            entity.remove::<Brain<L>>();
        }
        world.trigger(finished);
    }
}
