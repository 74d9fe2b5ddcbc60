//! A program as text, for those who work on the compiler and the engine.

use std::fmt::{self, Write};

use super::{Control, Instruction, Op, Pc, Program, Takeover};

fn target(pc: Pc) -> String {
    if pc.is_instruction() { format!("{pc:?}") } else { format!("{:?}", pc.exit_outcome()) }
}

impl<L> Program<L> {
    fn list_instruction(&self, pc: Pc, instruction: &Instruction<L>) -> Result<String, fmt::Error> {
        let node = self.shape.owner(pc);
        let mut line = format!("{pc:>3?}  {node:<20}");
        let sort = match instruction.op {
            Op::Derived => return Ok(line + "  derived"),
            Op::Leaf(_) => "leaf",
            Op::Control(_) => "control",
        };
        let targets = instruction.targets;
        write!(line, "  {sort:<7}  S→{:<7} F→{:<7}", target(targets.success), target(targets.failure))?;
        let control = self.control_at(pc);
        let may_skip = |control: &Control| {
            let has_children = !control.regions.is_empty();
            control.rule.needs().can_skip(has_children, has_children)
        };
        if control.is_some_and(may_skip) {
            write!(line, " skip→{}", target(targets.skipped))?;
        }
        if instruction.gate != Pc::NOWHERE {
            write!(line, " gate {:?}", instruction.gate)?;
        }
        if instruction.takeover != Takeover::Later {
            write!(line, ", takeover {:?}", instruction.takeover)?;
        }
        line.truncate(line.trim_end().len());
        Ok(line + &control.map(list_control).unwrap_or_default())
    }
}

fn list_control(control: &Control) -> String {
    let mut text = format!("\n       {:?}", control.rule);
    for region in &control.regions {
        text += &format!(", calls {:?} in frame {:?}", region.entry, region.frame);
    }
    let needs = control.rule.needs();
    if needs.lasting.is_some() || needs.scratch_frames(control.regions.len()) > 0 {
        text += &format!(", owns frame {:?}", control.own);
    }
    text
}

impl<L> fmt::Debug for Program<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "entry {:?}, frames {}", self.entry, self.frames)?;
        for (slot, key) in self.shape.keys.entries() {
            write!(f, ", slot {slot:?} {}", key.name)?;
        }
        for (pc, instruction) in self.code.entries() {
            write!(f, "\n{}", self.list_instruction(pc, instruction)?)?;
        }
        Ok(())
    }
}
