//! Why a node did not run.

use std::collections::HashMap;
use std::fmt;

use super::chapter::{Happening, Record};
use crate::base::error::quote;
use crate::base::index::Id;
use crate::base::kind::{Flow, Sorting};
use crate::run::nodes::{NodeId, NodeRef, NodeTable};
use crate::state::save::successors;

/// The answer of [`Trace::why`](crate::Trace::why); [`Trace`](crate::Trace) has an example. `Display` says it in words.
#[derive(Clone, Debug)]
pub struct Explanation<'a> {
    node: NodeRef<'a>,
    tick: u64,
    ran: bool,
    was_halted: bool,
    decider: NodeRef<'a>,
    pub(crate) reason: String,
}

impl<'a> Explanation<'a> {
    /// Whether the node was ticked after all.
    pub fn ran(&self) -> bool {
        self.ran
    }

    /// The node that kept it from running, such as the condition that failed. If it ran, the node itself.
    pub fn decider(&self) -> NodeRef<'a> {
        self.decider
    }
}

impl fmt::Display for Explanation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.ran { "ran" } else { "did not run" };
        let halt = if self.was_halted { "; it was halted in this tick" } else { "" };
        write!(f, "{} {verb} on tick {}: {}{halt}.", cite(self.node), self.tick, self.reason)
    }
}

fn cite(node: NodeRef<'_>) -> String {
    format!("{} ({}:{})", quote(node.label()), node.file(), node.line())
}

/// What is known of a node. Events are numbered from 1 across records, and 0 is never.
#[derive(Clone, Copy, Default)]
struct History<'a> {
    /// Its latest result, and the number of that event.
    result: Option<(&'a Happening, usize)>,
    /// Its latest bypass or fault.
    obstacle: Option<(&'a Happening, usize)>,
    /// The ports that it found unset before `result`, and those that it has found since.
    unset: Option<&'a Happening>,
    unset_since: Option<&'a Happening>,
    halted: usize,
    ended: usize,
    /// The end of the run before the one that gave `result`.
    ended_before: usize,
}

/// Plays a trace forwards, and explains the tick that it has reached.
pub(crate) struct Replay<'a> {
    tree: &'a NodeTable,
    nodes: Vec<History<'a>>,
    /// In this tick: each parent's children, once for each result or obstacle, in the order of those.
    answered: HashMap<NodeId, Vec<NodeRef<'a>>>,
    involved: Vec<NodeId>,
    tick: u64,
    events: usize,
    events_before_tick: usize,
}

impl<'a> Replay<'a> {
    pub fn new(tree: &'a NodeTable) -> Self {
        Replay {
            tree,
            nodes: vec![History::default(); tree.len()],
            answered: HashMap::new(),
            involved: Vec::new(),
            tick: 0,
            events: 0,
            events_before_tick: 0,
        }
    }

    /// Follows a reload. What is known of a node stays with the one that goes on in its place.
    pub fn move_to(&mut self, tree: &'a NodeTable) {
        if !tree.is_same_tree(self.tree) {
            let mut nodes = vec![History::default(); tree.len()];
            for (history, successor) in self.nodes.iter().zip(&*successors(self.tree, tree)) {
                if let Some(node) = successor {
                    nodes[node.index()] = *history;
                }
            }
            self.nodes = nodes;
        }
        self.tree = tree;
    }

    pub fn play(&mut self, record: &'a Record) {
        (self.tick, self.events_before_tick) = (record.tick, self.events);
        self.answered = HashMap::new();
        self.involved = vec![NodeId::ROOT];
        for (node, happening) in &record.events {
            self.events += 1;
            let (history, now) = (&mut self.nodes[*node as usize], self.events);
            match happening {
                Happening::Success | Happening::Failure | Happening::Skipped | Happening::Running => {
                    (history.result, history.ended_before) = (Some((happening, now)), history.ended);
                    history.unset = history.unset_since.take();
                    history.ended = if *happening == Happening::Running { history.ended } else { now };
                }
                Happening::Halted => (history.halted, history.ended) = (now, now),
                Happening::Bypassed(_) | Happening::Faulted(_) => history.obstacle = Some((happening, now)),
                Happening::FoundUnset(_) => {
                    history.unset_since = Some(happening);
                    continue;
                }
                Happening::Learned | Happening::Wrote(..) => continue,
            }
            let node = self.tree.node(NodeId::new(*node as usize));
            self.involved.push(node.id);
            if let Some(parent) = node.parent_id().filter(|_| *happening != Happening::Halted) {
                self.answered.entry(parent).or_default().push(node);
            }
        }
        self.involved.sort_unstable();
        self.involved.dedup();
    }

    fn in_this_tick(&self, event: Option<(&'a Happening, usize)>) -> Option<&'a Happening> {
        event.filter(|&(_, number)| number > self.events_before_tick).map(|(happening, _)| happening)
    }

    pub fn result(&self, node: NodeRef<'_>) -> Option<&'a Happening> {
        self.in_this_tick(self.nodes[node.index()].result)
    }

    fn obstacle(&self, node: NodeRef<'_>) -> Option<&'a Happening> {
        self.in_this_tick(self.nodes[node.index()].obstacle)
    }

    pub fn was_halted(&self, node: NodeRef<'_>) -> bool {
        self.nodes[node.index()].halted > self.events_before_tick
    }

    pub fn explain(&self, node: NodeRef<'a>) -> Explanation<'a> {
        let branch = node.ancestors().take_while(|&above| self.result(above).is_none()).last();
        let (decider, reason) = match branch {
            Some(branch) => self.blame(branch, &quote(branch.label())),
            None => (node, format!("it {}{}", self.deed(node), self.unset_below(node))),
        };
        Explanation {
            node,
            tick: self.tick,
            ran: branch.is_none(),
            was_halted: self.was_halted(node),
            decider,
            reason,
        }
    }

    fn deed(&self, node: NodeRef<'_>) -> String {
        match (self.obstacle(node), self.result(node)) {
            (Some(Happening::Bypassed(attribute)), None) => {
                let condition = node.attribute(attribute).unwrap_or_default();
                format!("was passed over by its {}", quote(&format!("{attribute}=\"{condition}\"")))
            }
            (Some(fault @ Happening::Faulted(_)), _) => fault.to_string(),
            (_, None) => "was not ticked".to_owned(),
            (_, Some(result)) => match self.nodes[node.index()].unset {
                Some(unset) => format!("{result}; {unset}"),
                None => result.to_string(),
            },
        }
    }

    /// Names the leaf that a node's result came from, if that leaf failed with a port unset.
    fn unset_below(&self, node: NodeRef<'a>) -> String {
        match self.source(node) {
            leaf if leaf != node
                && self.result(leaf).is_some()
                && self.nodes[leaf.index()].unset.is_some() =>
            {
                format!(", because {} {}", cite(leaf), self.deed(leaf))
            }
            _ => String::new(),
        }
    }

    /// The child that answered last in this tick, among those that `is_wanted` accepts.
    fn last_child(
        &self,
        parent: NodeRef<'a>,
        is_wanted: impl Fn(NodeRef<'a>) -> bool,
    ) -> Option<NodeRef<'a>> {
        let answered = self.answered.get(&parent.id)?;
        answered.iter().rev().copied().find(|&child| is_wanted(child))
    }

    /// The root, and each node that has a result, an obstacle or a halt in this tick. Parents come first.
    pub fn involved(&self) -> impl Iterator<Item = NodeRef<'a>> {
        self.involved.iter().map(|&node| self.tree.node(node))
    }

    /// The children of a ticked node that are not [involved](Replay::involved), in stretches that share a reason.
    ///
    /// It gives the first of each stretch, and whether those have had their turn. Nothing else sets reasons apart.
    pub fn idle_stretches(&self, parent: NodeRef<'a>) -> Vec<(NodeRef<'a>, bool)> {
        if self.result(parent).is_none() {
            return Vec::new();
        }
        let sibling = self.last_child(parent, |_| true);
        let mut candidates: Vec<_> = match parent.kind().flow().list() {
            // A list in the written order has been past all children before one, and none after it.
            Some(list) if list.sorting == Sorting::Written => {
                let children =
                    parent.children().next().into_iter().chain(sibling.and_then(NodeRef::next_sibling));
                let first_idle = |child| {
                    std::iter::successors(Some(child), |child: &NodeRef<'a>| child.next_sibling())
                        .find(|&child| self.is_idle(child))
                };
                children.filter_map(first_idle).collect()
            }
            _ => parent.children().filter(|&child| self.is_idle(child)).collect(),
        };
        let is_done = |child| sibling.is_some_and(|sibling| self.is_done(parent, child, sibling));
        candidates.dedup_by_key(|child| is_done(*child));
        candidates.into_iter().map(|child| (child, is_done(child))).collect()
    }

    fn is_idle(&self, node: NodeRef<'_>) -> bool {
        self.result(node).is_none() && self.obstacle(node).is_none() && !self.was_halted(node)
    }

    /// Follows a result down to the node that it came from.
    fn source(&self, node: NodeRef<'a>) -> NodeRef<'a> {
        let Some(result) = self.result(node).filter(|_| self.obstacle(node).is_none()) else { return node };
        let passed_on = |child| match verdict(node.kind().flow()) {
            Verdict::Opposite => true,
            Verdict::Own if *result != Happening::Running => false,
            Verdict::Own | Verdict::Childs => self.result(child).is_none_or(|own| own == result),
        };
        self.last_child(node, passed_on).map_or(node, |child| self.source(child))
    }

    /// Why a node was not ticked although its parent was. The sentence calls it `name`.
    pub fn blame(&self, branch: NodeRef<'a>, name: &str) -> (NodeRef<'a>, String) {
        let own_deed = |node| (node, format!("{} {}", cite(node), self.deed(node)));
        let Some(parent) = branch.parent().filter(|_| self.obstacle(branch).is_none()) else {
            return own_deed(branch);
        };
        if self.obstacle(parent).is_some() {
            return own_deed(parent);
        }
        let Some(sibling) = self.last_child(parent, |_| true) else {
            return (parent, format!("{} {}", cite(parent), refusal(parent)));
        };
        if self.is_done(parent, branch, sibling) {
            return (
                parent,
                format!("{} was past {name}, and does not go back until it starts again", cite(parent)),
            );
        }
        let condition = parent.children().next().filter(|&first| self.result(first).is_some());
        let flow = parent.kind().flow();
        let sibling = match condition.filter(|_| matches!(flow, Flow::Asks { .. })) {
            Some(condition) => condition,
            None if chooses(flow) => {
                return (parent, format!("{} chose {} instead", cite(parent), cite(sibling)));
            }
            None => sibling,
        };
        let (decider, mut reason) = own_deed(self.source(sibling));
        if decider != sibling {
            reason += &format!(", so {} {}", quote(sibling.label()), self.deed(sibling));
        }
        (decider, format!("{reason}, so {} did not get to {name}", cite(parent)))
    }

    /// Whether `branch` had its turn earlier in the parent's present run, which is now at `sibling`.
    fn is_done(&self, parent: NodeRef<'_>, branch: NodeRef<'_>, sibling: NodeRef<'_>) -> bool {
        let has_ended = self.nodes[branch.index()].ended > self.nodes[parent.index()].ended_before;
        let is_behind = branch.index() < sibling.index();
        match parent.kind().flow() {
            Flow::List(list) if list.sorting != Sorting::Written => has_ended,
            Flow::Parallel => has_ended || is_behind,
            Flow::Asks { again } => !again && parent.children().next() == Some(branch),
            Flow::Picks | Flow::Game => false,
            Flow::List(_) | Flow::Listens | Flow::Repeats { .. } => is_behind,
            // These have no second child.
            Flow::Call
            | Flow::Maps { .. }
            | Flow::Iterates
            | Flow::Watches
            | Flow::Admits { .. }
            | Flow::Waits
            | Flow::Condition
            | Flow::Instant(_) => false,
        }
    }
}

/// Where the result of a node that has finished comes from.
enum Verdict {
    Childs,
    Opposite,
    /// It has this result whatever its children did.
    Own,
}

fn verdict(flow: Flow) -> Verdict {
    if let Flow::Maps { success, failure } = flow {
        return if success == failure { Verdict::Own } else { Verdict::Opposite };
    }
    if matches!(flow, Flow::Repeats { ends_on: None, .. }) { Verdict::Own } else { Verdict::Childs }
}

/// Whether a node goes straight to the child that it wants, and not past those before it.
fn chooses(flow: Flow) -> bool {
    let is_scored = flow.list().is_some_and(|list| list.sorting == Sorting::Scored);
    is_scored || matches!(flow, Flow::Asks { again: false } | Flow::Picks | Flow::Game)
}

/// Why a node ticked none of its children.
fn refusal(node: NodeRef<'_>) -> String {
    let reason = if let Flow::Admits { refusal, .. } = node.kind().flow() {
        refusal
    } else if node.kind().flow() == Flow::Listens {
        "saw no fresh write to its key"
    } else {
        "ticked none of its children"
    };
    match &*node.attribute_summary() {
        "" => reason.to_owned(),
        attributes => format!("{reason} ({attributes})"),
    }
}
