//! The workloads on bonsai-bt and behavior-tree-lite, each used in its fastest way.

use std::any::Any;
use std::collections::HashMap;

use behavior_tree_lite as lite;
use bonsai_bt as bonsai;
use tickwood::{Kind, Node, Status};

use crate::trees::number;
use crate::world::{Brain, DT, KEYS, World};

/// A leaf that needs no blackboard.
#[derive(Clone, Copy)]
pub enum Plain {
    Is(u32),
    Act(u32),
    Work(u32, u32),
    Endless(u32),
}

impl Plain {
    /// `None` for `Add`.
    fn of(leaf: &Node) -> Option<Plain> {
        Some(match leaf.tag() {
            "Is" => Plain::Is(number(leaf, "bit")),
            "Act" => Plain::Act(number(leaf, "number")),
            "Work" => Plain::Work(number(leaf, "number"), number(leaf, "ticks")),
            "Endless" => Plain::Endless(number(leaf, "number")),
            _ => return None,
        })
    }

    #[inline(always)]
    fn run(self, world: &mut World) -> Status {
        match self {
            Plain::Is(bit) => world.is(bit).into(),
            Plain::Work(number, ticks) => world.work(number, ticks),
            Plain::Act(number) | Plain::Endless(number) => {
                world.act(number.into());
                if matches!(self, Plain::Act(_)) { Status::Success } else { Status::Running }
            }
        }
    }
}

#[derive(Clone)]
pub struct BonsaiLeaf {
    plain: Option<Plain>,
    /// Reports `Running` for a success that would end the tree. See [`Bonsai::new`].
    keeps_tree_alive: bool,
}

#[derive(Clone)]
pub struct Bonsai(bonsai::BT<BonsaiLeaf, HashMap<&'static str, u32>>);

impl Bonsai {
    /// A finished tree needs `reset_bt`, which clones all of it. So a tree with nothing to resume gets a
    /// memoryless root and last actions that report `Running`, and only the branches that it visits are cloned.
    pub fn new(root: &Node) -> Bonsai {
        fn has_work(node: &Node) -> bool {
            node.tag() == "Work" || node.children().iter().any(has_work)
        }
        let is_memoryless = !has_work(root);
        let tree = match Bonsai::translate(root, is_memoryless) {
            bonsai::Select(branches) if is_memoryless => bonsai::Behavior::MemorylessSelector(branches),
            tree => tree,
        };
        let has_keys = root.to_xml("").contains("<Add ");
        Bonsai(bonsai::BT::new(tree, KEYS.into_iter().filter(|_| has_keys).collect()))
    }

    fn translate(node: &Node, ends_tree: bool) -> bonsai::Behavior<BonsaiLeaf> {
        let is_selector = matches!(node.kind(), Kind::Selector | Kind::ReactiveSelector);
        let child = |(index, child)| {
            Bonsai::translate(child, ends_tree && (is_selector || index + 1 == node.children().len()))
        };
        let mut children: Vec<_> = node.children().iter().enumerate().map(child).collect();
        match node.kind() {
            Kind::Leaf => bonsai::Action(BonsaiLeaf { plain: Plain::of(node), keeps_tree_alive: ends_tree }),
            Kind::Non => bonsai::Invert(Box::new(children.remove(0))),
            _ if is_selector => bonsai::Select(children),
            _ => bonsai::Sequence(children),
        }
    }
}

impl Brain for Bonsai {
    #[inline(never)]
    fn tick(&mut self, world: &mut World) {
        let event: bonsai::Event = bonsai::UpdateArgs { dt: DT.as_secs_f64() }.into();
        self.0.tick(&event, &mut |args, keys| {
            let status = args.action.plain.map(|plain| plain.run(world)).unwrap_or_else(|| {
                keys.insert(KEYS[0].0, world.add(keys[KEYS[0].0], keys[KEYS[1].0]));
                Status::Success
            });
            match status {
                Status::Success if !args.action.keeps_tree_alive => (bonsai::Success, args.dt),
                Status::Failure => (bonsai::Failure, args.dt),
                _ => bonsai::RUNNING,
            }
        });
        if self.0.is_finished() {
            self.0.reset_bt();
        }
    }
}

pub struct Lite(lite::BehaviorNodeContainer, lite::Context);

/// A leaf reaches the world through a callback that returns a box. Boxes of these take no allocation.
struct Succeeded;
struct StillRunning;

impl lite::BehaviorNode for Plain {
    fn tick(&mut self, world: lite::BehaviorCallback, _: &mut lite::Context) -> lite::BehaviorResult {
        match world(self) {
            None => lite::BehaviorResult::Fail,
            Some(answer) if answer.is::<Succeeded>() => lite::BehaviorResult::Success,
            Some(_) => lite::BehaviorResult::Running,
        }
    }
}

struct LiteAdd([lite::Symbol; 2]);

impl lite::BehaviorNode for LiteAdd {
    fn tick(&mut self, world: lite::BehaviorCallback, context: &mut lite::Context) -> lite::BehaviorResult {
        let [Some(&total), Some(&step)] = self.0.map(|key| context.get::<u32>(key)) else {
            return lite::BehaviorResult::Fail;
        };
        world(&(total, step));
        context.set(self.0[0], total.wrapping_add(step));
        lite::BehaviorResult::Success
    }
}

impl Lite {
    pub fn new(root: &Node) -> Lite {
        let mut context = lite::Context::default();
        KEYS.into_iter().for_each(|(key, value)| context.set(key, value));
        Lite(Lite::translate(root, &lite::Registry::default()), context)
    }

    fn translate(node: &Node, registry: &lite::Registry) -> lite::BehaviorNodeContainer {
        let behavior: Box<dyn lite::BehaviorNode> = match (node.kind(), Plain::of(node)) {
            (Kind::Leaf, Some(plain)) => Box::new(plain),
            (Kind::Leaf, None) => Box::new(LiteAdd(KEYS.map(|(key, _)| key.into()))),
            (Kind::When, _) => Box::new(lite::SequenceNode::default()),
            _ => registry.build(node.tag()).expect("it spells its composites as BehaviorTree.CPP does"),
        };
        let mut container = lite::BehaviorNodeContainer::new_raw(behavior);
        for child in node.children() {
            container.add_child(Lite::translate(child, registry)).expect("a composite takes its children");
        }
        container
    }
}

impl Brain for Lite {
    #[inline(never)]
    fn tick(&mut self, world: &mut World) {
        let mut reach = |request: &dyn Any| -> Option<Box<dyn Any>> {
            let Some(plain) = request.downcast_ref::<Plain>() else {
                let &(total, step) = request.downcast_ref()?;
                world.add(total, step);
                return None;
            };
            match plain.run(world) {
                Status::Success => Some(Box::new(Succeeded)),
                Status::Running => Some(Box::new(StillRunning)),
                Status::Failure => None,
            }
        };
        self.0.tick(&mut reach, &mut self.1);
    }
}
