use std::time::Duration;

use super::ValueError;
use crate::base::error::{Error, quote};

const SECOND: u128 = 1_000_000_000;
const UNITS: [(&str, u128); 7] = [
    ("s", SECOND),
    ("ms", 1_000_000),
    ("us", 1_000),
    ("ns", 1),
    ("µs", 1_000),
    ("min", 60 * SECOND),
    ("h", 3_600 * SECOND),
];

/// Reads a time as tree files write it: a number and one of `h`, `min`, `s`, `ms`, `us` or `ns`.
///
/// ```
/// # use std::time::Duration;
/// assert_eq!(tickwood::parse_duration("1.5s").unwrap(), Duration::from_millis(1500));
/// assert!(tickwood::parse_duration("1.5").is_err());
/// ```
///
/// # Errors
/// If the text is anything else.
pub fn parse_duration(text: &str) -> Result<Duration, Error> {
    Ok(read_duration(text)?)
}

pub(crate) fn read_duration(text: &str) -> Result<Duration, ValueError> {
    let text = text.trim();
    let (number, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let scale =
        UNITS.iter().find(|(name, _)| unit.trim().eq_ignore_ascii_case(name)).map(|&(_, scale)| scale);
    let scale = scale.or((text == "0").then_some(1));
    scale.and_then(|scale| scaled(number, scale)).ok_or_else(|| {
        let help = match unit {
            "" if scaled(number, 1).is_some() => format!("add the unit: `{number}s` or `{number}ms`"),
            _ if unit.starts_with(',') => {
                format!("write the fraction with a point: {}", quote(&text.replace(',', ".")))
            }
            _ if unit.starts_with('-') => "a time cannot be negative".to_owned(),
            _ => "write a time as `1.5s` or `200ms`".to_owned(),
        };
        ValueError::new(format!("{} is not a time", quote(text))).with_help(help)
    })
}

/// Exact in decimal, so that `0.1s` is 100 ms to the nanosecond.
fn scaled(number: &str, scale: u128) -> Option<Duration> {
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let fraction = &fraction[..fraction.len().min(15)];
    let digits: u128 = format!("{whole}{fraction}").parse().ok()?;
    let nanos = digits.checked_mul(scale)? / 10u128.pow(fraction.len() as u32);
    Some(Duration::new((nanos / SECOND).try_into().ok()?, (nanos % SECOND) as u32))
}

/// The inverse of [`parse_duration`], in the largest unit up to seconds that needs no fraction.
pub(crate) fn write_duration(duration: Duration) -> String {
    let nanos = duration.as_nanos();
    let (unit, scale) = UNITS.into_iter().find(|(_, scale)| nanos.is_multiple_of(*scale)).unwrap_or(UNITS[3]);
    format!("{}{unit}", nanos / scale)
}
