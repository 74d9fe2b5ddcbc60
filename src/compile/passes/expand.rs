//! Walks the outlines with sub-trees in place, binding leaves and choosing a rule for every other node.

use std::collections::HashMap;
use std::sync::Arc;

use super::choice::Entered;
use super::expanded::{Draft, Expanded};
use super::leaves::Bind;
use super::origin::{ItemRef, Origin};
use super::renumber::Plan;
use super::rules::{Behaviour, ChildFacts, Placement};
use super::scope::{ScopeId, Scopes, Sharing};
use super::site::{Site, Unit};
use super::{KnownLeaves, LeafId, learn, typing};
use crate::base::error::{ALLOW, Error, Span};
use crate::base::index::{Id, Table};
use crate::base::kind::{Kind, Sorting};
use crate::read::library::{Library, Lineage, TreeId};
use crate::read::outline::{Attribute, Dialect};
use crate::run::nodes::{DescriptionId, FileId, NodeId, Place};
use crate::run::program::{Control, ControlId, CustomId, FrameId, Op, Rule};
use crate::run::script::Script;

/// One use of one tree.
#[derive(Clone, Copy)]
struct Use {
    document: u32,
    root_item: u32,
    root_description: DescriptionId,
    scope: ScopeId,
}

/// What a parent learns of one child.
#[derive(Default)]
struct Child {
    can_skip: bool,
    /// Its `_weight` or `_score`.
    rank: Option<Script>,
}

struct Expander<'a, 'b> {
    unit: Unit<'a>,
    bind: Bind<'b>,
    drafts: Table<NodeId, Draft>,
    controls: Table<ControlId, Control>,
    customs: Table<CustomId, LeafId>,
    files: HashMap<u32, FileId>,
    /// For each tree that has been used, the description of its top node.
    described: HashMap<TreeId, DescriptionId>,
    /// The same for the node that stands for a candidate of a choice.
    described_candidates: HashMap<(ItemRef, TreeId), DescriptionId>,
    /// The trees whose nodes are being expanded, outermost first.
    chain: Vec<TreeId>,
}

pub(super) fn expand(
    library: &Library,
    tree: TreeId,
    nodes: usize,
    known: KnownLeaves<'_>,
    bind: Bind<'_>,
) -> Result<(Expanded, Origin), Error> {
    let mut unit = Unit::new(library, known, tree, nodes);
    for key in &library.context.declared_keys {
        unit.keys.slot(Scopes::ROOT, key);
    }
    let mut expander = Expander {
        unit,
        bind,
        drafts: Table::with_capacity(nodes),
        controls: Table::default(),
        customs: Table::default(),
        files: HashMap::new(),
        described: HashMap::new(),
        described_candidates: HashMap::new(),
        chain: Vec::new(),
    };
    expander.tree(tree, Scopes::ROOT, None, Placement::Plain);

    let Expander { mut unit, drafts, mut controls, customs, .. } = expander;
    let mut slots = unit.keys.slots();
    unit.settle_declared_keys(&mut slots);
    let typing = typing::settle(&mut unit, &mut controls, &mut slots);
    let Unit { keys, nodes, items, mut report, warnings, mut lodgings, .. } = unit;
    let (documents, context) = (library.documents.clone(), Arc::clone(&library.context));
    let origin =
        Origin { documents, context, items, warnings: warnings.found, key_warnings: warnings.about_keys };
    learn::resolve_targets(&nodes, &origin, &mut controls, &mut report);
    report.finish()?;
    let plan = Plan::of(&mut lodgings, &keys, &nodes, &controls, &typing);
    let (uses, keys, lodgers) = (keys.uses, keys.infos, Vec::new());
    let mut expanded = Expanded { nodes, drafts, controls, customs, keys, lodgers, uses, slots, typing };
    if let Some(plan) = plan {
        plan.apply(&mut expanded);
    }
    Ok((expanded, origin))
}

impl<'a> Expander<'a, '_> {
    fn tree(&mut self, tree: TreeId, scope: ScopeId, call: Option<NodeId>, placement: Placement) -> Child {
        let lineage = self.unit.library.lineage(tree).expect("measuring refuses a broken `extends`");
        self.unit.declare_keys(tree, &lineage, scope);
        let Lineage { base, root: root_item, .. } = lineage;
        let within = Use { document: base.document, root_item, root_description: self.describe(base), scope };
        self.chain.push(base);
        let root = self.node(within, root_item, call, placement);
        self.chain.pop();
        root
    }

    /// Notes a tree's texts in the node table, on its first use.
    fn describe(&mut self, tree: TreeId) -> DescriptionId {
        let (document, definition) = self.unit.library.definition(tree);
        let nodes = &mut self.unit.nodes;
        *self.described.entry(tree).or_insert_with(|| {
            let file = *self.files.entry(tree.document).or_insert_with(|| {
                let source = Arc::clone(&document.source);
                let ignores_case = document.dialect == Dialect::Behavior;
                let file = nodes.add_file(&document.source.name, Some(source), ignores_case);
                // With this after the source, the document's spans mean the same in the table.
                nodes.keep(file, &document.rewritten);
                file
            });
            let first = nodes.next_description();
            for item in document.items_of(definition) {
                let attributes = document.attributes(item).iter();
                let attributes = attributes.map(|given| (given.name, given.value));
                // Saves, baselines and reloads go by these texts, and `_allow` must not matter to them.
                let attributes = attributes.filter(|&(name, _)| document.text(name) != ALLOW);
                nodes.describe((file, Place::Written(item.at)), item.tag, item.name, attributes);
            }
            first
        })
    }

    /// Expands one item, with all below it.
    fn node(&mut self, within: Use, item: u32, parent: Option<NodeId>, mut placement: Placement) -> Child {
        let description = within.root_description.plus((item - within.root_item) as usize);
        let node = self.unit.nodes.add(Kind::Leaf, description, parent);
        self.unit.items.push(ItemRef { document: within.document, item });
        self.drafts.push(Draft { op: Op::Derived, guard: None, preempts: false });
        if self.unit.report.is_full() {
            return Child::default();
        }
        let parent_kind = parent.map(|parent| self.unit.nodes.node(parent).kind());
        let mut site = Site::new(&mut self.unit, node, within.scope);
        let kind = site.kind();
        let (conditions, rank) = site.engine_attributes(parent_kind);
        if conditions.is_some() && placement == Placement::Branch {
            placement = Placement::GuardedBranch;
        }
        let mut can_skip = false;
        if kind == Kind::Leaf {
            self.drafts[node].op = site.bind(self.bind).map_or(Op::Derived, Op::Leaf);
        } else {
            self.unit.nodes.set_kind(node, kind);
            self.drafts[node].preempts = kind == Kind::When && placement != Placement::Plain;
            can_skip = match kind == Kind::SubTree {
                true => self.subtree(node, within.scope, placement),
                false => self.branch(node, within, placement),
            };
            self.unit.nodes.close(node);
        }
        if let Some(guard) = conditions.map(Rule::Guard) {
            can_skip = guard.needs().can_skip(can_skip, can_skip);
            self.drafts[node].guard = Some(self.add_control(node, guard));
        }
        Child { can_skip, rank }
    }

    /// Returns whether it can be skipped.
    fn subtree(&mut self, node: NodeId, scope: ScopeId, placement: Placement) -> bool {
        let mut site = Site::new(&mut self.unit, node, scope);
        let Some(sharing) = site.begin_call() else { return false };
        if let Some(among) = site.document.among(site.item) {
            return self.choice(node, scope, among, sharing);
        }
        let Some(callee) = site.callee() else { return false };
        let inner = site.open_scope(callee, sharing);
        let root = self.tree(callee, inner, Some(node), placement);
        Site::new(&mut self.unit, node, scope).warn_of_unused_ports(&[(callee, inner)]);
        root.can_skip
    }

    /// Expands a `SubTree` with `among` into one plain `SubTree` for each candidate. Returns whether it can be skipped.
    fn choice(&mut self, node: NodeId, scope: ScopeId, among: &'a Attribute, sharing: Sharing) -> bool {
        self.unit.nodes.set_kind(node, Kind::SubTreeChoice);
        let mut site = Site::new(&mut self.unit, node, scope);
        let (mut choice, candidates) = (site.open_choice(), site.candidates(among));
        let (mut entered, mut can_skip) = (Vec::new(), false);
        for candidate in candidates.iter() {
            if candidate.is_passed_over(&self.chain) || self.unit.report.is_full() {
                continue;
            }
            let call = self.add_candidate(node, candidate.tree);
            let inner = Site::new(&mut self.unit, call, scope).open_scope(candidate.tree, sharing);
            can_skip |= self.tree(candidate.tree, inner, Some(call), Placement::Plain).can_skip;
            self.unit.nodes.close(call);
            entered.push(Entered { tree: candidate.tree, node: call, scope: inner });
        }
        Site::new(&mut self.unit, node, scope).close_choice(&mut choice, &entered);
        self.drafts[node].op = Op::Control(self.add_control(node, Rule::Choose(Box::new(choice))));
        can_skip
    }

    /// It stands where its choice does, and has the candidate's ID for a tag.
    fn add_candidate(&mut self, choice: NodeId, tree: TreeId) -> NodeId {
        let Unit { library, nodes, items, .. } = &mut self.unit;
        let item = items[choice];
        let description = *self.described_candidates.entry((item, tree)).or_insert_with(|| {
            let at = library.documents[item.document as usize].items[item.item as usize].at;
            let file = self.files[&item.document];
            let (tag, name) = (nodes.keep(file, library.id_of(tree)), Span::default());
            nodes.describe((file, Place::Written(at)), tag, name, [])
        });
        items.push(item);
        self.drafts.push(Draft { op: Op::Derived, guard: None, preempts: false });
        nodes.add(Kind::SubTree, description, Some(choice))
    }

    /// Expands any node but a leaf or a sub-tree. Returns whether it can be skipped.
    fn branch(&mut self, node: NodeId, within: Use, placement: Placement) -> bool {
        let kind = self.unit.nodes.node(node).kind();
        let mut site = Site::new(&mut self.unit, node, within.scope);
        let behaviour = match kind == Kind::Custom {
            true => {
                site.bind(self.bind).map(|leaf| Behaviour::Control(Rule::Custom(self.customs.push(leaf))))
            }
            false => site.behaviour(kind, placement),
        };
        let children = self.children(node, within);
        let ChildFacts { any_can_skip, all_can_skip, .. } = children;
        let Some(Behaviour::Control(rule)) = behaviour.map(|behaviour| behaviour.given(kind, children))
        else {
            // A list that could be skipped would not be derived.
            return any_can_skip && kind.flow().list().is_none();
        };
        let can_skip = rule.needs().can_skip(any_can_skip, all_can_skip);
        self.drafts[node].op = Op::Control(self.add_control(node, rule));
        can_skip
    }

    fn children(&mut self, node: NodeId, within: Use) -> ChildFacts {
        let kind = self.unit.nodes.node(node).kind();
        let placement = if kind == Kind::ReactiveSelector { Placement::Branch } else { Placement::Plain };
        let reads_ranks = kind.flow().list().is_some_and(|list| list.sorting != Sorting::Written);
        let mut facts = ChildFacts { any_can_skip: false, all_can_skip: true, ranks: Vec::new() };
        let document = &self.unit.library.documents[within.document as usize];
        for item in document.children(self.unit.items[node].item) {
            let child = self.node(within, item, Some(node), placement);
            facts.any_can_skip |= child.can_skip;
            facts.all_can_skip &= child.can_skip;
            if reads_ranks {
                facts.ranks.push(child.rank);
            }
        }
        facts
    }

    /// Its regions and frames come later, when the tree is emitted.
    fn add_control(&mut self, node: NodeId, rule: Rule) -> ControlId {
        let frames = FrameId::ROOT..FrameId::ROOT;
        self.controls.push(Control { rule, node, regions: Default::default(), frames, own: FrameId::ROOT })
    }
}
