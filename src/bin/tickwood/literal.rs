//! The value of a key or a constant, from the command line or the project file.

use serde::Deserialize;

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "a constant is a number, a text in quotes, `true` or `false`")]
pub enum Literal {
    Bool(bool),
    Integer(i64),
    Real(f64),
    Text(String),
}

impl Literal {
    pub fn new(text: &str) -> Literal {
        let real = || text.parse().ok().filter(|real: &f64| real.is_finite()).map(Literal::Real);
        (text.parse().ok().map(Literal::Integer))
            .or_else(real)
            .or_else(|| text.to_lowercase().parse().ok().map(Literal::Bool))
            .unwrap_or_else(|| Literal::Text(text.to_owned()))
    }
}

/// Evaluates `$use` with `$value` bound to the literal in its own Rust type.
macro_rules! typed {
    ($literal:expr, |$value:ident| $use:expr) => {
        match $literal.clone() {
            Literal::Bool($value) => $use,
            Literal::Integer($value) => $use,
            Literal::Real($value) => $use,
            Literal::Text($value) => $use,
        }
    };
}

pub(crate) use typed;
