//! Warnings about trees that load, but probably do not do what their designer meant.

mod flow;
mod keys;

use std::collections::HashSet;

use crate::base::error::{Diagnostic, Report, quote, wrong_arity};
use crate::compile::bind::is_editors_attribute;
use crate::compile::passes::Origin;
use crate::read::outline::{Model, Role};
use crate::run::nodes::NodeRef;
use crate::run::program::Shape;

pub(crate) fn lint(shape: &Shape, origin: &Origin, report: &mut Report) {
    report.extend(origin.warnings.iter().cloned());
    let forecast = flow::Forecast::of(&shape.nodes, origin);
    let mut seen = HashSet::new();
    for node in shape.nodes.iter() {
        // A guard's fate depends on what stands above its tree; the rest is the same in every use.
        if report.wants_warnings() && seen.insert((origin.items[node.id], flow::stands_under_reactive(node)))
        {
            let found = [
                forecast.unreachable_child(node),
                forecast.stale_guard(node),
                forecast.starved_branch(node),
                keys::half_braced(node, origin),
            ];
            report.extend(
                found.into_iter().flatten().chain(against_model(node, origin)).map(Diagnostic::into_warning),
            );
        }
    }
    keys::never_written(shape, origin, report);
    keys::conflicting_types(shape, origin, report);
}

/// What the palette says of one of the game's nodes.
fn model<'a>(node: NodeRef<'_>, origin: &'a Origin) -> Option<&'a Model> {
    origin.context.palette.nodes.get(node.tag()).filter(|_| !node.kind().is_builtin())
}

/// Differences between a node and its model.
fn against_model(node: NodeRef<'_>, origin: &Origin) -> Vec<Diagnostic> {
    let Some(model) = model(node, origin) else { return Vec::new() };
    let (document, item) = (origin.document(node), origin.item(node));
    let ports: Vec<&str> = model.ports.iter().map(|port| port.name.as_str()).collect();
    let undeclared = document.attributes(item).iter().filter(|given| {
        let name = document.text(given.name);
        !is_editors_attribute(name) && !given.value.is_empty() && !ports.contains(&name)
    });
    let (fewest, most) = match model.role {
        Role::Control => (1, usize::MAX),
        Role::Decorator => (1, 1),
        _ => (0, 0),
    };
    let arity = wrong_arity(item.children as usize, fewest, most)
        .map(|message| node.error(format!("by the palette, {} {message}", quote(node.tag()))));
    undeclared.map(|given| document.unknown_attribute(item, given, &ports)).chain(arity).collect()
}
