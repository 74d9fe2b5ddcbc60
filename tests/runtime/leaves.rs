//! What a leaf and the game can do with an agent: ports, state and the blackboard.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use tickwood::{Agent, Event, In, InOut, Leaf, Out, Profile, Status, Storable, Tick, Tree};

const DT: Duration = Duration::from_millis(10);

/// Neither `Deserialize` nor `Default`, like an engine's handle.
#[derive(Clone, Debug, PartialEq)]
struct Entity(u8);

#[derive(Deserialize)]
enum Npc {
    Spot { found: Out<Entity> },
    Forget { key: Out<Entity> },
    Follow { path: InOut<Vec<u32>>, stride: In<usize> },
    Count { up_to: u32 },
    Hold,
}

/// A world that is lent for one tick.
struct Cx<'a> {
    log: &'a mut Vec<String>,
    token: &'a Arc<()>,
}

impl Leaf<Cx<'_>> for Npc {
    fn tick(&self, cx: &mut Cx<'_>, tick: &mut Tick) -> Status {
        match self {
            Npc::Spot { found } => {
                tick.set(found, Entity(7));
                (tick.get(found) == Some(Entity(7))).into()
            }
            Npc::Forget { key } => {
                tick.unset(key);
                Status::Success
            }
            Npc::Follow { path, stride } => tick.attempt(|tick| {
                tick.with_mut(path, |path, tick| {
                    *tick.state::<f64>() += tick.random();
                    path.truncate(path.len().saturating_sub(tick.get(stride)?));
                    Some(if path.is_empty() { Status::Success } else { Status::Running })
                })?
            }),
            Npc::Count { up_to } => {
                *tick.memory::<u32>() += 1;
                let in_life = *tick.memory::<u32>();
                tick.with_state(|count: &mut u32, tick| {
                    *count += 1;
                    cx.log.push(format!(
                        "{count}/{in_life} {} {:?} {:?}",
                        tick.is_first(),
                        tick.elapsed(),
                        tick.clock()
                    ));
                    if *count < *up_to { Status::Running } else { Status::Success }
                })
            }
            Npc::Hold => {
                *tick.state() = Some(Arc::clone(cx.token));
                if tick.is_first() { Status::Running } else { Status::Success }
            }
        }
    }

    fn halt(&self, cx: &mut Cx<'_>, tick: &mut Tick) {
        if let Npc::Count { .. } = self {
            cx.log.push(format!("halt {}", tick.state::<u32>()));
        }
    }
}

fn load<L: DeserializeOwned>(nodes: &str) -> Tree<L> {
    Tree::from_xml(&format!("<BehaviorTree>{nodes}</BehaviorTree>")).unwrap()
}

fn tick(agent: &mut Agent<Npc>) -> Status {
    agent.tick(&mut Cx { log: &mut Vec::new(), token: &Arc::new(()) }, DT)
}

const FOLLOW: &str = r#"<Follow path="{path}" stride="{stride}"/>"#;

#[test]
fn an_output_holds_any_type_and_is_reported_when_written() {
    let nodes = r#"<Sequence><Spot found="{enemy}"/><Hold/><Forget key="{enemy}"/></Sequence>"#;
    let (mut agent, mut writes) = (load::<Npc>(nodes).spawn(0), Vec::new());
    agent.tick_with(&mut Cx { log: &mut Vec::new(), token: &Arc::new(()) }, DT, &mut |event: Event| {
        writes.extend(matches!(event, Event::Wrote { .. }).then(|| event.to_string()));
    });
    assert_eq!(writes, ["Spot: enemy = <Entity>"]);
    assert_eq!(agent.get("enemy").unwrap(), Some(Entity(7)));
    assert_eq!(tick(&mut agent), Status::Success);
    assert_eq!(agent.get::<Entity>("enemy").unwrap(), None);
}

#[test]
fn a_path_is_changed_in_place_and_an_unset_key_fails_the_leaf() {
    let mut agent = load::<Npc>(FOLLOW).spawn(0);
    assert_eq!(tick(&mut agent), Status::Failure);
    agent.set("path", vec![1u32, 2, 3]).unwrap();
    assert_eq!(tick(&mut agent), Status::Failure);
    agent.set("stride", 2).unwrap();
    assert_eq!((tick(&mut agent), agent.get("path").unwrap()), (Status::Running, Some(vec![1u32])));
    assert_eq!(tick(&mut agent), Status::Success);
}

/// What a port of type `T` reads from a key to which the game wrote `value`.
fn read_as<T: Storable + DeserializeOwned>(value: impl Storable) -> Option<T> {
    #[derive(Deserialize)]
    #[serde(bound = "T: Storable + DeserializeOwned")]
    enum Reader<T> {
        Read { from: In<T> },
    }
    impl<T: Storable + DeserializeOwned> Leaf<Option<T>> for Reader<T> {
        fn tick(&self, seen: &mut Option<T>, tick: &mut Tick) -> Status {
            let Reader::Read { from } = self;
            *seen = tick.get(from);
            Status::Success
        }
    }
    let nodes = r#"<Sequence><Script code="k := given"/><Read from="{k}"/></Sequence>"#;
    let (mut agent, mut seen) = (load::<Reader<T>>(nodes).spawn(0), None);
    agent.set("given", value).unwrap();
    assert_eq!(agent.tick(&mut seen, DT), Status::Success);
    seen
}

#[test]
fn numbers_convert_where_no_value_is_lost() {
    assert_eq!([read_as::<u8>(255i64), read_as(3.0f32), read_as("7")], [Some(255), Some(3), Some(7)]);
    assert_eq!([read_as::<u8>(256), read_as(-1), read_as(2.5), read_as(f64::NAN), read_as("x")], [None; 5]);
    assert_eq!([read_as::<u64>(u64::MAX), read_as(2f64.powi(64))], [Some(u64::MAX), None]);
    assert_eq!([read_as::<f32>(1 << 24), read_as((1 << 24) + 1)], [Some(16_777_216.0), None]);
    assert_eq!([read_as::<f32>(0.1f64), read_as(1e300), read_as(Entity(1))], [Some(0.1), None, None]);
}

#[test]
fn state_lasts_for_a_run_and_memory_for_a_life() {
    let (mut agent, mut log, token) =
        (load::<Npc>(r#"<Count up_to="2"/>"#).spawn(0), Vec::new(), Arc::new(()));
    let cx = &mut Cx { log: &mut log, token: &token };
    for _ in 0..3 {
        agent.tick(cx, DT);
    }
    agent.halt(cx);
    agent.halt(cx);
    agent.tick(cx, DT);
    assert_eq!(
        log,
        ["1/1 true 0ns 10ms", "2/2 false 10ms 20ms", "1/3 true 0ns 30ms", "halt 1", "1/4 true 0ns 40ms"]
    );
}

#[test]
fn state_is_dropped_when_its_run_ends() {
    let (mut agent, token) = (load::<Npc>("<Hold/>").spawn(0), Arc::new(()));
    let cx = &mut Cx { log: &mut Vec::new(), token: &token };
    let holders = [(); 3].map(|()| (agent.tick(cx, DT), Arc::strong_count(&token) - 1));
    assert_eq!(holders, [(Status::Running, 1), (Status::Success, 0), (Status::Running, 1)]);
    agent.halt(cx);
    assert_eq!(Arc::strong_count(&token), 1);
}

#[test]
fn the_game_reaches_keys_by_name_or_handle() {
    let tree = load::<Npc>(FOLLOW);
    let (stride, mut agent) = (tree.key::<u8>("stride").unwrap(), tree.spawn(0));
    agent.set(stride, 4).unwrap();
    assert_eq!(agent.get::<f64>("stride").unwrap(), Some(4.0));
    assert_eq!(tree.spawn(0).get(stride).unwrap(), None);
    assert_eq!([agent.take(stride).unwrap(), agent.get(stride).unwrap()], [Some(4), None]);
    assert!(agent.set("strde", 1).unwrap_err().to_string().contains("did you mean `stride`?"));
    assert!(tree.key::<bool>("path").unwrap_err().to_string().contains("`Vec<u32>`, not `bool`"));
}

#[test]
fn a_handle_from_another_tree_never_reaches_the_wrong_key() {
    let stride = load::<Npc>(FOLLOW).key::<usize>("stride").unwrap();
    let mut moved = load::<Npc>(r#"<Script code="stride := 1; other := 2"/>"#).spawn(0);
    moved.set(stride, 9).unwrap();
    assert_eq!([moved.get::<u8>("stride").unwrap(), moved.get("other").unwrap()], [Some(9), None]);
    for nodes in [r#"<Follow path="{path}" stride="{pace}"/>"#, r#"<Follow path="{stride}" stride="1"/>"#] {
        assert!(load::<Npc>(nodes).spawn(0).set(stride, 9).is_err(), "{nodes}");
    }
}

#[test]
fn the_default_agent_is_inert() {
    let mut agent = Agent::<Npc>::default();
    assert_eq!(tick(&mut agent), Status::Failure);
    assert!(!agent.is_running() && agent.get::<u8>("any").is_err());
}

#[test]
fn trees_agents_and_profiles_cross_threads() {
    fn shared<T: Send + Sync + 'static>(value: T) -> T {
        value
    }
    let tree = shared(load::<Npc>("<Hold/>"));
    shared(Profile::new(&tree));
    let mut agent = shared(tree.spawn(0));
    assert_eq!(std::thread::spawn(move || tick(&mut agent)).join().unwrap(), Status::Running);
}

#[test]
#[cfg(target_pointer_width = "64")]
fn an_agent_is_56_bytes() {
    assert_eq!(size_of::<Agent<Npc>>(), 56);
}

#[test]
fn comparing_one_of_the_games_own_values_is_a_fault() {
    for comparing in [
        r#"<Switch2 variable="{e}" case_1="7"><Hold/><Hold/><Hold/></Switch2>"#,
        r#"<BlackboardCheckInt value_A="7" value_B="{e}"><Hold/></BlackboardCheckInt>"#,
    ] {
        let xml =
            format!(r#"<BehaviorTree><Sequence><Spot found="{{e}}"/>{comparing}</Sequence></BehaviorTree>"#);
        let mut agent = Tree::<Npc>::from_xml(&xml).unwrap().spawn(0);
        assert_eq!(agent.tick(&mut Cx { log: &mut Vec::new(), token: &Arc::new(()) }, DT), Status::Failure);
        assert_eq!(agent.fault().unwrap().message(), "the key `e` does not hold text, a number or a boolean");
    }
}
