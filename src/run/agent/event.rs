//! What happens in a tick, node by node.

use std::fmt;

use smallvec::SmallVec;

use crate::base::index::Id;
use crate::base::status::{Outcome, Status};
use crate::base::value::{Access, Cause, SlotId};
use crate::run::engine::Probe;
use crate::run::leaf::Memory;
use crate::run::nodes::{NodeId, NodeRef};
use crate::run::program::{Fault, Pc, Shape};

/// One thing that happened in a tick. A node's result comes after the results of its children.
///
/// ```
/// # use tickwood::{Event, Leaf, Status, Tick, Tree};
/// # #[derive(serde::Deserialize)] enum Npc { Wave }
/// # impl Leaf<()> for Npc { fn tick(&self, _: &mut (), _: &mut Tick) -> Status { Status::Success } }
/// let mut agent = Tree::<Npc>::from_xml("<BehaviorTree><Non><Wave/></Non></BehaviorTree>")?.spawn(0);
/// let mut log = Vec::new();
/// agent.tick_with(&mut (), Default::default(), &mut |event: Event| {
///     if let Event::Ticked { node, status, .. } = event {
///         log.push(format!("{node}: {status}"));
///     }
/// });
/// assert_eq!(log, ["Wave: Success", "Non: Failure"]);
/// # Ok::<(), tickwood::Error>(())
/// ```
#[derive(Clone, Copy)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Event<'a> {
    /// A node was ticked. The ancestors of a running leaf are ticked too.
    #[non_exhaustive]
    Ticked { node: NodeRef<'a>, status: Status },
    /// A node was ticked, and asked its parent to step over it.
    #[non_exhaustive]
    Skipped { node: NodeRef<'a> },
    /// A pre-condition such as `_skipIf` answered in a node's place. No `status` means skipped.
    #[non_exhaustive]
    Bypassed { node: NodeRef<'a>, attribute: &'static str, status: Option<Status> },
    /// A running node was halted.
    #[non_exhaustive]
    Halted { node: NodeRef<'a> },
    /// A leaf's `learn` was called.
    #[non_exhaustive]
    Learned { node: NodeRef<'a> },
    /// A node met a fault.
    #[non_exhaustive]
    Faulted { fault: Fault<'a> },
    /// A node wrote a key. A value of a type that is not registered shows as that type's name.
    #[non_exhaustive]
    Wrote { node: NodeRef<'a>, key: &'a str, value: &'a dyn fmt::Display },
}

impl<'a> Event<'a> {
    /// The node that it happened to.
    pub fn node(&self) -> NodeRef<'a> {
        match *self {
            Event::Faulted { fault } => fault.node(),
            Event::Ticked { node, .. }
            | Event::Skipped { node }
            | Event::Bypassed { node, .. }
            | Event::Halted { node }
            | Event::Learned { node }
            | Event::Wrote { node, .. } => node,
        }
    }
}

impl fmt::Display for Event<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Event::Ticked { node, status } => write!(f, "{node}: {status}"),
            Event::Skipped { node } => write!(f, "{node}: skipped"),
            Event::Bypassed { node, attribute, status: Some(status) } => {
                write!(f, "{node}: {status} by {attribute}")
            }
            Event::Bypassed { node, attribute, status: None } => write!(f, "{node}: skipped by {attribute}"),
            Event::Halted { node } => write!(f, "{node}: halted"),
            Event::Learned { node } => write!(f, "{node}: learned"),
            Event::Faulted { fault } => write!(f, "{}: fault: {}", fault.node(), fault.message()),
            Event::Wrote { node, key, value } => write!(f, "{node}: {key} = {value}"),
        }
    }
}

impl fmt::Debug for Event<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Turns what the engine says of instructions into events.
pub(crate) struct Reporter<'a, F> {
    shape: &'a Shape,
    pub listener: F,
    /// Each key's count of writes when it was last reported.
    pub writes: SmallVec<[u32; 32]>,
}

impl<'a, F: FnMut(Event<'_>)> Reporter<'a, F> {
    pub fn new(shape: &'a Shape, memory: &Memory, listener: F) -> Self {
        Reporter { shape, listener, writes: memory.slots().iter().map(|slot| slot.writes).collect() }
    }

    fn report_writes(&mut self, node: NodeId, memory: &Memory) {
        for used in self.shape.uses_of(node) {
            let place = self.shape.slot_of(used.slot);
            let (slot, reported) = (&memory.slots()[place], &mut self.writes[place.index()]);
            if *reported != slot.writes {
                *reported = slot.writes;
                (self.listener)(Event::Wrote {
                    node: self.shape.nodes.node(node),
                    key: &self.shape.keys[used.slot].name,
                    value: &self.shape.typing.types.show(&slot.value),
                });
            }
        }
    }
}

impl<F: FnMut(Event<'_>)> Probe for Reporter<'_, F> {
    fn outcome(&mut self, pc: Pc, mut outcome: Outcome, memory: &Memory) {
        let shape = self.shape;
        self.report_writes(shape.owner(pc).id, memory);
        for pc in shape.climb(pc) {
            if let Some(node) = shape.node_at(pc).map(|node| shape.nodes.node(node)) {
                (self.listener)(
                    outcome.status().map_or(Event::Skipped { node }, |status| Event::Ticked { node, status }),
                );
            }
            let Some(passed) = shape.links[pc].passes[outcome as usize] else { return };
            outcome = passed;
        }
    }

    fn halted(&mut self, pc: Pc, first_halted: NodeId, memory: &Memory) {
        self.report_writes(self.shape.owner(pc).id, memory);
        for node in self.shape.halted_with(pc, first_halted) {
            (self.listener)(Event::Halted { node: self.shape.nodes.node(node) });
        }
    }

    fn bypassed(&mut self, node: NodeId, attribute: &'static str, outcome: Outcome) {
        (self.listener)(Event::Bypassed {
            node: self.shape.nodes.node(node),
            attribute,
            status: outcome.status(),
        });
    }

    fn learned(&mut self, node: NodeId, memory: &Memory) {
        self.report_writes(node, memory);
        (self.listener)(Event::Learned { node: self.shape.nodes.node(node) });
    }

    fn wrote(&mut self, node: NodeId, memory: &Memory) {
        self.report_writes(node, memory);
    }

    fn ranked(&mut self, node: NodeId, memory: &Memory) {
        let shape = self.shape;
        // A child that only reads the key is passed over.
        for child in shape.nodes.children(node) {
            if shape.uses_of(child).iter().any(|used| used.access != Access::Read) {
                self.report_writes(child, memory);
            }
        }
    }

    fn renewed(&mut self, slot: SlotId, writes: u32) {
        self.writes[slot.index()] = writes;
    }

    fn fault(&mut self, pc: Pc, cause: Cause) {
        (self.listener)(Event::Faulted { fault: self.shape.fault(self.shape.owner(pc).id, cause) });
    }
}
