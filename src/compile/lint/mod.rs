//! Warnings about trees that load, but probably do not do what their designer meant.

mod flow;
mod keys;

use std::collections::HashSet;

use crate::base::error::{Diagnostic, Report, quote, wrong_arity};
use crate::compile::bind::is_editors_attribute;
use crate::read::outline::{Model, Role};
use crate::run::program::{NodeRef, Shape};

pub(crate) fn lint(shape: &Shape, report: &mut Report) {
    report.extend(shape.warnings.iter().cloned());
    let flow = flow::Flow::of(shape);
    let mut seen = HashSet::new();
    for node in shape.all_nodes() {
        // A guard's fate depends on what stands above its tree; the rest is the same in every use.
        if report.wants_warnings()
            && seen.insert((node.info().document, node.info().item, flow::stands_under_reactive(node)))
        {
            let found = [
                flow.unreachable_child(node),
                flow.stale_guard(node),
                flow.starved_branch(node),
                keys::half_braced(node),
            ];
            report
                .extend(found.into_iter().flatten().chain(against_model(node)).map(Diagnostic::into_warning));
        }
    }
    keys::never_written(shape, report);
    keys::conflicting_types(shape, report);
}

/// What the palette says of one of the game's nodes.
fn model(node: NodeRef<'_>) -> Option<&Model> {
    node.shape.context.palette.nodes.get(node.tag()).filter(|_| !node.kind().is_builtin())
}

/// Differences between a node and its model.
fn against_model(node: NodeRef<'_>) -> Vec<Diagnostic> {
    let Some(model) = model(node) else { return Vec::new() };
    let (document, item) = (node.document(), node.item());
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
