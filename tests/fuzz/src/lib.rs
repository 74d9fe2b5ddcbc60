//! What the targets share.

mod actor;
mod damage;
mod edit;
mod types;

use std::sync::LazyLock;

pub use actor::{Actor, FRAME, Ledger, Play, acted};
pub use damage::damage;
pub use edit::{edit, mutate_xml};
use tickwood::{Agent, Diagnostic, Error, Tree};
pub use types::{new_library, save_types};

/// A valid file with every kind of node.
pub const EVERY_KIND: &str = include_str!("../seeds/xml/every_kind.xml");

/// The sub-trees of [`EVERY_KIND`].
const PARTS: [&str; 8] = ["Lists", "Branches", "Loops", "Timers", "Keys", "Events", "Routes", "Choices"];

/// A file and its tree for each part of [`EVERY_KIND`] alone, which is quick, and lastly for all together.
pub static TREES: LazyLock<Vec<(String, Tree<Actor>)>> = LazyLock::new(|| {
    let files = PARTS.into_iter().map(only).chain([EVERY_KIND.to_owned()]);
    files.map(|xml| (xml.clone(), compile(&xml).unwrap())).collect()
});

fn only(part: &str) -> String {
    let is_kept = |text: &&str, tag: &str| {
        PARTS.iter().all(|other| *other == part || !text.contains(&format!("<{tag} ID=\"{other}\"")))
    };
    let trees = EVERY_KIND.split_inclusive("</BehaviorTree>").filter(|tree| is_kept(tree, "BehaviorTree"));
    trees.flat_map(str::lines).filter(|line| is_kept(line, "SubTree")).collect()
}

/// A file's main tree, played by actors.
pub fn compile(xml: &str) -> Result<Tree<Actor>, Error> {
    acted(new_library().add_xml("main.xml", xml)?)
}

/// Each of an agent's keys, with its type and value.
pub fn keys_of<L>(agent: &Agent<L>) -> Vec<String> {
    agent.keys().iter().map(ToString::to_string).collect()
}

/// Renders each message, which must name its file.
pub fn show(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        let text = diagnostic.to_string();
        assert!(!diagnostic.file().is_empty() && text.contains(diagnostic.file()), "{text}");
        assert!(!diagnostic.message().is_empty() && diagnostic.line() != Some(0), "{text}");
    }
}
