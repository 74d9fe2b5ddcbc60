//! The game's components and leaves, and what the leaves may see and change.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use tickwood::{InKey, Leaf, Out, Status, Tick};

pub use crate::corridor::{FRAME, Guard, Intruder};

/// The components of an agent's own entity that its leaves may change.
#[derive(QueryData)]
#[query_data(mutable)]
pub struct Body {
    guard: &'static mut Guard,
}

/// What all agents read at once.
#[derive(SystemParam)]
pub struct Senses<'w, 's> {
    intruders: Query<'w, 's, (Entity, &'static Intruder)>,
}

impl Senses<'_, '_> {
    /// The time since the last tick. With `bevy_time`, add a `Res<Time>` and return its `delta`.
    pub fn dt(&self) -> Duration {
        FRAME
    }
}

/// What a leaf is lent for one call. It changes other entities through commands.
pub struct Cx<'a, 'w, 's> {
    me: &'a mut Guard,
    senses: &'a Senses<'w, 's>,
    commands: Commands<'a, 'a>,
}

impl<'a, 'w, 's> Cx<'a, 'w, 's> {
    /// The context of the agent that has this body.
    pub fn new(
        body: &'a mut BodyItem<'_, '_>,
        senses: &'a Senses<'w, 's>,
        commands: Commands<'a, 'a>,
    ) -> Self {
        Cx { me: &mut body.guard, senses, commands }
    }

    fn nearest_intruder(&self, range: f32) -> Option<Entity> {
        let intruders = self.senses.intruders.iter();
        intruders
            .map(|(entity, intruder)| (entity, (intruder.place - self.me.place).abs()))
            .filter(|&(_, distance)| distance <= range)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(entity, _)| entity)
    }

    fn walk_to(&mut self, place: f32, speed: f32, dt: Duration) -> Status {
        let (gap, stride) = (place - self.me.place, speed * dt.as_secs_f32());
        self.me.place += gap.abs().min(stride) * gap.signum();
        if gap.abs() <= stride { Status::Success } else { Status::Running }
    }

    /// Moves this guard from one intruder's count of pursuers to another's.
    fn pursue(&mut self, tick: &mut Tick, quarry: Option<Entity>) {
        let former = std::mem::replace(tick.state::<Option<Entity>>(), quarry);
        if former == quarry {
            return;
        }
        self.commands.queue(move |world: &mut World| {
            for (entity, change) in [(former, -1), (quarry, 1)] {
                if let Some(mut intruder) = entity.and_then(|entity| world.get_mut::<Intruder>(entity)) {
                    intruder.pursuers = intruder.pursuers.saturating_add_signed(change);
                }
            }
        });
    }
}

/// The leaves. Speeds are in metres a second.
#[derive(serde::Deserialize)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Npc {
    /// Whether an intruder is within `range`. The nearest is written to `found`.
    SeesIntruder { range: f32, found: Out<Entity> },
    /// Runs at `target`, and despawns it on arrival. Fails if it is gone.
    Chase { target: InKey<Entity>, speed: f32 },
    /// Walks to `place`.
    WalkTo { place: f32, speed: f32 },
}

impl Leaf<Cx<'_, '_, '_>> for Npc {
    fn tick(&self, cx: &mut Cx<'_, '_, '_>, tick: &mut Tick) -> Status {
        match self {
            Npc::SeesIntruder { range, found } => {
                cx.nearest_intruder(*range).inspect(|&intruder| tick.set(found, intruder)).is_some().into()
            }
            Npc::Chase { target, speed } => {
                let quarry = tick.get(target).and_then(|target| cx.senses.intruders.get(target).ok());
                cx.pursue(tick, quarry.map(|(entity, _)| entity));
                let Some((entity, intruder)) = quarry else { return Status::Failure };
                let status = cx.walk_to(intruder.place, *speed, tick.dt());
                if status == Status::Success {
                    // Another guard may catch it in the same frame.
                    cx.commands.entity(entity).try_despawn();
                }
                status
            }
            Npc::WalkTo { place, speed } => cx.walk_to(*place, *speed, tick.dt()),
        }
    }

    fn halt(&self, cx: &mut Cx<'_, '_, '_>, tick: &mut Tick) {
        if let Npc::Chase { .. } = self {
            cx.pursue(tick, None);
        }
    }
}
