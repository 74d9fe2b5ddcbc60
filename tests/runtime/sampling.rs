//! Sampling error, on scripted runs whose figure can be worked out on paper.

use tickwood::{Mock, NodeUsage, Profile, Tree};

use crate::baselines::{profile, saved};
use crate::support::mocked;

/// `Shoot` is ticked whenever `Sees` succeeds, and halted when it fails.
fn sentry(sees: &str, shoot: &str) -> Tree<Mock> {
    mocked("<BehaviorTree><When><Sees/><Shoot/></When></BehaviorTree>", [("Sees", sees), ("Shoot", shoot)])
}

/// Seen for `ticks`, then unseen for as long.
fn phases(ticks: usize) -> String {
    "S".repeat(ticks) + &"F".repeat(ticks)
}

/// The standard error of a share among independent samples, in percentage points.
fn binomial(share: f64, samples: u32) -> f64 {
    100.0 * (share * (1.0 - share) / f64::from(samples)).sqrt()
}

#[track_caller]
fn assert_error(shoot: Result<NodeUsage<'_>, tickwood::Error>, expected: f64) {
    let found = shoot.unwrap().sampling_error();
    assert!((found - expected).abs() < 0.002, "found {found}, expected {expected}");
}

#[test]
fn it_is_never_below_that_of_independent_ticks() {
    for ticks in [100, 1024] {
        assert_error(profile(&sentry("SFFF", "S"), 0, ticks).node("Shoot"), binomial(0.25, ticks));
    }
}

#[test]
fn in_a_short_profile_a_run_is_one_sample_however_it_ends() {
    for shoot in ["RRRRS", "RRRRF", "R"] {
        assert_error(profile(&sentry(&phases(5), shoot), 0, 200).node("Shoot"), binomial(0.5, 200 / 5));
    }
}

/// Every batch of 64 ticks has the same usage here, so the spread between them says nothing.
#[test]
fn in_a_long_profile_a_run_is_one_sample_once_it_fills_half_a_batch() {
    assert_error(profile(&sentry(&phases(16), "R"), 0, 1024).node("Shoot"), binomial(0.5, 1024));
    assert_error(profile(&sentry(&phases(32), "R"), 0, 1024).node("Shoot"), binomial(0.5, 1024 / 32));
}

#[test]
fn with_eight_batches_it_is_the_standard_error_of_their_mean() {
    // Four batches at 100% and four at 0%.
    let expected = (8.0 * 50.0_f64.powi(2) / (8.0 - 1.0) / 8.0).sqrt();
    let tree = sentry(&phases(4 * 64), "S");
    let mut run = profile(&tree, 0, 8 * 64);
    assert_error(run.node("Shoot"), expected);

    // An idle thread's profile adds no batch.
    run.merge(&Profile::new(&tree)).unwrap();
    assert_error(run.node("Shoot"), expected);
}

#[test]
fn merged_saved_profiles_have_the_error_of_one_run_as_long_as_both() {
    let tree = sentry("SFFF", "S");
    let mut merged = saved(&tree, 0, 100);
    merged.merge(&saved(&tree, 0, 300)).unwrap();
    assert_error(merged.node("Shoot"), binomial(0.25, 400));
}
