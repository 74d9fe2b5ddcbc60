//! The arena's tests, as one binary.

mod commands;
mod paper;
mod rules;

fn tree(xml: &str) -> tickwood::Tree<arena::HeroLeaf> {
    tickwood::Tree::from_xml(xml).unwrap()
}
