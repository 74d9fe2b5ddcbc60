//! A profile apart from its tree.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::amounts::Measure;
use super::table::Table;
use super::usage::{Extent, percent, percent_of_time};
use super::{NodeUsage, Profile};
use crate::base::error::Error;
use crate::run::nodes::{NodeRef, NodeTable};

/// Leaves room to add counts up.
pub(super) const LARGEST_COUNT: u64 = 1 << 60;

/// The figures of a [`Profile`] with a description of its tree, so it needs neither the game nor the XML.
///
/// It is what files hold, baselines are compared with, and reports are drawn from. It implements
/// serde's traits, and `Display` prints the usage table.
///
/// ```
/// # use tickwood::{Leaf, Profile, SavedProfile, Status, Tick, Tree};
/// # #[derive(serde::Deserialize)] enum Npc { Graze, Bleat }
/// # impl Leaf<()> for Npc { fn tick(&self, _: &mut (), _: &mut Tick) -> Status { Status::Success } }
/// # let folder = tempfile::tempdir()?;
/// # let file = folder.path().join("sheep.json");
/// let tree = Tree::<Npc>::from_xml("<BehaviorTree><Selector><Graze/><Bleat/></Selector></BehaviorTree>")?;
/// let mut profile = Profile::new(&tree);
/// tree.spawn(0).tick_with(&mut (), Default::default(), &mut profile);
/// profile.save(&file)?;
///
/// let mut saved = SavedProfile::load(&file)?;
/// saved.merge(&profile.to_saved()?)?;
/// assert_eq!(saved.node("Graze")?.visits, 2);
/// assert!(saved.to_svg().contains("unused"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct SavedProfile {
    pub(crate) tree: Arc<NodeTable>,
    pub(super) run: Extent,
    pub(super) counts: Vec<Counts>,
}

/// One node's figures, as a file has them. Those with a default came with version 2.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Counts {
    /// For people and other programs. It follows from `ticks_used`.
    pub usage: f64,
    pub sampling_error: f64,
    pub ticks_used: u64,
    pub successes: u64,
    pub failures: u64,
    pub running: u64,
    pub skips: u64,
    pub bypasses: u64,
    pub halts: u64,
    pub learn_calls: u64,
    pub faults: u64,
    pub latest_fault: Option<String>,
    #[serde(default)]
    pub ticks_held: Option<u64>,
    #[serde(default)]
    pub episodes_used: u64,
    /// For people and other programs. It follows from `time_running`.
    #[serde(default)]
    pub time_share: f64,
    #[serde(default)]
    pub time_share_error: f64,
    #[serde(default)]
    pub time_running: Duration,
}

fn rounded(points: f64) -> f64 {
    (points * 1000.0).round() / 1000.0
}

fn add(ours: u64, theirs: u64) -> u64 {
    (ours + theirs).min(LARGEST_COUNT)
}

impl Counts {
    fn new(node: &NodeUsage<'_>) -> Counts {
        Counts {
            usage: rounded(node.usage()),
            sampling_error: rounded(node.usage_error),
            ticks_used: node.ticks_used,
            successes: node.successes,
            failures: node.failures,
            running: node.running,
            skips: node.skips,
            bypasses: node.bypasses,
            halts: node.halts,
            learn_calls: node.learn_calls,
            faults: node.faults,
            latest_fault: None,
            ticks_held: node.ticks_held,
            episodes_used: node.episodes_used,
            time_share: rounded(node.time_share().unwrap_or(0.0)),
            time_share_error: rounded(node.time_error),
            time_running: node.time_running,
        }
    }

    pub fn visits(&self) -> u64 {
        self.successes + self.failures + self.running + self.skips
    }

    /// The figures that simply add up.
    pub fn totals(&mut self) -> [&mut u64; 10] {
        [
            &mut self.ticks_used,
            &mut self.successes,
            &mut self.failures,
            &mut self.running,
            &mut self.skips,
            &mut self.bypasses,
            &mut self.halts,
            &mut self.learn_calls,
            &mut self.faults,
            &mut self.episodes_used,
        ]
    }

    /// Its usage and its time share, as they follow from its other figures.
    pub fn shares_in(&self, run: Extent) -> (f64, f64) {
        let usage = percent(self.ticks_used, run.ticks).unwrap_or(0.0);
        (rounded(usage), rounded(percent_of_time(self.time_running, run.time).unwrap_or(0.0)))
    }

    /// `runs` are its own, that of `other`, and both together.
    fn merge(&mut self, mut other: Counts, runs: [Extent; 3]) {
        let joint_error = |measure: Measure, ours: f64, theirs: f64| {
            let [own_length, other_length, length] = runs.map(|run| run.amounts().of(measure));
            if length == 0.0 {
                0.0
            } else {
                rounded((ours * own_length).hypot(theirs * other_length) / length)
            }
        };
        self.sampling_error = joint_error(Measure::Ticks, self.sampling_error, other.sampling_error);
        self.time_share_error = joint_error(Measure::Time, self.time_share_error, other.time_share_error);
        for (ours, theirs) in self.totals().into_iter().zip(other.totals()) {
            *ours = add(*ours, *theirs);
        }
        let [.., both] = runs;
        self.episodes_used = self.episodes_used.min(both.episodes.unwrap_or(0));
        self.ticks_held = self.ticks_held.zip(other.ticks_held).map(|(ours, theirs)| add(ours, theirs));
        self.time_running = self.time_running.saturating_add(other.time_running);
        (self.usage, self.time_share) = self.shares_in(both);
        self.latest_fault = other.latest_fault.or(self.latest_fault.take());
    }
}

impl Profile {
    /// Its figures as they stand.
    ///
    /// # Errors
    /// If the profile has no ticks, or was given an agent of another tree.
    pub fn to_saved(&self) -> Result<SavedProfile, Error> {
        self.check_sound()?;
        Ok(self.snapshot())
    }

    pub(super) fn snapshot(&self) -> SavedProfile {
        let mut counts: Vec<Counts> = self.nodes().iter().map(Counts::new).collect();
        for fault in self.faults() {
            counts[fault.node().index()].latest_fault = Some(fault.message());
        }
        SavedProfile { tree: Arc::clone(&self.shape.nodes), run: self.extent(), counts }
    }
}

impl SavedProfile {
    /// The number of agent-ticks that it covers.
    pub fn ticks(&self) -> u64 {
        self.run.ticks
    }

    /// The time that it covers, on the clocks of all agents together. Version 0.1 saved none.
    pub fn time(&self) -> Duration {
        self.run.time
    }

    /// The counts of every node, parents first.
    pub fn nodes(&self) -> Vec<NodeUsage<'_>> {
        self.each_node().collect()
    }

    pub(crate) fn each_node(&self) -> impl Iterator<Item = NodeUsage<'_>> {
        self.tree.iter().map(|node| self.usage_of(node))
    }

    /// The counts of the one node at an address.
    ///
    /// # Errors
    /// If the address finds no node, or several.
    pub fn node(&self, address: &str) -> Result<NodeUsage<'_>, Error> {
        Ok(self.usage_of(self.tree.find(address)?))
    }

    /// Adds another run of the same tree, from another process perhaps. The runs count as independent.
    ///
    /// The result has episodes if both have. Its time shares are those of the runs that have any.
    ///
    /// # Errors
    /// If `other` is of another tree.
    pub fn merge(&mut self, other: &SavedProfile) -> Result<(), Error> {
        if let Some(node) = self.tree.first_difference(&other.tree) {
            let message = "these profiles are of different trees, so they cannot be merged";
            return Err(self.tree.error(message).with_help(format!("they first differ at {node:?}")).into());
        }
        let both = Extent {
            ticks: add(self.run.ticks, other.run.ticks),
            time: self.run.time.saturating_add(other.run.time),
            episodes: self.run.episodes.zip(other.run.episodes).map(|(ours, theirs)| add(ours, theirs)),
        };
        for (ours, theirs) in self.counts.iter_mut().zip(&other.counts) {
            ours.merge(theirs.clone(), [self.run, other.run, both]);
        }
        self.run = both;
        Ok(())
    }

    pub(crate) fn usage_of<'a>(&self, node: NodeRef<'a>) -> NodeUsage<'a> {
        let counts = &self.counts[node.index()];
        NodeUsage {
            node,
            ticks_used: counts.ticks_used,
            visits: counts.visits(),
            successes: counts.successes,
            failures: counts.failures,
            running: counts.running,
            skips: counts.skips,
            bypasses: counts.bypasses,
            halts: counts.halts,
            learn_calls: counts.learn_calls,
            faults: counts.faults,
            time_running: counts.time_running,
            ticks_held: counts.ticks_held,
            episodes_used: counts.episodes_used,
            parent_ticks: node.parent().map_or(self.ticks(), |parent| self.counts[parent.index()].ticks_used),
            usage_error: counts.sampling_error,
            time_error: counts.time_share_error,
            run: self.run,
        }
    }

    pub(crate) fn latest_fault(&self, node: NodeRef<'_>) -> Option<&str> {
        self.counts[node.index()].latest_fault.as_deref()
    }

    /// Whether any node says how often it held. Tables and pictures leave out what none has.
    pub(crate) fn has_held(&self) -> bool {
        self.counts.iter().any(|counts| counts.ticks_held.is_some())
    }

    pub(crate) fn has_time_shares(&self) -> bool {
        self.counts.iter().any(|counts| !counts.time_running.is_zero())
    }
}

impl fmt::Display for SavedProfile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&Table { profile: self, marked: &[] }, f)
    }
}

impl fmt::Debug for SavedProfile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
