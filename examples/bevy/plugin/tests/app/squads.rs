//! Keys that brains share.

use bevy_ecs::prelude::*;
use bevy_tickwood::prelude::*;

use crate::keys::Noise;
use crate::stage::{Dog, Stage, logged};

fn on_alarm(nodes: &str) -> String {
    format!(
        "<ReactiveSelector><OnEvent key='{{$alarm}}'>{nodes}</OnEvent><Sleep duration='1h'/></ReactiveSelector>"
    )
}

fn squad_of(stage: &mut Stage, members: &[Entity]) -> Entity {
    stage.world().spawn_empty().add_related::<InSquad>(members).id()
}

#[test]
fn the_games_write_wakes_the_members_of_that_squad() {
    let mut stage =
        Stage::with(TickwoodPlugin::default().with_event("$alarm", |noise: &Noise| noise.volume), &[]);
    let [a, b, other] = [(); 3].map(|()| stage.npc(&on_alarm("<Say n='{$alarm}'/>")));
    let squad = squad_of(&mut stage, &[a, b]);
    squad_of(&mut stage, &[other]);
    assert_eq!(stage.play(3), "");
    stage.world().get_mut::<SquadKeys>(squad).unwrap().set("alarm", 1).unwrap();
    assert_eq!(stage.play(3), "1, 1");
    for (entity, volume) in [(a, 2), (squad, 3)] {
        stage.world().trigger(Noise { entity, volume });
        assert_eq!(stage.play(3), format!("{volume}, {volume}"));
    }
}

#[test]
fn a_members_write_wakes_those_before_and_after_it_and_those_of_another_kind() {
    let mut stage = Stage::new();
    stage.app.add_plugins(TickwoodPlugin::<Dog>::default());
    let scout =
        "<Sequence><Sleep duration='1s'/><Script code='$alarm := 1'/><Sleep duration='1h'/></Sequence>";
    let members = [&on_alarm("<Say n='1'/>"), scout, &on_alarm("<Say n='3'/>")].map(|nodes| stage.npc(nodes));
    let (squad, dog) = (squad_of(&mut stage, &members), stage.brain::<Dog>(&on_alarm("<Bark/>")));
    stage.world().spawn((dog, InSquad(squad)));
    assert_eq!(stage.play(10), "");
    let journal = stage.play(2);
    let mut heard: Vec<_> = journal.split(", ").collect();
    heard.sort_unstable();
    assert_eq!(heard, ["1", "3", "bark 100ms"]);

    stage.play(2);
    let clocks = |stage: &Stage| members.map(|npc| stage.brain_of(npc).agent().unwrap().clock());
    let before = clocks(&stage);
    assert_eq!((stage.play(10), clocks(&stage)), (String::new(), before), "they sleep again");
}

#[test]
fn a_halt_writes_to_the_squad() {
    let mut stage = Stage::new();
    let nodes = "<Sequence><Script code='$busy += 1'/><Hold _onHalted='$busy -= 1'/></Sequence>";
    let members = [(); 3].map(|()| stage.npc(nodes));
    let squad = squad_of(&mut stage, &members);
    stage.world().get_mut::<SquadKeys>(squad).unwrap().set("busy", 0).unwrap();
    stage.play(2);
    stage.world().despawn(members[1]);
    assert_eq!(stage.world().get::<SquadKeys>(squad).unwrap().get("busy"), Ok(Some(2)));
}

#[test]
fn joining_a_squad_or_losing_it_wakes_a_sleeper() {
    let mut stage = Stage::new();
    let npc = stage.npc("<ReactiveSelector><When><ScriptCondition code='is_set($order)'/><Work n='{$order}'/></When><Work n='0'/></ReactiveSelector>");
    let mut keys = SquadKeys::default();
    keys.set("order", 5).unwrap();
    let squad = stage.world().spawn(keys).id();
    assert_eq!(stage.play(3), "+0");
    stage.world().entity_mut(npc).insert(InSquad(squad));
    assert_eq!(stage.play(1), "-0, +5");
    stage.world().despawn(squad);
    assert_eq!(stage.play(1), "-5, +0");
}

#[test]
fn a_key_of_the_wrong_type_is_logged_and_holds_the_member_until_it_is_mended() {
    let mut stage = Stage::new();
    let npc = stage.npc("<Say n='{$rations}'/>");
    let squad = squad_of(&mut stage, &[npc]);
    stage.world().get_mut::<SquadKeys>(squad).unwrap().set("rations", true).unwrap();
    assert_eq!(
        (stage.play(3), logged("in the squad, the key `$rations`")),
        (String::new(), vec!["ERROR".into()])
    );
    let mut keys = stage.world().get_mut::<SquadKeys>(squad).unwrap();
    keys.take::<bool>("rations").unwrap();
    keys.set("rations", 2).unwrap();
    assert_eq!(stage.play(1), "2");
}
