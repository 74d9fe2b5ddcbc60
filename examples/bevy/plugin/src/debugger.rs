//! tickwood's live debugger, fed by every brain of the app.

use std::any::type_name;
use std::collections::{BTreeMap, BTreeSet};

use bevy_app::{App, First, Plugin, PreUpdate};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::InternedScheduleLabel;
use bevy_time::{Time, TimeSystems, Virtual};
use tickwood::Debugger;

use crate::brain::{Alarm, Brain};
use crate::leaves::Leaves;
use crate::plugin::TickwoodSystems::{Act, Load, Sense, Think};
use crate::think::think;
use crate::trees::{Trees, load_trees};

/// Serves a page that shows every brain at work, listed by its entity's `Name`. It logs the address to open.
///
/// A breakpoint holds the [`TickwoodSystems`](crate::TickwoodSystems) and pauses `Time<Virtual>`. Whoever has the
/// address can set the brains' keys, so leave the `debugger` feature out of a game that you ship.
#[derive(Debug)]
pub struct DebuggerPlugin {
    game: String,
    port: Option<u16>,
}

impl DebuggerPlugin {
    /// The address is kept under the game's name, so that an open page finds it again after a restart.
    pub fn new(game: &str) -> DebuggerPlugin {
        DebuggerPlugin { game: game.to_owned(), port: None }
    }

    /// Serves on this port. With 0 it takes any that is free, and keeps nothing.
    #[must_use]
    pub fn with_port(mut self, port: u16) -> DebuggerPlugin {
        self.port = Some(port);
        self
    }
}

impl Plugin for DebuggerPlugin {
    fn build(&self, app: &mut App) {
        match Debugger::start_with(&self.game, self.port, None) {
            Ok(debugger) => {
                log::info!("The live debugger is at {}", debugger.address());
                let errors = BTreeMap::new();
                app.insert_resource(LiveDebugger {
                    debugger,
                    is_paused: false,
                    has_paused_time: false,
                    errors,
                })
                .add_systems(First, follow_pause.before(TimeSystems));
            }
            Err(error) => log::error!("{error}"),
        }
    }
}

/// The running debugger. The resource is missing if it could not start, which has been logged.
#[derive(Resource, Debug)]
pub struct LiveDebugger {
    debugger: Debugger,
    /// Read once a frame, so that a frame is played whole or not at all.
    is_paused: bool,
    /// A pause that the game made is the game's to end.
    has_paused_time: bool,
    /// Those of each kind's files.
    errors: BTreeMap<&'static str, BTreeSet<String>>,
}

impl LiveDebugger {
    /// What to open in a browser.
    pub fn address(&self) -> String {
        self.debugger.address()
    }

    /// Whether this frame is held, for the game's systems that do not go by `Time`.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }
}

fn follow_pause(mut live: ResMut<LiveDebugger>, mut time: ResMut<Time<Virtual>>) {
    live.is_paused = live.debugger.is_paused();
    if live.is_paused && !time.is_paused() {
        time.pause();
        live.has_paused_time = true;
    } else if !live.is_paused && std::mem::take(&mut live.has_paused_time) {
        time.unpause();
    }
}

/// These systems do nothing in an app without the [`DebuggerPlugin`], which may be added later.
pub(crate) fn watch_kind<L: Leaves>(app: &mut App, schedule: InternedScheduleLabel) {
    let is_playing = |live: Option<Res<LiveDebugger>>| live.is_none_or(|live| !live.is_paused);
    let is_live = resource_exists::<LiveDebugger>;
    app.configure_sets(schedule, (Sense, Think, Act).run_if(is_playing))
        .add_systems(schedule, watch_brains::<L>.in_set(Think).before(think::<L>).run_if(is_live))
        .add_systems(PreUpdate, show_errors::<L>.in_set(Load).after(load_trees::<L>).run_if(is_live));
}

type Watched<L> = (Entity, &'static mut Brain<L>, &'static mut Alarm<L>, Option<Ref<'static, Name>>);

fn watch_brains<L: Leaves>(live: Res<LiveDebugger>, mut brains: Query<Watched<L>>) {
    for (entity, mut brain, mut alarm, name) in &mut brains {
        let watch = &mut brain.bypass_change_detection().watch;
        if name.as_ref().is_some_and(Ref::is_changed) {
            *watch = None;
        }
        let Some(watch) = watch else {
            *watch = Some(Box::new(
                name.map_or_else(|| live.debugger.watch(entity), |name| live.debugger.watch(&*name)),
            ));
            // The page learns of its tree from a tick.
            alarm.ring();
            continue;
        };
        if watch.has_write() {
            alarm.ring();
        }
    }
}

fn show_errors<L: Leaves>(mut live: ResMut<LiveDebugger>, trees: Res<Trees<L>>, mut shown: Local<u64>) {
    if std::mem::replace(&mut *shown, trees.compilations) != trees.compilations {
        live.errors.insert(type_name::<L>(), trees.errors().map(ToString::to_string).collect());
        let errors: Vec<&str> = live.errors.values().flatten().map(String::as_str).collect();
        live.debugger.show_load(&if errors.is_empty() { Ok(()) } else { Err(errors.join("\n")) });
    }
}
