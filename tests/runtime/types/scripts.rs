//! Literals, comparisons, fields and lengths of the game's types, while a tree runs.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwood::{Agent, Event, Library, Mocks, Status, Storable, Trace, Types};

use super::{Alert, Entity, Health, Npc, Vec2, Weather, library, load, sighting, spawn, types};

/// The agent after one tick of `nodes`, which must load without a warning about types.
#[track_caller]
fn after(nodes: &str) -> Agent<Npc> {
    let tree = load(nodes).unwrap();
    let complaints: Vec<_> =
        tree.warnings().into_iter().filter(|found| found.name() == Some("wrong-type")).collect();
    assert_eq!(complaints, []);
    let mut agent = spawn(&tree);
    agent.set("target", Entity(1)).unwrap();
    agent.set("leader", Entity(2)).unwrap();
    let status = agent.tick(&mut (), Duration::ZERO);
    assert_eq!((status, agent.fault().map(|fault| fault.message())), (Status::Success, None), "{nodes}");
    agent
}

#[track_caller]
fn assert_hold(conditions: &[&str]) {
    for condition in conditions {
        after(&format!(r#"<ScriptCondition code="{condition}"/>"#));
    }
}

#[test]
fn text_is_compared_as_the_keys_type() {
    assert_hold(&[
        "alert == 'Combat'",
        "'Combat' == alert",
        "alert != 'Calm'",
        "!(alert == 'Wary')",
        "alert == 'Fight'",
        "alert == (len(route) > 1 ? 'Combat' : 'Calm')",
        "noise == '3;4' && noise == '3.0; 4' && noise != '4;3'",
        "home == '16.7;0'",
        "route == '0,0;8,0.5' && route != '0,0'",
        "numbers == '1;2;3'",
        "pause == '2000ms' && pause > '1s' && pause == 2 && pause * 2 == 4",
        "name := 'Combat'; alert == name",
    ]);
}

#[test]
fn two_values_of_one_type_are_compared() {
    assert_hold(&[
        "alert != wanted",
        "wanted := alert; alert == wanted",
        "target != leader",
        "target := leader; target == leader",
        "noise != home && noise == noise == noise",
        "copy := route; copy == route",
        "copy := seen; copy == seen",
        "copy := target; copy == target && copy != leader",
    ]);
}

#[test]
fn an_operand_keeps_its_value_while_the_other_is_assigned() {
    assert_hold(&[
        "alert != (alert := 'Calm')",
        "n := 1; n + (n := 5) == 6",
        "s := 'a'; s .. (s := 'b') == 'ab'",
    ]);
}

#[test]
fn a_type_that_wraps_a_number_is_that_number() {
    assert_hold(&["health > 30 && health == 30.5 && health * 2 == 61", "min(health, 40) == 30.5"]);
    assert_eq!(after(r#"<Script code="health -= 10"/>"#).get("health").unwrap(), Some(Health(20.5)));
    assert_eq!(after(r#"<Script code="health := 5"/>"#).get("health").unwrap(), Some(Health(5.0)));
}

#[test]
fn every_way_of_writing_text_to_a_key_gives_it_the_keys_type() {
    for write in [
        r#"<Script code="alert := 'Wary'"/>"#,
        r#"<Script code="alert = true ? 'Wary' : 'Calm'"/>"#,
        r#"<Script code="alert := 'Wa' .. 'ry'"/>"#,
        r#"<Script code="alert := seen.mood"/>"#,
        r#"<SetBlackboard output_key="alert" value="Wary"/>"#,
        r#"<Script code="name := 'Wary'"/><SetBlackboard output_key="alert" value="{name}"/>"#,
        r#"<Parallel success_count="1"><LoopString queue="Wary" value="{alert}"><AlwaysSuccess/></LoopString>
           <AlwaysSuccess/></Parallel>"#,
    ] {
        let agent = after(&format!(r#"{write}<Pose mood="{{alert}}"/><Mirror mood="{{alert}}"/>"#));
        assert_eq!(agent.get("alert").unwrap(), Some(Alert::Wary), "{write}");
    }
    let agent = after(
        r#"<SetBlackboard output_key="numbers" value="4;5"/><Count numbers="{numbers}"/>
        <Script code="route := '1,2'; home := seen.at; pause := '1min'"/><Follow route="{route}"/>"#,
    );
    assert_eq!(agent.get("numbers").unwrap(), Some(vec![4, 5]));
    assert_eq!(agent.get("route").unwrap(), Some(vec![Vec2 { x: 1.0, y: 2.0 }]));
    assert_eq!(agent.get("home").unwrap(), Some(sighting().at));
    assert_eq!(agent.get("pause").unwrap(), Some(Duration::from_secs(60)));
}

fn with_literal(literal: &str) -> tickwood::Tree<Npc> {
    let xml = format!(
        r#"<root BTCPP_format="4"><BehaviorTree ID="Main"><SubTree ID="Inner" goal="{literal}"/></BehaviorTree>
        <BehaviorTree ID="Inner"><Sequence>
          <Hop to="{{goal}}"/><Script code="@x := goal.x; goal := '9;9'"/>
        </Sequence></BehaviorTree></root>"#
    );
    library(&xml).tree("Main").unwrap()
}

#[test]
fn a_subtrees_literal_has_its_keys_type_and_an_edit_of_it_is_noticed() {
    let x_after_a_tick = |agent: &mut Agent<Npc>| {
        assert_eq!(agent.tick(&mut (), Duration::ZERO), Status::Success);
        agent.get::<i32>("x").unwrap().unwrap()
    };
    let mut agent = with_literal("3.0;4").spawn(0);
    assert_eq!(x_after_a_tick(&mut agent), 3);
    let save = agent.save(&types()).unwrap();
    assert_eq!(x_after_a_tick(&mut with_literal("3.0;4").restore(&save, &types()).unwrap()), 9);
    assert_eq!(x_after_a_tick(&mut with_literal("5;4").restore(&save, &types()).unwrap()), 5);
}

#[test]
fn a_switch_and_a_check_pick_by_the_keys_type() {
    let (yes, no) = ("<AlwaysSuccess/>", "<AlwaysFailure/>");
    after(&format!(r#"<Switch2 variable="{{alert}}" case_1="Calm" case_2="Combat">{no}{yes}{no}</Switch2>"#));
    after(&format!(
        r#"<Switch2 variable="{{alert}}" case_1="Calm" case_2="{{wanted}}">{no}{no}{yes}</Switch2>"#
    ));
    after(&format!(
        r#"<Switch2 variable="{{target}}" case_1="{{leader}}" case_2="{{target}}">{no}{yes}{no}</Switch2>"#
    ));
    after(&format!(
        r#"<BlackboardCheckString value_A="Fight" value_B="{{alert}}">{yes}</BlackboardCheckString>"#
    ));
}

#[test]
fn fields_and_lengths_are_read() {
    assert_hold(&[
        "noise.x == 3 && noise.y - noise.x == 1",
        "home.x == 16.7 && !(home.x > 16.7) && home.x * 10 == 167",
        "cell.x == 5 && cell.y == -6 && cell.0 == 5 && cell.1 == cell.y",
        "seen.at.y == 4 && seen.armed && seen.age == 1.5 && seen.age &lt; '2s'",
        "seen.who == 'Bob' && seen.who != 'Bo' && seen.who > 'Al' && seen.who .. '!' == 'Bob!'",
        "seen.mood == 'Wary' && seen.mood != 'Fight' && seen.mood != alert && wanted != seen.mood",
        "seen.at == noise && seen.at == '3.0;4' && seen.at != home && seen.trail == '1,2;1,2'",
        "len(route) == 2 && len(numbers) == 3 && len(seen.trail) == 2 && len(seen.who) == 3 && len('né') == 2",
        "is_set(seen.who) && !is_set(seen.bounty) && !is_set(speed)",
        "copy := seen.at; copy.y == 4",
        "'at ' .. noise .. ' ' .. alert == 'at 3;4 Combat'",
    ]);
}

#[test]
fn a_field_that_is_not_there_is_a_fault_and_is_set_says_so_first() {
    for (code, message) in [
        ("x := seen.bounty", "the key `seen` does not hold a value that has this field"),
        (
            "speed := 1; copy := speed; x := copy.x",
            "the key `copy` does not hold a value that has this field",
        ),
        ("x := len(nothing)", "the key `nothing` is not set"),
        (
            "copy := noise; x := copy == alert",
            "the key `copy` does not hold a value that can be compared in this way",
        ),
        ("copy := alert; x := copy + 1", "the key `copy` does not hold a number"),
    ] {
        let mut agent = spawn(&load(&format!(r#"<Script code="{code}"/>"#)).unwrap());
        assert_eq!(agent.tick(&mut (), Duration::ZERO), Status::Failure);
        assert_eq!(agent.fault().unwrap().message(), message);
    }
}

#[test]
fn a_type_that_is_not_registered_is_still_out_of_reach() {
    let mut agent = load(r#"<ScriptCondition code="weather == 'Rain'"/>"#).unwrap().spawn(0);
    agent.set("weather", Weather::Rain).unwrap();
    assert_eq!(agent.tick(&mut (), Duration::ZERO), Status::Failure);
    assert_eq!(
        agent.fault().unwrap().message(),
        "the key `weather` does not hold text, a number or a boolean"
    );
}

/// Whether a condition holds of two keys that no port gives a type.
fn holds_of<T: Storable>(types: &Types, condition: &str, a: T, b: T) -> bool {
    let mut library = Library::new();
    library.add_types(types).declare_key("a").declare_key("b");
    library
        .add_xml("npc.xml", &format!(r#"<BehaviorTree><ScriptCondition code="{condition}"/></BehaviorTree>"#))
        .unwrap();
    let mut agent = Mocks::new().tree(&library, "").unwrap().spawn(0);
    agent.set("a", a).unwrap();
    agent.set("b", b).unwrap();
    let status = agent.tick(&mut (), Duration::ZERO);
    assert_eq!(agent.fault().map(|fault| fault.message()), None);
    status == Status::Success
}

#[test]
fn values_are_equal_when_all_that_serde_writes_of_them_is() {
    #[derive(Clone, Serialize, Deserialize)]
    enum Order {
        Idle,
        Guard(Option<Option<u8>>),
        Fetch { item: String, count: u128 },
        Stock(HashMap<String, Vec<u8>>),
    }
    let fetch = |item: &str, count| Order::Fetch { item: item.to_owned(), count };
    let stock = |last| Order::Stock((0..20).map(|n| (n.to_string(), vec![n, last])).collect());
    let orders = || {
        let guards = [None, Some(None), Some(Some(0))].map(Order::Guard);
        [Order::Idle, fetch("a", 1), fetch("a", u128::MAX), fetch("", 1), stock(0), stock(1)]
            .into_iter()
            .chain(guards)
    };
    let types = Types::new().with::<Order>("Order");
    for (first, a) in orders().enumerate() {
        for (second, b) in orders().enumerate() {
            assert_eq!(holds_of(&types, "a == b", a.clone(), b), first == second, "{first} and {second}");
        }
    }
    assert!(holds_of(&types, "a.count == 2 && !is_set(b.count) && b == 'Idle'", fetch("a", 2), Order::Idle));
}

#[test]
fn a_types_own_equality_counts_once_it_is_registered_as_a_handle() {
    #[derive(Clone, Debug, Serialize, Deserialize)]
    struct Tag(String);
    impl PartialEq for Tag {
        fn eq(&self, other: &Tag) -> bool {
            self.0.eq_ignore_ascii_case(&other.0)
        }
    }
    let (with_serde, tags) = (Types::new().with::<Tag>("Tag"), || ["a", "A"].map(|tag| Tag(tag.to_owned())));
    let ([a, b], [c, d]) = (tags(), tags());
    assert!(!holds_of(&with_serde, "a == b", a, b));
    assert!(holds_of(&with_serde.with_handle::<Tag>("Tag"), "a == b && a == 'A'", c, d));
}

#[test]
fn lists_and_queues_of_plain_values_have_a_length_without_registering() {
    assert!(holds_of(&Types::new(), "len(a) == 2 && len(b) == 0 && a != b", vec![0.5f32, 1.0], Vec::new()));
    assert!(holds_of(&Types::new(), "len(a) == 1", VecDeque::from([1u8]), VecDeque::new()));
    assert!(holds_of(&types(), "len(a) == 1 && a == b", vec![Entity(1)], vec![Entity(1)]));
}

#[test]
fn events_and_traces_print_a_value_as_the_literal_that_reads_back_as_it() {
    let tree =
        load(r#"<Script code="a := alert; b := home; c := route; d := seen"/><Pick target="{target}"/>"#)
            .unwrap();
    let (mut agent, mut trace, mut written) = (spawn(&tree), Trace::new(&tree, 1), Vec::new());
    let mut listener = |event: Event| {
        if let Event::Wrote { value, .. } = event {
            written.push(value.to_string());
        }
    };
    agent.tick_with(&mut (), Duration::ZERO, &mut (&mut trace, &mut listener));
    assert_eq!(written[..3], ["Combat", "16.7;-0", "0,0;8,0.5"]);
    assert_eq!(written[4], "Entity(7)");
    assert!(serde_json::to_string(&trace).unwrap().contains("5;-6"));

    let literal = written[3].replace('"', "&quot;");
    assert!(literal.starts_with("json:"), "{literal}");
    let mut agent =
        load(&format!(r#"<SetBlackboard output_key="seen" value="{literal}"/>"#)).unwrap().spawn(0);
    agent.tick(&mut (), Duration::ZERO);
    assert_eq!(agent.get("seen").unwrap(), Some(sighting()));
}
