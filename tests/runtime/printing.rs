//! The text of a usage table, and of a comparison with a baseline.

use tickwood::{Mock, SavedProfile, Tree, Verdict};

use crate::baselines::{profile, saved};
use crate::support::mocked;

#[test]
fn the_table_has_usage_a_bar_holding_time_the_success_rate_and_halts() {
    let xml = "<BehaviorTree ID='Guard'><ReactiveSelector>
        <When><Sees/><Shoot/></When><Patrol/><Rest/></ReactiveSelector></BehaviorTree>";
    let live = profile(&mocked(xml, [("Sees", "FFFS"), ("Patrol", "R")]), 0, 8);
    let expected = "\
Guard: 8 ticks
   usage                held    time  success  halts  node
  100.0%  ██████████           75.0%   100.0%         ReactiveSelector
  100.0%  ██████████   25.0%            25.0%         ├─ When
  100.0%  ██████████                    25.0%         │  ├─ Sees
   25.0%  ██▌                          100.0%         │  └─ Shoot
   75.0%  ███████▌             75.0%               2  ├─ Patrol
    0.0%  unused                                      └─ Rest";
    let saved = live.to_saved().unwrap();
    for text in [format!("{live}"), format!("{live:?}"), format!("{saved}"), format!("{saved:?}")] {
        assert_eq!(text, expected);
    }
}

#[test]
fn a_rare_node_is_not_rounded_to_never_nor_a_common_one_to_always() {
    let xml = "<BehaviorTree><IfThenElse><Lucky/><Rare/><Common/></IfThenElse></BehaviorTree>";
    let rows = |ticks: u32| {
        let once = "S".to_owned() + &"F".repeat(ticks as usize);
        let table = profile(&mocked(xml, [("Lucky", &*once)]), 0, ticks).to_string();
        let usage_and_bar = |row: &str| row.split_whitespace().take(2).collect::<Vec<_>>().join(" ");
        ["Rare", "Common"].map(|leaf| usage_and_bar(table.lines().find(|row| row.ends_with(leaf)).unwrap()))
    };
    assert_eq!(rows(1000), ["0.1% ▏", "99.9% ██████████"]);
    assert_eq!(rows(2000), ["0.1% ▏", ">99.9% ██████████"]);
    assert_eq!(rows(4000), ["<0.1% ▏", ">99.9% ██████████"]);
}

fn sentry(body: &str, sees: &str) -> Tree<Mock> {
    mocked(&format!("<BehaviorTree ID='Sentry'><When><Sees/>{body}</When></BehaviorTree>"), [("Sees", sees)])
}

fn shooting(sees: &str, ticks: u32) -> SavedProfile {
    saved(&sentry("<Shoot/>", sees), 0, ticks)
}

#[test]
fn a_match_is_one_line() {
    let (baseline, today) = (shooting("SF", 10), shooting("SF", 20));
    let comparison = today.compare(&baseline, 0.0);
    let expected = "Sentry matches its baseline (tolerance 0 points; 10 ticks then, 20 now).";
    assert_eq!([format!("{comparison}"), format!("{comparison:?}")], [expected; 2]);
}

#[test]
fn each_change_stands_under_its_own_heading() {
    let baseline = saved(&sentry("<Aim/><Shoot name='attack'/>", "SFFF"), 0, 400);
    let today = saved(&sentry("<Stab name='attack'/><Shout/>", "SSSF"), 0, 400);
    let expected = "\
Sentry no longer behaves as in its baseline (tolerance 2 points; 400 ticks then, 400 now).

Edited since the baseline:
  `attack` (test.xml:1): was a `Shoot`, now a `Stab`

Moved:
  `attack` (test.xml:1): was used in 25.0% of ticks, now in 75.0% (+50.0 points; chance explains up to 12.2)

Appeared:
  `Shout` (test.xml:1): is new, and used in 75.0% of ticks

Vanished:
  `Aim` (test.xml:1): is gone; it was used in 25.0% of ticks";
    assert_eq!(today.compare(&baseline, 2.0).to_string(), expected);
}

#[test]
fn a_move_of_just_the_tolerance_is_steady() {
    // 10.1 and 10.4 per cent, whose difference as floats is a little over 0.3.
    let [baseline, today] = [101, 104].map(|seen| shooting(&("S".repeat(seen) + &"F".repeat(1000)), 1000));
    let shoot = |tolerance| today.compare(&baseline, tolerance).changes().last().unwrap().verdict;
    assert_eq!([shoot(0.3), shoot(0.29)], [Verdict::Steady, Verdict::Chance]);
}

#[test]
fn runs_that_are_too_short_are_told_how_much_longer_to_be() {
    let text =
        |ticks, tolerance| shooting("SF", ticks).compare(&shooting("SFFF", ticks), tolerance).to_string();
    // Chance explains 4 × √(43.75 / 100) × 10 = 26.5 points, and shrinks with the root of the length.
    assert!(text(100, 10.0).contains("Beyond the tolerance, but it may be chance:\n  `Shoot`"));
    assert!(text(100, 9.0).ends_with("Make both about 9 times as long, or widen the tolerance."));
    assert!(!text(900, 9.0).contains("too short"));
    assert!(!text(100, 0.0).contains("too short"), "no length is enough for a tolerance of 0");
}
