//! Puts the page's files together into one that needs no other.

use serde::Serialize;

use super::ticks::{TickEncoder, TicksData};
use super::tree::TreeData;
use super::usage::{DifferenceData, UsageData};
use crate::tools::profile::{Comparison, SavedProfile};
use crate::tools::trace::Trace;

macro_rules! page_files {
    ($($name:literal)*) => { &[$(include_str!(concat!("page/", $name))),*] };
}

const BODY: &str = include_str!("page/body.html");
const STYLES: &[&str] = page_files!("theme.css" "frame.css" "map.css" "panels.css");
/// A module imports only from those before it. They become one, so no two may declare the same name.
const MODULES: &[&str] = page_files!(
    "dom.js" "format.js" "packed.js" "tree.js" "ticks.js" "why.js" "state.js" "folds.js" "marks.js"
    "signs.js" "looks.js" "layout.js" "camera.js" "map.js" "rows.js" "links.js" "table.js" "timeline.js"
    "changes.js" "xml.js" "connection.js" "breakpoints.js" "inspector.js" "board.js" "events.js" "faults.js"
    "agents.js" "mocks.js" "search.js" "header.js" "moves.js" "place.js" "feed.js" "actions.js" "keyboard.js" "main.js"
);

/// Only the page's own script and style run, and it can reach nothing but what is added to this.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; \
                      base-uri 'none'; form-action 'none'";
const ICON: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E\
                    %3Cpath d='M8 1 2 12h5v3h2v-3h5z' fill='%2315936a'/%3E%3C/svg%3E";

#[derive(Serialize)]
struct ReportData {
    tree: TreeData,
    usage: UsageData,
    difference: Option<DifferenceData>,
    ticks: Vec<TicksData>,
}

fn page(title: &str, more_policy: &str, data: &str) -> String {
    let code = MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    format!(
        r#"<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}{more_policy}">
<meta name="referrer" content="no-referrer">
<title>{title}</title><link rel="icon" href="{ICON}">
<style>{styles}</style></head>
<body>{BODY}
<script id="data" type="application/json">{data}</script>
<script type="module">{code}</script>
</body></html>
"#,
        title = quick_xml::escape::partial_escape(title),
        styles = STYLES.concat(),
        code = code.collect::<Vec<_>>().join("\n"),
    )
}

/// The page with no data of its own, which asks the address that it came from.
#[cfg(feature = "debugger")]
pub(crate) fn live_page() -> String {
    page("tickwood", "; connect-src 'self'", "null")
}

/// The page with all its data in it.
pub(crate) fn report_page(
    profile: &SavedProfile,
    comparison: Option<&Comparison<'_>>,
    trace: Option<&Trace>,
) -> String {
    let data = ReportData {
        tree: TreeData::new(&profile.tree),
        usage: UsageData::new(profile),
        difference: comparison.map(DifferenceData::new),
        ticks: trace.map(|trace| TickEncoder::whole(trace, &profile.tree).1).unwrap_or_default(),
    };
    let json = serde_json::to_string(&data).expect("plain data is written to memory");
    // No text may close the script element.
    page(&format!("{} · tickwood", profile.tree.title()), "", &json.replace('<', "\\u003c"))
}
