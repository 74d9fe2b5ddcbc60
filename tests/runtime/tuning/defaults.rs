//! What a declared key holds: at first, after writes, and after a reload or a restore.

use std::time::Duration;

use tickwood::{Agent, Library, Mocks, Squad, Status, Tree};

use super::{file, first, library, load, tree};
use crate::types::{Alert, Npc, Vec2, types};

fn tick(agent: &mut Agent<Npc>) -> Status {
    agent.tick(&mut (), Duration::ZERO)
}

#[test]
fn an_agent_starts_with_defaults_of_every_type() {
    let keys = "<Key name='armed' type='bool' default='TRUE'/><Key name='shots' type='int' default='3'/>
        <Key name='sight' type='real' default='12'/><Key name='word' type='text' default='007'/>
        <Key name='rest' type='duration' default='1.5s'/><Key name='alert' type='Alert' default='Wary'/>
        <Key name='route' type='Vec2[]' default='0,0;8,0'/><Key name='odds' type='real[]' default='1;0.5'/>
        <Key name='nobody' type='text[]' default=''/><Key name='noise' type='Vec2' default=''/>";
    let agent = load(&tree("Main", keys, "<AlwaysSuccess/>")).spawn(0);
    assert_eq!(agent.get("armed"), Ok(Some(true)));
    assert_eq!(agent.get("shots"), Ok(Some(3)));
    assert_eq!(agent.get("sight"), Ok(Some(12.0)));
    assert_eq!(agent.get("word"), Ok(Some("007".to_owned())));
    assert_eq!(agent.get("rest"), Ok(Some(Duration::from_millis(1500))));
    assert_eq!(agent.get("alert"), Ok(Some(Alert::Wary)));
    assert_eq!(agent.get("route"), Ok(Some(vec![Vec2 { x: 0.0, y: 0.0 }, Vec2 { x: 8.0, y: 0.0 }])));
    assert_eq!(agent.get("odds"), Ok(Some(vec![1.0, 0.5])));
    assert_eq!(agent.get("nobody"), Ok(Some(Vec::<String>::new())));
    assert_eq!(agent.get::<Vec2>("noise"), Ok(None));
    assert!(agent.clone().set("alert", 3).is_err());
}

#[test]
fn a_default_takes_its_type_from_a_port_or_else_from_its_looks() {
    let keys = "<Key name='alert' default='Combat'/><Key name='weather' default='Rain'/>
        <Key name='numbers' type='int[]' default='1;2'/>
        <Key name='armed' default='true'/><Key name='shots' default='2'/><Key name='job' default='cook'/>";
    let nodes = "<Sequence><Mirror mood='{alert}'/><Dress weather='{weather}'/><Count numbers='{numbers}'/>
        <ScriptCondition code=\"armed == true &amp;&amp; shots + 1 == 3 &amp;&amp; job == 'cook'\"/></Sequence>";
    let mut agent = load(&tree("Main", keys, nodes)).spawn(0);
    assert_eq!(tick(&mut agent), Status::Success, "{:?}", agent.fault());
    assert_eq!(agent.get("alert"), Ok(Some(Alert::Combat)));
    assert_eq!(agent.get("numbers"), Ok(Some(vec![1i32, 2])));
}

#[test]
fn a_default_and_its_bounds_may_be_the_games_constants() {
    let mut library =
        library(&tree("Main", "<Key name='sight' default='FAR' max='FAR'/>", "<Pace speed='{sight}'/>"));
    assert_eq!(first(&library.add_constant("FAR", 40).main_tree().unwrap(), "sight"), Some(40.0));
}

#[test]
fn a_declared_key_exists_unused_and_draws_no_warning_unwritten() {
    let library = library(&tree("Main", "<Key name='spare'/><Key name='speed'/>", "<Pace speed='{speed}'/>"));
    let tree: Tree<Npc> = library.main_tree().unwrap();
    assert_eq!(tree.keys().collect::<Vec<_>>(), ["spare", "speed"]);
    assert_eq!((tree.warnings(), library.check()), (vec![], vec![]));
}

#[test]
fn a_default_is_no_write_and_a_range_clamps_nothing() {
    let keys = "<Key name='sight' default='12' max='40'/>";
    let mut agent = load(&tree("Main", keys, "<WasEntryUpdated entry='sight'/>")).spawn(0);
    assert_eq!(tick(&mut agent), Status::Failure);
    agent.set("sight", 99).unwrap();
    assert_eq!((tick(&mut agent), tick(&mut agent)), (Status::Success, Status::Failure));
    assert_eq!(agent.get("sight"), Ok(Some(99)));
}

#[test]
fn only_keys_that_nobody_wrote_take_new_defaults() {
    let version = |default: &str| {
        let key = |name| format!("<Key name='{name}' default='{default}'/>");
        let keys = ["untouched", "set", "same", "scripted", "cleared", "unset"].map(key).concat();
        let nodes = "<Sequence><Script code='scripted := 7'/><UnsetBlackboard key='unset'/>
            <WasEntryUpdated entry='untouched'/></Sequence>";
        load(&tree("Main", &keys, nodes))
    };
    for (old, new, untouched) in [("1", "2", Some(2)), ("", "2", Some(2)), ("1", "", None)] {
        let mut agent = version(old).spawn(0);
        agent.set("set", 5).unwrap();
        agent.set("same", 1).unwrap();
        agent.take::<i64>("cleared").unwrap();
        tick(&mut agent);
        let restored = version(new).restore(&agent.save(&types()).unwrap(), &types()).unwrap();
        agent.reload(&version(new), &mut ());
        for mut agent in [agent, restored] {
            let values = ["untouched", "set", "same", "scripted", "cleared", "unset"]
                .map(|key| agent.get(key).unwrap());
            assert_eq!(values, [untouched, Some(5), Some(1), Some(7), None, None]);
            assert_eq!(tick(&mut agent), Status::Failure, "a new default is no update");
            agent.reload(&version("3"), &mut ());
            assert_eq!(agent.get("untouched"), Ok(Some(3)));
        }
    }
}

#[test]
fn a_save_does_not_hold_defaults_so_it_needs_no_type_for_them() {
    let version = |default| {
        load(&tree(
            "Main",
            &format!("<Key name='alert' type='Alert' default='{default}'/>"),
            "<AlwaysSuccess/>",
        ))
    };
    let save = version("Calm").spawn(0).save(&tickwood::Types::new()).unwrap();
    assert_eq!(version("Wary").restore(&save, &types()).unwrap().get("alert"), Ok(Some(Alert::Wary)));
}

#[test]
fn a_restored_value_is_saved_again_even_if_its_count_of_writes_was_lost() {
    let tree = load(&tree("Main", "<Key name='gold' default='1'/>", "<AlwaysSuccess/>"));
    let mut agent = tree.spawn(0);
    agent.set("gold", 5).unwrap();
    let mut json = serde_json::to_value(agent.save(&types()).unwrap()).unwrap();
    json["state"]["keys"][0]["writes"] = 0.into();
    let restored = tree.restore(&serde_json::from_value(json).unwrap(), &types()).unwrap();
    let again = tree.restore(&restored.save(&types()).unwrap(), &types()).unwrap();
    assert_eq!(again.get("gold"), Ok(Some(5)));
}

#[test]
fn a_squad_takes_the_default_of_its_first_member() {
    let tree = load(&tree("Main", "<Key name='$howls' default='10'/>", "<Script code='$howls += 1'/>"));
    let mut pack = Squad::new();
    for wolf in &mut [tree.spawn(1), tree.spawn(2)] {
        pack.lend(wolf, tick).unwrap();
    }
    assert_eq!(pack.get("howls"), Ok(Some(12)));
}

#[test]
fn without_the_game_an_unknown_type_is_a_note_and_its_values_are_text() {
    let keys = "<Key name='alert' type='Alert' default='Calm'/><Key name='rank' type='Rank' default='1' _allow='unknown-type'/>";
    let mut library = Library::new();
    library
        .add_xml("npc.xml", &file(&tree("Main", keys, "<ScriptCondition code=\"alert == 'Calm'\"/>")))
        .unwrap();
    let found = library.check();
    assert!(
        matches!(&found[..], [note] if note.is_note() && note.name() == Some("unknown-type")),
        "{found:?}"
    );
    let mut agent = Mocks::new().tree(&library, "Main").unwrap().spawn(0);
    assert_eq!(agent.tick(&mut (), Duration::ZERO), Status::Success);
    assert!(library.main_tree::<Npc>().unwrap_err().to_string().contains("there is no type `Alert`"));
}
