//! Gives every node its jumps and its frames.

use std::sync::Arc;

use super::expand::{Draft, Expanded};
use super::rules::decisive;
use crate::base::kind::Kind;
use crate::base::status::Outcome::{self, Failure, Running, Skipped, Success};
use crate::read::outline::child_indexes;
use crate::run::program::{
    Control, Instruction, LENDS, Link, NONE, NodeInfo, Op, Program, Region, Rule, Targets,
};

/// Where a node starts and which frames it uses, its guard included.
#[derive(Clone, Copy, Default)]
struct Plan {
    entry: u32,
    /// Its frames, not counting that of the region that it stands in.
    first_frame: u32,
    frames: u32,
}

struct Emitter {
    nodes: Vec<NodeInfo>,
    drafts: Vec<Draft>,
    controls: Vec<Control>,
    plans: Vec<Plan>,
    code: Vec<Instruction<u32>>,
    links: Vec<Link>,
}

/// Leaves in the result are the numbers that the binder gave them.
pub(super) fn emit(expanded: Expanded) -> Program<u32> {
    let Expanded { mut shape, drafts, mut controls, customs, slots } = expanded;
    let mut first_frame = 1;
    for control in controls.iter_mut().filter(|control| control.rule.outlives_runs()) {
        control.own = first_frame;
        first_frame += 1;
    }
    let count = drafts.len() as u32;
    let mut emitter = Emitter {
        nodes: std::mem::take(&mut shape.nodes),
        plans: (0..count).map(|entry| Plan { entry, first_frame, frames: 0 }).collect(),
        code: drafts.iter().map(|draft| instruction(draft.op)).collect(),
        links: (0..count).map(link).collect(),
        drafts,
        controls,
    };
    let is_plain_leaf = |draft: &Draft| matches!(draft.op, Op::Leaf(_)) && draft.guard == NONE;
    let others: Vec<u32> =
        (0..count).filter(|&node| !is_plain_leaf(&emitter.drafts[node as usize])).collect();
    others.iter().rev().for_each(|&node| emitter.plan(node));
    others.iter().for_each(|&node| emitter.place(node));

    let top = emitter.through_subtrees(0);
    let reactive_root = match emitter.code[top as usize].op {
        Op::Control(index) if emitter.plans[0].entry == top => emitter.controls.get(index as usize),
        _ => None,
    };
    let reactive_root = reactive_root
        .filter(|root| matches!(root.rule, Rule::Reactive { can_skip: false, .. }))
        .map(|root| root.regions[0]);
    let Emitter { nodes, controls, plans, code, links, .. } = emitter;
    (shape.nodes, shape.links) = (nodes, links);
    let (entry, frames) = (plans[0].entry, (first_frame + plans[0].frames) as usize);
    Program {
        code: code.into(),
        entry,
        reactive_root,
        controls: controls.into(),
        customs: customs.into(),
        frames,
        slots,
        shape: Arc::new(shape),
    }
}

fn instruction(op: Op<u32>) -> Instruction<u32> {
    Instruction { op, targets: Targets::EXITS, gate: NONE, takeover: 0 }
}

fn link(node: u32) -> Link {
    Link { node, up: NONE, passes: [None; 4] }
}

/// What a child's outcomes make of a parent that is derived or reactive. `None`: on to the next child.
fn passes(parent: Kind, is_first: bool, is_last: bool) -> [Option<Outcome>; 4] {
    let onwards = |otherwise| is_last.then_some(otherwise);
    let [success, failure, skipped] = match parent {
        Kind::SubTree => [Success, Failure, Skipped].map(Some),
        Kind::Non => [Failure, Success, Skipped].map(Some),
        Kind::ForceSuccess => [Success, Success, Skipped].map(Some),
        Kind::ForceFailure => [Failure, Failure, Skipped].map(Some),
        Kind::When if is_first => [None, Some(Failure), Some(Failure)],
        _ if decisive(parent) == Success => [Some(Success), onwards(Failure), onwards(Failure)],
        _ => [onwards(Success), Some(Failure), onwards(Success)],
    };
    [success, failure, Some(Running), skipped]
}

fn children(nodes: &[NodeInfo], node: u32) -> impl Iterator<Item = u32> + '_ {
    child_indexes(node, |index| nodes[index as usize].end)
}

impl Emitter {
    fn rule(&self, node: u32) -> Option<&Rule> {
        match self.drafts[node as usize].op {
            Op::Control(index) => self.controls.get(index as usize).map(|control| &control.rule),
            Op::Leaf(_) => None,
        }
    }

    fn is_derived(&self, node: u32) -> bool {
        matches!(self.drafts[node as usize].op, Op::Control(NONE))
    }

    /// Where a node starts, inside its guard if it has one.
    fn inner_entry(&self, node: u32) -> u32 {
        if self.is_derived(node) { self.plans[node as usize + 1].entry } else { self.nodes[node as usize].pc }
    }

    /// How many of a node's first children may be ticked while a later one is running.
    fn overlapping(&self, node: u32) -> usize {
        match self.nodes[node as usize].kind {
            Kind::When => 2,
            Kind::ReactiveSequence | Kind::ReactiveSelector => usize::MAX,
            _ if self.rule(node).is_some_and(Rule::is_concurrent) => usize::MAX,
            _ => 0,
        }
    }

    /// The frames of a control's regions, and its scratch frames.
    fn own_frames(&self, node: u32) -> (u32, u32) {
        self.rule(node).map_or((0, 0), |rule| {
            let children = children(&self.nodes, node).count() as u32;
            (if rule.is_concurrent() { children } else { children.min(1) }, rule.scratch_frames(children))
        })
    }

    /// Bottom up: children's frames are laid out from 0, and moved when their parent is placed.
    fn plan(&mut self, node: u32) {
        let (mut offset, mut frames, overlapping) = (0, 0, self.overlapping(node));
        for (position, child) in children(&self.nodes, node).enumerate() {
            offset = if position < overlapping { frames } else { offset };
            self.plans[child as usize].first_frame = offset;
            frames = frames.max(offset + self.plans[child as usize].frames);
        }
        let (regions, scratch) = self.own_frames(node);
        let is_guarded = self.drafts[node as usize].guard != NONE;
        let entry = if is_guarded { node } else { self.inner_entry(node) };
        let plan = &mut self.plans[node as usize];
        (plan.entry, plan.frames) = (entry, u32::from(is_guarded) + regions + scratch + frames);
    }

    /// Top down: the parent has set this node's targets, gate and first frame.
    fn place(&mut self, node: u32) {
        let mut frame = self.plans[node as usize].first_frame;
        let Draft { op, guard, .. } = self.drafts[node as usize];
        if guard != NONE {
            self.nodes[node as usize].pc = self.code.len() as u32;
            self.code[node as usize].op = Op::Control(guard);
            self.code.push(instruction(op));
            self.links.push(link(node));
            let region = Region { entry: self.inner_entry(node), frame, size: self.size(node) };
            let guard = &mut self.controls[guard as usize];
            (guard.regions, guard.frames) = ([region].into(), frame..frame + 1);
            frame += 1;
        }
        let Op::Control(index) = op else { return };
        let (regions, scratch) = self.own_frames(node);
        for child in children(&self.nodes, node) {
            self.plans[child as usize].first_frame += frame + regions + scratch;
        }
        let is_reactive = matches!(self.rule(node), Some(Rule::Reactive { .. }));
        if index == NONE || is_reactive {
            self.chain_children(node);
        }
        if index != NONE {
            let region = |(position, child): (usize, u32)| Region {
                entry: self.plans[child as usize].entry,
                frame: frame + (position as u32).min(regions - 1),
                size: self.size(child),
            };
            let called = children(&self.nodes, node)
                .take(if is_reactive { 1 } else { usize::MAX })
                .enumerate()
                .map(region)
                .collect();
            let control = &mut self.controls[index as usize];
            (control.regions, control.frames) = (called, frame..frame + regions);
            if scratch > 0 {
                control.own = frame + regions;
            }
        }
    }

    fn size(&self, node: u32) -> u32 {
        self.nodes[node as usize].end - node
    }

    /// Makes the children jump to each other, and out of the node.
    fn chain_children(&mut self, node: u32) {
        let NodeInfo { kind, pc, end, .. } = self.nodes[node as usize];
        let Instruction { targets, mut gate, .. } = self.code[pc as usize];
        let (exits, up) = if self.is_derived(node) { (targets, pc) } else { (Targets::EXITS, NONE) };
        let branches = self.overlapping(node);
        for (position, child) in children(&self.nodes, node).enumerate() {
            let (entry, next) = (self.plans[child as usize].entry, self.nodes[child as usize].end);
            let passes = passes(kind, position == 0, next == end);
            let target = |outcome: Outcome| match passes[outcome as usize] {
                Some(passed) => exits.after(passed).unwrap_or(NONE),
                None => self.plans[next as usize].entry,
            };
            let targets =
                Targets { success: target(Success), failure: target(Failure), skipped: target(Skipped) };
            gate = if position < branches { entry } else { gate };
            (self.code[child as usize].targets, self.code[child as usize].gate) = (targets, gate);
            self.links[child as usize] = Link { node: child, up, passes };
            if position == 1 && self.drafts[node as usize].preempts {
                self.code[entry as usize].takeover = child;
            } else if kind == Kind::ReactiveSelector && self.is_guarded_when(child) {
                self.code[entry as usize].takeover = LENDS;
            }
        }
    }

    /// The node itself, or for a sub-tree the first node below it that is not one.
    fn through_subtrees(&self, node: u32) -> u32 {
        (node..).find(|&node| self.nodes[node as usize].kind != Kind::SubTree).unwrap_or(node)
    }

    fn is_guarded_when(&self, branch: u32) -> bool {
        matches!(self.rule(self.through_subtrees(branch)), Some(Rule::Reactive { borrows: true, .. }))
    }
}
