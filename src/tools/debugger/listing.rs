//! The page's list of agents: a window on those that match its filter.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::population::Population;
use super::roster::Entry;
use crate::base::index::Id;
use crate::base::kind::Kind;
use crate::base::status::Status;
use crate::run::nodes::NodeRef;
use crate::run::program::Pc;

const MOST_ROWS: usize = 1000;

#[derive(Clone, PartialEq, Deserialize)]
#[serde(default)]
pub(super) struct Query {
    filter: String,
    tree: Option<String>,
    from: usize,
    count: usize,
}

impl Default for Query {
    fn default() -> Query {
        Query { filter: String::new(), tree: None, from: 0, count: 100 }
    }
}

#[derive(Serialize)]
pub(super) struct Listing {
    total: usize,
    matching: usize,
    from: usize,
    trees: Vec<TreeCount>,
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct TreeCount {
    id: String,
    agents: usize,
}

#[derive(Serialize)]
struct Row {
    id: String,
    name: String,
    tree: String,
    doing: String,
    status: Option<&'static str>,
}

/// What many agents have in common, so it is worded and searched once for them all.
struct Activity {
    tree: String,
    doing: String,
    matches_filter: bool,
    agents: usize,
    /// Keeps the address by which it is found from being used again.
    _population: Option<Arc<Population>>,
}

impl Activity {
    fn new(population: Option<Arc<Population>>, running: Option<usize>, filter: &str) -> Activity {
        let shape = population.as_ref().map(|population| &population.shape);
        let tree = shape.map(|shape| shape.nodes.title()).unwrap_or_default();
        let running = shape.zip(running).filter(|(shape, pc)| *pc < shape.links.len());
        let doing = running.map(|(shape, pc)| describe(shape.owner(Pc::new(pc)))).unwrap_or_default();
        let matches_filter = [&tree, &doing].iter().any(|text| text.to_lowercase().contains(filter));
        Activity { tree, doing, matches_filter, agents: 0, _population: population }
    }
}

/// A running node after the named branches and sub-trees that it is in: `fight > Shoot`.
fn describe(node: NodeRef<'_>) -> String {
    let branches =
        node.ancestors().skip(1).filter(|above| above.name().is_some() || above.kind() == Kind::SubTree);
    let mut labels: Vec<&str> = [node].into_iter().chain(branches).map(NodeRef::label).collect();
    labels.reverse();
    labels.join(" > ")
}

impl Row {
    fn new(entry: &Entry, activity: &Activity) -> Row {
        let word = |status| match status {
            Status::Success => "success",
            Status::Failure => "failure",
            Status::Running => "running",
        };
        Row {
            id: entry.name.clone(),
            name: entry.name.clone(),
            tree: activity.tree.clone(),
            doing: activity.doing.clone(),
            status: entry.status().map(word),
        }
    }
}

impl Listing {
    pub fn new(entries: &[Arc<Entry>], query: &Query) -> Listing {
        let filter = query.filter.trim().to_lowercase();
        let window = query.from..query.from.saturating_add(query.count.min(MOST_ROWS));
        let (mut activities, mut rows, mut matching) = (HashMap::new(), Vec::new(), 0);
        for entry in entries {
            let (population, running) = (entry.population(), entry.deepest_running());
            let activity = activities
                .entry((population.as_ref().map(Arc::as_ptr), running))
                .or_insert_with(|| Activity::new(population, running, &filter));
            activity.agents += 1;
            let is_of_tree = query.tree.as_ref().is_none_or(|tree| *tree == activity.tree);
            if is_of_tree && (activity.matches_filter || entry.name.to_lowercase().contains(&filter)) {
                if window.contains(&matching) {
                    rows.push(Row::new(entry, activity));
                }
                matching += 1;
            }
        }
        let mut trees = BTreeMap::new();
        for activity in activities.into_values().filter(|activity| !activity.tree.is_empty()) {
            *trees.entry(activity.tree).or_insert(0) += activity.agents;
        }
        let trees = trees.into_iter().map(|(id, agents)| TreeCount { id, agents }).collect();
        Listing { total: entries.len(), matching, from: query.from, trees, rows }
    }
}
