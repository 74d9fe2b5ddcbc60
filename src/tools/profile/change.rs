//! The verdict on one node.

use std::collections::BTreeSet;

use super::amounts::Measure;
use super::{NodeUsage, Tolerance, chance, percentage};
use crate::base::error::quote;
use crate::run::nodes::NodeRef;

/// Without episodes the sampling error may be far too high. So chance then excuses no move beyond this
/// many tolerances.
const MOST_EXCUSED: f64 = 3.0;
/// Rounding must not fail a move of just the tolerance.
const ROUNDING: f64 = 1e-9;

/// One node of a [`Comparison`](crate::Comparison), which has an example.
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

/// What became of a node in a [`Comparison`](crate::Comparison), which has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// Its usage and its time share are within the tolerance.
    Steady,
    /// One is beyond the tolerance, or only one of the runs used the node, but chance explains it. This passes.
    Chance,
    /// The same, and chance does not excuse it.
    Moved,
    /// The baseline does not have it.
    Appeared,
    /// Only the baseline has it.
    Vanished,
}

/// One share of a node that both runs have.
struct Move {
    measure: Measure,
    before: f64,
    after: f64,
    /// By the tolerance, in points.
    allowed: f64,
    /// By chance, in points.
    explained: f64,
    verdict: Verdict,
}

impl Move {
    fn new(old: &NodeUsage<'_>, new: &NodeUsage<'_>, measure: Measure, tolerance: Tolerance) -> Option<Move> {
        let (before, after) = (old.share(measure)?, new.share(measure)?);
        let (allowed, explained) = (tolerance.allowed(before), chance::largest_move(old, new, measure));
        let trusts_chance = chance::episodes(old, new).is_some() && tolerance.points > 0.0;
        let excused = if trusts_chance { explained } else { explained.min(MOST_EXCUSED * tolerance.points) };
        let verdict = match (after - before).abs() {
            points if points <= allowed + ROUNDING => Verdict::Steady,
            points if points <= excused => Verdict::Chance,
            _ => Verdict::Moved,
        };
        Some(Move { measure, before, after, allowed, explained, verdict })
    }

    fn describe(&self, tolerance: Tolerance) -> String {
        let (before, after, points) =
            (percentage(self.before), percentage(self.after), self.after - self.before);
        let shares = match self.measure {
            Measure::Ticks => format!("was used in {before} of ticks, now in {after}"),
            Measure::Time => format!("was running for {before} of the time, now for {after}"),
        };
        let relative = match tolerance.relative {
            Some(_) if self.before > 0.0 => format!(", or {:+.0}%", 100.0 * points / self.before),
            _ => String::new(),
        };
        let decimals = if points.abs() < 1.0 { 2 } else { 1 };
        let explained = self.explained;
        format!(
            "{shares} ({points:+.decimals$} points{relative}; chance explains up to {explained:.decimals$})"
        )
    }
}

/// What tells the length of two runs, and is compared first.
fn main_measure(before: &NodeUsage<'_>, after: &NodeUsage<'_>, tolerance: Tolerance) -> Measure {
    let have_time = before.time_share().is_some() && after.time_share().is_some();
    if tolerance.prefers_time && have_time { Measure::Time } else { Measure::Ticks }
}

impl<'a> Change<'a> {
    pub(super) fn between(before: Option<NodeUsage<'a>>, after: NodeUsage<'a>, tolerance: Tolerance) -> Self {
        let mut change = Change { verdict: Verdict::Appeared, before, after: Some(after), node: after.node };
        if before.is_some() {
            let mut verdicts: Vec<_> = change.moves(tolerance).iter().map(|moved| moved.verdict).collect();
            verdicts.extend(change.verdict_on_use(tolerance));
            let worst = [Verdict::Moved, Verdict::Chance].into_iter().find(|worst| verdicts.contains(worst));
            change.verdict = worst.unwrap_or(Verdict::Steady);
        }
        change
    }

    pub(super) fn vanished(before: NodeUsage<'a>) -> Self {
        Change { verdict: Verdict::Vanished, before: Some(before), after: None, node: before.node }
    }

    /// The shares that are beyond the tolerance.
    fn moves(&self, tolerance: Tolerance) -> Vec<Move> {
        let Some((before, after)) = self.before.zip(self.after) else { return Vec::new() };
        let measures: &[Measure] = match main_measure(&before, &after, tolerance) {
            Measure::Ticks => &[Measure::Ticks, Measure::Time],
            Measure::Time => &[Measure::Time],
        };
        let moves = measures.iter().filter_map(|&measure| Move::new(&before, &after, measure, tolerance));
        moves.filter(|moved| moved.verdict != Verdict::Steady).collect()
    }

    /// `None` unless the node fell out of use, or came into it.
    fn verdict_on_use(&self, tolerance: Tolerance) -> Option<Verdict> {
        let (before, after) = self.before.zip(self.after)?;
        let (used, unused) = match (before.ticks_used, after.ticks_used) {
            (1.., 0) => (before, after),
            (0, 1..) => (after, before),
            _ => return None,
        };
        let is_explained = chance::explains_disuse(&used, &unused, main_measure(&before, &after, tolerance));
        Some(if is_explained { Verdict::Chance } else { Verdict::Moved })
    }

    /// The node as it is now or, if it vanished, as it was.
    pub fn node(&self) -> NodeRef<'a> {
        self.node
    }

    /// How far its usage rose, in percentage points. A node that is absent counts as unused.
    pub fn points(&self) -> f64 {
        self.after.map_or(0.0, |after| after.usage()) - self.before.map_or(0.0, |before| before.usage())
    }

    /// How far its time share rose, in percentage points. `None` unless both runs have one for it.
    pub fn time_points(&self) -> Option<f64> {
        Some(self.after?.time_share()? - self.before?.time_share()?)
    }

    pub(crate) fn is_failure(&self) -> bool {
        !matches!(self.verdict, Verdict::Steady | Verdict::Chance)
    }

    /// How many times as long both runs must be to settle a move that may be chance.
    pub(super) fn shortfall(&self, tolerance: Tolerance) -> Option<f64> {
        let is_unsure =
            |moved: &Move| moved.allowed > 0.0 && (moved.after - moved.before).abs() <= moved.explained;
        let unsure = self.moves(tolerance).into_iter().filter(is_unsure);
        unsure.map(|moved| (moved.explained / moved.allowed).powi(2).ceil()).reduce(f64::max)
    }

    pub(super) fn describe(&self, tolerance: Tolerance) -> String {
        let usage = |counts: NodeUsage<'_>| percentage(counts.usage());
        match (self.before, self.after) {
            (Some(before), None) => format!("is gone; it was used in {} of ticks", usage(before)),
            (None, after) => format!("is new, and used in {} of ticks", after.map(usage).unwrap_or_default()),
            (Some(before), Some(after)) if before.ticks_used > 0 && after.ticks_used == 0 => {
                format!("was used in {} of ticks, now never", usage(before))
            }
            (Some(before), Some(after)) if before.ticks_used == 0 && after.ticks_used > 0 => {
                format!("was never used, now in {} of ticks", usage(after))
            }
            (Some(_), Some(_)) => {
                let decisive = self.moves(tolerance).into_iter().find(|moved| moved.verdict == self.verdict);
                decisive.map(|moved| moved.describe(tolerance)).unwrap_or_default()
            }
        }
    }

    /// What was changed in its element, if anything.
    pub(crate) fn edit(&self) -> Option<String> {
        let (old, new) = (self.before?.node, self.after?.node);
        let names: BTreeSet<&str> = old.attributes().chain(new.attributes()).map(|(name, _)| name).collect();
        let value = |node: NodeRef<'_>, name| node.attribute(name).map_or("not set".to_owned(), quote);
        let mut edits: Vec<String> = names
            .into_iter()
            .filter(|name| old.attribute(name) != new.attribute(name))
            .map(|name| format!("{} was {}, now {}", quote(name), value(old, name), value(new, name)))
            .collect();
        if old.tag() != new.tag() {
            edits.push(format!("was a {}, now a {}", quote(old.tag()), quote(new.tag())));
        }
        (!edits.is_empty()).then(|| edits.join("; "))
    }
}
