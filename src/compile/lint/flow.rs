//! Nodes that never run, and conditions that are not asked when they should be.

use super::model;
use crate::base::error::{Diagnostic, quote};
use crate::base::kind::Kind;
use crate::read::outline::Role;
use crate::run::program::{NodeRef, Shape};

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
}

/// The [`Results`] of every node.
pub(super) struct Flow(Vec<Results>);

pub(super) fn stands_under_reactive(node: NodeRef<'_>) -> bool {
    let parent = node.ancestors().skip(1).find(|above| above.kind() != Kind::SubTree);
    parent.is_some_and(|parent| matches!(parent.kind(), Kind::ReactiveSelector | Kind::ReactiveSequence))
}

/// Whether a leaf that no palette describes has a name such as `IsHurt`.
fn is_named_as_question(leaf: NodeRef<'_>) -> bool {
    let rest = ["Is", "Has", "Can", "Sees", "Hears", "Should", "Needs"]
        .into_iter()
        .find_map(|prefix| leaf.tag().strip_prefix(prefix));
    leaf.kind() == Kind::Leaf
        && model(leaf).is_none()
        && rest.is_some_and(|rest| rest.starts_with(char::is_uppercase))
}

/// What a guard asks, which tells a designer more than `Inverter` does.
fn question(guard: NodeRef<'_>) -> NodeRef<'_> {
    guard.children().next().filter(|_| guard.kind() == Kind::Non).unwrap_or(guard)
}

impl Flow {
    pub fn of(shape: &Shape) -> Flow {
        let mut flow = Flow(vec![Results::ANY; shape.nodes.len()]);
        for node in shape.all_nodes().rev() {
            let mut results = flow.own_results(node);
            results.success |= node.attribute("_successIf").is_some();
            results.failure |= node.attribute("_failureIf").is_some();
            results.skipped |= node.attribute("_skipIf").or(node.attribute("_while")).is_some();
            flow.0[node.index()] = results;
        }
        flow
    }

    fn at(&self, node: NodeRef<'_>) -> Results {
        self.0[node.index()]
    }

    fn own_results(&self, node: NodeRef<'_>) -> Results {
        let children = || node.children().map(|child| self.at(child));
        let child = children().next().unwrap_or(Results::ANY);
        let any = |test: fn(Results) -> bool| children().any(test);
        let all = |test: fn(Results) -> bool| children().all(test);
        let list = Results {
            running: any(|c| c.running),
            skipped: all(|c| c.skipped),
            is_condition: all(|c| c.is_condition),
            ..Results::ANY
        };
        let endless = Results { running: true, ..Results::NONE };
        let finishes = child.success || child.failure;
        match node.kind() {
            Kind::Leaf if model(node).is_some_and(|model| model.role == Role::Condition) => {
                Results::CONDITION
            }
            Kind::ScriptCondition | Kind::WasEntryUpdated => Results::CONDITION,
            Kind::AlwaysSuccess | Kind::UnsetBlackboard | Kind::Script | Kind::SetBlackboard => {
                Results { success: true, ..Results::NONE }
            }
            Kind::AlwaysFailure => Results { failure: true, ..Results::NONE },
            Kind::SubTree => child,
            Kind::Non => Results { success: child.failure, failure: child.success, ..child },
            Kind::ForceSuccess => Results { success: finishes, failure: false, is_condition: false, ..child },
            Kind::ForceFailure => Results { success: false, failure: finishes, is_condition: false, ..child },
            Kind::Sequence | Kind::ReactiveSequence => {
                Results { success: all(|c| c.success || c.skipped), failure: any(|c| c.failure), ..list }
            }
            Kind::Selector | Kind::ReactiveSelector => {
                Results { success: any(|c| c.success), failure: all(|c| c.failure || c.skipped), ..list }
            }
            Kind::Loop if node.attribute("times").is_none() => endless,
            Kind::UntilFails | Kind::KeepRunningUntilFailure => Results { failure: child.failure, ..endless },
            Kind::Repeat if node.attribute("num_cycles") == Some("-1") => {
                Results { failure: child.failure, skipped: child.skipped, ..endless }
            }
            Kind::RetryUntilSuccessful if node.attribute("num_attempts") == Some("-1") => {
                Results { success: child.success, skipped: child.skipped, ..endless }
            }
            Kind::RunOnce
            | Kind::Precondition
            | Kind::SkipUnlessUpdated
            | Kind::BlackboardCheck
            | Kind::LoopOver => Results { skipped: true, ..Results::ANY },
            _ => Results { skipped: any(|c| c.skipped), ..Results::ANY },
        }
    }

    pub fn unreachable_child(&self, node: NodeRef<'_>) -> Option<Diagnostic> {
        let goes_on_after_success = match node.kind() {
            Kind::Sequence
            | Kind::ReactiveSequence
            | Kind::AsyncSequence
            | Kind::SequenceWithMemory
            | Kind::When => true,
            Kind::Selector | Kind::ReactiveSelector | Kind::AsyncSelector => false,
            _ => return None,
        };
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
        Some(next.error(format!("{} can never be reached", quote(next.label()))).with_help(help))
    }

    /// The first child of a branch, if it may be a condition for the rest.
    fn head(branch: NodeRef<'_>) -> Option<NodeRef<'_>> {
        match branch.kind() {
            Kind::SubTree => Flow::head(branch.children().next()?),
            Kind::When | Kind::Sequence | Kind::ReactiveSequence => branch.children().next(),
            _ => None,
        }
    }

    pub fn stale_guard(&self, node: NodeRef<'_>) -> Option<Diagnostic> {
        let guard =
            Flow::head(node).filter(|_| node.kind() == Kind::Sequence && stands_under_reactive(node))?;
        let asked = question(guard);
        let is_guard = self.at(guard).is_condition || is_named_as_question(asked);
        let action = node
            .children()
            .skip(1)
            .find(|&child| is_guard && self.at(child).running && !is_named_as_question(child))?;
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
            branches.find_map(|child| Flow::head(child).filter(|&head| self.at(head).is_condition))?;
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
