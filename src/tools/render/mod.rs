//! Trees, profiles and traces as pictures and reports.

mod export;
mod graph;
mod heat_map;
mod layout;
mod overlay;
mod report;

pub use report::HtmlReport;

/// Users' text for SVG or HTML, in an element or a quoted attribute. XML forbids the characters that become spaces.
fn escape(text: &str) -> String {
    let allowed = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    quick_xml::escape::escape(allowed).into_owned()
}
