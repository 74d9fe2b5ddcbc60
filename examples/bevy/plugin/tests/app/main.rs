//! The plugin in a real `App`.

mod assets;
#[cfg(feature = "debugger")]
mod debugger;
mod halting;
mod keys;
mod saves;
mod schedules;
mod sleep;
mod squads;
mod stage;
mod tasks;
