//! Finds the leaf that each `LearnOnSuccess` and `LearnOnFailure` teaches.

use std::collections::{HashMap, HashSet};

use super::Origin;
use crate::base::error::{Diagnostic, Report, did_you_mean, quote};
use crate::base::kind::Kind;
use crate::run::nodes::{NodeId, NodeRef, NodeTable};
use crate::run::program::{Control, Rule};

/// For each name and each kind of leaf, the nodes that have it, in order.
type Index<'a> = HashMap<&'a str, Vec<NodeId>>;

pub(super) fn resolve_targets(
    nodes: &NodeTable,
    origin: &Origin,
    controls: &mut [Control],
    report: &mut Report,
) {
    let mut index = None;
    let mut refused = HashSet::new();
    for control in controls {
        let Rule::Learn { target, .. } = &mut control.rule else { continue };
        let node = nodes.node(control.node);
        let identity = origin.items[node.id];
        if report.is_full() || refused.contains(&identity) {
            continue;
        }
        match find_target(node, origin, index.get_or_insert_with(|| index_leaves(nodes))) {
            Ok(leaf) => *target = leaf,
            Err(error) => {
                refused.insert(identity);
                report.push(error);
            }
        }
    }
}

fn index_leaves(nodes: &NodeTable) -> Index<'_> {
    let mut index = Index::new();
    for leaf in nodes.iter().filter(|node| !node.kind().is_builtin()) {
        for text in leaf.name().filter(|&name| name != leaf.tag()).into_iter().chain([leaf.tag()]) {
            index.entry(text).or_default().push(leaf.id);
        }
    }
    index
}

/// Looks in the decorator's own tree, and then in each tree further out.
fn find_target(decorator: NodeRef<'_>, origin: &Origin, index: &Index<'_>) -> Result<NodeId, Diagnostic> {
    let (document, item) = (origin.document(decorator), origin.item(decorator));
    let attribute = document.attribute(item, "target");
    let (target, at) = attribute.map_or(("", item.at), |given| (document.text(given.value), given.value_at));
    let candidates = index.get(target).map_or(&[][..], Vec::as_slice);
    for tree in decorator.ancestors().filter(|node| node.kind() == Kind::SubTree || node.parent().is_none()) {
        let below = |bound: NodeId| candidates.partition_point(|&leaf| leaf < bound);
        match candidates[below(tree.id)..below(tree.end())] {
            [] => {}
            [only] => return Ok(only),
            ref several => {
                let error =
                    document.error(at, format!("{} leaves answer to {}", several.len(), quote(target)));
                return Err(error.with_help("give the one that should learn a `name`, and use that"));
            }
        }
    }
    let error = document.error(at, format!("this tree has no leaf with the name or kind {}", quote(target)));
    Err(error.maybe_help(did_you_mean(target, index.keys().copied())))
}
