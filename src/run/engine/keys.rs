//! How built-ins read and write the blackboard.

use std::collections::VecDeque;
use std::time::Duration;

use super::{Engine, Probe};
use crate::base::status::Outcome;
use crate::base::value::{Cause, Opaque, Slot, SlotId, Value, parse_bool, read};
use crate::run::leaf::Leaf;
use crate::run::program::{Count, Operand, Queue, Time};
use crate::run::script::{Keys, Machine, Script, Side, Typing, Work, Writable};

impl<L: Leaf<W>, W: ?Sized, P: Probe> Engine<'_, L, W, P> {
    /// A long script, or work on large values, draws on the tick's budget of node visits.
    #[inline(always)]
    pub(super) fn with_keys<R>(&mut self, work: impl FnOnce(&mut Machine<'_>) -> R) -> R {
        let (slots, random) = self.memory.slots_and_random();
        let typing = &self.program.shape.typing;
        let mut machine =
            Machine { slots: Writable::new(slots), random: Some(random), typing, work: Work::default() };
        let result = work(&mut machine);
        machine.work.charge(&mut self.budget);
        if machine.slots.was_written {
            self.memory.note_write();
        }
        result
    }

    #[inline(always)]
    pub(super) fn holds(&mut self, condition: &Script) -> Result<bool, Cause> {
        match condition.holds_at_once(self.memory.slots()) {
            Some(verdict) => Ok(verdict),
            None => self.with_keys(|machine| condition.holds(machine)),
        }
    }

    #[inline(always)]
    pub(super) fn execute(&mut self, script: &Script) -> Result<(), Cause> {
        if script.run_at_once(self.memory.slots_and_random().0) {
            self.memory.note_write();
            return Ok(());
        }
        self.with_keys(|machine| script.run(machine))
    }

    /// `SetBlackboard`.
    #[inline(always)]
    pub(super) fn set(&mut self, slot: SlotId, operand: &Operand) -> Result<(), Cause> {
        if set_at_once(self.memory.slots_mut(), &self.program.shape.typing, slot, operand) {
            return Ok(());
        }
        self.with_keys(|machine| set(machine, slot, operand))
    }
}

/// `None` for an unset key, and for a case that was left out.
#[inline]
fn side<'a>(slots: &'a [Slot], operand: &'a Operand) -> Option<Side<'a>> {
    let side = match operand {
        Operand::Fixed(value) => Side { value, key: None },
        Operand::Key(slot) => Side { value: &slots[*slot].value, key: Some(*slot) },
    };
    side.value.is_set().then_some(side)
}

/// The position of the first case that equals the variable, or else one past the last.
pub(super) fn choose_case(
    slots: &[Slot],
    typing: &Typing,
    variable: &Operand,
    cases: &[Operand],
    work: &mut Work,
) -> Result<usize, Cause> {
    let Some(variable) = side(slots, variable) else { return Ok(cases.len()) };
    for (position, case) in cases.iter().enumerate() {
        if let Some(case) = side(slots, case)
            && typing.matches(variable, case, work)?
        {
            return Ok(position);
        }
    }
    Ok(cases.len())
}

/// Whether the two values of a `BlackboardCheck` are set and equal.
pub(super) fn are_same(
    slots: &[Slot],
    typing: &Typing,
    operands: [&Operand; 2],
    as_text: bool,
    work: &mut Work,
) -> Result<bool, Cause> {
    let [Some(left), Some(right)] = operands.map(|operand| side(slots, operand)) else { return Ok(false) };
    if as_text && let (Some(first), Some(second)) = (left.value.to_text(), right.value.to_text()) {
        work.handle(left.value, &typing.types);
        return Ok(first == second);
    }
    typing.matches(left, right, work)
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

/// `false`, with nothing written, if the value may have to be converted or paid for.
fn set_at_once(slots: &mut [Slot], typing: &Typing, slot: SlotId, operand: &Operand) -> bool {
    let keeps_text = !slots[slot].value.is_set() || matches!(slots[slot].value, Value::Text(_));
    let copied = match operand {
        Operand::Fixed(Value::Text(_)) if !keeps_text => return false,
        Operand::Fixed(value) => return typing.store_at_once(slots, slot, value),
        Operand::Key(source) => match &slots[*source].value {
            Value::Text(_) if !keeps_text => return false,
            Value::Opaque(_) => return false,
            value => value.clone(),
        },
    };
    typing.store_at_once(slots, slot, &copied)
}

/// Text takes the type of the value that it replaces, where it can.
fn set(machine: &mut Machine<'_>, slot: SlotId, operand: &Operand) -> Result<(), Cause> {
    let new = match operand {
        Operand::Fixed(value) => value,
        Operand::Key(source) => read(&machine.slots, *source)?,
    };
    let converted = new.as_text().and_then(|text| match &machine.slots[slot].value {
        Value::Bool(_) => parse_bool(text).map(Value::Bool),
        Value::Int(_) | Value::Huge(_) | Value::Real(_) | Value::Single(_) => {
            machine.work.handle(new, &machine.typing.types);
            Value::parse_number(text)
        }
        _ => None,
    });
    match (converted, operand) {
        (Some(converted), _) => machine.store_value(slot, converted),
        (None, Operand::Fixed(value)) => machine.store_copy(slot, value),
        (None, Operand::Key(source)) => machine.store_key(slot, *source),
    }
}

pub(super) fn unset(slots: &mut [Slot], slot: Option<SlotId>) -> Outcome {
    if let Some(slot) = slot {
        slots[slot].write().clear();
    }
    Outcome::Success
}

/// Writes the next item of a `LoopInt` and its like. `false` if there is none.
pub(super) fn take_item(
    machine: &mut Machine<'_>,
    queue: &Queue,
    is_first: bool,
    position: &mut u32,
) -> Result<bool, Cause> {
    let Some(next) = next_item(machine, queue, is_first, position)? else { return Ok(false) };
    machine.work.handle(&next, &machine.typing.types);
    if let Some(item) = queue.item {
        machine.store_value(item, next)?;
    }
    Ok(true)
}

/// A `VecDeque` is drained in place. Any other list is copied when the run starts, and `position`
/// counts its items, or its bytes if it is text.
fn next_item(
    machine: &mut Machine<'_>,
    queue: &Queue,
    is_first: bool,
    position: &mut u32,
) -> Result<Option<Value>, Cause> {
    let Queue { list, copy, item_type, .. } = queue;
    if let Operand::Key(slot) = *list
        && let Value::Opaque(shared) = &mut machine.slots.for_writing()?[slot].value
        && let Some(item) = pop_front(shared)
    {
        return Ok(item);
    }
    if is_first {
        let whole = side(&machine.slots, list).map(|list| list.value.clone()).unwrap_or_default();
        if let Value::Opaque(_) = whole {
            machine.work.handle(&whole, &machine.typing.types);
        }
        machine.slots.for_writing()?[*copy].value = whole;
    }
    let not_a_list = Cause::Other("`queue` does not hold a list of this loop's type");
    let list = &machine.slots[*copy].value;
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
