//! Behaviour trees that play Mario: their leaves, their world, and the loop that runs them.

mod action;
mod condition;
#[cfg(test)]
mod fair_play;
mod gap_walk;
mod memory;
mod mind;
mod player;
mod senses;
#[cfg(test)]
mod tests;
mod world;

pub use action::Action;
pub use condition::Condition;
pub use player::{LEVELS_IN_A_MAPSET, Player, Run, SUBTREES};
pub use world::World;

/// Every leaf that a Mario tree may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
pub enum MarioLeaf {
    /// A question, which takes no frame.
    Condition(Condition),
    /// Buttons to hold, or a path to plan.
    Action(Action),
}

tickwood::leaf_groups!(impl Leaf<World> for MarioLeaf { Condition, Action });
