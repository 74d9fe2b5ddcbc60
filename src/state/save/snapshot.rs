//! An agent's state by node, free of the way that its tree was compiled. Reload and restore both work on this.

use super::mark::MarkId;
use crate::base::value::Value;
use crate::run::program::views::Watch;

/// `V` is a live value in a reload, and a stored one in a save. Times are in nanoseconds.
pub(super) struct Snapshot<V> {
    pub clock: u64,
    pub random: u64,
    pub is_learning: bool,
    /// The time since its last tick that no profile has counted.
    pub rested: u64,
    pub running: Vec<(MarkId, Run<V>)>,
    pub lasting: Vec<(MarkId, Lasting<V>)>,
    pub keys: Vec<Entry<V>>,
}

/// What a running node has to remember. A child is known by its identity, never by its position.
pub(super) enum Run<V> {
    Plain,
    Leaf {
        started: u64,
        state: Option<V>,
    },
    /// `put_off` is a step that the budget delayed: its child, and whether it is a halt.
    Composite {
        started: u64,
        state: Option<V>,
        put_off: Option<(MarkId, bool)>,
    },
    /// Without `at`, it is at its running child or else its first. `order` is empty if it is the written one.
    List {
        at: Option<MarkId>,
        all_skipped: bool,
        order: Vec<MarkId>,
    },
    /// The children that have finished, and whether they succeeded.
    Parallel {
        finished: Vec<(MarkId, bool)>,
    },
    Loop {
        progress: u32,
    },
    Timer {
        deadline: u64,
    },
}

/// State that outlives a run.
pub(super) enum Lasting<V> {
    Place {
        at: MarkId,
    },
    Cooldown {
        until: u64,
    },
    Ran {
        succeeded: bool,
    },
    Seen {
        writes: u32,
    },
    Held {
        until: u64,
        succeeded: bool,
    },
    Listening(Ear),
    Progress(u32),
    /// `on_guard`: filed under the node's guard, as a mock's may be.
    Memory {
        value: V,
        on_guard: bool,
    },
}

/// What an `OnEvent` knows of its key, apart from the count of writes, which an edit may change.
#[derive(Clone)]
pub(super) struct Ear {
    pub owner: Option<MarkId>,
    pub key: String,
    pub is_pending: bool,
    pub is_lent: bool,
    /// The watch on the `$` key that the agent does not have now: the squad's, or its own during a loan.
    pub parked: Option<Watch>,
}

/// A key that has been written or has a value.
pub(super) struct Entry<V> {
    /// The node whose own key this is.
    pub owner: Option<MarkId>,
    pub name: String,
    pub value: V,
    pub writes: u32,
    /// What a sub-tree's attribute gave it at first.
    pub literal: Option<String>,
}

/// Words where a value sits, for an error.
pub(super) type Place<'a> = &'a dyn Fn() -> String;

/// Turns a live value into a snapshot's.
pub(super) type Encode<'a, V, E> = &'a dyn Fn(&Value, Place<'_>) -> Result<V, E>;

/// Turns a snapshot's value into a live one.
pub(super) type Decode<'a, V, E> = &'a dyn Fn(&V, Place<'_>) -> Result<Value, E>;
