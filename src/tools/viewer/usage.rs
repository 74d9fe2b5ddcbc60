//! A profile, and its difference from a baseline, as the page's data.

use std::collections::HashMap;

use serde::Serialize;

use super::tree::NodeData;
use crate::run::nodes::NodeRef;
use crate::tools::profile::{Change, Comparison, NodeUsage, SavedProfile, Verdict};

#[derive(Serialize)]
pub(crate) struct UsageData {
    ticks: u64,
    seconds: f64,
    nodes: Vec<Figures>,
    /// The latest of each node that met one.
    faults: Vec<(usize, String)>,
}

/// Usage, its error, held, time share, share of the parent and success rate; then visits, halts and faults.
#[derive(Serialize)]
struct Figures(f64, f64, Option<f64>, Option<f64>, Option<f64>, Option<f64>, u64, u64, u64);

impl Figures {
    fn new(counts: NodeUsage<'_>) -> Figures {
        Figures(
            counts.usage(),
            counts.sampling_error(),
            counts.held(),
            counts.time_share(),
            counts.share_of_parent(),
            counts.success_rate(),
            counts.visits,
            counts.halts,
            counts.faults,
        )
    }
}

impl UsageData {
    pub fn new(profile: &SavedProfile) -> UsageData {
        let fault = |node: NodeRef<'_>| Some((node.index(), profile.latest_fault(node)?.to_owned()));
        UsageData {
            ticks: profile.ticks(),
            seconds: profile.time().as_secs_f64(),
            nodes: profile.each_node().map(Figures::new).collect(),
            faults: profile.tree.iter().filter_map(fault).collect(),
        }
    }
}

#[derive(Serialize)]
pub(super) struct DifferenceData {
    heading: String,
    advice: Option<String>,
    /// For each of the tree's nodes, and then for each that vanished.
    changes: Vec<ChangeData>,
    vanished: Vec<VanishedData>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ChangeData {
    verdict: &'static str,
    /// Its usage in the baseline.
    before: Option<f64>,
    points: f64,
    time_points: Option<f64>,
    #[serde(skip_serializing_if = "String::is_empty")]
    words: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    edit: Option<String>,
}

/// Nodes are numbered as in `changes`.
#[derive(Serialize)]
struct VanishedData {
    node: NodeData,
    /// The sibling that it followed.
    elder: Option<usize>,
}

impl ChangeData {
    fn new(change: &Change<'_>, comparison: &Comparison<'_>) -> ChangeData {
        ChangeData {
            verdict: match change.verdict {
                Verdict::Steady => "steady",
                Verdict::Chance => "chance",
                Verdict::Moved => "moved",
                Verdict::Appeared => "new",
                Verdict::Vanished => "vanished",
            },
            before: change.before.map(|before| before.usage()),
            points: change.points(),
            time_points: change.time_points(),
            words: comparison.describe(change),
            edit: change.edit(),
        }
    }
}

impl DifferenceData {
    pub fn new(comparison: &Comparison<'_>) -> DifferenceData {
        let changes = comparison.changes();
        let old_node = |(number, change): (usize, &Change<'_>)| Some((change.before?.node.id, number));
        let numbers: HashMap<_, _> = changes.iter().enumerate().filter_map(old_node).collect();
        let followers = changes.iter().enumerate();
        let elders: HashMap<_, _> = followers
            .filter_map(|(number, change)| Some((change.before?.node.next_sibling()?.id, number)))
            .collect();
        let vanished = changes.iter().filter(|change| change.verdict == Verdict::Vanished).map(|change| {
            let old = change.node();
            let mut node = NodeData::new(old, None);
            // A root that vanished hangs from today's.
            node.parent = Some(old.parent_id().map_or(0, |parent| numbers[&parent]));
            VanishedData { node, elder: elders.get(&old.id).copied() }
        });
        DifferenceData {
            heading: comparison.heading(),
            advice: comparison.advice(),
            changes: changes.iter().map(|change| ChangeData::new(change, comparison)).collect(),
            vanished: vanished.collect(),
        }
    }
}
