//! The game, on its own assets.

use std::path::Path;

use bevy_app::App;
use bevy_asset::AssetServer;
use bevy_tickwood::{Brain, profile};
use tickwood_bevy_example::corridor::{Guard, Intruder, Npc, add_game};

#[test]
fn a_guard_patrols_catches_an_intruder_and_patrols_again() {
    let mut app = App::new();
    add_game(&mut app, &Path::new(env!("CARGO_MANIFEST_DIR")).join("assets"));
    let brain = Brain::<Npc>::new(app.world().resource::<AssetServer>().load("ai/guard.xml"));
    let guard = app.world_mut().spawn((Guard::default(), brain)).id();
    let place = |app: &App| app.world().get::<Guard>(guard).unwrap().place.round();

    profile::<Npc>(&mut app, "Guard", 100).assert_time_share("Patrol", 100.0..=100.0);
    assert_eq!(place(&app), 10.0);

    let intruder = app.world_mut().spawn(Intruder { place: 4.0, pursuers: 0 }).id();
    app.update();
    assert_eq!(app.world().get::<Intruder>(intruder).unwrap().pursuers, 1);
    profile::<Npc>(&mut app, "Guard", 80).assert_time_share("pursue", 45.0..=55.0);
    assert!(app.world().get_entity(intruder).is_err());
    assert_eq!(place(&app), 8.0);
}
