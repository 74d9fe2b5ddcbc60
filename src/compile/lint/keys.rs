//! Keys that nothing writes, and keys that nothing reads.

use std::collections::HashSet;

use super::braces::is_expression;
use super::findings::Findings;
use super::models::place_of;
use super::outside::{Outside, OutsideKey, Supplier};
use super::usage::{Keys, call_of};
use crate::base::error::{Diagnostic, Span, Warning, closest, quote};
use crate::base::limits;
use crate::base::value::{SlotId, Value, read_duration};
use crate::compile::passes::can_be_passed;
use crate::read::outline::Dialect;
use crate::run::nodes::{NodeId, NodeRef};
use crate::run::program::KeyUse;

/// The keys that a message has dealt with, so that one mistake draws one message.
pub(super) type Explained = HashSet<SlotId>;

impl Keys<'_> {
    /// Whether, of two keys that look alike, `slot` is the misspelt one, and it is not read.
    fn is_unread_slip_for(&self, slot: SlotId, meant: SlotId) -> bool {
        let (ours, theirs) = (&self.usages[slot], &self.usages[meant]);
        let is_alone = ours.is_only_written() || (ours.either == 1 && ours.uses.len() == 1);
        let is_declared = ours.is_supplied && !self.name(slot).starts_with('$');
        // A letter is more often lost than gained, but an underscore is doubled.
        let soundness = |key| (!self.name(key).contains("__"), self.name(key).len());
        let is_less_likely = match theirs.reads {
            _ if theirs.uses.len() > ours.uses.len() => true,

            0 => ours.writes > 0 || (soundness(slot), meant) < (soundness(meant), slot),
            _ => theirs.may_have_a_value(),
        };
        is_alone && !is_declared && theirs.reads + theirs.either > 0 && is_less_likely
    }

    pub fn never_read(&self, explained: &mut Explained, findings: &mut Findings<'_>) {
        for (slot, usage) in self.usages.entries() {
            let Some(meant) = usage.lookalike.filter(|&meant| self.is_unread_slip_for(slot, meant)) else {
                continue;
            };
            let Some((used, node)) = self.first_use(slot) else { continue };
            if findings.allows(node, Warning::UnreadKey) {
                continue;
            }
            explained.extend([slot, meant]);
            findings.warn_at(Warning::UnreadKey, node, (used.at, self.shape.keys[slot].hash), || {
                let fate = if usage.writes > 0 {
                    "is written, but nothing reads it"
                } else {
                    "is used nowhere else"
                };
                self.did_you_mean(self.about(used, fate), slot, self.name(meant))
            });
        }
    }

    fn about(&self, used: &KeyUse, fate: &str) -> Diagnostic {
        let document = self.origin.document(self.shape.nodes.node(used.node));
        document.error(used.at, format!("the key {} {fate}", quote(self.name(used.slot))))
    }

    fn did_you_mean(&self, message: Diagnostic, slot: SlotId, meant: &str) -> Diagnostic {
        message.with_help(format!("did you mean {}?", quote(meant))).with_edits(self.rename(slot, meant))
    }

    pub fn never_written(&self, explained: &Explained, outside: &mut Outside, findings: &mut Findings<'_>) {
        let declares_keys = self.shape.root_keys().any(|(_, key)| key.declaration.is_some());
        let mut global_reads = GlobalReads::default();
        for (slot, usage) in self.usages.entries() {
            let key = &self.shape.keys[slot];
            if key.owner.is_none() && usage.may_have_a_value() {
                outside.written.insert(key.name.clone());
            }
            // An empty name and an expression have warnings of their own.
            if !usage.is_read_in_vain()
                || explained.contains(&slot)
                || key.name.is_empty()
                || is_expression(&key.name, self)
            {
                continue;
            }
            let mut reads = usage.uses.iter().map(|&used| (used, self.shape.nodes.node(used.node)));
            let Some((used, node)) = reads.find(|&(_, node)| !findings.allows(node, Warning::UnwrittenKey))
            else {
                continue;
            };
            let meant = usage.lookalike.filter(|&meant| self.is_worth_suggesting(meant));
            let supplier = self.likely_supplier(slot, node);
            if key.owner.is_none() && meant.is_none() && supplier != Supplier::Nobody {
                let is_global = global_reads.has(self, used);
                if is_global || !(outside.is_described() || declares_keys) {
                    let (document, name) = (self.origin.items[node.id].document, key.name.clone());
                    outside.add(OutsideKey { name, document, at: used.at, is_global, supplier });
                    continue;
                }
            }
            findings.warn_at(Warning::UnwrittenKey, node, (used.at, key.hash), || {
                let message = self.about(used, "is read, but nothing writes it");
                match (meant.map(|meant| self.name(meant)).or_else(|| self.nearest_written(slot)), key.owner)
                {
                    (Some(name), _) => {
                        self.or_the_writer(self.did_you_mean(message, slot, name), meant, node)
                    }
                    (None, Some(call)) if supplier != Supplier::Nobody => {
                        self.pass_in(message, slot, self.shape.nodes.node(call))
                    }
                    (None, _) => message.with_help(supplier.advice("it")),
                }
            });
        }
    }

    /// Where the other key is named only once too, either of the two may be the slip.
    fn or_the_writer(&self, message: Diagnostic, other: Option<SlotId>, reader: NodeRef<'_>) -> Diagnostic {
        let only_use =
            other.filter(|&other| self.usages[other].uses.len() == 1 && !self.usages[other].is_supplied);
        let Some((_, writer)) = only_use.and_then(|other| self.first_use(other)) else { return message };
        let help = message.help().unwrap_or_default();
        let help = format!(
            "{help} Nothing else reads that; if it is the slip, correct it {}",
            place_of(writer, reader)
        );
        message.with_help(help)
    }

    fn nearest_written(&self, slot: SlotId) -> Option<&str> {
        let owner = self.shape.keys[slot].owner;
        let is_candidate =
            |&other: &SlotId| self.shape.keys[other].owner == owner && self.is_worth_suggesting(other);
        let candidates = self.usages.ids().filter(is_candidate).take(limits::SUGGESTED_FROM);
        // The caller's key of the very same name is likelier still.
        let is_callers =
            owner.is_some_and(|call| self.seen_from(self.shape.nodes.node(call), self.name(slot)).is_some());
        closest(self.name(slot), candidates.map(|other| self.name(other))).filter(|_| !is_callers)
    }

    fn likely_supplier(&self, slot: SlotId, reader: NodeRef<'_>) -> Supplier {
        let name = self.name(slot);
        let is_value = Value::parse_number(name).is_some() || read_duration(name).is_ok();
        let mut calls = std::iter::successors(call_of(reader), |&call| call_of(call));
        match calls.any(|call| self.origin.document(call).dialect == Dialect::Version3) {
            true if is_value => Supplier::Nobody,
            true => Supplier::GameOrCall,
            false if name.contains(char::is_lowercase) => Supplier::Game,
            false => Supplier::Constant,
        }
    }

    /// Adds how a sub-tree's own key could be its caller's.
    fn pass_in(&self, message: Diagnostic, slot: SlotId, call: NodeRef<'_>) -> Diagnostic {
        let (name, place) = (self.name(slot), format!("{}:{}", call.file(), call.line()));
        let pass = |port: &str| {
            let edit = self.origin.document(call).set_attribute(
                self.origin.item(call),
                port,
                &format!("{{{name}}}"),
            );
            (quote(&format!("{port}=\"{{{name}}}\"")), edit)
        };
        if can_be_passed(name) {
            let (attribute, edit) = pass(name);
            let help =
                format!("each use of a sub-tree has its own keys; pass it in with {attribute} at {place}");
            return message.with_help(help).with_edit(edit);
        }
        let port =
            format!("the_{}", name.trim_start_matches('_').replace(|c: char| !c.is_alphanumeric(), "_"));
        let (attribute, edit) = pass(&port);
        let help = format!(
            "a `SubTree` cannot pass in a key of this name; call it {} here, and add {attribute} at {place}",
            quote(&port)
        );
        let edits = self.rename(slot, &port).zip(edit).map(|(renames, edit)| [renames, vec![edit]].concat());
        message.with_help(help).with_edits(edits.filter(|_| !self.has(&port)))
    }
}

/// The names that the latest attribute spells with `@`. One script may read thousands of keys.
#[derive(Default)]
struct GlobalReads {
    attribute: Option<(NodeId, Span)>,
    names: HashSet<String>,
}

impl GlobalReads {
    fn has(&mut self, keys: &Keys<'_>, used: &KeyUse) -> bool {
        if self.attribute.replace((used.node, used.at)) != Some((used.node, used.at)) {
            let written = keys.origin.document(keys.shape.nodes.node(used.node)).written(used.at);
            let name = |rest: &str| rest.chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect();
            self.names = written.split('@').skip(1).map(name).collect();
        }
        self.names.contains(keys.name(used.slot))
    }
}
