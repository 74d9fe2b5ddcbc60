//! Runs expressions. Keys and constants are read in place, so that only an assignment copies anything.

use std::ops::Deref;

use super::compare::Side;
use super::{
    Assignment, Binary, Comparison, Evaluated, Expr, Field, Passed, Script, Typing, Unary, Work, operators,
};
use crate::base::random::Random;
use crate::base::value::{Cause, Slot, SlotId, Value, read};

/// Ends a script that was only to be looked at.
pub(super) const HAS_EFFECTS: Cause = Cause::Other("the script assigns, or draws a random number");

/// All that one script, or one built-in's use of keys, works on.
pub(crate) struct Machine<'a, S = Writable<'a>> {
    pub slots: S,
    /// `None` where the script is only looked at.
    pub random: Option<&'a mut Random>,
    pub typing: &'a Typing,
    pub work: Work,
}

/// An agent's keys, which may be only for reading.
pub(crate) trait Keys: Deref<Target = [Slot]> {
    fn for_writing(&mut self) -> Evaluated<&mut [Slot]>;
}

/// Keys that remember being written, since an agent whose scripts only read may sleep.
pub(crate) struct Writable<'a> {
    slots: &'a mut [Slot],
    pub was_written: bool,
}

impl<'a> Writable<'a> {
    #[inline(always)]
    pub fn new(slots: &'a mut [Slot]) -> Self {
        Writable { slots, was_written: false }
    }
}

impl Deref for Writable<'_> {
    type Target = [Slot];

    #[inline(always)]
    fn deref(&self) -> &[Slot] {
        self.slots
    }
}

impl Keys for Writable<'_> {
    #[inline(always)]
    fn for_writing(&mut self) -> Evaluated<&mut [Slot]> {
        self.was_written = true;
        Ok(self.slots)
    }
}

impl Keys for &[Slot] {
    fn for_writing(&mut self) -> Evaluated<&mut [Slot]> {
        Err(HAS_EFFECTS)
    }
}

// These name the machine's type, so that it is compiled once and not in every game.
impl Script {
    /// Runs it for what it assigns.
    pub fn run(&self, machine: &mut Machine<'_>) -> Evaluated<()> {
        self.statements.iter().try_for_each(|statement| machine.execute(statement))
    }

    /// Any number but 0 holds.
    pub fn holds(&self, machine: &mut Machine<'_>) -> Evaluated<bool> {
        machine.holds(self)
    }

    /// `None` if it would assign, or draw a random number.
    pub fn holds_without_effects(&self, slots: &[Slot], typing: &Typing) -> Option<Evaluated<bool>> {
        let mut machine = Machine { slots, random: None, typing, work: Work::default() };
        Some(machine.holds(self)).filter(|verdict| *verdict != Err(HAS_EFFECTS))
    }

    pub fn number(&self, machine: &mut Machine<'_>) -> Evaluated<f64> {
        let found = machine.value_of(self)?;
        machine.typing.real(side(&machine.slots, &found))
    }
}

/// The value of an expression, or where it is.
pub(super) enum Found<'s> {
    Made(Value),
    Fixed(&'s Value),
    /// The key is set.
    Key(SlotId),
}

/// What a [`Found`] stands for.
#[inline(always)]
pub(super) fn side<'v>(slots: &'v [Slot], found: &'v Found<'_>) -> Side<'v> {
    match found {
        Found::Made(value) => Side { value, key: None },
        Found::Fixed(value) => Side { value, key: None },
        Found::Key(slot) => Side { value: &slots[*slot].value, key: Some(*slot) },
    }
}

/// An operand that needs no evaluating.
#[inline(always)]
fn peek<'v>(slots: &'v [Slot], expr: &'v Expr) -> Option<Evaluated<Side<'v>>> {
    match expr {
        Expr::Constant(value) => Some(Ok(Side { value, key: None })),
        Expr::Key(slot) => Some(read(slots, *slot).map(|value| Side { value, key: Some(*slot) })),
        _ => None,
    }
}

impl<S: Keys> Machine<'_, S> {
    #[inline(always)]
    fn execute(&mut self, statement: &Expr) -> Evaluated<()> {
        let Expr::Assign(assignment, slot, value) = statement else {
            return self.evaluate(statement).map(drop);
        };
        self.assign(*assignment, *slot, value)?;
        self.work.step_to(&self.slots[*slot].value);
        Ok(())
    }

    #[inline(always)]
    fn holds(&mut self, script: &Script) -> Evaluated<bool> {
        let found = match self.all_but_last(script)? {
            last if last.is_logical() => return self.truth(last),
            last => self.evaluate(last)?,
        };
        match side(&self.slots, &found) {
            Side { value: &Value::Bool(flag), .. } => Ok(flag),
            other => {
                let number = || self.typing.real(other).ok().filter(|real| !real.is_nan());
                let verdict = other.value.to_bool().or_else(|| Some(number()? != 0.0));
                verdict.ok_or(Cause::Other("a condition is neither true nor false"))
            }
        }
    }

    #[inline(always)]
    fn all_but_last<'s>(&mut self, script: &'s Script) -> Evaluated<&'s Expr> {
        let (last, earlier) = script.statements.split_last().expect("a script has a statement");
        for statement in earlier {
            self.evaluate(statement)?;
        }
        Ok(last)
    }

    fn value_of<'s>(&mut self, script: &'s Script) -> Evaluated<Found<'s>> {
        let last = self.all_but_last(script)?;
        self.evaluate(last)
    }

    #[inline(always)]
    pub(super) fn evaluate<'s>(&mut self, expr: &'s Expr) -> Evaluated<Found<'s>> {
        match expr {
            Expr::Constant(value) => {
                self.work.step_to(value);
                Ok(Found::Fixed(value))
            }
            Expr::Key(slot) => {
                self.work.step_to(read(&self.slots, *slot)?);
                Ok(Found::Key(*slot))
            }
            _ => self.compute(expr),
        }
    }

    #[inline(never)]
    fn compute<'s>(&mut self, expr: &'s Expr) -> Evaluated<Found<'s>> {
        let found = match expr {
            Expr::Constant(_) | Expr::Key(_) => unreachable!("these need no computing"),
            Expr::Chain(..) | Expr::Unary(Unary::Not, _) | Expr::Binary(Binary::And | Binary::Or, _) => {
                return Ok(Found::Made(Value::Bool(self.truth(expr)?)));
            }
            Expr::Assign(assignment, slot, value) => {
                self.assign(*assignment, *slot, value).map(|()| Found::Key(*slot))?
            }
            Expr::Unary(operator, operand) => Found::Made(self.unary(*operator, operand)?),
            Expr::Binary(operator, operands) => Found::Made(self.binary(*operator, operands)?),
            Expr::Choice(parts) => self.choice(parts)?,
            Expr::Field(field) => Found::Made(self.field(field)?),
            Expr::Call(function, arguments) => Found::Made(self.call(*function, arguments)?),
            Expr::Passed(passed) => self.passed(passed)?,
        };
        self.work.step_to(side(&self.slots, &found).value);
        Ok(found)
    }

    /// An operand that must keep its value while `later` ones are evaluated.
    #[inline(always)]
    pub(super) fn evaluate_before<'s>(
        &mut self,
        expr: &'s Expr,
        mut later: impl Iterator<Item = &'s Expr>,
    ) -> Evaluated<Found<'s>> {
        match self.evaluate(expr)? {
            Found::Key(slot) if later.any(Expr::assigns) => Ok(Found::Made(self.copy_of(slot))),
            found => Ok(found),
        }
    }

    #[cold]
    fn copy_of(&mut self, slot: SlotId) -> Value {
        let value = &self.slots[slot].value;
        if let Value::Opaque(held) = value {
            self.work.handle_boxed(held, &self.typing.types);
        }
        value.clone()
    }

    fn truth(&mut self, expr: &Expr) -> Evaluated<bool> {
        let verdict = match expr {
            Expr::Chain(first, links) => return self.chain(first, links),
            Expr::Unary(Unary::Not, operand) => !self.truth(operand)?,
            Expr::Binary(Binary::And, operands) => self.truth(&operands[0])? && self.truth(&operands[1])?,
            Expr::Binary(Binary::Or, operands) => self.truth(&operands[0])? || self.truth(&operands[1])?,
            _ => {
                let found = self.evaluate(expr)?;
                return self.typing.truth(side(&self.slots, &found));
            }
        };
        self.work.step();
        Ok(verdict)
    }

    fn choice<'s>(&mut self, [condition, yes, no]: &'s [Expr; 3]) -> Evaluated<Found<'s>> {
        let chosen = if self.truth(condition)? { yes } else { no };
        self.evaluate(chosen)
    }

    /// `-` or `~`.
    fn unary(&mut self, operator: Unary, operand: &Expr) -> Evaluated<Value> {
        let operand = self.evaluate(operand)?;
        let (operator, left) =
            if operator == Unary::Negate { (Binary::Subtract, 0) } else { (Binary::BitXor, -1) };
        self.apply(operator, &Found::Made(Value::Int(left)), &operand)
    }

    fn binary(&mut self, operator: Binary, [left, right]: &[Expr; 2]) -> Evaluated<Value> {
        let left = self.evaluate_before(left, [right].into_iter())?;
        let right = self.evaluate(right)?;
        self.apply(operator, &left, &right)
    }

    #[inline(always)]
    fn apply(&mut self, operator: Binary, left: &Found<'_>, right: &Found<'_>) -> Evaluated<Value> {
        let (left, right) = (side(&self.slots, left), side(&self.slots, right));
        operators::apply(self.typing, operator, left, right, self.slots.len())
    }

    /// It counts its own step.
    #[inline(always)]
    fn chain(&mut self, first: &Expr, links: &[(Comparison, Expr)]) -> Evaluated<bool> {
        self.work.step();
        if let [(comparison, second)] = links
            && let (Some(left), Some(right)) = (peek(&self.slots, first), peek(&self.slots, second))
        {
            let (left, right) = (left?, right?);
            self.work.step_to(left.value);
            self.work.step_to(right.value);
            return self.typing.compare(*comparison, left, right, &mut self.work);
        }
        self.long_chain(first, links)
    }

    #[inline(never)]
    fn long_chain(&mut self, first: &Expr, links: &[(Comparison, Expr)]) -> Evaluated<bool> {
        if let [(comparison, second)] = links
            && (matches!(first, Expr::Field(_)) || matches!(second, Expr::Field(_)))
            && let Some(verdict) = self.compare_field(*comparison, first, second)
        {
            return verdict;
        }
        let after = |position: usize| links.get(position).map(|(_, next)| next).into_iter();
        let mut left = self.evaluate_before(first, after(0))?;
        for (position, (comparison, next)) in links.iter().enumerate() {
            let right = self.evaluate_before(next, after(position + 1))?;
            let sides = (side(&self.slots, &left), side(&self.slots, &right));
            if !self.typing.compare(*comparison, sides.0, sides.1, &mut self.work)? {
                return Ok(false);
            }
            left = right;
        }
        Ok(true)
    }

    #[inline(always)]
    fn assign(&mut self, assignment: Assignment, slot: SlotId, value: &Expr) -> Evaluated<()> {
        if let (Assignment::Create, Expr::Field(field)) = (assignment, value) {
            return self.assign_field(slot, field);
        }
        let mut found = self.evaluate(value)?;
        if assignment != Assignment::Create {
            read(&self.slots, slot)?;
        }
        if let Assignment::Update(operator) = assignment {
            found = Found::Made(self.apply(operator, &Found::Key(slot), &found)?);
        }
        self.store(slot, found)
    }

    #[inline(never)]
    fn assign_field(&mut self, slot: SlotId, field: &Field) -> Evaluated<()> {
        self.work.step();
        match self.read_field(field)? {
            Ok(value) => self.store(slot, Found::Made(value)),
            Err(text) => self.store_text(slot, text.as_str(), field.of_type.as_ref()),
        }
    }

    fn passed<'s>(&mut self, passed: &'s Passed) -> Evaluated<Found<'s>> {
        match read(&self.slots, passed.slot)?.as_text() {
            Some(text) if *text == *passed.text => self.value_of(&passed.script),
            _ => Ok(Found::Key(passed.slot)),
        }
    }
}
