//! When a node's results come: on its first tick or only later, and once or on every tick.

use crate::base::index::Table;
use crate::base::kind::{Kind, List, Rechecks, Sorting};
use crate::base::status::Outcome::{self, Failure, Success};
use crate::base::value::{Value, read_duration};
use crate::run::nodes::{NodeId, NodeRef, NodeTable};

use super::flow::Forecast;

/// What is certain about one of a node's two results.
#[derive(Clone, Copy, Default)]
pub(super) struct Timing {
    /// It never comes on the tick that starts the node.
    pub is_slow: bool,
    /// It does not come again on the next tick.
    pub is_fleeting: bool,
}

const SLOW: Timing = Timing { is_slow: true, is_fleeting: false };
const FLEETING: Timing = Timing { is_slow: false, is_fleeting: true };

/// For each node, the [`Timing`] of its failure and of its success.
pub(super) struct Timings(Table<NodeId, [Timing; 2]>);

/// Whether a timer's time is other than a written 0.
fn takes_time(timer: NodeRef<'_>) -> bool {
    let is_zero = |text: &str| {
        read_duration(text).is_ok_and(|time| time.is_zero())
            || Value::parse_number(text).and_then(|number| number.to_f64()) == Some(0.0)
    };
    !["duration", "msec", "delay_msec"].into_iter().filter_map(|name| timer.attribute(name)).any(is_zero)
}

/// A loop's number of rounds, or 0 if the file does not say.
fn rounds(node: NodeRef<'_>, limit: &str) -> i64 {
    node.attribute(limit).and_then(|text| text.parse().ok()).unwrap_or(0)
}

impl Timings {
    pub fn of(nodes: &NodeTable, forecast: &Forecast<'_>) -> Self {
        let mut timings = Timings(nodes.alongside([Timing::default(); 2]));
        for node in nodes.iter().rev() {
            timings.0[node.id] =
                [(Failure, "_failureIf"), (Success, "_successIf")].map(|(result, bypass)| {
                    match node.attribute(bypass) {
                        Some(_) => Timing::default(),
                        None => timings.own(node, result, forecast),
                    }
                });
        }
        timings
    }

    pub fn at(&self, node: NodeRef<'_>, result: Outcome) -> Timing {
        self.0[node.id][usize::from(result == Success)]
    }

    /// Nothing is certain about a kind that is not named here.
    fn own(&self, node: NodeRef<'_>, result: Outcome, forecast: &Forecast<'_>) -> Timing {
        let (kind, succeeds) = (node.kind(), result == Success);
        let child = |result| node.children().next().map_or(Timing::default(), |child| self.at(child, result));
        let ends_slowly = node.children().next().is_some_and(|only| {
            let is_slow = |result| self.at(only, result).is_slow || !forecast.at(only).has(result);
            is_slow(Success) && is_slow(Failure) && !forecast.at(only).skipped
        });
        let slow_if = |is_slow| Timing { is_slow, is_fleeting: false };
        if let Some(list) = kind.flow().list() {
            self.of_list(node, list, result, forecast)
        } else if matches!(kind, Kind::Sleep | Kind::Delay) && takes_time(node) {
            SLOW
        } else if matches!(kind, Kind::WasEntryUpdated | Kind::WaitValueUpdate | Kind::OnEvent) && succeeds {
            FLEETING
        } else if kind == Kind::Cooldown && succeeds {
            let cools = node.attribute("on").is_none_or(|on| !on.eq_ignore_ascii_case("failure"));
            Timing { is_fleeting: cools && takes_time(node), ..child(Success) }
        } else if kind == Kind::Non {
            child(if succeeds { Failure } else { Success })
        } else if matches!(kind, Kind::SubTree | Kind::Timeout | Kind::LearnOnSuccess | Kind::LearnOnFailure)
        {
            child(result)
        } else if matches!(kind, Kind::ForceSuccess | Kind::ForceFailure) {
            slow_if(ends_slowly)
        } else if kind == Kind::Loop && succeeds {
            slow_if(ends_slowly && rounds(node, "times") > 0)
        } else if kind == Kind::Repeat && succeeds {
            let rounds = rounds(node, "num_cycles");
            slow_if(rounds > 1 || (rounds == 1 && child(Success).is_slow))
        } else if kind == Kind::RetryUntilSuccessful && succeeds {
            slow_if(child(Success).is_slow)
        } else if kind == Kind::Parallel && succeeds && node.attributes().next().is_none() {
            slow_if(
                node.children().any(|child| self.at(child, Success).is_slow && !forecast.at(child).skipped),
            )
        } else {
            Timing::default()
        }
    }

    fn of_list(&self, node: NodeRef<'_>, list: List, result: Outcome, forecast: &Forecast<'_>) -> Timing {
        if result == list.decisive {
            // Any child that can give this result may be the one that does.
            let givers = || node.children().filter(|&child| forecast.at(child).has(result));
            let has_giver = givers().next().is_some();
            let is_plain =
                list.sorting == Sorting::Written && list.rechecks == Rechecks::Nothing && !list.may_pause;
            let goes_on_after = if result == Success { Failure } else { Success };
            let is_wait = |child| self.at(child, goes_on_after).is_slow && !forecast.at(child).skipped;
            // What comes after a wait is slow too.
            let mut has_waited = false;
            let is_slow = has_giver
                && node.children().all(|child| {
                    let is_slow =
                        has_waited || self.at(child, result).is_slow || !forecast.at(child).has(result);
                    has_waited |= is_plain && is_wait(child);
                    is_slow
                });
            return Timing {
                is_slow,
                is_fleeting: has_giver && givers().all(|child| self.at(child, result).is_fleeting),
            };
        }
        // Every child has to give this result.
        let needed = || node.children().filter(|&child| !forecast.at(child).skipped);
        let pauses =
            list.may_pause && needed().nth(1).is_some() && node.attribute("rewind_on_halt").is_none();
        Timing {
            is_slow: pauses || needed().any(|child| self.at(child, result).is_slow),
            is_fleeting: needed().any(|child| self.at(child, result).is_fleeting),
        }
    }
}
