//! How built-ins read and write the blackboard.

use std::collections::VecDeque;
use std::time::Duration;

use crate::base::status::Outcome;
use crate::base::value::{Cause, Opaque, Slot, SlotId, Value, read};
use crate::run::program::{Count, Operand, Queue, Time};

pub(super) fn value<'a>(slots: &'a [Slot], operand: &'a Operand) -> Result<&'a Value, Cause> {
    match operand {
        Operand::Fixed(value) => Ok(value),
        Operand::Key(slot) => read(slots, *slot),
    }
}

/// A value of one of the game's own types would equal nothing, and so pick a branch in silence.
pub(super) fn check_comparable<'a>(
    slots: &[Slot],
    operands: impl IntoIterator<Item = &'a Operand>,
) -> Result<(), Cause> {
    operands.into_iter().try_for_each(|operand| match (operand, value(slots, operand)) {
        (Operand::Key(slot), Ok(held)) => held.check_comparable(*slot),
        _ => Ok(()),
    })
}

#[inline]
pub(super) fn count(slots: &[Slot], count: Count) -> Result<i64, Cause> {
    match count {
        Count::Fixed(count) => Ok(count),
        Count::Key(slot) => read(slots, slot)?.to_integer().ok_or(Cause::WrongType(slot, "a whole number")),
    }
}

/// The time that a key holds: a number of `unit`s, a `Duration`, or text such as `2s` or `2s..4s`.
pub(crate) fn time(slots: &[Slot], slot: SlotId, unit: u32) -> Result<Time, Cause> {
    let value = read(slots, slot)?;
    match value.to_f64() {
        Some(units) if units >= 0.0 => Ok(Time::Nanoseconds((units * f64::from(unit)).round() as u64)),
        Some(_) => Err(Cause::Other("a time is negative, or not a number")),
        None => {
            let held = value.get::<Duration>().map(|held| Time::of(*held));
            held.or_else(|| Time::read(value.as_text()?, "").ok()).ok_or(Cause::WrongType(slot, "a time"))
        }
    }
}

/// Text takes the type of the value that it replaces, where it can.
pub(super) fn set(slots: &mut [Slot], slot: SlotId, operand: &Operand) -> Result<(), Cause> {
    let new = value(slots, operand)?;
    let converted = match (&slots[slot].value, new.as_text()) {
        (Value::Bool(_), Some(_)) => new.to_bool().map(Value::Bool),
        (Value::Int(_) | Value::Huge(_) | Value::Real(_) | Value::Single(_), Some(text)) => {
            Value::parse_number(text)
        }
        _ => None,
    };
    *slots[slot].write() = converted.unwrap_or_else(|| new.clone());
    Ok(())
}

pub(super) fn unset(slots: &mut [Slot], slot: Option<SlotId>) -> Outcome {
    if let Some(slot) = slot {
        slots[slot].write().clear();
    }
    Outcome::Success
}

/// The next item of a `LoopInt` and its like. A `VecDeque` is drained in place; any other list is
/// copied when the run starts, and `position` counts its items, or its bytes if it is text.
pub(super) fn next_item(
    slots: &mut [Slot],
    queue: &Queue,
    is_first: bool,
    position: &mut u32,
) -> Result<Option<Value>, Cause> {
    let Queue { list, copy, item_type, .. } = queue;
    if let Operand::Key(slot) = *list
        && let Value::Opaque(shared) = &mut slots[slot].value
        && let Some(item) = pop_front(shared)
    {
        return Ok(item);
    }
    if is_first {
        slots[*copy].value = value(slots, list).cloned().unwrap_or_default();
    }
    let not_a_list = Cause::Other("`queue` does not hold a list of this loop's type");
    let list = &slots[*copy].value;
    if let Some(text) = list.to_text() {
        let Some(item) = text.get(*position as usize..).and_then(|rest| rest.split_terminator(';').next())
        else {
            return Ok(None);
        };
        *position += item.len() as u32 + 1;
        return item_type.parse(item.trim()).map(Some).ok_or(not_a_list);
    }
    let Value::Opaque(list) = list else { return Ok(None) };
    let index = *position as usize;
    *position = position.saturating_add(1);
    item_at(list, index).ok_or(not_a_list)
}

/// Functions over the lists whose items scripts can use. They give `None` for any other type.
macro_rules! lists {
    ($($item:ty),*) => {
        fn pop_front(list: &mut Opaque) -> Option<Option<Value>> {
            None$(.or_else(|| Some(list.get_mut::<VecDeque<$item>>()?.pop_front().map(Value::of))))*
        }

        fn item_at(list: &Opaque, index: usize) -> Option<Option<Value>> {
            None$(.or_else(|| Some(list.get::<Vec<$item>>()?.get(index).cloned().map(Value::of))))*
        }
    };
}

lists!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize, f32, f64, bool, String);
