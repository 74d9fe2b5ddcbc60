//! A profile apart from its tree.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::table::Table;
use super::usage::percent;
use super::{NodeUsage, Profile};
use crate::base::error::{Error, quote};
use crate::run::nodes::{NodeRef, NodeTable};
use crate::state::stored::{self, Format, StoredNode};

const FORMAT: Format = Format { name: "tickwood profile", version: 1 };

/// Leaves room to add counts up.
const LARGEST_COUNT: u64 = 1 << 60;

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
    ticks: u64,
    counts: Vec<Counts>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Counts {
    /// For people and other programs. It follows from `ticks_used`.
    usage: f64,
    sampling_error: f64,
    ticks_used: u64,
    successes: u64,
    failures: u64,
    running: u64,
    skips: u64,
    bypasses: u64,
    halts: u64,
    learn_calls: u64,
    faults: u64,
    latest_fault: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    format: String,
    version: u32,
    tree: String,
    ticks: u64,
    nodes: Vec<StoredNode<Counts>>,
}

fn rounded(points: f64) -> f64 {
    (points * 1000.0).round() / 1000.0
}

impl Counts {
    fn totals(&mut self) -> [&mut u64; 9] {
        let Counts {
            ticks_used,
            successes,
            failures,
            running,
            skips,
            bypasses,
            halts,
            learn_calls,
            faults,
            ..
        } = self;
        [ticks_used, successes, failures, running, skips, bypasses, halts, learn_calls, faults]
    }

    fn usage_in(&self, ticks: u64) -> f64 {
        rounded(percent(self.ticks_used, ticks).unwrap_or(0.0))
    }

    fn is_sound(&mut self, ticks: u64) -> bool {
        self.totals().iter().all(|total| **total <= LARGEST_COUNT)
            && (self.usage - self.usage_in(ticks)).abs() < 0.01
            && (0.0..=100.0).contains(&self.sampling_error)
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
        let keep = |node: &NodeUsage<'_>| Counts {
            usage: rounded(node.usage()),
            sampling_error: rounded(node.sampling_error()),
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
        };
        let mut counts: Vec<Counts> = self.nodes().iter().map(keep).collect();
        for fault in self.faults() {
            counts[fault.node().index()].latest_fault = Some(fault.message());
        }
        SavedProfile { tree: Arc::clone(&self.shape.nodes), ticks: self.ticks(), counts }
    }
}

impl SavedProfile {
    /// Reads a JSON file that this or any earlier release saved.
    ///
    /// # Errors
    /// If the file cannot be read, is no profile, or is from a later release.
    pub fn load(path: impl AsRef<Path>) -> Result<SavedProfile, Error> {
        FORMAT.load(path.as_ref())
    }

    /// The text of a file for [`SavedProfile::load`], one node a line.
    pub fn to_json(&self) -> String {
        stored::to_json(self)
    }

    /// The number of agent-ticks that it covers.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The counts of every node, parents first.
    pub fn nodes(&self) -> Vec<NodeUsage<'_>> {
        self.tree.iter().map(|node| self.usage_of(node)).collect()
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
    /// # Errors
    /// If `other` is of another tree.
    pub fn merge(&mut self, other: &SavedProfile) -> Result<(), Error> {
        if let Some(node) = self.tree.first_difference(&other.tree) {
            let message = "these profiles are of different trees, so they cannot be merged";
            return Err(self.tree.error(message).with_help(format!("they first differ at {node:?}")).into());
        }
        let add = |ours: u64, theirs: u64| (ours + theirs).min(LARGEST_COUNT);
        let ticks = add(self.ticks, other.ticks);
        for (ours, mut theirs) in self.counts.iter_mut().zip(other.counts.iter().cloned()) {
            let error =
                (ours.sampling_error * self.ticks as f64).hypot(theirs.sampling_error * other.ticks as f64);
            for (ours, theirs) in ours.totals().into_iter().zip(theirs.totals()) {
                *ours = add(*ours, *theirs);
            }
            (ours.usage, ours.sampling_error) = (ours.usage_in(ticks), rounded(error / ticks as f64));
            ours.latest_fault = theirs.latest_fault.or(ours.latest_fault.take());
        }
        self.ticks = ticks;
        Ok(())
    }

    pub(crate) fn usage_of<'a>(&self, node: NodeRef<'a>) -> NodeUsage<'a> {
        let counts = &self.counts[node.index()];
        NodeUsage {
            node,
            ticks_used: counts.ticks_used,
            visits: counts.successes + counts.failures + counts.running + counts.skips,
            successes: counts.successes,
            failures: counts.failures,
            running: counts.running,
            skips: counts.skips,
            bypasses: counts.bypasses,
            halts: counts.halts,
            learn_calls: counts.learn_calls,
            faults: counts.faults,
            ticks: self.ticks,
            parent_ticks: node.parent().map_or(self.ticks, |parent| self.counts[parent.index()].ticks_used),
            error: counts.sampling_error,
        }
    }

    pub(crate) fn latest_fault(&self, node: NodeRef<'_>) -> Option<&str> {
        self.counts[node.index()].latest_fault.as_deref()
    }

    /// Files below `folder` are named from there, so that the result is the same on every machine.
    pub(super) fn stored(&self, folder: Option<&Path>) -> Stored {
        let store = |(node, counts): (NodeRef<'_>, &Counts)| {
            let mut stored = StoredNode::new(node, counts.clone());
            if let Some(inside) = folder.and_then(|folder| Path::new(node.file()).strip_prefix(folder).ok()) {
                stored.file = inside.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            }
            stored
        };
        Stored {
            format: FORMAT.name.to_owned(),
            version: FORMAT.version,
            tree: self.tree.id.clone(),
            ticks: self.ticks,
            nodes: self.tree.iter().zip(&self.counts).map(store).collect(),
        }
    }
}

impl Stored {
    fn open(mut self) -> Result<SavedProfile, String> {
        FORMAT.check(&self.format, self.version)?;
        if !(1..=LARGEST_COUNT).contains(&self.ticks) {
            return Err(format!("it cannot have {} ticks", self.ticks));
        }
        for node in &mut self.nodes {
            if !node.counts.is_sound(self.ticks) {
                return Err(format!("the figures of {} do not agree with each other", quote(&node.path)));
            }
        }
        let tree = stored::rebuild(self.tree, &self.nodes)?;
        Ok(SavedProfile {
            tree,
            ticks: self.ticks,
            counts: self.nodes.into_iter().map(|node| node.counts).collect(),
        })
    }
}

impl Serialize for SavedProfile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.stored(None).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SavedProfile {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Stored::deserialize(deserializer)?.open().map_err(de::Error::custom)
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
