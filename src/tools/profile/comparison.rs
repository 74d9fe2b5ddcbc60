//! A profile beside its baseline.

use std::fmt;

use super::amounts::FEWEST_SAMPLES;
use super::matching::match_nodes;
use super::{Change, SavedProfile, Tolerance, Verdict, place};
use crate::base::error::quote;

const LISTED_CHANGES: usize = 30;
/// A run without episodes that seems to need more than this many times its length most likely has phases.
const LONGEST_ADVISED: f64 = 20.0;

/// How a profile differs from a baseline, from [`SavedProfile::compare`]. `Display` says it in words.
///
/// ```
/// # use tickwood::{Library, Mocks, Profile, Verdict};
/// # let mut library = Library::new();
/// # library.add_xml("guard.xml", r#"<BehaviorTree ID="Guard"><When><SeesEnemy/><Shoot/></When></BehaviorTree>"#)?;
/// # let run = |chance| -> Result<_, Box<dyn std::error::Error>> {
/// #     let tree = Mocks::new().leaf("SeesEnemy", chance)?.tree(&library, "Guard")?;
/// #     let (mut agent, mut profile) = (tree.spawn(1), Profile::new(&tree));
/// #     (0..5000).for_each(|_| { agent.tick_with(&mut (), Default::default(), &mut profile); });
/// #     Ok(profile.to_saved()?)
/// # };
/// let (baseline, today) = (run("30%")?, run("60%")?);
/// let comparison = today.compare(&baseline, 2.0);
/// assert!(!comparison.is_match());
/// let moved = comparison.changes().iter().find(|change| change.verdict == Verdict::Moved).unwrap();
/// assert_eq!(moved.node().label(), "Shoot");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Comparison<'a> {
    profile: &'a SavedProfile,
    baseline: &'a SavedProfile,
    tolerance: Tolerance,
    changes: Vec<Change<'a>>,
}

impl SavedProfile {
    /// Compares each node's usage and time share with a baseline's, within `tolerance` percentage points.
    ///
    /// A node that falls out of use or comes into it, beyond chance, has moved at any tolerance.
    ///
    /// The baseline may be of an earlier version of the tree. A node is recognised when a sibling or a
    /// wrapper was added, as long as that is unambiguous.
    pub fn compare<'a>(&'a self, baseline: &'a SavedProfile, tolerance: f64) -> Comparison<'a> {
        self.compare_within(baseline, Tolerance::points(tolerance))
    }

    /// As [`SavedProfile::compare`], with any [`Tolerance`].
    pub fn compare_within<'a>(&'a self, baseline: &'a SavedProfile, tolerance: Tolerance) -> Comparison<'a> {
        let mut is_gone = baseline.tree.alongside(true);
        let mut changes = Vec::with_capacity(self.tree.len());
        for (node, &partner) in self.tree.iter().zip(match_nodes(&baseline.tree, &self.tree).iter()) {
            partner.into_iter().for_each(|old| is_gone[old] = false);
            let before = partner.map(|old| baseline.usage_of(baseline.tree.node(old)));
            changes.push(Change::between(before, self.usage_of(node), tolerance));
        }
        let gone = baseline.tree.iter().filter(|old| is_gone[old.id]);
        changes.extend(gone.map(|old| Change::vanished(baseline.usage_of(old))));
        Comparison { profile: self, baseline, tolerance, changes }
    }
}

impl<'a> Comparison<'a> {
    /// Whether no node moved, appeared or vanished.
    pub fn is_match(&self) -> bool {
        !self.changes.iter().any(Change::is_failure)
    }

    /// Every node of the profile, parents first, and then those that vanished.
    pub fn changes(&self) -> &[Change<'a>] {
        &self.changes
    }

    /// Whether it is a match, and of which runs.
    pub(crate) fn heading(&self) -> String {
        let episodes = |profile: &SavedProfile| {
            profile.run.episodes.map(|episodes| format!(" in {episodes} episodes")).unwrap_or_default()
        };
        format!(
            "{} {} its baseline (tolerance {}; {} ticks{} then, {}{} now).",
            self.profile.tree.title(),
            if self.is_match() { "matches" } else { "no longer behaves as in" },
            self.tolerance,
            self.baseline.ticks(),
            episodes(self.baseline),
            self.profile.ticks(),
            episodes(self.profile),
        )
    }

    /// What became of a node, in words that follow its name.
    pub(crate) fn describe(&self, change: &Change<'_>) -> String {
        change.describe(self.tolerance)
    }

    fn section(
        &self,
        f: &mut fmt::Formatter<'_>,
        title: &str,
        describe: impl Fn(&Change<'a>) -> Option<String>,
    ) -> fmt::Result {
        let mut found: Vec<_> =
            self.changes.iter().filter_map(|change| Some((change, describe(change)?))).collect();
        if !found.is_empty() {
            write!(f, "\n\n{title}:")?;
        }
        let size = |change: &Change<'_>| change.points().abs().max(change.time_points().unwrap_or(0.0).abs());
        found.sort_by(|(a, _), (b, _)| size(b).total_cmp(&size(a)));
        for (change, text) in found.iter().take(LISTED_CHANGES) {
            write!(f, "\n  {} ({}): {text}", quote(&change.node().address()), place(change.node()))?;
        }
        match found.len().saturating_sub(LISTED_CHANGES) {
            0 => Ok(()),
            more => write!(f, "\n  and {more} more"),
        }
    }

    /// What to do about moves that may be chance.
    pub(crate) fn advice(&self) -> Option<String> {
        let times =
            self.changes.iter().filter_map(|change| change.shortfall(self.tolerance)).reduce(f64::max)?;
        let have_episodes = self.profile.run.episodes.is_some() && self.baseline.run.episodes.is_some();
        let mark = format!("mark {FEWEST_SAMPLES} or more episodes in both with `Profile::end_episode`");
        Some(if have_episodes {
            format!(
                "The episodes are too few to tell every move from chance. \
                 Play about {times} times as many in both runs, or widen the tolerance."
            )
        } else if times <= LONGEST_ADVISED {
            format!(
                "Scripted phases, if there are any, look like chance until you {mark}.\n\
                 The runs are too short to tell every move from chance. \
                 Make both about {times} times as long, or widen the tolerance."
            )
        } else {
            format!(
                "The runs go through scripted phases, or are far too short to tell every move from chance. \
                 Phases look like chance until you {mark}."
            )
        })
    }
}

impl fmt::Display for Comparison<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.heading())?;
        self.section(f, "Edited since the baseline", Change::edit)?;
        for (title, verdict) in [
            ("Moved", Verdict::Moved),
            ("Appeared", Verdict::Appeared),
            ("Vanished", Verdict::Vanished),
            ("Beyond the tolerance, but it may be chance", Verdict::Chance),
        ] {
            self.section(f, title, |change| (change.verdict == verdict).then(|| self.describe(change)))?;
        }
        self.advice().map_or(Ok(()), |advice| write!(f, "\n\n{advice}"))
    }
}

impl fmt::Debug for Comparison<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
