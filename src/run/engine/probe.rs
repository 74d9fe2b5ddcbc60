use crate::base::status::Outcome;
use crate::base::value::{Cause, SlotId, SlotSet};
use crate::run::leaf::Memory;
use crate::run::nodes::NodeId;
use crate::run::program::{Frame, Pc};

/// What the engine tells an observer. It speaks of instructions; the observer derives the nodes.
///
/// `()` hears nothing, and so costs nothing.
pub(crate) trait Probe {
    /// `false` spares the engine work that only serves to tell a probe.
    const IS_LISTENING: bool = true;

    /// The first call: this much time has passed on the agent's clock while its frames were as they are.
    #[inline(always)]
    fn time_passed(&mut self, _frames: &[Frame], _nanoseconds: u64) {}

    #[inline(always)]
    fn outcome(&mut self, _pc: Pc, _outcome: Outcome, _memory: &Memory) {}

    /// A running instruction was halted, and so were the derived nodes above it from `first_halted` on.
    #[inline(always)]
    fn halted(&mut self, _pc: Pc, _first_halted: NodeId, _memory: &Memory) {}

    /// A pre-condition answered for a node, which was not ticked.
    #[inline(always)]
    fn bypassed(&mut self, _node: NodeId, _attribute: &'static str, _outcome: Outcome) {}

    #[inline(always)]
    fn learned(&mut self, _node: NodeId, _memory: &Memory) {}

    /// A node may have written keys, and is about to tick or halt a child.
    #[inline(always)]
    fn wrote(&mut self, _node: NodeId, _memory: &Memory) {}

    /// The same for the `_score`s or `_weight`s of a node's children.
    #[inline(always)]
    fn ranked(&mut self, _node: NodeId, _memory: &Memory) {}

    /// A slot has been given to one of a chosen tree's own keys, and now has this count of writes.
    #[inline(always)]
    fn renewed(&mut self, _slot: SlotId, _writes: u32) {}

    /// `pc` is any of the node's instructions.
    #[inline(always)]
    fn fault(&mut self, _pc: Pc, _cause: Cause) {}

    /// One of the game's nodes has read ports whose keys are unset, in the call that has just returned.
    #[inline(always)]
    fn found_unset(&mut self, _pc: Pc, _slots: SlotSet) {}

    /// The tick or the halt has left the agent like this. Only [`Probe::finish`] follows.
    #[inline(always)]
    fn settled(&mut self, _frames: &[Frame], _memory: &Memory) {}

    /// The last call: with the root's outcome after a tick, and `None` after a halt by the game.
    #[inline(always)]
    fn finish(&mut self, _outcome: Option<Outcome>) {}
}

impl Probe for () {
    const IS_LISTENING: bool = false;
}

macro_rules! forward {
    ($($method:ident($($argument:ident: $type:ty),*))*) => {
        impl<A: Probe, B: Probe> Probe for (A, B) {$(
            #[inline]
            fn $method(&mut self, $($argument: $type),*) {
                self.0.$method($($argument),*);
                self.1.$method($($argument),*);
            }
        )*}

        impl<P: Probe> Probe for Option<P> {$(
            #[inline]
            fn $method(&mut self, $($argument: $type),*) {
                if let Some(probe) = self {
                    probe.$method($($argument),*);
                }
            }
        )*}
    };
}

forward! {
    time_passed(frames: &[Frame], nanoseconds: u64)
    outcome(pc: Pc, outcome: Outcome, memory: &Memory)
    halted(pc: Pc, first_halted: NodeId, memory: &Memory)
    bypassed(node: NodeId, attribute: &'static str, outcome: Outcome)
    learned(node: NodeId, memory: &Memory)
    wrote(node: NodeId, memory: &Memory)
    ranked(node: NodeId, memory: &Memory)
    renewed(slot: SlotId, writes: u32)
    fault(pc: Pc, cause: Cause)
    found_unset(pc: Pc, slots: SlotSet)
    settled(frames: &[Frame], memory: &Memory)
    finish(outcome: Option<Outcome>)
}
