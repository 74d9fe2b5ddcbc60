//! From a library's outlines to a program: measure, expand, emit.
//!
//! Only the last step names the leaf type, so a game compiles little code for each of its enums.

mod attributes;
mod choice;
mod conditions;
mod declarations;
mod declared;
mod defaults;
mod emit;
mod expand;
mod expanded;
mod learn;
mod leaves;
mod lodging;
mod measure;
mod origin;
mod range;
mod renumber;
mod rules;
mod scope;
mod site;
mod subtree;
mod typing;
mod warnings;

pub(crate) use measure::Measurer;
pub(crate) use origin::{ItemRef, Origin};
pub(crate) use subtree::can_be_passed;

use crate::base::error::Error;
use crate::base::index::{Table, id};
use crate::compile::bind::{Catalog, Element};
use crate::read::library::{Library, TreeId};
use crate::run::program::{Instruction, Op, Program};

id! {
    /// One of the game's nodes, in the order in which they were made.
    struct LeafId;
}

/// What the compiler may assume about the game's leaves.
#[derive(Clone, Copy)]
pub(crate) struct KnownLeaves<'a> {
    /// The names of the game's enum, if it has one.
    pub catalog: Option<&'a Catalog>,
    /// Whether other names may be leaves too.
    pub is_open: bool,
    /// Whether no game makes the leaves, so that the palette speaks for it.
    pub is_mocked: bool,
}

pub(crate) fn compile<L>(
    library: &Library,
    tree: TreeId,
    known: KnownLeaves<'_>,
    mut bind: impl FnMut(&mut Element<'_>) -> Result<L, Error>,
) -> Result<(Program<L>, Origin), Error> {
    let nodes = Measurer::new(library, size_of::<L>()).measure(tree)?;
    let mut leaves: Table<LeafId, Option<L>> = Table::with_capacity(nodes);
    let mut keep_leaf = |element: &mut Element<'_>| Ok(leaves.push(Some(bind(element)?)));
    let (expanded, origin) = expand::expand(library, tree, nodes, known, &mut keep_leaf)?;
    Ok((fill_in(emit::emit(expanded), leaves), origin))
}

/// Puts each leaf in the place of its number.
fn fill_in<L>(numbered: Program<LeafId>, mut leaves: Table<LeafId, Option<L>>) -> Program<L> {
    let mut take = |leaf: LeafId| leaves[leaf].take().expect("each leaf is used once");
    let customs = numbered.customs.iter().map(|&leaf| take(leaf)).collect();
    let fill = |&Instruction { op, targets, gate, takeover }: &Instruction<LeafId>| {
        let op = match op {
            Op::Leaf(leaf) => Op::Leaf(take(leaf)),
            Op::Control(control) => Op::Control(control),
            Op::Derived => Op::Derived,
        };
        Instruction { op, targets, gate, takeover }
    };
    let code = numbered.code.iter().map(fill).collect();
    let Program { entry, reactive_root, controls, listeners, frames, slots, shape, reload_notes, .. } =
        numbered;
    Program { code, entry, reactive_root, controls, customs, listeners, frames, slots, shape, reload_notes }
}
