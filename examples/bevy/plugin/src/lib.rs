#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

mod brain;
#[cfg(feature = "debugger")]
mod debugger;
mod file;
mod folder;
mod leaves;
mod plugin;
mod profile;
mod source;
mod squad;
mod task;
mod think;
mod trees;
mod turn;

pub use brain::{Brain, TreeFinished};
#[cfg(feature = "debugger")]
pub use debugger::{DebuggerPlugin, LiveDebugger};
pub use file::TreeFile;
pub use leaves::{AsLeaf, Cx, Leaves};
pub use plugin::{TickwoodPlugin, TickwoodSystems};
pub use profile::profile;
pub use squad::{InSquad, SquadKeys, SquadMembers};
pub use task::Task;
pub use tickwood;
pub use trees::Trees;

/// What most games need. It leaves out the port [`tickwood::In`], because Bevy's prelude has an `In` too.
pub mod prelude {
    pub use tickwood::{InKey, InOut, Out, Status, Tick};

    pub use crate::{
        Brain, Cx, InSquad, Leaves, SquadKeys, Task, TickwoodPlugin, TickwoodSystems, TreeFinished, Trees,
    };
}

/// A leaf that panics must not make every later lock panic too.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
