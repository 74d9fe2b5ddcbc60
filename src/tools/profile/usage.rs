use std::time::Duration;

use super::amounts::{Amounts, Measure};
use crate::run::nodes::NodeRef;

/// What one node did, from [`Profile::node`](crate::Profile::node) or [`Profile::nodes`](crate::Profile::nodes).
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
    /// Its faults. [`Profile::faults`](crate::Profile::faults) says what they were.
    pub faults: u64,
    /// How long it was running, on the clocks of all agents together.
    pub time_running: Duration,
    pub(super) ticks_held: Option<u64>,
    /// 0 unless the run has episodes.
    pub(super) episodes_used: u64,
    pub(super) parent_ticks: u64,
    pub(super) usage_error: f64,
    pub(super) time_error: f64,
    pub(super) run: Extent,
}

/// How much a profile has seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Extent {
    pub ticks: u64,
    /// Zero too if it is not known, as in the files of version 1.
    pub time: Duration,
    /// `None` unless enough were marked to tell the sampling error.
    pub episodes: Option<u64>,
}

impl Extent {
    pub fn amounts(self) -> Amounts {
        Amounts::new(self.ticks, self.time.as_nanos())
    }
}

pub(super) fn percent(part: u64, whole: u64) -> Option<f64> {
    // Only a `TryCatch` that cleans up while it is halted can run more often than its parent.
    (whole > 0).then(|| 100.0 * part.min(whole) as f64 / whole as f64)
}

pub(super) fn percent_of_time(part: Duration, whole: Duration) -> Option<f64> {
    (!whole.is_zero()).then(|| (100 * part.min(whole).as_nanos()) as f64 / whole.as_nanos() as f64)
}

impl NodeUsage<'_> {
    /// The share of ticks in which it was ticked, in per cent.
    pub fn usage(&self) -> f64 {
        percent(self.ticks_used, self.run.ticks).unwrap_or(0.0)
    }

    /// One standard error of its usage, in percentage points: how far a run with other seeds is typically off.
    pub fn sampling_error(&self) -> f64 {
        self.usage_error
    }

    /// The share of the agents' time for which it was running, in per cent.
    ///
    /// `None` if no time has passed, or in a profile that version 0.1 saved.
    pub fn time_share(&self) -> Option<f64> {
        percent_of_time(self.time_running, self.run.time)
    }

    /// One standard error of its time share, in percentage points.
    pub fn time_share_error(&self) -> Option<f64> {
        self.time_share().map(|_| self.time_error)
    }

    /// For a `When`: the share of all ticks in which its condition held, in per cent.
    ///
    /// Its usage is higher, since that counts every tick in which the condition was checked.
    pub fn held(&self) -> Option<f64> {
        percent(self.ticks_held?, self.run.ticks)
    }

    /// The share of its parent's ticks in which it was ticked, in per cent. `None` if the parent is unused.
    pub fn share_of_parent(&self) -> Option<f64> {
        percent(self.ticks_used, self.parent_ticks)
    }

    /// Its successes, in per cent of its successes and failures. `None` if it never finished.
    pub fn success_rate(&self) -> Option<f64> {
        percent(self.successes, self.successes + self.failures)
    }

    /// How many of its runs have ended, in any way.
    pub(super) fn runs(&self) -> u64 {
        self.successes + self.failures + self.skips + self.halts
    }

    pub(super) fn amounts(&self) -> Amounts {
        Amounts::new(self.ticks_used, self.time_running.as_nanos())
    }

    pub(super) fn share(&self, measure: Measure) -> Option<f64> {
        match measure {
            Measure::Ticks => percent(self.ticks_used, self.run.ticks),
            Measure::Time => self.time_share(),
        }
    }

    pub(super) fn error(&self, measure: Measure) -> f64 {
        match measure {
            Measure::Ticks => self.usage_error,
            Measure::Time => self.time_error,
        }
    }
}
