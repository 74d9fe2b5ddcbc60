//! The part of a profile that runs inside a tick. It counts outcomes of instructions, and little else.

use std::sync::Arc;

use super::Profile;
use super::kinds::KindUsage;
use super::stamp::Stamp;
use crate::base::index::{Id, Table};
use crate::base::status::Outcome;
use crate::base::value::Cause;
use crate::run::agent::Observe;
use crate::run::engine::Probe;
use crate::run::leaf::Memory;
use crate::run::nodes::NodeId;
use crate::run::program::{Pc, Shape};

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
    pub tallies: Table<NodeId, Tally>,
    pub kinds: KindUsage,
    pub saw_other_tree: bool,
}

pub(super) fn prepare(shape: &Shape) -> (Box<[Cell]>, Ledger) {
    let mut tallies = shape.nodes.alongside(Tally::default());
    for node in shape.nodes.iter() {
        let Some(parent) = node.parent_id() else { continue };
        let may_repeat = tallies[parent].stamp.is_some() || shape.repeaters.binary_search(&parent).is_ok();
        tallies[node.id].stamp = may_repeat.then(Stamp::default);
    }
    let kinds = KindUsage::new(&shape.nodes);
    let own_marks = |node: NodeId| {
        kinds.bit(node).unwrap_or(STAMPED) | if tallies[node].stamp.is_some() { STAMPED } else { 0 }
    };
    let cell = |pc| Cell {
        outcomes: [0; 4],
        marks: shape.nodes_at(pc).fold(0, |marks, node| marks | own_marks(node)),
    };
    let cells = shape.links.ids().map(cell).collect();
    (cells, Ledger { ticks: 0, tallies, kinds, saw_other_tree: false })
}

impl Ledger {
    pub fn add(&mut self, other: &Ledger) {
        self.ticks += other.ticks;
        self.saw_other_tree |= other.saw_other_tree;
        self.kinds.add(&other.kinds);
        for (ours, theirs) in self.tallies.iter_mut().zip(other.tallies.iter()) {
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
        nodes.chain(self.kinds.stamps()).for_each(|stamp| stamp.withdraw(self.ticks + 1));
    }

    /// Climbs until a node already has this tick's stamp.
    #[inline(never)]
    fn stamp(&mut self, shape: &Shape, pc: Pc) {
        let tick = self.ticks + 1;
        for node in shape.nodes_at(pc) {
            self.kinds.stamp(node, tick);
            if self.tallies[node].stamp.as_mut().is_some_and(|stamp| !stamp.note(tick)) {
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
        if !Arc::ptr_eq(&self.shape, shape) && !self.shape.nodes.is_same_tree(&shape.nodes) {
            cells = &mut [];
            self.ledger.saw_other_tree = true;
        }
        Counter { shape, cells, ledger: &mut self.ledger, marks: 0 }
    }
}

impl Counter<'_> {
    fn tally(&mut self, node: NodeId, count: impl FnOnce(&mut Tally)) {
        if !self.cells.is_empty() {
            count(&mut self.ledger.tallies[node]);
        }
    }
}

impl Probe for Counter<'_> {
    #[inline(always)]
    fn outcome(&mut self, pc: Pc, outcome: Outcome, _: &Memory) {
        if let Some(cell) = self.cells.get_mut(pc.index()) {
            cell.outcomes[outcome as usize] += 1;
            self.marks |= cell.marks;
            if cell.marks & STAMPED != 0 {
                self.ledger.stamp(self.shape, pc);
            }
        }
    }

    fn halted(&mut self, pc: Pc, first_halted: NodeId, _: &Memory) {
        self.shape.halted_with(pc, first_halted).for_each(|node| self.tally(node, |tally| tally.halts += 1));
    }

    fn bypassed(&mut self, node: NodeId, _: &'static str, _: Outcome) {
        self.tally(node, |tally| tally.bypasses += 1);
    }

    fn learned(&mut self, node: NodeId, _: &Memory) {
        self.tally(node, |tally| tally.lessons += 1);
    }

    fn fault(&mut self, pc: Pc, cause: Cause) {
        self.tally(self.shape.owner(pc).id, |tally| {
            tally.faults += 1;
            tally.latest_fault = Some(cause);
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
