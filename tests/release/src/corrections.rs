//! The wrong results of version 0.1 that have been corrected since. Every other difference fails the guard.
//!
//! To add one:
//!
//! 1. Write a test of the right result, and a line in CHANGELOG.md. The guard checks that both exist.
//! 2. Run `tests/release/run quick`. It prints a tree, and the first line in which the two versions differ.
//! 3. Add an entry whose excuse matches that difference, and as little else as it can:
//!
//! ```text
//! Correction {
//!     test: "a_sleep_of_no_time_succeeds_at_once",
//!     changelog: "A `Sleep` of no time succeeds at once",
//!     excuse: Excuse::Divergence(|difference| {
//!         difference.xml.contains("<Sleep msec=\"0\"") && difference.today.text.contains("Sleep: Success")
//!     }),
//! },
//! ```
//!
//! | Excuse | For a correction that | Effect |
//! |---|---|---|
//! | `Divergence(\|difference\| ..)` | changes how a run goes on | The rest of that run is not compared |
//! | `Lines(\|line\| line.topic == Topic::Why && ..)` | changes only what is reported | Such lines are left out on both sides |
//! | `Nothing` | the guard never meets | None |

#[allow(unused_imports, reason = "for the entries")]
use crate::{
    compare::{Correction, Excuse},
    transcript::Topic,
};

pub const CORRECTIONS: &[Correction] = &[
    // One entry for each corrected result.
    Correction {
        test: "a_running_timeout_follows_its_new_limit",
        changelog: "A running `Timeout` follows the limit that an edit gives it",
        excuse: Excuse::Divergence(|difference| {
            let limits = |file: &str| -> Vec<String> {
                let tags = file.split("<Timeout ").skip(1).filter_map(|rest| rest.split_once("msec=\""));
                tags.filter_map(|(_, rest)| Some(rest.split_once('"')?.0.to_owned())).collect()
            };
            let (old, edited) = difference.xml.split_once("edited to:").unwrap_or_default();
            let (old, edited) = (limits(old), limits(edited));
            let is_off_or_a_key = |limit: &String| limit == "0" || limit.starts_with('{');
            !edited.is_empty() && old != edited && old.iter().chain(&edited).any(is_off_or_a_key)
        }),
    },
    Correction {
        test: "a_panic_inside_with_mut_leaves_the_values_and_a_squads_too",
        changelog: "A leaf that panics inside `with_mut`",
        excuse: Excuse::Nothing,
    },
    Correction {
        test: "generated_elements_draw_the_games_own_errors",
        changelog: "With the game's palette, `check` refuses what the game refuses",
        // A composite without children, and a leaf with some.
        excuse: Excuse::Divergence(|difference| {
            difference.check == "palettes"
                && ["<Conduct script='0S'/>", "<Roll sides='2'><AlwaysSuccess/>"]
                    .iter()
                    .any(|wrong| difference.xml.contains(wrong))
                && difference.today.text == "the tree is refused"
        }),
    },
    Correction {
        test: "a_write_is_credited_to_the_node_that_made_it_and_not_to_a_child_that_reads_it",
        changelog: "is reported as its own, before its child runs",
        excuse: Excuse::Lines(|line| {
            matches!(line.topic, Topic::Write | Topic::Printed) && line.text.contains(": item = ")
        }),
    },
    Correction {
        test: "a_negative_number_of_rounds_is_none_and_a_fraction_is_cut_off",
        changelog: "a negative number of rounds other than -1 is none",
        excuse: Excuse::Nothing,
    },
    Correction {
        test: "an_f32_equals_the_decimal_that_it_was_written_as",
        changelog: "An `f32` that the game writes is the decimal",
        excuse: Excuse::Nothing,
    },
    Correction {
        test: "a_port_reads_a_plain_number_as_seconds_as_a_timer_does",
        changelog: "reads a plain number as seconds",
        excuse: Excuse::Nothing,
    },
    Correction {
        test: "every_way_of_writing_text_to_a_key_gives_it_the_keys_type",
        changelog: "is stored as that type",
        excuse: Excuse::Nothing,
    },
    Correction {
        test: "any_number_but_zero_holds",
        changelog: "any number but 0 holds",
        excuse: Excuse::Nothing,
    },
    Correction {
        test: "text_that_a_subtree_passes_in_runs_as_a_script",
        changelog: "runs the text that a `SubTree` passes in",
        excuse: Excuse::Nothing,
    },
    Correction {
        test: "copying_or_comparing_a_large_value_draws_on_the_ticks_budget",
        changelog: "draws on the tick's budget",
        excuse: Excuse::Nothing,
    },
    Correction {
        test: "a_share_of_endless_time_does_not_stop_the_crowds_clock",
        changelog: "After a `tick_share` of `Duration::MAX`",
        excuse: Excuse::Nothing,
    },
    Correction {
        test: "a_value_that_could_not_be_restored_is_refused_when_saved",
        changelog: "is refused when it is saved",
        excuse: Excuse::Nothing,
    },
    Correction {
        test: "the_gap_and_trap_subtrees_score_as_the_authors_do",
        changelog: "Mario's reactive agent is the authors' to the frame",
        excuse: Excuse::Nothing,
    },
    Correction {
        test: "hidden_state_cannot_change_what_an_agent_presses",
        changelog: "Mario's built-in leaves see only what the benchmark offers an agent",
        excuse: Excuse::Nothing,
    },
];
