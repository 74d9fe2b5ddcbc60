//! Most scripts are one comparison or one assignment of plain operands. Those need no [`Machine`](super::Machine).
//!
//! Each gives what the machine would, and is too short to cost the budget anything.

use std::cmp::Ordering;

use super::compare::order_of_plain;
use super::{Assignment, Binary, Comparison, Expr, Script, Typing};
use crate::base::value::{Opaque, Slot, SlotId, Value};

/// Longer text costs the budget something.
const SHORT_TEXT: usize = 256;

/// The whole of a script, where that has one of these forms.
#[derive(Debug)]
pub(crate) enum Shortcut {
    None,
    /// `health < 30`
    CompareWithConstant(SlotId, Comparison, Value),
    /// `health < limit`
    CompareKeys(SlotId, Comparison, SlotId),
    /// `alert == 'Calm'`, where the key has one of the game's small types. The function is that type's.
    CompareBoxed(SlotId, Comparison, Value, fn(&Opaque, &Opaque) -> Option<bool>),
    /// `alert := 'Calm'`, with a constant that the key need not convert.
    Assign(SlotId, Value),
    /// `score += 1`
    Add(SlotId, i64),
}

impl Shortcut {
    fn of(statement: &Expr, typing: &Typing) -> Option<Shortcut> {
        match statement {
            Expr::Chain(first, links) => {
                let (&Expr::Key(slot), [(comparison, second)]) = (&**first, &**links) else { return None };
                Shortcut::comparing(slot, *comparison, second, typing)
            }
            Expr::Assign(assignment, slot, value) => match (assignment, &**value) {
                (Assignment::Create, Expr::Constant(value)) if typing.is_plain(*slot, value) => {
                    Some(Shortcut::Assign(*slot, value.clone()))
                }
                (Assignment::Update(Binary::Add), Expr::Constant(value @ Value::Int(more)))
                    if typing.is_plain(*slot, value) =>
                {
                    Some(Shortcut::Add(*slot, *more))
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn comparing(slot: SlotId, comparison: Comparison, other: &Expr, typing: &Typing) -> Option<Shortcut> {
        match other {
            Expr::Constant(value @ Value::Opaque(_)) => {
                let code = typing.of_key(slot)?.code()?;
                (code.is_small && comparison.is_equality())
                    .then(|| Shortcut::CompareBoxed(slot, comparison, value.clone(), code.equal))
            }
            Expr::Constant(value) => Some(Shortcut::CompareWithConstant(slot, comparison, value.clone())),
            Expr::Key(other) => Some(Shortcut::CompareKeys(slot, comparison, *other)),
            _ => None,
        }
    }
}

/// `None` unless both are numbers of the usual sorts, or short text.
#[inline(always)]
fn compare_plain(left: &Value, comparison: Comparison, right: &Value) -> Option<bool> {
    match (left, right) {
        (Value::Int(left), Value::Int(right)) => Some(comparison.holds_for(Some(left.cmp(right)))),
        _ => compare_other_than_integers(left, comparison, right),
    }
}

#[inline(never)]
fn compare_other_than_integers(left: &Value, comparison: Comparison, right: &Value) -> Option<bool> {
    let order = match (left, right) {
        (Value::Text(left), Value::Text(right)) if left.len() + right.len() <= SHORT_TEXT => {
            Some(left.cmp(right))
        }
        _ => order_of_plain(left, right, comparison.is_equality())?,
    };
    Some(comparison.holds_for(order))
}

impl Script {
    /// To be called once its keys have their final slots and types.
    pub fn find_shortcut(&mut self, typing: &Typing) {
        let [statement] = &*self.statements else { return };
        self.shortcut = Shortcut::of(statement, typing).unwrap_or(Shortcut::None);
    }

    /// Whether a condition holds. `None` if the machine must say.
    #[inline(always)]
    pub fn holds_at_once(&self, slots: &[Slot]) -> Option<bool> {
        match &self.shortcut {
            Shortcut::CompareWithConstant(slot, comparison, constant) => {
                compare_plain(&slots[*slot].value, *comparison, constant)
            }
            Shortcut::CompareKeys(left, comparison, right) => {
                compare_plain(&slots[*left].value, *comparison, &slots[*right].value)
            }
            Shortcut::CompareBoxed(slot, comparison, Value::Opaque(constant), equal) => {
                let Value::Opaque(held) = &slots[*slot].value else { return None };
                Some(comparison.holds_for(equal(held, constant)?.then_some(Ordering::Equal)))
            }
            _ => None,
        }
    }

    /// Runs a script that gives a key a constant, or adds one to it. `false` if the machine must.
    #[inline(always)]
    pub fn run_at_once(&self, slots: &mut [Slot]) -> bool {
        match &self.shortcut {
            Shortcut::Assign(slot, constant) => slots[*slot].write().copy_from(constant),
            Shortcut::Add(slot, more) => {
                let slot = &mut slots[*slot];
                let Value::Int(int) = &mut slot.value else { return false };
                let Some(sum) = int.checked_add(*more) else { return false };
                *int = sum;
                slot.write();
            }
            _ => return false,
        }
        true
    }
}

impl Typing {
    /// Whether a value is small, and its key need not convert it.
    #[inline(always)]
    fn is_plain(&self, slot: SlotId, value: &Value) -> bool {
        match (self.of_key(slot), value) {
            (None, Value::Text(text)) => text.len() <= SHORT_TEXT,
            (None, Value::Bool(_) | Value::Int(_) | Value::Real(_) | Value::Single(_)) => true,
            (Some(wanted), Value::Opaque(held)) => wanted.is_small_and_holds(held),
            _ => false,
        }
    }

    /// Writes such a value. `false`, with nothing written, for any other.
    #[inline(always)]
    pub fn store_at_once(&self, slots: &mut [Slot], slot: SlotId, value: &Value) -> bool {
        let is_plain = self.is_plain(slot, value);
        if is_plain {
            slots[slot].write().copy_from(value);
        }
        is_plain
    }
}
