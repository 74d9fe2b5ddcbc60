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
        if !self.declarations_below().is_empty() {
            return Err(no_behavior_equal("Keys", |message| Diagnostic::about("<tree>", message)).into());
        }
        let mut writer = Writer::new();
        writer.element("Behavior", [], |writer| write_node(writer, self, 1))?;
        Ok(writer.finish())
    }
}

/// `error` puts the message in its place.
pub(crate) fn no_behavior_equal(what: &str, error: impl FnOnce(String) -> Diagnostic) -> Diagnostic {
    error(format!("this {} has no equal in the `<Behavior>` dialect", quote(what))).with_help(
        "it has leaves, Sequence, Selector, Non, Loop, UntilFails, Parallel with policy=\"race\" \
         and UntilFailsLimited with on_limit=\"failure\"",
    )
}

fn write_node(writer: &mut Writer, node: &Node, depth: usize) -> Result<(), Diagnostic> {
    let Some(attributes) = behavior_attributes(node).filter(|_| depth <= limits::DEPTH) else {
        let what = if node.kind() == Kind::SubTree { "SubTree" } else { node.tag() };
        return Err(no_behavior_equal(what, |message| Diagnostic::about("<tree>", message)));
    };
    writer.element("Node", attributes, |writer| {
        node.children().iter().try_for_each(|child| write_node(writer, child, depth + 1))
    })
}

/// The attributes of the `<Node>` that means the same, if there is one.
pub(crate) fn behavior_attributes(node: &Node) -> Option<Vec<(&str, &str)>> {
    Some(node.name().map(|name| ("Name", name)).into_iter().chain(spell(node)?).collect())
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
    // An editor's own notes mean nothing.
    given.retain(|(name, _)| {
        !(name.starts_with('_') || name.contains(':')) || GUARD_ATTRIBUTES.contains(name)
    });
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
