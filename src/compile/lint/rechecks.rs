//! Children that a reactive node ticks again on every tick, and that do not bear it.

use super::findings::Findings;
use super::flow::{Forecast, inside_calls};
use super::models::{is_described_as_action, is_written_as_action, mention};
use super::timing::Timings;
use crate::base::error::{Edit, Warning, quote};
use crate::base::kind::{Flow, Kind, Rechecks};
use crate::base::status::Outcome::{self, Failure, Success};
use crate::compile::passes::Origin;
use crate::read::tokens::assigns;
use crate::run::nodes::NodeRef;

/// A node that ticks some of its children again while a later one runs.
#[derive(Clone, Copy)]
struct Reactive<'a> {
    node: NodeRef<'a>,
    asks_only_first: bool,
    /// The result of such a child that lets the later one go on.
    goes_on_after: Outcome,
    /// The kind of node that does the same, but asks once.
    plain: &'static str,
}

impl<'a> Reactive<'a> {
    fn of(node: NodeRef<'a>) -> Option<Self> {
        if node.kind().flow() == (Flow::Asks { again: true }) {
            return Some(Reactive {
                node,
                asks_only_first: true,
                goes_on_after: Success,
                plain: "IfThenElse",
            });
        }
        let list = node.kind().flow().list().filter(|list| list.rechecks != Rechecks::Nothing)?;
        let (goes_on_after, plain) = match list.decisive == Failure {
            true => (Success, "Sequence"),
            false if node.tag().ends_with("Selector") => (Failure, "Selector"),
            false => (Failure, "Fallback"),
        };
        Some(Reactive { node, asks_only_first: list.rechecks == Rechecks::FirstChild, goes_on_after, plain })
    }

    /// Has `child` asked once. Those before it are still asked on every tick, and so are later ones if `keeps_later`.
    fn ask_once(self, child: NodeRef<'_>, keeps_later: bool, origin: &Origin) -> Option<Vec<Edit>> {
        let (document, plain, reactive) = (origin.document(self.node), self.plain, self.node.tag());
        let (mut edits, mut end_tags) = (Vec::new(), String::new());
        if keeps_later {
            edits.push(document.insert_before(origin.item(child.next_sibling()?), format!("<{reactive}>"))?);
            end_tags += &format!("</{reactive}>");
        }
        if self.node.children().next()?.id == child.id {
            edits.extend(document.rename_node(origin.item(self.node), plain)?);
        } else {
            edits.push(document.insert_before(origin.item(child), format!("<{plain}>"))?);
            end_tags += &format!("</{plain}>");
        }
        if !end_tags.is_empty() {
            edits.push(document.insert_after(origin.item(self.node.children().last()?), end_tags)?);
        }
        Some(edits)
    }
}

pub(super) struct Rechecked<'a> {
    pub origin: &'a Origin,
    pub forecast: &'a Forecast<'a>,
    pub timings: &'a Timings,
    /// `Palette::of` calls every leaf an action, until it is told which are not.
    pub palette_has_conditions: bool,
}

impl Rechecked<'_> {
    pub fn lint(&self, node: NodeRef<'_>, findings: &mut Findings<'_>) {
        let Some(reactive) = Reactive::of(node) else { return };
        let asked = node.children().take(if reactive.asks_only_first { 1 } else { usize::MAX });
        let mut flawed = asked.filter_map(|child| Some((child, self.flaw(reactive, child)?)));
        if let Some((child, warning)) = flawed.next() {
            self.interrupted(reactive, child, warning, findings);
        } else if reactive.asks_only_first {
            self.action_as_condition(reactive, findings);
        }
    }

    /// Why a child cannot let a later one run for more than a tick.
    fn flaw(&self, reactive: Reactive<'_>, child: NodeRef<'_>) -> Option<Warning> {
        let (results, timing) = (self.forecast.at(child), self.timings.at(child, reactive.goes_on_after));
        // Elsewhere a skipped child is stepped over, but it is a condition that does not hold.
        let skip_ends_it = reactive.node.kind() == Kind::When;
        let inner = inside_calls(child);
        let skips_next = inner.kind() == Kind::SkipUnlessUpdated
            || (inner.kind() == Kind::RunOnce && inner.attribute("then_skip").is_none());
        if !results.has(reactive.goes_on_after) {
            None
        } else if timing.is_slow && (skip_ends_it || !results.skipped) {
            Some(Warning::RestartedAction)
        } else {
            (timing.is_fleeting || (skips_next && skip_ends_it)).then_some(Warning::OneTickGuard)
        }
    }

    fn interrupted(
        &self,
        reactive: Reactive<'_>,
        child: NodeRef<'_>,
        warning: Warning,
        findings: &mut Findings<'_>,
    ) {
        let later = || std::iter::successors(child.next_sibling(), |sibling| sibling.next_sibling());
        let Some(victim) = later().find(|&sibling| self.forecast.takes_time(sibling)) else { return };
        findings.warn(warning, child, || {
            let (asked, victim) = (quote(child.label()), mention(victim, child));
            let message = match warning == Warning::RestartedAction {
                true => format!("{asked} starts afresh on the tick after it ends, which halts {victim}"),
                false => format!("{asked} lets {victim} run for one tick only"),
            };
            let help = format!(
                "a {} ticks it again on every tick; to tick it once, have it and what follows in a `{}`",
                quote(reactive.node.tag()),
                reactive.plain
            );
            let keeps_later = !reactive.asks_only_first
                && later().nth(1).is_some()
                && later().all(|sibling| self.flaw(reactive, sibling).is_none());
            child.error(message).with_help(help).with_edits(reactive.ask_once(
                child,
                keeps_later,
                self.origin,
            ))
        });
    }

    fn action_as_condition(&self, reactive: Reactive<'_>, findings: &mut Findings<'_>) {
        let Some(first) = reactive.node.children().next() else { return };
        let mut inner = inside_calls(first);
        if inner.kind() == Kind::Non {
            inner = inner.children().next().map_or(inner, inside_calls);
        }
        // A `Script` that assigns nothing has a warning of its own.
        let writes = matches!(inner.kind(), Kind::SetBlackboard | Kind::UnsetBlackboard)
            || (inner.kind() == Kind::Script && inner.attribute("code").is_some_and(assigns));
        let is_bypassed = inner.attribute("_failureIf").or(inner.attribute("_skipIf")).is_some();
        let is_so_written = is_written_as_action(inner, self.origin);
        if (writes && !is_bypassed)
            || is_so_written
            || (self.palette_has_conditions && is_described_as_action(inner, self.origin))
        {
            findings.warn(Warning::ActionAsCondition, first, || {
                let (action, parent) = (quote(inner.label()), quote(reactive.node.tag()));
                let message = format!(
                    "{action} is an action, and as the condition of a {parent} it runs on every tick"
                );
                let mut help = format!(
                    "put a condition first; or, to run it once, make the {parent} a `{}`",
                    reactive.plain
                );
                if is_so_written {
                    help += ". If it only asks, write `Condition` in place of `Action`";
                }
                first.error(message).with_help(help).with_edits(reactive.ask_once(first, false, self.origin))
            });
        }
    }
}
