//! Walks the outlines with sub-trees in place, binding leaves and choosing a rule for every other node.

use std::sync::Arc;

use super::leaves::Bind;
use super::rules::{Brood, Standing, list_rule};
use super::scope::Keys;
use super::site::{Site, Unit};
use super::{Leaves, learn};
use crate::base::error::Error;
use crate::base::kind::Kind;
use crate::base::value::Slot;
use crate::read::library::{Library, TreeId};
use crate::run::program::{Control, NONE, NodeInfo, Op, Rule, Shape, Source};
use crate::run::script::Script;

/// A tree that has been checked, and only lacks its jumps and frames.
pub(super) struct Expanded {
    pub shape: Shape,
    pub drafts: Vec<Draft>,
    pub controls: Vec<Control>,
    pub customs: Vec<u32>,
    pub slots: Box<[Slot]>,
}

#[derive(Clone, Copy)]
pub(super) struct Draft {
    /// A leaf is the number that the binder gave it.
    pub op: Op<u32>,
    /// The control with its pre- and post-conditions, or [`NONE`].
    pub guard: u32,
    /// For a `When`: whether it halts the displaced branch before its body ticks.
    pub preempts: bool,
}

struct Expander<'a, 'b> {
    unit: Unit<'a>,
    bind: Bind<'b>,
    drafts: Vec<Draft>,
    controls: Vec<Control>,
    customs: Vec<u32>,
}

pub(super) fn expand(
    library: &Library,
    tree: TreeId,
    nodes: usize,
    known: Leaves<'_>,
    bind: Bind<'_>,
) -> Result<Expanded, Error> {
    let mut unit = Unit::new(library, known, nodes);
    for key in &library.context.declared_keys {
        unit.keys.slot(Keys::ROOT, key);
    }
    let mut expander =
        Expander { unit, bind, drafts: Vec::with_capacity(nodes), controls: Vec::new(), customs: Vec::new() };
    expander.node(tree.document, library.definition(tree).1.root, Keys::ROOT, NONE, Standing::Plain);

    let Expander { unit: Unit { keys, nodes, mut report, .. }, drafts, mut controls, customs, .. } = expander;
    settle_literals(&keys, &mut controls);
    let (id, documents, context) =
        (library.id_of(tree).to_owned(), library.documents.clone(), Arc::clone(&library.context));
    let mut shape = Shape { id, documents, context, nodes, ..Shape::default() };
    learn::resolve_targets(&shape, &mut controls, &mut report);
    let slots = keys.slots();
    (shape.keys, shape.uses, shape.warnings) = (keys.infos, keys.uses, report.finish()?);
    Ok(Expanded { shape, drafts, controls, customs, slots })
}

/// Gives `SetBlackboard` its literal in the key's type, so that no tick has to parse it.
fn settle_literals(keys: &Keys<'_>, controls: &mut [Control]) {
    for control in controls {
        if let Rule::Set { slot, value: Source::Fixed(value) } = &mut control.rule
            && let Some(typed) = value.as_text().and_then(|text| keys.typed(*slot, text))
        {
            *value = typed;
        }
    }
}

impl Expander<'_, '_> {
    /// Expands one item. Returns whether it can be skipped, and its `_weight` or `_score`.
    fn node(
        &mut self,
        document: u32,
        item: u32,
        scope: u32,
        parent: u32,
        standing: Standing,
    ) -> (bool, Option<Script>) {
        let index = self.unit.nodes.len() as u32;
        let parent_kind = self.unit.nodes.get(parent as usize).map(|parent| parent.kind);
        self.unit.nodes.push(NodeInfo {
            kind: Kind::Leaf,
            document,
            item,
            parent,
            end: index + 1,
            pc: index,
        });
        self.drafts.push(Draft { op: Op::Control(NONE), guard: NONE, preempts: false });
        if self.unit.report.is_full() {
            return (false, None);
        }
        let mut site = Site::new(&mut self.unit, index, scope);
        let kind = site.kind();
        let (conditions, rank) = site.engine_attributes(parent_kind);
        let standing = if conditions.is_some() && standing == Standing::Branch {
            Standing::GuardedBranch
        } else {
            standing
        };
        let mut can_skip = false;
        if kind == Kind::Leaf {
            self.drafts[index as usize].op = site.bind(self.bind).map_or(Op::Control(NONE), Op::Leaf);
        } else {
            self.unit.nodes[index as usize].kind = kind;
            self.drafts[index as usize].preempts = kind == Kind::When && standing != Standing::Plain;
            can_skip = self.branch(index, scope, standing);
            self.unit.nodes[index as usize].end = self.unit.nodes.len() as u32;
        }
        if let Some(guard) = conditions.map(Rule::Guard) {
            can_skip = guard.can_skip(can_skip, can_skip);
            self.drafts[index as usize].guard = self.add_control(index, guard);
        }
        (can_skip, rank)
    }

    /// Expands a node that is not one of the game's leaves. Returns whether it can be skipped.
    fn branch(&mut self, index: u32, scope: u32, standing: Standing) -> bool {
        let kind = self.unit.nodes[index as usize].kind;
        let mut site = Site::new(&mut self.unit, index, scope);
        let rule = match kind {
            Kind::SubTree => {
                let Some((document, root, inner)) = site.enter_subtree() else { return false };
                let (can_skip, _) = self.node(document, root, inner, index, standing);
                Site::new(&mut self.unit, index, scope).warn_of_unused_ports(inner);
                return can_skip;
            }
            Kind::Custom => site.bind(self.bind).map(|leaf| {
                self.customs.push(leaf);
                Rule::Custom(self.customs.len() as u32 - 1)
            }),
            _ => site.rule(kind, standing),
        };
        let brood = self.children(index, scope);
        let Brood { any_can_skip, all_can_skip, .. } = brood;
        let Some(rule) = rule.or_else(|| list_rule(kind, brood)) else {
            return any_can_skip && !matches!(kind, Kind::Sequence | Kind::Selector | Kind::When);
        };
        let can_skip = rule.can_skip(any_can_skip, all_can_skip);
        self.drafts[index as usize].op = Op::Control(self.add_control(index, rule));
        can_skip
    }

    fn children(&mut self, index: u32, scope: u32) -> Brood {
        let NodeInfo { kind, document, item, .. } = self.unit.nodes[index as usize];
        let standing = if kind == Kind::ReactiveSelector { Standing::Branch } else { Standing::Plain };
        let mut brood = Brood { any_can_skip: false, all_can_skip: true, ranks: Vec::new() };
        for child in self.unit.library.documents[document as usize].children(item) {
            let (can_skip, rank) = self.node(document, child, scope, index, standing);
            brood.any_can_skip |= can_skip;
            brood.all_can_skip &= can_skip;
            if matches!(kind, Kind::RandomSequence | Kind::RandomSelector | Kind::Utility) {
                brood.ranks.push(rank);
            }
        }
        brood
    }

    fn add_control(&mut self, node: u32, rule: Rule) -> u32 {
        self.controls.push(Control { rule, node, regions: Default::default(), frames: 0..0, own: 0 });
        self.controls.len() as u32 - 1
    }
}
