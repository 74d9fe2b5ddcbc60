//! Why a node did not run.

use std::fmt;
use std::sync::Arc;

use super::chapter::{Happening, Record};
use super::reason::{ALSO_HALTED, Conduct, Deed, Piece, Reason, cite};
use crate::base::error::quote;
use crate::base::index::{Id, Table};
use crate::base::kind::{Flow, Sorting};
use crate::run::nodes::{NodeId, NodeRef, NodeTable};
use crate::state::save::successors;

/// The answer of [`Trace::why`](crate::Trace::why); [`Trace`](crate::Trace) has an example. `Display` says it in words.
#[derive(Clone, Debug)]
pub struct Explanation<'a> {
    ran: bool,
    decider: NodeRef<'a>,
    sentence: String,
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
        f.write_str(&self.sentence)
    }
}

/// What is known of a node. Events are numbered from 1 across records, and 0 is never.
#[derive(Clone, Default)]
struct History {
    /// Its latest result, and the number of that event.
    result: Option<(Happening, usize)>,
    /// Its latest bypass or fault.
    obstacle: Option<(Happening, usize)>,
    /// The ports that it found unset before `result`, and those that it has found since.
    unset: Option<Happening>,
    unset_since: Option<Happening>,
    halted: usize,
    ended: usize,
    /// The end of the run before the one that gave `result`.
    ended_before: usize,
    /// In this tick: its children, once for each result or obstacle, in the order of those.
    answered: Vec<NodeId>,
}

/// Which nodes a reason is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    Node,
    /// A node and its later siblings, up to the next stretch, but for those with a result or a reason of their own.
    Stretch,
}

/// Plays a trace forwards, and explains the tick that it has reached.
pub(crate) struct Replay {
    tree: Arc<NodeTable>,
    nodes: Table<NodeId, History>,
    involved: Vec<NodeId>,
    /// Whether any leaf found a port unset in this tick.
    has_unset_ports: bool,
    tick: u64,
    events: usize,
    events_before_tick: usize,
}

impl Replay {
    pub fn new(tree: &Arc<NodeTable>) -> Self {
        Replay {
            tree: Arc::clone(tree),
            nodes: tree.alongside(History::default()),
            involved: Vec::new(),
            has_unset_ports: false,
            tick: 0,
            events: 0,
            events_before_tick: 0,
        }
    }

    /// Follows a reload. What is known of a node stays with the one that goes on in its place.
    pub fn move_to(&mut self, tree: &Arc<NodeTable>) {
        self.forget_tick();
        if !tree.is_same_tree(&self.tree) {
            let mut nodes = tree.alongside(History::default());
            for (history, successor) in self.nodes.iter().zip(&*successors(&self.tree, tree)) {
                if let Some(node) = *successor {
                    nodes[node] = history.clone();
                }
            }
            self.nodes = nodes;
        }
        self.tree = Arc::clone(tree);
    }

    fn forget_tick(&mut self) {
        for parent in self.involved.drain(..).filter_map(|node| self.tree.node(node).parent_id()) {
            self.nodes[parent].answered.clear();
        }
        self.has_unset_ports = false;
    }

    pub fn play(&mut self, record: &Record) {
        (self.tick, self.events_before_tick) = (record.tick, self.events);
        self.forget_tick();
        self.involved.push(NodeId::ROOT);
        for (node, happening) in &record.events {
            self.events += 1;
            let (node, now) = (NodeId::new(*node as usize), self.events);
            let history = &mut self.nodes[node];
            match happening {
                Happening::Success | Happening::Failure | Happening::Skipped | Happening::Running => {
                    (history.result, history.ended_before) = (Some((happening.clone(), now)), history.ended);
                    history.unset = history.unset_since.take();
                    history.ended = if *happening == Happening::Running { history.ended } else { now };
                }
                Happening::Halted => (history.halted, history.ended) = (now, now),
                Happening::Bypassed(_) | Happening::Faulted(_) => {
                    history.obstacle = Some((happening.clone(), now));
                }
                Happening::FoundUnset(_) => {
                    history.unset_since = Some(happening.clone());
                    self.has_unset_ports = true;
                    continue;
                }
                Happening::Learned | Happening::Wrote(..) => continue,
            }
            self.involved.push(node);
            if let Some(parent) = self.tree.node(node).parent_id().filter(|_| *happening != Happening::Halted)
            {
                self.nodes[parent].answered.push(node);
            }
        }
        self.involved.sort_unstable();
        self.involved.dedup();
    }

    fn in_this_tick<'a>(&self, event: Option<&'a (Happening, usize)>) -> Option<&'a Happening> {
        event.filter(|&&(_, number)| number > self.events_before_tick).map(|(happening, _)| happening)
    }

    fn result(&self, node: NodeRef<'_>) -> Option<&Happening> {
        self.in_this_tick(self.nodes[node.id].result.as_ref())
    }

    fn obstacle(&self, node: NodeRef<'_>) -> Option<&Happening> {
        self.in_this_tick(self.nodes[node.id].obstacle.as_ref())
    }

    fn was_halted(&self, node: NodeRef<'_>) -> bool {
        self.nodes[node.id].halted > self.events_before_tick
    }

    pub fn explain<'a>(&self, node: NodeRef<'a>) -> Explanation<'a> {
        self.explain_as_of(node, self.tick)
    }

    /// Equal for the ticks whose explanations differ only in the tick's number.
    pub fn gist(&self, node: NodeRef<'_>) -> String {
        self.explain_as_of(node, 0).sentence
    }

    fn explain_as_of<'a>(&self, node: NodeRef<'a>, tick: u64) -> Explanation<'a> {
        let branch =
            node.ancestors().take_while(|&above| self.result(above).is_none()).last().unwrap_or(node);
        let reason = self.reason(branch);
        let spell = |piece| match piece {
            Piece::Text(text) => text,
            Piece::Name(other) => quote(self.tree.node(other).label()),
            Piece::Citation(other) => cite(self.tree.node(other)),
            Piece::Subject => cite(node),
            Piece::Branch => quote(branch.label()),
            Piece::Tick => tick.to_string(),
        };
        let words: String = reason.pieces(&self.tree).into_iter().map(spell).collect();
        Explanation {
            ran: reason.decider().is_none(),
            decider: reason.decider().map_or(node, |decider| node.table.node(decider)),
            sentence: format!("{words}{}.", if self.was_halted(node) { ALSO_HALTED } else { "" }),
        }
    }

    /// Of a node that was ticked, or whose parent was.
    fn reason(&self, node: NodeRef<'_>) -> Reason {
        if self.result(node).is_none() {
            return self.blame(node);
        }
        Reason::Ran { conduct: self.deed(node).conduct, because: self.unset_below(node) }
    }

    fn deed(&self, node: NodeRef<'_>) -> Deed {
        let conduct = match (self.obstacle(node), self.result(node)) {
            (Some(obstacle @ Happening::Faulted(_)), _) | (Some(obstacle), None) => {
                Conduct::plain(obstacle.clone())
            }
            (None, None) => Conduct { happening: None, unset: None },
            (_, result) => Conduct { happening: result.cloned(), unset: self.nodes[node.id].unset.clone() },
        };
        Deed { node: node.id, conduct }
    }

    /// The leaf that a node's result came from, if that leaf failed with a port unset.
    fn unset_below(&self, node: NodeRef<'_>) -> Option<Deed> {
        let leaf = self.has_unset_ports.then(|| self.source(node))?;
        let is_to_blame =
            leaf.id != node.id && self.result(leaf).is_some() && self.nodes[leaf.id].unset.is_some();
        is_to_blame.then(|| self.deed(leaf))
    }

    /// The child that answered last in this tick, among those that `is_wanted` accepts.
    fn last_child<'a>(
        &self,
        parent: NodeRef<'a>,
        is_wanted: impl Fn(NodeRef<'a>) -> bool,
    ) -> Option<NodeRef<'a>> {
        let answered = self.nodes[parent.id].answered.iter();
        answered.rev().map(|&child| parent.table.node(child)).find(|&child| is_wanted(child))
    }

    /// Enough to explain every node in this tick, in a size that goes with its events and not with the tree.
    ///
    /// A node is left out if its result says all, or if its parent has none.
    pub fn reasons(&self) -> Vec<(NodeId, Extent, Reason)> {
        let mut reasons = Vec::new();
        for node in self.involved.iter().map(|&node| self.tree.node(node)) {
            let has_own_reason = match self.result(node) {
                Some(_) => {
                    let found_unset = self.nodes[node.id].unset.is_some() || self.unset_below(node).is_some();
                    found_unset || self.obstacle(node).is_some()
                }
                None => node.parent().is_none_or(|parent| self.result(parent).is_some()),
            };
            if has_own_reason {
                reasons.push((node.id, Extent::Node, self.reason(node)));
            }
            let stretches = self.idle_stretches(node).into_iter();
            reasons.extend(stretches.map(|first| (first.id, Extent::Stretch, self.blame(first))));
        }
        reasons
    }

    /// The children of a ticked node that nothing happened to, in stretches that share a reason.
    ///
    /// It gives the first of each stretch. Only whether they have had their turn sets their reasons apart.
    fn idle_stretches<'a>(&self, parent: NodeRef<'a>) -> Vec<NodeRef<'a>> {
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
        candidates
    }

    fn is_idle(&self, node: NodeRef<'_>) -> bool {
        self.result(node).is_none() && self.obstacle(node).is_none() && !self.was_halted(node)
    }

    /// Follows a result down to the node that it came from.
    fn source<'a>(&self, node: NodeRef<'a>) -> NodeRef<'a> {
        let Some(result) = self.result(node).filter(|_| self.obstacle(node).is_none()) else { return node };
        let passed_on = |child| match verdict(node.kind().flow()) {
            Verdict::Opposite => true,
            Verdict::Own if *result != Happening::Running => false,
            Verdict::Own | Verdict::Childs => self.result(child).is_none_or(|own| own == result),
        };
        self.last_child(node, passed_on).map_or(node, |child| self.source(child))
    }

    /// Why a node was not ticked although its parent was.
    fn blame(&self, branch: NodeRef<'_>) -> Reason {
        let Some(parent) = branch.parent().filter(|_| self.obstacle(branch).is_none()) else {
            return Reason::Blocked(self.deed(branch));
        };
        if self.obstacle(parent).is_some() {
            return Reason::Blocked(self.deed(parent));
        }
        let Some(sibling) = self.last_child(parent, |_| true) else {
            return Reason::Refused { parent: parent.id };
        };
        if self.is_done(parent, branch, sibling) {
            return Reason::Past { parent: parent.id };
        }
        let condition = parent.children().next().filter(|&first| self.result(first).is_some());
        let flow = parent.kind().flow();
        let sibling = match condition.filter(|_| matches!(flow, Flow::Asks { .. })) {
            Some(condition) => condition,
            None if chooses(flow) => return Reason::Chose { parent: parent.id, sibling: sibling.id },
            None => sibling,
        };
        Reason::Stopped {
            parent: parent.id,
            sibling: self.deed(sibling),
            source: self.deed(self.source(sibling)),
        }
    }

    /// Whether `branch` had its turn earlier in the parent's present run, which is now at `sibling`.
    fn is_done(&self, parent: NodeRef<'_>, branch: NodeRef<'_>, sibling: NodeRef<'_>) -> bool {
        let has_ended = self.nodes[branch.id].ended > self.nodes[parent.id].ended_before;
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
