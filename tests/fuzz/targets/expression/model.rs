//! Sound expressions over numbers, each with the value that the manual gives it.

use libfuzzer_sys::arbitrary::{Error, Result, Unstructured};

#[derive(Clone)]
pub struct Expression {
    /// With no more brackets than it needs.
    pub code: String,
    /// `None` for a fault.
    pub value: Option<f64>,
    /// How tightly its outermost operator binds.
    binding: u8,
}

const COMPARISON: u8 = 4;
const PREFIX: u8 = 9;

const OPERANDS: [(&str, f64); 18] = [
    ("0", 0.0),
    ("1", 1.0),
    ("2", 2.0),
    ("7", 7.0),
    ("0x10", 16.0),
    ("2.5", 2.5),
    ("1e1", 10.0),
    ("true", 1.0),
    ("i", 7.0),
    ("r", 0.5),
    ("n", -3.0),
    ("hp", 30.0),
    ("pause", 2.0),
    ("at.x", 1.5),
    ("order.to.y", 2.0),
    ("len(route)", 2.0),
    ("is_set(order.word)", 0.0),
    ("(alert == 'Calm')", 1.0),
];

type Operation = fn(f64, f64) -> Option<f64>;

const OPERATORS: [(&str, u8, Operation); 13] = [
    ("+", 7, |a, b| Some(a + b)),
    ("-", 7, |a, b| Some(a - b)),
    ("*", 8, |a, b| Some(a * b)),
    ("/", 8, |a, b| (b != 0.0).then(|| a / b)),
    ("&", 6, |a, b| Some((whole(a)? & whole(b)?) as f64)),
    ("|", 5, |a, b| Some((whole(a)? | whole(b)?) as f64)),
    ("^", 5, |a, b| Some((whole(a)? ^ whole(b)?) as f64)),
    ("<", COMPARISON, |a, b| Some((a < b).into())),
    ("<=", COMPARISON, |a, b| Some((a <= b).into())),
    (">", COMPARISON, |a, b| Some((a > b).into())),
    (">=", COMPARISON, |a, b| Some((a >= b).into())),
    ("==", COMPARISON, |a, b| Some((a == b).into())),
    ("!=", COMPARISON, |a, b| Some((a != b).into())),
];

fn whole(value: f64) -> Option<i64> {
    (value.fract() == 0.0).then_some(value as i64)
}

impl Expression {
    /// Its code, for a place that needs at least this binding.
    fn at(&self, binding: u8) -> String {
        if self.binding < binding { format!("({})", self.code) } else { self.code.clone() }
    }

    fn holds(&self) -> Option<bool> {
        self.value.map(|value| value != 0.0)
    }
}

/// An error if some value is too large or too fine to be sure of its rounding.
pub fn expression(choices: &mut Unstructured, depth: u8) -> Result<Expression> {
    let form = if depth == 0 { 0 } else { choices.int_in_range(0..=13)? };
    let mut part = || expression(choices, depth - 1);
    let (code, value, binding) = match form {
        0..=2 => choices.choose(&OPERANDS).map(|&(code, value)| (code.to_owned(), Some(value), PREFIX))?,
        3 => part().map(|a| (format!("-{}", a.at(PREFIX)), a.value.map(|a| -a), PREFIX))?,
        4 => part().map(|a| (format!("!{}", a.at(PREFIX)), a.holds().map(|a| (!a).into()), PREFIX))?,
        5 => part().map(|a| (format!("abs({})", a.code), a.value.map(f64::abs), PREFIX))?,
        6 => {
            let (a, b) = (part()?, part()?);
            let (name, pick) = *choices.choose(&[("min", f64::min as fn(_, _) -> _), ("max", f64::max)])?;
            (format!("{name}({}, {})", a.code, b.code), a.value.zip(b.value).map(|(a, b)| pick(a, b)), PREFIX)
        }
        7 => {
            let (a, low, high) = (part()?, part()?, part()?);
            let bounds = low.value.zip(high.value).filter(|(low, high)| low <= high);
            let value = a.value.zip(bounds).map(|(a, (low, high))| a.clamp(low, high));
            (format!("clamp({}, {}, {})", a.code, low.code, high.code), value, PREFIX)
        }
        8 => {
            let (test, yes, no) = (part()?, part()?, part()?);
            let value = test.holds().and_then(|holds| if holds { yes.value } else { no.value });
            (format!("{} ? {} : {}", test.at(2), yes.code, no.code), value, 1)
        }
        9 => {
            let (a, b) = (part()?, part()?);
            let (symbol, binding, decisive) = *choices.choose(&[("||", 2, true), ("&&", 3, false)])?;
            let holds = a.holds().and_then(|first| if first == decisive { Some(first) } else { b.holds() });
            (format!("{} {symbol} {}", a.at(binding), b.at(binding + 1)), holds.map(f64::from), binding)
        }
        _ => {
            let (a, other) = (part()?, part()?);
            // Comparisons go wrong where both sides are equal, which chance alone seldom brings about.
            let b = if choices.ratio(1, 4)? { a.clone() } else { other };
            let &(symbol, binding, operation) = choices.choose(&OPERATORS)?;
            // Comparisons would chain.
            let left = a.at(binding + u8::from(binding == COMPARISON));
            let value = a.value.zip(b.value).and_then(|(a, b)| operation(a, b));
            (format!("{left} {symbol} {}", b.at(binding + 1)), value, binding)
        }
    };
    let is_exact = value.is_none_or(|value| value.abs() < 1e6 && (value * 64.0).fract() == 0.0);
    is_exact.then_some(Expression { code, value, binding }).ok_or(Error::IncorrectFormat)
}
