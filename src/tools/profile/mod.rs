//! How much each node is used.

mod amounts;
mod assert;
mod baseline;
mod batches;
mod chance;
mod change;
mod comparison;
mod counter;
mod episodes;
mod file;
mod kinds;
mod matching;
mod saved;
mod settle;
mod stamp;
mod table;
mod tolerance;
mod totals;
mod usage;

use std::sync::Arc;

use batches::Batches;
pub use change::{Change, Verdict};
pub use comparison::Comparison;
use counter::{Cell, Ledger, Totals};
use episodes::Episodes;
pub use saved::SavedProfile;
pub(crate) use table::{percentage, place};
pub use tolerance::Tolerance;
pub use usage::NodeUsage;

use crate::base::error::{Error, quote};
use crate::base::index::{Id, Table};
use crate::base::kind::Rechecks;
use crate::compile::tree::Tree;
use crate::run::nodes::NodeRef;
use crate::run::program::{Fault, Pc, Program, Shape};

/// Whether a node's first child is a condition for the rest, as a `When`'s is.
fn has_condition(node: NodeRef<'_>) -> bool {
    let rechecks = node.kind().flow().list().map(|list| list.rechecks);
    rechecks == Some(Rechecks::FirstChild) && node.children().next().is_some()
}

/// Counts what the nodes of one tree do, over any number of agents.
///
/// A node's *usage* is the share of agent-ticks in which it was ticked at least once, from 0 to 100.
/// The ancestors of a running leaf count as ticked. Its *time share* is the share of the agents' time for
/// which it was running. `Display` prints the tree with both.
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
    episodes: Episodes,
    /// Room to sum the cells up, so that a tick which closes a batch allocates nothing.
    scratch: Table<Pc, Totals>,
}

impl Profile {
    /// An empty profile for the agents of `tree`.
    pub fn new<L>(tree: &Tree<L>) -> Profile {
        Profile::of_program(&tree.program)
    }

    pub(crate) fn of_program<L>(program: &Program<L>) -> Profile {
        let shape = Arc::clone(&program.shape);
        let (cells, ledger) = counter::prepare(program);
        let (batches, scratch) = (Batches::new(&shape.nodes), shape.links.alongside(Totals::default()));
        Profile { shape, cells, ledger, batches, episodes: Episodes::default(), scratch }
    }

    /// The number of agent-ticks that it has seen.
    pub fn ticks(&self) -> u64 {
        self.ledger.ticks
    }

    /// Adds the counts of another profile of the same tree, from another thread perhaps.
    ///
    /// The [episodes](Profile::end_episode) that have ended stay apart. The other ticks of both become one.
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
        self.close_batch();
        self.batches.append(&other.batches);
        self.episodes.add(&other.episodes);
        self.cells.iter_mut().zip(&other.cells).for_each(|(ours, theirs)| ours.totals.add(&theirs.totals));
        self.ledger.add(&other.ledger);
        Ok(())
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

    /// A node's time share: the per cent of all agents' time for which it was running.
    ///
    /// The time between two ticks goes to the nodes that were running in between, and is counted at the second.
    /// So a node that never returns `Running` has none. [`Profile::settle`] counts that of an agent still asleep.
    ///
    /// # Errors
    /// As [`Profile::node`], or if no time has passed.
    pub fn time_share(&self, address: &str) -> Result<f64, Error> {
        self.node(address)?.time_share().ok_or_else(|| {
            let error = self.shape.nodes.error("this profile has seen no time pass");
            error.with_help("tick with a `dt` that is more than zero").into()
        })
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
        let tree = &self.shape.nodes;
        let nodes: Vec<_> = tree.iter().filter(|node| node.is_of_kind(kind)).map(|node| node.id).collect();
        let first = nodes.first().ok_or_else(|| match tree.matches(kind)[..] {
            [] => tree.no_match(kind),
            _ => tree
                .error(format!("{} is not a kind of node", quote(kind)))
                .with_help("ask for its `usage` instead"),
        })?;
        let used =
            self.ledger.kinds.ticks_used(&nodes).unwrap_or_else(|| self.nodes()[first.index()].ticks_used);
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
