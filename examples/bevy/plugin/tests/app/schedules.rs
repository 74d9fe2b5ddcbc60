//! When brains are ticked, and on which threads.

use std::collections::HashSet;
use std::sync::{Condvar, Mutex};
use std::thread::{self, ThreadId};
use std::time::Duration;

use bevy_app::{FixedUpdate, Update};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_tickwood::prelude::*;
use bevy_time::{Fixed, Time};

use crate::stage::{Calls, Dog, Journal, Npc, Stage};

#[test]
fn two_kinds_have_their_own_schedules_and_can_share_an_entity() {
    let mut stage = Stage::new();
    stage
        .app
        .add_plugins(TickwoodPlugin::<Dog>::new(FixedUpdate))
        .insert_resource(Time::<Fixed>::from_hz(20.0));
    let (npc, dog) = (stage.npc("<Say n='1'/>"), stage.brain::<Dog>("<Bark/>"));
    stage.world().entity_mut(npc).insert(dog);
    assert_eq!(stage.play(1), "bark 50ms, bark 50ms, 1");
}

#[test]
fn a_schedule_that_the_game_runs_by_hand_ticks_only_then() {
    #[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct Turn;

    let mut stage = Stage::with(TickwoodPlugin::new(Turn), &[]);
    stage.npc("<Say n='1'/>");
    assert_eq!(stage.play(10), "");
    stage.world().run_schedule(Turn);
    assert_eq!(stage.journal(), "1");
}

#[test]
fn the_sets_run_in_order() {
    let mut stage = Stage::new();
    let sense = |mut brain: Single<&mut Brain<Npc>>| brain.set("n", 5).unwrap();
    let act = |journal: Res<Journal>| journal.write("act");
    stage.app.add_systems(Update, (act.in_set(TickwoodSystems::Act), sense.in_set(TickwoodSystems::Sense)));
    stage.npc("<Say n='{n}'/>");
    assert_eq!(stage.play(1), "5, act");
}

#[derive(Resource, Default)]
struct Threads(Mutex<HashSet<ThreadId>>, Condvar);

#[derive(serde::Deserialize)]
enum Runner {
    /// Waits until a second thread has come here, and then writes its entity in the journal, by a command.
    Meet,
}

impl Leaves for Runner {
    type Body = ();
    type Senses = Res<'static, Threads>;

    fn tick(&self, cx: &mut Cx<Self>, _: &mut Tick) -> Status {
        let (Threads(threads, arrival), entity) = (&**cx.senses, cx.entity);
        threads.lock().unwrap().insert(thread::current().id());
        arrival.notify_all();
        let waited =
            arrival.wait_timeout_while(threads.lock().unwrap(), Duration::from_secs(60), |all| all.len() < 2);
        assert!(!waited.unwrap().1.timed_out(), "one thread ticked them all");
        cx.commands().queue(move |world: &mut World| world.resource::<Journal>().write(entity.to_string()));
        Status::Success
    }
}

#[test]
fn brains_and_squads_are_ticked_in_parallel_and_their_commands_come_in_a_fixed_order() {
    for are_in_squads in [false, true] {
        let mut stage = Stage::new();
        stage.app.add_plugins(TickwoodPlugin::<Runner>::default()).init_resource::<Threads>();
        let file = stage.brain::<Runner>("<Meet/>").file().clone();
        for _ in 0..100 {
            let runner = stage.world().spawn((Calls(0), Brain::<Runner>::new(file.clone()))).id();
            if are_in_squads {
                stage.world().spawn_empty().add_one_related::<InSquad>(runner);
            }
        }
        let first = stage.play(1);
        assert_eq!(first.split(", ").count(), 100);
        (0..20).for_each(|_| assert_eq!(stage.play(1), first));
    }
}
