//! Dormant brains, and profiles.

use bevy_tickwood::prelude::*;
use bevy_tickwood::profile;

use crate::stage::{DT, Npc, Stage};

const DAY: &str =
    "<Sequence><Sleep name='nap' duration='3s'/><Say n='1'/><Sleep name='meal' duration='900ms'/></Sequence>";

#[test]
fn a_sleeper_is_not_touched_and_acts_in_the_same_frames_as_one_that_is_kept_awake() {
    let mut stage = Stage::new();
    let [sleeper, twin] = [stage.npc(DAY), stage.npc(DAY)];
    for frame in 1..=100 {
        stage.world().get_mut::<Brain<Npc>>(twin).unwrap().agent_mut();
        stage.play(1);
        assert_eq!(stage.calls(sleeper), stage.calls(twin), "frame {frame}");
        if frame == 30 {
            let clocks = [sleeper, twin].map(|npc| stage.brain_of(npc).agent().unwrap().clock());
            assert_eq!(clocks, [DT, DT * 30]);
        }
    }
    assert_eq!(stage.calls(sleeper), 2);
}

#[test]
fn a_brain_that_is_spawned_late_starts_its_clock_at_zero() {
    let mut stage = Stage::new();
    stage.play(50);
    let npc = stage.npc("<Hold/>");
    stage.play(2);
    assert_eq!(stage.brain_of(npc).agent().unwrap().clock(), DT * 2);
}

#[test]
fn a_profile_counts_the_time_of_sleepers_within_its_frames_and_no_other_tree() {
    let tree = format!("<BehaviorTree ID='Day'>{DAY}</BehaviorTree>");
    let mut stage = Stage::with(TickwoodPlugin::default(), &[("day.xml", &tree)]);
    stage.npc("<Hold/>");
    _ = [(); 2].map(|()| stage.spawn(stage.load("day.xml")));
    let first = profile::<Npc>(&mut stage.app, "Day", 10);
    assert_eq!((first.ticks(), first.time_share("nap").unwrap().round()), (2, 90.0));
    stage.play(16);
    let second = profile::<Npc>(&mut stage.app, "Day", 10);
    assert_eq!(["nap", "meal"].map(|node| second.time_share(node).unwrap().round()), [50.0, 50.0]);
}

#[test]
#[should_panic(expected = "Slep")]
fn a_profile_of_a_broken_tree_shows_its_errors() {
    let mut stage = Stage::new();
    stage.npc("<Slep/>");
    profile::<Npc>(&mut stage.app, "Main", 10);
}
