//! Writes profiles, traces and palettes, and tells what such files say.

use std::fs;
use std::path::Path;

use super::api::{Library, NodeUsage, Palette, Profile, SavedProfile, Trace};
use super::game::{Game, load, name_of};
use super::leaves::Npc;
use crate::cases::Case;
use crate::transcript::{Fallible, Topic, Transcript};

const TRACED_TICKS: usize = 4;

fn observe(case: &Case) -> Fallible<(Profile, Trace)> {
    let tree = load(&case.xml)?;
    let mut game = Game::new(&tree, case.seed)?;
    let (mut profile, mut trace) = (Profile::new(&tree), Trace::new(&tree, TRACED_TICKS));
    for &step in case.first_moves.iter().chain(&case.later_moves) {
        game.make(step, &mut Transcript::default(), Some(&mut (&mut profile, &mut trace)))?;
    }
    Ok((profile, trace))
}

pub fn write_reports(case: &Case, folder: &Path) -> Fallible<()> {
    let (profile, trace) = observe(case)?;
    profile.save(folder.join("profile.json"))?;
    Ok(trace.save(folder.join("trace.json"))?)
}

/// What the files in `folder` say, and how they compare with a new run of the case.
pub fn read_reports(case: &Case, folder: &Path) -> Transcript {
    Transcript::of(|transcript| {
        let stored = SavedProfile::load(folder.join("profile.json"))?;
        transcript.note(Topic::Profile, format!("stored: {} ticks", stored.ticks()));
        note_usage(transcript, "stored", &stored.nodes());
        transcript.note(Topic::Printed, stored.to_lcov());

        let (profile, trace) = observe(case)?;
        note_usage(transcript, "new", &profile.nodes());
        let mut new = profile.to_saved()?;
        transcript
            .note(Topic::Profile, format!("matches its baseline: {}", new.compare(&stored, 0.0).is_match()));
        new.merge(&stored)?;
        note_usage(transcript, "merged", &new.nodes());

        let stored_trace = Trace::load(folder.join("trace.json"))?;
        transcript.note(Topic::Printed, stored_trace.to_string());
        note_reasons(transcript, "stored", &stored_trace, &stored)?;
        note_reasons(transcript, "new", &trace, &stored)
    })
}

fn note_usage(transcript: &mut Transcript, source: &str, nodes: &[NodeUsage]) {
    for usage in nodes {
        let node = usage.node;
        let place = format!("{} {:?} at {}:{}", node.path(), node.kind(), node.file(), node.line());
        let results = [usage.ticks_used, usage.visits, usage.successes, usage.failures, usage.running];
        let others = [usage.skips, usage.bypasses, usage.halts, usage.learn_calls, usage.faults];
        let shares = [Some(usage.usage()), usage.share_of_parent(), usage.success_rate()];
        transcript.note(Topic::Profile, format!("{source}: {place}: {results:?} {others:?} {shares:.6?}"));
    }
}

fn note_reasons(
    transcript: &mut Transcript,
    source: &str,
    trace: &Trace,
    nodes: &SavedProfile,
) -> Fallible<()> {
    for usage in nodes.nodes() {
        let address = usage.node.address();
        for tick in trace.tick_numbers() {
            let why = trace.why(&address, tick)?;
            let (ran, decider) = (why.ran(), name_of(why.decider()));
            transcript
                .note(Topic::Why, format!("{source}: {address} in tick {tick}: ran {ran}, by {decider}"));
        }
    }
    Ok(())
}

pub fn write_palette(path: &Path) -> Fallible<()> {
    Ok(fs::write(path, Palette::of::<Npc>()?.with_conditions(["Roll"])?.to_xml())?)
}

/// The leaves of the palette at `path`, and whether it lets the tree in `xml` through.
pub fn read_palette(path: &Path, xml: &str) -> Transcript {
    Transcript::of(|transcript| {
        let palette = Palette::load(path)?;
        transcript.note(Topic::Palette, palette.names().collect::<Vec<_>>().join(" "));
        let mut library = Library::new();
        library.add_palette(&palette).add_xml("tree.xml", xml)?;
        let is_sound = library.check().iter().all(|found| found.is_warning());
        transcript.note(Topic::Palette, if is_sound { "the tree passes" } else { "the tree is refused" });
        Ok(())
    })
}
