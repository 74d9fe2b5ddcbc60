//! What a baseline makes of a node that fell out of use, of a rare one, and of episodes.

use std::time::Duration;

use tickwood::{Mock, Profile, SavedProfile, Tolerance, Tree, Verdict};

use crate::baselines::saved;
use crate::support::mocked;

fn sentry(sees: &str, attack: &str) -> Tree<Mock> {
    let xml = "<BehaviorTree><Sequence><Sees/><Attack/></Sequence></BehaviorTree>";
    mocked(xml, [("Sees", sees), ("Attack", attack)])
}

fn verdict(baseline: &SavedProfile, today: &SavedProfile, tolerance: Tolerance) -> Verdict {
    today.compare_within(baseline, tolerance).changes()[2].verdict
}

/// So many successes, and then no more for a long time.
fn burst(successes: usize) -> String {
    "S".repeat(successes) + &"F".repeat(100_000)
}

/// One episode of 100 ticks for each script.
fn episodes<'a>(scripts: impl IntoIterator<Item = &'a str>) -> Profile {
    let mut profile = Profile::new(&sentry("S", "S"));
    for script in scripts {
        let mut agent = sentry(script, "S").spawn(0);
        (0..100).for_each(|_| _ = agent.tick_with(&mut (), Duration::from_millis(16), &mut profile));
        profile.end_episode();
    }
    profile
}

#[test]
fn a_node_that_falls_out_of_use_or_comes_into_it_has_moved_at_any_tolerance() {
    let never = saved(&sentry("F", "S"), 0, 30_000);
    let long_runs = "R".repeat(30) + "S";
    for (sees, attack) in [("1.8%", "S"), ("0.1%", "S"), ("0.06%", &long_runs), (&burst(540), "S")] {
        let used = saved(&sentry(sees, attack), 1, 30_000);
        for tolerance in [2.0, 100.0].map(Tolerance::points) {
            let verdicts = [verdict(&used, &never, tolerance), verdict(&never, &used, tolerance)];
            assert_eq!(verdicts, [Verdict::Moved; 2], "{sees:.9} {attack:.9}");
        }
        assert!(never.compare(&used, 2.0).to_string().contains("of ticks, now never"));
        assert!(used.compare(&never, 2.0).to_string().contains("was never used, now in"));
    }
}

#[test]
fn a_node_that_is_used_on_few_occasions_may_be_missing_by_chance() {
    let never = saved(&sentry("F", "S"), 0, 30_000);
    let one_long_run = "R".repeat(550) + "S";
    for (sees, attack) in [(burst(3), "S"), (burst(200), "S"), (burst(1), &one_long_run)] {
        let used = saved(&sentry(&sees, attack), 0, 30_000);
        assert_eq!(verdict(&used, &never, Tolerance::points(2.0)), Verdict::Chance);
    }
    // A run that is much shorter may well miss what a long one met 30 times.
    let (long, short) = (saved(&sentry("0.1%", "S"), 1, 30_000), saved(&sentry("F", "S"), 0, 1000));
    assert_eq!(verdict(&long, &short, Tolerance::points(2.0)), Verdict::Chance);
}

#[test]
fn with_episodes_it_counts_in_how_many_a_node_was_used() {
    let (once, never) = (burst(1), episodes(["F"; 8]).to_saved().unwrap());
    for (used_in, expected) in [(6, Verdict::Chance), (7, Verdict::Moved)] {
        let used = episodes((0..8).map(|episode| if episode < used_in { &*once } else { "F" }));
        assert_eq!(verdict(&used.to_saved().unwrap(), &never, Tolerance::points(50.0)), expected);
    }
}

#[test]
fn a_halved_rare_branch_needs_a_relative_tolerance() {
    let [baseline, halved, similar] = ["2%", "1%", "1.9%"].map(|sees| saved(&sentry(sees, "S"), 0, 30_000));
    let relative = Tolerance::points(2.0).relative(25.0);
    assert_eq!(verdict(&baseline, &halved, Tolerance::points(2.0)), Verdict::Steady);
    assert_eq!(verdict(&baseline, &halved, relative), Verdict::Moved);
    assert_eq!(verdict(&baseline, &similar, relative), Verdict::Steady);
    let message = halved.compare_within(&baseline, relative).to_string();
    assert!(message.contains("tolerance 2 points and 25%") && message.contains(" points, or -"), "{message}");

    let [few, fewer] = [4, 2].map(|times| saved(&sentry(&burst(times), "S"), 0, 1000));
    assert_eq!(verdict(&few, &fewer, relative), Verdict::Chance);
}

#[test]
fn the_error_of_episodes_is_the_standard_error_of_their_mean() {
    let mixed = || ["S", "F"].into_iter().cycle();
    let error = |profile: &Profile| profile.node("Attack").unwrap().sampling_error();
    let expected = (8.0 * 50.0_f64.powi(2) / (8.0 - 1.0) / 8.0).sqrt();
    assert!((error(&episodes(mixed().take(8))) - expected).abs() < 1e-9);

    let mut merged = episodes(mixed().take(4));
    merged.merge(&episodes(mixed().take(4))).unwrap();
    // An episode without a tick is none.
    merged.end_episode();
    assert!((error(&merged) - expected).abs() < 1e-9);

    let mut last_left_open = episodes(mixed().take(7));
    let mut agent = sentry("F", "S").spawn(0);
    (0..100).for_each(|_| _ = agent.tick_with(&mut (), Duration::ZERO, &mut last_left_open));
    assert!((error(&last_left_open) - expected).abs() < 1e-9);
}

#[test]
fn chance_between_episodes_excuses_a_large_move_unless_the_tolerance_is_zero() {
    let run = |attacks: usize, count: usize| {
        episodes((0..count).map(|episode| if episode < attacks { "S" } else { "F" })).to_saved().unwrap()
    };
    assert_eq!(verdict(&run(4, 10), &run(6, 10), Tolerance::points(2.0)), Verdict::Chance);
    assert!(run(6, 10).compare(&run(4, 10), 2.0).to_string().contains("episodes are too few"));
    assert_eq!(verdict(&run(4, 10), &run(6, 10), Tolerance::points(0.0)), Verdict::Moved);
    assert_eq!(verdict(&run(3, 7), &run(4, 7), Tolerance::points(2.0)), Verdict::Moved, "too few to go by");
    assert_eq!(verdict(&run(8, 40), &run(32, 40), Tolerance::points(2.0)), Verdict::Moved);
}

#[test]
fn a_phase_that_all_episodes_share_is_no_excuse() {
    let [baseline, today] = [30, 33].map(|ticks| episodes([&*burst(ticks); 8]).to_saved().unwrap());
    assert_eq!(verdict(&baseline, &today, Tolerance::points(2.0)), Verdict::Moved);
}
