//! Warnings about what a reactive node asks again, and what a plain one does not.

use tickwood::Palette;

use super::fixes::{after, assert_fix_runs, fixed};
use super::{assert_clean, assert_findings, findings, library, played, tree, with_subtree};

const SLEEP: &str = "<Sleep msec='10'/>";
const DIGS: &[(&str, &str)] = &[("Dig", "R")];

fn modelled(nodes: &str) -> String {
    let models =
        "<TreeNodesModel><Condition ID='Hurt'/><Action ID='Aim'/><Action ID='IsNear'/></TreeNodesModel>";
    format!("<root BTCPP_format='4'>{}{models}</root>", tree(nodes))
}

#[test]
fn a_child_that_takes_time_restarts_what_follows_it() {
    let meant = "Running | Running Dig=R | Running Dig=R | Running Dig=R";
    for (parent, first) in [
        ("ReactiveSequence", SLEEP.to_owned()),
        ("ReactiveSequence", "<Delay delay_msec='10'><AlwaysSuccess/></Delay>".to_owned()),
        (
            "ReactiveSequence",
            format!("<Timeout msec='50'><Sequence><AlwaysSuccess/>{SLEEP}</Sequence></Timeout>"),
        ),
        ("ReactiveSequence", "<Repeat num_cycles='2'><AlwaysSuccess/></Repeat>".to_owned()),
        ("ReactiveSequence", "<AsyncSequence><AlwaysSuccess/><AlwaysSuccess/></AsyncSequence>".to_owned()),
        ("ReactiveFallback", format!("<Inverter>{SLEEP}</Inverter>")),
        ("ReactiveSelector", format!("<ForceFailure>{SLEEP}</ForceFailure>")),
        ("ReactiveFallback", format!("<Sequence>{SLEEP}<AlwaysFailure/></Sequence>")),
        ("When", SLEEP.to_owned()),
        ("WhileDoElse", SLEEP.to_owned()),
    ] {
        assert_fix_runs(
            &tree(&format!("<{parent}>{first}<Dig/></{parent}>")),
            "restarted-action",
            DIGS,
            meant,
        );
    }
    let called = with_subtree("<ReactiveSequence><SubTree ID='Sub'/><Dig/></ReactiveSequence>", SLEEP);
    assert_fix_runs(&called, "restarted-action", DIGS, meant);
}

#[test]
fn its_fix_goes_on_asking_the_other_conditions() {
    let xml = tree(&format!("<ReactiveSequence><IsSafe/>{SLEEP}<IsDry/><Dig/></ReactiveSequence>"));
    let meant = "Running IsSafe=S | Running IsSafe=S IsDry=S Dig=R | Running IsSafe=S IsDry=S Dig=R";
    assert_fix_runs(&xml, "restarted-action", DIGS, meant);
}

#[test]
fn a_child_that_may_answer_at_once_restarts_nothing() {
    for children in [
        format!("<IsSafe/>{SLEEP}"),
        format!("{SLEEP}<Script code='a := 1'/>"),
        format!("<RunOnce>{SLEEP}</RunOnce><Dig/>"),
        format!("<Fallback><IsRested/>{SLEEP}</Fallback><Dig/>"),
        "<Sleep duration='0s'/><Dig/>".to_owned(),
        "<Sleep msec='10' _successIf='true'/><Dig/>".to_owned(),
        "<Sleep msec='10' _skipIf='true'/><Dig/>".to_owned(),
        "<Aim/><Dig/>".to_owned(),
    ] {
        assert_clean(&tree(&format!("<ReactiveSequence>{children}</ReactiveSequence>")));
    }
    assert_clean(&tree(&format!(
        "<ReactiveSelector><When><IsTired/>{SLEEP}</When><Dig/></ReactiveSelector>"
    )));
}

#[test]
fn a_guard_that_holds_for_one_tick() {
    const UPDATED: &str = "<WasEntryUpdated entry='{n}'/>";
    for (parent, first) in [
        ("When", UPDATED.to_owned()),
        ("ReactiveSequence", UPDATED.to_owned()),
        ("WhileDoElse", UPDATED.to_owned()),
        ("When", format!("<Sequence>{UPDATED}<ScriptCondition code='n > 0'/></Sequence>")),
        ("ReactiveFallback", format!("<Inverter>{UPDATED}</Inverter>")),
        ("When", "<Cooldown duration='1s'><AlwaysSuccess/></Cooldown>".to_owned()),
        ("When", "<RunOnce><AlwaysSuccess/></RunOnce>".to_owned()),
        ("When", "<SkipUnlessUpdated entry='n'><AlwaysSuccess/></SkipUnlessUpdated>".to_owned()),
        ("ReactiveSequence", "<WaitValueUpdate entry='n'><AlwaysSuccess/></WaitValueUpdate>".to_owned()),
    ] {
        let xml = after("n := 1", &format!("<{parent}>{first}<Dig/></{parent}>"));
        assert_fix_runs(&xml, "one-tick-guard", DIGS, "Running Dig=R | Running Dig=R | Running Dig=R");
    }
    let branch =
        after("n := 1", &format!("<ReactiveSelector><When>{UPDATED}<Dig/></When><Idle/></ReactiveSelector>"));
    assert_clean(&fixed(&branch, "one-tick-guard"));
    fixed(&after("n := 1", "<When><OnEvent key='{n}'><A/></OnEvent><Dig/></When>"), "one-tick-guard");
    for cached in
        ["<Cooldown on='failure' duration='1s'><A/></Cooldown>", "<Every duration='1s'><A/></Every>"]
    {
        assert_clean(&tree(&format!("<When>{cached}<Dig/></When>")));
    }
    assert_clean(&after("n := 1", &format!("<When>{UPDATED}<Script code='m := n'/></When>")));
    assert_clean(&after("n := 1", &format!("<When><Inverter>{UPDATED}</Inverter><Dig/></When>")));
}

#[test]
fn an_action_where_a_condition_belongs() {
    for parent in ["When", "WhileDoElse"] {
        let xml = modelled(&format!("<{parent}><Aim/><Dig/></{parent}>"));
        assert_fix_runs(&xml, "action-as-condition", DIGS, "Running Aim=S Dig=R | Running Dig=R");
    }
    let spelt_out = "<When><Action ID='Aim'/><Dig/></When>";
    for xml in [modelled(spelt_out), tree(spelt_out)] {
        assert_fix_runs(&xml, "action-as-condition", DIGS, "Running Aim=S Dig=R | Running Dig=R");
    }
    for first in ["<Condition ID='Aim'/>", "<Action ID='IsNear'/>"] {
        assert_clean(&tree(&format!("<When>{first}<Dig/></When>")));
    }
    fixed(&tree("<When><Action ID='Script' code='n := 1'/><Dig/></When>"), "action-as-condition");
    fixed(&tree("<When><Script code='n := 1'/><Dig/></When>"), "action-as-condition");
    fixed(&tree("<When><SetBlackboard output_key='n' value='a'/><Dig/></When>"), "action-as-condition");
    for first in ["<Hurt/>", "<Action ID='Hurt'/>", "<IsNear/>", "<Unlisted/>"] {
        assert_clean(&modelled(&format!("<When>{first}<Dig/></When>")));
    }
}

#[test]
fn a_palette_that_names_no_condition_says_nothing_of_actions() {
    #[derive(serde::Deserialize)]
    enum Npc {
        Hurt,
        Aim,
    }
    let check = |palette: &Palette| library(&tree("<When><Aim/><Hurt/></When>")).add_palette(palette).check();
    let palette = Palette::of::<Npc>().unwrap();
    assert_eq!(check(&palette), []);
    assert_eq!(check(&palette.with_conditions(["Hurt"]).unwrap())[0].name(), Some("action-as-condition"));
}

fn branch(nodes: &str) -> String {
    after(
        "alarm := true",
        &format!("<ReactiveSelector><Sequence>{nodes}</Sequence><Idle/></ReactiveSelector>"),
    )
}

#[test]
fn making_it_a_when_stops_the_action() {
    let leaves = [("IsHurt", "SF"), ("Flee", "R")];
    let meant = "Running IsHurt=S Flee=R | Success IsHurt=F Idle=S Flee=halt";
    let mended = fixed(&branch("<IsHurt/><Flee/>"), "stale-guard");
    let calls = |log: &str| log.split(' ').map(str::to_owned).collect::<std::collections::BTreeSet<_>>();
    assert_eq!(calls(&played(&mended, &leaves, 2)), calls(meant));
    assert_findings(&[(branch("<IsHurt/><Kneel/><Bandage/>"), "note: `IsHurt` is not checked again")]);
}

#[test]
fn a_latch_is_not_told_to_become_a_when() {
    for nodes in [
        "<WasEntryUpdated entry='{alarm}'/><Flinch/>",
        "<Sequence><WasEntryUpdated entry='{alarm}'/><ScriptCondition code='alarm'/></Sequence><Flinch/>",
        "<IsButtonDown/><KeepRunningUntilFailure><Brake/></KeepRunningUntilFailure>",
        "<IsButtonDown/><Brake/><RetryUntilSuccessful num_attempts='-1'><IsReset/></RetryUntilSuccessful>",
        "<ScriptCondition code='alarm'/><Script code='alarm = false'/><Brake/>",
        "<ScriptCondition code='alarm'/><UnsetBlackboard key='alarm'/><Brake/>",
        "<IsEmergencyStop/><Brake/>",
        "<IsEStopPressed/><Brake/>",
    ] {
        assert_clean(&branch(nodes));
    }
    assert_eq!(findings(&branch("<ScriptCondition code='alarm'/><Script code='n := 1'/><Brake/>")).len(), 1);
}

#[test]
fn making_a_selector_reactive_lets_its_branch_interrupt() {
    let leaves = [("Hurt", "FS"), ("Patrol", "R")];
    let meant = "Running Hurt=F Patrol=R | Success Hurt=S Patrol=halt Flee=S";
    for selector in ["Selector", "Fallback"] {
        let xml = modelled(&format!("<{selector}><When><Hurt/><Flee/></When><Patrol/></{selector}>"));
        assert!(!findings(&xml)[0].is_note());
        assert_fix_runs(&xml, "starved-branch", &leaves, meant);
    }
}
