//! A `Timeout` whose time is up before the waits inside it are.

use std::time::Duration;

use super::findings::Findings;
use crate::base::error::{Warning, quote};
use crate::base::kind::Kind;
use crate::base::status::Outcome::Failure;
use crate::base::value::read_duration;
use crate::run::nodes::NodeRef;

pub(super) fn lint(node: NodeRef<'_>, findings: &mut Findings<'_>) -> Option<()> {
    if node.kind() != Kind::Timeout {
        return None;
    }
    // A time of 0 means no limit, and a range may draw its upper end.
    let (_, limit) = written_time(node).filter(|(shortest, _)| !shortest.is_zero())?;
    let child = node.children().next()?;
    let needed = least_time_to_succeed(child);
    // Around a lone `Sleep`, it is a way to wait and then fail.
    if needed >= limit && child.kind() != Kind::Sleep {
        findings.warn(Warning::ShortTimeout, node, || {
            let (timeout, child) = (quote(node.label()), quote(child.label()));
            node.error(format!("{timeout} gives up after {limit:?}, so {child} can never succeed")).with_help(
                format!("the waits inside it take {needed:?}; allow more than that, or shorten them"),
            )
        });
    }
    Some(())
}

/// The shortest and the longest time of a timer, unless a key or a constant gives it.
fn written_time(timer: NodeRef<'_>) -> Option<(Duration, Duration)> {
    let (text, unit) = match timer.attribute("duration") {
        Some(text) => (text, ""),
        None => (timer.attribute("msec").or(timer.attribute("delay_msec"))?, "ms"),
    };
    let (shortest, longest) = text.split_once("..").unwrap_or((text, text));
    let read = |text: &str| read_duration(&format!("{}{unit}", text.trim())).ok();
    read(shortest).zip(read(longest))
}

/// The waits that lie on every way to a node's success. A kind that is not named here counts as none.
fn least_time_to_succeed(node: NodeRef<'_>) -> Duration {
    if ["_successIf", "_skipIf", "_while"].into_iter().any(|bypass| node.attribute(bypass).is_some()) {
        return Duration::ZERO;
    }
    let kind = node.kind();
    let children =
        || node.children().map(least_time_to_succeed).fold(Duration::ZERO, Duration::saturating_add);
    // A `SequenceWithMemory` goes on where the last timeout halted it.
    let needs_every_child =
        kind != Kind::SequenceWithMemory && kind.flow().list().is_some_and(|list| list.decisive == Failure);
    if matches!(kind, Kind::Sleep | Kind::Delay) {
        written_time(node).map_or(Duration::ZERO, |(shortest, _)| shortest).saturating_add(children())
    } else if needs_every_child || kind == Kind::SubTree {
        children()
    } else {
        Duration::ZERO
    }
}
