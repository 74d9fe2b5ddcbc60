//! A trace as it is stored. Version 2 added the blackboard, unset ports and reloads.

use std::borrow::Cow;
use std::collections::VecDeque;

use serde::{Deserialize, Serialize, de};

use super::board::TracedKey;
use super::chapter::{Chapter, Happening, Record};
use crate::base::error::quote;
use crate::base::status::Status;
use crate::state::stored::{self, Fields, Format, Positional, StoredNode};

pub(super) const FORMAT: Format = Format { name: "tickwood trace", version: 2 };

/// The first chapter stands at the top, where version 1 has its only one.
#[derive(Serialize, Deserialize)]
pub(super) struct Stored<'a> {
    format: String,
    version: u32,
    tree: String,
    nodes: Vec<StoredNode<()>>,
    #[serde(default)]
    keys: Cow<'a, Option<Vec<TracedKey>>>,
    ticks: Cow<'a, VecDeque<Record>>,
    #[serde(default)]
    reloads: Vec<StoredChapter<'a>>,
}

#[derive(Serialize, Deserialize)]
struct StoredChapter<'a> {
    tree: String,
    nodes: Vec<StoredNode<()>>,
    keys: Cow<'a, Option<Vec<TracedKey>>>,
    ticks: Cow<'a, VecDeque<Record>>,
}

/// The fields of a [`Record`] that version 1 has, in their order.
type FirstRecord = (u64, u64, Option<Status>, Vec<(String, String)>, Vec<(u32, Happening)>);

fn from_first((tick, nanoseconds, status, game_wrote, events): FirstRecord) -> Record {
    Record { tick, nanoseconds, status, game_wrote, events, changes: Vec::new() }
}

impl Positional for Stored<'_> {
    const FIELDS: &'static [&'static str] =
        &["format", "version", "tree", "nodes", "keys", "ticks", "reloads"];

    fn from_fields<'de, A: de::SeqAccess<'de>>(fields: &mut Fields<A>) -> Result<Self, A::Error> {
        let (format, version): (String, u32) = (fields.take()?, fields.take()?);
        FORMAT.check(&format, version).map_err(de::Error::custom)?;
        let (tree, nodes) = (fields.take()?, fields.take()?);
        if version == 1 {
            let records: Vec<FirstRecord> = fields.take()?;
            let ticks = Cow::Owned(records.into_iter().map(from_first).collect());
            return Ok(Stored {
                format,
                version,
                tree,
                nodes,
                keys: Cow::Owned(None),
                ticks,
                reloads: Vec::new(),
            });
        }
        Ok(Stored {
            format,
            version,
            tree,
            nodes,
            keys: fields.take()?,
            ticks: fields.take()?,
            reloads: fields.take()?,
        })
    }
}

impl<'a> Stored<'a> {
    pub fn new(chapters: &'a VecDeque<Chapter>) -> Self {
        let StoredChapter { tree, nodes, keys, ticks } = StoredChapter::new(&chapters[0]);
        let reloads = chapters.iter().skip(1).map(StoredChapter::new).collect();
        Stored { format: FORMAT.name.to_owned(), version: FORMAT.version, tree, nodes, keys, ticks, reloads }
    }

    pub fn open(self) -> Result<VecDeque<Chapter>, String> {
        let Stored { format, version, tree, nodes, keys, ticks, reloads } = self;
        FORMAT.check(&format, version)?;
        let first = StoredChapter { tree, nodes, keys, ticks };
        std::iter::once(first).chain(reloads).map(StoredChapter::open).collect()
    }
}

impl<'a> StoredChapter<'a> {
    fn new(chapter: &'a Chapter) -> Self {
        StoredChapter {
            tree: chapter.tree.id.clone(),
            nodes: chapter.tree.iter().map(|node| StoredNode::new(node, ())).collect(),
            keys: Cow::Borrowed(&chapter.keys),
            ticks: Cow::Borrowed(&chapter.records),
        }
    }

    fn open(self) -> Result<Chapter, String> {
        let is_stray = |node: u32| node as usize >= self.nodes.len();
        let keys = self.keys.as_deref().unwrap_or_default();
        if let Some(key) = keys.iter().find(|key| key.sub_tree.is_some_and(is_stray)) {
            return Err(format!(
                "the key {} belongs to a node that the tree does not have",
                quote(&key.name)
            ));
        }
        for record in &*self.ticks {
            if record.events.iter().any(|&(node, _)| is_stray(node)) {
                return Err(format!("tick {} names a node that the tree does not have", record.tick));
            }
            if record.changes.iter().any(|&(key, _)| key as usize >= keys.len()) {
                return Err(format!("tick {} names a key that the tree does not have", record.tick));
            }
        }
        let tree = stored::rebuild(self.tree, &self.nodes)?;
        Ok(Chapter { tree, keys: self.keys.into_owned(), records: self.ticks.into_owned() })
    }
}
