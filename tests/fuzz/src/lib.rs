//! What the targets share.

mod actor;
mod damage;
mod edit;

pub use actor::{Actor, Ledger, Play, acted, save_types};
pub use damage::damage;
pub use edit::edit;
use tickwood::Diagnostic;

/// A valid file with every kind of node.
pub const EVERY_KIND: &str = include_str!("../seeds/xml/every_kind.xml");

/// Renders each message, which must name its file.
pub fn show(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        let text = diagnostic.to_string();
        assert!(!diagnostic.file().is_empty() && text.contains(diagnostic.file()), "{text}");
        assert!(!diagnostic.message().is_empty() && diagnostic.line() != Some(0), "{text}");
    }
}
