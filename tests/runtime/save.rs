//! Saved games.

use std::collections::BTreeMap;
use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::TestCaseResult;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tickwood::{Agent, InOut, Kind, Leaf, Save, SaveTypes, Squad, Status, Tick, Tree};

use crate::actor::{Actor, Stage};
use crate::generate::{Case, cases, check};
use crate::reload::{DT, drain, ends_once, goes_on_exactly, tree};
use crate::support::{logged_tick, mocked};

#[test]
fn an_agent_restored_after_every_move_goes_on_exactly() {
    let types = SaveTypes::new();
    check(200, cases(), |case| {
        let tree = case.tree();
        goes_on_exactly(&case, |agent, _| {
            let json = serde_json::to_string(&agent.save(&types).unwrap()).unwrap();
            let bytes = postcard::to_allocvec(&serde_json::from_str::<Save>(&json).unwrap()).unwrap();
            *agent = tree.restore(&postcard::from_bytes(&bytes).unwrap(), &types).unwrap();
        })
    });
}

/// The save of the moment at which the most nodes run.
fn busiest_save(case: &Case) -> Save {
    let (mut agent, mut stage) = (case.tree().spawn(case.seed), Stage::default());
    let moments = case.moves.iter().map(|step| {
        step.play(&mut agent, &mut stage);
        agent.clone()
    });
    moments.max_by_key(|agent| agent.running_nodes().len()).unwrap().save(&SaveTypes::new()).unwrap()
}

fn is_refused_or_sound(case: &Case, tree: &Tree<Actor>, save: Option<Save>) -> TestCaseResult {
    let (types, mut stage) = (SaveTypes::new(), Stage::default());
    let Some(save) = save else { return Ok(()) };
    prop_assert!(save.lost_leaves(tree).len() < 1000);
    let Ok(mut agent) = tree.restore(&save, &types) else { return Ok(()) };
    let running = agent.running_nodes().into_iter();
    let open = running.filter(|node| matches!(node.kind(), Kind::Leaf | Kind::Custom));
    let open = open.map(|node| node.label().to_owned()).collect();
    for step in case.moves.iter().take(10) {
        step.play(&mut agent, &mut stage);
    }
    prop_assert!(agent.save(&types).is_ok());
    agent.halt(&mut stage);
    ends_once(&stage.calls, open, |call| call.actor.clone())
}

/// The address of everything in a JSON value.
fn pointers(value: &Value, at: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            (0..).zip(items).for_each(|(i, item)| pointers(item, format!("{at}/{i}"), all))
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(name, item)| pointers(item, format!("{at}/{name}"), all))
        }
        _ => {}
    }
    all.push(at);
}

#[test]
fn an_altered_cut_or_foreign_save_is_an_error_or_a_sound_agent() {
    check(100, (cases(), cases(), vec(any::<[u16; 2]>(), 24)), |(case, stranger, changes)| {
        let (tree, save) = (case.tree(), busiest_save(&case));
        is_refused_or_sound(&case, &tree, Some(busiest_save(&stranger)))?;
        let (bytes, mut json) = (postcard::to_allocvec(&save).unwrap(), serde_json::to_value(&save).unwrap());
        for [place, change] in changes.into_iter().map(|throws| throws.map(usize::from)) {
            prop_assert!(postcard::from_bytes::<Save>(&bytes[..place % bytes.len()]).is_err());
            let mut altered = bytes.clone();
            altered[place % bytes.len()] = change as u8;
            is_refused_or_sound(&case, &tree, postcard::from_bytes(&altered).ok())?;

            // Changes that still parse pile up. Digests and names are left to the bytes above.
            let (mut all, mut altered) = (Vec::new(), json.clone());
            pointers(&json["state"], "/state".into(), &mut all);
            all.retain(|at| !at.starts_with("/state/nodes") || at.ends_with("parent"));
            let target = altered.pointer_mut(&all[place % all.len()]).unwrap();
            match target {
                Value::Bool(flag) => *flag = !*flag,
                Value::Array(items) if !items.is_empty() => items.push(items[change % items.len()].clone()),
                Value::Number(_) | Value::Null => {
                    *target = [change as u64 % 12, change as u64 % 4, u32::MAX.into(), u64::MAX]
                        [change / 12 % 4]
                        .into()
                }
                _ => *target = json["state"]["running"][change % 4][1].clone(),
            }
            if let Ok(save) = Save::deserialize(&altered) {
                is_refused_or_sound(&case, &tree, Some(save))?;
                json = altered;
            }
        }
        Ok(())
    });
}

#[test]
fn a_step_that_the_budget_put_off_is_saved() {
    let tree = tree(r#"<Conduct script="01"><A script="S"/><B script="S"/></Conduct>"#);
    let (mut agent, mut stage, types) = (tree.spawn(0), Stage::default(), SaveTypes::new());
    agent.tick(&mut stage, DT);
    stage.calls.clear();
    let (mut restored, mut other_stage) =
        (tree.restore(&agent.save(&types).unwrap(), &types).unwrap(), stage.clone());
    agent.tick(&mut stage, DT);
    restored.tick(&mut other_stage, DT);
    assert!(stage == other_stage);
    assert!(drain(&mut stage).starts_with("+A +B"));
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Route {
    stops: BTreeMap<(i8, i8), f32>,
}

#[derive(Deserialize)]
enum Courier {
    Plan { route: InOut<Route> },
    Ride,
}

impl Leaf<Vec<String>> for Courier {
    fn tick(&self, diary: &mut Vec<String>, tick: &mut Tick) -> Status {
        if let Courier::Plan { route } = self {
            tick.set(route, Route { stops: [((1, -2), 0.1), ((3, 4), f32::INFINITY)].into() });
            return Status::Success;
        }
        *tick.state::<u8>() += 1;
        *tick.memory::<u64>() += 1;
        let (run, life) = (*tick.state::<u8>(), *tick.memory::<u64>());
        diary.push(format!("{run} {life} {:?} {}", tick.elapsed(), tick.random_below(1000)));
        if run < 3 { Status::Running } else { Status::Success }
    }
}

const COURIER: &str = r#"
<root BTCPP_format="4" main_tree_to_execute="Courier">
  <BehaviorTree ID="Courier">
    <Parallel>
      <Sequence>
        <Script code="pay := 0.1 + 0.2; town := 'Ély'; late := false"/>
        <RunOnce><Plan route="{route}"/></RunOnce>
        <Cooldown duration="10s"><WasEntryUpdated entry="pay"/></Cooldown>
      </Sequence>
      <SequenceWithMemory>
        <AlwaysSuccess/>
        <Timeout duration="650ms"><SubTree ID="Round" laps="3"/></Timeout>
      </SequenceWithMemory>
    </Parallel>
  </BehaviorTree>
  <BehaviorTree ID="Round">
    <Loop times="{laps}"><RandomSequence><Ride/><AlwaysSuccess/></RandomSequence></Loop>
  </BehaviorTree>
</root>"#;

fn courier() -> (Tree<Courier>, Agent<Courier>, SaveTypes) {
    let tree = Tree::from_xml(COURIER).unwrap();
    let mut agent = tree.spawn(7);
    for _ in 0..5 {
        agent.tick(&mut Vec::new(), DT);
    }
    (tree, agent, SaveTypes::new().with::<Route>("route"))
}

#[test]
fn saves_of_version_1_still_open() {
    let (tree, original, types) = courier();
    let save: Save = serde_json::from_str(include_str!("../data/v1/save.json")).unwrap();
    assert_eq!(save, postcard::from_bytes(include_bytes!("../data/v1/save.postcard")).unwrap());
    assert_eq!(save.tree_id(), Some("Courier"));
    let restored = tree.restore(&save, &types).unwrap();
    // Its digests must be the ones that this release works out, or twins would be confused.
    assert_eq!(restored.save(&types).unwrap(), save);
    assert_eq!(restored.get("pay").unwrap(), Some(0.1 + 0.2));
    assert_eq!(restored.get::<Route>("route").unwrap().unwrap().stops[&(3, 4)], f32::INFINITY);
    let [expected, found] = [original, restored].map(|mut agent| {
        let mut diary = Vec::new();
        (Vec::from_iter((0..5).map(|_| agent.tick(&mut diary, DT))), diary)
    });
    assert!(found.1[0].starts_with("3 6 200ms"), "{found:?}");
    assert_eq!(found, expected);
}

#[test]
fn a_newer_save_is_refused_for_its_version() {
    let error = serde_json::from_str::<Save>(r#"{"tickwood_save":3,"other":0}"#).unwrap_err();
    assert!(error.to_string().contains("this save has version 3"), "{error}");
}

#[test]
fn a_forgotten_type_is_named_with_its_key() {
    let (tree, agent, types) = courier();
    let message = |error: tickwood::Error| error.diagnostics()[0].message().to_owned();
    let error = agent.save(&SaveTypes::new()).unwrap_err();
    assert_eq!(message(error), "the key `route` holds a `Route`, which is not registered for saving");
    let save = agent.save(&types).unwrap();
    let error = tree.restore(&save, &SaveTypes::new()).unwrap_err();
    assert_eq!(message(error), "the key `route` holds a `route`, and no type has that name");
    let error = tree.restore(&save, &SaveTypes::new().with::<char>("route")).unwrap_err();
    assert!(message(error).starts_with("the key `route` cannot be read as `route`"));
    let patched =
        Tree::<Courier>::from_xml(&COURIER.replace(r#"<Plan route="{route}"/>"#, "<Ride/>")).unwrap();
    assert!(patched.restore(&save, &SaveTypes::new()).unwrap().is_running());
}

#[test]
fn squads_are_saved_with_their_types() {
    let (tree, agent, types) = courier();
    let mut squad = Squad::new();
    squad.set("wait", Duration::from_secs(2)).unwrap();
    squad.set("far", f64::NEG_INFINITY).unwrap();
    squad.set("big", u64::MAX).unwrap();
    let save: Save =
        serde_json::from_str(&serde_json::to_string(&squad.save(&types).unwrap()).unwrap()).unwrap();
    let mut restored = Squad::restore(&save, &types).unwrap();
    assert_eq!(format!("{restored:?}"), format!("{squad:?}"));
    assert!(restored.set("wait", 2).is_err());
    assert!(tree.restore(&save, &types).is_err());
    assert!(Squad::restore(&agent.save(&types).unwrap(), &types).is_err());
}

#[test]
fn a_value_too_deep_to_read_is_refused_both_ways() {
    #[derive(Clone, Serialize, Deserialize)]
    enum Chain {
        End,
        L(Box<Chain>),
    }
    let (types, mut squad) = (SaveTypes::new().with::<Chain>("chain"), Squad::new());
    squad.set("chain", Chain::End).unwrap();
    let mut json = serde_json::to_value(squad.save(&types).unwrap()).unwrap();
    *json.pointer_mut("/state/keys/0/value/Typed/data").unwrap() = b"\x81\xa1L".repeat(50_000).into();
    assert!(Squad::restore(&Save::deserialize(json).unwrap(), &types).is_err());
    squad.set("chain", (0..200).fold(Chain::End, |rest, _| Chain::L(rest.into()))).unwrap();
    assert!(squad.save(&types).is_err());
}

#[test]
fn mocks_keep_their_place_in_their_script() {
    let xml = r#"<BehaviorTree><Sequence><Try _skipIf="false"/><Try/></Sequence></BehaviorTree>"#;
    let (tree, types) = (mocked(xml, [("Try", "SSRF")]), SaveTypes::new());
    let mut agent = tree.spawn(0);
    for expected in ["Success Try=S Try=S", "Running Try=R", "Failure Try=F"] {
        agent = tree.restore(&agent.save(&types).unwrap(), &types).unwrap();
        assert_eq!(logged_tick(&mut agent, DT), expected);
    }
}
