//! All of an agent's keys as text: live, set from text, and at each tick of a trace.

use std::collections::VecDeque;
use std::time::Duration;

use proptest::prelude::*;
use serde::{Deserialize, Serialize};
use tickwood::{Agent, In, InKey, KeyView, Leaf, Library, Squad, Status, Tick, Trace, Tree, Types};

use crate::actor::Stage;
use crate::generate::{Move, cases, check};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Alert {
    Calm,
    Combat,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Vec2 {
    x: f32,
    y: f32,
}

#[derive(Clone)]
struct Secret;

#[derive(Deserialize)]
#[expect(dead_code, reason = "the ports give the keys their types")]
enum Npc {
    Walk { route: In<Vec<Vec2>>, speed: In<f32> },
    Pose { mood: In<Alert>, secret: InKey<Secret> },
}

impl Leaf<()> for Npc {
    fn tick(&self, _: &mut (), _: &mut Tick) -> Status {
        Status::Success
    }
}

const GUARD: &str = r#"<root BTCPP_format="4" main_tree_to_execute="Guard">
  <BehaviorTree ID="Guard">
    <Sequence>
      <Pose mood="{alert}" secret="{secret}" _post="note := 'seen'; $alarm := true"/>
      <SubTree ID="Patrol" name="day" route="{route}" pace="1.5"/>
      <SubTree ID="Patrol" name="night" route="{route}" pace="0.5"/>
      <LoopInt queue="{jobs}"><AlwaysSuccess/></LoopInt>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Patrol"><Walk route="{route}" speed="{pace}"/></BehaviorTree>
</root>"#;

fn guard() -> Tree<Npc> {
    let types = Types::new().with::<Alert>("Mood").with::<Vec2>("Vec2").with::<VecDeque<i32>>("Jobs");
    Library::new().add_types(&types).add_xml("guard.xml", GUARD).unwrap().main_tree().unwrap()
}

fn lines(keys: &[KeyView]) -> Vec<String> {
    let mut lines: Vec<_> = keys.iter().map(ToString::to_string).collect();
    lines.sort();
    lines
}

fn value(keys: Vec<KeyView>, address: &str) -> Option<String> {
    keys.iter().find(|key| key.address() == address).unwrap().value().map(str::to_owned)
}

#[test]
fn every_key_is_listed_with_its_type_and_value() {
    let mut agent = guard().spawn(0);
    agent.set("route", vec![Vec2 { x: 0.0, y: 1.5 }, Vec2 { x: 8.0, y: 8.0 }]).unwrap();
    agent.set("secret", Secret).unwrap();
    agent.tick(&mut (), Duration::ZERO);
    let expected = [
        "$alarm: bool = true",
        "/Sequence/day/pace: f32 = 1.5",
        "/Sequence/night/pace: f32 = 0.5",
        "alert: Mood = <unset>",
        "jobs = <unset>",
        "note: text = seen",
        "route: Vec2[] = 0,1.5;8,8",
        "secret: Secret = <Secret>",
    ];
    assert_eq!(lines(&agent.keys()), expected);
    let printed = format!("{agent:?}");
    assert!(expected.iter().all(|line| printed.contains(line)), "{printed}");
    assert!(Agent::<Npc>::default().keys().is_empty());
}

#[test]
fn text_is_read_as_the_type_of_the_key_or_of_its_value() {
    let mut agent = guard().spawn(0);
    for (address, text) in
        [("alert", "Combat"), ("@route", "3,4"), ("night/pace", "2"), ("note", "7"), ("$alarm", "true")]
    {
        agent.set_from_text(address, text).unwrap();
    }
    assert_eq!(agent.get("alert").unwrap(), Some(Alert::Combat));
    assert_eq!(agent.get("route").unwrap(), Some(vec![Vec2 { x: 3.0, y: 4.0 }]));
    let listed = lines(&agent.keys()).join("\n");
    for line in ["day/pace: f32 = 1.5", "night/pace: f32 = 2", "note: int = 7", "$alarm: bool = true"] {
        assert!(listed.contains(line), "{line} in {listed}");
    }
    agent.set("note", "text").unwrap();
    agent.set_from_text("note", "007").unwrap();
    assert_eq!(value(agent.keys(), "note").unwrap(), "007");
    agent.set("jobs", VecDeque::from([1])).unwrap();
    agent.set_from_text("jobs", "2;3").unwrap();
    assert_eq!(agent.get("jobs").unwrap(), Some(VecDeque::from([2, 3])));
    agent.unset("/Sequence/day/pace").unwrap();
    assert_eq!(value(agent.keys(), "/Sequence/day/pace"), None);
}

#[test]
fn a_wrong_address_or_text_is_explained_and_changes_nothing() {
    let mut agent = guard().spawn(0);
    let before = lines(&agent.keys());
    for (address, text, words) in [
        ("alert", "Combta", "`Combat`"),
        ("alret", "Calm", "`alert`"),
        ("day/pace", "fast", "the key `day/pace` cannot be set to `fast`"),
        ("pace", "1", "`/Sequence/night/pace`"),
        ("Patrol/pace", "1", "2 keys answer to `Patrol/pace`"),
        ("LoopInt/queue", "1", "the tree has no key"),
        ("", "1", "the tree has no key"),
        ("secret", "1", "`Secret` is not registered"),
    ] {
        let error = agent.set_from_text(address, text).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    assert_eq!(lines(&agent.keys()), before);
}

#[test]
fn setting_a_typed_key_to_text_names_the_method_that_reads_text() {
    let mut agent = guard().spawn(0);
    assert!(agent.set("alert", "Combat").unwrap_err().to_string().contains("set_from_text"));
    assert!(!agent.set("alert", true).unwrap_err().to_string().contains("set_from_text"));
}

#[test]
fn a_trace_knows_the_keys_that_were_written_before_its_window() {
    let tree = guard();
    let (mut agent, mut trace) = (tree.spawn(0), Trace::new(&tree, 2));
    agent.set("alert", Alert::Combat).unwrap();
    agent.set("jobs", (0..100).collect::<VecDeque<i32>>()).unwrap();
    (0..5).for_each(|_| _ = agent.tick_with(&mut (), Duration::ZERO, &mut trace));
    agent.set_from_text("day/pace", "3").unwrap();
    agent.set("route", vec![Vec2 { x: 1.0, y: 2.0 }]).unwrap();
    agent.tick_with(&mut (), Duration::ZERO, &mut trace);

    let trace: Trace = serde_json::from_str(&serde_json::to_string(&trace).unwrap()).unwrap();
    let at = |tick, address| value(trace.keys(tick).unwrap(), address).unwrap();
    assert_eq!(
        [at(5, "alert"), at(5, "/Sequence/day/pace"), at(6, "/Sequence/day/pace")],
        ["Combat", "1.5", "3"]
    );
    assert!(
        at(5, "jobs").starts_with("5;6;") && at(6, "jobs").starts_with("6;7;"),
        "a queue is drained in place"
    );
    let text = trace.to_string();
    assert!(
        text.contains("the game: /Sequence/day/pace = 3") && text.contains("the game: route = 1,2"),
        "{text}"
    );
    assert!(trace.keys(4).unwrap_err().to_string().contains("it holds ticks 5 to 6"));
}

#[test]
fn a_trace_shows_the_keys_of_whichever_squad_was_lent() {
    let tree =
        Tree::<Npc>::from_xml(r#"<BehaviorTree><ScriptCondition code="$foe > 0"/></BehaviorTree>"#).unwrap();
    let (mut agent, mut trace) = (tree.spawn(0), Trace::new(&tree, 9));
    for foe in [7, 8] {
        let mut squad = Squad::new();
        squad.set("foe", foe).unwrap();
        squad.lend(&mut agent, |agent| agent.tick_with(&mut (), Duration::ZERO, &mut trace)).unwrap();
    }
    assert_eq!([1, 2].map(|tick| value(trace.keys(tick).unwrap(), "$foe").unwrap()), ["7", "8"]);
}

#[test]
fn on_random_trees_a_trace_has_the_keys_that_the_agent_had() {
    check(100, cases(), |case| {
        let tree = case.tree();
        let (mut agent, mut stage, mut trace) =
            (tree.spawn(case.seed), Stage::default(), Trace::new(&tree, 3));
        let mut after_each_tick = Vec::new();
        for (number, &step) in case.moves.iter().enumerate() {
            if let Move::Tick(dt) = step {
                agent.tick_with(&mut stage, dt, &mut trace);
                after_each_tick.push(lines(&agent.keys()));
            } else {
                step.play(&mut agent, &mut stage);
            }
            if number % 7 == 6 {
                agent.reload(&case.tree(), &mut stage);
            }
            for tick in trace.tick_numbers() {
                prop_assert_eq!(&lines(&trace.keys(tick).unwrap()), &after_each_tick[tick as usize - 1]);
            }
        }
        Ok(())
    });
}
