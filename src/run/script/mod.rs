//! BehaviorTree.CPP's script language, compiled to slots at load.

mod eval;

pub(crate) use eval::{TOO_MUCH_TEXT, are_equal};

use crate::base::value::{SlotId, Value};

/// Statements that run in order. The last one's value is the script's.
#[derive(Debug)]
pub(crate) struct Script(pub Box<[Expr]>);

#[derive(Debug)]
pub(crate) enum Expr {
    Constant(Value),
    Key(SlotId),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<[Expr; 2]>),
    /// `a < b <= c`
    Chain(Box<Expr>, Box<[(Comparison, Expr)]>),
    /// `a ? b : c`
    Choice(Box<[Expr; 3]>),
    Assign(Assignment, SlotId, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Unary {
    Not,
    Negate,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Binary {
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Add,
    Subtract,
    Join,
    Multiply,
    Divide,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Assignment {
    /// `:=`
    Create,
    /// `=`, which needs the key to be set already.
    Replace,
    /// `+=` and its like.
    Update(Binary),
}

impl Script {
    /// A script that is just one value.
    pub fn constant(value: Value) -> Script {
        Script(Box::new([Expr::Constant(value)]))
    }

    /// A script that reads one key.
    pub fn key(slot: SlotId) -> Script {
        Script(Box::new([Expr::Key(slot)]))
    }

    /// Whether a statement before the last assigns nothing, so that its value is lost.
    pub fn drops_a_value(&self) -> bool {
        self.0.iter().rev().skip(1).any(|statement| !matches!(statement, Expr::Assign(..) | Expr::Choice(_)))
    }

    /// Whether its value is that of an assignment, which in a condition is a slip for `==`.
    pub fn ends_in_assignment(&self) -> bool {
        matches!(self.0.last(), Some(Expr::Assign(Assignment::Replace, ..)))
    }
}
