//! A save as it is stored, and the way to and from a [`Snapshot`]. Nothing else knows the format.
//!
//! Postcard knows fields and variants by position, and JSON may bring the version last. So one set of types
//! reads every version: a new version only adds variants, at the end. [`State::open`] is where what an
//! older version wrote gets today's meaning.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::mark::{self, MarkId};
use super::snapshot::{self, Ear, Snapshot};
use crate::base::index::Id;
use crate::run::nodes::Digest;
use crate::run::program::views::Watch;

/// A format's version. An earlier one becomes `LATEST` as it is read, and a later one is refused.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u32")]
pub(super) struct Version<const LATEST: u32>(u32);

/// Of a saved agent or squad.
pub(super) type SaveVersion = Version<2>;

/// Of a saved crowd. Its members are saves with a version of their own.
pub(super) type CrowdVersion = Version<2>;

impl<const LATEST: u32> Version<LATEST> {
    pub const LATEST: Self = Version(LATEST);
}

impl<const LATEST: u32> TryFrom<u32> for Version<LATEST> {
    type Error = String;

    fn try_from(found: u32) -> Result<Self, String> {
        if (1..=LATEST).contains(&found) {
            return Ok(Self::LATEST);
        }
        Err(format!(
            "this save has version {found}, and this release of tickwood reads up to version {LATEST}"
        ))
    }
}

/// Nodes are referred to by their position in `nodes`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Snapshot")]
pub(super) struct State {
    clock: u64,
    random: u64,
    is_learning: bool,
    nodes: Vec<Mark>,
    running: Vec<(u32, Run)>,
    lasting: Vec<(u32, Lasting)>,
    keys: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Mark {
    parent: Option<u32>,
    kind: String,
    name: String,
    print: Print,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Print {
    exact: u64,
    traits: Vec<u16>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Run {
    Plain,
    Leaf { started: u64, state: Option<Stored> },
    Composite { started: u64, state: Option<Stored>, put_off: Option<(u32, bool)> },
    List { at: Option<u32>, all_skipped: bool, order: Vec<u32> },
    Parallel { finished: Vec<(u32, bool)> },
    Loop { progress: u32 },
    Timer { deadline: u64 },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Lasting {
    Place {
        at: u32,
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
    Memory {
        value: Stored,
        on_guard: bool,
    },
    // Version 2.
    Held {
        until: u64,
        succeeded: bool,
    },
    Listening {
        owner: Option<u32>,
        key: String,
        is_pending: bool,
        is_lent: bool,
        parked: Option<(u32, bool)>,
    },
    Progress {
        progress: u32,
    },
    /// Of the agent, so it is filed under the root, as the next one is.
    Rested {
        nanoseconds: u64,
    },
    /// In a crowd. It holds only for the tree that has this digest.
    Asleep {
        remaining: u64,
        tree: u64,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Entry {
    owner: Option<u32>,
    name: String,
    value: Stored,
    writes: u32,
    literal: Option<String>,
}

/// A value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Stored {
    Unset,
    Bool(bool),
    Int(i64),
    Huge(u64),
    /// As text, because JSON has no infinity and its readers may round.
    Real(String),
    Text(String),
    /// MessagePack with field names, so that a game's type may gain fields between releases.
    Typed {
        name: String,
        data: Vec<u8>,
    },
}

const ROOT: u32 = 0;

fn number(mark: MarkId) -> u32 {
    mark.index() as u32
}

fn mark(number: u32) -> MarkId {
    MarkId::new(number as usize)
}

impl State {
    pub fn new(marks: Vec<mark::Mark>, snapshot: Snapshot<Stored>) -> State {
        let Snapshot { clock, random, is_learning, rested, running, lasting, keys } = snapshot;
        let lasting = lasting.into_iter().map(|(node, state)| (number(node), Lasting::new(state)));
        let rested = (rested > 0).then_some((ROOT, Lasting::Rested { nanoseconds: rested }));
        State {
            clock,
            random,
            is_learning,
            nodes: marks.into_iter().map(Mark::new).collect(),
            running: running.into_iter().map(|(node, run)| (number(node), Run::new(run))).collect(),
            lasting: lasting.chain(rested).collect(),
            keys: keys.into_iter().map(Entry::new).collect(),
        }
    }

    pub fn marks(&self) -> Vec<mark::Mark> {
        self.nodes.iter().map(Mark::open).collect()
    }

    /// A node's name, or else its tag.
    pub fn label(&self, node: MarkId) -> Option<&str> {
        let Mark { kind, name, .. } = self.nodes.get(node.index())?;
        let tag = kind.split_once(' ').map_or(&**kind, |(_, tag)| tag);
        Some(if name.is_empty() { tag } else { name })
    }

    /// Notes that the agent sleeps for so much longer, if its tree has this digest.
    pub fn set_asleep(&mut self, remaining: u64, tree: u64) {
        self.lasting.push((ROOT, Lasting::Asleep { remaining, tree }));
    }

    pub fn asleep(&self) -> Option<(u64, u64)> {
        self.lasting.iter().find_map(|(_, lasting)| {
            let Lasting::Asleep { remaining, tree } = *lasting else { return None };
            Some((remaining, tree))
        })
    }

    /// Gives another tag to the nodes that are known by theirs.
    pub fn rename_tag(&mut self, old: &str, new: &str) {
        for mark in &mut self.nodes {
            if let Some((word, _)) = mark.kind.split_once(' ').filter(|&(_, tag)| tag == old) {
                mark.kind = format!("{word} {new}");
            }
        }
    }

    /// A sub-tree's key also stays under its old name, as it may be another key that was not renamed.
    pub fn rename_key(&mut self, old: &str, new: &str) {
        let named_old = self.keys.iter().filter(|entry| entry.name == old && old != new);
        let renamed: Vec<Entry> =
            named_old.map(|entry| Entry { name: new.to_owned(), ..entry.clone() }).collect();
        let owners: HashSet<Option<u32>> = renamed.iter().map(|entry| entry.owner).collect();
        self.keys.retain(|entry| {
            let gives_way = entry.name == new || (entry.name == old && entry.owner.is_none());
            !(gives_way && owners.contains(&entry.owner))
        });
        self.keys.extend(renamed);
        self.rename_events(old, new);
    }

    /// An `OnEvent` only takes up what was filed under its key, so the old name can stay beside the new.
    fn rename_events(&mut self, old: &str, new: &str) {
        let renamed = self.lasting.iter().cloned().filter_map(|(node, mut lasting)| {
            let Lasting::Listening { key, .. } = &mut lasting else { return None };
            let is_renamed = key == old && old != new;
            new.clone_into(key);
            is_renamed.then_some((node, lasting))
        });
        let renamed: Vec<_> = renamed.collect();
        self.lasting.extend(renamed);
    }

    /// Those of keys, and of leaves' `state` and `memory`.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Stored> {
        let states = self.running.iter_mut().filter_map(|(_, run)| match run {
            Run::Leaf { state, .. } | Run::Composite { state, .. } => state.as_mut(),
            _ => None,
        });
        let memories = self.lasting.iter_mut().filter_map(|(_, lasting)| match lasting {
            Lasting::Memory { value, .. } => Some(value),
            _ => None,
        });
        self.keys.iter_mut().map(|entry| &mut entry.value).chain(states).chain(memories)
    }

    pub fn open(&self) -> Snapshot<&Stored> {
        let rested = self.lasting.iter().find_map(|(_, lasting)| {
            let Lasting::Rested { nanoseconds } = *lasting else { return None };
            Some(nanoseconds)
        });
        Snapshot {
            clock: self.clock,
            random: self.random,
            is_learning: self.is_learning,
            rested: rested.unwrap_or(0),
            running: self.running.iter().map(|(node, run)| (mark(*node), run.open())).collect(),
            lasting: self
                .lasting
                .iter()
                .filter_map(|(node, state)| Some((mark(*node), state.open()?)))
                .collect(),
            keys: self.keys.iter().map(Entry::open).collect(),
        }
    }
}

impl Mark {
    fn new(mark::Mark { parent, kind, name, digest }: mark::Mark) -> Mark {
        Mark {
            parent: parent.map(number),
            kind,
            name,
            print: Print { exact: digest.exact, traits: digest.traits },
        }
    }

    fn open(&self) -> mark::Mark {
        let Mark { parent, kind, name, print: Print { exact, traits } } = self.clone();
        mark::Mark { parent: parent.map(mark), kind, name, digest: Digest { exact, traits } }
    }
}

impl Run {
    fn new(run: snapshot::Run<Stored>) -> Run {
        let flagged = |(child, flag)| (number(child), flag);
        match run {
            snapshot::Run::Plain => Run::Plain,
            snapshot::Run::Leaf { started, state } => Run::Leaf { started, state },
            snapshot::Run::Composite { started, state, put_off } => {
                Run::Composite { started, state, put_off: put_off.map(flagged) }
            }
            snapshot::Run::List { at, all_skipped, order } => {
                Run::List { at: at.map(number), all_skipped, order: order.into_iter().map(number).collect() }
            }
            snapshot::Run::Parallel { finished } => {
                Run::Parallel { finished: finished.into_iter().map(flagged).collect() }
            }
            snapshot::Run::Loop { progress } => Run::Loop { progress },
            snapshot::Run::Timer { deadline } => Run::Timer { deadline },
        }
    }

    fn open(&self) -> snapshot::Run<&Stored> {
        let flagged = |&(child, flag): &(u32, bool)| (mark(child), flag);
        match self {
            Run::Plain => snapshot::Run::Plain,
            Run::Leaf { started, state } => snapshot::Run::Leaf { started: *started, state: state.as_ref() },
            Run::Composite { started, state, put_off } => snapshot::Run::Composite {
                started: *started,
                state: state.as_ref(),
                put_off: put_off.as_ref().map(flagged),
            },
            Run::List { at, all_skipped, order } => snapshot::Run::List {
                at: at.map(mark),
                all_skipped: *all_skipped,
                order: order.iter().copied().map(mark).collect(),
            },
            Run::Parallel { finished } => {
                snapshot::Run::Parallel { finished: finished.iter().map(flagged).collect() }
            }
            &Run::Loop { progress } => snapshot::Run::Loop { progress },
            &Run::Timer { deadline } => snapshot::Run::Timer { deadline },
        }
    }
}

impl Lasting {
    fn new(lasting: snapshot::Lasting<Stored>) -> Lasting {
        match lasting {
            snapshot::Lasting::Place { at } => Lasting::Place { at: number(at) },
            snapshot::Lasting::Cooldown { until } => Lasting::Cooldown { until },
            snapshot::Lasting::Ran { succeeded } => Lasting::Ran { succeeded },
            snapshot::Lasting::Seen { writes } => Lasting::Seen { writes },
            snapshot::Lasting::Memory { value, on_guard } => Lasting::Memory { value, on_guard },
            snapshot::Lasting::Progress(progress) => Lasting::Progress { progress },
            snapshot::Lasting::Held { until, succeeded } => Lasting::Held { until, succeeded },
            snapshot::Lasting::Listening(Ear { owner, key, is_pending, is_lent, parked }) => {
                let parked = parked.map(|watch| (watch.seen, watch.is_pending));
                Lasting::Listening { owner: owner.map(number), key, is_pending, is_lent, parked }
            }
        }
    }

    /// `None` for what belongs to no node.
    fn open(&self) -> Option<snapshot::Lasting<&Stored>> {
        Some(match *self {
            Lasting::Place { at } => snapshot::Lasting::Place { at: mark(at) },
            Lasting::Cooldown { until } => snapshot::Lasting::Cooldown { until },
            Lasting::Ran { succeeded } => snapshot::Lasting::Ran { succeeded },
            Lasting::Seen { writes } => snapshot::Lasting::Seen { writes },
            Lasting::Memory { ref value, on_guard } => snapshot::Lasting::Memory { value, on_guard },
            Lasting::Held { until, succeeded } => snapshot::Lasting::Held { until, succeeded },
            Lasting::Listening { owner, ref key, is_pending, is_lent, parked } => {
                let parked = parked.map(|(seen, is_pending)| Watch { seen, is_pending });
                snapshot::Lasting::Listening(Ear {
                    owner: owner.map(mark),
                    key: key.clone(),
                    is_pending,
                    is_lent,
                    parked,
                })
            }
            Lasting::Progress { progress } => snapshot::Lasting::Progress(progress),
            Lasting::Rested { .. } | Lasting::Asleep { .. } => return None,
        })
    }
}

impl Entry {
    fn new(snapshot::Entry { owner, name, value, writes, literal }: snapshot::Entry<Stored>) -> Entry {
        Entry { owner: owner.map(number), name, value, writes, literal }
    }

    fn open(&self) -> snapshot::Entry<&Stored> {
        snapshot::Entry {
            owner: self.owner.map(mark),
            name: self.name.clone(),
            value: &self.value,
            writes: self.writes,
            literal: self.literal.clone(),
        }
    }
}
