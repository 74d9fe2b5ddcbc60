//! A running leaf ends exactly once, in both styles.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_tickwood::prelude::*;

use crate::stage::{Calls, Journal, Npc, Stage};

const BOTH: &str = "<Parallel><Hold/><Work n='1'/></Parallel>";

#[test]
fn despawning_removing_or_replacing_a_brain_halts_its_leaves_once() {
    type Ending = fn(&mut Stage, Entity);
    let endings: [Ending; 3] = [
        |stage, npc| assert!(stage.world().despawn(npc)),
        |stage, npc| _ = stage.world().entity_mut(npc).remove::<Brain<Npc>>(),
        |stage, npc| {
            let other = stage.brain::<Npc>("<Sleep duration='1h'/>");
            stage.world().entity_mut(npc).insert(other);
        },
    ];
    for (number, end) in endings.iter().enumerate() {
        for is_in_squad in [false, true] {
            let mut stage = Stage::new();
            let (npc, squad) = (stage.npc(BOTH), stage.world().spawn_empty().id());
            if is_in_squad {
                stage.world().entity_mut(npc).insert(InSquad(squad));
            }
            assert_eq!(stage.play(3), "+1");
            end(&mut stage, npc);
            assert_eq!(stage.journal(), "halt, -1", "ending {number}");
            assert_eq!(stage.play(3), "", "ending {number}");
        }
    }
}

#[test]
fn a_new_brain_starts_its_own_task_after_the_old_one_is_gone() {
    let mut stage = Stage::new();
    let npc = stage.npc(BOTH);
    stage.play(1);
    let other = stage.brain::<Npc>("<Work n='2'/>");
    stage.world().entity_mut(npc).insert(other);
    assert_eq!(stage.play(3), "halt, -1, +2");
}

#[test]
fn a_leaf_can_despawn_its_own_entity_while_a_task_starts() {
    let mut stage = Stage::new();
    stage.npc("<Parallel><Vanish/><Work n='1'/></Parallel>");
    assert_eq!(stage.play(3), "halt");
}

#[test]
fn a_disabled_entity_is_not_ticked_and_is_still_halted() {
    let mut stage = Stage::new();
    let npc = stage.npc("<Hold/>");
    stage.play(2);
    stage.world().entity_mut(npc).insert(Disabled);
    stage.play(2);
    assert_eq!(stage.calls(npc), 2);
    stage.world().despawn(npc);
    assert_eq!(stage.journal(), "halt");
}

#[test]
fn a_task_goes_even_where_no_halt_can_be_called() {
    let mut stage = Stage::new();
    let [bodiless, overwritten] = [stage.npc(BOTH), stage.npc(BOTH)];
    stage.play(1);
    stage.world().entity_mut(bodiless).remove::<Calls>().remove::<Brain<Npc>>();
    assert_eq!(stage.play(1), "-1");
    let other = stage.brain::<Npc>("<Work n='2'/>");
    *stage.world().get_mut(overwritten).unwrap() = other;
    assert_eq!(stage.play(2), "-1, +2");
}

#[test]
fn a_brain_that_runs_once_is_removed_and_says_how_it_ended() {
    let mut stage = Stage::new();
    stage.app.add_observer(|end: On<TreeFinished>, journal: Res<Journal>| {
        journal.write(format!("{:?}", end.status))
    });
    let brain = stage.brain("<Sequence><Say n='1'/><Sleep duration='200ms'/><AlwaysFailure/></Sequence>");
    let npc = stage.spawn(brain.once());
    assert_eq!(stage.play(10), "1, Failure");
    assert!(!stage.world().entity(npc).contains::<Brain<Npc>>());
}
