//! Plays in real time, and prints what each guard is doing once a second. Edit the trees meanwhile.

use std::path::Path;
use std::process::ExitCode;
use std::{env, thread};

use bevy_app::App;
use bevy_asset::AssetServer;
use bevy_ecs::prelude::*;
use bevy_log::LogPlugin;
use bevy_tickwood::{Brain, DebuggerPlugin};
use bevy_time::Time;
use tickwood_bevy_example::corridor::{FRAME, Guard, Intruder, Npc, add_game};

const SECONDS_BETWEEN_INTRUDERS: u32 = 8;

fn main() -> ExitCode {
    let Ok(seconds) = env::args().nth(1).map_or(Ok(30), |seconds| seconds.parse::<u32>()) else {
        eprintln!("usage: tickwood-bevy-example [SECONDS]");
        return ExitCode::from(2);
    };
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets");
    println!("Playing for {seconds} s. Edit the files in {} meanwhile.", assets.join("ai").display());
    let mut app = App::new();
    app.add_plugins((LogPlugin::default(), DebuggerPlugin::new("Corridor")));
    add_game(&mut app, &assets);
    let tree = app.world().resource::<AssetServer>().load("ai/guard.xml");
    for (name, place) in [("Ada", 0.0), ("Bo", 18.0)] {
        app.world_mut().spawn((Name::new(name), Guard { place }, Brain::<Npc>::new(tree.clone())));
    }
    for second in 1..=seconds {
        if second % SECONDS_BETWEEN_INTRUDERS == 2 {
            app.world_mut().spawn(Intruder { place: 10.0, pursuers: 0 });
        }
        // By the game's time, which stands still at a breakpoint.
        while app.world().resource::<Time>().elapsed().as_secs() < second.into() {
            app.update();
            thread::sleep(FRAME);
        }
        println!("{second:3} s{}", describe_guards(app.world_mut()));
    }
    ExitCode::SUCCESS
}

fn describe_guards(world: &mut World) -> String {
    let describe = |(guard, brain): (&Guard, &Brain<Npc>)| {
        let leaf = brain.agent().and_then(|agent| agent.running_nodes().pop());
        format!("   at {:5.1} m: {:<8}", guard.place, leaf.map_or("-", |leaf| leaf.label()))
    };
    world.query::<(&Guard, &Brain<Npc>)>().iter(world).map(describe).collect()
}
