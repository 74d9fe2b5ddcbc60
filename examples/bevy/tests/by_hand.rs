//! The game without the plugin. It runs on a copy of the assets, which the tests edit on disk.

use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, thread};

use bevy_app::App;
use bevy_asset::{AssetServer, Assets, Handle};
use bevy_ecs::prelude::*;
use tempfile::TempDir;
use tickwood_bevy_example::game::{FRAME, Guard, Intruder};
use tickwood_bevy_example::glue::{Brain, TreeFile};

/// Only so that a failure ends. The watcher needs well under a second.
const PATIENCE: Duration = Duration::from_secs(60);

struct Stage {
    app: App,
    tree: Handle<TreeFile>,
    assets: TempDir,
}

impl Stage {
    fn new() -> Stage {
        Stage::with_edit("patrol.xml", "", "")
    }

    /// The guards patrol and chase for ever, so how long the watcher takes changes nothing.
    fn with_edit(file: &str, from: &str, to: &str) -> Stage {
        let assets = TempDir::new().unwrap();
        fs::create_dir(assets.path().join("ai")).unwrap();
        for name in ["guard.xml", "patrol.xml"] {
            let original = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/ai").join(name);
            fs::copy(original, assets.path().join("ai").join(name)).unwrap();
        }
        edit(assets.path(), "patrol.xml", r#"place="20""#, r#"place="1e6""#);
        edit(assets.path(), "guard.xml", r#"speed="3""#, r#"speed="0""#);
        edit(assets.path(), file, from, to);
        let app = tickwood_bevy_example::app(&assets.path().canonicalize().unwrap());
        let tree = app.world().resource::<AssetServer>().load("ai/guard.xml");
        Stage { app, tree, assets }
    }

    fn edit(&self, file: &str, from: &str, to: &str) {
        edit(self.assets.path(), file, from, to);
    }

    #[track_caller]
    fn run_until(&mut self, is_done: impl Fn(&mut Stage) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < PATIENCE, "it never happened; the tree's error is {:?}", self.error());
            self.app.update();
            thread::sleep(Duration::from_millis(5));
        }
    }

    fn spawn_guard(&mut self) -> Entity {
        self.app.world_mut().spawn((Guard::default(), Brain::new(self.tree.clone(), 0))).id()
    }

    /// Some guards, and the intruder that all are chasing.
    fn start_chase(&mut self, guards: u32) -> (Vec<Entity>, Entity) {
        let intruder = self.app.world_mut().spawn(Intruder { place: 5.0, pursuers: 0 }).id();
        let spawned = (0..guards).map(|_| self.spawn_guard()).collect();
        self.run_until(|stage| stage.pursuers(intruder) == guards);
        (spawned, intruder)
    }

    fn pursuers(&self, intruder: Entity) -> u32 {
        self.app.world().get::<Intruder>(intruder).unwrap().pursuers
    }

    fn blackboard(&self, guard: Entity) -> Option<Entity> {
        self.app.world().get::<Brain>(guard)?.agent()?.get("intruder").unwrap()
    }

    /// In whole metres a second, over the next frame.
    fn speed(&mut self, guard: Entity) -> i32 {
        let place = |app: &App| app.world().get::<Guard>(guard).unwrap().place;
        let before = place(&self.app);
        self.app.update();
        ((place(&self.app) - before) / FRAME.as_secs_f32()).round() as i32
    }

    fn error(&self) -> Option<String> {
        let file = self.app.world().resource::<Assets<TreeFile>>().get(&self.tree)?;
        file.0.as_ref().err().map(ToString::to_string)
    }

    #[track_caller]
    fn run_until_error(&mut self, words: &str) {
        self.run_until(|stage| stage.error().is_some_and(|error| error.contains(words)));
    }
}

fn edit(assets: &Path, file: &str, from: &str, to: &str) {
    let path = assets.join("ai").join(file);
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.contains(from), "{file} has no {from}");
    fs::write(path, text.replace(from, to)).unwrap();
}

#[test]
fn editing_an_included_file_changes_a_running_guard() {
    let mut stage = Stage::new();
    let guard = stage.spawn_guard();
    stage.run_until(|stage| stage.speed(guard) == 2);
    stage.edit("patrol.xml", r#"speed="2""#, r#"speed="7""#);
    stage.run_until(|stage| stage.speed(guard) == 7);
}

#[test]
fn a_broken_file_leaves_the_old_tree_running_until_it_is_mended() {
    let mut stage = Stage::new();
    let guard = stage.spawn_guard();
    stage.run_until(|stage| stage.speed(guard) == 2);

    stage.edit("patrol.xml", r#"speed="2""#, r#"sped="9""#);
    stage.run_until_error("ai/patrol.xml:3");
    let latecomer = stage.spawn_guard();
    for _ in 0..5 {
        assert_eq!([stage.speed(guard), stage.speed(latecomer)], [2, 2]);
    }

    stage.edit("patrol.xml", "sped", "speed");
    stage.run_until(|stage| stage.speed(guard) == 9);
    assert_eq!((stage.speed(latecomer), stage.error()), (9, None));
}

#[test]
fn an_include_that_is_broken_from_the_start_is_watched_too() {
    let mut stage = Stage::with_edit("patrol.xml", "<Sleep", "<Slep");
    let guard = stage.spawn_guard();
    stage.run_until_error("Slep");
    assert_eq!(stage.speed(guard), 0);
    stage.edit("patrol.xml", "<Slep", "<Sleep");
    stage.run_until(|stage| stage.speed(guard) == 2);
}

#[test]
fn an_include_that_is_missing_or_outside_the_assets_is_named() {
    Stage::with_edit("guard.xml", "patrol.xml", "gone.xml").run_until_error("cannot read `ai/gone.xml`");
    Stage::with_edit("guard.xml", "patrol.xml", "../../out.xml")
        .run_until_error("`../../out.xml` is not a file inside");
}

#[test]
fn an_edit_halts_the_leaf_that_it_removes_and_keeps_the_blackboard() {
    let mut stage = Stage::new();
    let (guards, intruder) = stage.start_chase(1);
    let pursuit = "range=\"6\" found=\"{intruder}\"/>\n        <Chase target=\"{intruder}\" speed=\"0\"/>";
    // She now sees nothing, so nothing can write the key again.
    stage.edit("guard.xml", pursuit, r#"range="-1" found="{intruder}"/><AlwaysSuccess/>"#);
    stage.run_until(|stage| stage.speed(guards[0]) == 2);
    assert_eq!((stage.pursuers(intruder), stage.blackboard(guards[0])), (0, Some(intruder)));
}

#[test]
fn despawning_removing_or_replacing_a_running_agent_halts_it_once() {
    let mut stage = Stage::new();
    let (guards, intruder) = stage.start_chase(500);
    stage.app.world_mut().despawn(guards[0]);
    assert_eq!(stage.pursuers(intruder), 499);
    stage.app.world_mut().entity_mut(guards[1]).remove::<Brain>();
    assert_eq!(stage.pursuers(intruder), 498);
    stage.app.world_mut().entity_mut(guards[2]).insert(Brain::new(stage.tree.clone(), 1));
    assert_eq!(stage.pursuers(intruder), 497);
    stage.app.update();
    assert_eq!(stage.pursuers(intruder), 498);
}

#[test]
fn guards_catch_the_entity_on_their_blackboard_and_go_back_to_patrol() {
    let mut stage = Stage::new();
    let (guards, intruder) = stage.start_chase(2);
    assert_eq!(stage.blackboard(guards[1]), Some(intruder));
    stage.edit("guard.xml", r#"speed="0""#, r#"speed="30""#);
    stage.run_until(|stage| stage.app.world().get_entity(intruder).is_err());
    assert_eq!(stage.speed(guards[0]), 2);
}

#[test]
fn files_that_include_each_other_can_be_saved() {
    let mut stage = Stage::new();
    let patrol = stage.app.world().resource::<AssetServer>().load::<TreeFile>("ai/patrol.xml");
    let guard = stage.spawn_guard();
    stage.run_until(|stage| stage.speed(guard) == 2);
    stage.edit("patrol.xml", "</BehaviorTree>", "</BehaviorTree></root>");
    stage.edit("patrol.xml", "<BehaviorTree", r#"<root><include path="guard.xml"/><BehaviorTree"#);
    stage.run_until_error("include each other");
    stage.run_until(|stage| {
        stage.app.world().resource::<Assets<TreeFile>>().get(&patrol).is_some_and(|file| file.0.is_err())
    });

    stage.edit("patrol.xml", r#"<include path="guard.xml"/>"#, "");
    stage.edit("patrol.xml", r#"speed="2""#, r#"speed="7""#);
    stage.run_until(|stage| stage.speed(guard) == 7);
}
