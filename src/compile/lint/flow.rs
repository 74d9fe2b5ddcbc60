//! The results that each node can give.

use super::models::{is_named_as_question, model};
use crate::base::index::Table;
use crate::base::kind::{Endless, Flow, Kind, List, Rechecks, Sorting};
use crate::base::status::Outcome::{self, Failure, Success};
use crate::compile::passes::Origin;
use crate::read::outline::Role;
use crate::run::nodes::{NodeId, NodeRef, NodeTable};

/// What a node may return, as far as the tree alone tells. Faults are left out.
#[derive(Clone, Copy)]
pub(super) struct Results {
    pub success: bool,
    pub failure: bool,
    pub running: bool,
    pub skipped: bool,
    /// Whether it only asks: nothing in it acts or takes time.
    pub is_condition: bool,
}

impl Results {
    const NONE: Results =
        Results { success: false, failure: false, running: false, skipped: false, is_condition: false };
    const ANY: Results = Results { success: true, failure: true, running: true, ..Results::NONE };
    const CONDITION: Results = Results { running: false, is_condition: true, ..Results::ANY };

    pub fn never_ends(self) -> bool {
        !self.success && !self.failure
    }

    pub fn has(self, result: Outcome) -> bool {
        if result == Success { self.success } else { self.failure }
    }
}

/// The [`Results`] of every node.
pub(super) struct Forecast<'a> {
    results: Table<NodeId, Results>,
    origin: &'a Origin,
}

/// A node, or the top node of the tree that it calls.
pub(super) fn inside_calls(node: NodeRef<'_>) -> NodeRef<'_> {
    node.children().next().filter(|_| node.kind() == Kind::SubTree).map_or(node, inside_calls)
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

    /// Whether a node may go on over several ticks.
    pub fn takes_time(&self, node: NodeRef<'_>) -> bool {
        self.at(node).running && !is_named_as_question(node, self.origin)
    }

    pub fn at(&self, node: NodeRef<'_>) -> Results {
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
            Flow::Parallel | Flow::Asks { .. } | Flow::Picks | Flow::Listens | Flow::Watches => unknown,
            Flow::Waits => Results { failure: false, ..Results::ANY },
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
}
