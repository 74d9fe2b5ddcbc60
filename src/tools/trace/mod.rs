//! A recording of one agent's latest ticks.

mod board;
mod chapter;
mod file;
mod reason;
mod record;
mod why;

use std::collections::{HashMap, VecDeque};
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use board::Watcher;
pub(crate) use chapter::{Chapter, Happening, Record};
use file::{FORMAT, Stored};
pub(crate) use reason::{ALSO_HALTED, Piece, Reason};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
pub use why::Explanation;
pub(crate) use why::{Extent, Replay};

use crate::base::error::{Diagnostic, Error};
use crate::compile::tree::Tree;
use crate::run::agent::KeyView;
use crate::run::nodes::NodeTable;
use crate::run::program::Shape;
use crate::state::stored::{self, Positional};

/// The latest ticks of one agent: each node's result, halts, faults, writes and the whole blackboard.
///
/// Ticks are numbered from 1, and go on through [`Agent::reload`](crate::Agent::reload). `Display` prints them
/// all. It implements serde's traits.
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
    /// Oldest first, and never empty.
    pub(crate) chapters: VecDeque<Chapter>,
    capacity: usize,
    /// In all chapters.
    records: usize,
    /// In all records but the last.
    events: usize,
    watcher: Watcher,
    saw_other_tree: bool,
}

impl Trace {
    /// A recorder for one agent of `tree` that keeps its latest `ticks` ticks, or fewer if those hold
    /// over a million events.
    pub fn new<L>(tree: &Tree<L>, ticks: usize) -> Trace {
        Trace::of_shape(tree.shape(), ticks)
    }

    fn of_shape(shape: &Shape, ticks: usize) -> Trace {
        let keys = Some(board::keys_of(shape));
        let chapter = Chapter { tree: Arc::clone(&shape.nodes), keys, records: VecDeque::new() };
        Trace { capacity: ticks, watcher: Watcher::new(shape, |_| None), ..Trace::of([chapter].into()) }
    }

    fn of(chapters: VecDeque<Chapter>) -> Trace {
        let all = || chapters.iter().flat_map(|chapter| &chapter.records);
        let (records, events) = (all().count(), all().rev().skip(1).map(|record| record.events.len()).sum());
        Trace {
            chapters,
            capacity: records,
            records,
            events,
            watcher: Watcher::default(),
            saw_other_tree: false,
        }
    }

    fn all_records(&self) -> impl DoubleEndedIterator<Item = &Record> {
        self.chapters.iter().flat_map(|chapter| &chapter.records)
    }

    /// The tree that its agent was last on.
    pub(crate) fn tree(&self) -> &Arc<NodeTable> {
        &self.chapters[self.chapters.len() - 1].tree
    }

    pub(crate) fn chapters_on<'a>(&'a self, tree: &'a NodeTable) -> impl Iterator<Item = &'a Chapter> {
        self.chapters.iter().filter(|chapter| chapter.tree.is_same_tree(tree))
    }

    /// For an agent that has long been running. What its keys already hold is not taken for the game's writes.
    #[cfg(feature = "debugger")]
    pub(crate) fn joining(shape: &Shape, memory: &crate::run::leaf::Memory, ticks: usize) -> Trace {
        let writes = |name: &str| Some(memory.slots()[shape.slot_named(None, name)?].writes);
        Trace { watcher: Watcher::new(shape, writes), ..Trace::of_shape(shape, ticks) }
    }

    /// The records on the tree that its agent was last on, oldest first.
    #[cfg(feature = "debugger")]
    pub(crate) fn latest_records(&self) -> &VecDeque<Record> {
        &self.chapters[self.chapters.len() - 1].records
    }

    /// The numbers of the ticks that it holds, oldest first.
    pub fn tick_numbers(&self) -> impl DoubleEndedIterator<Item = u64> + '_ {
        self.all_records().filter(|record| record.status.is_some()).map(|record| record.tick)
    }

    /// The position of a tick's chapter, and that of its record there.
    fn locate(&self, tick: u64) -> Result<(usize, usize), Diagnostic> {
        let is_wanted = |record: &Record| record.tick == tick && record.status.is_some();
        let mut chapters = self.chapters.iter().enumerate();
        let found = chapters
            .find_map(|(number, chapter)| Some((number, chapter.records.iter().position(is_wanted)?)));
        found.ok_or_else(|| {
            let help = match (self.tick_numbers().next(), self.tick_numbers().next_back()) {
                (Some(first), Some(last)) => format!("it holds ticks {first} to {last}"),
                _ => "it is empty; tick with `agent.tick_with(world, dt, &mut trace)`".to_owned(),
            };
            self.tree().error(format!("the trace does not hold tick {tick}")).with_help(help)
        })
    }

    /// Whether the node at an address ran on a tick and, if not, which node decided that.
    ///
    /// The address is looked up in the tree that the agent was on in that tick.
    ///
    /// # Errors
    /// If the address finds no single node, or the trace does not hold that tick.
    pub fn why(&self, address: &str, tick: u64) -> Result<Explanation<'_>, Error> {
        self.check_sound()?;
        let (number, position) = self.locate(tick)?;
        let chapter = &self.chapters[number];
        let node = chapter.tree.find(address)?;
        let mut replay = Replay::new(&self.chapters[0].tree);
        for earlier in self.chapters.range(..number) {
            replay.move_to(&earlier.tree);
            earlier.records.iter().for_each(|record| replay.play(record));
        }
        replay.move_to(&chapter.tree);
        chapter.records.range(..=position).for_each(|record| replay.play(record));
        Ok(replay.explain(node))
    }

    /// Each different answer of [`Trace::why`]: for the first tick that had it, and with how many ticks did.
    ///
    /// They are in the order of those first ticks. Ticks on a tree in which the address finds no single node are left out.
    ///
    /// # Errors
    /// If the address finds no single node in any tree that the agent was on.
    #[doc(hidden)] // For the command's `--why`.
    pub fn reasons(&self, address: &str) -> Result<Vec<(Explanation<'_>, usize)>, Error> {
        self.check_sound()?;
        if self.chapters.iter().all(|chapter| chapter.tree.find(address).is_err()) {
            self.tree().find(address)?;
        }
        let (mut reasons, mut places) = (Vec::new(), HashMap::new());
        let mut replay = Replay::new(&self.chapters[0].tree);
        for chapter in &self.chapters {
            replay.move_to(&chapter.tree);
            let node = chapter.tree.find(address).ok();
            for record in &chapter.records {
                replay.play(record);
                let Some(node) = node.filter(|_| record.status.is_some()) else { continue };
                let place = *places.entry(replay.gist(node)).or_insert_with(|| {
                    reasons.push((replay.explain(node), 0));
                    reasons.len() - 1
                });
                reasons[place].1 += 1;
            }
        }
        Ok(reasons)
    }

    /// The files of the trees that its agent was on, named as they were loaded. A name may come several times.
    #[doc(hidden)] // For `tickwood report`, which must not write over them.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.chapters.iter().flat_map(|chapter| chapter.tree.file_names())
    }

    /// All of the agent's keys at the end of a tick, as [`Agent::keys`](crate::Agent::keys) gave them then.
    ///
    /// It knows them however long ago they were written. Values are cut at 120 characters.
    ///
    /// ```
    /// # use tickwood::{Library, Mocks, Trace};
    /// # let mut library = Library::new();
    /// library.add_xml("hen.xml", r#"<BehaviorTree ID="Hen"><Script code="eggs += pace"/></BehaviorTree>"#)?;
    /// let tree = Mocks::new().tree(&library, "Hen")?;
    /// let (mut agent, mut trace) = (tree.spawn(0), Trace::new(&tree, 2));
    /// agent.set("eggs", 0)?;
    /// agent.set("pace", 3)?;
    /// for _ in 0..10 {
    ///     agent.tick_with(&mut (), Default::default(), &mut trace);
    /// }
    /// let keys = trace.keys(9)?;
    /// let value = |name| keys.iter().find(|key| key.name() == name)?.value();
    /// assert_eq!((value("eggs"), value("pace")), (Some("27"), Some("3")));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the trace does not hold that tick, or was saved by version 0.1, which kept only the writes.
    pub fn keys(&self, tick: u64) -> Result<Vec<KeyView<'_>>, Error> {
        self.check_sound()?;
        let (number, position) = self.locate(tick)?;
        self.chapters[number].keys_after(position).ok_or_else(|| {
            let error =
                self.tree().error("this trace was saved by tickwood 0.1, which did not keep the blackboard");
            error.with_help("print the trace for the writes in its ticks, or record it again").into()
        })
    }

    /// Writes it as JSON, with a description of its tree, and makes the folders on the way.
    ///
    /// # Errors
    /// If the file cannot be written, or the trace was given an agent of another tree.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.check_sound()?;
        stored::write(path.as_ref(), &stored::to_json(self), self.tree())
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
            let error = self.tree().error("this trace was given an agent of another tree");
            return Err(error
                .with_help("make one `Trace` for each agent; it follows that agent through `Agent::reload`")
                .into());
        }
        Ok(())
    }
}

impl Serialize for Trace {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.check_sound().map_err(serde::ser::Error::custom)?;
        Stored::new(&self.chapters).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Trace {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Stored::read(deserializer)?.open().map(Trace::of).map_err(de::Error::custom)
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} ticks", self.chapters[0].tree.title(), self.tick_numbers().count())?;
        for (number, Chapter { tree, records, .. }) in self.chapters.iter().enumerate() {
            if number > 0 {
                write!(f, "\nreloaded as {}", tree.title())?;
            }
            for record in records {
                write!(f, "\n{}", record.heading())?;
                record.lines(tree).try_for_each(|line| write!(f, "\n  {line}"))?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
