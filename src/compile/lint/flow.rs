//! Nodes that never run, and conditions that are not asked when they should be.

use super::models::model;
use crate::base::error::{Diagnostic, quote};
use crate::base::index::Table;
use crate::base::kind::{Endless, Flow, Kind, List, Rechecks, Sorting};
use crate::base::status::Outcome::{self, Failure, Success};
use crate::compile::passes::Origin;
use crate::read::outline::Role;
use crate::run::nodes::{NodeId, NodeRef, NodeTable};

/// What a node may return, as far as the tree alone tells. Faults are left out.
#[derive(Clone, Copy)]
struct Results {
    success: bool,
    failure: bool,
    running: bool,
    skipped: bool,
    /// Whether it only asks: nothing in it acts or takes time.
    is_condition: bool,
}

impl Results {
    const NONE: Results =
        Results { success: false, failure: false, running: false, skipped: false, is_condition: false };
    const ANY: Results = Results { success: true, failure: true, running: true, ..Results::NONE };
    const CONDITION: Results = Results { running: false, is_condition: true, ..Results::ANY };

    fn has(self, result: Outcome) -> bool {
        if result == Success { self.success } else { self.failure }
    }
}

/// The [`Results`] of every node.
pub(super) struct Forecast<'a> {
    results: Table<NodeId, Results>,
    origin: &'a Origin,
}

pub(super) fn stands_under_reactive(node: NodeRef<'_>) -> bool {
    let parent = node.ancestors().skip(1).find(|above| above.kind() != Kind::SubTree);
    parent
        .and_then(|parent| parent.kind().flow().list())
        .is_some_and(|list| list.rechecks == Rechecks::Everything)
}

/// Whether a leaf that no palette describes has a name such as `IsHurt`.
fn is_named_as_question(leaf: NodeRef<'_>, origin: &Origin) -> bool {
    let rest = ["Is", "Has", "Can", "Sees", "Hears", "Should", "Needs"]
        .into_iter()
        .find_map(|prefix| leaf.tag().strip_prefix(prefix));
    leaf.kind() == Kind::Leaf
        && model(leaf, origin).is_none()
        && rest.is_some_and(|rest| rest.starts_with(char::is_uppercase))
}

/// What a guard asks, which tells a designer more than `Inverter` does.
fn question(guard: NodeRef<'_>) -> NodeRef<'_> {
    guard.children().next().filter(|_| guard.kind() == Kind::Non).unwrap_or(guard)
}

impl<'a> Forecast<'a> {
    pub fn of(nodes: &NodeTable, origin: &'a Origin) -> Self {
        let mut forecast = Forecast { results: nodes.alongside(Results::ANY), origin };
        for node in nodes.iter().rev() {
            let mut results = forecast.own_results(node);
            results.success |= node.attribute("_successIf").is_some();
            results.failure |= node.attribute("_failureIf").is_some();
            results.skipped |= node.attribute("_skipIf").or(node.attribute("_while")).is_some();
            forecast.results[node.id] = results;
        }
        forecast
    }

    fn at(&self, node: NodeRef<'_>) -> Results {
        self.results[node.id]
    }

    fn own_results(&self, node: NodeRef<'_>) -> Results {
        let child = node.children().next().map_or(Results::ANY, |child| self.at(child));
        let unknown =
            Results { skipped: node.children().any(|child| self.at(child).skipped), ..Results::ANY };
        match node.kind().flow() {
            Flow::Game => {
                let is_condition =
                    model(node, self.origin).is_some_and(|model| model.role == Role::Condition);
                if is_condition && node.kind() == Kind::Leaf { Results::CONDITION } else { unknown }
            }
            Flow::Condition => Results::CONDITION,
            Flow::Instant(result) => {
                Results { success: result == Success, failure: result == Failure, ..Results::NONE }
            }
            Flow::Call => child,
            Flow::Maps { success, failure } => {
                let gives =
                    |result| (child.success && success == result) || (child.failure && failure == result);
                let is_condition = child.is_condition && success != failure;
                Results { success: gives(Success), failure: gives(Failure), is_condition, ..child }
            }
            Flow::List(list) => self.list_results(node, list).unwrap_or(unknown),
            Flow::Repeats { ends_on, endless } => {
                let is_endless = match endless {
                    Endless::Never => false,
                    Endless::Always => true,
                    Endless::Without(limit) => node.attribute(limit).is_none(),
                    Endless::AtMinusOne(limit) => node.attribute(limit) == Some("-1"),
                };
                let ends_with = |result| ends_on == Some(result) && child.has(result);
                let skipped = child.skipped && matches!(endless, Endless::AtMinusOne(_));
                let (success, failure) = (ends_with(Success), ends_with(Failure));
                if is_endless { Results { success, failure, skipped, ..Results::ANY } } else { unknown }
            }
            Flow::Iterates => Results { skipped: true, ..unknown },
            Flow::Admits { may_skip, .. } => Results { skipped: may_skip || unknown.skipped, ..unknown },
            Flow::Parallel
            | Flow::Asks { .. }
            | Flow::Picks
            | Flow::Listens
            | Flow::Watches
            | Flow::Waits => unknown,
        }
    }

    /// `None` for a list that does more than go through its children.
    fn list_results(&self, node: NodeRef<'_>, list: List) -> Option<Results> {
        if list.sorting != Sorting::Written || list.may_pause || list.rechecks == Rechecks::FirstChild {
            return None;
        }
        let children = || node.children().map(|child| self.at(child));
        let gives = |result| match result == list.decisive {
            true => children().any(|child| child.has(result)),
            false => children().all(|child| child.has(result) || child.skipped),
        };
        Some(Results {
            success: gives(Success),
            failure: gives(Failure),
            running: children().any(|child| child.running),
            skipped: children().all(|child| child.skipped),
            is_condition: children().all(|child| child.is_condition),
        })
    }

    pub fn unreachable_child<'n>(&self, node: NodeRef<'n>) -> Option<(NodeRef<'n>, Diagnostic)> {
        let list = node.kind().flow().list().filter(|list| list.sorting == Sorting::Written)?;
        let goes_on_after_success = list.decisive == Failure;
        let lets_pass = |child: Results| {
            child.skipped || if goes_on_after_success { child.success } else { child.failure }
        };
        let blocker = node.children().find(|&child| !lets_pass(self.at(child)))?;
        let next = blocker.next_sibling()?;
        let never = match self.at(blocker) {
            Results { success: false, failure: false, .. } => "ends",
            _ if goes_on_after_success => "succeeds",
            _ => "fails",
        };
        let help = format!(
            "{} on line {} comes before it, and never {never}",
            quote(blocker.label()),
            blocker.line()
        );
        Some((next, next.error(format!("{} can never be reached", quote(next.label()))).with_help(help)))
    }

    /// The first child of a branch, if it may be a condition for the rest.
    fn head(branch: NodeRef<'_>) -> Option<NodeRef<'_>> {
        let first = branch.children().next()?;
        if branch.kind() == Kind::SubTree {
            return Forecast::head(first);
        }
        let list = branch.kind().flow().list()?;
        (list.decisive == Failure && list.sorting == Sorting::Written && !list.may_pause).then_some(first)
    }

    pub fn stale_guard(&self, node: NodeRef<'_>) -> Option<Diagnostic> {
        let guard =
            Forecast::head(node).filter(|_| node.kind() == Kind::Sequence && stands_under_reactive(node))?;
        let asked = question(guard);
        let is_guard = self.at(guard).is_condition || is_named_as_question(asked, self.origin);
        let action = node
            .children()
            .skip(1)
            .find(|&child| is_guard && self.at(child).running && !is_named_as_question(child, self.origin))?;
        let message =
            format!("{} is not checked again while {} runs", quote(asked.label()), quote(action.label()));
        Some(
            guard.error(message).with_help(
                "a `Sequence` resumes at its running child; make it a `When` to check on every tick",
            ),
        )
    }

    /// Only a condition that guards an action counts, because `Selector(IsOpen, Open)` is an idiom.
    pub fn starved_branch(&self, node: NodeRef<'_>) -> Option<Diagnostic> {
        let mut branches =
            node.children().filter(|&child| node.kind() == Kind::Selector && !self.at(child).is_condition);
        let guard =
            branches.find_map(|child| Forecast::head(child).filter(|&head| self.at(head).is_condition))?;
        let sibling = branches.find(|&child| self.at(child).running)?;
        let message = format!(
            "{} is not checked while {} on line {} runs",
            quote(question(guard).label()),
            quote(sibling.label()),
            sibling.line()
        );
        Some(guard.error(message).with_help("a `Selector` resumes at its running child; make it a `ReactiveSelector` to let this branch interrupt"))
    }
}
