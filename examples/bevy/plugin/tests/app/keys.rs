//! The game's way to a brain's keys.

use bevy_ecs::prelude::*;
use bevy_tickwood::prelude::*;

use crate::stage::{Npc, Stage, logged};

#[derive(EntityEvent)]
pub struct Noise {
    pub entity: Entity,
    pub volume: i32,
}

#[test]
fn keys_are_set_before_the_first_tick_though_the_file_comes_later() {
    let tree = "<BehaviorTree><Keys><Key name='a' default='0'/></Keys><Sequence><Say n='{a}'/><Say n='{b}'/><Hold/></Sequence></BehaviorTree>";
    let mut stage = Stage::with(TickwoodPlugin::default(), &[("npc.xml", tree)]);
    let npc = stage.spawn(stage.load("npc.xml").with_key("a", 1).with_key("b", 2));
    stage.set(npc, "b", 3);
    assert_eq!(stage.brain_of(npc).get::<i32>("a"), Ok(None));
    stage.play_until_said("1, 3");
    assert_eq!(stage.brain_of(npc).get("a"), Ok(Some(1)));
}

#[test]
fn a_wrong_key_is_logged_once_before_the_start_and_is_an_error_after_it() {
    let mut stage = Stage::new();
    let file = stage.brain::<Npc>("<Say n='{appetite}'/>").file().clone();
    let npcs =
        [1, 2].map(|n| stage.spawn(Brain::new(file.clone()).with_key("apetite", n).with_key("appetite", 4)));
    assert_eq!((stage.play(1), logged("no key `apetite`")), ("4, 4".into(), vec!["ERROR".into()]));
    let error = stage.world().get_mut::<Brain<Npc>>(npcs[0]).unwrap().set("appetite", true).unwrap_err();
    assert!(error.to_string().contains("is `i32`, not `bool`"), "{error}");
}

#[test]
fn an_entity_event_wakes_its_target_alone() {
    let mut stage =
        Stage::with(TickwoodPlugin::default().with_event("noise", |noise: &Noise| noise.volume), &[]);
    let listens = "<ReactiveSelector><OnEvent key='{noise}'><Say n='{noise}'/></OnEvent><Sleep duration='1h'/></ReactiveSelector>";
    let [near, _far, deaf] = [listens, listens, "<Sleep duration='1h'/>"].map(|nodes| stage.npc(nodes));
    let rock = stage.world().spawn_empty().id();
    assert_eq!(stage.play(5), "");
    for (entity, volume) in [(near, 7), (deaf, 8), (rock, 9)] {
        stage.world().trigger(Noise { entity, volume });
    }
    assert_eq!(stage.play(5), "7");
    assert_eq!(stage.brain_of(deaf).get("noise"), Ok(Some(8)));
    assert_eq!(stage.trees().tree(stage.brain_of(near)).unwrap().warnings(), []);
}

#[test]
fn any_observer_can_write_a_key() {
    #[derive(Event)]
    struct Dawn;

    let mut stage = Stage::new();
    stage.app.add_observer(|_: On<Dawn>, mut brains: Query<&mut Brain<Npc>>| -> Result {
        Ok(brains.iter_mut().try_for_each(|mut brain| brain.set("dawn", true))?)
    });
    let nodes = "<ReactiveSelector><OnEvent key='{dawn}'><Say n='1'/></OnEvent><Sleep duration='1h'/></ReactiveSelector>";
    _ = [stage.npc(nodes), stage.npc(nodes)];
    stage.play(3);
    stage.world().trigger(Dawn);
    assert_eq!(stage.play(3), "1, 1");
}

#[test]
fn a_seed_decides_a_brains_random_numbers_and_by_default_they_differ() {
    let mut stage = Stage::new();
    let file = stage.brain::<Npc>("<Script code='luck := random(0, 1)'/>").file().clone();
    let brain = || Brain::new(file.clone());
    let npcs = [brain().with_seed(5), brain().with_seed(5), brain(), brain()].map(|brain| stage.spawn(brain));
    stage.play(1);
    let luck = npcs.map(|npc| stage.brain_of(npc).get::<f64>("luck").unwrap().unwrap());
    assert!(luck[0] == luck[1] && luck[2] != luck[3], "{luck:?}");
}

#[test]
fn a_fault_is_logged_once_with_its_line() {
    let mut stage = Stage::new();
    let file = stage.brain::<Npc>("<Say n='{fraction}'/>").file().clone();
    _ = [1.5, 2.5].map(|value| stage.spawn(Brain::new(file.clone()).with_key("fraction", value)));
    stage.play(5);
    assert_eq!(logged("`fraction` holds"), ["WARN"]);
}
