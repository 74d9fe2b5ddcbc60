//! Fields and calls.
//!
//! Statements need no `;` between them, so `len(x)` can also be read as the key `len` and then `(x)`.
//! Scripts that could always be read so keep that meaning, unless they call a function rightly.

use std::ops::Range;

use super::{Mistake, Parsed, Parser};
use crate::base::error::{closest, list, quote};
use crate::base::limits;
use crate::base::value::{Access, Step};
use crate::read::tokens::{SyntaxError, Token, tokens};
use crate::run::script::{Expr, Field, Function};

impl<'a> Parser<'a, '_> {
    /// The fields after a key.
    pub(super) fn field(&mut self, key: &'a str, at: Range<usize>) -> Parsed {
        if self.names.constant(key).is_some() {
            return Err(SyntaxError::new(
                at,
                format!("{} is a constant, and only a key has fields", quote(key)),
            ));
        }
        let mut path = Vec::new();
        while let Token::Field(name) = self.token {
            self.above(path.len())?;
            path.push(Step::new(name));
            self.advance()?;
        }
        if super::assignment(&self.token).is_some() {
            let help = Some("compare with `==`, or give the whole key a value");
            return Err(SyntaxError { help, ..self.error("a field can only be read") });
        }
        self.notes.is_new = true;
        let slot = self.names.slot(key, Access::Read);
        Ok((Expr::Field(Box::new(Field { slot, path: path.into(), of_type: None, in_literal: None })), 1))
    }

    /// The call that starts with a name and a bracket. `None` if those are two statements.
    pub(super) fn call(&mut self, name: &'a str, at: Range<usize>) -> Option<Parsed> {
        let given = count_arguments(&self.text[self.range.end..]);
        let function = Function::named(name);
        let may_be_statements = given == 1;
        if may_be_statements && self.names.constant(name).is_some() {
            return None;
        }
        match function.filter(|function| function.arguments() == given) {
            Some(_) if may_be_statements && self.names.hides_function(name) => None,
            Some(function) => {
                self.notes.is_new |= !may_be_statements;
                if may_be_statements && self.notes.may_be_keys.iter().all(|(known, _)| *known != function) {
                    self.notes.may_be_keys.push((function, at));
                }
                Some(self.arguments(function))
            }
            // With a space before the bracket, it may well be meant as a key.
            None if may_be_statements && function.is_none() && at.end < self.range.start => None,
            None if may_be_statements && self.notes.doubts.len() >= limits::ERRORS => None,
            None => {
                self.notes.doubts.push(wrong_call(name, function, given, at));
                (!may_be_statements).then(|| Err(self.error("")))
            }
        }
    }

    fn arguments(&mut self, function: Function) -> Parsed {
        let (mut arguments, mut highest) = (Vec::new(), 0);
        for position in 0..function.arguments() {
            self.expect(if position == 0 { "(" } else { "," })?;
            let (argument, height) = self.expression(0)?;
            arguments.push(argument);
            highest = highest.max(height);
        }
        self.expect(")")?;
        Ok((Expr::Call(function, arguments.into()), self.above(highest)?))
    }
}

/// How many stand between an opening bracket, which is before `text`, and its closing one.
fn count_arguments(text: &str) -> usize {
    let (mut depth, mut commas, mut is_empty) = (0usize, 0, true);
    for (token, _) in tokens(text) {
        match token {
            Token::Symbol(")") if depth == 0 => break,
            Token::Symbol(")") => depth -= 1,
            Token::Symbol("(") => depth += 1,
            Token::Symbol(",") if depth == 0 => commas += 1,
            _ => {}
        }
        is_empty = false;
    }
    if is_empty { 0 } else { commas + 1 }
}

fn wrong_call(name: &str, function: Option<Function>, given: usize, at: Range<usize>) -> Mistake {
    let names = || Function::ALL.into_iter().map(Function::name);
    let Some(function) = function else {
        let mistake = Mistake::new(at, format!("there is no function {}", quote(name)));
        return match closest(name, names()) {
            Some(meant) => mistake.suggest(meant),
            None => mistake.with_help(format!("the functions are {}", list(names()))),
        };
    };
    let wanted = function.arguments();
    let plural = if wanted == 1 { "" } else { "s" };
    Mistake::new(at, format!("`{name}` takes {wanted} argument{plural}, but has {given}"))
        .with_help(format!("write `{}`", function.usage()))
}
