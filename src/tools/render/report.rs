//! One page with everything, which needs no network.

use std::fmt;
use std::path::Path;

use crate::base::error::Error;
use crate::state::stored;
use crate::tools::profile::{Comparison, SavedProfile, Tolerance};
use crate::tools::trace::Trace;
use crate::tools::viewer::report_page;

/// A single HTML file that shows a tree with its usage, its difference from a baseline, and a trace tick by tick.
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
/// assert!(page.contains("Patrol"));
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
    /// The tree with its usage and time share, as a map and a table.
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

    /// Adds a timeline, with the blackboard and the reason for each node at each tick.
    /// If the agent was reloaded, it has the ticks that were on the profile's tree.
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
}

impl fmt::Display for HtmlReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(refusal) = self.profile.refusal_to_draw() {
            return writeln!(f, "<!DOCTYPE html>\n<title>Too large to draw</title><p>{refusal}</p>");
        }
        f.write_str(&report_page(self.profile, self.comparison.as_ref(), self.trace))
    }
}
