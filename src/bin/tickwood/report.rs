//! `tickwood report`

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum};
use tickwood::{HtmlReport, SavedProfile, Tolerance, Trace};

use crate::console::{Failure, deliver, note, protect, quoted};

/// Turn saved profiles and traces into tables, heat maps, coverage or one HTML page
#[derive(Args)]
#[command(
    group(ArgGroup::new("input").args(["profiles", "trace"]).multiple(true).required(true)),
    after_help = "Examples:\n  tickwood report profile.json --trace trace.json -o report.html\n  \
                  tickwood report --trace trace.json --why Shoot"
)]
pub struct Report {
    /// Saved profiles of one tree. Several are merged
    #[arg(value_name = "PROFILE")]
    profiles: Vec<PathBuf>,

    /// A profile to compare with. The exit status is 1 if a node moved, appeared or vanished
    #[arg(long, value_name = "FILE", requires = "profiles")]
    baseline: Option<PathBuf>,

    /// How many percentage points a node's usage and time share may move
    #[arg(long, value_name = "POINTS", default_value_t = 2.0, value_parser = points, requires = "baseline")]
    tolerance: f64,

    /// How many per cent of its own figure it may move, too. This notices a change to a rare branch
    #[arg(long, value_name = "PER_CENT", value_parser = points, requires = "baseline")]
    relative: Option<f64>,

    /// Compare time shares and not usage, which changes when agents sleep
    #[arg(long, requires = "baseline")]
    time_share_only: bool,

    /// A saved trace, for the text or the page's timeline
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,

    /// Say why this node ran or did not: each reason, with the number of ticks that had it
    #[arg(long, value_name = "ADDRESS", requires = "trace", conflicts_with_all = ["profiles", "format"])]
    why: Option<String>,

    /// Have --why explain only this tick, counted from 1
    #[arg(long, value_name = "N", requires = "why")]
    tick: Option<u64>,

    /// What to write [default: what the output's extension names, or text]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,

    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// The usage table, the difference from the baseline and the trace
    Text,
    /// One page with everything, which needs no network
    #[value(alias = "htm")]
    Html,
    /// The heat map
    Svg,
    /// One row for each node
    Csv,
    /// Coverage of the XML files' lines
    #[value(alias = "info")]
    Lcov,
    /// The merged profile
    Json,
}

fn points(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|points| (0.0..=100.0).contains(points))
        .ok_or("write a number from 0 to 100, such as 2.5")
}

impl Report {
    pub fn execute(self, out: &mut impl Write) -> Result<(), Failure> {
        protect(self.output.as_deref(), self.profiles.iter().chain(&self.baseline).chain(&self.trace))?;
        let trace = self.trace.as_ref().map(Trace::load).transpose()?;
        protect(self.output.as_deref(), trace.iter().flat_map(Trace::files))?;
        let Some(profile) = self.merged_profile()? else {
            return deliver(&self.trace_alone(trace.as_ref())?, self.output.as_deref(), out);
        };
        self.check_format(&profile)?;
        let baseline = self.baseline.as_ref().map(SavedProfile::load).transpose()?;
        let nodes = baseline.iter().chain([&profile]).flat_map(SavedProfile::nodes);
        let tree_files: BTreeSet<&str> = nodes.map(|counts| counts.node.file()).collect();
        protect(self.output.as_deref(), tree_files)?;
        let comparison = baseline.as_ref().map(|baseline| profile.compare_within(baseline, self.tolerance()));
        let text = match self.chosen_format() {
            Format::Text => {
                let parts =
                    [comparison.as_ref().map(ToString::to_string), trace.map(|trace| trace.to_string())];
                parts
                    .into_iter()
                    .flatten()
                    .fold(format!("{profile}\n"), |text, part| format!("{text}\n{part}\n"))
            }
            Format::Html => {
                let page = baseline
                    .iter()
                    .fold(HtmlReport::new(&profile), |page, old| page.baseline_within(old, self.tolerance()));
                trace.iter().try_fold(page, HtmlReport::trace)?.to_string()
            }
            Format::Svg => profile.to_svg(),
            Format::Csv => profile.to_csv(),
            Format::Lcov => profile.to_lcov(),
            Format::Json => profile.to_json(),
        };
        deliver(&text, self.output.as_deref(), out)?;
        let Some(mismatch) = comparison.filter(|comparison| !comparison.is_match()) else { return Ok(()) };
        if self.output.is_some() || self.chosen_format() != Format::Text {
            note(mismatch);
        }
        Err(Failure::Reported)
    }

    fn tolerance(&self) -> Tolerance {
        let points = Tolerance::points(self.tolerance);
        let tolerance = self.relative.map_or(points, |per_cent| points.relative(per_cent));
        if self.time_share_only { tolerance.time_share_only() } else { tolerance }
    }

    fn check_format(&self, profile: &SavedProfile) -> Result<(), Failure> {
        match self.chosen_format() {
            Format::Html | Format::Svg => Ok(profile.check_drawable()?),
            Format::Lcov if profile.nodes()[0].node.line() == 0 => Err(Failure::Message(format!(
                "{} is a baseline, which keeps no line numbers; take coverage from a file of `Profile::save`",
                quoted(&self.profiles[0])
            ))),
            Format::Text | Format::Csv | Format::Lcov | Format::Json => Ok(()),
        }
    }

    fn chosen_format(&self) -> Format {
        let named = || Format::from_str(self.output.as_ref()?.extension()?.to_str()?, true).ok();
        self.format.or_else(named).unwrap_or(Format::Text)
    }

    fn merged_profile(&self) -> Result<Option<SavedProfile>, Failure> {
        let Some((first, others)) = self.profiles.split_first() else { return Ok(None) };
        let mut merged = SavedProfile::load(first)?;
        for path in others {
            merged
                .merge(&SavedProfile::load(path)?)
                .inspect_err(|_| note(format_args!("in {}:", quoted(path))))?;
        }
        Ok(Some(merged))
    }

    fn trace_alone(&self, trace: Option<&Trace>) -> Result<String, Failure> {
        let Some(trace) = trace.filter(|_| self.chosen_format() == Format::Text) else {
            return Err(Failure::Message("a trace alone can only be text; name a profile too".to_owned()));
        };
        match (&self.why, self.tick) {
            (Some(address), Some(tick)) => Ok(format!("{}\n", trace.why(address, tick)?)),
            (Some(address), None) => reasons(trace, address),
            (None, _) => Ok(format!("{trace}\n")),
        }
    }
}

/// What `--why` prints about a whole trace.
pub fn reasons(trace: &Trace, address: &str) -> Result<String, Failure> {
    let lines = trace.reasons(address)?.into_iter().map(|(reason, ticks)| format!("{ticks:>6}  {reason}\n"));
    Ok(std::iter::once(" ticks  reason\n".to_owned()).chain(lines).collect())
}
