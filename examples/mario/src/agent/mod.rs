//! Behaviour trees that play Mario: their leaves, their world, and the loop that runs them.

mod action;
mod condition;
mod senses;
#[cfg(test)]
mod tests;
mod world;

pub use action::Action;
pub use condition::Condition;
pub use world::World;

/// How an action stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Done.
    Success,
    /// Impossible.
    Failure,
    /// Under way.
    Running,
}

impl From<bool> for Status {
    fn from(worked: bool) -> Status {
        if worked {
            Status::Success
        } else {
            Status::Failure
        }
    }
}
