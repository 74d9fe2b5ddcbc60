//! An app with a folder of assets, and leaves that write a journal.

use std::path::Path;
use std::sync::{Mutex, Once};
use std::time::{Duration, Instant};
use std::{fmt, fs, mem, thread};

use bevy_app::{App, TaskPoolOptions, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, AssetServer, Assets};
use bevy_ecs::lifecycle::{Add, Remove};
use bevy_ecs::prelude::*;
use bevy_log::LogPlugin;
use bevy_log::tracing::field::Field;
use bevy_log::tracing::{Event, Subscriber};
use bevy_log::tracing_subscriber::Layer;
use bevy_log::tracing_subscriber::fmt::Layer as Printer;
use bevy_log::tracing_subscriber::layer::Context;
use bevy_tickwood::TreeFile;
use bevy_tickwood::prelude::*;
use bevy_tickwood::tickwood::In;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use tempfile::TempDir;

pub const DT: Duration = Duration::from_millis(100);

/// Only so that a failure ends. The watcher needs well under a second.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Resource, Default)]
pub struct Journal(Mutex<Vec<String>>);

impl Journal {
    pub fn write(&self, line: impl Into<String>) {
        self.0.lock().unwrap().push(line.into());
    }
}

/// How many times a leaf of the entity has been called.
#[derive(Component, Default)]
pub struct Calls(pub u32);

#[derive(Clone, PartialEq)]
pub struct Job(pub i32);

#[derive(serde::Deserialize)]
pub enum Npc {
    /// Writes `n` in the journal, and succeeds.
    Say { n: In<i32> },
    /// Runs for ever, and needs every tick.
    Hold,
    /// Hands a `Job` to a system.
    Work { n: In<i32> },
    /// Keeps the first `target` in its state, and writes both in the journal.
    Aim { target: InKey<Entity> },
    /// Despawns its own entity, and runs.
    Vanish,
}

impl Leaves for Npc {
    type Body = &'static mut Calls;
    type Senses = Res<'static, Journal>;

    fn tick(&self, cx: &mut Cx<Self>, tick: &mut Tick) -> Status {
        cx.body.0 += 1;
        tick.attempt(|tick| {
            match self {
                Npc::Say { n } => {
                    cx.senses.write(tick.get(n)?.to_string());
                    return Some(Status::Success);
                }
                Npc::Hold => {}
                Npc::Work { n } => return Some(cx.task(tick, Job(tick.get(n)?))),
                Npc::Aim { target } => {
                    let target = tick.get(target)?;
                    let first = *tick.state::<Option<Entity>>().get_or_insert(target);
                    cx.senses.write(format!("{target} {first}"));
                }
                Npc::Vanish => {
                    let entity = cx.entity;
                    cx.commands().entity(entity).despawn();
                }
            }
            Some(Status::Running)
        })
    }

    fn halt(&self, cx: &mut Cx<Self>, _: &mut Tick) {
        if matches!(self, Npc::Hold | Npc::Vanish) {
            cx.senses.write("halt");
        }
    }
}

/// A second kind, with no body.
#[derive(serde::Deserialize)]
pub enum Dog {
    Bark,
}

impl Leaves for Dog {
    type Body = ();
    type Senses = Res<'static, Journal>;

    fn tick(&self, cx: &mut Cx<Self>, tick: &mut Tick) -> Status {
        cx.senses.write(format!("bark {:?}", tick.dt()));
        Status::Success
    }
}

pub struct Stage {
    pub app: App,
    assets: TempDir,
}

impl Stage {
    pub fn new() -> Stage {
        Stage::with(TickwoodPlugin::default(), &[])
    }

    pub fn with(plugin: TickwoodPlugin<Npc>, files: &[(&str, &str)]) -> Stage {
        keep_log();
        let mut stage = Stage { app: App::new(), assets: TempDir::new().unwrap() };
        files.iter().for_each(|(path, text)| stage.write(path, text));
        let assets = AssetPlugin {
            file_path: stage.assets.path().canonicalize().unwrap().to_str().unwrap().to_owned(),
            watch_for_changes_override: Some(!files.is_empty()),
            ..AssetPlugin::default()
        };
        // So that brains are ticked in parallel on any machine.
        let pools = TaskPoolPlugin { task_pool_options: TaskPoolOptions::with_num_threads(6) };
        (stage.app.add_plugins((pools, TimePlugin, assets, plugin)))
            .insert_resource(TimeUpdateStrategy::ManualDuration(DT))
            .init_resource::<Journal>()
            .add_observer(|event: On<Add<Task<Job>>>, jobs: Query<&Task<Job>>, journal: Res<Journal>| {
                journal.write(format!("+{}", jobs.get(event.entity).unwrap().0));
            })
            .add_observer(|event: On<Remove<Task<Job>>>, jobs: Query<&Task<Job>>, journal: Res<Journal>| {
                journal.write(jobs.get(event.entity).map_or("-".to_owned(), |job| format!("-{}", job.0)));
            });
        // No time passes in an app's first frame.
        stage.app.update();
        stage
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.assets.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn folder(&self) -> &Path {
        self.assets.path()
    }

    /// A brain whose tree has these nodes.
    pub fn brain<L: Leaves>(&mut self, nodes: &str) -> Brain<L> {
        let file = TreeFile::from_xml(&format!("<BehaviorTree ID='Main'>{nodes}</BehaviorTree>"));
        Brain::new(self.world().resource_mut::<Assets<TreeFile>>().add(file))
    }

    pub fn load<L: Leaves>(&self, path: &'static str) -> Brain<L> {
        Brain::new(self.app.world().resource::<AssetServer>().load(path))
    }

    pub fn spawn(&mut self, brain: Brain<Npc>) -> Entity {
        self.world().spawn((Calls::default(), brain)).id()
    }

    pub fn npc(&mut self, nodes: &str) -> Entity {
        let brain = self.brain(nodes);
        self.spawn(brain)
    }

    pub fn brain_of(&self, npc: Entity) -> &Brain<Npc> {
        self.app.world().get(npc).unwrap()
    }

    pub fn set<T: Clone + Send + Sync + 'static>(&mut self, npc: Entity, key: &str, value: T) {
        self.world().get_mut::<Brain<Npc>>(npc).unwrap().set(key, value).unwrap();
    }

    pub fn trees(&self) -> &Trees<Npc> {
        self.app.world().resource()
    }

    pub fn calls(&self, npc: Entity) -> u32 {
        self.app.world().get::<Calls>(npc).unwrap().0
    }

    pub fn job(&self, npc: Entity) -> Option<&Task<Job>> {
        self.app.world().get(npc)
    }

    /// What has been written since the last call.
    pub fn journal(&self) -> String {
        mem::take(&mut *self.app.world().resource::<Journal>().0.lock().unwrap()).join(", ")
    }

    /// Returns the journal.
    pub fn play(&mut self, frames: u32) -> String {
        (0..frames).for_each(|_| self.app.update());
        self.journal()
    }

    #[track_caller]
    pub fn play_until(&mut self, mut is_done: impl FnMut(&mut Stage) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < PATIENCE, "it never happened; the journal has {:?}", self.journal());
            self.app.update();
            thread::sleep(Duration::from_millis(5));
        }
    }

    /// Plays until a frame writes just this.
    #[track_caller]
    pub fn play_until_said(&mut self, words: &str) {
        self.play_until(|stage| stage.journal() == words);
    }

    pub fn error(&self, npc: Entity) -> Option<String> {
        self.trees().error(self.brain_of(npc)).map(ToString::to_string)
    }

    #[track_caller]
    pub fn play_until_error(&mut self, npc: Entity, words: &str) {
        self.play_until(|stage| stage.error(npc).is_some_and(|error| error.contains(words)));
    }
}

/// Bevy's log is one for all tests, so each looks for words of its own.
static LOG: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// The levels of the entries that have these words.
pub fn logged(words: &str) -> Vec<String> {
    let log = LOG.lock().unwrap();
    log.iter()
        .filter(|entry| entry.contains(words))
        .map(|entry| entry.split(' ').next().unwrap().to_owned())
        .collect()
}

fn keep_log() {
    struct Keeper;

    impl<S: Subscriber> Layer<S> for Keeper {
        fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
            event.record(&mut |field: &Field, value: &dyn fmt::Debug| {
                if field.name() == "message" {
                    LOG.lock().unwrap().push(format!("{} {value:?}", event.metadata().level()));
                }
            });
        }
    }

    static IS_KEPT: Once = Once::new();
    IS_KEPT.call_once(|| {
        App::new().add_plugins(LogPlugin {
            custom_layer: |_| Some(Box::new(Keeper)),
            fmt_layer: |_| Some(Box::new(Printer::default().with_test_writer())),
            ..LogPlugin::default()
        });
    });
}
