//! Parses a script, and turns its names into slots and constants.

mod calls;
mod mistake;

use std::ops::Range;

pub(crate) use mistake::Mistake;

use crate::base::error::quote;
use crate::base::index::Id;
use crate::base::limits::EXPRESSION_HEIGHT;
use crate::base::value::{Access, SlotId, Value};
use crate::read::tokens::{SyntaxError, Token, next_token};
use crate::run::script::{Assignment, Binary, Comparison, Expr, Function, Script, Unary};

/// What the names in a script stand for.
pub(crate) trait Names<'a> {
    fn constant(&self, name: &str) -> Option<Value>;
    fn slot(&mut self, name: &'a str, access: Access) -> SlotId;
    /// Whether the tree has a key with a function's name. That is not known until it has been expanded.
    fn hides_function(&self, _name: &str) -> bool {
        false
    }
}

/// What parsing noticed, beside the script.
#[derive(Default)]
pub(crate) struct Notes {
    /// Whether it has a field, or a call that cannot be read in any other way.
    pub is_new: bool,
    /// The calls that are no calls if the tree turns out to have a key of that name.
    pub may_be_keys: Vec<(Function, Range<usize>)>,
    /// What looks like a wrong call, and was read as two statements.
    pub doubts: Vec<Mistake>,
}

impl Script {
    pub fn parse<'a>(text: &'a str, names: &mut dyn Names<'a>) -> Result<(Script, Notes), Mistake> {
        let (token, range) = next_token(text, 0)?;
        let mut parser = Parser { text, names, token, range, nesting: 0, notes: Notes::default() };
        match parser.statements() {
            Ok(statements) => Ok((Script::of(statements), parser.notes)),
            // A wrong call is the likely cause of whatever went wrong after it.
            Err(error) => Err(parser.notes.doubts.pop().unwrap_or_else(|| error.into())),
        }
    }
}

/// Whether a text is one sound statement, whatever its names stand for.
pub(crate) fn is_one_expression(text: &str) -> bool {
    struct AnyKey;

    impl Names<'_> for AnyKey {
        fn constant(&self, _: &str) -> Option<Value> {
            None
        }

        fn slot(&mut self, _: &str, _: Access) -> SlotId {
            SlotId::new(0)
        }
    }

    Script::parse(text, &mut AnyKey).is_ok_and(|(script, _)| script.statements.len() == 1)
}

#[derive(Clone, Copy)]
enum Infix {
    Choice,
    Compare(Comparison),
    Binary(Binary),
}

const COMPARISON: u8 = 4;
const PREFIX: u8 = 9;

/// An operator, and how tightly it binds.
fn infix(symbol: &str) -> Option<(Infix, u8)> {
    Some(match symbol {
        "?" => (Infix::Choice, 1),
        "||" => (Infix::Binary(Binary::Or), 2),
        "&&" => (Infix::Binary(Binary::And), 3),
        "==" => (Infix::Compare(Comparison::Equal), COMPARISON),
        "!=" => (Infix::Compare(Comparison::NotEqual), COMPARISON),
        "<" => (Infix::Compare(Comparison::Less), COMPARISON),
        "<=" => (Infix::Compare(Comparison::LessOrEqual), COMPARISON),
        ">" => (Infix::Compare(Comparison::Greater), COMPARISON),
        ">=" => (Infix::Compare(Comparison::GreaterOrEqual), COMPARISON),
        "|" => (Infix::Binary(Binary::BitOr), 5),
        "^" => (Infix::Binary(Binary::BitXor), 5),
        "&" => (Infix::Binary(Binary::BitAnd), 6),
        "+" => (Infix::Binary(Binary::Add), 7),
        "-" => (Infix::Binary(Binary::Subtract), 7),
        ".." => (Infix::Binary(Binary::Join), 7),
        "*" => (Infix::Binary(Binary::Multiply), 8),
        "/" => (Infix::Binary(Binary::Divide), 8),
        _ => return None,
    })
}

fn assignment(token: &Token<'_>) -> Option<Assignment> {
    Some(match token {
        Token::Symbol(":=") => Assignment::Create,
        Token::Symbol("=") => Assignment::Replace,
        Token::Symbol("+=") => Assignment::Update(Binary::Add),
        Token::Symbol("-=") => Assignment::Update(Binary::Subtract),
        Token::Symbol("*=") => Assignment::Update(Binary::Multiply),
        Token::Symbol("/=") => Assignment::Update(Binary::Divide),
        _ => return None,
    })
}

/// An expression and its height, which bounds the recursion of evaluating and dropping it.
type Parsed = Result<(Expr, usize), SyntaxError>;

struct Parser<'a, 'n> {
    text: &'a str,
    names: &'n mut dyn Names<'a>,
    token: Token<'a>,
    range: Range<usize>,
    nesting: usize,
    notes: Notes,
}

impl<'a> Parser<'a, '_> {
    fn statements(&mut self) -> Result<Vec<Expr>, SyntaxError> {
        let mut statements = Vec::new();
        loop {
            while self.accept(";")? {}
            if matches!(self.token, Token::End) && !statements.is_empty() {
                return Ok(statements);
            }
            statements.push(self.expression(0)?.0);
            if let Token::Name(word @ ("and" | "or" | "AND" | "OR")) = self.token {
                let help = Some("write `&&` for and, `||` for or");
                return Err(SyntaxError { help, ..self.error(format!("`{word}` is not an operator")) });
            }
        }
    }

    fn advance(&mut self) -> Result<Token<'a>, SyntaxError> {
        let (token, range) = next_token(self.text, self.range.end)?;
        self.range = range;
        Ok(std::mem::replace(&mut self.token, token))
    }

    fn accept(&mut self, symbol: &str) -> Result<bool, SyntaxError> {
        let found = matches!(self.token, Token::Symbol(found) if found == symbol);
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    fn expect(&mut self, symbol: &str) -> Result<(), SyntaxError> {
        if self.accept(symbol)? { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    fn error(&self, message: impl Into<String>) -> SyntaxError {
        SyntaxError::new(self.range.clone(), message)
    }

    fn expected(&self, what: &str) -> SyntaxError {
        let error = self.error(match self.token {
            Token::End => format!("the expression ends where {what} should follow"),
            _ => format!("expected {what}, found {}", quote(&self.text[self.range.clone()])),
        });
        let help = match self.token {
            Token::Symbol(",") => Some("write a fraction as `1.5`, and separate statements with `;`"),
            Token::Field(_) => Some("a field follows the name of a key, as in `noise.x`"),
            _ => None,
        };
        SyntaxError { help, ..error }
    }

    fn above(&self, height: usize) -> Result<usize, SyntaxError> {
        if height < EXPRESSION_HEIGHT {
            return Ok(height + 1);
        }
        let error = self.error(format!("this expression is more than {EXPRESSION_HEIGHT} levels high"));
        Err(SyntaxError { help: Some("split it into several statements"), ..error })
    }

    fn infix(&self) -> Option<(Infix, u8)> {
        if let Token::Symbol(symbol) = self.token { infix(symbol) } else { None }
    }

    /// Reads operators that bind at least as tightly as `loosest`.
    fn expression(&mut self, loosest: u8) -> Parsed {
        self.nesting = self.above(self.nesting)?;
        let (mut left, mut height) = self.operand(loosest == 0)?;
        while let Some((operator, binding)) = self.infix().filter(|&(_, binding)| binding >= loosest) {
            let highest;
            (left, highest) = match operator {
                Infix::Compare(_) => self.chain(left)?,
                Infix::Choice => self.choice(left)?,
                Infix::Binary(operator) => {
                    self.advance()?;
                    let (right, height) = self.expression(binding + 1)?;
                    (Expr::Binary(operator, Box::new([left, right])), height)
                }
            };
            height = self.above(height.max(highest))?;
        }
        if assignment(&self.token).is_some() {
            let error = self.error("only a key can be assigned to, at the start of a statement");
            return Err(SyntaxError { help: Some("compare with `==`"), ..error });
        }
        self.nesting -= 1;
        Ok((left, height))
    }

    fn chain(&mut self, first: Expr) -> Parsed {
        let (mut links, mut highest) = (Vec::new(), 0);
        while let Some((Infix::Compare(comparison), _)) = self.infix() {
            self.advance()?;
            let (next, height) = self.expression(COMPARISON + 1)?;
            highest = highest.max(height);
            links.push((comparison, next));
        }
        Ok((Expr::Chain(Box::new(first), links.into()), highest))
    }

    fn choice(&mut self, condition: Expr) -> Parsed {
        self.advance()?;
        let (yes, yes_height) = self.expression(0)?;
        self.expect(":")?;
        let (no, no_height) = self.expression(1)?;
        Ok((Expr::Choice(Box::new([condition, yes, no])), yes_height.max(no_height)))
    }

    fn operand(&mut self, may_assign: bool) -> Parsed {
        let unary = match self.token.clone() {
            Token::Value(value) => return self.advance().map(|_| (Expr::Constant(value), 1)),
            Token::Name(name) => return self.name(name, may_assign),
            Token::Symbol("(") => {
                self.advance()?;
                let inner = self.expression(0)?;
                return self.expect(")").map(|()| inner);
            }
            Token::Symbol("!") => Unary::Not,
            Token::Symbol("-") => Unary::Negate,
            Token::Symbol("~") => Unary::Complement,
            _ => return Err(self.expected("a value")),
        };
        self.advance()?;
        let (operand, height) = self.expression(PREFIX)?;
        Ok((Expr::Unary(unary, Box::new(operand)), self.above(height)?))
    }

    fn name(&mut self, name: &'a str, may_assign: bool) -> Parsed {
        let range = self.range.clone();
        self.advance()?;
        if name.eq_ignore_ascii_case("not")
            && matches!(self.token, Token::Name(_) | Token::Value(_) | Token::Symbol("("))
        {
            let error = SyntaxError::new(range, format!("`{name}` is not an operator"));
            return Err(SyntaxError { help: Some("write `!` for not"), ..error });
        }
        if let Token::Field(_) = self.token {
            return self.field(name, range);
        }
        if let Token::Symbol("(") = self.token
            && let Some(call) = self.call(name, range.clone())
        {
            return call;
        }
        match (self.names.constant(name), assignment(&self.token).filter(|_| may_assign)) {
            (Some(value), None) => Ok((Expr::Constant(value), 1)),
            (Some(_), Some(_)) => Err(SyntaxError::new(range, format!("{} is a constant", quote(name)))),
            (None, None) => Ok((Expr::Key(self.names.slot(name, Access::Read)), 1)),
            (None, Some(assignment)) => {
                // Only `:=` can give a key its first value, so the others count as reading it.
                let access = if assignment == Assignment::Create { Access::Write } else { Access::Read };
                let slot = self.names.slot(name, access);
                self.advance()?;
                let (value, height) = self.expression(0)?;
                Ok((Expr::Assign(assignment, slot, Box::new(value)), self.above(height)?))
            }
        }
    }
}
