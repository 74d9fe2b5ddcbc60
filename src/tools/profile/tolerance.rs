use std::fmt;

/// How far a node may move from its baseline, for [`Profile::assert_baseline_within`](crate::Profile::assert_baseline_within).
///
/// Two points do not notice a branch that went from 1% of ticks to 0.5%. A relative tolerance does.
///
/// ```
/// # use tickwood::{Library, Mocks, Profile, Tolerance};
/// # let mut library = Library::new();
/// # library.add_xml("guard.xml", r#"<BehaviorTree ID="Guard"><When><SeesEnemy/><Shoot/></When></BehaviorTree>"#)?;
/// # let run = |chance| -> Result<_, tickwood::Error> {
/// #     let tree = Mocks::new().leaf("SeesEnemy", chance)?.tree(&library, "Guard")?;
/// #     let (mut agent, mut profile) = (tree.spawn(1), Profile::new(&tree));
/// #     (0..50_000).for_each(|_| { agent.tick_with(&mut (), Default::default(), &mut profile); });
/// #     profile.to_saved()
/// # };
/// let (baseline, today) = (run("1%")?, run("0.5%")?);
/// assert!(today.compare_within(&baseline, Tolerance::points(2.0)).is_match());
/// assert!(!today.compare_within(&baseline, Tolerance::points(2.0).relative(25.0)).is_match());
/// # Ok::<(), tickwood::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Tolerance {
    pub(super) points: f64,
    pub(super) relative: Option<f64>,
    pub(super) prefers_time: bool,
}

impl Tolerance {
    /// A node's usage and its time share may each move by so many percentage points.
    pub const fn points(points: f64) -> Tolerance {
        Tolerance { points, relative: None, prefers_time: false }
    }

    /// They must also stay within so many per cent of their own figure in the baseline.
    pub const fn relative(self, per_cent: f64) -> Tolerance {
        Tolerance { relative: Some(per_cent), ..self }
    }

    /// Leaves usage out, since it changes when agents sleep. A node must still stay in use, or out of it.
    ///
    /// If either profile has no time shares, usage is compared after all.
    pub const fn time_share_only(self) -> Tolerance {
        Tolerance { prefers_time: true, ..self }
    }

    /// The points by which a share may move from `before`.
    pub(super) fn allowed(self, before: f64) -> f64 {
        self.relative.map_or(self.points, |per_cent| self.points.min(before * per_cent / 100.0))
    }

    #[track_caller]
    pub(super) fn assert_sound(self) {
        assert!(self.points >= 0.0, "a tolerance is 0 or more percentage points, not {}", self.points);
        if let Some(per_cent) = self.relative {
            assert!(per_cent >= 0.0, "a relative tolerance is 0 or more per cent, not {per_cent}");
        }
    }
}

/// As in `2 points and 25%`.
impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} points", self.points)?;
        self.relative.map_or(Ok(()), |per_cent| write!(f, " and {per_cent}%"))
    }
}
