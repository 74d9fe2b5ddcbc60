//! Addresses: how a test names a node.
//!
//! `fight/Shoot` may skip levels, and `Move[2]` is the second match. An address that starts with `/`
//! is exact: it names every level, and its numbers count siblings. `\` escapes `/`, `[` and itself.

use std::collections::HashMap;

use super::{NodeId, NodeRef, NodeTable};
use crate::base::error::{Diagnostic, did_you_mean, list, quote};
use crate::base::index::Id;
use crate::base::kind::Kind;

const LISTED_CANDIDATES: usize = 12;

struct Segment {
    text: String,
    /// From 1.
    nth: Option<usize>,
}

fn split(address: &str) -> Vec<Segment> {
    let mut segments = Vec::new();
    let (mut text, mut bracket) = (String::new(), None);
    let mut finish = |text: &mut String, bracket: Option<usize>| {
        let nth = bracket.and_then(|at| text[at + 1..].strip_suffix(']')?.parse().ok());
        text.truncate(bracket.filter(|_| nth.is_some()).unwrap_or(text.len()));
        segments.push(Segment { text: std::mem::take(text), nth });
    };
    let mut characters = address.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' => text.extend(characters.next()),
            '/' => finish(&mut text, bracket.take()),
            _ => {
                bracket = if character == '[' { Some(text.len()) } else { bracket };
                text.push(character);
            }
        }
    }
    finish(&mut text, bracket);
    segments
}

fn escape(label: &str) -> String {
    label.replace('\\', "\\\\").replace('/', "\\/").replace('[', "\\[")
}

impl<'a> NodeRef<'a> {
    fn answers_to(self, text: &str) -> bool {
        self.name() == Some(text) || self.is_of_kind(text)
    }

    /// Its place among the siblings that have its label, from 1.
    pub(crate) fn ordinal(self) -> u32 {
        let ordinals = self.table.ordinals.get_or_init(|| {
            let mut counts = HashMap::new();
            let ordinal = |node: NodeRef<'a>| {
                *counts.entry((node.parent_id(), node.label())).and_modify(|n| *n += 1).or_insert(1)
            };
            self.table.iter().map(ordinal).collect()
        });
        ordinals[self.id]
    }

    /// The last part of its exact address.
    pub(crate) fn segment(self) -> String {
        match self.ordinal() {
            1 => escape(self.label()),
            nth => format!("{}[{nth}]", escape(self.label())),
        }
    }

    /// Its exact address, such as `/Selector/fight/Shoot[2]`.
    ///
    /// Only an edit to one of these labels, or to an earlier sibling with the same label, changes it.
    pub fn path(self) -> String {
        let mut segments: Vec<String> = self.ancestors().map(|node| format!("/{}", node.segment())).collect();
        segments.reverse();
        segments.concat()
    }

    /// A short address that finds it in this tree, such as `fight/Shoot`. It searches the whole tree.
    pub fn address(self) -> String {
        let label = escape(self.label());
        let anchors =
            self.ancestors().skip(1).filter(|node| node.name().is_some() || node.kind() == Kind::SubTree);
        let earlier =
            self.table.iter().take(self.index()).filter(|node| node.answers_to(self.label())).count();
        std::iter::once(label.clone())
            .chain(anchors.take(3).map(|anchor| format!("{}/{label}", escape(anchor.label()))))
            .chain([format!("{label}[{}]", earlier + 1)])
            .find(|address| self.table.matches(address) == [self])
            .unwrap_or_else(|| self.path())
    }
}

impl NodeTable {
    /// Every node that an address matches, in order.
    pub fn matches(&self, address: &str) -> Vec<NodeRef<'_>> {
        if let Some(node) = address.strip_prefix('/').and_then(|exact| self.follow(&split(exact))) {
            return vec![node];
        }
        // A name that happens to hold `/` or `[` needs no escaping when it stands alone.
        let literal: Vec<_> = self.iter().filter(|node| node.answers_to(address)).collect();
        if literal.is_empty() { self.search(&split(address)) } else { literal }
    }

    fn follow(&self, segments: &[Segment]) -> Option<NodeRef<'_>> {
        segments.iter().try_fold(None, |parent: Option<NodeRef<'_>>, segment| {
            let first = parent.map_or(Some(self.root()), |parent| parent.children().next());
            let siblings = std::iter::successors(first, |node| node.next_sibling());
            siblings
                .filter(|node| node.label() == segment.text)
                .nth(segment.nth.unwrap_or(1).checked_sub(1)?)
                .map(Some)
        })?
    }

    /// Each segment is looked for below the nodes that the one before it found.
    fn search(&self, segments: &[Segment]) -> Vec<NodeRef<'_>> {
        let mut found = Vec::new();
        let mut ranges = vec![NodeId::ROOT..self.root().end()];
        for segment in segments {
            found.clear();
            let mut searched_to = NodeId::ROOT;
            for range in &ranges {
                let unseen = range.start.max(searched_to).up_to(range.end).map(|id| self.node(id));
                found.extend(unseen.filter(|node| node.answers_to(segment.text.trim())));
                searched_to = searched_to.max(range.end);
            }
            if let Some(nth) = segment.nth {
                found = found.get(nth.wrapping_sub(1)).copied().into_iter().collect();
            }
            ranges = found.iter().map(|node| node.id.plus(1)..node.end()).collect();
        }
        found
    }

    /// The one node that an address matches.
    pub fn find(&self, address: &str) -> Result<NodeRef<'_>, Diagnostic> {
        match &self.matches(address)[..] {
            [only] => Ok(*only),
            [] => Err(self.no_match(address)),
            several => Err(self
                .error(format!("{} matches {} nodes", quote(address), several.len()))
                .with_help(format!("pick one:{}", describe(several)))),
        }
    }

    pub fn no_match(&self, address: &str) -> Diagnostic {
        let mut labels: Vec<&str> = self.iter().flat_map(|node| [node.label(), node.tag()]).collect();
        labels.sort_unstable();
        labels.dedup();
        let segments = split(address.trim_start_matches('/'));
        let nodes_called =
            |text: &str| self.iter().filter(|node| node.answers_to(text.trim())).collect::<Vec<_>>();
        let help = match segments.iter().find(|segment| nodes_called(&segment.text).is_empty()) {
            Some(unknown) => did_you_mean(&unknown.text, labels.iter().copied())
                .unwrap_or_else(|| format!("the tree has {}", list(labels.iter().copied()))),
            None => {
                format!("these come close:{}", describe(&nodes_called(&segments[segments.len() - 1].text)))
            }
        };
        self.error(format!("no node has the address {}", quote(address))).with_help(help)
    }
}

/// One line for each candidate.
fn describe(nodes: &[NodeRef<'_>]) -> String {
    let line = |node: &NodeRef<'_>| format!("\n{} ({}:{})", quote(&node.address()), node.file(), node.line());
    let more = nodes.len().checked_sub(LISTED_CANDIDATES + 1).map(|more| format!("\nand {} more", more + 1));
    nodes.iter().take(LISTED_CANDIDATES).map(line).chain(more).collect()
}
