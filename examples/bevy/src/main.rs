//! Plays in real time, and prints what each guard is doing once a second. Edit the trees meanwhile.

use std::path::Path;
use std::process::ExitCode;
use std::{env, thread};

use bevy_asset::AssetServer;
use bevy_ecs::prelude::*;
use tickwood_bevy_example::game::{FRAME, Guard, Intruder};
use tickwood_bevy_example::glue::Brain;

const SECONDS_BETWEEN_INTRUDERS: u32 = 8;

fn main() -> ExitCode {
    let Ok(seconds) = env::args().nth(1).map_or(Ok(30), |seconds| seconds.parse::<u32>()) else {
        eprintln!("usage: tickwood-bevy-example [SECONDS]");
        return ExitCode::from(2);
    };
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets");
    println!("Playing for {seconds} s. Edit the files in {} meanwhile.", assets.join("ai").display());
    let mut app = tickwood_bevy_example::app(&assets);
    let tree = app.world().resource::<AssetServer>().load("ai/guard.xml");
    for (seed, place) in [(0, 0.0), (1, 18.0)] {
        app.world_mut().spawn((Guard { place }, Brain::new(tree.clone(), seed)));
    }
    for second in 1..=seconds {
        if second % SECONDS_BETWEEN_INTRUDERS == 2 {
            app.world_mut().spawn(Intruder { place: 10.0, pursuers: 0 });
        }
        for _ in 0..1000 / FRAME.as_millis() {
            app.update();
            thread::sleep(FRAME);
        }
        println!("{second:3} s{}", describe_guards(app.world_mut()));
    }
    ExitCode::SUCCESS
}

fn describe_guards(world: &mut World) -> String {
    let describe = |(guard, brain): (&Guard, &Brain)| {
        let leaf = brain.agent().and_then(|agent| agent.running_nodes().pop());
        format!("   at {:5.1} m: {:<8}", guard.place, leaf.map_or("-", |leaf| leaf.label()))
    };
    world.query::<(&Guard, &Brain)>().iter(world).map(describe).collect()
}
