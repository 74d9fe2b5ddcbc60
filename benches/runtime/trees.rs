//! The workloads' trees. The peers' are translated from these.

use tickwood::{Kind, Library, Node};

fn is(bit: u32) -> Node {
    Node::leaf("Is").with("bit", bit)
}

fn act(number: u32) -> Node {
    Node::leaf("Act").with("number", number)
}

fn work(number: u32, ticks: u32) -> Node {
    Node::leaf("Work").with("number", number).with("ticks", ticks)
}

pub fn guard() -> Node {
    let guarded = [vec![is(0), act(1)], vec![is(1), is(2), act(2)], vec![is(3), act(3)]];
    Node::selector(guarded.map(Node::sequence).into_iter().chain([act(4)]))
}

fn blocks(count: u32, action: fn(u32) -> Node) -> Node {
    let block = |i| {
        Node::sequence([
            is(2 * i % 40),
            is(2 * i % 40 + 1),
            action(3 * i),
            action(3 * i + 1),
            action(3 * i + 2),
        ])
    };
    Node::selector((0..count).map(block))
}

pub fn wide() -> Node {
    blocks(20, act)
}

pub fn crowd() -> Node {
    blocks(20, |number| work(number, 5))
}

/// The blocks of `wide`, up to about this many nodes.
pub fn large(nodes: u32) -> Node {
    blocks(nodes / 6, act)
}

pub fn resume(depth: usize) -> Node {
    (0..depth).fold(work(1, 100), |below, _| Node::sequence([below]))
}

pub fn reactive(guarded: Kind) -> Node {
    let alarms = (0..4).map(|bit| Node::new(guarded, [is(bit), act(bit)]));
    Node::reactive_selector(alarms.chain([Node::leaf("Endless").with("number", 9)]))
}

pub fn blackboard() -> Node {
    Node::leaf("Add").with("total", "{total}").with("step", "{step}").with("sum", "{total}")
}

pub const NPC: &str = include_str!("npc.xml");

/// `npc` in the nodes that both peers have, with the same leaves in the same places.
pub fn npc_for_peers() -> Node {
    fn simplify(node: &Node, library: &Library) -> Node {
        let children = node.children().iter().map(|child| simplify(child, library));
        match node.kind() {
            Kind::SubTree => simplify(&library.node(node.tag()).expect("a tree of npc.xml"), library),
            Kind::Leaf if node.tag() == "Endless" => act(20),
            Kind::Leaf => node.clone(),
            Kind::Non => Node::new(Kind::Non, children),
            Kind::Selector | Kind::ReactiveSelector | Kind::RandomSelector => Node::selector(children),
            _ => Node::sequence(children),
        }
    }
    let mut library = Library::new();
    library.add_xml("npc.xml", NPC).expect("npc.xml is sound");
    simplify(&Node::subtree("Npc"), &library)
}

/// An attribute that is a number.
pub fn number(leaf: &Node, attribute: &str) -> u32 {
    leaf.attributes()
        .find(|&(name, _)| name == attribute)
        .and_then(|(_, value)| value.parse().ok())
        .unwrap_or(0)
}
