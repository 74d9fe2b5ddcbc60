//! Leaves whose work a system does.

use bevy_app::Update;
use bevy_ecs::prelude::*;
use bevy_tickwood::prelude::*;

use crate::stage::{Calls, Job, Stage};

const WORK: &str = "<Selector><Sequence><Work n='1'/><Work n='2'/></Sequence><Work n='3'/></Selector>";

#[test]
fn a_result_moves_the_tree_on_and_the_brain_sleeps_until_then() {
    let mut stage = Stage::new();
    let npc = stage.npc(WORK);
    assert_eq!((stage.play(20), stage.calls(npc)), ("+1".into(), 1));
    stage.job(npc).unwrap().succeed();
    stage.job(npc).unwrap().fail();
    assert!(stage.job(npc).unwrap().is_finished());
    assert_eq!(stage.play(1), "-1, +2");
    stage.job(npc).unwrap().fail();
    assert_eq!(stage.play(1), "-2, +3");
}

#[test]
fn a_system_in_act_sees_a_task_in_the_frame_that_starts_it() {
    let mut stage = Stage::new();
    let work = |jobs: Query<&Task<Job>>| jobs.iter().for_each(Task::succeed);
    stage.app.add_systems(Update, work.in_set(TickwoodSystems::Act));
    stage.npc(WORK);
    assert_eq!([(); 4].map(|()| stage.play(1)), ["+1", "-1, +2", "-2", "+1"]);
}

#[test]
fn an_interruption_removes_the_task_and_its_late_result_is_not_the_next_ones() {
    let mut stage = Stage::new();
    let npc = stage.npc(
        "<ReactiveSelector><OnEvent key='{noise}'><Work n='2'/></OnEvent><Work n='1'/></ReactiveSelector>",
    );
    stage.play(1);
    stage.job(npc).unwrap().succeed();
    stage.set(npc, "noise", true);
    assert_eq!(stage.play(5), "-1, +2");
}

#[test]
fn a_task_that_is_halted_in_the_tick_that_starts_it_never_appears() {
    let mut stage = Stage::new();
    stage.npc("<Parallel failure_count='1'><Work n='1'/><AlwaysFailure/></Parallel>");
    assert_eq!(stage.play(3), "");
}

#[test]
fn a_task_that_the_game_removes_or_another_leaf_replaces_fails() {
    let mut stage = Stage::new();
    let npc = stage.npc(WORK);
    stage.play(1);
    stage.world().entity_mut(npc).remove::<Task<Job>>();
    assert_eq!(stage.play(2), "-1, +3");

    let npc = stage.npc("<Parallel><Selector><Work n='4'/><Say n='0'/></Selector><Work n='5'/></Parallel>");
    assert_eq!((stage.play(5), stage.job(npc).unwrap().0), ("+4, 0".into(), 5));
}

#[test]
fn a_task_follows_its_key_and_otherwise_keeps_the_systems_changes() {
    let mut stage = Stage::new();
    let brain = stage.brain("<Work n='{n}'/>").with_key("n", 1);
    let npc = stage.spawn(brain);
    stage.play(1);
    stage.world().get_mut::<Task<Job>>(npc).unwrap().0 = 7;
    stage.set(npc, "n", 1);
    assert_eq!((stage.play(1), stage.job(npc).unwrap().0), (String::new(), 7));
    stage.set(npc, "n", 2);
    assert_eq!((stage.play(1), stage.job(npc).unwrap().0), (String::new(), 2));
}

#[test]
fn a_result_waits_for_an_entity_that_lacks_its_body() {
    let mut stage = Stage::new();
    let npc = stage.npc(WORK);
    stage.play(1);
    stage.world().entity_mut(npc).remove::<Calls>();
    stage.job(npc).unwrap().succeed();
    assert_eq!(stage.play(2), "");
    stage.world().entity_mut(npc).insert(Calls(0));
    assert_eq!(stage.play(1), "-1, +2");
}
