//! A checksum of every event of a seeded run. `tests/wasm/run` compares it under Node and natively.

use std::hash::Hasher;
use std::time::Duration;

use fnv::FnvHasher;
use tickwood::{Event, Library, Mock, Mocks, Profile, Tree};

/// Above 32 bits, so that a seed cut to a `usize` would show.
const SEED: u64 = 0x5eed_0000_0007;
const AGENTS: u64 = 4;
const TICKS: u64 = 2_000;

fn tree() -> Tree<Mock> {
    let mut library = Library::new();
    library.add_xml("tree.xml", include_str!("tree.xml")).unwrap();
    let mocks = Mocks::new().leaf("Gamble", "40%").unwrap().leaf("Work", "RRSRRRRRRFRS").unwrap();
    mocks.tree(&library, "Mixed").unwrap()
}

/// As text, because hashing a number would depend on the platform's word size and byte order.
fn describe(event: Event) -> String {
    let node = event.node().index();
    match event {
        Event::Ticked { status, .. } => format!("{node} {status};"),
        Event::Wrote { key, value, .. } => format!("{node} {key}={value};"),
        Event::Halted { .. } => format!("{node} halted;"),
        _ => format!("{node};"),
    }
}

fn checksum(first_seed: u64) -> u64 {
    let tree = tree();
    let (mut hasher, mut profile) = (FnvHasher::default(), Profile::new(&tree));
    let mut listener = |event: Event| hasher.write(describe(event).as_bytes());
    for seed in first_seed..first_seed + AGENTS {
        let mut agent = tree.spawn(seed);
        for tick in 0..TICKS {
            let dt = Duration::from_micros(9_000 + tick % 13 * 1_111);
            agent.tick_with(&mut (), dt, &mut (&mut listener, &mut profile));
        }
    }
    // A node that never ran, or only failed with a fault, would be compared in name alone.
    profile.assert_all_used();
    profile.assert_no_faults();
    hasher.finish()
}

#[cfg(not(target_family = "wasm"))]
fn main() {
    println!("{:016x}", checksum(SEED));
}

/// Bare WebAssembly cannot print, so each of eight calls returns the checksum's next byte.
#[cfg(target_family = "wasm")]
fn main() -> std::process::ExitCode {
    use std::sync::atomic::{AtomicUsize, Ordering};
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    checksum(SEED).to_be_bytes()[CALLS.fetch_add(1, Ordering::Relaxed)].into()
}

#[test]
fn the_checksum_depends_on_the_seed_alone() {
    assert_eq!(checksum(SEED), checksum(SEED));
    assert_ne!(checksum(SEED), checksum(SEED & u64::from(u32::MAX)));
}
