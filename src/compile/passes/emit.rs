//! Gives every node its jumps and its frames.

use std::sync::Arc;

use super::LeafId;
use super::expanded::{Draft, Expanded};
use crate::base::index::{Id, Table};
use crate::base::kind::{Flow, Kind, Rechecks};
use crate::base::status::Outcome::{self, Failure, Running, Skipped, Success};
use crate::run::nodes::{NodeId, NodeTable};
use crate::run::program::{
    Control, ControlId, FrameId, Instruction, Link, Listener, Op, Pc, Program, Region, Rule, Shape, Takeover,
    Targets,
};

/// Where a node starts and which frames it uses, its guard included.
#[derive(Clone, Copy)]
struct Plan {
    entry: Pc,
    /// Its first frame, not counting that of the region that it stands in.
    first_frame: FrameId,
    frames: u32,
}

/// The frames that a control has between that of its guard and those of its children.
#[derive(Clone, Copy, Default)]
struct ControlFrames {
    regions: usize,
    scratch: usize,
}

struct Emitter<'a> {
    nodes: &'a NodeTable,
    drafts: Table<NodeId, Draft>,
    controls: Table<ControlId, Control>,
    plans: Table<NodeId, Plan>,
    own_pcs: Table<NodeId, Pc>,
    code: Table<Pc, Instruction<LeafId>>,
    links: Table<Pc, Link>,
}

pub(super) fn emit(expanded: Expanded) -> Program<LeafId> {
    let Expanded { nodes, drafts, mut controls, customs, keys, lodgers, uses, slots, typing } = expanded;
    for control in controls.iter_mut() {
        control.rule.each_script(&mut |script, _| script.find_shortcut(&typing));
    }
    let mut first_frame = FrameId::ROOT.plus(1);
    for control in controls.iter_mut().filter(|control| control.rule.needs().lasting.is_some()) {
        control.own = first_frame;
        first_frame = first_frame.plus(1);
    }
    let mut emitter = Emitter {
        nodes: &nodes,
        plans: drafts.ids().map(|node| Plan { entry: Pc::of(node), first_frame, frames: 0 }).collect(),
        own_pcs: drafts.ids().map(Pc::of).collect(),
        code: drafts.iter().map(|draft| instruction(draft.op)).collect(),
        links: drafts.ids().map(link).collect(),
        drafts,
        controls,
    };
    let is_plain_leaf = |draft: &Draft| matches!(draft.op, Op::Leaf(_)) && draft.guard.is_none();
    let others: Vec<NodeId> =
        emitter.drafts.ids().filter(|&node| !is_plain_leaf(&emitter.drafts[node])).collect();
    others.iter().rev().for_each(|&node| emitter.plan(node));
    others.iter().for_each(|&node| emitter.place(node));

    let reactive_root = emitter.reactive_root();
    let repeats = |&node: &NodeId| emitter.rule(node).is_some_and(|rule| rule.needs().repeats());
    let repeaters = others.into_iter().filter(repeats).collect();
    let Emitter { controls, plans, own_pcs, code, links, .. } = emitter;
    let listeners = controls.iter().filter_map(listener).collect();
    let root = plans[NodeId::ROOT];
    let frames = first_frame.index() + root.frames as usize;
    let shape = Arc::new(Shape {
        nodes: Arc::new(nodes),
        own_pcs,
        repeaters,
        links,
        keys,
        lodgers,
        uses,
        typing,
        lookups: Default::default(),
    });
    let program = Program {
        code,
        entry: root.entry,
        reactive_root,
        controls,
        customs,
        listeners,
        frames,
        slots,
        shape,
        reload_notes: Default::default(),
    };
    if cfg!(debug_assertions) {
        program.assert_invariants();
    }
    program
}

fn instruction(op: Op<LeafId>) -> Instruction<LeafId> {
    Instruction { op, targets: Targets::EXITS, gate: Pc::NOWHERE, takeover: Takeover::Later }
}

fn listener(control: &Control) -> Option<Listener> {
    let Rule::OnEvent(rule) = &control.rule else { return None };
    Some(Listener { slot: rule.slot, frame: control.own })
}

fn link(node: NodeId) -> Link {
    Link { node, up: None, passes: [None; 4] }
}

/// What a child's outcomes make of a parent that is derived or reactive. `None`: on to the next child.
fn passes(parent: Flow, is_first: bool, is_last: bool) -> [Option<Outcome>; 4] {
    let onwards = |otherwise| is_last.then_some(otherwise);
    let [success, failure, skipped] = match parent.list() {
        Some(list) if list.rechecks == Rechecks::FirstChild && is_first => {
            [None, Some(Failure), Some(Failure)]
        }
        Some(list) if list.decisive == Success => [Some(Success), onwards(Failure), onwards(Failure)],
        Some(_) => [onwards(Success), Some(Failure), onwards(Success)],
        None => [Success, Failure, Skipped].map(|outcome| Some(parent.map(outcome))),
    };
    [success, failure, Some(Running), skipped]
}

impl Emitter<'_> {
    fn kind(&self, node: NodeId) -> Kind {
        self.nodes.node(node).kind()
    }

    fn control(&self, node: NodeId) -> Option<&Control> {
        let Op::Control(control) = self.drafts[node].op else { return None };
        Some(&self.controls[control])
    }

    fn rule(&self, node: NodeId) -> Option<&Rule> {
        self.control(node).map(|control| &control.rule)
    }

    fn is_derived(&self, node: NodeId) -> bool {
        matches!(self.drafts[node].op, Op::Derived)
    }

    /// Where a node starts, inside its guard if it has one.
    fn inner_entry(&self, node: NodeId) -> Pc {
        if self.is_derived(node) { self.plans[node.plus(1)].entry } else { self.own_pcs[node] }
    }

    /// How many of a node's first children start a branch, which has frames that no earlier child uses.
    fn branches(&self, node: NodeId) -> usize {
        if self.rule(node).is_some_and(|rule| rule.needs().is_concurrent()) {
            return usize::MAX;
        }
        match self.kind(node).flow().list().map_or(Rechecks::Nothing, |list| list.rechecks) {
            Rechecks::Nothing => 0,
            // The condition, and the body.
            Rechecks::FirstChild => 2,
            Rechecks::Everything => usize::MAX,
        }
    }

    fn control_frames(&self, node: NodeId) -> ControlFrames {
        let Some(needs) = self.rule(node).map(Rule::needs) else { return ControlFrames::default() };
        let children = self.nodes.children(node).count();
        let regions = if needs.is_concurrent() { children } else { children.min(1) };
        ControlFrames { regions, scratch: needs.scratch_frames(children) }
    }

    /// Bottom up: children's frames are laid out from 0, and moved when their parent is placed.
    fn plan(&mut self, node: NodeId) {
        let branches = self.branches(node);
        let (mut offset, mut frames) = (0, 0);
        for (position, child) in self.nodes.children(node).enumerate() {
            if position < branches {
                offset = frames;
            }
            self.plans[child].first_frame = FrameId::new(offset);
            frames = frames.max(offset + self.plans[child].frames as usize);
        }
        let ControlFrames { regions, scratch } = self.control_frames(node);
        let is_guarded = self.drafts[node].guard.is_some();
        self.plans[node].entry = if is_guarded { Pc::of(node) } else { self.inner_entry(node) };
        self.plans[node].frames = (usize::from(is_guarded) + regions + scratch + frames) as u32;
    }

    /// Top down: the parent has set this node's targets, gate and first frame.
    fn place(&mut self, node: NodeId) {
        let mut frame = self.plans[node].first_frame;
        if let Some(guard) = self.drafts[node].guard {
            self.place_guard(node, guard, frame);
            frame = frame.plus(1);
        }
        let frames = self.control_frames(node);
        for child in self.nodes.children(node) {
            let offset = self.plans[child].first_frame.index();
            self.plans[child].first_frame = frame.plus(frames.regions + frames.scratch + offset);
        }
        let is_reactive = matches!(self.rule(node), Some(Rule::Reactive { .. }));
        if is_reactive || self.is_derived(node) {
            self.chain_children(node);
        }
        let Op::Control(control) = self.drafts[node].op else { return };
        let heading = self.nodes.children(node).next().filter(|_| self.kind(node) == Kind::OnEvent);
        let heading = heading.and_then(|first| self.cooldown_heading(first));
        if let Rule::OnEvent(rule) = &mut self.controls[control].rule {
            rule.unless_cooling = heading;
        }
        let region = |(position, child): (usize, NodeId)| Region {
            entry: self.plans[child].entry,
            frame: frame.plus(position.min(frames.regions - 1)),
            size: self.size(child),
        };
        let called = self.nodes.children(node).take(if is_reactive { 1 } else { usize::MAX });
        self.controls[control].regions = called.enumerate().map(region).collect();
        self.controls[control].frames = frame..frame.plus(frames.regions);
        if frames.scratch > 0 {
            debug_assert!(self.controls[control].own == FrameId::ROOT, "it has lasting and scratch frames");
            self.controls[control].own = frame.plus(frames.regions);
        }
    }

    /// Moves a node's own instruction to the end of the code, and puts its guard in its place.
    fn place_guard(&mut self, node: NodeId, guard: ControlId, frame: FrameId) {
        self.own_pcs[node] = self.code.push(instruction(self.drafts[node].op));
        self.links.push(link(node));
        self.code[Pc::of(node)].op = Op::Control(guard);
        let region = Region { entry: self.inner_entry(node), frame, size: self.size(node) };
        self.controls[guard].regions = [region].into();
        self.controls[guard].frames = frame..frame.plus(1);
    }

    fn size(&self, node: NodeId) -> u32 {
        (self.nodes.node(node).end().index() - node.index()) as u32
    }

    /// Makes the children jump to each other, and out of the node.
    fn chain_children(&mut self, node: NodeId) {
        let (parent, pc) = (self.nodes.node(node), self.own_pcs[node]);
        let Instruction { targets, mut gate, .. } = self.code[pc];
        let (exits, up) = if self.is_derived(node) { (targets, Some(pc)) } else { (Targets::EXITS, None) };
        let branches = self.branches(node);
        for (position, child) in self.nodes.children(node).enumerate() {
            let (entry, next) = (self.plans[child].entry, self.nodes.node(child).end());
            let passes = passes(parent.kind().flow(), position == 0, next == parent.end());
            let target = |outcome: Outcome| match passes[outcome as usize] {
                Some(passed) => exits.after(passed).unwrap_or(Pc::NOWHERE),
                None => self.plans[next].entry,
            };
            let targets =
                Targets { success: target(Success), failure: target(Failure), skipped: target(Skipped) };
            if position < branches {
                gate = entry;
            }
            self.code[Pc::of(child)].targets = targets;
            self.code[Pc::of(child)].gate = gate;
            self.links[Pc::of(child)] = Link { node: child, up, passes };
            if position == 1 && self.drafts[node].preempts {
                self.code[entry].takeover =
                    self.cooldown_heading(child).map_or(Takeover::Now, Takeover::UnlessCooling);
            } else if parent.kind() == Kind::ReactiveSelector && self.decides_takeover(child) {
                self.code[entry].takeover = Takeover::Offered;
            }
        }
    }

    /// The node itself, or its first child, and so on for as long as those are of one of these kinds.
    fn first_below(&self, mut node: NodeId, kinds: &[Kind]) -> NodeId {
        while kinds.contains(&self.kind(node)) {
            node = node.plus(1);
        }
        node
    }

    /// The `Cooldown` that the body of a `When` or an `OnEvent` starts with, if it does.
    fn cooldown_heading(&self, body: NodeId) -> Option<ControlId> {
        let head = self.first_below(body, &[Kind::Sequence, Kind::SubTree]);
        let Op::Control(control) = self.drafts[head].op else { return None };
        matches!(self.controls[control].rule, Rule::Cooldown(_)).then_some(control)
    }

    fn decides_takeover(&self, branch: NodeId) -> bool {
        let rule = self.rule(self.first_below(branch, &[Kind::SubTree]));
        matches!(rule, Some(Rule::Reactive { takes_over: true, .. } | Rule::OnEvent(_)))
    }

    fn reactive_root(&self) -> Option<Region> {
        let top = self.first_below(NodeId::ROOT, &[Kind::SubTree]);
        let is_unguarded = self.plans[NodeId::ROOT].entry == self.own_pcs[top];
        let root = self.control(top).filter(|_| is_unguarded)?;
        matches!(root.rule, Rule::Reactive { can_skip: false, .. }).then(|| root.regions[0])
    }
}
