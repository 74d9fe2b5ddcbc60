//! Usage profiles in a test.

use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_time::TimeUpdateStrategy;
use tickwood::{Profile, Tree};

use crate::brain::Brain;
use crate::leaves::Leaves;
use crate::lock;
use crate::trees::{Trees, load_trees};

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// Only so that a test whose file never arrives ends.
const PATIENCE: Duration = Duration::from_secs(60);

/// The profile that is being made of the tree with this ID.
pub(crate) struct Recording {
    id: String,
    profile: Mutex<Option<Profile>>,
}

impl Recording {
    /// `None` if another tree is being recorded.
    pub fn profile_of<L>(&self, tree: &Tree<L>) -> Option<MutexGuard<'_, Option<Profile>>> {
        let mut profile = (tree.id() == self.id).then(|| lock(&self.profile))?;
        profile.get_or_insert_with(|| Profile::new(tree));
        Some(profile)
    }
}

/// For tests: plays so many `frames`, and returns the profile of all brains that ran the tree with this `id`.
///
/// A frame is a sixtieth of a second, unless the app has a `TimeUpdateStrategy` of its own. Before each frame it
/// waits for the files that brains have asked for, so the speed of the disk changes nothing.
///
/// ```no_run
/// # fn test<Guard: bevy_tickwood::Leaves>(mut app: bevy_app::App) {
/// bevy_tickwood::profile::<Guard>(&mut app, "Guard", 3600).assert_time_share("patrol", 60.0..=80.0);
/// # }
/// ```
///
/// # Panics
/// If no brain ran that tree, with the errors of the files.
#[track_caller]
pub fn profile<L: Leaves>(app: &mut App, id: &str, frames: u32) -> Profile {
    // The time that sleepers have slept so far is no part of it.
    record::<L>(app.world_mut(), id);
    finish::<L>(app.world_mut());

    let is_automatic = matches!(app.world().get_resource(), Some(TimeUpdateStrategy::Automatic));
    if is_automatic {
        app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    }
    record::<L>(app.world_mut(), id);
    for _ in 0..frames {
        wait_for_files::<L>(app);
        app.update();
    }
    if is_automatic {
        app.insert_resource(TimeUpdateStrategy::Automatic);
    }
    let Some(profile) = finish::<L>(app.world_mut()) else {
        let trees = app.world().resource::<Trees<L>>();
        let errors: String = trees.errors().map(|error| format!("\n{error}")).collect();
        panic!("no brain ran a tree with the ID `{id}`; there are {trees:?}{errors}");
    };
    profile
}

/// Runs only what loads files, and none of the game's systems.
#[track_caller]
fn wait_for_files<L: Leaves>(app: &mut App) {
    let start = Instant::now();
    while app.world().resource::<Trees<L>>().is_loading() {
        assert!(start.elapsed() < PATIENCE, "a brain's files did not arrive in {PATIENCE:?}");
        std::thread::sleep(Duration::from_millis(1));
        #[cfg(not(target_arch = "wasm32"))]
        bevy_tasks::tick_global_task_pools_on_main_thread();
        bevy_asset::handle_internal_asset_events(app.world_mut());
        app.world_mut().run_system_cached(load_trees::<L>).expect("the plugin has added its resources");
    }
}

fn record<L: Leaves>(world: &mut World, id: &str) {
    world.resource_mut::<Trees<L>>().recording =
        Some(Recording { id: id.to_owned(), profile: Mutex::default() });
}

/// Counts the time of those that are still asleep.
fn finish<L: Leaves>(world: &mut World) -> Option<Profile> {
    let mut trees = world.resource_mut::<Trees<L>>();
    let (recording, clock) = (trees.recording.take()?, trees.clock);
    for mut brain in world.query_filtered::<&mut Brain<L>, Allow<Disabled>>().iter_mut(world) {
        let brain = brain.bypass_change_detection();
        if let Some(mut profile) =
            brain.edition.as_ref().and_then(|edition| recording.profile_of(&edition.tree))
        {
            brain.catch_up(clock);
            profile.iter_mut().for_each(|profile| profile.settle(&mut brain.agent));
        }
    }
    lock(&recording.profile).take()
}
