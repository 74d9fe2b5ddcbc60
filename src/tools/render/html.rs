//! One page with everything, which needs no network.

use std::fmt;
use std::path::Path;

use super::escape;
use super::timeline::timeline;
use crate::base::error::Error;
use crate::base::index::Id;
use crate::run::nodes::NodeRef;
use crate::state::stored;
use crate::tools::profile::{
    Change, Comparison, NodeUsage, SavedProfile, Tolerance, Verdict, percentage, place,
};
use crate::tools::trace::Trace;

const COLUMNS: [&str; 10] =
    ["Node", "Usage", "± points", "Held", "Time", "Of parent", "Success", "Visits", "Halts", "Faults"];

/// A single HTML file: heat map, sortable table, difference from a baseline, and a trace's timeline.
///
/// `Display` gives the page. If [`SavedProfile::check_drawable`] fails, the page says only that.
///
/// ```
/// # use tickwood::{HtmlReport, Library, Mocks, Profile, Trace};
/// # let mut library = Library::new();
/// # library.add_xml("guard.xml", r#"<BehaviorTree ID="Guard"><Patrol/></BehaviorTree>"#)?;
/// # let tree = Mocks::new().tree(&library, "Guard")?;
/// let (mut profile, mut trace) = (Profile::new(&tree), Trace::new(&tree, 100));
/// tree.spawn(0).tick_with(&mut (), Default::default(), &mut (&mut profile, &mut trace));
/// let page = HtmlReport::new(&profile.to_saved()?).trace(&trace)?.to_string();
/// assert!(page.contains("Timeline"));
/// # Ok::<(), tickwood::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct HtmlReport<'a> {
    profile: &'a SavedProfile,
    comparison: Option<Comparison<'a>>,
    trace: Option<&'a Trace>,
}

impl<'a> HtmlReport<'a> {
    /// The heat map and the table.
    pub fn new(profile: &'a SavedProfile) -> Self {
        HtmlReport { profile, comparison: None, trace: None }
    }

    /// Adds the difference from a baseline, as [`SavedProfile::compare`] finds it.
    pub fn baseline(self, baseline: &'a SavedProfile, tolerance: f64) -> Self {
        self.baseline_within(baseline, Tolerance::points(tolerance))
    }

    /// As [`HtmlReport::baseline`], with any [`Tolerance`].
    pub fn baseline_within(self, baseline: &'a SavedProfile, tolerance: Tolerance) -> Self {
        HtmlReport { comparison: Some(self.profile.compare_within(baseline, tolerance)), ..self }
    }

    /// Adds a timeline. If the agent was reloaded, it has the ticks that were on the profile's tree.
    ///
    /// # Errors
    /// If the trace is of another tree than the profile.
    pub fn trace(self, trace: &'a Trace) -> Result<Self, Error> {
        trace.check_sound()?;
        if trace.chapters_on(&self.profile.tree).next().is_none()
            && let Some(node) = trace.tree().first_difference(&self.profile.tree)
        {
            let error = trace.tree().error("the trace and the profile are of different trees");
            return Err(error.with_help(format!("they first differ at {node:?}")).into());
        }
        Ok(HtmlReport { trace: Some(trace), ..self })
    }

    /// Writes the page, and makes the folders on the way.
    ///
    /// # Errors
    /// If the file cannot be written, or [`SavedProfile::check_drawable`] fails.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.profile.check_drawable()?;
        stored::write(path.as_ref(), &self.to_string(), &self.profile.tree)
    }

    fn table(&self) -> String {
        let against = self.comparison.iter().flat_map(|_| ["Baseline", "Change", "Change in time"]);
        let header = |name| format!("<th><button>{name}</button></th>");
        let headers: String = COLUMNS.into_iter().chain(against).map(header).collect();
        let change = |node: NodeRef<'_>| Some(&self.comparison.as_ref()?.changes()[node.index()]);
        let rows: String = self.profile.each_node().map(|counts| row(&counts, change(counts.node))).collect();
        format!("<table><thead><tr>{headers}<th>Where</th></tr></thead><tbody>\n{rows}</tbody></table>")
    }
}

fn cell(value: f64, text: &str) -> String {
    format!("<td data-value=\"{value}\">{}</td>", escape(text))
}

fn share_cell(share: Option<f64>) -> String {
    cell(share.unwrap_or(-1.0), &share.map(percentage).unwrap_or_default())
}

fn change_cells(change: &Change<'_>) -> String {
    let verdict = match change.verdict {
        Verdict::Moved => "moved ",
        Verdict::Chance => "chance? ",
        Verdict::Appeared => "new ",
        Verdict::Steady | Verdict::Vanished => "",
    };
    let time =
        change.time_points().map_or(share_cell(None), |points| cell(points.abs(), &format!("{points:+.1}")));
    let usage = cell(change.points().abs(), &format!("{verdict}{:+.1}", change.points()));
    [share_cell(change.before.map(|before| before.usage())), usage, time].concat()
}

fn row(counts: &NodeUsage<'_>, change: Option<&Change<'_>>) -> String {
    let (node, error) = (counts.node, counts.sampling_error());
    let fold = match node.children().next() {
        Some(_) => r#"<button class="fold" aria-label="Fold" aria-expanded="true"></button>"#,
        None => r#"<span class="fold"></span>"#,
    };
    let (is_unused, has_moved) = (counts.visits == 0, change.is_some_and(Change::is_failure));
    let cells = [
        if is_unused { cell(0.0, "unused") } else { share_cell(Some(counts.usage())) },
        cell(error, &format!("{error:.1}")),
        share_cell(counts.held()),
        share_cell(counts.time_share().filter(|&share| share > 0.0)),
        share_cell(counts.share_of_parent()),
        share_cell(counts.success_rate()),
        [counts.visits, counts.halts, counts.faults]
            .map(|count| cell(count as f64, &count.to_string()))
            .concat(),
        change.map(change_cells).unwrap_or_default(),
    ];
    format!(
        "<tr class=\"{}{}\" style=\"--depth:{};--usage:{:.1}%\" data-end=\"{}\" data-parent=\"{}\">\
         <td data-value=\"{}\">{fold}<span class=\"label\" tabindex=\"0\">{}</span> <small>{}</small></td>\
         {}<td>{}</td></tr>\n",
        if is_unused { "unused" } else { "" },
        if has_moved { " moved" } else { "" },
        node.ancestors().count() - 1,
        counts.usage(),
        node.end().index(),
        node.parent().map_or(-1, |parent| parent.index() as i64),
        node.index(),
        escape(&node.to_string()),
        escape(&node.attribute_summary()),
        cells.concat(),
        escape(&place(node)),
    )
}

impl fmt::Display for HtmlReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(refusal) = self.profile.refusal_to_draw() {
            return writeln!(f, "<!DOCTYPE html>\n<title>Too large to draw</title><p>{refusal}</p>");
        }
        let difference = self.comparison.as_ref().map_or(String::new(), |comparison| {
            let lines: Vec<_> = comparison.to_string().lines().map(escape).collect();
            format!("<h2>Difference from the baseline</h2><pre>{}</pre>", lines.join("\n"))
        });
        write!(
            f,
            r#"<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>{title}: usage</title><style>{}</style></head>
<body><main><h1>{title}</h1>{difference}
<h2>Heat map</h2><div id="map">{}</div>
<h2>Nodes</h2><p><small>A heading sorts by its column. Node returns to the tree's order.</small></p>{}</main>
{}
<script type="module">{}</script>
</body></html>
"#,
            include_str!("report.css"),
            self.profile.to_svg(),
            self.table(),
            self.trace.and_then(|trace| timeline(trace, &self.profile.tree)).unwrap_or_default(),
            include_str!("report.js"),
            title = escape(&self.profile.tree.title()),
        )
    }
}
