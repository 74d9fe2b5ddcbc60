//! How long a timer lasts.

use std::time::Duration;

use crate::base::error::quote;
use crate::base::value::{SlotId, ValueError, read_duration};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Time {
    Nanoseconds(u64),
    /// Drawn each time that the timer starts.
    Between {
        shortest: u64,
        longest: u64,
    },
    /// A plain number in the key counts this many nanoseconds.
    Key {
        slot: SlotId,
        unit: u32,
    },
}

impl Time {
    pub fn of(duration: Duration) -> Time {
        Time::Nanoseconds(nanoseconds(duration))
    }

    /// `2s`, or a range such as `2s..4s`. `unit` goes after each number, for an attribute that implies one.
    pub fn read(text: &str, unit: &str) -> Result<Time, ValueError> {
        let read = |text: &str| match unit {
            "" => read_duration(text),
            _ => read_duration(&format!("{}{unit}", text.trim())),
        };
        let Some((first, second)) = text.split_once("..") else { return read(text).map(Time::of) };
        if first.trim().is_empty() || second.trim().is_empty() || second.starts_with(['=', '.']) {
            let error = ValueError::new(format!("{} is not a range of times", quote(text)));
            return Err(error.with_help("write both ends with two points between them: `2s..4s`"));
        }
        let (shortest, longest) = (nanoseconds(read(first)?), nanoseconds(read(second)?));
        if shortest > longest {
            let error = ValueError::new(format!("the range {} ends before it starts", quote(text)));
            return Err(error.with_help(format!("write `{}..{}`", second.trim(), first.trim())));
        }
        Ok(Time::Between { shortest, longest })
    }

    /// `None` if only a key can tell.
    pub fn longest(self) -> Option<u64> {
        match self {
            Time::Nanoseconds(longest) | Time::Between { longest, .. } => Some(longest),
            Time::Key { .. } => None,
        }
    }
}

/// Clocks stop at about 584 years.
pub(crate) fn nanoseconds(duration: Duration) -> u64 {
    duration.as_nanos().try_into().unwrap_or(u64::MAX)
}
