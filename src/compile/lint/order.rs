//! Nodes that never run, and conditions that are not asked when they should be.

use std::collections::HashSet;

use super::findings::Findings;
use super::flow::{Forecast, Results, inside_calls};
use super::models::{is_named_as_question, mention};
use crate::base::error::{Warning, quote};
use crate::base::kind::{Flow, Kind, Rechecks, Sorting};
use crate::base::status::Outcome::Failure;
use crate::base::value::Access;
use crate::compile::passes::Origin;
use crate::run::nodes::NodeRef;
use crate::run::program::{KeyUse, Shape};

pub(super) struct Order<'a> {
    pub shape: &'a Shape,
    pub origin: &'a Origin,
    pub forecast: &'a Forecast<'a>,
}

fn stands_under_reactive(node: NodeRef<'_>) -> bool {
    let parent = node.ancestors().skip(1).find(|above| above.kind() != Kind::SubTree);
    let list = parent.and_then(|parent| parent.kind().flow().list());
    list.is_some_and(|list| list.rechecks == Rechecks::Everything)
}

/// What a guard asks, which tells a designer more than `Inverter` does.
fn question(guard: NodeRef<'_>) -> NodeRef<'_> {
    guard.children().next().filter(|_| guard.kind() == Kind::Non).unwrap_or(guard)
}

/// The first child of a branch, if it may be a condition for the rest.
fn head(branch: NodeRef<'_>) -> Option<NodeRef<'_>> {
    let branch = inside_calls(branch);
    let list = branch.kind().flow().list()?;
    branch
        .children()
        .next()
        .filter(|_| list.decisive == Failure && list.sorting == Sorting::Written && !list.may_pause)
}

fn is_named_as_emergency(node: NodeRef<'_>) -> bool {
    let names = |text: &str| {
        let words = format!("_{}", text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "_"));
        ["emergency", "abort", "_estop", "_e_stop"].iter().any(|word| words.contains(word))
            || text.contains("EStop")
    };
    names(node.tag()) || node.name().is_some_and(names) || node.attribute("code").is_some_and(names)
}

impl Order<'_> {
    pub fn lint(&self, node: NodeRef<'_>, findings: &mut Findings<'_>) {
        self.unreachable_child(node, findings);
        self.stale_guard(node, findings);
        self.starved_branch(node, findings);
    }

    fn unreachable_child(&self, node: NodeRef<'_>, findings: &mut Findings<'_>) -> Option<()> {
        let list = node.kind().flow().list().filter(|list| list.sorting == Sorting::Written)?;
        let goes_on_after_success = list.decisive == Failure;
        let lets_pass = |child: Results| {
            child.skipped || if goes_on_after_success { child.success } else { child.failure }
        };
        let blocker = node.children().find(|&child| !lets_pass(self.forecast.at(child)))?;
        let next = blocker.next_sibling()?;
        // A tree that is only a placeholder is there to be replaced.
        let is_placeholder = |node: NodeRef<'_>| {
            node.kind() == Kind::SubTree
                && matches!(inside_calls(node).kind(), Kind::AlwaysSuccess | Kind::AlwaysFailure)
        };
        findings.warn(Warning::Unreachable.note_if(blocker.descendants().any(is_placeholder)), next, || {
            let never = match self.forecast.at(blocker) {
                results if results.never_ends() => "ends",
                _ if goes_on_after_success => "succeeds",
                _ => "fails",
            };
            let help = format!("{} comes before it, and never {never}", mention(blocker, next));
            next.error(format!("{} can never be reached", quote(next.label()))).with_help(help)
        });
        Some(())
    }

    fn stale_guard(&self, node: NodeRef<'_>, findings: &mut Findings<'_>) -> Option<()> {
        let guard = head(node).filter(|_| node.kind() == Kind::Sequence && stands_under_reactive(node))?;
        let asked = question(guard);
        let is_guard = self.forecast.at(guard).is_condition || is_named_as_question(asked, self.origin);
        let mut actions =
            node.children().skip(1).filter(|&child| is_guard && self.forecast.takes_time(child));
        let action = actions.next().filter(|_| !self.is_latch(node, guard))?;
        // Several steps are often meant to be seen through, once they have begun.
        let is_procedure = actions.next().is_some() || inside_calls(action).children().nth(1).is_some();
        findings.warn(Warning::StaleGuard.note_if(is_procedure), guard, || {
            let message = format!("{} is not checked again while {} runs", quote(asked.label()), quote(action.label()));
            let help = "a `Sequence` resumes at its running child; make it a `When` if that should stop once this no longer holds";
            let edits = self.origin.document(node).rename_node(self.origin.item(node), "When");
            guard.error(message).with_help(help).with_edits(edits)
        });
        Some(())
    }

    /// Whether a branch is meant to go on after its guard has ceased to hold, which a `When` would break.
    fn is_latch(&self, branch: NodeRef<'_>, guard: NodeRef<'_>) -> bool {
        let waits_for_release = |node: NodeRef<'_>| {
            let repeats_a_question =
                node.children().next().is_some_and(|child| !self.forecast.takes_time(child));
            node.kind() == Kind::WaitValueUpdate
                || (matches!(node.kind().flow(), Flow::Repeats { .. }) && repeats_a_question)
        };
        let mut steps = branch.descendants().filter(|step| step.id >= guard.end());
        guard.descendants().any(|node| node.kind() == Kind::WasEntryUpdated || is_named_as_emergency(node))
            || is_named_as_emergency(branch)
            || !self.forecast.at(branch).success
            || steps.any(waits_for_release)
            || self.resets_its_guard(branch, guard)
    }

    fn resets_its_guard(&self, branch: NodeRef<'_>, guard: NodeRef<'_>) -> bool {
        let uses = |node: NodeRef<'_>| self.shape.uses_of(node.id);
        let asked: HashSet<_> = guard.descendants().flat_map(uses).map(|used| used.slot).collect();
        // `=` and a clearing count as reads, since neither can give a key its first value.
        let changes = |used: &KeyUse| {
            let kind = self.shape.nodes.node(used.node).kind();
            used.access == Access::Write || matches!(kind, Kind::Script | Kind::UnsetBlackboard)
        };
        let steps = branch.descendants().filter(|step| step.id >= guard.end());
        steps.flat_map(uses).any(|used| asked.contains(&used.slot) && changes(used))
    }

    /// Only a condition that guards an action counts, because `Selector(IsOpen, Open)` is an idiom.
    fn starved_branch(&self, node: NodeRef<'_>, findings: &mut Findings<'_>) -> Option<()> {
        let is_condition = |node| self.forecast.at(node).is_condition;
        let mut branches =
            node.children().filter(|&child| node.kind() == Kind::Selector && !is_condition(child));
        let guard = branches.find_map(|child| head(child).filter(|&head| is_condition(head)))?;
        let sibling = branches.find(|&child| self.forecast.at(child).running)?;
        // Most selectors are an if and an else, which are meant to be decided once.
        let wants_to_interrupt =
            guard.parent()?.kind() == Kind::When || self.forecast.at(sibling).never_ends();
        findings.warn(Warning::StarvedBranch.note_if(!wants_to_interrupt), guard, || {
            let message = format!(
                "{} is not checked while {} runs",
                quote(question(guard).label()),
                mention(sibling, guard)
            );
            let reactive = if node.tag() == "Fallback" { "ReactiveFallback" } else { "ReactiveSelector" };
            let help = format!(
                "a `{}` resumes at its running child; make it a `{reactive}` to let this branch interrupt",
                node.tag()
            );
            let edits = self.origin.document(node).rename_node(self.origin.item(node), reactive);
            guard.error(message).with_help(help).with_edits(edits)
        });
        Some(())
    }
}
