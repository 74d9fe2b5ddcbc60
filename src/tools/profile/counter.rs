//! The part of a profile that runs inside a tick. It counts outcomes and time of instructions, and little else.

use std::ops::Range;
use std::sync::Arc;

use super::amounts::Amounts;
use super::kinds::KindUsage;
use super::stamp::Stamp;
use super::{Profile, has_condition};
use crate::base::index::{Id, Table};
use crate::base::status::Outcome;
use crate::base::value::Cause;
use crate::run::agent::Observe;
use crate::run::engine::Probe;
use crate::run::leaf::Memory;
use crate::run::nodes::NodeId;
use crate::run::program::{Frame, FrameId, Pc, Program, Shape};

/// In [`Cell::marks`]: the instruction's nodes must be stamped one by one.
const STAMPED: u64 = 1 << 63;

#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub outcomes: [u64; 4],
    /// How long it was running. A million agents would fill 64 bits in five hours.
    pub nanoseconds: u128,
}

impl Totals {
    pub fn visits(&self) -> u64 {
        self.outcomes.iter().sum()
    }

    pub fn add(&mut self, other: &Totals) {
        self.outcomes.iter_mut().zip(other.outcomes).for_each(|(ours, theirs)| *ours += theirs);
        self.nanoseconds += other.nanoseconds;
    }
}

/// All that a tick needs of one instruction.
#[derive(Clone)]
pub(super) struct Cell {
    pub totals: Totals,
    /// A bit for each group of a kind that this instruction puts to use, and [`STAMPED`].
    marks: u64,
    /// The frames of a control's regions.
    regions: Range<FrameId>,
}

/// What is counted for a node apart from its outcomes.
#[derive(Clone, Default)]
pub(super) struct Tally {
    /// Only for a node that can be ticked twice in one tick. For any other, visits are ticks.
    stamp: Option<Stamp>,
    /// For a `When` that has a `stamp`: the ticks in which it held.
    held: Stamp,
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

    pub fn ticks_held(&self, times_held: u64) -> u64 {
        if self.stamp.is_some() { self.held.ticks } else { times_held }
    }
}

#[derive(Clone)]
pub(super) struct Ledger {
    pub ticks: u64,
    pub nanoseconds: u128,
    pub tallies: Table<NodeId, Tally>,
    pub kinds: KindUsage,
    pub saw_other_tree: bool,
    /// For each outcome of each instruction, the stamped `When` that holds by it. Empty if there is none.
    proofs: Table<Pc, [Option<NodeId>; 4]>,
}

pub(super) fn prepare<L>(program: &Program<L>) -> (Box<[Cell]>, Ledger) {
    let shape = &*program.shape;
    let mut tallies = shape.nodes.alongside(Tally::default());
    for node in shape.nodes.iter() {
        let Some(parent) = node.parent_id() else { continue };
        let may_repeat = tallies[parent].stamp.is_some() || shape.repeaters.binary_search(&parent).is_ok();
        tallies[node.id].stamp = may_repeat.then(Stamp::default);
    }
    let kinds = KindUsage::new(&shape.nodes);
    let mut own_marks = kinds.bits(&shape.nodes);
    for node in tallies.ids().filter(|&node| tallies[node].stamp.is_some() || kinds.needs_stamp(node)) {
        own_marks[node] |= STAMPED;
    }
    let proofs = proofs(shape, &tallies);
    let cell = |pc| {
        let is_proof = proofs.get(pc).is_some_and(|whens| whens.iter().any(Option::is_some));
        let marks = shape.nodes_at(pc).fold(0, |marks, node| marks | own_marks[node]);
        Cell {
            totals: Totals::default(),
            marks: if is_proof { marks | STAMPED } else { marks },
            regions: program
                .control_at(pc)
                .map_or(FrameId::ROOT..FrameId::ROOT, |control| control.frames.clone()),
        }
    };
    let cells = shape.links.ids().map(cell).collect();
    (cells, Ledger { ticks: 0, nanoseconds: 0, tallies, kinds, saw_other_tree: false, proofs })
}

/// [`Ledger::proofs`]. Parents come first, so each instruction finds those of the derived node above it.
fn proofs(shape: &Shape, tallies: &Table<NodeId, Tally>) -> Table<Pc, [Option<NodeId>; 4]> {
    let is_stamped_when =
        |node: NodeId| tallies[node].stamp.is_some() && has_condition(shape.nodes.node(node));
    if !tallies.ids().any(is_stamped_when) {
        return Table::default();
    }
    let mut proofs = shape.links.alongside([None; 4]);
    for node in shape.nodes.iter() {
        let pc = Pc::of(node.id);
        let link = &shape.links[pc];
        proofs[pc] = link.passes.map(|passed| proofs[link.up?][passed? as usize]);
        if let Some(when) =
            node.parent_id().filter(|&parent| parent.plus(1) == node.id && is_stamped_when(parent))
        {
            proofs[pc][Outcome::Success as usize] = Some(when);
        }
    }
    proofs
}

impl Ledger {
    pub fn amounts(&self) -> Amounts {
        Amounts::new(self.ticks, self.nanoseconds)
    }

    pub fn add(&mut self, other: &Ledger) {
        self.ticks += other.ticks;
        self.nanoseconds += other.nanoseconds;
        self.saw_other_tree |= other.saw_other_tree;
        self.kinds.add(&other.kinds);
        for (ours, theirs) in self.tallies.iter_mut().zip(other.tallies.iter()) {
            if let (Some(ours), Some(theirs)) = (&mut ours.stamp, theirs.stamp) {
                ours.ticks += theirs.ticks;
            }
            ours.held.ticks += theirs.held.ticks;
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
        let nodes = self.tallies.iter_mut().flat_map(|tally| tally.stamp.iter_mut().chain([&mut tally.held]));
        nodes.chain(self.kinds.stamps()).for_each(|stamp| stamp.withdraw(self.ticks + 1));
    }

    /// Climbs until a node already has this tick's stamp.
    #[inline(never)]
    fn stamp(&mut self, shape: &Shape, pc: Pc, outcome: Outcome) {
        let tick = self.ticks + 1;
        if let Some(when) = self.proofs.get(pc).and_then(|whens| whens[outcome as usize]) {
            self.tallies[when].held.note(tick);
        }
        for node in shape.nodes_at(pc) {
            self.kinds.stamp(node, tick);
            if self.tallies[node].stamp.as_mut().is_some_and(|stamp| !stamp.note(tick)) {
                return;
            }
        }
    }
}

/// Adds time to the instruction that is running in a frame, and to those in the regions below it.
///
/// Derived nodes get theirs when the profile is read, so this costs one step for each running control.
#[inline(always)]
fn add_time(cells: &mut [Cell], frames: &[Frame], mut frame: FrameId, nanoseconds: u64) {
    while let Some(cell) = frames.get(frame.index()).and_then(|frame| cells.get_mut(frame.pc.index())) {
        cell.totals.nanoseconds += u128::from(nanoseconds);
        let Range { start, end } = cell.regions;
        if start == end {
            return;
        }
        if start.plus(1) != end {
            add_time_to_all(cells, frames, start.plus(1)..end, nanoseconds);
        }
        frame = start;
    }
}

#[inline(never)]
fn add_time_to_all(cells: &mut [Cell], frames: &[Frame], regions: Range<FrameId>, nanoseconds: u64) {
    regions.start.up_to(regions.end).for_each(|frame| add_time(cells, frames, frame, nanoseconds));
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
        if self.ledger.ticks >= self.batches.due {
            self.close_batch();
        }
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
    fn time_passed(&mut self, frames: &[Frame], nanoseconds: u64) {
        if !self.cells.is_empty() {
            self.ledger.nanoseconds += u128::from(nanoseconds);
            add_time(self.cells, frames, FrameId::ROOT, nanoseconds);
        }
    }

    #[inline(always)]
    fn outcome(&mut self, pc: Pc, outcome: Outcome, _: &Memory) {
        if let Some(cell) = self.cells.get_mut(pc.index()) {
            cell.totals.outcomes[outcome as usize] += 1;
            self.marks |= cell.marks;
            if cell.marks & STAMPED != 0 {
                self.ledger.stamp(self.shape, pc, outcome);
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
