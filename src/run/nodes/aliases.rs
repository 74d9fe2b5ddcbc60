//! The several names that `#[serde(alias)]` gives one of the game's leaves.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::NodeTable;

type Names = HashMap<&'static str, &'static str>;

/// Only restoring and reloading ask, so a load does not pay for it.
pub(super) type Aliases = LazyLock<Names>;

impl NodeTable {
    /// `find` gives each alias with the name that stands for it.
    pub fn learn_aliases_from(&self, find: fn() -> Names) {
        self.aliases.get_or_init(|| LazyLock::new(find));
    }

    /// The name that stands for all of a leaf's names, if `tag` is another of them.
    pub fn main_name(&self, tag: &str) -> Option<&'static str> {
        self.aliases.get()?.get(tag).copied()
    }
}
