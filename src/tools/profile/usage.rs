use super::Profile;
use crate::base::index::Id;
use crate::base::status::Outcome;
use crate::run::nodes::NodeRef;
use crate::run::program::Pc;

/// What one node did, from [`Profile::node`] or [`Profile::nodes`].
///
/// ```
/// # use tickwood::{Leaf, Profile, Status, Tick, Tree};
/// # #[derive(serde::Deserialize)] enum Npc { Step }
/// # impl Leaf<()> for Npc { fn tick(&self, _: &mut (), _: &mut Tick) -> Status { Status::Success } }
/// let tree = Tree::<Npc>::from_xml(r#"<BehaviorTree><Loop times="3"><Step/></Loop></BehaviorTree>"#)?;
/// let mut profile = Profile::new(&tree);
/// tree.spawn(0).tick_with(&mut (), Default::default(), &mut profile);
/// let step = profile.node("Step")?;
/// assert_eq!((step.visits, step.ticks_used, step.usage()), (3, 1, 100.0));
/// # Ok::<(), tickwood::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NodeUsage<'a> {
    /// The node.
    pub node: NodeRef<'a>,
    /// The ticks in which it was ticked at least once.
    pub ticks_used: u64,
    /// How often it was ticked: the sum of its successes, failures, running results and skips.
    pub visits: u64,
    /// Visits that returned `Success`.
    pub successes: u64,
    /// Visits that returned `Failure`.
    pub failures: u64,
    /// Visits that returned `Running`.
    pub running: u64,
    /// Visits after which its parent stepped over it.
    pub skips: u64,
    /// How often a pre-condition such as `_skipIf` answered in its place. Those are not visits.
    pub bypasses: u64,
    /// How often it was halted while running.
    pub halts: u64,
    /// Calls of its `learn`.
    pub learn_calls: u64,
    /// Its faults. [`Profile::faults`] says what they were.
    pub faults: u64,
    pub(super) ticks: u64,
    pub(super) parent_ticks: u64,
    pub(super) error: f64,
}

pub(super) fn percent(part: u64, whole: u64) -> Option<f64> {
    // Only a `TryCatch` that cleans up while it is halted can run more often than its parent.
    (whole > 0).then(|| 100.0 * part.min(whole) as f64 / whole as f64)
}

impl NodeUsage<'_> {
    /// The share of ticks in which it was ticked, in per cent.
    pub fn usage(&self) -> f64 {
        percent(self.ticks_used, self.ticks).unwrap_or(0.0)
    }

    /// One standard error of its usage, in percentage points: how far a run with other seeds is typically off.
    pub fn sampling_error(&self) -> f64 {
        self.error
    }

    /// The share of its parent's ticks in which it was ticked, in per cent. `None` if the parent is unused.
    pub fn share_of_parent(&self) -> Option<f64> {
        percent(self.ticks_used, self.parent_ticks)
    }

    /// Its successes, in per cent of its successes and failures. `None` if it never finished.
    pub fn success_rate(&self) -> Option<f64> {
        percent(self.successes, self.successes + self.failures)
    }
}

/// Fills in each instruction's outcomes, passing them up to the derived nodes that they end.
pub(super) fn count_outcomes(profile: &Profile, outcomes: &mut [[u64; 4]]) {
    let shape = &*profile.shape;
    outcomes.iter_mut().zip(&profile.cells).for_each(|(counts, cell)| *counts = cell.outcomes);
    for node in shape.nodes.iter().rev() {
        let link = &shape.links[Pc::of(node.id)];
        let Some(up) = link.up else { continue };
        for (count, passed) in outcomes[node.index()].into_iter().zip(link.passes) {
            if let Some(passed) = passed {
                outcomes[up.index()][passed as usize] += count;
            }
        }
    }
}

pub(super) fn derive(profile: &Profile) -> Vec<NodeUsage<'_>> {
    let shape = &*profile.shape;
    let mut outcomes = vec![[0; 4]; profile.cells.len()];
    count_outcomes(profile, &mut outcomes);
    let mut nodes: Vec<NodeUsage<'_>> = Vec::with_capacity(shape.nodes.len());
    for (node, tally) in shape.nodes.iter().zip(profile.ledger.tallies.iter()) {
        let own = outcomes[shape.own_pcs[node.id].index()];
        let visits = own.iter().sum();
        nodes.push(NodeUsage {
            node,
            ticks_used: tally.ticks_used(visits),
            visits,
            successes: own[Outcome::Success as usize],
            failures: own[Outcome::Failure as usize],
            running: own[Outcome::Running as usize],
            skips: own[Outcome::Skipped as usize],
            bypasses: tally.bypasses,
            halts: tally.halts,
            learn_calls: tally.lessons,
            faults: tally.faults,
            error: 0.0,
            ticks: profile.ticks(),
            parent_ticks: node.parent().map_or(profile.ticks(), |parent| nodes[parent.index()].ticks_used),
        });
    }
    nodes
}
