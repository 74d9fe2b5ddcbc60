//! The game without the plugin. Programs depend on these names, and the example's command uses none of them.

pub mod game;
pub mod glue;

use std::path::Path;

use bevy_app::{App, TaskPoolPlugin};

/// The game of [`game`] and [`glue`] with no entities yet, watching the trees in the folder `assets`.
pub fn app(assets: &Path) -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), crate::corridor::watched_assets(assets), glue::plugin));
    app
}
