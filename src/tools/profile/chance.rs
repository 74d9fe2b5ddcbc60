//! What another seed could have done to a node's figures.

use super::NodeUsage;
use super::amounts::Measure;

/// Standard errors that chance may account for. Many nodes are tested at once, so two would be flaky.
const STANDARD_ERRORS: f64 = 4.0;
/// How unlikely it must be that all uses of a node fell into one of two runs.
const ONE_SIDED_USE: f64 = 0.001;
/// In a run without episodes, a scripted phase looks like one stroke of luck. This many ticks are taken
/// for more than that, if the node started often enough in them.
const LONGEST_BURST: u64 = 500;

/// The episodes of two runs, if both have enough.
pub(super) fn episodes(one: &NodeUsage<'_>, other: &NodeUsage<'_>) -> Option<(u64, u64)> {
    one.run.episodes.zip(other.run.episodes)
}

/// The largest move of a share that chance explains, in percentage points.
pub(super) fn largest_move(before: &NodeUsage<'_>, after: &NodeUsage<'_>, measure: Measure) -> f64 {
    let (old_error, new_error) = (before.error(measure), after.error(measure));
    // A short run may have missed the rare things that make a node vary, so the other run speaks for it too.
    let scale = (before.run.amounts().of(measure) / after.run.amounts().of(measure)).sqrt();
    let pooled = (old_error * scale).hypot(new_error / scale);
    let factor = episodes(before, after).map_or(STANDARD_ERRORS, |(old, new)| student(2 * old.min(new) - 2));
    factor * old_error.hypot(new_error).max(pooled)
}

/// The value of Student's t that is as unlikely as [`STANDARD_ERRORS`] of a normal distribution.
///
/// It is an approximation, which is good to 1% from 14 degrees of freedom on.
fn student(degrees_of_freedom: u64) -> f64 {
    let degrees = degrees_of_freedom as f64;
    let exponent = STANDARD_ERRORS.powi(2) * (degrees - 1.5) / (degrees - 1.0).powi(2);
    (degrees * exponent.exp_m1()).sqrt()
}

/// Whether chance explains that a node has ticks in one run and none in the other.
///
/// `measure` tells how long each run was.
pub(super) fn explains_disuse(used: &NodeUsage<'_>, unused: &NodeUsage<'_>, measure: Measure) -> bool {
    let likelihood = match episodes(used, unused) {
        Some((own, others)) => all_drawn_from(own, others, used.episodes_used),
        None => {
            let (own, others) = (used.run.amounts().of(measure), unused.run.amounts().of(measure));
            (own / (own + others)).powf(occasions(used))
        }
    };
    likelihood > ONE_SIDED_USE
}

/// The likelihood that so many episodes, drawn from those of both runs, are all of the first.
fn all_drawn_from(own: u64, others: u64, drawn: u64) -> f64 {
    // A file may claim any number, and further draws only make it less likely.
    const MOST_DRAWS: u64 = 100_000;
    (0..drawn.min(own).min(MOST_DRAWS))
        .map(|gone| (own - gone) as f64 / (own + others - gone) as f64)
        .product()
}

/// On how many independent occasions a node was used, in a run without episodes.
fn occasions(used: &NodeUsage<'_>) -> f64 {
    // A count of n independent events has a relative error of 1 / √n.
    let by_error = (used.usage() / used.sampling_error()).powi(2).min(used.ticks_used as f64);
    if used.ticks_used >= LONGEST_BURST { by_error.max(used.runs() as f64) } else { by_error }
}

#[cfg(test)]
mod tests {
    /// The right-hand figures are from a numerical integration of the density.
    #[test]
    fn the_approximation_of_students_t_is_good_to_one_per_cent() {
        for (degrees, exact) in [(14, 5.618), (30, 4.645), (58, 4.313), (398, 4.043)] {
            assert!((super::student(degrees) / exact - 1.0).abs() < 0.01, "{degrees} degrees");
        }
    }
}
