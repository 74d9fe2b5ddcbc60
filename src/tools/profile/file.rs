//! The stored form of a profile.
//!
//! Version 2 added time, episodes and how often a `When` held, and lets a baseline leave out its lines.

use std::path::{MAIN_SEPARATOR, Path};
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::amounts::FEWEST_SAMPLES;
use super::saved::{Counts, LARGEST_COUNT};
use super::usage::Extent;
use super::{SavedProfile, has_condition};
use crate::base::error::{Error, quote};
use crate::run::nodes::NodeRef;
use crate::state::stored::{self, Fields, Format, Positional, StoredNode};

const FORMAT: Format = Format { name: "tickwood profile", version: 2 };

#[derive(Serialize, Deserialize)]
struct Stored<Nodes> {
    format: String,
    version: u32,
    tree: String,
    ticks: u64,
    #[serde(default)]
    time: Duration,
    #[serde(default)]
    episodes: Option<u64>,
    nodes: Nodes,
}

/// The fields of [`Counts`] that version 1 has, in their order.
type FirstCounts = (f64, f64, u64, u64, u64, u64, u64, u64, u64, u64, u64, Option<String>);

fn from_first(counts: FirstCounts) -> Counts {
    let (
        usage,
        sampling_error,
        ticks_used,
        successes,
        failures,
        running,
        skips,
        bypasses,
        halts,
        learn_calls,
        faults,
        latest_fault,
    ) = counts;
    Counts {
        usage,
        sampling_error,
        ticks_used,
        successes,
        failures,
        running,
        skips,
        bypasses,
        halts,
        learn_calls,
        faults,
        latest_fault,
        ticks_held: None,
        episodes_used: 0,
        time_share: 0.0,
        time_share_error: 0.0,
        time_running: Duration::ZERO,
    }
}

impl Positional for Stored<Vec<StoredNode<Counts>>> {
    const FIELDS: &[&str] = &["format", "version", "tree", "ticks", "time", "episodes", "nodes"];

    fn from_fields<'de, A: de::SeqAccess<'de>>(fields: &mut Fields<A>) -> Result<Self, A::Error> {
        let (format, version): (String, u32) = (fields.take()?, fields.take()?);
        FORMAT.check(&format, version).map_err(de::Error::custom)?;
        let (tree, ticks) = (fields.take()?, fields.take()?);
        if version == 1 {
            let nodes: Vec<StoredNode<FirstCounts>> = fields.take()?;
            let nodes = nodes.into_iter().map(|node| node.with_counts(from_first)).collect();
            return Ok(Stored { format, version, tree, ticks, time: Duration::ZERO, episodes: None, nodes });
        }
        Ok(Stored {
            format,
            version,
            tree,
            ticks,
            time: fields.take()?,
            episodes: fields.take()?,
            nodes: fields.take()?,
        })
    }
}

/// Writes one node at a time, so that a large tree is not copied first.
struct EachNode<'a> {
    profile: &'a SavedProfile,
    adjust: &'a dyn Fn(&mut StoredNode<&Counts>),
}

impl Serialize for EachNode<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let store = |(node, counts): (NodeRef<'_>, _)| {
            let mut stored = StoredNode::new(node, counts);
            (self.adjust)(&mut stored);
            stored
        };
        serializer.collect_seq(self.profile.tree.iter().zip(&self.profile.counts).map(store))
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

    /// The text of a baseline, which changes only with the tree or its figures.
    ///
    /// So it has no line numbers, and files below `folder` are named from there.
    pub(super) fn to_baseline(&self, folder: Option<&Path>) -> String {
        stored::to_json(&self.stored(&|node| {
            node.line = 0;
            if let Some(inside) = folder.and_then(|folder| Path::new(&node.file).strip_prefix(folder).ok()) {
                node.file = inside.to_string_lossy().replace(MAIN_SEPARATOR, "/");
            }
        }))
    }

    fn stored<'a>(&'a self, adjust: &'a dyn Fn(&mut StoredNode<&Counts>)) -> Stored<EachNode<'a>> {
        Stored {
            format: FORMAT.name.to_owned(),
            version: FORMAT.version,
            tree: self.tree.id.clone(),
            ticks: self.run.ticks,
            time: self.run.time,
            episodes: self.run.episodes,
            nodes: EachNode { profile: self, adjust },
        }
    }

    /// Version 1 did not count how often a `When` held. That follows from the successes of its condition,
    /// unless it was checked twice in a tick, or something answered in the condition's place.
    fn infer_held(&mut self) {
        for when in self.tree.iter().filter(|&node| has_condition(node)).map(NodeRef::index) {
            let (own, condition) = (&self.counts[when], &self.counts[when + 1]);
            let is_plain = own.visits() == own.ticks_used && condition.bypasses == 0 && condition.faults == 0;
            self.counts[when].ticks_held = is_plain.then_some(condition.successes);
        }
    }
}

fn is_sound(counts: &mut Counts, run: Extent) -> bool {
    let (usage, time_share) = counts.shares_in(run);
    counts.totals().iter().all(|total| **total <= LARGEST_COUNT)
        && counts.ticks_held.is_none_or(|held| held <= LARGEST_COUNT)
        && counts.episodes_used <= run.episodes.unwrap_or(0)
        && counts.time_running <= run.time
        && (counts.usage - usage).abs() < 0.01
        && (counts.time_share - time_share).abs() < 0.01
        && [counts.sampling_error, counts.time_share_error].iter().all(|error| (0.0..=100.0).contains(error))
}

impl Stored<Vec<StoredNode<Counts>>> {
    fn open(mut self) -> Result<SavedProfile, String> {
        FORMAT.check(&self.format, self.version)?;
        if !(1..=LARGEST_COUNT).contains(&self.ticks) {
            return Err(format!("it cannot have {} ticks", self.ticks));
        }
        if let Some(episodes) = self.episodes.filter(|count| !(FEWEST_SAMPLES..=self.ticks).contains(count)) {
            return Err(format!("it cannot have {episodes} episodes"));
        }
        let run = Extent { ticks: self.ticks, time: self.time, episodes: self.episodes };
        for node in &mut self.nodes {
            if !is_sound(&mut node.counts, run) {
                return Err(format!("the figures of {} do not agree with each other", quote(&node.path)));
            }
        }
        let tree = stored::rebuild(self.tree, &self.nodes)?;
        let mut profile =
            SavedProfile { tree, run, counts: self.nodes.into_iter().map(|node| node.counts).collect() };
        profile.counts.shrink_to_fit();
        if self.version == 1 {
            profile.infer_held();
        }
        Ok(profile)
    }
}

impl Serialize for SavedProfile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.stored(&|_| ()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SavedProfile {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Stored::<Vec<StoredNode<Counts>>>::read(deserializer)?.open().map_err(de::Error::custom)
    }
}
