//! The language of scripts and conditions.

use std::time::Duration;

use tickwood::{Agent, Error, Library, Mock, Mocks, Status};

use crate::support::{logged_tick, mocked};

fn load(nodes: &str) -> Result<Agent<Mock>, Error> {
    let mut library = Library::new();
    library.add_constant("RED", 2).add_constant("HOME", "castle");
    library.add_xml("test.xml", &format!("<BehaviorTree>\n{nodes}</BehaviorTree>"))?;
    Ok(Mocks::new().tree(&library, "")?.spawn(0))
}

/// What `code` leaves in `x`, or its fault.
fn run(code: &str) -> Result<String, String> {
    let mut agent = load(&format!(r#"<Script code="{code}"/>"#)).unwrap();
    match agent.tick(&mut (), Duration::ZERO) {
        Status::Success => Ok(agent.get("x").unwrap().unwrap()),
        _ => Err(agent.fault().unwrap().message()),
    }
}

#[track_caller]
fn assert_values(cases: &[(&str, &str)]) {
    for (expression, value) in cases {
        assert_eq!(run(&format!("x := {expression}")).as_deref(), Ok(*value), "{expression}");
    }
}

#[test]
fn each_operator_binds_tighter_than_the_one_before() {
    assert_values(&[
        ("false || true ? 1 : 2", "1"),
        ("true || true && false", "true"),
        ("false && false == false", "false"),
        ("3 == 1 | 2", "true"),
        ("4 | 6 & 3", "6"),
        ("4 ^ 6 & 3", "6"),
        ("6 & 1 + 2", "2"),
        ("1 + 2 * 3", "7"),
        ("1 .. 2 * 3", "16"),
        ("~1 * 2", "-4"),
        ("!0 + 1", "2"),
        ("(1 + 2) * -3", "-9"),
    ]);
}

#[test]
fn binary_operators_group_from_the_left_and_choices_from_the_right() {
    assert_values(&[
        ("9 - 4 - 2", "3"),
        ("24 / 4 / 2", "3"),
        ("1 | 1 ^ 1", "0"),
        ("1 + 2 .. 3", "33"),
        ("true ? 1 : false ? 2 : 3", "1"),
    ]);
}

#[test]
fn values_behave_as_in_behaviortree_cpp() {
    let truths = [
        "7 / 2 == 3.5",
        "0 < 1 < 2",
        "!(0 < 5 < 2)",
        "'a' .. 1 == 'a1'",
        "'a' + 'b' == 'ab'",
        "'3' == 3",
        "0.1 + 0.2 == 0.3",
        "true == 1",
        "'abc' < 'abd'",
        "0x10 == 16",
        "1e3 == 1000",
        "2 <= 2 >= 2 != 3",
    ];
    assert_values(&truths.map(|truth| (truth, "true")));
}

#[test]
fn whole_numbers_are_exact_and_do_not_wrap() {
    assert_values(&[
        ("9007199254740992 + 1", "9007199254740993"),
        ("9007199254740993 == 9007199254740992", "false"),
        ("9223372036854775807 + 1 > 0", "true"),
        ("(-9223372036854775807 - 1) / -1 > 0", "true"),
    ]);
}

#[test]
fn statements_assign_in_order_with_or_without_semicolons() {
    assert_eq!(run("x := 1; x += 5; x -= 2; x *= 3; x /= 8;").as_deref(), Ok("1.5"));
    assert_eq!(run("y := 2 x := 0 x = y").as_deref(), Ok("2"));
}

#[test]
fn a_side_that_is_not_needed_is_not_evaluated() {
    assert_values(&[("false && unset", "false"), ("true || 1 / 0", "true"), ("true ? 1 : unset", "1")]);
}

#[test]
fn constants_stand_for_values_in_scripts_and_counts() {
    assert_values(&[("HOME .. RED + 'x'", "castle2x")]);
    let mut agent = load(r#"<Loop times="RED"><Wave/></Loop>"#).unwrap();
    assert_eq!(logged_tick(&mut agent, Duration::ZERO), "Success Wave=S Wave=S");
}

#[test]
fn a_fault_says_what_went_wrong() {
    let doubling = format!("x := 'ab'; {}", "x += x; ".repeat(20));
    for (code, message) in [
        ("x := y", "the key `y` is not set"),
        ("x = 1", "the key `x` is not set"),
        ("x += 1", "the key `x` is not set"),
        ("x := 1 / 0.0", "division by zero"),
        ("x := 'a' * 2", "not a number"),
        ("x := 1.5 & 1", "whole numbers"),
        (&doubling, "1 MiB"),
    ] {
        assert!(run(code).is_err_and(|fault| fault.contains(message)), "{code}");
    }
}

#[test]
fn a_fault_fails_its_node_and_is_kept_with_its_line() {
    for (nodes, value, message) in [
        (r#"<ScriptCondition code="k"/>"#, f64::NAN, "neither true nor false"),
        (r#"<Utility><A _score="k"/></Utility>"#, f64::NAN, "`_score`"),
        (r#"<RandomSelector><A _weight="k"/></RandomSelector>"#, f64::NAN, "`_weight`"),
        (r#"<Sleep msec="{k}"/>"#, -1.0, "negative"),
        (r#"<Loop times="{k}"><A/></Loop>"#, 1.5, "whole number"),
    ] {
        let mut agent = load(nodes).unwrap();
        agent.set("k", value).unwrap();
        assert_eq!(logged_tick(&mut agent, Duration::ZERO), "Failure", "{nodes}");
        let fault = agent.fault().unwrap().to_string();
        assert!(fault.starts_with("test.xml:2: ") && fault.contains(message), "{fault}");
        agent.clear_fault();
        assert!(agent.fault().is_none());
    }
}

#[test]
fn each_use_of_a_subtree_has_its_own_keys_and_shares_the_roots() {
    let xml = r#"<root BTCPP_format="4">
        <BehaviorTree ID="Add"><Script code="n += 1; @log += '' .. n"/></BehaviorTree>
        <BehaviorTree ID="Main"><Sequence><SubTree ID="Add" n="0"/><SubTree ID="Add" n="5"/></Sequence></BehaviorTree>
    </root>"#;
    let mut agent = mocked(xml, []).spawn(0);
    agent.set("log", "").unwrap();
    assert_eq!([(); 2].map(|()| agent.tick(&mut (), Duration::ZERO)), [Status::Success; 2]);
    assert_eq!(agent.get::<String>("log").unwrap().unwrap(), "1627");
}

#[test]
fn a_syntax_error_is_underlined_inside_the_attribute() {
    // What stands before the mistake, the mistake, what follows, and words of the message.
    for (before, mistake, after, words) in [
        ("x := 5 ", "%", " 2", "no remainder"),
        ("x := ", "12px", " + 1", "not a number"),
        ("x := 1 + ", "*", " 2", "expected a value"),
        ("x := 'é' .. ", "'open", "", "no closing"),
        ("a &amp;&amp; b ", "and", " c", "`&&`"),
        ("x := ", "{", "y}", "without braces"),
        ("1 + x ", "=", " 2", "`==`"),
        ("", "RED", " := 1", "constant"),
    ] {
        let start = format!(r#"<Script code="{before}"#);
        let error = load(&format!(r#"{start}{mistake}{after}"/>"#)).unwrap_err();
        let (place, text) = (&error.diagnostics()[0], error.to_string());
        assert_eq!((place.line(), place.column()), (Some(2), Some(start.chars().count() + 1)), "{text}");
        assert_eq!(text.matches('^').count(), mistake.len(), "{text}");
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn functions_give_their_values_and_keep_whole_numbers_whole() {
    assert_values(&[
        ("min(3, 2) .. max(3, 2.5) .. min(-1, 1)", "23-1"),
        ("min(9007199254740993, 9007199254740995)", "9007199254740993"),
        ("abs(-2) + abs(0.5) + abs('-1')", "3.5"),
        ("abs(-9223372036854775807 - 1)", "9223372036854775808"),
        ("clamp(5, 0, 3) .. clamp(-5, 0, 3) .. clamp(1.5, 0, 3) .. clamp(1, 2, 2)", "301.52"),
        ("max(min(1, 2), (3)) * len('four')", "12"),
        ("is_set(x) || is_set(never)", "false"),
        ("(y := 0) + is_set(y)", "1"),
        ("random(2, 2)", "2"),
    ]);
}

#[test]
fn a_function_that_is_given_nonsense_is_a_fault() {
    for (code, message) in [
        ("low := 2; x := clamp(1, low, 1)", "low bound"),
        ("low := 2; x := random(low, 1)", "low bound"),
        ("x := random(-1e308, 1e308)", "too far apart"),
        ("big := 1e308 * 10; x := min(big - big, 1)", "not a number"),
        ("word := 'a'; x := abs(word)", "not a number"),
        ("n := 1; x := len(n)", "text or a list"),
    ] {
        assert!(run(code).is_err_and(|fault| fault.contains(message)), "{code}");
    }
}

#[test]
fn random_is_uniform_within_its_bounds_and_follows_the_agents_seed() {
    let tree = mocked(
        r#"<BehaviorTree><Script code="x := random(-1, 3); y := random(1e16, 1e16 + 2)"/></BehaviorTree>"#,
        [],
    );
    let draws = |seed: u64| {
        let mut agent = tree.spawn(seed);
        let draw = |_| {
            agent.tick(&mut (), Duration::ZERO);
            assert_eq!(agent.get("y").unwrap(), Some(1e16), "the high bound is never drawn");
            agent.get::<f64>("x").unwrap().unwrap()
        };
        (0..4000).map(draw).collect::<Vec<f64>>()
    };
    let drawn = draws(1);
    let counts = [-1.0, 0.0, 1.0, 2.0].map(|low| drawn.iter().filter(|x| x.floor() == low).count());
    assert!(
        counts.iter().sum::<usize>() == 4000 && counts.iter().all(|count| (900..1100).contains(count)),
        "{counts:?}"
    );
    assert!(drawn == draws(1) && drawn != draws(2));
}

#[test]
fn a_key_or_constant_with_a_functions_name_stays_what_it_was() {
    assert_eq!(run("len := 7; x := len('ab')").as_deref(), Ok("7"));
    assert_eq!(run("x := RED(1)").as_deref(), Ok("2"));
    assert_eq!(run("max := 7; x := max(max, 9)").as_deref(), Ok("9"));
    // Here it could never be read as two statements.
    assert_eq!(run("len := 7; x := (len('ab'))").as_deref(), Ok("2"));

    let mut later =
        load(r#"<Sequence><Script code="x := abs(-1)"/><Script code="abs := 1"/></Sequence>"#).unwrap();
    later.set("abs", 5).unwrap();
    later.tick(&mut (), Duration::ZERO);
    assert_eq!(later.get("x").unwrap(), Some(5));
}
