//! A trace as the page's data, which `page/ticks.js` reads. Its size goes with the events, not with ticks × nodes.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::board::Board;
use super::packed::Packed;
use crate::base::index::Id;
use crate::base::status::Status;
use crate::run::nodes::{NodeId, NodeTable};
use crate::tools::trace::{ALSO_HALTED, Chapter, Extent, Happening, Piece, Reason, Record, Replay, Trace};

/// The happenings that say nothing more. An event's code is its place here, or one of the two that follow.
const PLAIN: [Happening; 6] = [
    Happening::Success,
    Happening::Failure,
    Happening::Running,
    Happening::Skipped,
    Happening::Halted,
    Happening::Learned,
];
/// A key's text and a value's follow.
const WROTE: usize = 6;
/// 0 for a bypass, 1 for a fault or 2 for unset ports follows, and then its text.
const OBSTACLE: usize = 7;
const EVENT_CODES: usize = 8;

/// Some ticks in a row. It needs no earlier one to be read.
#[derive(Serialize)]
pub(crate) struct TicksData {
    /// The blackboard before the first.
    board: Vec<(String, String)>,
    ticks: Vec<TickData>,
    texts: Vec<String>,
    sentences: Vec<Sentence>,
}

#[derive(Serialize)]
struct TickData {
    tick: u64,
    seconds: f64,
    /// `None` for a halt by the game after that tick.
    status: Option<Status>,
    /// The texts of the keys and values that the game wrote before it.
    wrote: Vec<(usize, usize)>,
    /// Those of the keys that changed without a write.
    changed: Vec<(usize, usize)>,
    /// For each: a node with its code, and what that code says follows.
    events: Packed,
    /// For each: a node with 1 for a stretch or 0 for itself alone, and a sentence.
    reasons: Packed,
}

type Sentence = Vec<PieceData>;

#[derive(Serialize)]
#[serde(untagged)]
enum PieceData {
    Text(String),
    Name { name: usize },
    Citation { cite: usize },
    Blank { blank: &'static str },
}

fn sentence(reason: &Reason, tree: &NodeTable) -> Sentence {
    let data = |piece| match piece {
        Piece::Text(text) => PieceData::Text(text),
        Piece::Name(node) => PieceData::Name { name: node.index() },
        Piece::Citation(node) => PieceData::Citation { cite: node.index() },
        Piece::Subject => PieceData::Blank { blank: "subject" },
        Piece::Branch => PieceData::Blank { blank: "branch" },
        Piece::Tick => PieceData::Blank { blank: "tick" },
    };
    reason.pieces(tree).into_iter().map(data).collect()
}

/// The words that all ticks share, so that the page has none of its own to keep in step.
#[derive(Serialize)]
pub(super) struct Phrases {
    /// By an event's code.
    happenings: Vec<String>,
    /// For a node that simply ran, by the code of its result.
    ran: Vec<Sentence>,
    halted: &'static str,
}

impl Phrases {
    pub fn new(tree: &NodeTable) -> Phrases {
        Phrases {
            happenings: PLAIN.iter().map(Happening::to_string).collect(),
            ran: PLAIN.into_iter().map(|happening| sentence(&Reason::simply_ran(happening), tree)).collect(),
            halted: ALSO_HALTED,
        }
    }
}

/// Ticks repeat each other, so each text and each reason is kept once and named by its number.
struct Numbering<T>(HashMap<T, usize>);

impl<T: Hash + Eq> Numbering<T> {
    fn number<B: Hash + Eq + ToOwned<Owned = T> + ?Sized>(&mut self, item: &B) -> usize
    where
        T: Borrow<B>,
    {
        let next = self.0.len();
        self.0.get(item).copied().unwrap_or_else(|| *self.0.entry(item.to_owned()).or_insert(next))
    }

    fn in_order(self) -> impl Iterator<Item = T> {
        let mut items: Vec<_> = self.0.into_iter().collect();
        items.sort_unstable_by_key(|&(_, number)| number);
        items.into_iter().map(|(item, _)| item)
    }
}

/// Turns one agent's records into data, a few at a time. It must be given them all, in order.
pub(crate) struct TickEncoder {
    tree: Arc<NodeTable>,
    replay: Replay,
    board: Board,
}

impl TickEncoder {
    /// For the records of a chapter, from its oldest on.
    pub fn new(chapter: &Chapter) -> TickEncoder {
        TickEncoder {
            tree: Arc::clone(&chapter.tree),
            replay: Replay::new(&chapter.tree),
            board: Board::new(chapter),
        }
    }

    /// Follows a reload, to the start of the next chapter.
    pub fn move_to(&mut self, chapter: &Chapter) {
        self.replay.move_to(&chapter.tree);
        (self.tree, self.board) = (Arc::clone(&chapter.tree), Board::new(chapter));
    }

    /// The ticks of a trace that were on `tree`, and the encoder for the records that follow the trace's last.
    pub fn whole(trace: &Trace, tree: &NodeTable) -> (TickEncoder, Vec<TicksData>) {
        let (mut encoder, mut data) = (TickEncoder::new(&trace.chapters[0]), Vec::new());
        for chapter in &trace.chapters {
            encoder.move_to(chapter);
            if chapter.tree.is_same_tree(tree) {
                data.push(encoder.encode(&chapter.records));
            } else {
                encoder.encode(&chapter.records);
            }
        }
        (encoder, data)
    }

    pub fn encode<'r>(&mut self, records: impl IntoIterator<Item = &'r Record>) -> TicksData {
        let board = self.board.entries.clone();
        let (mut texts, mut reasons) = (Numbering(HashMap::new()), Numbering(HashMap::new()));
        let ticks = records.into_iter().map(|record| self.tick(record, &mut texts, &mut reasons)).collect();
        let sentences = reasons.in_order().map(|reason| sentence(&reason, &self.tree)).collect();
        TicksData { board, ticks, texts: texts.in_order().collect(), sentences }
    }

    fn tick(
        &mut self,
        record: &Record,
        texts: &mut Numbering<String>,
        reasons: &mut Numbering<Reason>,
    ) -> TickData {
        self.replay.play(record);
        let mut wrote = Vec::new();
        for (address, value) in &record.game_wrote {
            let place = self.board.place_of(address);
            wrote.push(self.set(place, value, texts));
        }
        let events = self.events(record, texts);
        let changed = self.board.unwritten_changes(record).into_iter();
        TickData {
            tick: record.tick,
            seconds: Duration::from_nanos(record.nanoseconds).as_secs_f64(),
            status: record.status,
            wrote,
            changed: changed.map(|(place, value)| self.set(place, value, texts)).collect(),
            events,
            reasons: self.reasons(reasons),
        }
    }

    /// Gives the texts of the key's address and of the value.
    fn set(&mut self, place: usize, value: &str, texts: &mut Numbering<String>) -> (usize, usize) {
        (texts.number(self.board.set(place, value)), texts.number(value))
    }

    fn events(&mut self, record: &Record, texts: &mut Numbering<String>) -> Packed {
        let mut packed = Packed::default();
        for (node, happening) in &record.events {
            let node = NodeId::new(*node as usize);
            let mut obstacle = |sort| (OBSTACLE, Some((sort, texts.number(&happening.to_string()))));
            let (code, more) = match happening {
                Happening::Bypassed(_) => obstacle(0),
                Happening::Faulted(_) => obstacle(1),
                Happening::FoundUnset(_) => obstacle(2),
                Happening::Wrote(name, value) => {
                    let place = self.board.place_of_write(self.tree.node(node), name, record);
                    (WROTE, Some(self.set(place, value, texts)))
                }
                plain => (PLAIN.iter().position(|known| known == plain).expect("the rest are plain"), None),
            };
            packed.push_node(node.index(), code, EVENT_CODES);
            if let Some((first, second)) = more {
                packed.push(first);
                packed.push(second);
            }
        }
        packed
    }

    fn reasons(&self, numbering: &mut Numbering<Reason>) -> Packed {
        let mut packed = Packed::default();
        for (node, extent, reason) in self.replay.reasons() {
            packed.push_node(node.index(), usize::from(extent == Extent::Stretch), 2);
            packed.push(numbering.number(&reason));
        }
        packed
    }
}
