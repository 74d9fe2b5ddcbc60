//! From a library's outlines to a program: measure, expand, emit.
//!
//! Only the last step names the leaf type, so a game compiles little code for each of its enums.

mod attributes;
mod conditions;
mod demands;
mod emit;
mod expand;
mod learn;
mod leaves;
mod measure;
mod rules;
mod scope;
mod site;
mod subtree;

pub(crate) use measure::Measurer;

use crate::base::error::Error;
use crate::compile::bind::{Catalog, Element};
use crate::read::library::{Library, TreeId};
use crate::run::program::{Instruction, Op, Program};

/// What the compiler may assume about the game's leaves.
#[derive(Clone, Copy)]
pub(crate) struct Leaves<'a> {
    /// The names of the game's enum, if it has one.
    pub catalog: Option<&'a Catalog>,
    /// Whether other names may be leaves too.
    pub is_open: bool,
}

pub(crate) fn compile<L>(
    library: &Library,
    tree: TreeId,
    known: Leaves<'_>,
    mut bind: impl FnMut(&mut Element<'_>) -> Result<L, Error>,
) -> Result<Program<L>, Error> {
    let nodes = Measurer::new(library, size_of::<L>()).measure(tree)?;
    let mut leaves = Vec::with_capacity(nodes);
    let mut keep_leaf = |element: &mut Element<'_>| {
        leaves.push(Some(bind(element)?));
        Ok(leaves.len() as u32 - 1)
    };
    let indexed = emit::emit(expand::expand(library, tree, nodes, known, &mut keep_leaf)?);

    let mut take = |index: u32| leaves[index as usize].take().expect("each leaf is used once");
    let customs = indexed.customs.iter().map(|&index| take(index)).collect();
    let fill = |&Instruction { op, targets, gate, takeover }: &Instruction<u32>| {
        let op = match op {
            Op::Leaf(index) => Op::Leaf(take(index)),
            Op::Control(index) => Op::Control(index),
        };
        Instruction { op, targets, gate, takeover }
    };
    let code = indexed.code.iter().map(fill).collect();
    let Program { entry, reactive_root, controls, frames, slots, shape, .. } = indexed;
    Ok(Program { code, entry, reactive_root, controls, customs, frames, slots, shape })
}
