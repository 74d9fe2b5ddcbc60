//! A recording of one agent's latest ticks.

mod record;
mod why;

use std::collections::VecDeque;
use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
pub use why::Explanation;
pub(crate) use why::Replay;

use crate::base::error::{Error, one_line};
use crate::base::index::Id;
use crate::base::status::Status;
use crate::compile::tree::Tree;
use crate::run::nodes::{NodeId, NodeTable};
use crate::state::stored::{self, Format, StoredNode};

const FORMAT: Format = Format { name: "tickwood trace", version: 1 };

/// The latest ticks of one agent: each node's result, halts, faults and writes to the blackboard.
///
/// Ticks are numbered from 1. `Display` prints them all. It implements serde's traits.
///
/// ```
/// # use tickwood::{Library, Mocks, Trace};
/// # let mut library = Library::new();
/// library.add_xml("guard.xml", r#"<BehaviorTree ID="Guard"><When><SeesEnemy/><Shoot/></When></BehaviorTree>"#)?;
/// let tree = Mocks::new().leaf("SeesEnemy", "SF")?.tree(&library, "Guard")?;
/// let (mut agent, mut trace) = (tree.spawn(0), Trace::new(&tree, 100));
/// for _ in 0..2 {
///     agent.tick_with(&mut (), Default::default(), &mut trace);
/// }
/// assert!(trace.why("Shoot", 1)?.ran());
/// assert_eq!(trace.why("Shoot", 2)?.decider().label(), "SeesEnemy");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Trace {
    pub(crate) tree: Arc<NodeTable>,
    capacity: usize,
    pub(crate) records: VecDeque<Record>,
    /// In all records but the last.
    events: usize,
    /// Each key's count of writes after the last record, which tells the game's writes from the tree's.
    writes: Vec<u32>,
    saw_other_tree: bool,
}

/// One tick or, with no `status`, a halt by the game after that tick.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Record {
    pub tick: u64,
    nanoseconds: u64,
    status: Option<Status>,
    /// Keys and values that the game wrote since the record before.
    pub game_wrote: Vec<(String, String)>,
    /// Each with its node's index.
    pub events: Vec<(u32, Happening)>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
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
}

#[derive(Serialize, Deserialize)]
struct Stored<R> {
    format: String,
    version: u32,
    tree: String,
    nodes: Vec<StoredNode<()>>,
    ticks: R,
}

impl Trace {
    /// A recorder for one agent of `tree` that keeps its latest `ticks` ticks, or fewer if those hold
    /// over a million events.
    pub fn new<L>(tree: &Tree<L>, ticks: usize) -> Trace {
        Trace::of(Arc::clone(&tree.shape().nodes), ticks, VecDeque::new())
    }

    fn of(tree: Arc<NodeTable>, capacity: usize, records: VecDeque<Record>) -> Trace {
        let events = records.iter().rev().skip(1).map(|record| record.events.len()).sum();
        Trace { tree, capacity, records, events, writes: Vec::new(), saw_other_tree: false }
    }

    /// The numbers of the ticks that it holds, oldest first.
    pub fn tick_numbers(&self) -> impl DoubleEndedIterator<Item = u64> + '_ {
        self.records.iter().filter(|record| record.status.is_some()).map(|record| record.tick)
    }

    /// Whether the node at an address ran on a tick and, if not, which node decided that.
    ///
    /// # Errors
    /// If the address finds no single node, or the trace does not hold that tick.
    pub fn why(&self, address: &str, tick: u64) -> Result<Explanation<'_>, Error> {
        self.check_sound()?;
        let (node, mut replay) = (self.tree.find(address)?, Replay::new(&self.tree));
        for record in &self.records {
            replay.play(record);
            if record.tick == tick && record.status.is_some() {
                return Ok(replay.explain(node));
            }
        }
        let help = match (self.tick_numbers().next(), self.tick_numbers().next_back()) {
            (Some(first), Some(last)) => format!("it holds ticks {first} to {last}"),
            _ => "it is empty; tick with `agent.tick_with(world, dt, &mut trace)`".to_owned(),
        };
        Err(self.tree.error(format!("the trace does not hold tick {tick}")).with_help(help).into())
    }

    /// Writes it as JSON, with a description of its tree, and makes the folders on the way.
    ///
    /// # Errors
    /// If the file cannot be written, or the trace was given an agent of another tree.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.check_sound()?;
        stored::write(path.as_ref(), &stored::to_json(self), &self.tree)
    }

    /// Reads a file that this or any earlier release saved. The result is for reading, not for more recording.
    ///
    /// # Errors
    /// If the file cannot be read, is no trace, or is from a later release.
    pub fn load(path: impl AsRef<Path>) -> Result<Trace, Error> {
        FORMAT.load(path.as_ref())
    }

    pub(crate) fn check_sound(&self) -> Result<(), Error> {
        if self.saw_other_tree {
            let error = self.tree.error("this trace was given an agent of another tree");
            return Err(error.with_help("make one `Trace` for each agent").into());
        }
        Ok(())
    }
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
        }
    }
}

impl Stored<VecDeque<Record>> {
    fn open(self) -> Result<Trace, String> {
        FORMAT.check(&self.format, self.version)?;
        let is_stray = |&(node, _): &(u32, Happening)| node as usize >= self.nodes.len();
        if let Some(record) = self.ticks.iter().find(|record| record.events.iter().any(is_stray)) {
            return Err(format!("tick {} names a node that the tree does not have", record.tick));
        }
        Ok(Trace::of(stored::rebuild(self.tree, &self.nodes)?, self.ticks.len(), self.ticks))
    }
}

impl Serialize for Trace {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.check_sound().map_err(serde::ser::Error::custom)?;
        let nodes = self.tree.iter().map(|node| StoredNode::new(node, ())).collect();
        let (format, tree) = (FORMAT.name.to_owned(), self.tree.id.clone());
        Stored { format, version: FORMAT.version, tree, nodes, ticks: &self.records }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Trace {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Stored::<VecDeque<Record>>::deserialize(deserializer)?.open().map_err(de::Error::custom)
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} ticks", self.tree.title(), self.tick_numbers().count())?;
        self.records.iter().try_for_each(|record| {
            write!(f, "\n{}", record.heading())?;
            record.lines(&self.tree).try_for_each(|line| write!(f, "\n  {line}"))
        })
    }
}

impl fmt::Debug for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
