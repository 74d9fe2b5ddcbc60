//! A headless Bevy game: guards patrol a corridor and chase intruders. [`glue`] is the file to copy.
#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod game;
pub mod glue;

use std::path::Path;

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::AssetPlugin;

/// The game with no entities yet, watching the trees in the folder `assets`.
pub fn app(assets: &Path) -> App {
    let assets = AssetPlugin {
        file_path: assets.to_string_lossy().into_owned(),
        watch_for_changes_override: Some(true),
        ..AssetPlugin::default()
    };
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), assets, glue::plugin));
    app
}
