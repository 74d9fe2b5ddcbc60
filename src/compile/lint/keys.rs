//! Keys that nothing writes, and keys of several types.

use std::collections::{BTreeSet, HashSet};

use super::findings::Findings;
use crate::base::error::{Diagnostic, Warning, did_you_mean, quote};
use crate::base::index::Table;
use crate::base::kind::Kind;
use crate::base::limits;
use crate::base::value::{Access, SlotId, Value, read_duration};
use crate::compile::bind::is_editors_attribute;
use crate::compile::passes::Origin;
use crate::read::outline::Dialect;
use crate::run::nodes::{NodeId, NodeRef};
use crate::run::program::{KeyInfo, Shape};

pub(super) fn never_written(shape: &Shape, origin: &Origin, findings: &mut Findings<'_>) {
    let is_games = |key: &KeyInfo| {
        key.owner.is_none()
            && (key.name.starts_with('$') || origin.context.declared_keys.contains(&*key.name))
    };
    let mut is_settled: Table<SlotId, bool> =
        shape.keys.iter().map(|key| key.has_initial_value || is_games(key)).collect();
    for used in shape.uses.iter().filter(|used| used.access != Access::Read) {
        is_settled[used.slot] = true;
    }
    let written: BTreeSet<(Option<NodeId>, &str)> = shape
        .keys
        .iter()
        .zip(is_settled.iter())
        .filter(|(_, is)| **is)
        .map(|(key, _)| (key.owner, &*key.name))
        .collect();
    let mut places = HashSet::new();
    for used in &shape.uses {
        let (key, node) = (&shape.keys[used.slot], shape.nodes.node(used.node));
        if std::mem::replace(&mut is_settled[used.slot], true)
            || !places.insert((origin.items[node.id].document, used.at, key.hash))
        {
            continue;
        }
        findings.warn_at(Warning::UnwrittenKey, node, (used.at, key.hash), || {
            let nearby = written.range((key.owner, "")..).take_while(|(scope, _)| *scope == key.owner);
            let names = nearby.map(|&(_, name)| name).take(limits::SUGGESTED_FROM);
            let help = did_you_mean(&key.name, names).unwrap_or_else(|| likely_writer(key, node, origin));
            origin
                .document(node)
                .error(used.at, format!("the key {} is read, but nothing writes it", quote(&key.name)))
                .with_help(help)
        });
    }
}

fn likely_writer(key: &KeyInfo, reader: NodeRef<'_>, origin: &Origin) -> String {
    let is_value = Value::parse_number(&key.name).is_some() || read_duration(&key.name).is_ok();
    let is_version_3 = reader.ancestors().any(|node| origin.document(node).dialect == Dialect::Version3);
    match key.owner {
        _ if is_value && is_version_3 => {
            "in format 3, a value on a `SubTree` names a key; add `BTCPP_format=\"4\"` to `root`".to_owned()
        }
        None if is_version_3 && reader.ancestors().any(|node| node.kind() == Kind::SubTree) => {
            "if the game writes it, say so with `--key` or `Library::declare_key`; if a `SubTree` gives it as a value, add `BTCPP_format=\"4\"` to `root`".to_owned()
        }
        None if !key.name.contains(char::is_lowercase) => {
            "if it is the game's constant, say so with `--const` or `Library::add_constant`".to_owned()
        }
        None => "if the game writes it, say so with `--key` or `Library::declare_key`".to_owned(),
        Some(call) => {
            let (call, port) = (reader.table.node(call), quote(&format!("{0}=\"{{{0}}}\"", key.name)));
            format!(
                "each use of a sub-tree has its own keys; pass it in with {port} at {}:{}",
                call.file(),
                call.line()
            )
        }
    }
}

/// `"{guest"` is no key, so a port that takes text would take it as it stands.
pub(super) fn half_braced(node: NodeRef<'_>, origin: &Origin) -> Option<Diagnostic> {
    let document = origin.document(node);
    document.attributes(origin.item(node)).iter().find_map(|given| {
        let text = document.text(given.value);
        let name = text.strip_prefix('{').xor(text.strip_suffix('}'))?;
        let is_key = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_@$".contains(c));
        (is_key && !is_editors_attribute(document.text(given.name))).then(|| {
            document
                .error(given.value_at, format!("{} is text, and not a key", quote(text)))
                .with_help(format!("write {}", quote(&format!("{{{name}}}"))))
        })
    })
}
