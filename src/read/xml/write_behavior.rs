//! Writing a tree in the `<Behavior>` dialect, which has few kinds.

use super::behavior::{FILTERS, NODE_ATTRIBUTES, TYPES};
use super::write::Writer;
use crate::base::error::{Diagnostic, Error, quote};
use crate::base::kind::{GUARD_ATTRIBUTES, Kind};
use crate::base::limits;
use crate::read::outline::Node;

impl Node {
    /// A file that holds this tree in the Mario paper's `<Behavior>` dialect.
    ///
    /// # Errors
    /// If the dialect cannot express a node with the same meaning.
    pub fn to_behavior_xml(&self) -> Result<String, Error> {
        Ok(write_behavior(self, |_, message| Diagnostic::about("<tree>", message))?)
    }
}

/// `error` places a message at a node, which is given by its number, counting parents first.
pub(crate) fn write_behavior(
    root: &Node,
    error: impl FnOnce(usize, String) -> Diagnostic,
) -> Result<String, Diagnostic> {
    let (mut writer, mut written) = (Writer::new(), 0);
    match writer.element("Behavior", [], |writer| write_node(writer, root, 1, &mut written)) {
        Ok(()) => Ok(writer.finish()),
        Err(node) => {
            let what = if node.kind() == Kind::SubTree { "SubTree" } else { node.tag() };
            let message = format!("this {} has no equal in the `<Behavior>` dialect", quote(what));
            Err(error(written, message).with_help(
                "it has leaves, Sequence, Selector, Non, Loop, UntilFails, Parallel with policy=\"race\" \
                 and UntilFailsLimited with on_limit=\"failure\"",
            ))
        }
    }
}

/// Fails with the first node that cannot be written.
fn write_node<'a>(
    writer: &mut Writer,
    node: &'a Node,
    depth: usize,
    written: &mut usize,
) -> Result<(), &'a Node> {
    let attributes = spell(node).filter(|_| depth <= limits::DEPTH).ok_or(node)?;
    let attributes = node.name().map(|name| ("Name", name)).into_iter().chain(attributes);
    *written += 1;
    writer.element("Node", attributes, |writer| {
        node.children().iter().try_for_each(|child| write_node(writer, child, depth + 1, written))
    })
}

fn spell(node: &Node) -> Option<Vec<(&str, &str)>> {
    let spelling = |table: &[(&'static str, Kind)]| {
        table.iter().find(|entry| entry.1 == node.kind()).map(|entry| entry.0)
    };
    let filter = |times: Option<_>| {
        Some(
            [("Type", "Filter"), ("Filter_Type", spelling(&FILTERS)?)]
                .into_iter()
                .chain(times.map(|times| ("Times", times)))
                .collect(),
        )
    };
    let mut given: Vec<_> =
        node.attributes().filter(|(_, value)| node.kind() == Kind::Leaf || !value.is_empty()).collect();
    if node.kind() == Kind::Leaf {
        let clashes = |name: &str| {
            NODE_ATTRIBUTES.iter().chain(&["Class"]).any(|reserved| reserved.eq_ignore_ascii_case(name))
        };
        let is_sound =
            !given.iter().any(|(name, _)| clashes(name)) && !node.tag().eq_ignore_ascii_case("void");
        return is_sound
            .then(|| [("Type", "Action"), ("Operation", node.tag())].into_iter().chain(given).collect());
    }
    // An editor's own notes mean nothing, and go as comments do.
    given.retain(|(name, _)| !name.starts_with('_') || GUARD_ATTRIBUTES.contains(name));
    given.sort_unstable();
    let kind = node.kind();
    match given[..] {
        [] if matches!(kind, Kind::Sequence | Kind::Selector | Kind::Loop) => {
            Some(vec![("Type", spelling(&TYPES)?)])
        }
        [("policy", "race")] if kind == Kind::Parallel => Some(vec![("Type", spelling(&TYPES)?)]),
        [] if matches!(kind, Kind::Non | Kind::UntilFails) => filter(None),
        [("times", times)] if kind == Kind::Loop => filter(Some(times)),
        [("on_limit", "failure"), ("times", times)] if kind == Kind::UntilFailsLimited => filter(Some(times)),
        _ => None,
    }
}
