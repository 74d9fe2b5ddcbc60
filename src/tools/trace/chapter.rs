//! What a trace holds: for each tree that its agent has been on, the ticks on that tree.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::board::{Change, TracedKey};
use crate::base::error::{one_line, quote};
use crate::base::index::Id;
use crate::base::status::Status;
use crate::run::agent::KeyView;
use crate::run::nodes::{NodeId, NodeTable};

/// The ticks from one reload to the next.
#[derive(Clone)]
pub(crate) struct Chapter {
    pub tree: Arc<NodeTable>,
    /// `None` in a trace of version 1, which did not keep the blackboard.
    pub keys: Option<Vec<TracedKey>>,
    pub records: VecDeque<Record>,
}

impl Chapter {
    /// Drops the oldest record, but not what it did to the blackboard. Returns its number of events.
    pub(super) fn forget_oldest(&mut self) -> Option<usize> {
        let oldest = self.records.pop_front()?;
        if let Some(keys) = &mut self.keys {
            oldest.changes.into_iter().for_each(|(key, held)| keys[key as usize].held = held);
        }
        Some(oldest.events.len())
    }

    /// The keys at the end of the record at this position.
    pub(super) fn keys_after(&self, position: usize) -> Option<Vec<KeyView<'_>>> {
        let keys = self.keys.as_ref()?;
        let mut latest: Vec<_> = keys.iter().map(|key| &key.held).collect();
        for (key, held) in self.records.range(..=position).flat_map(|record| &record.changes) {
            latest[*key as usize] = held;
        }
        let views = keys.iter().zip(latest).filter(|(_, held)| !held.is_absent).map(|(key, held)| KeyView {
            name: &key.name,
            sub_tree: key.sub_tree.map(|call| self.tree.node(NodeId::new(call as usize))),
            type_name: held.type_name.clone(),
            value: held.value.clone(),
        });
        Some(views.collect())
    }
}

/// One tick or, with no `status`, a halt by the game after that tick.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Record {
    pub tick: u64,
    pub nanoseconds: u64,
    pub status: Option<Status>,
    /// Keys and values that the game wrote since the record before.
    pub game_wrote: Vec<(String, String)>,
    /// Each with its node's index.
    pub events: Vec<(u32, Happening)>,
    /// The keys that hold something else at its end than at the end of the record before.
    #[serde(default)]
    pub changes: Vec<Change>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Happening {
    Success,
    Failure,
    Running,
    Skipped,
    Halted,
    Learned,
    /// By this attribute.
    Bypassed(String),
    Faulted(String),
    /// A key and its value.
    Wrote(String, String),
    /// The ports that a leaf found unset in a call that failed, each with the key as it is written.
    FoundUnset(Vec<(String, String)>),
}

impl Record {
    pub fn heading(&self) -> String {
        match self.status {
            Some(status) => {
                format!("tick {} at {:?}: {status}", self.tick, Duration::from_nanos(self.nanoseconds))
            }
            None => format!("after tick {}: halted by the game", self.tick),
        }
    }

    /// What happened, in order.
    pub fn lines(&self, tree: &NodeTable) -> impl Iterator<Item = String> {
        let by_game = self.game_wrote.iter().map(|(key, value)| format!("the game: {key} = {value}"));
        let by_nodes = self
            .events
            .iter()
            .map(|(node, happening)| format!("{}: {happening}", tree.node(NodeId::new(*node as usize))));
        by_game.chain(by_nodes).map(|line| one_line(&line))
    }
}

impl fmt::Display for Happening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Happening::Success => f.write_str("succeeded"),
            Happening::Failure => f.write_str("failed"),
            Happening::Running => f.write_str("is running"),
            Happening::Skipped => f.write_str("was skipped"),
            Happening::Halted => f.write_str("was halted"),
            Happening::Learned => f.write_str("learned"),
            Happening::Bypassed(attribute) => write!(f, "was passed over by its `{attribute}`"),
            Happening::Faulted(message) => write!(f, "met a fault: {message}"),
            Happening::Wrote(key, value) => write!(f, "{key} = {value}"),
            Happening::FoundUnset(ports) => {
                let ports: Vec<_> =
                    ports.iter().map(|(port, key)| format!("{} ({})", quote(port), quote(key))).collect();
                write!(f, "{} {} unset", ports.join(" and "), if ports.len() == 1 { "was" } else { "were" })
            }
        }
    }
}
