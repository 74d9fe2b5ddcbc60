//! An `OnEvent` that is not asked while its event is fresh, or that never gets one.

use super::findings::Findings;
use super::flow::{Forecast, inside_calls};
use super::models::mention;
use super::timing::Timings;
use super::usage::Keys;
use crate::base::error::{Warning, quote};
use crate::base::kind::{Flow, Kind, Rechecks, Sorting};
use crate::base::status::Outcome::{self, Failure, Success};
use crate::base::value::Access;
use crate::run::nodes::NodeRef;

const FRESH: &str = "an event is fresh for one tick";

fn as_listener(child: NodeRef<'_>) -> Option<NodeRef<'_>> {
    Some(inside_calls(child)).filter(|inner| inner.kind() == Kind::OnEvent)
}

pub(super) struct Listeners<'a> {
    pub forecast: &'a Forecast<'a>,
    pub timings: &'a Timings,
    pub keys: &'a Keys<'a>,
}

impl Listeners<'_> {
    pub fn lint(&self, node: NodeRef<'_>, findings: &mut Findings<'_>) {
        let kind = node.kind();
        if matches!(kind, Kind::Every | Kind::Delay) {
            below_a_timer(node, findings);
        } else if kind.flow() == Flow::Listens {
            self.after_a_wait(node, Success, findings);
            self.without_a_writer(node, findings);
        } else if let Some(list) = kind.flow().list().filter(|list| list.rechecks != Rechecks::Everything) {
            if list.decisive == Success {
                self.in_a_plain_selector(node, findings);
            }
            if list.sorting == Sorting::Written {
                self.after_a_wait(node, if list.decisive == Success { Failure } else { Success }, findings);
            }
        }
    }

    fn in_a_plain_selector(&self, selector: NodeRef<'_>, findings: &mut Findings<'_>) {
        let mut children = selector.children();
        let Some(listener) = children.find_map(as_listener) else { return };
        let Some(hog) =
            children.find(|&child| as_listener(child).is_none() && self.forecast.takes_time(child))
        else {
            return;
        };
        let origin = findings.origin;
        findings.warn(Warning::MissedEvent, listener, || {
            let message = format!(
                "{} misses every event while {} runs",
                quote(listener.label()),
                mention(hog, listener)
            );
            let help = format!(
                "{FRESH}, and a {} resumes at its running child; use a `ReactiveSelector`",
                quote(selector.tag())
            );
            let edits = origin.document(selector).rename_node(origin.item(selector), "ReactiveSelector");
            listener
                .error(message)
                .with_help(help)
                .with_edits(edits.filter(|_| selector.kind() == Kind::Selector))
        });
    }

    fn after_a_wait(&self, list: NodeRef<'_>, goes_on_after: Outcome, findings: &mut Findings<'_>) {
        let mut children = list.children();
        let is_slow = |&child: &NodeRef<'_>| {
            self.timings.at(child, goes_on_after).is_slow && !self.forecast.at(child).skipped
        };
        let Some(wait) = children.find(is_slow) else { return };
        let Some(listener) = children.find_map(as_listener) else { return };
        findings.warn(Warning::MissedEvent, listener, || {
            let message = format!("{} is asked only once, after {} has ended", quote(listener.label()), mention(wait, listener));
            let help = format!("{FRESH}; to wait for a write use a `WaitValueUpdate`, and to act on an earlier one test `is_set`");
            listener.error(message).with_help(help)
        });
    }

    /// The game can write any key of the main tree, so only a sub-tree's own is known to have no writer.
    fn without_a_writer(&self, listener: NodeRef<'_>, findings: &mut Findings<'_>) {
        let shape = self.keys.shape;
        let key_at = findings.origin.document(listener).attribute(findings.origin.item(listener), "key");
        let own_use =
            shape.uses_of(listener.id).iter().find(|used| key_at.is_some_and(|key| key.value_at == used.at));
        let Some(slot) = own_use.map(|used| used.slot).filter(|&slot| shape.keys[slot].owner.is_some())
        else {
            return;
        };
        let usage = &self.keys.usages[slot];
        let is_heard = |node| !(listener.id..listener.end()).contains(&node) || node == listener.id;
        // A key with no value at all has a warning of its own.
        if !usage.may_have_a_value()
            || usage.uses.iter().any(|used| used.access != Access::Read && is_heard(used.node))
        {
            return;
        }
        findings.warn(Warning::MissedEvent, listener, || {
            let name = self.keys.name(slot);
            let message = format!("{} never starts, since nothing outside it writes {}", quote(listener.label()), quote(name));
            let help = format!("a literal or a default is no event; let the `SubTree` pass a key, as in `{name}=\"{{{name}}}\"`");
            listener.error(message).with_help(help)
        });
    }
}

fn below_a_timer(timer: NodeRef<'_>, findings: &mut Findings<'_>) {
    let Some(listener) = timer.children().find_map(as_listener) else { return };
    findings.warn(Warning::MissedEvent, listener, || {
        let (name, tag) = (quote(listener.label()), quote(timer.tag()));
        let inside = if timer.kind() == Kind::Every { "Cooldown" } else { "Delay" };
        listener
            .error(format!("{name} misses every event while the {tag} above it waits"))
            .with_help(format!("{FRESH}; take the {tag} away, and put a `{inside}` inside the `OnEvent`"))
    });
}
