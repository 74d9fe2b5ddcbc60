//! Most scripts are one comparison or one assignment of plain operands. Those need no [`Machine`](super::Machine).
//!
//! Each gives what the machine would, and is too short to cost the budget anything.

use std::cmp::Ordering;

use super::compare::order_of_plain;
use super::{Assignment, Binary, Expr, Script, Typing};
use crate::base::value::{Slot, SlotId, Value};

/// Longer text costs the budget something.
const SHORT_TEXT: usize = 256;

#[inline(always)]
fn operand<'v>(slots: &'v [Slot], expr: &'v Expr) -> Option<&'v Value> {
    match expr {
        Expr::Constant(value) => Some(value),
        Expr::Key(slot) => Some(&slots[*slot].value),
        _ => None,
    }
}

impl Script {
    /// Whether a condition holds. `None` if the machine must say.
    pub fn holds_at_once(&self, slots: &[Slot], typing: &Typing) -> Option<bool> {
        let [Expr::Chain(first, links)] = &*self.statements else { return None };
        let [(comparison, second)] = &**links else { return None };
        let order = match (operand(slots, first)?, operand(slots, second)?) {
            (Value::Text(left), Value::Text(right)) if left.len() + right.len() <= SHORT_TEXT => {
                Some(left.cmp(right))
            }
            (Value::Opaque(left), Value::Opaque(right)) if comparison.is_equality() => {
                let ((&Expr::Key(slot), _) | (_, &Expr::Key(slot))) = (&**first, second) else { return None };
                typing.are_small_and_equal(slot, left, right)?.then_some(Ordering::Equal)
            }
            (left, right) => order_of_plain(left, right, comparison.is_equality())?,
        };
        Some(comparison.holds_for(order))
    }

    /// Runs a script that gives a key a constant, or adds one to it. `false` if the machine must.
    pub fn run_at_once(&self, slots: &mut [Slot], typing: &Typing) -> bool {
        let [Expr::Assign(assignment, slot, value)] = &*self.statements else { return false };
        let Expr::Constant(value) = &**value else { return false };
        match (assignment, &slots[*slot].value, value) {
            (Assignment::Create, ..) => typing.store_at_once(slots, *slot, value),
            (Assignment::Update(Binary::Add), &Value::Int(old), &Value::Int(more)) => {
                old.checked_add(more).is_some_and(|sum| typing.store_at_once(slots, *slot, &Value::Int(sum)))
            }
            _ => false,
        }
    }
}

impl Typing {
    /// Writes a value that is small, and that its key need not convert. `false`, with nothing written, for any other.
    #[inline(always)]
    pub fn store_at_once(&self, slots: &mut [Slot], slot: SlotId, value: &Value) -> bool {
        let is_plain = match (self.of_key(slot), value) {
            (None, Value::Text(text)) => text.len() <= SHORT_TEXT,
            (None, Value::Bool(_) | Value::Int(_) | Value::Real(_) | Value::Single(_)) => true,
            (Some(wanted), Value::Opaque(held)) => wanted.is_small_and_holds(held),
            _ => false,
        };
        if is_plain {
            slots[slot].write().copy_from(value);
        }
        is_plain
    }
}
