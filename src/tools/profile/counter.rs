//! The part of a profile that runs inside a tick. It counts outcomes of instructions, and little else.

use std::sync::Arc;

use super::Profile;
use super::kinds::KindUsage;
use crate::base::kind::Kind;
use crate::base::status::Outcome;
use crate::base::value::Cause;
use crate::run::agent::Observe;
use crate::run::engine::Probe;
use crate::run::leaf::Memory;
use crate::run::program::Shape;

/// In [`Cell::marks`]: the instruction's nodes must be stamped one by one.
const STAMPED: u64 = 1 << 63;

#[derive(Clone, Default)]
pub(super) struct Cell {
    pub outcomes: [u64; 4],
    /// A bit for each kind that this instruction puts to use, and [`STAMPED`].
    marks: u64,
}

impl Cell {
    pub fn add(&mut self, other: &Cell) {
        self.outcomes.iter_mut().zip(other.outcomes).for_each(|(ours, theirs)| *ours += theirs);
    }
}

/// Counts ticks, however often each is noted.
#[derive(Clone, Copy, Default)]
pub(super) struct Stamp {
    pub ticks: u64,
    latest: u64,
}

impl Stamp {
    /// `tick` counts from 1. Returns whether it is new.
    #[inline]
    pub fn note(&mut self, tick: u64) -> bool {
        let is_new = self.latest != tick;
        (self.ticks, self.latest) = (self.ticks + u64::from(is_new), tick);
        is_new
    }
}

/// What is counted for a node apart from its outcomes.
#[derive(Clone, Default)]
pub(super) struct Tally {
    /// Only for a node that can be ticked twice in one tick. For any other, visits are ticks.
    pub stamp: Option<Stamp>,
    pub halts: u64,
    pub bypasses: u64,
    pub lessons: u64,
    pub faults: u64,
    pub latest_fault: Option<Cause>,
}

impl Tally {
    pub fn ticks_used(&self, visits: u64) -> u64 {
        self.stamp.map_or(visits, |stamp| stamp.ticks)
    }
}

#[derive(Clone)]
pub(super) struct Ledger {
    pub ticks: u64,
    pub tallies: Box<[Tally]>,
    pub kinds: KindUsage,
    pub saw_other_tree: bool,
}

pub(super) fn prepare(shape: &Shape) -> (Box<[Cell]>, Ledger) {
    use Kind::{
        Custom, Loop, LoopUntil, Repeat, RetryUntilSuccessful, TryCatch, UntilFails, UntilFailsLimited,
    };
    let mut tallies = vec![Tally::default(); shape.nodes.len()];
    for (node, parent) in shape.all_nodes().filter_map(|node| Some((node, node.parent()?))) {
        let repeats = matches!(
            parent.kind(),
            Loop | LoopUntil
                | UntilFails
                | UntilFailsLimited
                | Repeat
                | RetryUntilSuccessful
                | Custom
                | TryCatch
        );
        tallies[node.index()].stamp =
            (repeats || tallies[parent.index()].stamp.is_some()).then(Stamp::default);
    }
    let kinds = KindUsage::new(shape);
    let own_marks = |node: usize| {
        kinds.bit(node).unwrap_or(STAMPED) | if tallies[node].stamp.is_some() { STAMPED } else { 0 }
    };
    let cell = |pc| {
        let marks = shape
            .climb(pc)
            .filter_map(|pc| shape.node_at(pc))
            .fold(0, |marks, node| marks | own_marks(node.index()));
        Cell { outcomes: [0; 4], marks }
    };
    let cells = (0..shape.links.len() as u32).map(cell).collect();
    (cells, Ledger { ticks: 0, tallies: tallies.into(), kinds, saw_other_tree: false })
}

impl Ledger {
    pub fn add(&mut self, other: &Ledger) {
        self.ticks += other.ticks;
        self.saw_other_tree |= other.saw_other_tree;
        self.kinds.add(&other.kinds);
        for (ours, theirs) in self.tallies.iter_mut().zip(&other.tallies) {
            if let (Some(ours), Some(theirs)) = (&mut ours.stamp, theirs.stamp) {
                ours.ticks += theirs.ticks;
            }
            ours.halts += theirs.halts;
            ours.bypasses += theirs.bypasses;
            ours.lessons += theirs.lessons;
            ours.faults += theirs.faults;
            ours.latest_fault = theirs.latest_fault.or(ours.latest_fault);
        }
    }

    /// A `TryCatch` can tick its last child while the game halts the agent. That is no tick, so no usage.
    #[cold]
    fn withdraw_stamps(&mut self) {
        let nodes = self.tallies.iter_mut().filter_map(|tally| tally.stamp.as_mut());
        for stamp in nodes.chain(self.kinds.stamps()).filter(|stamp| stamp.latest == self.ticks + 1) {
            *stamp = Stamp { ticks: stamp.ticks - 1, latest: 0 };
        }
    }

    /// Climbs until a node already has this tick's stamp.
    #[inline(never)]
    fn stamp(&mut self, shape: &Shape, pc: u32) {
        let tick = self.ticks + 1;
        for node in shape.climb(pc).filter_map(|pc| shape.node_at(pc)) {
            self.kinds.stamp(node.index(), tick);
            if self.tallies[node.index()].stamp.as_mut().is_some_and(|stamp| !stamp.note(tick)) {
                return;
            }
        }
    }
}

struct Counter<'a> {
    shape: &'a Shape,
    /// Empty for an agent of another tree, so that nothing of it is counted.
    cells: &'a mut [Cell],
    ledger: &'a mut Ledger,
    marks: u64,
}

impl Observe for Profile {
    #[inline(always)]
    fn begin<'a>(&'a mut self, shape: &'a Arc<Shape>, _: &Memory) -> impl Probe + use<'a> {
        self.close_batch_if_due();
        let mut cells = &mut *self.cells;
        if !self.shape.is_same_tree(shape) {
            (cells, self.ledger.saw_other_tree) = (&mut [], true);
        }
        Counter { shape, cells, ledger: &mut self.ledger, marks: 0 }
    }
}

impl Counter<'_> {
    fn tally(&mut self, node: u32, count: impl FnOnce(&mut Tally)) {
        if !self.cells.is_empty() {
            count(&mut self.ledger.tallies[node as usize]);
        }
    }
}

impl Probe for Counter<'_> {
    #[inline(always)]
    fn outcome(&mut self, pc: u32, outcome: Outcome, _: &Memory) {
        if let Some(cell) = self.cells.get_mut(pc as usize) {
            cell.outcomes[outcome as usize] += 1;
            self.marks |= cell.marks;
            if cell.marks & STAMPED != 0 {
                self.ledger.stamp(self.shape, pc);
            }
        }
    }

    fn halted(&mut self, pc: u32, first_halted: u32, _: &Memory) {
        self.shape
            .halted_with(pc, first_halted)
            .for_each(|node| self.tally(node.index, |tally| tally.halts += 1));
    }

    fn bypassed(&mut self, node: u32, _: &'static str, _: Outcome) {
        self.tally(node, |tally| tally.bypasses += 1);
    }

    fn learned(&mut self, node: u32, _: &Memory) {
        self.tally(node, |tally| tally.lessons += 1);
    }

    fn fault(&mut self, pc: u32, cause: Cause) {
        self.tally(self.shape.owner(pc).index, |tally| {
            (tally.faults, tally.latest_fault) = (tally.faults + 1, Some(cause))
        });
    }

    #[inline(always)]
    fn finish(&mut self, outcome: Option<Outcome>) {
        if outcome.is_none() {
            if self.marks & STAMPED != 0 {
                self.ledger.withdraw_stamps();
            }
        } else if !self.cells.is_empty() {
            self.ledger.ticks += 1;
            self.ledger.kinds.note(self.marks & !STAMPED);
        }
    }
}
