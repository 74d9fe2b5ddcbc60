//! A profile beside its baseline.

use std::collections::BTreeSet;
use std::fmt;

use super::matching::match_nodes;
use super::{NodeUsage, SavedProfile, percentage};
use crate::base::error::quote;
use crate::base::index::Id;
use crate::run::nodes::NodeRef;

/// Standard errors that chance may account for. Many nodes are tested at once, so two would be flaky.
const CHANCE: f64 = 4.0;
/// Chance excuses no move beyond this many tolerances, so that a short run cannot hide a large one.
const MOST_EXCUSED: f64 = 3.0;
const LISTED_CHANGES: usize = 30;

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
    pub(crate) profile: &'a SavedProfile,
    baseline: &'a SavedProfile,
    tolerance: f64,
    changes: Vec<Change<'a>>,
}

/// One node of a [`Comparison`], which has an example.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Change<'a> {
    /// What became of it.
    pub verdict: Verdict,
    /// Its counts in the baseline. `None` if it appeared.
    pub before: Option<NodeUsage<'a>>,
    /// Its counts now. `None` if it vanished.
    pub after: Option<NodeUsage<'a>>,
    node: NodeRef<'a>,
}

/// What became of a node in a [`Comparison`], which has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// Its usage is within the tolerance.
    Steady,
    /// Its usage is beyond the tolerance, but within four standard errors and three tolerances. This passes.
    Chance,
    /// Its usage is further off than that.
    Moved,
    /// The baseline does not have it.
    Appeared,
    /// Only the baseline has it.
    Vanished,
}

impl<'a> Change<'a> {
    fn between(before: Option<NodeUsage<'a>>, after: NodeUsage<'a>, tolerance: f64) -> Self {
        let mut change = Change { verdict: Verdict::Appeared, before, after: Some(after), node: after.node };
        if before.is_some() {
            change.verdict = match change.points().abs() {
                // Rounding must not fail a move of just the tolerance.
                points if points <= tolerance + 1e-9 => Verdict::Steady,
                points if points <= change.chance() && points <= MOST_EXCUSED * tolerance => Verdict::Chance,
                _ => Verdict::Moved,
            };
        }
        change
    }

    /// The node as it is now or, if it vanished, as it was.
    pub fn node(&self) -> NodeRef<'a> {
        self.node
    }

    /// How far its usage rose, in percentage points. A node that is absent counts as unused.
    pub fn points(&self) -> f64 {
        self.after.map_or(0.0, |after| after.usage()) - self.before.map_or(0.0, |before| before.usage())
    }

    /// The largest move that chance explains.
    fn chance(&self) -> f64 {
        let error = |counts: Option<NodeUsage<'_>>| counts.map_or(0.0, |counts| counts.sampling_error());
        CHANCE * error(self.before).hypot(error(self.after))
    }

    pub(crate) fn is_failure(&self) -> bool {
        !matches!(self.verdict, Verdict::Steady | Verdict::Chance)
    }

    fn describe(&self) -> String {
        let share = |counts: NodeUsage<'_>| percentage(counts.usage());
        match (self.before, self.after) {
            (Some(before), Some(after)) => format!(
                "was used in {} of ticks, now {} ({:+.1} points; chance explains up to {:.1})",
                share(before),
                if after.visits == 0 { "never".to_owned() } else { format!("in {}", share(after)) },
                self.points(),
                self.chance()
            ),
            (Some(before), None) => format!("is gone; it was used in {} of ticks", share(before)),
            (None, after) => format!("is new, and used in {} of ticks", after.map(share).unwrap_or_default()),
        }
    }

    /// What was changed in its element, if anything.
    fn edit(&self) -> Option<String> {
        let (old, new) = (self.before?.node, self.after?.node);
        let names: BTreeSet<&str> = old.attributes().chain(new.attributes()).map(|(name, _)| name).collect();
        let value = |node: NodeRef<'_>, name| node.attribute(name).map_or("not set".to_owned(), quote);
        let kind = (old.tag() != new.tag())
            .then(|| format!("was a {}, now a {}", quote(old.tag()), quote(new.tag())));
        let edits: Vec<String> =
            (names.into_iter().filter(|name| old.attribute(name) != new.attribute(name)))
                .map(|name| format!("{} was {}, now {}", quote(name), value(old, name), value(new, name)))
                .chain(kind)
                .collect();
        (!edits.is_empty()).then(|| edits.join("; "))
    }
}

impl SavedProfile {
    /// Compares each node's usage with a baseline's, within `tolerance` percentage points.
    ///
    /// The baseline may be of an earlier version of the tree. A node is recognised when a sibling or a
    /// wrapper was added, as long as that is unambiguous.
    pub fn compare<'a>(&'a self, baseline: &'a SavedProfile, tolerance: f64) -> Comparison<'a> {
        let mut olds: Vec<_> = baseline.nodes().into_iter().map(Some).collect();
        let partners = match_nodes(&baseline.tree, &self.tree);
        let mut changes: Vec<_> = (self.nodes().into_iter().zip(partners.iter().copied()))
            .map(|(new, old)| Change::between(old.and_then(|old| olds[old.index()].take()), new, tolerance))
            .collect();
        changes.extend(olds.into_iter().flatten().map(|old| Change {
            verdict: Verdict::Vanished,
            before: Some(old),
            after: None,
            node: old.node,
        }));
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

    /// How many times as long both runs must be, for chance to stay within the tolerance where it now may not.
    fn shortfall(&self) -> Option<f64> {
        let is_unsure = |change: &&Change<'_>| {
            matches!(change.verdict, Verdict::Chance | Verdict::Moved)
                && change.points().abs() <= change.chance()
        };
        let widest = self.changes.iter().filter(is_unsure).map(Change::chance).reduce(f64::max)?;
        (self.tolerance > 0.0).then(|| (widest / self.tolerance).powi(2).ceil())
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
        found.sort_by(|(a, _), (b, _)| b.points().abs().total_cmp(&a.points().abs()));
        for (Change { node, .. }, text) in found.iter().take(LISTED_CHANGES) {
            write!(f, "\n  {} ({}:{}): {text}", quote(&node.address()), node.file(), node.line())?;
        }
        match found.len().saturating_sub(LISTED_CHANGES) {
            0 => Ok(()),
            more => write!(f, "\n  and {more} more"),
        }
    }
}

impl fmt::Display for Comparison<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} {} its baseline (tolerance {} points; {} ticks then, {} now).",
            self.profile.tree.title(),
            if self.is_match() { "matches" } else { "no longer behaves as in" },
            self.tolerance,
            self.baseline.ticks(),
            self.profile.ticks()
        )?;
        self.section(f, "Edited since the baseline", Change::edit)?;
        for (title, verdict) in [
            ("Moved", Verdict::Moved),
            ("Appeared", Verdict::Appeared),
            ("Vanished", Verdict::Vanished),
            ("Beyond the tolerance, but it may be chance", Verdict::Chance),
        ] {
            self.section(f, title, |change| (change.verdict == verdict).then(|| change.describe()))?;
        }
        self.shortfall().map_or(Ok(()), |times| {
            write!(
                f,
                "\n\nThe runs are too short to tell every move from chance. \
                 Make both about {times} times as long, or widen the tolerance."
            )
        })
    }
}

impl fmt::Debug for Comparison<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
