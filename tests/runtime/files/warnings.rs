//! Each warning, and the nearest tree that must not draw it.

use super::{assert_clean, assert_findings, library, tree, with_subtree};

/// A tree in a file whose palette calls `Hurt` a condition.
fn modelled(nodes: &str) -> String {
    format!(
        "<root BTCPP_format='4'>{}<TreeNodesModel><Condition ID='Hurt'/></TreeNodesModel></root>",
        tree(nodes)
    )
}

#[test]
fn a_node_that_cannot_be_reached() {
    let after = |list: &str, first: &str| tree(&format!("<{list}>{first}<Late/></{list}>"));
    let never = "warning: `Late` can never be reached";
    assert_findings(&[
        (
            after("Sequence", "<Loop><A/></Loop>"),
            "warning: `Late` can never be reached; `Loop` on line 1 comes before it, and never ends",
        ),
        (after("Sequence", "<UntilFails><A/></UntilFails>"), never),
        (after("Sequence", "<Repeat num_cycles='-1'><A/></Repeat>"), never),
        (after("Sequence", "<Non><AlwaysSuccess/></Non>"), never),
        (after("Selector", "<AlwaysSuccess/>"), never),
        (after("ReactiveSelector", "<ForceSuccess><A/></ForceSuccess>"), never),
        (with_subtree("<Sequence><SubTree ID='Sub'/><Late/></Sequence>", "<Loop><A/></Loop>"), never),
    ]);
    assert_clean(&after("Selector", "<UntilFails><A/></UntilFails>"));
    assert_clean(&after("Sequence", "<Loop times='3'><A/></Loop>"));
    assert_clean(&after("Selector", "<AlwaysSuccess _skipIf='1 > 2'/>"));
    assert_clean(&after("Selector", "<Timeout msec='5'><Loop><A/></Loop></Timeout>"));
    assert_clean(&after("Parallel", "<Loop><A/></Loop>"));
}

#[test]
fn a_key_that_nothing_writes() {
    let reads = "<A _while='health > 0'/>";
    let after = |code: &str| tree(&format!("<Sequence><Script code='{code}'/>{reads}</Sequence>"));
    let version_3 = with_subtree("<SubTree ID='Sub' health='5'/>", reads).replace("BTCPP_format='4'", "");
    assert_findings(&[
        (tree(reads), "note: the key `health` is read, but nothing writes it; if the game writes it"),
        (
            after("helth := 1"),
            "warning: the key `health` is read, but nothing writes it; did you mean `helth`?",
        ),
        (
            tree("<A _while='LIMIT > 0'/>"),
            "note: the key `LIMIT` is read, but nothing writes it; if it is the game's constant",
        ),
        (
            with_subtree("<SubTree ID='Sub'/>", reads),
            "warning: the key `health` is read, but nothing writes it; each use of a sub-tree",
        ),
        (version_3, "warning: the key `5` is read, but nothing writes it; in format 3"),
    ]);
    assert_clean(&after("health := 1"));
    assert_clean(&with_subtree("<SubTree ID='Sub' health='5'/>", reads));
    assert_clean(&tree(&format!("<Sequence><Look into='{{health}}'/>{reads}</Sequence>")));
    assert_eq!(library(&tree(reads)).declare_key("health").check(), []);
    assert_eq!(library(&tree(reads)).add_constant("health", 1).check(), []);
}

#[test]
fn an_unused_subtree() {
    assert_findings(&[(with_subtree("<A/>", "<B/>"), "note: the tree `Sub` is not used")]);
    assert_clean(&with_subtree("<A/>", "<B/>").replace("main_tree_to_execute='Main'", ""));
}

#[test]
fn a_guard_that_is_not_checked_again() {
    let branch = |list: &str, guard: &str| {
        format!("<ReactiveSelector><{list}>{guard}<Flee/></{list}><Idle/></ReactiveSelector>")
    };
    let stale = "warning: `Hurt` is not checked again while `Flee` runs; a `Sequence` resumes at its running child; make it a `When`";
    assert_findings(&[
        (modelled(&branch("Sequence", "<Hurt/>")), stale),
        (modelled(&branch("Sequence", "<Non><Hurt/></Non>")), stale),
        (tree(&branch("Sequence", "<IsHurt/>")), "warning: `IsHurt` is not checked again"),
    ]);
    assert_clean(&modelled(&branch("When", "<Hurt/>")));
    assert_clean(&modelled(&branch("Sequence", "<Aim/>")));
    assert_clean(&modelled("<Sequence><Hurt/><Flee/></Sequence>"));
}

#[test]
fn a_branch_that_a_running_sibling_starves() {
    let choice = "<Selector><Sequence><Non><Hurt/></Non><Fight/></Sequence><Patrol/></Selector>";
    assert_findings(&[(modelled(choice), "note: `Hurt` is not checked while `Patrol` on line 1 runs")]);
    assert_clean(&tree(choice));
    assert_clean(&modelled("<Selector><Hurt/><Patrol/></Selector>"));
}

#[test]
fn a_slip_that_would_pass_for_one_of_the_games_nodes() {
    assert_findings(&[
        (
            tree("<Subtree ID='Sub'/>"),
            "warning: `Subtree` is taken to be one of the game's leaves; did you mean `SubTree`?",
        ),
        (
            tree("<Action name='Walk'/>"),
            "warning: `Action` is taken to be one of the game's leaves; name it with `ID",
        ),
        (tree("<include path='a.xml'/>"), "warning: `include` is taken to be one of the game's leaves"),
        (
            with_subtree("<Sequence><SubTree ID='Sub'/><Sub/></Sequence>", "<A/>"),
            "warning: `Sub` is taken to be one of the game's leaves; to run the tree",
        ),
    ]);
    assert_clean(&with_subtree("<SubTree ID='Sub'/>", "<Sub/>"));
    let found = super::findings(&tree("<fallback><A/></fallback>"));
    assert!(
        found[0].message().contains("runs as a `Sequence`")
            && found[0].help() == Some("did you mean `Fallback`?")
    );
}

#[test]
fn what_has_no_effect() {
    let switch = |attributes: &str| {
        tree(&format!("<Sequence><Look at='{{k}}'/><Switch2 {attributes}><A/><B/><C/></Switch2></Sequence>"))
    };
    assert_findings(&[
        (tree("<A _weight='2'/>"), "warning: `_weight` has no effect outside"),
        (tree("<A _while='false true'/>"), "warning: only the last part of this condition counts"),
        (tree("<A k='{k}' _while='k = 1'/>"), "warning: this condition assigns a value; compare with `==`"),
        (tree("<Sequence>A/><B/></Sequence>"), "warning: this text is outside any tag"),
        (tree("<Sequence colour='red'><B/></Sequence>"), "warning: `Sequence` has no attribute `colour`"),
        (switch("variable='k' case_1='1'"), "warning: this is plain text, so the case never changes"),
        (switch("variable='{k}' case_6='1'"), "warning: `Switch2` has no attribute `case_6`"),
        (format!("<root>{}</root><Extra/>", tree("<A/>")), "warning: `Extra` comes after the end of `root`"),
        ("<root><Patrol/></root>".to_owned(), "warning: this file holds no tree, palette or include"),
    ]);
}

#[test]
fn a_port_that_the_subtree_does_not_use() {
    let (misspelt, writes) = ("<SubTree ID='Sub' plto='{plot}'/>", "<Script code='plot := 1'/>");
    assert_findings(&[
        (
            with_subtree(misspelt, writes),
            "warning: the tree `Sub` does not use a key `plto`; did you mean `plot`?",
        ),
        (
            with_subtree("<SubTree ID='Sub' speed='3'/>", "<A/>"),
            "warning: the tree `Sub` does not use a key `speed`",
        ),
    ]);
    assert_clean(&with_subtree("<SubTree ID='Sub' plot='{mine}' _uid='3' spare=''/>", writes));
}

#[test]
fn a_key_that_was_not_passed_in_names_the_call() {
    let main = "<Sequence><Script code='price := 1'/>\n<SubTree ID='Sub'/></Sequence>";
    let found = super::findings(&with_subtree(main, "<ScriptCondition code='place'/>"));
    assert!(found[0].help().unwrap().ends_with("`place=\"{place}\"` at test.xml:2"), "{found:?}");
}

#[test]
fn a_value_that_format_3_takes_for_a_key_names_the_missing_attribute() {
    for value in ["1.5s", "Home"] {
        let xml = with_subtree(
            &format!("<SubTree ID='Sub' time='{value}'/>"),
            "<Timeout duration='{time}'><A/></Timeout>",
        );
        let found = super::findings(&xml.replace("BTCPP_format='4'", ""));
        assert!(found.iter().any(|found| found.help().unwrap().contains("BTCPP_format")), "{found:?}");
    }
}

#[test]
fn slips_for_the_engines_attributes() {
    assert_findings(&[(
        tree("<Sequence weight='2'><A/></Sequence>"),
        "warning: `Sequence` has no attribute `weight`; did you mean `_weight`?",
    )]);
    assert_findings(&[(
        tree("<A _onHalt='x := 1'/>"),
        "error: there is no attribute `_onHalt`; did you mean `_onHalted`?",
    )]);
}

#[test]
fn a_key_with_one_brace() {
    assert_findings(&[
        (tree("<Greet who='{guest'/>"), "warning: `{guest` is text, and not a key; write `{guest}`"),
        (tree("<Greet who='guest}'/>"), "warning: `guest}` is text, and not a key; write `{guest}`"),
    ]);
    assert_clean(&tree("<Say words='{' json='{\"a\": 1}' _description='{draft'/>"));
}

#[test]
fn the_results_that_each_kind_can_give() {
    const YES: &str = "<AlwaysSuccess/>";
    const NO: &str = "<AlwaysFailure/>";
    const SKIPS: &str = "<Loop _skipIf='true'><A/></Loop>";
    let around =
        |open: &str, children: &str| format!("<{open}>{children}</{}>", open.split(' ').next().unwrap());
    // Whether a `Sequence` and a `Selector` can get past it.
    for (node, expected) in [
        (around("Non", YES), [false, true]),
        (around("Non", NO), [true, false]),
        (around("ForceSuccess", NO), [true, false]),
        (around("ForceFailure", YES), [false, true]),
        (around("Sequence", YES), [true, false]),
        (around("Sequence", &format!("<A/>{NO}")), [false, true]),
        (around("Fallback", NO), [false, true]),
        (around("Fallback", &format!("<A/>{YES}")), [true, false]),
        (around("UntilFails", "<A/>"), [false, true]),
        (around("UntilFails", YES), [false, false]),
        (around("Repeat num_cycles='-1'", "<A/>"), [false, true]),
        (around("RetryUntilSuccessful num_attempts='-1'", "<A/>"), [true, false]),
        (around("Sequence", SKIPS), [true, true]),
        (around("Repeat num_cycles='-1'", SKIPS), [true, true]),
        (around("RetryUntilSuccessful num_attempts='-1'", SKIPS), [true, true]),
        (around("ForceFailure", &around("RunOnce", "<A/>")), [true, true]),
        (around("ForceFailure", &around("Timeout msec='5'", SKIPS)), [true, true]),
    ] {
        let passes = ["Sequence", "Fallback"]
            .map(|list| super::findings(&tree(&around(list, &format!("{node}<Late/>")))).is_empty());
        assert_eq!(passes, expected, "{node}");
    }
}
