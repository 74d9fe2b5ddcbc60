//! The functions of expressions.

use std::cmp::Ordering;
use std::collections::VecDeque;

use super::compare::{Side, order_of_numbers};
use super::eval::{HAS_EFFECTS, Keys, Machine, side};
use super::{Evaluated, Expr};
use crate::base::value::{Cause, Content, Opaque, Type, Value, read};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Function {
    Len,
    IsSet,
    Min,
    Max,
    Abs,
    Clamp,
    Random,
}

impl Function {
    pub const ALL: [Function; 7] = {
        use Function::{Abs, Clamp, IsSet, Len, Max, Min, Random};
        [Len, IsSet, Min, Max, Abs, Clamp, Random]
    };

    /// A call of it, as a manual would write it.
    pub fn usage(self) -> &'static str {
        match self {
            Function::Len => "len(list)",
            Function::IsSet => "is_set(key)",
            Function::Min => "min(a, b)",
            Function::Max => "max(a, b)",
            Function::Abs => "abs(x)",
            Function::Clamp => "clamp(x, low, high)",
            Function::Random => "random(low, high)",
        }
    }

    pub fn name(self) -> &'static str {
        self.usage().split('(').next().unwrap_or_default()
    }

    pub fn named(name: &str) -> Option<Function> {
        Function::ALL.into_iter().find(|function| function.name() == name)
    }

    pub fn arguments(self) -> usize {
        self.usage().split(',').count()
    }
}

const NOT_A_NUMBER: Cause = Cause::Other("a function was given a value that is not a number");
const REVERSED: Cause = Cause::Other("the low bound of `clamp` or `random` is above the high one");
pub(super) const NO_LENGTH: &str = "text or a list of a registered type";

impl<S: Keys> Machine<'_, S> {
    /// The parser has counted the arguments.
    #[inline(never)]
    pub(super) fn call(&mut self, function: Function, arguments: &[Expr]) -> Evaluated<Value> {
        let mut number = |position: usize| self.argument(&arguments[position]);
        match function {
            Function::Len => Ok(Value::of(self.length(&arguments[0])?)),
            Function::IsSet => Ok(Value::Bool(self.is_set(&arguments[0])?)),
            Function::Min => pick(number(0)?, number(1)?, Ordering::Less),
            Function::Max => pick(number(0)?, number(1)?, Ordering::Greater),
            Function::Abs => Ok(match number(0)? {
                Value::Int(int) => Value::of(int.unsigned_abs()),
                Value::Real(real) => Value::Real(real.abs()),
                Value::Single(single) => Value::Single(single.abs()),
                other => other,
            }),
            Function::Clamp => {
                let (value, low, high) = (number(0)?, number(1)?, number(2)?);
                if order(&low, &high)?.is_gt() {
                    return Err(REVERSED);
                }
                pick(pick(value, low, Ordering::Greater)?, high, Ordering::Less)
            }
            Function::Random => {
                let bounds = [number(0)?, number(1)?];
                let [low, high] = bounds.each_ref().map(|value| self.typing.real(Side { value, key: None }));
                self.draw(low?, high?).map(Value::Real)
            }
        }
    }

    fn argument(&mut self, expr: &Expr) -> Evaluated<Value> {
        let found = self.evaluate(expr)?;
        Ok(match self.typing.number(side(&self.slots, &found))? {
            Value::Bool(flag) => Value::Int(flag.into()),
            number => number,
        })
    }

    fn draw(&mut self, low: f64, high: f64) -> Evaluated<f64> {
        if !(high - low).is_finite() {
            return Err(Cause::Other("the bounds of `random` are not finite numbers, or are too far apart"));
        }
        if low > high {
            return Err(REVERSED);
        }
        let drawn = low + self.random.as_mut().ok_or(HAS_EFFECTS)?.unit() * (high - low);
        // Rounding may reach the high bound.
        Ok(drawn.min(high.next_down()).max(low))
    }

    fn is_set(&mut self, expr: &Expr) -> Evaluated<bool> {
        Ok(match expr {
            Expr::Key(slot) => read(&self.slots, *slot).is_ok(),
            Expr::Field(field) => self.has_field(field),
            other => match self.evaluate(other) {
                Err(HAS_EFFECTS) => return Err(HAS_EFFECTS),
                found => found.is_ok(),
            },
        })
    }

    fn length(&mut self, expr: &Expr) -> Evaluated<usize> {
        if let Expr::Field(field) = expr {
            return self.length_of_field(field);
        }
        let found = self.evaluate(expr)?;
        let list = side(&self.slots, &found);
        let length = match (list.boxed(), list.value.as_text()) {
            (Some(held), _) => self.length_of_boxed(held, list),
            (None, Some(text)) => {
                self.work.handle_bytes(text.len());
                let is_list = list.key.and_then(|slot| self.typing.of_key(slot)).is_some_and(Type::is_list);
                Some(if is_list { text.split_terminator(';').count() } else { text.chars().count() })
            }
            (None, None) => None,
        };
        length.ok_or(list.blame(NO_LENGTH, Cause::Other("`len` needs text or a list")))
    }

    fn length_of_boxed(&self, held: &Opaque, list: Side<'_>) -> Option<usize> {
        if let Some(code) = self.typing.code_of(held, list.key).and_then(|code| code.list) {
            return (code.length)(held);
        }
        let Some(part) = self.typing.part(held, list.key, &[]) else { return length_of_queue(held) };
        match part.content() {
            Content::Items(length) => length,
            Content::Text => Some(part.literal()?.as_str().chars().count()),
            Content::Absent | Content::Plain(_) | Content::Other => None,
        }
    }
}

/// The queues that `LoopInt` and its like drain.
fn length_of_queue(held: &Opaque) -> Option<usize> {
    macro_rules! of {
        ($($item:ty),*) => { None$(.or_else(|| held.get::<VecDeque<$item>>().map(VecDeque::len)))* };
    }
    of!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize, f32, f64, bool, String)
}

fn order(left: &Value, right: &Value) -> Evaluated<Ordering> {
    order_of_numbers(left, right, false)?.ok_or(NOT_A_NUMBER)
}

/// The first, unless the second stands to it as `wanted`.
fn pick(first: Value, second: Value, wanted: Ordering) -> Evaluated<Value> {
    Ok(if order(&second, &first)? == wanted { second } else { first })
}
