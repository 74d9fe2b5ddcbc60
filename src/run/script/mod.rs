//! BehaviorTree.CPP's script language, compiled to slots at load.

mod compare;
mod eval;
mod fields;
mod functions;
mod lists;
mod operators;
mod shortcuts;
mod store;
mod typing;
mod work;

pub(crate) use compare::Side;
pub(crate) use eval::{Keys, Machine, Writable};
pub(crate) use fields::Field;
pub(crate) use functions::Function;
pub(crate) use operators::TOO_MUCH_TEXT;
use shortcuts::Shortcut;
pub(crate) use typing::Typing;
pub(crate) use work::Work;

use crate::base::index::id;
use crate::base::value::{Cause, SlotId, Value};

type Evaluated<T> = Result<T, Cause>;

id! {
    /// An attribute that the compiler has read as a script.
    pub(crate) struct ScriptId;
}

#[derive(Debug)]
pub(crate) struct Script {
    /// They run in order, and there is at least one. The last one's value is the script's.
    pub statements: Box<[Expr]>,
    /// By this the compiler finds its text again, once the keys' types are known.
    pub source: Option<ScriptId>,
    pub shortcut: Shortcut,
}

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
    Field(Box<Field>),
    Call(Function, Box<[Expr]>),
    Passed(Box<Passed>),
}

/// A key to which a `SubTree` gave the text of a script.
#[derive(Debug)]
pub(crate) struct Passed {
    pub slot: SlotId,
    /// The script runs for as long as the key holds this. Any other value stands for itself.
    pub text: Box<str>,
    pub script: Script,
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
    // One bit for each way in which it holds. From the highest: no order, greater, equal, less.
    Equal = 0b0010,
    NotEqual = 0b1101,
    Less = 0b0001,
    LessOrEqual = 0b0011,
    Greater = 0b0100,
    GreaterOrEqual = 0b0110,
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

impl Expr {
    /// Whether it, or any expression inside it, is what `is_wanted` looks for.
    pub fn contains(&self, is_wanted: &impl Fn(&Expr) -> bool) -> bool {
        let any = |inner: &[Expr]| inner.iter().any(|expr| expr.contains(is_wanted));
        is_wanted(self)
            || match self {
                Expr::Constant(_) | Expr::Key(_) | Expr::Field(_) => false,
                Expr::Unary(_, operand) | Expr::Assign(.., operand) => operand.contains(is_wanted),
                Expr::Binary(_, operands) => any(&**operands),
                Expr::Chain(first, links) => {
                    first.contains(is_wanted) || links.iter().any(|(_, next)| next.contains(is_wanted))
                }
                Expr::Choice(parts) => any(&**parts),
                Expr::Call(_, arguments) => any(arguments),
                Expr::Passed(passed) => any(&passed.script.statements),
            }
    }

    /// Whether its value is always a boolean.
    #[inline]
    fn is_logical(&self) -> bool {
        matches!(
            self,
            Expr::Chain(..) | Expr::Unary(Unary::Not, _) | Expr::Binary(Binary::And | Binary::Or, _)
        )
    }

    fn each_slot(&mut self, visit: &mut dyn FnMut(&mut SlotId)) {
        match self {
            Expr::Constant(_) => {}
            Expr::Key(slot) => visit(slot),
            Expr::Field(field) => visit(&mut field.slot),
            Expr::Unary(_, operand) => operand.each_slot(visit),
            Expr::Binary(_, operands) => operands.iter_mut().for_each(|operand| operand.each_slot(visit)),
            Expr::Choice(parts) => parts.iter_mut().for_each(|part| part.each_slot(visit)),
            Expr::Call(_, arguments) => arguments.iter_mut().for_each(|argument| argument.each_slot(visit)),
            Expr::Chain(first, links) => {
                first.each_slot(visit);
                links.iter_mut().for_each(|(_, next)| next.each_slot(visit));
            }
            Expr::Assign(_, slot, value) => {
                visit(slot);
                value.each_slot(visit);
            }
            Expr::Passed(passed) => {
                visit(&mut passed.slot);
                passed.script.each_slot(visit);
            }
        }
    }

    #[inline]
    fn assigns(&self) -> bool {
        !matches!(self, Expr::Constant(_) | Expr::Key(_))
            && self.contains(&|expr| matches!(expr, Expr::Assign(..)))
    }
}

impl Script {
    pub fn of(statements: impl Into<Box<[Expr]>>) -> Script {
        Script { statements: statements.into(), source: None, shortcut: Shortcut::None }
    }

    pub fn each_slot(&mut self, visit: &mut dyn FnMut(&mut SlotId)) {
        self.statements.iter_mut().for_each(|statement| statement.each_slot(visit));
    }

    /// A script that is just one value.
    pub fn constant(value: Value) -> Script {
        Script::of([Expr::Constant(value)])
    }

    /// A script that reads one key.
    pub fn key(slot: SlotId) -> Script {
        Script::of([Expr::Key(slot)])
    }

    /// Whether a statement before the last assigns nothing, so that its value is lost.
    pub fn drops_a_value(&self) -> bool {
        self.statements
            .iter()
            .rev()
            .skip(1)
            .any(|statement| !matches!(statement, Expr::Assign(..) | Expr::Choice(_)))
    }

    /// Whether its value is that of an assignment, which in a condition is a slip for `==`.
    pub fn ends_in_assignment(&self) -> bool {
        matches!(self.statements.last(), Some(Expr::Assign(Assignment::Replace, ..)))
    }
}
