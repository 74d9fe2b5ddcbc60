//! Goes through one script: gives its literals their types, and finds what is wrong for the types of its keys.

use std::borrow::Cow;
use std::cell::Cell;

use super::super::scope::Scopes;
use super::literals::{Meeting, Misfit, check_sorts, read_as};
use super::sorts::{Nature, Sort, Sorts, how_to_register};
use super::{Gravity, Purpose};
use crate::base::error::{Warning, quote};
use crate::base::limits;
use crate::base::value::{SlotId, Value};
use crate::compile::script::Mistake;
use crate::read::tokens::{Token, tokens};
use crate::run::script::{Assignment, Binary, Comparison, Expr, Function, Script, Unary};

/// A name or a value in a script, by how many come before it. Expressions keep no places of their own.
type Word = usize;

pub(super) struct Finding {
    pub gravity: Gravity,
    word: Word,
    /// 0 for the word itself, and 1 for the first field after it.
    field: usize,
    misfit: Misfit,
}

impl Finding {
    pub fn locate(self, text: &str) -> Mistake {
        let is_word = |token: &Token<'_>| matches!(token, Token::Name(_) | Token::Value(_));
        let mut words = 0;
        let mut from_word = tokens(text).skip_while(|(token, _)| {
            words += usize::from(is_word(token));
            words <= self.word
        });
        let found = from_word.nth(self.field);
        let Misfit { message, help, meant } = self.misfit;
        let help = meant.as_ref().map(|meant| format!("did you mean {}?", quote(meant))).or(help);
        let fix = match &found {
            Some((Token::Field(_), _)) => meant.map(|meant| format!(".{meant}")),
            _ => meant.filter(|meant| !meant.contains('\'')).map(|meant| format!("'{meant}'")),
        };
        Mistake { range: found.map_or(0..text.len(), |(_, range)| range), message, help, fix }
    }
}

/// How many names and values an expression is written with.
fn words(expr: &Expr) -> usize {
    let count = Cell::new(0);
    expr.contains(&|inner| {
        let is_word = matches!(
            inner,
            Expr::Constant(_) | Expr::Key(_) | Expr::Field(_) | Expr::Call(..) | Expr::Assign(..)
        );
        count.set(count.get() + usize::from(is_word));
        false
    });
    count.get()
}

/// An expression that has been gone through.
struct Seen {
    sort: Sort,
    first: Word,
}

pub(super) struct Checker<'c, 'k, 's> {
    pub keys: &'c Scopes<'k>,
    pub sorts: &'c mut Sorts<'s>,
    next: Word,
    findings: Vec<Finding>,
}

impl<'c, 'k, 's> Checker<'c, 'k, 's> {
    pub fn check(
        script: &mut Script,
        purpose: Purpose,
        keys: &'c Scopes<'k>,
        sorts: &'c mut Sorts<'s>,
    ) -> Vec<Finding> {
        if !script
            .statements
            .iter()
            .any(|statement| statement.contains(&|expr| needs_check(expr, keys, sorts)))
        {
            return Vec::new();
        }
        let mut checker = Checker { keys, sorts, next: 0, findings: Vec::new() };
        let last = script.statements.iter_mut().map(|statement| checker.visit(statement)).last();
        if let Some(last) = last.filter(|_| purpose == Purpose::Number) {
            checker.need_number(&last);
        }
        checker.findings
    }

    pub fn find(&mut self, gravity: Gravity, word: Word, field: usize, misfit: Misfit) {
        if self.findings.len() < limits::ERRORS {
            self.findings.push(Finding { gravity, word, field, misfit });
        }
    }

    fn wrong(&mut self, word: Word, misfit: Misfit) {
        self.find(Gravity::WRONG_TYPE, word, 0, misfit);
    }

    pub fn word(&mut self) -> Word {
        self.next += 1;
        self.next - 1
    }

    fn visit(&mut self, expr: &mut Expr) -> Seen {
        let first = self.next;
        let sort = match expr {
            Expr::Constant(value) => {
                self.word();
                self.sorts.of_value(value)
            }
            Expr::Key(slot) => {
                self.word();
                self.sorts.of_key(*slot)
            }
            Expr::Field(field) => self.field(field),
            Expr::Unary(_, operand) => self.number(operand),
            Expr::Binary(operator, operands) => self.binary(*operator, operands),
            Expr::Chain(head, links) => self.chain(head, links),
            Expr::Choice(parts) => self.choice(parts),
            Expr::Assign(assignment, slot, value) => self.assign(*assignment, *slot, value),
            Expr::Call(function, arguments) => self.call(*function, arguments),
            Expr::Passed(_) => Sort::Unknown,
        };
        Seen { sort, first }
    }

    fn number(&mut self, expr: &mut Expr) -> Sort {
        let seen = self.visit(expr);
        self.need_number(&seen);
        Sort::Number
    }

    fn need_number(&mut self, seen: &Seen) {
        if let Sort::Game(game) = &seen.sort
            && seen.sort.is_no_number()
        {
            let help = match (game.variants().next(), game.nature()) {
                (Some(variant), _) => format!("compare it with `==` or `!=`, as in `== '{variant}'`"),
                (None, Nature::List) => "`len(…)` counts its items".to_owned(),
                (None, _) if game.schema.is_none() => {
                    "compare it with `==` or `!=`, or ask `is_set(…)`".to_owned()
                }
                (None, _) => "use one of its fields, or compare it with `==` or `!=`".to_owned(),
            };
            self.wrong(
                seen.first,
                Misfit::new(format!("{} is used as a number or a condition", seen.sort.describe()), help),
            );
        }
    }

    fn binary(&mut self, operator: Binary, operands: &mut [Expr; 2]) -> Sort {
        let sides = operands.each_mut().map(|operand| self.visit(operand));
        if operator == Binary::Join {
            return Sort::Text;
        }
        sides.iter().for_each(|side| self.need_number(side));
        let may_be_text =
            |side: &Seen| matches!(side.sort, Sort::Text | Sort::Unknown | Sort::Unregistered(_));
        if operator == Binary::Add && sides.iter().all(may_be_text) { Sort::Unknown } else { Sort::Number }
    }

    fn chain(&mut self, head: &mut Expr, links: &mut [(Comparison, Expr)]) -> Sort {
        let mut left = (self.visit(head), head);
        for (comparison, next) in links {
            let right = (self.visit(next), next);
            if !comparison.is_equality() && (left.0.sort.is_no_number() || right.0.sort.is_no_number()) {
                self.need_number(if left.0.sort.is_no_number() { &left.0 } else { &right.0 });
            } else if has_literal(left.1) && !has_literal(right.1) {
                self.conform(left.1, &left.0, &right.0.sort, Meeting::Comparison);
            } else if !has_literal(left.1) || matches!(left.0.sort, Sort::Game(_)) {
                self.conform(right.1, &right.0, &left.0.sort, Meeting::Comparison);
            }
            left = right;
        }
        Sort::Number
    }

    fn choice(&mut self, [condition, yes, no]: &mut [Expr; 3]) -> Sort {
        self.number(condition);
        match (self.visit(yes).sort, self.visit(no).sort) {
            (Sort::Number, Sort::Number) => Sort::Number,
            (Sort::Text, Sort::Text) => Sort::Text,
            (Sort::Game(one), Sort::Game(other)) if one.is_same(&other) => Sort::Game(one),
            _ => Sort::Unknown,
        }
    }

    fn assign(&mut self, assignment: Assignment, slot: SlotId, value: &mut Expr) -> Sort {
        let key = Seen { first: self.word(), sort: self.sorts.of_key(slot) };
        let given = self.visit(value);
        if let Assignment::Update(_) = assignment {
            self.need_number(if key.sort.is_no_number() { &key } else { &given });
        } else if let Some(Err(error)) =
            literal(value).map(|value| self.keys.declarations.check_range(slot, &value))
        {
            self.wrong(given.first, error.into());
        } else {
            self.conform(value, &given, &key.sort, Meeting::Assignment);
        }
        key.sort
    }

    /// Makes an expression fit the sort that it meets.
    fn conform(&mut self, expr: &mut Expr, seen: &Seen, wanted: &Sort, meeting: Meeting) {
        let result = match expr {
            _ if matches!(wanted, Sort::Unknown) => Ok(()),
            Expr::Constant(value) if value.to_text().is_some() => read_as(value, wanted, meeting, self.sorts),
            Expr::Choice(parts) if parts[1..].iter().any(has_literal) => {
                let mut first = seen.first + words(&parts[0]);
                for branch in &mut parts[1..] {
                    let sort =
                        if let Expr::Key(slot) = branch { self.sorts.of_key(*slot) } else { Sort::Unknown };
                    self.conform(branch, &Seen { sort, first }, wanted, meeting);
                    first += words(branch);
                }
                Ok(())
            }
            Expr::Key(slot) if matches!(seen.sort, Sort::Unknown) => {
                return self.doubt_bare_variant(*slot, seen, wanted);
            }
            _ => check_sorts(&seen.sort, wanted, meeting),
        };
        result.unwrap_or_else(|misfit| self.wrong(seen.first, misfit));
    }

    /// In `alert == Combat`, the quotes are likely missing.
    fn doubt_bare_variant(&mut self, slot: SlotId, seen: &Seen, wanted: &Sort) {
        let name = &*self.keys.infos[slot].name;
        if let Sort::Game(game) = wanted
            && game.variants().any(|variant| variant == name)
            && !self.keys.infos[slot].has_initial_value
        {
            let message = format!(
                "{} is read as a key, and not as the variant of {}",
                quote(name),
                quote(game.named.name())
            );
            let help = Some(format!("write it in quotes: `'{name}'`"));
            let misfit = Misfit { message, help, meant: Some(name.to_owned()) };
            self.find(Gravity::Doubt(Warning::WrongType.into()), seen.first, 0, misfit);
        }
    }

    fn call(&mut self, function: Function, arguments: &mut [Expr]) -> Sort {
        let name = self.word();
        match function {
            Function::Len => {
                let list = self.visit(&mut arguments[0]);
                self.need_length(&list);
            }
            Function::IsSet => {
                let key = self.visit(&mut arguments[0]);
                if !matches!(arguments[0], Expr::Key(_) | Expr::Field(_)) {
                    let misfit =
                        Misfit::new("`is_set` takes a key".to_owned(), "write `is_set(key)`, without quotes");
                    self.find(Gravity::Error(Warning::WrongCall), key.first, 0, misfit);
                }
            }
            Function::Min | Function::Max | Function::Abs | Function::Clamp | Function::Random => {
                for argument in &mut *arguments {
                    let seen = self.visit(argument);
                    self.conform_argument(argument, &seen);
                }
            }
        }
        if let (Function::Clamp | Function::Random, [.., Expr::Constant(low), Expr::Constant(high)]) =
            (function, &*arguments)
            && low.to_f64().zip(high.to_f64()).is_some_and(|(low, high)| low > high)
        {
            let message = format!("the low bound of `{}` is above the high one", function.name());
            self.find(
                Gravity::Error(Warning::WrongCall),
                name,
                0,
                Misfit::new(message, format!("write `{}`", function.usage())),
            );
        }
        Sort::Number
    }

    fn conform_argument(&mut self, argument: &mut Expr, seen: &Seen) {
        match argument {
            Expr::Constant(Value::Text(_)) => {
                self.conform(argument, seen, &Sort::Number, Meeting::Comparison)
            }
            _ => self.need_number(seen),
        }
    }

    fn need_length(&mut self, list: &Seen) {
        let help = match &list.sort {
            Sort::Number => "`len` takes a list or text".to_owned(),
            Sort::Game(game) if matches!(game.nature(), Nature::Number | Nature::Other) => {
                "`len` takes a list or text".to_owned()
            }
            Sort::Unregistered(name) if self.sorts.knows_types && !name.starts_with("VecDeque<") => {
                how_to_register(name)
            }
            _ => return,
        };
        self.wrong(
            list.first,
            Misfit::new(format!("{} has no length that is known", list.sort.describe()), help),
        );
    }
}

/// Nothing can be wrong with a script that has only numbers, and keys that are not of the game's types.
fn needs_check(expr: &Expr, keys: &Scopes<'_>, sorts: &Sorts<'_>) -> bool {
    match expr {
        Expr::Constant(value) => matches!(value, Value::Text(_) | Value::Opaque(_)),
        Expr::Key(slot) => sorts.is_of_game(*slot),
        Expr::Assign(_, slot, _) => sorts.is_of_game(*slot) || keys.declarations.has_range(*slot),
        Expr::Field(_) | Expr::Call(..) => true,
        Expr::Unary(..) | Expr::Binary(..) | Expr::Chain(..) | Expr::Choice(_) | Expr::Passed(_) => false,
    }
}

fn has_literal(expr: &Expr) -> bool {
    match expr {
        Expr::Constant(value) => !matches!(value, Value::Opaque(_)),
        Expr::Choice(parts) => parts[1..].iter().any(has_literal),
        _ => false,
    }
}

/// The value of a literal, or of a number with its minus sign.
fn literal(expr: &Expr) -> Option<Cow<'_, Value>> {
    match expr {
        Expr::Constant(value) => Some(Cow::Borrowed(value)),
        Expr::Unary(Unary::Negate, number) => Some(Cow::Owned(Value::Real(-literal(number)?.to_f64()?))),
        _ => None,
    }
}
