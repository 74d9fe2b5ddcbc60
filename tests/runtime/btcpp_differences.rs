//! Where we follow BehaviorTree.CPP in small things, and where `docs/from-btcpp.md` says that we do not.

use std::time::Duration;

use tickwood::{Agent, Library, Mock, Mocks, Status, Tree};

use crate::support::logged_tick;

/// `main`, which may call `inner` as `Inner`. A leaf `Run` never ends, and `Fail` fails.
fn tree(main: &str, inner: &str) -> Tree<Mock> {
    let mut library = Library::new();
    library.add_constant("RED", 2).add_constant("BLUE", 3).add_constant("WEAK", "@hp < 3");
    let xml = format!(
        r#"<root BTCPP_format="4"><BehaviorTree ID="Main">{main}</BehaviorTree>
        <BehaviorTree ID="Inner">{inner}</BehaviorTree></root>"#
    );
    library.add_xml("test.xml", &xml).unwrap();
    let scripts =
        [("Run", "R"), ("Fail", "F")].into_iter().filter(|(leaf, _)| xml.contains(&format!("<{leaf}/>")));
    scripts
        .fold(Mocks::new(), |mocks, (leaf, script)| mocks.leaf(leaf, script).unwrap())
        .tree(&library, "Main")
        .unwrap()
}

/// An agent of `nodes`, which come after a script.
fn prepared(code: &str, nodes: &str) -> Agent<Mock> {
    tree(&format!(r#"<Sequence><Script code="{code}"/>{nodes}</Sequence>"#), "<A/>").spawn(0)
}

#[track_caller]
fn ticks<const N: usize>(agent: &mut Agent<Mock>) -> [String; N] {
    let log = [(); N].map(|()| logged_tick(agent, Duration::ZERO));
    assert_eq!(agent.fault().map(|fault| fault.message()), None);
    log
}

#[track_caller]
fn text_after(nodes: &str, key: &str) -> Option<String> {
    let mut agent = prepared("n := 3; k := 'other'; other := 'old'", nodes);
    ticks::<1>(&mut agent);
    agent.get(key).unwrap()
}

fn warnings(tree: &Tree<Mock>, name: &str) -> Vec<String> {
    let named = tree.warnings().into_iter().filter(|found| found.name() == Some(name));
    named.map(|found| found.message().to_owned()).collect()
}

#[test]
fn any_number_but_zero_holds() {
    for (condition, holds) in [
        ("flags &amp; 4", true),
        ("flags &amp; 1", false),
        ("0.5", true),
        ("-1", true),
        ("0.0", false),
        ("{flags}", true),
    ] {
        for (nodes, runs) in [
            (format!(r#"<A _skipIf="{condition}"/>"#), !holds),
            (format!(r#"<A _while="{condition}"/>"#), holds),
            (format!(r#"<Precondition if="{condition}"><A/></Precondition>"#), holds),
            (format!(r#"<ScriptCondition code="{condition}"/><A/>"#), holds),
        ] {
            assert_eq!(ticks::<1>(&mut prepared("flags := 6", &nodes))[0].contains("A=S"), runs, "{nodes}");
        }
    }
}

#[test]
fn text_that_a_subtree_passes_in_runs_as_a_script() {
    let run = |given: &str, inner: &str| {
        let main = format!(
            r#"<Sequence><Script code="hp := 5"/><SubTree ID="Inner" hp="{{hp}}" c="{given}"/></Sequence>"#
        );
        let mut agent = tree(&main, inner).spawn(0);
        let [log] = ticks(&mut agent);
        format!("{log}, hp {}", agent.get::<i32>("hp").unwrap().unwrap())
    };
    assert_eq!(run("hp += 1", r#"<Script code="{c}"/>"#), "Success, hp 6");
    assert_eq!(run("hp := 0", r#"<A _post="{c}"/>"#), "Success A=S, hp 0");
    assert_eq!(run("hp > 3", r#"<ScriptCondition code="{c}"/>"#), "Success, hp 5");
    assert_eq!(run("hp > 7", r#"<Precondition if="{c}"><A/></Precondition>"#), "Failure, hp 5");
    assert_eq!(run("WEAK", r#"<A _skipIf="{c}"/>"#), "Success A=S, hp 5");
    assert_eq!(run("false", r#"<ScriptCondition code="{c}"/>"#), "Failure, hp 5");
    let overwritten = r#"<Sequence><Script code="c := false"/><ScriptCondition code="{c}"/></Sequence>"#;
    assert_eq!(run("hp > 3", overwritten), "Failure, hp 5");
}

#[test]
fn passed_text_that_is_no_script_still_loads_and_adds_no_key() {
    let tree = tree(r#"<SubTree ID="Inner" c="@hp >"/>"#, r#"<Script code="{c}"/>"#);
    assert!(warnings(&tree, "passed-script")[0].contains("the expression ends"));
    assert_eq!((tree.keys().count(), ticks(&mut tree.spawn(0))), (0, ["Success".to_owned()]));
}

#[test]
fn passed_scripts_are_compiled_only_up_to_a_limit() {
    let main = format!(r#"<SubTree ID="Inner" c="x := '{}'"/>"#, "x".repeat(1 << 20));
    let tree = tree(&main, &format!("<Sequence>{}</Sequence>", r#"<Script code="{c}"/>"#.repeat(5)));
    assert!(warnings(&tree, "passed-script")[0].contains("more than 4 MiB"));
}

#[test]
fn text_that_is_written_while_running_is_not_run() {
    assert_eq!(
        text_after(r#"<Script code="c := 'n := 4'"/><Script code="{c}"/>"#, "n").as_deref(),
        Some("3")
    );
}

#[test]
fn text_that_names_a_constant_is_compared_as_its_number() {
    for condition in
        ["s == RED", "RED == s", "s != BLUE", "s &lt; BLUE", "s == 2", "'BLUE' == BLUE", "s == 'RED'"]
    {
        assert_eq!(
            ticks(&mut prepared("s := 'RED'", &format!(r#"<ScriptCondition code="{condition}"/>"#))),
            ["Success"]
        );
    }
    let mut unknown = prepared("s := 'PINK'", r#"<ScriptCondition code="s == RED"/>"#);
    unknown.tick(&mut (), Duration::ZERO);
    assert!(unknown.fault().is_some());
}

#[test]
fn a_switch_does_not_look_up_the_constant_that_a_key_names() {
    let switch = r#"<Switch2 variable="{s}" case_1="RED"><A/><B/><C/></Switch2>"#;
    assert_eq!(ticks(&mut prepared("s := 'RED'", switch)), ["Success C=S"]);
    assert_eq!(ticks(&mut prepared("s := RED", switch)), ["Success A=S"]);
}

#[test]
fn a_flag_may_be_a_key() {
    let once = r#"<Selector><RunOnce then_skip="{t}"><A/></RunOnce><B/></Selector>"#;
    assert_eq!(ticks(&mut prepared("t := true", once)), ["Success A=S", "Success B=S"]);
    assert_eq!(ticks(&mut prepared("t := 'false'", once)), ["Success A=S", "Success"]);
    for (flag, is_caught) in [("true", true), ("0", false)] {
        let mut agent = prepared(
            &format!("t := {flag}"),
            r#"<TryCatch catch_on_halt="{t}"><Run/><Script code="caught := 1"/></TryCatch>"#,
        );
        ticks::<1>(&mut agent);
        agent.halt(&mut ());
        assert_eq!(agent.get::<i32>("caught").unwrap().is_some(), is_caught);
    }
}

#[test]
fn a_result_may_be_a_key() {
    for node in [
        r#"<Precondition if="false" else="{r}"><A/></Precondition>"#,
        r#"<LoopInt queue="{none}" if_empty="{r}"><A/></LoopInt>"#,
        r#"<BlackboardCheckInt value_A="1" value_B="2" return_on_mismatch="{r}"><A/></BlackboardCheckInt>"#,
    ] {
        let nodes = format!("<Selector><Inverter>{node}</Inverter><B/></Selector>");
        for (result, log) in [
            ("SUCCESS", "Success B=S"),
            ("failure", "Success"),
            ("RUNNING", "Running"),
            ("SKIPPED", "Success B=S"),
        ] {
            assert_eq!(ticks(&mut prepared(&format!("r := '{result}'"), &nodes)), [log], "{node}");
        }
        let mut agent = tree(node, "<A/>").spawn(0);
        agent.set("r", Status::Running).unwrap();
        assert_eq!(ticks(&mut agent), ["Running"]);
        agent.set("r", "maybe").unwrap();
        assert_eq!(agent.tick(&mut (), Duration::ZERO), Status::Failure);
        assert!(agent.fault().unwrap().message().contains("`SUCCESS`"));
    }
}

#[test]
fn a_negative_number_of_rounds_is_none_and_a_fraction_is_cut_off() {
    for (node, log) in [
        (r#"<Repeat num_cycles="-2"><A/></Repeat>"#, "Success"),
        (r#"<Repeat num_cycles="{n}"><A/></Repeat>"#, "Success"),
        (r#"<RetryUntilSuccessful num_attempts="-7"><A/></RetryUntilSuccessful>"#, "Failure"),
        (r#"<Repeat num_cycles="1.5"><A/></Repeat>"#, "Success A=S"),
        (r#"<RetryUntilSuccessful num_attempts="1.9"><Fail/></RetryUntilSuccessful>"#, "Failure Fail=F"),
        (r#"<Parallel success_count="1.5"><A/><Run/></Parallel>"#, "Success A=S"),
    ] {
        assert_eq!(ticks(&mut prepared("n := -2", node)), [log], "{node}");
        assert_eq!(
            warnings(&tree(node, "<A/>"), "odd-count").len(),
            usize::from(!node.contains('{')),
            "{node}"
        );
    }
}

#[test]
fn braces_around_a_keys_name_name_that_key() {
    let set = r#"<SetBlackboard output_key="{k}" value="new"/>"#;
    let unset = r#"<UnsetBlackboard key="{k}"/>"#;
    assert_eq!([text_after(set, "k"), text_after(unset, "k")], [Some("new".to_owned()), None]);
    assert_eq!([set, unset].map(|nodes| text_after(nodes, "other").unwrap()), ["old"; 2]);
}

#[test]
fn a_number_is_joined_in_its_shortest_form() {
    let joined = text_after(r#"<Script code="s := 'wp' .. (n + 1) .. ' ' .. 1.5 .. ' ' .. true"/>"#, "s");
    assert_eq!(joined.as_deref(), Some("wp4 1.5 true"));
}

#[test]
fn spaces_around_a_value_or_an_item_are_dropped() {
    assert_eq!(text_after(r#"<SetBlackboard output_key="s" value=" a "/>"#, "s").as_deref(), Some("a"));
    let mut agent = prepared("s := ''", r#"<LoopString queue="a; b" value="{s}"><A/></LoopString>"#);
    ticks::<2>(&mut agent);
    assert_eq!(agent.get::<String>("s").unwrap().as_deref(), Some("b"));
}

#[test]
fn an_empty_attribute_is_left_out() {
    let mut agent = tree(r#"<SubTree ID="Inner" a=""/>"#, r#"<ScriptCondition code="!is_set(a)"/>"#).spawn(0);
    assert_eq!(ticks(&mut agent), ["Success"]);
    let switch = r#"<Switch2 variable="{s}" case_1="" case_2="x"><A/><B/><C/></Switch2>"#;
    assert_eq!(ticks(&mut prepared("s := ''", switch)), ["Success C=S"]);
}

#[test]
fn any_tree_id_will_do_and_subtrees_may_share_a_name() {
    for id in ["Root", "My Tree", "Sequence"] {
        let xml = format!(
            r#"<root BTCPP_format="4"><BehaviorTree ID="{id}"><A/></BehaviorTree><BehaviorTree ID="Main">
            <Sequence><SubTree ID="{id}" name="same"/><SubTree ID="{id}" name="same"/></Sequence></BehaviorTree></root>"#
        );
        assert_eq!(ticks(&mut crate::support::mocked(&xml, []).spawn(0)), ["Success A=S A=S"]);
    }
}
