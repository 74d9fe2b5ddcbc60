//! The one-line test against a committed profile.

use std::io::{self, Write};
use std::path::Path;
use std::{env, fs};

use super::assert::or_panic;
use super::{Profile, SavedProfile, Tolerance, Verdict};
use crate::base::error::display_path;
use crate::state::stored;

const UPDATE: &str = "TICKWOOD_UPDATE_BASELINES";

/// Unlike `eprintln!`, it is seen when the test passes.
fn tell(message: &str) {
    let _ = writeln!(io::stderr(), "{message}");
}

impl Profile {
    /// Panics if a node moved by more than `tolerance` percentage points from the profile in a file,
    /// or appeared or vanished. [`SavedProfile::compare`] returns the same as data.
    ///
    /// A node that falls out of use or comes into it has moved at any tolerance. A move that sampling error
    /// explains passes with a note: up to three times the tolerance, unless both runs have
    /// [episodes](Profile::end_episode). With `TICKWOOD_UPDATE_BASELINES=1` in the environment, the file is
    /// written instead.
    #[track_caller]
    pub fn assert_baseline(&self, path: impl AsRef<Path>, tolerance: f64) {
        self.assert_baseline_within(path, Tolerance::points(tolerance));
    }

    /// As [`Profile::assert_baseline`], with any [`Tolerance`].
    #[track_caller]
    pub fn assert_baseline_within(&self, path: impl AsRef<Path>, tolerance: Tolerance) {
        tolerance.assert_sound();
        let (path, saved) = (path.as_ref(), or_panic(self.to_saved()));
        let file = display_path(path);
        let is_on =
            |value: String| !matches!(&*value.trim().to_lowercase(), "" | "0" | "false" | "no" | "off");
        if env::var(UPDATE).is_ok_and(is_on) {
            let json = saved.to_baseline(env::current_dir().ok().as_deref());
            if !fs::read_to_string(path).is_ok_and(|old| old == json) {
                or_panic(stored::write(path, &json, &saved.tree));
                tell(&format!("wrote the baseline {file}"));
            }
            return;
        }
        let advice = format!("run the test again with {UPDATE}=1 and commit {file}");
        if !path.exists() {
            self.fail(&format!("There is no baseline yet. If the figures below are right, {advice}"), &[]);
        }
        let baseline = or_panic(SavedProfile::load(path));
        let comparison = saved.compare_within(&baseline, tolerance);
        if !comparison.is_match() {
            let failures = comparison.changes().iter().filter(|change| change.is_failure());
            let marked: Vec<_> = failures.filter_map(|change| Some(change.after?.node)).collect();
            self.fail(&format!("{comparison}\n\nIf this is what you meant, {advice}"), &marked);
        }
        if comparison.changes().iter().any(|change| change.verdict == Verdict::Chance) {
            tell(&format!("{file}: {comparison}"));
        }
    }
}
