//! Saving in one app, and restoring in another.

use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;
use bevy_tickwood::prelude::*;
use bevy_tickwood::tickwood::{Save, Squad, Types};

use crate::stage::{Stage, logged};

fn save(stage: &Stage, npc: Entity) -> Save {
    let save = stage.trees().save(stage.brain_of(npc)).unwrap().unwrap();
    serde_json::from_str(&serde_json::to_string(&save).unwrap()).unwrap()
}

#[derive(Clone, Debug, PartialEq, MapEntities, serde::Serialize, serde::Deserialize)]
struct Grudge(#[entities] Entity, u32);

#[test]
fn entities_are_mapped_in_keys_lists_state_the_games_types_and_squads() {
    let nodes = "<Keys><Key name='friends' type='Entity[]'/><Key name='grudge' type='Grudge'/></Keys><Aim target='{enemy}'/>";
    let plugin =
        || TickwoodPlugin::default().with_mapped_type::<Grudge>("Spite").with_mapped_type::<Grudge>("Grudge");
    let (mut old, mut new) = (Stage::with(plugin(), &[]), Stage::with(plugin(), &[]));
    let [a, b, c] = [(); 3].map(|()| old.world().spawn_empty().id());
    let brain = old
        .brain(nodes)
        .with_key("enemy", a)
        .with_key("friends", vec![a, b])
        .with_key("grudge", Grudge(a, 9));
    let npc = old.spawn(brain);
    old.play(1);
    old.set(npc, "enemy", b);
    assert_eq!(old.play(1), format!("{b} {a}"));

    // A chain, which shows a value that is mapped twice.
    let mut old_to_new = EntityHashMap::from_iter([(a, b), (b, c)]);
    let mut save = save(&old, npc);
    new.trees().map_entities(&mut save, &mut old_to_new).unwrap();
    let brain = new.brain(nodes).with_save(save);
    let npc = new.spawn(brain);
    assert_eq!(new.play(1), format!("{c} {b}"));
    assert_eq!(new.brain_of(npc).get("friends"), Ok(Some(vec![b, c])));
    assert_eq!(new.brain_of(npc).get("grudge"), Ok(Some(Grudge(b, 9))));
    let keys = new.brain_of(npc).agent().unwrap().keys();
    assert_eq!(keys.iter().find(|key| key.name() == "enemy").unwrap().value(), Some(&*c.to_string()));

    let mut keys = SquadKeys::default();
    keys.set("leader", a).unwrap();
    let mut save = keys.save(old.trees().types()).unwrap();
    new.trees().map_entities(&mut save, &mut old_to_new).unwrap();
    assert_eq!(Squad::restore(&save, new.trees().types()).unwrap().get("leader"), Ok(Some(b)));
}

#[test]
fn a_sleeper_keeps_its_deadline_and_its_task_starts_again() {
    let nodes = "<Parallel><Work n='1'/><Delay duration='2s'><Say n='2'/></Delay></Parallel>";
    let (mut old, mut new) = (Stage::new(), Stage::new());
    let npc = old.npc(nodes);
    old.play(15);
    let brain = new.brain(nodes).with_save(save(&old, npc));
    new.spawn(brain);
    assert_eq!([old.play(5), new.play(5)], ["", "+1"]);
    assert_eq!([old.play(1), new.play(1)], ["2", "2"]);
}

#[test]
fn a_save_finds_its_archetype() {
    let file = "<root main_tree_to_execute='Guard'>
        <BehaviorTree ID='Guard'><Keys><Key name='sight' default='1'/></Keys><Say n='{sight}'/></BehaviorTree>
        <BehaviorTree ID='Sniper' extends='Guard'><Keys><Key name='sight' default='40'/></Keys></BehaviorTree></root>";
    let mut stage = Stage::with(TickwoodPlugin::default(), &[("npc.xml", file)]);
    let sniper = stage.spawn(stage.load("npc.xml").with_tree("Sniper"));
    assert_eq!(stage.trees().save(stage.brain_of(sniper)), Ok(None));
    stage.play_until_said("40");
    stage.spawn(stage.load("npc.xml").with_save(save(&stage, sniper)));
    assert_eq!(stage.play(1), "40, 40");
}

#[test]
fn a_save_that_cannot_be_read_is_logged_and_kept() {
    let nodes = "<Hold _while='is_set(grudge)'/>";
    let mut old =
        Stage::with(TickwoodPlugin::default().with_types(Types::new().with::<Grudge>("Forgotten")), &[]);
    let brain = old.brain(nodes).with_key("grudge", Grudge(Entity::PLACEHOLDER, 1));
    let npc = old.spawn(brain);
    old.play(1);
    let (saved, mut new) = (save(&old, npc), Stage::new());
    let brain = new.brain(nodes).with_save(saved.clone());
    let npc = new.spawn(brain);
    new.play(3);
    assert_eq!((new.calls(npc), logged("`Forgotten`")), (0, vec!["ERROR".into()]));
    assert_eq!(save(&new, npc), saved);
}
