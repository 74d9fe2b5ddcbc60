//! A key's `min` and `max`.

use crate::base::error::quote;
use crate::base::value::{Value, ValueError, read_duration};

/// One end of a range.
pub(super) struct Bound {
    pub amount: f64,
    /// For messages: `40` and `guard.xml:4`.
    pub text: String,
    pub place: String,
}

#[derive(Default)]
pub(super) struct Range {
    pub min: Option<Bound>,
    pub max: Option<Bound>,
}

/// A number, or a time in seconds.
pub(super) fn amount(text: &str) -> Option<f64> {
    let number = Value::parse_number(text).and_then(|_| text.trim().parse().ok());
    let hexadecimal = || Some(i128::from_str_radix(text.strip_prefix("0x")?, 16).ok()? as f64);
    let infinity = || text.parse().ok().filter(|real: &f64| real.is_infinite());
    number.or_else(|| Some(read_duration(text).ok()?.as_secs_f64())).or_else(hexadecimal).or_else(infinity)
}

impl Range {
    pub fn is_open(&self) -> bool {
        self.min.is_none() && self.max.is_none()
    }

    pub fn lowest(&self) -> f64 {
        self.min.as_ref().map_or(f64::NEG_INFINITY, |min| min.amount)
    }

    pub fn highest(&self) -> f64 {
        self.max.as_ref().map_or(f64::INFINITY, |max| max.amount)
    }

    /// Holds a literal of the key `name`, or each item of a list, to the range.
    pub fn check(&self, name: &str, literal: &str) -> Result<(), ValueError> {
        let literal = literal.strip_prefix("json:").unwrap_or(literal).trim_matches(['[', ']']);
        let separator = if literal.contains(';') { ';' } else { ',' };
        let mut items = literal.split_terminator(separator).map(str::trim).filter(|_| !self.is_open());
        items.try_for_each(|item| self.check_item(name, item))
    }

    fn check_item(&self, name: &str, item: &str) -> Result<(), ValueError> {
        let Some(given) = amount(item) else {
            let message =
                format!("{} is not a number or a time, but {} has a range", quote(item), quote(name));
            return Err(ValueError::new(message).with_help("write one, or delete the key's `min` and `max`"));
        };
        let (side, attribute, limit, bound) = match (&self.min, &self.max) {
            (Some(min), _) if given < min.amount => ("below", "min", "at least", min),
            (_, Some(max)) if given > max.amount => ("above", "max", "at most", max),
            _ => return Ok(()),
        };
        let (item, name, text) = (quote(item), quote(name), quote(&bound.text));
        Err(ValueError::new(format!("{item} is {side} the `{attribute}` of {name}"))
            .with_help(format!("write {limit} {text}, or change the `{attribute}` at {}", bound.place)))
    }
}
