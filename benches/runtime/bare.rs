//! The least that a tree in data can cost: a list of leaves, each with two jumps.
//!
//! It has no clock, leaf state, controls or halting. Where it misses a target, no tuning of a full engine
//! can meet it.

use tickwood::{Kind, Node, Status};

use crate::trees::number;
use crate::world::{Brain, World};

enum Task {
    Is { bit: u32 },
    Act { number: u32 },
    Work { number: u32, ticks: u32 },
    Endless { number: u32 },
}

struct Instruction {
    task: Task,
    success: u32,
    failure: u32,
}

const EXIT: u32 = u32::MAX;

pub struct Bare {
    code: &'static [Instruction],
    entry: u32,
    /// Where the next tick starts.
    next: u32,
    is_reactive: bool,
}

/// Appends a node's leaves, last first, and returns where it starts.
fn emit(node: &Node, success: u32, failure: u32, code: &mut Vec<Instruction>) -> u32 {
    let children = node.children().iter().rev();
    let task = match (node.kind(), node.tag()) {
        (Kind::Leaf, "Is") => Task::Is { bit: number(node, "bit") },
        (Kind::Leaf, "Act") => Task::Act { number: number(node, "number") },
        (Kind::Leaf, "Work") => Task::Work { number: number(node, "number"), ticks: number(node, "ticks") },
        (Kind::Leaf, "Endless") => Task::Endless { number: number(node, "number") },
        (Kind::Sequence | Kind::When, _) => {
            return children.fold(success, |next, child| emit(child, next, failure, code));
        }
        (Kind::Selector | Kind::ReactiveSelector, _) => {
            return children.fold(failure, |next, child| emit(child, success, next, code));
        }
        (_, tag) => panic!("the bare interpreter has no {tag}"),
    };
    code.push(Instruction { task, success, failure });
    code.len() as u32 - 1
}

impl Bare {
    /// A function that spawns agents, which share their code.
    pub fn of(root: &Node) -> impl Fn() -> Bare + use<> {
        let mut code = Vec::new();
        let entry = emit(root, EXIT, EXIT, &mut code);
        let (code, is_reactive) = (&*code.leak(), root.kind() == Kind::ReactiveSelector);
        move || Bare { code, entry, next: entry, is_reactive }
    }
}

impl Brain for Bare {
    #[inline(never)]
    fn tick(&mut self, world: &mut World) {
        let mut pc = self.next;
        while let Some(instruction) = self.code.get(pc as usize) {
            let status = match instruction.task {
                Task::Is { bit } => world.is(bit).into(),
                Task::Act { number } => {
                    world.act(number.into());
                    Status::Success
                }
                Task::Work { number, ticks } => world.work(number, ticks),
                Task::Endless { number } => {
                    world.act(number.into());
                    Status::Running
                }
            };
            pc = match status {
                Status::Success => instruction.success,
                Status::Failure => {
                    // As in the engine, a branch is faster here than a conditional move.
                    std::hint::black_box(());
                    instruction.failure
                }
                Status::Running => {
                    self.next = if self.is_reactive { self.entry } else { pc };
                    return;
                }
            };
        }
        self.next = self.entry;
    }
}
