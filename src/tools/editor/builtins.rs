//! The built-in nodes and their attributes, in words for an editor.

use super::help::{NodeHelp, PortHelp};
use crate::base::kind::{CHILD_ATTRIBUTES, GUARD_ATTRIBUTES, Kind};

/// A node that has one of these is refused without it.
const REQUIRED: &str = "ID duration num_cycles num_attempts queue value output_key key entry code if target \
                        value_A value_B variable list item";

const STATUS: &str = "SUCCESS FAILURE RUNNING SKIPPED";

/// Each attribute's name, its type or the words that it takes, and its meaning.
const ATTRIBUTES: &[(&str, &str, &str)] = &[
    ("name", "text", "A label for pictures, profiles and mocks"),
    ("ID", "text", "The tree to run, or with `among` the key that holds its ID"),
    ("among", "text", "The trees that the key in `ID` chooses from"),
    ("_autoremap", "bool", "Every other key of the sub-tree is the caller's"),
    ("_allow", "text", "The names of warnings to silence, here and below"),
    ("_failureIf", "", "Fails without running if this holds"),
    ("_successIf", "", "Succeeds without running if this holds"),
    ("_skipIf", "", "Is skipped if this holds"),
    ("_while", "", "Runs only for as long as this holds"),
    ("_onSuccess", "", "A script that runs after a success"),
    ("_onFailure", "", "A script that runs after a failure"),
    ("_post", "", "A script that runs after a success or a failure"),
    ("_onHalted", "", "A script that runs after a halt"),
    ("_weight", "", "How likely a random parent is to draw this child"),
    ("_score", "", "A `Utility` tries its children in falling order of this"),
    (
        "duration",
        "duration",
        "Such as `1.5s`, or a range such as `2s..4s`. Leave it out if `msec` gives the time",
    ),
    ("msec", "int", "The time in milliseconds, in place of `duration`"),
    ("delay_msec", "int", "The time in milliseconds, in place of `duration`"),
    ("times", "int", "How often"),
    ("num_cycles", "int", "How often, or -1 for ever"),
    ("num_attempts", "int", "How often at most, or -1 for ever"),
    ("success_count", "int", "How many children must succeed, or -1 for all"),
    ("failure_count", "int", "How many children must fail, or -1 for all"),
    ("max_failures", "int", "It fails if so many children have"),
    ("policy", "counts race majority", "When it ends"),
    ("on_limit", "success failure", "Its result after `times` successes"),
    ("on", "success failure any", "Which of the child's results start the wait"),
    ("else", STATUS, "Its result if the expression does not hold"),
    ("if_empty", STATUS, "Its result at the end of the list"),
    ("return_on_mismatch", STATUS, "Its result if the values differ"),
    ("rewind_on_halt", "bool", "Starts from its first child after a halt"),
    ("catch_on_halt", "bool", "Cleans up after a halt too"),
    ("per_tick", "bool", "Runs its child at most once a tick"),
    ("then_skip", "bool", "Is skipped afterwards, rather than repeating its result"),
    ("start_cooling", "bool", "The first wait counts from the agent's spawning"),
    ("restart", "bool", "A fresh event starts the children again"),
    ("resume", "bool", "After a halt, starts at the item that it was on"),
];

pub(super) fn nodes() -> impl Iterator<Item = (String, NodeHelp)> {
    Kind::suggested_tags().filter_map(|tag| {
        let (kind, _) = Kind::from_tag(tag)?;
        let is_call = kind == Kind::SubTree;
        let names = if is_call { &["ID", "_autoremap", "among"] } else { kind.attributes() };
        // `Switch3` has `variable` and three cases.
        let cases = tag.strip_prefix("Switch").and_then(|count| count.parse::<usize>().ok());
        let ports = names.iter().take(cases.map_or(usize::MAX, |cases| cases + 1)).map(|&name| PortHelp {
            is_required: cases.is_some()
                || REQUIRED.split(' ').any(|required| required == name)
                || matches!((kind, name), (Kind::Switch, "case_1") | (Kind::UntilFailsLimited, "times")),
            writes: matches!((kind, name), (_, "output_key" | "item") | (Kind::LoopOver, "value")),
            is_script: kind.is_script(name),
            ..described(name)
        });
        let help = NodeHelp {
            role: "built in",
            description: Some(kind.about().to_owned()),
            has_children: kind.arity().0 > 0,
            ports: ports.collect(),
        };
        Some((tag.to_owned(), help))
    })
}

pub(super) fn common_attributes() -> Vec<PortHelp> {
    let scripts = GUARD_ATTRIBUTES.into_iter().chain(CHILD_ATTRIBUTES);
    let scripts = scripts.map(|name| PortHelp { is_script: true, ..described(name) });
    [described("name"), described("_allow")].into_iter().chain(scripts).collect()
}

fn described(name: &str) -> PortHelp {
    let mut port = PortHelp { name: name.to_owned(), ..PortHelp::default() };
    if let Some(&(_, takes, meaning)) = ATTRIBUTES.iter().find(|row| row.0 == name) {
        port.description = Some(meaning.to_owned());
        if takes.contains(' ') {
            port.choices = takes.split(' ').map(str::to_owned).collect();
        } else if !takes.is_empty() {
            port.type_name = Some(takes.to_owned());
        }
    }
    port
}
