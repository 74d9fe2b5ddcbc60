//! `<Keys>` and `extends`.

mod archetypes;
mod defaults;
mod mistakes;
mod ports;
mod writing;

use tickwood::{Library, Tree};

use crate::types::{Npc, types};

/// A file of version 4 whose main tree is `Main`.
fn file(trees: &str) -> String {
    format!("<root BTCPP_format='4' main_tree_to_execute='Main'>{trees}</root>")
}

fn tree(id: &str, keys: &str, nodes: &str) -> String {
    format!("<BehaviorTree ID='{id}'><Keys>{keys}</Keys>{nodes}</BehaviorTree>")
}

fn archetype(id: &str, base: &str, keys: &str) -> String {
    format!("<BehaviorTree ID='{id}' extends='{base}'><Keys>{keys}</Keys></BehaviorTree>")
}

fn library(trees: &str) -> Library {
    let mut library = Library::new();
    library.add_types(&types()).add_xml("npc.xml", &file(trees)).unwrap();
    library
}

fn load(trees: &str) -> Tree<Npc> {
    library(trees).main_tree().unwrap()
}

/// A number that a new agent starts with.
fn first(tree: &Tree<Npc>, key: &str) -> Option<f64> {
    tree.spawn(0).get(key).unwrap()
}
