//! Moving agents to an edited tree.

use tickwood::{Agent, Node, Tree};

use crate::ours::Task;
use crate::world::{DT, Draw, World};

fn compile(root: &Node) -> Tree<Task> {
    Tree::from_node(root).expect("the workloads' trees are sound")
}

/// A tree, and the same with a new first branch, which renumbers every other node.
fn versions(root: Node) -> [Node; 2] {
    let mut edited = root.clone();
    edited.children_mut().insert(0, Node::leaf("Is").with("bit", 41));
    [edited, root]
}

/// Agents that have been ticked, and are out of step with each other.
fn under_way(tree: &Tree<Task>, agents: u64) -> Vec<Agent<Task>> {
    let agent = |seed| {
        let (mut agent, mut world) = (tree.spawn(seed), World::new(seed));
        for _ in 0..=seed % 13 {
            world.redraw(Draw::OneBlock);
            agent.tick(&mut world, DT);
        }
        agent
    };
    (0..agents).map(agent).collect()
}

fn move_all(agents: &mut [Agent<Task>], tree: &Tree<Task>) -> u64 {
    let mut world = World::new(0);
    agents.iter_mut().for_each(|agent| agent.reload(tree, &mut world));
    agents.iter().filter(|agent| agent.is_running()).count() as u64
}

/// Each call loads the other version afresh and moves all agents to it, so it includes matching the two trees.
pub fn crowd(root: Node, agents: u64) -> impl FnMut() -> u64 {
    let mut agents = under_way(&compile(&root), agents);
    let mut versions = versions(root).into_iter().cycle();
    move || move_all(&mut agents, &compile(&versions.next().expect("it never ends")))
}

/// Each call moves one agent with so many `$` keys to the other of two loaded trees.
pub fn squad_keys(keys: u64) -> impl FnMut() -> u64 {
    let count = |key| Node::leaf("Act").with("number", 1).with("_post", format!("$key{key} := 1"));
    let trees = versions(Node::sequence((0..keys).map(count))).map(|root| compile(&root));
    let mut agents = under_way(&trees[1], 1);
    let mut trees = trees.into_iter().cycle();
    move || move_all(&mut agents, &trees.next().expect("it never ends"))
}
