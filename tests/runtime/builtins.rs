//! Corners of the built-in nodes that random trees of small whole numbers do not reach.

use std::time::Duration;

use tickwood::{Agent, Mock, Status, Storable};

use crate::support::{logged_tick, mocked};

fn spawn(nodes: &str) -> Agent<Mock> {
    mocked(&format!("<BehaviorTree>{nodes}</BehaviorTree>"), []).spawn(0)
}

fn tick(agent: &mut Agent<Mock>) -> String {
    logged_tick(agent, Duration::ZERO)
}

#[test]
fn a_blackboard_check_compares_text_as_text_and_numbers_as_numbers() {
    let holds = |kind: &str, left: &str, right: &str| {
        let tag = format!("BlackboardCheck{kind}");
        let mut agent = spawn(&format!("<{tag} value_A='{{k}}' value_B='{right}'><A/></{tag}>"));
        agent.set("k", left.parse::<f64>().unwrap()).unwrap();
        agent.tick(&mut (), Duration::ZERO) == Status::Success
    };
    assert!(holds("Double", "1.5", "1.50") && !holds("Double", "1.5", "1.6"));
    assert!(holds("String", "1.5", "1.5") && !holds("String", "1.5", "1.50"));
}

#[test]
fn a_switch_compares_a_string_that_the_game_wrote() {
    let mut agent = spawn("<Switch2 variable='{mood}' case_1='calm' case_2='angry'><A/><B/><C/></Switch2>");
    agent.set("mood", String::from("angry")).unwrap();
    assert_eq!(tick(&mut agent), "Success B=S");
}

#[test]
fn text_that_is_set_takes_the_type_of_the_value_that_it_replaces() {
    /// The new value, as a script prints it.
    fn replaced<T: Storable>(old: T, text: &str) -> String {
        let mut agent =
            spawn(&format!("<SetBlackboard output_key='k' value='{text}' _post=\"shown := k .. ''\"/>"));
        agent.set("k", old).unwrap();
        tick(&mut agent);
        agent.get("shown").unwrap().unwrap()
    }
    assert_eq!(replaced(false, "1"), "true");
    assert_eq!(replaced(1, "007"), "7");
    assert_eq!(replaced(1.0, "2.50"), "2.5");
    assert_eq!(replaced(String::new(), "007"), "007");
}

#[test]
fn a_loop_over_a_list_writes_items_of_its_own_type() {
    fn items<T: Storable>(tag: &str, queue: &str) -> [Option<T>; 2] {
        let mut agent = spawn(&format!("<{tag} queue='{queue}' value='{{item}}'><A/></{tag}>"));
        [(); 2].map(|()| {
            tick(&mut agent);
            agent.get("item").unwrap()
        })
    }
    assert_eq!(items("LoopInt", "1; -2"), [Some(1), Some(-2)]);
    assert_eq!(items("LoopDouble", "0.5;2"), [Some(0.5), Some(2.0)]);
    assert_eq!(items("LoopBool", "true;0"), [Some(true), Some(false)]);
    assert_eq!(items("LoopString", "01;b"), ["01", "b"].map(|item| Some(item.to_owned())));
}

#[test]
fn a_score_of_minus_zero_ties_with_zero() {
    let mut agent = spawn("<Utility><A _score='a'/><B _score='0'/></Utility>");
    agent.set("a", -0.0).unwrap();
    assert_eq!(tick(&mut agent), "Success A=S");
}

#[test]
fn a_parallel_whose_children_are_all_skipped_is_skipped() {
    for tag in ["Parallel success_count='1'", "ParallelAll"] {
        let end = tag.split(' ').next().unwrap();
        let parallel = format!("<{tag}><A _skipIf='true'/><B _skipIf='true'/></{end}>");
        assert_eq!(tick(&mut spawn(&format!("<Selector>{parallel}<C/></Selector>"))), "Success C=S", "{tag}");
    }
}

#[test]
fn a_count_in_a_key_that_exceeds_the_children_is_a_fault() {
    let mut agent = spawn("<Parallel success_count='{n}'><A/><B/></Parallel>");
    agent.set("n", 2).unwrap();
    assert_eq!(tick(&mut agent), "Success A=S B=S");
    agent.set("n", 3).unwrap();
    assert_eq!(tick(&mut agent), "Failure");
    assert_eq!(agent.fault().unwrap().message(), "a count is larger than the number of children");
}

#[test]
fn a_lesson_goes_to_the_target_in_the_nearest_tree_that_has_one() {
    let load = |main: &str, sub: &str| {
        let xml = format!(
            "<root BTCPP_format='4'>
               <BehaviorTree ID='Main'><Sequence>{main}<SubTree ID='Sub'/></Sequence></BehaviorTree>
               <BehaviorTree ID='Sub'><Sequence>{sub}</Sequence></BehaviorTree>
             </root>"
        );
        let mut library = tickwood::Library::new();
        tickwood::Mocks::new().tree(library.add_xml("test.xml", &xml).unwrap(), "Main")
    };
    let pupil = |main: &str, sub: &str| {
        let profile = crate::baselines::profile(&load(main, sub).unwrap(), 0, 1);
        profile.nodes().iter().find(|counts| counts.learn_calls == 1).unwrap().node.label().to_owned()
    };
    let teacher = "<LearnOnSuccess target='Aim'><Hit/></LearnOnSuccess>";
    assert_eq!(pupil("<Aim name='far'/>", &format!("<Aim name='near'/>{teacher}")), "near");
    assert_eq!(pupil("<Aim name='far'/>", teacher), "far");

    // A sibling is no nearer than any other node of the same tree.
    let error = load("<Rest/>", &format!("<Aim/><Sequence><Aim/>{teacher}</Sequence>")).unwrap_err();
    assert_eq!(error.diagnostics()[0].message(), "2 leaves answer to `Aim`");
}
