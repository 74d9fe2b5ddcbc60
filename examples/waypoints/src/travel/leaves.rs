//! The four leaves of the paper's trees.

use tickwood::{In, InKey, Leaf, Out, Status, Tick};

use super::walker::Walker;
use crate::data::{Cell, Path};

/// The leaves that a travel tree may use.
#[derive(Debug, serde::Deserialize)]
pub enum Travel {
    /// Finds the way to the target, or fails if there is none.
    GeneratePath {
        /// Where to go.
        target: In<Cell>,
        /// Receives the way there.
        path: Out<Path>,
    },
    /// Succeeds if the walker stands on the target.
    AtTarget {
        /// Where to go.
        target: In<Cell>,
    },
    /// Sets the path's next cell as the waypoint or, once trained, draws one. This leaf learns.
    SetWaypoint {
        /// The way to the target.
        path: InKey<Path>,
        /// Receives the waypoint.
        waypoint: Out<Cell>,
    },
    /// Walks to the waypoint, one cell a tick. In training it goes where the player went instead.
    Move {
        /// Where to walk.
        waypoint: In<Cell>,
    },
}

impl Leaf<Walker<'_>> for Travel {
    fn tick(&self, walker: &mut Walker, tick: &mut Tick) -> Status {
        tick.attempt(|tick| self.try_tick(walker, tick))
    }

    fn learn(&self, walker: &mut Walker, _: &mut Tick) {
        if let Self::SetWaypoint { .. } = self {
            walker.learn();
        }
    }
}

impl Travel {
    fn try_tick(&self, walker: &mut Walker, tick: &mut Tick) -> Option<Status> {
        Some(match self {
            Self::GeneratePath { target, path } => {
                let found = walker.path_to(tick.get(target)?)?;
                tick.set(path, found);
                Status::Success
            }
            Self::AtTarget { target } => (walker.at() == tick.get(target)?).into(),
            Self::SetWaypoint { path, waypoint } => {
                let next = walker.next_waypoint(&tick.get(path)?, || tick.random())?;
                tick.set(waypoint, next);
                Status::Success
            }
            Self::Move { waypoint } => walker.move_to(tick.get(waypoint)?),
        })
    }
}
