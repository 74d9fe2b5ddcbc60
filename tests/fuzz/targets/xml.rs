//! Any bytes as a tree file: load, check, compile, run, save, and write it back.
#![no_main]

use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use tickwood::{Children, Error, In, InOut, Library, Mocks, Out, Tree};
use tickwood_fuzz::{Actor, Play, acted, mutate_xml, new_library, save_types, show};

/// Larger trees are only loaded, so that the fuzzer stays quick.
const MOST_NODES: usize = 2000;
const TICKS: usize = 5;

#[derive(serde::Deserialize)]
#[expect(dead_code, reason = "only loaded")]
enum Npc {
    R,
    Go { to: In<(f32, f32)>, pace: Option<Pace>, wait: In<Duration>, seen: Out<bool>, count: InOut<u8> },
    Say { text: In<String>, loud: bool, ids: Vec<i64>, key: Option<char> },
    Twice { child: Children<1, 1> },
}

#[derive(serde::Deserialize)]
enum Pace {
    Walk,
    Run,
}

/// Includes are served from memory, so that no input can name a real file.
fn load(bytes: &[u8]) -> Result<Library, Error> {
    let mut library = new_library();
    library.load_with("main.xml", |path: &Path| match path.to_str() {
        Some("main.xml") => Ok(bytes.to_vec()),
        Some("idle.xml") => Ok(br#"<BehaviorTree ID="Idle"><R/></BehaviorTree>"#.to_vec()),
        _ => Err(ErrorKind::NotFound.into()),
    })?;
    Ok(library)
}

fn play(tree: &Tree<Actor>) -> Play {
    Play::to_the_end(tree.spawn(1), tree, TICKS)
}

fn survives_a_save(tree: &Tree<Actor>) {
    let mut agent = tree.spawn(2);
    Play::ticks(&mut agent, tree, 2);
    let restored = tree.restore(&agent.save(&save_types()).unwrap(), &save_types()).unwrap();
    assert_eq!(Play::to_the_end(restored, tree, 3), Play::to_the_end(agent, tree, 3));
}

fn survives_writing(library: &Library, original: &Play) -> Result<(), Error> {
    let read_back = |written: &str| {
        let copy = load(written.as_bytes()).unwrap_or_else(|error| panic!("{written}{error}"));
        let tree = acted(&copy).unwrap_or_else(|error| panic!("{written}{error}"));
        assert_eq!(&play(&tree), original, "{written}");
        copy
    };
    let written = library.to_xml()?;
    assert_eq!(read_back(&written).to_xml().unwrap(), written);
    read_back(&library.to_btcpp_xml()?.0);
    read_back(&library.to_behavior_xml()?);
    Ok(())
}

fn exercise(bytes: &[u8]) -> Result<(), Error> {
    let library = load(bytes)?;
    show(&library.check());
    // Nearly every file has leaves that this game lacks, and one such message is like the next.
    _ = library.main_tree::<Npc>().map_err(|error| show(&error.diagnostics()[..1]));
    let tree = acted(&library)?;
    if tree.nodes().len() > MOST_NODES {
        return Ok(());
    }
    let mut mocked = Mocks::new().tree(&library, tree.id())?.spawn(0);
    mocked.tick(&mut (), Duration::MAX);
    mocked.halt(&mut ());
    survives_a_save(&tree);
    survives_writing(&library, &play(&tree))
}

fuzz_target!(|bytes: &[u8]| {
    _ = exercise(bytes).map_err(|error| show(error.diagnostics()));
});

fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    mutate_xml(bytes, size, most, seed)
});
