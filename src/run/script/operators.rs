//! Arithmetic, bits and joining text.

use std::borrow::Cow;

use super::compare::Side;
use super::{Binary, Evaluated, Typing};
use crate::base::limits::{AGENT_TEXT_BYTES, SCRIPT_TEXT_BYTES};
use crate::base::value::{Cause, Value};

pub(crate) const TOO_MUCH_TEXT: Cause =
    Cause::Other("a script built more than 1 MiB of text, or more than one key's share of 64 MiB");

/// `keys` is how many the agent has.
#[inline]
pub(super) fn apply(
    typing: &Typing,
    operator: Binary,
    left: Side<'_>,
    right: Side<'_>,
    keys: usize,
) -> Evaluated<Value> {
    match (left.value, right.value) {
        (&Value::Int(left), &Value::Int(right)) => exactly(operator, left, right).map(Value::Int),
        _ => None,
    }
    .map_or_else(|| otherwise(typing, operator, left, right, keys), Ok)
}

/// Whole numbers stay exact for as long as they fit.
#[inline]
fn exactly(operator: Binary, left: i64, right: i64) -> Option<i64> {
    match operator {
        Binary::Add => left.checked_add(right),
        Binary::Subtract => left.checked_sub(right),
        Binary::Multiply => left.checked_mul(right),
        Binary::Divide => (left.checked_rem(right)? == 0).then(|| left / right),
        Binary::BitOr => Some(left | right),
        Binary::BitXor => Some(left ^ right),
        Binary::BitAnd => Some(left & right),
        Binary::Or | Binary::And | Binary::Join => None,
    }
}

#[inline(never)]
fn otherwise(
    typing: &Typing,
    operator: Binary,
    left: Side<'_>,
    right: Side<'_>,
    keys: usize,
) -> Evaluated<Value> {
    let rounded = |work: fn(f64, f64) -> f64| Ok(Value::Real(work(typing.real(left)?, typing.real(right)?)));
    match operator {
        Binary::Or => Ok(Value::Bool(typing.truth(left)? || typing.truth(right)?)),
        Binary::And => Ok(Value::Bool(typing.truth(left)? && typing.truth(right)?)),
        Binary::BitOr => Ok(Value::Int(integer(typing, left)? | integer(typing, right)?)),
        Binary::BitXor => Ok(Value::Int(integer(typing, left)? ^ integer(typing, right)?)),
        Binary::BitAnd => Ok(Value::Int(integer(typing, left)? & integer(typing, right)?)),
        Binary::Join => join(typing, left, right, keys),
        Binary::Add if left.value.as_text().is_some() && right.value.as_text().is_some() => {
            join(typing, left, right, keys)
        }
        Binary::Add => rounded(|a, b| a + b),
        Binary::Subtract => rounded(|a, b| a - b),
        Binary::Multiply => rounded(|a, b| a * b),
        Binary::Divide if typing.real(right)? == 0.0 => Err(Cause::Other("division by zero")),
        Binary::Divide => rounded(|a, b| a / b),
    }
}

fn integer(typing: &Typing, side: Side<'_>) -> Evaluated<i64> {
    let whole = match side.boxed() {
        Some(_) => typing.number(side)?.to_integer(),
        None => side.value.to_integer(),
    };
    whole.ok_or(Cause::Other("`&`, `|`, `^` and `~` need whole numbers"))
}

fn join(typing: &Typing, left: Side<'_>, right: Side<'_>, keys: usize) -> Evaluated<Value> {
    let (left, right) = (printed(typing, left)?, printed(typing, right)?);
    if left.len() + right.len() > SCRIPT_TEXT_BYTES.min(AGENT_TEXT_BYTES / keys.max(1)) {
        return Err(TOO_MUCH_TEXT);
    }
    Ok(Value::Text([left, right].concat().into()))
}

fn printed<'v>(typing: &Typing, side: Side<'v>) -> Evaluated<Cow<'v, str>> {
    const NO_TEXT: Cause = Cause::Other("only text, numbers, booleans and registered types can be joined");
    let registered = || {
        let held = side.boxed()?;
        Some(typing.code_of(held, side.key)?.print(held)?.as_str().to_owned().into())
    };
    side.value.to_text().or_else(registered).ok_or(side.blame("text, a number or a boolean", NO_TEXT))
}
