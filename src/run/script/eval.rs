use std::cmp::Ordering;

use super::{Assignment, Binary, Comparison, Expr, Script, Unary};
use crate::base::index::Id;
use crate::base::limits::{AGENT_TEXT_BYTES, SCRIPT_TEXT_BYTES};
use crate::base::value::{Cause, Slot, Value, read, rounds_to};

type Evaluated<T = Value> = Result<T, Cause>;

pub(crate) const TOO_MUCH_TEXT: Cause =
    Cause::Other("a script built more than 1 MiB of text, or more than one key's share of 64 MiB");

/// Work is counted in bytes of text, and one step of an expression as this many.
const STEP: usize = 64;
const VISIT: usize = 16 * STEP;

impl Script {
    /// A long script, or one that handles long texts, draws on the tick's `budget` of node visits.
    pub fn run(&self, slots: &mut [Slot], budget: &mut u32) -> Evaluated {
        let mut work = 0;
        let result =
            self.0.iter().try_fold(Value::Unset, |_, statement| statement.evaluate(slots, &mut work));
        *budget = budget.saturating_sub((work / VISIT).try_into().unwrap_or(u32::MAX));
        result
    }

    pub fn holds(&self, slots: &mut [Slot], budget: &mut u32) -> Evaluated<bool> {
        self.run(slots, budget)?.to_bool().ok_or(Cause::Other("a condition is neither true nor false"))
    }

    /// `None` if it would assign.
    pub fn holds_without_effects(&self, slots: &[Slot]) -> Option<Evaluated<bool>> {
        let mut copy = slots.to_vec();
        let holds = self.holds(&mut copy, &mut 0);
        copy.iter().zip(slots).all(|(after, before)| after.writes == before.writes).then_some(holds)
    }

    pub fn number(&self, slots: &mut [Slot], budget: &mut u32) -> Evaluated<f64> {
        real(&self.run(slots, budget)?)
    }
}

#[inline]
fn count(work: &mut usize, value: &Value) {
    let bytes = if let Value::Text(text) = value { text.len() } else { 0 };
    *work = work.saturating_add(STEP + bytes);
}

impl Expr {
    #[inline]
    fn evaluate(&self, slots: &mut [Slot], work: &mut usize) -> Evaluated {
        self.compute(slots, work).inspect(|value| count(work, value))
    }

    fn compute(&self, slots: &mut [Slot], work: &mut usize) -> Evaluated {
        match self {
            Expr::Constant(value) => Ok(value.clone()),
            Expr::Key(slot) => read(slots, *slot).cloned(),
            Expr::Unary(operator, operand) => unary(*operator, &operand.evaluate(slots, work)?),
            Expr::Binary(operator @ (Binary::And | Binary::Or), operands) => {
                let decisive = *operator == Binary::Or;
                let mut decides = |side: &Expr| Ok(truth(&side.evaluate(slots, work)?)? == decisive);
                Ok(Value::Bool((decides(&operands[0])? || decides(&operands[1])?) == decisive))
            }
            Expr::Binary(operator, operands) => binary(
                *operator,
                &operands[0].evaluate(slots, work)?,
                &operands[1].evaluate(slots, work)?,
                slots.len(),
            )
            .map_err(|cause| blame(operands.iter(), slots).unwrap_or(cause)),
            Expr::Chain(first, links) => chain(first, links, slots, work).map(Value::Bool).map_err(|cause| {
                blame(links.iter().map(|(_, next)| next).chain([&**first]), slots).unwrap_or(cause)
            }),
            Expr::Choice(parts) => {
                parts[if truth(&parts[0].evaluate(slots, work)?)? { 1 } else { 2 }].evaluate(slots, work)
            }
            Expr::Assign(assignment, slot, value) => {
                let value = value.evaluate(slots, work)?;
                let value = match assignment {
                    Assignment::Create => value,
                    Assignment::Replace => read(slots, *slot).map(|_| value)?,
                    Assignment::Update(operator) => {
                        binary(*operator, read(slots, *slot)?, &value, slots.len())?
                    }
                };
                *slots.get_mut(slot.index()).ok_or(Cause::Unset(*slot))?.write() = value.clone();
                Ok(value)
            }
        }
    }

    /// Reads a key in place, so that comparing one of the game's strings copies nothing.
    fn peek<'a>(&'a self, slots: &'a [Slot]) -> Option<Evaluated<&'a Value>> {
        match self {
            Expr::Constant(value) => Some(Ok(value)),
            Expr::Key(slot) => Some(read(slots, *slot)),
            _ => None,
        }
    }
}

/// Names the key, if an operand holds one of the game's own types.
#[cold]
fn blame<'a>(mut operands: impl Iterator<Item = &'a Expr>, slots: &[Slot]) -> Option<Cause> {
    operands.find_map(|operand| match operand {
        Expr::Key(slot) => read(slots, *slot).ok()?.check_comparable(*slot).err(),
        _ => None,
    })
}

fn chain(
    first: &Expr,
    links: &[(Comparison, Expr)],
    slots: &mut [Slot],
    work: &mut usize,
) -> Evaluated<bool> {
    if let [(comparison, second)] = links
        && let (Some(left), Some(right)) = (first.peek(slots), second.peek(slots))
    {
        let (left, right) = (left?, right?);
        count(work, left);
        count(work, right);
        return compare(*comparison, left, right);
    }
    let mut left = first.evaluate(slots, work)?;
    for (comparison, next) in links {
        let right = next.evaluate(slots, work)?;
        if !compare(*comparison, &left, &right)? {
            return Ok(false);
        }
        left = right;
    }
    Ok(true)
}

fn real(value: &Value) -> Evaluated<f64> {
    match *value {
        Value::Int(int) => Some(int as f64),
        Value::Huge(int) => Some(int as f64),
        _ => value.to_f64().or_else(|| value.to_bool().map(f64::from)),
    }
    .ok_or(Cause::Other("a value that is not a number is used as one"))
}

fn integer(value: &Value) -> Evaluated<i64> {
    value.to_integer().ok_or(Cause::Other("`&`, `|`, `^` and `~` need whole numbers"))
}

fn truth(value: &Value) -> Evaluated<bool> {
    value.to_bool().map_or_else(|| real(value).map(|real| real != 0.0), Ok)
}

fn unary(operator: Unary, operand: &Value) -> Evaluated {
    match operator {
        Unary::Not => Ok(Value::Bool(!truth(operand)?)),
        Unary::Negate => binary(Binary::Subtract, &Value::Int(0), operand, 0),
        Unary::Complement => Ok(Value::Int(!integer(operand)?)),
    }
}

/// `keys` is how many the agent has.
fn binary(operator: Binary, left: &Value, right: &Value, keys: usize) -> Evaluated {
    // Whole numbers stay exact for as long as they fit.
    let arithmetic = |exact: fn(i64, i64) -> Option<i64>, rounded: fn(f64, f64) -> f64| {
        if let (Value::Int(left), Value::Int(right)) = (left, right)
            && let Some(int) = exact(*left, *right)
        {
            return Ok(Value::Int(int));
        }
        Ok(Value::Real(rounded(real(left)?, real(right)?)))
    };
    match operator {
        Binary::Or => Ok(Value::Bool(truth(left)? || truth(right)?)),
        Binary::And => Ok(Value::Bool(truth(left)? && truth(right)?)),
        Binary::BitOr => Ok(Value::Int(integer(left)? | integer(right)?)),
        Binary::BitXor => Ok(Value::Int(integer(left)? ^ integer(right)?)),
        Binary::BitAnd => Ok(Value::Int(integer(left)? & integer(right)?)),
        Binary::Join => join(left, right, keys),
        Binary::Add if left.as_text().is_some() && right.as_text().is_some() => join(left, right, keys),
        Binary::Add => arithmetic(i64::checked_add, |a, b| a + b),
        Binary::Subtract => arithmetic(i64::checked_sub, |a, b| a - b),
        Binary::Multiply => arithmetic(i64::checked_mul, |a, b| a * b),
        Binary::Divide if real(right)? == 0.0 => Err(Cause::Other("division by zero")),
        Binary::Divide => arithmetic(|a, b| (a.checked_rem(b)? == 0).then(|| a / b), |a, b| a / b),
    }
}

fn join(left: &Value, right: &Value, keys: usize) -> Evaluated {
    let (Some(left), Some(right)) = (left.to_text(), right.to_text()) else {
        return Err(Cause::Other("only text, numbers and booleans can be joined"));
    };
    if left.len() + right.len() > SCRIPT_TEXT_BYTES.min(AGENT_TEXT_BYTES / keys.max(1)) {
        return Err(TOO_MUCH_TEXT);
    }
    Ok(Value::Text([left, right].concat().into()))
}

fn compare(comparison: Comparison, left: &Value, right: &Value) -> Evaluated<bool> {
    let order = match (left, right, left.as_text(), right.as_text()) {
        (_, _, Some(left), Some(right)) => Some(left.cmp(right)),
        (Value::Int(_) | Value::Huge(_), Value::Int(_) | Value::Huge(_), ..) => {
            Some(left.to_integer::<i128>().cmp(&right.to_integer()))
        }
        (Value::Single(single), Value::Real(real), ..) | (Value::Real(real), Value::Single(single), ..)
            if rounds_to(*real, *single) =>
        {
            Some(Ordering::Equal)
        }
        _ => {
            let (left, right) = (real(left)?, real(right)?);
            let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
            let is_close = is_equality && (left - right).abs() <= f32::EPSILON.into();
            if is_close { Some(Ordering::Equal) } else { left.partial_cmp(&right) }
        }
    };
    Ok(match comparison {
        Comparison::Equal => order == Some(Ordering::Equal),
        Comparison::NotEqual => order != Some(Ordering::Equal),
        Comparison::Less => order.is_some_and(Ordering::is_lt),
        Comparison::LessOrEqual => order.is_some_and(Ordering::is_le),
        Comparison::Greater => order.is_some_and(Ordering::is_gt),
        Comparison::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
    })
}

/// Equal as text, or else as numbers. Values that cannot be compared are unequal.
pub(crate) fn are_equal(left: &Value, right: &Value) -> bool {
    let number = |value: &Value| value.as_text().and_then(Value::parse_number);
    let equal = |left, right| compare(Comparison::Equal, left, right) == Ok(true);
    equal(left, right)
        || number(left).is_some_and(|left| compare(Comparison::Equal, &left, right) == Ok(true))
}
