//! Assertions. Each panics with the usage table, the nodes at fault marked.

use std::fmt::Debug;
use std::ops::RangeBounds;

use super::Profile;
use super::table::Table;
use super::usage::NodeUsage;
use crate::base::error::{Error, quote};
use crate::base::kind::Kind;
use crate::run::nodes::NodeRef;

const NAMED_NODES: usize = 20;

#[track_caller]
pub(super) fn or_panic<T>(result: Result<T, Error>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

/// A hint for a node that is ticked more often than its branch runs, which is what most people mean to assert.
fn checks_count_as_use(counts: &NodeUsage<'_>) -> Option<String> {
    let cause = match counts.held() {
        Some(held) => format!("A `When` is used whenever its condition is checked. It held in {held:.2}%"),
        None if counts.node.kind() == Kind::OnEvent => {
            "An `OnEvent` is used whenever it looks for its event".into()
        }
        None => return None,
    };
    Some(format!(
        ".\n{cause}. For how much its branch runs, assert on a node inside it, or on its time share"
    ))
}

impl Profile {
    /// Panics unless the node's usage, in per cent of ticks, lies in `range`. [`Profile::usage`] returns it.
    #[track_caller]
    pub fn assert_usage(&self, address: &str, range: impl RangeBounds<f64> + Debug) {
        let counts = or_panic(self.node(address));
        if !range.contains(&counts.usage()) {
            let found = format!("{} is used in {:.2}% of ticks", quote(address), counts.usage());
            let hint = checks_count_as_use(&counts).unwrap_or_default();
            self.fail(&format!("{found}, but {range:?} was expected{hint}"), &[counts.node]);
        }
    }

    /// Panics unless the node's time share, in per cent, lies in `range`. [`Profile::time_share`] returns it.
    #[track_caller]
    pub fn assert_time_share(&self, address: &str, range: impl RangeBounds<f64> + Debug) {
        let (share, counts) = (or_panic(self.time_share(address)), or_panic(self.node(address)));
        if !range.contains(&share) {
            let found = format!("{} is running for {share:.2}% of the time", quote(address));
            let never_runs = counts.visits > 0 && counts.running == 0;
            let hint = if never_runs { ". It never returned `Running`, so it takes no time" } else { "" };
            self.fail(&format!("{found}, but {range:?} was expected{hint}"), &[counts.node]);
        }
    }

    /// As [`Profile::assert_usage`], for [`Profile::usage_by_kind`].
    #[track_caller]
    pub fn assert_usage_by_kind(&self, kind: &str, range: impl RangeBounds<f64> + Debug) {
        let usage = or_panic(self.usage_by_kind(kind));
        if !range.contains(&usage) {
            let nodes: Vec<_> = self.shape.nodes.iter().filter(|node| node.is_of_kind(kind)).collect();
            self.fail(
                &format!("some {} is used in {usage:.2}% of ticks, but {range:?} was expected", quote(kind)),
                &nodes,
            );
        }
    }

    /// Panics unless the node has finished, and succeeded in a per cent of those runs that lies in `range`.
    #[track_caller]
    pub fn assert_success_rate(&self, address: &str, range: impl RangeBounds<f64> + Debug) {
        let counts = or_panic(self.node(address));
        let found = match counts.success_rate() {
            Some(rate) if range.contains(&rate) => return,
            Some(rate) => format!("succeeds in {rate:.2}% of its finished runs"),
            None => "never finished, so it has no success rate".to_owned(),
        };
        self.fail(&format!("{} {found}, but {range:?} was expected", quote(address)), &[counts.node]);
    }

    /// Panics if any node was never ticked. [`Profile::unused`] returns those.
    #[track_caller]
    pub fn assert_all_used(&self) {
        self.assert_all_used_except([]);
    }

    /// As [`Profile::assert_all_used`], excusing the nodes at these addresses and all below them.
    #[track_caller]
    pub fn assert_all_used_except<'a>(&self, addresses: impl IntoIterator<Item = &'a str>) {
        let unused = or_panic(self.unused_except(addresses));
        let is_topmost = |node: &&NodeRef<'_>| {
            node.parent().is_none_or(|parent| {
                unused.binary_search_by_key(&parent.index(), |node| node.index()).is_err()
            })
        };
        let names = unused.iter().filter(is_topmost).take(NAMED_NODES);
        let names: String = names
            .map(|node| format!("\n  {} ({}:{})", quote(&node.address()), node.file(), node.line()))
            .collect();
        if !unused.is_empty() {
            self.fail(
                &format!(
                    "{} of {} nodes were never used, at and below:{names}",
                    unused.len(),
                    self.shape.nodes.len()
                ),
                &unused,
            );
        }
    }

    /// Panics if any node met a fault. [`Profile::faults`] returns those.
    #[track_caller]
    pub fn assert_no_faults(&self) {
        or_panic(self.check_sound());
        let nodes: Vec<_> = self.faults().iter().map(|fault| fault.node()).collect();
        if !nodes.is_empty() {
            self.fail("the marked nodes met faults", &nodes);
        }
    }

    #[track_caller]
    pub(crate) fn fail(&self, message: &str, marked: &[NodeRef<'_>]) -> ! {
        panic!("{message}\n\n{}", Table { profile: &self.snapshot(), marked })
    }
}
