//! What is halted when a reactive node changes its mind, and in which order.

use std::time::Duration;

use crate::baselines::profile;
use crate::support::{logged_tick, mocked};

fn second_tick(xml: &str, scripts: &[(&str, &str)]) -> String {
    let mut agent = mocked(xml, scripts.iter().copied()).spawn(0);
    logged_tick(&mut agent, Duration::ZERO);
    logged_tick(&mut agent, Duration::ZERO)
}

#[test]
fn a_when_whose_condition_starts_to_run_halts_its_body_but_is_not_halted_itself() {
    for condition in ["<Look/>", "<Timeout msec='500'><Look/></Timeout>"] {
        let xml = format!(
            "<BehaviorTree><ReactiveSelector><When>{condition}<Chase/></When></ReactiveSelector></BehaviorTree>"
        );
        let profile = profile(&mocked(&xml, [("Look", "SR"), ("Chase", "R")]), 0, 2);
        assert_eq!(["When", "Chase"].map(|node| profile.node(node).unwrap().halts), [0, 1], "{condition}");
    }
}

#[test]
fn a_when_halts_early_only_the_branches_of_its_own_selector() {
    for conditions in ["", "_skipIf='false'"] {
        let when = format!("<When {conditions}><Sees/><Shoot/></When>");
        let interrupting = |branch: &str| {
            let xml = format!(
                "<BehaviorTree><ReactiveSelector>{branch}<Patrol/></ReactiveSelector></BehaviorTree>"
            );
            second_tick(&xml, &[("Sees", "FS"), ("Shoot", "R"), ("Patrol", "R")])
        };
        assert_eq!(interrupting(&when), "Running Sees=S Patrol=halt Shoot=R");
        assert_eq!(
            interrupting(&format!("<ReactiveSelector>{when}</ReactiveSelector>")),
            "Running Sees=S Shoot=R Patrol=halt"
        );
    }
}

#[test]
fn a_while_on_the_top_subtree_is_checked_as_its_reactive_root_runs() {
    let xml = "<root BTCPP_format='4'>
        <BehaviorTree ID='Main'><SubTree ID='Work' _while='!tired' _autoremap='true'/></BehaviorTree>
        <BehaviorTree ID='Work'><ReactiveSequence><Dig/></ReactiveSequence></BehaviorTree></root>";
    let mut agent = mocked(xml, [("Dig", "R")]).spawn(0);
    let ticks = [false, false, true].map(|tired| {
        agent.set("tired", tired).unwrap();
        logged_tick(&mut agent, Duration::ZERO)
    });
    assert_eq!(ticks, ["Running Dig=R", "Running Dig=R", "Success Dig=halt"]);
}
