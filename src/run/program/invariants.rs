//! What the engine takes for granted about a program. Debug builds check it after each load.

use super::{Op, Pc, Program, Takeover};
use crate::base::index::Id;

impl<L> Program<L> {
    pub fn assert_invariants(&self) {
        let can_be_ticked = |pc: Pc| !matches!(self.code[pc].op, Op::Derived);
        assert!(can_be_ticked(self.entry), "the program starts at a derived node");
        assert_eq!(self.code.len(), self.shape.links.len(), "each instruction has a link");
        for (pc, instruction) in self.code.entries().filter(|&(pc, _)| can_be_ticked(pc)) {
            let targets = instruction.targets;
            for target in [targets.success, targets.failure, targets.skipped] {
                assert!(target > pc && target != Pc::NOWHERE, "{pc:?} does not jump forwards");
                assert!(!target.is_instruction() || can_be_ticked(target), "{pc:?} jumps to a derived node");
            }
            assert!(instruction.gate <= pc || instruction.gate == Pc::NOWHERE, "{pc:?} lies before its gate");
            let is_gate = instruction.gate == pc;
            assert!(is_gate || instruction.takeover == Takeover::Later, "{pc:?} takes over inside a branch");
        }
        for control in self.controls.iter() {
            assert!(control.frames.end.index() <= self.frames && control.own.index() < self.frames);
            for region in &control.regions {
                assert!(can_be_ticked(region.entry), "a region starts at a derived node");
                assert!(
                    control.frames.contains(&region.frame),
                    "a region would not be halted with its control"
                );
            }
        }
    }
}
