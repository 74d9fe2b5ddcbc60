//! Runs other projects' files, with mocks for their leaves.

use std::path::PathBuf;
use std::time::Duration;

use super::api::{Event, Library, Mocks};
use super::game::note_event;
use crate::transcript::{Fallible, Topic, Transcript};

const TICKS: usize = 30;

/// Runs every tree of the files. The first is the one of interest, and the others hold its sub-trees.
pub fn play_file(paths: &[PathBuf]) -> Fallible<Transcript> {
    let mut library = Library::new();
    for path in paths {
        library.load(path)?;
    }
    let mut ids: Vec<&str> = library.ids().collect();
    ids.sort_unstable();
    let mut transcript = Transcript::default();
    for id in ids {
        transcript.note(Topic::Load, format!("tree {id}"));
        let mut mocks = Mocks::new();
        for (node, _) in Mocks::new().tree(&library, id)?.leaves() {
            if node.children().next().is_none() {
                mocks = mocks.leaf(node.tag(), ["S", "RS", "SSF", "70%"][node.index() % 4])?;
            }
        }
        let mut agent = mocks.tree(&library, id)?.spawn(1);
        for _ in 0..TICKS {
            let mut listener = |event: Event| note_event(&mut transcript, event);
            agent.tick_with(&mut (), Duration::from_millis(100), &mut listener);
        }
    }
    Ok(transcript)
}
