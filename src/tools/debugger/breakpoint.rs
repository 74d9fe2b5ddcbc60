//! Breakpoints, which are looked for in a tick's record once the tick is over.

use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::error::quote;
use crate::base::index::Id;
use crate::base::kind::{Flow, Rechecks};
use crate::run::nodes::{NodeId, NodeRef};
use crate::run::program::Shape;
use crate::tools::trace::{Happening, Record};

/// Nodes and keys go by their addresses, so that a breakpoint outlasts a reload.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "on", rename_all = "lowercase")]
pub(super) enum Breakpoint {
    Start { node: String },
    Failure { node: String },
    Halt { node: String },
    Fault,
    Write { key: String },
}

/// Why the game is paused.
#[derive(Clone, PartialEq, Serialize)]
pub(super) struct Hit {
    text: String,
    tick: u64,
    node: Option<String>,
    key: Option<String>,
}

/// Breakpoints, with their nodes looked up in one tree.
#[derive(Default)]
pub(super) struct Traps {
    pub source: Arc<[Breakpoint]>,
    starts: HashSet<NodeId>,
    failures: HashSet<NodeId>,
    halts: HashSet<NodeId>,
    faults: bool,
    keys: HashSet<String>,
}

impl Traps {
    pub fn new(source: Arc<[Breakpoint]>, shape: &Shape) -> Traps {
        let mut traps = Traps { source: Arc::clone(&source), ..Traps::default() };
        let nodes_at = |address: &str| shape.nodes.matches(address).into_iter().map(|node| node.id);
        for breakpoint in &*source {
            match breakpoint {
                Breakpoint::Start { node } => traps.starts.extend(nodes_at(node)),
                Breakpoint::Failure { node } => traps.failures.extend(nodes_at(node)),
                Breakpoint::Halt { node } => traps.halts.extend(nodes_at(node)),
                Breakpoint::Fault => traps.faults = true,
                Breakpoint::Write { key } => _ = traps.keys.insert(key.clone()),
            }
        }
        traps
    }

    /// A write by the game before the tick of this record.
    pub fn hit_by_game(&self, record: &Record, is_first_record: bool) -> Option<Hit> {
        // A recording may have begun outside a squad's loan, so at first all of the squad's keys look new.
        let is_trapped = |key: &str| self.keys.contains(key) && !(is_first_record && key.starts_with('$'));
        let (key, value) = record.game_wrote.iter().find(|(key, _)| is_trapped(key))?;
        let text = format!("the game wrote {} = {value}", quote(key));
        Some(Hit { text, tick: record.tick, node: None, key: Some(key.clone()) })
    }

    /// The first of a record's events that has a breakpoint. `running` has the nodes that were so before it.
    pub fn hit_by_node(&self, record: &Record, shape: &Shape, running: &[NodeId]) -> Option<Hit> {
        let mut running: HashSet<NodeId> = running.iter().copied().collect();
        record.events.iter().find_map(|(index, happening)| {
            let node = shape.nodes.node(NodeId::new(*index as usize));
            let has_started = follow(&mut running, node.id, happening);
            let (deed, key) = match happening {
                _ if has_started && self.starts.contains(&node.id) && !was_only_checked(node, record) => {
                    ("started".to_owned(), None)
                }
                Happening::Failure if self.failures.contains(&node.id) => (happening.to_string(), None),
                Happening::Halted if self.halts.contains(&node.id) => (happening.to_string(), None),
                Happening::Faulted(_) if self.faults => (happening.to_string(), None),
                Happening::Wrote(name, value) => {
                    let key = self.trapped_key(shape, node, name)?;
                    (format!("wrote {} = {value}", quote(&key)), Some(key))
                }
                _ => return None,
            };
            let text = format!("{} {deed}", quote(node.label()));
            Some(Hit { text, tick: record.tick, node: Some(node.path()), key })
        })
    }

    /// An event has only the key's name, which a sub-tree's own key may share with another.
    fn trapped_key(&self, shape: &Shape, writer: NodeRef<'_>, name: &str) -> Option<String> {
        let slots = shape.uses_of(writer.id).iter().map(|used| used.slot);
        let named = slots.filter(|&slot| !self.keys.is_empty() && &*shape.keys[slot].name == name);
        named.map(|slot| shape.key_address(slot)).find(|address| self.keys.contains(address))
    }
}

/// Whether a `When`, an `OnEvent` or their like let nothing past. A selector asks them on every tick.
fn was_only_checked(node: NodeRef<'_>, record: &Record) -> bool {
    let flow = node.kind().flow();
    let has_condition = flow.list().is_some_and(|list| list.rechecks == Rechecks::FirstChild);
    let is_gate = has_condition || matches!(flow, Flow::Listens | Flow::Admits { .. });
    let Some(first) = node.children().nth(has_condition.into()).filter(|_| is_gate) else { return false };
    let behind_gate = first.index()..node.end().index();
    !record.events.iter().any(|(index, _)| behind_gate.contains(&(*index as usize)))
}

/// Brings `running` up to date. Returns whether the node was ticked while it was not running.
fn follow(running: &mut HashSet<NodeId>, node: NodeId, happening: &Happening) -> bool {
    match happening {
        Happening::Running => running.insert(node),
        Happening::Success | Happening::Failure => !running.remove(&node),
        Happening::Halted | Happening::Skipped => {
            running.remove(&node);
            false
        }
        _ => false,
    }
}
