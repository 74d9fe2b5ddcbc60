//! Reading and comparing fields, such as `noise.x`.

use std::fmt::Write;

use super::compare::have_equal_items;
use super::eval::{Keys, Machine};
use super::functions::NO_LENGTH;
use super::{Comparison, Evaluated, Expr};
use crate::base::value::{
    Buffer, Cause, Content, Part, SEPARATORS, SlotId, Step, Type, Value, parse_bool, read,
};

/// A key, and the fields that follow it.
#[derive(Debug)]
pub(crate) struct Field {
    pub slot: SlotId,
    pub path: Box<[Step]>,
    /// The field's own type, if that is registered too.
    pub of_type: Option<Type>,
    /// Where each step is in a literal of the key's type. Without the game, its values are such text.
    pub in_literal: Option<Box<[usize]>>,
}

/// A number or a boolean, or else the literal of whatever a field holds.
type Read = Result<Value, Buffer>;

/// What a key holds at the end of a path.
enum Located<'v> {
    Part(Part<'v>, Content),
    /// Part of a literal, inside so many lists.
    Text(&'v str, usize),
}

impl<S: Keys> Machine<'_, S> {
    fn locate<'v>(&'v self, field: &'v Field) -> Evaluated<Located<'v>> {
        let value = read(&self.slots, field.slot)?;
        let located = match (value.as_text(), value) {
            (Some(literal), _) => field.in_literal.as_ref().and_then(|positions| {
                let item = |(text, depth): (&'v str, usize), &position: &usize| {
                    Some((text.split(*SEPARATORS.get(depth)?).nth(position)?.trim(), depth + 1))
                };
                let (text, depth) = positions.iter().try_fold((literal, 0), item)?;
                Some(Located::Text(text, depth))
            }),
            (None, Value::Opaque(whole)) => {
                let part = self.typing.part(whole, Some(field.slot), &field.path);
                let part = part.ok_or(Cause::WrongType(field.slot, "a value of a registered type"))?;
                Some(part.content())
                    .filter(|found| !matches!(found, Content::Absent))
                    .map(|found| Located::Part(part, found))
            }
            (None, _) => None,
        };
        located.ok_or(Cause::WrongType(field.slot, "a value that has this field"))
    }

    pub(super) fn has_field(&self, field: &Field) -> bool {
        self.locate(field).is_ok()
    }

    pub(super) fn read_field(&self, field: &Field) -> Evaluated<Read> {
        match self.locate(field)? {
            Located::Part(_, Content::Plain(value)) => Ok(Ok(value)),
            Located::Part(part, _) => {
                part.literal().map(Err).ok_or(Cause::WrongType(field.slot, "a literal in this field"))
            }
            Located::Text(text, _) => {
                let plain = Value::parse_number(text).or_else(|| parse_bool(text).map(Value::Bool));
                Ok(plain.ok_or_else(|| outermost(text)))
            }
        }
    }

    #[inline(never)]
    pub(super) fn field(&self, field: &Field) -> Evaluated<Value> {
        Ok(self.read_field(field)?.unwrap_or_else(|text| Value::Text(text.as_str().into())))
    }

    pub(super) fn length_of_field(&mut self, field: &Field) -> Evaluated<usize> {
        let (length, bytes) = match self.locate(field)? {
            Located::Part(_, Content::Items(length)) => (length, 0),
            Located::Part(part, Content::Text) => match part.literal() {
                Some(text) => (Some(text.as_str().chars().count()), text.as_str().len()),
                None => (None, 0),
            },
            Located::Part(..) => (None, 0),
            Located::Text(text, depth) => {
                let is_list = field.of_type.as_ref().is_some_and(Type::is_list);
                let items = SEPARATORS.get(depth).map(|&separator| text.split_terminator(separator).count());
                (if is_list { items } else { Some(text.chars().count()) }, text.len())
            }
        };
        self.work.handle_bytes(bytes);
        length.ok_or(Cause::WrongType(field.slot, NO_LENGTH))
    }

    /// Compares a field that is no number in place, since making a value of it would allocate.
    #[inline(never)]
    pub(super) fn compare_field(
        &mut self,
        comparison: Comparison,
        left: &Expr,
        right: &Expr,
    ) -> Option<Evaluated<bool>> {
        let ((Expr::Field(field), other) | (other, Expr::Field(field))) = (left, right) else { return None };
        let Ok(Located::Part(part, content @ (Content::Text | Content::Items(_) | Content::Other))) =
            self.locate(field)
        else {
            return None;
        };
        if !comparison.is_equality() {
            return None;
        }
        let (equal, bytes) = match self.operand_in_place(other)? {
            Located::Part(other, Content::Text) => (part.is_literal(other.literal()?.as_str()), part.bytes()),
            Located::Part(other, _) => (part.equals(&other)?, part.bytes() + other.bytes()),
            Located::Text(text, _) if matches!(content, Content::Items(_)) => {
                (part.literal().is_some_and(|own| have_equal_items(own.as_str(), text)), part.bytes())
            }
            Located::Text(text, _) => (part.is_literal(text), part.bytes()),
        };
        self.work.step();
        self.work.step();
        self.work.handle_bytes(bytes);
        Some(Ok(equal == (comparison == Comparison::Equal)))
    }

    /// `None` for a number, and for what has to be evaluated.
    fn operand_in_place<'v>(&'v self, expr: &'v Expr) -> Option<Located<'v>> {
        let (value, key) = match expr {
            Expr::Field(field) => {
                return self
                    .locate(field)
                    .ok()
                    .filter(|found| !matches!(found, Located::Part(_, Content::Plain(_))));
            }
            Expr::Constant(value) => (value, None),
            Expr::Key(slot) => (&self.slots[*slot].value, Some(*slot)),
            _ => return None,
        };
        match (value.as_text(), value) {
            (Some(text), _) => Some(Located::Text(text, 0)),
            (None, Value::Opaque(whole)) => {
                self.typing.part(whole, key, &[]).map(|part| Located::Part(part, part.content()))
            }
            (None, _) => None,
        }
    }
}

/// The literal of a list that stood inside another, as it is written alone.
fn outermost(text: &str) -> Buffer {
    let mut literal = Buffer::default();
    for character in text.chars() {
        _ = literal.write_char(if character == SEPARATORS[1] { SEPARATORS[0] } else { character });
    }
    literal
}
