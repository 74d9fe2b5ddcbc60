//! What a page can ask for. It is done on the connection's thread, or left there for the game's.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use serde::Deserialize;

use super::breakpoint::Breakpoint;
use super::hub::Hub;
use super::listing::Query;
use super::roster::{Entry, KeyWrite};
use super::{lock, one_sentence};
use crate::base::error::quote;
use crate::run::program::Shape;
use crate::state::stored;
use crate::tools::mock::Mocks;
use crate::tools::render::HtmlReport;

/// The game's thread looks each one up in the tree.
const MOST_BREAKPOINTS: usize = 256;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub(super) enum Command {
    List(Query),
    Pick { agent: String },
    Set(KeyWrite),
    Breakpoints { breakpoints: Vec<Breakpoint> },
    Pause,
    Step,
    Resume,
    Mock { leaf: String, result: String },
    ResetUsage,
    Save { r#as: Saved },
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Saved {
    Profile,
    Trace,
    Report,
}

impl Command {
    /// Returns the file that was asked for, if any. An error is a sentence for the designer.
    pub fn obey(self, hub: &Hub) -> Result<Option<String>, String> {
        match self {
            Command::List(query) => hub.control().query = query,
            Command::Pick { agent } => hub.pick(agent),
            Command::Set(write) => set(hub, write)?,
            Command::Breakpoints { breakpoints } if breakpoints.len() > MOST_BREAKPOINTS => {
                return Err(format!("There can be {MOST_BREAKPOINTS} breakpoints at most."));
            }
            Command::Breakpoints { breakpoints } => hub.control().breakpoints = breakpoints.into(),
            Command::Pause => hub.pause(None).then_some(()).ok_or("Only an open page can pause the game.")?,
            Command::Step => picked(hub).map(|_| hub.step())?,
            Command::Resume => hub.resume(),
            Command::Mock { leaf, result } => mock(hub, leaf, result.trim())?,
            Command::ResetUsage => hub.populations.reset_usage(&*shape_of(&*picked(hub)?)?),
            Command::Save { r#as } => return save(hub, r#as).map(Some),
        }
        Ok(None)
    }
}

fn picked(hub: &Hub) -> Result<Arc<Entry>, String> {
    let roster = hub.roster();
    let name = roster.picked_name().ok_or("No agent is picked.")?;
    roster.picked().ok_or_else(|| format!("{} is not in the game.", quote(name)))
}

fn shape_of(entry: &Entry) -> Result<Arc<Shape>, String> {
    let population =
        entry.population().ok_or_else(|| format!("{} has not ticked yet.", quote(&entry.name)))?;
    Ok(Arc::clone(&population.shape))
}

fn set(hub: &Hub, write: KeyWrite) -> Result<(), String> {
    let promise = format!("{} changes before the next tick", quote(&write.key));
    if !picked(hub)?.add_write(write, &hub.agents_with_writes) {
        return Err("Too many keys are waiting for this agent's next tick.".to_owned());
    }
    if hub.is_paused.load(Relaxed) {
        hub.control().notify(promise, false);
    }
    Ok(())
}

fn mock(hub: &Hub, leaf: String, script: &str) -> Result<(), String> {
    if !script.is_empty() {
        _ = Mocks::new().leaf(&leaf, script).map_err(one_sentence)?;
    }
    let mut control = hub.control();
    let offered = control.mocks.as_ref().ok_or("Only `tickwood debug` has mocks.")?;
    if !offered.iter().any(|mocked| mocked.leaf == leaf) {
        return Err(format!("The tree has no leaf {}.", quote(&leaf)));
    }
    control.wanted_mocks.insert(leaf, script.to_owned());
    Ok(())
}

fn save(hub: &Hub, saved: Saved) -> Result<String, String> {
    let entry = picked(hub)?;
    let recording = lock(&entry.recording);
    let trace = recording.as_ref().filter(|kept| kept.record_count > 0).map(|kept| kept.trace.clone());
    drop(recording);
    let shape = shape_of(&entry)?;
    let usage = || hub.populations.usage(&shape).ok_or("No tick of this tree has been seen yet.");
    match saved {
        Saved::Profile => Ok(usage()?.to_json()),
        Saved::Trace => Ok(stored::to_json(&trace.ok_or("No tick of this agent has been seen yet.")?)),
        Saved::Report => {
            let usage = usage()?;
            let report = match &trace {
                Some(trace) => HtmlReport::new(&usage).trace(trace).map_err(one_sentence)?,
                None => HtmlReport::new(&usage),
            };
            Ok(report.to_string())
        }
    }
}
