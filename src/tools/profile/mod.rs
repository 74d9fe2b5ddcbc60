//! How much each node is used.

mod assert;
mod baseline;
mod batches;
mod comparison;
mod counter;
mod kinds;
mod matching;
mod saved;
mod stamp;
mod table;
mod usage;

use std::sync::Arc;

use batches::Batches;
pub use comparison::{Change, Comparison, Verdict};
use counter::{Cell, Ledger};
pub use saved::SavedProfile;
pub(crate) use table::percentage;
pub use usage::NodeUsage;

use crate::base::error::Error;
use crate::base::index::Id;
use crate::compile::tree::Tree;
use crate::run::nodes::NodeRef;
use crate::run::program::{Fault, Shape};

/// Counts what the nodes of one tree do, over any number of agents.
///
/// A node's *usage* is the share of agent-ticks in which it was ticked at least once, from 0 to 100.
/// The ancestors of a running leaf count as ticked. `Display` prints the tree with each node's usage.
///
/// An *address* is a node's `name`, its kind or a sub-tree's ID, or a path of them that may skip
/// levels: `fight/Shoot`. `Move[2]` is the second of several matches.
///
/// ```
/// # use std::time::Duration;
/// # use tickwood::{Leaf, Profile, Status, Tick, Tree};
/// # #[derive(serde::Deserialize)] enum Npc { Graze, Bleat }
/// # impl Leaf<()> for Npc { fn tick(&self, _: &mut (), _: &mut Tick) -> Status { Status::Success } }
/// let tree = Tree::<Npc>::from_xml(r#"
///     <BehaviorTree><RandomSelector><Graze _weight="9"/><Bleat/></RandomSelector></BehaviorTree>"#)?;
/// let (mut agent, mut profile) = (tree.spawn(1), Profile::new(&tree));
/// for _ in 0..1000 {
///     agent.tick_with(&mut (), Duration::from_millis(16), &mut profile);
/// }
/// profile.assert_usage("Graze", 85.0..=95.0);
/// profile.assert_all_used();
/// # Ok::<(), tickwood::Error>(())
/// ```
#[derive(Clone)]
pub struct Profile {
    pub(crate) shape: Arc<Shape>,
    /// What every instruction touches when it runs.
    cells: Box<[Cell]>,
    ledger: Ledger,
    batches: Batches,
}

impl Profile {
    /// An empty profile for the agents of `tree`.
    pub fn new<L>(tree: &Tree<L>) -> Profile {
        let shape = Arc::clone(tree.shape());
        let (cells, ledger) = counter::prepare(&shape);
        Profile { batches: Batches::new(&shape), shape, cells, ledger }
    }

    /// The number of agent-ticks that it has seen.
    pub fn ticks(&self) -> u64 {
        self.ledger.ticks
    }

    /// Adds the counts of another profile of the same tree, from another thread perhaps.
    ///
    /// # Errors
    /// If `other` is of another tree.
    pub fn merge(&mut self, other: &Profile) -> Result<(), Error> {
        if !self.shape.nodes.is_same_tree(&other.shape.nodes) {
            return Err(self
                .shape
                .nodes
                .error("these profiles are of different trees, so they cannot be merged")
                .into());
        }
        self.append_batches(other);
        self.cells.iter_mut().zip(&other.cells).for_each(|(ours, theirs)| ours.add(theirs));
        self.ledger.add(&other.ledger);
        Ok(())
    }

    /// The counts of every node, parents first.
    pub fn nodes(&self) -> Vec<NodeUsage<'_>> {
        let mut nodes = usage::derive(self);
        nodes.iter_mut().for_each(|counts| counts.error = self.batches.error(counts, self.ticks()));
        nodes
    }

    /// The counts of the one node at an address.
    ///
    /// # Errors
    /// If the address finds no node, or several. Also if the profile has no ticks, or was given an agent of
    /// another tree.
    pub fn node(&self, address: &str) -> Result<NodeUsage<'_>, Error> {
        self.check_sound()?;
        Ok(self.nodes()[self.shape.nodes.find(address)?.index()])
    }

    /// A node's usage, in per cent of ticks.
    ///
    /// # Errors
    /// As [`Profile::node`].
    pub fn usage(&self, address: &str) -> Result<f64, Error> {
        Ok(self.node(address)?.usage())
    }

    /// A node's successes, in per cent of its finished runs. `None` if it never finished.
    ///
    /// # Errors
    /// As [`Profile::node`].
    pub fn success_rate(&self, address: &str) -> Result<Option<f64>, Error> {
        Ok(self.node(address)?.success_rate())
    }

    /// The share of ticks, in per cent, in which any node of a kind or any use of a sub-tree was ticked.
    ///
    /// # Errors
    /// If the profile has no ticks, or was given an agent of another tree, or the tree has no node of that
    /// kind.
    pub fn usage_by_kind(&self, kind: &str) -> Result<f64, Error> {
        self.check_sound()?;
        let node = self.shape.nodes.iter().find(|node| node.is_of_kind(kind)).ok_or_else(|| {
            match self.shape.nodes.matches(kind)[..] {
                [] => self.shape.nodes.no_match(kind),
                _ => self
                    .shape
                    .nodes
                    .error(format!("{} is not a kind of node", crate::base::error::quote(kind)))
                    .with_help("ask for its `usage` instead"),
            }
        })?;
        let used =
            self.ledger.kinds.ticks_used(node.id).unwrap_or_else(|| self.nodes()[node.index()].ticks_used);
        Ok(usage::percent(used, self.ticks()).unwrap_or(0.0))
    }

    /// The nodes that were never ticked, parents first.
    ///
    /// # Errors
    /// If the profile has no ticks, or was given an agent of another tree.
    pub fn unused(&self) -> Result<Vec<NodeRef<'_>>, Error> {
        self.unused_except([])
    }

    /// The same, leaving out the nodes at these addresses and all below them.
    ///
    /// # Errors
    /// As [`Profile::node`].
    pub fn unused_except<'a>(
        &self,
        addresses: impl IntoIterator<Item = &'a str>,
    ) -> Result<Vec<NodeRef<'_>>, Error> {
        self.check_sound()?;
        let mut is_excused = vec![false; self.shape.nodes.len()];
        for address in addresses {
            let node = self.shape.nodes.find(address)?;
            is_excused[node.index()..node.end().index()].fill(true);
        }
        Ok(self
            .nodes()
            .iter()
            .filter(|counts| counts.visits == 0 && !is_excused[counts.node.index()])
            .map(|counts| counts.node)
            .collect())
    }

    /// The latest fault of each node that has had one.
    pub fn faults(&self) -> Vec<Fault<'_>> {
        let fault =
            |node: NodeRef<'_>| Some(self.shape.fault(node.id, self.ledger.tallies[node.id].latest_fault?));
        self.shape.nodes.iter().filter_map(fault).collect()
    }

    pub(crate) fn check_sound(&self) -> Result<(), Error> {
        if self.ledger.saw_other_tree {
            return Err(self
                .shape
                .nodes
                .error("this profile was given an agent of another tree")
                .with_help("make one `Profile` for each tree")
                .into());
        }
        match self.ticks() {
            0 => Err(self
                .shape
                .nodes
                .error("this profile has seen no ticks")
                .with_help("tick with `agent.tick_with(world, dt, &mut profile)`")
                .into()),
            _ => Ok(()),
        }
    }
}
