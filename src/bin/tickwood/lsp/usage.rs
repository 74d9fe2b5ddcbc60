//! A profile's figures, laid over the files as they are now.
//!
//! Nodes are paired by their tags and names, parent by parent, so a figure stays with its node when lines move.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::ops::Range;
use std::path::Path;

use gen_lsp_types::{Diagnostic, DiagnosticSeverity, DiagnosticTag, InlayHint, Label};
use tickwood::editor::profiled_id;
use tickwood::{Kind, NodeRef, NodeUsage, SavedProfile, SyntaxNode};

use super::index::{FileId, Index, TreeId};
use super::mentions::{is_call, tag_of, value_of};

/// One element's usage in per cent. A sub-tree's has a figure for each of its uses.
struct Figures {
    element: Range<usize>,
    start_tag_end: usize,
    least: f64,
    most: f64,
}

/// The figures of one file.
pub struct Usage<'a> {
    index: &'a Index<'a>,
    file: FileId,
    /// By where the element starts.
    figures: BTreeMap<usize, Figures>,
}

impl<'a> Usage<'a> {
    pub fn new(index: &'a Index<'a>, file: FileId, profiles: &[&SavedProfile]) -> Usage<'a> {
        let mut usage = Usage { index, file, figures: BTreeMap::new() };
        for profile in profiles.iter().filter(|profile| profile.ticks() > 0) {
            let nodes = profile.nodes();
            let Some(root) = nodes.first().map(|root| root.node) else { continue };
            let name = Path::new(root.file()).file_name();
            let (id, trees) = (profiled_id(profile), index.with_id(profiled_id(profile)));
            let in_its_file = trees.iter().find(|tree| index.file(tree.file).path.file_name() == name);
            if let Some(&tree) = in_its_file.or(trees.last().filter(|_| !id.is_empty())) {
                usage.pair_all(tree, root, &nodes);
            }
        }
        usage
    }

    fn pair_all(&mut self, tree: TreeId, root: NodeRef<'_>, nodes: &[NodeUsage<'_>]) {
        let mut waiting = self.pair_top(tree, vec![root]);
        while let Some((file, element, node)) = waiting.pop() {
            if file == self.file {
                self.note(element, nodes[node.index()].usage());
            }
            if !matches!(node.kind(), Kind::SubTree | Kind::SubTreeChoice) {
                waiting.extend(pair_children(file, element, node.children()));
                continue;
            }
            // The children of a choice are its candidates.
            let calls =
                if node.kind() == Kind::SubTreeChoice { node.children().collect() } else { vec![node] };
            for call in calls {
                if let Some(callee) = self.index.resolve(call.tag(), file) {
                    waiting.extend(self.pair_top(callee, call.children().collect()));
                }
            }
        }
    }

    fn pair_top<'p>(
        &self,
        tree: TreeId,
        top: Vec<NodeRef<'p>>,
    ) -> Vec<(FileId, SyntaxNode<'a>, NodeRef<'p>)> {
        let base = self.index.lineage(tree).pop().unwrap_or(tree);
        let element = self.index.element(base);
        element.map(|element| pair_children(base.file, element, top.into_iter())).unwrap_or_default()
    }

    fn note(&mut self, element: SyntaxNode<'_>, usage: f64) {
        let start_tag_end = element.children().next().unwrap_or(element).range().end;
        let first = Figures { element: element.range(), start_tag_end, least: usage, most: usage };
        let figures = self.figures.entry(element.range().start).or_insert(first);
        (figures.least, figures.most) = (figures.least.min(usage), figures.most.max(usage));
    }

    pub fn hints(&self, within: Range<usize>) -> Vec<InlayHint> {
        let shown = self
            .figures
            .values()
            .filter(|figures| (within.start..=within.end).contains(&figures.start_tag_end));
        let hint = |figures: &Figures| {
            let (least, most) = (percent(figures.least), percent(figures.most));
            InlayHint {
                position: self.index.file(self.file).position(figures.start_tag_end),
                label: Label::String(if least == most { most } else { format!("{least} to {most}") }),
                kind: None,
                text_edits: None,
                tooltip: Some("The share of the profile's ticks in which this node ran".into()),
                padding_left: Some(true),
                padding_right: None,
                data: None,
            }
        };
        shown.map(hint).collect()
    }

    /// Editors dim what these cover. One stands for a whole unused branch.
    pub fn unused(&self) -> Vec<Diagnostic> {
        let (mut unused, mut covered) = (Vec::new(), 0);
        for figures in self.figures.values().filter(|figures| figures.most == 0.0) {
            if figures.element.start >= covered {
                covered = figures.element.end;
                unused.push(Diagnostic {
                    range: self.index.file(self.file).range(&figures.element),
                    severity: Some(DiagnosticSeverity::Hint),
                    code: None,
                    code_description: None,
                    source: Some("tickwood usage".to_owned()),
                    message: "this never ran in the profile".into(),
                    tags: Some(vec![DiagnosticTag::Unnecessary]),
                    related_information: None,
                    data: None,
                });
            }
        }
        unused
    }
}

/// Namesakes are paired in their order. An element that the profile lacks is left out.
fn pair_children<'a, 'p>(
    file: FileId,
    parent: SyntaxNode<'a>,
    nodes: impl Iterator<Item = NodeRef<'p>>,
) -> Vec<(FileId, SyntaxNode<'a>, NodeRef<'p>)> {
    let mut unpaired: HashMap<_, VecDeque<_>> = HashMap::new();
    for element in parent.elements() {
        let tag =
            if is_call(element) { value_of(element, "ID").unwrap_or_default() } else { tag_of(element) };
        unpaired.entry((tag, value_of(element, "name"))).or_default().push_back(element);
    }
    let pair = |node: NodeRef<'p>| {
        let label = (node.tag().to_owned(), node.name().map(str::to_owned));
        Some((file, unpaired.get_mut(&label)?.pop_front()?, node))
    };
    nodes.filter_map(pair).collect()
}

/// A node that ran at all never shows as 0%.
fn percent(usage: f64) -> String {
    if usage > 0.0 && usage < 0.05 {
        return "<0.1%".to_owned();
    }
    format!("{}%", format!("{usage:.1}").trim_end_matches(".0"))
}
