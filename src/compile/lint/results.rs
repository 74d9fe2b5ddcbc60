//! Results that a call leaves behind: in a sub-tree's own key, or in a port that is left out.

use super::findings::Findings;
use super::keys::Explained;
use super::models::model;
use super::usage::Keys;
use crate::base::error::{Diagnostic, Warning, closest, quote};
use crate::base::kind::Kind;
use crate::base::value::{Access, SlotId};
use crate::compile::passes::can_be_passed;
use crate::read::outline::{Attribute, PortModel, key_reference};
use crate::read::tokens::is_key_name;
use crate::run::nodes::NodeRef;
use crate::run::program::KeyUse;

impl Keys<'_> {
    pub fn lost_results(&self, explained: &mut Explained, findings: &mut Findings<'_>) {
        for (slot, key) in self.shape.keys.entries() {
            let call =
                key.owner.map(|call| self.shape.nodes.node(call)).filter(|call| call.kind() == Kind::SubTree);
            let usage = &self.usages[slot];
            let may_be_result =
                usage.writes + usage.either > 0 && can_be_passed(&key.name) && !explained.contains(&slot);
            let Some(call) = call.filter(|_| may_be_result) else { continue };
            match self.origin.document(call).attribute(self.origin.item(call), &key.name) {
                Some(literal) => self.given_as_literal(slot, call, literal, explained, findings),
                None => self.not_given(slot, call, explained, findings),
            }
        }
        for leaf in self.shape.nodes.iter() {
            let ports = model(leaf, self.origin).into_iter().flat_map(|model| &model.ports);
            for port in
                ports.filter(|port| port.access == Access::Write && leaf.attribute(&port.name).is_none())
            {
                self.port_left_out(leaf, port, explained, findings);
            }
        }
    }

    /// The sub-tree's port, if the palette describes it.
    fn port_of(&self, call: NodeRef<'_>, name: &str) -> Option<&PortModel> {
        self.origin.context.palette.subtrees.get(call.tag())?.port(name)
    }

    fn given_as_literal(
        &self,
        slot: SlotId,
        call: NodeRef<'_>,
        literal: &Attribute,
        explained: &mut Explained,
        findings: &mut Findings<'_>,
    ) {
        let (document, name, usage) = (self.origin.document(call), self.name(slot), &self.usages[slot]);
        let word = Some(document.text(literal.value)).filter(|text| is_key_name(text));
        let meant = word.and_then(|word| self.seen_from(call, word));
        // A key that is read as well may just be given its first value.
        let is_result = usage.is_only_written()
            || self.port_of(call, name).is_some_and(|port| port.access == Access::Write)
            || meant.is_some_and(|meant| usage.writes > 0 || self.usages[meant].writes == 0);
        if !is_result {
            return;
        }
        explained.extend(meant);
        findings.warn_at(Warning::LostResult, call, (literal.value_at, 0), || {
            let verb = if usage.writes > 0 { "writes" } else { "may write" };
            let message = format!(
                "{} {verb} {}, but this is a value and not a key, so the result is lost",
                quote(call.tag()),
                quote(name)
            );
            self.connect(document.error(literal.value_at, message), call, name, word.unwrap_or(name))
        });
    }

    fn not_given(
        &self,
        slot: SlotId,
        call: NodeRef<'_>,
        explained: &mut Explained,
        findings: &mut Findings<'_>,
    ) {
        let (name, usage) = (self.name(slot), &self.usages[slot]);
        let callers = self.seen_from(call, name);
        let is_awaited = callers.is_some_and(|callers| self.usages[callers].is_read_in_vain());
        let is_left_empty = call.attributes().any(|(given, _)| given == name);
        let port = self.port_of(call, name);
        // `missing-port` and `unused-port` have these.
        let is_reported = (port.is_some_and(|port| port.default.is_none()) && !is_left_empty)
            || call.attributes().any(|(given, _)| !self.has(given) && closest(given, [name]).is_some());
        let is_output = usage.is_only_written() || port.is_some_and(|port| port.access == Access::Write);
        if is_reported {
            return;
        }
        if !(is_awaited || (is_output && !is_left_empty)) {
            if !is_left_empty && callers.is_some_and(|callers| self.usages[callers].may_have_a_value()) {
                self.changed_in_place_of_callers(slot, call, findings);
            }
            return;
        }
        explained.extend(callers);
        // A leaf's port may have to be given a key, whether or not anyone wants the value.
        let is_deliberate = usage.uses.iter().any(|used| {
            matches!(self.shape.nodes.node(used.node).kind(), Kind::Script | Kind::SetBlackboard)
        });
        let is_read = callers.is_some_and(|callers| !self.usages[callers].is_only_written());
        let is_wanted = is_read || is_deliberate || port.is_some();
        let place = (self.origin.item(call).at, self.shape.keys[slot].hash);
        findings.warn_at(Warning::LostResult.note_if(!is_wanted), call, place, || {
            let verb = if usage.writes > 0 { "writes" } else { "may write" };
            let message = format!(
                "{} {verb} its own key {}, which this call does not take",
                quote(call.tag()),
                quote(name)
            );
            self.connect(call.error(message), call, name, name)
        });
    }

    /// A key that the sub-tree changes but never sets was probably meant to come from the caller.
    fn changed_in_place_of_callers(&self, slot: SlotId, call: NodeRef<'_>, findings: &mut Findings<'_>) {
        let (name, usage) = (self.name(slot), &self.usages[slot]);
        // A port that no palette describes may be the one that sets it.
        let may_set = |used: &&KeyUse| match used.access {
            Access::Read => false,
            Access::Write => true,
            Access::ReadWrite => model(self.shape.nodes.node(used.node), self.origin).is_none(),
        };
        if usage.is_supplied || usage.uses.iter().any(may_set) {
            return;
        }
        let place = (self.origin.item(call).at, self.shape.keys[slot].hash);
        findings.warn_at(Warning::LostResult.note_if(true), call, place, || {
            let message = format!(
                "{} changes its own key {}, and not its caller's key of that name",
                quote(call.tag()),
                quote(name)
            );
            self.connect(call.error(message), call, name, name)
        });
    }

    fn port_left_out(
        &self,
        leaf: NodeRef<'_>,
        port: &PortModel,
        explained: &mut Explained,
        findings: &mut Findings<'_>,
    ) {
        let name = port
            .default
            .as_deref()
            .and_then(|default| key_reference(&port.name, default))
            .unwrap_or(&port.name);
        let Some(slot) = self.seen_from(leaf, name).filter(|&slot| self.usages[slot].is_read_in_vain())
        else {
            return;
        };
        if !can_be_passed(&port.name) || findings.allows(leaf, Warning::LostResult) || !explained.insert(slot)
        {
            return;
        }
        let place = (self.origin.item(leaf).at, self.shape.keys[slot].hash);
        findings.warn_at(Warning::LostResult, leaf, place, || {
            let message = format!(
                "the output {} is left out here, and nothing writes the key {}",
                quote(&port.name),
                quote(name)
            );
            self.connect(leaf.error(message), leaf, &port.name, name)
        });
    }

    /// Adds the fix that leads a port to a key.
    fn connect(&self, message: Diagnostic, call: NodeRef<'_>, port: &str, key: &str) -> Diagnostic {
        let value = format!("{{{key}}}");
        let edit = self.origin.document(call).set_attribute(self.origin.item(call), port, &value);
        message.with_help(format!("write {}", quote(&format!("{port}=\"{value}\"")))).with_edit(edit)
    }
}
