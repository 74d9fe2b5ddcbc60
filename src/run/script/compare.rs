//! Comparing values, and taking them for numbers.

use std::cmp::Ordering;

use super::{Comparison, Evaluated, Typing, Work};
use crate::base::value::{Cause, Content, Opaque, SEPARATORS, SlotId, Value, rounds_to, widen};

const NO_NUMBER: Cause = Cause::Other("a value that is not a number is used as one");

/// An operand, and the key that holds it if one does.
#[derive(Clone, Copy)]
pub(crate) struct Side<'v> {
    pub value: &'v Value,
    pub key: Option<SlotId>,
}

impl<'v> Side<'v> {
    /// The value, if it is of one of the game's own types.
    #[inline]
    pub fn boxed(self) -> Option<&'v Opaque> {
        match self.value {
            Value::Opaque(held) if held.get::<String>().is_none() => Some(held),
            _ => None,
        }
    }

    /// The fault of an operand that is not what is `wanted`.
    pub(super) fn blame(self, wanted: &'static str, otherwise: Cause) -> Cause {
        self.key.map_or(otherwise, |slot| Cause::WrongType(slot, wanted))
    }
}

impl Comparison {
    #[inline(always)]
    pub fn is_equality(self) -> bool {
        matches!(self, Comparison::Equal | Comparison::NotEqual)
    }

    /// `None` for values that differ and have no order.
    #[inline(always)]
    pub(super) fn holds_for(self, order: Option<Ordering>) -> bool {
        let bit = order.map_or(3, |order| order as i8 + 1);
        self as u8 >> bit & 1 == 1
    }
}

impl Typing {
    #[inline(always)]
    pub(super) fn compare(
        &self,
        comparison: Comparison,
        left: Side<'_>,
        right: Side<'_>,
        work: &mut Work,
    ) -> Evaluated<bool> {
        let order = match order_of_plain(left.value, right.value, comparison.is_equality()) {
            Some(order) => order,
            None => self.order(left, right, comparison.is_equality(), work)?,
        };
        Ok(comparison.holds_for(order))
    }

    /// `None` unless both have the type of the key, and that type is small.
    #[inline(always)]
    pub(super) fn are_small_and_equal(&self, slot: SlotId, left: &Opaque, right: &Opaque) -> Option<bool> {
        let code = self.of_key(slot)?.code().filter(|code| code.is_small)?;
        (code.equal)(left, right)
    }

    #[inline(never)]
    fn order(
        &self,
        left: Side<'_>,
        right: Side<'_>,
        is_equality: bool,
        work: &mut Work,
    ) -> Evaluated<Option<Ordering>> {
        if let (Value::Opaque(first), Value::Opaque(second), true) = (left.value, right.value, is_equality)
            && let Some(equal) =
                left.key.or(right.key).and_then(|slot| self.are_small_and_equal(slot, first, second))
        {
            return Ok(equal.then_some(Ordering::Equal));
        }
        if let (Some(first), Some(second)) = (left.value.as_text(), right.value.as_text()) {
            // Text from a file or a script has been counted as an operand.
            if matches!(left.value, Value::Opaque(_)) && matches!(right.value, Value::Opaque(_)) {
                work.handle_bytes(first.len() + second.len());
            }
            return Ok(Some(first.cmp(second)));
        }
        for side in [left, right] {
            if let Value::Opaque(held) = side.value {
                work.handle_boxed(held, &self.types);
            }
        }
        if left.boxed().or(right.boxed()).is_none()
            && let Ok(order) = order_of_numbers(left.value, right.value, is_equality)
        {
            return Ok(order);
        }
        if is_equality && let Some(equal) = self.equals(left, right).or_else(|| self.equals(right, left)) {
            return Ok(equal.then_some(Ordering::Equal));
        }
        // A key that holds one of the game's values is more to blame than the text beside it.
        let (first, second) = (self.comparable(left), self.comparable(right));
        if let (Err(_), Err(fault), Some(_)) =
            (&first, &second, right.boxed().filter(|_| left.boxed().is_none()))
        {
            return Err(*fault);
        }
        order_of_numbers(&first?, &second?, is_equality)
    }

    /// Whether one of the game's values equals another of its type, or a literal for one.
    fn equals(&self, first: Side<'_>, second: Side<'_>) -> Option<bool> {
        let held = first.boxed()?;
        let code = self.code_of(held, first.key)?;
        match (second.value.as_text(), second.value) {
            (Some(literal), _) => code.equals_literal(held, literal),
            (None, Value::Opaque(other)) => (code.equal)(held, other),
            (None, _) => None,
        }
    }

    /// As [`Typing::number`], but text may also name one of the game's constants.
    fn comparable(&self, side: Side<'_>) -> Evaluated<Value> {
        self.number(side).or_else(|fault| match side.value.as_text() {
            Some(name) => self.numbers.get(name).cloned().ok_or(fault),
            None if side.boxed().is_some_and(|held| self.types.code_of(held).is_some()) => {
                Err(side.blame("a value that can be compared in this way", fault))
            }
            None => Err(fault),
        })
    }

    /// A number or a boolean. A time is its seconds, and a type that only wraps a number is that number.
    pub(super) fn number(&self, side: Side<'_>) -> Evaluated<Value> {
        if let Some(held) = side.boxed() {
            return match self.part(held, side.key, &[]).map(|part| part.content()) {
                Some(Content::Plain(number)) => Ok(number),
                Some(_) => Err(side.blame("a number", NO_NUMBER)),
                None => Err(side.blame("text, a number or a boolean", NO_NUMBER)),
            };
        }
        match side.value.as_text() {
            Some(_) => real(side.value).map(Value::Real),
            None => Ok(side.value.clone()),
        }
    }

    #[inline(always)]
    pub(super) fn real(&self, side: Side<'_>) -> Evaluated<f64> {
        real(side.value).or_else(|_| real(&self.number(side)?))
    }

    #[inline]
    pub(super) fn truth(&self, side: Side<'_>) -> Evaluated<bool> {
        side.value.to_bool().map_or_else(|| self.real(side).map(|real| real != 0.0), Ok)
    }

    /// Whether a `Switch` or a `BlackboardCheck` takes two values for the same.
    ///
    /// Text and numbers that cannot be compared differ. One of the game's values must not pick a branch
    /// in silence, so that is a fault.
    #[inline]
    pub fn matches(&self, left: Side<'_>, right: Side<'_>, work: &mut Work) -> Evaluated<bool> {
        let is_boxed = |side: Side<'_>| matches!(side.value, Value::Opaque(_)) && side.boxed().is_some();
        if is_boxed(left) || is_boxed(right) {
            return self.compare(Comparison::Equal, left, right, work);
        }
        let texts = (left.value.as_text(), right.value.as_text());
        work.handle_bytes(texts.0.map_or(0, str::len) + texts.1.map_or(0, str::len));
        Ok(match texts {
            (Some(first), Some(second)) => {
                first == second
                    || Value::parse_number(first).is_some_and(|first| are_equal_numbers(&first, right.value))
            }
            _ => are_equal_numbers(left.value, right.value),
        })
    }
}

#[inline(always)]
fn real(value: &Value) -> Evaluated<f64> {
    match *value {
        Value::Int(int) => Ok(int as f64),
        Value::Real(real) => Ok(real),
        _ => other_real(value).ok_or(NO_NUMBER),
    }
}

fn other_real(value: &Value) -> Option<f64> {
    match value {
        Value::Huge(int) => Some(*int as f64),
        Value::Single(single) => Some(widen(*single)),
        Value::Text(text) if is_short_whole_number(text) => text.parse::<u64>().ok().map(|int| int as f64),
        _ => value.to_f64().or_else(|| value.to_bool().map(f64::from)),
    }
}

/// As most cases of a `Switch` are. It is exact as a real.
fn is_short_whole_number(text: &str) -> bool {
    (1..=f64::DIGITS as usize).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[inline(always)]
fn order_of_reals(left: f64, right: f64, is_equality: bool) -> Option<Ordering> {
    let is_close = is_equality && (left - right).abs() <= f32::EPSILON.into();
    if is_close { Some(Ordering::Equal) } else { left.partial_cmp(&right) }
}

/// The order of the commonest pairs of numbers. `None` for any other pair.
#[inline(always)]
pub(super) fn order_of_plain(left: &Value, right: &Value, is_equality: bool) -> Option<Option<Ordering>> {
    let (left, right) = match (left, right) {
        (Value::Int(left), Value::Int(right)) => return Some(Some(left.cmp(right))),
        (&Value::Real(left), &Value::Real(right)) => (left, right),
        (&Value::Real(left), &Value::Int(right)) => (left, right as f64),
        (&Value::Int(left), &Value::Real(right)) => (left as f64, right),
        (&Value::Single(left), &Value::Int(right)) => (left.into(), right as f64),
        (&Value::Single(left), &Value::Real(right)) if !rounds_to(right, left) => (left.into(), right),
        _ => return None,
    };
    Some(order_of_reals(left, right, is_equality))
}

/// Either may also be a boolean, or the text of a number.
pub(super) fn order_of_numbers(
    left: &Value,
    right: &Value,
    is_equality: bool,
) -> Evaluated<Option<Ordering>> {
    let is_whole = |value: &Value| matches!(value, Value::Int(_) | Value::Huge(_));
    // An `f32` is in the same order as the decimal that it stands for, so it need not be worked out.
    let exact =
        |value: &Value| if let Value::Single(single) = *value { Ok(single.into()) } else { real(value) };
    match (left, right) {
        (Value::Int(left), Value::Int(right)) => Ok(Some(left.cmp(right))),
        _ if is_whole(left) && is_whole(right) => {
            Ok(Some(left.to_integer::<i128>().cmp(&right.to_integer())))
        }
        (&Value::Single(single), other) | (other, &Value::Single(single))
            if !is_whole(other) && rounds_to(exact(other)?, single) =>
        {
            Ok(Some(Ordering::Equal))
        }
        _ => Ok(order_of_reals(exact(left)?, exact(right)?, is_equality)),
    }
}

fn are_equal_numbers(left: &Value, right: &Value) -> bool {
    order_of_numbers(left, right, true) == Ok(Some(Ordering::Equal))
}

/// Whether two literals of lists have equal items, as `3;4` and `3.0; 4` do.
pub(super) fn have_equal_items(left: &str, right: &str) -> bool {
    let items = |text| str::split(text, SEPARATORS).map(str::trim);
    let are_same = |(left, right): (&str, &str)| {
        let numbers = Value::parse_number(left).zip(Value::parse_number(right));
        left == right || numbers.is_some_and(|(left, right)| are_equal_numbers(&left, &right))
    };
    items(left).count() == items(right).count() && items(left).zip(items(right)).all(are_same)
}
