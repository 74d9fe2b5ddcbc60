//! The game. `SeesIntruder` and `Chase` do their own work, and `WalkTo` leaves it to a system.

use std::path::Path;
use std::time::Duration;

use bevy_app::{App, TaskPoolPlugin, Update};
use bevy_asset::AssetPlugin;
use bevy_ecs::prelude::*;
use bevy_tickwood::prelude::*;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};

/// The game's fixed time step.
pub const FRAME: Duration = Duration::from_millis(50);

/// A guard's body.
#[derive(Component, Default)]
pub struct Guard {
    /// Metres along the corridor.
    pub place: f32,
}

/// Someone to catch.
#[derive(Component, Default)]
pub struct Intruder {
    /// Metres along the corridor.
    pub place: f32,
    /// The guards that are chasing it now.
    pub pursuers: u32,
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

impl Leaves for Npc {
    type Body = &'static mut Guard;
    type Senses = Query<'static, 'static, (Entity, &'static Intruder)>;

    fn tick(&self, cx: &mut Cx<Self>, tick: &mut Tick) -> Status {
        match *self {
            Npc::SeesIntruder { range, ref found } => {
                let nearest = (cx.senses.iter())
                    .map(|(entity, intruder)| (entity, (intruder.place - cx.body.place).abs()))
                    .filter(|&(_, distance)| distance <= range)
                    .min_by(|a, b| a.1.total_cmp(&b.1));
                nearest.inspect(|&(intruder, _)| tick.set(found, intruder)).is_some().into()
            }
            Npc::Chase { ref target, speed } => {
                let quarry = tick.get(target).and_then(|target| cx.senses.get(target).ok());
                pursue(cx, tick, quarry.map(|(entity, _)| entity));
                let Some((entity, intruder)) = quarry else { return Status::Failure };
                if !(Walk { place: intruder.place, speed }).step(&mut cx.body, tick.dt()) {
                    return Status::Running;
                }
                // Another guard may catch it in the same frame.
                cx.commands().entity(entity).try_despawn();
                Status::Success
            }
            Npc::WalkTo { place, speed } => cx.task(tick, Walk { place, speed }),
        }
    }

    fn halt(&self, cx: &mut Cx<Self>, tick: &mut Tick) {
        if let Npc::Chase { .. } = self {
            pursue(cx, tick, None);
        }
    }
}

/// Moves this guard from one intruder's count of pursuers to another's.
fn pursue(cx: &mut Cx<Npc>, tick: &mut Tick, quarry: Option<Entity>) {
    let former = std::mem::replace(tick.state::<Option<Entity>>(), quarry);
    if former == quarry {
        return;
    }
    cx.commands().queue(move |world: &mut World| {
        for (entity, change) in [(former, -1), (quarry, 1)] {
            if let Some(mut intruder) = entity.and_then(|entity| world.get_mut::<Intruder>(entity)) {
                intruder.pursuers = intruder.pursuers.saturating_add_signed(change);
            }
        }
    });
}

#[derive(Clone, PartialEq)]
struct Walk {
    place: f32,
    speed: f32,
}

impl Walk {
    /// Returns whether the guard has arrived.
    fn step(&self, guard: &mut Guard, dt: Duration) -> bool {
        let (gap, stride) = (self.place - guard.place, self.speed * dt.as_secs_f32());
        guard.place += gap.abs().min(stride) * gap.signum();
        gap.abs() <= stride
    }
}

fn walk(mut walkers: Query<(&mut Guard, &Task<Walk>)>, time: Res<Time>) {
    for (mut guard, task) in &mut walkers {
        if task.step(&mut guard, time.delta()) {
            task.succeed();
        }
    }
}

/// Adds the game, with no entities yet. It watches the trees in the folder `assets`, and each update is one [`FRAME`].
pub fn add_game(app: &mut App, assets: &Path) {
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, watched_assets(assets)))
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .add_plugins(TickwoodPlugin::<Npc>::default())
        .add_systems(Update, walk.in_set(TickwoodSystems::Act));
}

pub(crate) fn watched_assets(folder: &Path) -> AssetPlugin {
    AssetPlugin {
        file_path: folder.to_string_lossy().into_owned(),
        watch_for_changes_override: Some(true),
        ..AssetPlugin::default()
    }
}
